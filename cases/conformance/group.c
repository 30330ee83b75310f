// Shared memory and barriers. Each test has a program of its own, since a compiler for a CPU copies
// code for every way through a barrier under a condition.
#include "array.h"

static uint32_t sum_of(const uint32_t *words, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += words[i];
    return sum;
}

static size_t rank_of(const uint32_t *words, size_t index) {
    size_t rank = 0;
    for (size_t i = 0; i < ARRAY_GROUP; i++)
        rank += words[i] < words[index] || (words[i] == words[index] && i < index);
    return rank;
}

vet_family vet_group_tests = {
    .topic = "group",
    .clauses = BARRIER_CLAUSES,
    .plan = vet_group_plan,
    .allowed = vet_array_allowed,
};

#define TEST(...) GROUP_TEST(vet_group_tests, __VA_ARGS__, .test.program = VET_OWN_PROGRAM)

TEST("exchange",
     "tile[l] = v;\n"
     "barrier();\n"
     "y_at(g) = tile[63 - l];") {
    y[g] = x[first + 63 - l];
}

TEST("broadcast",
     "if (l == 37)\n"
     "    tile[0] = v;\n"
     "barrier();\n"
     "y_at(g) = tile[0];") {
    y[g] = x[first + 37];
}

TEST("strided-access",
     "for (int k = 0; k < 4; k++)\n"
     "    tile[4 * l + k] = v + uint(k);\n"
     "barrier();\n"
     "y_at(g) = tile[(l * 32 + l / 8) % 256];") {
    y[g] = x[first + (l * 32 + l / 8) % 256 / 4] + (uint32_t)(l / 8 % 4);
}

TEST("write-after-read",
     "tile[l] = v;\n"
     "barrier();\n"
     "uint seen = tile[l ^ 33];\n"
     "barrier();\n"
     "tile[l] = seen + 1u;\n"
     "barrier();\n"
     "y_at(g) = tile[l ^ 18];") {
    y[g] = x[g ^ 51] + 1;
}

TEST("tree-sum",
     "tile[l] = v;\n"
     "barrier();\n"
     "for (int span = 32; span > 0; span /= 2) {\n"
     "    if (l < span)\n"
     "        tile[l] += tile[l + span];\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = tile[0];") {
    y[g] = sum_of(x + first, ARRAY_GROUP);
}

TEST("prefix-sum",
     "uint sum = v;\n"
     "for (int span = 1; span < 64; span *= 2) {\n"
     "    tile[l] = sum;\n"
     "    barrier();\n"
     "    if (l >= span)\n"
     "        sum += tile[l - span];\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = sum;") {
    y[g] = sum_of(x + first, l + 1);
}

TEST("barrier-count-differs-by-group",
     "uint held = v;\n"
     "for (int n = 0; n < group_x; n++) {\n"
     "    tile[l] = held;\n"
     "    barrier();\n"
     "    held = tile[(l + 1) % 64];\n"
     "    barrier();\n"
     "}\n"
     "y_at(g) = held;") {
    y[g] = x[first + (l + first / 64) % 64];
}

TEST("barrier-in-uniform-branch",
     "uint held = v;\n"
     "if (group_x % 2 == 0) {\n"
     "    tile[l] = v;\n"
     "    barrier();\n"
     "    held = tile[l ^ 63];\n"
     "}\n"
     "y_at(g) = held;") {
    y[g] = x[first / 64 % 2 ? g : g ^ 63];
}

TEST("barrier-after-divergent-loop",
     "uint sum = 0u;\n"
     "for (uint n = 0u; n < v % 50u; n++)\n"
     "    sum += v;\n"
     "tile[l] = sum;\n"
     "barrier();\n"
     "y_at(g) = tile[l ^ 32];") {
    y[g] = x[g ^ 32] % 50 * x[g ^ 32];
}

TEST("private-array-across-barrier",
     "uint own[4];\n"
     "for (int k = 0; k < 4; k++)\n"
     "    own[k] = v * uint(k + 1);\n"
     "tile[l] = v;\n"
     "barrier();\n"
     "y_at(g) = own[tile[l ^ 1] & 3u];") {
    y[g] = v * (x[g ^ 1] % 4 + 1);
}

TEST("barriers-in-nested-loops",
     "tile[l] = v;\n"
     "barrier();\n"
     "for (int size = 2; size <= 64; size *= 2)\n"
     "    for (int span = size / 2; span > 0; span /= 2) {\n"
     "        uint own = tile[l], other = tile[l ^ span];\n"
     "        barrier();\n"
     "        tile[l] = ((l & size) == 0) == ((l & span) == 0) ? min(own, other)\n"
     "                                                         : max(own, other);\n"
     "        barrier();\n"
     "    }\n"
     "y_at(g) = tile[l];") {
    y[first + rank_of(x + first, l)] = v;
}
