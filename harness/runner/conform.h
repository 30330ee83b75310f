// Runs conformance tests on a selection's targets. Tests share workers, and a failure is run again
// in a fresh one.
#pragma once

#include "model/conformance/catalogue.h"
#include "results/store.h"
#include "runner/select/selection.h"

// One test on one target.
typedef struct {
    const vet_target *target;
    const vet_listed_test *listed;
    char *clause;
    char *skip;     // why it cannot run, or NULL
    json_t *result; // NULL until it has run; `unconfirmed` while a failure waits to run again
} vet_planned_test;

typedef VET_LIST(vet_planned_test) vet_conformance_tests;

// Every result that the run will have, in order. `rules` are expectations.
vet_conformance_tests vet_conformance_plan(const vet_selection *selection,
                                           const vet_catalogue *tests, const json_t *rules);
void vet_conformance_clear(vet_conformance_tests *planned);

// A new object, with what names the test's result before it has run.
json_t *vet_conformance_head(const vet_planned_test *test);

// A command that runs the test alone. The caller frees it.
char *vet_conformance_command(const vet_selection *selection, const vet_planned_test *test);

// As vet_benchmark_run. The document is saved every few seconds.
bool vet_conformance_run(const vet_selection *selection, vet_conformance_tests planned,
                         vet_store *store, vet_error *error);
