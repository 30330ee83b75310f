// What the stand-in for libcuda lets a test see.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { STUB_FIRST_ADDRESS = 1 << 30 };

typedef struct {
    size_t arguments_wanted; // set by the test
    char function[128];
    unsigned sizes[7]; // the grid, the block and the bytes of shared memory
    union {
        uint64_t u64;
        uint16_t u16;
        float f32;
        double f64;
    } arguments[4];
} stub_launch;

extern stub_launch stub_last_launch;
