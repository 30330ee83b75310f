// The interpreter's expressions and assignments.
#include "machine.h"

#include "arithmetic.h"

enum { MAX_ARGUMENTS = 4 };

static void copy_values(vet_node_type type, vet_lanes active, const vet_lane_values *from,
                        vet_lane_values *to) {
    for (unsigned part = 0; part < vet_node_types[type].parts; part++)
        VET_EACH_LANE (lane, active)
            to->parts[part][lane] = from->parts[part][lane];
}

vet_lanes vet_evaluate_condition(vet_machine *machine, const vet_node *node, vet_lanes active) {
    if (node->op == VET_OP_NOTHING)
        return active;
    vet_lane_values truth = {0};
    vet_evaluate(machine, node, active, &truth);
    vet_lanes holds = 0;
    VET_EACH_LANE (lane, active)
        holds |= (vet_lanes)(truth.parts[0][lane] != 0) << lane;
    return holds;
}

// `left` becomes `left OP right`, part by part. `right` is NULL if the operator takes one operand.
static void combine(vet_machine *machine, vet_op op, vet_node_type type, vet_lanes active,
                    vet_lane_values *left, const vet_node *right) {
    vet_lane_values operand = {0};
    uint32_t forced_bits = 0;
    if (right) {
        vet_evaluate(machine, right, active, &operand);
        bool divides = vet_op_is_division(op);
        forced_bits = divides && right->op != VET_OP_LITERAL;
    }
    const vet_node_type_info *info = &vet_node_types[type];
    for (unsigned part = 0; part < info->parts; part++) {
        VET_EACH_LANE (lane, active) {
            uint32_t *bits = &left->parts[part][lane];
            uint32_t other = operand.parts[part][lane] | forced_bits;
            vet_machine_refuse(machine, vet_operate(op, info->scalar, *bits, other, bits));
        }
    }
}

static void call(vet_machine *machine, const vet_node *node, vet_lanes active,
                 vet_lane_values *result) {
    const vet_node *function =
        vet_node_find_value(machine->program->tree.items, VET_OP_FUNCTION, node->value);
    // An argument may call the same function, so no parameter is set until all are known.
    vet_lane_values arguments[MAX_ARGUMENTS] = {0};
    size_t count = 0;
    VET_EACH_CHILD (argument, node)
        vet_evaluate(machine, argument, active, &arguments[count++]);
    count = 0;
    VET_EACH_CHILD (parameter, vet_node_child(function, VET_FUNCTION_PARAMETERS))
        machine->variables[parameter->value] = arguments[count++];
    vet_run_function(machine, function, active, result);
}

// The node's one child is an index, which is known.
static uint32_t load(vet_machine *machine, const vet_node *node, unsigned lane, uint32_t index) {
    const vet_generated *program = machine->program;
    if (node->op == VET_OP_INPUT && machine->zeroed_input)
        return 0;
    if (node->op == VET_OP_INPUT)
        return vet_generated_input(program, index % VET_GENERATED_ELEMENTS);
    uint32_t bits = 0;
    vet_shared_word *word = &machine->tile[index % program->group_size];
    vet_machine_refuse(machine, vet_word_read(word, lane, &bits));
    return bits;
}

static uint32_t id_of(const vet_machine *machine, vet_id id, unsigned lane) {
    if (id == VET_GLOBAL_ID)
        return machine->group * machine->program->group_size + lane;
    return id == VET_LOCAL_ID ? lane : machine->group;
}

static uint32_t increment(vet_machine *machine, const vet_node *node, unsigned lane) {
    uint32_t *counter = &machine->variables[node[1].value].parts[0][lane];
    uint32_t before = *counter;
    vet_machine_refuse(machine, vet_operate(VET_OP_ADD, node->type, before, 1, counter));
    return node->op == VET_OP_POST_INCREMENT ? before : *counter;
}

// The value in one invocation of a scalar whose last child, if it has any, is `last`.
static uint32_t scalar_of(vet_machine *machine, const vet_node *node, unsigned lane,
                          const vet_lane_values *last) {
    uint32_t operand = last->parts[0][lane];
    switch (node->op) {
    case VET_OP_LITERAL: return node->value;
    case VET_OP_ID: return id_of(machine, node->value, lane);
    case VET_OP_UNIFORM: return machine->program->uniforms[node->value];
    case VET_OP_PART: return last->parts[node->value][lane];
    case VET_OP_ELEMENT:
        return machine->variables[node[1].value].parts[operand % VET_MAX_PARTS][lane];
    case VET_OP_CONVERT:
        vet_machine_refuse(machine, vet_convert(node->type, node[1].type, operand, &operand));
        return operand;
    case VET_OP_PRE_INCREMENT:
    case VET_OP_POST_INCREMENT: return increment(machine, node, lane);
    default: return load(machine, node, lane, operand);
    }
}

static void evaluate_scalar(vet_machine *machine, const vet_node *node, vet_lanes active,
                            vet_lane_values *result) {
    vet_lane_values last = {0};
    if (node->size > 1)
        vet_evaluate(machine, vet_node_child(node, vet_node_children(node) - 1), active, &last);
    VET_EACH_LANE (lane, active)
        result->parts[0][lane] = scalar_of(machine, node, lane, &last);
}

static void construct(vet_machine *machine, const vet_node *node, vet_lanes active,
                      vet_lane_values *result) {
    size_t part = 0;
    VET_EACH_CHILD (child, node) {
        vet_lane_values scalar = {0};
        vet_evaluate(machine, child, active, &scalar);
        VET_EACH_LANE (lane, active)
            result->parts[part][lane] = scalar.parts[0][lane];
        part++;
    }
}

// The right operand is evaluated only where the left one does not decide.
static void short_circuit(vet_machine *machine, const vet_node *node, vet_lanes active,
                          vet_lane_values *result) {
    vet_lanes left = vet_evaluate_condition(machine, node + 1, active);
    VET_EACH_LANE (lane, active)
        result->parts[0][lane] = left >> lane & 1;
    vet_lanes undecided = node->op == VET_OP_AND ? left : active & ~left;
    vet_evaluate(machine, vet_node_child(node, 1), undecided, result);
}

void vet_evaluate(vet_machine *machine, const vet_node *node, vet_lanes active,
                  vet_lane_values *result) {
    if (!active || machine->refusal)
        return;
    if (node->op == VET_OP_VARIABLE) {
        copy_values(node->type, active, &machine->variables[node->value], result);
    } else if (node->op == VET_OP_CONSTRUCT) {
        construct(machine, node, active, result);
    } else if (node->op == VET_OP_CALL) {
        call(machine, node, active, result);
    } else if (node->op == VET_OP_SELECT) {
        vet_lanes chosen = vet_evaluate_condition(machine, node + 1, active);
        vet_evaluate(machine, vet_node_child(node, 1), chosen, result);
        vet_evaluate(machine, vet_node_child(node, 2), active & ~chosen, result);
    } else if (node->op == VET_OP_AND || node->op == VET_OP_OR) {
        short_circuit(machine, node, active, result);
    } else if (node->op >= VET_OP_NEGATE) {
        const vet_node *right = vet_op_is_binary(node->op) ? vet_node_child(node, 1) : NULL;
        vet_evaluate(machine, node + 1, active, result);
        combine(machine, node->op, node[1].type, active, result, right);
    } else {
        evaluate_scalar(machine, node, active, result);
    }
}

static void store_scalar(vet_machine *machine, const vet_node *place, vet_lanes active,
                         const vet_lane_values *value) {
    vet_lane_values index = {0};
    if (place->op != VET_OP_PART)
        vet_evaluate(machine, vet_node_child(place, place->op == VET_OP_ELEMENT), active, &index);
    VET_EACH_LANE (lane, active) {
        uint32_t at = place->op == VET_OP_PART ? place->value : index.parts[0][lane];
        uint32_t bits = value->parts[0][lane];
        if (place->op == VET_OP_TILE) {
            vet_shared_word *word = &machine->tile[at % machine->program->group_size];
            vet_machine_refuse(machine, vet_word_write(word, lane, bits));
        } else {
            machine->variables[place[1].value].parts[at % VET_MAX_PARTS][lane] = bits;
        }
    }
}

void vet_run_assignment(vet_machine *machine, const vet_node *node, vet_lanes active) {
    const vet_node *place = node + 1;
    vet_lane_values value = {0};
    if (node->value != VET_OP_NOTHING)
        vet_evaluate(machine, place, active, &value);
    combine(machine, node->value, place->type, active, &value, vet_node_child(node, 1));
    if (place->op == VET_OP_VARIABLE)
        copy_values(place->type, active, &value, &machine->variables[place->value]);
    else
        store_scalar(machine, place, active, &value);
}

void vet_run_atomic(vet_machine *machine, const vet_node *node, vet_lanes active) {
    const vet_node *place = node + 1;
    vet_lane_values index = {0};
    vet_lane_values operand = {0};
    vet_evaluate(machine, place + 1, active, &index);
    vet_evaluate(machine, vet_node_child(node, 1), active, &operand);
    bool is_shared = place->op == VET_OP_TILE;
    vet_shared_word *words = is_shared ? machine->tile : machine->totals;
    unsigned length = is_shared ? machine->program->group_size : VET_GENERATED_TOTALS;
    VET_EACH_LANE (lane, active) {
        vet_shared_word *word = &words[index.parts[0][lane] % length];
        vet_machine_refuse(machine,
                           vet_word_update(word, lane, node->value, operand.parts[0][lane]));
    }
}
