// The form of the tests of integers, conversions and control flow.
//
// A test's code sets `r` (and `r2`, for 64 bits) from the uints a, b, c and d, the ints i and j of
// the first two's bits, and the float f. Its body returns what is allowed, and has the same names.
// They are wider there, so that a reference does not wrap or round by itself.
#pragma once

#include "expression.h"
#include "scopes.h"

#define WORD_PARAMETERS                                                                            \
    (const vet_trial *trial, uint64_t a, uint64_t b, uint64_t c, uint64_t d, int64_t i, int64_t j, \
     long double f)

typedef struct {
    vet_test test;
    vet_allowed(*body) WORD_PARAMETERS;
} word_test;

#define WORD_TEST(family, ...)                                                                     \
    VET_TEST_WITH_BODY(family, word_test, vet_allowed, WORD_PARAMETERS, __VA_ARGS__)

// The result is the low 32 bits of `value`.
#define IS(value) vet_allow_word((uint64_t)(value))

// The values of a test's `program`. Some bring in a file of kernels/conformance/.
enum {
    WITH_NOTHING,
    WITH_BITS,
    WITH_PACKING,
    WITH_I64,
    WITH_DOUBLES,
    WITH_FUNCTIONS,
    WITH_LONG_LOOPS,
    WITH_STRUCTS,
    WITH_DOTS,
    WITH_POINTERS,
};

void vet_word_plan(vet_trial *trial, vet_plan *plan);
vet_allowed vet_word_allowed(const vet_trial *trial, size_t element);
void vet_word_describe(const vet_trial *trial, size_t element, vet_text *text);
#define WORD_FAMILY                                                                                \
    .plan = vet_word_plan, .allowed = vet_word_allowed, .describe = vet_word_describe
