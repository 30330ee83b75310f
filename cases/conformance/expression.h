// Tests that compute one value from a few inputs, for each of many elements.
//
// An element of the output is a uvec4: the value in x and y, and in w a mark that shows that the
// kernel ran even where any value is allowed. The checked elements are the values, then the marks.
#pragma once

#include "family.h"

// `declarations` stand before the kernel, `before` the tests' code in it, and `value` is the uvec2
// to store. The kernel reads x_at(i), of which each element has `inputs`.
typedef struct {
    const char *preamble, *declarations, *before, *value;
    const char *options; // as in vet_kernel, like `preamble` and `halves`
    bool halves;
    vet_type input_type;
    uint32_t elements, inputs;
    vet_fill_fn *fill;
} expression_form;

void vet_expression_plan(vet_trial *trial, vet_plan *plan, const expression_form *form);

// Places what `allow` says of a value, or answers for a mark.
vet_allowed vet_expression_allowed(const vet_trial *trial, size_t element, size_t elements,
                                   vet_allowed (*allow)(const vet_trial *trial, size_t element));

// A number that differs from test to test and from seed to seed.
uint64_t vet_trial_random(const vet_trial *trial, uint64_t stream, uint64_t index);

// The floats on each side of `exact`, or the nearest where the target has IEEE arithmetic.
vet_allowed vet_allow_rounded(const vet_trial *trial, long double exact);
