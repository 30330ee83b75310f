// The levels of a device's memory, as the plateaus of a curve over growing working sets.
#pragma once

#include "base/json.h"

// Whether a result is a point of such a curve, which has the parameter `working_set`.
bool vet_is_curve_point(const json_t *result);

typedef struct {
    char name[8];                   // "L1", "L2" and so on, or "memory"
    double first_bytes, last_bytes; // the working sets at its ends
    double stated_bytes;            // the cache's size by hwloc or the API; 0 if none is stated
    const json_t *typical; // the result with its median rate; for memory, with the largest set
} vet_level;

typedef VET_LIST(vet_level) vet_levels;

// `points` are results of one case on one target of the document, in any order. The caller frees
// the list.
vet_levels vet_levels_find(const json_t *document, const json_t *points);
