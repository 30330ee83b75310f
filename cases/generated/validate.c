// The rules that hold for all of a program's text, whether or not it runs. Types are not checked:
// the generator and the reducer put an expression only where its type is wanted.
#include "machine.h"

typedef struct {
    const vet_generated *program;
    const vet_node *function;
    bool in_loop, in_switch;
    bool declared[VET_GENERATED_VARIABLES];
} scope;

static size_t count_uses(const vet_node *node, uint32_t variable) {
    size_t count = 0;
    VET_EACH_NODE (inner, node)
        count += inner->op == VET_OP_VARIABLE && inner->value == variable;
    return count;
}

// C does not say when, within an expression, an increment takes effect.
static bool has_unordered_effect(const vet_node *node) {
    VET_EACH_NODE (inner, node)
        if (vet_op_is_increment(inner->op) && count_uses(node, inner[1].value) > 1)
            return true;
    return false;
}

static bool divides_by_bad_literal(const vet_node *node) {
    vet_op op = node->op == VET_OP_ASSIGN ? node->value : node->op;
    if (!vet_op_is_division(op))
        return false;
    const vet_node *divisor = vet_node_child(node, 1);
    bool is_negative = divisor->type == VET_T_INT && (int32_t)divisor->value < 0;
    return divisor->op == VET_OP_LITERAL && (divisor->value == 0 || is_negative);
}

static bool needs_group(const vet_node *node) {
    if (node->op == VET_OP_ID)
        return node->value != VET_GLOBAL_ID;
    return node->op == VET_OP_BARRIER || node->op == VET_OP_ATOMIC || node->op == VET_OP_TILE;
}

static bool needs_kernel(const vet_node *node) {
    return needs_group(node) || (node->op >= VET_OP_ID && node->op <= VET_OP_TILE);
}

static bool is_defined(const scope *here, const vet_node *call) {
    const vet_node *callee =
        vet_node_find_value(here->program->tree.items, VET_OP_FUNCTION, call->value);
    return callee && callee < here->function;
}

static const char *flaw_of_node(const scope *here, const vet_node *node) {
    bool is_full_expression = vet_op_is_expression(node->op) || node->op == VET_OP_ASSIGN;
    if (node->op == VET_OP_VARIABLE && !here->declared[node->value])
        return "a variable is not declared";
    if (node->op == VET_OP_CALL && !is_defined(here, node))
        return "a function is not defined";
    if (node->op == VET_OP_CONTINUE && !here->in_loop)
        return "a continue is in no loop";
    if (node->op == VET_OP_BREAK && !here->in_loop && !here->in_switch)
        return "a break is in no loop or switch";
    if (node->op == VET_OP_SWITCH && vet_node_children(node) < 2)
        return "a switch has no case";
    if (node->op == VET_OP_DECLARE && node->type == VET_T_ARRAY && node[1].op != VET_OP_CONSTRUCT)
        return "an array is copied";
    if (needs_kernel(node) && here->function->op != VET_OP_KERNEL)
        return "a function uses what only the kernel has";
    if (needs_group(node) && !here->program->is_group)
        return "a map kernel uses what only a group kernel has";
    if (divides_by_bad_literal(node))
        return "a divisor is zero or negative";
    if (is_full_expression && has_unordered_effect(node))
        return "a variable is used beside its own increment";
    return NULL;
}

static const char *flaw_in(scope *outer, const vet_node *node) {
    const char *flaw = flaw_of_node(outer, node);
    scope inner = *outer;
    inner.in_loop |= vet_op_is_loop(node->op);
    inner.in_switch |= node->op == VET_OP_SWITCH;
    VET_EACH_CHILD (child, node)
        flaw = flaw ? flaw : flaw_in(&inner, child);
    // A function's result is in the scope of its body.
    if (node == vet_node_child(outer->function, VET_FUNCTION_BODY))
        *outer = inner;
    if (node->op == VET_OP_DECLARE)
        outer->declared[node->value] = true;
    if (node->op == VET_OP_PARAMETERS)
        VET_EACH_CHILD (parameter, node)
            outer->declared[parameter->value] = true;
    return flaw;
}

const char *vet_generated_flaw(const vet_generated *program) {
    VET_EACH (node, program->tree) {
        bool declares = node->op == VET_OP_DECLARE || node->op == VET_OP_PARAMETER;
        if (declares && node->value >= VET_GENERATED_VARIABLES)
            return "it has too many variables";
    }
    VET_EACH_CHILD (function, program->tree.items) {
        const char *flaw = flaw_in(&(scope){program, function}, function);
        if (flaw)
            return flaw;
    }
    return NULL;
}
