// Atomics under contention. Each test is built so that the order of invocations does not show.
#include "array.h"

static uint32_t signed_choice(uint32_t a, uint32_t b, bool larger) {
    return ((int32_t)a > (int32_t)b) == larger ? a : b;
}

// Few bits are changed, or the words would be full or empty whatever was lost.
static uint32_t rare_bit(size_t l, uint32_t v) {
    return l < 2 ? 1U << v % 32 : 0;
}

vet_family vet_atomic_tests = {
    .topic = "atomic",
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "Atomic Functions",
            [VET_OPENCL] = "Atomic Functions",
            [VET_VULKAN] = "GLSL 4.60: Atomic Memory Functions",
            [VET_GLSL] = "Atomic Memory Functions",
            [VET_WGSL] = "Atomic Built-in Functions",
        },
    .plan = vet_group_plan,
    .allowed = vet_array_allowed,
};

#define TEST(...) GROUP_TEST(vet_atomic_tests, __VA_ARGS__)

TEST("add", "atomicAdd(y_at(g % 3), v);") {
    y[g % 3] += v;
}

TEST("histogram", "atomicAdd(y_at(int(v % 100u)), 1u);") {
    y[v % 100]++;
}

TEST("add-in-divergent-loop",
     "for (uint n = 0u; n < v % 8u; n++)\n"
     "    atomicAdd(y_at(int(n)), v);") {
    for (size_t n = 0; n < v % 8; n++)
        y[n] += v;
}

TEST("add-returns-old-value",
     "if (g < 512)\n"
     "    atomicAdd(y_at(1 + int(atomicAdd(y_at(0), 1u) % 512u)), 1u);") {
    if (g < 512) {
        uint32_t old = y[0]++;
        y[1 + old % 512]++;
    }
}

TEST("min", "atomicMin(y_at(g % 128), v);") {
    y[g % 128] = VET_MIN(y[g % 128], v);
}

TEST("max", "atomicMax(y_at(g % 128), v);") {
    y[g % 128] = VET_MAX(y[g % 128], v);
}

TEST("and", "atomicAnd(y_at(g % 2), ~(g % 64 < 2 ? 1u << (v % 32u) : 0u));") {
    y[g % 2] &= ~rare_bit(l, v);
}

TEST("or", "atomicOr(y_at(g % 2), (g % 64 < 2 ? 1u << (v % 32u) : 0u));") {
    y[g % 2] |= rare_bit(l, v);
}

TEST("xor", "atomicXor(y_at(g % 3), v);") {
    y[g % 3] ^= v;
}

TEST("exchange", "atomicAdd(y_at(1), atomicExchange(y_at(0), 77u));") {
    y[1] += y[0];
    y[0] = 77;
}

TEST("compare-swap-loop",
     "uint old = 0u, seen;\n"
     "while ((seen = atomicCompSwap(y_at(g % 32), old, old + v)) != old)\n"
     "    old = seen;") {
    y[g % 32] += v;
}

TEST("add-signed", "atomicAdd(y_at(g % 3), int(v) >> 12);", .test.program = ARRAY_SIGNED) {
    y[g % 3] += (uint32_t)(int32_t)floor((int32_t)v / 4096.0);
}

TEST("min-signed", "atomicMin(y_at(g % 128), int(v));", .test.program = ARRAY_SIGNED) {
    y[g % 128] = signed_choice(y[g % 128], v, false);
}

TEST("max-signed", "atomicMax(y_at(g % 128), int(v));", .test.program = ARRAY_SIGNED) {
    y[g % 128] = signed_choice(y[g % 128], v, true);
}

TEST("shared-add",
     "tile[l] = 0u;\n"
     "barrier();\n"
     "atomicAdd(tile[v % 5u], v);\n"
     "barrier();\n"
     "y_at(g) += tile[l];",
     .test.program = VET_OWN_PROGRAM) {
    y[first + v % 5] += v;
}

TEST("shared-max",
     "tile[l] = 0u;\n"
     "barrier();\n"
     "atomicMax(tile[l % 8], v);\n"
     "barrier();\n"
     "y_at(g) = max(y_at(g), tile[l]);",
     .test.program = VET_OWN_PROGRAM) {
    y[first + l % 8] = VET_MAX(y[first + l % 8], v);
}

TEST("shared-add-returns-old-value",
     "tile[l] = 0u;\n"
     "barrier();\n"
     "tile[64 + int(atomicAdd(tile[0], 1u) % 64u)] = v;\n"
     "barrier();\n"
     "atomicAdd(y_at(group_x), tile[64 + l]);",
     .test.program = VET_OWN_PROGRAM) {
    y[first / 64] += v;
}

TEST("shared-compare-swap",
     "tile[l] = 0u;\n"
     "barrier();\n"
     "if (atomicCompSwap(tile[l % 4], 0u, v | 1u) == 0u)\n"
     "    atomicAdd(y_at(group_x), 1u);",
     .test.program = VET_OWN_PROGRAM) {
    y[first / 64] += l < 4;
}
