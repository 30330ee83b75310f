// Writes expressions. Most are tiny, since compilers go wrong in control flow far more often.
#include "generator.h"

#include "arithmetic.h"

static const uint32_t edges[] = {31,         32,         255,        256,        0xffff,    0x10000,
                                 0x55555555, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
static const vet_op comparisons[] = {VET_OP_LESS,          VET_OP_LESS_EQUAL, VET_OP_GREATER,
                                     VET_OP_GREATER_EQUAL, VET_OP_EQUAL,      VET_OP_NOT_EQUAL};
enum { SMALL = 8 }; // most numbers are below this, so that comparisons go both ways

static const struct {
    vet_node_type type;
    vet_feature features[2];
    unsigned weight;
} type_mix[] = {
    {VET_T_UINT, {VET_ALWAYS, VET_ALWAYS}, 12},
    {VET_T_BOOL, {VET_ALWAYS, VET_ALWAYS}, 3},
    {VET_T_INT, {VET_FEATURE_SIGNED, VET_ALWAYS}, 4},
    {VET_T_FLOAT, {VET_FEATURE_FLOATS, VET_ALWAYS}, 4},
    {VET_T_UVEC2, {VET_FEATURE_VECTORS, VET_ALWAYS}, 2},
    {VET_T_UVEC4, {VET_FEATURE_VECTORS, VET_ALWAYS}, 2},
    {VET_T_IVEC3, {VET_FEATURE_VECTORS, VET_FEATURE_SIGNED}, 2},
    {VET_T_VEC4, {VET_FEATURE_VECTORS, VET_FEATURE_FLOATS}, 2},
    {VET_T_RECORD, {VET_FEATURE_STRUCTS, VET_ALWAYS}, 4},
};

vet_node_type vet_draw_type(vet_generator *generator) {
    unsigned weights[VET_COUNT(type_mix)] = {0};
    for (size_t i = 0; i < VET_COUNT(type_mix); i++)
        if (vet_uses(generator, type_mix[i].features[0]) &&
            vet_uses(generator, type_mix[i].features[1]))
            weights[i] = type_mix[i].weight;
    return type_mix[vet_draw_weighted(generator, weights, VET_COUNT(weights))].type;
}

static bool suits(const vet_generator *generator, const vet_variable_info *variable) {
    return variable->is_uniform || !generator->here.wants_uniform;
}

// One of this type that is in scope, or NULL.
static const vet_variable_info *draw_variable(vet_generator *generator, vet_node_type type) {
    const vet_variable_info *chosen = NULL;
    unsigned seen = 0;
    VET_EACH (variable, generator->scope)
        if (variable->type == type && suits(generator, variable) && vet_one_in(generator, ++seen))
            chosen = variable;
    return chosen;
}

static bool add_variable(vet_generator *generator, vet_node_type type) {
    const vet_variable_info *variable = draw_variable(generator, type);
    if (variable)
        vet_tree_add(generator->tree, VET_OP_VARIABLE, type, variable->number);
    return variable;
}

static void add_literal(vet_generator *generator, vet_node_type type) {
    uint32_t bits = vet_draw(generator, type == VET_T_BOOL ? 2 : SMALL);
    if (type == VET_T_UINT && vet_one_in(generator, 4))
        bits =
            vet_one_in(generator, 2) ? VET_DRAW_FROM(generator, edges) : vet_draw_word(generator);
    else if (type == VET_T_INT && vet_one_in(generator, 3))
        bits = 0 - bits;
    else if (type == VET_T_FLOAT)
        bits = vet_float_to_bits((float)((int)vet_draw(generator, 3 * SMALL) - SMALL) / 2);
    vet_tree_add(generator->tree, VET_OP_LITERAL, type, bits);
}

static void add_around_id(vet_generator *generator, vet_op op, vet_id id) {
    size_t node = vet_tree_open(generator->tree, op, VET_T_UINT, 0);
    vet_tree_add(generator->tree, VET_OP_ID, VET_T_INT, id);
    vet_tree_close(generator->tree, node);
}

void vet_add_own_slot(vet_generator *generator) {
    add_around_id(generator, VET_OP_TILE, VET_LOCAL_ID);
}

void vet_add_neighbour(vet_generator *generator) {
    vet_op op = vet_one_in(generator, 2) ? VET_OP_BIT_XOR : VET_OP_ADD;
    size_t node = vet_tree_open(generator->tree, op, VET_T_UINT, 0);
    add_around_id(generator, VET_OP_CONVERT, VET_LOCAL_ID);
    uint32_t distance = 1 + vet_draw(generator, generator->program->group_size - 1);
    vet_tree_add(generator->tree, VET_OP_LITERAL, VET_T_UINT, distance);
    vet_tree_close(generator->tree, node);
}

// A uint that only the kernel has, and no compiler knows.
static void add_outside_value(vet_generator *generator) {
    bool is_group = generator->program->is_group;
    if (generator->here.wants_uniform || vet_one_in(generator, 4)) {
        if (is_group && vet_one_in(generator, 3))
            add_around_id(generator, VET_OP_CONVERT, VET_GROUP_ID);
        else
            vet_tree_add(generator->tree, VET_OP_UNIFORM, VET_T_UINT,
                         vet_draw(generator, VET_GENERATED_UNIFORMS));
    } else if (vet_one_in(generator, 2)) {
        add_around_id(generator, VET_OP_INPUT, VET_GLOBAL_ID);
    } else if (generator->here.tile == VET_TILE_OWN && vet_one_in(generator, 2)) {
        vet_add_own_slot(generator);
    } else {
        add_around_id(generator, VET_OP_CONVERT, is_group ? VET_LOCAL_ID : VET_GLOBAL_ID);
    }
}

// A uint that is no literal, if there is any.
static void add_varying(vet_generator *generator) {
    bool in_kernel = generator->here.in_kernel;
    bool looks_outside = in_kernel && vet_one_in(generator, 3);
    if (!looks_outside && add_variable(generator, VET_T_UINT))
        return;
    if (in_kernel)
        add_outside_value(generator);
    else
        add_literal(generator, VET_T_UINT);
}

void vet_add_below(vet_generator *generator, uint32_t bound) {
    bool masks = (bound & (bound - 1)) == 0;
    vet_op op = masks ? VET_OP_BIT_AND : VET_OP_REMAINDER;
    size_t node = vet_tree_open(generator->tree, op, VET_T_UINT, 0);
    if (vet_one_in(generator, 4))
        vet_add_expression(generator, VET_T_UINT, 1);
    else
        add_varying(generator);
    vet_tree_add(generator->tree, VET_OP_LITERAL, VET_T_UINT, masks ? bound - 1 : bound);
    vet_tree_close(generator->tree, node);
}

static void add_small(vet_generator *generator, vet_node_type type) {
    size_t node = vet_tree_open(generator->tree, VET_OP_CONVERT, type, 0);
    vet_add_below(generator, SMALL);
    vet_tree_close(generator->tree, node);
}

// A comparison of a small number with a constant, which neighbouring invocations answer
// differently.
static void add_small_test(vet_generator *generator) {
    static const uint32_t bounds[] = {2, 2, 3, 4, 4, SMALL};
    uint32_t bound = VET_DRAW_FROM(generator, bounds);
    vet_op op = VET_DRAW_FROM(generator, comparisons);
    size_t node = vet_tree_open(generator->tree, op, VET_T_BOOL, 0);
    if (!vet_one_in(generator, 5) || !add_variable(generator, VET_T_UINT))
        vet_add_below(generator, bound);
    // The constant is one for which the test can go both ways.
    bool is_equality = op == VET_OP_EQUAL || op == VET_OP_NOT_EQUAL;
    uint32_t constant = vet_draw(generator, is_equality ? bound : bound - 1);
    constant += op == VET_OP_LESS || op == VET_OP_GREATER_EQUAL;
    vet_tree_add(generator->tree, VET_OP_LITERAL, VET_T_UINT, constant);
    vet_tree_close(generator->tree, node);
}

static void add_construct(vet_generator *generator, vet_node_type type) {
    size_t node = vet_tree_open(generator->tree, VET_OP_CONSTRUCT, type, 0);
    for (unsigned part = 0; part < vet_node_types[type].parts; part++)
        vet_add_expression(generator, vet_node_types[type].scalar, 0);
    vet_tree_close(generator->tree, node);
}

// Part of a vector, struct or array that is in scope.
static bool add_part(vet_generator *generator, vet_node_type scalar) {
    vet_node_type whole = VET_T_UVEC2 + vet_draw(generator, VET_NODE_TYPES - VET_T_UVEC2);
    const vet_variable_info *variable = draw_variable(generator, whole);
    if (!variable || vet_node_types[whole].scalar != scalar)
        return false;
    bool is_array = whole == VET_T_ARRAY;
    uint32_t part = is_array ? 0 : vet_draw(generator, vet_node_types[whole].parts);
    size_t node =
        vet_tree_open(generator->tree, is_array ? VET_OP_ELEMENT : VET_OP_PART, scalar, part);
    vet_tree_add(generator->tree, VET_OP_VARIABLE, whole, variable->number);
    if (is_array)
        vet_add_expression(generator, VET_T_UINT, 0);
    vet_tree_close(generator->tree, node);
    return true;
}

static void add_leaf(vet_generator *generator, vet_node_type type) {
    if (vet_node_types[type].parts > 1) {
        if (type == VET_T_ARRAY || vet_one_in(generator, 4) || !add_variable(generator, type))
            add_construct(generator, type);
    } else if (vet_one_in(generator, type == VET_T_BOOL ? 16 : 3)) {
        add_literal(generator, type);
    } else if (add_part(generator, type)) {
        return;
    } else if (type == VET_T_UINT) {
        add_varying(generator);
    } else if (vet_one_in(generator, 2) || !add_variable(generator, type)) {
        if (type == VET_T_BOOL)
            add_small_test(generator);
        else
            add_small(generator, type);
    }
}

static bool add_call(vet_generator *generator, vet_node_type type, unsigned depth) {
    vet_tree *tree = generator->tree;
    size_t callee = 0;
    unsigned seen = 0;
    VET_EACH (position, generator->functions)
        if (tree->items[*position].type == type && vet_one_in(generator, ++seen))
            callee = *position;
    if (seen == 0)
        return false;
    size_t node = vet_tree_open(tree, VET_OP_CALL, type, tree->items[callee].value);
    // The tree may move as it grows, so the parameters are found by their positions.
    for (size_t at = callee + 2; tree->items[at].op == VET_OP_PARAMETER; at++)
        vet_add_expression(generator, tree->items[at].type, depth);
    vet_tree_close(tree, node);
    return true;
}

static vet_op draw_operator(vet_generator *generator, vet_node_type type) {
    static const vet_op of_uints[] = {
        VET_OP_ADD,        VET_OP_ADD,         VET_OP_SUBTRACT, VET_OP_MULTIPLY,  VET_OP_BIT_AND,
        VET_OP_BIT_OR,     VET_OP_BIT_XOR,     VET_OP_MIN,      VET_OP_MAX,       VET_OP_COMPLEMENT,
        VET_OP_SHIFT_LEFT, VET_OP_SHIFT_RIGHT, VET_OP_DIVIDE,   VET_OP_REMAINDER,
    };
    static const vet_op of_ints[] = {
        VET_OP_ADD, VET_OP_SUBTRACT, VET_OP_MULTIPLY, VET_OP_BIT_AND, VET_OP_BIT_XOR,
        VET_OP_MIN, VET_OP_MAX,      VET_OP_NEGATE,   VET_OP_ABS,     VET_OP_SHIFT_RIGHT,
    };
    static const vet_op of_floats[] = {VET_OP_ADD, VET_OP_SUBTRACT, VET_OP_MULTIPLY, VET_OP_MIN,
                                       VET_OP_MAX, VET_OP_NEGATE,   VET_OP_ABS,      VET_OP_FLOOR};
    static const vet_op of_bools[] = {VET_OP_AND, VET_OP_AND, VET_OP_OR, VET_OP_OR, VET_OP_NOT};
    const vet_node_type_info *info = &vet_node_types[type];
    vet_op op;
    if (info->scalar == VET_T_UINT)
        op = VET_DRAW_FROM(generator, of_uints);
    else if (info->scalar == VET_T_INT)
        op = VET_DRAW_FROM(generator, of_ints);
    else if (info->scalar == VET_T_FLOAT)
        op = VET_DRAW_FROM(generator, of_floats);
    else
        op = VET_DRAW_FROM(generator, of_bools);
    bool is_for_scalars = vet_op_is_shift(op) || vet_op_is_division(op);
    return info->parts > 1 && is_for_scalars ? VET_OP_ADD : op;
}

static void add_operation(vet_generator *generator, vet_node_type type, unsigned depth) {
    vet_tree *tree = generator->tree;
    vet_op op = draw_operator(generator, type);
    size_t node = vet_tree_open(tree, op, type, 0);
    vet_add_expression(generator, type, depth);
    size_t right = tree->count;
    bool shifts = vet_op_is_shift(op);
    if (op == VET_OP_MULTIPLY && vet_node_types[type].scalar == VET_T_FLOAT)
        vet_tree_add_constant(tree, type, (int)vet_draw(generator, 4) - 1); // it stays exact
    else if (vet_op_is_binary(op))
        vet_add_expression(generator, shifts ? VET_T_UINT : type, depth);
    bool divides = vet_op_is_division(op);
    if (divides && tree->items[right].op == VET_OP_LITERAL && tree->items[right].value == 0)
        tree->items[right].value = 1;
    vet_tree_close(tree, node);
}

static void add_select(vet_generator *generator, vet_node_type type, unsigned depth) {
    size_t node = vet_tree_open(generator->tree, VET_OP_SELECT, type, 0);
    vet_add_expression(generator, VET_T_BOOL, depth);
    vet_add_expression(generator, type, depth);
    vet_add_expression(generator, type, depth);
    vet_tree_close(generator->tree, node);
}

static void add_comparison(vet_generator *generator, unsigned depth) {
    vet_node_type type = vet_node_types[vet_draw_type(generator)].scalar;
    type = type == VET_T_BOOL ? VET_T_UINT : type;
    vet_op op = VET_DRAW_FROM(generator, comparisons);
    size_t node = vet_tree_open(generator->tree, op, VET_T_BOOL, 0);
    vet_add_expression(generator, type, depth);
    vet_add_expression(generator, type, depth);
    vet_tree_close(generator->tree, node);
}

// An int or a uint from a value of another type. False if the type that it draws gives none.
static bool add_conversion(vet_generator *generator, vet_node_type to, unsigned depth) {
    vet_node_type from = vet_draw_type(generator);
    const vet_node_type_info *info = &vet_node_types[from];
    bool takes_part = info->parts > 1 && info->scalar == to;
    // Only an int holds every float that occurs.
    bool converts = to == VET_T_INT ? from == VET_T_FLOAT : from == VET_T_INT || from == VET_T_BOOL;
    if (!takes_part && !converts)
        return false;
    uint32_t part = takes_part ? vet_draw(generator, info->parts) : 0;
    size_t node =
        vet_tree_open(generator->tree, takes_part ? VET_OP_PART : VET_OP_CONVERT, to, part);
    vet_add_expression(generator, from, depth);
    vet_tree_close(generator->tree, node);
    return true;
}

// A load from any element of the input, or of shared memory while all may read that.
static bool add_gather(vet_generator *generator, unsigned depth) {
    if (!generator->here.in_kernel)
        return false;
    vet_op op = generator->here.tile == VET_TILE_READ ? VET_OP_TILE : VET_OP_INPUT;
    size_t node = vet_tree_open(generator->tree, op, VET_T_UINT, 0);
    vet_add_expression(generator, VET_T_UINT, depth);
    vet_tree_close(generator->tree, node);
    return true;
}

// False if it has written nothing.
static bool add_compound(vet_generator *generator, vet_node_type type, unsigned depth) {
    if (vet_one_in(generator, 3) && add_call(generator, type, depth))
        return true;
    if (type == VET_T_RECORD || type == VET_T_ARRAY)
        return false;
    bool is_integer = type == VET_T_UINT || type == VET_T_INT;
    if (is_integer && vet_one_in(generator, 3) && add_conversion(generator, type, depth))
        return true;
    if (type == VET_T_UINT && vet_one_in(generator, 8) && add_gather(generator, depth))
        return true;
    if (type == VET_T_BOOL && vet_one_in(generator, 2))
        add_comparison(generator, depth);
    else if (vet_one_in(generator, 8))
        add_select(generator, type, depth);
    else
        add_operation(generator, type, depth);
    return true;
}

void vet_add_expression(vet_generator *generator, vet_node_type type, unsigned depth) {
    if (depth == 0 || vet_one_in(generator, 3) || !add_compound(generator, type, depth - 1))
        add_leaf(generator, type);
}

void vet_add_condition(vet_generator *generator) {
    unsigned depth = vet_one_in(generator, 2) ? generator->expression_depth : 0;
    vet_add_expression(generator, VET_T_BOOL, depth);
}
