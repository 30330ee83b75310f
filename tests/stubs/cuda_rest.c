// Each function that the backend looks for, and cuda.c does not define, succeeds.
#include "cuda/api.h"

static int succeed(void) {
    return 0;
}

#define SUCCEED(name, suffix, parameters)                                                          \
    int stub_##name(void) __asm__(#name suffix) __attribute__((weak, alias("succeed")));
CUDA_FUNCTIONS(SUCCEED)
