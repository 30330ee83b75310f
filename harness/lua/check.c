// Checks a script's outputs against its references.
#include "lua/draft.h"

#include "lua/formats.h"

static const vet_span *span_of(const vet_draft *draft, const vet_answer *answer, size_t buffer) {
    size_t position = 0;
    for (size_t i = 0; i < buffer; i++)
        position += draft->buffers[i].desc.output;
    return &answer->outputs[position];
}

const void *vet_draft_output(const vet_draft *draft, const vet_answer *answer, size_t buffer) {
    return span_of(draft, answer, buffer)->data;
}

static double last_place(const vet_buffer_desc *buffer, double value) {
    return buffer->image == VET_RGBA8 ? 1.0 / UINT8_MAX : vet_type_ulp(buffer->type, value);
}

// Whether a component begins with `bytes` of poison, which stands for one that was never written.
static bool is_poison(const vet_buffer_desc *buffer, const char *data, size_t component,
                      size_t bytes) {
    const vet_scalar_traits *traits = vet_type_traits(buffer->type);
    size_t offset = vet_component_place(buffer, component) * traits->bytes;
    return memcmp(data + offset, &traits->poison, bytes) == 0;
}

// An integer can equal the poison by chance, so a single one counts only at an end. Narrow ones do
// so all the time, and the reference run has looked at those itself.
static size_t first_unwritten(const vet_buffer_desc *buffer, const void *data) {
    const vet_scalar_traits *traits = vet_type_traits(buffer->type);
    size_t count = vet_shape_count(buffer->shape) * vet_type_lanes(buffer->type);
    for (size_t i = 0; i < count && !traits->flip; i++) {
        if (!is_poison(buffer, data, i, traits->bytes))
            continue;
        bool at_end = i == 0 || i + 1 == count;
        if (!traits->whole || at_end || is_poison(buffer, data, i + 1, traits->bytes))
            return i / vet_type_lanes(buffer->type);
    }
    return SIZE_MAX;
}

bool vet_draft_validate_reference(const vet_draft_buffer *buffer, const void *reference,
                                  vet_error *error) {
    const vet_buffer_desc *desc = &buffer->desc;
    vet_origin_kind kind = buffer->reference.kind;
    size_t unwritten = kind == VET_FROM_TARGET ? first_unwritten(desc, reference) : SIZE_MAX;
    if (unwritten != SIZE_MAX)
        return vet_fail(error,
                        "it leaves element %zu of %s unwritten; if that is meant, give %s a fill",
                        unwritten, desc->name, desc->name);
    if (kind == VET_FROM_NUMBER || kind == VET_FROM_TABLE)
        return true;
    for (size_t i = 0; i < vet_shape_count(desc->shape) * vet_component_count(desc); i++)
        if (isfinite(vet_component_get(desc, reference, i)))
            return true;
    return vet_fail(
        error,
        "all that is expected of %s is NaN or infinite, which a wrong kernel gives too; "
        "choose other inputs, or if it is meant, check against a number such as 0 / 0",
        desc->name);
}

// A script may write its tolerance as k / 255, which may round to less than k levels do.
static double in_whole_levels(const vet_buffer_desc *buffer, double error) {
    double levels = rint(UINT8_MAX * error);
    return fmin(levels * last_place(buffer, 0), levels / UINT8_MAX);
}

// A component of an answer beside its reference.
typedef struct {
    vet_exact got, expected;
    double error; // infinite if just one of them is finite, or it was never written
} comparison;

static inline comparison compare(const vet_buffer_desc *desc, const void *output,
                                 const void *reference, size_t component) {
    const vet_scalar_traits *traits = vet_type_traits(desc->type);
    comparison both = {vet_component_exact(desc, output, component),
                       vet_component_exact(desc, reference, component)};
    double got = both.got.nearest;
    // Every API may flush a denormal.
    if (got == 0 && fabs(both.expected.nearest) < traits->least_normal && !traits->keeps_denormals)
        both.expected.nearest = 0;
    double expected = both.expected.nearest;
    // Poison is a NaN too, and not the one that is expected. Its low word gives it away.
    bool both_nan = isnan(got) && isnan(expected) &&
                    !is_poison(desc, output, component, VET_MIN(traits->bytes, sizeof(uint32_t)));
    if ((got == expected && both.got.rest == both.expected.rest) || both_nan)
        return both;
    both.error = fabs(vet_exact_difference(both.got, both.expected));
    if (isnan(both.error))
        both.error = INFINITY;
    else if (desc->image == VET_RGBA8)
        both.error = in_whole_levels(desc, both.error);
    return both;
}

static vet_mismatch mismatch_of(const vet_draft_buffer *buffer, size_t component, comparison both,
                                double bound) {
    unsigned components = vet_component_count(&buffer->desc);
    return (vet_mismatch){component / components,
                          buffer->labels[component % components],
                          both.got.nearest,
                          both.expected.nearest,
                          bound,
                          both.got.rest,
                          both.expected.rest,
                          .poison = isnan(both.got.nearest) && isnan(both.expected.nearest)};
}

static bool has_tolerance(const vet_draft_buffer *buffer, vet_measure_kind first,
                          vet_measure_kind end) {
    for (vet_measure_kind kind = first; kind < end; kind++)
        if (buffer->tolerance[kind] >= 0)
            return true;
    return false;
}

// With only an aggregate, any finite error passes here.
static void check_difference(const vet_draft_buffer *buffer, size_t component, comparison both,
                             vet_tally *tally) {
    if (isfinite(both.error) && !has_tolerance(buffer, 0, VET_FIRST_AGGREGATE))
        return;
    bool finite = isfinite(both.expected.nearest);
    double size = finite ? fabs(both.expected.nearest) : 0;
    double units[VET_FIRST_AGGREGATE] = {last_place(&buffer->desc, size), size, 1};
    double bound = 0;
    for (vet_measure_kind kind = 0; kind < VET_FIRST_AGGREGATE && finite; kind++)
        bound = VET_MAX(bound, buffer->tolerance[kind] * units[kind]);
    bool right = isfinite(both.error) && both.error <= bound;
    // A zero that passes by another tolerance has no relative error.
    for (vet_measure_kind kind = 0; kind < VET_FIRST_AGGREGATE; kind++)
        if (buffer->tolerance[kind] >= 0 && (units[kind] > 0 || !right))
            tally->errors[kind] = VET_MAX(tally->errors[kind], both.error / units[kind]);
    if (!right)
        vet_tally_wrong(tally, mismatch_of(buffer, component, both, bound));
    else if (both.error > tally->worst * bound)
        tally->worst = both.error / bound;
}

typedef struct {
    const vet_draft_buffer *buffer;
    const void *output, *reference;
    size_t elements;
    unsigned components; // of each element, less one that is padding to the kernel
} checked_buffer;

// Components that are not finite are left to the check of each.
static void check_aggregates(const checked_buffer *checked, vet_tally *tally) {
    const vet_draft_buffer *buffer = checked->buffer;
    static const char *const names[] = {[VET_NMSE] = "NMSE", [VET_RMSE] = "RMSE"};
    size_t count = vet_shape_count(buffer->desc.shape) * vet_component_count(&buffer->desc);
    long double squared_errors = 0;
    long double squared_reference = 0;
    size_t counted = 0;
    size_t worst = 0;
    double worst_error = 0;
    bool all_met = true;
    for (size_t i = 0; i < count; i++) {
        if (i % vet_component_count(&buffer->desc) == checked->components)
            continue;
        comparison both = compare(&buffer->desc, checked->output, checked->reference, i);
        all_met &= isfinite(both.error);
        if (!isfinite(both.error) || !isfinite(both.expected.nearest))
            continue;
        squared_errors += (long double)both.error * both.error;
        squared_reference += (long double)both.expected.nearest * both.expected.nearest;
        counted++;
        worst = both.error > worst_error ? i : worst;
        worst_error = VET_MAX(worst_error, both.error);
    }
    double errors[VET_MEASURES] = {0};
    if (squared_errors > 0) {
        errors[VET_NMSE] = (double)(squared_errors / squared_reference);
        errors[VET_RMSE] = (double)sqrtl(squared_errors / counted);
    }
    for (vet_measure_kind kind = VET_FIRST_AGGREGATE; kind < VET_MEASURES; kind++) {
        double bound = buffer->tolerance[kind];
        if (bound < 0)
            continue;
        tally->errors[kind] = fmax(tally->errors[kind], all_met ? errors[kind] : INFINITY);
        if (errors[kind] <= bound) {
            tally->worst = fmax(tally->worst, bound > 0 ? errors[kind] / bound : 0);
        } else if (tally->wrong == 0 && all_met) {
            comparison both = compare(&buffer->desc, checked->output, checked->reference, worst);
            vet_mismatch mismatch = mismatch_of(buffer, worst, both, bound);
            mismatch.aggregate = names[kind];
            mismatch.aggregate_error = errors[kind];
            vet_tally_wrong(tally, mismatch);
        }
    }
}

static void check_element(const checked_buffer *checked, size_t element, vet_tally *tally) {
    const vet_buffer_desc *desc = &checked->buffer->desc;
    size_t first = element * vet_component_count(desc);
    for (size_t i = first; i < first + checked->components; i++) {
        comparison both = compare(desc, checked->output, checked->reference, i);
        if (both.error > 0)
            check_difference(checked->buffer, i, both, tally);
    }
}

// The call that has the first element also takes the aggregates, over all of them.
void vet_draft_check(const vet_draft *draft, const vet_answer *answer, size_t first, size_t end,
                     vet_tally *tally) {
    checked_buffer all[VET_MAX_BUFFERS];
    size_t count = 0;
    for (size_t i = 0; i < draft->buffer_count; i++) {
        const vet_draft_buffer *buffer = &draft->buffers[i];
        if (buffer->reference.kind == VET_FROM_NOTHING)
            continue;
        bool padded = vet_type_lanes(span_of(draft, answer, i)->type) == 3;
        all[count++] = (checked_buffer){buffer, vet_draft_output(draft, answer, i),
                                        (const char *)answer->reference + buffer->reference_offset,
                                        vet_shape_count(buffer->desc.shape),
                                        padded ? 3 : vet_component_count(&buffer->desc)};
        for (vet_measure_kind kind = 0; kind < VET_MEASURES; kind++)
            tally->measured[kind] |= buffer->tolerance[kind] >= 0;
    }
    for (size_t element = first; element < end; element++)
        for (size_t i = 0; i < count; i++)
            if (element < all[i].elements)
                check_element(&all[i], element, tally);
    for (size_t i = 0; i < count && first == 0; i++)
        if (has_tolerance(all[i].buffer, VET_FIRST_AGGREGATE, VET_MEASURES))
            check_aggregates(&all[i], tally);
}
