// Two chemicals that react and diffuse on a torus: a stencil, over many dispatches.
#include "model.h"

enum { BLOCK = 32, SQUARE = 11 };
enum { TILE_INVOCATIONS = 32, USUAL_FUSE = 6, SUBGROUP_FUSE = 8 };

// Every block has a square of v, since an empty region would hide work that was skipped there.
void vet_gray_scott_start(uint64_t seed, uint32_t x, uint32_t y, float cell[2]) {
    uint64_t noise = vet_random(seed, 0, (uint64_t)y << 32 | x);
    uint64_t place = vet_random(seed, 1, (uint64_t)(y / BLOCK) << 32 | x / BLOCK);
    uint32_t left = (uint32_t)place % (BLOCK - SQUARE + 1);
    uint32_t top = (uint32_t)(place >> 32) % (BLOCK - SQUARE + 1);
    bool in_square = x % BLOCK - left < SQUARE && y % BLOCK - top < SQUARE;
    cell[0] = (float)(0.99 + 0.01 * 0x1p-32 * (uint32_t)noise);
    cell[1] = in_square ? 1 : (float)(0.01 * 0x1p-32 * (uint32_t)(noise >> 32));
}

static void fill(const vet_settings *settings, vet_span span) {
    size_t cells_an_element = vet_type_lanes(span.type) / 2;
    uint32_t width = (uint32_t)settings->value[WIDTH];
    for (size_t i = 0; i < span.count * cells_an_element; i++) {
        uint32_t cell = (uint32_t)(span.first * cells_an_element + i);
        vet_gray_scott_start(settings->seed, cell % width, cell / width,
                             (float *)span.data + 2 * i);
    }
}

// Declares the two fields, and returns a dispatch from one to the other.
// An element holds one cell or two.
static vet_dispatch begin(const vet_settings *settings, vet_plan *plan, vet_type type,
                          vet_image_format image, const char *file) {
    const double *value = settings->value;
    plan->checked = VET_SHAPE((uint32_t)value[WIDTH], (uint32_t)value[HEIGHT]);
    vet_shape shape =
        VET_SHAPE((uint32_t)value[WIDTH] / (vet_type_lanes(type) / 2), (uint32_t)value[HEIGHT]);
    vet_buffer field = vet_plan_buffer(plan, (vet_buffer_desc){"field", type, shape, .fill = fill,
                                                               .output = true, .image = image});
    vet_buffer next = vet_plan_spare(plan, "next", field);
    double dt = value[DT];
    return (vet_dispatch){
        .kernel =
            {
                .file = file,
                .constants =
                    {
                        {"FUSE", VET_INT, {1}},
                        {"ROWS", VET_INT, {value[ROWS]}},
                        {"WIDTH", VET_INT, {value[WIDTH]}},
                        {"HEIGHT", VET_INT, {value[HEIGHT]}},
                        {"DT", VET_FLOAT, {dt}},
                        {"DU", VET_FLOAT, {value[DU]}},
                        {"DV", VET_FLOAT, {value[DV]}},
                        {"FEED", VET_FLOAT, {value[FEED]}},
                        {"KILL", VET_FLOAT, {value[KILL]}},
                        {"U_AROUND", VET_FLOAT, {dt * value[DU]}},
                        {"V_AROUND", VET_FLOAT, {dt * value[DV]}},
                        {"U_KEPT", VET_FLOAT, {1 - dt * (4 * value[DU] + value[FEED])}},
                        {"V_KEPT",
                         VET_FLOAT,
                         {1 - dt * (4 * value[DV] + value[FEED] + value[KILL])}},
                        {"U_FED", VET_FLOAT, {dt * value[FEED]}},
                    },
            },
        .buffers = {{"field", field, VET_READ}, {"next", next, VET_WRITE}},
    };
}

static void repeat_dispatch(vet_plan *plan, const vet_dispatch *dispatch, uint32_t times) {
    vet_plan_repeat(plan, times);
    vet_plan_dispatch(plan, dispatch);
    vet_plan_swap(plan, dispatch->buffers[0].buffer, dispatch->buffers[1].buffer);
    vet_plan_end(plan);
}

// Whether a tile's workgroup is a single subgroup, which needs neither shared memory nor barriers.
static bool is_one_subgroup(const vet_plan *plan) {
    uint32_t invocations = vet_plan_group(plan, VET_SHAPE(TILE_INVOCATIONS)).along[0];
    return (plan->caps.can & VET_CAN_SUBGROUPS) && plan->caps.limits.subgroup_size == invocations;
}

static void repeat_tiled(const vet_settings *settings, vet_plan *plan, vet_dispatch dispatch,
                         uint32_t fuse, uint32_t times) {
    uint32_t invocations = vet_plan_group(plan, VET_SHAPE(TILE_INVOCATIONS)).along[0];
    uint32_t rim_pairs = (fuse + 1) / 2;
    if (invocations <= rim_pairs) {
        vet_plan_decline(plan, "the workgroup is too small for the halo of a tile");
        return;
    }
    size_t across =
        vet_divide_up((size_t)settings->value[WIDTH] / 2, 2 * (size_t)(invocations - rim_pairs));
    size_t down = vet_divide_up((size_t)settings->value[HEIGHT], (size_t)settings->value[ROWS]);
    dispatch.kernel.kind = VET_GROUP;
    dispatch.kernel.group = VET_SHAPE(invocations, 1);
    dispatch.kernel.constants[0].lanes[0] = fuse;
    if (is_one_subgroup(plan)) {
        dispatch.kernel.subgroups = true;
        dispatch.kernel.subgroup_size = invocations;
    } else {
        dispatch.kernel.shared[0] = (vet_shared){"edges", VET_VEC2, 4 * fuse * invocations};
    }
    dispatch.region = VET_SHAPE((uint32_t)across * invocations, (uint32_t)down);
    repeat_dispatch(plan, &dispatch, times);
}

static void plan_tiled(const vet_settings *settings, vet_plan *plan) {
    uint32_t steps = (uint32_t)settings->value[STEPS];
    uint32_t fuse = (uint32_t)settings->value[FUSE];
    if (fuse == 0)
        fuse = is_one_subgroup(plan) ? SUBGROUP_FUSE : USUAL_FUSE;
    if ((uint32_t)settings->value[WIDTH] % 2 != 0)
        vet_plan_decline(plan, "variant tiled needs an even width");
    vet_dispatch dispatch =
        begin(settings, plan, VET_VEC4, VET_NO_IMAGE, "gray_scott/tiled.kernel");
    if (steps >= fuse)
        repeat_tiled(settings, plan, dispatch, fuse, steps / fuse);
    if (steps % fuse != 0)
        repeat_tiled(settings, plan, dispatch, steps % fuse, 1);
}

static void plan_rows(const vet_settings *settings, vet_plan *plan) {
    vet_dispatch dispatch = begin(settings, plan, VET_VEC2, VET_NO_IMAGE, "gray_scott/rows.cpp");
    dispatch.kernel.language = VET_NATIVE_CPP;
    repeat_dispatch(plan, &dispatch, (uint32_t)settings->value[STEPS]);
}

static void plan_image(const vet_settings *settings, vet_plan *plan) {
    if ((uint32_t)settings->value[WIDTH] % 2 != 0)
        vet_plan_decline(plan, "variant image needs an even width");
    vet_dispatch dispatch = begin(settings, plan, VET_VEC4, VET_RGBA32F, "gray_scott/image.kernel");
    dispatch.buffers[0].sampler = (vet_sampler){VET_NEAREST, VET_REPEAT};
    repeat_dispatch(plan, &dispatch, (uint32_t)settings->value[STEPS]);
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    vet_dispatch dispatch =
        begin(settings, plan, VET_VEC2, VET_NO_IMAGE, "gray_scott/plain.kernel");
    repeat_dispatch(plan, &dispatch, (uint32_t)settings->value[STEPS]);
}

// v, from dark blue through teal to pale yellow.
static bool draw(const vet_answer *answer, vet_picture *picture, vet_error *error) {
    const double *value = answer->settings->value;
    const float *cells = answer->outputs[0].data;
    if (!vet_picture_create(picture, (uint32_t)value[WIDTH], (uint32_t)value[HEIGHT], error))
        return false;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        double level = cells[2 * i + 1] / 0.5;
        vet_picture_put(picture, i, 0.03 + level * level * level, 0.05 + 0.9 * level,
                        0.2 + 0.45 * level);
    }
    return true;
}

static double work(const vet_settings *settings) {
    return settings->value[WIDTH] * settings->value[HEIGHT] * settings->value[STEPS];
}

const vet_case vet_gray_scott = {
    .name = "gray-scott",
    .summary = "reaction and diffusion on a grid that wraps around",
    .version = 1,
    .params =
        {
            [WIDTH] = {"width", "cells", VET_WHOLE, 1, 1 << 20, .sizes = {70, 512, 2048, 8192}},
            [HEIGHT] = {"height", "cells", VET_WHOLE, 1, 1 << 20, .sizes = {45, 512, 2048, 8192}},
            [STEPS] = {"steps", "of time", VET_WHOLE, 1, VET_MAX_PASSES, .sizes = {13, 24, 48, 48}},
            [DU] = {"du", "diffusion of u", VET_REAL, 0, 1, 0.19},
            [DV] = {"dv", "diffusion of v", VET_REAL, 0, 1, 0.062},
            [FEED] = {"feed", "F, the rate at which u is fed", VET_REAL, 0, 1, 0.060},
            [KILL] = {"kill", "k, the rate at which v is removed", VET_REAL, 0, 1, 0.062},
            [DT] = {"dt", "the length of a step", VET_REAL, 0.01, 2, 0.9},
            [FUSE] = {"fuse", "steps in one dispatch of variant tiled; 0 suits the target",
                      VET_WHOLE, 0, 8, 0, .tuning = true},
            [ROWS] = {"rows", "of a tile of variant tiled", VET_WHOLE, 1, 4096, 64, .tuning = true},
        },
    .variants =
        {
            {"tiled", "several steps per dispatch, in registers and shared memory", plan_tiled,
             VET_SUITS_GPU},
            {"rows", "C++ that walks a row with SIMD", plan_rows},
            {"image", "two cells a texel, read through a sampler that wraps", plan_image,
             VET_SUITS_NONE},
            {"plain", "one step per dispatch, one cell per invocation", plan_plain},
        },
    .reference_bytes = vet_gray_scott_reference_bytes,
    .scratch_bytes = vet_gray_scott_scratch_bytes,
    .reference = vet_gray_scott_reference,
    .check = vet_gray_scott_check,
    .draw = draw,
    .work = work,
    .unit = "cell",
};
