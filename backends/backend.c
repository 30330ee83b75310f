// What several backends need for running commands: a kernel's arguments, and host memory.
#include "backend.h"

#include <sys/mman.h>

size_t vet_command_arguments(const vet_command *command, const vet_program_desc *program,
                             vet_argument *arguments) {
    const vet_dispatch *dispatch = program->dispatch;
    size_t count = vet_dispatch_value_count(dispatch);
    arguments[0] = (vet_argument){"vet_origin", VET_IVEC4, command->tile.origin};
    arguments[1] = (vet_argument){"vet_end", VET_IVEC4, command->tile.end};
    for (size_t i = 0; i < count; i++)
        arguments[2 + i] = (vet_argument){
            dispatch->values[i].name,
            dispatch->values[i].type,
            (const char *)command->values + vet_dispatch_value_offset(dispatch, i),
        };
    return 2 + count;
}

void vet_command_addresses(const vet_command *command, const vet_program_desc *program,
                           const void *handles, size_t handle_bytes, const void **addresses) {
    for (size_t i = 0; i < program->binding_count; i++)
        addresses[i] = (const char *)handles + i * handle_bytes;
    vet_argument arguments[VET_MAX_ARGUMENTS];
    size_t count = vet_command_arguments(command, program, arguments);
    for (size_t i = 0; i < count; i++)
        addresses[program->binding_count + i] = arguments[i].data;
}

bool vet_launch_fits(const vet_dispatch *dispatch, bool indirect, bool offset, vet_error *error) {
    if (!indirect && vet_dispatch_indirect(dispatch))
        return vet_unavailable(error, "needs indirect dispatch, which this API lacks");
    return offset || !vet_kernel_is_standalone(&dispatch->kernel) ||
           !vet_dispatch_has_origin(dispatch) ||
           vet_unavailable(error,
                           "needs a global offset, which this API lacks; give it as a value");
}

bool vet_subgroup_size_fits(const vet_kernel *kernel, unsigned least, unsigned most,
                            vet_error *error) {
    unsigned size = kernel->subgroup_size;
    if (size == 0 || (size >= least && size <= most))
        return true;
    if (most == 0)
        return vet_unavailable(error, "needs subgroups of %u, and the target promises no size",
                               size);
    if (least == most)
        return vet_unavailable(error, "needs subgroups of %u, and the target's have %u", size,
                               most);
    return vet_unavailable(error, "needs subgroups of %u, and the target's have %u to %u", size,
                           least, most);
}

enum { PAGE_BYTES = 4096 };

static void *allocate_pages(size_t bytes, size_t page_bytes, vet_error *error) {
    void *data = aligned_alloc(page_bytes, vet_round_up(bytes, page_bytes));
    if (!data)
        vet_fail(error, "the host has no memory left for %zu bytes", bytes);
    return data;
}

void *vet_pageable_create(size_t bytes, vet_error *error) {
    return allocate_pages(bytes, PAGE_BYTES, error);
}

void *vet_huge_create(size_t *bytes, vet_error *error) {
    size_t total = vet_round_up(*bytes, VET_HUGE_PAGE_BYTES);
    *bytes = total;
    char *data = allocate_pages(total, VET_HUGE_PAGE_BYTES, error);
    if (!data)
        return NULL;
    madvise(data, total, MADV_HUGEPAGE);
#pragma omp parallel for if (total > VET_HUGE_PAGE_BYTES)
    for (size_t at = 0; at < total; at += PAGE_BYTES)
        data[at] = 0;
    return data;
}

bool vet_program_refuse_group(const vet_program_desc *program, size_t wanted, size_t most,
                              const char *query, vet_error *error) {
    if (program->group_limit)
        *program->group_limit = most;
    return vet_unavailable(
        error, "needs %zu invocations per workgroup, past the limit for this kernel (%s = %zu)",
        wanted, query, most);
}
