// Stam's stable fluids in a box: a program of many kernels and hundreds of dispatches a step.
#include "model.h"

// Adds a dispatch of one of the kernels of fluid.kernel. What follows `entry` describes it.
#define DISPATCH(entry, ...) add_dispatch(settings, plan, entry, (vet_dispatch){__VA_ARGS__})

static void add_dispatch(const vet_settings *settings, vet_plan *plan, const char *entry,
                         vet_dispatch dispatch) {
    dispatch.kernel = (vet_kernel){"fluid.kernel", .entry = entry,
                                   .constants = {{"WIDTH", VET_INT, {settings->value[WIDTH]}},
                                                 {"HEIGHT", VET_INT, {settings->value[HEIGHT]}},
                                                 {"FLAT", VET_FLOAT, {VET_FLUID_FLAT}}}};
    vet_plan_dispatch(plan, &dispatch);
}

// Jacobi's method for x = (own * source + the four neighbours) * share, from the guess in `x`.
static void solve(const vet_settings *settings, vet_plan *plan, const char *walls, vet_buffer x,
                  vet_buffer spare, vet_buffer source, double own, double share) {
    vet_plan_repeat(plan, (uint32_t)settings->value[ITERATIONS]);
    DISPATCH("jacobi", .part = VET_INTERIOR,
             .buffers = {{"field", x, VET_READ},
                         {"source", source, VET_READ},
                         {"next", spare, VET_WRITE}},
             .values = {{"own", VET_FLOAT, {own}}, {"share", VET_FLOAT, {share}}});
    DISPATCH(walls, .part = VET_RIM,
             .buffers = {{"field", x, VET_READ}, {"next", spare, VET_WRITE}});
    vet_plan_swap(plan, x, spare);
    vet_plan_end(plan);
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    const double *value = settings->value;
    vet_shape grid = VET_SHAPE((uint32_t)value[WIDTH], (uint32_t)value[HEIGHT]);
    vet_buffer velocity =
        vet_plan_buffer(plan, (vet_buffer_desc){"velocity", VET_VEC2, grid,
                                                .fill = vet_fluid_fill_velocity, .output = true});
    vet_buffer dye = vet_plan_buffer(
        plan, (vet_buffer_desc){"dye", VET_VEC4, grid, .fill = vet_fluid_fill_dye, .output = true});
    vet_buffer pressure =
        vet_plan_buffer(plan, (vet_buffer_desc){"pressure", VET_FLOAT, grid, .output = true});
    vet_buffer divergence =
        vet_plan_buffer(plan, (vet_buffer_desc){"divergence", VET_FLOAT, grid, .output = true});
    vet_buffer moved = vet_plan_spare(plan, "moved", velocity);
    vet_buffer forced = vet_plan_spare(plan, "forced", velocity);
    vet_buffer next_dye = vet_plan_spare(plan, "next_dye", dye);
    vet_buffer scratch = vet_plan_spare(plan, "scratch", pressure);
    vet_fluid_jet jet = vet_fluid_jet_of(settings);

    vet_plan_repeat(plan, (uint32_t)value[STEPS]);

    // The velocity carries itself along.
    DISPATCH("advect_self", .buffers = {{"field", velocity, VET_READ}, {"next", moved, VET_WRITE}});

    // The jet pushes it and adds dye.
    DISPATCH("impulse", .buffers = {{"velocity", moved, VET_UPDATE}, {"dye", dye, VET_UPDATE}},
             .values = {
                 {"centre", VET_VEC2, {jet.centre[0], jet.centre[1]}},
                 {"push", VET_VEC2, {jet.push[0], jet.push[1]}},
                 {"colour", VET_VEC4, {jet.colour[0], jet.colour[1], jet.colour[2], jet.colour[3]}},
                 {"inverse_area", VET_FLOAT, {jet.inverse_area}}});

    // Vorticity confinement gives back the swirl that advection smooths away.
    DISPATCH("curl", .buffers = {{"velocity", moved, VET_READ}, {"curl", scratch, VET_WRITE}});
    DISPATCH("confine", .part = VET_INTERIOR,
             .buffers = {{"curl", scratch, VET_READ}, {"velocity", moved, VET_UPDATE}},
             .values = {{"confinement", VET_FLOAT, {value[CONFINEMENT]}}});
    DISPATCH("reflect", .buffers = {{"field", moved, VET_READ}, {"next", forced, VET_WRITE}});

    // Viscous diffusion, implicit, from the velocity so far.
    vet_plan_copy(plan, (vet_copy){.to = velocity, .from = forced});
    solve(settings, plan, "reflect", velocity, moved, forced, 1 / value[VISCOSITY],
          1 / (4 + 1 / value[VISCOSITY]));

    // Projection: the pressure that explains the divergence is found, and its gradient taken off.
    DISPATCH("divergence", .buffers = {{"velocity", velocity, VET_READ},
                                       {"divergence", divergence, VET_WRITE},
                                       {"pressure", pressure, VET_WRITE}});
    solve(settings, plan, "extend", pressure, scratch, divergence, -1, 0.25);
    DISPATCH("subtract", .part = VET_INTERIOR,
             .buffers = {{"pressure", pressure, VET_READ}, {"velocity", velocity, VET_UPDATE}});
    DISPATCH("reflect", .buffers = {{"field", velocity, VET_READ}, {"next", moved, VET_WRITE}});
    vet_plan_swap(plan, velocity, moved);

    // The new velocity carries the dye.
    DISPATCH("advect", .buffers = {{"velocity", velocity, VET_READ},
                                   {"field", dye, VET_READ},
                                   {"next", next_dye, VET_WRITE}});
    vet_plan_swap(plan, dye, next_dye);

    vet_plan_end(plan);
}

static bool draw(const vet_answer *answer, vet_picture *picture, vet_error *error) {
    const double *value = answer->settings->value;
    const float *dye = answer->outputs[OUTPUT_DYE].data;
    if (!vet_picture_create(picture, (uint32_t)value[WIDTH], (uint32_t)value[HEIGHT], error))
        return false;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        vet_picture_put(picture, i, dye[4 * i], dye[4 * i + 1], dye[4 * i + 2]);
    return true;
}

static double work(const vet_settings *settings) {
    return settings->value[WIDTH] * settings->value[HEIGHT] * settings->value[STEPS];
}

const vet_case vet_fluid = {
    .name = "fluid",
    .summary = "stable fluids in a box, in hundreds of dispatches per step",
    .version = 1,
    .params =
        {
            [WIDTH] = {"width", "cells", VET_WHOLE, 8, 1 << 15, .sizes = {67, 256, 1024, 2048}},
            [HEIGHT] = {"height", "cells", VET_WHOLE, 8, 1 << 15, .sizes = {45, 256, 1024, 2048}},
            [STEPS] = {"steps", "of time", VET_WHOLE, 1, VET_MAX_PASSES, .sizes = {2, 3, 3, 3}},
            [ITERATIONS] = {"iterations", "Jacobi iterations of each solve", VET_WHOLE, 1, 10000,
                            50},
            [VISCOSITY] = {"viscosity", "square cells a step", VET_REAL, 1e-6, 1000, 0.25},
            [CONFINEMENT] = {"confinement", "strength of vorticity confinement", VET_REAL, 0, 2,
                             0.3},
            [FORCE] = {"force", "the jet's push, in shorter sides a step", VET_REAL, 0, 0.1, 0.01},
        },
    .variants = {{"plain", "one cell per invocation, the walls in dispatches of their own",
                  plan_plain}},
    .reference_bytes = vet_fluid_reference_bytes,
    .reference = vet_fluid_reference,
    .check = vet_fluid_check,
    .draw = draw,
    .work = work,
    .unit = "cell",
};
