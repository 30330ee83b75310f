// Conversions between floats, integers, doubles and halves, and packing.
#include "packing.h"
#include "word.h"

static vet_allowed exactly(long double x) {
    return vet_allow_real(x, x, x);
}

static vet_allowed as_double(long double x) {
    vet_allowed allowed = exactly(x);
    allowed.wide = true;
    return allowed;
}

static const char *const on_packing[VET_SPECS] = {
    [VET_CPP] = "[conv.fpint]",
    [VET_CUDA] = "PTX ISA: cvt",
    [VET_OPENCL] = "Vector Data Load and Store Functions",
    [VET_VULKAN] = "GLSL 4.60: Floating-Point Pack and Unpack Functions",
    [VET_GLSL] = "Floating-Point Pack and Unpack Functions",
    [VET_WGSL] = "Data Packing Built-in Functions; Data Unpacking Built-in Functions",
};

vet_family vet_convert_tests = {
    .topic = "convert",
    WORD_FAMILY,
    .clauses =
        {
            [VET_CPP] = "[conv.fpint]",
            [VET_CUDA] = "C++17: [conv.fpint]",
            [VET_OPENCL] = "Conversions and Type Casting",
            [VET_VULKAN] = "GLSL 4.60: Conversion and Scalar Constructors",
            [VET_GLSL] = "Conversion and Scalar Constructors",
            [VET_WGSL] = "Floating Point Conversion",
        },
};

#define TEST(...) WORD_TEST(vet_convert_tests, __VA_ARGS__)

TEST("float-to-int", "r = uint(int(f));") {
    return IS((int64_t)truncl(f));
}

TEST("float-to-uint", "r = uint(2.0f * abs(f));") {
    return IS((uint64_t)truncl(2 * fabsl(f)));
}

TEST("int-to-float", "r = floatBitsToUint(float(i));") {
    return vet_allow_rounded(trial, (long double)i);
}

TEST("uint-to-float", "r = floatBitsToUint(float(a));") {
    return vet_allow_rounded(trial, (long double)a);
}

TEST("int-through-float", "r = uint(int(float(i >> 8)));") {
    return IS((int64_t)floorl((long double)i / 256));
}

TEST("rounded-float-to-int", "r = uint(int(roundEven(f)) - int(floor(f)));") {
    return IS((int64_t)(nearbyintl(f) - floorl(f)));
}

TEST("bool-to-float", "r = floatBitsToUint(float(a < b));") {
    return exactly(a < b);
}

TEST("float-bits", "r = floatBitsToUint(intBitsToFloat(floatBitsToInt(f) + 0x800000));") {
    // The kernel adds one to the exponent.
    if (f == 0)
        return exactly(copysignl(0x1p-126L, f));
    return exactly(2 * f);
}

TEST("constructor-converts",
     "vec2 v = vec2(i >> 8, b >> 8);\n"
     "r = floatBitsToUint((c & 1u) == 0u ? v.x : v.y);") {
    long double chosen = c % 2 ? (long double)b : (long double)i;
    return exactly(floorl(chosen / 256));
}

TEST("float-to-int-saturating", "r = uint(convert_int_sat_rte(f * 4.0f));",
     .test.scope = in_opencl) {
    return IS((int64_t)fminl(fmaxl(nearbyintl(4 * f), INT32_MIN), INT32_MAX));
}

TEST("int-to-float-toward-zero", "r = as_uint(convert_float_rtz(a));", .test.scope = in_opencl) {
    int dropped_bits = VET_MAX(ilogb((double)(a | 1)) - 23, 0);
    return exactly((long double)(a - a % (1ULL << dropped_bits)));
}

#define DOUBLES .test.needs = VET_CAN_F64, .test.program = WITH_DOUBLES

TEST("float-to-double",
     "uvec2 halves = unpackDouble2x32(double(f));\n"
     "r = halves.x;\n"
     "r2 = halves.y;",
     DOUBLES) {
    return as_double(f);
}

TEST("double-to-float", "r = floatBitsToUint(float(double(i) * 0.25f));", DOUBLES) {
    return vet_allow_rounded(trial, (long double)i / 4);
}

TEST("int-to-double",
     "uvec2 halves = unpackDouble2x32(double(i));\n"
     "r = halves.x;\n"
     "r2 = halves.y;",
     DOUBLES) {
    return as_double((long double)i);
}

static const char *const on_stored_doubles[VET_SPECS] = {
    [VET_CPP] = "[expr.ass]",
    [VET_CUDA] = "C++17: [expr.ass]",
    [VET_OPENCL] = "Built-in Scalar Data Types",
    [VET_VULKAN] = "GLSL 4.60: Range and Precision",
    [VET_GLSL] = "Range and Precision",
};

// An index that is known only at run time moves the array from registers to memory.
TEST("doubles-in-indexed-array",
     "dvec4 table[8];\n"
     "for (uint n = 0u; n < 8u; n++)\n"
     "    table[(n + c) & 7u] = dvec4(double(n), double(j), double(i ^ int(n)), double(n));\n"
     "uvec2 halves = unpackDouble2x32(table[d & 7u].z);\n"
     "r = halves.x;\n"
     "r2 = halves.y;",
     DOUBLES, .test.clauses = on_stored_doubles) {
    return as_double((long double)(i ^ (int64_t)((d - c) % 8)));
}

TEST("double-to-int", "r = uint(int(double(i >> 10) * 0.75f));", DOUBLES) {
    return IS((int64_t)truncl(0.75L * floorl((long double)i / 1024)));
}

// kernels/conformance/packing.kernel maps to_half and from_half to each language's own means.
#define PACKING .test.modern = true, .test.program = WITH_PACKING, .test.clauses = on_packing

TEST("float-to-half",
     "r = to_half((f < 0.0f ? -1.0f : 1.0f) * clamp(abs(f), 0.00006103515625f, 65504.0f));",
     PACKING, .test.scope = in_gpu_apis) {
    return half_of(trial, f);
}

TEST("half-to-float", "r = floatBitsToUint(from_half(a & 0x83ffu | (b % 30u + 1u) << 10));",
     PACKING, .test.scope = in_gpu_apis) {
    return exactly(half_value((a & 0x83ff) | (b % 30 + 1) << 10));
}

TEST("denormal-half-to-float", "r = floatBitsToUint(from_half(a & 0x83ffu));", PACKING,
     .test.scope = in_gpu_apis) {
    vet_allowed allowed = exactly(half_value(a & 0x83ff));
    allowed.has_other = vet_api_has_shaders(&trial->api) || trial->api.es; // flushed to zero
    return allowed;
}

TEST("pack-unorm8", "r = (packUnorm4x8(vec4(0.0f, 1.0f, f, 0.0f)) >> 16) + 255u;", PACKING,
     .test.scope = in_shaders) {
    return packed(trial, f, 0, 255);
}

TEST("pack-snorm8", "r = uint((int(packSnorm4x8(vec4(1.0f, 0.0f, 0.0f, f))) >> 24) + 127);",
     PACKING, .test.scope = in_shaders) {
    return packed(trial, f, -1, 127);
}

TEST("pack-unorm16", "r = packUnorm2x16(vec2(f, 0.0f)) + 65535u;", PACKING,
     .test.scope = in_shaders) {
    return packed(trial, f, 0, 65535);
}

TEST("pack-snorm16", "r = uint((int(packSnorm2x16(vec2(1.0f, f))) >> 16) + 32767);", PACKING,
     .test.scope = in_shaders) {
    return packed(trial, f, -1, 32767);
}

TEST("unpack-unorm8", "r = floatBitsToUint(unpackUnorm4x8(c).y);", PACKING,
     .test.scope = in_shaders) {
    return unpacked(trial, (uint8_t)(c >> 8), 255);
}

TEST("unpack-snorm8", "r = floatBitsToUint(unpackSnorm4x8(a).x);", PACKING,
     .test.scope = in_shaders) {
    return unpacked(trial, (int8_t)a, 127);
}

TEST("unpack-unorm16", "r = floatBitsToUint(unpackUnorm2x16(a).y);", PACKING,
     .test.scope = in_shaders) {
    return unpacked(trial, (uint16_t)(a >> 16), 65535);
}

TEST("unpack-snorm16", "r = floatBitsToUint(unpackSnorm2x16(a).x);", PACKING,
     .test.scope = in_shaders) {
    return unpacked(trial, (int16_t)a, 32767);
}
