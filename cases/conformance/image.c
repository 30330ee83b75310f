// Writing images: stores, several targets, copies, and what one dispatch leaves for the next.
#include "image.h"

typedef struct {
    vet_test test;
    // Builds the plan. `allowed` tells what a word of its outputs, taken end to end, may be.
    void (*plan)(vet_trial *trial, vet_plan *plan);
    vet_allowed (*allowed)(const vet_trial *trial, size_t word);
    vet_image_format format;
    int axis; // for plan_longest
} writing_test;

enum { FRESH, OLD }; // streams: what a kernel is given, and what its output held before

static const writing_test *row_of(const vet_trial *trial) {
    return (const writing_test *)trial->test;
}

static size_t words_a_texel(const vet_trial *trial) {
    return vet_type_lanes(vet_image_element_type(row_of(trial)->format));
}

static void fill(const vet_settings *settings, uint64_t stream, vet_span span) {
    size_t words = vet_type_lanes(span.type);
    for (size_t i = 0; i < span.count * words; i++)
        ((uint32_t *)span.data)[i] =
            vet_image_word(vet_trial_of(settings), stream, span.first * words + i);
}

static void fill_fresh(const vet_settings *settings, vet_span span) {
    fill(settings, FRESH, span);
}

static void fill_old(const vet_settings *settings, vet_span span) {
    fill(settings, OLD, span);
}

static vet_allowed allow_input(const vet_trial *trial, uint64_t stream, size_t index, size_t word) {
    vet_allowed allowed = vet_allow_word(vet_image_word(trial, stream, index));
    allowed.word = word;
    return allowed;
}

static vet_buffer add_output(vet_plan *plan, const char *name, vet_image_format format,
                             vet_shape shape, vet_fill_fn *start) {
    vet_buffer_desc desc = vet_image_desc(name, format, shape, start);
    desc.output = true;
    return vet_plan_buffer(plan, desc);
}

static vet_buffer add_values(vet_plan *plan, vet_image_format format, vet_fill_fn *values) {
    return vet_plan_buffer(
        plan, (vet_buffer_desc){"x", vet_image_value_type(format), IMAGE_SHAPE, .fill = values});
}

static vet_dispatch dispatch_of(const vet_trial *trial, vet_buffer x, vet_buffer y) {
    return (vet_dispatch){.kernel = {"image", trial->test->code},
                          .buffers = {{"x", x, VET_READ}, {"y", y, VET_WRITE}}};
}

extern vet_family vet_image_tests;

#define TEST(...) VET_TEST(vet_image_tests, writing_test, __VA_ARGS__)
#define IMAGES .test.needs = VET_CAN_IMAGES

_Static_assert(IMAGE_WIDTH == 37 && IMAGE_HEIGHT == 23, "the kernels spell the size out");

static const char same[] =
    "KERNEL {\n"
    "    y_put(x_at(global_x, global_y));\n"
    "}";

// From below 0 to above 1, with both among them.
static float shade(const vet_trial *trial, size_t index) {
    return index < 2 ? (float)index
                     : (float)(1.25 * vet_random_unit(trial->settings.seed, FRESH, index) - 0.125);
}

static void fill_shades(const vet_settings *settings, vet_span span) {
    for (size_t i = 0; i < 4 * span.count; i++)
        ((float *)span.data)[i] = shade(vet_trial_of(settings), 4 * span.first + i);
}

// Each byte has a range of its own, so a second kernel spreads them over words.
static void plan_store_bytes(vet_trial *trial, vet_plan *plan) {
    vet_buffer x = add_values(plan, VET_RGBA8, fill_shades);
    vet_buffer y = vet_plan_buffer(plan, vet_image_desc("y", VET_RGBA8, IMAGE_SHAPE, NULL));
    vet_buffer words =
        vet_plan_buffer(plan, (vet_buffer_desc){"words", VET_UINT, VET_SHAPE(IMAGE_TEXELS)});
    vet_buffer bytes = vet_plan_buffer(
        plan, (vet_buffer_desc){"bytes", VET_UVEC4, VET_SHAPE(IMAGE_TEXELS), .output = true});
    vet_dispatch store = dispatch_of(trial, x, y);
    vet_dispatch spread = dispatch_of(trial, words, bytes);
    spread.kernel.text =
        "KERNEL {\n"
        "    uint w = x_at(global_x);\n"
        "    y_put(uvec4(w & 255u, w >> 8 & 255u, w >> 16 & 255u, w >> 24));\n"
        "}";
    vet_plan_dispatch(plan, &store);
    vet_plan_copy(plan, (vet_copy){words, y});
    vet_plan_dispatch(plan, &spread);
}

// Vulkan and OpenGL may give either neighbour. OpenCL must come within the tolerance, and CUDA's
// prelude rounds to nearest.
static vet_allowed allow_byte(const vet_trial *trial, size_t word) {
    double exact = 255 * fmin(fmax(shade(trial, word), 0), 1);
    const double tolerance = 0.6;
    vet_allowed allowed;
    if (vet_api_has_shaders(&trial->api))
        allowed = vet_allow_range((uint64_t)floor(exact), (uint64_t)ceil(exact));
    else
        allowed = vet_allow_range((uint64_t)fmax(ceil(exact - tolerance), 0),
                                  (uint64_t)floor(exact + tolerance));
    allowed.word = word;
    return allowed;
}

static const char *const bytes[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Surface Functions",
    [VET_OPENCL] = "Conversion Rules for Normalized Integer Channel Data Types",
    [VET_VULKAN] = "Conversion From Floating-Point to Normalized Fixed-Point",
    [VET_GLSL] = "OpenGL 4.6: Conversion from Floating-Point to Normalized Fixed-Point",
    [VET_WGSL] = "Texel Formats",
};

TEST("store-rgba8", same, IMAGES, .test.clauses = bytes, .format = VET_RGBA8,
     .plan = plan_store_bytes, .allowed = allow_byte);

// From a buffer to an image that holds other values.
static vet_dispatch begin_store(const vet_trial *trial, vet_plan *plan) {
    vet_image_format format = row_of(trial)->format;
    vet_buffer x = add_values(plan, format, fill_fresh);
    return dispatch_of(trial, x, add_output(plan, "y", format, IMAGE_SHAPE, fill_old));
}

static void plan_store(vet_trial *trial, vet_plan *plan) {
    vet_dispatch dispatch = begin_store(trial, plan);
    vet_plan_dispatch(plan, &dispatch);
}

static vet_allowed allow_same(const vet_trial *trial, size_t word) {
    return allow_input(trial, FRESH, word, word);
}

TEST("store-r32f", same, IMAGES, .format = VET_R32F, .plan = plan_store, .allowed = allow_same);

TEST("store-rgba32f", same, IMAGES, .format = VET_RGBA32F, .plan = plan_store,
     .allowed = allow_same);

static void plan_interior(vet_trial *trial, vet_plan *plan) {
    vet_dispatch dispatch = begin_store(trial, plan);
    dispatch.part = VET_INTERIOR;
    vet_plan_dispatch(plan, &dispatch);
}

static vet_allowed allow_interior(const vet_trial *trial, size_t word) {
    size_t texel = word / words_a_texel(trial);
    bool rim = texel % IMAGE_WIDTH % (IMAGE_WIDTH - 1) == 0 ||
               texel / IMAGE_WIDTH % (IMAGE_HEIGHT - 1) == 0;
    return allow_input(trial, rim ? OLD : FRESH, word, word);
}

TEST("store-part", same, IMAGES, .format = VET_RGBA32F, .plan = plan_interior,
     .allowed = allow_interior);

static void plan_scatter(vet_trial *trial, vet_plan *plan) {
    vet_dispatch dispatch = begin_store(trial, plan);
    dispatch.kernel.kind = VET_GROUP;
    dispatch.kernel.group = VET_SHAPE(IMAGE_WIDTH, 1);
    vet_plan_dispatch(plan, &dispatch);
}

static vet_allowed allow_reversed(const vet_trial *trial, size_t word) {
    size_t words = words_a_texel(trial);
    return allow_input(trial, FRESH, (IMAGE_TEXELS - 1 - word / words) * words + word % words,
                       word);
}

TEST("store-scattered",
     "KERNEL {\n"
     "    y_store(36 - global_x, 22 - global_y, x_at(global_x, global_y));\n"
     "}",
     .test.needs = VET_CAN_IMAGES | VET_CAN_GROUPS, .format = VET_R32F, .plan = plan_scatter,
     .allowed = allow_reversed);

static void plan_targets(vet_trial *trial, vet_plan *plan) {
    static const char *const names[] = {"a", "b", "c", "d"};
    static const vet_image_format formats[] = {VET_RGBA32F, VET_R32F, VET_RGBA8, VET_R32F};
    vet_dispatch dispatch = dispatch_of(trial, add_values(plan, VET_RGBA32F, fill_fresh), 0);
    for (size_t i = 0; i < VET_COUNT(names); i++)
        dispatch.buffers[1 + i] = (vet_binding){
            names[i], add_output(plan, names[i], formats[i], IMAGE_SHAPE, NULL), VET_WRITE};
    vet_plan_dispatch(plan, &dispatch);
}

// The first target has the input, the second and the fourth a channel each, the third its signs.
static vet_allowed allow_targets(const vet_trial *trial, size_t word) {
    enum { CHANNELS = 4, SIGNS_OUTPUT = 2 };
    if (word < CHANNELS * IMAGE_TEXELS)
        return allow_same(trial, word);
    size_t output = 1 + (word / IMAGE_TEXELS - CHANNELS);
    size_t texel = word % IMAGE_TEXELS;
    uint32_t signs = 0;
    for (size_t channel = 0; channel < CHANNELS; channel++) {
        bool negative = vet_image_word(trial, FRESH, CHANNELS * texel + channel) >> 31;
        signs |= negative ? 0 : 255U << 8 * channel;
    }
    uint32_t copied = vet_image_word(trial, FRESH, CHANNELS * texel + output);
    vet_allowed allowed = vet_allow_word(output == SIGNS_OUTPUT ? signs : copied);
    allowed.output = output;
    allowed.word = texel;
    return allowed;
}

TEST("several-targets",
     "#define SIGN(x) (x > 0.0f ? 1.0f : 0.0f)\n"
     "KERNEL {\n"
     "    vec4 v = x_at(global_x, global_y);\n"
     "    a_put(v);\n"
     "    b_put(v.y);\n"
     "    d_put(v.w);\n"
     "    c_put(vec4(SIGN(v.x), SIGN(v.y), SIGN(v.z), SIGN(v.w)));\n"
     "}",
     IMAGES, .plan = plan_targets, .allowed = allow_targets);

enum { DISPATCHES = 9 };

// Each dispatch moves the picture by one texel along both axes.
static void repeat_shift(const vet_trial *trial, vet_plan *plan, vet_sampler sampler) {
    vet_buffer x = add_output(plan, "x", row_of(trial)->format, IMAGE_SHAPE, fill_fresh);
    vet_buffer y = vet_plan_spare(plan, "y", x);
    vet_dispatch dispatch = dispatch_of(trial, x, y);
    dispatch.buffers[0].sampler = sampler;
    vet_plan_repeat(plan, DISPATCHES);
    vet_plan_dispatch(plan, &dispatch);
    vet_plan_swap(plan, x, y);
    vet_plan_end(plan);
}

static void plan_loading_dispatches(vet_trial *trial, vet_plan *plan) {
    repeat_shift(trial, plan, (vet_sampler){VET_UNSAMPLED});
}

static void plan_sampling_dispatches(vet_trial *trial, vet_plan *plan) {
    repeat_shift(trial, plan, (vet_sampler){VET_NEAREST, VET_REPEAT});
}

static vet_allowed allow_shifted(const vet_trial *trial, size_t word) {
    size_t words = words_a_texel(trial);
    size_t x = (word / words % IMAGE_WIDTH + DISPATCHES) % IMAGE_WIDTH;
    size_t y = (word / words / IMAGE_WIDTH + DISPATCHES) % IMAGE_HEIGHT;
    return allow_input(trial, FRESH, (y * IMAGE_WIDTH + x) * words + word % words, word);
}

static const char *const ordering[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Read/Write Coherency",
    [VET_OPENCL] = "OpenCL API 3.0: Memory Ordering Rules",
    [VET_VULKAN] = "Memory Barriers",
    [VET_GLSL] = "OpenGL 4.6: Shader Memory Access Synchronization",
    [VET_WGSL] = "WebGPU: Synchronization",
};

TEST("store-then-load",
     "KERNEL {\n"
     "    y_put(x_at((global_x + 1) % 37, (global_y + 1) % 23));\n"
     "}",
     IMAGES, .test.clauses = ordering, .format = VET_RGBA32F, .plan = plan_loading_dispatches,
     .allowed = allow_shifted);

TEST("store-then-sample",
     "KERNEL {\n"
     "    y_put(x_sample((float(global_x) + 1.5f) / 37.0f, (float(global_y) + 1.5f) / 23.0f));\n"
     "}",
     IMAGES, .test.clauses = ordering, .format = VET_R32F, .plan = plan_sampling_dispatches,
     .allowed = allow_shifted);

enum { COPIED = 500, COPY_FROM = 13, COPY_TO = 101 };

// The same texels go from a buffer to an image, to a narrower one, to a buffer and to an image
// again, each time from and to the middle of a row.
static void plan_copies(vet_trial *trial, vet_plan *plan) {
    vet_image_format format = row_of(trial)->format;
    vet_type type = vet_image_element_type(format);
    vet_buffer x = vet_plan_buffer(
        plan, (vet_buffer_desc){"x", type, VET_SHAPE(IMAGE_TEXELS), .fill = fill_fresh});
    vet_buffer wide = vet_plan_buffer(plan, vet_image_desc("wide", format, IMAGE_SHAPE, NULL));
    vet_buffer narrow = vet_plan_buffer(
        plan, vet_image_desc("narrow", format, VET_SHAPE(IMAGE_HEIGHT, IMAGE_WIDTH), NULL));
    vet_buffer flat = vet_plan_spare(plan, "flat", x);
    vet_buffer y = add_output(plan, "y", format, IMAGE_SHAPE, fill_old);
    vet_plan_copy(plan, (vet_copy){wide, x, 50, COPY_FROM, COPIED});
    vet_plan_copy(plan, (vet_copy){narrow, wide, 7, 50, COPIED});
    vet_plan_copy(plan, (vet_copy){flat, narrow, 3, 7, COPIED});
    vet_plan_copy(plan, (vet_copy){y, flat, COPY_TO, 3, COPIED});
}

static vet_allowed allow_copied(const vet_trial *trial, size_t word) {
    size_t words = words_a_texel(trial);
    return word / words >= COPY_TO && word / words < COPY_TO + COPIED
               ? allow_input(trial, FRESH, word - (COPY_TO - COPY_FROM) * words, word)
               : allow_input(trial, OLD, word, word);
}

static const char *const copies[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "CUDA Driver API: cuMemcpy3DAsync",
    [VET_OPENCL] = "OpenCL API 3.0: Reading, Writing and Copying Image Objects",
    [VET_VULKAN] = "Copying Data Between Images; Copying Data Between Buffers and Images",
    [VET_GLSL] = "OpenGL 4.6: Alternate Texture Image Specification Commands; Reading Pixels",
    [VET_WGSL] = "WebGPU: Copies",
};

TEST("copy-rgba8", NULL, IMAGES, .test.clauses = copies, .format = VET_RGBA8, .plan = plan_copies,
     .allowed = allow_copied);

TEST("copy-r32f", NULL, IMAGES, .test.clauses = copies, .format = VET_R32F, .plan = plan_copies,
     .allowed = allow_copied);

TEST("copy-rgba32f", NULL, IMAGES, .test.clauses = copies, .format = VET_RGBA32F,
     .plan = plan_copies, .allowed = allow_copied);

static void plan_longest(vet_trial *trial, vet_plan *plan) {
    vet_image_format format = row_of(trial)->format;
    vet_shape shape = VET_SHAPE(3, 3);
    shape.along[row_of(trial)->axis] = (uint32_t)plan->caps.limits.image_size;
    vet_buffer x = vet_plan_buffer(plan, vet_image_desc("x", format, shape, fill_fresh));
    vet_dispatch dispatch = dispatch_of(trial, x, add_output(plan, "y", format, shape, NULL));
    vet_plan_dispatch(plan, &dispatch);
}

static const char *const sizes[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Features and Technical Specifications",
    [VET_OPENCL] = "OpenCL API 3.0: Querying Devices",
    [VET_VULKAN] = "Limits",
    [VET_GLSL] = "OpenGL 4.6: Texture Image Specification",
    [VET_WGSL] = "WebGPU: Limits",
};

TEST("widest", same, IMAGES, .test.clauses = sizes, .axis = 0, .format = VET_R32F,
     .plan = plan_longest, .allowed = allow_same);

TEST("tallest", same, IMAGES, .test.clauses = sizes, .axis = 1, .format = VET_R32F,
     .plan = plan_longest, .allowed = allow_same);

static void plan_test(vet_trial *trial, vet_plan *plan) {
    row_of(trial)->plan(trial, plan);
    size_t words = 0;
    for (size_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].output)
            words += vet_buffer_bytes(&plan->buffers[i]) / sizeof(uint32_t);
    plan->checked = VET_SHAPE((uint32_t)words);
}

static vet_allowed allowed(const vet_trial *trial, size_t element) {
    return row_of(trial)->allowed(trial, element);
}

static void describe(const vet_trial *trial, size_t element, vet_text *text) {
    vet_allowed place = allowed(trial, element);
    if (row_of(trial)->plan == plan_store_bytes)
        vet_text_add(text, "storing %.9g", shade(trial, element));
    else
        vet_text_add(text, "word %zu of output %zu", place.word, place.output);
}

vet_family vet_image_tests = {
    .topic = "image",
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "Surface Functions",
            [VET_OPENCL] = "Built-in Image Write Functions; Conversion Rules",
            [VET_VULKAN] = "Image Writes",
            [VET_GLSL] =
                "OpenGL 4.6: Texture Image Loads and Stores; Selecting Buffers for Writing",
            [VET_WGSL] = "Texture Built-in Functions",
        },
    .plan = plan_test,
    .allowed = allowed,
    .describe = describe,
};
