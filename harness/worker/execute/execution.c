// Compiles the passes of a plan, lays them out in submissions, and submits those.
#include "worker/execute/execution.h"

#include "base/clock.h"
#include "model/plan/fit.h"
#include "worker/execute/grid.h"

void vet_execution_create(vet_execution *execution, vet_session *session,
                          const vet_settings *settings, vet_plan *plan) {
    *execution = (vet_execution){session, session->backend, session->context, plan};
    vet_plan_unroll(plan, &execution->unrolled);
    execution->storage = (vet_storage){session, settings, plan, &execution->unrolled};
    execution->steps = vet_alloc(plan->steps.count, sizeof *execution->steps);
}

static void unschedule(vet_execution *execution) {
    VET_EACH (batch, execution->batches)
        vet_execution_forget(execution, batch);
    free(execution->batches.items);
    free(execution->commands.items);
    memset(&execution->batches, 0, sizeof execution->batches);
    memset(&execution->commands, 0, sizeof execution->commands);
}

void vet_execution_clear(vet_execution *execution) {
    if (!execution->session)
        return;
    unschedule(execution);
    if (execution->backend != execution->session->backend)
        execution->backend->close(execution->context);
    execution->session->backend->memory_destroy(execution->session->context, execution->printed);
    vet_storage_clear(&execution->storage);
    vet_unrolled_clear(&execution->unrolled);
    VET_EACH (values, execution->packed)
        free(*values);
    free(execution->packed.items);
    free(execution->steps);
    free(execution->notes.data);
    *execution = (vet_execution){0};
}

static bool adopt_group(vet_execution *execution, const vet_pass *pass, vet_shape stated,
                        vet_error *error) {
    const vet_plan *plan = execution->plan;
    vet_kernel *kernel = &plan->steps.items[pass->step - plan->steps.items].dispatch.kernel;
    if (!vet_kernel_is_standalone(kernel) || vet_shape_rank(kernel->group) > 0)
        return true;
    kernel->group = stated;
    return vet_plan_fits(plan, error);
}

static bool create_print_buffer(vet_execution *execution, vet_error *error) {
    const vet_session *session = execution->session;
    vet_memory_desc desc = {.place = VET_ON_DEVICE, .bytes = VET_PRINT_BYTES};
    execution->printed = session->backend->memory_create(session->context, &desc, error);
    return execution->printed && vet_print_reset(execution, error);
}

static char *pack_values(vet_execution *execution, const vet_dispatch *dispatch) {
    enum { ALIGNMENT = sizeof(double[4]) };
    size_t bytes = vet_round_up(vet_dispatch_value_bytes(dispatch) + 1, ALIGNMENT);
    char *packed = aligned_alloc(ALIGNMENT, bytes);
    if (!packed)
        abort();
    memset(packed, 0, bytes);
    for (size_t i = 0; i < vet_dispatch_value_count(dispatch); i++)
        vet_value_write(&dispatch->values[i], packed + vet_dispatch_value_offset(dispatch, i));
    VET_APPEND(execution->packed, packed);
    return packed;
}

// The last pass that writes a slot decides.
static void find_padding(vet_execution *execution) {
    vet_slot *slots = execution->storage.slots;
    VET_EACH (pass, execution->unrolled.passes) {
        const vet_dispatch *dispatch = &pass->step->dispatch;
        if (pass->step->kind == VET_STEP_COPY) {
            slots[pass->slots[0]].padded = slots[pass->slots[1]].padded;
            continue;
        }
        for (size_t i = 0; i < VET_MAX_BINDINGS && dispatch->buffers[i].name; i++)
            if (dispatch->buffers[i].access & VET_WRITE)
                slots[pass->slots[i]].padded = vet_execution_step(execution, pass)->padded[i];
    }
}

bool vet_execution_compile(vet_execution *execution, vet_error *error) {
    VET_EACH (pass, execution->unrolled.passes) {
        vet_prepared_step *prepared = vet_execution_step(execution, pass);
        const vet_dispatch *dispatch = &pass->step->dispatch;
        if (pass->step->kind != VET_STEP_DISPATCH || prepared->program)
            continue;
        prepared->values = pack_values(execution, dispatch);
        const vet_compiled *compiled =
            vet_session_program(execution->session, execution->plan, dispatch, error);
        if (!compiled || !adopt_group(execution, pass, compiled->group, error))
            return false;
        const char *notes = compiled->notes.data;
        if (notes && !(execution->notes.data && strstr(execution->notes.data, notes)))
            vet_text_add(&execution->notes, "%s", notes);
        prepared->program = compiled->program;
        prepared->padded = compiled->padded;
        prepared->prints = compiled->prints;
        if (prepared->prints && !execution->printed && !create_print_buffer(execution, error))
            return false;
    }
    find_padding(execution);
    return true;
}

static vet_range window(const vet_execution *execution, vet_buffer slot, size_t first,
                        size_t count) {
    vet_range range = execution->storage.slots[slot].range;
    size_t size = vet_type_bytes(execution->plan->buffers[slot].type);
    return (vet_range){range.memory, range.offset + first * size,
                       count ? count * size : range.bytes};
}

vet_command vet_execution_command(const vet_execution *execution, const vet_pass *pass) {
    if (pass->step->kind == VET_STEP_COPY) {
        const vet_copy *copy = &pass->step->copy;
        return (vet_command){
            .ranges = {window(execution, pass->slots[0], copy->to_first, copy->count),
                       window(execution, pass->slots[1], copy->from_first, copy->count)},
            .overlaps = copy->overlaps};
    }
    const vet_dispatch *dispatch = &pass->step->dispatch;
    const vet_prepared_step *prepared = vet_execution_step(execution, pass);
    vet_command command = {.program = prepared->program, .values = prepared->values};
    size_t bindings = vet_dispatch_binding_count(dispatch);
    for (size_t i = 0; i < bindings; i++)
        command.ranges[i] = window(execution, pass->slots[i], dispatch->buffers[i].first,
                                   dispatch->buffers[i].count);
    if (prepared->prints)
        command.ranges[bindings] = (vet_range){execution->printed, 0, VET_PRINT_BYTES};
    vet_grid_aim(dispatch, vet_grid_whole(dispatch), &command);
    return command;
}

typedef struct {
    vet_execution *execution;
    double batch_s; // the expected time of the last batch
} scheduler;

static void add_command(scheduler *state, const vet_command *command, double expected_s) {
    vet_execution *execution = state->execution;
    size_t batches = execution->batches.count;
    if (batches == 0 || state->batch_s + expected_s > VET_SUBMISSION_S ||
        execution->batches.items[batches - 1].count == VET_SUBMISSION_COMMANDS) {
        VET_APPEND(execution->batches, (vet_batch){.host_clock = execution->plan->host_clock});
        state->batch_s = 0;
    }
    VET_APPEND(execution->commands, *command);
    execution->batches.items[execution->batches.count - 1].count++;
    state->batch_s += expected_s;
}

// Cuts a dispatch into pieces of equal size, so that none is too small to fill the device. A
// standalone kernel would take a piece for its whole grid, so it stays whole.
static void add_dispatch(scheduler *state, const vet_pass *pass) {
    const vet_dispatch *dispatch = &pass->step->dispatch;
    double group_s = vet_execution_step(state->execution, pass)->group_s;
    vet_command command = vet_execution_command(state->execution, pass);
    vet_block whole = vet_grid_whole(dispatch);
    vet_block tile = whole;
    if (!vet_kernel_is_standalone(&dispatch->kernel)) {
        double groups = (double)vet_block_groups(whole);
        double pieces = fmax(1, ceil(groups * group_s / VET_SUBMISSION_S));
        tile = vet_grid_tile(dispatch, &state->execution->plan->caps.limits,
                             (size_t)ceil(groups / pieces));
    }
    for (vet_block piece = {0}; vet_grid_next(whole, tile, &piece);) {
        vet_grid_aim(dispatch, piece, &command);
        add_command(state, &command, group_s * (double)vet_block_groups(piece));
    }
}

bool vet_execution_schedule(vet_execution *execution, vet_error *error) {
    scheduler state = {execution};
    VET_EACH (pass, execution->unrolled.passes) {
        if (pass->step->kind != VET_STEP_COPY) {
            add_dispatch(&state, pass);
            continue;
        }
        vet_command copy = vet_execution_command(execution, pass);
        double byte_s = vet_execution_step(execution, pass)->group_s;
        add_command(&state, &copy, byte_s * (double)copy.ranges[0].bytes);
    }
    const vet_command *next = execution->commands.items;
    VET_EACH (batch, execution->batches) {
        batch->commands = next;
        next += batch->count;
        if (!vet_execution_record(execution, batch, error))
            return false;
    }
    return true;
}

bool vet_execution_continue(vet_execution *execution, vet_error *error) {
    vet_storage before = execution->storage;
    for (size_t i = 0; i < execution->plan->buffer_count; i++)
        execution->storage.slots[i].range = before.slots[execution->unrolled.final_slots[i]].range;
    unschedule(execution);
    return vet_execution_schedule(execution, error);
}

bool vet_execution_record(vet_execution *execution, vet_batch *batch, vet_error *error) {
    return !execution->backend->batch_record ||
           execution->backend->batch_record(execution->context, batch, error);
}

void vet_execution_forget(vet_execution *execution, vet_batch *batch) {
    if (execution->backend->batch_forget)
        execution->backend->batch_forget(execution->context, batch);
}

bool vet_execution_submit(vet_execution *execution, const vet_batch *batch, vet_elapsed *elapsed,
                          vet_error *error) {
    *elapsed = (vet_elapsed){0};
    if (batch->count == 0)
        return true;
    elapsed->device_s = NAN;
    const vet_backend *backend = execution->backend;
    if (backend->batch_prepare && !backend->batch_prepare(execution->context, batch, error))
        return false;
    double start_s = vet_clock_s();
    bool ok = backend->batch_submit(execution->context, batch, &elapsed->device_s, error);
    elapsed->host_s = vet_clock_s() - start_s;
    return ok;
}

static double processor_clock_s(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

bool vet_execution_run(vet_execution *execution, double deadline_s, vet_elapsed *elapsed,
                       vet_error *error) {
    *elapsed = (vet_elapsed){0};
    double longest_s = 0;
    double processor_start_s = processor_clock_s();
    VET_EACH (batch, execution->batches) {
        if (vet_clock_s() + 2 * longest_s > deadline_s)
            return vet_unavailable(error, "the work advances, but would outlast the timeout; raise "
                                          "--timeout or choose a smaller --size");
        vet_elapsed part;
        if (!vet_execution_submit(execution, batch, &part, error))
            return false;
        elapsed->device_s += part.device_s;
        elapsed->host_s += part.host_s;
        longest_s = fmax(longest_s, part.host_s);
    }
    elapsed->processor_s = processor_clock_s() - processor_start_s;
    return true;
}
