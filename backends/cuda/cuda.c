// CUDA through the driver API: one stream, and a graph for each batch that is submitted often.
#include "api.h"

#include <math.h>

struct vet_context {
    int device;
    bool debug;
    void *primary, *stream, *start, *stop;
};

struct vet_program {
    void *module, *function;
    vet_program_desc desc;
};

struct vet_recording {
    void *graph;
};

static void close_context(vet_context *context) {
    if (!context)
        return;
    if (context->start)
        vet_cuda.cuEventDestroy(context->start);
    if (context->stop)
        vet_cuda.cuEventDestroy(context->stop);
    if (context->stream)
        vet_cuda.cuStreamDestroy(context->stream);
    if (context->primary)
        vet_cuda.cuDevicePrimaryCtxRelease(context->device);
    free(context);
}

static vet_context *open_context(const vet_backend *self, const vet_context_desc *desc,
                                 vet_error *error) {
    vet_context *context = vet_alloc(1, sizeof *context);
    context->debug = desc->debug;
    if (vet_cuda_load(error) && CUDA_CALL(error, cuDeviceGet, &context->device, (int)desc->index) &&
        CUDA_CALL(error, cuDevicePrimaryCtxRetain, &context->primary, context->device) &&
        CUDA_CALL(error, cuCtxSetCurrent, context->primary) &&
        CUDA_CALL(error, cuStreamCreate, &context->stream, CUDA_STREAM_NON_BLOCKING) &&
        CUDA_CALL(error, cuEventCreate, &context->start, 0) &&
        CUDA_CALL(error, cuEventCreate, &context->stop, 0))
        return context;
    close_context(context);
    return NULL;
}

// Not every device can register memory that it did not allocate.
static bool pin(vet_memory *memory, size_t bytes, vet_error *error) {
    size_t whole_bytes = bytes;
    memory->host = bytes >= VET_HUGE_PAGE_BYTES ? vet_huge_create(&whole_bytes, error) : NULL;
    memory->registered =
        memory->host && vet_cuda.cuMemHostRegister(memory->host, whole_bytes, 0) == 0;
    if (memory->registered)
        return true;
    free(memory->host);
    return CUDA_CALL(error, cuMemHostAlloc, (void **)&memory->host, bytes, 0);
}

static vet_memory *memory_create(vet_context *context, const vet_memory_desc *desc,
                                 vet_error *error) {
    vet_memory *memory = vet_alloc(1, sizeof *memory);
    memory->place = desc->place;
    bool ok;
    if (desc->image) {
        ok = vet_cuda_image_create(memory, desc, error);
        if (!ok)
            vet_cuda_image_release(memory);
    } else if (desc->place == VET_ON_DEVICE) {
        ok = CUDA_CALL(error, cuMemAlloc, &memory->device, desc->bytes);
    } else if (desc->place == VET_PINNED) {
        ok = pin(memory, desc->bytes, error);
    } else {
        memory->host = vet_pageable_create(desc->bytes, error);
        ok = memory->host;
    }
    if (!ok)
        free(memory);
    return ok ? memory : NULL;
}

static void *memory_map(vet_context *context, vet_memory *memory, vet_error *error) {
    return memory->host;
}

static void memory_destroy(vet_context *context, vet_memory *memory) {
    if (!memory)
        return;
    if (memory->registered)
        vet_cuda.cuMemHostUnregister(memory->host);
    if (memory->array)
        vet_cuda_image_release(memory);
    else if (memory->place == VET_ON_DEVICE)
        vet_cuda.cuMemFree(memory->device);
    else if (memory->place == VET_PINNED && !memory->registered)
        vet_cuda.cuMemFreeHost(memory->host);
    else
        free(memory->host);
    free(memory);
}

static void program_destroy(vet_context *context, vet_program *program) {
    if (program && program->module)
        vet_cuda.cuModuleUnload(program->module);
    free(program);
}

static vet_program *program_create(vet_context *context, const vet_program_desc *desc,
                                   vet_error *error) {
    unsigned capability = 10 * vet_cuda_attribute(context->device, CUDA_COMPUTE_CAPABILITY_MAJOR) +
                          vet_cuda_attribute(context->device, CUDA_COMPUTE_CAPABILITY_MINOR);
    char *code = vet_cuda_compile(desc->source, (int)capability, context->debug, error);
    vet_program *program = vet_alloc(1, sizeof *program);
    program->desc = *desc;
    bool ok =
        code && CUDA_CALL(error, cuModuleLoadData, &program->module, code) &&
        CUDA_CALL(error, cuModuleGetFunction, &program->function, program->module, "vet_main");
    free(code);
    if (!ok)
        program_destroy(context, program);
    return ok ? program : NULL;
}

static bool enqueue_copy(const vet_context *context, const vet_command *command, vet_error *error) {
    const vet_range *to = &command->ranges[0];
    const vet_range *from = &command->ranges[1];
    if (to->memory->array || from->memory->array)
        return vet_cuda_image_copy(context->stream, command, error);
    if (from->memory->host)
        return CUDA_CALL(error, cuMemcpyHtoDAsync, to->memory->device + to->offset,
                         from->memory->host + from->offset, to->bytes, context->stream);
    if (to->memory->host)
        return CUDA_CALL(error, cuMemcpyDtoHAsync, to->memory->host + to->offset,
                         from->memory->device + from->offset, to->bytes, context->stream);
    return CUDA_CALL(error, cuMemcpyDtoDAsync, to->memory->device + to->offset,
                     from->memory->device + from->offset, to->bytes, context->stream);
}

static bool enqueue_dispatch(const vet_context *context, const vet_command *command,
                             vet_error *error) {
    const vet_program_desc *desc = &command->program->desc;
    const void *addresses[VET_MAX_ARGUMENTS];
    cuda_address buffers[VET_MAX_BINDINGS + 1];
    for (size_t i = 0; i < desc->binding_count; i++) {
        const vet_memory *memory = command->ranges[i].memory;
        if (!memory->array)
            buffers[i] = memory->device + command->ranges[i].offset;
        else if (desc->dispatch->buffers[i].sampler.filter)
            buffers[i] = memory->textures[vet_sampler_number(desc->dispatch->buffers[i].sampler)];
        else
            buffers[i] = memory->surface;
        addresses[i] = &buffers[i];
    }
    vet_argument arguments[VET_MAX_ARGUMENTS];
    size_t count = vet_command_arguments(command, desc, arguments);
    for (size_t i = 0; i < count; i++)
        addresses[desc->binding_count + i] = arguments[i].data;
    vet_shape group = desc->dispatch->kernel.group;
    return CUDA_CALL(error, cuLaunchKernel, command->program->function, command->groups[0],
                     command->groups[1], command->groups[2], group.along[0],
                     vet_shape_length(group, 1), vet_shape_length(group, 2), 0, context->stream,
                     addresses, NULL);
}

static bool enqueue(const vet_context *context, const vet_batch *batch, unsigned event_flags,
                    vet_error *error) {
    bool ok = batch->host_clock || CUDA_CALL(error, cuEventRecordWithFlags, context->start,
                                             context->stream, event_flags);
    for (size_t i = 0; ok && i < batch->count; i++) {
        const vet_command *command = &batch->commands[i];
        ok = command->program ? enqueue_dispatch(context, command, error)
                              : enqueue_copy(context, command, error);
    }
    return ok && (batch->host_clock || CUDA_CALL(error, cuEventRecordWithFlags, context->stop,
                                                 context->stream, event_flags));
}

// The events are inside the graph, so the time to launch it is not counted as the device's.
static bool batch_record(vet_context *context, vet_batch *batch, vet_error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        const vet_command *command = &batch->commands[i];
        if (!command->program &&
            !(command->ranges[0].memory->device && command->ranges[1].memory->device))
            return true; // a graph cannot hold pageable transfers, and would not speed up others
    }
    if (!CUDA_CALL(error, cuStreamBeginCapture, context->stream, CUDA_CAPTURE_THREAD_LOCAL))
        return false;
    bool ok = enqueue(context, batch, CUDA_EVENT_EXTERNAL, error);
    void *graph = NULL;
    int ended = vet_cuda.cuStreamEndCapture(context->stream, &graph);
    batch->recording = vet_alloc(1, sizeof *batch->recording);
    ok = ok && vet_cuda_ok(ended, "cuStreamEndCapture", error) &&
         CUDA_CALL(error, cuGraphInstantiateWithFlags, &batch->recording->graph, graph, 0);
    if (graph)
        vet_cuda.cuGraphDestroy(graph);
    return ok;
}

static void batch_forget(vet_context *context, vet_batch *batch) {
    if (batch->recording && batch->recording->graph)
        vet_cuda.cuGraphExecDestroy(batch->recording->graph);
    free(batch->recording);
    batch->recording = NULL;
}

static bool batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                         vet_error *error) {
    float elapsed_ms = NAN;
    bool ok = batch->recording
                  ? CUDA_CALL(error, cuGraphLaunch, batch->recording->graph, context->stream)
                  : enqueue(context, batch, 0, error);
    ok = ok && CUDA_CALL(error, cuStreamSynchronize, context->stream) &&
         (batch->host_clock ||
          CUDA_CALL(error, cuEventElapsedTime, &elapsed_ms, context->start, context->stop));
    *device_s = 1e-3 * elapsed_ms;
    return ok;
}

const vet_backend vet_backend_cuda = {
    .name = "cuda",
    .dialect = VET_DIALECT_CUDA,
    .enumerate = vet_cuda_enumerate,
    .open = open_context,
    .close = close_context,
    .memory_create = memory_create,
    .memory_map = memory_map,
    .memory_destroy = memory_destroy,
    .program_create = program_create,
    .program_destroy = program_destroy,
    .batch_record = batch_record,
    .batch_forget = batch_forget,
    .batch_submit = batch_submit,
};
