// Litmus tests of the memory model. Two invocations, the parties, access the words A and B of an
// instance, which start as 0, and keep what they load in r0, r1 and r2. Neither waits for the
// other. A launch runs thousands of instances, and a second kernel counts their outcomes.
//
// A test's body says whether an outcome is allowed. Its twin is the same code without what forbids
// the others, and is only counted. kernels/conformance/ordering.kernel has each API's words.
#include "scopes.h"

// An outcome is a number in base 4, where a 3 is a value that no test stores, or none at all.
enum { BASE = 4, READS = 3, OUTCOMES = BASE * BASE * BASE * BASE * BASE };
enum { GROUP = 128, STRESS_STORES = 8 };
enum { TESTED, TWIN }; // the outputs

typedef struct {
    unsigned r0, r1, r2, a, b;
} outcome;

typedef struct {
    vet_test test;
    bool (*body)(outcome is);
    bool of_atomicity; // its twin shows that the parties overlap, and no reordering
} litmus_test;

extern vet_family vet_device_ordering_tests, vet_workgroup_ordering_tests,
    vet_shared_ordering_tests;

// A power of two. A GPU gets about as many as the largest ones run at once.
static uint32_t instances_of(const vet_trial *trial) {
    return trial->api.caps.gpu ? 1 << 17 : 1 << 15;
}

// Some drivers for a CPU compile a kernel again at every launch.
static uint32_t launches_of(const vet_trial *trial) {
    return trial->api.caps.gpu ? 32 : 1;
}

static const char before[] =
    "#include \"conformance/ordering.kernel\"\n"
    "KERNEL {\n"
    "    uint own = uint(global_x), other = OTHER, r0 = 0u, r1 = 0u, r2 = 0u;\n"
    "    uint early = SHUFFLE(uint(group_x), 5u, STRESS_STORES);\n"
    "#if SHARED\n"
    "    A(own) = 0u;\n"
    "    B(own) = 0u;\n"
    "    barrier();\n"
    "#endif\n"
    "    STRESS(0u, early)";
static const char after[] =
    "    STRESS(early, uint(STRESS_STORES))\n"
    "    seen_at(int(own)) = r0;\n"
    "    seen_at(INSTANCES + int(other)) = r1;\n"
    "    seen_at(2 * INSTANCES + int(other)) = r2;\n"
    "#if SHARED\n"
    "    barrier();\n"
    "    BUFFER_A(own) = A(own);\n"
    "    BUFFER_B(own) = B(own);\n"
    "#endif\n"
    "}";

static void fill_zeros(const vet_settings *settings, vet_span span) {
    memset(span.data, 0, span.count * sizeof(uint32_t));
}

static vet_buffer add_words(vet_plan *plan, const char *name, uint32_t count, vet_fill_fn *fill) {
    return vet_plan_buffer(plan, (vet_buffer_desc){name, VET_UINT, VET_SHAPE(count), .fill = fill});
}

// Its first value is the launch's number.
static vet_dispatch parties_of(vet_trial *trial) {
    vet_dispatch parties = {.values = {{"launch", VET_UINT}},
                            .region = VET_SHAPE(instances_of(trial))};
    vet_kernel *kernel = &parties.kernel;
    *kernel = vet_trial_kernel(trial, before, after, &parties.values[1]);
    kernel->kind = VET_GROUP;
    kernel->group = VET_SHAPE(GROUP);
    bool shared = trial->family == &vet_shared_ordering_tests;
    if (shared)
        kernel->shared[0] = (vet_shared){"tile", VET_UINT, 2 * GROUP};
    vet_kernel_add_int(kernel, "SHARED", shared);
    vet_kernel_add_int(kernel, "DEVICE", trial->family == &vet_device_ordering_tests);
    vet_kernel_add_int(kernel, "INSTANCES", instances_of(trial));
    vet_kernel_add_int(kernel, "STRESS_STORES", STRESS_STORES);
    kernel->options = vet_api_newest_language(&trial->api);
    if (trial->api.spec == VET_VULKAN)
        kernel->preamble =
            "#extension GL_KHR_memory_scope_semantics : require\n"
            "#pragma use_vulkan_memory_model";
    return parties;
}

static vet_dispatch counting_of(const vet_trial *trial) {
    return (vet_dispatch){
        .kernel = {"conformance/outcomes.kernel", .kind = VET_GROUP, .group = VET_SHAPE(GROUP),
                   .constants = {{"INSTANCES", VET_INT, {instances_of(trial)}},
                                 {"READS", VET_INT, {READS}},
                                 {"OUTCOMES", VET_INT, {OUTCOMES}},
                                 {"BASE", VET_UINT, {BASE}}}},
        .values = {{"launch", VET_UINT}},
        .region = VET_SHAPE(instances_of(trial)),
    };
}

static void plan_test(vet_trial *trial, vet_plan *plan) {
    uint32_t instances = instances_of(trial);
    vet_buffer words = add_words(plan, "words", 2 * instances, fill_zeros);
    vet_buffer seen = add_words(plan, "seen", READS * instances, NULL);
    vet_buffer scratch = add_words(plan, "scratch", STRESS_STORES * instances, NULL);
    vet_dispatch parties = parties_of(trial);
    parties.buffers[0] = (vet_binding){"words", words, VET_UPDATE, .coherent = true};
    parties.buffers[1] = (vet_binding){"seen", seen, VET_WRITE};
    parties.buffers[2] = (vet_binding){"scratch", scratch, VET_WRITE};
    vet_dispatch counting = counting_of(trial);
    counting.buffers[0] = (vet_binding){"words", words, VET_UPDATE};
    counting.buffers[1] = (vet_binding){"seen", seen, VET_UPDATE};

    for (int output = TESTED; output <= TWIN; output++) {
        vet_buffer counts = vet_plan_buffer(
            plan, (vet_buffer_desc){output == TWIN ? "twin_counts" : "counts", VET_UINT,
                                    VET_SHAPE(OUTCOMES + 1), .fill = fill_zeros, .output = true});
        counting.buffers[2] = (vet_binding){"counts", counts, VET_UPDATE};
        parties.kernel.defines[0] = output == TWIN ? "TWIN=1" : "TWIN=0";
        for (uint32_t launch = 0; launch < launches_of(trial); launch++) {
            parties.values[0].lanes[0] = (uint32_t)vet_random(trial->settings.seed, 0, launch);
            counting.values[0] = parties.values[0];
            vet_plan_dispatch(plan, &parties);
            vet_plan_dispatch(plan, &counting);
        }
    }
}

static unsigned take_digit(size_t *number) {
    unsigned digit = *number % BASE;
    *number /= BASE;
    return digit;
}

static outcome outcome_of(size_t number) {
    outcome is;
    is.b = take_digit(&number);
    is.a = take_digit(&number);
    is.r2 = take_digit(&number);
    is.r1 = take_digit(&number);
    is.r0 = take_digit(&number);
    return is;
}

static bool has_stray_value(outcome is) {
    unsigned largest_read = VET_MAX(is.r0, VET_MAX(is.r1, is.r2));
    return VET_MAX(largest_read, VET_MAX(is.a, is.b)) == BASE - 1;
}

static const litmus_test *litmus_of(const vet_trial *trial) {
    return (const litmus_test *)trial->test;
}

static vet_allowed allowed(const vet_trial *trial, size_t element) {
    bool counts_launches = element == OUTCOMES;
    outcome is = outcome_of(element);
    vet_allowed count = vet_allow_word(counts_launches ? launches_of(trial) : 0);
    count.word = element;
    count.witness = counts_launches;
    count.unbounded = !counts_launches && !has_stray_value(is) && litmus_of(trial)->body(is);
    return count;
}

static void describe(const vet_trial *trial, size_t element, vet_text *text) {
    outcome is = outcome_of(element);
    if (element == OUTCOMES)
        vet_text_add(text, "the number of launches");
    else
        vet_text_add(text, "instances that ended with r0 = %u, r1 = %u, r2 = %u, A = %u, B = %u",
                     is.r0, is.r1, is.r2, is.a, is.b);
}

static void measure(const vet_trial *trial, const vet_answer *answer, json_t *metrics) {
    const litmus_test *test = litmus_of(trial);
    const uint32_t *counts = answer->outputs[TWIN].data;
    double instances = 0;
    double forbidden = 0;
    for (size_t number = 0; number < OUTCOMES; number++) {
        outcome is = outcome_of(number);
        if (has_stray_value(is))
            continue;
        instances += counts[number];
        forbidden += test->body(is) ? 0 : counts[number];
    }
    vet_json_set_real(metrics, "twin_instances", instances);
    vet_json_set_real(metrics, test->of_atomicity ? "twin_interleaved" : "twin_reordered",
                      forbidden);
}

static bool reaches_device(const vet_test *test, const vet_api *api, vet_error *error) {
    return (api->caps.can & VET_CAN_DEVICE_FENCES) ||
           vet_unavailable(error, "needs capability device-fences");
}

#define CLAUSES(ptx, opencl, vulkan, glsl)                                                         \
    {                                                                                              \
        [VET_CPP] = VET_NO_SECTION, [VET_CUDA] = ("PTX ISA: " ptx),                                \
        [VET_OPENCL] = ("OpenCL API 3.0: " opencl), [VET_VULKAN] = vulkan, [VET_GLSL] = glsl,      \
    }
#define LITMUS_FAMILY                                                                              \
    .topic = "ordering", .thorough = true, .plan = plan_test, .allowed = allowed,                  \
    .describe = describe, .measure = measure,                                                      \
    .clauses = CLAUSES("Release and Acquire Patterns", "Fence Operations", "Synchronizes-With",    \
                       "Shader Memory Control Functions")

// Each test is in all three.
vet_family vet_device_ordering_tests = {LITMUS_FAMILY, .suffix = "-device",
                                        .twin = &vet_workgroup_ordering_tests,
                                        .applies = reaches_device};
vet_family vet_workgroup_ordering_tests = {LITMUS_FAMILY, .suffix = "-workgroup",
                                           .twin = &vet_shared_ordering_tests};
vet_family vet_shared_ordering_tests = {LITMUS_FAMILY, .suffix = "-shared"};

static const char *const on_total_order[VET_SPECS] = CLAUSES(
    "Fence-SC order", "Atomic Operations", "Memory Semantics", "Shader Memory Control Functions");
static const char *const on_coherence[VET_SPECS] =
    CLAUSES("Sequential Consistency Per Location", "Memory Ordering Rules",
            "Scoped Modification Order Coherence", "Memory Qualifiers");
static const char *const on_atomicity[VET_SPECS] =
    CLAUSES("Atomicity", "Atomic Operations", "Scoped Modification Order Coherence",
            "Atomic Memory Functions");

// r0 is the first party's, which has the instance `own`. r1 and r2 are the second's.
#define TEST(name, code, capability, ...)                                                          \
    VET_TEST_WITH_BODY(vet_device_ordering_tests, litmus_test, bool, (outcome is), name, code,     \
                       .test.needs = capability, ##__VA_ARGS__)

static bool is_message_whole(outcome is) {
    return is.a == 1 && is.b == 1 && is.r1 <= is.r2 && is.r2 <= 1;
}

TEST("message-passing",
     "STORE(A(own), 1u); FENCE; STORE(B(own), 1u);\n"
     "r1 = LOAD(B(other)); FENCE; r2 = LOAD(A(other));",
     VET_CAN_FENCES) {
    return is_message_whole(is);
}

// The message is not atomic, so it is read only once the flag is up.
TEST("plain-message",
     "A(own) = 1u; FENCE; STORE(B(own), 1u);\n"
     "r1 = LOAD(B(other)); FENCE; if (r1 == 1u) r2 = A(other);",
     VET_CAN_FENCES) {
    return is_message_whole(is);
}

TEST("release-acquire",
     "STORE(A(own), 1u); STORE_RELEASE(B(own), 1u);\n"
     "r1 = LOAD_ACQUIRE(B(other)); r2 = LOAD(A(other));",
     VET_CAN_ACQUIRE_RELEASE) {
    return is_message_whole(is);
}

TEST("store-after-message",
     "STORE(A(own), 1u); FENCE; STORE(B(own), 1u);\n"
     "r1 = LOAD(B(other)); FENCE; STORE(A(other), 2u);",
     VET_CAN_FENCES) {
    return is.b == 1 && is.r1 < is.a;
}

TEST("load-buffering",
     "r0 = LOAD(A(own)); FENCE; STORE(B(own), 1u);\n"
     "r1 = LOAD(B(other)); FENCE; STORE(A(other), 1u);",
     VET_CAN_FENCES) {
    return is.a == 1 && is.b == 1 && is.r0 + is.r1 <= 1;
}

TEST("store-buffering",
     "STORE(A(own), 1u); SEQ_CST_FENCE; r0 = LOAD(B(own));\n"
     "STORE(B(other), 1u); SEQ_CST_FENCE; r1 = LOAD(A(other));",
     VET_CAN_SEQ_CST, .test.clauses = on_total_order) {
    return is.a == 1 && is.b == 1 && VET_MAX(is.r0, is.r1) == 1;
}

TEST("crossed-stores",
     "STORE(A(own), 1u); SEQ_CST_FENCE; STORE(B(own), 2u);\n"
     "STORE(B(other), 1u); SEQ_CST_FENCE; STORE(A(other), 2u);",
     VET_CAN_SEQ_CST, .test.clauses = on_total_order) {
    return is.a + is.b > 2;
}

// These need no fence, and their twins' loads are not atomic. GLSL gives such loads no order.
TEST("coherent-loads",
     "STORE(A(own), 1u); STORE(A(own), 2u);\n"
     "r1 = COHERENT_LOAD(A(other)); r2 = COHERENT_LOAD(A(other));",
     VET_CAN_FENCES, .test.scope = in_c_and_vulkan, .test.clauses = on_coherence) {
    return is.a == 2 && is.r1 <= is.r2;
}

// A party loads its own value, or the one that came after it and so stays.
TEST("coherent-store-and-load",
     "STORE(A(own), 1u); r0 = COHERENT_LOAD(A(own));\n"
     "STORE(A(other), 2u); r1 = COHERENT_LOAD(A(other));",
     VET_CAN_FENCES, .test.scope = in_c_and_vulkan, .test.clauses = on_coherence) {
    return is.a > 0 && (is.r0 == 1 || is.r0 == is.a) && (is.r1 == 2 || is.r1 == is.a);
}

TEST("atomic-add",
     "FETCH_ADD(r0, A(own), 1u);\n"
     "FETCH_ADD(r1, A(other), 1u);",
     VET_CAN_FENCES, .test.clauses = on_atomicity, .of_atomicity = true) {
    return is.a == 2 && is.r0 + is.r1 == 1;
}

TEST("exchange-against-store",
     "STORE(A(own), 1u);\n"
     "FETCH_STORE(r1, A(other), 2u);",
     VET_CAN_FENCES, .test.clauses = on_atomicity, .of_atomicity = true) {
    return is.a == is.r1 + 1;
}
