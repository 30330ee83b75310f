// What floats do at their edges: ties, denormals, signed zeros, infinities, NaNs and contraction.
#include "edges.h"

#include <float.h>

vet_family vet_float_tests = {
    .topic = "float",
    .clauses =
        {
            [VET_CPP] = "[basic.fundamental], with IEC 60559",
            [VET_CUDA] = "Floating-Point Standard",
            [VET_OPENCL] = "OpenCL Numerical Compliance",
            [VET_VULKAN] = "Precision and Operation of SPIR-V Instructions",
            [VET_GLSL] = "Range and Precision",
            [VET_WGSL] = "Floating Point Evaluation",
        },
    .applies = vet_float_applies,
    .plan = vet_float_plan,
    .allowed = vet_float_allowed,
    .describe = vet_float_describe,
};

#define TEST(...) FLOAT_TEST(vet_float_tests, __VA_ARGS__)

// In [1, 2).
static float significand_from(uint64_t bits) {
    return 1 + (float)(bits & 0x7fffff) * FLT_EPSILON;
}

static float signed_by(uint64_t bits, int bit, float value) {
    return bits >> bit & 1 ? -value : value;
}

static float denormal_from(uint64_t bits) {
    return (float)((bits & 0x3fffff) | 1) * FLT_TRUE_MIN;
}

static float special_from(uint64_t bits) {
    const float values[] = {0, 1.5F, INFINITY, NAN};
    return signed_by(bits, 2, values[bits % 4]);
}

// The sign of a zero matters, but "OpenCL Embedded Profile" lets a zero that single-precision
// arithmetic gives be positive. Its built-in functions get no such leave.
static vet_allowed with_sign(const vet_trial *trial, long double exact) {
    vet_allowed allowed = vet_allow_rounded(trial, exact);
    bool embedded = trial->api.spec == VET_OPENCL && trial->api.es;
    allowed.signed_zero = !(embedded && signbit(exact));
    return allowed;
}

// Zero is allowed too, unless the target keeps denormals.
static vet_allowed or_flushed(const vet_trial *trial, long double exact) {
    vet_allowed allowed = vet_allow_rounded(trial, exact);
    allowed.has_other = !(trial->api.caps.can & VET_CAN_DENORMALS);
    return allowed;
}

// An intermediate result is rounded, to either neighbour in a shader, and `term` is then added
// exactly. The two outcomes are far apart, and what lies between them is wrong.
static vet_allowed after_rounding(const vet_trial *trial, long double intermediate,
                                  long double term) {
    vet_allowed first = vet_allow_rounded(trial, intermediate);
    vet_allowed allowed = vet_allow_real(first.low + term, first.low + term, first.low + term);
    allowed.has_other = true;
    allowed.other = first.high + term;
    return allowed;
}

static const char comparisons[] =
    "r = (a < b ? 1.0f : 0.0f) + (a == b ? 2.0f : 0.0f) +\n"
    "    (a > b ? 4.0f : 0.0f) + (a != b ? 8.0f : 0.0f);";

static vet_allowed compared(const vet_trial *trial, long double a, long double b) {
    return vet_allow_rounded(trial, (a < b) + 2 * (a == b) + 4 * (a > b) + 8 * (a != b));
}

static operands sum_ties(uint64_t bits) {
    return (operands){significand_from(bits), signed_by(bits, 40, 0x1p-24F)};
}

TEST("add-tie", "r = a + b;", .inputs = sum_ties) {
    return vet_allow_rounded(trial, a + b);
}

static operands near_ties(uint64_t bits) {
    float a = significand_from(bits);
    float b = signed_by(bits, 40, 0x1p-24F + signed_by(bits, 41, 0x1p-46F));
    return (operands){a, b};
}

TEST("add-near-tie", "r = a + b;", .inputs = near_ties) {
    return vet_allow_rounded(trial, a + b);
}

static operands product_ties(uint64_t bits) {
    return (operands){significand_from((bits & 0x1fffff) | 1), signed_by(bits, 40, 1.5F)};
}

TEST("multiply-tie", "r = a * b;", .inputs = product_ties) {
    return vet_allow_rounded(trial, a * b);
}

static operands neighbours(uint64_t bits) {
    return (operands){significand_from(bits), significand_from(bits + (bits >> 60))};
}

TEST("exact-cancellation", "r = a - b;", .inputs = neighbours) {
    return vet_allow_rounded(trial, a - b);
}

TEST("compare-neighbours", comparisons, .inputs = neighbours) {
    return compared(trial, a, b);
}

static operands denormals(uint64_t bits) {
    return (operands){denormal_from(bits), signed_by(bits, 60, denormal_from(bits >> 24))};
}

TEST("denormal-copy", "r = a;", .inputs = denormals) {
    if (trial->api.spec == VET_VULKAN) // its loads and stores keep every bit
        return vet_allow_rounded(trial, a);
    return or_flushed(trial, a);
}

TEST("denormal-add", "r = a + b;", .inputs = denormals, .test.needs = VET_CAN_DENORMALS) {
    return vet_allow_rounded(trial, a + b);
}

TEST("denormal-compare", comparisons, .inputs = denormals, .test.needs = VET_CAN_DENORMALS) {
    return compared(trial, a, b);
}

static operands tiny_factors(uint64_t bits) {
    float a = significand_from(bits) * 0x1p-70F;
    float b = significand_from(bits >> 24) * 0x1p-65F;
    return (operands){a, b};
}

TEST("denormal-result", "r = a * b;", .inputs = tiny_factors) {
    return or_flushed(trial, a * b);
}

static operands denormal_and_large(uint64_t bits) {
    return (operands){denormal_from(bits), 0x1p60F};
}

TEST("denormal-input", "r = a * b;", .inputs = denormal_and_large) {
    return or_flushed(trial, a * b);
}

static operands zeros(uint64_t bits) {
    return (operands){signed_by(bits, 0, 0), signed_by(bits, 1, 0)};
}

TEST("zero-compare", comparisons, .inputs = zeros) {
    return compared(trial, a, b);
}

// Vulkan may ignore the sign of zero and infinities unless a shader declares
// SignedZeroInfNanPreserve, which GLSL cannot.
#define KEPT .test.scope = in_c_and_opengl

TEST("zero-negate", "r = -a;", .inputs = zeros, KEPT) {
    return with_sign(trial, -a);
}

static operands negative_zeros(uint64_t bits) {
    return (operands){-0.0F, -0.0F};
}

TEST("zero-add", "r = a + b;", .inputs = negative_zeros, KEPT) {
    return with_sign(trial, a + b);
}

static operands number_and_zero(uint64_t bits) {
    return (operands){signed_by(bits, 40, significand_from(bits)), signed_by(bits, 41, 0)};
}

TEST("zero-multiply", "r = a * b;", .inputs = number_and_zero, KEPT) {
    return with_sign(trial, a * b);
}

TEST("zero-divide", "r = a / b;", .inputs = number_and_zero, .test.needs = VET_CAN_IEEE) {
    return vet_allow_rounded(trial, a / b);
}

static operands huge_factors(uint64_t bits) {
    return (operands){signed_by(bits, 40, significand_from(bits) * 0x1p100F), 0x1p40F};
}

TEST("infinity-overflow", "r = a * b;", .inputs = huge_factors, KEPT, .infinities = true) {
    return vet_allow_rounded(trial, a * b);
}

static operands infinity_and_number(uint64_t bits) {
    float a = signed_by(bits, 40, INFINITY);
    float b = signed_by(bits, 41, significand_from(bits) * 0x1p100F);
    return (operands){a, b};
}

TEST("infinity-add", "r = a + b;", .inputs = infinity_and_number, KEPT, .infinities = true) {
    return vet_allow_rounded(trial, a + b);
}

TEST("infinity-multiply", "r = a * b;", .inputs = infinity_and_number, KEPT, .infinities = true) {
    return vet_allow_rounded(trial, a * b);
}

static operands either_infinite(uint64_t bits) {
    float a = signed_by(bits, 0, bits & 4 ? INFINITY : FLT_MAX);
    float b = signed_by(bits, 1, bits & 8 ? INFINITY : FLT_MAX);
    return (operands){a, b};
}

TEST("infinity-compare", comparisons, .inputs = either_infinite, KEPT, .infinities = true) {
    return compared(trial, a, b);
}

TEST("isinf", "r = isinf(a) ? 1.0f : 0.0f;", .inputs = either_infinite, KEPT, .infinities = true) {
    return vet_allow_rounded(trial, isinf(a) != 0);
}

static operands specials(uint64_t bits) {
    return (operands){special_from(bits), special_from(bits >> 8)};
}

TEST("isnan", "r = isnan(a) ? 1.0f : 0.0f;", .inputs = specials, .test.needs = VET_CAN_IEEE) {
    return vet_allow_rounded(trial, isnan(a) != 0);
}

TEST("nan-subtract", "r = a - b;", .inputs = specials, .test.needs = VET_CAN_IEEE) {
    return vet_allow_rounded(trial, a - b);
}

TEST("nan-multiply", "r = a * b;", .inputs = specials, .test.needs = VET_CAN_IEEE) {
    return vet_allow_rounded(trial, a * b);
}

TEST("nan-compare", comparisons, .inputs = specials, .test.needs = VET_CAN_IEEE) {
    return compared(trial, a, b);
}

static operands cancelling(uint64_t bits) {
    float a = significand_from(bits);
    float b = significand_from(bits >> 24);
    return (operands){a, b, -(a * b)};
}

TEST("contraction", "r = a * b + c;", .inputs = cancelling, .test.program = VET_OWN_PROGRAM) {
    vet_allowed unfused = after_rounding(trial, a * b, c);
    if (unfused.other != unfused.low) // the fused result lies between the two
        return vet_allow_real(a * b + c, unfused.low, unfused.other);
    vet_allowed fused = vet_allow_rounded(trial, a * b + c);
    fused.has_other = true;
    fused.other = unfused.low;
    return fused;
}

static const char *const on_precise[VET_SPECS] = {
    [VET_CPP] = "[basic.fundamental], with IEC 60559",
    [VET_CUDA] = "Intrinsic Functions",
    [VET_OPENCL] = "Floating-point Macros and Pragmas",
    [VET_VULKAN] = "Evaluation of Expressions",
    [VET_GLSL] = "The Precise Qualifier",
};

// The functions that these call are in kernels/conformance/precise.kernel.
#define PRECISE .test.scope = in_gpu_apis_but_wgsl, .test.modern = true, .test.clauses = on_precise

TEST("precise-multiply-add", "r = precise_multiply_add(a, b, c);", .inputs = cancelling, PRECISE) {
    return after_rounding(trial, a * b, c);
}

static operands absorbing(uint64_t bits) {
    return (operands){significand_from(bits) * 0x1p20F, significand_from(bits >> 24)};
}

TEST("precise-order", "r = precise_add_subtract(a, b);", .inputs = absorbing, PRECISE) {
    return after_rounding(trial, a + b, -a);
}
