// Stores of 8 and 16 bits beside each other, which must leave their neighbours alone.
#include "program.h"

enum { WORDS = 4096, GROUP = 64 };

vet_family vet_byte_tests = {
    .topic = "memory",
    .thorough = true,
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "PTX ISA: Memory operations",
            [VET_OPENCL] = "OpenCL API 3.0: Memory Model",
            [VET_VULKAN] = "Memory Location",
            [VET_GLSL] = VET_NO_SECTION,
        },
    .plan = vet_program_plan,
    .allowed = vet_array_allowed,
};

// The same bytes as vet_array_fill_y gives a buffer of words.
static void fill_narrow_y(const vet_settings *settings, vet_span span) {
    size_t size = vet_type_bytes(span.type);
    for (size_t k = 0; k < span.count * size; k++) {
        size_t byte = span.first * size + k;
        uint32_t word = vet_array_input(vet_trial_of(settings), 1, byte / sizeof word);
        ((uint8_t *)span.data)[k] = ((const uint8_t *)&word)[byte % sizeof word];
    }
}

// Each invocation may store the low bits of its word of x to element `factor` times its id, which
// is a permutation. It does if the word's top bit is set.
static const char code[] =
    "KERNEL {\n"
    "    uint v = x_at(global_x);\n"
    "    if (v >= 0x80000000u)\n"
    "        y_store(global_x * factor % count, v);\n"
    "}";

static void plan_stores(vet_trial *trial, vet_plan *plan, vet_type type, uint32_t factor) {
    size_t size = vet_type_bytes(type);
    uint32_t count = (uint32_t)(WORDS * sizeof(uint32_t) / size);
    vet_buffer x = vet_input_x(plan, VET_UINT, VET_SHAPE(count));
    vet_buffer y = vet_plan_buffer(plan, (vet_buffer_desc){"y", type, VET_SHAPE(count),
                                                           .fill = fill_narrow_y, .output = true});
    vet_plan_dispatch(
        plan,
        &(vet_dispatch){.kernel = vet_program_kernel(trial, VET_GROUP, VET_SHAPE(GROUP)),
                        .buffers = {{"x", x, VET_READ}, {"y", y, VET_UPDATE}},
                        .values = {{"factor", VET_INT, {factor}}, {"count", VET_INT, {count}}}});
    uint8_t *expected = (uint8_t *)vet_array_expect(trial, plan, WORDS);
    for (size_t g = 0; g < count; g++) {
        uint32_t v = vet_array_input(trial, 0, g);
        if (v > INT32_MAX)
            memcpy(expected + g * factor % count * size, &v, size);
    }
}

#define TEST(name, storage)                                                                        \
    PROGRAM_TEST(vet_byte_tests, name, code, .test.needs = VET_CAN_GROUPS | (storage))

// With the second, the elements of a word come from different workgroups.
enum { NEIGHBOURS = 1, SCATTERED = 1031 };

TEST("bytes-from-neighbours", VET_CAN_STORAGE8) {
    plan_stores(trial, plan, VET_UINT8, NEIGHBOURS);
}

TEST("bytes-from-workgroups", VET_CAN_STORAGE8) {
    plan_stores(trial, plan, VET_UINT8, SCATTERED);
}

TEST("shorts-from-neighbours", VET_CAN_STORAGE16) {
    plan_stores(trial, plan, VET_UINT16, NEIGHBOURS);
}

TEST("shorts-from-workgroups", VET_CAN_STORAGE16) {
    plan_stores(trial, plan, VET_UINT16, SCATTERED);
}
