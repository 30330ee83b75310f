// The loop of `conform`: a target's tests are dealt out over one or more workers.
#include "runner/conform.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/option.h"
#include "base/process.h"
#include "base/progress.h"
#include "results/expectations.h"
#include "results/result.h"
#include "runner/queue.h"
#include "runner/request.h"

static const double save_every_s = 2;

// A target's tests run in these stages, each of which takes those that have no verdict yet.
typedef enum {
    // Without --jobs, the built-ins get a worker for each core, since they take long to compile.
    // The device may not have room for so many, so only a pass or a wrong answer counts here.
    HEAD_START,
    MAIN,
    ALONE, // another worker's dispatches would count in the host's time and not in the device's
    STAGES,
} stage;

enum { MOST_WORKERS_UNASKED = 8 };

typedef struct {
    const vet_selection *selection;
    vet_conformance_tests planned;
    vet_store *store;
    stage stage;
    vet_queue queue;
    size_t done;
    double saved_s;
} conformance;

// The tests of one worker: a first round, then the failures again.
typedef struct {
    conformance *state;
    VET_LIST(vet_planned_test *) jobs, failed;
} share;

static vet_planned_test plan_test(const vet_target *target, const vet_api *api,
                                  const vet_listed_test *listed, const json_t *rules) {
    vet_planned_test test = {target, listed, vet_test_clause(listed, api)};
    vet_error why_not;
    if (vet_test_applies(listed->family, listed->test, api, &why_not))
        test.skip = vet_expectations_skip(rules, target->description, listed->name);
    else
        test.skip = vet_text_copy(why_not.text);
    return test;
}

vet_conformance_tests vet_conformance_plan(const vet_selection *selection,
                                           const vet_catalogue *tests, const json_t *rules) {
    vet_conformance_tests planned = {0};
    VET_EACH (target, selection->targets) {
        vet_api api = vet_api_of(*target, (*target)->backend->spec, (*target)->backend->es);
        VET_EACH (listed, *tests) {
            bool excluded = vet_selection_excludes(selection, listed->name) ||
                            vet_selection_excludes(selection, listed->family->topic);
            if (!excluded && vet_family_is_for(listed->family, &api))
                VET_APPEND(planned, plan_test(*target, &api, listed, rules));
        }
    }
    return planned;
}

void vet_conformance_clear(vet_conformance_tests *planned) {
    VET_EACH (test, *planned) {
        free(test->clause);
        free(test->skip);
        json_decref(test->result);
    }
    free(planned->items);
}

json_t *vet_conformance_head(const vet_planned_test *test) {
    const vet_target *target = test->target;
    json_t *head = vet_result_conformance_head(test->listed->name, target->id, target->device->id);
    vet_json_set_text(head, "backend", target->backend->name);
    vet_json_set_text(head, "clause", test->clause);
    return head;
}

char *vet_conformance_command(const vet_selection *selection, const vet_planned_test *test) {
    vet_scoped vet_text command = {0};
    vet_selection_begin_command(test->target, &command);
    vet_text_add(&command, " conform %s --target", test->listed->name);
    vet_text_add_shell_word(&command, test->target->id);
    vet_selection_add_flags(selection, &command);
    return vet_text_copy(vet_trim(command.data));
}

static void set_result(conformance *state, vet_planned_test *test, const vet_outcome *outcome) {
    json_decref(test->result);
    test->result = vet_conformance_head(test);
    vet_result_stop(test->result, vet_outcome_to_result(outcome));
    if (!vet_status_failed(outcome->status))
        return;
    if (test->listed->test->code)
        vet_json_set_text(test->result, "kernel", test->listed->test->code);
    vet_scoped char *command = vet_conformance_command(state->selection, test);
    vet_json_set_text(test->result, "command", command);
}

static bool is_unconfirmed(const vet_planned_test *test) {
    return vet_json_flag(test->result, "unconfirmed");
}

static void update_document(const conformance *state) {
    json_t *results = vet_result_enumeration_failures(state->store->document);
    VET_EACH (test, state->planned)
        if (test->result)
            json_array_append(results, test->result);
    json_object_set_new(state->store->document, "complete",
                        json_boolean(state->done == state->planned.count));
    json_object_set_new(state->store->document, "results", results);
}

static bool is_fatal(vet_status status) {
    return status == VET_CRASH || status == VET_TIMEOUT;
}

static bool same_topic(const vet_planned_test *a, const vet_planned_test *b) {
    return vet_same(a->listed->family->topic, b->listed->family->topic);
}

static bool same_program(const vet_planned_test *a, const vet_planned_test *b) {
    const vet_test *first = a->listed->test;
    const vet_test *second = b->listed->test;
    if (first->program < 0) // VET_OWN_PROGRAM
        return false;
    return a->listed->family == b->listed->family && first->program == second->program &&
           first->modern == second->modern;
}

static void add_job(vet_work *work, vet_planned_test *test) {
    share *own = work->user;
    const vet_selection *selection = own->state->selection;
    vet_request_job *entry = vet_request_add_test(&work->request, selection, test->listed->name,
                                                  vet_json_text(selection->options, "inject"));
    entry->compute_limit_s = vet_request_compute_limit_s(selection, test->listed->test);
    entry->apart = is_fatal(vet_status_named(vet_json_text(test->result, "status")));
    // An exhaustive test takes far longer than compiling its program again.
    if (own->jobs.count > 0 && !entry->apart && !work->request.exhaustive)
        entry->continues = same_program(own->jobs.items[own->jobs.count - 1], test);
    VET_APPEND(own->jobs, test);
}

static void add_reruns(vet_work *work) {
    share *own = work->user;
    VET_EACH (test, own->failed)
        add_job(work, *test);
    own->failed.count = 0;
}

// Whichever test of a shared program killed the worker, the others are spared.
static void separate_later_jobs(vet_work *work) {
    const share *own = work->user;
    for (size_t i = work->job + 1; i < own->jobs.count; i++)
        work->request.jobs.items[i].apart |=
            same_topic(own->jobs.items[work->job], own->jobs.items[i]);
}

// It is stored at once, so that a run that ends early does not hide it.
static void take_first_failure(vet_work *work, vet_planned_test *test) {
    share *own = work->user;
    set_result(own->state, test, &work->outcome);
    json_object_set_new(test->result, "unconfirmed", json_true());
    VET_APPEND(own->failed, test);
    if (is_fatal(work->outcome.status))
        separate_later_jobs(work);
}

static void take_rerun(conformance *state, vet_planned_test *test, const vet_outcome *second) {
    vet_outcome first = vet_outcome_from_json(test->result);
    bool failed = vet_status_failed(second->status);
    // A compiler that dies of a shared program says nothing about a test that passes alone.
    bool flaky = !failed && !(is_fatal(first.status) && first.phase == VET_PHASE_COMPILE);
    // A test may have taken the device with it, and what it did then says more than that.
    bool unreached = failed && (vet_queue_loss(&state->queue, test->target) ||
                                second->phase == VET_PHASE_CONTEXT);
    set_result(state, test, flaky || unreached ? &first : second);
    json_object_set_new(test->result, "flaky", json_boolean(flaky));
    vet_outcome_clear(&first);
}

static bool save_now_and_then(vet_work *work, vet_error *error) {
    const share *own = work->user;
    conformance *state = own->state;
    vet_progress("[%zu/%zu] %s on %s", state->done, state->planned.count,
                 own->jobs.items[work->job]->listed->name, work->request.target->id);
    if (vet_clock_s() - state->saved_s < save_every_s || !vet_store_is_due(state->store))
        return true;
    update_document(state);
    state->saved_s = vet_clock_s();
    return vet_store_save(state->store, error);
}

static void take_verdict(vet_work *work) {
    share *own = work->user;
    vet_planned_test *test = own->jobs.items[work->job];
    if (is_unconfirmed(test))
        take_rerun(own->state, test, &work->outcome);
    else if (vet_status_failed(work->outcome.status))
        take_first_failure(work, test);
    else
        set_result(own->state, test, &work->outcome);
    own->state->done += !is_unconfirmed(test);
}

static bool take_outcome(vet_work *work, vet_error *error) {
    share *own = work->user;
    vet_status status = work->outcome.status;
    if (own->state->stage != HEAD_START || status == VET_PASS || status == VET_WRONG)
        take_verdict(work);
    else if (is_fatal(status))
        separate_later_jobs(work);
    if (work->job + 1 == own->jobs.count)
        add_reruns(work);
    return save_now_and_then(work, error);
}

static bool is_built_in(const vet_planned_test *test) {
    return test->listed->family->language != VET_PORTABLE;
}

static bool is_for_stage(const vet_planned_test *test, stage current) {
    if (test->result && !is_unconfirmed(test))
        return false;
    if (current == HEAD_START)
        return is_built_in(test) && !test->listed->test->may_hang && !test->result;
    return vet_same(test->listed->family->topic, "timer") == (current == ALONE);
}

// 0 if the stage is left out.
static size_t worker_count(const conformance *state) {
    size_t asked = (size_t)vet_option_number(state->selection->options, "jobs", 0);
    switch (state->stage) {
    case HEAD_START: return asked ? 0 : VET_MIN(vet_usable_cores(), MOST_WORKERS_UNASKED);
    case MAIN: return VET_MAX(asked, 1);
    default: return 1;
    }
}

// Tests that may share a program go to one worker, so that it is compiled once. Those of built-ins
// take most of the time, and each of their programs has consecutive tests.
static bool go_together(const vet_planned_test *a, const vet_planned_test *b) {
    return is_built_in(a) ? same_program(a, b) : same_topic(a, b);
}

static void deal_out(const conformance *state, const vet_target *target, vet_work *works,
                     size_t count) {
    const vet_planned_test *previous = NULL;
    size_t turn = 0;
    VET_EACH (test, state->planned) {
        if (test->target != target || !is_for_stage(test, state->stage))
            continue;
        turn += previous && !go_together(previous, test);
        previous = test;
        share *own = works[turn % count].user;
        if (is_unconfirmed(test))
            VET_APPEND(own->failed, test);
        else
            add_job(&works[turn % count], test);
    }
    for (size_t i = 0; i < count; i++)
        if (works[i].request.jobs.count == 0)
            add_reruns(&works[i]);
}

static bool run_stage(conformance *state, const vet_target *target, vet_error *error) {
    size_t count = worker_count(state);
    if (count == 0)
        return true;
    vet_scoped share *shares = vet_alloc(count, sizeof *shares);
    vet_scoped vet_work *works = vet_alloc(count, sizeof *works);
    for (size_t i = 0; i < count; i++) {
        shares[i].state = state;
        works[i] = (vet_work){vet_request_for(VET_TASK_CONFORM, state->selection, target),
                              &shares[i], .on_outcome = take_outcome, .on_wait = save_now_and_then};
    }
    deal_out(state, target, works, count);
    bool ok = vet_queue_run(&state->queue, works, count, error) || vet_interrupted();
    if (state->stage == HEAD_START)
        vet_queue_retry_target(&state->queue, target);
    for (size_t i = 0; i < count; i++) {
        vet_work_clear(&works[i]);
        free(shares[i].jobs.items);
        free(shares[i].failed.items);
    }
    return ok;
}

bool vet_conformance_run(const vet_selection *selection, vet_conformance_tests planned,
                         vet_store *store, vet_error *error) {
    conformance state = {selection, planned, store, .saved_s = vet_clock_s()};
    json_auto_t *stored = vet_result_index(json_object_get(store->document, "results"));
    VET_EACH (test, planned) {
        json_auto_t *head = vet_conformance_head(test);
        test->result = json_incref(vet_result_look_up(stored, head));
        if (test->skip && (!test->result || is_unconfirmed(test)))
            set_result(&state, test, &(vet_outcome){VET_SKIP, VET_NO_PHASE, test->skip});
        state.done += test->result && !is_unconfirmed(test);
    }
    bool ok = true;
    VET_EACH (target, selection->targets)
        for (state.stage = 0; state.stage < STAGES && ok && !vet_interrupted(); state.stage++)
            ok = run_stage(&state, *target, error);
    vet_progress_clear();
    update_document(&state);
    free(state.queue.items);
    return ok ? vet_store_finish(store, error) : vet_store_abandon(store, error);
}
