// The interpreter's state. It runs all invocations of a workgroup in step, as a GPU's subgroup
// does, with a set of those that are active. A barrier is in uniform flow if that set is whole.
#pragma once

#include "model/generated/program.h"
#include "races.h"

// A value of any type, in each invocation.
typedef struct {
    uint32_t parts[VET_MAX_PARTS][VET_GENERATED_GROUP];
} vet_lane_values;

typedef struct {
    const vet_generated *program;
    bool zeroed_input;
    unsigned group;
    vet_lanes all;
    unsigned iterations; // of all loops in this workgroup
    const char *refusal; // the first reason why the program is not defined, or NULL
    bool *reached;       // for each node of the tree

    vet_lane_values variables[VET_GENERATED_VARIABLES]; // no function calls itself
    vet_shared_word tile[VET_GENERATED_GROUP];
    vet_shared_word totals[VET_GENERATED_TOTALS];
} vet_machine;

// What each word of z starts as: no atomic operator leaves it stuck.
enum { VET_FIRST_TOTAL = 0x5a5a5a5a };

#define VET_EACH_LANE(lane, lanes)                                                                 \
    for (unsigned lane = 0; lane < VET_GENERATED_GROUP && (lanes) >> lane; lane++)                 \
        if ((lanes) >> lane & 1)

static inline void vet_machine_refuse(vet_machine *machine, const char *reason) {
    if (!machine->refusal)
        machine->refusal = reason;
}

static inline uint32_t vet_generated_input(const vet_generated *program, uint32_t index) {
    return index * program->input_stride + program->input_start;
}

// evaluate.c. Each of these changes its result only in the active invocations.
void vet_evaluate(vet_machine *machine, const vet_node *node, vet_lanes active,
                  vet_lane_values *result);
// The active invocations in which a condition holds.
vet_lanes vet_evaluate_condition(vet_machine *machine, const vet_node *node, vet_lanes active);
void vet_run_assignment(vet_machine *machine, const vet_node *node, vet_lanes active);
void vet_run_atomic(vet_machine *machine, const vet_node *node, vet_lanes active);

// interpret.c: runs a function or the kernel, whose parameters have been set.
void vet_run_function(vet_machine *machine, const vet_node *function, vet_lanes active,
                      vet_lane_values *result);

// validate.c: why a language would not compile the program, or not fix the order of its effects; or
// NULL.
const char *vet_generated_flaw(const vet_generated *program);
