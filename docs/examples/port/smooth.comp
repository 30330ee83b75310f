#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Source { float x[]; };
layout(std430, binding = 1) writeonly buffer Result { float y[]; };
layout(std140, binding = 2) uniform Values { int n; float weight; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < n)
        y[i] = x[i] + weight * (x[max(i - 1, 0)] + x[min(i + 1, n - 1)] - 2.0 * x[i]);
}
