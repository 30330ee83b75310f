// Kernels that a compiler has got wrong, as `gpuvet fuzz` reduced them. docs/driver-faults.md says
// which. Each has a program of its own, since such a fault often depends on all that is around it.
#include "array.h"
#include "word.h"

#define CLAUSES(c_section, cpp_section, glsl_section, wgsl_section)                                \
    {                                                                                              \
        [VET_CPP] = cpp_section, [VET_CUDA] = ("C++17: " cpp_section),                             \
        [VET_OPENCL] = ("C99: " c_section), [VET_VULKAN] = ("GLSL 4.60: " glsl_section),           \
        [VET_GLSL] = glsl_section, [VET_WGSL] = wgsl_section,                                      \
    }

static const char *const jump_clauses[VET_SPECS] =
    CLAUSES("Jump statements", "[stmt.jump]", "Jumps", "Control Flow");

static const char *const call_clauses[VET_SPECS] =
    CLAUSES("Function calls", "[expr.call]", "Function Calling Conventions", "Function Calls");

static const char *const index_clauses[VET_SPECS] =
    CLAUSES("Array subscripting", "[expr.sub]", "Structure and Array Operations",
            "Array Access Expression");

vet_family vet_compiler_tests = {
    .topic = "compiler",
    .unconditional = true,
    WORD_FAMILY,
    .clauses = CLAUSES("Iteration statements", "[stmt.iter]", "Iteration", "Loop Statement"),
};

#define TEST(...) WORD_TEST(vet_compiler_tests, __VA_ARGS__)

// A wrong trip count must stay small in each of these loops, or a faulty driver would hang a GPU.

TEST("counter-wraps-past-limit",
     "uint n = 0xc17527e0u;\n"
     "while (n > 0xc17527dfu)\n"
     "    n += 0x20000000u;\n"
     "r = n;") {
    return IS(0xc17527e0 + 2 * (uint64_t)0x20000000);
}

TEST("counter-wraps-below-zero",
     "for (uint n = 0u; n < 3u; n--)\n"
     "    r = 1u;") {
    return IS(1);
}

// The counter goes on to 0xc0000004 and 6.
TEST("empty-loop-ends-by-wrapping",
     "for (uint n = 0x80000002u; n > 7u; n -= 0xbffffffeu) {}\n"
     "r = a;") {
    return IS(a);
}

TEST("unsigned-limit-past-sign-bit",
     "for (uint n = 0u; n <= 0xbfffffffu; n += 0x40000001u)\n"
     "    r++;") {
    return IS(3);
}

TEST("signed-counter-spans-range",
     "int n = -2147483645;\n"
     "for (; n < 1706380987; n += 1284621544) {}\n"
     "r = uint(n);") {
    return IS(-2147483645 + 3 * (int64_t)1284621544);
}

TEST("signed-counter-steps-past-zero",
     "for (int n = -1402443615; n <= 0; n += 1431655762) {}\n"
     "r = a;") {
    return IS(a);
}

// The counter goes on to 0xf99bf694, 0x7337ed28, 0xecd3e3bc and 0x666fda50. The break ends the loop
// on a driver that drops its test.
TEST("wrapping-counter-keeps-test",
     "uint n = 0x80000000u;\n"
     "while (n >= 0x7337ed27u) {\n"
     "    n += 0x799bf694u;\n"
     "    if (++r > a % 8u)\n"
     "        break;\n"
     "}") {
    return IS(VET_MIN(a % 8 + 1, 4));
}

TEST("do-counts-down-once",
     "uint n = 1u;\n"
     "do {\n"
     "    n--;\n"
     "} while (n > 0u);\n"
     "r = n;") {
    return IS(0);
}

TEST("do-with-two-conditions",
     "do {\n"
     "    r++;\n"
     "} while (r < 0u && a == 0u);") {
    return IS(1);
}

// The result is the product, as each invocation's own last trip left it.
TEST("value-after-divergent-do",
     "uint n = 0u;\n"
     "r = b;\n"
     "do {\n"
     "    r = r * 7u + 1u;\n"
     "} while (++n < a % 3u);\n"
     "r--;") {
    return IS(a % 3 == 2 ? 49 * b + 7 : 7 * b);
}

// The load gives b.
TEST("load-in-divergent-do",
     "uint n = 0u;\n"
     "do {\n"
     "    r += x_at(at + 1);\n"
     "} while (++n < a % 3u);") {
    return IS(a % 3 == 2 ? 2 * b : b);
}

// Both loads give b.
TEST("load-repeated-after-do",
     "r = 1u;\n"
     "do {\n"
     "    r += x_at(at + 1);\n"
     "} while ((r & 1u) == 0u);\n"
     "r += x_at(at + 1);") {
    return IS(1 + (b % 2 ? 3 : 2) * b);
}

TEST("continue-in-nested-switch",
     "r = b;\n"
     "for (uint n = 0u; n < 1u; n = 1u) {\n"
     "    switch (a % 4u) {\n"
     "    case 2u:\n"
     "        switch (0u) {\n"
     "        default:\n"
     "            continue;\n"
     "        }\n"
     "    }\n"
     "    r = c;\n"
     "}",
     .test.clauses = jump_clauses) {
    return IS(a % 4 == 2 ? b : c);
}

// Mesa 26.2 would repeat the outer switch for ever, so its trips are counted.
TEST("continue-in-inner-switch",
     "uint trips = 0u;\n"
     "r = b;\n"
     "for (uint n = 0u; n < 5u; n++) {\n"
     "    switch (0u) {\n"
     "    default:\n"
     "        if (++trips > 20u)\n"
     "            break;\n"
     "        switch (a % 4u) {\n"
     "        case 3u:\n"
     "            continue;\n"
     "        case 2u:\n"
     "            r *= 31u;\n"
     "        }\n"
     "    }\n"
     "}\n"
     "r += trips;",
     .test.clauses = jump_clauses) {
    return IS((a % 4 == 2 ? b * 31 * 31 * 31 * 31 * 31 : b) + 5);
}

// The count of trips ends the loop on a driver that would repeat the outer switch for good.
TEST("continue-after-dead-break",
     "uint trips = 0u;\n"
     "r = a;\n"
     "for (uint n = 0u; n < 1u; n++) {\n"
     "    switch (a % 5u) {\n"
     "    case 4u:\n"
     "        if (++trips > 20u)\n"
     "            break;\n"
     "        switch (int(r & 3u)) {\n"
     "        case 2:\n"
     "            if (false)\n"
     "                break;\n"
     "            continue;\n"
     "        }\n"
     "        r++;\n"
     "    }\n"
     "}",
     .test.clauses = jump_clauses) {
    return IS(a % 5 == 4 && a % 4 != 2 ? a + 1 : a);
}

TEST("struct-argument-is-a-copy",
     "Pair pair;\n"
     "pair.first = a;\n"
     "pair.second = b;\n"
     "r = count_down(pair);\n"
     "r += pair.second;",
     .test.program = WITH_STRUCTS, .test.clauses = call_clauses) {
    return IS(a + 2 * b - 1);
}

static const char *const switch_clauses[VET_SPECS] =
    CLAUSES("The switch statement", "[stmt.switch]", "Selection", "Switch Statement");

TEST("case-shares-default",
     "switch (a % 4u) {\n"
     "case 3u:\n"
     "default:\n"
     "    break;\n"
     "case 0u:\n"
     "    r = 1u;\n"
     "}",
     .test.clauses = switch_clauses) {
    return IS(a % 4 == 0);
}

TEST("shared-case-falls-into-default",
     "switch (a % 5u) {\n"
     "case 2u:\n"
     "case 4u:\n"
     "    r = 1u;\n"
     "default:\n"
     "    break;\n"
     "}",
     .test.clauses = switch_clauses, .test.may_hang = true) {
    return IS(a % 5 == 2 || a % 5 == 4);
}

vet_family vet_compiler_group_tests = {
    .topic = "compiler",
    .unconditional = true,
    .clauses = BARRIER_CLAUSES,
    .plan = vet_group_plan,
    .allowed = vet_array_allowed,
};

#undef TEST
#define TEST(...) GROUP_TEST(vet_compiler_group_tests, __VA_ARGS__)

TEST("index-from-unrolled-counter",
     "uint sum = 0u;\n"
     "for (uint n = 0u; n < 1u; n++) {\n"
     "    sum = x_at(1);\n"
     "    sum += x_at(int((32u - n) & 127u));\n"
     "}\n"
     "y_at(g) = sum;",
     .test.clauses = index_clauses) {
    y[g] = x[1] + x[32];
}

TEST("return-in-default-only-switch",
     "switch (0) {\n"
     "default:\n"
     "    y_at(g) = v;\n"
     "    return;\n"
     "}\n"
     "y_at(g) = ~v;",
     .test.clauses = jump_clauses) {
    y[g] = v;
}

TEST("continue-in-default-only-switch",
     "do {\n"
     "    switch (0) {\n"
     "    default:\n"
     "        continue;\n"
     "    }\n"
     "    y_at(g) = 0u;\n"
     "    return;\n"
     "} while (false);\n"
     "y_at(g) = v;",
     .test.clauses = jump_clauses) {
    y[g] = v;
}

TEST("atomic-at-late-constant-index",
     "uint index = 1u, step = 1u;\n"
     "do {\n"
     "    step += 0u;\n"
     "} while (false);\n"
     "index += step;\n"
     "atomicAdd(y_at(1), 1u);\n"
     "atomicAdd(y_at(int(index & 3u)), 1u);",
     .test.clauses = index_clauses) {
    y[1]++;
    y[2]++;
}

TEST("own-word-read-before-store",
     "tile[l] = v;\n"
     "barrier();\n"
     "uint seen = tile[l];\n"
     "tile[l] = 0u;\n"
     "barrier();\n"
     "y_at(g) = seen;") {
    y[g] = v;
}

TEST("uniform-loop-in-divergent-do",
     "uint product = v, trips = 0u;\n"
     "do {\n"
     "    uint n = 0u;\n"
     "    do {\n"
     "        product *= 7u;\n"
     "    } while (++n < 2u);\n"
     "} while (++trips < (v & 3u));\n"
     "y_at(g) = product;") {
    static const uint32_t factors[] = {49, 49, 49 * 49, 49 * 49 * 49};
    y[g] = v * factors[v % 4];
}

// There are 16 workgroups, and the atomic changes nothing.
TEST("return-in-switch-after-loop",
     "if (group_x > 99) {\n"
     "    y_at(g) = 0u;\n"
     "    return;\n"
     "}\n"
     "uint id = uint(l);\n"
     "for (uint n = 0u; n < 4u; n++)\n"
     "    id ^= 1u;\n"
     "switch (v & 1u) {\n"
     "case 1u:\n"
     "    switch (uint(group_x)) {\n"
     "    case 2u:\n"
     "        break;\n"
     "    default:\n"
     "        atomicAdd(y_at(g), 0u);\n"
     "    }\n"
     "    y_at(g) = 0u;\n"
     "    return;\n"
     "}\n"
     "y_at(g) = id;",
     .test.clauses = jump_clauses) {
    y[g] = v % 2 ? 0 : (uint32_t)l;
}

// The conditions on x are there so that the compiler cannot know them.
TEST("return-in-loop-with-call",
     "uint sum = 1u;\n"
     "for (uint n = 4u; n > 0u && sum != 0u; n--) {\n"
     "    if (g == 0) {\n"
     "        if (x_at(1) != 0u) {\n"
     "            y_at(g) = 0u;\n"
     "            return;\n"
     "        }\n"
     "    } else {\n"
     "        sum ^= 1u;\n"
     "    }\n"
     "    sum += x_at(0) / 0xffffffffu;\n"
     "    for (uint k = n; k > 0u; k--)\n"
     "        sum ^= min(0u, 0u);\n"
     "}\n"
     "y_at(g) = 0u;",
     .test.clauses = jump_clauses) {
    y[g] = 0;
}

TEST("barriers-in-switch",
     "switch (group_x % 5) {\n"
     "case 0:\n"
     "    if (group_x == 0)\n"
     "        barrier();\n"
     "case 2:\n"
     "    break;\n"
     "case 3:\n"
     "    barrier();\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = v;") {
    y[g] = v;
}
