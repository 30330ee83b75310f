// Tests whose answer is a whole array of words, each exact.
#pragma once

#include "expression.h"

// Word `index` of input `stream`.
uint32_t vet_array_input(const vet_trial *trial, int stream, size_t index);
void vet_array_fill_x(const vet_settings *settings, vet_span span); // stream 0
void vet_array_fill_y(const vet_settings *settings, vet_span span); // stream 1

// Sets what the plan checks: `count` words of its first output, which start as stream 1.
uint32_t *vet_array_expect(vet_trial *trial, vet_plan *plan, size_t count);

vet_allowed vet_array_allowed(const vet_trial *trial, size_t element);

// The form that tests of groups and atomics share. The code runs in 16 groups of 64, with the uint
// buffers x and y of 1,024 words, `tile` of 256 in shared memory, the invocation's global id `g`
// and local id `l`, and its word of x as `v`. With `program` ARRAY_SIGNED, y and `tile` are ints.
enum { ARRAY_WORDS = 1024, ARRAY_GROUP = 64, ARRAY_SIGNED = 1 };

// A test's body does to y what invocation `g` does, were they to run in order. It has the same
// names as the code, and `first`, the global id of the workgroup's first invocation.
#define GROUP_PARAMETERS                                                                           \
    (const uint32_t *x, uint32_t *y, size_t g, size_t l, size_t first, uint32_t v)

typedef struct {
    vet_test test;
    void(*body) GROUP_PARAMETERS;
} group_test;

#define GROUP_TEST(family, ...)                                                                    \
    VET_TEST_WITH_BODY(family, group_test, void, GROUP_PARAMETERS, __VA_ARGS__,                    \
                       .test.needs = VET_CAN_GROUPS)

void vet_group_plan(vet_trial *trial, vet_plan *plan);

// The same, with `declarations` before the kernel and a `tile` of any type.
void vet_group_plan_with(vet_trial *trial, vet_plan *plan, const char *declarations, vet_type tile);

// The `clauses` of a family whose tests rest on barriers.
#define BARRIER_CLAUSES                                                                            \
    {                                                                                              \
        [VET_CPP] = VET_NO_SECTION, [VET_CUDA] = "Synchronization Functions",                      \
        [VET_OPENCL] = "Synchronization Functions",                                                \
        [VET_VULKAN] = "GLSL 4.60: Shader Invocation Control Functions",                           \
        [VET_GLSL] = "Shader Invocation Control Functions",                                        \
        [VET_WGSL] = "Synchronization Built-in Functions",                                         \
    }
