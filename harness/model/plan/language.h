// The languages that a kernel may be written in, and which targets compile them.
#pragma once

#include "base/error.h"
#include "model/plan/caps.h"

#include <stddef.h>

typedef enum {
    VET_PORTABLE,
    VET_NATIVE_CPP,
    VET_NATIVE_OPENCL,       // .cl
    VET_NATIVE_CUDA,         // .cu
    VET_NATIVE_HIP,          // .hip
    VET_NATIVE_GLSL,         // .comp
    VET_NATIVE_SPIRV,        // .spv
    VET_NATIVE_OPENCL_SPIRV, // .spv too, with OpenCL's memory model
    VET_NATIVE_WGSL,         // .wgsl
} vet_language;

static inline bool vet_language_is_spirv(vet_language language) {
    return language == VET_NATIVE_SPIRV || language == VET_NATIVE_OPENCL_SPIRV;
}

// Whether a module declares the capability Kernel. Any bytes may be given.
bool vet_spirv_is_for_opencl(const void *module, size_t bytes);

// The standalone language that a file's extension names, or else VET_PORTABLE.
vet_language vet_language_of_file(const char *path);

// Those extensions, as ".cl, .cu or .spv".
const char *vet_language_extensions(void);

typedef struct {
    int number; // 0 if the text states none
    bool es;
} vet_glsl_version;

vet_glsl_version vet_glsl_version_of(const char *text);

// Fails as unavailable if the target does not compile the language. It goes by the language alone;
// a shader's `#version` may still rule it out.
bool vet_language_fits(vet_language language, const vet_caps *caps, vet_error *error);
