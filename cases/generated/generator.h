// The generator's state, and the parts of it that write each kind of node.
//
// It aims at programs that are defined, and the interpreter turns the few others away. C leaves the
// order of a call's arguments open, so no statement here draws two random numbers in one
// expression.
#pragma once

#include "model/generated/program.h"

#include <assert.h>

typedef struct {
    uint32_t number;
    vet_node_type type;
    bool is_counter; // of a loop that is under way: only that loop assigns to it
    bool is_uniform; // the same in all of a workgroup's invocations
} vet_variable_info;

// What invocations may do to shared memory until the next barrier.
typedef enum { VET_TILE_NONE, VET_TILE_OWN, VET_TILE_READ, VET_TILE_UPDATE } vet_tile_use;

// What is allowed at the place that is being written.
typedef struct {
    bool in_kernel;
    bool is_converged; // the whole workgroup is here together, so a barrier may stand here
    bool may_break, may_continue, may_return;
    bool in_switch;
    bool wants_uniform; // expressions must be the same in all invocations
    unsigned depth, loops;
    vet_tile_use tile;
} vet_place_rules;

enum { VET_MAX_STATEMENT_KINDS = 16 };

typedef struct {
    uint64_t seed, attempt, draws;
    vet_generated *program;
    vet_tree *tree;

    // Each program has its own mix, since a fault often needs much of little.
    unsigned features;
    unsigned weights[VET_MAX_STATEMENT_KINDS];
    unsigned expression_depth;
    vet_op total_update, tile_update; // the atomic operators

    VET_LIST(vet_variable_info) scope; // the first is the function's checksum
    VET_LIST(size_t) functions;        // the positions of those that are finished
    uint32_t variables;
    vet_node_type result; // of the function
    int statements_left;
    vet_place_rules here;
} vet_generator;

// The variable that the statements of the present function stir.
static inline vet_variable_info vet_checksum(const vet_generator *generator) {
    return generator->scope.items[0];
}

// A number from 0 to `count` - 1.
static inline uint32_t vet_draw(vet_generator *generator, uint64_t count) {
    assert(count > 0);
    return (uint32_t)(vet_random(generator->seed, generator->attempt, generator->draws++) % count);
}

static inline uint32_t vet_draw_word(vet_generator *generator) {
    return vet_draw(generator, (uint64_t)1 << 32);
}

static inline bool vet_one_in(vet_generator *generator, unsigned count) {
    return vet_draw(generator, count) == 0;
}

#define VET_DRAW_FROM(generator, array) (array)[vet_draw(generator, VET_COUNT(array))]

// A position in an array of weights, of which one at least is not zero.
size_t vet_draw_weighted(vet_generator *generator, const unsigned *weights, size_t count);

// Stands for no feature in a table.
#define VET_ALWAYS VET_FEATURES

static inline bool vet_uses(const vet_generator *generator, vet_feature feature) {
    return feature == VET_ALWAYS || (generator->features >> feature & 1);
}

// expressions.c
vet_node_type vet_draw_type(vet_generator *generator); // any but an array
void vet_add_expression(vet_generator *generator, vet_node_type type, unsigned depth);
void vet_add_condition(vet_generator *generator);
void vet_add_below(vet_generator *generator, uint32_t bound); // a uint that varies
void vet_add_own_slot(vet_generator *generator);              // of shared memory
void vet_add_neighbour(vet_generator *generator);             // another invocation's local id

// statements.c
void vet_draw_statement_weights(vet_generator *generator);
vet_variable_info vet_new_variable(vet_generator *generator, vet_node_type type);
void vet_add_statements(vet_generator *generator, unsigned count); // to the node that is open
void vet_add_some_statements(vet_generator *generator); // a few, and perhaps a jump after them
void vet_add_to_checksum(vet_generator *generator, vet_variable_info variable);
// An assignment between the checksum and the invocation's own word of shared memory.
void vet_add_own_transfer(vet_generator *generator, bool is_store);
void vet_add_result(vet_generator *generator);
// Goes one level deeper, into a statement that branches. Restore `here` after it.
void vet_enter_branching(vet_generator *generator);

// loops.c
bool vet_can_add_loop(const vet_generator *generator);
void vet_add_loop(vet_generator *generator);
void vet_add_trap(vet_generator *generator); // an endless loop that is not entered
