__global__ void smooth(const float *x, float *y, int n, float weight) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = x[i] + weight * (x[max(i - 1, 0)] + x[min(i + 1, n - 1)] - 2 * x[i]);
}
