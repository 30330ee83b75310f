// CUDA's intrinsics of floats and doubles, with the programming guide's errors, and those that a
// warp or a block calls together.
#include "builtin.h"

#include "cases/conformance/formulas.h"

#include <fenv.h>

typedef enum { ADDED, SUBTRACTED, MULTIPLIED, DIVIDED, FUSED, INVERTED, ROOTED } operation;

// The volatile variables keep the operation between the changes of the rounding mode.
#define OPERATE(name, type, fused, root)                                                           \
    static type name(operation which, const builtin_call *call) {                                  \
        volatile type a = (type)call->a, b = (type)call->b, c = (type)call->c;                     \
        switch (which) {                                                                           \
        case ADDED: return a + b;                                                                  \
        case SUBTRACTED: return a - b;                                                             \
        case MULTIPLIED: return a * b;                                                             \
        case DIVIDED: return a / b;                                                                \
        case FUSED: return fused(a, b, c);                                                         \
        case INVERTED: return 1 / a;                                                               \
        default: return root(a);                                                                   \
        }                                                                                          \
    }

OPERATE(on_floats, float, fmaf, sqrtf)
OPERATE(on_doubles, double, fma, sqrt)

// The host's own IEEE arithmetic, in the row's rounding mode.
static void round_on_host(operation which, const builtin_call *call, math_claim *claim) {
    static const int modes[] = {[TO_NEAREST] = FE_TONEAREST,
                                [TO_ZERO] = FE_TOWARDZERO,
                                [UPWARD] = FE_UPWARD,
                                [DOWNWARD] = FE_DOWNWARD};
    fesetround(modes[call->overload->row->rounding]);
    volatile double result = claim->wide ? on_doubles(which, call) : on_floats(which, call);
    fesetround(FE_TONEAREST);
    claim->exact = result;
}

#define ROUNDED_ON_HOST(name, which)                                                               \
    static void name(const builtin_call *call, math_claim *claim) {                                \
        round_on_host(which, call, claim);                                                         \
    }

ROUNDED_ON_HOST(added, ADDED)
ROUNDED_ON_HOST(subtracted, SUBTRACTED)
ROUNDED_ON_HOST(multiplied, MULTIPLIED)
ROUNDED_ON_HOST(divided, DIVIDED)
ROUNDED_ON_HOST(fused, FUSED)
ROUNDED_ON_HOST(inverted, INVERTED)
ROUNDED_ON_HOST(rooted, ROOTED)

#define IN_MODE(name, prototype, type, reference, mode)                                            \
    { name, prototype, type, {.real = (reference)}, .rounding = (mode) }
#define IN_MODES(name, ...)                                                                        \
    IN_MODE(name "_rn", __VA_ARGS__, TO_NEAREST), IN_MODE(name "_rz", __VA_ARGS__, TO_ZERO),       \
        IN_MODE(name "_ru", __VA_ARGS__, UPWARD), IN_MODE(name "_rd", __VA_ARGS__, DOWNWARD)

const builtin vet_cuda_rounded[] = {
    IN_MODES("__fadd", "T = T T", FLOATS, added),
    IN_MODES("__fsub", "T = T T", FLOATS, subtracted),
    IN_MODES("__fmul", "T = T T", FLOATS, multiplied),
    IN_MODES("__fdiv", "T = T T", FLOATS, divided),
    IN_MODES("__fmaf", "T = T T T", FLOATS, fused),
    IN_MODES("__frcp", "T = T", FLOATS, inverted),
    IN_MODES("__fsqrt", "T = T", FLOATS, rooted),
    IN_MODES("__dadd", "T = T T", DOUBLES, added),
    IN_MODES("__dsub", "T = T T", DOUBLES, subtracted),
    IN_MODES("__dmul", "T = T T", DOUBLES, multiplied),
    IN_MODES("__ddiv", "T = T T", DOUBLES, divided),
    IN_MODES("__fma", "T = T T T", DOUBLES, fused),
    IN_MODES("__drcp", "T = T", DOUBLES, inverted),
    IN_MODES("__dsqrt", "T = T", DOUBLES, rooted),
    {"__frsqrt_rn", "T = T", FLOATS, {.of1 = vet_inverse_root, .bound = BOTH(ROUNDED)}},
    {0},
};

static void fast_quotient(const builtin_call *call, math_claim *claim) {
    bool in_range = fabsl(call->b) >= 0x1p-126L && fabsl(call->b) <= 0x1p126L;
    claim->exact = call->a / call->b;
    claim->bound = in_range ? 2 : NO_BOUND;
}

static void fast_exp(const builtin_call *call, math_claim *claim) {
    claim->exact = expl(call->a);
    claim->bound = (float)(2 + floorl(fabsl(1.173L * call->a)));
}

static void fast_exp10(const builtin_call *call, math_claim *claim) {
    claim->exact = exp10l(call->a);
    claim->bound = (float)(2 + floorl(fabsl(2.97L * call->a)));
}

// Beyond this the results are 0 or infinite, and the bounds mean nothing.
static void limit_exponent(builtin_call *call, uint64_t random) {
    call->a = fmodl(call->a, 128);
}

// An absolute error from 0.5 to 2, and one in ULP elsewhere.
static void bound_logarithm(const builtin_call *call, math_claim *claim, long double log2_error,
                            float ulps) {
    claim->bound = call->a >= 0.5L && call->a <= 2 ? TOLERANCE : ulps;
    claim->tolerance = exp2l(log2_error);
}

static void fast_log(const builtin_call *call, math_claim *claim) {
    claim->exact = logl(call->a);
    bound_logarithm(call, claim, -21.41L, 3);
}

static void fast_log2(const builtin_call *call, math_claim *claim) {
    claim->exact = log2l(call->a);
    bound_logarithm(call, claim, -22, 2);
}

static void fast_log10(const builtin_call *call, math_claim *claim) {
    claim->exact = log10l(call->a);
    bound_logarithm(call, claim, -24, 3);
}

static void bound_wave(const builtin_call *call, math_claim *claim, long double log2_error) {
    claim->bound = fabsl(call->a) <= M_PIl ? TOLERANCE : NO_BOUND;
    claim->tolerance = exp2l(log2_error);
}

static void fast_sin(const builtin_call *call, math_claim *claim) {
    claim->exact = sinl(call->a);
    bound_wave(call, claim, -21.41L);
}

static void fast_cos(const builtin_call *call, math_claim *claim) {
    claim->exact = cosl(call->a);
    bound_wave(call, claim, -21.19L);
}

// A NaN gives 0.
static long double saturated(long double x) {
    return fminl(fmaxl(x, 0), 1);
}

#define FAST .flags = MAY_FLUSH | FINITE_ONLY

// The guide derives __tanf and __powf from others, and gives them no figure.
const builtin vet_cuda_fast[] = {
    {"__fdividef", "T = T T", FLOATS, {.real = fast_quotient}, FAST},
    {"__expf", "T = T", FLOATS, {.real = fast_exp}, FAST, .adjust = limit_exponent},
    {"__exp10f", "T = T", FLOATS, {.real = fast_exp10}, FAST, .adjust = limit_exponent},
    {"__logf", "T = T", FLOATS, {.real = fast_log}, FAST},
    {"__log2f", "T = T", FLOATS, {.real = fast_log2}, FAST},
    {"__log10f", "T = T", FLOATS, {.real = fast_log10}, FAST},
    {"__sinf", "T = T", FLOATS, {.real = fast_sin}, FAST},
    {"__cosf", "T = T", FLOATS, {.real = fast_cos}, FAST},
    {"__sincosf",
     "T T = T",
     FLOATS,
     {.real = fast_sin},
     {.real = fast_cos},
     "$F(a, &r, &s);",
     FAST},
    {"__tanf", "T = T", FLOATS, {.of1 = tanl, .bound = BOTH(NO_BOUND)}, FAST},
    {"__powf", "T = T T", FLOATS, {.of2 = powl, .bound = BOTH(NO_BOUND)}, FAST},
    {"__saturatef", "T = T", FLOATS, {.of1 = saturated}},
    {0},
};

// The first argument of an invocation of the same warp, or block, which has `size` invocations.
static whole argument_at(const builtin_call *call, size_t size, size_t lane) {
    builtin_call other = *call;
    other.number = call->number - call->number % size + lane;
    return vet_call_whole(&other, 0, 0);
}

// A bit for each of them whose argument is not 0.
static uint64_t votes_of(const builtin_call *call, size_t size) {
    uint64_t votes = 0;
    for (size_t lane = 0; lane < size; lane++)
        votes |= (uint64_t)(argument_at(call, size, lane) != 0) << lane;
    return votes;
}

// Blocks take turns: all agree, or all but one, or each votes as it likes.
static void mostly_agree(builtin_call *call, uint64_t random) {
    enum { NONE, ALL, ONLY_ONE, ALL_BUT_ONE, AT_RANDOM, KINDS };
    size_t block = call->number / CALL_GROUP;
    bool chosen = call->number % CALL_GROUP == 13 * block % CALL_GROUP;
    const bool votes[KINDS] = {false, true, chosen, !chosen, random % 2};
    call->a = votes[block % KINDS] ? 1 + (random >> 48) : 0;
}

static whole ballot(const builtin_call *call) {
    return votes_of(call, WARP);
}

static whole any_in_warp(const builtin_call *call) {
    return votes_of(call, WARP) != 0;
}

static whole all_in_warp(const builtin_call *call) {
    return votes_of(call, WARP) == UINT32_MAX;
}

// b is a lane or a distance, and c the width of the parts of a warp, which is the same in each
// warp.
static void choose_lanes(builtin_call *call, uint64_t random) {
    enum { WIDTHS = 5 };
    size_t warp = call->number / WARP;
    call->c = WARP >> warp % WIDTHS;
    call->b = vet_mix(warp) % (uint64_t)call->c;
}

static whole from_lane(const builtin_call *call) {
    return argument_at(call, (size_t)call->k, (size_t)call->j);
}

// An invocation whose source lies outside its part keeps its own value.
static whole from_offset(const builtin_call *call, whole offset) {
    whole lane = (whole)call->number % call->k + offset;
    return lane >= 0 && lane < call->k ? argument_at(call, (size_t)call->k, (size_t)lane) : call->i;
}

static whole from_below(const builtin_call *call) {
    return from_offset(call, -call->j);
}

static whole from_above(const builtin_call *call) {
    return from_offset(call, call->j);
}

static whole from_partner(const builtin_call *call) {
    return argument_at(call, WARP, call->number % WARP ^ (size_t)call->j);
}

static whole mirrored_in_warp(const builtin_call *call) {
    return argument_at(call, WARP, WARP - 1 - call->number % WARP);
}

#define VOTE(reference, text)                                                                      \
    "T = T", UINTS, {.whole = (reference)}, .code = (text), .adjust = mostly_agree
#define SHUFFLE(reference)                                                                         \
    "T = T int int", (WORDS | LONGS | REALS), {.whole = (reference)},                              \
        .code = "r = $F(~0u, a, b, c);", .flags = MOVES_BITS, .adjust = choose_lanes

const builtin vet_cuda_warp[] = {
    {"__ballot_sync", VOTE(ballot, "r = $F(~0u, a);")},
    {"__any_sync", VOTE(any_in_warp, "r = $F(~0u, a) != 0;")},
    {"__all_sync", VOTE(all_in_warp, "r = $F(~0u, a) != 0;")},
    {"__shfl_sync", SHUFFLE(from_lane)},
    {"__shfl_up_sync", SHUFFLE(from_below)},
    {"__shfl_down_sync", SHUFFLE(from_above)},
    {"__shfl_xor_sync", SHUFFLE(from_partner)},
    {0},
};

static whole mirrored_in_block(const builtin_call *call) {
    return argument_at(call, CALL_GROUP, CALL_GROUP - 1 - call->number % CALL_GROUP);
}

static whole count_in_block(const builtin_call *call) {
    return __builtin_popcountll(votes_of(call, CALL_GROUP));
}

static whole any_in_block(const builtin_call *call) {
    return count_in_block(call) > 0;
}

static whole all_in_block(const builtin_call *call) {
    return count_in_block(call) == CALL_GROUP;
}

// A whole block takes the same branch of a shared program, so these need none of their own.
const builtin vet_cuda_barriers[] = {
    {"__syncthreads",
     "T = T",
     UINTS,
     {.whole = mirrored_in_block},
     .code = "tile[l] = a;\n$F();\nr = tile[63 - l];"},
    {"__syncwarp",
     "T = T",
     UINTS,
     {.whole = mirrored_in_warp},
     .code = "tile[l] = a;\n$F();\nr = tile[l ^ 31];"},
    {"__syncthreads_count", VOTE(count_in_block, "r = $F(a);")},
    {"__syncthreads_or", VOTE(any_in_block, "r = $F(a) != 0;")},
    {"__syncthreads_and", VOTE(all_in_block, "r = $F(a) != 0;")},
    {0},
};
