// Goes before a standalone CUDA kernel. The mangled name of vet_signature<...> then spells the type
// of each of its parameters as a number, which backends/cuda/parameters.c reads.
template <class T> struct vet_code { static constexpr int value = 0; };
template <class T> struct vet_code<const T> { static constexpr int value = vet_code<T>::value + 10000; };
template <class T> struct vet_code<volatile T> : vet_code<T> {};
template <class T> struct vet_code<const volatile T> : vet_code<const T> {};
template <class T> struct vet_code<T *> { static constexpr int value = vet_code<T>::value % 20000 + 100000; };
template <class T> struct vet_code<T *__restrict__> : vet_code<T *> {};

// From the right, the digits are the kind, the bytes of a lane, the lanes, 0, const and pointer.
#define VET_CODE(T, kind, lanes)                                                                   \
    template <> struct vet_code<T> {                                                               \
        static constexpr int value = kind + 10 * (sizeof(T) / lanes) + 100 * lanes;                \
    };
#define VET_CODES(T, name, kind)                                                                   \
    VET_CODE(T, kind, 1) VET_CODE(name##2, kind, 2) VET_CODE(name##3, kind, 3) VET_CODE(name##4, kind, 4)
VET_CODES(signed char, char, 1) VET_CODES(short, short, 1) VET_CODES(int, int, 1)
VET_CODES(unsigned char, uchar, 2) VET_CODES(unsigned short, ushort, 2) VET_CODES(unsigned, uint, 2)
VET_CODES(float, float, 3) VET_CODES(double, double, 3)
VET_CODE(char, 1, 1) VET_CODE(long, 1, 1) VET_CODE(long long, 1, 1)
VET_CODE(unsigned long, 2, 1) VET_CODE(unsigned long long, 2, 1)
VET_CODE(bool, 4, 1)
#undef VET_CODE
#undef VET_CODES

template <int... Codes> struct vet_codes {};
template <class Kernel> struct vet_codes_of;
template <class... Parameters> struct vet_codes_of<void (*)(Parameters...)> {
    typedef vet_codes<vet_code<Parameters>::value...> type;
};
template <class Codes> __global__ void vet_signature() {}
