// A batch is one command buffer, in which dispatches that follow each other share a compute pass.
// A command buffer serves once, so a recording keeps the bind groups, and each submission is
// encoded anew.
#include "api.h"

#include <math.h>

struct vet_recording {
    VET_LIST(WGPUBindGroup) groups; // those of each dispatch in turn
    WGPUCommandBuffer encoded;      // for the next submission, or NULL
};

// What holds a command's values for a uniform buffer. On failure it has no memory.
static vet_range uniform_block(vet_context *context, const vet_command *command,
                               const webgpu_resource *resource, vet_error *error) {
    vet_program *program = command->program;
    vet_filled_block *block = vet_block_find(
        &program->filled, &program->signature, (int)(resource - program->resources.items),
        vet_whole_words(resource->uniform_bytes), &program->desc, command->values, error);
    if (!block)
        return (vet_range){0};
    if (!block->memory) {
        vet_memory_desc desc = {VET_ON_DEVICE, block->bytes, .any_use = true};
        block->memory = vet_webgpu_memory_create(context, &desc, error);
        if (block->memory)
            vet_wgpu.wgpuQueueWriteBuffer(context->queue, block->memory->buffer, 0, block->content,
                                          block->bytes);
    }
    return (vet_range){block->memory, 0, block->bytes};
}

static bool fill_entry(vet_context *context, const vet_command *command,
                       const webgpu_resource *resource, WGPUBindGroupEntry *entry,
                       vet_error *error) {
    *entry = (WGPUBindGroupEntry){.binding = resource->layout.binding};
    if (resource->layout.sampler.type) {
        vet_sampler sampler = command->program->desc.dispatch->buffers[resource->binding].sampler;
        entry->sampler = context->samplers[vet_sampler_number(sampler)];
        return true;
    }
    vet_range range = resource->binding == VET_UNBOUND
                          ? uniform_block(context, command, resource, error)
                          : command->ranges[resource->binding];
    if (!range.memory)
        return false;
    entry->textureView = range.memory->view;
    entry->buffer = range.memory->buffer;
    entry->offset = range.offset;
    entry->size = vet_whole_words(resource->uniform_bytes ? resource->uniform_bytes : range.bytes);
    return true;
}

WGPUBindGroup vet_webgpu_bind(vet_context *context, const vet_command *command, uint32_t group,
                              vet_error *error) {
    const vet_program *program = command->program;
    vet_scoped WGPUBindGroupEntry *entries = vet_alloc(program->resources.count, sizeof *entries);
    WGPUBindGroupDescriptor descriptor = {.layout = program->layouts[group], .entries = entries};
    VET_EACH (resource, program->resources)
        if (resource->group == group &&
            !fill_entry(context, command, resource, &entries[descriptor.entryCount++], error))
            return NULL;
    WGPUBindGroup made = vet_wgpu.wgpuDeviceCreateBindGroup(context->device, &descriptor);
    if (vet_webgpu_ok(context, error))
        return made;
    WEBGPU_DROP(BindGroup, made);
    return NULL;
}

bool vet_webgpu_batch_record(vet_context *context, vet_batch *batch, vet_error *error) {
    batch->recording = vet_alloc(1, sizeof *batch->recording);
    for (const vet_command *at = batch->commands; at < batch->commands + batch->count; at++) {
        for (uint32_t group = 0; at->program && group < at->program->group_count; group++) {
            WGPUBindGroup made = vet_webgpu_bind(context, at, group, error);
            if (!made)
                return false;
            VET_APPEND(batch->recording->groups, made);
        }
    }
    return true;
}

void vet_webgpu_batch_forget(vet_context *context, vet_batch *batch) {
    if (!batch->recording)
        return;
    VET_EACH (group, batch->recording->groups)
        WEBGPU_DROP(BindGroup, *group);
    WEBGPU_DROP(CommandBuffer, batch->recording->encoded);
    free(batch->recording->groups.items);
    free(batch->recording);
    batch->recording = NULL;
}

// WebGPU takes timestamps only at the two ends of a pass.
static void begin_pass(webgpu_encoding *encoding, bool starts_timer, bool stops_timer) {
    WGPUComputePassTimestampWrites writes = {
        .querySet = encoding->context->timestamps,
        .beginningOfPassWriteIndex = starts_timer ? 0 : WGPU_QUERY_SET_INDEX_UNDEFINED,
        .endOfPassWriteIndex = stops_timer ? 1 : WGPU_QUERY_SET_INDEX_UNDEFINED,
    };
    WGPUComputePassDescriptor descriptor = {.timestampWrites =
                                                starts_timer || stops_timer ? &writes : NULL};
    encoding->pass = vet_wgpu.wgpuCommandEncoderBeginComputePass(encoding->encoder, &descriptor);
}

static void end_pass(webgpu_encoding *encoding) {
    if (!encoding->pass)
        return;
    vet_wgpu.wgpuComputePassEncoderEnd(encoding->pass);
    WEBGPU_DROP(ComputePassEncoder, encoding->pass);
    encoding->pass = NULL;
}

static void encode_dispatch(WGPUComputePassEncoder pass, const vet_command *command,
                            const WGPUBindGroup *groups) {
    const vet_program *program = command->program;
    vet_wgpu.wgpuComputePassEncoderSetPipeline(pass, program->pipeline);
    for (uint32_t group = 0; group < program->group_count; group++)
        vet_wgpu.wgpuComputePassEncoderSetBindGroup(pass, group, groups[group], 0, NULL);
    if (program->push_bytes > 0) {
        vet_scoped char *pushed = vet_alloc(program->push_bytes, 1);
        memcpy(pushed, &command->tile, sizeof command->tile);
        memcpy(pushed + sizeof command->tile, command->values,
               program->push_bytes - sizeof command->tile);
        vet_wgpu.wgpuComputePassEncoderSetPushConstants(pass, 0, program->push_bytes, pushed);
    }
    const vet_dispatch *dispatch = program->desc.dispatch;
    const vet_binding *indirect = vet_dispatch_indirect(dispatch);
    if (indirect) {
        const vet_range *counts = &command->ranges[indirect - dispatch->buffers];
        vet_wgpu.wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass, counts->memory->buffer,
                                                                  counts->offset);
    } else {
        vet_wgpu.wgpuComputePassEncoderDispatchWorkgroups(pass, command->groups[0],
                                                          command->groups[1], command->groups[2]);
    }
}

// A timed batch that starts or ends with a copy gets an empty pass there.
static bool encode(webgpu_encoding *encoding, const vet_batch *batch, bool timed,
                   vet_error *error) {
    size_t after_last_copy = batch->count;
    while (after_last_copy > 0 && batch->commands[after_last_copy - 1].program)
        after_last_copy--;
    if (timed)
        begin_pass(encoding, true, after_last_copy == 0);
    const WGPUBindGroup *groups = batch->recording->groups.items;
    for (size_t i = 0; i < batch->count; i++) {
        const vet_command *command = &batch->commands[i];
        if (command->program) {
            if (!encoding->pass)
                begin_pass(encoding, false, false);
            encode_dispatch(encoding->pass, command, groups);
            groups += command->program->group_count;
            continue;
        }
        end_pass(encoding);
        if (!vet_webgpu_copy(encoding, command, error))
            return false;
        if (timed && i + 1 == after_last_copy)
            begin_pass(encoding, false, true);
    }
    end_pass(encoding);
    if (timed)
        vet_wgpu.wgpuCommandEncoderResolveQuerySet(encoding->encoder, encoding->context->timestamps,
                                                   0, 2, encoding->context->ticks->buffer, 0);
    return true;
}

static bool is_timed(const vet_context *context, const vet_batch *batch) {
    return context->timestamps && !batch->host_clock;
}

// Gives the recording a command buffer, unless it has one.
static bool ensure_encoded(vet_context *context, const vet_batch *batch, vet_error *error) {
    if (batch->recording->encoded)
        return true;
    webgpu_encoding encoding = {context,
                                vet_wgpu.wgpuDeviceCreateCommandEncoder(context->device, NULL)};
    bool ok = encode(&encoding, batch, is_timed(context, batch), error);
    WGPUCommandBuffer commands = vet_wgpu.wgpuCommandEncoderFinish(encoding.encoder, NULL);
    WEBGPU_DROP(CommandEncoder, encoding.encoder);
    // The library aborts if it is given a command buffer that it has found fault with.
    if (vet_webgpu_ok(context, error) && ok)
        batch->recording->encoded = commands;
    else
        WEBGPU_DROP(CommandBuffer, commands);
    return batch->recording->encoded;
}

// Encoding a short dispatch takes as long as running it, which would make a sound timer look slow.
// A batch that asks for the host's clock measures the API's cost, of which encoding is a part.
bool vet_webgpu_batch_prepare(vet_context *context, const vet_batch *batch, vet_error *error) {
    return !batch->recording || batch->host_clock || ensure_encoded(context, batch, error);
}

static bool run(vet_context *context, const vet_batch *batch, vet_error *error) {
    if (!ensure_encoded(context, batch, error))
        return false;
    vet_wgpu.wgpuQueueSubmit(context->queue, 1, &batch->recording->encoded);
    vet_wgpu.wgpuDevicePoll(context->device, true, NULL);
    WEBGPU_DROP(CommandBuffer, batch->recording->encoded);
    batch->recording->encoded = NULL;
    return vet_webgpu_ok(context, error);
}

static bool read_timer(vet_context *context, double *device_s, vet_error *error) {
    const uint64_t *ticks = vet_webgpu_memory_map(context, context->ticks, error);
    if (!ticks)
        return false;
    // WebGPU allows the counter to be reset between the two.
    double tick_s = 1e-9 * vet_wgpu.wgpuQueueGetTimestampPeriod(context->queue);
    *device_s = ticks[1] >= ticks[0] ? (double)(ticks[1] - ticks[0]) * tick_s : NAN;
    return vet_webgpu_memory_send(context, &(vet_range){context->ticks}, error);
}

static bool submit_recorded(vet_context *context, const vet_batch *batch, double *device_s,
                            vet_error *error) {
    const vet_command *end = batch->commands + batch->count;
    for (const vet_command *copy = batch->commands; copy < end; copy++) {
        vet_range destination = {copy->ranges[0].memory};
        if (!copy->program && (!vet_webgpu_memory_send(context, &copy->ranges[1], error) ||
                               !vet_webgpu_memory_send(context, &destination, error)))
            return false;
    }
    if (!run(context, batch, error))
        return false;
    for (const vet_command *copy = batch->commands; copy < end; copy++)
        if (!copy->program && !vet_webgpu_memory_receive(context, &copy->ranges[0], error))
            return false;
    *device_s = NAN;
    return !is_timed(context, batch) || read_timer(context, device_s, error);
}

bool vet_webgpu_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                             vet_error *error) {
    if (batch->recording)
        return submit_recorded(context, batch, device_s, error);
    vet_batch once = *batch;
    bool ok = vet_webgpu_batch_record(context, &once, error) &&
              submit_recorded(context, &once, device_s, error);
    vet_webgpu_batch_forget(context, &once);
    return ok;
}
