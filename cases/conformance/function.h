// The form of the tests of built-in functions. functions.c has the tests, math.c runs them,
// and bounds.c works out what they allow.
//
// A function's code sets `r` from the reals a, b and c, or from the vectors u and v. Its body has
// the same names, states its formula with INHERITS, and returns the exact value.
#pragma once

#include "interval.h"

enum { MATH_INPUTS = 6, MATH_EDGES = 32, MATH_ELEMENTS = 8192 };

// A bound is a number of ULP from the exact value, or one of these.
#define UNSTATED 0.0F     // nothing is recorded for this specification, so the test is skipped
#define ROUNDED 0.5F      // correctly rounded
#define CORRECT (-1.0F)   // the exact value
#define FORMULA (-2.0F)   // what the function INHERITS; the prelude builds some from their formula
#define TOLERANCE (-3.0F) // the function's `tolerance` or `scaled_tolerance`
#define NO_BOUND (-4.0F)  // the specification sets none, so the error is only measured
#define NOT_IN_GLSL (-5.0F) // the language has no such function of this type

// What one specification promises. CUDA counts its ULP from the correctly rounded value.
typedef struct {
    float floats, doubles;
    float embedded;     // for floats in OpenCL's embedded profile, where that differs
    float nvrtc_11;     // for floats before CUDA 12, where that differs
    float or_absolute;  // an error that is allowed where it is more than the formula's
    bool first_nonzero; // the formula holds only where the first input is not zero
} math_bounds;

#define BOTH(bound)                                                                                \
    { bound, bound }

enum {
    NO_ROUNDING = 1 << 0, // its value is always a number of its type, so it needs no formula
    FINITE_ONLY = 1 << 1, // it is undefined for infinities and NaNs
    MODERATE = 1 << 2,    // its inputs are kept far from overflow
    ASCENDING = 1 << 3,   // b and c are the ends of a range
    WEIGHTED = 1 << 4,    // c lies between 0 and 1
    MAY_FLUSH = 1 << 5,   // it may flush denormals on a target that keeps them otherwise
};

#define MATH_PARAMETERS                                                                            \
    (long double a, long double b, long double c, const long double *u, const long double *v,      \
     bool wide, interval *formula)

typedef struct {
    vet_test test;
    long double(*body) MATH_PARAMETERS;
    int inputs;
    unsigned flags;
    double (*quick)(double x); // of one input: the value in doubles, for --exhaustive
    math_bounds bounds[VET_SPECS];
    long double tolerance; // absolute
    int scaled_tolerance;  // in units of FLT_EPSILON times the square of the largest input
} math_function;

// A function is a test of both: of floats, and of doubles.
extern vet_family vet_math_tests, vet_math_f64_tests;

#define FUNCTION(...)                                                                              \
    VET_TEST_WITH_BODY(vet_math_tests, math_function, long double, MATH_PARAMETERS, __VA_ARGS__)

// The interval is costly, so it is worked out only when it is asked for.
#define INHERITS(range)                                                                            \
    do {                                                                                           \
        if (formula)                                                                               \
            *formula = (range);                                                                    \
    } while (0)

// The exact value. Unless `formula` is NULL it gets the results that the function's formula allows,
// in doubles if `wide`.
long double vet_math_reference(const math_function *function, const long double x[MATH_INPUTS],
                               bool wide, interval *formula);

// Input number `input` of one of MATH_ELEMENTS elements, from random bits. The first elements have
// every pair of MATH_EDGES edge values.
double vet_math_input(bool wide, unsigned flags, size_t element, int input, uint64_t bits);

// The bound as the target's profile and version state it.
float vet_math_bound(const math_bounds *bounds, const vet_api *api, bool wide);

// Shaders promise no more of doubles than of floats, so there a double may first become a float.
bool vet_math_formula_is_wide(const vet_api *api, bool wide);

// What a specification says of one call of a function.
typedef struct {
    const vet_api *api;
    bool wide;
    const long double *inputs;
    int count;
    unsigned flags;
    float bound;
    long double exact;
    long double tolerance; // for the bound TOLERANCE
    interval formula;      // for the bound FORMULA
} math_claim;

math_claim vet_math_claim(const math_function *function, const vet_api *api, bool wide,
                          const long double x[MATH_INPUTS]);
bool vet_math_keeps_denormals(const math_claim *claim);
// Whether the specification says anything about the claim's inputs.
bool vet_math_is_defined(const math_claim *claim);
vet_allowed vet_math_allow(const math_claim *claim);

// What the two families do with a function.
void vet_math_plan(vet_trial *trial, vet_plan *plan);
vet_allowed vet_math_allowed(const vet_trial *trial, size_t element);
bool vet_math_plainly_right(const vet_trial *trial, const vet_answer *answer, size_t element,
                            double *ulp, bool *bounded);
void vet_math_describe(const vet_trial *trial, size_t element, vet_text *text);
bool vet_math_applies_to_floats(const vet_test *test, const vet_api *api, vet_error *error);
bool vet_math_applies_to_doubles(const vet_test *test, const vet_api *api, vet_error *error);
