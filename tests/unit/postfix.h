// Evaluates formulas in postfix with MPFR. A digit is an input, `z`, `o` and `t` are 0, 1 and 3,
// and the rest are operations.
#pragma once

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>

#include <mpfr.h>

enum { BITS = 2400 }; // enough to add any two doubles exactly

static const struct {
    const char *name;
    int (*of_one)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*of_two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} operations[] = {
    {"+", NULL, mpfr_add},    {"-", NULL, mpfr_sub},      {"*", NULL, mpfr_mul},
    {"/", NULL, mpfr_div},    {"pow", NULL, mpfr_pow},    {"atan2", NULL, mpfr_atan2},
    {"min", NULL, mpfr_min},  {"max", NULL, mpfr_max},    {"sqrt", mpfr_sqrt},
    {"exp", mpfr_exp},        {"exp2", mpfr_exp2},        {"log", mpfr_log},
    {"log2", mpfr_log2},      {"sin", mpfr_sin},          {"cos", mpfr_cos},
    {"tan", mpfr_tan},        {"asin", mpfr_asin},        {"acos", mpfr_acos},
    {"atan", mpfr_atan},      {"sinh", mpfr_sinh},        {"cosh", mpfr_cosh},
    {"tanh", mpfr_tanh},      {"asinh", mpfr_asinh},      {"acosh", mpfr_acosh},
    {"atanh", mpfr_atanh},    {"abs", mpfr_abs},          {"floor", mpfr_rint_floor},
    {"ceil", mpfr_rint_ceil}, {"trunc", mpfr_rint_trunc}, {"even", mpfr_rint},
};

static mpfr_t stack[8];

// Applies one word of a formula, and returns the new position of the top of the stack.
static int apply(const char *word, const long double *x, int top) {
    static const struct {
        const char *name;
        long double value;
    } constants[] = {{"z", 0}, {"o", 1}, {"t", 3}};
    if (isdigit((unsigned char)*word)) {
        mpfr_set_ld(stack[top + 1], x[*word - '0'], MPFR_RNDN);
        return top + 1;
    }
    for (size_t i = 0; i < VET_COUNT(constants); i++) {
        if (vet_same(word, constants[i].name)) {
            mpfr_set_ld(stack[top + 1], constants[i].value, MPFR_RNDN);
            return top + 1;
        }
    }
    if (vet_same(word, "dup")) {
        mpfr_set(stack[top + 1], stack[top], MPFR_RNDN);
        return top + 1;
    }
    if (vet_same(word, "swap")) {
        mpfr_swap(stack[top], stack[top - 1]);
        return top;
    }
    for (size_t i = 0; i < VET_COUNT(operations); i++) {
        if (!vet_same(word, operations[i].name))
            continue;
        if (operations[i].of_one) {
            operations[i].of_one(stack[top], stack[top], MPFR_RNDN);
            return top;
        }
        operations[i].of_two(stack[top - 1], stack[top - 1], stack[top], MPFR_RNDN);
        return top - 1;
    }
    fprintf(stderr, "unknown operation '%s'\n", word);
    abort();
}
