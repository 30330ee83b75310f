// Runs conformance tests, one after another on one context.
#include "worker/tasks/task.h"

#include "debug.h"
#include "model/conformance/catalogue.h"
#include "model/conformance/verdict.h"
#include "model/plan/fit.h"
#include "worker/execute/inject.h"
#include "worker/measure/timer.h"

#include <inttypes.h>

typedef struct {
    vet_session session;
    vet_trial trial;
    vet_fault fault;
    bool past_bound;
    const vet_test *unshared; // a test whose shared program did not compile
    const vet_family *unshared_family;
    vet_verdict verdict;
    vet_text wrong;
    uint64_t digest;
    vet_error error;
} test_state;

static bool time_repeated(void *user, unsigned times, double *device_s, double *host_s,
                          vet_error *error) {
    vet_execution *execution = user;
    vet_scoped vet_command *commands = vet_alloc(times, sizeof *commands);
    for (unsigned i = 0; i < times; i++)
        commands[i] = execution->commands.items[0];
    vet_elapsed elapsed = {0};
    bool ok = vet_execution_submit(execution, &(vet_batch){commands, times}, &elapsed, error);
    *device_s = elapsed.device_s;
    *host_s = elapsed.host_s;
    return ok;
}

static bool compare_clocks(void *user, vet_text *disagreement, vet_error *error) {
    vet_timer_verdict verdict;
    bool ok = vet_timer_check(user, &verdict, error);
    if (ok && verdict.inconclusive)
        return vet_unavailable(error, "%s, and the driver's work on the host may be the rest",
                               verdict.reason);
    if (ok && !verdict.trusted)
        vet_text_add(disagreement, "%s", verdict.reason);
    return ok;
}

static bool run_plan(test_state *state, vet_execution *execution) {
    const vet_trial *trial = &state->trial;
    vet_error *error = &state->error;
    size_t elements = vet_shape_count(execution->plan->checked);
    vet_sample_desc desc = {.unprobed = true, .prints = true, .inspects_inputs = true};
    vet_sample sample;
    vet_task_enter(NULL, VET_PHASE_COMPUTE);
    if (!vet_sample_set_up(execution, &desc, NULL, error) ||
        !vet_sample_run(execution, &desc, &sample, error))
        return false;
    if (sample.damage && state->wrong.length == 0)
        vet_text_add(&state->wrong, "%s", sample.damage);
    free(sample.damage);

    vet_task_enter(NULL, VET_PHASE_CHECK);
    if (state->past_bound && !vet_verdict_push_past_bound(trial, &sample.answer, elements))
        return vet_unavailable(error, "the specification sets no error bound");
    vet_verdict_add(&state->verdict, trial, &sample.answer, elements);
    vet_task_enter(NULL, VET_PHASE_COMPUTE);
    if (state->verdict.wrong > 0 || !trial->family->judge)
        return true;
    vet_stopwatch stopwatch = {execution, time_repeated, compare_clocks};
    return trial->family->judge(trial, &stopwatch, &state->wrong, error);
}

// `compiled` stays false if the driver refused a program.
static bool run_round(test_state *state, bool *compiled) {
    vet_trial *trial = &state->trial;
    vet_error *error = &state->error;
    vet_plan plan = {.caps = trial->api.caps, .real = VET_FLOAT};
    vet_execution execution = {0};
    trial->family->plan(trial, &plan);
    bool ok = vet_plan_finish(&plan, error) && vet_plan_fits(&plan, error) &&
              vet_source_digest(&plan, state->session.kernel_folder, &state->digest, error);
    *compiled = true;
    if (ok) {
        vet_task_enter(NULL, VET_PHASE_COMPILE);
        vet_execution_create(&execution, &state->session, &trial->settings, &plan);
        vet_inject(&execution, state->fault);
        *compiled = vet_execution_compile(&execution, error);
        ok = *compiled && run_plan(state, &execution);
    }
    vet_execution_clear(&execution);
    vet_plan_clear(&plan);
    free(trial->text);
    free(trial->expected);
    trial->text = NULL;
    trial->expected = NULL;
    return ok;
}

static bool run_trial(test_state *state) {
    vet_trial *trial = &state->trial;
    if (!trial->family->plan)
        return trial->family->judge(trial, NULL, &state->wrong, &state->error);
    trial->apart |= state->unshared_family == trial->family &&
                    state->unshared->program == trial->test->program &&
                    state->unshared->modern == trial->test->modern;
    for (trial->rounds = 1; trial->round < trial->rounds; trial->round++) {
        bool compiled;
        bool ok = run_round(state, &compiled);
        if (!compiled && !trial->apart) {
            state->unshared_family = trial->family;
            state->unshared = trial->test;
            trial->apart = true;
            ok = run_round(state, &compiled);
        }
        if (!ok)
            return false;
        if (trial->rounds > 1)
            vet_task_send_progress(json_object());
    }
    return true;
}

// A test whose workgroup is fixed stays a skip, with the first reason.
static bool run_trial_until_groups_fit(test_state *state) {
    vet_limits *limits = &state->trial.api.caps.limits;
    state->session.caps.limits = *limits;
    if (run_trial(state))
        return true;
    vet_error refusal = state->error;
    while (vet_session_shrink_groups(&state->session, &state->error)) {
        limits->group_invocations = state->session.caps.limits.group_invocations;
        if (run_trial(state))
            return true;
    }
    if (state->error.kind == VET_ERROR_UNAVAILABLE)
        state->error = refusal;
    return false;
}

static vet_outcome outcome_of(const test_state *state) {
    const vet_verdict *verdict = &state->verdict;
    vet_outcome outcome = vet_outcome_of(VET_PASS, NULL);
    if (verdict->wrong > 0)
        outcome.reason = vet_format("%zu wrong; %s", verdict->wrong, verdict->reason);
    else
        outcome.reason = vet_text_copy(state->wrong.data);
    if (outcome.reason)
        outcome.status = VET_WRONG;
    if (state->trial.family->plan) {
        VET_SET(outcome.source_hash, "%016" PRIx64, state->digest);
        outcome.check = json_object();
        outcome.metrics = json_object();
        vet_verdict_to_json(verdict, outcome.check, outcome.metrics);
    }
    return outcome;
}

static vet_outcome run_job(test_state *state, const vet_request *request,
                           const vet_request_job *job, const vet_listed_test *listed) {
    const vet_target *target = request->target;
    bool has_large_programs = listed->family->language != VET_PORTABLE;
    state->trial = (vet_trial){
        .settings.seed = job->seed,
        .family = listed->family,
        .test = listed->test,
        .api = vet_api_of(target, target->backend->spec, target->backend->es),
        .apart = job->apart || (has_large_programs && target->compiles_each_launch),
        .exhaustive = request->exhaustive,
    };
    state->fault.kind = vet_same(job->fault, "nothing") ? VET_FAULT_NOTHING : VET_FAULT_NONE;
    state->past_bound = vet_same(job->fault, "past-bound");
    unsigned complaints = vet_debug_complaints();
    bool ok =
        vet_task_open(request, &state->session, &state->error) && run_trial_until_groups_fit(state);
    if (ok && vet_debug_complaints() != complaints)
        ok = vet_fail(&state->error, "the API's own checks complained");
    vet_outcome outcome = ok ? outcome_of(state) : vet_task_failure(&state->error);
    uint64_t group_limit = state->trial.api.caps.limits.group_invocations;
    if (ok && group_limit != target->caps.limits.group_invocations)
        outcome.reduced_group = group_limit;
    vet_verdict_clear(&state->verdict);
    free(vet_text_take(&state->wrong));
    return outcome;
}

void vet_task_conform(const vet_request *request) {
    test_state state = {0};
    vet_scoped vet_catalogue all = vet_catalogue_all();
    VET_EACH (job, request->jobs) {
        VET_EACH (listed, all) {
            if (!vet_same(job->name, listed->name))
                continue;
            vet_outcome outcome = run_job(&state, request, job, listed);
            if (vet_task_may_have_lost(&state.session, &outcome))
                vet_session_close(&state.session);
            vet_task_send_outcome(&outcome);
        }
    }
    vet_session_close(&state.session);
}
