// OpenCL C's math functions, with the bounds of "Relative Error as ULPs" for floats and doubles and
// the results that "Edge Case Behavior" prescribes. Those that the math topic has are taken from
// it.
#include "builtin.h"

#include <float.h>

static long double acos_pi(long double x) {
    return acosl(x) / M_PIl;
}

static long double asin_pi(long double x) {
    return asinl(x) / M_PIl;
}

static long double atan_pi(long double x) {
    return atanl(x) / M_PIl;
}

static long double atan2_pi(long double y, long double x) {
    return atan2l(y, x) / M_PIl;
}

// The argument is reduced exactly before it meets pi.
static long double sin_pi(long double x) {
    long double turn = remainderl(x, 2);
    if (turn == truncl(turn))
        return copysignl(0, x);
    long double folded = fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn;
    return sinl(M_PIl * folded);
}

static long double cos_pi(long double x) {
    return sin_pi(0.5L - fabsl(remainderl(x, 2)));
}

static long double tan_pi(long double x) {
    return sin_pi(x) / cos_pi(x);
}

static long double positive_power(long double x, long double y) {
    bool indeterminate = ((x == 0 || isinf(x)) && y == 0) || (x == 1 && isinf(y));
    if (x < 0 || isnan(x) || isnan(y) || indeterminate)
        return NAN;
    return powl(fabsl(x), y);
}

// Whole powers of two are taken out first, since they would multiply the error of 1 / n.
static long double nth_root(long double x, long double n) {
    bool odd = fmodl(n, 2) != 0;
    if (n == 0 || (x < 0 && !odd))
        return NAN;
    int64_t twos = isnormal(x) ? ilogbl(x) / (int64_t)n : 0;
    long double rest = ldexpl(fabsl(x), (int)(-twos * (int64_t)n));
    long double size = ldexpl(powl(rest, 1 / n), (int)twos);
    return odd ? copysignl(size, x) : size;
}

long double vet_scaled(long double x, long double exponent) {
    return ldexpl(x, (int)exponent);
}

static long double larger_magnitude(long double x, long double y) {
    if (fabsl(x) > fabsl(y))
        return x;
    return fabsl(y) > fabsl(x) ? y : fmaxl(x, y);
}

static long double smaller_magnitude(long double x, long double y) {
    if (fabsl(x) < fabsl(y))
        return x;
    return fabsl(y) < fabsl(x) ? y : fminl(x, y);
}

static long double not_a_number(long double code) {
    return NAN;
}

long double vet_fraction_of(long double x) {
    long double integer;
    return modfl(x, &integer);
}

long double vet_significand_of(long double x) {
    int exponent;
    return frexpl(x, &exponent);
}

whole vet_call_exponent(const builtin_call *call) {
    return isnormal(call->a) ? ilogbl(call->a) + 1 : 0;
}

static void fraction_below_one(const builtin_call *call, math_claim *claim) {
    long double below_one = 1 - (claim->wide ? DBL_EPSILON : FLT_EPSILON) / 2.0L;
    if (call->a == 0 || isinf(call->a))
        claim->exact = copysignl(0, call->a);
    else
        claim->exact = isnan(call->a) ? NAN : fminl(call->a - floorl(call->a), below_one);
    claim->formula = interval_rounded(claim->wide, point(claim->exact));
}

static void next_number(const builtin_call *call, math_claim *claim) {
    long double least = claim->wide ? DBL_MIN : FLT_MIN;
    claim->exact = claim->wide ? nextafter((double)call->a, (double)call->b)
                               : nextafterf((float)call->a, (float)call->b);
    if (!vet_math_keeps_denormals(claim) && fabsl(claim->exact) < least)
        claim->bound = NO_BOUND; // it may step over the denormals
}

// FP_ILOGB0 is INT_MIN or -INT_MAX, and FP_ILOGBNAN is INT_MAX or INT_MIN.
static vet_allowed integer_logarithm(const builtin_call *call) {
    const uint64_t int_min = (uint32_t)INT32_MIN;
    if (!vet_call_is_defined(call))
        return vet_allow_anything();
    if (call->a == 0)
        return vet_allow_range(int_min, int_min + 1);
    if (isnan(call->a))
        return vet_allow_range(INT32_MAX, int_min);
    return vet_call_allow_whole(call, isinf(call->a) ? INT32_MAX : ilogbl(call->a));
}

// Its error is not bounded, but its zeros and infinities are prescribed.
static void log_gamma(const builtin_call *call, math_claim *claim) {
    int sign;
    claim->exact = lgammal_r(call->a, &sign);
    if (claim->exact == 0 || !isfinite(claim->exact))
        claim->bound = CORRECT;
}

static vet_allowed gamma_sign(const builtin_call *call) {
    int sign;
    lgammal_r(call->a, &sign);
    bool pole = call->a <= 0 && call->a == truncl(call->a);
    if (!isfinite(call->a) || !vet_call_is_defined(call))
        return vet_allow_anything();
    return vet_call_allow_whole(call, pole ? 0 : sign);
}

// The low seven bits of the quotient, with its sign.
static whole low_quotient(const builtin_call *call) {
    enum { QUOTIENTS = 128 };
    long double divisor = fabsl(call->b);
    long double rest = fmodl(fabsl(call->a), QUOTIENTS * divisor);
    if (isnan(rest) || isinf(divisor))
        return 0;
    whole quotient = lrintl((rest - remainderl(rest, divisor)) / divisor) % QUOTIENTS;
    return !signbit(call->a) == !signbit(call->b) ? quotient : -quotient;
}

// With one rounding or with two.
static void multiply_add(const builtin_call *call, math_claim *claim) {
    claim->exact = fmal(call->a, call->b, call->c);
    long double unfused = (float)((float)(call->a * call->b) + call->c);
    claim->tolerance =
        fmaxl(fabsl(unfused - claim->exact), fabsl((float)claim->exact - claim->exact));
}

#define OF_ONE "Tn = Tn", REALS
#define OF_TWO "Tn = Tn Tn", REALS
#define WITH_INTEGER "Tn = Tn intn", REALS
#define ULP(ulps) .bound = BOTH(ulps)
// The embedded profile allows 4.
#define ULP_UNLESS_EMBEDDED(ulps) .bound = {ulps, ulps, .embedded = 4}

// Long vectors of doubles have a test of their own, since a driver hangs in them.
#define REMAINDER(name, prototype, ...)                                                            \
    {name, prototype, FLOATS, __VA_ARGS__}, {                                                      \
        name, prototype, DOUBLES, __VA_ARGS__, .widths = UP_TO_FOUR                                \
    }
#define LONG_REMAINDER(prototype, ...)                                                             \
    {                                                                                              \
        "remainders-of-long-vectors", prototype, DOUBLES, __VA_ARGS__,                             \
            .widths = ONLY(8) | ONLY(16), .flags = MAY_HANG                                        \
    }

static const char remquo_code[] =
    "r = remquo(a, b, &s);\n"
    "s %= 128;";

const builtin vet_opencl_remainders[] = {
    LONG_REMAINDER("Tn = Tn Tn", {.of2 = fmodl}, .code = "r = fmod(a, b);"),
    LONG_REMAINDER("Tn = Tn Tn", {.of2 = remainderl}, .code = "r = remainder(a, b);"),
    LONG_REMAINDER("Tn intn = Tn Tn", {.of2 = remainderl}, {.whole = low_quotient}, remquo_code),
    {0},
};

const builtin vet_opencl_math[] = {
    {"acos", OF_ONE, {"acos"}},
    {"acosh", OF_ONE, {"acosh"}},
    {"acospi", OF_ONE, {.of1 = acos_pi, ULP(5)}},
    {"asin", OF_ONE, {"asin"}},
    {"asinh", OF_ONE, {"asinh"}},
    {"asinpi", OF_ONE, {.of1 = asin_pi, ULP(5)}},
    {"atan", OF_ONE, {"atan"}},
    {"atan2", OF_TWO, {"atan2"}},
    {"atanh", OF_ONE, {"atanh"}},
    {"atanpi", OF_ONE, {.of1 = atan_pi, ULP(5)}},
    {"atan2pi", OF_TWO, {.of2 = atan2_pi, ULP(6)}},
    {"cbrt", OF_ONE, {.of1 = cbrtl, ULP_UNLESS_EMBEDDED(2)}},
    {"ceil", OF_ONE, {"ceil"}},
    {"copysign", OF_TWO, {.of2 = copysignl}},
    {"cos", OF_ONE, {"cos"}, .flags = COSTLY},
    {"cosh", OF_ONE, {"cosh"}},
    {"cospi", OF_ONE, {.of1 = cos_pi, ULP(4)}},
    {"erfc", OF_ONE, {.of1 = erfcl, ULP(16)}},
    {"erf", OF_ONE, {.of1 = erfl, ULP(16)}},
    {"exp", OF_ONE, {"exp"}},
    {"exp2", OF_ONE, {"exp2"}},
    {"exp10", OF_ONE, {.of1 = exp10l, ULP_UNLESS_EMBEDDED(3)}},
    {"expm1", OF_ONE, {.of1 = expm1l, ULP_UNLESS_EMBEDDED(3)}},
    {"fabs", OF_ONE, {"abs"}},
    {"fdim", OF_TWO, {.of2 = fdiml, ULP(ROUNDED)}},
    {"floor", OF_ONE, {"floor"}},
    {"fma", "Tn = Tn Tn Tn", REALS, {"fma"}},
    {"fmax", OF_TWO, {.of2 = fmaxl}, .flags = ANY_ZERO},
    {"fmax", "Tn = Tn T", REALS, {.of2 = fmaxl}, .flags = ANY_ZERO, .widths = VECTORS},
    {"fmin", OF_TWO, {.of2 = fminl}, .flags = ANY_ZERO},
    {"fmin", "Tn = Tn T", REALS, {.of2 = fminl}, .flags = ANY_ZERO, .widths = VECTORS},
    REMAINDER("fmod", "Tn = Tn Tn", {.of2 = fmodl}),
    {"fract", "Tn Tn = Tn", REALS, {.real = fraction_below_one, ULP(ROUNDED)}, {"floor"}},
    {"frexp", "Tn intn = Tn", REALS, {.of1 = vet_significand_of}, {.whole = vet_call_exponent}},
    {"hypot", OF_TWO, {.of2 = hypotl, ULP(4)}},
    {"ilogb", "intn = Tn", REALS, {.allow = integer_logarithm}},
    {"ldexp", WITH_INTEGER, {.of2 = vet_scaled, ULP(ROUNDED)}},
    {"ldexp", "Tn = Tn int", REALS, {.of2 = vet_scaled, ULP(ROUNDED)}, .widths = VECTORS},
    {"lgamma", OF_ONE, {.real = log_gamma, ULP(NO_BOUND)}, .flags = COSTLY},
    {"lgamma_r",
     "Tn intn = Tn",
     REALS,
     {.real = log_gamma, ULP(NO_BOUND)},
     {.allow = gamma_sign},
     .flags = COSTLY},
    {"log", OF_ONE, {"log"}},
    {"log2", OF_ONE, {"log2"}},
    {"log10", OF_ONE, {.of1 = log10l, ULP_UNLESS_EMBEDDED(3)}},
    {"log1p", OF_ONE, {.of1 = log1pl, ULP_UNLESS_EMBEDDED(2)}},
    {"logb", OF_ONE, {.of1 = logbl}},
    {"mad",
     "Tn = Tn Tn Tn",
     REALS,
     {.real = multiply_add, .bound = {TOLERANCE, NO_BOUND, .embedded = NO_BOUND}},
     .flags = MODERATE},
    {"maxmag", OF_TWO, {.of2 = larger_magnitude}, .flags = ANY_ZERO},
    {"minmag", OF_TWO, {.of2 = smaller_magnitude}, .flags = ANY_ZERO},
    {"modf", "Tn Tn = Tn", REALS, {.of1 = vet_fraction_of}, {"trunc"}},
    {"nan", "Tn = Un", REALS, {.of1 = not_a_number}},
    {"nextafter", OF_TWO, {.real = next_number}},
    {"pow", OF_TWO, {"pow"}},
    {"pown", WITH_INTEGER, {.of2 = powl, ULP(16)}},
    {"powr", OF_TWO, {.of2 = positive_power, ULP(16)}},
    REMAINDER("remainder", "Tn = Tn Tn", {.of2 = remainderl}),
    REMAINDER("remquo", "Tn intn = Tn Tn", {.of2 = remainderl}, {.whole = low_quotient},
              remquo_code),
    {"rint", OF_ONE, {"round-even"}},
    {"rootn", WITH_INTEGER, {.of2 = nth_root, ULP(16)}},
    {"round", OF_ONE, {.of1 = roundl}},
    {"rsqrt", OF_ONE, {"inversesqrt"}},
    {"sin", OF_ONE, {"sin"}, .flags = COSTLY},
    {"sincos", "Tn Tn = Tn", REALS, {"sin"}, {"cos"}, .flags = COSTLY},
    {"sinh", OF_ONE, {"sinh"}},
    {"sinpi", OF_ONE, {.of1 = sin_pi, ULP(4)}},
    {"sqrt", OF_ONE, {"sqrt"}},
    {"tan", OF_ONE, {"tan"}, .flags = COSTLY},
    {"tanh", OF_ONE, {"tanh"}},
    {"tanpi", OF_ONE, {.of1 = tan_pi, ULP(6)}},
    {"tgamma", OF_ONE, {.of1 = tgammal, ULP(16)}, .flags = COSTLY},
    {"trunc", OF_ONE, {"trunc"}},
    {0},
};

static long double quotient(long double x, long double y) {
    return x / y;
}

static long double reciprocal(long double x) {
    return 1 / x;
}

long double vet_inverse_root(long double x) {
    return 1 / sqrtl(x);
}

// half_sin, half_cos and half_tan take angles up to 2^16.
static void limit_angle(builtin_call *call, uint64_t random) {
    call->a = fmodl(call->a, 0x1p16L);
}

#define NATIVE(name, prototype, reference)                                                         \
    { "native_" name, prototype, FLOATS, {reference, ULP(NO_BOUND)}, .flags = MAY_FLUSH }
#define REDUCED(name, prototype, reference)                                                        \
    {"half_" name, prototype, FLOATS, {reference, ULP(8192)}, .flags = MAY_FLUSH},                 \
        NATIVE(name, prototype, reference)
#define REDUCED_WAVE(name, reference)                                                              \
    {"half_" name,         "Tn = Tn", FLOATS, {reference, ULP(8192)}, .flags = MAY_FLUSH | COSTLY, \
     .adjust = limit_angle},                                                                       \
        NATIVE(name, "Tn = Tn", reference)

const builtin vet_opencl_reduced[] = {
    REDUCED_WAVE("cos", .of1 = cosl),
    REDUCED("divide", "Tn = Tn Tn", .of2 = quotient),
    REDUCED("exp", "Tn = Tn", .of1 = expl),
    REDUCED("exp2", "Tn = Tn", .of1 = exp2l),
    REDUCED("exp10", "Tn = Tn", .of1 = exp10l),
    REDUCED("log", "Tn = Tn", .of1 = logl),
    REDUCED("log2", "Tn = Tn", .of1 = log2l),
    REDUCED("log10", "Tn = Tn", .of1 = log10l),
    REDUCED("powr", "Tn = Tn Tn", .of2 = positive_power),
    REDUCED("recip", "Tn = Tn", .of1 = reciprocal),
    REDUCED("rsqrt", "Tn = Tn", .of1 = vet_inverse_root),
    REDUCED_WAVE("sin", .of1 = sinl),
    REDUCED("sqrt", "Tn = Tn", .of1 = sqrtl),
    REDUCED_WAVE("tan", .of1 = tanl),
    {0},
};
