// Stands for libhiprtc on NVRTC. It translates the options, and puts intrinsics.h, which must lie
// beside the library, before the source.
#include "forward.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define hiprtcCompileProgram untranslated_compile
HIPRTC_TWINS(FORWARD)
#undef hiprtcCompileProgram

#ifndef TOOLKIT
#define TOOLKIT "/usr/local/cuda"
#endif

enum { MOST_OPTIONS = 64, INVALID_OPTION = 5 };

static const char *translate(const char *option, const char *target) {
    const char *const pairs[][2] = {
        {"--offload-arch=", target},
        {"-ffp-contract=off", "--fmad=false"},
        {"-ffast-math", "--use_fast_math"},
        {"-gline-tables-only", "--generate-line-info"},
    };
    for (size_t i = 0; i < VET_COUNT(pairs); i++)
        if (strncmp(option, pairs[i][0], strlen(pairs[i][0])) == 0)
            return pairs[i][1];
    return option;
}

int hiprtcCompileProgram(void *program, int count, const char *const *options) {
    int major = 0;
    int minor = 0;
    cuDeviceGetAttribute(&major, CUDA_COMPUTE_CAPABILITY_MAJOR, 0);
    cuDeviceGetAttribute(&minor, CUDA_COMPUTE_CAPABILITY_MINOR, 0);
    char target[64];
    snprintf(target, sizeof target, "--gpu-architecture=sm_%d%d", major, minor);

    Dl_info self;
    dladdr((void *)translate, &self);
    char header[PATH_MAX];
    int folder_length = (int)(basename(self.dli_fname) - self.dli_fname);
    snprintf(header, sizeof header, "--pre-include=%.*sintrinsics.h", folder_length,
             self.dli_fname);

    const char *all[MOST_OPTIONS] = {header, "--device-as-default-execution-space",
                                     "-I" TOOLKIT "/include"};
    int total = 3;
    if (total + count > MOST_OPTIONS)
        return INVALID_OPTION;
    for (int i = 0; i < count; i++)
        all[total++] = translate(options[i], target);
    return nvrtcCompileProgram(program, total, all);
}
