// Barriers in control flow that is irregular but defined: every invocation of a workgroup reaches
// each one. A compiler for a CPU must cut a kernel at its barriers, and keep what lives across
// them.
#include "array.h"
#include "scopes.h"

// The values of a test's `program`, which choose the type of `tile`.
enum { OF_WORDS, OF_DOUBLES, OF_VEC3 };

static void plan_test(vet_trial *trial, vet_plan *plan) {
    static const vet_type tiles[] = {VET_UINT, VET_DOUBLE, VET_VEC3};
    vet_group_plan_with(trial, plan, "#include \"conformance/sizes.kernel\"\n",
                        tiles[trial->test->program]);
}

static uint32_t group_sum(const uint32_t *x, size_t first) {
    uint32_t sum = 0;
    for (size_t l = 0; l < ARRAY_GROUP; l++)
        sum += x[first + l];
    return sum;
}

// The word of the invocation that is `steps` further on in the workgroup.
static uint32_t rotated(const uint32_t *x, size_t first, size_t l, size_t steps) {
    return x[first + (l + steps) % ARRAY_GROUP];
}

vet_family vet_barrier_tests = {
    .topic = "group",
    .thorough = true,
    .unconditional = true,
    .clauses = BARRIER_CLAUSES,
    .plan = plan_test,
    .allowed = vet_array_allowed,
};

#define TEST(...)                                                                                  \
    VET_TEST_WITH_BODY(vet_barrier_tests, group_test, void, GROUP_PARAMETERS, __VA_ARGS__)
#define GROUPS .test.needs = VET_CAN_GROUPS

TEST("tree-up-to-local-size",
     "tile[LOCAL_ID] = v;\n"
     "barrier();\n"
     "for (uint gap = 1u; gap < LOCAL_SIZE; gap *= 2u) {\n"
     "    if (LOCAL_ID % (2u * gap) == 0u)\n"
     "        tile[LOCAL_ID] += tile[LOCAL_ID + gap];\n"
     "    barrier();\n"
     "}\n"
     "if (LOCAL_ID == 0u)\n"
     "    y_at(g) = tile[0];",
     GROUPS) {
    if (l == 0)
        y[g] = group_sum(x, first);
}

TEST("tree-down-from-local-size",
     "tile[LOCAL_ID] = v;\n"
     "for (uint span = uint(LOCAL_SIZE) / 2u; span > 0u; span /= 2u) {\n"
     "    barrier();\n"
     "    if (LOCAL_ID < span)\n"
     "        tile[LOCAL_ID] += tile[LOCAL_ID + span];\n"
     "}\n"
     "if (LOCAL_ID == 0u)\n"
     "    y_at(g) = tile[0];",
     GROUPS) {
    if (l == 0)
        y[g] = group_sum(x, first);
}

TEST("tiles-up-to-group-count",
     "uint sum = 0u;\n"
     "for (uint n = 0u; n < GROUP_COUNT; n++) {\n"
     "    tile[l] = x_at(int(n * LOCAL_SIZE) + l);\n"
     "    barrier();\n"
     "    sum += tile[63 - l];\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = sum;",
     GROUPS) {
    y[g] = 0;
    for (size_t at = 63 - l; at < ARRAY_WORDS; at += ARRAY_GROUP)
        y[g] += x[at];
}

// Of the trips, those whose bit in the workgroup's first word is set rotate the words.
TEST("continue-past-barriers",
     "uint held = v, bits = x_at(g - l);\n"
     "for (uint n = 0u; n < 6u; n++) {\n"
     "    if ((bits >> n & 1u) == 0u)\n"
     "        continue;\n"
     "    tile[l] = held;\n"
     "    barrier();\n"
     "    held = tile[(l + (1 << n)) % 64];\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = held;",
     GROUPS) {
    y[g] = rotated(x, first, l, x[first] % 64);
}

// The inner loop has no barrier, so there the invocations may go their own ways.
TEST("divergent-continue-between-barriers",
     "uint sum = 0u;\n"
     "for (uint n = 0u; n < 3u; n++) {\n"
     "    tile[l] = v + n;\n"
     "    barrier();\n"
     "    for (int k = 0; k < 4; k++) {\n"
     "        if ((v >> uint(k) & 1u) == 0u)\n"
     "            continue;\n"
     "        sum += tile[k];\n"
     "    }\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = sum;",
     GROUPS) {
    y[g] = 0;
    for (size_t k = 0; k < 4; k++)
        y[g] += v >> k & 1 ? 3 * x[first + k] + 3 : 0;
}

TEST("break-between-barriers",
     "uint held = v;\n"
     "for (uint n = 0u; n < 8u; n++) {\n"
     "    tile[l] = held;\n"
     "    barrier();\n"
     "    if (n == x_at(g - l) % 8u)\n"
     "        break;\n"
     "    held = tile[(l + 1) % 64];\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = held;",
     GROUPS) {
    y[g] = rotated(x, first, l, x[first] % 8);
}

TEST("workgroup-returns-before-barrier",
     "if (x_at(g - l) % 2u == 0u)\n"
     "    return;\n"
     "tile[l] = v;\n"
     "barrier();\n"
     "y_at(g) = tile[63 - l];",
     GROUPS) {
    if (x[first] % 2)
        y[g] = x[first + 63 - l];
}

// No three words of x are equal, as no compiler can know. A shader's barrier needs control
// flow that is uniform when it runs, which this is.
TEST("untaken-return-before-barrier",
     "if (v == x_at(g ^ 1) && v == x_at(g ^ 2))\n"
     "    return;\n"
     "tile[l] = v;\n"
     "barrier();\n"
     "y_at(g) = tile[63 - l];",
     GROUPS) {
    y[g] = x[first + 63 - l];
}

TEST("untaken-break-before-barrier",
     "uint held = v;\n"
     "for (int n = 0; n < 3; n++) {\n"
     "    tile[l] = held;\n"
     "    if (held == x_at(g ^ 64) && held == x_at(g ^ 128))\n"
     "        break;\n"
     "    barrier();\n"
     "    held = tile[(l + 1) % 64];\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = held;",
     GROUPS) {
    y[g] = rotated(x, first, l, 3);
}

// This is how a kernel stops at a failed assertion in a language that has no trap.
TEST("untaken-endless-loop",
     "if (l == 0) {\n"
     "    tile[0] = v;\n"
     "    tile[1] = x_at(1);\n"
     "    for (int k = 0; k < 2; k++)\n"
     "        if (tile[k] == 0u && x_at(2) == 0u) {\n"
     "            y_at(k) = 9u;\n"
     "            for (;;) {}\n"
     "        }\n"
     "}\n"
     "barrier();\n"
     "y_at(g) = tile[0];",
     GROUPS, .test.scope = in_c, .test.may_hang = true) {
    y[g] = x[first];
}

TEST("barriers-in-both-branches",
     "uint held;\n"
     "if (x_at(g - l) % 2u == 0u) {\n"
     "    tile[l] = v;\n"
     "    barrier();\n"
     "    held = tile[l ^ 1];\n"
     "} else {\n"
     "    tile[63 - l] = ~v;\n"
     "    barrier();\n"
     "    held = tile[l];\n"
     "}\n"
     "y_at(g) = held + v;",
     GROUPS) {
    y[g] = v + (x[first] % 2 ? ~x[g ^ 63] : x[g ^ 1]);
}

TEST("doubles-across-barriers",
     "double own = double(v), sum = double(l);\n"
     "for (int n = 1; n <= group_x % 3 + 1; n++) {\n"
     "    tile[l] = own;\n"
     "    barrier();\n"
     "    sum += tile[l ^ n] * double(0.25f);\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = uint(sum) ^ uint(own);",
     .test.needs = VET_CAN_GROUPS | VET_CAN_F64, .test.program = OF_DOUBLES) {
    uint64_t quarters = 4 * l;
    for (size_t n = 1; n <= first / ARRAY_GROUP % 3 + 1; n++)
        quarters += x[g ^ n];
    y[g] = (uint32_t)(quarters / 4) ^ v;
}

TEST("vectors-across-barriers",
     "uvec3 three = uvec3(v, v >> 8u, v >> 16u);\n"
     "uvec4 four = uvec4(1u, 2u, 3u, 4u) * v;\n"
     "for (int n = 0; n <= group_x % 2; n++) {\n"
     "    tile[l] = v;\n"
     "    barrier();\n"
     "    three += tile[l ^ 1];\n"
     "    four += tile[l ^ 2];\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = three[v % 3u] ^ four[v % 4u];",
     GROUPS) {
    uint32_t trips = first / ARRAY_GROUP % 2 + 1;
    y[g] = ((v >> 8 * (v % 3)) + trips * x[g ^ 1]) ^ (v * (v % 4 + 1) + trips * x[g ^ 2]);
}

TEST("vec3-in-shared-memory",
     "tile[l] = vec3(float(v & 255u), float(v >> 8u & 255u), float(v >> 16u));\n"
     "barrier();\n"
     "vec3 seen = tile[63 - l];\n"
     "y_at(g) = uint(seen.x) | uint(seen.y) << 8u | uint(seen.z) << 16u;",
     GROUPS, .test.program = OF_VEC3) {
    y[g] = x[first + 63 - l];
}

TEST("vec3-lanes-in-shared-memory",
     "tile[l].x = float(v & 255u);\n"
     "tile[l ^ 1].y = float(v & 255u);\n"
     "tile[l ^ 2].z = float(v & 255u);\n"
     "barrier();\n"
     "y_at(g) = uint(dot(tile[l], vec3(1.0f, 256.0f, 65536.0f)));",
     GROUPS, .test.program = OF_VEC3, .test.scope = in_cuda_and_shaders) {
    y[g] = v % 256 | x[g ^ 1] % 256 << 8 | x[g ^ 2] % 256 << 16;
}

TEST("pointers-across-barriers",
     "VET_LOCAL uint *from = tile, *to = tile + 64;\n"
     "from[l] = v;\n"
     "for (int n = 0; n < group_x % 4; n++) {\n"
     "    barrier();\n"
     "    to[l] = from[(l + 1) % 64];\n"
     "    VET_LOCAL uint *was = from;\n"
     "    from = to;\n"
     "    to = was;\n"
     "}\n"
     "y_at(g) = from[l];",
     GROUPS, .test.scope = in_c) {
    y[g] = rotated(x, first, l, first / ARRAY_GROUP % 4);
}

TEST("private-pointer-across-barrier",
     "uint one = v, other = ~v;\n"
     "uint *chosen = v % 2u == 0u ? &one : &other;\n"
     "tile[l] = v;\n"
     "barrier();\n"
     "*chosen = tile[63 - l];\n"
     "y_at(g) = one + 3u * other;",
     GROUPS, .test.scope = in_c) {
    y[g] = v % 2 ? v + 3 * x[g ^ 63] : x[g ^ 63] + 3 * ~v;
}

TEST("goto-back-over-barriers",
     "uint held = v;\n"
     "int n = 0;\n"
     "again:\n"
     "tile[l] = held;\n"
     "barrier();\n"
     "held = tile[(l + 1) % 64];\n"
     "barrier();\n"
     "if (n++ < group_x % 4)\n"
     "    goto again;\n"
     "y_at(g) = held;",
     GROUPS, .test.scope = in_c) {
    y[g] = rotated(x, first, l, first / ARRAY_GROUP % 4 + 1);
}

TEST("bytes-in-shared-memory",
     "VET_LOCAL unsigned char *bytes = (VET_LOCAL unsigned char *)tile;\n"
     "bytes[l] = (unsigned char)v;\n"
     "barrier();\n"
     "y_at(g) = bytes[63 - l];",
     GROUPS, .test.scope = in_c) {
    y[g] = x[g ^ 63] % 256;
}
