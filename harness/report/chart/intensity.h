// The arithmetic intensity of the workloads whose operations and bytes follow from their settings.
#pragma once

#include "base/json.h"

// For each unit of a result's rate. The bytes are the least that must cross the memory bus.
typedef struct {
    const char *type; // "f32" or "f64"; NULL if the work is not counted
    double operations, bytes;
} vet_intensity;

vet_intensity vet_intensity_of(const json_t *result);
