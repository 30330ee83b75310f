// The integer functions of OpenCL C and GLSL, and CUDA's integer and SIMD intrinsics.
#include "builtin.h"

static int bits_of(const builtin_call *call) {
    return vet_scalar_bits(call->overload->type);
}

static whole low_bits(whole value, whole count) {
    return value & (((whole)1 << count) - 1);
}

static whole saturated(const builtin_call *call, whole value) {
    return vet_whole_saturated(call->overload->type, value);
}

// Two unsigned longs can have a product past 2^127.
static unsigned __int128 product_of(const builtin_call *call) {
    return (unsigned __int128)call->i * (unsigned __int128)call->j;
}

whole vet_call_absolute(const builtin_call *call) {
    return call->i < 0 ? -call->i : call->i;
}

static whole difference(const builtin_call *call) {
    return call->i < call->j ? call->j - call->i : call->i - call->j;
}

static whole sum(const builtin_call *call) {
    return call->i + call->j;
}

static whole subtracted(const builtin_call *call) {
    return call->i - call->j;
}

static whole saturated_sum(const builtin_call *call) {
    return saturated(call, call->i + call->j);
}

static whole saturated_difference(const builtin_call *call) {
    return saturated(call, call->i - call->j);
}

static whole half_sum(const builtin_call *call) {
    return (call->i + call->j) >> 1;
}

static whole rounded_half_sum(const builtin_call *call) {
    return (call->i + call->j + 1) >> 1;
}

static whole low_product(const builtin_call *call) {
    return (whole)product_of(call);
}

static whole high_product(const builtin_call *call) {
    return (whole)(product_of(call) >> bits_of(call));
}

static whole high_product_plus(const builtin_call *call) {
    return high_product(call) + call->k;
}

static whole product_plus(const builtin_call *call) {
    return call->i * call->j + call->k;
}

static whole saturated_product_plus(const builtin_call *call) {
    whole product;
    whole total;
    if (__builtin_mul_overflow(call->i, call->j, &product) ||
        __builtin_add_overflow(product, call->k, &total))
        return vet_whole_most(call->overload->type);
    return saturated(call, total);
}

// The position of the highest one of a number that is not negative, or -1.
static int highest_one(whole value) {
    int position = -1;
    for (; value > 0; value >>= 1)
        position++;
    return position;
}

static whole leading_zeros(const builtin_call *call) {
    return bits_of(call) - 1 - highest_one(low_bits(call->i, bits_of(call)));
}

static whole lowest_one(const builtin_call *call) {
    return highest_one(call->i & -call->i);
}

static whole ones(const builtin_call *call) {
    return __builtin_popcountll((uint64_t)low_bits(call->i, bits_of(call)));
}

static whole reversed(const builtin_call *call) {
    whole result = 0;
    for (int bit = 0; bit < bits_of(call); bit++)
        result = result << 1 | (call->i >> bit & 1);
    return result;
}

static whole rotated(const builtin_call *call) {
    int bits = bits_of(call);
    whole value = low_bits(call->i, bits);
    whole count = call->j & (bits - 1);
    return value << count | value >> (bits - count);
}

static whole upsampled(const builtin_call *call) {
    return call->i * ((whole)1 << bits_of(call)) + call->j;
}

// OpenCL leaves wider factors to the implementation.
static void keep_24_bits(builtin_call *call, uint64_t random) {
    const long double dropped = 256;
    call->a = floorl(call->a / dropped);
    call->b = floorl(call->b / dropped);
}

#define OF_TWO "Tn = Tn Tn", INTEGERS

const builtin vet_opencl_integer[] = {
    {"abs", "Un = Tn", INTEGERS, {.whole = vet_call_absolute}},
    {"abs_diff", "Un = Tn Tn", INTEGERS, {.whole = difference}},
    {"add_sat", OF_TWO, {.whole = saturated_sum}},
    {"hadd", OF_TWO, {.whole = half_sum}},
    {"rhadd", OF_TWO, {.whole = rounded_half_sum}},
    {"clz", "Tn = Tn", INTEGERS, {.whole = leading_zeros}},
    {"mad_hi", "Tn = Tn Tn Tn", INTEGERS, {.whole = high_product_plus}},
    {"mad_sat", "Tn = Tn Tn Tn", INTEGERS, {.whole = saturated_product_plus}},
    {"mul_hi", OF_TWO, {.whole = high_product}},
    {"rotate", OF_TWO, {.whole = rotated}},
    {"sub_sat", OF_TWO, {.whole = saturated_difference}},
    {"upsample", "Wn = Tn Un", (INTEGERS & ~LONGS), {.whole = upsampled}},
    {"popcount", "Tn = Tn", INTEGERS, {.whole = ones}},
    {"mad24", "Tn = Tn Tn Tn", WORDS, {.whole = product_plus}, .adjust = keep_24_bits},
    {"mul24", "Tn = Tn Tn", WORDS, {.whole = low_product}, .adjust = keep_24_bits},
    {0},
};

static whole carry(const builtin_call *call) {
    return call->i + call->j > UINT32_MAX;
}

static whole borrow(const builtin_call *call) {
    return call->i < call->j;
}

static whole extracted(const builtin_call *call) {
    whole field = low_bits(call->i >> call->j, call->k);
    bool negative = call->overload->type == VET_INT && call->k > 0 && field >> (call->k - 1);
    return negative ? field - ((whole)1 << call->k) : field;
}

static whole inserted(const builtin_call *call) {
    whole mask = low_bits(-1, call->l) << call->k;
    return (call->i & ~mask) | low_bits(call->j, call->l) << call->k;
}

// The last two arguments are an offset and a number of bits, which stay within the word.
static void choose_field(builtin_call *call, uint64_t random) {
    long double *field = call->x + call->overload->argument_count - 2;
    uint64_t bits = random % 33;
    field[0] = (random >> 32) % (33 - bits);
    field[1] = bits;
}

static whole most_significant(const builtin_call *call) {
    return highest_one(call->i < 0 ? ~call->i : call->i);
}

#define EXTENDED "Tn Tn = Tn Tn"

const builtin vet_glsl_integer[] = {
    {"uaddCarry", EXTENDED, UINTS, {.whole = sum}, {.whole = carry}},
    {"usubBorrow", EXTENDED, UINTS, {.whole = subtracted}, {.whole = borrow}},
    {"umulExtended",
     EXTENDED,
     UINTS,
     {.whole = high_product},
     {.whole = low_product},
     "$F(a, b, r, s);"},
    {"imulExtended",
     EXTENDED,
     INTS,
     {.whole = high_product},
     {.whole = low_product},
     "$F(a, b, r, s);"},
    {"bitfieldExtract", "Tn = Tn int int", WORDS, {.whole = extracted}, .adjust = choose_field},
    {"bitfieldInsert", "Tn = Tn Tn int int", WORDS, {.whole = inserted}, .adjust = choose_field},
    {"bitfieldReverse", "Tn = Tn", WORDS, {.whole = reversed}},
    {"bitCount", "intn = Tn", WORDS, {.whole = ones}},
    {"findLSB", "intn = Tn", WORDS, {.whole = lowest_one}},
    {"findMSB", "intn = Tn", WORDS, {.whole = most_significant}},
    {0},
};

static whole first_set(const builtin_call *call) {
    return lowest_one(call) + 1;
}

static whole difference_plus(const builtin_call *call) {
    return difference(call) + call->k;
}

// The first argument is the low word.
static whole both_words(const builtin_call *call) {
    return call->j << 32 | call->i;
}

static whole permuted(const builtin_call *call) {
    whole result = 0;
    for (int byte = 0; byte < 4; byte++) {
        whole source = low_bits(call->k >> 4 * byte, 3);
        result |= low_bits(both_words(call) >> 8 * source, 8) << 8 * byte;
    }
    return result;
}

static whole funnelled_left(const builtin_call *call) {
    whole count = call->overload->flags & SATURATES ? VET_MIN(call->k, 32) : call->k % 32;
    return both_words(call) << count >> 32;
}

static whole funnelled_right(const builtin_call *call) {
    whole count = call->overload->flags & SATURATES ? VET_MIN(call->k, 32) : call->k % 32;
    return both_words(call) >> count;
}

// The high 8 bits of each factor are ignored.
static whole product_of_24_bits(const builtin_call *call) {
    const whole ignored = 256;
    whole first = vet_whole_wrapped(call->overload->type, call->i * ignored) / ignored;
    whole second = vet_whole_wrapped(call->overload->type, call->j * ignored) / ignored;
    return first * second;
}

const builtin vet_cuda_integer[] = {
    {"__brev", "T = T", UINTS, {.whole = reversed}},
    {"__brevll", "T = T", ONLY(VET_UINT64), {.whole = reversed}},
    {"__byte_perm", "T = T T T", UINTS, {.whole = permuted}},
    {"__clz", "int = T", INTS, {.whole = leading_zeros}},
    {"__clzll", "int = T", ONLY(VET_INT64), {.whole = leading_zeros}},
    {"__ffs", "int = T", INTS, {.whole = first_set}},
    {"__ffsll", "int = T", ONLY(VET_INT64), {.whole = first_set}},
    {"__popc", "int = T", UINTS, {.whole = ones}},
    {"__popcll", "int = T", ONLY(VET_UINT64), {.whole = ones}},
    {"__funnelshift_l", "T = T T T", UINTS, {.whole = funnelled_left}},
    {"__funnelshift_lc", "T = T T T", UINTS, {.whole = funnelled_left}, .flags = SATURATES},
    {"__funnelshift_r", "T = T T T", UINTS, {.whole = funnelled_right}},
    {"__funnelshift_rc", "T = T T T", UINTS, {.whole = funnelled_right}, .flags = SATURATES},
    {"__hadd", "T = T T", INTS, {.whole = half_sum}},
    {"__uhadd", "T = T T", UINTS, {.whole = half_sum}},
    {"__rhadd", "T = T T", INTS, {.whole = rounded_half_sum}},
    {"__urhadd", "T = T T", UINTS, {.whole = rounded_half_sum}},
    {"__mul24", "T = T T", INTS, {.whole = product_of_24_bits}},
    {"__umul24", "T = T T", UINTS, {.whole = product_of_24_bits}},
    {"__mulhi", "T = T T", INTS, {.whole = high_product}},
    {"__umulhi", "T = T T", UINTS, {.whole = high_product}},
    {"__mul64hi", "T = T T", ONLY(VET_INT64), {.whole = high_product}},
    {"__umul64hi", "T = T T", ONLY(VET_UINT64), {.whole = high_product}},
    {"__sad", "uint = T T uint", INTS, {.whole = difference_plus}},
    {"__usad", "T = T T T", UINTS, {.whole = difference_plus}},
    {0},
};

whole vet_call_smaller(const builtin_call *call) {
    return VET_MIN(call->i, call->j);
}

whole vet_call_larger(const builtin_call *call) {
    return VET_MAX(call->i, call->j);
}

static whole equal_mask(const builtin_call *call) {
    return call->i == call->j ? -1 : 0;
}

static whole greater_mask(const builtin_call *call) {
    return call->i > call->j ? -1 : 0;
}

static const char on_packed_words[] =
    "uint p, q;\n"
    "memcpy(&p, &a, 4);\n"
    "memcpy(&q, &b, 4);\n"
    "p = $F(p, q);\n"
    "memcpy(&r, &p, 4);";

// On two halves of a word, and on its four bytes.
#define PACKED(name, half, byte, reference)                                                        \
    {name "2", "T2 = T2 T2", ONLY(half), {.whole = (reference)}, .code = on_packed_words}, {       \
        name "4", "T4 = T4 T4", ONLY(byte), {.whole = (reference)}, .code = on_packed_words        \
    }
#define PACKED_SIGNED(name, reference) PACKED(name, VET_INT16, VET_INT8, reference)
#define PACKED_UNSIGNED(name, reference) PACKED(name, VET_UINT16, VET_UINT8, reference)

const builtin vet_cuda_simd[] = {
    PACKED_UNSIGNED("__vadd", sum),
    PACKED_UNSIGNED("__vsub", subtracted),
    PACKED_SIGNED("__vaddss", saturated_sum),
    PACKED_UNSIGNED("__vaddus", saturated_sum),
    PACKED_SIGNED("__vsubss", saturated_difference),
    PACKED_UNSIGNED("__vsubus", saturated_difference),
    PACKED_SIGNED("__vabsdiffs", difference),
    PACKED_UNSIGNED("__vabsdiffu", difference),
    PACKED_UNSIGNED("__vhaddu", half_sum),
    PACKED_UNSIGNED("__vavgu", rounded_half_sum),
    PACKED_SIGNED("__vmins", vet_call_smaller),
    PACKED_UNSIGNED("__vminu", vet_call_smaller),
    PACKED_SIGNED("__vmaxs", vet_call_larger),
    PACKED_UNSIGNED("__vmaxu", vet_call_larger),
    PACKED_UNSIGNED("__vcmpeq", equal_mask),
    PACKED_SIGNED("__vcmpgts", greater_mask),
    PACKED_UNSIGNED("__vcmpgtu", greater_mask),
    {0},
};
