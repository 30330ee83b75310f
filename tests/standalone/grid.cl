// As each kernel here: y = a * x + OFFSET, plus a number that depends on ids and on the grid's size.
#include "combine.h"
#if 0
#include <combine.h>
#include "absent.h"
#endif

typedef float real;

__kernel void grid(const real a, __global real *restrict y, ulong width, __global const float *x) {
    size_t i = get_global_id(1) * width + get_global_id(0);
    y[i] = COMBINE(a, x[i], (float)(i + get_global_size(0) * get_global_size(1)));
}

__kernel __attribute__((reqd_work_group_size(8, 4, 1)))
void staged(__global const float *x, __global float *y, __local float *tile, float a, ushort width) {
    size_t i = get_global_id(1) * width + get_global_id(0);
    size_t own = get_local_id(1) * 8 + get_local_id(0);
    tile[31 - own] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = COMBINE(a, tile[31 - own], (float)(i + 32 * get_num_groups(0) * get_num_groups(1)));
}
#ifdef BROKEN
int broken = nonsense;
#endif
