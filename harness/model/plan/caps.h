// What a target can do, as data. Plans are built from it and checked against it.
#pragma once

#include "model/plan/matrix_units.h"

typedef enum {
    VET_CAN_GROUPS = 1 << 0,    // group kernels: shared memory, barriers, atomics, scattered writes
    VET_CAN_F64 = 1 << 1,       // doubles
    VET_CAN_TIME = 1 << 2,      // the API offers a device timer
    VET_CAN_CPP = 1 << 3,       // native C++ sources
    VET_CAN_F16 = 1 << 4,       // arithmetic on pairs of halves
    VET_CAN_I64 = 1 << 5,       // 64-bit integers
    VET_CAN_IEEE = 1 << 6,      // floats round to nearest even, and have infinities and NaNs
    VET_CAN_DENORMALS = 1 << 7, // floats keep them
    VET_CAN_IMAGES = 1 << 8,
    VET_CAN_FILTER_F32 = 1 << 9, // linear sampling of images of floats
    VET_CAN_SUBGROUPS = 1 << 10, // votes, ballots, shuffles, sums and scans in group kernels
    // The languages of standalone kernels.
    VET_CAN_OPENCL_C = 1 << 11,
    VET_CAN_CUDA_CPP = 1 << 12,
    VET_CAN_GLSL = 1 << 13,
    VET_CAN_GLSL_ES = 1 << 14,
    VET_CAN_SPIRV = 1 << 15,
    VET_CAN_STRICT_MATH = 1 << 16, // its compiler can be told to neither fuse nor reorder
    // Kernels can load and store single elements of 8 and of 16 bits. Without these, a portable
    // kernel goes through whole words.
    VET_CAN_STORAGE8 = 1 << 17,
    VET_CAN_STORAGE16 = 1 << 18,
    VET_CAN_OPENCL_SPIRV = 1 << 19, // standalone kernels in SPIR-V for OpenCL
    VET_CAN_INT8_DOT = 1 << 20,     // dot products of four bytes that are packed in a word
    VET_CAN_BF16 = 1 << 21,         // arithmetic on bfloat16
    // Atomics on buffers: all operations on 64-bit integers, and sums of floats.
    VET_CAN_I64_ATOMICS = 1 << 22,
    VET_CAN_F32_ATOMICS = 1 << 23,
    // What the memory model has.
    VET_CAN_FENCES = 1 << 24,          // that order accesses within a workgroup
    VET_CAN_DEVICE_FENCES = 1 << 25,   // and between workgroups
    VET_CAN_ACQUIRE_RELEASE = 1 << 26, // loads that acquire and stores that release
    VET_CAN_SEQ_CST = 1 << 27,         // sequentially consistent fences
    VET_CAN_WGSL = 1 << 28,            // standalone kernels in WGSL
    VET_CAN_HIP_CPP = 1 << 29,         // and in HIP
} vet_capability;

// The specifications that `conform` checks targets against. Each backend names its own.
typedef enum { VET_CPP, VET_CUDA, VET_OPENCL, VET_VULKAN, VET_GLSL, VET_WGSL, VET_SPECS } vet_spec;

// What a kernel's compiler may do to its arithmetic. docs/fast-math.md has each API's rules.
typedef enum {
    VET_MATH_DEFAULT, // what the API allows unless it is told otherwise
    VET_MATH_STRICT,  // nothing is fused or reordered; needs VET_CAN_STRICT_MATH
    VET_MATH_FAST,    // it may also approximate, and assume that numbers are finite
} vet_math;

// Zero means that the limit does not exist on this target.
typedef struct {
    uint64_t buffer_bytes;     // the most that a kernel can be given in one binding
    uint64_t allocation_bytes; // the most that can be allocated in one piece
    uint64_t alignment_bytes;  // of a binding's offset
    uint64_t bindings;         // buffers in one kernel
    uint64_t outputs;          // written buffers in one kernel
    uint64_t shared_bytes;
    uint64_t group_invocations;
    uint64_t group_size[3];
    uint64_t group_count[3];
    uint64_t texture_size;  // set only where buffers are kept in textures
    uint64_t image_size;    // texels along a side
    uint64_t images;        // that one kernel loads or stores; sampled ones do not count
    uint64_t subgroup_size; // the usual one, where a kernel can require it
    uint64_t subtexel_bits; // of a linear filter's weights, where the API states them
} vet_limits;

typedef struct {
    unsigned can; // vet_capability bits
    vet_limits limits;
    vet_matrix_units matrix_units;
    bool gpu; // false for the host processor, whatever drives it
} vet_caps;
