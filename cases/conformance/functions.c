// The built-in functions of real numbers: each one's code, error bounds and exact value.
//
// OpenCL's bounds are those of "Relative Error as ULPs" for the full profile, CUDA's those of the
// guide's "Mathematical Functions", and the formulas those of Vulkan's "Precision of Individual
// Operations", which GLSL's "Range and Precision" shares where it has any. WGSL's "Floating Point
// Accuracy" has the same formulas, but for what a row adds.
#include "formulas.h"
#include "function.h"

#define MATH_FAMILY                                                                                \
    .topic = "math", .plan = vet_math_plan, .allowed = vet_math_allowed,                           \
    .describe = vet_math_describe, .plainly_right = vet_math_plainly_right,                        \
    .clauses = {                                                                                   \
        [VET_CPP] = "[cmath], with IEC 60559 for arithmetic",                                      \
        [VET_CUDA] = "Mathematical Functions",                                                     \
        [VET_OPENCL] = "Relative Error as ULPs",                                                   \
        [VET_VULKAN] = "Precision of Individual Operations",                                       \
        [VET_WGSL] = "Floating Point Accuracy",                                                    \
        [VET_GLSL] = "Range and Precision",                                                        \
    }

vet_family vet_math_f64_tests = {MATH_FAMILY, .suffix = "-f64",
                                 .applies = vet_math_applies_to_doubles};
vet_family vet_math_tests = {MATH_FAMILY, .twin = &vet_math_f64_tests,
                             .applies = vet_math_applies_to_floats};

#define A point(a)
#define B point(b)
#define C point(c)

// Correctly rounded, but for the freedom that shaders have.
#define ARITHMETIC                                                                                 \
    {                                                                                              \
        [VET_CPP] = BOTH(ROUNDED), [VET_CUDA] = BOTH(ROUNDED), [VET_OPENCL] = BOTH(ROUNDED),       \
        [VET_VULKAN] = BOTH(FORMULA), [VET_GLSL] = BOTH(FORMULA), [VET_WGSL] = {FORMULA},          \
    }

// OpenCL lets a division of floats err.
#define DIVISION                                                                                   \
    {                                                                                              \
        [VET_CPP] = BOTH(ROUNDED), [VET_CUDA] = BOTH(ROUNDED),                                     \
        [VET_OPENCL] = {2.5F, ROUNDED, .embedded = 3}, [VET_VULKAN] = BOTH(FORMULA),               \
        [VET_GLSL] = BOTH(FORMULA), [VET_WGSL] = {FORMULA},                                        \
    }

// For a function whose value is always a number of its type.
#define EXACT                                                                                      \
    {                                                                                              \
        [VET_CPP] = BOTH(CORRECT), [VET_CUDA] = BOTH(CORRECT), [VET_OPENCL] = BOTH(CORRECT),       \
        [VET_VULKAN] = BOTH(FORMULA), [VET_GLSL] = BOTH(FORMULA), [VET_WGSL] = {FORMULA},          \
    }

FUNCTION("add", "r = a + b;", .inputs = 2, .bounds = ARITHMETIC) {
    INHERITS(ADD(A, B));
    return a + b;
}

FUNCTION("subtract", "r = a - b;", .inputs = 2, .bounds = ARITHMETIC) {
    INHERITS(SUBTRACT(A, B));
    return a - b;
}

FUNCTION("multiply", "r = a * b;", .inputs = 2, .bounds = ARITHMETIC) {
    INHERITS(MULTIPLY(A, B));
    return a * b;
}

FUNCTION("divide", "r = a / b;", .inputs = 2, .bounds = DIVISION) {
    INHERITS(DIVIDE(A, B));
    return a / b;
}

static double inverse(double x) {
    return 1 / x;
}

FUNCTION("reciprocal", "r = real(1.0f) / a;", .inputs = 1, .quick = inverse, .bounds = DIVISION) {
    INHERITS(DIVIDE(ONE, A));
    return 1 / a;
}

FUNCTION("fma", "r = fma(a, b, c);", .inputs = 3, .test.modern = true, .bounds = ARITHMETIC) {
    INHERITS(interval_hull(ADD(MULTIPLY(A, B), C), interval_rounded(wide, point(fmal(a, b, c)))));
    return fmal(a, b, c);
}

FUNCTION("sqrt", "r = sqrt(a);", .inputs = 1, .quick = sqrt,
         .bounds = {[VET_CPP] = BOTH(ROUNDED),
                    [VET_CUDA] = BOTH(ROUNDED),
                    [VET_OPENCL] = {3, ROUNDED, .embedded = 4},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(SQRT(A));
    return sqrtl(a);
}

static double inverse_root(double x) {
    return 1 / sqrt(x);
}

FUNCTION("inversesqrt", "r = inversesqrt(a);", .inputs = 1, .quick = inverse_root,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {2, 1},
                    [VET_OPENCL] = {2, 2, .embedded = 4},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_inversesqrt(wide, A));
    return 1 / sqrtl(a);
}

// In OpenCL the prelude's fast functions are the ordinary ones, which in the embedded profile may
// err by more than the formulas.
FUNCTION("fast-reciprocal", "r = fast_reciprocal(a);", .inputs = 1, .quick = inverse,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {FORMULA, FORMULA, .embedded = 3},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(DIVIDE(ONE, A));
    return 1 / a;
}

FUNCTION("fast-sqrt", "r = fast_sqrt(a);", .inputs = 1, .quick = sqrt,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {FORMULA, FORMULA, .embedded = 4},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(SQRT(A));
    return sqrtl(a);
}

FUNCTION("exp", "r = exp(a);", .inputs = 1, .quick = exp,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {2, 1},
                    [VET_OPENCL] = {3, 3, .embedded = 4},
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {FORMULA, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_exp(A, expl));
    return expl(a);
}

FUNCTION("exp2", "r = exp2(a);", .inputs = 1, .quick = exp2,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {2, 1},
                    [VET_OPENCL] = {3, 3, .embedded = 4},
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {FORMULA, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_exp(A, exp2l));
    return exp2l(a);
}

FUNCTION("log", "r = log(a);", .inputs = 1, .quick = log,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = BOTH(1),
                    [VET_OPENCL] = {3, 3, .embedded = 4},
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {FORMULA, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_log(A, logl));
    return logl(a);
}

FUNCTION("log2", "r = log2(a);", .inputs = 1, .quick = log2,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = BOTH(1),
                    [VET_OPENCL] = {3, 3, .embedded = 4},
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {FORMULA, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_log(A, log2l));
    return log2l(a);
}

FUNCTION("pow", "r = pow(a, b);", .inputs = 2,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {4, 2, .nvrtc_11 = 9},
                    [VET_OPENCL] = BOTH(16),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {FORMULA, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_exp(MULTIPLY(B, interval_log(A, log2l)), exp2l));
    return powl(a, b);
}

FUNCTION("sin", "r = sin(a);", .inputs = 1, .quick = sin,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = BOTH(2),
                    [VET_OPENCL] = BOTH(4),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(formula_wave(a, sinl));
    return sinl(a);
}

FUNCTION("cos", "r = cos(a);", .inputs = 1, .quick = cos,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = BOTH(2),
                    [VET_OPENCL] = BOTH(4),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(formula_wave(a, cosl));
    return cosl(a);
}

FUNCTION("tan", "r = tan(a);", .inputs = 1, .quick = tan,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {4, 2},
                    [VET_OPENCL] = BOTH(5),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(DIVIDE(formula_wave(a, sinl), formula_wave(a, cosl)));
    return tanl(a);
}

FUNCTION("asin", "r = asin(a);", .inputs = 1, .quick = asin,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {2, 2, .nvrtc_11 = 4},
                    [VET_OPENCL] = BOTH(4),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA, .or_absolute = 6.81e-5F, .first_nonzero = true}}) {
    INHERITS(interval_atan2(A, SQRT(formula_square_plus(a, -1, 1))));
    return asinl(a);
}

FUNCTION("acos", "r = acos(a);", .inputs = 1, .quick = acos,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {2, 2, .nvrtc_11 = 4},
                    [VET_OPENCL] = BOTH(4),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA, .or_absolute = 6.77e-5F}}) {
    INHERITS(interval_atan2(SQRT(formula_square_plus(a, -1, 1)), A));
    return acosl(a);
}

FUNCTION("atan", "r = atan(a);", .inputs = 1, .quick = atan,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = BOTH(2),
                    [VET_OPENCL] = BOTH(5),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_atan2(A, ONE));
    return atanl(a);
}

FUNCTION("atan2", "r = atan2(a, b);", .inputs = 2,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {3, 2},
                    [VET_OPENCL] = BOTH(6),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA, .first_nonzero = true}}) {
    INHERITS(interval_atan2(A, B));
    return atan2l(a, b);
}

FUNCTION("sinh", "r = sinh(a);", .inputs = 1, .quick = sinh,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {3, 2},
                    [VET_OPENCL] = BOTH(4),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {FORMULA, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(formula_hyperbolic(a, -1));
    return sinhl(a);
}

FUNCTION("cosh", "r = cosh(a);", .inputs = 1, .quick = cosh,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {2, 1},
                    [VET_OPENCL] = BOTH(4),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {FORMULA, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(formula_hyperbolic(a, 1));
    return coshl(a);
}

FUNCTION("tanh", "r = tanh(a);", .inputs = 1, .quick = tanh,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {2, 1},
                    [VET_OPENCL] = BOTH(5),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {FORMULA, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA, .or_absolute = 1e-5F}}) {
    INHERITS(DIVIDE(formula_hyperbolic(a, -1), formula_hyperbolic(a, 1)));
    return tanhl(a);
}

FUNCTION("asinh", "r = asinh(a);", .inputs = 1, .quick = asinh,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = BOTH(3),
                    [VET_OPENCL] = BOTH(4),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_log(ADD(A, SQRT(formula_square_plus(a, 1, 1))), logl));
    return asinhl(a);
}

FUNCTION("acosh", "r = acosh(a);", .inputs = 1, .quick = acosh,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {4, 3},
                    [VET_OPENCL] = BOTH(4),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_log(ADD(A, SQRT(formula_square_plus(a, 1, -1))), logl));
    return acoshl(a);
}

FUNCTION("atanh", "r = atanh(a);", .inputs = 1, .quick = atanh,
         .bounds = {[VET_CPP] = BOTH(NO_BOUND),
                    [VET_CUDA] = {3, 2},
                    [VET_OPENCL] = BOTH(5),
                    [VET_VULKAN] = {FORMULA, NOT_IN_GLSL},
                    [VET_GLSL] = {NO_BOUND, NOT_IN_GLSL},
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(MULTIPLY(interval_log(DIVIDE(ADD(ONE, A), SUBTRACT(ONE, A)), logl), HALF));
    return atanhl(a);
}

FUNCTION("abs", "r = abs(a);", .inputs = 1, .flags = NO_ROUNDING, .quick = fabs, .bounds = EXACT) {
    return fabsl(a);
}

static double sign_of(double x) {
    return (x > 0) - (x < 0);
}

FUNCTION("sign", "r = sign(a);", .inputs = 1, .flags = NO_ROUNDING | FINITE_ONLY, .quick = sign_of,
         .bounds = EXACT) {
    return (a > 0) - (a < 0);
}

FUNCTION("floor", "r = floor(a);", .inputs = 1, .flags = NO_ROUNDING, .quick = floor,
         .bounds = EXACT) {
    return floorl(a);
}

FUNCTION("ceil", "r = ceil(a);", .inputs = 1, .flags = NO_ROUNDING, .quick = ceil,
         .bounds = EXACT) {
    return ceill(a);
}

FUNCTION("trunc", "r = trunc(a);", .inputs = 1, .flags = NO_ROUNDING, .quick = trunc,
         .bounds = EXACT) {
    return truncl(a);
}

FUNCTION("round-even", "r = roundEven(a);", .inputs = 1, .flags = NO_ROUNDING, .quick = rint,
         .bounds = EXACT) {
    return nearbyintl(a);
}

static double fraction(double x) {
    return x - floor(x);
}

FUNCTION("fract", "r = fract(a);", .inputs = 1, .flags = FINITE_ONLY, .quick = fraction,
         .bounds = ARITHMETIC) {
    INHERITS(SUBTRACT(A, floored(A)));
    return a - floorl(a);
}

FUNCTION("mod", "r = mod(a, b);", .inputs = 2, .flags = MODERATE,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = BOTH(FORMULA),
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(SUBTRACT(A, MULTIPLY(B, floored(DIVIDE(A, B)))));
    return a - b * floorl(a / b);
}

FUNCTION("min", "r = min(a, b);", .inputs = 2, .flags = NO_ROUNDING | FINITE_ONLY,
         .bounds = EXACT) {
    return fminl(a, b);
}

FUNCTION("max", "r = max(a, b);", .inputs = 2, .flags = NO_ROUNDING | FINITE_ONLY,
         .bounds = EXACT) {
    return fmaxl(a, b);
}

FUNCTION("clamp", "r = clamp(a, b, c);", .inputs = 3,
         .flags = NO_ROUNDING | FINITE_ONLY | ASCENDING, .bounds = EXACT) {
    return clamped(a, b, c);
}

static double saturated(double x) {
    return fmin(fmax(x, 0), 1);
}

FUNCTION("saturate", "r = saturate(a);", .inputs = 1, .flags = NO_ROUNDING | FINITE_ONLY,
         .quick = saturated, .bounds = EXACT) {
    return clamped(a, 0, 1);
}

FUNCTION("step", "r = step(a, b);", .inputs = 2, .flags = NO_ROUNDING | FINITE_ONLY,
         .bounds = EXACT) {
    return b >= a;
}

FUNCTION("mix", "r = mix(a, b, c);", .inputs = 3, .flags = MODERATE | WEIGHTED, .tolerance = 1e-3L,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {TOLERANCE, NO_BOUND, .embedded = NO_BOUND},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(formula_mix(wide, A, B, C));
    return a * (1 - c) + b * c;
}

FUNCTION("smoothstep", "r = smoothstep(b, c, a);", .inputs = 3, .flags = MODERATE | ASCENDING,
         .tolerance = 1e-5L,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {TOLERANCE, NO_BOUND, .embedded = NO_BOUND},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(formula_smoothstep(wide, A, B, C));
    long double t = clamped((a - b) / (c - b), 0, 1);
    return t * t * (3 - 2 * t);
}

static long double dot(const long double *u, const long double *v) {
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

FUNCTION("dot", "r = dot(u, v);", .inputs = 6, .flags = MODERATE, .scaled_tolerance = 5,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {TOLERANCE, TOLERANCE, .embedded = NO_BOUND},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(formula_dot(wide, u, v, 3));
    return dot(u, v);
}

FUNCTION("cross", "r = cross(u, v).x;", .inputs = 6, .flags = MODERATE, .scaled_tolerance = 3,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {TOLERANCE, TOLERANCE, .embedded = NO_BOUND},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(SUBTRACT(MULTIPLY(point(u[1]), point(v[2])), MULTIPLY(point(u[2]), point(v[1]))));
    return u[1] * v[2] - u[2] * v[1];
}

FUNCTION("length", "r = length(u);", .inputs = 3, .flags = MODERATE,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {4.25F, 8.5F, .embedded = NO_BOUND},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(SQRT(formula_dot(wide, u, u, 3)));
    return sqrtl(dot(u, u));
}

FUNCTION("distance", "r = distance(u, v);", .inputs = 6, .flags = MODERATE,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {8.5F, 11.5F, .embedded = NO_BOUND},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(formula_distance(wide, u, v, 3));
    const long double between[3] = {u[0] - v[0], u[1] - v[1], u[2] - v[2]};
    return sqrtl(dot(between, between));
}

FUNCTION("normalize", "r = normalize(u).y;", .inputs = 3, .flags = MODERATE,
         .bounds = {[VET_CPP] = BOTH(FORMULA),
                    [VET_CUDA] = BOTH(FORMULA),
                    [VET_OPENCL] = {5, 7.5F, .embedded = NO_BOUND},
                    [VET_VULKAN] = BOTH(FORMULA),
                    [VET_GLSL] = BOTH(FORMULA),
                    [VET_WGSL] = {FORMULA}}) {
    INHERITS(interval_hull(MULTIPLY(B, interval_inversesqrt(wide, formula_dot(wide, u, u, 3))),
                           DIVIDE(B, SQRT(formula_dot(wide, u, u, 3)))));
    return u[1] / sqrtl(dot(u, u));
}
