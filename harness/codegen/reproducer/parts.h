// What the parts of the reproducer's writer share. They turn a reproducer into the values of its
// templates, which docs/extending.md lists.
#pragma once

#include "backend.h"

typedef struct {
    char *name;
    char *data;
    size_t bytes;
} vet_draft_file;

typedef VET_LIST(vet_draft_file) vet_draft_files;

#define VET_RUN_SCRIPT "run.sh"

// folder.c: writes the files, and removes those of an earlier reproducer. It changes nothing if any
// other file is in the way.
bool vet_reproducer_store(const vet_draft_files *files, const char *folder, vet_error *error);

// data.c: sets `buffers` and `checks`, and adds the arrays that are too long to be written as C.
void vet_describe_data(const vet_reproducer *reproducer, json_t *values, vet_draft_files *files);

// Sets the `c_type` of an array of `type`, and its `numbers` as they stand between braces.
void vet_describe_numbers(vet_type type, const void *data, size_t bytes, json_t *values);

// steps.c: sets `programs`, `launches` and `steps`, after vet_describe_data.
void vet_describe_steps(const vet_reproducer *reproducer, json_t *values);

// Any text as a string of C, with its quotes.
json_t *vet_c_string(const char *text);

static inline void vet_set_flag(json_t *values, const char *key, bool flag) {
    json_object_set_new(values, key, json_boolean(flag));
}

static inline void vet_set_count(json_t *values, const char *key, size_t count) {
    json_object_set_new(values, key, json_integer((json_int_t)count));
}
