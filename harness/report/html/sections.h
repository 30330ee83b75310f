// The parts of the page. Each adds what goes under its heading, or nothing if it has nothing.
#pragma once

#include "report/chart/values.h"
#include "report/html/html.h"
#include "report/html/tally.h"

// The first screen: subject.c names what was measured, and verdict.c writes the box under that,
// with what failed from findings.c and what it rests on from evidence.c.
void vet_page_subject(vet_text *out, const vet_inputs *sources);
void vet_page_verdict(vet_text *out, const vet_inputs *sources);
void vet_page_findings(vet_text *out, const vet_inputs *sources);
void vet_page_evidence(vet_text *out, const vet_inputs *sources);

// overview.c: the figures of each device, from peaks.c and workloads.c. `results` are the device's.
void vet_page_overview(vet_text *out, const vet_inputs *sources);
void vet_page_peaks(vet_text *out, const vet_inputs_file *machine, const json_t *results);
void vet_page_workloads(vet_text *out, const vet_inputs_file *machine, const json_t *results,
                        bool has_peaks);

// A new array of a machine's GPUs that have a result, or else of its other devices that have one.
json_t *vet_page_devices(const vet_inputs_file *machine);

// failures.c
void vet_page_failures(vet_text *out, const vet_inputs *sources);
void vet_page_known_faults(vet_text *out, const vet_inputs *sources);

// A new object: by name, a machine's unexpected results or its known faults. Health is left out.
json_t *vet_page_failures_of(const vet_inputs_file *machine, bool known);

// Whether one of those two sections has an entry for a result, and its id, for links to it.
bool vet_page_has_failure_entry(const json_t *result);
vet_label vet_page_failure_id(const vet_inputs_file *machine, const json_t *result);

// "wrong on gpu0/gl, gpu0/gles; crash on gpu0/cuda", for results of one name.
void vet_page_add_outcomes(vet_text *out, const vet_inputs_file *machine, const json_t *results);

// benchmarks.c
void vet_page_benchmarks(vet_text *out, const vet_inputs *sources);

// The fastest of those that passed, or NULL.
const json_t *vet_page_fastest(const json_t *results);

// A result's rate with its unit, after the mark if other processes were using its device.
#define VET_PAGE_SHARED_MARK "<span title=\"Other processes used the device\">~</span>"
void vet_page_add_rate(vet_text *out, const json_t *result);

// A bar in the backend's colour, whose whole length stands for the rate `most`.
void vet_page_add_bar(vet_text *out, const json_t *result, double most);

// conformance.c
void vet_page_conformance(vet_text *out, const vet_inputs *sources);

// machines.c
void vet_page_machines(vet_text *out, const vet_inputs *sources);
void vet_page_files(vet_text *out, const vet_inputs *sources);

// How many drivers failed before they gave a target.
size_t vet_page_count_failed_drivers(const vet_inputs *sources);

// "gpu0/vulkan", with the driver where the device has two for that backend.
void vet_page_add_target(vet_text *out, const vet_inputs_file *machine, const json_t *result);

// A heading for a machine's part of a section, unless it is the only machine.
void vet_page_add_machine_heading(vet_text *out, const vet_inputs *sources,
                                  const vet_inputs_file *machine);

// changes.c
void vet_page_comparison(vet_text *out, const vet_inputs *sources);
void vet_page_history(vet_text *out, const vet_inputs *sources);
bool vet_page_compares_one_machine(const vet_inputs *sources);

// A new array of the comparison's regressions, the worst first. Another machine may well be
// slower, so between two machines it is empty.
json_t *vet_page_regressions(const vet_inputs *sources);

// How many series of the history are long enough to show a lasting change.
size_t vet_page_count_judged_series(const vet_inputs *sources);

// health.c
void vet_page_health(vet_text *out, const vet_inputs *sources);

// A new array with each device's latest verdict of `health`, and its `machine` added.
json_t *vet_page_cards(const vet_inputs *sources);

// A new object whose keys are sentences on the devices that were too hot or have a narrow link.
json_t *vet_page_warnings(const vet_inputs *sources);

// fleet.c
void vet_page_fleet(vet_text *out, const vet_inputs *sources);

// pictures.c
void vet_page_pictures(vet_text *out, const vet_inputs *sources);
