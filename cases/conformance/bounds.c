// Turns a function's error bound into the results that are allowed.
#include "function.h"

#include <float.h>

// The reference is a long double, with 11 bits more than a double, and errs in its last two.
// These cover that, in ULP of a double and of a float.
static const long double double_slack_ulp = 0x1p-9L, float_slack_ulp = 0x1p-30L;

long double vet_math_reference(const math_function *function, const long double x[MATH_INPUTS],
                               bool wide, interval *formula) {
    long double exact = function->body(x[0], x[1], x[2], x, x + MATH_INPUTS / 2, wide, formula);
    if (formula && (function->flags & NO_ROUNDING))
        *formula = point(exact);
    return exact;
}

float vet_math_bound(const math_bounds *bounds, const vet_api *api, bool wide) {
    enum { NVRTC_12 = 120 };
    if (wide)
        return bounds->doubles;
    bool embedded = api->spec == VET_OPENCL && api->es;
    if (embedded && bounds->embedded != UNSTATED)
        return bounds->embedded;
    if (embedded && bounds->floats == ROUNDED && !(api->caps.can & VET_CAN_IEEE))
        return FORMULA; // it may round toward zero
    if (api->version < NVRTC_12 && bounds->nvrtc_11 != UNSTATED)
        return bounds->nvrtc_11;
    return bounds->floats;
}

// How far from the exact value a result may lie, for a bound that is not a formula.
static long double distance_of(const math_claim *claim) {
    if (claim->bound == CORRECT)
        return 0;
    if (claim->bound == TOLERANCE)
        return claim->tolerance;
    bool from_rounded = claim->api->spec == VET_CUDA && claim->bound > ROUNDED;
    long double ulps = from_rounded ? claim->bound + ROUNDED : claim->bound;
    long double slack_ulp = claim->wide ? double_slack_ulp : float_slack_ulp;
    return (ulps + slack_ulp) * vet_ulp(claim->exact, claim->wide);
}

static bool fit_floats(const long double *x, int count) {
    for (int i = 0; i < count; i++) {
        bool normal = fabsl(x[i]) >= FLT_MIN && fabsl(x[i]) <= FLT_MAX;
        if (x[i] != 0 && !normal)
            return false;
    }
    return true;
}

bool vet_math_formula_is_wide(const vet_api *api, bool wide) {
    return wide && !vet_api_has_shaders(api);
}

static vet_allowed by_formula(const math_claim *claim) {
    bool narrowed = claim->wide && !vet_math_formula_is_wide(claim->api, claim->wide);
    interval range = claim->formula;
    long double exact = claim->exact;
    if (narrowed && !(claim->flags & NO_ROUNDING) && !fit_floats(claim->inputs, claim->count))
        range = anything();
    // Vulkan allows as much on each side as the formula gives on either.
    long double reach = magnitude((interval){range.low - exact, range.high - exact});
    vet_allowed allowed = vet_allow_real(exact, exact - reach, exact + reach);
    allowed.low = fminl(allowed.low, range.low);
    allowed.high = fmaxl(allowed.high, range.high);
    allowed.unbounded = isnan(reach);
    return allowed;
}

bool vet_math_keeps_denormals(const math_claim *claim) {
    if (claim->bound == FORMULA || (claim->flags & MAY_FLUSH))
        return false;
    return (claim->api->caps.can & VET_CAN_DENORMALS) ||
           (claim->wide && claim->api->spec == VET_OPENCL);
}

static vet_allowed by_distance(const math_claim *claim) {
    long double largest = claim->wide ? DBL_MAX : FLT_MAX;
    long double least = claim->wide ? DBL_MIN : FLT_MIN;
    long double exact = claim->exact;
    long double distance = distance_of(claim);
    vet_allowed allowed = vet_allow_real(exact, exact - distance, exact + distance);
    if (allowed.high > largest)
        allowed.high = INFINITY;
    if (allowed.low < -largest)
        allowed.low = -INFINITY;
    allowed.has_other =
        !vet_math_keeps_denormals(claim) && allowed.low < least && allowed.high > -least;
    allowed.unbounded =
        !(claim->api->caps.can & VET_CAN_IEEE) && !(fabsl(exact) + distance <= largest);
    return allowed;
}

// A formula covers neither denormals, nor infinities and NaNs.
bool vet_math_is_defined(const math_claim *claim) {
    long double least = claim->wide ? DBL_MIN : FLT_MIN;
    bool denormals = vet_math_keeps_denormals(claim);
    bool specials = (claim->api->caps.can & VET_CAN_IEEE) && !(claim->flags & FINITE_ONLY) &&
                    claim->bound != FORMULA;
    for (int i = 0; i < claim->count; i++) {
        long double x = claim->inputs[i];
        if (!specials && !isfinite(x))
            return false;
        if (!denormals && x != 0 && fabsl(x) < least)
            return false;
    }
    return true;
}

vet_allowed vet_math_allow(const math_claim *claim) {
    vet_allowed allowed = {VET_REAL_RANGE, .unbounded = true, .exact = claim->exact};
    if (!vet_math_is_defined(claim))
        allowed.exact = NAN;
    else if (claim->bound == FORMULA)
        allowed = by_formula(claim);
    else if (claim->bound != NO_BOUND)
        allowed = by_distance(claim);
    allowed.wide = claim->wide;
    return allowed;
}

math_claim vet_math_claim(const math_function *function, const vet_api *api, bool wide,
                          const long double x[MATH_INPUTS]) {
    math_claim claim = {api, wide, x, function->inputs, function->flags, .formula = anything()};
    const math_bounds *bounds = &function->bounds[api->spec];
    claim.bound = vet_math_bound(bounds, api, wide);
    if (claim.bound == FORMULA)
        claim.exact =
            vet_math_reference(function, x, vet_math_formula_is_wide(api, wide), &claim.formula);
    else
        claim.exact = vet_math_reference(function, x, wide, NULL);
    if (bounds->or_absolute > 0)
        claim.formula = interval_hull(
            claim.formula, interval_within(wide, point(claim.exact), 0, bounds->or_absolute));
    if (bounds->first_nonzero && x[0] == 0)
        claim.formula = anything();
    long double largest = 0;
    for (int i = 0; claim.bound == TOLERANCE && i < function->inputs; i++)
        largest = fmaxl(largest, fabsl(x[i]));
    claim.tolerance =
        function->tolerance + largest * largest * function->scaled_tolerance * FLT_EPSILON;
    return claim;
}
