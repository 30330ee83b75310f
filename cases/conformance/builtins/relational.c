// The relational functions of OpenCL C and GLSL.
#include "builtin.h"

#include <float.h>

// In OpenCL's vectors, truth has all its bits set.
static whole truth(const builtin_call *call, bool holds) {
    const builtin_operand *result = &call->overload->results[0];
    return holds && result->lanes > 1 && !result->boolean ? -1 : holds;
}

#define RELATION(name, holds)                                                                      \
    static whole name(const builtin_call *call) {                                                  \
        return truth(call, holds);                                                                 \
    }

static long double least_normal(const builtin_call *call) {
    return call->overload->type == VET_DOUBLE ? DBL_MIN : FLT_MIN;
}

RELATION(equal, call->a == call->b)
RELATION(unequal, call->a != call->b)
RELATION(greater, call->a > call->b)
RELATION(at_least, call->a >= call->b)
RELATION(less, call->a < call->b)
RELATION(at_most, call->a <= call->b)
RELATION(less_or_greater, islessgreater(call->a, call->b))
RELATION(ordered, !isunordered(call->a, call->b))
RELATION(unordered, isunordered(call->a, call->b))
RELATION(is_finite, isfinite(call->a))
RELATION(is_infinite, isinf(call->a))
RELATION(is_nan, isnan(call->a))
RELATION(is_normal, isfinite(call->a) && fabsl(call->a) >= least_normal(call))
RELATION(has_sign, signbit(call->a))
RELATION(negated, !call->i)

// OpenCL goes by the most significant bit.
static bool is_true(const builtin_call *call, size_t argument, unsigned lane) {
    const builtin_operand *operand = &call->overload->arguments[argument];
    int bit = operand->boolean ? 0 : vet_scalar_bits(operand->scalar) - 1;
    return vet_call_whole(call, argument, lane) >> bit & 1;
}

static unsigned true_lanes(const builtin_call *call) {
    unsigned count = 0;
    for (unsigned lane = 0; lane < call->overload->n; lane++)
        count += is_true(call, 0, lane);
    return count;
}

RELATION(any_lane, true_lanes(call) > 0)
RELATION(all_lanes, true_lanes(call) == call->overload->n)

// The components of a vector agree, but for at most one.
static void mostly_agree(builtin_call *call, uint64_t random) {
    const builtin_operand *operand = &call->overload->arguments[0];
    bool dissents = call->lane == call->number / 2 % (operand->lanes + 1);
    bool holds = (call->number % 2 == 1) != dissents;
    if (operand->boolean)
        call->a = holds;
    else if (holds != (call->a < 0))
        call->a = -1 - call->a;
}

static void often_equal(builtin_call *call, uint64_t random) {
    if (random % 8 == 0)
        call->b = call->a;
}

static whole selected_bits(const builtin_call *call) {
    return (call->i & ~call->k) | (call->j & call->k);
}

static whole selected(const builtin_call *call) {
    bool second = call->overload->n == 1 ? call->k != 0 : is_true(call, 2, call->lane);
    return second ? call->j : call->i;
}

#define COMPARES(reference) "Rn = Tn Tn", REALS, {.whole = (reference)}, .adjust = often_equal
#define CLASSIFIES(reference) "Rn = Tn", REALS, {.whole = (reference)}, .flags = MOVES_BITS
#define ACROSS_LANES .flags = MIXES_LANES, .adjust = mostly_agree

const builtin vet_opencl_relational[] = {
    {"isequal", COMPARES(equal)},
    {"isnotequal", COMPARES(unequal)},
    {"isgreater", COMPARES(greater)},
    {"isgreaterequal", COMPARES(at_least)},
    {"isless", COMPARES(less)},
    {"islessequal", COMPARES(at_most)},
    {"islessgreater", COMPARES(less_or_greater)},
    {"isordered", COMPARES(ordered)},
    {"isunordered", COMPARES(unordered)},
    {"isfinite", CLASSIFIES(is_finite)},
    {"isinf", CLASSIFIES(is_infinite)},
    {"isnan", CLASSIFIES(is_nan)},
    {"isnormal", CLASSIFIES(is_normal)},
    {"signbit", CLASSIFIES(has_sign)},
    {"any", "int = Tn", SIGNED, {.whole = any_lane}, ACROSS_LANES},
    {"all", "int = Tn", SIGNED, {.whole = all_lanes}, ACROSS_LANES},
    {"bitselect", "Tn = Tn Tn Tn", NUMBERS, {.whole = selected_bits}, .flags = MOVES_BITS},
    {"select", "Tn = Tn Tn Sn", NUMBERS, {.whole = selected}, .flags = MOVES_BITS},
    {"select", "Tn = Tn Tn Un", NUMBERS, {.whole = selected}, .flags = MOVES_BITS},
    {0},
};

#define COMPARES_VECTORS(reference)                                                                \
    "booln = Tn Tn", (REALS | WORDS), {.whole = (reference)}, .widths = VECTORS,                   \
                                                              .adjust = often_equal

const builtin vet_glsl_relational[] = {
    {"lessThan", COMPARES_VECTORS(less)},
    {"lessThanEqual", COMPARES_VECTORS(at_most)},
    {"greaterThan", COMPARES_VECTORS(greater)},
    {"greaterThanEqual", COMPARES_VECTORS(at_least)},
    {"equal", COMPARES_VECTORS(equal)},
    {"equal", "booln = booln booln", UINTS, {.whole = equal}, .widths = VECTORS},
    {"notEqual", COMPARES_VECTORS(unequal)},
    {"notEqual", "booln = booln booln", UINTS, {.whole = unequal}, .widths = VECTORS},
    {"any", "bool = booln", UINTS, {.whole = any_lane}, .widths = VECTORS, ACROSS_LANES},
    {"all", "bool = booln", UINTS, {.whole = all_lanes}, .widths = VECTORS, ACROSS_LANES},
    {"not", "booln = booln", UINTS, {.whole = negated}, .widths = VECTORS},
    {0},
};
