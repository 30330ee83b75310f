// The table of faults, the parser for them, and which plans each applies to.
#include "model/fault.h"

#include "base/text.h"
#include "model/plan/unroll.h"

const vet_fault_info vet_faults[VET_FAULT_KINDS] = {
    [VET_FAULT_NONE] = {"none", "no fault"},
    [VET_FAULT_NOTHING] = {"nothing", "no dispatch runs"},
    [VET_FAULT_LAST_GROUP] = {"last-group", "the last workgroup of the last dispatch does not run"},
    [VET_FAULT_STEP] = {"step", "the outermost repeat stops one short"},
    [VET_FAULT_ELEMENT] = {"element", "one element of an output is off by 1, or by 0.1%", true},
    [VET_FAULT_LATE_ELEMENT] = {"late-element", "the same, in every sample but the first"},
    [VET_FAULT_DROPPED] = {"dropped", "the last launch of the second sample does not run",
                           .in_middle_sample = true},
    [VET_FAULT_READS_OUTPUT] = {"reads-output",
                                "in the second sample an element keeps what its memory held",
                                .in_middle_sample = true},
    [VET_FAULT_NAN] = {"nan", "one element of an output is a NaN", true},
    [VET_FAULT_FLIP] = {"flip", "the outputs come back upside down"},
    [VET_FAULT_STALE] = {"stale", "readback gives what the memory held before the dispatches"},
    [VET_FAULT_OVERRUN] = {"overrun", "one element is written past the end of an output"},
    [VET_FAULT_INPUT] = {"input", "an input that is only read is changed after the dispatches"},
    [VET_FAULT_TIMER_ZERO] = {"timer-zero", "the device's timer reads zero"},
    [VET_FAULT_TIMER_FAST] = {"timer-fast", "the device's timer reads ten times too much"},
    [VET_FAULT_TIMER_SLOW] = {"timer-slow", "the device's timer reads a tenth"},
    [VET_FAULT_CRASH] = {"crash", "a submission ends the process with SIGSEGV"},
    [VET_FAULT_HANG] = {"hang", "a submission never returns"},
};

bool vet_fault_parse(const char *text, vet_fault *fault, vet_error *error) {
    size_t length = strcspn(text, ":");
    char *rest = NULL;
    unsigned output = text[length] ? (unsigned)strtoul(text + length + 1, &rest, 10) : 0;
    bool well_formed = !rest || !*rest;
    vet_scoped vet_names names = {0};
    for (vet_fault_kind kind = 0; kind < VET_FAULT_KINDS; kind++) {
        const char *name = vet_faults[kind].name;
        if (well_formed && strlen(name) == length && vet_starts_with(text, name)) {
            *fault = (vet_fault){kind, output};
            return true;
        }
        VET_APPEND(names, name);
    }
    return vet_fail_unknown(error, "fault", text, &names);
}

// The position among the plan's buffers of one of its outputs, or -1.
static int find_output(const vet_plan *plan, unsigned output) {
    for (size_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].output && output-- == 0)
            return (int)i;
    return -1;
}

static int find_constant_input(const vet_plan *plan) {
    vet_unrolled unrolled;
    vet_plan_unroll(plan, &unrolled);
    int found = -1;
    for (size_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].fill && !unrolled.written[i] &&
            plan->buffers[i].place == VET_ON_DEVICE)
            found = (int)i;
    vet_unrolled_clear(&unrolled);
    return found;
}

static vet_step *find_step(const vet_plan *plan, vet_step_kind kind) {
    VET_EACH (step, plan->steps)
        if (step->kind == kind && (kind != VET_STEP_REPEAT || step->times > 0))
            return step;
    return NULL;
}

int vet_fault_buffer(vet_fault fault, const vet_plan *plan) {
    return fault.kind == VET_FAULT_INPUT ? find_constant_input(plan)
                                         : find_output(plan, fault.output);
}

bool vet_fault_applies(vet_fault fault, const vet_plan *plan, vet_error *error) {
    int output = find_output(plan, fault.output);
    if (output < 0)
        return vet_unavailable(error, "the plan has no output %u", fault.output);
    const vet_buffer_desc *buffer = &plan->buffers[output];
    bool on_device = buffer->place == VET_ON_DEVICE;
    bool applies = true;
    switch (fault.kind) {
    case VET_FAULT_LAST_GROUP:
        applies = false;
        VET_EACH (step, plan->steps)
            if (step->kind == VET_STEP_DISPATCH)
                applies = !vet_dispatch_indirect(&step->dispatch);
        break;
    case VET_FAULT_STEP: applies = find_step(plan, VET_STEP_REPEAT); break;
    case VET_FAULT_FLIP:
        applies = buffer->shape.along[vet_shape_rank(buffer->shape) - 1] > 1;
        break;
    case VET_FAULT_READS_OUTPUT: applies = !buffer->fill && !find_step(plan, VET_STEP_SWAP); break;
    case VET_FAULT_STALE: applies = on_device; break;
    case VET_FAULT_OVERRUN:
        applies = on_device && !buffer->image && !plan->caps.limits.texture_size;
        break;
    case VET_FAULT_INPUT: applies = find_constant_input(plan) >= 0; break;
    case VET_FAULT_TIMER_ZERO:
    case VET_FAULT_TIMER_FAST:
    case VET_FAULT_TIMER_SLOW:
        applies = (plan->caps.can & VET_CAN_TIME) && !plan->host_clock;
        break;
    default: break;
    }
    return applies || vet_unavailable(error, "fault %s has nothing to act on here",
                                      vet_faults[fault.kind].name);
}

void vet_fault_change_plan(vet_fault fault, vet_plan *plan) {
    if (fault.kind == VET_FAULT_STEP)
        find_step(plan, VET_STEP_REPEAT)->times--;
}
