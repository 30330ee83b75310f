// An image is a CUDA array, with a surface object to load and store and texture objects to sample.
#include "api.h"

enum { FORMAT_UNSIGNED_INT8 = 0x01, FORMAT_FLOAT = 0x20, ARRAY3D_SURFACE_LDST = 0x02 };
enum { RESOURCE_TYPE_ARRAY = 0 };
enum { ADDRESS_MODE_WRAP = 0, ADDRESS_MODE_CLAMP = 1 };
enum { FILTER_MODE_POINT = 0, FILTER_MODE_LINEAR = 1, NORMALIZED_COORDINATES = 0x02 };
enum { MEMORYTYPE_HOST = 1, MEMORYTYPE_DEVICE = 2, MEMORYTYPE_ARRAY = 3 };

// CUDA_ARRAY3D_DESCRIPTOR
typedef struct {
    size_t width, height, depth;
    unsigned format, channels, flags;
} array_desc;

// CUDA_RESOURCE_DESC
typedef struct {
    unsigned type;
    union {
        int reserved[32];
        void *array;
    };
    unsigned flags;
} resource_desc;

// CUDA_TEXTURE_DESC
typedef struct {
    unsigned address_mode[3], filter_mode, flags;
    unsigned unused[21];
} texture_desc;

typedef struct {
    size_t x_bytes, y, z, level;
    unsigned memory_type;
    void *host;
    cuda_address device;
    void *array, *reserved;
    size_t pitch_bytes, height;
} copy_end;

// CUDA_MEMCPY3D
typedef struct {
    copy_end from, to;
    size_t width_bytes, height, depth;
} copy_desc;

bool vet_cuda_image_create(vet_memory *memory, const vet_memory_desc *desc, vet_error *error) {
    memory->rows = (vet_image_rows){desc->image, desc->shape.along[0]};
    array_desc array = {
        .width = desc->shape.along[0],
        .height = desc->shape.along[1],
        .format = desc->image == VET_RGBA8 ? FORMAT_UNSIGNED_INT8 : FORMAT_FLOAT,
        .channels = vet_type_lanes(vet_image_value_type(desc->image)),
        .flags = ARRAY3D_SURFACE_LDST,
    };
    if (!CUDA_CALL(error, cuArray3DCreate, &memory->array, &array))
        return false;
    resource_desc resource = {RESOURCE_TYPE_ARRAY};
    resource.array = memory->array;
    bool ok = CUDA_CALL(error, cuSurfObjectCreate, &memory->surface, &resource);
    for (unsigned i = 0; ok && i < VET_SAMPLERS; i++) {
        vet_sampler sampler = vet_sampler_of(i);
        unsigned edge = sampler.edge == VET_REPEAT ? ADDRESS_MODE_WRAP : ADDRESS_MODE_CLAMP;
        texture_desc texture = {
            .address_mode = {edge, edge, edge},
            .filter_mode = sampler.filter == VET_LINEAR ? FILTER_MODE_LINEAR : FILTER_MODE_POINT,
            .flags = NORMALIZED_COORDINATES,
        };
        ok = CUDA_CALL(error, cuTexObjectCreate, &memory->textures[i], &resource, &texture, NULL);
    }
    return ok;
}

void vet_cuda_image_release(vet_memory *memory) {
    for (unsigned i = 0; i < VET_SAMPLERS; i++)
        if (memory->textures[i])
            vet_cuda.cuTexObjectDestroy(memory->textures[i]);
    if (memory->surface)
        vet_cuda.cuSurfObjectDestroy(memory->surface);
    if (memory->array)
        vet_cuda.cuArrayDestroy(memory->array);
}

static copy_end end_of(const vet_memory *memory, vet_corner corner, const vet_patch *patch) {
    if (memory->array)
        return (copy_end){.x_bytes = corner.x * (patch->row_bytes / patch->width),
                          .y = corner.y,
                          .memory_type = MEMORYTYPE_ARRAY,
                          .array = memory->array};
    return (copy_end){
        .memory_type = memory->host ? MEMORYTYPE_HOST : MEMORYTYPE_DEVICE,
        .host = memory->host ? memory->host + corner.offset : NULL,
        .device = memory->host ? 0 : memory->device + corner.offset,
        .pitch_bytes = patch->row_bytes,
        .height = patch->height,
    };
}

// The call for two dimensions may refuse a pitch that the driver did not choose.
bool vet_cuda_image_copy(void *stream, const vet_command *copy, vet_error *error) {
    const vet_memory *to = copy->ranges[0].memory;
    const vet_memory *from = copy->ranges[1].memory;
    bool ok = true;
    for (vet_patch patch = {0}; ok && vet_patch_next(&patch, copy, to->rows, from->rows);) {
        copy_desc desc = {end_of(from, patch.from, &patch), end_of(to, patch.to, &patch),
                          patch.row_bytes, patch.height, 1};
        ok = CUDA_CALL(error, cuMemcpy3DAsync, &desc, stream);
    }
    return ok;
}
