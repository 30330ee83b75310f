// y = a x + y, in place: memory bandwidth.
#include "precision.h"

#include <float.h>

enum { N, A, PRECISION, VECTOR };
enum { STREAM_X, STREAM_Y };

// A run of elements, for a check that works out many at once.
enum { BLOCK = 256 };
typedef struct {
    double got[BLOCK], expected[BLOCK], bound[BLOCK];
} block_check;

// An error that is no larger a share of its bound than one that has passed changes nothing.
static VET_WIDE void expect_block(vet_tally *tally, size_t first, size_t count, const char *what,
                                  const block_check *block) {
    const double worst = tally->worst;
    size_t unremarkable = 0;
#pragma omp simd reduction(+ : unremarkable)
    for (size_t i = 0; i < count; i++)
        unremarkable += fabs(block->got[i] - block->expected[i]) <= worst * block->bound[i];
    for (size_t i = 0; unremarkable < count && i < count; i++)
        vet_expect_near(tally, first + i, what, block->got[i], block->expected[i], block->bound[i]);
}

// vet_scalar_get for `count` scalars from number `first`.
static VET_WIDE void get_scalars(vet_type type, const void *array, size_t first, size_t count,
                                 double *values) {
    size_t floats = vet_type_scalar(type) == VET_FLOAT ? count : 0;
#pragma omp simd
    for (size_t i = 0; i < floats; i++)
        values[i] = ((const float *)array)[first + i];
    for (size_t i = floats; i < count; i++)
        values[i] = vet_scalar_get(type, array, first + i);
}

// Either sign, and a magnitude from 1/16 to 1, so that every element changes by far more than
// its error bound.
VET_WIDE static void inputs(uint64_t seed, vet_type type, int stream, size_t first,
                            double block[BLOCK]) {
#pragma omp simd
    for (size_t i = 0; i < BLOCK; i++) {
        double unit = 2 * vet_random_unit(seed, stream, first + i) - 1;
        block[i] = unit * (15.0 / 16) + copysign(1.0 / 16, unit);
    }
    if (vet_type_scalar(type) == VET_FLOAT)
        for (size_t i = 0; i < BLOCK; i++)
            block[i] = (float)block[i];
}

static void fill(const vet_settings *settings, int stream, vet_span span) {
    size_t lanes = vet_type_lanes(span.type);
    double block[BLOCK];
    for (size_t done = 0; done < span.count * lanes; done += BLOCK) {
        size_t count = VET_MIN(span.count * lanes - done, (size_t)BLOCK);
        inputs(settings->seed, span.type, stream, span.first * lanes + done, block);
        vet_scalars_set(span.type, span.data, done, count, block);
    }
}

static void fill_x(const vet_settings *settings, vet_span span) {
    fill(settings, STREAM_X, span);
}

static void fill_y(const vet_settings *settings, vet_span span) {
    fill(settings, STREAM_Y, span);
}

// The last vector is filled up with elements that are no part of the answer.
static void plan_lanes(const vet_settings *settings, vet_plan *plan, unsigned lanes) {
    vet_type type = vet_type_vector(plan->real, lanes);
    uint32_t n = (uint32_t)settings->value[N];
    vet_shape shape = VET_SHAPE((uint32_t)vet_divide_up(n, lanes));
    plan->checked = VET_SHAPE(n);
    vet_buffer x = vet_plan_buffer(plan, (vet_buffer_desc){"x", type, shape, .fill = fill_x});
    vet_buffer y =
        vet_plan_buffer(plan, (vet_buffer_desc){"y", type, shape, .fill = fill_y, .output = true});
    vet_plan_dispatch(plan, &(vet_dispatch){
                                .kernel = {"saxpy.kernel"},
                                .buffers = {{"x", x, VET_READ}, {"y", y, VET_UPDATE}},
                                .values = {{"a", plan->real, {settings->value[A]}}},
                            });
}

static void plan_vector(const vet_settings *settings, vet_plan *plan) {
    plan->real = vet_precision(settings->value[PRECISION]);
    plan_lanes(settings, plan, vet_vector_lanes(settings->value[VECTOR], plan->real));
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    plan->real = vet_precision(settings->value[PRECISION]);
    plan_lanes(settings, plan, 1);
}

// The bound is one rounding of the product and one of the sum, which covers a fused evaluation
// too. A result too small to be normal may be flushed to zero.
VET_WIDE static void check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally) {
    const vet_settings *settings = answer->settings;
    vet_span y = answer->outputs[0];
    bool doubles = vet_type_scalar(y.type) == VET_DOUBLE;
    double a = vet_as(y.type, settings->value[A]);
    double rounding = vet_rounding(y.type);
    // In doubles `expected` has been rounded once itself.
    double sum_roundings = doubles ? 1.5 : 1;
    double least = doubles ? DBL_MIN : FLT_MIN;
    for (; first < end; first += BLOCK) {
        double x[BLOCK];
        double before[BLOCK];
        block_check block;
        size_t count = VET_MIN(end - first, (size_t)BLOCK);
        inputs(settings->seed, y.type, STREAM_X, first, x);
        inputs(settings->seed, y.type, STREAM_Y, first, before);
        for (size_t i = 0; i < BLOCK; i++)
            block.expected[i] = a * x[i] + before[i];
        for (size_t i = 0; doubles && i < count; i++)
            block.expected[i] = (double)((long double)a * x[i] + before[i]);
        for (size_t i = 0; i < BLOCK; i++)
            block.bound[i] =
                rounding * (fabs(a * x[i]) + sum_roundings * fabs(block.expected[i])) + least;
        get_scalars(y.type, y.data, first, count, block.got);
        expect_block(tally, first, count, "y", &block);
    }
}

static bool validate(const vet_settings *settings, vet_error *error) {
    return fabs(settings->value[A]) >= 1e-4 ||
           vet_fail(error,
                    "with a=%g y hardly changes, so work that was not done would pass; its "
                    "magnitude must be at least 0.0001",
                    settings->value[A]);
}

static double work(const vet_settings *settings) {
    return 3 * settings->value[N] *
           (double)vet_type_bytes(vet_precision(settings->value[PRECISION]));
}

static vet_peak peak(const vet_settings *settings) {
    return VET_PEAK_MEMORY;
}

const vet_case vet_saxpy = {
    .name = "saxpy",
    .summary = "y = a x + y over two long arrays",
    .version = 1,
    .params =
        {
            [N] = {"n", "elements", VET_WHOLE, 1, VET_MAX_ELEMENTS,
                   .sizes = {100003, 1 << 23, 1 << 25, 1 << 28}},
            [A] = {"a", "the factor", VET_REAL, -1e6, 1e6, 1.7},
            [PRECISION] = VET_PRECISION_PARAM,
            [VECTOR] = VET_VECTOR_PARAM,
        },
    .variants =
        {
            {"vector", "16 bytes per invocation", plan_vector},
            {"plain", "one element per invocation", plan_plain},
        },
    .validate = validate,
    .check = check,
    .work = work,
    .unit = "B",
    .peak = peak,
};
