__kernel void smooth(__global const float *x, __global float *y, int n, float weight) {
    int i = get_global_id(0);
    if (i < n)
        y[i] = x[i] + weight * (x[max(i - 1, 0)] + x[min(i + 1, n - 1)] - 2 * x[i]);
}
