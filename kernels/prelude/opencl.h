// Makes the kernel subset legal OpenCL C 1.2.
#define VET_GLOBAL __global
#define VET_LOCAL __local
#define VET_SHARED(T, name, count) __local T name[count]
#define VET_RESTRICT
#define VET_BODY static inline __attribute__((always_inline))
#define VET_OVERLOAD static inline __attribute__((overloadable))
#define VET_ENTRY __kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, GROUP_Z))) void
#define UNROLL _Pragma("unroll")

#define local_x ((int)get_local_id(0))
#define local_y ((int)get_local_id(1))
#define local_z ((int)get_local_id(2))
#define vet_group_x ((int)get_group_id(0))
#define vet_group_y ((int)get_group_id(1))
#define vet_group_z ((int)get_group_id(2))

#define VET_VECTORS(scalar, name)                                                                  \
    typedef scalar##2 name##2;                                                                     \
    typedef scalar##3 name##3;                                                                     \
    typedef scalar##4 name##4;
VET_VECTORS(float, vec)
VET_VECTORS(int, ivec)
VET_VECTORS(uint, uvec)

// Built-ins whose name or meaning is another than GLSL's.
#define VET_REAL_FUNCTIONS(T)                                                                      \
    VET_OVERLOAD T vet_abs(T x) { return fabs(x); }                                                \
    VET_OVERLOAD T vet_fract(T x) { return x - floor(x); }                                         \
    VET_OVERLOAD T mod(T x, T y) { return x - y * floor(x / y); }
#define VET_EACH_WIDTH(define, T) define(T) define(T##2) define(T##3) define(T##4)
#define VET_INTEGER_FUNCTIONS(T) VET_OVERLOAD T vet_abs(T x) { return max(x, -x); }
VET_EACH_WIDTH(VET_REAL_FUNCTIONS, float)
VET_EACH_WIDTH(VET_INTEGER_FUNCTIONS, int)

// OpenCL's native_ functions have no accuracy to hold a driver to. PTX's instructions do.
#ifdef __NV_CL_C_VERSION
#define VET_PTX(name, instruction)                                                                 \
    VET_OVERLOAD float name(float x) {                                                             \
        float result;                                                                              \
        asm(instruction " %0, %1;" : "=f"(result) : "f"(x));                                       \
        return result;                                                                             \
    }
VET_PTX(saturate, "cvt.sat.f32.f32")
VET_PTX(fast_reciprocal, "rcp.approx.ftz.f32")
VET_PTX(fast_sqrt, "sqrt.approx.ftz.f32")
#else
VET_OVERLOAD float saturate(float x) { return clamp(x, 0.0f, 1.0f); }
VET_OVERLOAD float fast_reciprocal(float x) { return 1.0f / x; }
VET_OVERLOAD float fast_sqrt(float x) { return sqrt(x); }
#endif

#if VET_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
VET_VECTORS(double, dvec)
VET_EACH_WIDTH(VET_REAL_FUNCTIONS, double)
VET_OVERLOAD double saturate(double x) { return clamp(x, 0.0, 1.0); }
VET_OVERLOAD double fast_reciprocal(double x) { return 1.0 / x; }
VET_OVERLOAD double fast_sqrt(double x) { return sqrt(x); }
#define unpackDouble2x32(x) as_uint2(x)
#define double(x) ((double)(x))
#define dvec2(x, y) ((double2)(double(x), double(y)))
#define dvec3(x, y, z) ((double3)(double(x), double(y), double(z)))
#define dvec4(x, y, z, w) ((double4)(double(x), double(y), double(z), double(w)))
#endif

#if VET_HALVES
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half2 f16vec2;
#define to_f16vec2(v) convert_half2(v)
#define to_vec2(v) convert_float2(v)
#endif

// OpenCL's `sign` takes no integers, and in some compilers one more overload would hide the others.
#if VET_CALLS_SIGN
#define VET_REAL_SIGN(T) VET_OVERLOAD T vet_sign(T x) { return sign(x); }
#define VET_INTEGER_SIGN(T) VET_OVERLOAD T vet_sign(T x) { return clamp(x, -1, 1); }
VET_EACH_WIDTH(VET_REAL_SIGN, float)
VET_EACH_WIDTH(VET_INTEGER_SIGN, int)
#if VET_DOUBLES
VET_EACH_WIDTH(VET_REAL_SIGN, double)
#endif
#if VET_HALVES
VET_EACH_WIDTH(VET_REAL_SIGN, half)
#endif
#undef sign
#define sign(x) vet_sign(x)
#endif

#if VET_IMAGES
#define VET_SAMPLER(name, how) __constant sampler_t name = CLK_NORMALIZED_COORDS_TRUE | how;
VET_SAMPLER(vet_nearest_clamp, CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE)
VET_SAMPLER(vet_nearest_repeat, CLK_FILTER_NEAREST | CLK_ADDRESS_REPEAT)
VET_SAMPLER(vet_linear_clamp, CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE)
VET_SAMPLER(vet_linear_repeat, CLK_FILTER_LINEAR | CLK_ADDRESS_REPEAT)
#define vet_image_load(image, at) read_imagef(image, at)
#define vet_image_store(image, at, value) write_imagef(image, at, value)
#define vet_image_sample(image, how, at) read_imagef(image, how, at)
#endif

#if VET_SUBGROUPS
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#define subgroup_size ((int)get_max_sub_group_size())
#define subgroup_lane ((int)get_sub_group_local_id())
#define subgroup_id ((int)get_sub_group_id())
#define subgroup_count ((int)get_num_sub_groups())
#define subgroupAll(x) (sub_group_all(x) != 0)
#define subgroupAny(x) (sub_group_any(x) != 0)
#define subgroupBallot(x) sub_group_ballot(x)
#define subgroupBroadcastFirst(x) sub_group_broadcast_first(x)
#define subgroupShuffle(x, lane) sub_group_shuffle(x, lane)
#define subgroupShuffleXor(x, mask) sub_group_shuffle_xor(x, mask)
#define subgroupAdd(x) sub_group_reduce_add(x)
#define subgroupMin(x) sub_group_reduce_min(x)
#define subgroupMax(x) sub_group_reduce_max(x)
#define subgroupInclusiveAdd(x) sub_group_scan_inclusive_add(x)
#define subgroupExclusiveAdd(x) sub_group_scan_exclusive_add(x)
#endif

VET_BODY void vet_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// Some drivers define built-ins as macros.
#undef abs
#undef fract
#undef barrier
#define abs(x) vet_abs(x)
#define fract(x) vet_fract(x)
#define barrier() vet_barrier()
#define inversesqrt(x) rsqrt(x)
#define roundEven(x) rint(x)
#define floatBitsToInt(x) as_int(x)
#define floatBitsToUint(x) as_uint(x)
#define intBitsToFloat(x) as_float(x)
#define uintBitsToFloat(x) as_float(x)

#define atomicAdd(place, x) atomic_add(&(place), x)
#define atomicMin(place, x) atomic_min(&(place), x)
#define atomicMax(place, x) atomic_max(&(place), x)
#define atomicAnd(place, x) atomic_and(&(place), x)
#define atomicOr(place, x) atomic_or(&(place), x)
#define atomicXor(place, x) atomic_xor(&(place), x)
#define atomicExchange(place, x) atomic_xchg(&(place), x)
#define atomicCompSwap(place, expected, x) atomic_cmpxchg(&(place), expected, x)

// Constructors. A macro with parameters leaves the type of the same name alone.
#define bool(x) ((bool)(x))
#define float(x) ((float)(x))
#define int(x) ((int)(x))
#define uint(x) ((uint)(x))
#define vec2(x, y) ((float2)(float(x), float(y)))
#define vec3(x, y, z) ((float3)(float(x), float(y), float(z)))
#define vec4(x, y, z, w) ((float4)(float(x), float(y), float(z), float(w)))
#define ivec2(x, y) ((int2)(int(x), int(y)))
#define ivec3(x, y, z) ((int3)(int(x), int(y), int(z)))
#define ivec4(x, y, z, w) ((int4)(int(x), int(y), int(z), int(w)))
#define uvec2(x, y) ((uint2)(uint(x), uint(y)))
#define uvec3(x, y, z) ((uint3)(uint(x), uint(y), uint(z)))
#define uvec4(x, y, z, w) ((uint4)(uint(x), uint(y), uint(z), uint(w)))
