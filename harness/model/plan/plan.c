// Adds buffers and steps to a plan, with the defaults that a case leaves out.
#include "model/plan/plan.h"

#include "model/plan/validate.h"

#include <string.h>

static void add_step(vet_plan *plan, const vet_step *step) {
    if (!plan->failed)
        plan->failed = !vet_step_validate(plan, step, &plan->error);
    if (!plan->failed)
        VET_APPEND(plan->steps, *step);
}

vet_buffer vet_plan_buffer(vet_plan *plan, vet_buffer_desc desc) {
    if (!plan->failed)
        plan->failed = !vet_buffer_validate(plan, &desc, &plan->error);
    if (plan->failed)
        return 0;
    if (desc.output && vet_shape_rank(plan->checked) == 0)
        plan->checked = desc.shape;
    plan->buffers[plan->buffer_count] = desc;
    return (vet_buffer)plan->buffer_count++;
}

vet_buffer vet_plan_spare(vet_plan *plan, const char *name, vet_buffer like) {
    const vet_buffer_desc *model = &plan->buffers[like < plan->buffer_count ? like : 0];
    return vet_plan_buffer(plan, (vet_buffer_desc){name, model->type, model->shape, model->place,
                                                   .image = model->image});
}

vet_shape vet_plan_group(const vet_plan *plan, vet_shape preferred) {
    const vet_limits *limits = &plan->caps.limits;
    vet_shape group = preferred;
    bool chosen[3] = {false};
    for (int axis = 0; axis < vet_shape_rank(preferred); axis++) {
        chosen[axis] = plan->group.along[axis] != 0;
        if (chosen[axis])
            group.along[axis] = plan->group.along[axis];
        else if (limits->group_size[axis] && group.along[axis] > limits->group_size[axis])
            group.along[axis] = (uint32_t)limits->group_size[axis];
    }
    for (int axis = 2; axis >= 0 && limits->group_invocations; axis--)
        while (!chosen[axis] && group.along[axis] > 1 &&
               vet_shape_count(group) > limits->group_invocations)
            group.along[axis] /= 2;
    return group;
}

// Peels the rim off the region one axis after another, which leaves the interior.
static void add_part(vet_plan *plan, vet_step step) {
    vet_dispatch *rest = &step.dispatch;
    for (int axis = 0; axis < vet_shape_rank(rest->region) && !plan->failed; axis++) {
        uint32_t length = rest->region.along[axis];
        if (length < 3) {
            vet_fail(&plan->error, "kernel %s: an interior needs three elements along each axis",
                     rest->kernel.file);
            plan->failed = true;
        }
        for (uint32_t end = 0; end < 2 && rest->part == VET_RIM; end++) {
            vet_step side = step;
            side.dispatch.origin[axis] += end * (length - 1);
            side.dispatch.region.along[axis] = 1;
            add_step(plan, &side);
        }
        rest->origin[axis]++;
        rest->region.along[axis] -= 2;
    }
    if (rest->part == VET_INTERIOR)
        add_step(plan, &step);
}

// A portable kernel has no narrow types, and gets such a value rounded and then widened.
static void widen(vet_value *values, size_t most) {
    for (vet_value *value = values; value < values + most && value->name; value++) {
        if (!vet_type_is_narrow(value->type) || value->form != VET_SINGLE)
            continue;
        for (unsigned lane = 0; lane < vet_type_lanes(value->type); lane++)
            value->lanes[lane] = vet_type_round(value->type, value->lanes[lane]);
        value->type = vet_type_widened(value->type);
    }
}

void vet_plan_dispatch(vet_plan *plan, const vet_dispatch *dispatch) {
    static const vet_shape usual_groups[] = {{{1}}, {{256}}, {{32, 8}}, {{32, 4, 2}}};
    vet_step step = {VET_STEP_DISPATCH, .dispatch = *dispatch};
    vet_dispatch *filled = &step.dispatch;
    const vet_binding *output = vet_dispatch_output(filled);
    if (vet_shape_rank(filled->region) == 0 && output && output->buffer < plan->buffer_count)
        filled->region = vet_binding_shape(plan, output);
    if (vet_kernel_is_standalone(&filled->kernel)) {
        filled->kernel.kind = VET_GROUP;
    } else {
        widen(filled->values, VET_MAX_VALUES);
        widen(filled->kernel.constants, VET_MAX_CONSTANTS);
    }
    if (filled->kernel.kind == VET_MAP) {
        if (vet_shape_rank(filled->kernel.group) == 0)
            filled->kernel.group = usual_groups[vet_shape_rank(filled->region)];
        filled->kernel.group = vet_plan_group(plan, filled->kernel.group);
    }
    if (filled->part == VET_ALL)
        add_step(plan, &step);
    else
        add_part(plan, step);
}

void vet_plan_copy(vet_plan *plan, vet_copy copy) {
    if (copy.count == 0 && copy.from < plan->buffer_count)
        copy.count = (uint32_t)vet_shape_count(plan->buffers[copy.from].shape);
    add_step(plan, &(vet_step){VET_STEP_COPY, .copy = copy});
}

void vet_plan_swap(vet_plan *plan, vet_buffer a, vet_buffer b) {
    add_step(plan, &(vet_step){VET_STEP_SWAP, .swap = {a, b}});
}

void vet_plan_repeat(vet_plan *plan, uint32_t times) {
    add_step(plan, &(vet_step){VET_STEP_REPEAT, .times = times});
    plan->open_repeats++;
}

void vet_plan_end(vet_plan *plan) {
    add_step(plan, &(vet_step){.kind = VET_STEP_END});
    plan->open_repeats--;
}

void vet_plan_decline(vet_plan *plan, const char *reason) {
    if (!plan->failed)
        vet_unavailable(&plan->error, "%s", reason);
    plan->failed = true;
}

bool vet_plan_finish(vet_plan *plan, vet_error *error) {
    if (!plan->failed)
        plan->failed = !vet_plan_validate(plan, &plan->error);
    if (plan->failed)
        *error = plan->error;
    return !plan->failed;
}

void vet_plan_clear(vet_plan *plan) {
    free(plan->steps.items);
    *plan = (vet_plan){0};
}

vet_shape vet_binding_shape(const vet_plan *plan, const vet_binding *binding) {
    return binding->count ? VET_SHAPE(binding->count) : plan->buffers[binding->buffer].shape;
}

vet_type vet_binding_type(const vet_plan *plan, const vet_binding *binding) {
    const vet_buffer_desc *buffer = &plan->buffers[binding->buffer];
    return buffer->image ? vet_image_value_type(buffer->image) : buffer->type;
}

void vet_kernel_add_int(vet_kernel *kernel, const char *name, size_t value) {
    vet_value *constant = kernel->constants;
    while (constant->name)
        constant++;
    *constant = (vet_value){name, VET_INT, {(double)value}};
}

size_t vet_kernel_shared_bytes(const vet_kernel *kernel) {
    size_t bytes = 0;
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++)
        bytes += vet_shared_bytes(&kernel->shared[i]);
    return bytes;
}

size_t vet_dispatch_binding_count(const vet_dispatch *dispatch) {
    size_t count = 0;
    while (count < VET_MAX_BINDINGS && dispatch->buffers[count].name)
        count++;
    return count;
}

size_t vet_dispatch_value_count(const vet_dispatch *dispatch) {
    size_t count = 0;
    while (count < VET_MAX_VALUES && dispatch->values[count].name)
        count++;
    return count;
}

void vet_value_write(const vet_value *value, void *to) {
    if (value->form != VET_SINGLE) {
        memcpy(to, value->data, vet_value_bytes(value));
        return;
    }
    memset(to, 0, vet_value_bytes(value));
    for (unsigned lane = 0; lane < vet_type_lanes(value->type); lane++)
        vet_exact_set(value->type, to, lane, vet_value_lane(value, lane));
}

bool vet_dispatch_has_type(const vet_plan *plan, const vet_dispatch *dispatch,
                           bool (*is)(vet_type)) {
    const vet_kernel *kernel = &dispatch->kernel;
    bool found = false;
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++)
        found |= is(vet_binding_type(plan, &dispatch->buffers[i]));
    for (size_t i = 0; i < vet_dispatch_value_count(dispatch); i++)
        found |= is(dispatch->values[i].type);
    for (size_t i = 0; i < VET_MAX_CONSTANTS && kernel->constants[i].name; i++)
        found |= is(kernel->constants[i].type);
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++)
        found |= is(kernel->shared[i].type);
    return found;
}

size_t vet_dispatch_value_offset(const vet_dispatch *dispatch, size_t index) {
    size_t offset = 0;
    for (size_t i = 0; i < VET_MAX_VALUES && dispatch->values[i].name; i++) {
        offset = vet_round_up(offset, vet_type_bytes(dispatch->values[i].type));
        if (i == index)
            break;
        offset += vet_value_bytes(&dispatch->values[i]);
    }
    return offset;
}

const vet_binding *vet_dispatch_indirect(const vet_dispatch *dispatch) {
    for (size_t i = 0; i < VET_MAX_BINDINGS && dispatch->buffers[i].name; i++)
        if (dispatch->buffers[i].indirect)
            return &dispatch->buffers[i];
    return NULL;
}

const vet_binding *vet_dispatch_output(const vet_dispatch *dispatch) {
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++)
        if (dispatch->buffers[i].access & VET_WRITE)
            return &dispatch->buffers[i];
    return NULL;
}
