// Has one of the user's compilers make a shared object of a C++ source, and loads it.
#pragma once

#include "base/text.h"
#include "model/plan/caps.h"

// A command may have several words, as in "ccache g++".
typedef struct {
    const char *variable; // names the user's choice
    const char *usual[4]; // otherwise the first of these that is installed; the last is NULL
    const char *missing;  // the message if none is
} vet_compiler;

// Adds its description of itself to `text`. Fails as unavailable if there is none.
bool vet_compiler_describe(const vet_compiler *compiler, vet_text *text, vet_error *error);

// Adds the flags that make an optimised shared object, and those of a math mode.
void vet_module_add_flags(vet_names *flags, vet_math math);

// Returns the handle from dlopen. `kept` is an optional path for a copy, which is loaded in place
// of compiling if it is there.
void *vet_module_load(const vet_compiler *compiler, const char *source, const vet_names *flags,
                      const char *kept, vet_error *error);
