// Integers of 8 and 16 bits. Those of 8 get every pair of values, and those of 16 every value as
// the first operand.
//
// A test's code sets the uint `r` from the unsigned a and b, and the signed i and j of the same
// bits. Its body has the same names, and `size`, the number of values that the type has.
#include "expression.h"
#include "scopes.h"

#include <inttypes.h>

enum { ELEMENTS = 65536, INPUTS = 2 };

#define NARROW_PARAMETERS (int64_t a, int64_t b, int64_t i, int64_t j, int64_t size)

typedef struct {
    vet_test test;
    int64_t(*body) NARROW_PARAMETERS;
} narrow_test;

extern vet_family vet_8_bit_tests, vet_16_bit_tests;

static int64_t size_of(const vet_trial *trial) {
    return trial->family == &vet_8_bit_tests ? 1 << 8 : 1 << 16;
}

// Half of the second operands of 16 bits are shortened, and may then be negated.
static int64_t operand_of(const vet_trial *trial, size_t element, size_t input) {
    int64_t size = size_of(trial);
    if (input == 0)
        return (int64_t)element % size;
    if (size < ELEMENTS)
        return (int64_t)element / size;
    uint64_t bits = vet_trial_random(trial, 0, element);
    uint16_t shortened = (uint16_t)bits >> (bits >> 32) % 16;
    if (bits >> 63)
        return (uint16_t)bits;
    return bits >> 62 ? (uint16_t)~shortened : shortened;
}

static void fill(const vet_settings *settings, vet_span span) {
    for (size_t k = 0; k < span.count; k++)
        ((uint32_t *)span.data)[k] = (uint32_t)operand_of(
            vet_trial_of(settings), (span.first + k) / INPUTS, (span.first + k) % INPUTS);
}

static void plan_test(vet_trial *trial, vet_plan *plan) {
    bool bytes = trial->family == &vet_8_bit_tests;
    expression_form form = {
        .declarations = bytes ? "#define BITS 8\n#include \"conformance/narrow.kernel\""
                              : "#define BITS 16\n#include \"conformance/narrow.kernel\"",
        .before =
            "    UNSIGNED a = U(x_at(2 * global_x)), b = U(x_at(2 * global_x + 1));\n"
            "    SIGNED i = S(a), j = S(b);\n"
            "    uint r = 0u;",
        .value = "uvec2(r, 0u)",
        .input_type = VET_UINT,
        .elements = ELEMENTS,
        .inputs = INPUTS,
        .fill = fill,
    };
    if (trial->api.spec == VET_VULKAN)
        form.preamble = bytes
                            ? "#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require"
                            : "#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require";
    vet_expression_plan(trial, plan, &form);
}

// The signed number that has the low bits of `value`.
static int64_t as_signed(int64_t value, int64_t size) {
    return ((value + size / 2) & (size - 1)) - size / 2;
}

static vet_allowed allow_value(const vet_trial *trial, size_t element) {
    int64_t size = size_of(trial);
    int64_t a = operand_of(trial, element, 0);
    int64_t b = operand_of(trial, element, 1);
    const narrow_test *test = (const narrow_test *)trial->test;
    return vet_allow_word((uint64_t)test->body(a, b, as_signed(a, size), as_signed(b, size), size));
}

static vet_allowed allowed(const vet_trial *trial, size_t element) {
    return vet_expression_allowed(trial, element, ELEMENTS, allow_value);
}

static void describe(const vet_trial *trial, size_t element, vet_text *text) {
    vet_text_add(text, "a = 0x%" PRIx64 ", b = 0x%" PRIx64,
                 operand_of(trial, element % ELEMENTS, 0),
                 operand_of(trial, element % ELEMENTS, 1));
}

static bool applies(const vet_test *test, const vet_api *api, vet_error *error) {
    return api->spec != VET_WGSL || vet_unavailable(error, "WGSL has only integers of 32 bits");
}

#define NARROW_FAMILY                                                                              \
    .topic = "integer", .thorough = true, .plan = plan_test, .allowed = allowed,                   \
    .describe = describe, .applies = applies,                                                      \
    .clauses = {                                                                                   \
        [VET_CPP] = "[conv.integral]",                                                             \
        [VET_CUDA] = "C++17: [conv.integral]",                                                     \
        [VET_OPENCL] = "Operators",                                                                \
        [VET_VULKAN] = "GL_EXT_shader_explicit_arithmetic_types: Expressions",                     \
        [VET_GLSL] = VET_NO_SECTION,                                                               \
        [VET_WGSL] = VET_NO_SECTION,                                                               \
    }

vet_family vet_8_bit_tests = {NARROW_FAMILY, .suffix = "-8-bit", .twin = &vet_16_bit_tests};
vet_family vet_16_bit_tests = {NARROW_FAMILY, .suffix = "-16-bit"};

#define TEST_IN(specifications, ...)                                                               \
    VET_TEST_WITH_BODY(vet_8_bit_tests, narrow_test, int64_t, NARROW_PARAMETERS, __VA_ARGS__,      \
                       .test.scope = specifications)
#define TEST(...) TEST_IN(in_c_and_vulkan, __VA_ARGS__)

TEST("add", "r = uint(U(a + b));") {
    return (a + b) % size;
}

TEST("subtract", "r = uint(U(a - b));") {
    return (a + size - b) % size;
}

// C would multiply two unsigned shorts as ints, which overflows.
TEST("multiply", "r = uint(U(i * j));") {
    return a * b % size;
}

TEST("widening-multiply", "r = uint(int(i) * int(b));") {
    return i * b;
}

TEST("divide", "r = b == U(0) ? 0u : uint(a / b) << 16u | uint(a % b);") {
    return b ? a / b << 16 | a % b : 0;
}

TEST("signed-divide", "r = j == S(0) || j == S(-1) ? 0u : uint(int(S(i / j)));") {
    return j == 0 || j == -1 ? 0 : i / j;
}

TEST("shift-left", "r = uint(U(a << (b % U(BITS))));") {
    return (a << b % ilogb((double)size)) % size;
}

TEST("shift-right",
     "UNSIGNED count = b % U(BITS);\n"
     "r = uint(U(a >> count)) << 16u | uint(U(i >> count));") {
    int64_t count = b % ilogb((double)size);
    return a >> count << 16 | (i >> count & (size - 1));
}

TEST("compare", "r = (a < b ? 1u : 0u) + (i < j ? 2u : 0u) + (U(~a) == b ? 4u : 0u);") {
    return (a < b) + 2 * (i < j) + 4 * (a + b == size - 1);
}

TEST("sign-extend", "r = uint(int(S(a + b))) + uint(a);") {
    return as_signed(a + b, size) + a;
}

TEST("through-float", "r = uint(int(float(i) + float(b))) ^ uint(U(float(a) * 0.75f)) << 16u;") {
    return (i + b) ^ (3 * a / 4) << 16;
}

// The lanes of a vector are not widened, and no carry may pass between them.
TEST_IN(in_opencl_and_vulkan, "vector-multiply-add",
        "UNSIGNED lane = (UNSIGNED4(a, b, a, b) * UNSIGNED4(b, b, a, a) + a)[uint(b) % 4u];\n"
        "r = uint(lane);") {
    const int64_t products[] = {a * b, b * b, a * a, b * a};
    return (products[b % 4] + a) % size;
}

TEST_IN(in_opencl_and_vulkan, "vector-min-max",
        "r = uint(U(min(SIGNED4(i, j, i, j), SIGNED4(j, j, j, i)).w)) << 16u |\n"
        "    uint(max(UNSIGNED4(a, a, b, b), UNSIGNED4(a, b, a, b)).y);") {
    return (VET_MIN(i, j) & (size - 1)) << 16 | VET_MAX(a, b);
}
