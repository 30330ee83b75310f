// The syntax tree of a generated kernel. It is one array in prefix order, so that a subtree is a
// range of it, and copying or replacing one is simple.
#pragma once

#include "base/json.h"

#include <stdint.h>

typedef enum {
    VET_T_VOID,
    VET_T_BOOL,
    VET_T_INT,
    VET_T_UINT,
    VET_T_FLOAT,
    VET_T_UVEC2,
    VET_T_UVEC4,
    VET_T_IVEC3,
    VET_T_VEC4,
    VET_T_RECORD, // a struct of two uints and a uvec2
    VET_T_ARRAY,  // of uints
    VET_NODE_TYPES,
} vet_node_type;

enum { VET_MAX_PARTS = 4 };

typedef struct {
    const char *name;
    vet_node_type scalar; // of each part
    unsigned parts;
} vet_node_type_info;

extern const vet_node_type_info vet_node_types[VET_NODE_TYPES];

// Each comment lists a node's children, and then what its `value` is.
typedef enum {
    VET_OP_NOTHING,    // stands for a child that is left out
    VET_OP_PROGRAM,    // functions, each before its callers, and then the kernel
    VET_OP_FUNCTION,   // parameters, block, result; its number
    VET_OP_KERNEL,     // the same. It has no parameters, and its result goes to the buffer y
    VET_OP_PARAMETERS, // any number of the next
    VET_OP_PARAMETER,  // none; the variable's number
    VET_OP_BLOCK,      // statements
    VET_OP_CASE,       // statements; the label
    VET_OP_DEFAULT,    // statements

    // Statements.
    VET_OP_DECLARE, // initial value; the variable's number
    VET_OP_ASSIGN,  // place, operand; the operator of a compound assignment, or VET_OP_NOTHING
    VET_OP_ATOMIC,  // place, operand; the operator
    VET_OP_BARRIER,
    VET_OP_IF,     // condition, block, block
    VET_OP_SWITCH, // selector, cases
    VET_OP_FOR,    // declaration, condition, step, block
    VET_OP_WHILE,  // the same, with neither declaration nor step
    VET_OP_DO,     // as the last
    VET_OP_BREAK,
    VET_OP_CONTINUE,
    VET_OP_RETURN, // result

    // Expressions. An index is taken modulo the length, so that it is in range even in dead code.
    VET_OP_LITERAL,   // none; its bits
    VET_OP_VARIABLE,  // none; its number
    VET_OP_ID,        // none; a vet_id
    VET_OP_UNIFORM,   // none; which one
    VET_OP_INPUT,     // index into the buffer x
    VET_OP_TOTAL,     // index into the buffer z, which only atomics touch
    VET_OP_TILE,      // index into shared memory
    VET_OP_ELEMENT,   // array, index
    VET_OP_PART,      // vector or struct; which part
    VET_OP_CONSTRUCT, // parts
    VET_OP_CONVERT,   // operand
    VET_OP_CALL,      // arguments; the function's number
    VET_OP_SELECT,    // condition, then, else
    VET_OP_PRE_INCREMENT,
    VET_OP_POST_INCREMENT,
    VET_OP_NEGATE,
    VET_OP_COMPLEMENT,
    VET_OP_NOT,
    VET_OP_ABS,
    VET_OP_FLOOR,
    VET_OP_ADD,
    VET_OP_SUBTRACT,
    VET_OP_MULTIPLY,
    VET_OP_DIVIDE,    // a divisor that is no literal gets its lowest bit set
    VET_OP_REMAINDER, // as the last
    VET_OP_BIT_AND,
    VET_OP_BIT_OR,
    VET_OP_BIT_XOR,
    VET_OP_SHIFT_LEFT, // by the lowest five bits of a uint
    VET_OP_SHIFT_RIGHT,
    VET_OP_MIN,
    VET_OP_MAX,
    VET_OP_LESS,
    VET_OP_LESS_EQUAL,
    VET_OP_GREATER,
    VET_OP_GREATER_EQUAL,
    VET_OP_EQUAL,
    VET_OP_NOT_EQUAL,
    VET_OP_AND,
    VET_OP_OR,
    VET_OPS,
} vet_op;

typedef struct {
    const char *word;   // by which a finding is named; NULL if it says nothing of a fault
    const char *symbol; // of an operator, or the name of a built-in function
    const char *atomic; // the atomic function that applies it
} vet_op_info;

extern const vet_op_info vet_ops[VET_OPS];

typedef enum { VET_GLOBAL_ID, VET_LOCAL_ID, VET_GROUP_ID } vet_id;

// The positions of children.
enum { VET_FUNCTION_PARAMETERS, VET_FUNCTION_BODY, VET_FUNCTION_RESULT };
enum { VET_LOOP_DECLARATION, VET_LOOP_CONDITION, VET_LOOP_STEP, VET_LOOP_BODY };

typedef struct {
    vet_op op;
    vet_node_type type; // of an expression, a variable or a function's result
    uint32_t value;
    uint32_t size; // the nodes of its subtree, with itself
} vet_node;

typedef VET_LIST(vet_node) vet_tree;

static inline bool vet_op_is_statement(vet_op op) {
    return op >= VET_OP_DECLARE && op <= VET_OP_RETURN;
}

static inline bool vet_op_is_expression(vet_op op) {
    return op >= VET_OP_LITERAL;
}

static inline bool vet_op_is_loop(vet_op op) {
    return op == VET_OP_FOR || op == VET_OP_WHILE || op == VET_OP_DO;
}

static inline bool vet_op_is_increment(vet_op op) {
    return op == VET_OP_PRE_INCREMENT || op == VET_OP_POST_INCREMENT;
}

static inline bool vet_op_is_shift(vet_op op) {
    return op == VET_OP_SHIFT_LEFT || op == VET_OP_SHIFT_RIGHT;
}

static inline bool vet_op_is_division(vet_op op) {
    return op == VET_OP_DIVIDE || op == VET_OP_REMAINDER;
}

static inline bool vet_op_is_binary(vet_op op) {
    return op >= VET_OP_ADD;
}

static inline bool vet_op_holds_statements(vet_op op) {
    return op == VET_OP_BLOCK || op == VET_OP_CASE || op == VET_OP_DEFAULT;
}

// What follows a node's subtree.
static inline const vet_node *vet_node_end(const vet_node *node) {
    return node + node->size;
}

#define VET_EACH_CHILD(child, node)                                                                \
    for (const vet_node *child = (node) + 1; child < vet_node_end(node); child += child->size)

// Loops over a whole subtree.
#define VET_EACH_NODE(inner, node)                                                                 \
    for (const vet_node *inner = (node); inner < vet_node_end(node); inner++)

const vet_node *vet_node_child(const vet_node *node, size_t index);
size_t vet_node_children(const vet_node *node);

// The first node of a subtree with this operation, and with this value too; or NULL.
const vet_node *vet_node_find(const vet_node *node, vet_op op);
const vet_node *vet_node_find_value(const vet_node *node, vet_op op, uint32_t value);

// Begins a node, and returns its position. All that is added until it is closed goes under it.
size_t vet_tree_open(vet_tree *tree, vet_op op, vet_node_type type, uint32_t value);
void vet_tree_close(vet_tree *tree, size_t position);

// Adds a node without children.
void vet_tree_add(vet_tree *tree, vet_op op, vet_node_type type, uint32_t value);

// Adds an expression of any type in which each part is a small whole number.
void vet_tree_add_constant(vet_tree *tree, vet_node_type type, int number);

// Adds a load of the invocation's own element of x.
void vet_tree_add_own_input(vet_tree *tree);

// Adds a subtree of another tree.
void vet_tree_add_copy(vet_tree *tree, const vet_node *node);

static inline uint32_t vet_float_to_bits(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline float vet_float_from_bits(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}
