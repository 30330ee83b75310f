#include <cuda_runtime.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdint.h>
#include <cstdio>
#include "combine.h"

typedef float real;

__global__ void grid(const real a, real *__restrict__ y, size_t width, const float x[]);

__global__ void __launch_bounds__(256)
grid(const real a, real *__restrict__ y, /* elements, */ size_t width, const float x[]) {
    size_t i = (blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = COMBINE(a, x[i], float(i + gridDim.x * blockDim.x * gridDim.y * blockDim.y));
}

extern "C" __global__ void plain(const float4 *const __restrict__ x, __half *y, double a, uint16_t width = 1) {
    y[width] = __float2half(a * x->w);
}

namespace space {
template <class T, int N> __global__ void general(const T *x, T *y, T a, int width) {
    y[width] = fmaxf(a * x[N], -INFINITY);
}
} // namespace space

#define PARAMETERS const float *x, float *y, float a
__global__ void hidden(PARAMETERS) { *y = a * *x; }

struct Pair { float a, b; };
__global__ void whole(float *y, Pair a) { *y = a.b; }

#ifdef BROKEN
int broken = nonsense;
#endif

#ifndef __CUDACC_RTC__
int main() { grid<<<1, 1>>>(0, 0, 0, 0); }
#endif
