// Layouts, arguments, windows, copies, and what one dispatch sees of another's writes.
#include "program.h"

enum { COUNT = 301, WORDS = 16 * COUNT };

static uint32_t x_word(const vet_trial *trial, size_t index) {
    return vet_array_input(trial, 0, index);
}

static vet_dispatch x_to_y(const vet_trial *trial, vet_buffer x, vet_buffer y, vet_access access) {
    return (vet_dispatch){.kernel = vet_program_kernel(trial, VET_MAP, VET_SHAPE(0)),
                          .buffers = {{"x", x, VET_READ}, {"y", y, access}}};
}

vet_family vet_memory_tests = {
    .topic = "memory",
    .clauses =
        {
            [VET_CPP] = "[intro.multithread]",
            [VET_CUDA] = "Device Memory; Streams",
            [VET_OPENCL] = "OpenCL API 3.0: Buffer Objects",
            [VET_VULKAN] = "Synchronization and Cache Control",
            [VET_GLSL] = "OpenGL 4.6: Buffer Objects; Shader Memory Access",
            [VET_WGSL] = "WebGPU: Synchronization; Buffer Copy Commands",
        },
    .plan = vet_program_plan,
    .allowed = vet_array_allowed,
};

#define TEST(...) PROGRAM_TEST(vet_memory_tests, __VA_ARGS__)

static const char *const on_layout[VET_SPECS] = {
    [VET_CPP] = "[basic.align]",
    [VET_CUDA] = "Built-in Vector Types",
    [VET_OPENCL] = "Alignment of Types",
    [VET_VULKAN] = "Offset and Stride Assignment",
    [VET_GLSL] = "OpenGL 4.6: Standard Uniform Block Layout",
    [VET_WGSL] = "Memory Layout",
};

#define LAYOUT .test.needs = VET_CAN_GROUPS, .test.clauses = on_layout

// These stand around a layout test's `struct Item`. TRIPLE and PAIR are the language's own vectors,
// and ITEM is the invocation's element of x, taken as an array of items.
#define OWN_VECTORS                                                                                \
    "#if defined(VET_CUDA)\n"                                                                      \
    "#define TRIPLE ::uint3\n"                                                                     \
    "#define PAIR ::uint2\n"                                                                       \
    "#else\n"                                                                                      \
    "#define TRIPLE uvec3\n"                                                                       \
    "#define PAIR uvec2\n"                                                                         \
    "#endif\n"
#define X_AS_ITEMS                                                                                 \
    "#if defined(VET_CPP) || defined(VET_OPENCL)\n"                                                \
    "#define ITEM ((VET_GLOBAL const struct Item *)&x_at(0))[global_x]\n"                          \
    "#else\n"                                                                                      \
    "layout(std430, binding = 0) readonly buffer Items { Item items[]; };\n"                       \
    "#define ITEM items[global_x]\n"                                                               \
    "#endif\n"

// In words: the size of an item, and the offsets of the four members that the kernel gives.
typedef struct {
    size_t size;
    size_t offsets[4];
} item_layout;

static void plan_layout(vet_trial *trial, vet_plan *plan, const item_layout layouts[VET_SPECS]) {
    const item_layout *layout = &layouts[trial->api.spec];
    if (layout->size == 0) {
        vet_plan_decline(plan, "the test states no layout for this specification");
        return;
    }
    vet_buffer x = vet_input_x(plan, VET_UVEC4, VET_SHAPE(WORDS / 4));
    vet_buffer y = vet_output_y(plan, VET_UVEC4, VET_SHAPE(COUNT));
    vet_dispatch dispatch = x_to_y(trial, x, y, VET_WRITE);
    vet_plan_dispatch(plan, &dispatch);
    uint32_t *expected = vet_array_expect(trial, plan, 4 * COUNT);
    for (size_t i = 0; i < 4 * COUNT; i++)
        expected[i] = x_word(trial, i / 4 * layout->size + layout->offsets[i % 4]);
}

// A three-component vector takes 16 bytes in OpenCL. In std430 it is aligned to 16 and takes 12,
// and in C++ and CUDA it is three scalars.
TEST("struct-layout",
     OWN_VECTORS // TRIPLE and PAIR
     "struct Item {\n"
     "    uint a;\n"
     "    TRIPLE b;\n"
     "    uint c;\n"
     "    PAIR d;\n"
     "};\n" X_AS_ITEMS // ITEM
     "KERNEL {\n"
     "    y_put(uvec4(ITEM.a, ITEM.b.z, ITEM.c, ITEM.d.y));\n"
     "}",
     LAYOUT) {
    static const item_layout layouts[VET_SPECS] = {
        [VET_CPP] = {8, {0, 3, 4, 7}},      [VET_CUDA] = {8, {0, 3, 4, 7}},
        [VET_OPENCL] = {12, {0, 6, 8, 11}}, [VET_VULKAN] = {12, {0, 6, 7, 9}},
        [VET_GLSL] = {12, {0, 6, 7, 9}},    [VET_WGSL] = {12, {0, 6, 7, 9}},
    };
    plan_layout(trial, plan, layouts);
}

TEST("vec3-stride",
     OWN_VECTORS // TRIPLE and PAIR
     "struct Item {\n"
     "    TRIPLE v;\n"
     "};\n" X_AS_ITEMS // ITEM
     "KERNEL {\n"
     "    y_put(uvec4(ITEM.v.x, ITEM.v.y, ITEM.v.z, ITEM.v.x));\n"
     "}",
     LAYOUT) {
    static const item_layout layouts[VET_SPECS] = {
        [VET_CPP] = {3, {0, 1, 2, 0}},    [VET_CUDA] = {3, {0, 1, 2, 0}},
        [VET_OPENCL] = {4, {0, 1, 2, 0}}, [VET_VULKAN] = {4, {0, 1, 2, 0}},
        [VET_GLSL] = {4, {0, 1, 2, 0}},   [VET_WGSL] = {4, {0, 1, 2, 0}},
    };
    plan_layout(trial, plan, layouts);
}

TEST("array-in-struct",
     OWN_VECTORS // TRIPLE and PAIR
     "struct Item {\n"
     "    uint a[3];\n"
     "    PAIR b;\n"
     "    uint c;\n"
     "};\n" X_AS_ITEMS // ITEM
     "KERNEL {\n"
     "    y_put(uvec4(ITEM.a[0], ITEM.a[2], ITEM.b.x, ITEM.c));\n"
     "}",
     LAYOUT) {
    static const item_layout layouts[VET_SPECS] = {
        [VET_CPP] = {8, {0, 2, 4, 6}},    [VET_CUDA] = {8, {0, 2, 4, 6}},
        [VET_OPENCL] = {8, {0, 2, 4, 6}}, [VET_VULKAN] = {8, {0, 2, 4, 6}},
        [VET_GLSL] = {8, {0, 2, 4, 6}},   [VET_WGSL] = {8, {0, 2, 4, 6}},
    };
    plan_layout(trial, plan, layouts);
}

TEST("many-values",
     "KERNEL {\n"
     "    uint seen[20];\n"
     "    seen[0] = p0;\n"
     "    seen[1] = p1.x;\n"
     "    seen[2] = p1.y;\n"
     "    seen[3] = p1.z;\n"
     "    seen[4] = p1.w;\n"
     "    seen[5] = p2;\n"
     "    seen[6] = p3.x;\n"
     "    seen[7] = p3.y;\n"
     "    seen[8] = p4;\n"
     "    seen[9] = p5;\n"
     "    seen[10] = p6;\n"
     "    seen[11] = p7;\n"
     "    seen[12] = p8.x;\n"
     "    seen[13] = p8.y;\n"
     "    seen[14] = p8.z;\n"
     "    seen[15] = p8.w;\n"
     "    seen[16] = p9;\n"
     "    seen[17] = p10;\n"
     "    seen[18] = p11.x;\n"
     "    seen[19] = p11.y;\n"
     "    y_put(seen[global_x]);\n"
     "}") {
    static const char *const names[] = {"p0", "p1", "p2", "p3", "p4",  "p5",
                                        "p6", "p7", "p8", "p9", "p10", "p11"};
    static const vet_type types[] = {VET_UINT,  VET_UVEC4, VET_UINT, VET_UVEC2,
                                     VET_UINT,  VET_UINT,  VET_UINT, VET_UINT,
                                     VET_UVEC4, VET_UINT,  VET_UINT, VET_UVEC2};
    vet_dispatch dispatch = {
        .kernel = vet_program_kernel(trial, VET_MAP, VET_SHAPE(0)),
        .buffers = {{"y", vet_output_y(plan, VET_UINT, VET_SHAPE(20)), VET_WRITE}}};
    uint32_t *expected = vet_array_expect(trial, plan, 20);
    size_t word = 0;
    for (size_t i = 0; i < VET_COUNT(names); i++) {
        dispatch.values[i] = (vet_value){names[i], types[i]};
        for (unsigned lane = 0; lane < vet_type_lanes(types[i]); lane++, word++) {
            expected[word] = x_word(trial, word);
            dispatch.values[i].lanes[lane] = expected[word];
        }
    }
    vet_plan_dispatch(plan, &dispatch);
}

TEST("many-buffers",
     "KERNEL {\n"
     "    int g = global_x;\n"
     "    y_put(x0_at(g) + 2u * x1_at(g) + 3u * x2_at(g) + 4u * x3_at(g) + 5u * x4_at(g) +\n"
     "          6u * x5_at(g) + 7u * x6_at(g));\n"
     "}") {
    static const char *const names[] = {"x0", "x1", "x2", "x3", "x4", "x5", "x6"};
    vet_dispatch dispatch = {.kernel = vet_program_kernel(trial, VET_MAP, VET_SHAPE(0))};
    vet_buffer x = vet_input_x(plan, VET_UINT, VET_SHAPE(7 * COUNT));
    for (uint32_t k = 0; k < VET_COUNT(names); k++) {
        vet_buffer part =
            vet_plan_buffer(plan, (vet_buffer_desc){names[k], VET_UINT, VET_SHAPE(COUNT)});
        vet_plan_copy(plan, (vet_copy){part, x, 0, k * COUNT, COUNT});
        dispatch.buffers[k] = (vet_binding){names[k], part, VET_READ};
    }
    dispatch.buffers[7] =
        (vet_binding){"y", vet_output_y(plan, VET_UINT, VET_SHAPE(COUNT)), VET_WRITE};
    vet_plan_dispatch(plan, &dispatch);
    uint32_t *expected = vet_array_expect(trial, plan, COUNT);
    memset(expected, 0, COUNT * sizeof *expected);
    for (size_t i = 0; i < 7 * COUNT; i++)
        expected[i % COUNT] += (uint32_t)(i / COUNT + 1) * x_word(trial, i);
}

// At the smallest offsets that the target says it can bind.
TEST("binding-offsets",
     "KERNEL {\n"
     "    y_put(x_at(global_x) + 1u);\n"
     "}") {
    uint32_t step = (uint32_t)VET_MAX(plan->caps.limits.alignment_bytes / 4, 1U);
    vet_shape shape = VET_SHAPE(3 * step + COUNT + 5);
    vet_buffer x = vet_input_x(plan, VET_UINT, shape);
    vet_dispatch dispatch = x_to_y(trial, x, vet_output_y(plan, VET_UINT, shape), VET_WRITE);
    dispatch.buffers[0].first = 3 * step;
    dispatch.buffers[1].first = step;
    dispatch.buffers[0].count = dispatch.buffers[1].count = COUNT;
    vet_plan_dispatch(plan, &dispatch);
    uint32_t *expected = vet_array_expect(trial, plan, shape.along[0]);
    for (size_t i = 0; i < COUNT; i++)
        expected[step + i] = x_word(trial, 3 * (size_t)step + i) + 1;
}

static void plan_partial_copies(vet_trial *trial, vet_plan *plan, vet_place through) {
    static const struct {
        uint32_t to, from, count;
    } pieces[] = {{0, 7, 1}, {5, 0, 3}, {33, 1001, 700}, {WORDS - 1, 2, 1}};
    vet_shape shape = VET_SHAPE(WORDS / 16, 16);
    vet_buffer x = vet_input_x(plan, VET_UINT, shape);
    vet_buffer y = vet_output_y(plan, VET_UINT, shape);
    vet_buffer between =
        vet_plan_buffer(plan, (vet_buffer_desc){"between", VET_UINT, VET_SHAPE(1000), through});
    uint32_t *expected = vet_array_expect(trial, plan, WORDS);
    uint32_t at = 1;
    for (size_t k = 0; k < VET_COUNT(pieces); k++) {
        vet_plan_copy(plan, (vet_copy){between, x, at, pieces[k].from, pieces[k].count});
        vet_plan_copy(plan, (vet_copy){y, between, pieces[k].to, at, pieces[k].count});
        for (size_t i = 0; i < pieces[k].count; i++)
            expected[pieces[k].to + i] = x_word(trial, pieces[k].from + i);
        at += pieces[k].count;
    }
}

TEST("partial-copies", NULL) {
    plan_partial_copies(trial, plan, VET_ON_DEVICE);
}

TEST("partial-transfers", NULL) {
    plan_partial_copies(trial, plan, VET_PINNED);
}

static const char from_far_end[] =
    "KERNEL {\n"
    "    y_put(x_at(LAST - global_x) + 1u);\n"
    "}";

typedef enum { BY_SWAP, BY_COPY } handover;

// Each dispatch reads, from the far end, what the step before it wrote.
static void plan_chain(vet_trial *trial, vet_plan *plan, handover way) {
    enum { DISPATCHES = 41 };
    vet_buffer y = vet_output_y(plan, VET_UINT, VET_SHAPE(WORDS));
    vet_buffer next = vet_plan_spare(plan, "next", y);
    vet_dispatch dispatch = x_to_y(trial, y, next, VET_WRITE);
    dispatch.kernel.constants[0] = (vet_value){"LAST", VET_INT, {WORDS - 1}};
    vet_plan_repeat(plan, DISPATCHES);
    vet_plan_dispatch(plan, &dispatch);
    if (way == BY_COPY)
        vet_plan_copy(plan, (vet_copy){y, next});
    else
        vet_plan_swap(plan, y, next);
    vet_plan_end(plan);
    uint32_t *expected = vet_array_expect(trial, plan, WORDS);
    for (size_t i = 0; i < WORDS; i++)
        expected[i] = vet_array_input(trial, 1, WORDS - 1 - i) + DISPATCHES;
}

TEST("pass-sees-pass", from_far_end) {
    plan_chain(trial, plan, BY_SWAP);
}

TEST("pass-sees-copy", from_far_end) {
    plan_chain(trial, plan, BY_COPY);
}

TEST("update-in-place",
     "KERNEL {\n"
     "    y_put(y_at(global_x) * factor + x_at(global_x));\n"
     "}") {
    enum { DISPATCHES = 30 };
    vet_buffer x = vet_input_x(plan, VET_UINT, VET_SHAPE(WORDS));
    vet_dispatch dispatch =
        x_to_y(trial, x, vet_output_y(plan, VET_UINT, VET_SHAPE(WORDS)), VET_UPDATE);
    uint32_t *expected = vet_array_expect(trial, plan, WORDS);
    for (uint32_t k = 0; k < DISPATCHES; k++) {
        dispatch.origin[0] = 37 * k;
        dispatch.region = VET_SHAPE(WORDS - 101 * k);
        dispatch.values[0] = (vet_value){"factor", VET_UINT, {2 * k + 3}};
        vet_plan_dispatch(plan, &dispatch);
        for (size_t i = dispatch.origin[0]; i < dispatch.origin[0] + dispatch.region.along[0]; i++)
            expected[i] = expected[i] * (2 * k + 3) + x_word(trial, i);
    }
}

// Writes to places across the largest buffer, its last element among them, and gathers them. A
// limit that is past 4 GiB, or 512 MiB on a CPU, or a quarter of the memory is tried only that far.
TEST("largest-buffer",
     "KERNEL {\n"
     "    int at = last - global_x * stride;\n"
     "    if (gather == 0)\n"
     "        large_at(at) = uvec4(0u, 0u, 0u, ~y_at(global_x));\n"
     "    else\n"
     "        y_put(large_at(at).w);\n"
     "}",
     .test.needs = VET_CAN_GROUPS) {
    const double gpu_bytes = 0x1p32, modest_bytes = 0x1p29;
    double share_bytes = trial->api.memory_bytes > 0 ? trial->api.memory_bytes / 4 : modest_bytes;
    double bytes = fmin(plan->caps.gpu ? gpu_bytes : modest_bytes, share_bytes);
    if (plan->caps.limits.buffer_bytes)
        bytes = fmin(bytes, (double)plan->caps.limits.buffer_bytes);
    uint32_t count = (uint32_t)(bytes / 16);
    uint32_t stride = (count - 1) / COUNT;
    vet_buffer large =
        vet_plan_buffer(plan, (vet_buffer_desc){"large", VET_UVEC4, VET_SHAPE(count)});
    vet_buffer y = vet_output_y(plan, VET_UINT, VET_SHAPE(COUNT));
    vet_dispatch dispatch = {.kernel = vet_program_kernel(trial, VET_GROUP, VET_SHAPE(7)),
                             .buffers = {{"y", y, VET_UPDATE}, {"large", large, VET_UPDATE}},
                             .values = {{"last", VET_INT, {count - 1}},
                                        {"stride", VET_INT, {stride}},
                                        {"gather", VET_INT}}};
    vet_plan_dispatch(plan, &dispatch);
    dispatch.values[2].lanes[0] = 1;
    vet_plan_dispatch(plan, &dispatch);
    uint32_t *expected = vet_array_expect(trial, plan, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = ~expected[i];
}
