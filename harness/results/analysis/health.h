// Whether a card is healthy, as a function of a result file. docs/health.md has each check.
#pragma once

#include "base/json.h"

// Gives a document a result `stress/answers` for each report of its `stress` that has an outcome.
void vet_stress_add_results(json_t *document);

// Sets the document's `health`, with a verdict for each report of its `stress`, and gives it a
// result `health/NAME` for each check. `selection.like` may hold what vet_health_reference gave.
void vet_health_judge(json_t *document);

// A device's verdict in words, with the checks that failed or the number that were not made. The
// caller frees it.
char *vet_health_describe(const json_t *card);

// A new object with what a known-good file says to expect, by the model of each device. A model
// without rates is left out.
json_t *vet_health_reference(const json_t *document);

// health_checks.c: a new array of a device's checks. Each has a `name`, a `status` (pass, fail or
// unchecked), and what was `measured` and `expected`, in words.
json_t *vet_health_checks(const json_t *document, const json_t *report);

// A new array of the checks of a report's `counters` that fail.
json_t *vet_failed_counters(const json_t *report);

// A report's `memory_test` in words. The caller frees it.
char *vet_memory_test_describe(const json_t *memory_test);

// throttling.c: what throttles a card in these `conditions`, in words such as "heat". NULL if
// nothing does, or only its power limit.
const char *vet_conditions_distress(const json_t *conditions);

// The same over the runs of a result or the intervals of a burn, of which `count` show it.
const char *vet_spans_distress(const json_t *spans, size_t *count);
