// An image is a CUDA array, with a surface object to load and store and texture objects to sample.
#include "image.h"

bool vet_cuda_image_create(vet_memory *memory, const vet_memory_desc *desc, vet_error *error) {
    memory->rows = (vet_image_rows){desc->image, desc->shape.along[0]};
    cuda_array_desc array = {
        .width = desc->shape.along[0],
        .height = desc->shape.along[1],
        .format = desc->image == VET_RGBA8 ? CUDA_FORMAT_UNSIGNED_INT8 : CUDA_FORMAT_FLOAT,
        .channels = vet_type_lanes(vet_image_value_type(desc->image)),
        .flags = CUDA_ARRAY3D_SURFACE_LDST,
    };
    if (!CUDA_CALL(error, cuArray3DCreate, &memory->array, &array))
        return false;
    cuda_resource_desc resource = {CUDA_RESOURCE_TYPE_ARRAY};
    resource.array = memory->array;
    bool ok = CUDA_CALL(error, cuSurfObjectCreate, &memory->surface, &resource);
    for (unsigned i = 0; ok && i < VET_SAMPLERS; i++) {
        vet_sampler sampler = vet_sampler_of(i);
        unsigned edge =
            sampler.edge == VET_REPEAT ? CUDA_ADDRESS_MODE_WRAP : CUDA_ADDRESS_MODE_CLAMP;
        cuda_texture_desc texture = {
            .address_mode = {edge, edge, edge},
            .filter_mode =
                sampler.filter == VET_LINEAR ? CUDA_FILTER_MODE_LINEAR : CUDA_FILTER_MODE_POINT,
            .flags = CUDA_NORMALIZED_COORDINATES,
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

static cuda_copy_end end_of(const vet_memory *memory, vet_corner corner, const vet_patch *patch) {
    if (memory->array)
        return (cuda_copy_end){.x_bytes = corner.x * (patch->row_bytes / patch->width),
                               .y = corner.y,
                               .memory_type = CUDA_MEMORYTYPE_ARRAY,
                               .array = memory->array};
    return (cuda_copy_end){
        .memory_type = memory->host ? CUDA_MEMORYTYPE_HOST : CUDA_MEMORYTYPE_DEVICE,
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
        cuda_copy_desc desc = {end_of(from, patch.from, &patch), end_of(to, patch.to, &patch),
                               patch.row_bytes, patch.height, 1};
        ok = CUDA_CALL(error, cuMemcpy3DAsync, &desc, stream);
    }
    return ok;
}
