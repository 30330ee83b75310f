// Dot products of four bytes that are packed in a word.
#include "word.h"

static int64_t byte_of(uint64_t word, unsigned shift, bool is_signed) {
    uint8_t byte = (uint8_t)(word >> shift);
    return is_signed ? (int8_t)byte : byte;
}

enum { UNSIGNED, SIGNED };

static int64_t dot(uint64_t a, bool a_signed, uint64_t b, bool b_signed) {
    int64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        sum += byte_of(a, shift, a_signed) * byte_of(b, shift, b_signed);
    return sum;
}

vet_family vet_dot_tests = {
    .topic = "integer",
    .thorough = true,
    WORD_FAMILY,
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "PTX ISA: dp4a",
            [VET_OPENCL] = "Integer Functions",
            [VET_VULKAN] = "SPV_KHR_integer_dot_product: Instructions",
            [VET_GLSL] = VET_NO_SECTION,
        },
};

#define TEST(...)                                                                                  \
    WORD_TEST(vet_dot_tests, __VA_ARGS__, .test.needs = VET_CAN_INT8_DOT, .test.program = WITH_DOTS)

TEST("dot-signed", "r = uint(DOT_SS(a, b));") {
    return IS(dot(a, SIGNED, b, SIGNED));
}

TEST("dot-unsigned", "r = DOT_UU(a, b);") {
    return IS(dot(a, UNSIGNED, b, UNSIGNED));
}

TEST("dot-mixed", "r = uint(DOT_SU(a, b));") {
    return IS(dot(a, SIGNED, b, UNSIGNED));
}

TEST("dot-signed-saturating", "r = uint(SATURATING_DOT_SS(c, d, i));",
     .test.scope = in_opencl_and_vulkan) {
    return IS(VET_MAX(VET_MIN(i + dot(c, SIGNED, d, SIGNED), INT32_MAX), INT32_MIN));
}

TEST("dot-unsigned-saturating", "r = SATURATING_DOT_UU(c, d, a);",
     .test.scope = in_opencl_and_vulkan) {
    return IS(VET_MIN((int64_t)a + dot(c, UNSIGNED, d, UNSIGNED), UINT32_MAX));
}
