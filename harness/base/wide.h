// For the host's own hot loops: inputs, references and checks.
#pragma once

#include <features.h>

// Compiles a function for each width of vector, and runs the one that the processor has. The build
// forbids fused operations, so all give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12
#define VET_WIDE __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VET_WIDE
#endif
