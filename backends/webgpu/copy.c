// Copies of any bytes and texels. WebGPU's own take whole words, and rows of whole 256 bytes.
#include "api.h"

#include "base/embedded.h"

enum { WORD_BYTES = sizeof(uint32_t), ROW_ALIGNMENT = 256 };

// Of copy_bytes.wgsl. One dispatch stays under the least limits on bindings and workgroups.
enum { GROUP_SIZE = 64, MOST_DISPATCH_BYTES = 8 << 20 };
typedef struct {
    uint32_t destination, source, bytes;
} byte_copy;

static vet_program *create_byte_copy(vet_context *context, vet_error *error) {
    vet_program *program = vet_alloc(1, sizeof *program);
    program->push_bytes = sizeof(byte_copy);
    for (uint32_t i = 0; i < 2; i++) {
        WGPUBindGroupLayoutEntry layout = {.binding = i,
                                           .buffer.type = WGPUBufferBindingType_Storage};
        VET_APPEND(program->resources, (webgpu_resource){0, layout, i});
    }
    webgpu_stage stage = {0};
    const char *source = vet_embedded("backends/webgpu/copy_bytes.wgsl");
    bool ok = vet_webgpu_compile(context, source, &stage, error) &&
              vet_webgpu_link(context, program, &stage, error);
    vet_webgpu_stage_clear(&stage);
    if (!ok)
        vet_webgpu_program_destroy(context, program);
    return ok ? program : NULL;
}

static bool dispatch_byte_copy(webgpu_encoding *encoding, vet_range to, vet_range from,
                               vet_error *error) {
    vet_context *context = encoding->context;
    if (!context->byte_copy)
        context->byte_copy = create_byte_copy(context, error);
    if (!context->byte_copy)
        return false;
    uint32_t alignment = context->limits.minStorageBufferOffsetAlignment;
    byte_copy copy = {to.offset % alignment, from.offset % alignment, (uint32_t)to.bytes};
    vet_command command = {
        .program = context->byte_copy,
        .ranges = {{to.memory, to.offset - copy.destination, copy.destination + to.bytes},
                   {from.memory, from.offset - copy.source, copy.source + to.bytes}},
    };
    WGPUBindGroup group = vet_webgpu_bind(context, &command, 0, error);
    if (!group)
        return false;
    size_t words = vet_divide_up(to.offset % WORD_BYTES + to.bytes, WORD_BYTES);
    WGPUComputePassEncoder pass =
        vet_wgpu.wgpuCommandEncoderBeginComputePass(encoding->encoder, NULL);
    vet_wgpu.wgpuComputePassEncoderSetPipeline(pass, context->byte_copy->pipeline);
    vet_wgpu.wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    vet_wgpu.wgpuComputePassEncoderSetPushConstants(pass, 0, sizeof copy, &copy);
    vet_wgpu.wgpuComputePassEncoderDispatchWorkgroups(
        pass, (uint32_t)vet_divide_up(words, GROUP_SIZE), 1, 1);
    vet_wgpu.wgpuComputePassEncoderEnd(pass);
    WEBGPU_DROP(ComputePassEncoder, pass);
    WEBGPU_DROP(BindGroup, group);
    return true;
}

static bool copy_buffers(webgpu_encoding *encoding, vet_range to, vet_range from,
                         vet_error *error) {
    size_t done = 0;
    if (to.offset % WORD_BYTES == 0 && from.offset % WORD_BYTES == 0)
        done = to.bytes - to.bytes % WORD_BYTES;
    if (done > 0)
        vet_wgpu.wgpuCommandEncoderCopyBufferToBuffer(encoding->encoder, from.memory->buffer,
                                                      from.offset, to.memory->buffer, to.offset,
                                                      done);
    for (; done < to.bytes; done += MOST_DISPATCH_BYTES) {
        size_t bytes = VET_MIN(to.bytes - done, (size_t)MOST_DISPATCH_BYTES);
        if (!dispatch_byte_copy(encoding, (vet_range){to.memory, to.offset + done, bytes},
                                (vet_range){from.memory, from.offset + done, bytes}, error))
            return false;
    }
    return true;
}

static WGPUTexelCopyTextureInfo in_texture(const vet_memory *memory, vet_corner corner,
                                           uint32_t row) {
    return (WGPUTexelCopyTextureInfo){memory->texture, .origin = {corner.x, corner.y + row},
                                      .aspect = WGPUTextureAspect_All};
}

static void copy_patch(WGPUCommandEncoder encoder, const vet_memory *to, const vet_memory *from,
                       const vet_patch *patch) {
    bool at_once = (to->texture && from->texture) || patch->row_bytes % ROW_ALIGNMENT == 0;
    WGPUExtent3D extent = {patch->width, at_once ? patch->height : 1, 1};
    for (uint32_t row = 0; row < patch->height; row += extent.height) {
        WGPUTexelCopyTextureInfo destination = in_texture(to, patch->to, row);
        WGPUTexelCopyTextureInfo source = in_texture(from, patch->from, row);
        size_t start = to->texture ? patch->from.offset : patch->to.offset;
        WGPUTexelCopyBufferInfo buffer = {
            .layout.offset = start + row * patch->row_bytes,
            .layout.bytesPerRow = at_once ? (uint32_t)patch->row_bytes : WGPU_COPY_STRIDE_UNDEFINED,
            .layout.rowsPerImage = WGPU_COPY_STRIDE_UNDEFINED,
            .buffer = to->texture ? from->buffer : to->buffer,
        };
        if (!to->texture)
            vet_wgpu.wgpuCommandEncoderCopyTextureToBuffer(encoder, &source, &buffer, &extent);
        else if (!from->texture)
            vet_wgpu.wgpuCommandEncoderCopyBufferToTexture(encoder, &buffer, &destination, &extent);
        else
            vet_wgpu.wgpuCommandEncoderCopyTextureToTexture(encoder, &source, &destination,
                                                            &extent);
    }
}

bool vet_webgpu_copy(webgpu_encoding *encoding, const vet_command *copy, vet_error *error) {
    const vet_memory *to = copy->ranges[0].memory;
    const vet_memory *from = copy->ranges[1].memory;
    if (!to->texture && !from->texture)
        return copy_buffers(encoding, copy->ranges[0], copy->ranges[1], error);
    for (vet_patch patch = {0}; vet_patch_next(&patch, copy, to->rows, from->rows);)
        copy_patch(encoding->encoder, to, from, &patch);
    return true;
}
