// Checks a trial's outputs against what its specification allows.
#pragma once

#include "base/json.h"
#include "model/conformance/test.h"

// It adds up over a trial's rounds.
typedef struct {
    size_t elements, bounded, wrong;
    char *reason;     // about the first wrong element
    bool measured;    // whether any error was
    double worst_ulp; // infinite if a finite result came out as infinity or NaN
    char *worst_input;
    json_t *metrics; // the family's own, or NULL
} vet_verdict;

void vet_verdict_add(vet_verdict *verdict, const vet_trial *trial, const vet_answer *answer,
                     size_t elements);

// Moves one result to the nearest value that is not allowed. False if none has a bound.
bool vet_verdict_push_past_bound(const vet_trial *trial, vet_answer *answer, size_t elements);

// Fills two objects of a result.
void vet_verdict_to_json(const vet_verdict *verdict, json_t *check, json_t *metrics);
void vet_verdict_clear(vet_verdict *verdict);
