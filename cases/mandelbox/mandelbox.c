// Ray-marches a fractal, the scene of the ToyBrot benchmark: arithmetic, and divergent loops.
#include "../precision.h"
#include "scene.h"

enum { LARGEST_SHARE = 32 }; // of rays that an invocation of `queue` may have to take

static void cross(const double a[3], const double b[3], double length, double product[3]) {
    double raw[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                     a[0] * b[1] - a[1] * b[0]};
    for (int axis = 0; axis < 3; axis++)
        product[axis] = raw[axis] * length / hypot(hypot(raw[0], raw[1]), raw[2]);
}

mandelbox_camera vet_mandelbox_camera(const vet_settings *settings) {
    const double *value = settings->value;
    mandelbox_camera camera = {.position = {value[CAMERA_X], value[CAMERA_Y], value[CAMERA_Z]}};
    camera.distance = hypot(hypot(value[CAMERA_X], value[CAMERA_Y]), value[CAMERA_Z]);
    for (int axis = 0; axis < 3; axis++)
        camera.forward[axis] = -camera.position[axis] / camera.distance;
    cross((const double[]){0, 1, 0}, camera.forward, value[PLANE] * value[WIDTH] / value[HEIGHT],
          camera.right);
    cross(camera.forward, camera.right, value[PLANE], camera.up);
    return camera;
}

static bool validate(const vet_settings *settings, vet_error *error) {
    const double *value = settings->value;
    if (hypot(value[CAMERA_X], value[CAMERA_Z]) < 1e-3)
        return vet_fail(
            error, "the camera is on the vertical axis, so no way is up; set camera_x or camera_z");
    if (value[OUTER] < 1.01 * value[INNER])
        return vet_fail(error, "outer (%g) must be at least 1%% more than inner (%g)", value[OUTER],
                        value[INNER]);
    if (fabs(value[SCALE]) < 1.5)
        return vet_fail(
            error, "at scale=%g rounding decides the picture; its magnitude must be at least 1.5",
            value[SCALE]);
    // Bounds on |z| and on the derivative. A shader may divide only by numbers below 2^126.
    double scale = fabs(value[SCALE]);
    double start = vet_mandelbox_camera(settings).distance + vet_mandelbox_reach(settings) +
                   value[OUTER] / sqrt(value[INNER]);
    double z = pow(scale, value[ITERATIONS]) * start * scale / (scale - 1);
    double derivative = pow(scale * value[OUTER] / value[INNER], value[ITERATIONS]) * (scale + 10);
    return fmax(z * z, derivative) <
               (vet_precision(value[PRECISION]) == VET_DOUBLE ? 0x1p1000 : 0x1p126) ||
           vet_fail(error,
                    "%.0f iterations at scale %g could overflow; lower iterations, scale or far%s",
                    value[ITERATIONS], value[SCALE],
                    value[PRECISION] ? "" : ", or set precision=f64");
}

static vet_value vector(const char *name, vet_type real, const double lanes[3]) {
    return (vet_value){name, vet_type_vector(real, 3), {lanes[0], lanes[1], lanes[2]}};
}

// Declares the outputs, and returns the dispatch that writes them all.
static vet_dispatch begin(const vet_settings *settings, vet_plan *plan, const char *file,
                          vet_shape group) {
    const double *value = settings->value;
    vet_type real = plan->real = vet_precision(value[PRECISION]);
    mandelbox_camera camera = vet_mandelbox_camera(settings);
    double growth_range = value[OUTER] / value[INNER] - 1;
    vet_shape shape = VET_SHAPE((uint32_t)value[WIDTH], (uint32_t)value[HEIGHT]);
    vet_buffer steps =
        vet_plan_buffer(plan, (vet_buffer_desc){"steps", VET_INT, shape, .output = true});
    vet_buffer depth =
        vet_plan_buffer(plan, (vet_buffer_desc){"depth", real, shape, .output = true});
    vet_buffer colour =
        vet_plan_buffer(plan, (vet_buffer_desc){"colour", VET_VEC4, shape, .output = true});
    vet_kernel kernel = {
        .file = file,
        .group = group,
        .constants =
            {
                {"SHARE", VET_INT, {1}},
                {"WIDTH", VET_INT, {value[WIDTH]}},
                {"HEIGHT", VET_INT, {value[HEIGHT]}},
                vector("CAMERA", real, camera.position),
                vector("FORWARD", real, camera.forward),
                vector("RIGHT", real, camera.right),
                vector("UP", real, camera.up),
                {"SCALE", real, {value[SCALE]}},
                {"ITERATIONS", VET_INT, {value[ITERATIONS]}},
                {"FOLD", real, {value[FOLD]}},
                {"HALF_OVER_FOLD", real, {0.5 / value[FOLD]}},
                {"INNER", real, {value[INNER]}},
                {"OUTER", real, {value[OUTER]}},
                {"SPHERE_SLOPE", real, {value[OUTER] / growth_range}},
                {"SPHERE_START", real, {1 / growth_range}},
                {"SPHERE_RANGE", real, {value[SCALE] * growth_range}},
                {"THRESHOLD", real, {value[THRESHOLD]}},
                {"MAX_STEPS", VET_INT, {value[MAX_STEPS]}},
                {"FAR", real, {vet_mandelbox_reach(settings)}},
                {"GIVE_UP", VET_INT, {value[FAR] > 0}},
                {"HUE_SLOPE", VET_FLOAT, {value[HUE_SLOPE]}},
                {"HUE_OFFSET", VET_FLOAT, {value[HUE_OFFSET]}},
                {"SATURATION", VET_FLOAT, {value[SATURATION]}},
                {"SHADE", VET_FLOAT, {value[SHADE]}},
                {"DARKEST", VET_FLOAT, {value[DARKEST]}},
                {"BACKGROUND", VET_FLOAT, {value[BACKGROUND]}},
            },
    };
    return (vet_dispatch){
        .kernel = kernel,
        .buffers = {{"steps", steps, VET_WRITE},
                    {"depth", depth, VET_WRITE},
                    {"colour", colour, VET_WRITE}},
        .values = {{"iterations", VET_INT, {value[ITERATIONS]}}},
    };
}

static void plan_simd(const vet_settings *settings, vet_plan *plan) {
    vet_dispatch dispatch = begin(settings, plan, "mandelbox/simd.cpp", VET_SHAPE(8, 8));
    dispatch.kernel.language = VET_NATIVE_CPP;
    vet_plan_dispatch(plan, &dispatch);
}

static void plan_queue(const vet_settings *settings, vet_plan *plan) {
    vet_dispatch shade = begin(settings, plan, "mandelbox/queue.kernel", VET_SHAPE(32, 4));
    vet_dispatch march = shade;
    vet_buffer queue = vet_plan_buffer(plan, (vet_buffer_desc){"queue", VET_UINT, VET_SHAPE(1)});
    vet_dispatch reset = {.kernel = shade.kernel, .buffers = {{"queue", queue, VET_WRITE}}};
    reset.kernel.entry = "reset";
    reset.kernel.group = VET_SHAPE(1);
    vet_plan_dispatch(plan, &reset);

    double pixels = settings->value[WIDTH] * settings->value[HEIGHT];
    double share = fmin(ceil(pixels / settings->value[WORKERS]), LARGEST_SHARE);
    vet_shape group = vet_plan_group(plan, VET_SHAPE(128, 1));
    march.kernel.entry = "march";
    march.kernel.kind = VET_GROUP;
    march.kernel.group = group;
    march.kernel.constants[0].lanes[0] = share;
    march.buffers[OUT_COLOUR] = (vet_binding){"queue", queue, VET_UPDATE};
    march.region = VET_SHAPE((uint32_t)ceil(pixels / share / vet_shape_length(group, 1)), 1);
    vet_plan_dispatch(plan, &march);

    shade.kernel.entry = "shade";
    shade.buffers[OUT_STEPS].access = shade.buffers[OUT_DEPTH].access = VET_READ;
    vet_plan_dispatch(plan, &shade);
}

// Small square workgroups, since a workgroup lasts as long as its longest ray.
static void plan_branchless(const vet_settings *settings, vet_plan *plan) {
    vet_dispatch dispatch = begin(settings, plan, "mandelbox/branchless.kernel", VET_SHAPE(8, 8));
    vet_plan_dispatch(plan, &dispatch);
}

static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    vet_dispatch dispatch = begin(settings, plan, "mandelbox/plain.kernel", VET_SHAPE(16, 16));
    vet_plan_dispatch(plan, &dispatch);
}

static bool draw(const vet_answer *answer, vet_picture *picture, vet_error *error) {
    const double *value = answer->settings->value;
    const float *colour = answer->outputs[OUT_COLOUR].data;
    if (!vet_picture_create(picture, (uint32_t)value[WIDTH], (uint32_t)value[HEIGHT], error))
        return false;
    for (size_t i = 0; i < answer->outputs[OUT_COLOUR].count; i++)
        vet_picture_put(picture, i, colour[4 * i], colour[4 * i + 1], colour[4 * i + 2]);
    return true;
}

static double work(const vet_settings *settings) {
    return settings->value[WIDTH] * settings->value[HEIGHT];
}

const vet_case vet_mandelbox =
    {
        .name = "mandelbox",
        .summary = "ray-marches a three-dimensional fractal",
        .version = 1,
        .params =
            {
                [WIDTH] = {"width", "pixels", VET_WHOLE, 1, 1 << 20, .sizes = {67, 228, 910, 1820}},
                [HEIGHT] = {"height", "pixels", VET_WHOLE, 1, 1 << 20,
                            .sizes = {41, 123, 490, 980}},
                [PRECISION] = VET_PRECISION_PARAM,
                // The usual view is symmetric, and would hide a flipped image.
                [CAMERA_X] = {"camera_x", "it looks at the origin", VET_REAL, -50, 50, 0,
                              .tiny = 1.5},
                [CAMERA_Y] = {"camera_y", "it looks at the origin", VET_REAL, -50, 50, 0,
                              .tiny = 1},
                [CAMERA_Z] = {"camera_z", "it looks at the origin", VET_REAL, -50, 50, -3.8},
                [PLANE] = {"plane", "height of the image plane at distance 1", VET_REAL, 0.01, 10,
                           0.974349},
                [SCALE] = {"scale", "of each iteration", VET_REAL, -8, 8, -3.5},
                [ITERATIONS] = {"iterations", "of the distance estimate", VET_WHOLE, 1, 63, 30},
                [FOLD] = {"fold", "half the side of the box fold", VET_REAL, 0.1, 2, 1.45},
                [INNER] = {"inner", "squared radius inside which the sphere fold is linear",
                           VET_REAL, 0.05, 8, 0.8},
                [OUTER] = {"outer", "squared radius of the sphere fold", VET_REAL, 0.05, 8, 2.2},
                [THRESHOLD] = {"threshold", "an estimate below this is a hit", VET_REAL, 1e-4, 1,
                               0.00055},
                [MAX_STEPS] = {"max_steps", "a ray misses after this many", VET_WHOLE, 1, 1000000,
                               7500},
                [FAR] = {"far", "a ray misses beyond this; with 0 it takes all its steps", VET_REAL,
                         0, 200, 20},
                [HUE_SLOPE] = {"hue_slope", "degrees of hue for a unit of z", VET_REAL, -720, 720,
                               -60},
                [HUE_OFFSET] = {"hue_offset", "hue at z = 0, in degrees", VET_REAL, -360, 360, 325},
                [SATURATION] = {"saturation", "of a hit", VET_REAL, 0, 1, 0.8},
                [SHADE] = {"shade", "darkening of a hit that took max_steps", VET_REAL, 0,
                           10000, 32},
                [DARKEST] = {"darkest", "the most darkening", VET_REAL, 0, 1, 0.9},
                [BACKGROUND] = {"background", "grey of a miss", VET_REAL, 0, 1, 0.05},
                [WORKERS] = {"workers", "invocations that share out the rays, in variant queue",
                             VET_WHOLE, 1, 1 << 24, 100000, .tuning = true},
            },
        .variants =
            {
                {"simd", "C++ with a ray in each SIMD lane", plan_simd},
                {"queue", "branchless, and an invocation takes a new ray when its last has ended",
                 plan_queue, VET_SUITS_GPU},
                {"branchless", "unrolled, with saturating multiply-adds for the folds",
                 plan_branchless},
                {"plain", "the formula, with its loop and branches", plan_plain},
            },
        .validate = validate,
        .reference_bytes = vet_mandelbox_reference_bytes,
        .reference = vet_mandelbox_reference,
        .check = vet_mandelbox_check,
        .has_alternatives = true,
        .draw = draw,
        .work = work,
        .unit = "pixel",
};
