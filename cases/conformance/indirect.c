// Indirect dispatch, where a buffer holds the numbers of workgroups. Only shaders have it.
#include "program.h"
#include "scopes.h"

// y has an element for each of 8 by 8 by 8 workgroups, and no test asks for as many.
enum { SIDE = 8, PLACES = SIDE * SIDE * SIDE, AXES = 3 };

static bool applies(const vet_test *test, const vet_api *api, vet_error *error) {
    return (api->caps.can & (VET_CAN_GLSL_ES | VET_CAN_WGSL)) ||
           vet_unavailable(error, "needs capability glsl-es or wgsl");
}

vet_family vet_indirect_tests = {
    .topic = "dispatch",
    .thorough = true,
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = VET_NO_SECTION,
            [VET_OPENCL] = VET_NO_SECTION,
            [VET_VULKAN] = "Dispatching Commands",
            [VET_GLSL] = "OpenGL 4.6: Compute Shaders",
            [VET_WGSL] = "WebGPU: Dispatch",
        },
    .applies = applies,
    .plan = vet_program_plan,
    .allowed = vet_array_allowed,
};

// Each workgroup adds the numbers of workgroups to its element.
static const char shader[] =
    "#version 310 es\n"
    "layout(local_size_x = 1) in;\n"
    "layout(std430, binding = 0) buffer Y { uint y[]; };\n"
    "void main() {\n"
    "    uvec3 id = min(gl_WorkGroupID, 7u), counts = gl_NumWorkGroups;\n"
    "    y[id.x + 8u * id.y + 64u * id.z] += counts.x + 16u * counts.y + 256u * counts.z;\n"
    "}";

static const char same_in_wgsl[] =
    "@group(0) @binding(0) var<storage, read_write> y: array<u32>;\n"
    "@compute @workgroup_size(1)\n"
    "fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) counts: vec3u) {\n"
    "    let id = min(group, vec3u(7));\n"
    "    y[id.x + 8 * id.y + 64 * id.z] += counts.x + 16 * counts.y + 256 * counts.z;\n"
    "}";

static void dispatch_indirectly(const vet_trial *trial, vet_plan *plan, vet_buffer y,
                                vet_binding counts) {
    counts.name = "counts";
    counts.access = VET_READ;
    counts.indirect = true;
    vet_dispatch dispatch = {.kernel = vet_program_kernel(trial, VET_GROUP, VET_SHAPE(1)),
                             .buffers = {{"y", y, VET_UPDATE}, counts}};
    dispatch.kernel.language = VET_NATIVE_GLSL;
    if (plan->caps.can & VET_CAN_WGSL) {
        dispatch.kernel.language = VET_NATIVE_WGSL;
        dispatch.kernel.text = same_in_wgsl;
    }
    vet_plan_dispatch(plan, &dispatch);
}

static void expect_dispatch(uint32_t *y, const uint32_t counts[AXES]) {
    for (uint32_t place = 0; place < PLACES; place++) {
        bool runs = place % SIDE < counts[0] && place / SIDE % SIDE < counts[1];
        if (runs && place / SIDE / SIDE < counts[2])
            y[place] += counts[0] + 16 * counts[1] + 256 * counts[2];
    }
}

// Word `index` of the buffer of counts: from 1 to 7, but for a 0 in the second three.
static uint32_t count_at(size_t index) {
    enum { ZERO_AT = 4 };
    return index == ZERO_AT ? 0 : (uint32_t)(3 * index + 4) % (SIDE - 1) + 1;
}

static void fill_counts(const vet_settings *settings, vet_span span) {
    for (size_t k = 0; k < span.count; k++)
        ((uint32_t *)span.data)[k] = count_at(span.first + k);
}

static vet_buffer add_counts(vet_plan *plan, uint32_t words) {
    return vet_plan_buffer(
        plan, (vet_buffer_desc){"counts", VET_UINT, VET_SHAPE(words), .fill = fill_counts});
}

static void expect_from(uint32_t *y, size_t first) {
    expect_dispatch(y, (uint32_t[]){count_at(first), count_at(first + 1), count_at(first + 2)});
}

#define TEST(name) PROGRAM_TEST(vet_indirect_tests, name, shader, .test.scope = in_shaders)

TEST("indirect") {
    vet_buffer y = vet_output_y(plan, VET_UINT, VET_SHAPE(PLACES));
    dispatch_indirectly(trial, plan, y, (vet_binding){.buffer = add_counts(plan, AXES)});
    expect_from(vet_array_expect(trial, plan, PLACES), 0);
}

TEST("indirect-at-offset") {
    enum { FIRST = 64 }; // 256 bytes, which suits every alignment
    vet_buffer y = vet_output_y(plan, VET_UINT, VET_SHAPE(PLACES));
    vet_buffer counts = add_counts(plan, FIRST + AXES);
    dispatch_indirectly(trial, plan, y,
                        (vet_binding){.buffer = counts, .first = FIRST, .count = AXES});
    expect_from(vet_array_expect(trial, plan, PLACES), FIRST);
}

// The second dispatch has no workgroups along y.
TEST("indirect-of-nothing-after-copy") {
    vet_buffer y = vet_output_y(plan, VET_UINT, VET_SHAPE(PLACES));
    vet_buffer counts = add_counts(plan, AXES);
    vet_buffer more = vet_plan_buffer(
        plan, (vet_buffer_desc){"more", VET_UINT, VET_SHAPE(2 * AXES), .fill = fill_counts});
    dispatch_indirectly(trial, plan, y, (vet_binding){.buffer = counts});
    vet_plan_copy(plan, (vet_copy){counts, more, .from_first = AXES, .count = AXES});
    dispatch_indirectly(trial, plan, y, (vet_binding){.buffer = counts});
    expect_from(vet_array_expect(trial, plan, PLACES), 0);
}

TEST("indirect-after-kernel") {
    vet_buffer y = vet_output_y(plan, VET_UINT, VET_SHAPE(PLACES));
    vet_buffer counts = add_counts(plan, AXES);
    vet_dispatch choose = {
        .kernel = {"dispatch", "KERNEL { counts_put(uint(first + global_x)); }"},
        .buffers = {{"counts", counts, VET_WRITE}},
    };
    uint32_t *expected = vet_array_expect(trial, plan, PLACES);
    for (uint32_t first = 1; first + AXES <= SIDE; first++) {
        choose.values[0] = (vet_value){"first", VET_INT, {first}};
        vet_plan_dispatch(plan, &choose);
        dispatch_indirectly(trial, plan, y, (vet_binding){.buffer = counts});
        expect_dispatch(expected, (uint32_t[]){first, first + 1, first + 2});
    }
}
