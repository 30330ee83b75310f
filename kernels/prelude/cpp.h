// Makes the kernel subset legal C++, for NVRTC and for the host's compiler; hip.h and sycl.h build
// on it. It includes no header: NVRTC has none, and they would take longer to compile than most
// kernels. The namespace hides the compilers' own functions of these names; the generated entry
// closes it.
namespace vet {

#define VET_CPP 1
#define VET_GLOBAL
#define VET_LOCAL
#define VET_RESTRICT __restrict__
#define VET_BODY static inline __attribute__((always_inline))
#define VET_OVERLOAD static inline

typedef unsigned uint;

#if defined(VET_CUDA) || defined(VET_HIP)
#define VET_LIKE_CUDA 1
#define VET_ENTRY extern "C" __global__ void __launch_bounds__(GROUP_X *GROUP_Y *GROUP_Z)
#define VET_SHARED(T, name, count) __shared__ T name[count]
#define VET_LIBRARY(name) ::name
#define UNROLL _Pragma("unroll")
#define local_x int(threadIdx.x)
#define local_y int(threadIdx.y)
#define local_z int(threadIdx.z)
#define vet_group_x int(blockIdx.x)
#define vet_group_y int(blockIdx.y)
#define vet_group_z int(blockIdx.z)
#elif !defined(VET_SYCL)
#define VET_ENTRY extern "C" __attribute__((flatten, visibility("default"))) void
#define VET_LIBRARY(name) __builtin_##name
#define UNROLL _Pragma("GCC unroll 64")
#endif

#ifndef VET_OF_FLOAT
#define VET_OF_FLOAT(name) VET_LIBRARY(name##f)
#endif

#define VET_INDEX(lane)                                                                            \
    T &operator[](int i) { return lane; }                                                          \
    const T &operator[](int i) const { return lane; }

// A device loads a vector in one instruction only if it is aligned.
template <class T, int N> struct vector;
template <class T> struct alignas(2 * sizeof(T)) vector<T, 2> {
    T x, y;
    vector() = default;
    template <class X, class Y> vector(X a, Y b) : x(T(a)), y(T(b)) {}
    VET_INDEX(i == 0 ? x : y)
};
template <class T> struct vector<T, 3> {
    T x, y, z;
    vector() = default;
    template <class X, class Y, class Z> vector(X a, Y b, Z c) : x(T(a)), y(T(b)), z(T(c)) {}
    VET_INDEX(i == 0 ? x : i == 1 ? y : z)
};
template <class T> struct alignas(16) vector<T, 4> {
    T x, y, z, w;
    vector() = default;
    template <class X, class Y, class Z, class W>
    vector(X a, Y b, Z c, W d) : x(T(a)), y(T(b)), z(T(c)), w(T(d)) {}
    VET_INDEX(i == 0 ? x : i == 1 ? y : i == 2 ? z : w)
};

#define VET_VECTORS(T, name)                                                                       \
    typedef vector<T, 2> name##2;                                                                  \
    typedef vector<T, 3> name##3;                                                                  \
    typedef vector<T, 4> name##4;
VET_VECTORS(float, vec)
VET_VECTORS(int, ivec)
VET_VECTORS(uint, uvec)
VET_VECTORS(double, dvec)

// Defines a function for each width. `lane` gives one lane of the result from those of a, b and c.
#define VET_LANEWISE(name, parameters, lane, operation)                                            \
    template <class T> inline vector<T, 2> name parameters(2) {                                    \
        return {lane(operation, x), lane(operation, y)};                                           \
    }                                                                                              \
    template <class T> inline vector<T, 3> name parameters(3) {                                    \
        return {lane(operation, x), lane(operation, y), lane(operation, z)};                       \
    }                                                                                              \
    template <class T> inline vector<T, 4> name parameters(4) {                                    \
        return {lane(operation, x), lane(operation, y), lane(operation, z), lane(operation, w)};   \
    }
// In these names V is a vector and S a scalar.
#define VET_V(N) (vector<T, N> a)
#define VET_VV(N) (vector<T, N> a, vector<T, N> b)
#define VET_VS(N) (vector<T, N> a, T b)
#define VET_SV(N) (T a, vector<T, N> b)
#define VET_VVV(N) (vector<T, N> a, vector<T, N> b, vector<T, N> c)
#define VET_VVS(N) (vector<T, N> a, vector<T, N> b, T c)
#define VET_VSS(N) (vector<T, N> a, T b, T c)
#define VET_SSV(N) (T a, T b, vector<T, N> c)
#define VET_CALL_V(f, i) f(a.i)
#define VET_CALL_VV(f, i) f(a.i, b.i)
#define VET_CALL_VS(f, i) f(a.i, b)
#define VET_CALL_SV(f, i) f(a, b.i)
#define VET_CALL_SSV(f, i) f(a, b, c.i)
#define VET_CALL_VVV(f, i) f(a.i, b.i, c.i)
#define VET_CALL_VVS(f, i) f(a.i, b.i, c)
#define VET_CALL_VSS(f, i) f(a.i, b, c)
#define VET_INFIX_VV(op, i) a.i op b.i
#define VET_INFIX_VS(op, i) a.i op b
#define VET_INFIX_SV(op, i) a op b.i
#define VET_SPREAD(name, form) VET_LANEWISE(name, VET_##form, VET_CALL_##form, name)

#define VET_OPERATOR(op)                                                                           \
    VET_LANEWISE(operator op, VET_VV, VET_INFIX_VV, op)                                            \
    VET_LANEWISE(operator op, VET_VS, VET_INFIX_VS, op)                                            \
    VET_LANEWISE(operator op, VET_SV, VET_INFIX_SV, op)                                            \
    template <class T, int N, class B> inline vector<T, N> &operator op##=(vector<T, N> &a, B b) { \
        return a = a op b;                                                                         \
    }
VET_OPERATOR(+) VET_OPERATOR(-) VET_OPERATOR(*) VET_OPERATOR(/) VET_OPERATOR(%)
VET_OPERATOR(&) VET_OPERATOR(|) VET_OPERATOR(^) VET_OPERATOR(<<) VET_OPERATOR(>>)
VET_LANEWISE(operator-, VET_V, VET_CALL_V, -)
VET_LANEWISE(operator~, VET_V, VET_CALL_V, ~)
VET_LANEWISE(operator+, VET_V, VET_CALL_V, +)

// The count of a shift need not have the type of what is shifted.
#define VET_SHIFT(op)                                                                              \
    template <class T, int N, class B> inline vector<T, N> operator op(vector<T, N> a, B b) {      \
        return a op T(b);                                                                          \
    }                                                                                              \
    template <class T, int N, class B>                                                             \
    inline vector<T, N> operator op(vector<T, N> a, vector<B, N> b) {                              \
        for (int i = 0; i < N; i++)                                                                \
            a[i] = a[i] op b[i];                                                                   \
        return a;                                                                                  \
    }
VET_SHIFT(<<) VET_SHIFT(>>)

#define VET_STEP(twice, op)                                                                        \
    template <class T, int N> inline vector<T, N> &operator twice(vector<T, N> &a) {               \
        return a = a op T(1);                                                                      \
    }                                                                                              \
    template <class T, int N> inline vector<T, N> operator twice(vector<T, N> &a, int) {           \
        vector<T, N> before = a;                                                                   \
        twice a;                                                                                   \
        return before;                                                                             \
    }
VET_STEP(++, +) VET_STEP(--, -)

#define VET_MATH(name, from)                                                                       \
    inline float name(float x) { return VET_OF_FLOAT(from)(x); }                                   \
    inline double name(double x) { return VET_LIBRARY(from)(x); }                                  \
    VET_SPREAD(name, V)
#define VET_MATH_OF_TWO(name)                                                                      \
    inline float name(float x, float y) { return VET_OF_FLOAT(name)(x, y); }                       \
    inline double name(double x, double y) { return VET_LIBRARY(name)(x, y); }                     \
    VET_SPREAD(name, VV)
inline int abs(int x) { return x < 0 ? -x : x; }
VET_MATH(abs, fabs) VET_MATH(roundEven, rint) VET_MATH(sqrt, sqrt)
VET_MATH(floor, floor) VET_MATH(ceil, ceil) VET_MATH(trunc, trunc)
VET_MATH(exp, exp) VET_MATH(exp2, exp2) VET_MATH(log, log) VET_MATH(log2, log2)
VET_MATH(sin, sin) VET_MATH(cos, cos) VET_MATH(tan, tan)
VET_MATH(asin, asin) VET_MATH(acos, acos) VET_MATH(atan, atan)
VET_MATH(sinh, sinh) VET_MATH(cosh, cosh) VET_MATH(tanh, tanh)
VET_MATH(asinh, asinh) VET_MATH(acosh, acosh) VET_MATH(atanh, atanh)
VET_MATH_OF_TWO(pow) VET_MATH_OF_TWO(atan2)
inline float fma(float a, float b, float c) { return VET_OF_FLOAT(fma)(a, b, c); }
inline double fma(double a, double b, double c) { return VET_LIBRARY(fma)(a, b, c); }

#ifdef VET_LIKE_CUDA
#define VET_ORDERED(T)                                                                             \
    inline T min(T a, T b) { return ::min(a, b); }                                                 \
    inline T max(T a, T b) { return ::max(a, b); }
#else
#define VET_ORDERED(T)                                                                             \
    inline T min(T a, T b) { return b < a ? b : a; }                                               \
    inline T max(T a, T b) { return a < b ? b : a; }
#endif
#define VET_CLAMPED(T)                                                                             \
    VET_ORDERED(T)                                                                                 \
    inline T clamp(T x, T low, T high) { return min(max(x, low), high); }
VET_CLAMPED(float) VET_CLAMPED(double) VET_CLAMPED(int) VET_CLAMPED(uint)

#define VET_REAL_FUNCTIONS(T)                                                                      \
    inline T sign(T x) { return T(x > 0) - T(x < 0); }                                             \
    inline T fract(T x) { return x - floor(x); }                                                   \
    inline T mod(T x, T y) { return x - y * floor(x / y); }                                        \
    inline T mix(T a, T b, T t) { return a * (1 - t) + b * t; }                                    \
    inline T step(T edge, T x) { return x < edge ? T(0) : T(1); }                                  \
    inline T smoothstep(T low, T high, T x) {                                                      \
        T t = clamp((x - low) / (high - low), T(0), T(1));                                         \
        return t * t * (3 - 2 * t);                                                                \
    }                                                                                              \
    inline bool isnan(T x) { return x != x; }                                                      \
    inline bool isinf(T x) { return x == x && x - x != 0; }
VET_REAL_FUNCTIONS(float) VET_REAL_FUNCTIONS(double)
inline double saturate(double x) { return clamp(x, 0.0, 1.0); }
inline double fast_reciprocal(double x) { return 1.0 / x; }
inline double fast_sqrt(double x) { return sqrt(x); }

template <class To, class From> inline To vet_bit_cast(From from) {
    To to;
    VET_LIBRARY(memcpy)(&to, &from, sizeof to);
    return to;
}
inline int floatBitsToInt(float x) { return vet_bit_cast<int>(x); }
inline uint floatBitsToUint(float x) { return vet_bit_cast<uint>(x); }
inline float intBitsToFloat(int x) { return vet_bit_cast<float>(x); }
inline float uintBitsToFloat(uint x) { return vet_bit_cast<float>(x); }
inline uvec2 unpackDouble2x32(double x) { return vet_bit_cast<uvec2>(x); }

#ifdef VET_CUDA
#define VET_PTX(name, instruction)                                                                 \
    inline float name(float x) {                                                                   \
        float result;                                                                              \
        asm(instruction " %0, %1;" : "=f"(result) : "f"(x));                                       \
        return result;                                                                             \
    }
VET_PTX(fast_reciprocal, "rcp.approx.ftz.f32")
VET_PTX(fast_sqrt, "sqrt.approx.ftz.f32")
#endif

#ifdef VET_LIKE_CUDA
VET_MATH(inversesqrt, rsqrt)
inline float saturate(float x) { return __saturatef(x); }
inline void barrier() { __syncthreads(); }
#define VET_ATOMIC(name, from)                                                                     \
    template <class T> inline T name(T &place, T x) { return ::from(&place, x); }
VET_ATOMIC(atomicAdd, atomicAdd) VET_ATOMIC(atomicExchange, atomicExch)
VET_ATOMIC(atomicMin, atomicMin) VET_ATOMIC(atomicMax, atomicMax)
VET_ATOMIC(atomicAnd, atomicAnd) VET_ATOMIC(atomicOr, atomicOr) VET_ATOMIC(atomicXor, atomicXor)
template <class T> inline T atomicCompSwap(T &place, T expected, T x) {
    return ::atomicCAS(&place, expected, x);
}
#else
inline float inversesqrt(float x) { return 1.0f / sqrt(x); }
inline double inversesqrt(double x) { return 1.0 / sqrt(x); }
VET_SPREAD(inversesqrt, V)
inline float fast_reciprocal(float x) { return 1.0f / x; }
inline float fast_sqrt(float x) { return sqrt(x); }
inline float saturate(float x) { return clamp(x, 0.0f, 1.0f); }
#ifndef VET_SYCL
// The host runs no group kernels; `print` needs this one.
inline uint atomicAdd(uint &place, uint x) { return __atomic_fetch_add(&place, x, __ATOMIC_RELAXED); }
#endif
#endif

#if VET_HALVES && defined(VET_CUDA)
// The assembler fuses a product and a sum that name no rounding.
#ifdef VET_STRICT_MATH
#define VET_HALF_TYPE ".rn.f16x2"
#else
#define VET_HALF_TYPE ".f16x2"
#endif
struct f16vec2 {
    uint bits;
};
#define VET_HALF_OPERATOR(op, instruction)                                                         \
    inline f16vec2 operator op(f16vec2 a, f16vec2 b) {                                             \
        f16vec2 result;                                                                            \
        asm(instruction VET_HALF_TYPE " %0, %1, %2;"                                               \
            : "=r"(result.bits) : "r"(a.bits), "r"(b.bits));                                       \
        return result;                                                                             \
    }
VET_HALF_OPERATOR(+, "add") VET_HALF_OPERATOR(-, "sub") VET_HALF_OPERATOR(*, "mul")
inline f16vec2 to_f16vec2(vec2 v) {
    f16vec2 result;
    asm("{.reg .f16 x, y; cvt.rn.f16.f32 x, %1; cvt.rn.f16.f32 y, %2; mov.b32 %0, {x, y};}"
        : "=r"(result.bits) : "f"(v.x), "f"(v.y));
    return result;
}
inline vec2 to_vec2(f16vec2 v) {
    vec2 result;
    asm("{.reg .f16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y;}"
        : "=f"(result.x), "=f"(result.y) : "r"(v.bits));
    return result;
}
#endif

// These are templates for one or two types, so that a kernel's own function of that name wins.
template <class T> struct vet_scalar {};
template <> struct vet_scalar<int> { typedef int if_int; };
template <> struct vet_scalar<float> { typedef float if_real; };
template <> struct vet_scalar<double> { typedef double if_real; };
#define VET_ONLY(kind) template <class T> inline typename vet_scalar<T>::if_##kind
VET_ONLY(int) sign(T x) { return T(x > 0) - T(x < 0); }
VET_ONLY(real) dot(T a, T b) { return a * b; }
VET_ONLY(real) length(T a) { return abs(a); }
VET_ONLY(real) distance(T a, T b) { return abs(a - b); }
VET_ONLY(real) normalize(T a) { return a / abs(a); }

VET_SPREAD(mod, VS) VET_SPREAD(step, SV) VET_SPREAD(smoothstep, SSV)
VET_SPREAD(sign, V) VET_SPREAD(fract, V) VET_SPREAD(mod, VV) VET_SPREAD(step, VV)
VET_SPREAD(min, VV) VET_SPREAD(min, VS) VET_SPREAD(max, VV) VET_SPREAD(max, VS)
VET_SPREAD(clamp, VVV) VET_SPREAD(clamp, VSS) VET_SPREAD(mix, VVV) VET_SPREAD(mix, VVS)
VET_SPREAD(fma, VVV) VET_SPREAD(smoothstep, VVV)

template <class T> inline T dot VET_VV(2) { return a.x * b.x + a.y * b.y; }
template <class T> inline T dot VET_VV(3) { return a.x * b.x + a.y * b.y + a.z * b.z; }
template <class T> inline T dot VET_VV(4) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
template <class T, int N> inline T length VET_V(N) { return sqrt(dot(a, a)); }
template <class T, int N> inline T distance VET_VV(N) { return length(a - b); }
template <class T, int N> inline vector<T, N> normalize VET_V(N) { return a / length(a); }
template <class T> inline vector<T, 3> cross VET_VV(3) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#if VET_IMAGES
// As in CUDA. A surface holds plain bytes, so rgba8 is converted here; a texture converts.
#define VET_HANDLES(format)                                                                        \
    struct vet_surface_##format { cudaSurfaceObject_t handle; };                                   \
    struct vet_texture_##format { cudaTextureObject_t handle; };
VET_HANDLES(rgba8) VET_HANDLES(r32f) VET_HANDLES(rgba32f)

template <class Texel, class Surface> inline Texel vet_texel(Surface image, ivec2 at) {
    Texel texel;
    ::surf2Dread(&texel, image.handle, int(sizeof texel) * at.x, at.y);
    return texel;
}
inline vec4 vet_image_load(vet_surface_rgba8 image, ivec2 at) {
    ::uchar4 t = vet_texel<::uchar4>(image, at);
    return vec4(t.x, t.y, t.z, t.w) / 255.0f;
}
inline vec4 vet_image_load(vet_surface_r32f image, ivec2 at) {
    return vec4(vet_texel<float>(image, at), 0, 0, 1);
}
inline vec4 vet_image_load(vet_surface_rgba32f image, ivec2 at) {
    ::float4 t = vet_texel<::float4>(image, at);
    return vec4(t.x, t.y, t.z, t.w);
}

inline unsigned char vet_byte(float x) { return __float2uint_rn(255.0f * saturate(x)); }
inline void vet_image_store(vet_surface_rgba8 image, ivec2 at, vec4 v) {
    ::uchar4 t = {vet_byte(v.x), vet_byte(v.y), vet_byte(v.z), vet_byte(v.w)};
    ::surf2Dwrite(t, image.handle, 4 * at.x, at.y);
}
inline void vet_image_store(vet_surface_r32f image, ivec2 at, vec4 v) {
    ::surf2Dwrite(v.x, image.handle, 4 * at.x, at.y);
}
inline void vet_image_store(vet_surface_rgba32f image, ivec2 at, vec4 v) {
    ::surf2Dwrite(::float4{v.x, v.y, v.z, v.w}, image.handle, 16 * at.x, at.y);
}

template <class Texture> inline vec4 vet_sample(Texture image, vec2 at) {
    ::float4 t = ::tex2D<::float4>(image.handle, at.x, at.y);
    return vec4(t.x, t.y, t.z, t.w);
}
#define vet_image_sample(image, how, at) vet_sample(image, at)
#endif

#if VET_SUBGROUPS && defined(VET_LIKE_CUDA)
// A subgroup is a warp, and the last of a group may be short.
inline int vet_thread() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
inline int vet_threads() { return blockDim.x * blockDim.y * blockDim.z; }
#define subgroup_size int(warpSize)
#define subgroup_lane (vet_thread() % subgroup_size)
#define subgroup_id (vet_thread() / subgroup_size)
#define subgroup_count ((vet_threads() + subgroup_size - 1) / subgroup_size)
inline int vet_lanes() { return min(vet_threads() - subgroup_id * subgroup_size, subgroup_size); }
#ifdef VET_CUDA
inline uint vet_warp() { return 0xffffffffu >> (32 - vet_lanes()); }
#define VET_WARP(call, ...) call##_sync(vet_warp(), __VA_ARGS__)
#define VET_WARP_LANES 32
#endif

inline bool subgroupAll(bool x) { return VET_WARP(__all, x); }
inline bool subgroupAny(bool x) { return VET_WARP(__any, x); }
inline uvec4 subgroupBallot(bool x) {
    unsigned long long lanes = VET_WARP(__ballot, x);
    return uvec4(lanes, lanes >> 32, 0, 0);
}
template <class T> inline T subgroupShuffle(T x, uint lane) { return VET_WARP(__shfl, x, lane); }
template <class T> inline T subgroupShuffleXor(T x, uint mask) { return VET_WARP(__shfl_xor, x, mask); }
template <class T> inline T subgroupBroadcastFirst(T x) { return subgroupShuffle(x, 0); }

template <class T, class Join> inline T vet_scan(T x, Join join) {
    for (int reach = 1; reach < VET_WARP_LANES; reach *= 2) {
        T before = VET_WARP(__shfl_up, x, reach);
        x = subgroup_lane >= reach ? join(before, x) : x;
    }
    return x;
}
template <class T> inline T subgroupInclusiveAdd(T x) { return vet_scan(x, [](T a, T b) { return a + b; }); }
template <class T> inline T subgroupExclusiveAdd(T x) {
    T before = VET_WARP(__shfl_up, subgroupInclusiveAdd(x), 1);
    return subgroup_lane > 0 ? before : T(0);
}
#define VET_REDUCTION(name, joined)                                                                \
    template <class T> inline T name(T x) {                                                        \
        return subgroupShuffle(vet_scan(x, [](T a, T b) { return joined; }), vet_lanes() - 1);     \
    }
VET_REDUCTION(subgroupAdd, a + b) VET_REDUCTION(subgroupMin, min(a, b)) VET_REDUCTION(subgroupMax, max(a, b))
#if defined(VET_CUDA) && __CUDA_ARCH__ >= 800
#define VET_WARP_REDUCTIONS(T)                                                                     \
    inline T subgroupAdd(T x) { return __reduce_add_sync(vet_warp(), x); }                         \
    inline T subgroupMin(T x) { return __reduce_min_sync(vet_warp(), x); }                         \
    inline T subgroupMax(T x) { return __reduce_max_sync(vet_warp(), x); }
VET_WARP_REDUCTIONS(int) VET_WARP_REDUCTIONS(uint)
#endif
#endif
