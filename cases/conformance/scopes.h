// Values for a test's `scope`: which specifications define what it tests.
#pragma once

#include "family.h"

static const vet_scope in_opencl[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,    [VET_CUDA] = VET_UNDEFINED, [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_UNDEFINED, [VET_GLSL] = VET_UNDEFINED, [VET_WGSL] = VET_UNDEFINED,
};

static const vet_scope in_cuda_and_opencl[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,    [VET_CUDA] = VET_DEFINED,   [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_UNDEFINED, [VET_GLSL] = VET_UNDEFINED, [VET_WGSL] = VET_UNDEFINED,
};

static const vet_scope in_opencl_and_vulkan[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,  [VET_CUDA] = VET_UNDEFINED, [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_UNDEFINED, [VET_WGSL] = VET_DEFINED,
};

static const vet_scope in_opencl_and_shaders[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,  [VET_CUDA] = VET_UNDEFINED, [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_DEFINED,   [VET_WGSL] = VET_DEFINED,
};

static const vet_scope in_shaders[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,  [VET_CUDA] = VET_UNDEFINED, [VET_OPENCL] = VET_UNDEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_DEFINED,   [VET_WGSL] = VET_DEFINED,
};

static const vet_scope in_cuda_and_shaders[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,  [VET_CUDA] = VET_DEFINED, [VET_OPENCL] = VET_UNDEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_DEFINED, [VET_WGSL] = VET_DEFINED,
};

static const vet_scope in_gpu_apis[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,  [VET_CUDA] = VET_DEFINED, [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_DEFINED, [VET_WGSL] = VET_DEFINED,
};

// The languages that derive from C or C++.
static const vet_scope in_c[VET_SPECS] = {
    [VET_CPP] = VET_DEFINED,      [VET_CUDA] = VET_DEFINED,   [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_UNDEFINED, [VET_GLSL] = VET_UNDEFINED, [VET_WGSL] = VET_UNDEFINED,
};

static const vet_scope in_c_and_vulkan[VET_SPECS] = {
    [VET_CPP] = VET_DEFINED,    [VET_CUDA] = VET_DEFINED,   [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_UNDEFINED, [VET_WGSL] = VET_DEFINED,
};

static const vet_scope in_c_and_opengl[VET_SPECS] = {
    [VET_CPP] = VET_DEFINED,      [VET_CUDA] = VET_DEFINED, [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_UNDEFINED, [VET_GLSL] = VET_DEFINED, [VET_WGSL] = VET_UNDEFINED,
};

// WGSL has no carries, no high products and no `precise`.
static const vet_scope in_glsl[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,  [VET_CUDA] = VET_UNDEFINED, [VET_OPENCL] = VET_UNDEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_DEFINED,   [VET_WGSL] = VET_UNDEFINED,
};

static const vet_scope in_all_but_wgsl[VET_SPECS] = {
    [VET_CPP] = VET_DEFINED,    [VET_CUDA] = VET_DEFINED, [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_DEFINED, [VET_WGSL] = VET_UNDEFINED,
};

static const vet_scope in_gpu_apis_but_wgsl[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,  [VET_CUDA] = VET_DEFINED, [VET_OPENCL] = VET_DEFINED,
    [VET_VULKAN] = VET_DEFINED, [VET_GLSL] = VET_DEFINED, [VET_WGSL] = VET_UNDEFINED,
};
