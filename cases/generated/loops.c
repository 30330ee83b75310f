// Writes loops. Compilers count the trips of a loop in order to unroll it, so counters wrap, take
// large strides, multiply and shift, and are tested and stepped in every place.
#include "generator.h"

#include "arithmetic.h"

enum { MAX_NESTED_LOOPS = 3, USUAL_TRIPS = 4, MAX_TRIPS = 10, COUNTER_DRAWS = 20 };

// Where a loop tests its counter, or steps it.
typedef enum { IN_HEADER, FIRST, LAST, IN_TEST, NOWHERE } position;

typedef struct {
    vet_op op;
    position test, step;
    unsigned weight;
    bool declares; // its counter, in its header
} loop_form;

static const loop_form forms[] = {
    {VET_OP_FOR, IN_HEADER, IN_HEADER, 8, true},
    {VET_OP_FOR, IN_HEADER, IN_HEADER, 2},
    {VET_OP_FOR, FIRST, IN_HEADER, 1, true},
    {VET_OP_FOR, LAST, FIRST, 1},
    {VET_OP_WHILE, IN_HEADER, FIRST, 2},
    {VET_OP_WHILE, IN_HEADER, LAST, 2},
    {VET_OP_WHILE, IN_HEADER, IN_TEST, 2},
    {VET_OP_WHILE, FIRST, FIRST, 1},
    {VET_OP_WHILE, LAST, FIRST, 1},
    {VET_OP_DO, IN_HEADER, FIRST, 2},
    {VET_OP_DO, IN_HEADER, LAST, 1},
    {VET_OP_DO, IN_HEADER, IN_TEST, 2},
    {VET_OP_DO, NOWHERE, NOWHERE, 2}, // while (false)
};

// The loop goes on while `counter + offset COMPARE limit`.
typedef struct {
    vet_variable_info variable;
    uint32_t start, stride, offset, limit; // the bits of numbers of the variable's type
    vet_op step, compare;
    bool has_varying_start, has_varying_limit; // a small number stands in place of that
} counter;

static unsigned weight_of(const vet_generator *generator, const loop_form *form) {
    vet_feature feature = VET_FEATURE_DO;
    if (form->op != VET_OP_DO)
        feature = form->op == VET_OP_FOR ? VET_FEATURE_FOR : VET_FEATURE_WHILE;
    bool breaks = form->test == FIRST || form->test == LAST;
    bool fits = vet_uses(generator, feature) && (!breaks || vet_uses(generator, VET_FEATURE_BREAK));
    return fits ? form->weight : 0;
}

bool vet_can_add_loop(const vet_generator *generator) {
    unsigned total = 0;
    for (size_t i = 0; i < VET_COUNT(forms); i++)
        total += weight_of(generator, &forms[i]);
    return total > 0 && generator->here.loops < MAX_NESTED_LOOPS;
}

static const loop_form *draw_form(vet_generator *generator) {
    unsigned weights[VET_COUNT(forms)];
    for (size_t i = 0; i < VET_COUNT(forms); i++)
        weights[i] = weight_of(generator, &forms[i]);
    return &forms[vet_draw_weighted(generator, weights, VET_COUNT(weights))];
}

static bool ends_soon(const counter *count, const loop_form *form) {
    vet_node_type type = count->variable.type;
    uint32_t value = count->start;
    bool tests = form->op != VET_OP_DO && form->test != LAST;
    for (unsigned trip = 0; trip <= MAX_TRIPS; trip++, tests = true) {
        uint32_t tested;
        uint32_t goes_on;
        if (vet_operate(VET_OP_ADD, type, value, count->offset, &tested))
            return false;
        vet_operate(count->compare, type, tested, count->limit, &goes_on);
        if (tests && !goes_on)
            return true;
        if (vet_operate(count->step, type, value, count->stride, &value))
            return false;
    }
    return false;
}

static uint32_t draw_awkward(vet_generator *generator, vet_node_type type) {
    static const uint32_t bases[] = {0,          0,          0,          0x10000,   0x20000000,
                                     0x40000000, 0x55555555, 0x80000000, 0xc0000000};
    int near = (int)vet_draw(generator, 9) - 4;
    if (type == VET_T_FLOAT)
        return vet_float_to_bits((float)near * (vet_one_in(generator, 2) ? 1.0F : 0.25F));
    if (vet_one_in(generator, 8))
        return vet_draw_word(generator);
    uint32_t base = VET_DRAW_FROM(generator, bases);
    return base != 0 && vet_one_in(generator, 2) ? base : base + (uint32_t)near;
}

// Its limit is at or beside the value that it has after a few steps.
static counter draw_awkward_counter(vet_generator *generator, vet_node_type type) {
    static const vet_op steps[] = {
        VET_OP_ADD,      VET_OP_SUBTRACT,   VET_OP_ADD,         VET_OP_SUBTRACT, VET_OP_ADD,
        VET_OP_MULTIPLY, VET_OP_SHIFT_LEFT, VET_OP_SHIFT_RIGHT, VET_OP_DIVIDE,   VET_OP_NOTHING};
    static const vet_op comparisons[] = {VET_OP_LESS,          VET_OP_LESS_EQUAL, VET_OP_GREATER,
                                         VET_OP_GREATER_EQUAL, VET_OP_NOT_EQUAL,  VET_OP_NOT_EQUAL,
                                         VET_OP_EQUAL};
    counter count = {.variable.type = type};
    count.start = draw_awkward(generator, type);
    count.stride = draw_awkward(generator, type);
    count.step = VET_DRAW_FROM(generator, steps);
    count.compare = VET_DRAW_FROM(generator, comparisons);
    bool scales = count.step >= VET_OP_MULTIPLY;
    if (scales && type == VET_T_UINT)
        count.stride = 1 + vet_draw(generator, count.step == VET_OP_MULTIPLY ? 7 : 15);
    else if (scales)
        count.step = VET_OP_ADD;
    if (vet_one_in(generator, 6))
        count.offset = draw_awkward(generator, type);

    count.limit = count.start;
    for (unsigned trips = vet_draw(generator, 2 * USUAL_TRIPS); trips > 0; trips--)
        vet_operate(count.step, type, count.limit, count.stride, &count.limit);
    vet_operate(VET_OP_ADD, type, count.limit, count.offset, &count.limit);
    if (type != VET_T_FLOAT && vet_one_in(generator, 2))
        count.limit += vet_draw(generator, 3) - 1;
    return count;
}

static counter draw_plain_counter(vet_generator *generator, vet_node_type type,
                                  const loop_form *form) {
    counter count = {
        .variable.type = type, .stride = 1, .step = VET_OP_ADD, .compare = VET_OP_LESS};
    uint32_t trips = 1 + vet_draw(generator, USUAL_TRIPS);
    bool varies = vet_one_in(generator, 2);
    if (form->step != IN_TEST && vet_one_in(generator, 4)) {
        count.step = VET_OP_SUBTRACT;
        count.compare = vet_one_in(generator, 2) ? VET_OP_GREATER : VET_OP_NOT_EQUAL;
        count.start = trips;
        // A loop that steps before it tests would count down from 0 for a long time.
        count.has_varying_start = varies && form->op != VET_OP_DO && form->test != LAST;
    } else {
        count.limit = trips;
        count.has_varying_limit = varies;
    }
    return count;
}

static counter draw_counter(vet_generator *generator, const loop_form *form) {
    bool is_signed = vet_uses(generator, VET_FEATURE_SIGNED) && vet_one_in(generator, 3);
    vet_node_type type = is_signed ? VET_T_INT : VET_T_UINT;
    bool is_awkward = vet_uses(generator, VET_FEATURE_STRIDES) && form->step != IN_TEST &&
                      form->step != NOWHERE && vet_one_in(generator, 2);
    bool is_float = vet_uses(generator, VET_FEATURE_FLOATS) && vet_one_in(generator, 5);
    for (unsigned draw = 0; is_awkward && draw < COUNTER_DRAWS; draw++) {
        counter count = draw_awkward_counter(generator, is_float ? VET_T_FLOAT : type);
        if (ends_soon(&count, form))
            return count;
    }
    return draw_plain_counter(generator, type, form);
}

static void add_number(vet_generator *generator, const counter *count, uint32_t bits, bool varies) {
    vet_tree *tree = generator->tree;
    size_t node = tree->count;
    if (varies && count->variable.type != VET_T_UINT)
        vet_tree_open(tree, VET_OP_CONVERT, count->variable.type, 0);
    if (varies)
        vet_add_below(generator, USUAL_TRIPS);
    else
        vet_tree_add(tree, VET_OP_LITERAL, count->variable.type, bits);
    vet_tree_close(tree, node);
}

static void add_counter(vet_generator *generator, const counter *count) {
    vet_tree_add(generator->tree, VET_OP_VARIABLE, count->variable.type, count->variable.number);
}

static void add_declaration(vet_generator *generator, const counter *count) {
    const vet_variable_info *variable = &count->variable;
    size_t node = vet_tree_open(generator->tree, VET_OP_DECLARE, variable->type, variable->number);
    add_number(generator, count, count->start, count->has_varying_start);
    vet_tree_close(generator->tree, node);
}

static void add_step(vet_generator *generator, const counter *count) {
    size_t node = vet_tree_open(generator->tree, VET_OP_ASSIGN, VET_T_VOID, count->step);
    add_counter(generator, count);
    add_number(generator, count, count->stride, false);
    vet_tree_close(generator->tree, node);
}

static void add_tested(vet_generator *generator, const counter *count, const loop_form *form) {
    vet_tree *tree = generator->tree;
    size_t node = tree->count;
    vet_op increment = form->op == VET_OP_DO ? VET_OP_PRE_INCREMENT : VET_OP_POST_INCREMENT;
    if (form->step == IN_TEST || count->offset != 0)
        vet_tree_open(tree, form->step == IN_TEST ? increment : VET_OP_ADD, count->variable.type,
                      0);
    add_counter(generator, count);
    if (count->offset != 0)
        add_number(generator, count, count->offset, false);
    vet_tree_close(tree, node);
}

static void add_test(vet_generator *generator, const counter *count, const loop_form *form,
                     bool negated) {
    static const struct {
        vet_op negated, mirrored;
    } variants[VET_OPS] = {
        [VET_OP_LESS] = {VET_OP_GREATER_EQUAL, VET_OP_GREATER},
        [VET_OP_LESS_EQUAL] = {VET_OP_GREATER, VET_OP_GREATER_EQUAL},
        [VET_OP_GREATER] = {VET_OP_LESS_EQUAL, VET_OP_LESS},
        [VET_OP_GREATER_EQUAL] = {VET_OP_LESS, VET_OP_LESS_EQUAL},
        [VET_OP_EQUAL] = {VET_OP_NOT_EQUAL, VET_OP_EQUAL},
        [VET_OP_NOT_EQUAL] = {VET_OP_EQUAL, VET_OP_NOT_EQUAL},
    };
    vet_op op = negated ? variants[count->compare].negated : count->compare;
    bool mirrored = vet_one_in(generator, 6);
    size_t node =
        vet_tree_open(generator->tree, mirrored ? variants[op].mirrored : op, VET_T_BOOL, 0);
    if (!mirrored)
        add_tested(generator, count, form);
    add_number(generator, count, count->limit, count->has_varying_limit);
    if (mirrored)
        add_tested(generator, count, form);
    vet_tree_close(generator->tree, node);
}

static void add_exit(vet_generator *generator, const counter *count, const loop_form *form) {
    vet_tree *tree = generator->tree;
    generator->here.wants_uniform = count->variable.is_uniform;
    size_t node = vet_tree_open(tree, VET_OP_IF, VET_T_VOID, 0);
    add_test(generator, count, form, true);
    size_t block = vet_tree_open(tree, VET_OP_BLOCK, VET_T_VOID, 0);
    vet_tree_add(tree, VET_OP_BREAK, VET_T_VOID, 0);
    vet_tree_close(tree, block);
    vet_tree_add(tree, VET_OP_BLOCK, VET_T_VOID, 0);
    vet_tree_close(tree, node);
}

static void add_condition(vet_generator *generator, const counter *count, const loop_form *form) {
    vet_tree *tree = generator->tree;
    if (form->test == NOWHERE) {
        vet_tree_add(tree, VET_OP_LITERAL, VET_T_BOOL, false);
    } else if (form->test != IN_HEADER && form->op == VET_OP_FOR) {
        vet_tree_add(tree, VET_OP_NOTHING, VET_T_VOID, 0);
    } else if (form->test != IN_HEADER) {
        vet_tree_add(tree, VET_OP_LITERAL, VET_T_BOOL, true);
    } else if (vet_one_in(generator, 5)) {
        size_t both = vet_tree_open(tree, VET_OP_AND, VET_T_BOOL, 0);
        add_test(generator, count, form, false);
        vet_add_condition(generator);
        vet_tree_close(tree, both);
    } else {
        add_test(generator, count, form, false);
    }
}

static void add_body(vet_generator *generator, const counter *count, const loop_form *form) {
    size_t node = vet_tree_open(generator->tree, VET_OP_BLOCK, VET_T_VOID, 0);
    if (form->test == FIRST)
        add_exit(generator, count, form);
    if (form->step == FIRST)
        add_step(generator, count);
    bool has_tail = form->step == LAST || form->test == LAST;
    generator->here.loops++;
    generator->here.may_break = true;
    generator->here.may_continue = !has_tail;
    generator->here.wants_uniform = false;
    size_t outer = generator->scope.count;
    if (form->step != NOWHERE)
        VET_APPEND(generator->scope, count->variable);
    vet_add_statements(generator, 1);
    vet_add_some_statements(generator);
    generator->scope.count = outer;
    if (form->step == LAST)
        add_step(generator, count);
    if (form->test == LAST)
        add_exit(generator, count, form);
    vet_tree_close(generator->tree, node);
}

void vet_add_loop(vet_generator *generator) {
    vet_tree *tree = generator->tree;
    vet_place_rules outside = generator->here;
    vet_enter_branching(generator);
    const loop_form *form = draw_form(generator);
    counter count = draw_counter(generator, form);
    count.variable = vet_new_variable(generator, count.variable.type);
    count.variable.is_counter = true;
    count.variable.is_uniform = generator->here.wants_uniform;
    bool outlives = !form->declares && form->step != NOWHERE;
    if (outlives)
        add_declaration(generator, &count);

    size_t node = vet_tree_open(tree, form->op, VET_T_VOID, 0);
    if (form->declares)
        add_declaration(generator, &count);
    else
        vet_tree_add(tree, VET_OP_NOTHING, VET_T_VOID, 0);
    add_condition(generator, &count, form);
    if (form->step == IN_HEADER)
        add_step(generator, &count);
    else
        vet_tree_add(tree, VET_OP_NOTHING, VET_T_VOID, 0);
    add_body(generator, &count, form);
    vet_tree_close(tree, node);

    generator->here = outside;
    if (outlives && vet_one_in(generator, 2))
        vet_add_to_checksum(generator, count.variable);
}

void vet_add_trap(vet_generator *generator) {
    vet_tree *tree = generator->tree;
    size_t branch = vet_tree_open(tree, VET_OP_IF, VET_T_VOID, 0);
    size_t unlikely = vet_tree_open(tree, VET_OP_EQUAL, VET_T_BOOL, 0);
    vet_tree_add(tree, VET_OP_VARIABLE, VET_T_UINT, vet_checksum(generator).number);
    vet_tree_add(tree, VET_OP_LITERAL, VET_T_UINT, vet_draw_word(generator));
    vet_tree_close(tree, unlikely);
    size_t block = vet_tree_open(tree, VET_OP_BLOCK, VET_T_VOID, 0);
    size_t loop = vet_tree_open(tree, VET_OP_FOR, VET_T_VOID, 0);
    for (int part = 0; part < VET_LOOP_BODY; part++)
        vet_tree_add(tree, VET_OP_NOTHING, VET_T_VOID, 0);
    vet_tree_add(tree, VET_OP_BLOCK, VET_T_VOID, 0);
    vet_tree_close(tree, loop);
    vet_tree_close(tree, block);
    vet_tree_add(tree, VET_OP_BLOCK, VET_T_VOID, 0);
    vet_tree_close(tree, branch);
}
