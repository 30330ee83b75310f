// The longer formulas of Vulkan's "Precision of Individual Operations". Where a compiler may
// evaluate one in several ways, the interval covers them all.
#include "formulas.h"

interval formula_wave(long double x, long double (*function)(long double)) {
    const long double absolute_error = 0x1p-11L;
    return fabsl(x) <= M_PIl ? interval_within(false, point(function(x)), 0, absolute_error)
                             : anything();
}

interval formula_hyperbolic(long double x, int sign) {
    const bool wide = false;
    interval rising = interval_exp(point(x), expl);
    interval falling = interval_exp(point(-x), expl);
    return MULTIPLY(ADD(rising, MULTIPLY(point(sign), falling)), HALF);
}

interval formula_square_plus(long double x, int square_sign, int offset) {
    const bool wide = false;
    interval direct = ADD(MULTIPLY(point(square_sign * x), point(x)), point(offset));
    if (square_sign == offset)
        return direct;
    // A difference of squares may also be evaluated as (x - 1)(x + 1).
    interval below = MULTIPLY(point(square_sign), SUBTRACT(point(x), ONE));
    return interval_hull(direct, MULTIPLY(below, ADD(point(x), ONE)));
}

interval formula_mix(bool wide, interval from, interval to, interval weight) {
    interval weighted = ADD(MULTIPLY(from, SUBTRACT(ONE, weight)), MULTIPLY(to, weight));
    interval stepped = ADD(from, MULTIPLY(SUBTRACT(to, from), weight));
    interval negated = {-from.high, -from.low};
    interval terms[] = {from, MULTIPLY(negated, weight), MULTIPLY(to, weight)};
    return interval_hull(interval_hull(weighted, stepped), interval_sum(wide, terms, 3));
}

interval formula_smoothstep(bool wide, interval x, interval low, interval high) {
    interval t = DIVIDE(SUBTRACT(x, low), SUBTRACT(high, low));
    if (!is_bounded(t))
        return t;
    t = (interval){clamped(t.low, 0, 1), clamped(t.high, 0, 1)};
    interval square = MULTIPLY(t, t);
    interval rest = SUBTRACT(point(3), MULTIPLY(point(2), t));
    interval factored = interval_hull(MULTIPLY(square, rest), MULTIPLY(t, MULTIPLY(t, rest)));
    interval expanded =
        SUBTRACT(MULTIPLY(point(3), square), MULTIPLY(point(2), MULTIPLY(square, t)));
    return interval_hull(factored, expanded);
}

interval formula_dot(bool wide, const long double *u, const long double *v, int count) {
    interval terms[4];
    for (int i = 0; i < count; i++)
        terms[i] = MULTIPLY(point(u[i]), point(v[i]));
    return interval_sum(wide, terms, count);
}

interval formula_distance(bool wide, const long double *u, const long double *v, int count) {
    interval terms[4];
    for (int i = 0; i < count; i++) {
        interval between = SUBTRACT(point(u[i]), point(v[i]));
        terms[i] = MULTIPLY(between, between);
    }
    return SQRT(interval_sum(wide, terms, count));
}
