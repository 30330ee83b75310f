// Random inputs, the expected array, and the plan of the tests of workgroups and atomics.
#include "array.h"

uint32_t vet_array_input(const vet_trial *trial, int stream, size_t index) {
    return (uint32_t)vet_trial_random(trial, (uint64_t)stream, index);
}

static void fill(const vet_settings *settings, int stream, vet_span span) {
    size_t words = vet_type_bytes(span.type) / sizeof(uint32_t);
    for (size_t i = 0; i < span.count * words; i++)
        ((uint32_t *)span.data)[i] =
            vet_array_input(vet_trial_of(settings), stream, span.first * words + i);
}

void vet_array_fill_x(const vet_settings *settings, vet_span span) {
    fill(settings, 0, span);
}

void vet_array_fill_y(const vet_settings *settings, vet_span span) {
    fill(settings, 1, span);
}

uint32_t *vet_array_expect(vet_trial *trial, vet_plan *plan, size_t count) {
    plan->checked = VET_SHAPE((uint32_t)count);
    trial->expected = vet_alloc(count, sizeof *trial->expected);
    vet_array_fill_y(&trial->settings, (vet_span){trial->expected, VET_UINT, 0, count});
    return trial->expected;
}

vet_allowed vet_array_allowed(const vet_trial *trial, size_t element) {
    vet_allowed allowed = vet_allow_word(trial->expected[element]);
    allowed.word = element;
    return allowed;
}

void vet_group_plan(vet_trial *trial, vet_plan *plan) {
    vet_group_plan_with(trial, plan, "", trial->test->program == ARRAY_SIGNED ? VET_INT : VET_UINT);
}

void vet_group_plan_with(vet_trial *trial, vet_plan *plan, const char *declarations,
                         vet_type tile) {
    vet_type type = tile == VET_INT ? VET_INT : VET_UINT;
    vet_shape shape = VET_SHAPE(ARRAY_WORDS);
    vet_buffer x =
        vet_plan_buffer(plan, (vet_buffer_desc){"x", VET_UINT, shape, .fill = vet_array_fill_x});
    vet_buffer y = vet_plan_buffer(
        plan, (vet_buffer_desc){"y", type, shape, .fill = vet_array_fill_y, .output = true});
    vet_dispatch dispatch = {.buffers = {{"x", x, VET_READ}, {"y", y, VET_UPDATE}}};
    vet_scoped char *before = vet_format(
        "%sKERNEL {\n"
        "    int g = global_x, l = local_x;\n"
        "    uint v = x_at(g);",
        declarations);
    dispatch.kernel = vet_trial_kernel(trial, before, "}", &dispatch.values[0]);
    dispatch.kernel.kind = VET_GROUP;
    dispatch.kernel.group = VET_SHAPE(ARRAY_GROUP);
    dispatch.kernel.shared[0] = (vet_shared){"tile", tile, 4 * ARRAY_GROUP};
    vet_plan_dispatch(plan, &dispatch);

    uint32_t inputs[ARRAY_WORDS] = {0};
    vet_array_fill_x(&trial->settings, (vet_span){inputs, VET_UINT, 0, ARRAY_WORDS});
    uint32_t *expected = vet_array_expect(trial, plan, ARRAY_WORDS);
    const group_test *test = (const group_test *)trial->test;
    for (size_t g = 0; g < ARRAY_WORDS; g++) {
        size_t l = g % ARRAY_GROUP;
        test->body(inputs, expected, g, l, g - l, inputs[g]);
    }
}
