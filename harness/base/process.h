// Running another program to its end.
#pragma once

#include "base/text.h"

// Runs `arguments` (which ends in NULL), found on PATH, and adds its stdout and stderr to `output`.
// Fails as unavailable if it cannot be started, and plainly if it ends with another status than 0.
bool vet_process_run(const char *const *arguments, vet_text *output, vet_error *error);

// The number of logical processors that this process may run on.
size_t vet_usable_cores(void);

// "SIGSEGV" for 11.
const char *vet_signal_name(int number);
