// What halves and normalized fields may be when they are packed and unpacked.
#pragma once

#include "family.h"

// The value of a half's bits, but for infinities and NaNs.
static inline long double half_value(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    long double size = exponent ? ldexpl(1024 + (long double)(bits & 1023), exponent - 25)
                                : ldexpl((long double)(bits & 1023), -24);
    return bits & 0x8000 ? -size : size;
}

// The kernel keeps its input within the normal halves, whose bits rise with their size.
static inline vet_allowed half_of(const vet_trial *trial, long double x) {
    long double size = fminl(fmaxl(fabsl(x), 0x1p-14L), 65504);
    int exponent = ilogbl(size);
    long double bits = 1024.0L * (exponent + 14) + ldexpl(size, 10 - exponent);
    uint64_t sign = x < 0 ? 0x8000 : 0;
    if (vet_api_has_shaders(&trial->api))
        return vet_allow_range(sign + (uint64_t)floorl(bits), sign + (uint64_t)ceill(bits));
    return vet_allow_word(sign + (uint64_t)nearbyintl(bits));
}

// OpenGL ES takes and gives 8-bit fields in mediump. This is its ULP in those of a float.
static inline long double field_ulp(const vet_trial *trial, long double scale) {
    return trial->api.es && scale <= UINT8_MAX ? 0x1p13L : 1;
}

// round(clamp(x) scale), where the product may be rounded first and a tie may go either way. It is
// offset by `scale`, so that it is never negative.
static inline vet_allowed packed(const vet_trial *trial, long double x, long double low,
                                 long double scale) {
    long double clamped = fminl(fmaxl(x, low), 1);
    long double product = clamped * scale;
    long double coarseness = field_ulp(trial, scale);
    long double slack = coarseness * vet_ulp(product, false);
    if (coarseness > 1) // the argument is rounded too
        slack += coarseness * vet_ulp(clamped, false) * scale;
    return vet_allow_range((uint64_t)(ceill(product - slack - 0.5L) + scale),
                           (uint64_t)(floorl(product + slack + 0.5L) + scale));
}

// A division, which may be a multiplication by the reciprocal.
static inline vet_allowed unpacked(const vet_trial *trial, long double number, long double scale) {
    long double division_ulps = trial->api.spec == VET_WGSL ? 3 : 2.5L;
    long double x = fmaxl(number / scale, -1);
    long double reach = division_ulps * field_ulp(trial, scale) * vet_ulp(x, false);
    return vet_allow_real(x, x - reach, x + reach);
}
