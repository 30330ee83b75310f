// Adds to a plan the dispatches that combine all elements of a buffer into one.
#pragma once

#include "model/plan/plan.h"

typedef enum { VET_SUM, VET_MINIMUM, VET_MAXIMUM } vet_combine;

typedef struct {
    vet_buffer to;   // of one element
    vet_buffer from; // of the same type and any shape; vectors are combined lane by lane
    vet_combine combine;
    bool by_groups; // through shared memory, which needs VET_CAN_GROUPS; else by halving dispatches
} vet_reduction;

void vet_plan_reduce(vet_plan *plan, vet_reduction reduction);

// No element of `count` goes through more additions than this, by either way.
double vet_reduce_depth(size_t count);
