// The constants and structures of CUDA's arrays. HIP has the same, but for those of copies.
#pragma once

#include "api.h"

enum {
    CUDA_FORMAT_UNSIGNED_INT8 = 0x01,
    CUDA_FORMAT_FLOAT = 0x20,
    CUDA_ARRAY3D_SURFACE_LDST = 0x02
};
enum { CUDA_RESOURCE_TYPE_ARRAY = 0 };
enum { CUDA_ADDRESS_MODE_WRAP = 0, CUDA_ADDRESS_MODE_CLAMP = 1 };
enum {
    CUDA_FILTER_MODE_POINT = 0,
    CUDA_FILTER_MODE_LINEAR = 1,
    CUDA_NORMALIZED_COORDINATES = 0x02
};
enum { CUDA_MEMORYTYPE_HOST = 1, CUDA_MEMORYTYPE_DEVICE = 2, CUDA_MEMORYTYPE_ARRAY = 3 };

// CUDA_ARRAY3D_DESCRIPTOR
typedef struct {
    size_t width, height, depth;
    unsigned format, channels, flags;
} cuda_array_desc;

// CUDA_RESOURCE_DESC
typedef struct {
    unsigned type;
    union {
        int reserved[32];
        void *array;
    };
    unsigned flags;
} cuda_resource_desc;

// CUDA_TEXTURE_DESC
typedef struct {
    unsigned address_mode[3], filter_mode, flags;
    unsigned unused[21];
} cuda_texture_desc;

typedef struct {
    size_t x_bytes, y, z, level;
    unsigned memory_type;
    void *host;
    cuda_address device;
    void *array, *reserved;
    size_t pitch_bytes, height;
} cuda_copy_end;

// CUDA_MEMCPY3D
typedef struct {
    cuda_copy_end from, to;
    size_t width_bytes, height, depth;
} cuda_copy_desc;
