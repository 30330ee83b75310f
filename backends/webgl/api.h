// WebGL 2 in a browser, and what this backend's files share. page.js is its other half.
#pragma once

#include "backend.h"
#include "browser.h"

struct vet_context {
    webgl_browser *browser;
    json_t *facts; // what the page's `describe` gave
    bool lost;     // the browser has gone, or WebGL's context has
};

typedef struct {
    size_t offset, bytes;
} webgl_span;

typedef VET_LIST(webgl_span) webgl_spans;

// Host-side memory is an array in the page, of which the worker has a copy. Bytes cross between the
// two only when the other side needs them, so that no sample is timed with that.
struct vet_memory {
    json_int_t id; // in the page
    char *host;
    webgl_spans in_page;      // where the page's array is up to date
    webgl_spans only_in_page; // where the worker's copy is not

    vet_shape shape; // of a texture
    vet_fold fold;
};

struct vet_program {
    json_int_t id;
    vet_program_desc desc;
};

// context.c
vet_context *vet_webgl_open(const vet_backend *self, const vet_context_desc *desc,
                            vet_error *error);
void vet_webgl_close(vet_context *context);
bool vet_webgl_is_lost(const vet_context *context);
// As vet_webgl_browser_call.
json_t *vet_webgl_call(vet_context *context, const char *method, json_t *argument,
                       vet_error *error);
// The number of the thing that a method makes, or 0.
json_int_t vet_webgl_create(vet_context *context, const char *method, json_t *argument,
                            vet_error *error);
void vet_webgl_destroy(vet_context *context, json_int_t id);

// enumerate.c
void vet_webgl_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none);
void vet_webgl_explain_unlisted(vet_error *why_none);

// memory.c
vet_memory *vet_webgl_memory_create(vet_context *context, const vet_memory_desc *desc,
                                    vet_error *error);
void *vet_webgl_memory_map(vet_context *context, vet_memory *memory, vet_error *error);
void vet_webgl_memory_destroy(vet_context *context, vet_memory *memory);
// Gives the page the source of a copy, and notes that it will have the destination.
bool vet_webgl_prepare_copy(vet_context *context, const vet_command *copy, vet_error *error);

// commands.c
vet_program *vet_webgl_program_create(vet_context *context, const vet_program_desc *desc,
                                      vet_error *error);
void vet_webgl_program_destroy(vet_context *context, vet_program *program);
bool vet_webgl_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                            vet_error *error);
