// The kinds of chart. Each decides what to show; rows.h and lines.h lay most of them out.
#pragma once

#include "report/chart/chart.h"
#include "report/chart/values.h"

// Of one machine's latest results.
void vet_chart_backends(vet_charts *charts, const vet_inputs_file *source);
void vet_chart_phases(vet_charts *charts, const vet_inputs_file *source);
void vet_chart_rooflines(vet_charts *charts, const vet_inputs_file *source);
void vet_chart_ulp(vet_charts *charts, const vet_inputs_file *source);

// Of one file's, since a line joins only what was measured together.
void vet_chart_sweeps(vet_charts *charts, const vet_inputs_file *source);
void vet_chart_stress(vet_charts *charts, const vet_inputs_file *source);

// Of several files.
void vet_chart_machines(vet_charts *charts, const vet_inputs *sources);
void vet_chart_comparison(vet_charts *charts, const vet_inputs *sources);
void vet_chart_history(vet_charts *charts, const vet_inputs *sources);

// The file whose index an entry has under `file`.
static inline const vet_inputs_file *vet_chart_file_of(const vet_inputs *sources,
                                                       const json_t *entry) {
    return &sources->files.items[(size_t)vet_json_real(entry, "file")];
}

// The file's title and when it was run.
const char *vet_chart_origin(vet_charts *charts, const vet_inputs_file *source);

// "gpu0/vulkan", with the driver where the device has two for that backend.
const char *vet_chart_target(vet_charts *charts, const vet_inputs_file *source,
                             const json_t *result);

// Names the models of the devices that these results are of.
const char *vet_chart_devices(vet_charts *charts, const vet_inputs_file *source,
                              const json_t *results);
