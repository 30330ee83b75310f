// The loop of `selftest`: all trials of a target share one worker.
#include "runner/selftest.h"

#include "base/progress.h"
#include "model/fault.h"
#include "runner/references.h"
#include "runner/request.h"

static const double hang_wait_s = 1;

typedef struct {
    const vet_selection *selection;
    vet_references *references;
    vet_work work;
    json_t *trials;                  // one for each job of the request
    VET_LIST(vet_fault_kind) faults; // likewise; a conformance test's are told only from none
    bool control_passed;             // the latest trial without a fault
} target_test;

static json_t *add_trial(target_test *state, vet_fault_kind kind, const char *fault,
                         const char *name) {
    json_t *trial = json_pack("{s:s, s:s, s:s}", "fault", fault, "name", name, "target",
                              state->work.request.target->id);
    json_array_append_new(state->trials, trial);
    VET_APPEND(state->faults, kind);
    return trial;
}

static bool add_fault(target_test *state, const vet_job *job, vet_fault fault, vet_error *error) {
    const char *name = vet_faults[fault.kind].name;
    vet_request_job *entry = vet_request_add_job(&state->work.request, job);
    VET_SET(entry->fault, fault.output ? "%s:%u" : "%s", name, fault.output);
    entry->compute_limit_s = fault.kind == VET_FAULT_HANG ? hang_wait_s : 0;
    entry->continues = fault.kind != VET_FAULT_NONE;

    json_t *trial = add_trial(state, fault.kind, name, job->name);
    vet_scoped char *command = vet_format("%s --inject %s", job->command, entry->fault);
    vet_json_set_real(trial, "output", fault.output);
    vet_json_set_text(trial, "command", fault.kind == VET_FAULT_NONE ? job->command : command);
    // The worker keeps any other reference for as long as it needs it.
    return !job->reference_job || vet_references_attach(state->references, job, entry, error);
}

// Faults that do not depend on the case are tried once on each target.
static bool is_tried(const target_test *state, vet_fault_kind kind) {
    VET_EACH (earlier, state->faults)
        if (*earlier == kind && kind >= VET_FAULT_TIMER_ZERO)
            return true;
    return false;
}

static bool add_faults(target_test *state, const vet_job *job, vet_fault_kind first,
                       vet_fault_kind end, vet_error *error) {
    vet_plan plan;
    vet_error why_not;
    bool planned =
        vet_variant_plan(job->variant, &job->settings, &job->target->caps, &plan, &why_not);
    bool ok = true;
    for (vet_fault fault = {first}; planned && fault.kind < end; fault.kind++) {
        unsigned outputs = vet_faults[fault.kind].in_one_output ? VET_MAX_BUFFERS : 1;
        for (fault.output = 0; ok && fault.output < outputs; fault.output++)
            if (!is_tried(state, fault.kind) && vet_fault_applies(fault, &plan, &why_not))
                ok = add_fault(state, job, fault, error);
    }
    vet_plan_clear(&plan);
    return ok;
}

static bool plan_benchmarks(target_test *state, vet_error *error) {
    const vet_job *last = NULL;
    VET_EACH (job, state->selection->jobs) {
        if (job->target != state->work.request.target || job->skip)
            continue;
        if (job->unchecked) {
            vet_notice("%s on %s is left out, as it is unchecked: %s", job->name, job->target->id,
                       job->unchecked);
            continue;
        }
        last = job;
        if (!add_faults(state, job, VET_FAULT_NONE, VET_FAULT_CRASH, error))
            return false;
    }
    // These end the worker, so they come last.
    return !last || add_faults(state, last, VET_FAULT_CRASH, VET_FAULT_KINDS, error);
}

static void plan_conformance(target_test *state, const vet_catalogue *tests) {
    static const char *const faults[] = {"none", "nothing", "past-bound"};
    const vet_target *target = state->work.request.target;
    vet_api api = vet_api_of(target, target->backend->spec, target->backend->es);
    VET_EACH (listed, *tests) {
        vet_error why_not;
        if (!listed->family->plan || vet_selection_excludes(state->selection, listed->name) ||
            !vet_test_applies(listed->family, listed->test, &api, &why_not))
            continue;
        for (size_t i = 0; i < VET_COUNT(faults); i++) {
            vet_request_job *entry = vet_request_add_test(&state->work.request, state->selection,
                                                          listed->name, faults[i]);
            entry->continues = i > 0;
            entry->compute_limit_s = vet_request_compute_limit_s(state->selection, listed->test);
            add_trial(state, i == 0 ? VET_FAULT_NONE : VET_FAULT_NOTHING, faults[i], listed->name);
        }
    }
}

static bool is_caught(vet_fault_kind fault, const vet_outcome *outcome) {
    switch (fault) {
    case VET_FAULT_TIMER_ZERO:
    case VET_FAULT_TIMER_FAST:
    case VET_FAULT_TIMER_SLOW: return vet_json_is(outcome->run, "timer", "host");
    case VET_FAULT_CRASH:
        return vet_same(outcome->signal, "SIGSEGV") && outcome->phase == VET_PHASE_COMPUTE;
    case VET_FAULT_HANG:
        return outcome->status == VET_TIMEOUT && outcome->phase == VET_PHASE_COMPUTE;
    default: return outcome->status == VET_WRONG;
    }
}

static const char *verdict_on(const target_test *state, vet_fault_kind fault,
                              const vet_outcome *outcome) {
    if (outcome->status == VET_SKIP)
        return "untested";
    // A conformance test that fails without a fault is for `conform` to report.
    if (fault == VET_FAULT_NONE && !state->control_passed)
        return state->work.request.task == VET_TASK_CONFORM ? "untested" : "failed";
    if (fault == VET_FAULT_NONE)
        return "clean";
    // A fault proves nothing in a case that fails without it.
    if (!state->control_passed)
        return "untested";
    return is_caught(fault, outcome) ? "caught" : "missed";
}

static bool judge(vet_work *work, vet_error *error) {
    target_test *state = work->user;
    json_t *trial = json_array_get(state->trials, work->job);
    vet_fault_kind fault = state->faults.items[work->job];
    if (fault == VET_FAULT_NONE)
        state->control_passed = work->outcome.status == VET_PASS;
    vet_json_set_text(trial, "verdict", verdict_on(state, fault, &work->outcome));
    vet_json_set_text(trial, "status", vet_statuses[work->outcome.status]);
    vet_json_set_text(trial, "reason", work->outcome.reason);
    return true;
}

static bool show_trial(vet_work *work, vet_error *error) {
    const target_test *state = work->user;
    const json_t *trial = json_array_get(state->trials, work->job);
    vet_progress("%s: %s in %s", work->request.target->id, vet_json_text(trial, "fault"),
                 vet_json_text(trial, "name"));
    return true;
}

bool vet_selftest_run(const vet_selection *selection, const vet_catalogue *tests, json_t *trials,
                      vet_error *error) {
    vet_references references = {selection};
    bool ok = true;
    for (size_t i = 0; ok && i < selection->targets.count; i++) {
        target_test state = {selection, &references, .trials = json_array()};
        vet_task task = tests ? VET_TASK_CONFORM : VET_TASK_RUN;
        state.work = (vet_work){vet_request_for(task, selection, selection->targets.items[i]),
                                &state, .on_outcome = judge, .on_wait = show_trial};
        state.work.request.budget_s = 0;
        if (tests)
            plan_conformance(&state, tests);
        else
            ok = plan_benchmarks(&state, error);
        ok = ok && vet_queue_run(&references.queue, &state.work, 1, error);
        json_array_extend(trials, state.trials);
        json_decref(state.trials);
        free(state.faults.items);
        vet_work_clear(&state.work);
    }
    vet_progress_clear();
    vet_references_clear(&references);
    return ok;
}
