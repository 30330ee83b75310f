// The machines that stand out among their peers. docs/outliers.md describes the answer.
#pragma once

#include "results/analysis/machines.h"

// Adds to the machines' `outliers`, and returns a new object. A threshold of 0 is the usual one.
json_t *vet_outliers_find(json_t *fleet, double threshold_percent);

// The same for files and folders, with the files that could not be read under `skipped`.
json_t *vet_outliers_of_files(const json_t *paths, double threshold_percent, vet_error *error);

// "gpu0, gpu3" for an outlier, and "3 of 40 machines stand out" for an answer. Both are new texts.
char *vet_outlier_devices(const json_t *outlier);
char *vet_outliers_headline(const json_t *answer);
