// Integers. A test's code keeps its operands where the operation is defined.
#include "word.h"

static uint64_t field(uint64_t word, uint64_t offset, uint64_t bits) {
    return word / (1ULL << offset) % (1ULL << bits);
}

static int64_t floor_shift(int64_t value, uint64_t bits) {
    return (int64_t)floorl(ldexpl((long double)value, -(int)bits));
}

static uint64_t count_ones(uint64_t word) {
    uint64_t count = 0;
    for (; word; word /= 2)
        count += word % 2;
    return count;
}

static uint64_t reversed(uint64_t word) {
    uint64_t result = 0;
    for (int bit = 0; bit < 32; bit++)
        result = 2 * result + (word >> bit & 1);
    return result;
}

static int64_t clamped(int64_t value, int64_t low, int64_t high) {
    return VET_MIN(VET_MAX(value, low), high);
}

static vet_allowed is_wide(uint64_t value) {
    vet_allowed allowed = vet_allow_range(value, value);
    allowed.wide = true;
    return allowed;
}

// One bit each for less, equal, and greater or equal.
#define ORDERED(x, y) IS(((x) < (y)) + 2 * ((x) == (y)) + 4 * ((x) >= (y)))

static const char *const on_functions[VET_SPECS] = {
    [VET_CPP] = "GCC manual: Other Built-in Functions",
    [VET_CUDA] = "CUDA Math API: Integer Intrinsics",
    [VET_OPENCL] = "Integer Functions",
    [VET_VULKAN] = "GLSL 4.60: Integer Functions",
    [VET_GLSL] = "Integer Functions",
    [VET_WGSL] = "Numeric Built-in Functions",
};

vet_family vet_integer_tests = {
    .topic = "integer",
    WORD_FAMILY,
    .clauses =
        {
            [VET_CPP] = "[expr.compound]",
            [VET_CUDA] = "C++17: [expr.compound]",
            [VET_OPENCL] = "Operators",
            [VET_VULKAN] = "GLSL 4.60: Expressions",
            [VET_GLSL] = "Expressions",
            [VET_WGSL] = "Arithmetic Expressions; Bit Expressions",
        },
};

#define TEST(...) WORD_TEST(vet_integer_tests, __VA_ARGS__)

TEST("add-wraps", "r = a + b;") {
    return IS(a + b);
}

TEST("subtract-wraps", "r = a - b;") {
    return IS(a - b);
}

TEST("multiply-wraps", "r = a * b;") {
    return IS(a * b);
}

TEST("multiply-add", "r = a * b + c;") {
    return IS(a * b + c);
}

TEST("signed-add-wraps", "r = uint(i + j);", .test.scope = in_shaders) {
    return IS(i + j);
}

TEST("signed-multiply-wraps", "r = uint(i * j);", .test.scope = in_shaders) {
    return IS(i * j);
}

TEST("negate", "r = uint(-(i | 1));") {
    return IS(-(i | 1));
}

TEST("divide", "r = a / max(b, 1u);") {
    return IS(a / VET_MAX(b, 1));
}

TEST("remainder", "r = a % max(b, 1u);") {
    return IS(a % VET_MAX(b, 1));
}

TEST("divide-by-constant", "r = a / 7u + a % 1000u;") {
    return IS(a / 7 + a % 1000);
}

TEST("signed-divide", "r = uint((i | 1) / (j | 1));", .test.scope = in_c_and_vulkan) {
    return IS((i | 1) / (j | 1));
}

TEST("signed-remainder", "r = uint((i | 1) % (j | 1));", .test.scope = in_c) {
    return IS((i | 1) % (j | 1));
}

TEST("signed-remainder-of-positives", "r = uint(int(a >> 1) % int(b >> 1 | 1u));") {
    return IS((a >> 1) % (b >> 1 | 1));
}

TEST("signed-divide-by-constant", "r = uint(i / 8 + i / -7);", .test.scope = in_c_and_vulkan) {
    return IS(i / 8 + i / -7);
}

TEST("shift-left", "r = a << (b & 31u);") {
    return IS(a * (1ULL << b % 32));
}

TEST("shift-right", "r = a >> (b & 31u);") {
    return IS(a / (1ULL << b % 32));
}

TEST("shift-right-signed", "r = uint(i >> (j & 31));") {
    return IS(floor_shift(i, b % 32));
}

TEST("shift-count-wraps", "r = a << b;", .test.scope = in_opencl) {
    return IS(a << b % 32);
}

TEST("rotate", "r = a << (b & 31u) | a >> ((32u - b) & 31u);") {
    return IS((a << b % 32) + (a << b % 32 >> 32));
}

TEST("and-or-xor-not", "r = ((a & b) | (~a & c)) ^ d;") {
    return IS((c ^ (a & (b ^ c))) ^ d);
}

TEST("compare",
     "r = (a < b ? 1u : 0u) +\n"
     "    (a == b ? 2u : 0u) +\n"
     "    (a >= b ? 4u : 0u);") {
    return ORDERED(a, b);
}

TEST("compare-signed",
     "r = (i < j ? 1u : 0u) +\n"
     "    (i == j ? 2u : 0u) +\n"
     "    (i >= j ? 4u : 0u);") {
    return ORDERED(i, j);
}

TEST("min-max", "r = 3u * min(a, b) + max(a, b);") {
    return IS(3 * VET_MIN(a, b) + VET_MAX(a, b));
}

TEST("min-max-signed", "r = 3u * uint(min(i, j)) + uint(max(i, j));") {
    return IS(3 * VET_MIN(i, j) + VET_MAX(i, j));
}

TEST("clamp", "r = uint(clamp(i, -1000, 70000));") {
    return IS(clamped(i, -1000, 70000));
}

TEST("abs", "r = uint(abs(i | 1));") {
    return IS(llabs(i | 1));
}

TEST("vector-lanes",
     "uvec4 v = uvec4(a, b, c, d) * uvec4(d, c, 3u, 5u) + 1u;\n"
     "r = (v.x - v.y) ^ (v.z + v.w);") {
    return IS((a * d - b * c) ^ (3 * c + 5 * d + 2));
}

// Bit operations, which kernels/conformance/bits.kernel maps to each language's built-ins.
#define BITS .test.modern = true, .test.program = WITH_BITS, .test.clauses = on_functions

TEST("multiply-high", "r = high_product(a, b);", BITS, .test.scope = in_all_but_wgsl) {
    return IS(a * b >> 32);
}

TEST("multiply-high-signed", "r = uint(high_signed_product(i, j));", BITS,
     .test.scope = in_all_but_wgsl) {
    return IS(floor_shift(i * j, 32));
}

TEST("bit-count", "r = count_bits(a);", BITS) {
    return IS(count_ones(a));
}

TEST("highest-bit", "r = highest_bit(a | 1u);", BITS) {
    return IS(ilogb((double)(a | 1)));
}

TEST("lowest-bit", "r = lowest_bit(a | 0x80000000u);", BITS) {
    return IS(31 - ilogb((double)(reversed(a) | 1)));
}

TEST("bit-reverse", "r = reverse_bits(a);", BITS, .test.scope = in_cuda_and_shaders) {
    return IS(reversed(a));
}

TEST("field-extract", "r = bitfieldExtract(a, int(c % 17u), int(d % 17u));", BITS,
     .test.scope = in_shaders) {
    return IS(field(a, c % 17, d % 17));
}

TEST("field-extract-signed", "r = uint(bitfieldExtract(i, int(c % 17u), int(d % 16u) + 1));", BITS,
     .test.scope = in_shaders) {
    uint64_t offset = c % 17;
    uint64_t bits = d % 16 + 1;
    uint64_t sign = field(a, offset + bits - 1, 1);
    return IS(field(a, offset, bits) - (sign << bits));
}

TEST("field-extract-whole-word", "r = bitfieldExtract(a, 0, 32 - int(c & 1u));", BITS,
     .test.scope = in_shaders) {
    return IS(field(a, 0, 32 - c % 2));
}

TEST("field-insert", "r = bitfieldInsert(a, b, int(c % 17u), int(d % 17u));", BITS,
     .test.scope = in_shaders) {
    uint64_t offset = c % 17;
    uint64_t bits = d % 17;
    uint64_t change = field(b, 0, bits) - field(a, offset, bits);
    return IS(a + (change << offset));
}

TEST("add-carry", "r = uaddCarry(a, b, r2);", BITS, .test.scope = in_glsl) {
    return is_wide(a + b);
}

TEST("subtract-borrow", "r = usubBorrow(a, b, r2);", BITS, .test.scope = in_glsl) {
    return is_wide((uint32_t)(a - b) + ((uint64_t)(a < b) << 32));
}

TEST("add-saturating", "r = uint(add_sat(i, j));", BITS, .test.scope = in_opencl) {
    return IS(clamped(i + j, INT32_MIN, INT32_MAX));
}

// 64-bit integers. kernels/conformance/i64.kernel has the same P and Q, and PUT sets the result.
#define WIDE .test.needs = VET_CAN_I64, .test.modern = true, .test.program = WITH_I64
#define P (b << 32 | a)
#define Q (d << 32 | c)

TEST("i64-add", "PUT(P + Q)", WIDE) {
    return is_wide(P + Q);
}

TEST("i64-subtract", "PUT(P - Q)", WIDE) {
    return is_wide(P - Q);
}

// The factors have 64 bits between them, so that the product fits.
TEST("i64-multiply", "PUT((P >> (c & 63u)) * (Q >> 1 >> (~c & 63u)))", WIDE) {
    return is_wide((P >> c % 64) * (Q >> 1 >> ~c % 64));
}

// GL_ARB_gpu_shader_int64, "Integers": a product that overflows is undefined.
TEST("i64-multiply-wraps", "PUT(P * Q)", WIDE, .test.scope = in_c_and_vulkan) {
    return is_wide(P * Q);
}

TEST("i64-divide", "PUT(P / (Q >> (a & 63u) | U64(1u)))", WIDE) {
    return is_wide(P / (Q >> a % 64 | 1));
}

TEST("i64-remainder", "PUT(P % (Q >> (a & 63u) | U64(1u)))", WIDE) {
    return is_wide(P % (Q >> a % 64 | 1));
}

TEST("i64-shift-left", "PUT(P << (c & 63u))", WIDE) {
    return is_wide(P << c % 64);
}

TEST("i64-shift-right-signed", "PUT(I64(P) >> (c & 63u))", WIDE) {
    return is_wide(j < 0 ? ~(~P >> c % 64) : P >> c % 64);
}

TEST("i64-compare-signed",
     "r = (I64(P) < I64(U64(b ^ (c & 1u)) << 32 | U64(d)) ? 1u : 0u) +\n"
     "    (I64(P) == I64(U64(b ^ (c & 1u)) << 32 | U64(d)) ? 2u : 0u) +\n"
     "    (I64(P) >= I64(U64(b ^ (c & 1u)) << 32 | U64(d)) ? 4u : 0u);",
     WIDE) {
    return ORDERED((int64_t)P, (int64_t)((b ^ c % 2) << 32 | d));
}

TEST("i64-sign-extend", "PUT(I64(i) * I64(j))", WIDE) {
    return is_wide((uint64_t)(i * j));
}

TEST("i64-negate", "PUT(U64(0u) - P)", WIDE) {
    return is_wide(-P);
}

TEST("i64-and-or-xor-not", "PUT((P & Q) ^ (~P | Q << 1))", WIDE) {
    return is_wide((P & Q) ^ (~P | Q << 1));
}

TEST("i64-shift-right", "PUT(P >> (c & 63u))", WIDE) {
    return is_wide(P >> c % 64);
}

// The divisor is even, and so not -1.
TEST("i64-signed-divide", "PUT(I64(P) / (I64(Q) >> (a & 63u) & I64(-4) | I64(2)))", WIDE) {
    return is_wide((uint64_t)((int64_t)P / (((int64_t)Q >> a % 64 & -4) | 2)));
}

TEST("i64-divide-by-constant", "PUT(P / U64(1000000007u) + P % U64(10u))", WIDE) {
    return is_wide(P / 1000000007 + P % 10);
}

TEST("i64-select", "PUT((P < Q ? P : Q) - ((I64(P) > I64(Q) ? P : Q) << 1))", WIDE) {
    return is_wide(VET_MIN(P, Q) - 2 * (uint64_t)VET_MAX((int64_t)P, (int64_t)Q));
}

TEST("i64-counter-carries",
     "uint low = 0xfffffffcu + a % 4u;\n"
     "for (uint n = 0u; U64(low) + U64(n) < (U64(1u) << 32) + U64(b % 4u) && n < 9u; n++)\n"
     "    r++;",
     WIDE) {
    return IS(4 - a % 4 + b % 4);
}

static const char *const on_conversions[VET_SPECS] = {
    [VET_CPP] = "[conv.fpint]",
    [VET_CUDA] = "C++17: [conv.fpint]",
    [VET_OPENCL] = "Conversions and Type Casting",
    [VET_VULKAN] = "GL_ARB_gpu_shader_int64: Conversion and Scalar Constructors",
    [VET_GLSL] = "GL_ARB_gpu_shader_int64: Conversion and Scalar Constructors",
};

TEST("i64-to-float", "r = floatBitsToUint(float(I64(P)));", WIDE, .test.clauses = on_conversions) {
    return vet_allow_rounded(trial, (long double)(int64_t)P);
}

TEST("i64-from-float", "PUT(I64(f * 1073741824.0f))", WIDE, .test.clauses = on_conversions) {
    return is_wide((uint64_t)(int64_t)(f * 0x1p30L));
}
