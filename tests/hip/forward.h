// Declares CUDA's functions as symbols to link with, and makes HIP's twins other names of them.
#pragma once

#include "hip/api.h"

#define LINKED(name, suffix, parameters) int name parameters __asm__(#name suffix);
CUDA_FUNCTIONS(LINKED)
NVRTC_FUNCTIONS(LINKED)

#define FORWARD(name, twin)                                                                        \
    __attribute__((used)) static __typeof__(twin) *find_##twin(void) {                             \
        return twin;                                                                               \
    }                                                                                              \
    __typeof__(twin) name __attribute__((ifunc("find_" #twin)));
