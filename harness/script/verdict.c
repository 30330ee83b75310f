// Holds a script's outputs against its references, and draws them.
#include "script/draft.h"

#include "script/formats.h"

#include <float.h>

const void *vet_draft_output(const vet_draft *draft, const vet_answer *answer, size_t buffer) {
    size_t position = 0;
    for (size_t i = 0; i < buffer; i++)
        position += draft->buffers[i].desc.output;
    return answer->outputs[position].data;
}

static bool has_floats(const vet_buffer_desc *buffer) {
    return buffer->image != VET_RGBA8 && !vet_components_are_whole(buffer);
}

static double least_normal(const vet_buffer_desc *buffer) {
    return vet_type_scalar(buffer->type) == VET_DOUBLE ? DBL_MIN : FLT_MIN;
}

static double last_place(const vet_buffer_desc *buffer, double value) {
    if (!has_floats(buffer))
        return buffer->image ? 1.0 / 255 : 1;
    return ldexp(vet_rounding(buffer->type), ilogb(fmax(fabs(value), least_normal(buffer))));
}

// Poison is a NaN too, and stands for an element that was never written.
static bool is_poison(const vet_buffer_desc *buffer, const void *data, size_t component) {
    size_t words = vet_type_bytes(vet_type_scalar(buffer->type)) / 4;
    return ((const uint32_t *)data)[component * words] == VET_POISON_WORD;
}

static void hold(const vet_draft_buffer *buffer, const void *output, const void *reference,
                 size_t element, unsigned lane, vet_tally *tally) {
    const vet_buffer_desc *desc = &buffer->desc;
    size_t component = element * vet_component_count(desc) + lane;
    double got = vet_component_get(desc, output, component);
    double expected = vet_component_get(desc, reference, component);
    const char *what = buffer->labels[lane];
    if (!isfinite(expected)) {
        if (got != expected &&
            !(isnan(got) && isnan(expected) && !is_poison(desc, output, component)))
            vet_tally_wrong(tally, (vet_mismatch){element, what, got, expected});
        return;
    }
    // Every API may flush a denormal.
    if (got == 0 && has_floats(desc) && fabs(expected) < least_normal(desc))
        expected = 0;
    double units[VET_MEASURES] = {last_place(desc, expected), fabs(expected), 1};
    double error = fabs(got - expected);
    if (desc->image == VET_RGBA8)
        error = rint(255 * error) * units[VET_ULP];
    double bound = 0;
    for (vet_measure_kind kind = 0; kind < VET_MEASURES; kind++) {
        if (buffer->tolerance[kind] < 0)
            continue;
        bound = fmax(bound, buffer->tolerance[kind] * units[kind]);
        tally->measured[kind] = true;
        if (units[kind] > 0)
            tally->errors[kind] = fmax(tally->errors[kind], error / units[kind]);
    }
    if (!(error <= bound))
        vet_tally_wrong(tally, (vet_mismatch){element, what, got, expected, bound});
    else if (error > tally->worst * bound)
        tally->worst = error / bound;
}

void vet_draft_check(const vet_draft *draft, const vet_answer *answer, size_t first, size_t end,
                     vet_tally *tally) {
    const void *outputs[VET_MAX_BUFFERS];
    for (size_t i = 0; i < draft->buffer_count; i++)
        outputs[i] = draft->buffers[i].reference.kind ? vet_draft_output(draft, answer, i) : NULL;
    for (size_t element = first; element < end; element++) {
        for (size_t i = 0; i < draft->buffer_count; i++) {
            const vet_draft_buffer *buffer = &draft->buffers[i];
            if (!outputs[i] || element >= vet_shape_count(buffer->desc.shape))
                continue;
            for (unsigned lane = 0; lane < vet_component_count(&buffer->desc); lane++)
                hold(buffer, outputs[i], (const char *)answer->reference + buffer->reference_offset,
                     element, lane, tally);
        }
    }
}

// The first output. Four components are a colour; of fewer, the first is a grey from the least
// value to the greatest.
bool vet_draft_draw(const vet_draft *draft, const vet_answer *answer, vet_picture *picture,
                    vet_error *error) {
    const vet_draft_buffer *buffer = draft->buffers;
    while (!buffer->desc.output)
        buffer++;
    const vet_buffer_desc *desc = &buffer->desc;
    const void *data = answer->outputs[0].data;
    size_t count = vet_shape_count(desc->shape);
    size_t components = vet_component_count(desc);
    if (!vet_picture_create_for(picture, desc->shape, error))
        return false;
    bool coloured = components == 4 && !vet_components_are_whole(desc);
    double low = coloured ? 0 : INFINITY;
    double high = coloured ? 1 : -INFINITY;
    for (size_t i = 0; i < count && !coloured; i++) {
        double value = vet_component_get(desc, data, i * components);
        low = isfinite(value) ? fmin(low, value) : low;
        high = isfinite(value) ? fmax(high, value) : high;
    }
    for (size_t i = 0; i < count; i++) {
        double colour[3];
        for (size_t j = 0; j < 3; j++)
            colour[j] = (vet_component_get(desc, data, i * components + (coloured ? j : 0)) - low) /
                        (high > low ? high - low : 1);
        vet_picture_put(picture, i, colour[0], colour[1], colour[2]);
    }
    return true;
}
