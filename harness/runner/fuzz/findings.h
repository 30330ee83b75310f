// Failing programs as Lua cases in a folder, and as results in the document. Each function that
// changes one writes the case before the document names it, and removes a case only afterwards.
#pragma once

#include "model/generated/program.h"
#include "model/outcome.h"
#include "runner/fuzz/fuzz.h"
#include "runner/queue.h"

enum { VET_MAX_FINDINGS = 100 }; // on one target

typedef struct {
    const vet_generated *program;
    const vet_outcome *outcome;
    uint64_t seed; // of the program that it was reduced from
    bool flaky;
    double reduce_s;
} vet_failure;

typedef struct {
    json_t *result; // borrowed from the document
    vet_generated program;
} vet_finding;

// Those of one target.
typedef struct {
    const vet_selection *selection;
    const vet_fuzz_desc *desc;
    const vet_target *target;
    vet_store *store;
    VET_LIST(vet_finding) found; // in this run; a resumed document may have more
} vet_findings;

// Keeps a failure that is not yet reduced, in place of an earlier draft of its seed.
bool vet_findings_draft(vet_findings *findings, const vet_failure *failure, vet_error *error);

// For a seed that has passed: if a resumed document has a draft of it, that is now flaky. True if
// so.
bool vet_findings_doubt(vet_findings *findings, uint64_t seed);

// Removes the draft of a seed that was not to blame.
bool vet_findings_withdraw(vet_findings *findings, uint64_t seed, vet_error *error);

// Keeps a failure for good, in place of its draft. Of those with one shape, the shortest stays.
bool vet_findings_add(vet_findings *findings, const vet_failure *failure, vet_error *error);

// A new result on the target, which is in the document. Borrowed.
json_t *vet_findings_put_result(vet_findings *findings, const char *name,
                                const vet_outcome *outcome);

void vet_findings_clear(vet_findings *findings);

// The reason of a rule that skips `fuzz` on a target, or NULL. The caller frees it.
char *vet_findings_why_skipped(const vet_findings *findings, const vet_target *target);

// elsewhere.c: notes in the finding's result how each other chosen target does on its program.
bool vet_finding_try_elsewhere(const vet_findings *findings, vet_finding *finding, vet_queue *queue,
                               vet_error *error);
