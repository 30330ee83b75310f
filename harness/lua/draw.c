// The picture of a script's answer, which is of its first output. Three or four components are a
// colour. Of fewer, the first is a grey from the least value to the greatest.
#include "lua/draft.h"

#include "lua/formats.h"

bool vet_draft_draw(const vet_answer *answer, vet_picture *picture, vet_error *error) {
    const vet_draft *draft = vet_draft_for(answer->settings, error);
    if (!draft)
        return false;
    const vet_draft_buffer *buffer = draft->buffers;
    while (!buffer->desc.output)
        buffer++;
    const vet_buffer_desc *desc = &buffer->desc;
    const void *data = answer->outputs[0].data;
    size_t count = vet_shape_count(desc->shape);
    size_t components = vet_component_count(desc);
    if (!vet_picture_create_for(picture, desc->shape, error))
        return false;
    bool coloured = components >= 3 && !vet_components_are_whole(desc);
    double low = coloured ? 0 : INFINITY;
    double high = coloured ? 1 : -INFINITY;
    for (size_t i = 0; i < count && !coloured; i++) {
        double value = vet_component_get(desc, data, i * components);
        low = isfinite(value) ? fmin(low, value) : low;
        high = isfinite(value) ? fmax(high, value) : high;
    }
    double range = high > low ? high - low : 1;
    for (size_t i = 0; i < count; i++) {
        double colour[3];
        for (size_t j = 0; j < 3; j++) {
            size_t component = i * components + (coloured ? j : 0);
            colour[j] = (vet_component_get(desc, data, component) - low) / range;
        }
        vet_picture_put(picture, i, colour[0], colour[1], colour[2]);
    }
    return true;
}
