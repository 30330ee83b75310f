// Branches, loops and calls, with neighbouring invocations taking different ways. A reference has
// the closed form where there is one.
#include "word.h"

static uint64_t triangle(uint64_t n) {
    return n * (n + 1) / 2;
}

static uint64_t power(uint64_t base, uint64_t exponent) {
    uint64_t result = 1;
    for (; exponent; exponent /= 2, base *= base)
        result *= exponent % 2 ? base : 1;
    return result;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

static uint64_t fibonacci(uint64_t n) {
    return (uint64_t)llroundl(powl((1 + sqrtl(5)) / 2, (long double)n) / sqrtl(5));
}

static uint64_t lowest_one(uint64_t word) {
    enum { NO_BIT = 99 };
    return word == 0 ? NO_BIT : (uint64_t)ilogb((double)(word & (0 - word)));
}

// What search() of kernels/conformance/functions.kernel returns.
static uint64_t first_place(uint64_t goal) {
    enum { SIDE = 8, LAST = SIDE - 1, NOWHERE = SIDE * SIDE };
    if (goal == 0)
        return 0;
    uint64_t row = vet_divide_up(goal, LAST);
    return row > LAST ? NOWHERE : SIDE * row + vet_divide_up(goal, row);
}

// The value at `index` among those that follow.
#define PICK(index, ...) ((const uint64_t[]){__VA_ARGS__})[index]

vet_family vet_control_tests = {
    .topic = "control",
    WORD_FAMILY,
    .clauses =
        {
            [VET_CPP] = "[stmt.stmt]",
            [VET_CUDA] = "C++17: [stmt.stmt]",
            [VET_OPENCL] = "C99: Statements and blocks",
            [VET_VULKAN] = "GLSL 4.60: Statements and Structure",
            [VET_GLSL] = "Statements and Structure",
            [VET_WGSL] = "Control Flow",
        },
};

#define TEST(...) WORD_TEST(vet_control_tests, __VA_ARGS__)

TEST("if-else",
     "if ((a & 1u) != 0u)\n"
     "    r = b + 1u;\n"
     "else\n"
     "    r = c * 3u;") {
    return IS(PICK(a % 2, 3 * c, b + 1));
}

TEST("else-if-chain",
     "uint k = a % 4u;\n"
     "if (k == 0u)\n"
     "    r = b;\n"
     "else if (k == 1u)\n"
     "    r = c;\n"
     "else if (k == 2u)\n"
     "    r = d;\n"
     "else\n"
     "    r = 7u;") {
    return IS(PICK(a % 4, b, c, d, 7));
}

TEST("nested-branches",
     "if ((a & 1u) != 0u) {\n"
     "    if ((a & 2u) != 0u)\n"
     "        r = b;\n"
     "    else\n"
     "        r = c;\n"
     "    r += 1u;\n"
     "} else {\n"
     "    if ((a & 2u) != 0u)\n"
     "        r = d;\n"
     "    r += 2u;\n"
     "}") {
    return IS(PICK(a % 4, 2, c + 1, d + 2, b + 1));
}

TEST("ternary-evaluates-one-side",
     "uint n = 0u, m = 0u;\n"
     "r = (a & 1u) != 0u ? (n += 5u) : (m += 9u);\n"
     "r += 100u * n + 1000u * m;") {
    return IS(PICK(a % 2, 9009, 505));
}

TEST("and-short-circuits",
     "uint n = 0u;\n"
     "if ((a & 1u) != 0u && (++n + b & 1u) != 0u)\n"
     "    r = 10u;\n"
     "r += n;") {
    return IS(PICK(a % 2, 0, 11 - 10 * (b % 2)));
}

TEST("or-short-circuits",
     "uint n = 0u;\n"
     "if ((a & 1u) != 0u || (++n + b & 1u) != 0u)\n"
     "    r = 10u;\n"
     "r += n;") {
    return IS(PICK(a % 2, 11 - 10 * (b % 2), 10));
}

TEST("switch",
     "switch (int(a % 5u)) {\n"
     "case 0:\n"
     "    r = b;\n"
     "    break;\n"
     "case 1:\n"
     "case 3:\n"
     "    r = c;\n"
     "    break;\n"
     "case 2:\n"
     "    r = d;\n"
     "    break;\n"
     "default:\n"
     "    r = 9u;\n"
     "}") {
    return IS(PICK(a % 5, b, c, d, c, 9));
}

TEST("switch-falls-through",
     "switch (int(a % 4u)) {\n"
     "case 0:\n"
     "    r += 1u;\n"
     "case 1:\n"
     "    r += 10u;\n"
     "    break;\n"
     "case 2:\n"
     "    r += 100u;\n"
     "default:\n"
     "    r += 1000u;\n"
     "}") {
    return IS(PICK(a % 4, 11, 10, 1100, 1000));
}

TEST("switch-default-in-the-middle",
     "switch (int(a % 4u)) {\n"
     "case 0:\n"
     "    r += 1u;\n"
     "default:\n"
     "    r += 10u;\n"
     "case 2:\n"
     "    r += 100u;\n"
     "    break;\n"
     "case 3:\n"
     "    r = 5u;\n"
     "}") {
    return IS(PICK(a % 4, 111, 110, 100, 5));
}

TEST("switch-in-loop",
     "for (uint n = 0u; n < 3u * (a % 8u); n++) {\n"
     "    switch (int(n % 3u)) {\n"
     "    case 0:\n"
     "        continue;\n"
     "    case 1:\n"
     "        r += b;\n"
     "        break;\n"
     "    default:\n"
     "        r += 2u;\n"
     "    }\n"
     "    r += 1u;\n"
     "}") {
    return IS(a % 8 * (b + 4));
}

TEST("divergent-loop",
     "for (uint n = 1u; n <= a % 50u; n++)\n"
     "    r += n * b;") {
    return IS(triangle(a % 50) * b);
}

TEST("loop-counts-down",
     "for (int n = int(a % 40u); n > -3; n -= 2)\n"
     "    r = r * 3u + 2u;") {
    return IS(power(3, (a % 40 + 4) / 2) - 1);
}

TEST("do-while",
     "uint n = a % 4u;\n"
     "r = 1u;\n"
     "do {\n"
     "    r *= b;\n"
     "    n++;\n"
     "} while (n < 3u);") {
    return IS(power(b, PICK(a % 4, 3, 2, 1, 1)));
}

TEST("while-until-zero",
     "uint m = a, n = b;\n"
     "while (n != 0u) {\n"
     "    uint rest = m % n;\n"
     "    m = n;\n"
     "    n = rest;\n"
     "}\n"
     "r = m;") {
    return IS(common_divisor(a, b));
}

TEST("break",
     "for (uint n = 0u; n < 64u; n++) {\n"
     "    if (n == a % 80u)\n"
     "        break;\n"
     "    r += n + 1u;\n"
     "}") {
    return IS(triangle(VET_MIN(a % 80, 64)));
}

TEST("continue",
     "for (uint n = 0u; n < 32u; n++) {\n"
     "    if (((a >> n) & 1u) == 0u)\n"
     "        continue;\n"
     "    r += 1u << n;\n"
     "}") {
    return IS(a);
}

TEST("counter-after-break",
     "uint n = 0u;\n"
     "for (; n < 40u; n++)\n"
     "    if (n * n > a % 1000u)\n"
     "        break;\n"
     "r = n;") {
    return IS((uint64_t)sqrt((double)(a % 1000)) + 1);
}

TEST("loop-swaps-variables",
     "uint next = 1u;\n"
     "for (uint n = 0u; n < a % 45u; n++) {\n"
     "    uint old = r;\n"
     "    r = next;\n"
     "    next += old;\n"
     "}") {
    return IS(fibonacci(a % 45));
}

TEST("nested-loops",
     "for (uint n = 0u; n < a % 12u; n++)\n"
     "    for (uint m = 0u; m <= n; m++)\n"
     "        for (uint k = 0u; k < b % 5u; k++)\n"
     "            r += c;") {
    return IS(triangle(a % 12) * (b % 5) * c);
}

TEST("break-leaves-inner-loop",
     "for (uint n = 0u; n < a % 9u; n++) {\n"
     "    for (uint m = 0u; m < 20u; m++) {\n"
     "        if (m == b % 20u)\n"
     "            break;\n"
     "        r += 1u;\n"
     "    }\n"
     "    r += 100u;\n"
     "}") {
    return IS(a % 9 * (b % 20 + 100));
}

TEST("indexed-local-array",
     "uint table[8];\n"
     "for (uint n = 0u; n < 8u; n++)\n"
     "    table[(n + a) & 7u] = b * n;\n"
     "r = table[c & 7u];") {
    return IS(b * ((c - a) % 8));
}

// The functions that these call are in kernels/conformance/functions.kernel.

TEST("arguments-are-copies",
     "uint m = a;\n"
     "r = twice_plus(m, b);\n"
     "r += m;",
     .test.program = WITH_FUNCTIONS) {
    return IS(3 * a + b);
}

TEST("nested-calls", "r = nested(a, b);", .test.program = WITH_FUNCTIONS) {
    return IS(5 * a + 2 * b + 2);
}

TEST("early-return", "r = classify(a) * 10u + classify(b);", .test.program = WITH_FUNCTIONS) {
    return IS(10 * (1 + (a > 255) + (a > 65535)) + 1 + (b > 255) + (b > 65535));
}

TEST("return-from-loop", "r = first_set_bit(a);", .test.program = WITH_FUNCTIONS) {
    return IS(lowest_one(a));
}

TEST("return-from-nested-loops", "r = search(a % 60u);", .test.program = WITH_FUNCTIONS) {
    return IS(first_place(a % 60));
}

TEST("vector-through-calls",
     "uvec2 v = uvec2(a, b);\n"
     "for (uint n = 0u; n < 2u * (c % 5u); n++)\n"
     "    v = turned(v);\n"
     "r = v.x * 3u + v.y;",
     .test.program = WITH_FUNCTIONS) {
    return IS(3 * a + b + 4 * (c % 5));
}

TEST("return-from-kernel",
     "if ((a & 1u) != 0u) {\n"
     "    y_put(uvec4(b, 0u, 0u, uint(global_x * 256 + test)));\n"
     "    return;\n"
     "}\n"
     "r = c;",
     .test.program = VET_OWN_PROGRAM) {
    return IS(PICK(a % 2, c, b));
}

TEST("long-loop",
     "r = 1u;\n"
     "for (uint n = 0u; n < 70000u + (a & 3u); n++)\n"
     "    r *= b | 1u;",
     .test.program = WITH_LONG_LOOPS) {
    return IS(power(b | 1, 70000 + a % 4));
}

TEST("long-nested-loops",
     "r = 1u;\n"
     "for (uint n = 0u; n < 300u + (a & 3u); n++)\n"
     "    for (uint m = 0u; m < 300u + (c & 1u); m++)\n"
     "        r *= b | 1u;",
     .test.program = WITH_LONG_LOOPS) {
    return IS(power(b | 1, (300 + a % 4) * (300 + c % 2)));
}
