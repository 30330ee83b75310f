// The geometric functions of OpenCL C and GLSL, and GLSL's matrix functions.
#include "builtin.h"

#include "cases/conformance/formulas.h"

#include <float.h>

enum { MOST_LANES = 4 };

// GLSL's formulas are worked out in floats, which is all that it promises of doubles too.
static const bool wide = false;

// A call's arguments, with zeros past their ends.
typedef struct {
    long double u[MOST_LANES], v[MOST_LANES], w[MOST_LANES];
    int n;
} vectors;

static vectors vectors_of(const builtin_call *call) {
    vectors in = {.n = (int)call->overload->n};
    long double *const arguments[] = {in.u, in.v, in.w};
    for (size_t i = 0; i < call->overload->argument_count; i++)
        for (unsigned lane = 0; lane < call->overload->n; lane++)
            arguments[i][lane] = vet_call_real(call, i, lane);
    return in;
}

static long double dot(const long double *u, const long double *v) {
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2] + u[3] * v[3];
}

// OpenCL's bounds in ULP grow with the number of components.
static void add_ulps(math_claim *claim, float ulps) {
    if (claim->bound > 0)
        claim->bound += ulps;
}

// OpenCL's tolerance for a sum of products.
static long double tolerance_of(const vectors *in, int operations) {
    long double largest = 0;
    for (int i = 0; i < in->n; i++)
        largest = fmaxl(largest, fmaxl(fabsl(in->u[i]), fabsl(in->v[i])));
    return largest * largest * operations * FLT_EPSILON;
}

static void dot_product(const builtin_call *call, math_claim *claim) {
    vectors in = vectors_of(call);
    claim->exact = dot(in.u, in.v);
    claim->tolerance = tolerance_of(&in, 2 * in.n - 1);
    claim->formula = formula_dot(wide, in.u, in.v, in.n);
}

// A fourth component is 0.
static void cross_product(const builtin_call *call, math_claim *claim) {
    if (call->lane == 3)
        return;
    vectors in = vectors_of(call);
    unsigned next = (call->lane + 1) % 3;
    unsigned last = (call->lane + 2) % 3;
    claim->exact = in.u[next] * in.v[last] - in.u[last] * in.v[next];
    claim->tolerance = tolerance_of(&in, 3);
    claim->formula = SUBTRACT(MULTIPLY(point(in.u[next]), point(in.v[last])),
                              MULTIPLY(point(in.u[last]), point(in.v[next])));
}

static void length_of(const builtin_call *call, math_claim *claim) {
    vectors in = vectors_of(call);
    bool fast = vet_starts_with(call->overload->row->name, "fast_");
    claim->exact = sqrtl(dot(in.u, in.u));
    claim->formula = SQRT(formula_dot(wide, in.u, in.u, in.n));
    add_ulps(claim, claim->wide || fast ? (float)in.n : 0.5F * (float)in.n);
}

static void distance_between(const builtin_call *call, math_claim *claim) {
    vectors in = vectors_of(call);
    for (int i = 0; i < in.n; i++)
        in.w[i] = in.u[i] - in.v[i];
    claim->exact = sqrtl(dot(in.w, in.w));
    claim->formula = formula_distance(wide, in.u, in.v, in.n);
    add_ulps(claim, 2 * (float)in.n);
}

static void normalized(const builtin_call *call, math_claim *claim) {
    vectors in = vectors_of(call);
    interval square = formula_dot(wide, in.u, in.u, in.n);
    claim->exact = call->a / sqrtl(dot(in.u, in.u));
    claim->formula = interval_hull(MULTIPLY(point(call->a), interval_inversesqrt(wide, square)),
                                   DIVIDE(point(call->a), SQRT(square)));
    add_ulps(claim, (float)in.n);
}

// OpenCL's length, distance and normalize must not overflow or underflow on the way. So some calls
// have vectors whose squares would.
static void scale_some_calls(builtin_call *call, uint64_t random) {
    static const int directions[] = {0, 0, 1, -1};
    int far_exponent = call->overload->type == VET_DOUBLE ? 600 : 70;
    int exponent = far_exponent * directions[call->number % VET_COUNT(directions)];
    call->a = ldexpl(call->a, exponent);
    call->b = ldexpl(call->b, exponent);
}

#define GEOMETRIC .widths = UP_TO_FOUR, .flags = MODERATE | MIXES_LANES
#define BOUNDS(floats, doubles) .bound = {floats, doubles, .embedded = NO_BOUND}

const builtin vet_opencl_geometric[] = {
    {"cross",
     "Tn = Tn Tn",
     REALS,
     {.real = cross_product, BOUNDS(TOLERANCE, TOLERANCE)},
     .widths = ONLY(3) | ONLY(4),
     .flags = MODERATE | MIXES_LANES},
    {"dot", "T = Tn Tn", REALS, {.real = dot_product, BOUNDS(TOLERANCE, TOLERANCE)}, GEOMETRIC},
    {"distance",
     "T = Tn Tn",
     REALS,
     {.real = distance_between, BOUNDS(2.5F, 5.5F)},
     GEOMETRIC,
     .adjust = scale_some_calls},
    {"length",
     "T = Tn",
     REALS,
     {.real = length_of, BOUNDS(2.75F, 5.5F)},
     GEOMETRIC,
     .adjust = scale_some_calls},
    {"normalize",
     "Tn = Tn",
     REALS,
     {.real = normalized, BOUNDS(2, 4.5F)},
     GEOMETRIC,
     .adjust = scale_some_calls},
    {"fast_distance",
     "T = Tn Tn",
     FLOATS,
     {.real = distance_between, BOUNDS(8191.5F, UNSTATED)},
     GEOMETRIC},
    {"fast_length", "T = Tn", FLOATS, {.real = length_of, BOUNDS(8191.5F, UNSTATED)}, GEOMETRIC},
    {"fast_normalize", "Tn = Tn", FLOATS, {.real = normalized, BOUNDS(8192, UNSTATED)}, GEOMETRIC},
    {0},
};

// Where the sign of the dot product is in doubt, anything is allowed.
static void facing_forward(const builtin_call *call, math_claim *claim) {
    vectors in = vectors_of(call);
    interval product = formula_dot(wide, in.w, in.v, in.n);
    claim->exact = dot(in.w, in.v) < 0 ? call->a : -call->a;
    if (product.high < 0 || product.low >= 0)
        claim->formula = interval_rounded(wide, point(claim->exact));
}

static void reflected(const builtin_call *call, math_claim *claim) {
    vectors in = vectors_of(call);
    interval twice = MULTIPLY(point(2), formula_dot(wide, in.v, in.u, in.n));
    claim->exact = call->a - 2 * dot(in.v, in.u) * call->b;
    claim->formula = SUBTRACT(point(call->a), MULTIPLY(twice, point(call->b)));
}

static void refracted(const builtin_call *call, math_claim *claim) {
    vectors in = vectors_of(call);
    long double cosine = dot(in.v, in.u);
    long double k = 1 - call->c * call->c * (1 - cosine * cosine);
    claim->exact = k < 0 ? 0 : call->c * call->a - (call->c * cosine + sqrtl(k)) * call->b;

    interval eta = point(call->c);
    interval product = formula_dot(wide, in.v, in.u, in.n);
    interval rest = SUBTRACT(ONE, MULTIPLY(product, product));
    interval bent =
        interval_hull(MULTIPLY(MULTIPLY(eta, eta), rest), MULTIPLY(eta, MULTIPLY(eta, rest)));
    interval range_of_k = SUBTRACT(ONE, bent);
    interval along_normal = ADD(MULTIPLY(eta, product), SQRT(range_of_k));
    if (range_of_k.high < 0)
        claim->formula = point(0);
    else
        claim->formula =
            SUBTRACT(MULTIPLY(eta, point(call->a)), MULTIPLY(along_normal, point(call->b)));
}

// Vectors of about unit length, and a ratio of indices up to 2.
static void keep_small(builtin_call *call, uint64_t random) {
    call->a = fmodl(call->a, 1);
    call->b = fmodl(call->b, 1);
    call->c = fabsl(fmodl(call->c, 2));
}

#define INHERITED(reference)                                                                       \
    { .real = (reference), .bound = BOTH(FORMULA) }

const builtin vet_glsl_geometric[] = {
    {"length", "T = Tn", REALS, INHERITED(length_of), GEOMETRIC},
    {"distance", "T = Tn Tn", REALS, INHERITED(distance_between), GEOMETRIC},
    {"dot", "T = Tn Tn", REALS, INHERITED(dot_product), GEOMETRIC},
    {"cross", "Tn = Tn Tn", REALS, INHERITED(cross_product), .widths = ONLY(3),
     .flags = MODERATE | MIXES_LANES},
    {"normalize", "Tn = Tn", REALS, INHERITED(normalized), GEOMETRIC},
    {"faceforward", "Tn = Tn Tn Tn", REALS, INHERITED(facing_forward), GEOMETRIC},
    {"reflect", "Tn = Tn Tn", REALS, INHERITED(reflected), GEOMETRIC},
    {"refract", "Tn = Tn Tn T", REALS, INHERITED(refracted), GEOMETRIC, .adjust = keep_small},
    {0},
};

// A matrix's lanes go down each column in turn.
static void outer_product(const builtin_call *call, math_claim *claim) {
    unsigned rows = call->overload->results[0].width;
    long double down = vet_call_real(call, 0, call->lane % rows);
    long double across = vet_call_real(call, 1, call->lane / rows);
    claim->exact = down * across;
    claim->formula = MULTIPLY(point(down), point(across));
}

static whole transposed(const builtin_call *call) {
    const builtin_operand *result = &call->overload->results[0];
    unsigned row = call->lane % result->width;
    unsigned column = call->lane / result->width;
    return vet_call_whole(call, 0, row * result->columns + column);
}

// The determinant of what is left of the argument without these sets of rows and columns.
// NOLINTNEXTLINE(misc-no-recursion): it goes four deep
static long double minor_of(const builtin_call *call, unsigned rows, unsigned columns) {
    unsigned n = call->overload->n;
    unsigned column = (unsigned)__builtin_ctz(~columns);
    if (column == n)
        return 1;
    long double sum = 0;
    int sign = 1;
    for (unsigned row = 0; row < n; row++) {
        if (rows & 1U << row)
            continue;
        long double rest = minor_of(call, rows | 1U << row, columns | 1U << column);
        sum += sign * vet_call_real(call, 0, column * n + row) * rest;
        sign = -sign;
    }
    return sum;
}

static void determinant_of(const builtin_call *call, math_claim *claim) {
    claim->exact = minor_of(call, 0, 0);
    vet_claim_loosely(claim);
}

static void inverse_of(const builtin_call *call, math_claim *claim) {
    unsigned row = call->lane % call->overload->n;
    unsigned column = call->lane / call->overload->n;
    int sign = (row + column) % 2 ? -1 : 1;
    claim->exact = sign * minor_of(call, 1U << column, 1U << row) / minor_of(call, 0, 0);
    vet_claim_loosely(claim);
}

// A diagonal that outweighs the rest keeps the matrix far from singular.
static void condition_well(builtin_call *call, uint64_t random) {
    bool on_diagonal = call->lane % (call->overload->n + 1) == 0;
    long double fraction = fmodl(call->a, 1) / 4;
    call->a = on_diagonal ? copysignl(1, fraction) + fraction : fraction;
}

#define MATRIX .widths = VECTORS, .flags = MODERATE | MIXES_LANES

const builtin vet_glsl_matrix[] = {
    {"matrixCompMult",
     "Tnxm = Tnxm Tnxm",
     REALS,
     {"multiply"},
     .widths = VECTORS,
     .flags = MODERATE},
    {"outerProduct", "Tnxm = Tm Tn", REALS, INHERITED(outer_product), MATRIX},
    {"transpose", "Tnxm = Tmxn", REALS, {.whole = transposed}, MATRIX},
    {"determinant", "T = Tnxn", REALS, {.real = determinant_of}, MATRIX, .adjust = condition_well},
    {"inverse", "Tnxn = Tnxn", REALS, {.real = inverse_of}, MATRIX, .adjust = condition_well},
    {0},
};
