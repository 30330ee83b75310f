// What kind of result each is and how it ended, and counts of those in words.
#pragma once

#include "report/chart/inputs.h"

typedef enum {
    VET_OF_BENCHMARKS,
    VET_OF_CONFORMANCE,
    VET_OF_FUZZING,
    VET_OF_HEALTH,
    VET_OF_STRESS,
} vet_page_kind;

vet_page_kind vet_page_kind_of(const json_t *result);

// A new array of a machine's results of one kind.
json_t *vet_page_results(const vet_inputs_file *machine, vet_page_kind kind);

bool vet_page_is_failure(const json_t *result);

// A failure that no rule foresaw, or a pass where a rule foresaw a failure.
bool vet_page_is_unexpected(const json_t *result);

// A failure that a rule foresaw.
bool vet_page_is_known_fault(const json_t *result);

// The status in words, and the class that colours it.
const char *vet_page_status(const json_t *result);
const char *vet_page_tone(const json_t *result);

typedef struct {
    size_t passed, failed, known, unchecked, skipped, unfinished; // each result is in one
    size_t flaky, surprises; // the latter are passes that were expected to fail
} vet_page_counts;

// Adds the results to the counts.
void vet_page_count(vet_page_counts *counts, const json_t *results);

// "1,923 passed, 3 failed, 478 skipped", without those that are zero.
void vet_page_add_counts(vet_text *out, vet_page_counts counts);
