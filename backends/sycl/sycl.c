// SYCL through unified shared memory and a queue that runs in order.
#include "api.h"

#include <math.h>

struct vet_context {
    const sycl_runtime *runtime;
    vet_text compiler;
    sycl_queues *queues;
    sycl_device device;
};

struct vet_memory {
    vet_place place;
    char *address;
};

struct vet_program {
    sycl_kernel kernel;
    vet_program_desc desc;
};

void vet_sycl_close(vet_context *context) {
    if (!context)
        return;
    if (context->runtime && context->queues)
        context->runtime->close(context->queues);
    free(context->compiler.data);
    free(context);
}

vet_context *vet_sycl_open(const vet_backend *self, const vet_context_desc *desc,
                           vet_error *error) {
    vet_context *context = vet_alloc(1, sizeof *context);
    const sycl_runtime *runtime = vet_sycl_load_runtime(&context->compiler, error);
    context->runtime = runtime;
    if (runtime &&
        vet_sycl_ok(runtime->describe(desc->index, &context->device), "device::get_info", error) &&
        vet_sycl_ok(runtime->open(desc->index, &context->queues), "sycl::queue", error))
        return context;
    vet_sycl_close(context);
    return NULL;
}

vet_memory *vet_sycl_memory_create(vet_context *context, const vet_memory_desc *desc,
                                   vet_error *error) {
    char *address = NULL;
    if (desc->place == VET_PAGEABLE)
        address = vet_pageable_create(desc->bytes, error);
    else
        vet_sycl_ok(context->runtime->allocate(context->queues, desc->bytes,
                                               desc->place == VET_PINNED, &address),
                    "sycl::aligned_alloc", error);
    if (!address)
        return NULL;
    vet_memory *memory = vet_alloc(1, sizeof *memory);
    *memory = (vet_memory){desc->place, address};
    return memory;
}

void *vet_sycl_memory_map(vet_context *context, vet_memory *memory, vet_error *error) {
    return memory->address;
}

void vet_sycl_memory_destroy(vet_context *context, vet_memory *memory) {
    if (memory && memory->place == VET_PAGEABLE)
        free(memory->address);
    else if (memory)
        context->runtime->release(context->queues, memory->address);
    free(memory);
}

vet_program *vet_sycl_program_create(vet_context *context, const vet_program_desc *desc,
                                     vet_error *error) {
    sycl_kernel kernel;
    if (!vet_launch_fits(desc->dispatch, false, false, error) ||
        !vet_subgroup_size_fits(&desc->dispatch->kernel, 0, 0, error) ||
        !vet_sycl_load_kernel(context->compiler.data, desc, &kernel, error) ||
        !vet_sycl_ok(context->runtime->build(context->queues, kernel), "get_kernel_bundle", error))
        return NULL;
    vet_program *program = vet_alloc(1, sizeof *program);
    *program = (vet_program){kernel, *desc};
    return program;
}

// The module stays loaded, since the runtime's caches point into it.
void vet_sycl_program_destroy(vet_context *context, vet_program *program) {
    free(program);
}

static char *address_of(const vet_range *range) {
    return range->memory->address + range->offset;
}

static bool enqueue(const vet_context *context, const vet_command *command, vet_error *error) {
    const vet_range *ranges = command->ranges;
    const vet_program *program = command->program;
    if (!program)
        return vet_sycl_ok(context->runtime->copy(context->queues, address_of(&ranges[0]),
                                                  address_of(&ranges[1]), ranges[0].bytes,
                                                  command->overlaps),
                           "queue::memcpy", error);
    char *buffers[VET_MAX_BINDINGS + 1];
    for (size_t i = 0; i < program->desc.binding_count; i++)
        buffers[i] = address_of(&ranges[i]);
    const void *addresses[VET_MAX_ARGUMENTS];
    vet_command_addresses(command, &program->desc, buffers, sizeof *buffers, addresses);
    return vet_sycl_ok(
        context->runtime->launch(context->queues, program->kernel, command->groups, addresses),
        "queue::parallel_for", error);
}

bool vet_sycl_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                           vet_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < batch->count; i++)
        ok = enqueue(context, &batch->commands[i], error);
    *device_s = NAN;
    bool timed = ok && context->device.has_timer && !batch->host_clock;
    sycl_failure failure = context->runtime->finish(context->queues, timed ? device_s : NULL);
    return ok && vet_sycl_ok(failure, "queue::wait_and_throw", error);
}
