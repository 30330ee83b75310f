// Each type has its own rules: uints wrap, ints must not overflow, and floats must stay exact.
#include "arithmetic.h"

#include <math.h>

double vet_scalar_number(vet_node_type type, uint32_t bits) {
    if (type == VET_T_FLOAT)
        return vet_float_from_bits(bits);
    return type == VET_T_INT ? (double)(int32_t)bits : (double)bits;
}

static const char *store_float(double number, uint32_t *result) {
    double steps = number * VET_FLOAT_STEPS;
    if (fabs(number) > VET_LARGEST_FLOAT || steps != floor(steps))
        return "a float may be rounded";
    *result = vet_float_to_bits((float)number);
    return NULL;
}

static const char *operate_float(vet_op op, double a, double b, uint32_t *result) {
    switch (op) {
    case VET_OP_NEGATE: return store_float(-a, result);
    case VET_OP_ABS: return store_float(fabs(a), result);
    case VET_OP_FLOOR: return store_float(floor(a), result);
    case VET_OP_ADD: return store_float(a + b, result);
    case VET_OP_SUBTRACT: return store_float(a - b, result);
    case VET_OP_MULTIPLY: return store_float(a * b, result);
    case VET_OP_MIN: return store_float(fmin(a, b), result);
    case VET_OP_MAX: return store_float(fmax(a, b), result);
    default: return "floats lack an operator";
    }
}

// The low 32 bits of the result are right for ints and uints, and all 64 are for ints.
static uint64_t operate_whole(vet_op op, int64_t a, int64_t b) {
    switch (op) {
    case VET_OP_NEGATE: return (uint64_t)-a;
    case VET_OP_COMPLEMENT: return (uint64_t)~a;
    case VET_OP_NOT: return !a;
    case VET_OP_ABS: return (uint64_t)llabs(a);
    case VET_OP_ADD: return (uint64_t)(a + b);
    case VET_OP_SUBTRACT: return (uint64_t)(a - b);
    case VET_OP_MULTIPLY: return (uint64_t)a * (uint64_t)b;
    case VET_OP_DIVIDE: return (uint64_t)(a / b);
    case VET_OP_REMAINDER: return (uint64_t)(a % b);
    case VET_OP_BIT_AND: return (uint64_t)(a & b);
    case VET_OP_BIT_OR: return (uint64_t)(a | b);
    case VET_OP_BIT_XOR: return (uint64_t)(a ^ b);
    case VET_OP_SHIFT_LEFT: return (uint64_t)a << (b & VET_SHIFT_MASK);
    case VET_OP_SHIFT_RIGHT: return (uint64_t)(a >> (b & VET_SHIFT_MASK));
    case VET_OP_MIN: return (uint64_t)VET_MIN(a, b);
    case VET_OP_MAX: return (uint64_t)VET_MAX(a, b);
    default: abort();
    }
}

static const char *operate_integer(vet_op op, bool is_signed, int64_t a, int64_t b,
                                   uint32_t *result) {
    // GLSL does not define the remainder of negative numbers.
    if (vet_op_is_division(op) && (a < 0 || b <= 0))
        return "a division has a negative operand or a divisor of zero";
    if (op == VET_OP_SHIFT_LEFT && a < 0)
        return "a negative number is shifted left";
    uint64_t wide = operate_whole(op, a, b);
    *result = (uint32_t)wide;
    return is_signed && (int64_t)wide != (int32_t)*result ? "an int overflows" : NULL;
}

static bool compare(vet_op op, double a, double b) {
    switch (op) {
    case VET_OP_LESS: return a < b;
    case VET_OP_LESS_EQUAL: return a <= b;
    case VET_OP_GREATER: return a > b;
    case VET_OP_GREATER_EQUAL: return a >= b;
    case VET_OP_EQUAL: return a == b;
    default: return a != b;
    }
}

const char *vet_operate(vet_op op, vet_node_type type, uint32_t a, uint32_t b, uint32_t *result) {
    if (op == VET_OP_NOTHING) {
        *result = b;
        return NULL;
    }
    double left = vet_scalar_number(type, a);
    double right = vet_scalar_number(type, b);
    if (op >= VET_OP_LESS && op <= VET_OP_NOT_EQUAL) {
        *result = compare(op, left, right);
        return NULL;
    }
    if (type == VET_T_FLOAT)
        return operate_float(op, left, right, result);
    return operate_integer(op, type == VET_T_INT, (int64_t)left, (int64_t)right, result);
}

const char *vet_convert(vet_node_type to, vet_node_type from, uint32_t a, uint32_t *result) {
    double number = vet_scalar_number(from, a);
    if (to == VET_T_FLOAT)
        return store_float(number, result);
    if (from == VET_T_FLOAT && to == VET_T_UINT && number < 0)
        return "a negative float becomes a uint";
    *result = (uint32_t)(int64_t)number;
    return NULL;
}
