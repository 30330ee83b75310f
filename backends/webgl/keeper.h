// A process that starts a program in a private folder and without a network, and outlives the
// worker to clear both away.
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct {
    const char *const *arguments; // the first is the program's absolute path
    char *const *environment;     // "NAME=VALUE" to add, ending in NULL
    int channel;                  // becomes the program's descriptors 3 and 4
    int log;                      // and its output
} webgl_kept;

typedef struct {
    pid_t pid; // 0 if there is none
    int lifeline;
} webgl_keeper;

bool vet_webgl_keeper_start(webgl_keeper *keeper, const webgl_kept *kept, vet_error *error);

// Returns when the program, all that it started and its folder are gone.
void vet_webgl_keeper_end(webgl_keeper *keeper);
