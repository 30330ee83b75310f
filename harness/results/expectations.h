// Expectations: the failures that are known, so that only a new one fails a run.
#pragma once

#include "base/json.h"

// A new rule. `kind` is fail, crash, flake or skip, and the next three are globs.
json_t *vet_rule_new(const char *kind, const char *target, const char *name, const char *version,
                     const char *reason);

// Why a rule says not to run this result on this target, or NULL. The caller frees it.
char *vet_expectations_skip(const json_t *rules, const json_t *target, const char *name);

// Sets `expected`, `unexpected_pass` and `expectation` in each result of a document.
void vet_expectations_apply(const json_t *rules, json_t *document);

// A file with a rule for each failure of a document. The caller frees it.
char *vet_expectations_draft(const json_t *document);
