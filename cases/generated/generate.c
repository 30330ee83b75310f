// Draws a program's mix of features, its launch, its functions and its kernel.
#include "generator.h"

enum { MAX_FUNCTIONS = 3, MAX_PARAMETERS = 3, FUNCTION_STATEMENTS = 8, KERNEL_STATEMENTS = 24 };

// Code that never runs costs as much to compile, and shows few faults.
static const double least_coverage = 0.7;
enum { MAX_NODES = 700 };

size_t vet_draw_weighted(vet_generator *generator, const unsigned *weights, size_t count) {
    unsigned total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    unsigned left = vet_draw(generator, total);
    size_t chosen = 0;
    for (; left >= weights[chosen]; chosen++)
        left -= weights[chosen];
    return chosen;
}

static unsigned draw_features(vet_generator *generator, unsigned without) {
    const unsigned of_groups = 1U << VET_FEATURE_BARRIERS | 1U << VET_FEATURE_NESTED_BARRIERS |
                               1U << VET_FEATURE_SHARED | 1U << VET_FEATURE_ATOMICS;
    unsigned features = 0;
    for (unsigned feature = 0; feature < VET_FEATURES; feature++) {
        bool is_common = feature < VET_FEATURE_SIGNED && feature != VET_FEATURE_GROUPS;
        bool wanted = !vet_one_in(generator, is_common ? 5 : 2);
        features |= (unsigned)wanted << feature;
    }
    // A driver that gets these wrong hangs, which costs the time of hundreds of programs.
    if (!vet_one_in(generator, 4) || without >> VET_FEATURE_FOR & 1)
        without |= 1U << VET_FEATURE_TRAPS;
    features &= ~without;
    return features >> VET_FEATURE_GROUPS & 1 ? features : features & ~of_groups;
}

static void draw_launch(vet_generator *generator) {
    static const unsigned group_sizes[] = {64, 64, 64, 40, 32, 24, 16, 8, 4};
    enum { SMALL_UNIFORM = 4, MAP_BATCH = 32 };
    vet_generated *program = generator->program;
    program->is_group = vet_uses(generator, VET_FEATURE_GROUPS);
    program->group_size = program->is_group ? VET_DRAW_FROM(generator, group_sizes) : MAP_BATCH;
    program->groups = 2;
    program->input_stride = vet_draw_word(generator) | 1;
    program->input_start = vet_draw_word(generator);
    program->uniforms[0] = vet_draw(generator, SMALL_UNIFORM);
    program->uniforms[1] = vet_draw_word(generator);
}

static void add_parameters(vet_generator *generator, unsigned count) {
    size_t node = vet_tree_open(generator->tree, VET_OP_PARAMETERS, VET_T_VOID, 0);
    generator->scope.count = 0;
    for (unsigned i = 0; i < count; i++) {
        // The first serves as the function's checksum.
        vet_node_type type = i == 0 ? VET_T_UINT : vet_draw_type(generator);
        vet_variable_info parameter = vet_new_variable(generator, type);
        vet_tree_add(generator->tree, VET_OP_PARAMETER, type, parameter.number);
        VET_APPEND(generator->scope, parameter);
    }
    vet_tree_close(generator->tree, node);
}

// Adds statements until about `budget` of them are written, with those inside others.
static void spend(vet_generator *generator, int budget) {
    enum { RUN = 3 };
    generator->statements_left = budget / 2 + (int)vet_draw(generator, (unsigned)budget / 2 + 1);
    while (generator->statements_left > 0)
        vet_add_statements(generator, 1 + vet_draw(generator, RUN));
}

static void add_function(vet_generator *generator, uint32_t number) {
    vet_tree *tree = generator->tree;
    generator->result = vet_draw_type(generator);
    generator->here = (vet_place_rules){.may_return = true, .depth = 1, .loops = 1};
    size_t node = vet_tree_open(tree, VET_OP_FUNCTION, generator->result, number);
    add_parameters(generator, 1 + vet_draw(generator, MAX_PARAMETERS));
    size_t body = vet_tree_open(tree, VET_OP_BLOCK, VET_T_VOID, 0);
    spend(generator, FUNCTION_STATEMENTS);
    vet_tree_close(tree, body);
    vet_add_result(generator);
    vet_tree_close(tree, node);
    VET_APPEND(generator->functions, node);
}

// The kernel's checksum comes first, and a few variables that live as long.
static void add_kernel_variables(vet_generator *generator) {
    enum { MOST = 4 };
    unsigned count = 1 + vet_draw(generator, MOST);
    for (unsigned i = 0; i < count; i++) {
        vet_node_type type = i == 0 ? VET_T_UINT : vet_draw_type(generator);
        if (i == 1 && vet_uses(generator, VET_FEATURE_ARRAYS))
            type = VET_T_ARRAY;
        vet_variable_info variable = vet_new_variable(generator, type);
        size_t node = vet_tree_open(generator->tree, VET_OP_DECLARE, type, variable.number);
        if (i == 0 && !vet_one_in(generator, 4))
            vet_tree_add_own_input(generator->tree);
        else
            vet_add_expression(generator, type, 0);
        vet_tree_close(generator->tree, node);
        VET_APPEND(generator->scope, variable);
    }
}

static void add_kernel(vet_generator *generator) {
    vet_tree *tree = generator->tree;
    bool has_barriers = vet_uses(generator, VET_FEATURE_BARRIERS);
    bool has_tile = vet_uses(generator, VET_FEATURE_SHARED);
    generator->result = VET_T_UINT;
    generator->here =
        (vet_place_rules){.in_kernel = true, .is_converged = has_barriers, .may_return = true};
    size_t node = vet_tree_open(tree, VET_OP_KERNEL, VET_T_UINT, 0);
    add_parameters(generator, 0);
    size_t body = vet_tree_open(tree, VET_OP_BLOCK, VET_T_VOID, 0);
    add_kernel_variables(generator);
    if (has_tile) {
        vet_add_own_transfer(generator, true);
        generator->here.tile = VET_TILE_OWN;
    }
    // A compiler for a CPU copies code for each way through a barrier, so such kernels are shorter.
    spend(generator, has_barriers ? KERNEL_STATEMENTS / 2 : KERNEL_STATEMENTS);
    if (has_barriers && vet_one_in(generator, 2)) {
        generator->here.is_converged = false;
        spend(generator, KERNEL_STATEMENTS / 4);
    }
    if (has_tile)
        vet_add_own_transfer(generator, false);
    for (size_t i = 1; i < generator->scope.count; i++)
        vet_add_to_checksum(generator, generator->scope.items[i]);
    vet_tree_close(tree, body);
    vet_tree_add(tree, VET_OP_VARIABLE, VET_T_UINT, vet_checksum(generator).number);
    vet_tree_close(tree, node);
}

static vet_generated attempt_program(uint64_t seed, uint64_t attempt, unsigned without) {
    static const unsigned depths[] = {1, 1, 1, 2, 2, 3};
    static const vet_op atomics[] = {VET_OP_ADD, VET_OP_ADD,     VET_OP_BIT_XOR, VET_OP_BIT_XOR,
                                     VET_OP_MIN, VET_OP_BIT_AND, VET_OP_BIT_OR,  VET_OP_MAX};
    vet_generated program = {0};
    vet_generator generator = {seed, attempt, .program = &program, .tree = &program.tree};
    generator.features = draw_features(&generator, without);
    generator.expression_depth = VET_DRAW_FROM(&generator, depths);
    generator.total_update = VET_DRAW_FROM(&generator, atomics);
    generator.tile_update = VET_DRAW_FROM(&generator, atomics);
    vet_draw_statement_weights(&generator);
    draw_launch(&generator);

    size_t root = vet_tree_open(&program.tree, VET_OP_PROGRAM, VET_T_VOID, 0);
    bool has_calls = vet_uses(&generator, VET_FEATURE_CALLS);
    uint32_t functions = has_calls ? vet_draw(&generator, MAX_FUNCTIONS + 1) : 0;
    for (uint32_t number = 0; number < functions; number++)
        add_function(&generator, number);
    add_kernel(&generator);
    vet_tree_close(&program.tree, root);
    free(generator.scope.items);
    free(generator.functions.items);
    return program;
}

vet_generated vet_generate(uint64_t seed, unsigned without) {
    for (uint64_t attempt = 0;; attempt++) {
        vet_generated program = attempt_program(seed, attempt, without);
        vet_generated_answer answer;
        vet_error refusal;
        bool is_defined = vet_generated_interpret(&program, &answer, &refusal);
        if (is_defined && answer.coverage >= least_coverage && program.tree.count <= MAX_NODES)
            return program;
        free(program.tree.items);
    }
}
