// Inventories and result documents as text for people. These read their JSON and nothing else.
#pragma once

#include "base/json.h"
#include "report/text/table.h"

// devices.c
void vet_report_devices(const json_t *inventory);
// A line for each caveat of a target, each backend that has no target and each driver that failed.
void vet_report_missing(const json_t *inventory);

// results.c
void vet_report_results(const json_t *document);
// Why a result or a driver is no pass, what the driver printed, and how to see it again.
void vet_report_failure(const json_t *result);
// The same under a title, or that a result passed against an expectation.
void vet_report_result(const json_t *result);
// The unexpected results, and the count of each status.
void vet_report_closing(const json_t *document, bool with_skips);
vet_tone vet_status_tone(const char *status);
// The backend of a target or a result, with the driver if it has a caveat or its device has two.
const char *vet_target_label(const json_t *targets, const json_t *target);

// matrix.c
void vet_report_conformance(const json_t *document);
// Adds a column for each target and a row for each member of `rows`. `add_cell` gets those items
// of the member that are of the target.
void vet_table_matrix(vet_table *table, const char *corner, const json_t *targets,
                      const json_t *rows, void (*add_cell)(vet_table *table, const json_t *items));

// fuzz.c
void vet_report_fuzz(const json_t *document);

// health.c
void vet_report_health(const json_t *document);

// pixels.c
void vet_report_pixels(const json_t *report);

// selftest.c
void vet_report_selftest(const json_t *inventory, const json_t *targets, const json_t *report);
// The trials with a verdict. A NULL target or fault matches any.
size_t vet_trials_count(const json_t *trials, const char *target, const char *fault,
                        const char *verdict);

// The results of `tune`.
void vet_report_tuning(const json_t *results);

// The heading of `stress`, a line for an interval of one device, and the summary of that device.
void vet_report_stress_heading(void);
void vet_report_stress_interval(const json_t *report, const json_t *interval);
void vet_report_stress(const json_t *report);
