// The kernel around the code of an expression test, and where its value and mark lie.
#include "expression.h"

// An element of the output has four words, and the last is the mark.
enum { ELEMENT_WORDS = 4, MARK_WORD = 3, MARK_STEP = 256 };

uint64_t vet_trial_random(const vet_trial *trial, uint64_t stream, uint64_t index) {
    uint64_t seed = trial->settings.seed;
    for (const char *letter = trial->test->name; *letter; letter++)
        seed = 31 * seed + (unsigned char)*letter;
    return vet_random(seed, stream, index);
}

void vet_expression_plan(vet_trial *trial, vet_plan *plan, const expression_form *form) {
    plan->checked = VET_SHAPE(2 * form->elements);
    vet_buffer x = vet_plan_buffer(plan, (vet_buffer_desc){"x", form->input_type,
                                                           VET_SHAPE(form->elements * form->inputs),
                                                           .fill = form->fill});
    vet_buffer y = vet_plan_buffer(
        plan, (vet_buffer_desc){"y", VET_UVEC4, VET_SHAPE(form->elements), .output = true});
    char *before = vet_format("%s\nKERNEL {\n%s", form->declarations, form->before);
    char *after = vet_format(
        "    uvec2 value = %s;\n"
        "    y_put(uvec4(value.x, value.y, 0u, uint(global_x * %d + test)));\n"
        "}",
        form->value, MARK_STEP);
    vet_dispatch dispatch = {.buffers = {{"x", x, VET_READ}, {"y", y, VET_WRITE}}};
    dispatch.kernel = vet_trial_kernel(trial, before, after, &dispatch.values[0]);
    dispatch.kernel.preamble = form->preamble;
    dispatch.kernel.options = form->options;
    dispatch.kernel.halves = form->halves;
    dispatch.kernel.group = VET_SHAPE(64);
    vet_plan_dispatch(plan, &dispatch);
    free(before);
    free(after);
}

vet_allowed vet_expression_allowed(const vet_trial *trial, size_t element, size_t elements,
                                   vet_allowed (*allow)(const vet_trial *trial, size_t element)) {
    if (element < elements) {
        vet_allowed value = allow(trial, element);
        value.word = ELEMENT_WORDS * element;
        return value;
    }
    size_t invocation = element - elements;
    vet_allowed mark = vet_allow_word(invocation * MARK_STEP + trial->number);
    mark.witness = true;
    mark.word = ELEMENT_WORDS * invocation + MARK_WORD;
    return mark;
}

vet_allowed vet_allow_rounded(const vet_trial *trial, long double exact) {
    float nearest = (float)exact;
    if (trial->api.caps.can & VET_CAN_IEEE)
        return vet_allow_real(exact, nearest, nearest);
    float below = nearest > exact ? nextafterf(nearest, -INFINITY) : nearest;
    float above = nearest < exact ? nextafterf(nearest, INFINITY) : nearest;
    return vet_allow_real(exact, below, above);
}
