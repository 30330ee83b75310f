// Converts between declared types and those of plans.
#include "declared.h"

#include "base/text.h"

vet_declared vet_declared_of(vet_type type) {
    const vet_scalar_traits *traits = vet_type_traits(type);
    vet_declared declared = {VET_FLOATING, (unsigned)traits->bytes, vet_type_lanes(type)};
    if (vet_type_scalar(type) == VET_BFLOAT16)
        declared.kind = VET_BFLOAT;
    if (traits->whole)
        declared.kind = traits->lowest < 0 ? VET_SIGNED : VET_UNSIGNED;
    return declared;
}

bool vet_declared_type(vet_declared declared, vet_type *type) {
    for (*type = 0; *type < VET_TYPES; ++*type) {
        vet_declared as = vet_declared_of(*type);
        if (as.kind == declared.kind && as.lane_bytes == declared.lane_bytes &&
            as.lanes == declared.lanes)
            return true;
    }
    return false;
}

vet_label vet_declared_name(vet_declared type) {
    static const char *const kinds[] = {"", "int", "uint", "float", "bool", "bfloat"};
    vet_label name;
    VET_SET(name.text, type.lanes > 1 ? "%s%u x %u" : "%s%u", kinds[type.kind], 8 * type.lane_bytes,
            type.lanes);
    if (type.kind == VET_BOOLEAN && type.lanes == 1)
        VET_SET(name.text, "bool");
    vet_type known;
    if (vet_declared_type(type, &known))
        VET_SET(name.text, "%s", vet_type_name(known));
    return name;
}
