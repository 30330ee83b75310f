// The types that a standalone kernel declares, and how they relate to the element types of plans.
#pragma once

#include "base/units.h"
#include "model/plan/type.h"

// Opaque is a structure or anything else. A buffer of such takes any elements. Its `lane_bytes` are
// its size if it has no lanes and that is known.
typedef enum {
    VET_OPAQUE,
    VET_SIGNED,
    VET_UNSIGNED,
    VET_FLOATING,
    VET_BOOLEAN,
    VET_BFLOAT
} vet_number_kind;

// A type in a kernel's own language, which has more of them than plans do.
typedef struct {
    vet_number_kind kind;
    unsigned lane_bytes, lanes;
} vet_declared;

// Finds the plan's type that is the same. False if plans have none.
bool vet_declared_type(vet_declared declared, vet_type *type);

vet_declared vet_declared_of(vet_type type);

// For messages: a plan's name for the type, where it has one.
vet_label vet_declared_name(vet_declared type);

static inline bool vet_declared_is_real(vet_declared type) {
    return type.kind == VET_FLOATING || type.kind == VET_BFLOAT;
}
