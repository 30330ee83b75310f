// How much slower each of some like devices is than the rest, and how much chance could explain.
// docs/outliers.md has the rule in words.
#pragma once

#include "base/stats.h"

#include <stdbool.h>

enum { VET_FEWEST_ALIKE = 3 };

typedef struct {
    size_t device, work; // indices; a device has at most one time for a work
    double time_s;
} vet_timing;

typedef VET_LIST(vet_timing) vet_timings;

// Natural logarithms of ratios.
typedef struct {
    size_t works; // that enough devices have a time for. The rest means nothing if there are none
    double slower;
    double chance; // the most of `slower` that the scatter of the devices could explain
    double peers;  // how many devices it was compared with, itself included; no logarithm
} vet_score;

// A score for each device, which the caller frees. It reorders the timings.
vet_score *vet_scores_find(vet_timings *timings, size_t devices);

// For a score over one case or one driver. A device has many of those, so each needs more evidence.
bool vet_part_stands_out(const vet_score *score, double threshold_percent);
