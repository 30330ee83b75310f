// OpenCL's work-item functions, GLSL's compute variables and CUDA's built-in variables, in launches
// of one, two and three dimensions.
#include "calls.h"

typedef enum {
    GLOBAL_ID,
    LOCAL_ID,
    GROUP_ID,
    GLOBAL_SIZE,
    LOCAL_SIZE,
    GROUP_COUNT,
    OFFSET, // along each axis
    DIMENSIONS,
    LOCAL_INDEX,
    WARP_SIZE,
    ZERO,
    ONE,
} quantity;

typedef struct {
    vet_test test;
    quantity gives;
} id_test;

// Only OpenCL has an offset.
static const struct {
    vet_shape group, groups;
    uint32_t offset[3];
} launches[] = {
    {{{24}}, {{7}}, {1000}},
    {{{5, 3}}, {{4, 6}}, {9, 70000}},
    {{{4, 2, 3}}, {{5, 3, 2}}, {17, 6, 11}},
};

// Each launch has as many slots, of which its invocations take the first. A slot has a word for
// each axis, and a fourth.
enum { SLOTS = 720, SLOT_WORDS = 4, LAUNCHES = VET_COUNT(launches) };

static uint32_t size_of(size_t launch, int axis) {
    return vet_shape_length(launches[launch].group, axis) *
           vet_shape_length(launches[launch].groups, axis);
}

static uint32_t offset_of(const vet_trial *trial, size_t launch, int axis) {
    return trial->family->language == VET_NATIVE_OPENCL ? launches[launch].offset[axis] : 0;
}

static uint32_t position_of(size_t launch, size_t slot, int axis) {
    for (int lower = 0; lower < axis; lower++)
        slot /= size_of(launch, lower);
    return (uint32_t)slot % size_of(launch, axis);
}

static uint32_t local_index(size_t launch, size_t slot) {
    uint32_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        uint32_t length = vet_shape_length(launches[launch].group, axis);
        index = index * length + position_of(launch, slot, axis) % length;
    }
    return index;
}

static uint32_t expected(const vet_trial *trial, size_t launch, size_t slot, int axis) {
    quantity gives = ((const id_test *)trial->test)->gives;
    if (axis == 3 && gives <= OFFSET)
        return 0;
    switch (gives) {
    case DIMENSIONS: return (uint32_t)vet_shape_rank(launches[launch].group);
    case LOCAL_INDEX: return local_index(launch, slot);
    case WARP_SIZE: return WARP;
    case ZERO: return 0;
    case ONE: return 1;
    case GLOBAL_SIZE: return size_of(launch, axis);
    case GROUP_COUNT: return vet_shape_length(launches[launch].groups, axis);
    case OFFSET: return offset_of(trial, launch, axis);
    default: break;
    }
    uint32_t length = vet_shape_length(launches[launch].group, axis);
    uint32_t position = position_of(launch, slot, axis);
    switch (gives) {
    case GLOBAL_ID: return offset_of(trial, launch, axis) + position;
    case LOCAL_ID: return position % length;
    case GROUP_ID: return position / length;
    default: return length;
    }
}

static vet_allowed allowed(const vet_trial *trial, size_t element) {
    size_t launch = element / SLOT_WORDS / SLOTS;
    size_t slot = element / SLOT_WORDS % SLOTS;
    size_t invocations = (size_t)size_of(launch, 0) * size_of(launch, 1) * size_of(launch, 2);
    int axis = (int)(element % SLOT_WORDS);
    vet_allowed one =
        vet_allow_word(slot < invocations ? expected(trial, launch, slot, axis) : VET_POISON_WORD);
    one.word = element;
    return one;
}

static void describe(const vet_trial *trial, size_t element, vet_text *text) {
    size_t launch = element / SLOT_WORDS / SLOTS;
    size_t slot = element / SLOT_WORDS % SLOTS;
    vet_text_add(text, "%s, r[%zu] at (%u, %u, %u) in a launch of %zu dimension%s",
                 trial->test->name, element % SLOT_WORDS, position_of(launch, slot, 0),
                 position_of(launch, slot, 1), position_of(launch, slot, 2), launch + 1,
                 vet_plural(launch + 1));
}

// An invocation finds its slot from `at`, its position in the launch. That comes from the global
// id, but in the test of that id from the others. CUDA has only the others.
static const char *const openings[] = {
    [VET_NATIVE_OPENCL] =
        "#define AXES(f) (uint4)(f(0), f(1), f(2), 0)\n"
        "kernel void ids(global uint4 *y, int test, uint first, uint4 size, uint4 offset) {\n"
        "    uint4 at = AXES(get_global_id) - offset, r = 0;",
    [VET_NATIVE_GLSL] =
        "layout(local_size_x = GROUP_X, local_size_y = GROUP_Y, local_size_z = GROUP_Z) in;\n"
        "layout(std430, binding = 0) writeonly buffer outputs { uvec4 y[]; };\n"
        "uniform int test;\n"
        "uniform uint first;\n"
        "uniform uvec4 size;\n"
        "void main() {\n"
        "    uvec3 at = gl_GlobalInvocationID;\n"
        "    uvec4 r = uvec4(0);",
    [VET_NATIVE_CUDA] =
        "#define AXES(v) make_uint4(v.x, v.y, v.z, 0)\n"
        "#define AT(axis) blockIdx.axis * blockDim.axis + threadIdx.axis\n"
        "__global__ void ids(uint4 *y, int test, uint first, uint4 size) {\n"
        "    uint4 at = make_uint4(AT(x), AT(y), AT(z), 0), r = at;",
};

static void plan_launches(vet_trial *trial, vet_plan *plan) {
    vet_language language = trial->family->language;
    vet_buffer y = vet_plan_buffer(
        plan, (vet_buffer_desc){"y", VET_UVEC4, VET_SHAPE(LAUNCHES * SLOTS), .output = true});
    plan->checked = VET_SHAPE(LAUNCHES * SLOTS * SLOT_WORDS);
    vet_scoped vet_text before = {0};
    vet_native_add_opening(&before, language, &trial->api);
    vet_text_add(&before, "%s", openings[language]);
    vet_scoped char *after =
        vet_format("    y[first + ((at.z * size.y + at.y) * size.x + at.x) %% %du] = r;\n}", SLOTS);
    vet_value test;
    vet_kernel kernel = vet_trial_kernel(trial, before.data, after, &test);
    kernel.language = language;
    for (size_t launch = 0; launch < LAUNCHES; launch++) {
        static const char *const lengths[] = {"GROUP_X", "GROUP_Y", "GROUP_Z"};
        vet_dispatch dispatch = {
            kernel,
            {{"y", y, VET_WRITE}},
            {test,
             {"first", VET_UINT, {(double)(launch * SLOTS)}},
             {"size", VET_UVEC4},
             {"offset", VET_UVEC4}},
        };
        dispatch.kernel.group = launches[launch].group;
        for (int axis = 0; axis < 3; axis++) {
            dispatch.origin[axis] = offset_of(trial, launch, axis);
            dispatch.values[2].lanes[axis] = size_of(launch, axis);
            dispatch.values[3].lanes[axis] = dispatch.origin[axis];
            if (axis < vet_shape_rank(dispatch.kernel.group))
                dispatch.region.along[axis] = size_of(launch, axis);
            if (language == VET_NATIVE_GLSL)
                vet_kernel_add_int(&dispatch.kernel, lengths[axis],
                                   vet_shape_length(dispatch.kernel.group, axis));
        }
        vet_plan_dispatch(plan, &dispatch);
    }
}

#define IDS .plan = plan_launches, .allowed = allowed, .describe = describe

vet_family vet_opencl_id_tests = {OPENCL_FAMILY("Work-Item Functions"), IDS};
vet_family vet_glsl_id_tests = {GLSL_FAMILY("Compute Shader Special Variables"), IDS};
vet_family vet_cuda_id_tests = {CUDA_FAMILY("Built-in Variables"), IDS};

#define OPENCL(...) VET_TEST(vet_opencl_id_tests, id_test, __VA_ARGS__)
#define GLSL(...) VET_TEST(vet_glsl_id_tests, id_test, __VA_ARGS__)
#define CUDA(...) VET_TEST(vet_cuda_id_tests, id_test, __VA_ARGS__)

OPENCL("get_work_dim", "r = get_work_dim();", .gives = DIMENSIONS)
OPENCL("get_global_size", "r = AXES(get_global_size);", .gives = GLOBAL_SIZE)
OPENCL("get_global_id",
       "r = AXES(get_global_id);\n"
       "at = AXES(get_group_id) * AXES(get_local_size) + AXES(get_local_id);",
       .gives = GLOBAL_ID)
OPENCL("get_local_size", "r = AXES(get_local_size);", .gives = LOCAL_SIZE)
OPENCL("get_local_id", "r = AXES(get_local_id);", .gives = LOCAL_ID)
OPENCL("get_num_groups", "r = AXES(get_num_groups);", .gives = GROUP_COUNT)
OPENCL("get_group_id", "r = AXES(get_group_id);", .gives = GROUP_ID)
OPENCL("get_global_offset", "r = AXES(get_global_offset);", .gives = OFFSET)

// The axis is 3 and is known only at run time.
OPENCL("ids-past-last-axis",
       "uint axis = size.w + 3;\n"
       "r = (uint4)(get_global_id(axis), get_local_id(axis), get_group_id(axis),\n"
       "            get_global_offset(axis));",
       .gives = ZERO)
OPENCL("sizes-past-last-axis",
       "uint axis = size.w + 3;\n"
       "r = (uint4)(get_global_size(axis), get_local_size(axis), get_num_groups(axis), 1);",
       .gives = ONE)

GLSL("gl_NumWorkGroups", "r.xyz = gl_NumWorkGroups;", .gives = GROUP_COUNT)
GLSL("gl_WorkGroupSize", "r.xyz = gl_WorkGroupSize;", .gives = LOCAL_SIZE)
GLSL("gl_WorkGroupID", "r.xyz = gl_WorkGroupID;", .gives = GROUP_ID)
GLSL("gl_LocalInvocationID", "r.xyz = gl_LocalInvocationID;", .gives = LOCAL_ID)
GLSL("gl_GlobalInvocationID",
     "r.xyz = gl_GlobalInvocationID;\n"
     "at = gl_WorkGroupID * gl_WorkGroupSize + gl_LocalInvocationID;",
     .gives = GLOBAL_ID)
GLSL("gl_LocalInvocationIndex", "r = uvec4(gl_LocalInvocationIndex);", .gives = LOCAL_INDEX)

CUDA("gridDim", "r = AXES(gridDim);", .gives = GROUP_COUNT)
CUDA("blockIdx", "r = AXES(blockIdx);", .gives = GROUP_ID)
CUDA("blockDim", "r = AXES(blockDim);", .gives = LOCAL_SIZE)
CUDA("threadIdx", "r = AXES(threadIdx);", .gives = LOCAL_ID)
CUDA("warpSize", "r.x = r.y = r.z = r.w = warpSize;", .gives = WARP_SIZE)
