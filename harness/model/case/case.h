// A case is a problem with a known answer: parameters, variants that compute it, and a check.
// This header is all that a file in cases/ needs.
#pragma once

#include "base/random.h"
#include "base/wide.h"
#include "model/check/picture.h"
#include "model/check/tally.h"
#include "model/plan/plan.h"

enum { VET_MAX_PARAMS = 24, VET_MAX_CHOICES = 12, VET_MAX_VARIANTS = 6 };

typedef enum { VET_TINY, VET_SMALL, VET_MEDIUM, VET_LARGE, VET_SIZES } vet_size;

// The `max` of a parameter that has none. Every whole number up to it is a double.
#define VET_UNBOUNDED 0x1p53

typedef enum { VET_REAL, VET_WHOLE, VET_CHOICE } vet_param_kind;

typedef struct {
    const char *name, *help;
    vet_param_kind kind;
    double min, max;
    double value;            // the default; for a choice, its position
    double sizes[VET_SIZES]; // if set, the default follows the size, and names always show it
    double tiny;             // if not 0, the `tiny` size sets this, as a user might
    const char *choices[VET_MAX_CHOICES];
    bool each;           // every choice is run, unless the user sets one
    unsigned on_request; // but for this many at the end, which run only when they are set
    double doubles_from; // if not 0: unless it is set, it runs at this, doubling up to its default
    // Older cases have a parameter of this name with other values. A setting that names no case,
    // and that only those can take, leaves this one alone.
    bool defers;
    bool tuning; // it steers a tuned variant, and does not change the answer
} vet_param;

typedef struct vet_case vet_case;
typedef struct vet_script vet_script;

// One problem in full.
struct vet_settings {
    const vet_case *of;
    double value[VET_MAX_PARAMS]; // in the order of the case's parameters
    vet_shape group;              // axes of the workgroup size that the user chose
    uint64_t seed;
    vet_math math;
    bool cold; // the device's caches are emptied before each sample
};

typedef enum { VET_SUITS_ALL, VET_SUITS_GPU, VET_SUITS_NONE } vet_suits;

typedef struct {
    const char *name, *help;
    void (*plan)(const vet_settings *settings, vet_plan *plan);
    vet_suits suits; // where it is chosen without being asked for
} vet_variant;

// What a device computed.
typedef struct {
    const vet_settings *settings;
    const void *reference;
    // In the order in which the plan declared them. Vectors of four that a standalone kernel wrote
    // as vectors of three have that type here.
    vet_span outputs[VET_MAX_BUFFERS];
} vet_answer;

// The part of a device that bounds a rate.
typedef enum {
    VET_PEAK_MEMORY,
    VET_PEAK_SHARED,
    VET_PEAK_LINK,
    VET_PEAK_LINK_BOTH_WAYS,
    VET_PEAK_F16,
    VET_PEAK_F32,
    VET_PEAK_F64,
    VET_PEAK_I32,
    VET_PEAK_UNSTATED, // no API states it
} vet_peak;

// Arrays of named things end at the first without a name.
struct vet_case {
    const char *name, *summary;
    int version; // raised when the work or the check changes, so that times no longer compare
    vet_param params[VET_MAX_PARAMS];
    vet_variant variants[VET_MAX_VARIANTS]; // by preference; the last needs the least

    // Optional: refuses settings that are each in range and do not go together.
    bool (*validate)(const vet_settings *settings, vet_error *error);

    // Optional: a reference that is too costly to compute for each target. It may use OpenMP, and
    // as much memory again while it works, or else `scratch_bytes`.
    size_t (*reference_bytes)(const vet_settings *settings);
    size_t (*scratch_bytes)(const vet_settings *settings);
    bool (*reference)(const vet_settings *settings, void *reference, vet_error *error);

    // Checks elements `first` up to `end` of the plan's `checked` shape. Called from many threads.
    void (*check)(const vet_answer *answer, size_t first, size_t end, vet_tally *tally);
    // What it allows of a value is not one range, or depends on the answer's other values.
    bool has_alternatives;

    // Optional. A case that draws and has a parameter `steps` is a simulation: running its plan
    // twice must do what twice the steps do.
    bool (*draw)(const vet_answer *answer, vet_picture *picture, vet_error *error);

    // How much of `unit` one sample does; the rate is that over the time.
    double (*work)(const vet_settings *settings);
    const char *unit; // "B", "pixel"
    bool by_unit;     // people read it as the time of one unit

    // Optional: what the rate is shown as a share of.
    vet_peak (*peak)(const vet_settings *settings);

    // Only for a user's script, whose variants have no `plan` of their own.
    vet_script *script;
    void (*plan)(const vet_settings *settings, size_t variant, vet_plan *plan);
};

// Whether it is run over growing values of a parameter, unless that is set.
static inline bool vet_case_is_curve(const vet_case *of) {
    for (size_t i = 0; i < VET_MAX_PARAMS; i++)
        if (of->params[i].doubles_from > 0)
            return true;
    return false;
}

// In the order in which they are listed and run, ending in NULL.
extern const vet_case *const vet_cases[];

// The most by which one operation of this precision errs, relative to its result. GLSL may round
// to either neighbour, so it is a whole unit in the last place.
static inline double vet_rounding(vet_type type) {
    return vet_type_traits(type)->epsilon;
}

// A number as the device gets it.
static inline double vet_as(vet_type type, double value) {
    if (vet_type_is_narrow(type) && !vet_type_traits(type)->whole)
        return vet_type_round(type, value);
    return vet_type_scalar(type) == VET_DOUBLE ? value : (float)value;
}
