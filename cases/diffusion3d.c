// Heat that spreads through a volume: a seven-point stencil.
#include "model/case/case.h"

enum { WIDTH, HEIGHT, DEPTH, STEPS, RATE };

static vet_shape volume(const vet_settings *settings) {
    const double *value = settings->value;
    return VET_SHAPE((uint32_t)value[WIDTH], (uint32_t)value[HEIGHT], (uint32_t)value[DEPTH]);
}

// Hot and cold cubes, under noise that gives every cell a value of its own. All are below 1.
static void fill(const vet_settings *settings, vet_span span) {
    uint32_t width = (uint32_t)settings->value[WIDTH];
    uint32_t height = (uint32_t)settings->value[HEIGHT];
    uint32_t side = VET_MAX(width / 16, 6U);
    size_t lanes = vet_type_lanes(span.type);
    for (size_t i = 0; i < span.count * lanes; i++) {
        uint32_t cell = (uint32_t)(span.first * lanes + i);
        uint64_t cube = (uint64_t)(cell / width / height / side) << 40 |
                        (uint64_t)(cell / width % height / side) << 20 | cell % width / side;
        double heat = vet_random_unit(settings->seed, 0, cube);
        ((float *)span.data)[i] =
            (float)(0.7 * heat * heat + 0.29 * vet_random_unit(settings->seed, 1, cell));
    }
}

static void plan_lanes(const vet_settings *settings, vet_plan *plan, const char *entry,
                       unsigned lanes) {
    plan->checked = volume(settings);
    vet_shape shape = plan->checked;
    shape.along[0] /= lanes;
    vet_buffer field =
        vet_plan_buffer(plan, (vet_buffer_desc){"field", vet_type_vector(VET_FLOAT, lanes), shape,
                                                .fill = fill, .output = true});
    vet_buffer next = vet_plan_spare(plan, "next", field);
    vet_dispatch step = {
        .kernel = {"diffusion3d.kernel", .entry = entry,
                   .constants = {{"WIDTH", VET_INT, {shape.along[0]}},
                                 {"HEIGHT", VET_INT, {shape.along[1]}},
                                 {"DEPTH", VET_INT, {shape.along[2]}},
                                 {"RATE", VET_FLOAT, {settings->value[RATE]}},
                                 {"KEPT", VET_FLOAT, {1 - 6 * settings->value[RATE]}}}},
        .buffers = {{"field", field, VET_READ}, {"next", next, VET_WRITE}},
    };
    vet_plan_repeat(plan, (uint32_t)settings->value[STEPS]);
    vet_plan_dispatch(plan, &step);
    vet_plan_swap(plan, field, next);
    vet_plan_end(plan);
}

static void plan_vector(const vet_settings *settings, vet_plan *plan) {
    if ((uint32_t)settings->value[WIDTH] % 4 != 0)
        vet_plan_decline(plan, "variant vector needs a width that is a multiple of 4");
    plan_lanes(settings, plan, "vector", 4);
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    plan_lanes(settings, plan, "plain", 1);
}

static size_t reference_bytes(const vet_settings *settings) {
    return vet_shape_count(volume(settings)) * sizeof(double);
}

static void step_row(vet_shape shape, double rate, const double *from, double *to, size_t row) {
    size_t width = shape.along[0];
    size_t height = shape.along[1];
    const double *own = from + row * width;
    const double *up = row % height > 0 ? own - width : own;
    const double *down = row % height + 1 < height ? own + width : own;
    const double *front = row >= height ? own - width * height : own;
    const double *back = row / height + 1 < shape.along[2] ? own + width * height : own;
    for (size_t x = 0; x < width; x++) {
        double sides = own[x - (x > 0)] + own[x + (x + 1 < width)];
        to[row * width + x] =
            own[x] + rate * (sides + up[x] + down[x] + front[x] + back[x] - 6 * own[x]);
    }
}

// A step takes a weighted mean of numbers from 0 to 1, so it magnifies no earlier error. In any
// order a term meets at most five additions, its weight's rounding, a product and the last sum.
static double error_of_step(void) {
    return 8 * vet_rounding(VET_FLOAT);
}

static bool still_moves(const double *before, const double *after, size_t cells) {
    for (size_t cell = 0; cell < cells; cell++)
        if (fabs(after[cell] - before[cell]) > error_of_step())
            return true;
    return false;
}

static bool reference(const vet_settings *settings, void *cells, vet_error *error) {
    vet_shape shape = volume(settings);
    size_t width = shape.along[0];
    size_t rows = vet_shape_count(shape) / width;
    size_t steps = (size_t)settings->value[STEPS];
    double *spare = malloc(reference_bytes(settings));
    if (!spare)
        return vet_fail(error, "the host has no memory left for the reference");
    // The last step lands in `cells`.
    double *turns[2] = {steps % 2 ? spare : cells, steps % 2 ? cells : spare};
#pragma omp parallel if (rows * width > 1 << 14)
    {
#pragma omp for
        for (size_t cell = 0; cell < rows * width; cell++) {
            float start = 0;
            fill(settings, (vet_span){&start, VET_FLOAT, cell, 1});
            turns[0][cell] = start;
        }
        for (size_t step = 0; step < steps; step++) {
#pragma omp for
            for (size_t row = 0; row < rows; row++)
                step_row(shape, settings->value[RATE], turns[step % 2], turns[1 - step % 2], row);
        }
    }
    bool moves = still_moves(spare, cells, rows * width);
    free(spare);
    // Once the heat is even, a device could leave out any number of steps and still be right.
    return moves ||
           vet_unavailable(error, "the heat has settled before the last step, so no answer can "
                                  "be checked; lower steps or enlarge the volume");
}

static void check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally) {
    const float *got = answer->outputs[0].data;
    const double *expected = answer->reference;
    double bound = error_of_step() * answer->settings->value[STEPS];
    for (size_t i = first; i < end; i++)
        vet_expect_near(tally, i, "heat", got[i], expected[i], bound);
}

// The middle slice, from black through red to yellow.
static bool draw(const vet_answer *answer, vet_picture *picture, vet_error *error) {
    vet_shape shape = volume(answer->settings);
    size_t area = (size_t)shape.along[0] * shape.along[1];
    const float *slice = (const float *)answer->outputs[0].data + shape.along[2] / 2 * area;
    if (!vet_picture_create(picture, shape.along[0], shape.along[1], error))
        return false;
    for (size_t i = 0; i < area; i++) {
        double level = (slice[i] - 0.12) / 0.7;
        vet_picture_put(picture, i, 2.2 * level, 2 * level - 0.8, 3 * level - 2.3);
    }
    return true;
}

static double work(const vet_settings *settings) {
    return (double)vet_shape_count(volume(settings)) * settings->value[STEPS];
}

static bool validate(const vet_settings *settings, vet_error *error) {
    const double *value = settings->value;
    return value[WIDTH] * value[HEIGHT] * value[DEPTH] <= VET_MAX_ELEMENTS ||
           vet_fail(error, "the volume can have at most %d cells", VET_MAX_ELEMENTS);
}

const vet_case vet_diffusion3d = {
    .name = "diffusion3d",
    .summary = "heat that spreads through a volume",
    .version = 1,
    .params =
        {
            [WIDTH] = {"width", "cells", VET_WHOLE, 1, 1 << 16, .sizes = {36, 128, 256, 512}},
            [HEIGHT] = {"height", "cells", VET_WHOLE, 1, 1 << 16, .sizes = {21, 128, 256, 512}},
            [DEPTH] = {"depth", "cells", VET_WHOLE, 1, 1 << 16, .sizes = {13, 64, 256, 256}},
            [STEPS] = {"steps", "of time", VET_WHOLE, 1, 10000, .sizes = {5, 8, 16, 16}},
            [RATE] = {"rate", "the share of a cell that a neighbour gets in a step", VET_REAL,
                      0.001, 0.16, 0.11},
        },
    .variants =
        {
            {"vector", "four cells of a row an invocation", plan_vector},
            {"plain", "one cell per invocation", plan_plain},
        },
    .validate = validate,
    .reference_bytes = reference_bytes,
    .reference = reference,
    .check = check,
    .draw = draw,
    .work = work,
    .unit = "cell",
};
