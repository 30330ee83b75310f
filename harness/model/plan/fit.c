// Compares each buffer and dispatch of a plan with the target's capabilities and limits.
#include "model/plan/fit.h"

#include "base/files.h"
#include "base/units.h"
#include "model/plan/kernel_text.h"
#include "model/plan/unroll.h"

#include <inttypes.h>

enum { TEXEL_BYTES = 16 };

static bool over(uint64_t value, uint64_t limit) {
    return limit != 0 && value > limit;
}

bool vet_type_fits(const vet_caps *caps, vet_type type, vet_error *error) {
    const vet_scalar_traits *traits = vet_type_traits(type);
    return (caps->can & traits->needs) == traits->needs ||
           vet_unavailable(error, "needs %s", traits->needs_text);
}

static bool within_limit(const char *what, uint64_t value, const char *name, uint64_t limit,
                         vet_error *error) {
    return !over(value, limit) ||
           vet_unavailable(error,
                           "needs %" PRIu64 " %s, past the target's limit (%s = %" PRIu64 ")",
                           value, what, name, limit);
}

static bool image_fits(const vet_caps *caps, const vet_buffer_desc *image, vet_error *error) {
    if (!(caps->can & VET_CAN_IMAGES))
        return vet_unavailable(error, "needs images (capability images)");
    return within_limit("texels along a side of an image",
                        VET_MAX(image->shape.along[0], image->shape.along[1]), "image_size",
                        caps->limits.image_size, error) &&
           within_limit("bytes in an image", vet_buffer_bytes(image), "allocation_bytes",
                        caps->limits.allocation_bytes, error);
}

static bool sampler_fits(const vet_plan *plan, const vet_binding *binding, vet_error *error) {
    return binding->sampler.filter != VET_LINEAR || vet_binding_image(plan, binding) == VET_RGBA8 ||
           (plan->caps.can & VET_CAN_FILTER_F32) ||
           vet_unavailable(error, "needs linear sampling of floats (capability filter-f32)");
}

static bool buffer_fits(const vet_caps *caps, const vet_buffer_desc *buffer, vet_error *error) {
    const vet_limits *limits = &caps->limits;
    size_t bytes = vet_buffer_bytes(buffer);
    if (vet_type_scalar(buffer->type) == VET_DOUBLE && !vet_type_fits(caps, buffer->type, error))
        return false;
    if (over(bytes, limits->buffer_bytes))
        return vet_unavailable(error,
                               "buffer %s takes %zu bytes, past the target's limit of %s a buffer "
                               "(buffer_bytes = %" PRIu64 ")",
                               buffer->name, bytes,
                               vet_label_bytes((double)limits->buffer_bytes).text,
                               limits->buffer_bytes);
    if (!limits->texture_size || buffer->place != VET_ON_DEVICE)
        return true;
    if (!vet_type_traits(buffer->type)->texel_prefix)
        return vet_unavailable(error, "buffer %s is of %s, which gpuvet keeps in no texture",
                               buffer->name, vet_type_name(buffer->type));
    if (vet_type_bytes(buffer->type) > TEXEL_BYTES)
        return vet_unavailable(error,
                               "buffer %s has elements of %zu bytes, past the limit of %d a texel",
                               buffer->name, vet_type_bytes(buffer->type), TEXEL_BYTES);
    if (vet_shape_fold(buffer->shape, limits->texture_size).height > limits->texture_size)
        return vet_unavailable(error,
                               "buffer %s has %zu elements, past the target's limit for a texture "
                               "(texture_size = %" PRIu64 " a side)",
                               buffer->name, vet_shape_count(buffer->shape), limits->texture_size);
    return true;
}

bool vet_group_fits(const vet_limits *limits, vet_shape group, vet_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (!within_limit("invocations along one axis of a workgroup", group.along[axis],
                          "group_size", limits->group_size[axis], error))
            return false;
    return within_limit("invocations per workgroup", vet_shape_count(group), "group_invocations",
                        limits->group_invocations, error);
}

bool vet_shared_fits(const vet_limits *limits, uint64_t bytes, vet_error *error) {
    return within_limit("bytes of shared memory", bytes, "shared_bytes", limits->shared_bytes,
                        error);
}

// Those of its constants, its shared arrays and its own text. Includes are seen only when its
// source is written.
static bool kernel_types_fit(const vet_caps *caps, const vet_kernel *kernel, vet_error *error) {
    for (size_t i = 0; i < VET_MAX_CONSTANTS && kernel->constants[i].name; i++)
        if (!vet_type_fits(caps, kernel->constants[i].type, error))
            return false;
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++)
        if (!vet_type_fits(caps, kernel->shared[i].type, error))
            return false;
    if ((caps->can & VET_CAN_F64) || kernel->language != VET_PORTABLE || !kernel->text)
        return true;
    return !vet_kernel_text_needs_doubles(kernel->text) || vet_type_fits(caps, VET_DOUBLE, error);
}

static bool kernel_fits(const vet_caps *caps, const vet_kernel *kernel, vet_error *error) {
    const vet_limits *limits = &caps->limits;
    if (!vet_language_fits(kernel->language, caps, error))
        return false;
    if (kernel->kind == VET_GROUP && !(caps->can & VET_CAN_GROUPS))
        return vet_unavailable(error, "needs workgroups (capability groups)");
    if (kernel->halves && !(caps->can & VET_CAN_F16))
        return vet_unavailable(error, "needs half precision (capability f16)");
    if (kernel->subgroups && !(caps->can & VET_CAN_SUBGROUPS))
        return vet_unavailable(error, "needs subgroup operations (capability subgroups)");
    return kernel_types_fit(caps, kernel, error) && vet_group_fits(limits, kernel->group, error) &&
           vet_shared_fits(limits, vet_kernel_shared_bytes(kernel), error);
}

static bool version_fits(const vet_caps *caps, const vet_kernel *kernel, vet_error *error) {
    vet_scoped char *read =
        kernel->text ? NULL : vet_file_read_text(kernel->file, VET_MAX_KERNEL_BYTES, error);
    if (!kernel->text && !read)
        return false;
    vet_glsl_version version = vet_glsl_version_of(read ? read : kernel->text);
    if (version.number == 0)
        return vet_fail(error, "%s must begin with its version, such as `#version 450`",
                        kernel->file);
    return (caps->can & (version.es ? VET_CAN_GLSL_ES : VET_CAN_GLSL)) ||
           vet_unavailable(error, "the kernel is %s, `#version %d%s` (capability %s)",
                           version.es ? "GLSL ES" : "desktop GLSL", version.number,
                           version.es ? " es" : "", version.es ? "glsl-es" : "glsl");
}

// A standalone kernel knows nothing of tiles, so its dispatch is one launch.
static bool standalone_fits(const vet_caps *caps, const vet_dispatch *dispatch, vet_error *error) {
    const vet_kernel *kernel = &dispatch->kernel;
    for (int axis = 0; axis < 3 && vet_shape_rank(kernel->group) > 0; axis++)
        if (!within_limit("workgroups along one axis in one launch",
                          vet_divide_up((size_t)dispatch->origin[axis] +
                                            vet_shape_length(dispatch->region, axis),
                                        vet_shape_length(kernel->group, axis)),
                          "group_count", caps->limits.group_count[axis], error))
            return false;
    return kernel->language != VET_NATIVE_GLSL || version_fits(caps, kernel, error);
}

static bool dispatch_fits(const vet_plan *plan, const vet_dispatch *dispatch, vet_error *error) {
    const vet_limits *limits = &plan->caps.limits;
    size_t bindings = vet_dispatch_binding_count(dispatch);
    size_t outputs = 0;
    size_t images = 0;
    for (size_t i = 0; i < bindings; i++) {
        const vet_binding *binding = &dispatch->buffers[i];
        size_t offset_bytes = binding->first * vet_type_bytes(plan->buffers[binding->buffer].type);
        outputs += (binding->access & VET_WRITE) != 0;
        images += vet_binding_image(plan, binding) && !binding->sampler.filter;
        if (!sampler_fits(plan, binding, error))
            return false;
        // A standalone kernel may see 64-bit integers as pairs of words.
        vet_type type = vet_binding_type(plan, binding);
        if (vet_type_is_long(type) && !vet_kernel_is_standalone(&dispatch->kernel) &&
            !vet_type_fits(&plan->caps, type, error))
            return false;
        if (binding->count && limits->texture_size)
            return vet_unavailable(error,
                                   "needs a window on a buffer, which a texture cannot give");
        if (limits->alignment_bytes && offset_bytes % limits->alignment_bytes != 0)
            return vet_unavailable(error,
                                   "window %s is not aligned (alignment_bytes = %" PRIu64 ")",
                                   binding->name, limits->alignment_bytes);
    }
    // A standalone kernel's integers and lists are converted to the types that it declares.
    for (size_t i = 0; i < vet_dispatch_value_count(dispatch); i++) {
        const vet_value *value = &dispatch->values[i];
        bool converted = vet_kernel_is_standalone(&dispatch->kernel) &&
                         (vet_type_is_long(value->type) || value->form != VET_SINGLE);
        if (!converted && !vet_type_fits(&plan->caps, value->type, error))
            return false;
    }
    if (plan->math == VET_MATH_STRICT && !(plan->caps.can & VET_CAN_STRICT_MATH))
        return vet_unavailable(error,
                               "this API cannot forbid fusing and reordering throughout a kernel "
                               "(capability strict-math)");
    if (!kernel_fits(&plan->caps, &dispatch->kernel, error))
        return false;
    if (vet_kernel_is_standalone(&dispatch->kernel) &&
        !standalone_fits(&plan->caps, dispatch, error))
        return false;
    return within_limit("buffers in one kernel", bindings, "bindings", limits->bindings, error) &&
           within_limit("images in one kernel", images, "images", limits->images, error) &&
           within_limit("outputs of one kernel", outputs, "outputs", limits->outputs, error);
}

bool vet_plan_fits(const vet_plan *plan, vet_error *error) {
    if (!vet_type_fits(&plan->caps, plan->real, error))
        return false;
    for (size_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].image && !image_fits(&plan->caps, &plan->buffers[i], error))
            return false;
    VET_EACH (step, plan->steps)
        if (step->kind == VET_STEP_DISPATCH && !dispatch_fits(plan, &step->dispatch, error))
            return false;
    for (size_t i = 0; i < plan->buffer_count; i++)
        if (!plan->buffers[i].image && !buffer_fits(&plan->caps, &plan->buffers[i], error))
            return false;
    return true;
}

vet_footprint vet_plan_footprint(const vet_plan *plan) {
    vet_unrolled unrolled;
    vet_plan_unroll(plan, &unrolled);
    vet_footprint footprint = {0};
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const vet_buffer_desc *buffer = &plan->buffers[i];
        double bytes = (double)vet_buffer_bytes(buffer);
        bool on_device = buffer->place == VET_ON_DEVICE;
        // A texture that is read and written in one dispatch has a second one behind it.
        int copies = on_device + (buffer->fill && unrolled.written[i]) +
                     (on_device && unrolled.written[i] && plan->caps.limits.texture_size);
        footprint.device_bytes += copies * bytes;
        if (buffer->output || !on_device)
            footprint.host_bytes += bytes;
    }
    vet_unrolled_clear(&unrolled);
    return footprint;
}
