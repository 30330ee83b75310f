// Writes a tree as a portable kernel, in the form in which a person would. Variables and functions
// are numbered as they appear, so that a reduced kernel shows nothing of what it came from.
#include "model/generated/program.h"

#include "arithmetic.h"

#include <inttypes.h>

enum { INDENT = 4, LARGEST_DECIMAL = 0xffff };

typedef struct {
    const vet_generated *program;
    vet_text text;
    bool in_kernel;
    int depth;
    unsigned variables, counters;
    char names[VET_GENERATED_VARIABLES][8];
} printer;

#define PRINT(out, ...) vet_text_add(&(out)->text, __VA_ARGS__)

static void print_expression(printer *out, const vet_node *node);
static void print_statement(printer *out, const vet_node *node);

static void print_number(printer *out, vet_node_type type, uint32_t bits) {
    if (type == VET_T_BOOL)
        PRINT(out, "%s", bits ? "true" : "false");
    else if (type == VET_T_FLOAT)
        PRINT(out, "%.2ff", vet_scalar_number(type, bits));
    else if (type == VET_T_INT && (int32_t)bits == INT32_MIN)
        PRINT(out, "(-2147483647 - 1)");
    else if (type == VET_T_INT)
        PRINT(out, "%" PRId32, (int32_t)bits);
    else
        PRINT(out, bits > LARGEST_DECIMAL ? "0x%" PRIx32 "u" : "%" PRIu32 "u", bits);
}

static bool is_infix(vet_op op) {
    return vet_op_is_binary(op) && op != VET_OP_MIN && op != VET_OP_MAX;
}

// In parentheses, unless it binds more tightly than any operator beside it.
static void print_operand(printer *out, const vet_node *node, bool of_prefix) {
    bool is_signed = node->op == VET_OP_LITERAL && node->type != VET_T_UINT && node->value >> 31;
    bool is_prefix = node->op == VET_OP_NEGATE || node->op == VET_OP_COMPLEMENT || is_signed;
    bool bare = !is_infix(node->op) && node->op != VET_OP_SELECT && !(of_prefix && is_prefix);
    PRINT(out, "%s", bare ? "" : "(");
    print_expression(out, node);
    PRINT(out, "%s", bare ? "" : ")");
}

// The right side of an operator, with what keeps a shift or a division defined.
static void print_right(printer *out, vet_op op, const vet_node *node) {
    bool shifts = vet_op_is_shift(op);
    bool divides = vet_op_is_division(op);
    if (node->op == VET_OP_LITERAL) {
        print_number(out, node->type, shifts ? node->value & VET_SHIFT_MASK : node->value);
    } else if (shifts || divides) {
        PRINT(out, "(");
        print_operand(out, node, false);
        PRINT(out, shifts ? " & " : " | ");
        print_number(out, node->type, shifts ? VET_SHIFT_MASK : 1);
        PRINT(out, ")");
    } else {
        print_operand(out, node, false);
    }
}

static void print_index(printer *out, const vet_node *node, unsigned length) {
    bool is_power_of_two = (length & (length - 1)) == 0;
    if (node->op == VET_OP_LITERAL) {
        PRINT(out, "%" PRIu32, node->value % length);
    } else if (node->op == VET_OP_ID) {
        print_expression(out, node); // an invocation's own element
    } else {
        PRINT(out, "int(");
        print_operand(out, node, false);
        PRINT(out, is_power_of_two ? " & %uu)" : " %% %uu)", length - is_power_of_two);
    }
}

static void print_access(printer *out, const vet_node *node) {
    if (node->op == VET_OP_ELEMENT) {
        PRINT(out, "%s[", out->names[node[1].value]);
        print_index(out, vet_node_child(node, 1), VET_MAX_PARTS);
        PRINT(out, "]");
    } else if (node->op == VET_OP_TILE) {
        PRINT(out, "tile[");
        print_index(out, node + 1, out->program->group_size);
        PRINT(out, "]");
    } else {
        bool is_input = node->op == VET_OP_INPUT;
        PRINT(out, "%s_at(", is_input ? "x" : "z");
        print_index(out, node + 1, is_input ? VET_GENERATED_ELEMENTS : VET_GENERATED_TOTALS);
        PRINT(out, ")");
    }
}

static void print_call(printer *out, const char *name, const vet_node *node) {
    PRINT(out, "%s(", name);
    VET_EACH_CHILD (argument, node) {
        PRINT(out, "%s", argument == node + 1 ? "" : ", ");
        print_expression(out, argument);
    }
    PRINT(out, ")");
}

static void print_function_name(printer *out, uint32_t number) {
    unsigned position = 1;
    for (const vet_node *function = out->program->tree.items + 1; function->value != number;
         function = vet_node_end(function))
        position++;
    PRINT(out, "fn%u", position);
}

static void print_operation(printer *out, const vet_node *node) {
    const char *symbol = vet_ops[node->op].symbol;
    bool is_prefix = node->op >= VET_OP_PRE_INCREMENT && node->op <= VET_OP_NOT;
    if (is_infix(node->op)) {
        print_operand(out, node + 1, false);
        PRINT(out, " %s ", symbol);
        print_right(out, node->op, vet_node_child(node, 1));
    } else if (node->op == VET_OP_POST_INCREMENT) {
        print_expression(out, node + 1);
        PRINT(out, "%s", symbol);
    } else if (is_prefix) {
        PRINT(out, "%s", symbol);
        print_operand(out, node + 1, true);
    } else {
        print_call(out, symbol, node);
    }
}

static void print_expression(printer *out, const vet_node *node) {
    static const char *const ids[] = {"global_x", "local_x", "group_x"};
    static const char *const components[] = {"x", "y", "z", "w"};
    static const char *const members[] = {"a", "b", "c.x", "c.y"};
    const char *type = vet_node_types[node->type].name;
    switch (node->op) {
    case VET_OP_NOTHING: break;
    case VET_OP_LITERAL: print_number(out, node->type, node->value); break;
    case VET_OP_VARIABLE: PRINT(out, "%s", out->names[node->value]); break;
    case VET_OP_ID: PRINT(out, "%s", ids[node->value]); break;
    case VET_OP_UNIFORM: PRINT(out, "%s", vet_generated_uniform_names[node->value]); break;
    case VET_OP_INPUT:
    case VET_OP_TOTAL:
    case VET_OP_TILE:
    case VET_OP_ELEMENT: print_access(out, node); break;
    case VET_OP_PART:
        print_operand(out, node + 1, true);
        PRINT(out, ".%s", (node[1].type == VET_T_RECORD ? members : components)[node->value]);
        break;
    case VET_OP_CONSTRUCT:
    case VET_OP_CONVERT: print_call(out, node->type == VET_T_RECORD ? "record" : type, node); break;
    case VET_OP_CALL:
        print_function_name(out, node->value);
        print_call(out, "", node);
        break;
    case VET_OP_SELECT:
        print_operand(out, node + 1, false);
        PRINT(out, " ? ");
        print_operand(out, vet_node_child(node, 1), false);
        PRINT(out, " : ");
        print_operand(out, vet_node_child(node, 2), false);
        break;
    default: print_operation(out, node);
    }
}

static void begin_line(printer *out) {
    PRINT(out, "\n%*s", INDENT * out->depth, "");
}

static void print_declarator(printer *out, const vet_node *node, bool is_counter) {
    unsigned number = is_counter ? ++out->counters : ++out->variables;
    VET_SET(out->names[node->value], "%c%u", is_counter ? 'n' : 'v', number);
    PRINT(out, "%s %s", vet_node_types[node->type].name, out->names[node->value]);
}

static void print_declaration(printer *out, const vet_node *node, bool is_counter) {
    print_declarator(out, node, is_counter);
    if (node->type != VET_T_ARRAY) {
        PRINT(out, " = ");
        print_expression(out, node + 1);
        return;
    }
    // The languages share no way to initialise an array.
    PRINT(out, "[%d]", VET_MAX_PARTS);
    unsigned index = 0;
    VET_EACH_CHILD (element, node + 1) {
        PRINT(out, "; %s[%u] = ", out->names[node->value], index++);
        print_expression(out, element);
    }
}

static void print_assignment(printer *out, const vet_node *node) {
    const vet_node *operand = vet_node_child(node, 1);
    vet_op op = node->value;
    const char *symbol = vet_ops[op].symbol;
    print_expression(out, node + 1);
    bool is_one = operand->op == VET_OP_LITERAL && operand->value == 1;
    if (is_one && (op == VET_OP_ADD || op == VET_OP_SUBTRACT)) {
        PRINT(out, "%s%s", symbol, symbol);
        return;
    }
    PRINT(out, " %s= ", symbol);
    if (op > VET_OP_MULTIPLY && op != VET_OP_BIT_XOR)
        print_right(out, op, operand);
    else
        print_expression(out, operand);
}

static void print_list(printer *out, const vet_node *list) {
    out->depth++;
    VET_EACH_CHILD (statement, list)
        print_statement(out, statement);
    out->depth--;
}

static void print_braced(printer *out, const vet_node *list) {
    PRINT(out, " {");
    print_list(out, list);
    if (list->size > 1)
        begin_line(out);
    PRINT(out, "}");
}

// Whether a block is one statement that takes one line, and needs no braces.
static bool is_simple(const printer *out, const vet_node *block) {
    if (vet_node_children(block) != 1)
        return false;
    vet_op op = block[1].op;
    if (op == VET_OP_RETURN)
        return !out->in_kernel;
    return op != VET_OP_DECLARE && op != VET_OP_IF && op != VET_OP_SWITCH && !vet_op_is_loop(op);
}

static void print_body(printer *out, const vet_node *block) {
    if (is_simple(out, block))
        print_list(out, block);
    else
        print_braced(out, block);
}

static void print_in_parentheses(printer *out, const char *keyword, const vet_node *node) {
    PRINT(out, "%s (", keyword);
    print_expression(out, node);
    PRINT(out, ")");
}

static void print_if(printer *out, const vet_node *node) {
    const vet_node *then = vet_node_child(node, 1);
    const vet_node *otherwise = vet_node_child(node, 2);
    print_in_parentheses(out, "if", node + 1);
    if (otherwise->size == 1) {
        print_body(out, then);
        return;
    }
    print_braced(out, then);
    PRINT(out, " else");
    print_braced(out, otherwise);
}

static void print_case(printer *out, const vet_node *node, const vet_node *in_switch) {
    begin_line(out);
    PRINT(out, "%s", node->op == VET_OP_DEFAULT ? "default" : "case ");
    if (node->op == VET_OP_CASE)
        print_number(out, in_switch[1].type, node->value);
    PRINT(out, ":");
    // No jump may pass a declaration, and a statement must follow the last label.
    bool declares = false;
    VET_EACH_CHILD (statement, node)
        declares |= statement->op == VET_OP_DECLARE;
    if (declares)
        print_braced(out, node);
    else if (node->size == 1 && vet_node_end(node) == vet_node_end(in_switch))
        PRINT(out, " break;");
    else
        print_list(out, node);
}

static void print_switch(printer *out, const vet_node *node) {
    print_in_parentheses(out, "switch", node + 1);
    PRINT(out, " {");
    VET_EACH_CHILD (child, node)
        if (vet_op_holds_statements(child->op))
            print_case(out, child, node);
    begin_line(out);
    PRINT(out, "}");
}

static void print_for_header(printer *out, const vet_node *node) {
    const vet_node *condition = vet_node_child(node, VET_LOOP_CONDITION);
    const vet_node *step = vet_node_child(node, VET_LOOP_STEP);
    PRINT(out, "for (");
    if (node[1].op == VET_OP_DECLARE)
        print_declaration(out, node + 1, true);
    PRINT(out, ";%s", condition->op == VET_OP_NOTHING ? "" : " ");
    print_expression(out, condition);
    PRINT(out, ";%s", step->op == VET_OP_NOTHING ? "" : " ");
    if (step->op == VET_OP_ASSIGN)
        print_assignment(out, step);
    PRINT(out, ")");
}

static void print_loop(printer *out, const vet_node *node) {
    const vet_node *condition = vet_node_child(node, VET_LOOP_CONDITION);
    const vet_node *body = vet_node_child(node, VET_LOOP_BODY);
    if (node->op == VET_OP_DO) {
        PRINT(out, "do");
        print_braced(out, body);
        print_in_parentheses(out, " while", condition);
        PRINT(out, ";");
        return;
    }
    if (node->op == VET_OP_FOR)
        print_for_header(out, node);
    else
        print_in_parentheses(out, "while", condition);
    print_body(out, body);
}

static void print_result(printer *out, const vet_node *result) {
    PRINT(out, "%s", out->in_kernel ? "y_put(" : "return ");
    print_expression(out, result);
    PRINT(out, "%s", out->in_kernel ? ")" : "");
}

static void print_statement(printer *out, const vet_node *node) {
    begin_line(out);
    switch (node->op) {
    case VET_OP_IF: print_if(out, node); return;
    case VET_OP_SWITCH: print_switch(out, node); return;
    case VET_OP_DECLARE: print_declaration(out, node, false); break;
    case VET_OP_ASSIGN: print_assignment(out, node); break;
    case VET_OP_ATOMIC: print_call(out, vet_ops[node->value].atomic, node); break;
    case VET_OP_BARRIER: PRINT(out, "barrier()"); break;
    case VET_OP_BREAK: PRINT(out, "break"); break;
    case VET_OP_CONTINUE: PRINT(out, "continue"); break;
    case VET_OP_RETURN:
        print_result(out, node + 1);
        PRINT(out, "%s", out->in_kernel ? "; return" : "");
        break;
    default: print_loop(out, node); return;
    }
    PRINT(out, ";");
}

static void print_function(printer *out, const vet_node *function) {
    out->in_kernel = function->op == VET_OP_KERNEL;
    out->variables = out->counters = 0;
    if (out->in_kernel) {
        PRINT(out, "KERNEL {");
    } else {
        const vet_node *parameters = vet_node_child(function, VET_FUNCTION_PARAMETERS);
        PRINT(out, "%s ", vet_node_types[function->type].name);
        print_function_name(out, function->value);
        PRINT(out, "(");
        VET_EACH_CHILD (parameter, parameters) {
            PRINT(out, "%s", parameter == parameters + 1 ? "" : ", ");
            print_declarator(out, parameter, false);
        }
        PRINT(out, ") {");
    }
    print_list(out, vet_node_child(function, VET_FUNCTION_BODY));
    PRINT(out, "\n%*s", INDENT, "");
    print_result(out, vet_node_child(function, VET_FUNCTION_RESULT));
    PRINT(out, ";\n}\n");
}

char *vet_generated_kernel(const vet_generated *program) {
    printer out = {program};
    bool has_records = false;
    VET_EACH (node, program->tree)
        has_records |= node->type == VET_T_RECORD;
    if (has_records)
        PRINT(&out, "struct Record { uint a; uint b; uvec2 c; };\n"
                    "Record record(uint a, uint b, uint c, uint d) "
                    "{ Record r; r.a = a; r.b = b; r.c = uvec2(c, d); return r; }\n");
    VET_EACH_CHILD (function, program->tree.items)
        print_function(&out, function);
    return vet_text_take(&out.text);
}
