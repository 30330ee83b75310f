// Each API's atomic functions on ints and uints, in global and in shared memory.
//
// An invocation applies the function to a word of its own, which shows what it returns, and to a
// word that others share, where the order does not matter.
#include "calls.h"

#include "cases/conformance/array.h"

typedef enum {
    PLUS,
    MINUS,
    INCREMENT,
    DECREMENT,
    LEAST,
    GREATEST,
    AND,
    OR,
    XOR,
    EXCHANGE,
    COMPARE_EXCHANGE,
    INCREMENT_TO,
    DECREMENT_FROM, // these depend on the order
} operation;

// Its code is a call with the word P, the operand V and the value C to compare with.
typedef struct {
    vet_test test;
    operation does;
} atomic_test;

// Each of the buffers y (of uints) and z (of ints) has these parts for global memory, and then the
// same for shared memory, which is copied from and to there.
enum { OWN, RETURNED, CONTENDED, PARTS };
enum { INVOCATIONS = 512, SPACE_WORDS = PARTS * INVOCATIONS, WORDS_OF_TYPE = 2 * SPACE_WORDS };
enum { CONTENDED_GLOBAL = 32, CONTENDED_SHARED = 4 };

static operation operation_of(const vet_trial *trial) {
    return ((const atomic_test *)trial->test)->does;
}

// CUDA's atomicInc and atomicDec take only uints.
static size_t type_count(const vet_test *test) {
    return ((const atomic_test *)test)->does >= INCREMENT_TO ? 1 : 2;
}

static uint32_t applied(operation does, bool is_signed, uint32_t old, uint32_t operand,
                        uint32_t compared) {
    bool below = is_signed ? (int32_t)operand < (int32_t)old : operand < old;
    switch (does) {
    case PLUS: return old + operand;
    case MINUS: return old - operand;
    case INCREMENT: return old + 1;
    case DECREMENT: return old - 1;
    case LEAST: return below ? operand : old;
    case GREATEST: return below ? old : operand;
    case AND: return old & operand;
    case OR: return old | operand;
    case XOR: return old ^ operand;
    case EXCHANGE: return operand;
    case COMPARE_EXCHANGE: return old == compared ? operand : old;
    case INCREMENT_TO: return old >= operand ? 0 : old + 1;
    default: return old == 0 || old > operand ? operand : old - 1;
    }
}

// Every own word of an invocation starts the same, and a few as 0 or as their operand.
static uint32_t first_word(const vet_trial *trial, size_t word) {
    size_t invocation = word % INVOCATIONS;
    if (word % SPACE_WORDS / INVOCATIONS != OWN)
        return vet_array_input(trial, 1, word);
    if (invocation % 8 == 7)
        return 0;
    return vet_array_input(trial, invocation % 8 == 6 ? 0 : 1, invocation);
}

// x has each invocation's operand, its operand for the shared word, and its value to compare with.
// Many operands of AND and OR together would leave nothing to see, so those change one bit.
static uint32_t input_word(const vet_trial *trial, size_t word) {
    size_t invocation = word % INVOCATIONS;
    uint32_t random = vet_array_input(trial, 0, word);
    uint32_t bit = 1U << random % 32;
    if (word >= 2 * (size_t)INVOCATIONS)
        return first_word(trial, invocation) ^ (invocation % 2 ? bit : 0);
    if (word >= INVOCATIONS && operation_of(trial) == AND)
        return ~bit;
    return word >= INVOCATIONS && operation_of(trial) == OR ? bit : random;
}

static void fill(const vet_settings *settings, vet_span span) {
    const vet_trial *trial = vet_trial_of(settings);
    for (size_t i = 0; i < span.count; i++)
        ((uint32_t *)span.data)[i] =
            span.tag ? input_word(trial, span.first + i) : first_word(trial, span.first + i);
}

static void apply_all(const vet_trial *trial, bool is_signed, bool shared, uint32_t *words) {
    operation does = operation_of(trial);
    for (size_t g = 0; g < INVOCATIONS; g++) {
        uint32_t *own = &words[(size_t)OWN * INVOCATIONS + g];
        words[(size_t)RETURNED * INVOCATIONS + g] = *own;
        *own = applied(does, is_signed, *own, input_word(trial, g),
                       input_word(trial, 2 * (size_t)INVOCATIONS + g));
        size_t index = shared ? g - g % CALL_GROUP + g % CONTENDED_SHARED : g % CONTENDED_GLOBAL;
        uint32_t *contended = &words[(size_t)CONTENDED * INVOCATIONS + index];
        if (does < EXCHANGE)
            *contended =
                applied(does, is_signed, *contended, input_word(trial, INVOCATIONS + g), 0);
    }
}

static const char *const openings[] = {
    [VET_NATIVE_OPENCL] =
        "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n"
        "kernel void atomics(global const uint *x, global uint *y, global int *z, int test) {\n"
        "    local uint y_tile[128];\n"
        "    local int z_tile[128];\n"
        "    int g = get_global_id(0);\n",
    [VET_NATIVE_GLSL] =
        "#define BARRIER memoryBarrierShared(); barrier()\n"
        "layout(local_size_x = 64) in;\n"
        "layout(std430, binding = 0) readonly buffer inputs { uint x[]; };\n"
        "layout(std430, binding = 1) buffer uints { uint y[]; };\n"
        "layout(std430, binding = 2) buffer ints { int z[]; };\n"
        "uniform int test;\n"
        "shared uint y_tile[128];\n"
        "shared int z_tile[128];\n"
        "void main() {\n"
        "    int g = int(gl_GlobalInvocationID.x);\n",
    [VET_NATIVE_CUDA] =
        "#define BARRIER __syncthreads()\n"
        "__global__ void atomics(const uint *x, uint *y, int *z, int test) {\n"
        "    __shared__ uint y_tile[128];\n"
        "    __shared__ int z_tile[128];\n"
        "    int g = blockIdx.x * blockDim.x + threadIdx.x;\n",
};

static void add_calls(vet_text *text, const vet_test *test, size_t number) {
    static const char *const types[] = {"y, y_tile, AS_UINT", "z, z_tile, AS_INT"};
    vet_text_add(text, "#define CALL%zu(P, V, C) %s\n", number, test->code);
    vet_text_add(text, "    if (test == %zu) {\n", number);
    for (size_t type = 0; type < type_count(test); type++) {
        vet_text_add(text, "        ON_OWN_WORDS(CALL%zu, %s);\n", number, types[type]);
        if (((const atomic_test *)test)->does < EXCHANGE)
            vet_text_add(text, "        ON_CONTENDED_WORDS(CALL%zu, %s);\n", number, types[type]);
    }
    vet_text_add(text, "    }\n");
}

static char *write_kernel(vet_trial *trial) {
    const vet_family *family = trial->family;
    vet_text text = {0};
    vet_native_add_opening(&text, family->language, &trial->api);
    vet_text_add(&text,
                 "#define AS_UINT(v) v\n"
                 "#define AS_INT(v) %s(v)\n"
                 "#define AT(part) (%d * part + g)\n"
                 "#define ON_OWN_WORDS(call, array, tile, cast) "
                 "array[AT(1)] = call(array[g], cast(v), cast(c)); "
                 "array[AT(4)] = call(tile[l], cast(v), cast(c))\n"
                 "#define ON_CONTENDED_WORDS(call, array, tile, cast) "
                 "call(array[%d + g %% %d], cast(w), 0); call(tile[64 + l %% %d], cast(w), 0)\n"
                 "%s"
                 "    int l = g %% 64;\n"
                 "    uint v = x[AT(0)], w = x[AT(1)], c = x[AT(2)];\n"
                 "    y_tile[l] = y[AT(3)], y_tile[64 + l] = y[AT(5)];\n"
                 "    z_tile[l] = z[AT(3)], z_tile[64 + l] = z[AT(5)];\n"
                 "    BARRIER;\n",
                 family->language == VET_NATIVE_OPENCL ? "(int)" : "int", INVOCATIONS,
                 CONTENDED * INVOCATIONS, CONTENDED_GLOBAL, CONTENDED_SHARED,
                 openings[family->language]);
    for (size_t i = 0; i < family->count; i++) {
        if (family->tests[i] == trial->test)
            trial->number = i;
        if (family->tests[i] == trial->test || !trial->apart)
            add_calls(&text, family->tests[i], i);
    }
    vet_text_add(&text,
                 "    BARRIER;\n"
                 "    y[AT(3)] = y_tile[l], y[AT(5)] = y_tile[64 + l];\n"
                 "    z[AT(3)] = z_tile[l], z[AT(5)] = z_tile[64 + l];\n"
                 "}\n");
    return text.data;
}

static void plan_atomics(vet_trial *trial, vet_plan *plan) {
    vet_shape shape = VET_SHAPE(WORDS_OF_TYPE);
    vet_buffer x = vet_plan_buffer(
        plan, (vet_buffer_desc){"x", VET_UINT, VET_SHAPE(3 * INVOCATIONS), .fill = fill, .tag = 1});
    vet_buffer y = vet_plan_buffer(
        plan, (vet_buffer_desc){"y", VET_UINT, shape, .fill = fill, .output = true});
    vet_buffer z =
        vet_plan_buffer(plan, (vet_buffer_desc){"z", VET_INT, shape, .fill = fill, .output = true});
    free(trial->text);
    trial->text = write_kernel(trial);
    vet_dispatch dispatch = {
        .kernel = {trial->family->topic, trial->text, .language = trial->family->language,
                   .group = VET_SHAPE(CALL_GROUP)},
        .buffers = {{"x", x, VET_READ}, {"y", y, VET_UPDATE}, {"z", z, VET_UPDATE}},
        .values = {{"test", VET_INT, {(double)trial->number}}},
        .region = VET_SHAPE(INVOCATIONS),
    };
    vet_plan_dispatch(plan, &dispatch);

    size_t count = type_count(trial->test) * WORDS_OF_TYPE;
    uint32_t *expected = vet_array_expect(trial, plan, count);
    for (size_t word = 0; word < count; word++)
        expected[word] = first_word(trial, word % WORDS_OF_TYPE);
    for (size_t space = 0; space < count / SPACE_WORDS; space++)
        apply_all(trial, space / 2, space % 2, expected + space * SPACE_WORDS);
}

static vet_allowed allowed(const vet_trial *trial, size_t element) {
    vet_allowed one = vet_allow_word(trial->expected[element]);
    one.output = element / WORDS_OF_TYPE;
    one.word = element % WORDS_OF_TYPE;
    return one;
}

static void describe(const vet_trial *trial, size_t element, vet_text *text) {
    static const char *const parts[PARTS] = {"the word after", "the result of",
                                             "a word after many of"};
    size_t part = element % SPACE_WORDS / INVOCATIONS;
    size_t invocation = element % INVOCATIONS;
    vet_text_add(text, "%s %s on %s in %s memory", parts[part], trial->test->name,
                 element < WORDS_OF_TYPE ? "a uint" : "an int",
                 element / SPACE_WORDS % 2 ? "shared" : "global");
    if (part != CONTENDED)
        vet_text_add(text, ", with P = 0x%x, V = 0x%x, C = 0x%x", first_word(trial, invocation),
                     input_word(trial, invocation),
                     input_word(trial, 2 * (size_t)INVOCATIONS + invocation));
}

#define ATOMICS .plan = plan_atomics, .allowed = allowed, .describe = describe

vet_family vet_opencl_atomic_tests = {OPENCL_FAMILY("OpenCL C 1.x Legacy Atomics"), ATOMICS};
vet_family vet_glsl_atomic_tests = {GLSL_FAMILY("Atomic Memory Functions"), ATOMICS};
vet_family vet_cuda_atomic_tests = {CUDA_FAMILY("Atomic Functions"), ATOMICS};

#define ATOMIC(family, name, arguments, which)                                                     \
    VET_TEST(family, atomic_test, name, name arguments, .does = (which))
#define OPENCL(...) ATOMIC(vet_opencl_atomic_tests, __VA_ARGS__)
#define GLSL(...) ATOMIC(vet_glsl_atomic_tests, __VA_ARGS__)
#define CUDA(...) ATOMIC(vet_cuda_atomic_tests, __VA_ARGS__)

OPENCL("atomic_add", "(&P, V)", PLUS)
OPENCL("atomic_sub", "(&P, V)", MINUS)
OPENCL("atomic_xchg", "(&P, V)", EXCHANGE)
OPENCL("atomic_inc", "(&P)", INCREMENT)
OPENCL("atomic_dec", "(&P)", DECREMENT)
OPENCL("atomic_cmpxchg", "(&P, C, V)", COMPARE_EXCHANGE)
OPENCL("atomic_min", "(&P, V)", LEAST)
OPENCL("atomic_max", "(&P, V)", GREATEST)
OPENCL("atomic_and", "(&P, V)", AND)
OPENCL("atomic_or", "(&P, V)", OR)
OPENCL("atomic_xor", "(&P, V)", XOR)

GLSL("atomicAdd", "(P, V)", PLUS)
GLSL("atomicMin", "(P, V)", LEAST)
GLSL("atomicMax", "(P, V)", GREATEST)
GLSL("atomicAnd", "(P, V)", AND)
GLSL("atomicOr", "(P, V)", OR)
GLSL("atomicXor", "(P, V)", XOR)
GLSL("atomicExchange", "(P, V)", EXCHANGE)
GLSL("atomicCompSwap", "(P, C, V)", COMPARE_EXCHANGE)

CUDA("atomicAdd", "(&P, V)", PLUS)
CUDA("atomicSub", "(&P, V)", MINUS)
CUDA("atomicExch", "(&P, V)", EXCHANGE)
CUDA("atomicMin", "(&P, V)", LEAST)
CUDA("atomicMax", "(&P, V)", GREATEST)
CUDA("atomicInc", "(&P, V)", INCREMENT_TO)
CUDA("atomicDec", "(&P, V)", DECREMENT_FROM)
CUDA("atomicCAS", "(&P, C, V)", COMPARE_EXCHANGE)
CUDA("atomicAnd", "(&P, V)", AND)
CUDA("atomicOr", "(&P, V)", OR)
CUDA("atomicXor", "(&P, V)", XOR)
