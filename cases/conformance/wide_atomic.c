// Atomics on 64-bit integers and on floats, under contention, in a buffer y of that type.
//
// A test's code has the invocation's id `g` and its value `v`. Its body does to y what invocation
// `g` does, were they to run in order. The floats are small whole numbers, so their sums are exact.
#include "array.h"

enum { INVOCATIONS = 1024, ELEMENTS = 128, GROUP = 64, LARGEST_FLOAT = 255 };
enum { OF_UNSIGNED, OF_SIGNED, OF_FLOATS }; // the values of a test's `program`
enum { X, Y };                              // the buffers' tags

#define WIDE_PARAMETERS (uint64_t * y, size_t g, uint64_t v)

typedef struct {
    vet_test test;
    void(*body) WIDE_PARAMETERS;
} wide_test;

static vet_type type_of(const vet_trial *trial) {
    static const vet_type types[] = {VET_UINT64, VET_INT64, VET_FLOAT};
    return types[trial->test->program];
}

// Few high words occur, so that a comparison must often go on to the low one.
static uint64_t input_of(const vet_trial *trial, unsigned tag, size_t index) {
    const uint64_t kept = 0x80000001ffffffff;
    uint64_t bits = vet_trial_random(trial, tag, index);
    return type_of(trial) == VET_FLOAT ? bits & LARGEST_FLOAT : bits & kept;
}

static void store(vet_type type, void *array, size_t index, uint64_t value) {
    if (type == VET_FLOAT)
        ((float *)array)[index] = (float)value;
    else
        ((uint64_t *)array)[index] = value;
}

static void fill(const vet_settings *settings, vet_span span) {
    for (size_t k = 0; k < span.count; k++)
        store(span.type, span.data, k, input_of(vet_trial_of(settings), span.tag, span.first + k));
}

static const char *extension_of(const vet_trial *trial) {
    bool floats = type_of(trial) == VET_FLOAT;
    if (trial->api.spec == VET_VULKAN)
        return floats ? "#extension GL_EXT_shader_atomic_float : require"
                      : "#extension GL_EXT_shader_atomic_int64 : require";
    if (trial->api.spec == VET_GLSL)
        return floats ? "#extension GL_NV_shader_atomic_float : require"
                      : "#extension GL_NV_gpu_shader5 : require\n"
                        "#extension GL_NV_shader_atomic_int64 : require";
    return NULL;
}

static void expect(vet_trial *trial, vet_plan *plan) {
    uint64_t y[ELEMENTS];
    for (size_t k = 0; k < ELEMENTS; k++)
        y[k] = input_of(trial, Y, k);
    for (size_t g = 0; g < INVOCATIONS; g++)
        ((const wide_test *)trial->test)->body(y, g, input_of(trial, X, g));
    vet_type type = type_of(trial);
    uint32_t *expected =
        vet_array_expect(trial, plan, ELEMENTS * vet_type_bytes(type) / sizeof *expected);
    for (size_t k = 0; k < ELEMENTS; k++)
        store(type, expected, k, y[k]);
}

static void plan_test(vet_trial *trial, vet_plan *plan) {
    vet_type type = type_of(trial);
    vet_buffer x = vet_plan_buffer(
        plan, (vet_buffer_desc){"x", type, VET_SHAPE(INVOCATIONS), .fill = fill, .tag = X});
    vet_buffer y = vet_plan_buffer(plan, (vet_buffer_desc){"y", type, VET_SHAPE(ELEMENTS),
                                                           .fill = fill, .output = true, .tag = Y});
    vet_dispatch dispatch = {.buffers = {{"x", x, VET_READ}, {"y", y, VET_UPDATE}},
                             .region = VET_SHAPE(INVOCATIONS)};
    const char *before =
        "#include \"conformance/wide_atomics.kernel\"\n"
        "KERNEL {\n"
        "    int g = global_x;\n"
        "    x_type v = x_at(g);";
    dispatch.kernel = vet_trial_kernel(trial, before, "}", &dispatch.values[0]);
    dispatch.kernel.kind = VET_GROUP;
    dispatch.kernel.group = VET_SHAPE(GROUP);
    dispatch.kernel.preamble = extension_of(trial);
    if (type == VET_FLOAT) {
        dispatch.kernel.defines[0] = "OF_FLOATS";
        dispatch.kernel.options = vet_api_newest_language(&trial->api);
    }
    vet_plan_dispatch(plan, &dispatch);
    expect(trial, plan);
}

vet_family vet_wide_atomic_tests = {
    .topic = "atomic",
    .thorough = true,
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "Atomic Functions",
            [VET_OPENCL] = "Legacy 64-Bit Atomic Extensions",
            [VET_VULKAN] = "GL_EXT_shader_atomic_int64: Atomic Memory Functions",
            [VET_GLSL] = "GL_NV_shader_atomic_int64: Atomic Memory Functions",
        },
    .plan = plan_test,
    .allowed = vet_array_allowed,
};

#define WIDE_TEST(...)                                                                             \
    VET_TEST_WITH_BODY(vet_wide_atomic_tests, wide_test, void, WIDE_PARAMETERS, __VA_ARGS__)
#define TEST(...) WIDE_TEST(__VA_ARGS__, .test.needs = VET_CAN_I64_ATOMICS)

TEST("i64-add", "ATOMIC_ADD(y_at(g % 3), v);") {
    y[g % 3] += v;
}

TEST("i64-add-returns-old-value",
     "ATOMIC_ADD(y_at(1), ATOMIC_ADD(y_at(0), uint64(0x90000001u)));") {
    y[1] += y[0];
    y[0] += 0x90000001;
}

TEST("i64-min", "ATOMIC_MIN(y_at(g % 128), v);") {
    y[g % 128] = VET_MIN(y[g % 128], v);
}

TEST("i64-max", "ATOMIC_MAX(y_at(g % 128), v);") {
    y[g % 128] = VET_MAX(y[g % 128], v);
}

TEST("i64-and", "ATOMIC_AND(y_at(g % 128), ~(uint64(1u) << (uint(v) % 64u)));") {
    y[g % 128] &= ~((uint64_t)1 << v % 64);
}

TEST("i64-or", "ATOMIC_OR(y_at(g % 128), uint64(1u) << (uint(v) % 64u));") {
    y[g % 128] |= (uint64_t)1 << v % 64;
}

TEST("i64-xor", "ATOMIC_XOR(y_at(g % 3), v ^ v << 20u);") {
    y[g % 3] ^= v ^ v << 20;
}

TEST("i64-exchange", "ATOMIC_ADD(y_at(1), ATOMIC_EXCHANGE(y_at(0), ~uint64(77u)));") {
    y[1] += y[0];
    y[0] = ~(uint64_t)77;
}

// An attempt fails only if another invocation's has succeeded, and eight share an element.
TEST("i64-compare-swap-loop",
     "uint64 old = uint64(0u);\n"
     "for (int attempt = 0; attempt < 10; attempt++) {\n"
     "    uint64 seen = ATOMIC_COMPARE_SWAP(y_at(g / 8), old, old + v);\n"
     "    if (seen == old)\n"
     "        break;\n"
     "    old = seen;\n"
     "}") {
    y[g / 8] += v;
}

TEST("i64-min-signed", "ATOMIC_MIN(y_at(g % 128), v);", .test.program = OF_SIGNED) {
    y[g % 128] = (uint64_t)VET_MIN((int64_t)y[g % 128], (int64_t)v);
}

TEST("i64-max-signed", "ATOMIC_MAX(y_at(g % 128), v);", .test.program = OF_SIGNED) {
    y[g % 128] = (uint64_t)VET_MAX((int64_t)y[g % 128], (int64_t)v);
}

static const char *const on_floats[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Atomic Functions",
    [VET_OPENCL] = "cl_ext_float_atomics: The atomic_fetch and modify Functions",
    [VET_VULKAN] = "GL_EXT_shader_atomic_float: Atomic Memory Functions",
    [VET_GLSL] = "GL_NV_shader_atomic_float: Atomic Memory Functions",
};

#undef TEST
#define TEST(...)                                                                                  \
    WIDE_TEST(__VA_ARGS__, .test.needs = VET_CAN_F32_ATOMICS, .test.program = OF_FLOATS,           \
              .test.clauses = on_floats)

TEST("float-add", "ATOMIC_ADD(y_at(g % 3), v);") {
    y[g % 3] += v;
}

TEST("float-add-returns-old-value", "ATOMIC_ADD(y_at(1), ATOMIC_ADD(y_at(0), 1.0f));") {
    y[1] += y[0]++;
}
