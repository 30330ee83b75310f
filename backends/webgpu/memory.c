// Buffers and textures, and the mapping of those that are on the host's side.
#include "api.h"

uint32_t vet_webgpu_image_format(vet_image_format format) {
    static const uint32_t formats[] = {[VET_RGBA8] = WGPUTextureFormat_RGBA8Unorm,
                                       [VET_R32F] = WGPUTextureFormat_R32Float,
                                       [VET_RGBA32F] = WGPUTextureFormat_RGBA32Float};
    return formats[format];
}

static bool create_texture(vet_context *context, vet_memory *memory, const vet_memory_desc *desc,
                           vet_error *error) {
    WGPUTextureDescriptor descriptor = {
        .usage = WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst |
                 WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding,
        .dimension = WGPUTextureDimension_2D,
        .size = {desc->shape.along[0], vet_shape_length(desc->shape, 1), 1},
        .format = vet_webgpu_image_format(desc->image),
        .mipLevelCount = 1,
        .sampleCount = 1,
    };
    memory->rows = (vet_image_rows){desc->image, desc->shape.along[0]};
    memory->texture = vet_wgpu.wgpuDeviceCreateTexture(context->device, &descriptor);
    memory->view = vet_wgpu.wgpuTextureCreateView(memory->texture, NULL);
    return vet_webgpu_ok(context, error);
}

static bool create_buffer(vet_context *context, vet_memory *memory, const vet_memory_desc *desc,
                          vet_error *error) {
    memory->bytes = vet_whole_words(desc->bytes);
    WGPUBufferDescriptor descriptor = {
        .usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst | WGPUBufferUsage_Storage,
        .size = memory->bytes,
    };
    if (desc->place != VET_ON_DEVICE)
        descriptor.usage |=
            WGPUBufferUsage_MapRead | WGPUBufferUsage_MapWrite | WGPUBufferUsage_QueryResolve;
    else if (desc->any_use)
        descriptor.usage |= WGPUBufferUsage_Uniform | WGPUBufferUsage_Indirect;
    memory->buffer = vet_wgpu.wgpuDeviceCreateBuffer(context->device, &descriptor);
    if (!vet_webgpu_ok(context, error))
        return false;
    if (desc->place != VET_PAGEABLE)
        return true;
    memory->pageable = vet_pageable_create(desc->bytes, error);
    return memory->pageable;
}

vet_memory *vet_webgpu_memory_create(vet_context *context, const vet_memory_desc *desc,
                                     vet_error *error) {
    vet_memory *memory = vet_alloc(1, sizeof *memory);
    if (desc->image ? create_texture(context, memory, desc, error)
                    : create_buffer(context, memory, desc, error))
        return memory;
    vet_webgpu_memory_destroy(context, memory);
    return NULL;
}

void vet_webgpu_memory_destroy(vet_context *context, vet_memory *memory) {
    if (!memory)
        return;
    WEBGPU_DROP(TextureView, memory->view);
    WEBGPU_DROP(Texture, memory->texture);
    WEBGPU_DROP(Buffer, memory->buffer);
    free(memory->pageable);
    free(memory);
}

static void take_status(uint32_t status, WGPUStringView message, void *user, void *unused) {
    *(uint32_t *)user = status;
}

static bool map_as(vet_context *context, vet_memory *memory, uint64_t mode, vet_error *error) {
    uint32_t status = 0;
    WGPUBufferMapCallbackInfo callback = {NULL, WGPUCallbackMode_AllowSpontaneous, take_status,
                                          &status};
    vet_wgpu.wgpuBufferMapAsync(memory->buffer, mode, 0, memory->bytes, callback);
    vet_wgpu.wgpuDevicePoll(context->device, true, NULL);
    if (!vet_webgpu_ok(context, error))
        return false;
    return status == WGPUMapAsyncStatus_Success ||
           vet_fail(error, "wgpuBufferMapAsync: status %u", status);
}

// A mapping is for reading or for writing, and the harness does both. The first brings the
// device's writes to the host's caches, and the end of the second takes the host's to the device.
static char *map_buffer(vet_context *context, vet_memory *memory, vet_error *error) {
    if (memory->mapped)
        return memory->mapped;
    if (!map_as(context, memory, WGPUMapMode_Read, error))
        return NULL;
    vet_wgpu.wgpuBufferUnmap(memory->buffer);
    if (!map_as(context, memory, WGPUMapMode_Write, error))
        return NULL;
    memory->mapped = vet_wgpu.wgpuBufferGetMappedRange(memory->buffer, 0, memory->bytes);
    return memory->mapped;
}

void *vet_webgpu_memory_map(vet_context *context, vet_memory *memory, vet_error *error) {
    return memory->pageable ? memory->pageable : map_buffer(context, memory, error);
}

bool vet_webgpu_memory_send(vet_context *context, const vet_range *range, vet_error *error) {
    vet_memory *memory = range->memory;
    if (memory->pageable && range->bytes > 0) {
        char *mapped = map_buffer(context, memory, error);
        if (!mapped)
            return false;
        memcpy(mapped + range->offset, memory->pageable + range->offset, range->bytes);
    }
    if (memory->mapped)
        vet_wgpu.wgpuBufferUnmap(memory->buffer);
    memory->mapped = NULL;
    return true;
}

bool vet_webgpu_memory_receive(vet_context *context, const vet_range *range, vet_error *error) {
    vet_memory *memory = range->memory;
    if (!memory->pageable)
        return true;
    const char *mapped = map_buffer(context, memory, error);
    if (mapped)
        memcpy(memory->pageable + range->offset, mapped + range->offset, range->bytes);
    return mapped;
}
