// Stores a dispatch's values in the types and the layout that a standalone kernel declares.
#include "signature.h"

#include <float.h>
#include <math.h>

size_t vet_parameter_bytes(const vet_parameter *parameter, const vet_dispatch *dispatch) {
    vet_declared own = parameter->type;
    if (own.kind == VET_OPAQUE)
        return dispatch->values[parameter->index].count;
    bool padded = own.lanes == 3 && !parameter->layout.elements && !parameter->layout.columns;
    return own.lane_bytes * (padded ? 4 : vet_parameter_numbers(parameter));
}

// Where number `index` of a value lies. Matrices count column by column.
static size_t offset_of(const vet_parameter *parameter, size_t index) {
    const vet_layout *layout = &parameter->layout;
    size_t columns = VET_MAX(layout->columns, 1U);
    size_t row = index % parameter->type.lanes;
    size_t column = index / parameter->type.lanes % columns;
    size_t element = index / parameter->type.lanes / columns;
    size_t strides = layout->row_major ? row : column;
    size_t lanes = layout->row_major ? column : row;
    return element * layout->element_stride + strides * layout->matrix_stride +
           lanes * parameter->type.lane_bytes;
}

static bool write_number(vet_declared declared, vet_exact number, char *to) {
    bool boolean = declared.kind == VET_BOOLEAN;
    vet_declared lane = {boolean ? VET_UNSIGNED : declared.kind, declared.lane_bytes, 1};
    vet_type scalar;
    if (!vet_declared_type(lane, &scalar))
        return false;
    if (!vet_exact_fits(scalar, number) || (boolean && number.nearest > 1))
        return false;
    if (isfinite(number.nearest) && vet_declared_is_real(declared) &&
        !isfinite(vet_type_round(scalar, number.nearest)))
        return false;
    _Alignas(double) char bytes[sizeof(double)];
    vet_exact_set(scalar, bytes, 0, number);
    memcpy(to, bytes, declared.lane_bytes);
    return true;
}

bool vet_parameter_write(const vet_parameter *parameter, const vet_program_desc *desc,
                         const void *values, void *to, vet_error *error) {
    const vet_dispatch *dispatch = desc->dispatch;
    size_t index = parameter->index;
    if (index == VET_UNBOUND)
        return true;
    bool constant = parameter->takes == VET_TAKES_CONSTANT;
    const vet_value *value =
        constant ? &dispatch->kernel.constants[index] : &dispatch->values[index];
    const char *packed =
        constant ? NULL : (const char *)values + vet_dispatch_value_offset(dispatch, index);
    if (packed && value->form == VET_STRUCT) {
        memcpy(to, packed, value->count);
        return true;
    }
    for (size_t i = 0; i < vet_parameter_numbers(parameter); i++) {
        vet_exact number =
            packed ? vet_exact_get(value->type, packed, i) : vet_value_lane(value, i);
        vet_declared declared = parameter->type;
        if (parameter->signless && number.nearest < 0)
            declared.kind = VET_SIGNED;
        if (!write_number(declared, number, (char *)to + offset_of(parameter, i)))
            return vet_fail(error, "argument %s is of type %s, which cannot hold %s",
                            parameter->names[0], vet_declared_name(parameter->type).text,
                            vet_exact_format(number, DBL_DECIMAL_DIG).text);
    }
    return true;
}

bool vet_signature_write_block(const vet_signature *signature, int block,
                               const vet_program_desc *desc, const void *values, char *to,
                               vet_error *error) {
    VET_EACH (parameter, *signature)
        if (parameter->takes == VET_TAKES_VALUE && parameter->block == block &&
            !vet_parameter_write(parameter, desc, values, to + parameter->place, error))
            return false;
    return true;
}
