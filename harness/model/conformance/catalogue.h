// The tests by name, and what each means on a target.
#pragma once

#include "base/json.h"
#include "model/conformance/test.h"
#include "model/target.h"

typedef struct {
    const vet_family *family;
    const vet_test *test;
    char name[80]; // "math/sin"
} vet_listed_test;

typedef VET_LIST(vet_listed_test) vet_catalogue;

vet_catalogue vet_catalogue_all(void);

// Those that match one of the patterns, or all if there are none. A topic stands for its tests.
// Fails if a pattern matches nothing.
bool vet_catalogue_choose(const json_t *patterns, vet_catalogue *chosen, vet_error *error);

// Removes the tests of the thorough families. Fails if that leaves none.
bool vet_catalogue_keep_quick(vet_catalogue *tests, vet_error *error);

// `spec` and `es` are those of the target's backend.
vet_api vet_api_of(const vet_target *target, vet_spec spec, bool es);

// Whether a family's tests are among a target's at all. Those in another API's language are not,
// and so they are not even skips.
bool vet_family_is_for(const vet_family *family, const vet_api *api);

// Fails as unavailable, naming what the target or its specification lacks.
bool vet_test_applies(const vet_family *family, const vet_test *test, const vet_api *api,
                      vet_error *error);

// The specification and its section; the caller frees it.
char *vet_test_clause(const vet_listed_test *listed, const vet_api *api);
