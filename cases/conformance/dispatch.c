// Every invocation runs once, with the right ids, at odd sizes and at the stated maxima.
#include "program.h"

vet_family vet_dispatch_tests = {
    .topic = "dispatch",
    .clauses =
        {
            [VET_CPP] = "[stmt.iter]",
            [VET_CUDA] = "Thread Hierarchy",
            [VET_OPENCL] = "Work-Item Functions",
            [VET_VULKAN] = "Dispatching Commands",
            [VET_GLSL] = "OpenGL 4.6: Compute Shaders; Rasterization",
            [VET_WGSL] = "Compute Shaders and Workgroups",
        },
    .plan = vet_program_plan,
    .allowed = vet_array_allowed,
};

#define TEST(...) PROGRAM_TEST(vet_dispatch_tests, __VA_ARGS__)
#define GROUPS .test.needs = VET_CAN_GROUPS

enum { X, Y, Z, AXES };

// Each element counts its visits in the top bits, and takes in the ids below.
static const char map_ids[] =
    "KERNEL {\n"
    "    y_put(Y_OWN + 0x10000000u + uint(global_x + 3001 * global_y + 700001 * global_z));\n"
    "}";

static const char group_ids[] =
    "KERNEL {\n"
    "    y_put(Y_OWN + 0x10000000u +\n"
    "          uint(local_x + 1031 * local_y + 67 * local_z + 13 * group_x + 3001 * group_y +\n"
    "               700001 * group_z));\n"
    "}";

// What those kernels add to an element, or 0 if it lies in the margin.
static uint32_t added_to(size_t element, vet_shape shape, vet_shape group, bool grouped,
                         const uint32_t margin[AXES]) {
    static const uint32_t of_global[AXES] = {1, 3001, 700001};
    static const uint32_t of_local[AXES] = {1, 1031, 67};
    static const uint32_t of_group[AXES] = {13, 3001, 700001};
    uint32_t added = 0x10000000;
    size_t rest = element;
    for (int axis = 0; axis < AXES; axis++) {
        uint32_t length = vet_shape_length(shape, axis);
        uint32_t size = vet_shape_length(group, axis);
        uint32_t id = (uint32_t)(rest % length);
        rest /= length;
        if (id < margin[axis] || id >= length - margin[axis])
            return 0;
        if (grouped)
            added += id % size * of_local[axis] + id / size * of_group[axis];
        else
            added += id * of_global[axis];
    }
    return added;
}

static void plan_ids_within(vet_trial *trial, vet_plan *plan, vet_shape shape, vet_shape group,
                            const uint32_t margin[AXES]) {
    static const char *const own[] = {"#define Y_OWN y_at(global_x)",
                                      "#define Y_OWN y_at(global_x, global_y)",
                                      "#define Y_OWN y_at(global_x, global_y, global_z)"};
    bool grouped = trial->test->code == group_ids;
    vet_dispatch dispatch = {.kernel =
                                 vet_program_kernel(trial, grouped ? VET_GROUP : VET_MAP, group),
                             .buffers = {{"y", vet_output_y(plan, VET_UINT, shape), VET_UPDATE}}};
    dispatch.kernel.preamble = own[vet_shape_rank(shape) - 1];
    for (int axis = 0; axis < vet_shape_rank(shape); axis++) {
        dispatch.origin[axis] = margin[axis];
        dispatch.region.along[axis] = shape.along[axis] - 2 * margin[axis];
    }
    vet_plan_dispatch(plan, &dispatch);

    uint32_t *expected = vet_array_expect(trial, plan, vet_shape_count(shape));
    for (size_t element = 0; element < vet_shape_count(shape); element++)
        expected[element] += added_to(element, shape, group, grouped, margin);
}

#define ANY_GROUP VET_SHAPE(0)

static void plan_ids(vet_trial *trial, vet_plan *plan, vet_shape shape, vet_shape group) {
    static const uint32_t no_margin[AXES];
    plan_ids_within(trial, plan, shape, group, no_margin);
}

TEST("one-invocation", map_ids) {
    plan_ids(trial, plan, VET_SHAPE(1), ANY_GROUP);
}

TEST("global-ids-1d", map_ids) {
    plan_ids(trial, plan, VET_SHAPE(40009), ANY_GROUP);
}

TEST("global-ids-2d", map_ids) {
    plan_ids(trial, plan, VET_SHAPE(67, 41), ANY_GROUP);
}

TEST("global-ids-3d", map_ids) {
    plan_ids(trial, plan, VET_SHAPE(35, 11, 7), ANY_GROUP);
}

TEST("part-of-a-volume", map_ids) {
    static const uint32_t margin[AXES] = {5, 3, 1};
    plan_ids_within(trial, plan, VET_SHAPE(41, 13, 7), ANY_GROUP, margin);
}

TEST("widest-texture", map_ids) {
    uint32_t width = (uint32_t)plan->caps.limits.texture_size;
    if (width == 0)
        vet_plan_decline(plan, "only the fragment backends draw into textures");
    else
        plan_ids(trial, plan, VET_SHAPE(width, 3), ANY_GROUP);
}

TEST("local-ids-1d", group_ids, GROUPS) {
    plan_ids(trial, plan, VET_SHAPE(37 * 5), VET_SHAPE(37));
}

TEST("local-ids-2d", group_ids, GROUPS) {
    plan_ids(trial, plan, VET_SHAPE(7 * 4, 9 * 3), VET_SHAPE(7, 9));
}

TEST("local-ids-3d", group_ids, GROUPS) {
    plan_ids(trial, plan, VET_SHAPE(3 * 2, 5 * 3, 7 * 4), VET_SHAPE(3, 5, 7));
}

// A shape whose last axis is `axis`, and whose other axes have one element.
static vet_shape line_along(int axis, uint64_t length) {
    vet_shape shape = {0};
    for (int before = 0; before < axis; before++)
        shape.along[before] = 1;
    shape.along[axis] = (uint32_t)length;
    return shape;
}

static void plan_largest_group(vet_trial *trial, vet_plan *plan, int axis) {
    const vet_limits *limits = &plan->caps.limits;
    uint64_t size = VET_MIN(limits->group_size[axis], limits->group_invocations);
    plan_ids(trial, plan, line_along(axis, 3 * size), line_along(axis, size));
}

TEST("largest-group-x", group_ids, GROUPS) {
    plan_largest_group(trial, plan, X);
}

TEST("largest-group-y", group_ids, GROUPS) {
    plan_largest_group(trial, plan, Y);
}

TEST("largest-group-z", group_ids, GROUPS) {
    plan_largest_group(trial, plan, Z);
}

static void plan_most_groups(vet_trial *trial, vet_plan *plan, int axis) {
    const uint64_t most_tried = 200000;
    uint64_t limit = plan->caps.limits.group_count[axis];
    uint64_t count = limit ? VET_MIN(limit, most_tried) : most_tried;
    plan_ids(trial, plan, line_along(axis, count), line_along(axis, 1));
}

TEST("most-groups-x", group_ids, GROUPS) {
    plan_most_groups(trial, plan, X);
}

TEST("most-groups-y", group_ids, GROUPS) {
    plan_most_groups(trial, plan, Y);
}

TEST("most-groups-z", group_ids, GROUPS) {
    plan_most_groups(trial, plan, Z);
}

// Every word of the shared memory, up to 64 KiB, is written and then read by another invocation.
TEST("most-shared-memory",
     "KERNEL {\n"
     "    uint sum = 0u;\n"
     "    for (int k = 0; k < each; k++)\n"
     "        tile[k * 32 + local_x] = y_at(global_x) + uint(k);\n"
     "    barrier();\n"
     "    for (int k = 0; k < each; k++)\n"
     "        sum += tile[k * 32 + 31 - local_x];\n"
     "    y_put(sum);\n"
     "}",
     GROUPS) {
    enum { GROUP = 32, MOST_BYTES = 64 << 10, OPENCL_RESERVE_BYTES = 512 };
    uint64_t bytes = VET_MIN(plan->caps.limits.shared_bytes, (uint64_t)MOST_BYTES);
    if (trial->api.spec == VET_OPENCL) // it lets a driver keep some for itself
        bytes -= OPENCL_RESERVE_BYTES;
    uint32_t each = (uint32_t)bytes / 4 / GROUP;
    vet_dispatch dispatch = {
        .kernel = vet_program_kernel(trial, VET_GROUP, VET_SHAPE(GROUP)),
        .buffers = {{"y", vet_output_y(plan, VET_UINT, VET_SHAPE(2 * GROUP)), VET_UPDATE}},
        .values = {{"each", VET_INT, {each}}}};
    dispatch.kernel.shared[0] = (vet_shared){"tile", VET_UINT, each * GROUP};
    vet_plan_dispatch(plan, &dispatch);
    uint32_t *expected = vet_array_expect(trial, plan, 2 * GROUP);
    for (size_t g = 0; g < 2 * GROUP; g++)
        expected[g] = each * vet_array_input(trial, 1, g ^ (GROUP - 1)) + each * (each - 1) / 2;
}
