// CUDA through the driver API: one stream, and a graph for each batch that is submitted often.
#include "api.h"

#include <math.h>

struct vet_recording {
    void *graph;
};

void vet_cuda_close(vet_context *context) {
    if (!context)
        return;
    if (context->start)
        vet_cuda.cuEventDestroy(context->start);
    if (context->stop)
        vet_cuda.cuEventDestroy(context->stop);
    if (context->stream)
        vet_cuda.cuStreamDestroy(context->stream);
    if (context->second_stream)
        vet_cuda.cuStreamDestroy(context->second_stream);
    if (context->primary)
        vet_cuda.cuDevicePrimaryCtxRelease(context->device);
    free(context);
}

static bool open_device(vet_context *context, unsigned index, vet_error *error) {
    if (!CUDA_CALL(error, cuDeviceGet, &context->device, (int)index))
        return false;
    if (!vet_cuda_load_compiler(vet_cuda_capability(context->device), error))
        return false;
    return CUDA_CALL(error, cuDevicePrimaryCtxRetain, &context->primary, context->device) &&
           CUDA_CALL(error, cuCtxSetCurrent, context->primary);
}

bool vet_cuda_create_stream(vet_context *context, vet_error *error) {
    return CUDA_CALL(error, cuStreamCreate, &context->stream, CUDA_STREAM_NON_BLOCKING) &&
           CUDA_CALL(error, cuEventCreate, &context->start, 0) &&
           CUDA_CALL(error, cuEventCreate, &context->stop, 0);
}

vet_context *vet_cuda_open(const vet_backend *self, const vet_context_desc *desc,
                           vet_error *error) {
    vet_context *context = vet_alloc(1, sizeof *context);
    context->debug = desc->debug;
    context->copy_image = vet_cuda_image_copy;
    if (vet_cuda_load(error) && open_device(context, desc->index, error) &&
        vet_cuda_create_stream(context, error))
        return context;
    vet_cuda_close(context);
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

vet_memory *vet_cuda_memory_create(vet_context *context, const vet_memory_desc *desc,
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

void *vet_cuda_memory_map(vet_context *context, vet_memory *memory, vet_error *error) {
    return memory->host;
}

void vet_cuda_memory_destroy(vet_context *context, vet_memory *memory) {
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

void vet_cuda_program_destroy(vet_context *context, vet_program *program) {
    if (program && program->module)
        vet_cuda.cuModuleUnload(program->module);
    if (program)
        free(program->signature.items);
    free(program);
}

// A kernel's registers, or its __launch_bounds__, may allow fewer threads than the device does.
static bool group_fits(const vet_program *program, vet_error *error) {
    int most = 0;
    size_t wanted = vet_shape_count(program->desc.dispatch->kernel.group);
    return CUDA_CALL(error, cuFuncGetAttribute, &most, CUDA_FUNCTION_MAX_THREADS_PER_BLOCK,
                     program->function) &&
           (wanted <= (size_t)most ||
            vet_program_refuse_group(&program->desc, wanted, (size_t)most,
                                     vet_cuda_call_name("CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK"),
                                     error));
}

vet_program *vet_cuda_program_load(const vet_program_desc *desc, cuda_compiled *compiled,
                                   vet_error *error) {
    vet_program *program = vet_alloc(1, sizeof *program);
    *program = (vet_program){.desc = *desc, .signature = compiled->signature};
    bool ok =
        compiled->code && CUDA_CALL(error, cuModuleLoadData, &program->module, compiled->code);
    ok = ok && CUDA_CALL(error, cuModuleGetFunction, &program->function, program->module,
                         compiled->entry ? compiled->entry : "vet_main");
    int dynamic_bytes = (int)desc->dispatch->kernel.dynamic_shared_bytes;
    if (ok && dynamic_bytes > 0)
        ok = CUDA_CALL(error, cuFuncSetAttribute, program->function,
                       CUDA_FUNCTION_MAX_DYNAMIC_SHARED_BYTES, dynamic_bytes);
    if (ok && compiled->entry)
        ok = vet_signature_bind(&program->signature, desc, error) && group_fits(program, error);
    free(compiled->code);
    free(compiled->entry);
    if (!ok)
        vet_cuda_program_destroy(NULL, program);
    return ok ? program : NULL;
}

vet_program *vet_cuda_program_create(vet_context *context, const vet_program_desc *desc,
                                     vet_error *error) {
    unsigned capability = vet_cuda_capability(context->device);
    enum { WARP_LANES = 32 };
    if (!vet_launch_fits(desc->dispatch, false, false, error) ||
        !vet_subgroup_size_fits(&desc->dispatch->kernel, WARP_LANES, WARP_LANES, error))
        return NULL;
    cuda_compiled compiled;
    vet_cuda_compile(desc, (int)capability, context->debug ? CUDA_TO_DEBUG : CUDA_TO_RUN, &compiled,
                     error);
    return vet_cuda_program_load(desc, &compiled, error);
}

static bool enqueue_copy(const vet_context *context, const vet_command *command, vet_error *error) {
    const vet_range *to = &command->ranges[0];
    const vet_range *from = &command->ranges[1];
    void *stream = command->overlaps ? context->second_stream : context->stream;
    if (to->memory->array || from->memory->array)
        return context->copy_image(stream, command, error);
    if (from->memory->host)
        return CUDA_CALL(error, cuMemcpyHtoDAsync, to->memory->device + to->offset,
                         from->memory->host + from->offset, to->bytes, stream);
    if (to->memory->host)
        return CUDA_CALL(error, cuMemcpyDtoHAsync, to->memory->host + to->offset,
                         from->memory->device + from->offset, to->bytes, stream);
    return CUDA_CALL(error, cuMemcpyDtoDAsync, to->memory->device + to->offset,
                     from->memory->device + from->offset, to->bytes, stream);
}

// What a kernel gets for a binding.
static cuda_address handle_of(const vet_command *command, size_t binding, bool sampled) {
    const vet_memory *memory = command->ranges[binding].memory;
    if (!memory->array)
        return memory->device + command->ranges[binding].offset;
    vet_sampler sampler = command->program->desc.dispatch->buffers[binding].sampler;
    return sampled ? memory->textures[vet_sampler_number(sampler)] : memory->surface;
}

static bool launch(const vet_context *context, const vet_command *command, const void **addresses,
                   size_t shared_bytes, vet_error *error) {
    vet_shape group = command->program->desc.dispatch->kernel.group;
    return CUDA_CALL(error, cuLaunchKernel, command->program->function, command->groups[0],
                     command->groups[1], command->groups[2], group.along[0],
                     vet_shape_length(group, 1), vet_shape_length(group, 2), (unsigned)shared_bytes,
                     context->stream, addresses, NULL);
}

static bool enqueue_standalone(const vet_context *context, const vet_command *command,
                               vet_error *error) {
    const vet_program *program = command->program;
    size_t count = program->signature.count;
    const void **addresses = vet_alloc(count, sizeof *addresses);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const vet_parameter *parameter = &program->signature.items[i];
        bool is_value = parameter->takes == VET_TAKES_VALUE;
        void *slot = vet_alloc(is_value ? vet_parameter_bytes(parameter, program->desc.dispatch)
                                        : sizeof(cuda_address),
                               1);
        addresses[i] = slot;
        if (is_value)
            ok = vet_parameter_write(parameter, &program->desc, command->values, slot, error);
        else
            *(cuda_address *)slot = handle_of(command, parameter->index, parameter->sampled);
    }
    ok = ok && launch(context, command, addresses,
                      vet_kernel_shared_bytes(&program->desc.dispatch->kernel), error);
    for (size_t i = 0; i < count; i++)
        free((void *)addresses[i]);
    free(addresses);
    return ok;
}

static bool enqueue_dispatch(const vet_context *context, const vet_command *command,
                             vet_error *error) {
    const vet_program_desc *desc = &command->program->desc;
    if (vet_kernel_is_standalone(&desc->dispatch->kernel))
        return enqueue_standalone(context, command, error);
    const void *addresses[VET_MAX_ARGUMENTS];
    cuda_address buffers[VET_MAX_BINDINGS + 1];
    for (size_t i = 0; i < desc->binding_count; i++)
        buffers[i] =
            handle_of(command, i, desc->images[i] && desc->dispatch->buffers[i].sampler.filter);
    vet_command_addresses(command, desc, buffers, sizeof *buffers, addresses);
    return launch(context, command, addresses, desc->dispatch->kernel.dynamic_shared_bytes, error);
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
bool vet_cuda_batch_record(vet_context *context, vet_batch *batch, vet_error *error) {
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

void vet_cuda_batch_forget(vet_context *context, vet_batch *batch) {
    if (batch->recording && batch->recording->graph)
        vet_cuda.cuGraphExecDestroy(batch->recording->graph);
    free(batch->recording);
    batch->recording = NULL;
}

bool vet_cuda_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                           vet_error *error) {
    float elapsed_ms = NAN;
    bool overlaps = batch->commands[batch->count - 1].overlaps;
    if (overlaps && !context->second_stream &&
        !CUDA_CALL(error, cuStreamCreate, &context->second_stream, CUDA_STREAM_NON_BLOCKING))
        return false;
    bool ok = batch->recording
                  ? CUDA_CALL(error, cuGraphLaunch, batch->recording->graph, context->stream)
                  : enqueue(context, batch, 0, error);
    ok = ok && (!overlaps || CUDA_CALL(error, cuStreamSynchronize, context->second_stream));
    ok = ok && CUDA_CALL(error, cuStreamSynchronize, context->stream) &&
         (batch->host_clock ||
          CUDA_CALL(error, cuEventElapsedTime, &elapsed_ms, context->start, context->stop));
    *device_s = 1e-3 * elapsed_ms;
    return ok;
}
