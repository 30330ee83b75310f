// The form of the tests that call an API's own built-in functions by their own names.
//
// A function is a row of a table, and consecutive rows with one name are one test. Each row stands
// for several overloads. The kernel gives each overload the arguments a, b, c and d, and stores its
// results r and s, each component of which is compared with the row's reference.
#pragma once

#include "cases/conformance/function.h"

typedef __int128 whole;
typedef struct builtin_call builtin_call;

enum { MOST_ARGUMENTS = 4, MOST_RESULTS = 2, CALL_GROUP = 64, WARP = 32 };

// What a component of a result must be. It has one of the first six members.
typedef struct {
    const char *math; // the name of a test of functions.c, whose value, bounds and flags it takes
    long double (*of1)(long double a);
    long double (*of2)(long double a, long double b);
    void (*real)(const builtin_call *call, math_claim *claim); // sets at least the exact value
    whole (*whole)(const builtin_call *call); // an integer, or the bits of a number that is moved
    vet_allowed (*allow)(const builtin_call *call);

    math_bounds bound; // of a real one, which is otherwise CORRECT
} builtin_reference;

// A row's flags are those of function.h, and these.
enum {
    MIXES_LANES = 1 << 8, // a component of the result depends on other components of the arguments
    MOVES_BITS = 1 << 9,  // it is defined for denormals, infinities and NaNs on every target
    ANY_ZERO = 1 << 10,   // the sign of a zero is not prescribed, though its section's are
    SATURATES = 1 << 11,
    ALIGNED = 1 << 12, // its vectors in memory are padded, and start at the array's start
    ALONE = 1 << 13,   // it has barriers, so it has its own program and is under no condition
    MODERN = 1 << 14,  // these two are as in vet_test
    MAY_HANG = 1 << 15,
    COSTLY = 1 << 16, // a compiler may take seconds over a long vector, so that is for --exhaustive
    SIGNED_ZEROS = 1 << 17, // for a section: C99's annex F prescribes the sign of a zero
};

typedef enum { USUAL_ROUNDING, TO_NEAREST, TO_ZERO, UPWARD, DOWNWARD } builtin_rounding;

// Sets of scalar types, and of vectors' widths.
#define ONLY(member) (1ULL << (member))
#define FLOATS ONLY(VET_FLOAT)
#define DOUBLES ONLY(VET_DOUBLE)
#define REALS (FLOATS | DOUBLES)
#define INTS ONLY(VET_INT)
#define UINTS ONLY(VET_UINT)
#define WORDS (INTS | UINTS)
#define LONGS (ONLY(VET_INT64) | ONLY(VET_UINT64))
#define SIGNED (ONLY(VET_INT8) | ONLY(VET_INT16) | INTS | ONLY(VET_INT64))
#define INTEGERS (SIGNED | ONLY(VET_UINT8) | ONLY(VET_UINT16) | UINTS | ONLY(VET_UINT64))
#define NUMBERS (INTEGERS | REALS)
#define UP_TO_FOUR (ONLY(1) | ONLY(2) | ONLY(3) | ONLY(4))
#define VECTORS (ONLY(2) | ONLY(3) | ONLY(4) | ONLY(8) | ONLY(16))

// A prototype is "RESULTS = ARGUMENTS", as in "Tn intn = Tn". A type in it is OpenCL's name of a
// scalar, `bool`, or one of:
//   T     each of the row's `types`
//   S, U  the signed and the unsigned integer of T's size
//   W     the integer that is twice as wide as T
//   R     what OpenCL's comparisons give: S, but `int` for a scalar
// After it may come a width, which is a number or one of the variables n and m, or those of a
// matrix, as in "Tnxm". With `*` it is a pointer to such a value, and with `[]` a pointer to enough
// scalars for three vectors of n. A result that is a pointer has bytes of UNTOUCHED at first.
//
// In code, $F is the name, $T is T, $N is n, and $n is the same but empty for a scalar. Without
// code, the function is called with the arguments in order, and then `s` if there is one.
typedef struct {
    const char *name, *prototype;
    uint64_t types;
    builtin_reference r, s;
    const char *code;
    uint64_t widths; // optional: n and m are only these of the language's widths
    unsigned flags;
    builtin_rounding rounding;
    // Optional: moves one component of the drawn arguments into the function's domain.
    void (*adjust)(builtin_call *call, uint64_t random);
    unsigned needs; // vet_capability bits
    int glsl;       // optional: the first version of desktop GLSL that has it
} builtin;

enum { UNTOUCHED = 0xa5 };

// An argument or a result of an overload. Its components lie one after another.
typedef struct {
    vet_type scalar;
    bool boolean; // it is kept as a uint
    bool pointer;
    unsigned width, columns; // of its type; `columns` is 0 but for a matrix
    unsigned lanes;          // all its scalars
    size_t offset, stride;   // in bytes: where it lies in its buffer, and from call to call
} builtin_operand;

typedef struct {
    const builtin *row;
    const math_function *math[MOST_RESULTS];
    unsigned flags;
    vet_type type; // T
    unsigned n, m;
    builtin_operand results[MOST_RESULTS], arguments[MOST_ARGUMENTS];
    size_t result_count, argument_count;
    size_t calls;
    size_t first_call;    // by which operands are found
    size_t first_element; // among those that are checked
} builtin_overload;

// One component of one result of one call.
struct builtin_call {
    const vet_trial *trial;
    const builtin_overload *overload;
    const uint8_t *inputs;
    size_t number; // of the call, and so of the invocation
    size_t result;
    unsigned lane;
    union { // that component of each argument
        long double x[MATH_INPUTS];
        struct {
            long double a, b, c, d;
        };
    };
    union { // the same as integers, which for reals are their bits
        whole w[MOST_ARGUMENTS];
        struct {
            whole i, j, k, l;
        };
    };
};

// Any component of an argument.
long double vet_call_real(const builtin_call *call, size_t argument, unsigned lane);
whole vet_call_whole(const builtin_call *call, size_t argument, unsigned lane);

// For a reference that only some arguments define.
static inline vet_allowed vet_allow_anything(void) {
    return (vet_allowed){VET_WHOLE_RANGE, .unbounded = true};
}

// An integer, wrapped to the result's type.
vet_allowed vet_call_allow_whole(const builtin_call *call, whole value);
// Whether the target defines arithmetic on this component of the arguments.
bool vet_call_is_defined(const builtin_call *call);

// Where a specification sets no bound, this is the error beyond which a result is not that of the
// function at all: relative to the exact value, or to 1 if that is more.
void vet_claim_loosely(math_claim *claim);

static inline vet_type vet_result_type(const builtin_call *call) {
    return call->overload->results[call->result].scalar;
}

static inline bool vet_scalar_is_real(vet_type scalar) {
    return scalar == VET_FLOAT || scalar == VET_DOUBLE;
}

static inline int vet_scalar_bits(vet_type scalar) {
    return 8 * (int)vet_type_traits(scalar)->bytes;
}

static inline whole vet_whole_least(vet_type scalar) {
    return ONLY(scalar) & SIGNED ? -((whole)1 << (vet_scalar_bits(scalar) - 1)) : 0;
}

static inline whole vet_whole_most(vet_type scalar) {
    return vet_whole_least(scalar) + ((whole)1 << vet_scalar_bits(scalar)) - 1;
}

// The number of this type that has the low bits of `value`.
static inline whole vet_whole_wrapped(vet_type scalar, whole value) {
    whole least = vet_whole_least(scalar);
    return ((value - least) & (vet_whole_most(scalar) - least)) + least;
}

static inline whole vet_whole_saturated(vet_type scalar, whole value) {
    return VET_MIN(VET_MAX(value, vet_whole_least(scalar)), vet_whole_most(scalar));
}

// The references that several tables share.
whole vet_call_first(const builtin_call *call); // the first argument, unchanged
whole vet_call_absolute(const builtin_call *call);
whole vet_call_smaller(const builtin_call *call);
whole vet_call_larger(const builtin_call *call);
long double vet_fraction_of(long double x);
long double vet_significand_of(long double x);
whole vet_call_exponent(const builtin_call *call);
long double vet_scaled(long double x, long double exponent);
long double vet_inverse_root(long double x);
vet_allowed vet_allow_half(const builtin_call *call, long double value); // as its bits
vet_allowed vet_allow_widened_half(const builtin_call *call, uint64_t bits);
void vet_adjust_to_ties(builtin_call *call, uint64_t random);

// The tables, each of which ends with a row of zeros. sections.c makes tests of them.
extern const builtin vet_opencl_math[], vet_opencl_reduced[], vet_opencl_integer[],
    vet_opencl_common[], vet_opencl_geometric[], vet_opencl_relational[], vet_opencl_conversions[],
    vet_opencl_reinterpreting[], vet_opencl_loads[], vet_opencl_shuffles[], vet_opencl_copies[],
    vet_opencl_barriers[], vet_opencl_remainders[];
extern const builtin vet_glsl_trigonometry[], vet_glsl_exponential[], vet_glsl_common[],
    vet_glsl_packing[], vet_glsl_geometric[], vet_glsl_matrix[], vet_glsl_relational[],
    vet_glsl_integer[], vet_glsl_barriers[];
extern const builtin vet_cuda_rounded[], vet_cuda_fast[], vet_cuda_integer[], vet_cuda_simd[],
    vet_cuda_casts[], vet_cuda_warp[], vet_cuda_barriers[];
