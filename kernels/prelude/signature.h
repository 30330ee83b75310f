// Goes before a standalone CUDA or HIP kernel. The mangled name of vet_signature<...> then lists
// facts about the type of each of its parameters, which backends/cuda/parameters.c reads.

// The values of vet_number_kind.
enum { vet_opaque, vet_signed, vet_unsigned, vet_floating, vet_boolean, vet_bfloat };

template <int Kind, int LaneBytes, int Lanes> struct vet_number {
    static constexpr int kind = Kind, lane_bytes = LaneBytes, lanes = Lanes;
    static constexpr int is_const = 0, is_pointer = 0;
};

// A pointer has the facts of what it points to.
template <class T> struct vet_facts : vet_number<vet_opaque, 0, 0> {};
template <class T> struct vet_facts<const T> : vet_facts<T> { static constexpr int is_const = 1; };
template <class T> struct vet_facts<volatile T> : vet_facts<T> {};
template <class T> struct vet_facts<const volatile T> : vet_facts<const T> {};
template <class T> struct vet_facts<T *> : vet_facts<T> { static constexpr int is_pointer = 1; };
template <class T> struct vet_facts<T *__restrict__> : vet_facts<T *> {};

#define VET_NUMBER(T, kind, lanes)                                                                 \
    template <> struct vet_facts<T> : vet_number<kind, sizeof(T) / lanes, lanes> {};
#define VET_VECTORS(T, name, kind)                                                                 \
    VET_NUMBER(T, kind, 1)                                                                         \
    VET_NUMBER(name##2, kind, 2) VET_NUMBER(name##3, kind, 3) VET_NUMBER(name##4, kind, 4)
VET_VECTORS(signed char, char, vet_signed)
VET_VECTORS(short, short, vet_signed)
VET_VECTORS(int, int, vet_signed)
VET_VECTORS(unsigned char, uchar, vet_unsigned)
VET_VECTORS(unsigned short, ushort, vet_unsigned)
VET_VECTORS(unsigned, uint, vet_unsigned)
VET_VECTORS(float, float, vet_floating)
VET_VECTORS(double, double, vet_floating)
VET_NUMBER(char, vet_signed, 1)
VET_NUMBER(long, vet_signed, 1)
VET_NUMBER(long long, vet_signed, 1)
VET_NUMBER(unsigned long, vet_unsigned, 1)
VET_NUMBER(unsigned long long, vet_unsigned, 1)
VET_NUMBER(bool, vet_boolean, 1)
// Each API's headers for 16 bits define these, if the kernel includes them.
#define VET_16_BITS(T, kind, lanes)                                                                \
    struct T;                                                                                      \
    template <> struct vet_facts<T> : vet_number<kind, 2, lanes> {};
VET_16_BITS(__half, vet_floating, 1)
VET_16_BITS(__half2, vet_floating, 2)
VET_16_BITS(__nv_bfloat16, vet_bfloat, 1)
VET_16_BITS(__nv_bfloat162, vet_bfloat, 2)
VET_16_BITS(__hip_bfloat16, vet_bfloat, 1)
VET_16_BITS(__hip_bfloat162, vet_bfloat, 2)
VET_NUMBER(long2, vet_signed, 2)
VET_NUMBER(longlong2, vet_signed, 2)
VET_NUMBER(ulong2, vet_unsigned, 2)
VET_NUMBER(ulonglong2, vet_unsigned, 2)
#undef VET_16_BITS
#undef VET_NUMBER
#undef VET_VECTORS

// A row for each fact, and a column for each parameter. It is one flat list of integers, because a
// mangled name spells out each of those, but abbreviates a type that it has had before.
template <int... Facts> struct vet_table {};
template <class Kernel> struct vet_table_of;
template <class... Parameters> struct vet_table_of<void (*)(Parameters...)> {
    typedef vet_table<vet_facts<Parameters>::kind...,
                      vet_facts<Parameters>::lane_bytes...,
                      vet_facts<Parameters>::lanes...,
                      vet_facts<Parameters>::is_const...,
                      vet_facts<Parameters>::is_pointer...,
                      int(sizeof(Parameters))...> type;
};
template <class Table> __global__ void vet_signature() {}
