// A star field: many light dispatches over the same memory, each with two outputs.
#include "model/case/case.h"

enum { N, STEPS, SPEED };
enum { POSITION, COLOUR };
enum { PICTURE_WIDTH = 1280, PICTURE_HEIGHT = 720, PICTURE_STARS = 4000 };

static inline void start_position(uint64_t seed, size_t particle, float position[4]) {
    uint64_t bits = vet_random(seed, 0, particle);
    position[0] = (float)(bits >> 40) * 0x1p-23F - 1;
    position[1] = (float)(bits >> 16 & 0xffffff) * 0x1p-23F - 1;
    position[2] = (float)(vet_mix(bits) >> 40) * 0x1p-24F;
    position[3] = 1;
}

static void fill(const vet_settings *settings, vet_span span) {
    for (size_t i = 0; i < span.count; i++)
        start_position(settings->seed, span.first + i, (float *)span.data + 4 * i);
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    vet_shape shape = VET_SHAPE((uint32_t)settings->value[N]);
    vet_buffer position = vet_plan_buffer(
        plan, (vet_buffer_desc){"position", VET_VEC4, shape, .fill = fill, .output = true});
    vet_buffer colour =
        vet_plan_buffer(plan, (vet_buffer_desc){"colour", VET_VEC4, shape, .output = true});
    vet_plan_repeat(plan, (uint32_t)settings->value[STEPS]);
    vet_plan_dispatch(
        plan, &(vet_dispatch){
                  .kernel = {"particles.kernel"},
                  .buffers = {{"position", position, VET_UPDATE}, {"colour", colour, VET_WRITE}},
                  .values = {{"speed", VET_FLOAT, {settings->value[SPEED]}}},
              });
    vet_plan_end(plan);
}

// Each step rounds one sum that is at most 2. Subtracting 2 from it is exact.
static double x_bound(const vet_settings *settings) {
    return settings->value[STEPS] * vet_rounding(VET_FLOAT);
}

static bool validate(const vet_settings *settings, vet_error *error) {
    return settings->value[SPEED] > 2 * x_bound(settings) ||
           vet_fail(error,
                    "over %.0f steps rounding could hide a whole step of %g; lower steps or "
                    "raise speed",
                    settings->value[STEPS], settings->value[SPEED]);
}

// `x`, moved by whole laps to lie nearest to `got`. It starts at most two laps ahead or one behind.
static inline double nearest_on_circle(double x, double got) {
    const double lap = 2;
    double ahead = x - got;
    if (ahead > 1.5 * lap)
        return x - 2 * lap;
    if (ahead > 0.5 * lap)
        return x - lap;
    if (ahead < -0.5 * lap)
        return x + lap;
    return x;
}

static void check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally) {
    static const char *const names[] = {"position.y", "position.z", "position.w", "colour.r",
                                        "colour.g",   "colour.b",   "colour.a"};
    const vet_settings *settings = answer->settings;
    double travelled = fmod(settings->value[STEPS] * vet_as(VET_FLOAT, settings->value[SPEED]), 2);
    double bound = x_bound(settings);
    const uint64_t seed = settings->seed;
    for (size_t i = first; i < end; i++) {
        const float *position = (const float *)answer->outputs[POSITION].data + 4 * i;
        const float *colour = (const float *)answer->outputs[COLOUR].data + 4 * i;
        float start[4];
        start_position(seed, i, start);
        // Rounding may move the wrap by a step, so x is compared on the circle.
        double x = nearest_on_circle(start[0] + travelled, position[0]);
        vet_expect_near(tally, i, "position.x", position[0], x, bound);
        if (fabsf(position[0]) > 1)
            vet_expect_near(tally, i, "position.x", position[0], 0, 1);
        const float got[] = {position[1], position[2], position[3], colour[0],
                             colour[1],   colour[2],   colour[3]};
        const float exact[] = {start[1], start[2], start[3], start[2], start[2], start[2], 1};
#pragma GCC unroll 7
        for (size_t j = 0; j < VET_COUNT(names); j++)
            if (got[j] != exact[j])
                vet_expect_equal(tally, i, names[j], got[j], exact[j]);
    }
}

// The side of a star in the picture. Near ones are larger.
static size_t star_pixels(float z) {
    const float near = 0.6F, nearest = 0.95F;
    if (z > nearest)
        return 3;
    return z > near ? 2 : 1;
}

// The first few thousand stars, since millions would cover the sky.
static bool draw(const vet_answer *answer, vet_picture *picture, vet_error *error) {
    if (!vet_picture_create(picture, PICTURE_WIDTH, PICTURE_HEIGHT, error))
        return false;
    for (size_t i = 0; i < VET_MIN(answer->outputs[POSITION].count, (size_t)PICTURE_STARS); i++) {
        const float *position = (const float *)answer->outputs[POSITION].data + 4 * i;
        const float *colour = (const float *)answer->outputs[COLOUR].data + 4 * i;
        if (!(fabsf(position[0]) <= 1 && fabsf(position[1]) <= 1))
            continue;
        size_t side = star_pixels(position[2]);
        size_t left = (size_t)((1 + position[0]) / 2 * (float)(PICTURE_WIDTH - side));
        size_t top = (size_t)((1 - position[1]) / 2 * (float)(PICTURE_HEIGHT - side));
        for (size_t dot = 0; dot < side * side; dot++)
            vet_picture_put(picture, (top + dot / side) * PICTURE_WIDTH + left + dot % side,
                            colour[0], colour[1], colour[2]);
    }
    return true;
}

static double work(const vet_settings *settings) {
    return settings->value[N] * settings->value[STEPS];
}

const vet_case vet_particles = {
    .name = "particles",
    .summary = "a drifting star field, one dispatch per frame",
    .version = 1,
    .params =
        {
            [N] = {"n", "particles", VET_WHOLE, 1, VET_MAX_ELEMENTS,
                   .sizes = {2563, 1 << 18, 1 << 22, 1 << 25}},
            [STEPS] = {"steps", "frames", VET_WHOLE, 1, VET_MAX_PASSES, .sizes = {300, 8, 8, 8}},
            [SPEED] = {"speed", "added to x in a step", VET_REAL, 0, 1, 0.005},
        },
    .variants = {{"plain", "one particle an invocation", plan_plain}},
    .validate = validate,
    .check = check,
    .has_alternatives = true,
    .draw = draw,
    .work = work,
    .unit = "particle",
};
