// Reading images: loads, nearest and linear sampling, and edges.
#include "image.h"

enum { POINTS = 4 * IMAGE_TEXELS, REACH = 2 };

typedef struct {
    vet_test test;
    vet_image_format format;
    vet_sampler sampler;
    bool outside; // points lie on the rim and up to REACH images away, and not only within
} reading_test;

static const reading_test *row_of(const vet_trial *trial) {
    return (const reading_test *)trial->test;
}

static size_t channels_of(const vet_trial *trial) {
    return vet_type_lanes(vet_image_value_type(row_of(trial)->format));
}

// Each channel of the first 256 texels takes every value.
static uint8_t byte_of(const vet_trial *trial, size_t texel, size_t channel) {
    return (uint8_t)(texel < 256 ? texel * (91 + 22 * channel)
                                 : vet_random(trial->settings.seed, 0, 4 * texel + channel));
}

// Floats that are blended lie in [0, 1) and are short, so that only the weights cause errors.
static float float_of(const vet_trial *trial, size_t index) {
    uint32_t word = vet_image_word(trial, 0, index);
    float value;
    memcpy(&value, &word, sizeof value);
    return row_of(trial)->sampler.filter == VET_LINEAR ? (float)(word % 4096) / 4096 : value;
}

static void fill_image(const vet_settings *settings, vet_span span) {
    const vet_trial *trial = vet_trial_of(settings);
    size_t channels = channels_of(trial);
    for (size_t i = 0; i < span.count * channels; i++) {
        if (row_of(trial)->format == VET_RGBA8)
            ((uint8_t *)span.data)[i] = byte_of(trial, span.first + i / 4, i % 4);
        else
            ((float *)span.data)[i] = float_of(trial, span.first * channels + i);
    }
}

static int length_of(int axis) {
    return axis ? IMAGE_HEIGHT : IMAGE_WIDTH;
}

// A coordinate as the kernel gets it. It keeps clear of the places where the choice of texels
// changes, which rounding may move: by a quarter of a texel for nearest, a sixteenth for linear.
static float coordinate(const vet_trial *trial, size_t point, int axis) {
    const reading_test *row = row_of(trial);
    int length = length_of(axis);
    uint64_t bits = vet_random(trial->settings.seed, 1 + (uint64_t)axis, point);
    double unit = vet_random_unit(trial->settings.seed, 3 + (uint64_t)axis, point);
    int texel = (int)((axis ? point / IMAGE_WIDTH : point) % (size_t)length);
    if (!row->sampler.filter)
        return (float)texel;
    bool linear = row->sampler.filter == VET_LINEAR;
    if (row->outside && bits % 2) {
        int edge = bits / 2 % 2 ? length : 0;
        texel = edge - (int)(bits / 4 % 2); // on either side of it
    } else if (row->outside) {
        int images_away = (int)(bits / 2 % (2 * REACH + 1)) - REACH;
        texel += length * images_away;
    } else if (linear) {
        texel %= length - 1;
    }
    double within = linear ? 0.5 + (1 + 14 * unit) / 16 : 0.25 + unit / 2;
    return (float)((texel + within) / length);
}

static void fill_points(const vet_settings *settings, vet_span span) {
    for (size_t i = 0; i < 2 * span.count; i++)
        ((float *)span.data)[i] =
            coordinate(vet_trial_of(settings), span.first + i / 2, (int)(i % 2));
}

static void plan_test(vet_trial *trial, vet_plan *plan) {
    const reading_test *row = row_of(trial);
    vet_shape points = VET_SHAPE(POINTS);
    vet_buffer x = vet_plan_buffer(plan, vet_image_desc("x", row->format, IMAGE_SHAPE, fill_image));
    vet_buffer at =
        vet_plan_buffer(plan, (vet_buffer_desc){"point", VET_VEC2, points, .fill = fill_points});
    vet_buffer y = vet_plan_buffer(
        plan, (vet_buffer_desc){"y", vet_image_value_type(row->format), points, .output = true});
    vet_plan_dispatch(plan, &(vet_dispatch){
                                .kernel = {"image", row->test.code},
                                .buffers = {{"x", x, VET_READ, .sampler = row->sampler},
                                            {"point", at, VET_READ},
                                            {"y", y, VET_WRITE}},
                            });
    plan->checked = VET_SHAPE((uint32_t)(POINTS * channels_of(trial)));
}

static long double texel_value(const vet_trial *trial, int x, int y, size_t channel) {
    int at[] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        int length = length_of(axis);
        at[axis] = row_of(trial)->sampler.edge == VET_REPEAT
                       ? (at[axis] % length + length) % length
                       : VET_MIN(VET_MAX(at[axis], 0), length - 1);
    }
    size_t texel = (size_t)at[1] * IMAGE_WIDTH + (size_t)at[0];
    return row_of(trial)->format == VET_RGBA8
               ? byte_of(trial, texel, channel) / 255.0L
               : float_of(trial, texel * channels_of(trial) + channel);
}

// Floats, 0 and 1 are exact. For other bytes only OpenCL states a precision; elsewhere the result
// must be nearer to this byte's value than to another's.
static vet_allowed allow_texel(const vet_trial *trial, long double exact) {
    long double bound = 0;
    bool inexact = row_of(trial)->format == VET_RGBA8 && exact > 0 && exact < 1;
    if (inexact && trial->api.spec == VET_OPENCL) {
        long double ulps = trial->api.es ? 2 : 1.5L;
        bound = ulps * vet_ulp(exact, false);
    } else if (inexact) {
        bound = 0.5L / UINT8_MAX;
    }
    return vet_allow_real(exact, exact - bound, exact + bound);
}

// Each of the two weights may be off by one step, and each of the two stages of the blend by one
// unit of the format. OpenCL and OpenGL give the formula and no size of a step. They get the
// coarsest that Vulkan allows, which still tells a blend from a wrong filter or a shifted one.
static vet_allowed allow_blend(const vet_trial *trial, long double u, long double v,
                               size_t channel) {
    enum { FEWEST_BITS = 4 };
    int x = (int)floorl(u - 0.5L);
    int y = (int)floorl(v - 0.5L);
    long double alpha = u - 0.5L - x;
    long double beta = v - 0.5L - y;
    long double exact = 0;
    long double least = 1;
    long double most = 0;
    for (int corner = 0; corner < 4; corner++) {
        long double value = texel_value(trial, x + corner % 2, y + corner / 2, channel);
        exact += value * (corner % 2 ? alpha : 1 - alpha) * (corner / 2 ? beta : 1 - beta);
        least = fminl(least, value);
        most = fmaxl(most, value);
    }
    uint64_t bits = trial->api.caps.limits.subtexel_bits;
    // Rounding a coordinate of up to 128 texels moves it by less than the second term.
    long double step = ldexpl(1, -(int)(bits ? bits : FEWEST_BITS)) + 0x1p-15L;
    long double unit = row_of(trial)->format == VET_RGBA8 ? 1 / 255.0L : 0x1p-22L;
    long double bound = 2 * (step * (most - least) + unit);
    return vet_allow_real(exact, exact - bound, exact + bound);
}

static vet_allowed allowed(const vet_trial *trial, size_t element) {
    vet_filter filter = row_of(trial)->sampler.filter;
    size_t point = element / channels_of(trial);
    size_t channel = element % channels_of(trial);
    long double u = (long double)coordinate(trial, point, 0) * (filter ? IMAGE_WIDTH : 1);
    long double v = (long double)coordinate(trial, point, 1) * (filter ? IMAGE_HEIGHT : 1);
    vet_allowed result =
        filter == VET_LINEAR
            ? allow_blend(trial, u, v, channel)
            : allow_texel(trial, texel_value(trial, (int)floorl(u), (int)floorl(v), channel));
    result.word = element;
    return result;
}

static void describe(const vet_trial *trial, size_t element, vet_text *text) {
    size_t point = element / channels_of(trial);
    vet_text_add(text, "channel %zu at (%.9g, %.9g) of %d x %d texels",
                 element % channels_of(trial), coordinate(trial, point, 0),
                 coordinate(trial, point, 1), IMAGE_WIDTH, IMAGE_HEIGHT);
}

vet_family vet_sampling_tests = {
    .topic = "image",
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "Texture Fetching",
            [VET_OPENCL] = "Addressing and Filter Modes; Conversion Rules",
            [VET_VULKAN] = "Texel Filtering",
            [VET_GLSL] = "OpenGL 4.6: Coordinate Wrapping and Texel Selection",
            [VET_WGSL] = "WebGPU: Samplers",
        },
    .plan = plan_test,
    .allowed = allowed,
    .describe = describe,
};

// A test loads or samples an image of its `format` at POINTS places, and `allowed` above gives the
// reference for its sampler.
#define TEST(...) VET_TEST(vet_sampling_tests, reading_test, __VA_ARGS__)

static const char *const loads[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Surface Functions",
    [VET_OPENCL] = "Built-in Image Sampler-less Read Functions; Conversion Rules",
    [VET_VULKAN] = "Image Reads",
    [VET_GLSL] = "Image Functions; Texel Lookup Functions",
    [VET_WGSL] = "Texture Built-in Functions",
};

static const char *const edges[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Texture Object API",
    [VET_OPENCL] = "Addressing and Filter Modes; Conversion Rules",
    [VET_VULKAN] = "Wrapping Operation",
    [VET_GLSL] = "OpenGL 4.6: Coordinate Wrapping and Texel Selection",
    [VET_WGSL] = "WebGPU: Samplers",
};

static const char load[] =
    "KERNEL {\n"
    "    vec2 p = point_at(global_x);\n"
    "    y_put(x_at(int(p.x), int(p.y)));\n"
    "}";

static const char sample[] =
    "KERNEL {\n"
    "    vec2 p = point_at(global_x);\n"
    "    y_put(x_sample(p.x, p.y));\n"
    "}";

#define IMAGES .test.needs = VET_CAN_IMAGES
#define FLOAT_FILTER .test.needs = (VET_CAN_IMAGES | VET_CAN_FILTER_F32)
#define EDGES IMAGES, .test.clauses = edges, .outside = true

TEST("load-rgba8", load, IMAGES, .test.clauses = loads, .format = VET_RGBA8);
TEST("load-r32f", load, IMAGES, .test.clauses = loads, .format = VET_R32F);
TEST("load-rgba32f", load, IMAGES, .test.clauses = loads, .format = VET_RGBA32F);
TEST("nearest-rgba8", sample, IMAGES, .format = VET_RGBA8, .sampler = {VET_NEAREST});
TEST("nearest-r32f", sample, IMAGES, .format = VET_R32F, .sampler = {VET_NEAREST});
TEST("nearest-rgba32f", sample, IMAGES, .format = VET_RGBA32F, .sampler = {VET_NEAREST});
TEST("linear-rgba8", sample, IMAGES, .format = VET_RGBA8, .sampler = {VET_LINEAR});
TEST("linear-r32f", sample, FLOAT_FILTER, .format = VET_R32F, .sampler = {VET_LINEAR});
TEST("linear-rgba32f", sample, FLOAT_FILTER, .format = VET_RGBA32F, .sampler = {VET_LINEAR});
TEST("clamp-nearest", sample, EDGES, .format = VET_RGBA32F, .sampler = {VET_NEAREST, VET_CLAMP});
TEST("repeat-nearest", sample, EDGES, .format = VET_RGBA32F, .sampler = {VET_NEAREST, VET_REPEAT});
TEST("clamp-linear", sample, EDGES, .format = VET_RGBA8, .sampler = {VET_LINEAR, VET_CLAMP});
TEST("repeat-linear", sample, EDGES, .format = VET_RGBA8, .sampler = {VET_LINEAR, VET_REPEAT});
