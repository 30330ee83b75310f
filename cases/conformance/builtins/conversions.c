// OpenCL's conversions, CUDA's casts, and GLSL's packing.
#include "builtin.h"

#include "cases/conformance/packing.h"

#include <float.h>

// As in <float.h>.
typedef struct {
    int digits, least_exponent, most_exponent;
} real_format;

static real_format format_of(vet_type scalar) {
    switch (scalar) {
    case VET_FLOAT16: return (real_format){11, -13, 16};
    case VET_FLOAT: return (real_format){FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP};
    default: return (real_format){DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP};
    }
}

// The distance from x to the next number of this type away from zero.
static long double spacing_at(vet_type scalar, long double x) {
    if (vet_type_traits(scalar)->whole)
        return 1;
    real_format format = format_of(scalar);
    int exponent = x == 0 ? format.least_exponent : VET_MAX(ilogbl(x) + 1, format.least_exponent);
    return ldexpl(1, exponent - format.digits);
}

static long double to_integer(long double x, builtin_rounding rounding) {
    switch (rounding) {
    case TO_ZERO: return truncl(x);
    case UPWARD: return ceill(x);
    case DOWNWARD: return floorl(x);
    default: return rintl(x);
    }
}

// Past the largest number it is that or an infinity, whichever lies in the direction of rounding.
static long double to_real(vet_type scalar, long double x, builtin_rounding rounding) {
    if (!isfinite(x))
        return x;
    long double spacing = spacing_at(scalar, x);
    long double rounded = to_integer(x / spacing, rounding) * spacing;
    long double largest = vet_type_traits(scalar)->highest;
    if (fabsl(rounded) <= largest)
        return rounded;
    bool inward = rounding == TO_ZERO || rounding == (x > 0 ? DOWNWARD : UPWARD);
    return copysignl(inward ? largest : INFINITY, x);
}

// The embedded profile may have another usual rounding.
static bool is_rounding_known(const builtin_call *call) {
    return call->overload->row->rounding != USUAL_ROUNDING ||
           (call->trial->api.caps.can & VET_CAN_IEEE);
}

static vet_allowed converted_to_real(const builtin_call *call) {
    vet_type scalar = vet_result_type(call);
    long double rounded = to_real(scalar, call->a, call->overload->row->rounding);
    vet_allowed allowed = vet_allow_real(rounded, rounded, rounded);
    bool denormals = scalar == VET_DOUBLE || (call->trial->api.caps.can & VET_CAN_DENORMALS);
    allowed.has_other = !denormals && fabsl(call->a) < FLT_MIN;
    allowed.signed_zero = denormals && !call->trial->api.es;
    allowed.unbounded = !is_rounding_known(call) && rounded != call->a;
    return allowed;
}

// Without saturation, a real that is out of range gives what the implementation likes.
static vet_allowed converted_to_integer(const builtin_call *call) {
    const long double past_every_type = 0x1p65L;
    vet_type scalar = vet_result_type(call);
    builtin_rounding rounding = call->overload->row->rounding;
    bool saturates = call->overload->flags & SATURATES;
    if (!vet_scalar_is_real(call->overload->type))
        return vet_call_allow_whole(call,
                                    saturates ? vet_whole_saturated(scalar, call->i) : call->i);
    if (isnan(call->a))
        return saturates ? vet_allow_word(0) : vet_allow_anything();
    long double limited = fminl(fmaxl(call->a, -past_every_type), past_every_type);
    whole value = (whole)to_integer(limited, rounding == USUAL_ROUNDING ? TO_ZERO : rounding);
    whole nearest = vet_whole_saturated(scalar, value);
    return saturates || nearest == value ? vet_call_allow_whole(call, nearest)
                                         : vet_allow_anything();
}

static vet_allowed converted(const builtin_call *call) {
    if (!vet_call_is_defined(call))
        return vet_allow_anything();
    return vet_scalar_is_real(vet_result_type(call)) ? converted_to_real(call)
                                                     : converted_to_integer(call);
}

vet_allowed vet_allow_half(const builtin_call *call, long double value) {
    enum { SIGN = 0x8000, INFINITE = 0x7c00, FRACTIONS = 1024, MAGNITUDE_BITS = 15 };
    const long double least_spacing = 0x1p-24L;
    if (isnan(value))
        return (vet_allowed){VET_WHOLE_RANGE, .least = INFINITE + 1, .most = SIGN - 1,
                             .bits = MAGNITUDE_BITS};
    long double size = fabsl(to_real(VET_FLOAT16, value, call->overload->row->rounding));
    uint64_t bits = INFINITE;
    if (isfinite(size)) {
        long double spacing = spacing_at(VET_FLOAT16, size);
        bits = (uint64_t)(FRACTIONS * ilogbl(spacing / least_spacing)) + (uint64_t)(size / spacing);
    }
    bool may_flush = call->trial->api.es && bits <= FRACTIONS; // in the embedded profile
    if (may_flush || !is_rounding_known(call))
        return vet_allow_anything();
    return vet_allow_word(bits | (signbit(value) ? SIGN : 0));
}

// Half of the arguments lie on, or just beside, a number of the result's type or a point halfway
// between two. Powers of two are among those, and so are the ends of the integers' ranges.
void vet_adjust_to_ties(builtin_call *call, uint64_t random) {
    static const long double steps[] = {0, 0.5L, -0.5L, -1, 0.25L, -0.25L, 0.5L, -1.5L};
    vet_type from = call->overload->type;
    vet_type to = vet_result_type(call);
    if (random % 2 || call->number < MATH_EDGES)
        return;
    int least = 0;
    int most = vet_scalar_bits(vet_type_traits(to)->whole ? to : from);
    if (vet_scalar_is_real(from) && !vet_type_traits(to)->whole) {
        least = format_of(to).least_exponent - format_of(to).digits;
        most = VET_MIN(format_of(to).most_exponent, format_of(from).most_exponent);
    }
    long double fraction = vet_random(random, 0, 0) % 4 ? vet_random_unit(random, 1, 0) : 0;
    int exponent = least + (int)(vet_random(random, 2, 0) % (uint64_t)(most - least + 1));
    long double spacing = spacing_at(to, ldexpl(1, exponent));
    long double step = steps[vet_random(random, 3, 0) % VET_COUNT(steps)];
    long double size = (floorl(ldexpl(1 + fraction, exponent) / spacing) + step) * spacing;
    int nudge = (int)(vet_random(random, 4, 0) % 3) - 1;
    size += nudge * spacing_at(from, size);
    call->a = vet_random(random, 5, 0) % 2 ? -size : size;
}

#define CONVERSION(type, suffix, mode, saturation)                                                 \
    {                                                                                              \
        "convert_" type suffix, type "n = Tn", NUMBERS, {.allow = converted},                      \
            .code = "r = convert_" type "$n" suffix "(a);", .flags = (saturation),                 \
            .rounding = (mode), .adjust = vet_adjust_to_ties                                       \
    }
#define ROUNDINGS(type, suffix, saturation)                                                        \
    CONVERSION(type, suffix, USUAL_ROUNDING, saturation),                                          \
        CONVERSION(type, suffix "_rte", TO_NEAREST, saturation),                                   \
        CONVERSION(type, suffix "_rtz", TO_ZERO, saturation),                                      \
        CONVERSION(type, suffix "_rtp", UPWARD, saturation),                                       \
        CONVERSION(type, suffix "_rtn", DOWNWARD, saturation)
#define TO_INTEGER(type) ROUNDINGS(type, "", 0), ROUNDINGS(type, "_sat", SATURATES)

const builtin vet_opencl_conversions[] = {
    TO_INTEGER("char"),
    TO_INTEGER("uchar"),
    TO_INTEGER("short"),
    TO_INTEGER("ushort"),
    TO_INTEGER("int"),
    TO_INTEGER("uint"),
    TO_INTEGER("long"),
    TO_INTEGER("ulong"),
    ROUNDINGS("float", "", 0),
    ROUNDINGS("double", "", 0),
    {0},
};

#define REINTERPRETED(type, sources)                                                               \
    {                                                                                              \
        "as_" type, type "n = Tn", sources, {.whole = vet_call_first},                             \
            .code = "r = as_" type "$n(a);", .flags = MOVES_BITS                                   \
    }

const builtin vet_opencl_reinterpreting[] = {
    REINTERPRETED("char", ONLY(VET_UINT8)),
    REINTERPRETED("uchar", ONLY(VET_INT8)),
    REINTERPRETED("short", ONLY(VET_UINT16)),
    REINTERPRETED("ushort", ONLY(VET_INT16)),
    REINTERPRETED("int", UINTS | FLOATS),
    REINTERPRETED("uint", INTS | FLOATS),
    REINTERPRETED("long", ONLY(VET_UINT64) | DOUBLES),
    REINTERPRETED("ulong", ONLY(VET_INT64) | DOUBLES),
    REINTERPRETED("float", WORDS),
    REINTERPRETED("double", LONGS),
    {0},
};

#define CAST(name, to, from, mode)                                                                 \
    {                                                                                              \
        name, to " = T", ONLY(from), {.allow = converted}, .rounding = (mode),                     \
                                                           .adjust = vet_adjust_to_ties            \
    }
#define CASTS(name, to, from)                                                                      \
    CAST(name "_rn", to, from, TO_NEAREST), CAST(name "_rz", to, from, TO_ZERO),                   \
        CAST(name "_ru", to, from, UPWARD), CAST(name "_rd", to, from, DOWNWARD)

static whole high_word(const builtin_call *call) {
    return call->i >> 32;
}

static whole joined_words(const builtin_call *call) {
    return call->i * ((whole)1 << 32) + (uint32_t)call->j;
}

const builtin vet_cuda_casts[] = {
    CASTS("__float2int", "int", VET_FLOAT),
    CASTS("__float2uint", "uint", VET_FLOAT),
    CASTS("__float2ll", "long", VET_FLOAT),
    CASTS("__float2ull", "ulong", VET_FLOAT),
    CASTS("__double2int", "int", VET_DOUBLE),
    CASTS("__double2uint", "uint", VET_DOUBLE),
    CASTS("__double2ll", "long", VET_DOUBLE),
    CASTS("__double2ull", "ulong", VET_DOUBLE),
    CASTS("__double2float", "float", VET_DOUBLE),
    CASTS("__int2float", "float", VET_INT),
    CASTS("__uint2float", "float", VET_UINT),
    CASTS("__ll2float", "float", VET_INT64),
    CASTS("__ull2float", "float", VET_UINT64),
    CASTS("__ll2double", "double", VET_INT64),
    CASTS("__ull2double", "double", VET_UINT64),
    CAST("__int2double_rn", "double", VET_INT, TO_NEAREST),
    CAST("__uint2double_rn", "double", VET_UINT, TO_NEAREST),
    {"__float_as_int", "int = T", FLOATS, {.whole = vet_call_first}},
    {"__float_as_uint", "uint = T", FLOATS, {.whole = vet_call_first}},
    {"__int_as_float", "float = T", INTS, {.whole = vet_call_first}},
    {"__uint_as_float", "float = T", UINTS, {.whole = vet_call_first}},
    {"__double_as_longlong", "long = T", DOUBLES, {.whole = vet_call_first}},
    {"__longlong_as_double", "double = T", ONLY(VET_INT64), {.whole = vet_call_first}},
    {"__double2hiint", "int = T", DOUBLES, {.whole = high_word}},
    {"__double2loint", "int = T", DOUBLES, {.whole = vet_call_first}},
    {"__hiloint2double", "double = T T", INTS, {.whole = joined_words}},
    {0},
};

// A word has as many fields as the vector has components.
static int field_bits(const builtin_call *call) {
    return 32 / (int)call->overload->results[0].lanes;
}

static long double unsigned_scale(const builtin_call *call) {
    return ldexpl(1, field_bits(call)) - 1;
}

static long double signed_scale(const builtin_call *call) {
    return ldexpl(1, field_bits(call) - 1) - 1;
}

static uint64_t field_of(const builtin_call *call) {
    return (uint64_t)(call->i >> call->lane * field_bits(call)) % (1U << field_bits(call));
}

static vet_allowed packed_unsigned(const builtin_call *call) {
    return packed(call->trial, call->a, 0, unsigned_scale(call));
}

static vet_allowed packed_signed(const builtin_call *call) {
    return packed(call->trial, call->a, -1, signed_scale(call));
}

static vet_allowed packed_half(const builtin_call *call) {
    return half_of(call->trial, call->a);
}

static void keep_to_normal_halves(builtin_call *call, uint64_t random) {
    const vet_scalar_traits *half = vet_type_traits(VET_FLOAT16);
    long double size = ldexpl(fabsl(call->a), (int)(random % 24) - 12);
    call->a = copysignl(fminl(fmaxl(size, half->least_normal), half->highest), call->a);
}

static vet_allowed unpacked_unsigned(const builtin_call *call) {
    return unpacked(call->trial, (long double)field_of(call), unsigned_scale(call));
}

static vet_allowed unpacked_signed(const builtin_call *call) {
    long double field = (long double)field_of(call);
    long double number = field > signed_scale(call) ? field - unsigned_scale(call) - 1 : field;
    return unpacked(call->trial, number, signed_scale(call));
}

vet_allowed vet_allow_widened_half(const builtin_call *call, uint64_t bits) {
    enum { MAGNITUDE = 0x7fff, INFINITE = 0x7c00, LEAST_NORMAL = 0x400 };
    const vet_api *api = &call->trial->api;
    uint64_t size = bits & MAGNITUDE;
    long double value = half_value(bits);
    if (size >= INFINITE)
        value = size == INFINITE ? copysignl(INFINITY, value) : NAN;
    vet_allowed allowed = vet_allow_real(value, value, value);
    bool lax = vet_api_has_shaders(api) || api->es;
    allowed.unbounded = size >= INFINITE && !(api->caps.can & VET_CAN_IEEE);
    allowed.has_other = lax && size < LEAST_NORMAL;
    allowed.signed_zero = !lax;
    return allowed;
}

static vet_allowed unpacked_half(const builtin_call *call) {
    return vet_allow_widened_half(call, field_of(call));
}

static whole double_of_words(const builtin_call *call) {
    return vet_call_whole(call, 0, 1) << 32 | vet_call_whole(call, 0, 0);
}

// An exponent that is neither the least nor the greatest.
static void make_normal_double(builtin_call *call, uint64_t random) {
    const uint32_t top_exponent_bit = 1U << 30, next_exponent_bit = 1U << 29;
    call->a = ((uint32_t)random & ~top_exponent_bit) | next_exponent_bit;
}

static whole word_of_double(const builtin_call *call) {
    return call->i >> 32 * call->lane;
}

// Each field becomes a component, offset by its scale as packing.h has it.
const builtin vet_glsl_packing[] = {
    {"packUnorm2x16",
     "uint2 = T2",
     FLOATS,
     {.allow = packed_unsigned},
     .flags = MODERATE,
     .code = "r = (uvec2($F(a)) >> uvec2(0, 16) & 65535u) + 65535u;"},
    {"packSnorm2x16",
     "int2 = T2",
     FLOATS,
     {.allow = packed_signed},
     .flags = MODERATE,
     .code = "r = (ivec2($F(a)) << ivec2(16, 0) >> 16) + 32767;"},
    {"packUnorm4x8",
     "uint4 = T4",
     FLOATS,
     {.allow = packed_unsigned},
     .flags = MODERATE,
     .code = "r = (uvec4($F(a)) >> uvec4(0, 8, 16, 24) & 255u) + 255u;"},
    {"packSnorm4x8",
     "int4 = T4",
     FLOATS,
     {.allow = packed_signed},
     .flags = MODERATE,
     .code = "r = (ivec4($F(a)) << ivec4(24, 16, 8, 0) >> 24) + 127;"},
    {"unpackUnorm2x16", "float2 = T", UINTS, {.allow = unpacked_unsigned}},
    {"unpackSnorm2x16", "float2 = T", UINTS, {.allow = unpacked_signed}},
    {"unpackUnorm4x8", "float4 = T", UINTS, {.allow = unpacked_unsigned}},
    {"unpackSnorm4x8", "float4 = T", UINTS, {.allow = unpacked_signed}},
    {"packHalf2x16",
     "uint2 = T2",
     FLOATS,
     {.allow = packed_half},
     .flags = MODERATE,
     .code = "r = uvec2($F(a)) >> uvec2(0, 16) & 65535u;",
     .adjust = keep_to_normal_halves},
    {"unpackHalf2x16", "float2 = T", UINTS, {.allow = unpacked_half}},
    {"packDouble2x32",
     "double = T2",
     UINTS,
     {.whole = double_of_words},
     .flags = MIXES_LANES,
     .adjust = make_normal_double},
    {"unpackDouble2x32", "uint2 = T", DOUBLES, {.whole = word_of_double}},
    {0},
};
