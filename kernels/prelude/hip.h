// What HIP has otherwise than CUDA. The rest is in cpp.h, whose namespace stays open.

// hiprtc has no option that makes functions the device's by default.
#pragma clang force_cuda_host_device begin

#define cudaSurfaceObject_t hipSurfaceObject_t
#define cudaTextureObject_t hipTextureObject_t

// A wavefront has 32 or 64 lanes. They run in step, so its functions take no mask.
#define VET_WARP(call, ...) call(__VA_ARGS__)
#define VET_WARP_LANES warpSize

#include "prelude/cpp.h"

inline float fast_reciprocal(float x) { return __builtin_amdgcn_rcpf(x); }
inline float fast_sqrt(float x) { return __builtin_amdgcn_sqrtf(x); }

#if VET_HALVES
struct f16vec2 {
    __half2 lanes;
};
inline f16vec2 operator+(f16vec2 a, f16vec2 b) { return {__hadd2(a.lanes, b.lanes)}; }
inline f16vec2 operator-(f16vec2 a, f16vec2 b) { return {__hsub2(a.lanes, b.lanes)}; }
inline f16vec2 operator*(f16vec2 a, f16vec2 b) { return {__hmul2(a.lanes, b.lanes)}; }
inline f16vec2 to_f16vec2(vec2 v) { return {__floats2half2_rn(v.x, v.y)}; }
inline vec2 to_vec2(f16vec2 v) { return vec2(__low2float(v.lanes), __high2float(v.lanes)); }
#endif
