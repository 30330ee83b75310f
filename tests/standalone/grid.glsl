void main() {
    uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize;
    uint i = gl_GlobalInvocationID.y * uint(WIDTH) + gl_GlobalInvocationID.x;
    Y[i] = COMBINE(A, X[i], float(i + size.x * size.y));
#ifdef BROKEN
    nonsense = 1;
#endif
}
