// What the files of the sycl backend share.
#pragma once

#include "backend.h"
#include "runtime.h"

// compiler.c: the host's side, which is compiled on first use and kept in the user's cache.
// `compiler` gets the compiler's description of itself.
const sycl_runtime *vet_sycl_load_runtime(vet_text *compiler, vet_error *error);

// Compiles a kernel and loads it for good. `compiler` is what vet_sycl_load_runtime gave.
bool vet_sycl_load_kernel(const char *compiler, const vet_program_desc *desc, sycl_kernel *kernel,
                          vet_error *error);

static inline bool vet_sycl_ok(sycl_failure failure, const char *call, vet_error *error) {
    return !failure || vet_fail(error, "%s: %s", call, failure);
}

void vet_sycl_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none);

// sycl.c
vet_context *vet_sycl_open(const vet_backend *self, const vet_context_desc *desc, vet_error *error);
void vet_sycl_close(vet_context *context);
vet_memory *vet_sycl_memory_create(vet_context *context, const vet_memory_desc *desc,
                                   vet_error *error);
void *vet_sycl_memory_map(vet_context *context, vet_memory *memory, vet_error *error);
void vet_sycl_memory_destroy(vet_context *context, vet_memory *memory);
vet_program *vet_sycl_program_create(vet_context *context, const vet_program_desc *desc,
                                     vet_error *error);
void vet_sycl_program_destroy(vet_context *context, vet_program *program);
bool vet_sycl_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                           vet_error *error);
