// The sum, the minimum and the maximum of a long array, one after another.
#include "model/case/case.h"
#include "reduction.h"

enum { N, TYPE };
enum { U32, F32 };
enum { COMBINES = VET_MAXIMUM + 1 };

static const char *const names[COMBINES] = {"sum", "minimum", "maximum"};

// Integers are the default, since their sum is exact and shows a single lost term.
static vet_type type_of(const vet_settings *settings) {
    return settings->value[TYPE] == U32 ? VET_UINT : VET_FLOAT;
}

static inline double input(const vet_settings *settings, size_t index) {
    uint32_t bits = (uint32_t)vet_random(settings->seed, 0, index);
    return type_of(settings) == VET_UINT ? (double)bits : (double)(float)(1 + 0x1p-32 * bits);
}

static void fill(const vet_settings *settings, vet_span span) {
    for (size_t i = 0; i < span.count; i++)
        vet_scalar_set(span.type, span.data, i, input(settings, span.first + i));
}

static void plan_reductions(const vet_settings *settings, vet_plan *plan, bool by_groups) {
    vet_type type = type_of(settings);
    vet_buffer terms = vet_plan_buffer(
        plan,
        (vet_buffer_desc){"terms", type, VET_SHAPE((uint32_t)settings->value[N]), .fill = fill});
    for (int combine = 0; combine < COMBINES; combine++) {
        vet_buffer result = vet_plan_buffer(
            plan, (vet_buffer_desc){names[combine], type, VET_SHAPE(1), .output = true});
        vet_plan_reduce(plan, (vet_reduction){result, terms, combine, by_groups});
    }
}

static void plan_tree(const vet_settings *settings, vet_plan *plan) {
    plan_reductions(settings, plan, true);
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    plan_reductions(settings, plan, false);
}

static size_t reference_bytes(const vet_settings *settings) {
    return COMBINES * sizeof(double);
}

// The floats are multiples of 2^-23, so their sum too is exact in an integer.
static bool reference(const vet_settings *settings, void *results, vet_error *error) {
    bool whole = type_of(settings) == VET_UINT;
    double scale = whole ? 1 : 0x1p23;
    uint64_t sum = 0;
    double least = INFINITY;
    double most = 0;
#pragma omp parallel for reduction(+ : sum) reduction(min : least) reduction(max : most)
    for (size_t i = 0; i < (size_t)settings->value[N]; i++) {
        double term = input(settings, i);
        sum += (uint64_t)(term * scale);
        least = VET_MIN(least, term);
        most = VET_MAX(most, term);
    }
    double *expected = results;
    expected[VET_SUM] = (double)(whole ? (uint32_t)sum : sum) / scale;
    expected[VET_MINIMUM] = least;
    expected[VET_MAXIMUM] = most;
    return true;
}

// Only a sum of floats rounds: once for each addition between a term and the result.
static void check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally) {
    const double *expected = answer->reference;
    vet_type type = type_of(answer->settings);
    double share = vet_reduce_depth((size_t)answer->settings->value[N]) * vet_rounding(type);
    for (int combine = 0; combine < COMBINES; combine++)
        vet_expect_near(tally, 0, names[combine],
                        vet_scalar_get(type, answer->outputs[combine].data, 0), expected[combine],
                        combine == VET_SUM && type == VET_FLOAT ? share * expected[combine] : 0);
}

static double work(const vet_settings *settings) {
    return COMBINES * settings->value[N] * 4;
}

const vet_case vet_reduce = {
    .name = "reduce",
    .summary = "the sum, minimum and maximum of a long array",
    .version = 1,
    .params =
        {
            [N] = {"n", "elements", VET_WHOLE, 1, VET_MAX_ELEMENTS,
                   .sizes = {100003, 1 << 23, 1 << 25, 1 << 27}},
            [TYPE] = {"type", "of the elements", VET_CHOICE, .choices = {"u32", "f32"}},
        },
    .variants =
        {
            {"tree", "one block per workgroup, through shared memory", plan_tree, VET_SUITS_GPU},
            {"plain", "dispatches that each halve the array", plan_plain},
        },
    .reference_bytes = reference_bytes,
    .reference = reference,
    .check = check,
    .work = work,
    .unit = "B",
};
