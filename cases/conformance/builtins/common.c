// The common functions of OpenCL C and GLSL, and GLSL's trigonometric and exponential ones. Those
// that the math topic has are taken from it, with its order of arguments.
#include "builtin.h"

#include "cases/conformance/formulas.h"

#include <float.h>

static void scale_by(const builtin_call *call, math_claim *claim, long double factor) {
    const bool wide = false;
    claim->exact = call->a * factor;
    claim->formula = MULTIPLY(point(call->a), interval_rounded(wide, point(factor)));
}

static void to_radians(const builtin_call *call, math_claim *claim) {
    scale_by(call, claim, M_PIl / 180);
}

static void to_degrees(const builtin_call *call, math_claim *claim) {
    scale_by(call, claim, 180 / M_PIl);
}

static whole whole_clamp(const builtin_call *call) {
    return VET_MIN(VET_MAX(call->i, call->j), call->k);
}

static whole whole_sign(const builtin_call *call) {
    return VET_ORDER(call->i, 0);
}

// A zero keeps its sign, and a NaN gives 0.
static long double opencl_sign(long double x) {
    if (isnan(x))
        return 0;
    return x == 0 ? x : copysignl(1, x);
}

// The two forms of a function: with vectors throughout, and with some arguments as scalars.
#define AND_WITH_SCALARS(name, prototype, with_scalars, ...)                                       \
    {name, prototype, __VA_ARGS__}, {                                                              \
        name, with_scalars, __VA_ARGS__, .widths = VECTORS                                         \
    }

#define MIN_MAX_CLAMP(integers)                                                                    \
    AND_WITH_SCALARS("min", "Tn = Tn Tn", "Tn = Tn T", REALS, {"min"}),                            \
        AND_WITH_SCALARS("min", "Tn = Tn Tn", "Tn = Tn T", integers, {.whole = vet_call_smaller}), \
        AND_WITH_SCALARS("max", "Tn = Tn Tn", "Tn = Tn T", REALS, {"max"}),                        \
        AND_WITH_SCALARS("max", "Tn = Tn Tn", "Tn = Tn T", integers, {.whole = vet_call_larger}),  \
        AND_WITH_SCALARS("clamp", "Tn = Tn Tn Tn", "Tn = Tn T T", REALS, {"clamp"}),               \
        AND_WITH_SCALARS("clamp", "Tn = Tn Tn Tn", "Tn = Tn T T", integers,                        \
                         {.whole = whole_clamp}, .flags = ASCENDING)

#define STEPS_AND_MIX                                                                              \
    AND_WITH_SCALARS("step", "Tn = Tn Tn", "Tn = T Tn", REALS, {"step"}),                          \
        AND_WITH_SCALARS("smoothstep", "Tn = Tn Tn Tn", "Tn = Tn T T", REALS, {"smoothstep"},      \
                         .code = "r = smoothstep(b, c, a);"),                                      \
        AND_WITH_SCALARS("mix", "Tn = Tn Tn Tn", "Tn = Tn Tn T", REALS, {"mix"})

const builtin vet_opencl_common[] = {
    MIN_MAX_CLAMP(INTEGERS),
    STEPS_AND_MIX,
    {"degrees", "Tn = Tn", REALS, {.real = to_degrees, .bound = BOTH(2)}},
    {"radians", "Tn = Tn", REALS, {.real = to_radians, .bound = BOTH(2)}},
    {"sign", "Tn = Tn", REALS, {.of1 = opencl_sign}, .flags = SIGNED_ZEROS},
    {0},
};

const builtin vet_glsl_trigonometry[] = {
    {"radians", "Tn = Tn", FLOATS, {.real = to_radians, .bound = BOTH(FORMULA)}},
    {"degrees", "Tn = Tn", FLOATS, {.real = to_degrees, .bound = BOTH(FORMULA)}},
    {"sin", "Tn = Tn", FLOATS, {"sin"}},
    {"cos", "Tn = Tn", FLOATS, {"cos"}},
    {"tan", "Tn = Tn", FLOATS, {"tan"}},
    {"asin", "Tn = Tn", FLOATS, {"asin"}},
    {"acos", "Tn = Tn", FLOATS, {"acos"}},
    {"atan", "Tn = Tn", FLOATS, {"atan"}},
    {"atan", "Tn = Tn Tn", FLOATS, {"atan2"}},
    {"sinh", "Tn = Tn", FLOATS, {"sinh"}},
    {"cosh", "Tn = Tn", FLOATS, {"cosh"}},
    {"tanh", "Tn = Tn", FLOATS, {"tanh"}},
    {"asinh", "Tn = Tn", FLOATS, {"asinh"}},
    {"acosh", "Tn = Tn", FLOATS, {"acosh"}},
    {"atanh", "Tn = Tn", FLOATS, {"atanh"}},
    {0},
};

const builtin vet_glsl_exponential[] = {
    {"pow", "Tn = Tn Tn", FLOATS, {"pow"}},
    {"exp", "Tn = Tn", FLOATS, {"exp"}},
    {"log", "Tn = Tn", FLOATS, {"log"}},
    {"exp2", "Tn = Tn", FLOATS, {"exp2"}},
    {"log2", "Tn = Tn", FLOATS, {"log2"}},
    {"sqrt", "Tn = Tn", REALS, {"sqrt"}},
    {"inversesqrt", "Tn = Tn", REALS, {"inversesqrt"}},
    {0},
};

// A tie may go either way.
static void round_either_way(const builtin_call *call, math_claim *claim) {
    bool tie = fabsl(call->a - truncl(call->a)) == 0.5L;
    claim->exact = tie ? call->a : roundl(call->a);
    claim->tolerance = tie ? 0.5L : 0;
}

static whole chosen(const builtin_call *call) {
    return call->k ? call->j : call->i;
}

// The kernel makes its arguments from bits, which gives no NaN for certain, and an infinity only in
// desktop OpenGL. Vulkan may also assume that there are none.
static vet_allowed is_special(const builtin_call *call, bool of_infinity) {
    const vet_api *api = &call->trial->api;
    if (isinf(call->a) && api->spec == VET_GLSL && !api->es)
        return vet_allow_word(of_infinity);
    return isfinite(call->a) ? vet_allow_word(false) : vet_allow_anything();
}

static vet_allowed is_nan(const builtin_call *call) {
    return is_special(call, false);
}

static vet_allowed is_infinite(const builtin_call *call) {
    return is_special(call, true);
}

// Only a denormal result is rounded, and that may go either way.
static void scaled_exactly(const builtin_call *call, math_claim *claim) {
    claim->exact = vet_scaled(call->a, call->b);
    if (fabsl(claim->exact) < (claim->wide ? DBL_MIN : FLT_MIN))
        claim->bound = 1;
}

// GLSL defines no infinite result, and an exponent only as far as its type's go.
static void keep_product_finite(builtin_call *call, uint64_t random) {
    int most = call->overload->type == VET_DOUBLE ? DBL_MAX_EXP : FLT_MAX_EXP;
    call->b = fmodl(call->b, most - 1);
    if (isnormal(call->a) && ilogbl(call->a) + call->b >= most)
        call->b = -call->b;
}

static void make_normal_bits(builtin_call *call, uint64_t random) {
    const uint32_t top_exponent_bit = 1U << 30, next_exponent_bit = 1U << 29;
    uint32_t bits = (uint32_t)random;
    call->a = bits & top_exponent_bit ? bits & ~next_exponent_bit : bits | next_exponent_bit;
}

const builtin vet_glsl_common[] = {
    {"abs", "Tn = Tn", REALS, {"abs"}},
    {"abs", "Tn = Tn", INTS, {.whole = vet_call_absolute}},
    {"sign", "Tn = Tn", REALS, {"sign"}},
    {"sign", "Tn = Tn", INTS, {.whole = whole_sign}},
    {"floor", "Tn = Tn", REALS, {"floor"}},
    {"trunc", "Tn = Tn", REALS, {"trunc"}},
    {"round", "Tn = Tn", REALS, {.real = round_either_way, .bound = BOTH(TOLERANCE)}},
    {"roundEven", "Tn = Tn", REALS, {"round-even"}},
    {"ceil", "Tn = Tn", REALS, {"ceil"}},
    {"fract", "Tn = Tn", REALS, {"fract"}},
    AND_WITH_SCALARS("mod", "Tn = Tn Tn", "Tn = Tn T", REALS, {"mod"}),
    {"modf", "Tn Tn = Tn", REALS, {.of1 = vet_fraction_of}, {"trunc"}},
    MIN_MAX_CLAMP(WORDS),
    STEPS_AND_MIX,
    {"mix", "Tn = Tn Tn booln", REALS, {.whole = chosen}, .flags = MODERATE},
    {"mix", "Tn = Tn Tn booln", WORDS, {.whole = chosen}, .glsl = 450},
    {"mix", "booln = booln booln booln", UINTS, {.whole = chosen}, .glsl = 450},
    {"isnan", "booln = Tn", REALS, {.allow = is_nan}},
    {"isinf", "booln = Tn", REALS, {.allow = is_infinite}},
    {"floatBitsToInt", "intn = Tn", FLOATS, {.whole = vet_call_first}},
    {"floatBitsToUint", "uintn = Tn", FLOATS, {.whole = vet_call_first}},
    {"intBitsToFloat", "floatn = Tn", INTS, {.whole = vet_call_first}, .adjust = make_normal_bits},
    {"uintBitsToFloat",
     "floatn = Tn",
     UINTS,
     {.whole = vet_call_first},
     .adjust = make_normal_bits},
    {"fma", "Tn = Tn Tn Tn", REALS, {"fma"}, .flags = MODERN},
    {"frexp", "Tn intn = Tn", REALS, {.of1 = vet_significand_of}, {.whole = vet_call_exponent}},
    {"ldexp", "Tn = Tn intn", REALS, {.real = scaled_exactly}, .adjust = keep_product_finite},
    {0},
};
