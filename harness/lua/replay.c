// From a draft's steps to the plan of one variant on one target.
#include "lua/draft.h"

#include "lua/elements.h"
#include "model/plan/kernel_text.h"

static bool belongs(int owner, int variant) {
    return owner == VET_EVERY_VARIANT || owner == variant;
}

// A worker has made the inputs beforehand, where a mistake can be told.
static void fill(const vet_settings *settings, vet_span span) {
    vet_error error;
    vet_draft *draft;
#pragma omp critical(vet_script)
    {
        draft = vet_draft_for(settings, &error);
        if (draft && !vet_elements_prepare(draft, &error))
            draft = NULL;
    }
    if (draft)
        vet_elements_fill(draft, span.tag, span);
    else
        memset(span.data, 0xff, span.count * vet_type_bytes(span.type));
}

static bool follows_group_size(const vet_kernel *kernel) {
    return !kernel->text || vet_kernel_text_has(kernel->text, "GROUP_X") ||
           vet_kernel_text_has(kernel->text, "GROUP_Y") ||
           vet_kernel_text_has(kernel->text, "GROUP_Z");
}

// A size that does not fit the target is a skip, since the kernel may rely on it.
static void settle_group(vet_plan *plan, vet_kernel *kernel) {
    bool changed = false;
    if (vet_shape_rank(kernel->group) == 0 && plan->group.along[0])
        kernel->group = plan->group;
    for (int axis = 0; axis < vet_shape_rank(kernel->group); axis++) {
        uint32_t chosen = plan->group.along[axis];
        changed |= chosen && chosen != kernel->group.along[axis];
        kernel->group.along[axis] = chosen ? chosen : kernel->group.along[axis];
    }
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++) {
        if (changed && (kernel->shared[i].count > 0 || !follows_group_size(kernel)))
            vet_plan_decline(plan,
                             "its shared memory is laid out for one workgroup size; to let --set "
                             "change that, compute both from param(\"group\", DEFAULT)");
        if (kernel->shared[i].count == 0)
            kernel->shared[i].count = (uint32_t)vet_shape_count(kernel->group);
    }
}

static void add_step(vet_plan *plan, vet_step step, const vet_buffer *numbers) {
    switch (step.kind) {
    case VET_STEP_DISPATCH:
        for (size_t i = 0; i < vet_dispatch_binding_count(&step.dispatch); i++)
            step.dispatch.buffers[i].buffer = numbers[step.dispatch.buffers[i].buffer];
        if (step.dispatch.kernel.kind == VET_GROUP)
            settle_group(plan, &step.dispatch.kernel);
        vet_plan_dispatch(plan, &step.dispatch);
        break;
    case VET_STEP_COPY:
        vet_plan_copy(plan, (vet_copy){numbers[step.copy.to], numbers[step.copy.from]});
        break;
    case VET_STEP_SWAP: vet_plan_swap(plan, numbers[step.swap[0]], numbers[step.swap[1]]); break;
    case VET_STEP_REPEAT: vet_plan_repeat(plan, step.times); break;
    case VET_STEP_END: vet_plan_end(plan); break;
    }
}

// Outputs of several shapes are checked as lists.
static vet_shape checked_shape(const vet_draft *draft) {
    vet_shape shape = {0};
    for (size_t i = 0; i < draft->buffer_count; i++) {
        vet_shape own = draft->buffers[i].desc.shape;
        if (draft->buffers[i].reference.kind == VET_FROM_NOTHING)
            continue;
        shape = vet_shape_rank(shape) == 0 || vet_shape_same(shape, own)
                    ? own
                    : VET_SHAPE((uint32_t)VET_MAX(vet_shape_count(shape), vet_shape_count(own)));
    }
    return shape;
}

int vet_draft_plan(const vet_draft *draft, int variant, vet_plan *plan) {
    vet_buffer numbers[VET_MAX_BUFFERS] = {0};
    plan->checked = checked_shape(draft);
    for (size_t i = 0; i < draft->buffer_count; i++) {
        vet_buffer_desc desc = draft->buffers[i].desc;
        if (!belongs(draft->buffers[i].variant, variant))
            continue;
        desc.fill = draft->buffers[i].fill.kind == VET_FROM_NOTHING ? NULL : fill;
        desc.tag = (unsigned)i;
        numbers[i] = vet_plan_buffer(plan, desc);
        if (vet_type_scalar(desc.type) == VET_DOUBLE)
            plan->real = VET_DOUBLE;
    }
    VET_EACH (step, draft->steps) {
        if (belongs(step->variant, variant))
            add_step(plan, step->step, numbers);
        if (plan->failed)
            return step->line;
    }
    return 0;
}

typedef struct {
    bool defined[VET_MAX_BUFFERS]; // the first time through any loop
    bool written[VET_MAX_BUFFERS]; // any time
} flow;

static void use(lua_State *lua, flow *state, vet_buffer buffer, vet_access access) {
    if ((access & VET_READ) && !state->defined[buffer])
        vet_raise(lua, "buffer %s is read before anything is written to it; give it a fill",
                  vet_draft_of(lua)->buffers[buffer].desc.name);
    state->defined[buffer] = true;
    state->written[buffer] |= (access & VET_WRITE) != 0;
}

static void follow(lua_State *lua, flow *state, const vet_step *step) {
    if (step->kind == VET_STEP_DISPATCH) {
        for (size_t i = 0; i < vet_dispatch_binding_count(&step->dispatch); i++)
            use(lua, state, step->dispatch.buffers[i].buffer, step->dispatch.buffers[i].access);
    } else if (step->kind == VET_STEP_COPY) {
        use(lua, state, step->copy.from, VET_READ);
        use(lua, state, step->copy.to, VET_WRITE);
    } else if (step->kind == VET_STEP_SWAP) {
        vet_buffer a = step->swap[0];
        vet_buffer b = step->swap[1];
        bool held = state->defined[a];
        state->defined[a] = state->defined[b];
        state->defined[b] = held;
        state->written[a] = state->written[b] = state->written[a] || state->written[b];
    }
}

static void validate_flow(lua_State *lua, vet_draft *draft, int variant) {
    flow state = {0};
    for (size_t i = 0; i < draft->buffer_count; i++)
        state.defined[i] = draft->buffers[i].fill.kind != VET_FROM_NOTHING;
    VET_EACH (step, draft->steps) {
        draft->sandbox.line = step->line;
        if (belongs(step->variant, variant))
            follow(lua, &state, &step->step);
    }
    for (size_t i = 0; i < draft->buffer_count; i++) {
        const vet_draft_buffer *buffer = &draft->buffers[i];
        draft->sandbox.line = buffer->reference.line;
        if (buffer->reference.kind != VET_FROM_NOTHING && !state.written[i])
            vet_raise(lua,
                      "no pass%s%s writes buffer %s, so its check would say nothing of a kernel; "
                      "name it under write or update",
                      draft->variant_count ? " of variant " : "",
                      draft->variant_count ? draft->script->of.variants[variant].name : "",
                      buffer->desc.name);
    }
}

void vet_draft_validate(lua_State *lua, vet_draft *draft) {
    for (int variant = 0; variant < (int)VET_MAX(draft->variant_count, (size_t)1); variant++) {
        vet_plan plan = {0};
        vet_error error;
        draft->sandbox.line = vet_draft_plan(draft, variant, &plan);
        bool ok = vet_plan_finish(&plan, &error);
        vet_plan_clear(&plan);
        if (!ok)
            vet_raise(lua, "%s", error.text);
        validate_flow(lua, draft, variant);
    }
}
