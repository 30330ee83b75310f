// One function for each kind of buffer and step, each naming the first rule that is broken.
#include "model/plan/validate.h"

#include <ctype.h>
#include <string.h>

static bool validate_image(const vet_buffer_desc *image, vet_error *error) {
    vet_type element = vet_image_element_type(image->image);
    if (image->type != element)
        return vet_fail(error, "image %s is %s, so its type is %s", image->name,
                        vet_image_format_name(image->image), vet_type_name(element));
    return (vet_shape_rank(image->shape) == 2 && image->place == VET_ON_DEVICE) ||
           vet_fail(error, "image %s needs two dimensions and a place on the device", image->name);
}

bool vet_buffer_validate(const vet_plan *plan, const vet_buffer_desc *buffer, vet_error *error) {
    double count = (double)buffer->shape.along[0] * vet_shape_length(buffer->shape, 1) *
                   vet_shape_length(buffer->shape, 2);
    if (plan->buffer_count == VET_MAX_BUFFERS)
        return vet_fail(error, "a plan can have at most %d buffers", VET_MAX_BUFFERS);
    if (count < 1 || count > VET_MAX_ELEMENTS)
        return vet_fail(error, "buffer %s would have %.0f elements; a buffer holds 1 to %d",
                        buffer->name, count, VET_MAX_ELEMENTS);
    return !buffer->image || validate_image(buffer, error);
}

static bool known(const vet_plan *plan, vet_buffer buffer, vet_error *error) {
    return buffer < plan->buffer_count || vet_fail(error, "the plan has no buffer %d", buffer);
}

static bool within(const vet_buffer_desc *buffer, size_t first, size_t count, vet_error *error) {
    return first + count <= vet_shape_count(buffer->shape) ||
           vet_fail(error, "elements %zu to %zu lie outside buffer %s", first, first + count,
                    buffer->name);
}

static bool validate_binding(const vet_plan *plan, const vet_dispatch *dispatch, size_t index,
                             vet_error *error) {
    const vet_binding *binding = &dispatch->buffers[index];
    if (!known(plan, binding->buffer, error))
        return false;
    const vet_buffer_desc *buffer = &plan->buffers[binding->buffer];
    if (binding->access == 0)
        return vet_fail(error, "binding %s is neither read nor written", binding->name);
    if (buffer->place != VET_ON_DEVICE)
        return vet_fail(error, "buffer %s is on the host; copy it to the device", buffer->name);
    if (buffer->image && binding->access == VET_UPDATE)
        return vet_fail(error, "image %s is both read and written; swap two", buffer->name);
    if (binding->sampler.filter && (!buffer->image || binding->access != VET_READ))
        return vet_fail(error, "binding %s has a sampler, and is no image that is read",
                        binding->name);
    if (binding->sampler.edge && !binding->sampler.filter)
        return vet_fail(error, "the sampler of binding %s needs a filter", binding->name);
    // A standalone kernel knows nothing of a buffer's shape.
    bool plain_memory = vet_kernel_is_standalone(&dispatch->kernel) && !buffer->image;
    bool is_list = plain_memory || vet_shape_rank(buffer->shape) == 1;
    if ((binding->first || binding->count) && (!binding->count || !is_list))
        return vet_fail(error, "window %s needs a count and a buffer of one dimension",
                        binding->name);
    // A portable kernel's buffers are `restrict`.
    for (size_t i = 0; i < index && !plain_memory; i++)
        if (dispatch->buffers[i].buffer == binding->buffer &&
            ((dispatch->buffers[i].access | binding->access) & VET_WRITE))
            return vet_fail(error, "buffer %s is written and bound twice", buffer->name);
    return within(buffer, binding->first, binding->count, error);
}

static bool validate_map(const vet_plan *plan, const vet_dispatch *dispatch, vet_error *error) {
    vet_shape shape = vet_binding_shape(plan, vet_dispatch_output(dispatch));
    int outputs = 0;
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++) {
        const vet_binding *binding = &dispatch->buffers[i];
        if (!(binding->access & VET_WRITE))
            continue;
        if (++outputs > VET_MAX_MAP_OUTPUTS ||
            !vet_shape_same(shape, vet_binding_shape(plan, binding)))
            return vet_fail(error, "a map kernel writes at most %d buffers, all of one shape",
                            VET_MAX_MAP_OUTPUTS);
    }
    for (int axis = 0; axis < 3; axis++)
        if ((size_t)dispatch->origin[axis] + vet_shape_length(dispatch->region, axis) >
            vet_shape_length(shape, axis))
            return vet_fail(error, "the region reaches outside the outputs");
    if (dispatch->kernel.subgroups || dispatch->kernel.subgroup_size)
        return vet_fail(error, "a map kernel has no subgroups");
    return !dispatch->kernel.shared[0].name || vet_fail(error, "a map kernel has no shared memory");
}

static bool validate_defines(const vet_kernel *kernel, vet_error *error) {
    for (size_t i = 0; i < VET_MAX_DEFINES && kernel->defines[i]; i++) {
        const char *define = kernel->defines[i];
        if (vet_language_is_spirv(kernel->language))
            return vet_fail(error, "SPIR-V is compiled already and takes no defines; give its "
                                   "specialization constants as constants");
        if (kernel->language == VET_NATIVE_WGSL)
            return vet_fail(error, "WGSL has no macros and takes no defines; give its overrides as "
                                   "constants");
        if (!(isalpha((unsigned char)*define) || *define == '_') || strpbrk(define, "\r\n"))
            return vet_fail(error, "define '%s' must be NAME or NAME=TEXT, on one line", define);
    }
    for (size_t i = 0; i < VET_MAX_CONSTANTS && kernel->constants[i].name; i++)
        if (kernel->constants[i].form != VET_SINGLE)
            return vet_fail(error, "constant %s is a list or a struct; give it as a value",
                            kernel->constants[i].name);
    for (size_t i = 0; i < VET_MAX_CONSTANTS && kernel->constants[i].name; i++)
        if (vet_kernel_is_standalone(kernel) && vet_type_lanes(kernel->constants[i].type) > 1)
            return vet_fail(error,
                            "constant %s is a vector, which each language spells its own way; give "
                            "it as a define",
                            kernel->constants[i].name);
    return true;
}

static bool validate_portable(const vet_dispatch *dispatch, vet_error *error) {
    for (size_t i = 0; i < vet_dispatch_value_count(dispatch); i++) {
        const vet_value *value = &dispatch->values[i];
        if (value->form != VET_SINGLE)
            return vet_fail(error,
                            "value %s is a list or a struct, which a portable kernel takes as a "
                            "buffer",
                            value->name);
        if (vet_type_lanes(value->type) == 3)
            return vet_fail(error, "value %s has three components; use four", value->name);
    }
    for (size_t i = 0; i < VET_MAX_SHARED && dispatch->kernel.shared[i].name; i++) {
        const vet_shared *shared = &dispatch->kernel.shared[i];
        if (vet_type_is_narrow(shared->type))
            return vet_fail(error,
                            "a portable kernel computes with %s; make shared array %s of that",
                            vet_type_name(vet_type_widened(shared->type)), shared->name);
    }
    if (vet_dispatch_has_origin(dispatch) && dispatch->kernel.kind == VET_GROUP)
        return vet_fail(error, "the region of a group kernel starts at zero");
    return !vet_dispatch_indirect(dispatch) ||
           vet_fail(error, "only a kernel in an API's own language can be dispatched indirectly");
}

static bool validate_standalone(const vet_plan *plan, const vet_dispatch *dispatch,
                                vet_error *error) {
    if (dispatch->part != VET_ALL)
        return vet_fail(error, "only a map kernel has an interior and a rim");
    for (int axis = 0; axis < 3; axis++)
        if ((size_t)dispatch->origin[axis] + dispatch->region.along[axis] > INT32_MAX)
            return vet_fail(error, "its offset and its invocations reach past %d", INT32_MAX);
    const vet_binding *counts = vet_dispatch_indirect(dispatch);
    if (!counts)
        return true;
    const vet_buffer_desc *buffer = &plan->buffers[counts->buffer];
    size_t numbers =
        vet_shape_count(vet_binding_shape(plan, counts)) * vet_type_lanes(buffer->type);
    if (buffer->image || vet_type_scalar(buffer->type) != VET_UINT || numbers < 3)
        return vet_fail(error, "indirect buffer %s must hold three uints", buffer->name);
    if (vet_dispatch_has_origin(dispatch))
        return vet_fail(error, "an indirect dispatch has no offset");
    // Poison would ask for billions of workgroups.
    return buffer->fill ||
           vet_fail(error, "indirect buffer %s needs a fill, such as 0, even if a kernel writes it",
                    buffer->name);
}

static bool validate_dispatch(const vet_plan *plan, const vet_dispatch *dispatch,
                              vet_error *error) {
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++)
        if (!validate_binding(plan, dispatch, i, error))
            return false;
    if (!validate_defines(&dispatch->kernel, error))
        return false;
    if (!vet_dispatch_output(dispatch))
        return vet_fail(error, "it writes no buffer");
    if (vet_dispatch_value_bytes(dispatch) > VET_MAX_VALUE_BYTES)
        return vet_fail(error, "its values take more than %d bytes", VET_MAX_VALUE_BYTES);
    if (vet_kernel_is_standalone(&dispatch->kernel) ? !validate_standalone(plan, dispatch, error)
                                                    : !validate_portable(dispatch, error))
        return false;
    if (dispatch->kernel.kind == VET_MAP)
        return validate_map(plan, dispatch, error);
    if (vet_shape_count(dispatch->kernel.group) > 0)
        return true;
    if (dispatch->kernel.language == VET_NATIVE_CUDA || dispatch->kernel.language == VET_NATIVE_HIP)
        return vet_fail(error,
                        "a CUDA or HIP kernel needs a workgroup size, which is that of its blocks");
    return vet_kernel_is_standalone(&dispatch->kernel) ||
           vet_fail(error, "a group kernel needs a workgroup size");
}

static bool validate_copy(const vet_plan *plan, const vet_copy *copy, vet_error *error) {
    if (!known(plan, copy->to, error) || !known(plan, copy->from, error))
        return false;
    const vet_buffer_desc *to = &plan->buffers[copy->to];
    const vet_buffer_desc *from = &plan->buffers[copy->from];
    if (to == from || to->type != from->type)
        return vet_fail(error, "a copy needs two buffers of one type: %s, %s", from->name,
                        to->name);
    if (to->place != VET_ON_DEVICE && from->place != VET_ON_DEVICE)
        return vet_fail(error, "a copy needs a buffer on the device: %s, %s", from->name, to->name);
    return within(to, copy->to_first, copy->count, error) &&
           within(from, copy->from_first, copy->count, error);
}

static bool validate_swap(const vet_plan *plan, const vet_buffer pair[2], vet_error *error) {
    if (!known(plan, pair[0], error) || !known(plan, pair[1], error))
        return false;
    const vet_buffer_desc *a = &plan->buffers[pair[0]];
    const vet_buffer_desc *b = &plan->buffers[pair[1]];
    if (a->image != b->image)
        return vet_fail(error, "an image swaps only with one of its format: %s, %s", a->name,
                        b->name);
    return (a->type == b->type && a->place == b->place && vet_shape_same(a->shape, b->shape)) ||
           vet_fail(error, "a swap needs buffers of one type, shape and place: %s, %s", a->name,
                    b->name);
}

bool vet_step_validate(const vet_plan *plan, const vet_step *step, vet_error *error) {
    switch (step->kind) {
    case VET_STEP_DISPATCH:
        if (validate_dispatch(plan, &step->dispatch, error))
            return true;
        vet_error_prefix(error, "kernel %s", step->dispatch.kernel.file);
        return false;
    case VET_STEP_COPY: return validate_copy(plan, &step->copy, error);
    case VET_STEP_SWAP: return validate_swap(plan, step->swap, error);
    case VET_STEP_REPEAT:
        return plan->open_repeats < VET_MAX_NESTING ||
               vet_fail(error, "repeats nest at most %d deep", VET_MAX_NESTING);
    case VET_STEP_END: return plan->open_repeats > 0 || vet_fail(error, "an end has no repeat");
    }
    return true;
}

bool vet_plan_validate(const vet_plan *plan, vet_error *error) {
    if (plan->open_repeats != 0)
        return vet_fail(error, "a repeat has no end");
    double times[VET_MAX_NESTING + 1] = {1};
    int depth = 0;
    double passes = 0;
    VET_EACH (step, plan->steps) {
        if (step->kind == VET_STEP_REPEAT) {
            times[depth + 1] = times[depth] * step->times;
            depth++;
        } else if (step->kind == VET_STEP_END) {
            depth = VET_MAX(depth - 1, 0);
        } else if (step->kind != VET_STEP_SWAP) {
            passes += times[depth];
        }
    }
    if (passes < 1 || passes > VET_MAX_PASSES)
        return vet_fail(error, "the plan would have %.0f dispatches; a plan has 1 to %d", passes,
                        VET_MAX_PASSES);
    for (size_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].output)
            return true;
    return vet_fail(error, "the plan has no output to check");
}
