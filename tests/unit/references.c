// The references of the math tests against MPFR, their bounds against a few worked values, and
// what happens on a specification about which a test says nothing.
#include "cases/conformance/function.h"
#include "model/conformance/catalogue.h"

#include "expect.h"
#include "postfix.h"

#include <float.h>

enum { TRIALS = 3000 };

// Each function's name, and then its value in postfix.
static const char *const formulas[] = {
    "add 0 1 +",
    "subtract 0 1 -",
    "multiply 0 1 *",
    "divide 0 1 /",
    "reciprocal o 0 /",
    "fma 0 1 * 2 +",
    "sqrt 0 sqrt",
    "inversesqrt o 0 sqrt /",
    "fast-reciprocal o 0 /",
    "fast-sqrt 0 sqrt",
    "exp 0 exp",
    "exp2 0 exp2",
    "log 0 log",
    "log2 0 log2",
    "pow 0 1 pow",
    "sin 0 sin",
    "cos 0 cos",
    "tan 0 tan",
    "asin 0 asin",
    "acos 0 acos",
    "atan 0 atan",
    "atan2 0 1 atan2",
    "sinh 0 sinh",
    "cosh 0 cosh",
    "tanh 0 tanh",
    "asinh 0 asinh",
    "acosh 0 acosh",
    "atanh 0 atanh",
    "abs 0 abs",
    "sign 0 0 abs /",
    "floor 0 floor",
    "ceil 0 ceil",
    "trunc 0 trunc",
    "round-even 0 even",
    "fract 0 0 floor -",
    "mod 0 1 0 1 / floor * -",
    "min 0 1 min",
    "max 0 1 max",
    "clamp 0 1 max 2 min",
    "saturate 0 z max o min",
    "step 1 0 - 1 0 - abs / z max",
    "mix 0 o 2 - * 1 2 * +",
    "smoothstep 0 1 - 2 1 - / z max o min dup dup * swap dup + t swap - *",
    "dot 0 3 * 1 4 * + 2 5 * +",
    "cross 1 5 * 2 4 * -",
    "length 0 0 * 1 1 * + 2 2 * + sqrt",
    "distance 0 3 - dup * 1 4 - dup * + 2 5 - dup * + sqrt",
    "normalize 1 0 0 * 1 1 * + 2 2 * + sqrt /",
};

static long double evaluate(const char *formula, const long double *x) {
    char words[128];
    VET_SET(words, "%s", strchr(formula, ' ') + 1);
    int top = -1;
    char *rest = words;
    while (rest)
        top = apply(strsep(&rest, " "), x, top);
    return mpfr_get_ld(stack[0], MPFR_RNDN);
}

// Exponents reach as far as `spread` on each side of 0.
static void draw_inputs(const math_function *function, size_t trial, long double x[MATH_INPUTS]) {
    static const int spreads[] = {1000, 8, 1};
    const int moderate_spread = 3;
    int spread = function->flags & MODERATE ? moderate_spread : spreads[trial % VET_COUNT(spreads)];
    for (uint64_t i = 0; i < MATH_INPUTS; i++) {
        int exponent = (int)(vet_random(2, i, trial) % (2 * (uint64_t)spread + 1)) - spread;
        x[i] = ldexp(2 * vet_random_unit(1, i, trial) - 1, exponent);
    }
}

// Within 2^-9 of a double's ULP, which is what the tests allow for. Where terms cancel, it is the
// ULP of the terms, as in the bounds of those functions.
static void test_reference(const math_function *function, const char *formula) {
    size_t compared = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        long double x[MATH_INPUTS];
        draw_inputs(function, trial, x);
        if ((function->flags & ASCENDING) && x[1] > x[2])
            continue;
        long double truth = evaluate(formula, x);
        long double reference = vet_math_reference(function, x, true, NULL);
        EXPECT(isnan(truth) == isnan(reference));
        if (!(fabsl(truth) <= DBL_MAX))
            continue;
        long double scale = function->flags & MODERATE ? 256 : truth;
        bool close = fabsl(reference - truth) <= 0x1p-9L * vet_ulp(scale, true);
        if (!close)
            fprintf(stderr, "%s(%La, %La): %La, not %La\n", function->test.name, x[0], x[1],
                    reference, truth);
        EXPECT(close);
        if (function->inputs == 1)
            EXPECT(fabsl(function->quick((double)x[0]) - truth) <= 4 * vet_ulp(truth, true));
        compared++;
    }
    EXPECT(compared > TRIALS / 20);
}

static void test_worked_bounds(void) {
    EXPECT(vet_ulp(1.5, false) == 0x1p-23 && vet_ulp(1, false) == 0x1p-24 &&
           vet_ulp(0, true) == DBL_TRUE_MIN);
    interval sum = interval_add(false, point(1), point(0x1p-100L));
    EXPECT(sum.low == 1 && sum.high == 1 + 0x1p-23L);
    interval third = interval_divide(false, point(1), point(3));
    EXPECT(fabsl(third.high - third.low - 5 * 0x1p-25L) < 0x1p-60L);
    EXPECT(!is_bounded(interval_divide(false, point(1), point(0x1p127L))));
    EXPECT(interval_log(point(1), logl).high == 0x1p-21L);
    EXPECT(interval_exp(point(10), exp2l).high == 1024 + 23 * 0x1p-14L);
    EXPECT(interval_multiply(false, point(0x1p-100L), point(0x1p-30L)).low == 0);
}

static void test_names_are_distinct(void) {
    vet_catalogue all = vet_catalogue_all();
    EXPECT(all.count >= 250);
    for (size_t i = 0; i < all.count; i++)
        for (size_t j = 0; j < i; j++)
            EXPECT(!vet_same(all.items[i].name, all.items[j].name));
    free(all.items);
}

// A function without INHERITS or NO_ROUNDING would have no bound in shaders.
static void test_has_a_formula(const math_function *function) {
    const long double x[MATH_INPUTS] = {0.75, 0.5, 2, 1, 3, 4};
    interval range = {-INFINITY, INFINITY};
    vet_math_reference(function, x, false, &range);
    EXPECT(range.low != -INFINITY);
}

static bool is_skipped(const vet_family *family, const vet_test *test, vet_spec spec,
                       const char *reason) {
    vet_api api = {.spec = spec};
    vet_error error;
    return !vet_test_applies(family, test, &api, &error) && strstr(error.text, reason);
}

static void test_silence_is_a_skip(void) {
    static const char *const clauses[VET_SPECS] = {[VET_CUDA] = "Own"};
    static const vet_scope scope[VET_SPECS] = {[VET_CUDA] = VET_DEFINED};
    const vet_family family = {.clauses = {[VET_CUDA] = "One", [VET_VULKAN] = "Another"}};
    const vet_test plain = {"plain"};
    const vet_test cited = {"cited", .clauses = clauses};
    const vet_test scoped = {"scoped", .scope = scope};
    const math_function function = {.test = plain, .bounds = {[VET_CUDA] = BOTH(1)}};
    EXPECT(is_skipped(&family, &plain, VET_OPENCL, "no clause of OpenCL"));
    EXPECT(is_skipped(&family, &cited, VET_VULKAN, "no clause of Vulkan"));
    EXPECT(is_skipped(&family, &scoped, VET_VULKAN, "does not say whether Vulkan"));
    EXPECT(is_skipped(&vet_math_tests, &function.test, VET_VULKAN, "no bound is recorded"));
    EXPECT(!is_skipped(&family, &plain, VET_VULKAN, ""));
    EXPECT(!is_skipped(&family, &cited, VET_CUDA, ""));
    EXPECT(!is_skipped(&family, &scoped, VET_CUDA, ""));
    EXPECT(!is_skipped(&vet_math_tests, &function.test, VET_CUDA, ""));
}

int main(void) {
    for (size_t i = 0; i < VET_COUNT(stack); i++)
        mpfr_init2(stack[i], BITS);
    EXPECT(vet_math_tests.count == VET_COUNT(formulas));
    for (size_t i = 0; i < VET_MIN(vet_math_tests.count, VET_COUNT(formulas)); i++) {
        const math_function *function = (const math_function *)vet_math_tests.tests[i];
        EXPECT(vet_starts_with(formulas[i], function->test.name));
        test_reference(function, formulas[i]);
        test_has_a_formula(function);
    }
    test_worked_bounds();
    test_names_are_distinct();
    test_silence_is_a_skip();
    return failures != 0;
}
