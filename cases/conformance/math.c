// Runs each built-in function over edge values, every exponent and everyday values.
#include "expression.h"
#include "function.h"

#include <float.h>

enum { EDGES = MATH_EDGES, EDGE_ELEMENTS = EDGES * EDGES, SWEEP_ELEMENTS = 4096 };
enum { ELEMENTS = MATH_ELEMENTS };
enum { EXHAUSTIVE_ELEMENTS = 1 << 24, EXHAUSTIVE_ROUNDS = 256 };

static const math_function *function_of(const vet_trial *trial) {
    return (const math_function *)trial->test;
}

static bool is_wide(const vet_trial *trial) {
    return trial->family->suffix;
}

static bool is_exhaustive(const vet_trial *trial) {
    return trial->exhaustive && !is_wide(trial) && function_of(trial)->inputs == 1;
}

static double edge_value(bool wide, size_t index) {
    double least = wide ? DBL_MIN : FLT_MIN;
    double epsilon = wide ? DBL_EPSILON : FLT_EPSILON;
    const double values[EDGES / 2] = {
        0,
        1,
        0.5,
        2,
        1.5,
        2.5,
        1 + epsilon,
        1 - epsilon / 2,
        M_PI,
        M_PI_2,
        1 / epsilon - 0.5,
        least * epsilon,
        least,
        wide ? DBL_MAX : FLT_MAX,
        INFINITY,
        NAN,
    };
    double value = values[index / 2 % VET_COUNT(values)];
    return index % 2 ? -value : value;
}

enum { INPUT_A, INPUT_B, INPUT_C };

// The random numbers from which one input of one element is made.
typedef struct {
    double unit; // between -1 and 1
    uint64_t choice;
} draw;

static double moderate_input(unsigned flags, int input, draw random) {
    enum { LEAST_EXPONENT = -2, EXPONENTS = 8 };
    if ((flags & WEIGHTED) && input == INPUT_C)
        return fabs(random.unit);
    return ldexp(random.unit, LEAST_EXPONENT + (int)(random.choice % EXPONENTS));
}

// a and b take every pair of edge values.
static double edge_input(bool wide, size_t element, int input, draw random) {
    if (input == INPUT_A)
        return edge_value(wide, element);
    if (input == INPUT_B)
        return edge_value(wide, element / EDGES);
    return edge_value(wide, random.choice);
}

static double everyday_input(draw random) {
    static const double scales[] = {1, 1, M_PI, 10, 100};
    return random.unit * scales[random.choice % VET_COUNT(scales)];
}

// a takes every exponent. Of the other inputs a quarter are everyday values, a quarter have any
// exponent, and the rest have one near that of a.
static double sweep_input(bool wide, size_t element, int input, draw random) {
    enum { EVERYDAY_QUARTER, ANY_QUARTER };
    enum { FLOAT_EXPONENTS = 255, DOUBLE_EXPONENTS = 2047, NEAR_EXPONENTS = 9 };
    size_t position = element;
    if (input != INPUT_A) {
        uint64_t quarter = random.choice >> 62;
        if (quarter == EVERYDAY_QUARTER)
            return everyday_input(random);
        position =
            quarter == ANY_QUARTER ? random.choice : element + random.choice % NEAR_EXPONENTS;
    }
    size_t exponents = wide ? DOUBLE_EXPONENTS : FLOAT_EXPONENTS;
    int exponent = (int)(position % exponents) - (int)(exponents / 2);
    return copysign(ldexp(1 + fabs(random.unit), exponent), random.unit);
}

double vet_math_input(bool wide, unsigned flags, size_t element, int input, uint64_t bits) {
    draw random = {.unit = (double)(int64_t)(bits | 1) * 0x1p-63, .choice = vet_mix(bits)};
    if (flags & MODERATE)
        return moderate_input(flags, input, random);
    if (element < EDGE_ELEMENTS)
        return edge_input(wide, element, input, random);
    if (element < EDGE_ELEMENTS + SWEEP_ELEMENTS)
        return sweep_input(wide, element, input, random);
    return everyday_input(random);
}

static float exhaustive_input(const vet_trial *trial, size_t element) {
    uint32_t bits = (uint32_t)((size_t)trial->round * EXHAUSTIVE_ELEMENTS + element);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The inputs that a function does not have are zero.
static void inputs_of(const vet_trial *trial, size_t element, long double x[MATH_INPUTS]) {
    const math_function *function = function_of(trial);
    for (int i = 0; i < MATH_INPUTS; i++)
        x[i] = 0;
    if (is_exhaustive(trial)) {
        x[INPUT_A] = exhaustive_input(trial, element);
        return;
    }
    vet_type type = is_wide(trial) ? VET_DOUBLE : VET_FLOAT;
    for (int i = 0; i < function->inputs; i++) {
        uint64_t bits = vet_trial_random(trial, (uint64_t)i, element);
        x[i] = vet_as(type, vet_math_input(is_wide(trial), function->flags, element, i, bits));
    }
    if ((function->flags & ASCENDING) && x[INPUT_B] > x[INPUT_C]) {
        long double larger = x[INPUT_B];
        x[INPUT_B] = x[INPUT_C];
        x[INPUT_C] = larger;
    }
}

static void fill(const vet_settings *settings, vet_span span) {
    long double x[MATH_INPUTS];
    for (size_t i = 0; i < span.count; i++) {
        size_t index = span.first + i;
        if (i == 0 || index % MATH_INPUTS == 0)
            inputs_of(vet_trial_of(settings), index / MATH_INPUTS, x);
        vet_scalar_set(span.type, span.data, i, (double)x[index % MATH_INPUTS]);
    }
}

// The device counts through the inputs itself. One more element than there are is the mark.
static void plan_exhaustive(vet_trial *trial, vet_plan *plan) {
    trial->rounds = EXHAUSTIVE_ROUNDS;
    trial->apart = true;
    vet_buffer y = vet_plan_buffer(
        plan, (vet_buffer_desc){"y", VET_UINT, VET_SHAPE(EXHAUSTIVE_ELEMENTS + 1), .output = true});
    vet_dispatch dispatch = {
        .buffers = {{"y", y, VET_WRITE}},
        .values = {[1] = {"first", VET_UINT, {(double)trial->round * EXHAUSTIVE_ELEMENTS}}},
    };
    const char *before =
        "KERNEL {\n"
        "    float a = uintBitsToFloat(first + uint(global_x));\n"
        "    float r = 0.0f;";
    const char *after =
        "    y_put(global_x == LAST ? first + 1u : floatBitsToUint(r));\n"
        "}";
    dispatch.kernel = vet_trial_kernel(trial, before, after, &dispatch.values[0]);
    dispatch.kernel.constants[0] = (vet_value){"LAST", VET_INT, {EXHAUSTIVE_ELEMENTS}};
    vet_plan_dispatch(plan, &dispatch);
}

void vet_math_plan(vet_trial *trial, vet_plan *plan) {
    if (is_exhaustive(trial)) {
        plan_exhaustive(trial, plan);
        return;
    }
    plan->real = is_wide(trial) ? VET_DOUBLE : VET_FLOAT;
    expression_form form = {
        .declarations = "",
        .before =
            "    int at = 6 * global_x;\n"
            "    real a = x_at(at), b = x_at(at + 1), c = x_at(at + 2), r = real(0.0f);\n"
            "    real3 u = real3(a, b, c),\n"
            "          v = real3(x_at(at + 3), x_at(at + 4), x_at(at + 5));",
        .value = is_wide(trial) ? "unpackDouble2x32(r)" : "uvec2(floatBitsToUint(r), 0u)",
        .input_type = plan->real,
        .elements = ELEMENTS,
        .inputs = MATH_INPUTS,
        .fill = fill,
    };
    vet_expression_plan(trial, plan, &form);
}

static vet_allowed allow_function(const vet_trial *trial, size_t element) {
    long double x[MATH_INPUTS];
    inputs_of(trial, element, x);
    math_claim claim = vet_math_claim(function_of(trial), &trial->api, is_wide(trial), x);
    return vet_math_allow(&claim);
}

vet_allowed vet_math_allowed(const vet_trial *trial, size_t element) {
    if (!is_exhaustive(trial))
        return vet_expression_allowed(trial, element, ELEMENTS, allow_function);
    bool mark = element == EXHAUSTIVE_ELEMENTS;
    vet_allowed one = mark ? vet_allow_word((uint64_t)trial->round * EXHAUSTIVE_ELEMENTS + 1)
                           : allow_function(trial, element);
    one.witness = mark;
    one.word = element;
    return one;
}

// Every specification allows the correctly rounded float, which a double shows at a small part of
// the cost of a bound.
bool vet_math_plainly_right(const vet_trial *trial, const vet_answer *answer, size_t element,
                            double *ulp, bool *bounded) {
    if (!is_exhaustive(trial) || element == EXHAUSTIVE_ELEMENTS)
        return false;
    float got;
    memcpy(&got, (const uint32_t *)answer->outputs[0].data + element, sizeof got);
    double exact = function_of(trial)->quick(exhaustive_input(trial, element));
    int exponent = 0;
    double fraction = frexp(exact, &exponent);
    *ulp = isnormal(got) ? fabs(ldexp(got, -exponent) - fraction) * 0x1p24 : NAN;
    *bounded = vet_math_bound(&function_of(trial)->bounds[trial->api.spec], &trial->api, false) !=
               NO_BOUND;
    return isnan(exact) ? isnan(got) : got == (float)exact;
}

void vet_math_describe(const vet_trial *trial, size_t element, vet_text *text) {
    long double x[MATH_INPUTS];
    inputs_of(trial, is_exhaustive(trial) ? element : element % ELEMENTS, x);
    vet_text_add(text, "%s(", trial->test->name);
    for (int i = 0; i < function_of(trial)->inputs; i++)
        vet_text_add(text, "%s%.*Lg", i ? ", " : "",
                     is_wide(trial) ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG, x[i]);
    vet_text_add(text, ")");
}

static bool has_bound(const vet_test *test, const vet_api *api, bool wide, vet_error *error) {
    float bound = vet_math_bound(&((const math_function *)test)->bounds[api->spec], api, wide);
    const char *type = wide ? "double" : "float";
    if (bound == UNSTATED)
        return vet_unavailable(error, "no bound is recorded for %s of a %s in this specification",
                               test->name, type);
    if (bound == NOT_IN_GLSL)
        return vet_unavailable(error, "GLSL has no %s of a %s", test->name, type);
    return true;
}

bool vet_math_applies_to_floats(const vet_test *test, const vet_api *api, vet_error *error) {
    return has_bound(test, api, false, error);
}

bool vet_math_applies_to_doubles(const vet_test *test, const vet_api *api, vet_error *error) {
    if (!(api->caps.can & VET_CAN_F64))
        return vet_unavailable(error, "needs capability f64");
    if (LDBL_MANT_DIG < 64)
        return vet_unavailable(error, "this host has no type that is more precise than a double");
    return has_bound(test, api, true, error);
}
