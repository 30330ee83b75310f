// The inputs and the kernel that the tests of word.h share.
#include "word.h"

#include <inttypes.h>

enum { ELEMENTS = 1024, INPUTS = 5 };

typedef struct {
    uint32_t a, b, c, d;
    float f;
} word_inputs;

static const uint32_t edges[] = {
    0,          1,          2,          3,          31,         32,         255,
    256,        0x7fff,     0x8000,     0xffff,     0x10000,    0xffffff,   0x1000001,
    0x55555555, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff,
};
static const float real_edges[] = {0,          0.25F, 0.5F,        1,
                                   1.5F,       2.5F,  0.99999994F, 1.0004883F,
                                   1.0014648F, 65504, 0x1p23F,     0x1.fffffep30F};

// The first elements have every pair of edges as a and b. Half of the random words are shortened.
static uint32_t word_of(const vet_trial *trial, size_t element, size_t input) {
    const size_t count = VET_COUNT(edges);
    if (input < 2 && element < count * count)
        return edges[input == 0 ? element % count : element / count];
    uint64_t bits = vet_trial_random(trial, input, element);
    bool whole = bits >> 63;
    return whole ? (uint32_t)bits : (uint32_t)bits >> (bits >> 32) % 32;
}

// The edges, and then from 2^-12 to just under 2^31, with half of them under 2.
static float magnitude_of(const vet_trial *trial, size_t element) {
    enum { LEAST_EXPONENT = -12, SMALL_EXPONENTS = 13, ALL_EXPONENTS = 43 };
    if (element / 2 < VET_COUNT(real_edges))
        return real_edges[element / 2];
    uint64_t bits = vet_trial_random(trial, INPUTS - 1, element);
    uint64_t exponents = bits >> 63 ? SMALL_EXPONENTS : ALL_EXPONENTS;
    float significand = 1 + (float)(bits & 0x7fffff) * 0x1p-23F;
    return ldexpf(significand, LEAST_EXPONENT + (int)((bits >> 32) % exponents));
}

static word_inputs inputs_of(const vet_trial *trial, size_t element) {
    float magnitude = magnitude_of(trial, element);
    return (word_inputs){
        .a = word_of(trial, element, 0),
        .b = word_of(trial, element, 1),
        .c = word_of(trial, element, 2),
        .d = word_of(trial, element, 3),
        .f = element % 2 ? -magnitude : magnitude,
    };
}

static void fill(const vet_settings *settings, vet_span span) {
    for (size_t k = 0; k < span.count; k++) {
        word_inputs inputs = inputs_of(vet_trial_of(settings), (span.first + k) / INPUTS);
        uint32_t words[INPUTS] = {inputs.a, inputs.b, inputs.c, inputs.d};
        memcpy(&words[INPUTS - 1], &inputs.f, sizeof inputs.f);
        ((uint32_t *)span.data)[k] = words[(span.first + k) % INPUTS];
    }
}

static const char *declarations_of(int program) {
    switch (program) {
    case WITH_BITS: return "#include \"conformance/bits.kernel\"";
    case WITH_PACKING: return "#include \"conformance/packing.kernel\"";
    case WITH_I64: return "#include \"conformance/i64.kernel\"";
    case WITH_FUNCTIONS: return "#include \"conformance/functions.kernel\"";
    case WITH_STRUCTS: return "#include \"conformance/structs.kernel\"";
    case WITH_DOTS: return "#include \"conformance/dots.kernel\"";
    case WITH_POINTERS: return "#include \"conformance/pointers.kernel\"";
    default: return "";
    }
}

void vet_word_plan(vet_trial *trial, vet_plan *plan) {
    int program = trial->test->program;
    expression_form form = {
        .declarations = declarations_of(program),
        .before =
            "    int at = 5 * global_x;\n"
            "    uint a = x_at(at), b = x_at(at + 1), c = x_at(at + 2), d = x_at(at + 3),\n"
            "         r = 0u, r2 = 0u;\n"
            "    int i = int(a), j = int(b);\n"
            "    float f = uintBitsToFloat(x_at(at + 4));",
        .value = "uvec2(r, r2)",
        .input_type = VET_UINT,
        .elements = ELEMENTS,
        .inputs = INPUTS,
        .fill = fill,
    };
    if (program == WITH_I64 && vet_api_has_shaders(&trial->api))
        form.preamble = "#extension GL_ARB_gpu_shader_int64 : require";
    if (program == WITH_DOTS && trial->api.spec == VET_VULKAN)
        form.preamble = "#extension GL_EXT_spirv_intrinsics : require";
    if (program == WITH_DOTS)
        form.options = vet_api_newest_language(&trial->api);
    plan->real = program == WITH_DOUBLES ? VET_DOUBLE : VET_FLOAT;
    vet_expression_plan(trial, plan, &form);
}

static vet_allowed allow_value(const vet_trial *trial, size_t element) {
    const word_test *test = (const word_test *)trial->test;
    word_inputs in = inputs_of(trial, element);
    return test->body(trial, in.a, in.b, in.c, in.d, (int32_t)in.a, (int32_t)in.b, in.f);
}

vet_allowed vet_word_allowed(const vet_trial *trial, size_t element) {
    return vet_expression_allowed(trial, element, ELEMENTS, allow_value);
}

void vet_word_describe(const vet_trial *trial, size_t element, vet_text *text) {
    word_inputs inputs = inputs_of(trial, element % ELEMENTS);
    // P and Q are conformance/i64.kernel's.
    const struct {
        const char *name, *as_int, *in_pair;
        uint32_t value;
    } words[] = {
        {"a", "i", "P", inputs.a},
        {"b", "j", "P", inputs.b},
        {"c", NULL, "Q", inputs.c},
        {"d", NULL, "Q", inputs.d},
    };
    for (size_t k = 0; k < VET_COUNT(words); k++) {
        if (vet_trial_uses(trial, words[k].name) || vet_trial_uses(trial, words[k].in_pair))
            vet_text_add_item(text, ", ", "%s = 0x%" PRIx32, words[k].name, words[k].value);
        if (words[k].as_int && vet_trial_uses(trial, words[k].as_int))
            vet_text_add_item(text, ", ", "%s = %" PRId32, words[k].as_int,
                              (int32_t)words[k].value);
    }
    if (vet_trial_uses(trial, "f"))
        vet_text_add_item(text, ", ", "f = %.9g", inputs.f);
}
