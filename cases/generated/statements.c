// Writes statements. Most of the simple ones stir a checksum, so that the output shows the way that
// an invocation took.
#include "generator.h"

enum { MAX_DEPTH = 5, MAX_CASES = 4, CHECKSUM_FACTOR = 31 };

vet_variable_info vet_new_variable(vet_generator *generator, vet_node_type type) {
    return (vet_variable_info){generator->variables++, type};
}

static void add_variable(vet_generator *generator, vet_variable_info variable) {
    vet_tree_add(generator->tree, VET_OP_VARIABLE, variable.type, variable.number);
}

static size_t open_assignment(vet_generator *generator, vet_variable_info variable, vet_op op) {
    size_t node = vet_tree_open(generator->tree, VET_OP_ASSIGN, VET_T_VOID, op);
    add_variable(generator, variable);
    return node;
}

static void add_part_as_uint(vet_generator *generator, vet_variable_info variable, unsigned part) {
    vet_tree *tree = generator->tree;
    const vet_node_type_info *info = &vet_node_types[variable.type];
    size_t first = tree->count;
    if (info->scalar != VET_T_UINT)
        vet_tree_open(tree, VET_OP_CONVERT, VET_T_UINT, 0);
    if (info->scalar == VET_T_FLOAT)
        vet_tree_open(tree, VET_OP_CONVERT, VET_T_INT, 0);
    if (variable.type == VET_T_ARRAY)
        vet_tree_open(tree, VET_OP_ELEMENT, VET_T_UINT, 0);
    else if (info->parts > 1)
        vet_tree_open(tree, VET_OP_PART, info->scalar, part);
    size_t end = tree->count;
    add_variable(generator, variable);
    if (variable.type == VET_T_ARRAY)
        vet_tree_add(tree, VET_OP_LITERAL, VET_T_UINT, part);
    for (size_t node = first; node < end; node++)
        vet_tree_close(tree, node);
}

void vet_add_to_checksum(vet_generator *generator, vet_variable_info variable) {
    vet_tree *tree = generator->tree;
    size_t statement = open_assignment(generator, vet_checksum(generator), VET_OP_ADD);
    // The parts are summed from the left, so all the additions open before the first.
    unsigned parts = vet_node_types[variable.type].parts;
    size_t outermost = tree->count;
    for (unsigned part = 1; part < parts; part++)
        vet_tree_open(tree, VET_OP_ADD, VET_T_UINT, 0);
    add_part_as_uint(generator, variable, 0);
    for (unsigned part = 1; part < parts; part++) {
        add_part_as_uint(generator, variable, part);
        vet_tree_close(tree, outermost + parts - 1 - part);
    }
    vet_tree_close(tree, statement);
}

static void add_mark(vet_generator *generator) {
    static const vet_op compound[] = {VET_OP_ADD, VET_OP_ADD, VET_OP_BIT_XOR, VET_OP_SUBTRACT};
    vet_tree *tree = generator->tree;
    vet_variable_info checksum = vet_checksum(generator);
    bool multiplies = vet_one_in(generator, 2);
    vet_op op = multiplies ? VET_OP_NOTHING : VET_DRAW_FROM(generator, compound);
    size_t statement = open_assignment(generator, checksum, op);
    size_t sum = tree->count;
    if (multiplies) {
        vet_tree_open(tree, VET_OP_ADD, VET_T_UINT, 0);
        size_t product = vet_tree_open(tree, VET_OP_MULTIPLY, VET_T_UINT, 0);
        add_variable(generator, checksum);
        vet_tree_add_constant(tree, VET_T_UINT, CHECKSUM_FACTOR);
        vet_tree_close(tree, product);
    }
    size_t operand = tree->count;
    vet_add_expression(generator, VET_T_UINT, generator->expression_depth);
    // Subtracting the checksum from itself would wipe out all that it shows.
    if (tree->items[operand].op == VET_OP_VARIABLE && tree->items[operand].value == checksum.number)
        tree->items[operand] = (vet_node){VET_OP_LITERAL, VET_T_UINT, (uint32_t)operand, 1};
    if (multiplies)
        vet_tree_close(tree, sum);
    vet_tree_close(tree, statement);
}

static void add_declaration(vet_generator *generator) {
    bool is_array = vet_uses(generator, VET_FEATURE_ARRAYS) && vet_one_in(generator, 4);
    vet_node_type type = is_array ? VET_T_ARRAY : vet_draw_type(generator);
    vet_variable_info variable = vet_new_variable(generator, type);
    size_t node = vet_tree_open(generator->tree, VET_OP_DECLARE, type, variable.number);
    vet_add_expression(generator, type, generator->expression_depth);
    vet_tree_close(generator->tree, node);
    VET_APPEND(generator->scope, variable);
}

static void add_assignment(vet_generator *generator) {
    static const vet_op compound[] = {VET_OP_NOTHING, VET_OP_NOTHING, VET_OP_ADD, VET_OP_SUBTRACT};
    vet_tree *tree = generator->tree;
    vet_variable_info variable =
        generator->scope.items[vet_draw(generator, generator->scope.count)];
    if (variable.is_counter || variable.is_uniform ||
        variable.number == vet_checksum(generator).number) {
        add_mark(generator);
        return;
    }
    const vet_node_type_info *info = &vet_node_types[variable.type];
    bool is_array = variable.type == VET_T_ARRAY;
    bool is_part = is_array || (info->parts > 1 && vet_one_in(generator, 2));
    vet_node_type type = is_part ? info->scalar : variable.type;
    bool has_arithmetic = type != VET_T_BOOL && type != VET_T_RECORD;
    vet_op op = has_arithmetic ? VET_DRAW_FROM(generator, compound) : VET_OP_NOTHING;

    size_t statement = vet_tree_open(tree, VET_OP_ASSIGN, VET_T_VOID, op);
    size_t place = tree->count;
    if (is_array)
        vet_tree_open(tree, VET_OP_ELEMENT, type, 0);
    else if (is_part)
        vet_tree_open(tree, VET_OP_PART, type, vet_draw(generator, info->parts));
    add_variable(generator, variable);
    if (is_array)
        vet_add_expression(generator, VET_T_UINT, 0);
    vet_tree_close(tree, place);
    vet_add_expression(generator, type, generator->expression_depth);
    vet_tree_close(tree, statement);
}

void vet_add_result(vet_generator *generator) {
    if (generator->result == VET_T_UINT && !vet_one_in(generator, 8))
        add_variable(generator, vet_checksum(generator));
    else
        vet_add_expression(generator, generator->result, generator->expression_depth);
}

static bool may_continue(const vet_generator *generator) {
    return generator->here.may_continue && vet_uses(generator, VET_FEATURE_CONTINUE);
}

static bool may_break(const vet_generator *generator) {
    return generator->here.may_break && vet_uses(generator, VET_FEATURE_BREAK);
}

static bool may_return(const vet_generator *generator) {
    return generator->here.may_return && vet_uses(generator, VET_FEATURE_RETURN);
}

static bool can_jump(const vet_generator *generator) {
    return may_break(generator) || may_continue(generator) || may_return(generator);
}

static void add_jump(vet_generator *generator) {
    static const vet_op jumps[] = {VET_OP_BREAK, VET_OP_CONTINUE, VET_OP_RETURN};
    unsigned weights[] = {3 * may_break(generator), 4 * may_continue(generator),
                          may_return(generator)};
    vet_op op = jumps[vet_draw_weighted(generator, weights, VET_COUNT(weights))];
    size_t node = vet_tree_open(generator->tree, op, VET_T_VOID, 0);
    if (op == VET_OP_RETURN)
        vet_add_result(generator);
    vet_tree_close(generator->tree, node);
}

void vet_enter_branching(vet_generator *generator) {
    vet_place_rules *here = &generator->here;
    here->depth++;
    bool stays_converged = here->is_converged && vet_uses(generator, VET_FEATURE_NESTED_BARRIERS) &&
                           !vet_one_in(generator, 3);
    if (here->is_converged && !stays_converged) {
        // A jump from here would take some invocations past a barrier.
        here->is_converged = here->may_break = here->may_continue = here->may_return = false;
    }
    here->wants_uniform = stays_converged || (here->in_kernel && vet_one_in(generator, 8));
}

void vet_add_some_statements(vet_generator *generator) {
    static const unsigned counts[] = {0, 1, 1, 1, 2, 2, 3};
    generator->here.wants_uniform = false;
    unsigned count = VET_DRAW_FROM(generator, counts);
    vet_add_statements(generator, count);
    if (can_jump(generator) && vet_one_in(generator, count == 0 ? 2 : 8))
        add_jump(generator);
}

typedef enum { NO_STATEMENTS, SOME_STATEMENTS, JUMP } block_content;

static void add_block(vet_generator *generator, block_content content) {
    size_t node = vet_tree_open(generator->tree, VET_OP_BLOCK, VET_T_VOID, 0);
    generator->here.wants_uniform = false;
    if (content == JUMP && can_jump(generator)) {
        vet_add_statements(generator, vet_draw(generator, 2));
        add_jump(generator);
    } else if (content != NO_STATEMENTS) {
        vet_add_some_statements(generator);
    }
    vet_tree_close(generator->tree, node);
}

static void add_branch(vet_generator *generator, block_content first) {
    vet_place_rules outside = generator->here;
    vet_enter_branching(generator);
    size_t node = vet_tree_open(generator->tree, VET_OP_IF, VET_T_VOID, 0);
    vet_add_condition(generator);
    add_block(generator, first);
    add_block(generator, vet_one_in(generator, 3) ? SOME_STATEMENTS : NO_STATEMENTS);
    vet_tree_close(generator->tree, node);
    generator->here = outside;
}

static void add_if(vet_generator *generator) {
    add_branch(generator, SOME_STATEMENTS);
}

static void add_conditional_jump(vet_generator *generator) {
    add_branch(generator, JUMP);
}

static void add_selector(vet_generator *generator, uint32_t bound) {
    vet_tree *tree = generator->tree;
    size_t node = tree->count;
    if (vet_uses(generator, VET_FEATURE_SIGNED) && vet_one_in(generator, 4))
        vet_tree_open(tree, VET_OP_CONVERT, VET_T_INT, 0);
    if (vet_one_in(generator, 5))
        vet_add_expression(generator, VET_T_UINT, 0);
    else
        vet_add_below(generator, bound);
    vet_tree_close(tree, node);
}

static void add_case(vet_generator *generator, vet_op op, uint32_t label) {
    size_t node = vet_tree_open(generator->tree, op, VET_T_VOID, op == VET_OP_CASE ? label : 0);
    vet_add_some_statements(generator);
    vet_tree_close(generator->tree, node);
    vet_op last = VET_OP_NOTHING;
    VET_EACH_CHILD (statement, &generator->tree->items[node])
        last = statement->op;
    bool has_jumped = last == VET_OP_BREAK || last == VET_OP_CONTINUE || last == VET_OP_RETURN;
    bool falls = vet_uses(generator, VET_FEATURE_FALL_THROUGH) && vet_one_in(generator, 2);
    if (!has_jumped && !falls)
        vet_tree_add(generator->tree, VET_OP_BREAK, VET_T_VOID, 0);
    vet_tree_close(generator->tree, node);
}

static void add_switch(vet_generator *generator) {
    vet_place_rules outside = generator->here;
    vet_enter_branching(generator);
    generator->here.in_switch = generator->here.may_break = true;
    generator->here.may_continue &= vet_uses(generator, VET_FEATURE_CONTINUE_IN_SWITCH);
    uint32_t cases = 1 + vet_draw(generator, MAX_CASES);
    uint32_t bound = cases + 1;
    uint32_t first_label = vet_draw(generator, bound);
    uint32_t default_at = vet_draw(generator, cases + 2);
    size_t node = vet_tree_open(generator->tree, VET_OP_SWITCH, VET_T_VOID, 0);
    add_selector(generator, bound);
    for (uint32_t i = 0; i < cases; i++)
        add_case(generator, i == default_at ? VET_OP_DEFAULT : VET_OP_CASE,
                 (first_label + i) % bound);
    vet_tree_close(generator->tree, node);
    generator->here = outside;
}

static void add_atomic(vet_generator *generator) {
    vet_tree *tree = generator->tree;
    bool is_shared = generator->here.tile == VET_TILE_UPDATE;
    vet_op op = is_shared ? generator->tile_update : generator->total_update;
    size_t node = vet_tree_open(tree, VET_OP_ATOMIC, VET_T_VOID, op);
    size_t place = vet_tree_open(tree, is_shared ? VET_OP_TILE : VET_OP_TOTAL, VET_T_UINT, 0);
    vet_add_expression(generator, VET_T_UINT, 0);
    vet_tree_close(tree, place);
    vet_add_expression(generator, VET_T_UINT, generator->expression_depth);
    vet_tree_close(tree, node);
}

static void add_barrier(vet_generator *generator) {
    vet_tree_add(generator->tree, VET_OP_BARRIER, VET_T_VOID, 0);
}

void vet_add_own_transfer(vet_generator *generator, bool is_store) {
    vet_tree *tree = generator->tree;
    uint32_t checksum = vet_checksum(generator).number;
    size_t node =
        vet_tree_open(tree, VET_OP_ASSIGN, VET_T_VOID, is_store ? VET_OP_NOTHING : VET_OP_ADD);
    if (is_store)
        vet_add_own_slot(generator);
    vet_tree_add(tree, VET_OP_VARIABLE, VET_T_UINT, checksum);
    if (!is_store)
        vet_add_own_slot(generator);
    vet_tree_close(tree, node);
}

static void add_own_store(vet_generator *generator) {
    vet_op op = vet_one_in(generator, 2) ? VET_OP_ADD : VET_OP_NOTHING;
    size_t node = vet_tree_open(generator->tree, VET_OP_ASSIGN, VET_T_VOID, op);
    vet_add_own_slot(generator);
    vet_add_expression(generator, VET_T_UINT, generator->expression_depth);
    vet_tree_close(generator->tree, node);
}

static void add_shared_load(vet_generator *generator) {
    size_t node = open_assignment(generator, vet_checksum(generator), VET_OP_ADD);
    size_t load = vet_tree_open(generator->tree, VET_OP_TILE, VET_T_UINT, 0);
    if (vet_one_in(generator, 2))
        vet_add_neighbour(generator);
    else
        vet_add_expression(generator, VET_T_UINT, 1);
    vet_tree_close(generator->tree, load);
    vet_tree_close(generator->tree, node);
}

// Between two barriers, all invocations read any of shared memory, or all update it with atomics.
static void add_exchange(vet_generator *generator) {
    vet_place_rules outside = generator->here;
    vet_place_rules *here = &generator->here;
    bool updates = vet_uses(generator, VET_FEATURE_ATOMICS) && vet_one_in(generator, 3);
    here->may_break = here->may_continue = here->may_return = false;
    here->tile = updates ? VET_TILE_UPDATE : VET_TILE_READ;
    add_barrier(generator);
    if (updates)
        add_atomic(generator);
    else
        add_shared_load(generator);
    vet_add_statements(generator, vet_draw(generator, 2));
    add_barrier(generator);
    generator->here = outside;
    if (vet_one_in(generator, 2))
        vet_add_own_transfer(generator, true);
}

static bool can_nest(const vet_generator *generator) {
    return generator->here.depth < MAX_DEPTH && generator->statements_left > 0;
}

static bool can_loop(const vet_generator *generator) {
    return can_nest(generator) && vet_can_add_loop(generator);
}

static bool can_switch(const vet_generator *generator) {
    return can_nest(generator) &&
           (!generator->here.in_switch || vet_uses(generator, VET_FEATURE_NESTED_SWITCH));
}

static bool can_jump_conditionally(const vet_generator *generator) {
    return can_jump(generator) && generator->here.depth <= MAX_DEPTH;
}

static bool can_update(const vet_generator *generator) {
    return generator->here.in_kernel;
}

static bool can_synchronise(const vet_generator *generator) {
    return generator->here.is_converged;
}

static bool can_store_own(const vet_generator *generator) {
    return generator->here.tile == VET_TILE_OWN;
}

static bool can_exchange(const vet_generator *generator) {
    return can_synchronise(generator) && can_store_own(generator);
}

static const struct {
    void (*add)(vet_generator *generator);
    unsigned weight;
    vet_feature feature;
    bool (*fits)(const vet_generator *generator); // optional
} kinds[] = {
    {add_mark, 5, VET_ALWAYS},
    {add_assignment, 4, VET_ALWAYS},
    {add_declaration, 2, VET_ALWAYS},
    {add_if, 4, VET_ALWAYS, can_nest},
    {add_conditional_jump, 4, VET_ALWAYS, can_jump_conditionally},
    {vet_add_loop, 7, VET_ALWAYS, can_loop},
    {vet_add_trap, 1, VET_FEATURE_TRAPS, can_nest},
    {add_switch, 5, VET_FEATURE_SWITCH, can_switch},
    {add_atomic, 2, VET_FEATURE_ATOMICS, can_update},
    {add_barrier, 3, VET_FEATURE_BARRIERS, can_synchronise},
    {add_own_store, 2, VET_FEATURE_SHARED, can_store_own},
    {add_exchange, 3, VET_FEATURE_SHARED, can_exchange},
};
_Static_assert(VET_COUNT(kinds) <= VET_MAX_STATEMENT_KINDS, "each kind has a weight");

void vet_draw_statement_weights(vet_generator *generator) {
    static const unsigned factors[] = {1, 2, 2, 4};
    for (size_t i = 0; i < VET_COUNT(kinds); i++)
        generator->weights[i] = kinds[i].weight * VET_DRAW_FROM(generator, factors);
}

static void add_statement(vet_generator *generator) {
    unsigned weights[VET_COUNT(kinds)] = {0};
    for (size_t i = 0; i < VET_COUNT(kinds); i++)
        if (vet_uses(generator, kinds[i].feature) && (!kinds[i].fits || kinds[i].fits(generator)))
            weights[i] = generator->weights[i];
    generator->statements_left--;
    kinds[vet_draw_weighted(generator, weights, VET_COUNT(weights))].add(generator);
}

void vet_add_statements(vet_generator *generator, unsigned count) {
    size_t outer = generator->scope.count;
    for (unsigned i = 0; i < count; i++)
        add_statement(generator);
    // A variable that nothing reads would be compiled away.
    for (size_t i = outer; i < generator->scope.count; i++)
        vet_add_to_checksum(generator, generator->scope.items[i]);
    generator->scope.count = outer;
}
