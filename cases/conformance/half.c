// Floats of 16 bits: float16 and bfloat16. The first operand takes each of the 65,536 values.
//
// A test's code sets `r` from the bits a, b and c, or from the float f, which lies at or beside the
// midpoint above a. Its body has their values under the same names.
#include "expression.h"
#include "scopes.h"

enum { VALUES = 65536, SIGN = 0x8000 };

typedef struct {
    int fraction_bits, bias;
    uint32_t infinity; // its bits, above which all is NaN
} half_format;

#define HALF_PARAMETERS                                                                            \
    (const vet_trial *trial, long double a, long double b, long double c, long double f)

typedef struct {
    vet_test test;
    vet_allowed(*body) HALF_PARAMETERS;
} half_test;

extern vet_family vet_f16_tests, vet_bf16_tests, vet_half_packing_tests;

static half_format format_of(const vet_trial *trial) {
    if (trial->family == &vet_bf16_tests)
        return (half_format){7, 127, 0x7f80};
    return (half_format){10, 15, 0x7c00};
}

// The bits of a size count its values in order. Those of infinity give the next power of two.
static long double size_of(half_format format, uint32_t bits) {
    uint32_t one = 1U << format.fraction_bits;
    int exponent = (int)(bits / one);
    uint32_t significand = exponent ? one + bits % one : bits;
    return ldexpl(significand, VET_MAX(exponent, 1) - format.bias - format.fraction_bits);
}

static long double value_of(half_format format, uint32_t bits) {
    uint32_t size_bits = bits % SIGN;
    if (size_bits > format.infinity)
        return NAN;
    long double size = size_bits == format.infinity ? INFINITY : size_of(format, size_bits);
    return bits & SIGN ? -size : size;
}

// The inverse of size_of, with a fraction for what lies between two values.
static long double place_of(half_format format, long double size) {
    if (size >= size_of(format, format.infinity))
        return format.infinity;
    int exponent = VET_MAX(ilogbl(size), 1 - format.bias);
    return ldexpl(exponent + format.bias - 1 + ldexpl(size, -exponent), format.fraction_bits);
}

typedef struct {
    uint32_t a, b, c;
    float f;
} half_inputs;

// So that sums are rounded, b and c mostly have nearly a's size. For a product, b is near 1.
static half_inputs inputs_of(const vet_trial *trial, size_t element, bool multiplies) {
    half_format format = format_of(trial);
    uint64_t random = vet_trial_random(trial, 0, element);
    uint32_t changed = SIGN | ((8U << format.fraction_bits) - 1); // all but the exponent's top
    uint32_t a = (uint32_t)element;
    uint32_t like =
        multiplies ? (uint32_t)(format.bias + (random >> 63)) << format.fraction_bits : a;
    half_inputs inputs = {a, like ^ (random & changed), a ^ (random >> 16 & changed)};
    inputs.f = (float)value_of(format, a);
    if (isfinite(inputs.f)) {
        float midpoint = (float)((size_of(format, a % SIGN) + size_of(format, a % SIGN + 1)) / 2);
        const float towards[] = {0, midpoint, INFINITY};
        float size = nextafterf(midpoint, towards[(random >> 32) % VET_COUNT(towards)]);
        inputs.f = copysignf(size, inputs.f);
    }
    return inputs;
}

static void fill(const vet_settings *settings, vet_span span) {
    const half_inputs *all = (const half_inputs *)vet_trial_of(settings)->expected;
    memcpy(span.data, all + span.first, span.count * sizeof *all);
}

// The trial keeps the inputs. ORDER turns bits into a number that rises with their value, and is 0
// for a NaN.
static void plan_test(vet_trial *trial, vet_plan *plan) {
    half_inputs *all = vet_alloc(VALUES, sizeof *all);
    bool multiplies = vet_trial_uses(trial, "MULTIPLY") || vet_trial_uses(trial, "FMA");
    for (size_t element = 0; element < VALUES; element++)
        all[element] = inputs_of(trial, element, multiplies);
    trial->expected = (uint32_t *)all;

    bool packs = trial->family == &vet_half_packing_tests;
    vet_scoped char *declarations = vet_format(
        "#define BFLOAT %d\n"
        "#include \"conformance/%s.kernel\"\n"
        "VET_OVERLOAD uint ORDER(uint bits) {\n"
        "    uint size = bits & 0x7fffu;\n"
        "    return size > %#xu ? 0u : bits == size ? 0x8000u + size : 0x8000u - size;\n"
        "}",
        trial->family == &vet_bf16_tests, packs ? "packing" : "halves", format_of(trial).infinity);
    expression_form form = {
        .declarations = declarations,
        .before =
            "    uvec4 inputs = x_at(global_x);\n"
            "    uint a = inputs.x, b = inputs.y, c = inputs.z, r = 0u;\n"
            "    float f = uintBitsToFloat(inputs.w);",
        .value = "uvec2(r, 0u)",
        .halves = trial->family == &vet_f16_tests,
        .input_type = VET_UVEC4,
        .elements = VALUES,
        .inputs = 1,
        .fill = fill,
    };
    vet_expression_plan(trial, plan, &form);
}

// Which rules hold. CUDA has all of IEEE's, as has OpenCL's vstore_half_rte. With cl_khr_fp16 a
// device may round towards zero and flush denormals. Shaders may also round up, and need no
// infinities or NaNs.
static bool is_ieee(const vet_trial *trial) {
    bool stores = trial->family == &vet_half_packing_tests && !trial->api.es;
    return trial->api.spec == VET_CUDA || (trial->api.spec == VET_OPENCL && stores);
}

static bool is_denormal(const vet_trial *trial, long double x) {
    half_format format = format_of(trial);
    return x != 0 && fabsl(x) < size_of(format, 1U << format.fraction_bits);
}

// Whether the specification says what an operation makes of this operand.
static bool is_defined(const vet_trial *trial, long double x) {
    if (is_ieee(trial))
        return true;
    return !is_denormal(trial, x) && (isfinite(x) || !vet_api_has_shaders(&trial->api));
}

static const vet_allowed anything = {.unbounded = true};

// The ORDER of a correctly rounded result.
static vet_allowed rounded(const vet_trial *trial, long double exact) {
    half_format format = format_of(trial);
    bool shader = vet_api_has_shaders(&trial->api);
    if (shader && !(fabsl(exact) <= size_of(format, format.infinity - 1)))
        return anything;
    if (isnan(exact))
        return vet_allow_word(0);
    long double place = place_of(format, fabsl(exact));
    uint64_t most = (uint64_t)(shader ? ceill(place) : nearbyintl(place));
    uint64_t least = most;
    if (!is_ieee(trial) && isfinite(exact))
        least = is_denormal(trial, exact) ? 0 : VET_MIN((uint64_t)place, format.infinity - 1);
    return exact < 0 ? vet_allow_range(SIGN - most, SIGN - least)
                     : vet_allow_range(SIGN + least, SIGN + most);
}

static vet_allowed widened(const vet_trial *trial, long double x) {
    return is_defined(trial, x) ? vet_allow_real(x, x, x) : anything;
}

static vet_allowed of_two(const vet_trial *trial, long double a, long double b, long double exact) {
    return is_defined(trial, a) && is_defined(trial, b) ? rounded(trial, exact) : anything;
}

static vet_allowed allow_value(const vet_trial *trial, size_t element) {
    half_format format = format_of(trial);
    half_inputs in = ((const half_inputs *)trial->expected)[element];
    const half_test *test = (const half_test *)trial->test;
    return test->body(trial, value_of(format, in.a), value_of(format, in.b), value_of(format, in.c),
                      in.f);
}

static vet_allowed allowed(const vet_trial *trial, size_t element) {
    return vet_expression_allowed(trial, element, VALUES, allow_value);
}

static void describe(const vet_trial *trial, size_t element, vet_text *text) {
    half_inputs in = ((const half_inputs *)trial->expected)[element % VALUES];
    const uint32_t operands[] = {in.a, in.b, in.c};
    const char *const names[] = {"a", "b", "c"};
    for (size_t k = 0; k < VET_COUNT(names); k++)
        if (vet_trial_uses(trial, names[k]))
            vet_text_add_item(text, ", ", "%s = 0x%04x", names[k], operands[k]);
    if (vet_trial_uses(trial, "f"))
        vet_text_add_item(text, ", ", "f = %.9g", in.f);
}

static bool has_f16(const vet_test *test, const vet_api *api, vet_error *error) {
    if (!(api->caps.can & VET_CAN_F16))
        return vet_unavailable(error, "needs capability f16");
    return api->spec != VET_CPP || vet_unavailable(error, "C++17 has no arithmetic on halves");
}

static bool has_bf16(const vet_test *test, const vet_api *api, vet_error *error) {
    return (api->caps.can & VET_CAN_BF16) || vet_unavailable(error, "needs capability bf16");
}

#define HALF_FAMILY .thorough = true, .plan = plan_test, .allowed = allowed, .describe = describe
#define ARITHMETIC_FAMILY                                                                          \
    HALF_FAMILY, .topic = "float",                                                                 \
                 .clauses = {                                                                      \
                     [VET_CPP] = VET_NO_SECTION,                                                   \
                     [VET_CUDA] = "PTX ISA: Half Precision Floating-Point Instructions",           \
                     [VET_OPENCL] = "Rounding Modes",                                              \
                     [VET_VULKAN] = "Precision of Individual Operations",                          \
                     [VET_GLSL] = VET_NO_SECTION,                                                  \
                     [VET_WGSL] = "Floating Point Accuracy",                                       \
    }

vet_family vet_f16_tests = {ARITHMETIC_FAMILY, .suffix = "-f16", .applies = has_f16,
                            .twin = &vet_bf16_tests};
vet_family vet_bf16_tests = {ARITHMETIC_FAMILY, .suffix = "-bf16", .applies = has_bf16};

// OpenGL's extensions for halves set no precision.
#define TEST_IN(family, specifications, ...)                                                       \
    VET_TEST_WITH_BODY(family, half_test, vet_allowed, HALF_PARAMETERS, __VA_ARGS__,               \
                       .test.scope = specifications)
#define TEST(...) TEST_IN(vet_f16_tests, in_c_and_vulkan, __VA_ARGS__)

TEST("add", "r = ORDER(ADD(a, b));") {
    return of_two(trial, a, b, a + b);
}

TEST("subtract", "r = ORDER(SUBTRACT(a, b));") {
    return of_two(trial, a, b, a - b);
}

TEST("multiply", "r = ORDER(MULTIPLY(a, b));") {
    return of_two(trial, a, b, a * b);
}

// Vulkan's need not be fused.
TEST_IN(vet_f16_tests, in_cuda_and_opencl, "fma", "r = ORDER(FMA(a, b, c));") {
    return is_defined(trial, c) ? of_two(trial, a, b, a * b + c) : anything;
}

TEST("from-float", "r = ORDER(FROM_FLOAT(f));") {
    return rounded(trial, f);
}

TEST("to-float", "r = floatBitsToUint(TO_FLOAT(a));") {
    return widened(trial, a);
}

// These need no arithmetic on halves. kernels/conformance/packing.kernel has each API's means.
vet_family vet_half_packing_tests = {
    HALF_FAMILY,
    .topic = "convert",
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "PTX ISA: cvt",
            [VET_OPENCL] = "Vector Data Load and Store Functions",
            [VET_VULKAN] = "GLSL 4.60: Floating-Point Pack and Unpack Functions",
            [VET_GLSL] = "Floating-Point Pack and Unpack Functions",
            [VET_WGSL] = "Data Packing Built-in Functions; Data Unpacking Built-in Functions",
        },
};

TEST_IN(vet_half_packing_tests, in_gpu_apis, "float-to-every-half", "r = ORDER(to_half(f));",
        .test.modern = true) {
    return rounded(trial, f);
}

TEST_IN(vet_half_packing_tests, in_gpu_apis, "every-half-to-float",
        "r = floatBitsToUint(from_half(a));", .test.modern = true) {
    return widened(trial, a);
}
