// Subgroup operations. Which invocations share a subgroup is the driver's choice, so the host
// cannot know the answers, and the reference is in the kernel. Each invocation puts its word,
// subgroup and lane in shared memory. A test's code sets `got` by the operation, and `want` by a
// plain loop over the MEMBERS of its subgroup. The result is the bits in which the two differ.
#include "scopes.h"

enum { GROUPS = 16 };
enum { WHOLE, SHORT }; // the values of a test's `program`

// The second size leaves the last subgroup short, if subgroups have eight lanes or more.
static uint32_t group_size(const vet_trial *trial) {
    return trial->test->program == SHORT ? 100 : 128;
}

static const char before[] =
    "#define MEMBERS for (int k = 0; k < GROUP_X; k++) if (ids[k] == id)\n"
    "#define SMALL(word) float(int((word) >> 20) - 2048)\n" // so that every sum is exact
    "#define HAS(bits, lane) ((bits[(lane) / 32] >> uint((lane) % 32) & 1u) != 0u)\n"
    "KERNEL {\n"
    "    uint v = x_at(global_x), got = 0u, want = 0u;\n"
    "    int id = subgroup_id, lane = subgroup_lane;\n"
    "    bool odd = (v & 1u) != 0u;\n"
    "    words[local_x] = v;\n"
    "    ids[local_x] = id;\n"
    "    lanes[local_x] = lane;\n"
    "    barrier();";
static const char after[] = "    y_put(got ^ want);\n}";

// The share of odd words runs from none to all, so that votes end both ways at any subgroup size.
static void fill(const vet_settings *settings, vet_span span) {
    static const uint64_t odd_of_64[] = {0, 1, 4, 32, 60, 63, 64};
    for (size_t i = 0; i < span.count; i++) {
        uint64_t bits = vet_random(settings->seed, 0, span.first + i);
        size_t group = (span.first + i) / group_size(vet_trial_of(settings));
        ((uint32_t *)span.data)[i] =
            ((uint32_t)bits & ~1U) | (bits >> 58 < odd_of_64[group % VET_COUNT(odd_of_64)]);
    }
}

static void plan_test(vet_trial *trial, vet_plan *plan) {
    uint32_t size = group_size(trial);
    vet_shape shape = VET_SHAPE(GROUPS * size);
    vet_buffer x = vet_plan_buffer(plan, (vet_buffer_desc){"x", VET_UINT, shape, .fill = fill});
    vet_buffer y = vet_plan_buffer(plan, (vet_buffer_desc){"y", VET_UINT, shape, .output = true});
    vet_dispatch dispatch = {.buffers = {{"x", x, VET_READ}, {"y", y, VET_WRITE}}};
    dispatch.kernel = vet_trial_kernel(trial, before, after, &dispatch.values[0]);
    dispatch.kernel.kind = VET_GROUP;
    dispatch.kernel.group = VET_SHAPE(size);
    dispatch.kernel.subgroups = true;
    dispatch.kernel.shared[0] = (vet_shared){"words", VET_UINT, size};
    dispatch.kernel.shared[1] = (vet_shared){"ids", VET_INT, size};
    dispatch.kernel.shared[2] = (vet_shared){"lanes", VET_INT, size};
    vet_plan_dispatch(plan, &dispatch);
}

static vet_allowed allowed(const vet_trial *trial, size_t element) {
    vet_allowed none = vet_allow_word(0);
    none.word = element;
    return none;
}

static void describe(const vet_trial *trial, size_t element, vet_text *text) {
    vet_text_add(text, "the wrong bits of invocation %zu of group %zu", element % group_size(trial),
                 element / group_size(trial));
}

vet_family vet_subgroup_tests = {
    .topic = "group",
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "Warp Shuffle Functions",
            [VET_OPENCL] = "Sub-Group Functions",
            [VET_VULKAN] = "Arithmetic Group Operations",
            [VET_GLSL] = "GL_KHR_shader_subgroup: Shader Invocation Group Functions",
            [VET_WGSL] = "Subgroup Built-in Functions",
        },
    .plan = plan_test,
    .allowed = allowed,
    .describe = describe,
};

static const char *const votes[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Warp Vote Functions",
    [VET_OPENCL] = "Sub-Group Functions",
    [VET_VULKAN] = "Vote Group Operations",
    [VET_GLSL] = "GL_KHR_shader_subgroup: Shader Invocation Group Functions",
    [VET_WGSL] = "Subgroup Built-in Functions",
};

static const char *const ballots[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Warp Vote Functions",
    [VET_OPENCL] = "Built-in Sub-Group Ballot Functions",
    [VET_VULKAN] = "Ballot Group Operations",
    [VET_GLSL] = "GL_KHR_shader_subgroup: Shader Invocation Group Functions",
    [VET_WGSL] = "Subgroup Built-in Functions",
};

static const char *const broadcasts[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Warp Shuffle Functions",
    [VET_OPENCL] = "Built-in Sub-Group Ballot Functions",
    [VET_VULKAN] = "Ballot Group Operations",
    [VET_GLSL] = "GL_KHR_shader_subgroup: Shader Invocation Group Functions",
    [VET_WGSL] = "Subgroup Built-in Functions",
};

static const char *const shuffles[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "Warp Shuffle Functions",
    [VET_OPENCL] = "Built-in Sub-Group General Purpose Shuffle Functions",
    [VET_VULKAN] = "Shuffle Group Operations",
    [VET_GLSL] = "GL_KHR_shader_subgroup: Shader Invocation Group Functions",
    [VET_WGSL] = "Subgroup Built-in Functions",
};

static const char *const identities[VET_SPECS] = {
    [VET_CPP] = VET_NO_SECTION,
    [VET_CUDA] = "SIMT Architecture",
    [VET_OPENCL] = "Work-Item Functions",
    [VET_VULKAN] = "Built-In Variables",
    [VET_GLSL] = "GL_KHR_shader_subgroup: Built-in Language Variables",
    [VET_WGSL] = "Subgroups",
};

#define TEST(...)                                                                                  \
    VET_TEST(vet_subgroup_tests, vet_plain_test, __VA_ARGS__, .test.needs = VET_CAN_SUBGROUPS)

// Each bit is a rule: lane and id are in range, no two invocations share both, the last id is used.
static const char ids_code[] =
    "int twins = 0, last = 0;\n"
    "MEMBERS\n"
    "    twins += lanes[k] == lane ? 1 : 0;\n"
    "for (int k = 0; k < GROUP_X; k++)\n"
    "    last = max(last, ids[k]);\n"
    "got = (lane >= 0 && lane < subgroup_size ? 1u : 0u) |\n"
    "      (id >= 0 && id < subgroup_count ? 2u : 0u) | (twins == 1 ? 4u : 0u) |\n"
    "      (last == subgroup_count - 1 ? 8u : 0u);\n"
    "want = 15u;";

TEST("subgroup-ids", ids_code, .test.clauses = identities);

static const char all_code[] =
    "got = subgroupAll(odd) ? 1u : 0u;\n"
    "want = 1u;\n"
    "MEMBERS\n"
    "    want &= words[k];";

TEST("subgroup-all", all_code, .test.clauses = votes);

TEST("subgroup-any",
     "got = subgroupAny(odd) ? 1u : 0u;\n"
     "MEMBERS\n"
     "    want |= words[k] & 1u;",
     .test.clauses = votes);

static const char ballot_code[] =
    "uvec4 bits = subgroupBallot(odd);\n"
    "MEMBERS {\n"
    "    uint bit = (words[k] & 1u) << uint(lanes[k] % 32);\n"
    "    int word = lanes[k] / 32;\n"
    "    bits = bits ^ uvec4(word == 0 ? bit : 0u, word == 1 ? bit : 0u,\n"
    "                        word == 2 ? bit : 0u, word == 3 ? bit : 0u);\n"
    "}\n"
    "got = bits.x | bits.y | bits.z | bits.w;";

TEST("subgroup-ballot", ballot_code, .test.clauses = ballots);

TEST("subgroup-broadcast-first",
     "got = subgroupBroadcastFirst(v);\n"
     "int low = lane;\n"
     "MEMBERS\n"
     "    if (lanes[k] <= low) {\n"
     "        low = lanes[k];\n"
     "        want = words[k];\n"
     "    }",
     .test.clauses = broadcasts);

TEST("subgroup-shuffle",
     "uint best = 0xffffffffu;\n"
     "int from = lane;\n"
     "MEMBERS\n"
     "    if (words[k] * (v | 1u) <= best) {\n"
     "        best = words[k] * (v | 1u);\n"
     "        from = lanes[k];\n"
     "        want = words[k];\n"
     "    }\n"
     "got = subgroupShuffle(v, uint(from));",
     .test.clauses = shuffles);

TEST("subgroup-shuffle-xor",
     "int mask = (group_x * 5 + 1) % subgroup_size;\n"
     "got = subgroupShuffleXor(v, uint(mask));\n"
     "want = got;\n"
     "MEMBERS\n"
     "    if (lanes[k] == (lane ^ mask))\n"
     "        want = words[k];",
     .test.clauses = shuffles);

static const char add_code[] =
    "got = subgroupAdd(v);\n"
    "MEMBERS\n"
    "    want += words[k];";

TEST("subgroup-add", add_code);

TEST("subgroup-add-float",
     "float sum = subgroupAdd(SMALL(v)), own = 0.0f;\n"
     "MEMBERS\n"
     "    own += SMALL(words[k]);\n"
     "got = floatBitsToUint(sum + 0.5f);\n"
     "want = floatBitsToUint(own + 0.5f);");

TEST("subgroup-min-signed",
     "got = uint(subgroupMin(int(v)));\n"
     "want = v;\n"
     "MEMBERS\n"
     "    want = uint(min(int(want), int(words[k])));");

TEST("subgroup-max-unsigned",
     "got = subgroupMax(v);\n"
     "MEMBERS\n"
     "    want = max(want, words[k]);");

TEST("subgroup-inclusive-add",
     "got = subgroupInclusiveAdd(v);\n"
     "MEMBERS\n"
     "    want += lanes[k] <= lane ? words[k] : 0u;");

TEST("subgroup-exclusive-add",
     "got = subgroupExclusiveAdd(v);\n"
     "MEMBERS\n"
     "    want += lanes[k] < lane ? words[k] : 0u;");

TEST("subgroup-short-ids", ids_code, .test.program = SHORT, .test.clauses = identities);

TEST("subgroup-short-all", all_code, .test.program = SHORT, .test.clauses = votes);

TEST("subgroup-short-ballot", ballot_code, .test.program = SHORT, .test.clauses = ballots);

TEST("subgroup-short-add", add_code, .test.program = SHORT);

// In branches and loops. The first three keep each subgroup together at every call.
vet_family vet_subgroup_branch_tests = {
    .topic = "group",
    .thorough = true,
    .unconditional = true,
    .plan = plan_test,
    .allowed = allowed,
    .describe = describe,
};

#undef TEST
#define TEST(...)                                                                                  \
    VET_TEST(vet_subgroup_branch_tests, vet_plain_test, __VA_ARGS__,                               \
             .test.needs = VET_CAN_SUBGROUPS)

TEST("subgroup-add-in-uniform-branch",
     "if (id % 2 == 0)\n"
     "    got = subgroupAdd(v);\n"
     "else\n"
     "    got = subgroupAdd(v >> 1u);\n"
     "MEMBERS\n"
     "    want += words[k] >> uint(id % 2);",
     .test.clauses = vet_subgroup_tests.clauses);

TEST("subgroup-add-in-uniform-loop",
     "for (int n = 0; n <= id % 3; n++)\n"
     "    got += subgroupAdd(v);\n"
     "MEMBERS\n"
     "    want += words[k] * uint(id % 3 + 1);",
     .test.clauses = vet_subgroup_tests.clauses);

TEST("subgroup-add-after-divergent-loop",
     "uint own = 0u;\n"
     "for (uint n = 0u; n < v % 8u; n++)\n"
     "    own += words[n];\n"
     "got = subgroupAdd(own);\n"
     "MEMBERS\n"
     "    for (uint n = 0u; n < words[k] % 8u; n++)\n"
     "        want += words[n];",
     .test.clauses = vet_subgroup_tests.clauses);

// In a divergent branch, any of the invocations that took it may be active together, but no other.
// CUDA has no call that finds its own members.
TEST("subgroup-ballot-in-branch",
     "if (odd) {\n"
     "    uvec4 bits = subgroupBallot(true);\n"
     "    got = HAS(bits, lane) ? 0u : 1u;\n"
     "    MEMBERS\n"
     "        got |= HAS(bits, lanes[k]) && words[k] % 2u == 0u ? 2u : 0u;\n"
     "}",
     .test.scope = in_opencl_and_shaders, .test.clauses = ballots);

TEST("subgroup-broadcast-in-branch",
     "if (odd) {\n"
     "    uint first = subgroupBroadcastFirst(v);\n"
     "    want = 1u;\n"
     "    MEMBERS\n"
     "        got |= words[k] == first && lanes[k] <= lane ? words[k] & 1u : 0u;\n"
     "}",
     .test.scope = in_opencl_and_shaders, .test.clauses = broadcasts);

// OpenCL's sub_group_reduce_add must be reached by all.
TEST("subgroup-add-in-branch",
     "if (odd) {\n"
     "    uvec4 bits = subgroupBallot(true);\n"
     "    got = subgroupAdd(v);\n"
     "    MEMBERS\n"
     "        want += HAS(bits, lanes[k]) && words[k] % 2u == 1u ? words[k] : 0u;\n"
     "}",
     .test.scope = in_shaders, .test.clauses = vet_subgroup_tests.clauses);

// A call in CUDA names its members, and waits for them.
static const vet_scope in_cuda[VET_SPECS] = {
    [VET_CPP] = VET_UNDEFINED,    [VET_CUDA] = VET_DEFINED,   [VET_OPENCL] = VET_UNDEFINED,
    [VET_VULKAN] = VET_UNDEFINED, [VET_GLSL] = VET_UNDEFINED, [VET_WGSL] = VET_UNDEFINED,
};

TEST("subgroup-masked-shuffle-in-branch",
     "uint mask = __ballot_sync(~0u, odd);\n"
     "if (odd)\n"
     "    got = __shfl_sync(mask, v, 31 - __clz(mask));\n"
     "else\n"
     "    got = ~__shfl_sync(~mask, ~v, 31 - __clz(~mask));\n"
     "MEMBERS\n"
     "    want = words[k] % 2u == v % 2u ? words[k] : want;",
     .test.scope = in_cuda, .test.clauses = shuffles);
