// Draws the arguments of an overload's calls, and reads them back.
#include "calls.h"

#include "cases/conformance/expression.h"

enum { WHOLE_EDGES = 16 };

static const uint8_t *address_of(const builtin_call *call, size_t argument, unsigned lane) {
    const builtin_operand *operand = &call->overload->arguments[argument];
    return call->inputs +
           vet_operand_place(call->overload, operand, call->number, lane % operand->lanes);
}

whole vet_call_whole(const builtin_call *call, size_t argument, unsigned lane) {
    vet_type scalar = call->overload->arguments[argument].scalar;
    uint64_t bits = 0;
    memcpy(&bits, address_of(call, argument, lane), vet_type_traits(scalar)->bytes);
    return vet_whole_wrapped(scalar, bits);
}

static long double real_of(whole value) {
    return value < 0 ? (long double)(int64_t)value : (long double)(uint64_t)value;
}

long double vet_call_real(const builtin_call *call, size_t argument, unsigned lane) {
    vet_type scalar = call->overload->arguments[argument].scalar;
    if (vet_scalar_is_real(scalar))
        return vet_scalar_get(scalar, address_of(call, argument, lane), 0);
    return real_of(vet_call_whole(call, argument, lane));
}

// The first elements have every pair of edges as a and b. Half of the others are shortened.
static whole draw_whole(vet_type scalar, size_t element, size_t argument, uint64_t random) {
    int bits = vet_scalar_bits(scalar);
    whole top = (whole)1 << (bits - 1);
    whole middle = (whole)1 << (bits / 2);
    const whole edges[WHOLE_EDGES] = {
        0,          1,      2,       3,   -1,      -2,      bits - 1, bits,
        middle - 1, middle, -middle, top, top - 1, top + 1, top / 2,  top / 3,
    };
    const size_t choices[MOST_ARGUMENTS] = {element, element / WHOLE_EDGES, random, random};
    if (element < (size_t)WHOLE_EDGES * WHOLE_EDGES)
        return vet_whole_wrapped(scalar, edges[choices[argument] % WHOLE_EDGES]);
    uint64_t choice = vet_mix(random);
    whole value = vet_whole_wrapped(scalar, random);
    return choice >> 63 ? value : value >> (choice % (uint64_t)bits);
}

// An eighth of the numbers are whole or halves, where many functions have ties, zeros and poles.
static double draw_real(const builtin_overload *overload, size_t element, size_t argument,
                        uint64_t random) {
    enum { EDGE_ELEMENTS = MATH_EDGES * MATH_EDGES, ONE_IN = 8 };
    vet_type scalar = overload->arguments[argument].scalar;
    double value =
        vet_math_input(scalar == VET_DOUBLE, overload->flags, element, (int)argument, random);
    bool snaps = element >= EDGE_ELEMENTS && !(overload->flags & MODERATE) && random % ONE_IN == 0;
    return vet_type_round(
        scalar, snaps && fabs(value) > 1 ? round(value) - (random & ONE_IN ? 0.5 : 0) : value);
}

// Scalars go through the edge values first. A vector mixes them with others, since a function may
// take one path for all its components.
static size_t element_of(const builtin_call *call, uint64_t random) {
    const builtin_overload *overload = call->overload;
    size_t edges = vet_scalar_is_real(overload->arguments[0].scalar) ? MATH_EDGES : WHOLE_EDGES;
    size_t edge_calls = overload->argument_count > 1 ? edges * edges : edges;
    bool in_order = overload->n == 1 && call->number < VET_MIN(edge_calls, overload->calls / 2);
    return in_order ? call->number : random % (8 * edges * edges);
}

static void draw_lane(builtin_call *call, uint64_t random) {
    const builtin_overload *overload = call->overload;
    size_t element = element_of(call, random);
    for (size_t i = 0; i < overload->argument_count; i++) {
        const builtin_operand *operand = &overload->arguments[i];
        uint64_t own = vet_mix(random + i + 1);
        if (operand->boolean)
            call->x[i] = own % 2;
        else if (vet_scalar_is_real(operand->scalar))
            call->x[i] = draw_real(overload, element, i, own);
        else
            call->x[i] = real_of(draw_whole(operand->scalar, element, i, own));
    }
    if ((overload->flags & ASCENDING) && call->b > call->c) {
        long double larger = call->b;
        call->b = call->c;
        call->c = larger;
    }
    if (overload->row->adjust)
        overload->row->adjust(call, vet_mix(random));
}

static void store(vet_type scalar, long double value, uint8_t *to) {
    if (vet_scalar_is_real(scalar)) {
        vet_scalar_set(scalar, to, 0, (double)value);
        return;
    }
    uint64_t bits = (uint64_t)(whole)value;
    memcpy(to, &bits, vet_type_traits(scalar)->bytes);
}

void vet_builtin_draw(const vet_trial *trial, const builtin_overload *overload, uint8_t *inputs) {
    uint64_t seed = vet_trial_random(trial, 0, overload->first_element);
    unsigned lanes = 0;
    for (size_t i = 0; i < overload->argument_count; i++)
        lanes = VET_MAX(lanes, overload->arguments[i].lanes);
    builtin_call call = {trial, overload};
    for (; call.number < overload->calls; call.number++) {
        for (call.lane = 0; call.lane < lanes; call.lane++) {
            draw_lane(&call, vet_random(seed, call.lane, call.number));
            for (size_t i = 0; i < overload->argument_count; i++) {
                const builtin_operand *operand = &overload->arguments[i];
                if (call.lane < operand->lanes)
                    store(operand->scalar, call.x[i],
                          inputs + vet_operand_place(overload, operand, call.number, call.lane));
            }
        }
    }
}
