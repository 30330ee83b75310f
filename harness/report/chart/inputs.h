// The result files behind a set of charts or a report, and what the analyses make of them.
#pragma once

#include "base/json.h"

enum { VET_MAX_INPUTS = 1000, VET_MAX_SIDE_BY_SIDE = 6, VET_MOST_IN_FULL = 6 };

typedef struct {
    size_t index; // among the files, or the machines
    char *path;
    const char *machine, *label, *started; // from the document
    char *title; // the machine and the label; the start too, if another file has the same
    json_t *document;
    json_t *results; // the document's, and with the status "unfinished" those that it only planned
    json_t *latest;  // those of `results` that no later file of the same machine has again
    bool side_by_side; // one of the few that are drawn against each other
    bool brief;        // of a large fleet, and without charts and tables of its own
} vet_inputs_file;

typedef struct {
    VET_LIST(vet_inputs_file) files; // oldest first; two that were named keep their order

    // Each machine once, the latest first, with the `latest` results of all its files. Its document
    // has only `machine`, `devices`, `targets` and `missing`, and it has no `path` or `results`.
    VET_LIST(vet_inputs_file) machines;

    json_t *skipped; // why each file in a folder was passed over

    // The last file against an earlier one, if there is one with a result of the same name.
    json_t *comparison;
    const vet_inputs_file *base, *new;

    json_t *history; // NULL unless a machine has three files
    json_t *fleet;   // the outliers; NULL until they are asked for, and under three machines
} vet_inputs;

// `paths` names files and folders. Clear the sources, whatever the outcome.
bool vet_inputs_read(vet_inputs *sources, const json_t *paths, vet_error *error);
void vet_inputs_clear(vet_inputs *sources);

// merged.c: sets `machines`, as the last step of reading.
void vet_inputs_merge(vet_inputs *sources);

// Sets `fleet`, and the `brief` of each file and machine.
void vet_inputs_find_fleet(vet_inputs *sources);

// Forgets a comparison that nobody asked for: among three files or more, that of two which mostly
// hold different work, if it found no change.
void vet_inputs_drop_incidental_comparison(vet_inputs *sources);

// The model of a result's device, or else its id.
const char *vet_inputs_model(const vet_inputs_file *source, const json_t *result);

// False if later files have taken the place of all its results.
static inline bool vet_inputs_is_current(const vet_inputs_file *file) {
    return json_array_size(file->latest) > 0 || json_array_size(file->results) == 0;
}

static inline bool vet_is_benchmark(const json_t *result) {
    return !vet_json_is(result, "kind", "conformance");
}

// Whether an entry of the comparison is of a result that only one of the runs was asked for.
static inline bool vet_is_on_one_side(const json_t *entry) {
    return vet_json_is(entry, "verdict", "added") || vet_json_is(entry, "verdict", "removed");
}

static inline bool vet_is_improvement(const json_t *entry) {
    return vet_json_is(entry, "verdict", "faster") || vet_json_is(entry, "verdict", "fixed");
}
