// The numbers of a result that charts and the report show. Each is NAN if the result has none.
#pragma once

#include "base/units.h"
#include "report/chart/inputs.h"

#define VET_INTERVAL_NOTE                                                                          \
    "Whiskers: the range of the runs; of a single run, the middle half of its samples."

typedef struct {
    double low, high;
} vet_rate_interval;

double vet_number_or_nan(const json_t *object, const char *key);

double vet_chart_rate(const json_t *result);
vet_rate_interval vet_chart_interval(const json_t *result);

// The device's limit for that rate.
double vet_chart_limit(const vet_inputs_file *source, const json_t *result);

// The fastest result that passed among those of some cases, or NULL. `cases` has spaces between
// them, and `key` is NULL or a parameter that must have `value`. A rate from memory is preferred to
// one from a cache.
const json_t *vet_chart_peak(const json_t *results, const char *cases, const char *key,
                             const char *value);

// ulp.c: the worst error of a conformance test.
double vet_chart_ulp_of(const json_t *result);

// The same in few digits, and in brackets if it passed because the API sets no bound.
vet_label vet_chart_ulp_label(const json_t *result);

// A label of a time, with "µs" in place of the "us" that terminals get.
vet_label vet_with_micro_sign(vet_label label);
