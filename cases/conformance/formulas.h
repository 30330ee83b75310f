// The formulas from which a shader's built-in functions inherit their precision, as intervals.
#pragma once

#include "interval.h"

// These round to doubles if a variable `wide` is true, else to floats.
#define ADD(a, b) interval_add(wide, a, b)
#define SUBTRACT(a, b) interval_subtract(wide, a, b)
#define MULTIPLY(a, b) interval_multiply(wide, a, b)
#define DIVIDE(a, b) interval_divide(wide, a, b)
#define SQRT(a) interval_sqrt(wide, a)
#define ONE point(1)
#define HALF point(0.5L)

static inline long double clamped(long double x, long double low, long double high) {
    if (x < low)
        return low;
    return x > high ? high : x;
}

static inline interval floored(interval x) {
    return (interval){floorl(x.low), floorl(x.high)};
}

// A sine or cosine, which has a bound only from -pi to pi.
interval formula_wave(long double x, long double (*function)(long double));
// (e^x + sign e^-x) / 2.
interval formula_hyperbolic(long double x, int sign);
// square_sign x^2 + offset, where each of the two is 1 or -1.
interval formula_square_plus(long double x, int square_sign, int offset);
interval formula_mix(bool wide, interval from, interval to, interval weight);
interval formula_smoothstep(bool wide, interval x, interval low, interval high);
// Of vectors with `count` components, which is at most four.
interval formula_dot(bool wide, const long double *u, const long double *v, int count);
interval formula_distance(bool wide, const long double *u, const long double *v, int count);
