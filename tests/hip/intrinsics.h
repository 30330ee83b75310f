// Gives NVRTC what hiprtc has built in, as far as gpuvet's kernels use it.
#define __HIPCC_RTC__ 1

typedef cudaSurfaceObject_t hipSurfaceObject_t;
typedef cudaTextureObject_t hipTextureObject_t;

#define __builtin_amdgcn_rcpf(x) __fdividef(1.0f, x)
#define __builtin_amdgcn_sqrtf(x) sqrtf(x)
#define __builtin_popcount(x) __popc(x)
#define __builtin_clz(x) __clz(x)
#define __builtin_ctz(x) (__ffs(x) - 1)

// The lanes that the workgroup has in this warp.
inline unsigned stand_in_lanes() {
    unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    unsigned rest = blockDim.x * blockDim.y * blockDim.z - thread / 32 * 32;
    return 0xffffffffu >> (32 - min(rest, 32u));
}
#define __all(x) __all_sync(stand_in_lanes(), x)
#define __any(x) __any_sync(stand_in_lanes(), x)
#define __ballot(x) __ballot_sync(stand_in_lanes(), x)
#define __shfl(x, lane) __shfl_sync(stand_in_lanes(), x, lane)
#define __shfl_up(x, reach) __shfl_up_sync(stand_in_lanes(), x, reach)
#define __shfl_down(x, reach) __shfl_down_sync(stand_in_lanes(), x, reach)
#define __shfl_xor(x, mask) __shfl_xor_sync(stand_in_lanes(), x, mask)

#include <cuda_fp16.h>
