// The loop of `fuzz`. Targets take turns. Each of a target's workers takes the next seed, and stays
// with a failure until that is reduced, while the others go on.
#include "runner/fuzz/fuzz.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/option.h"
#include "base/progress.h"
#include "base/units.h"
#include "results/result.h"
#include "runner/fuzz/inquiry.h"
#include "runner/queue.h"
#include "runner/request.h"

static const double save_every_s = 2;
// In a reduction, a program counts as a hang after this many times the usual time, or after this.
static const double hang_factor = 8, least_hang_s = 1;
// Giving the device to a process that waits ends the worker, so it does this much work first.
static const double least_turn_s = 2;
enum { JOBS_PER_WORKER = 500 }; // drivers leak a little with each program

enum { MAX_DEFERRED = 16 };

// How far the search on a target has come. It stands in the document, under `fuzz`.
typedef struct {
    char *target;
    uint64_t taken; // seeds, from the first on
    uint64_t passed, failed, skipped;
    json_t *unfinished; // seeds that were taken and have no verdict yet
    double elapsed_s;
    bool finished;
} tally;

static const vet_field tally_fields[] = {
    VET_FIELD(tally, target),    VET_FIELD(tally, taken),    VET_FIELD(tally, passed),
    VET_FIELD(tally, failed),    VET_FIELD(tally, skipped),  VET_FIELD(tally, unfinished),
    VET_FIELD(tally, elapsed_s), VET_FIELD(tally, finished), {0},
};

// The search on one target.
typedef struct {
    vet_findings findings;
    vet_queue *queue;
    tally counts;
    json_t *stored;  // the counts in the document
    json_t *retries; // unfinished seeds that no worker has yet
    // A hang can stall or reset the device for all workers. A seed that may have suffered from that
    // is deferred, until one worker can try it alone.
    json_t *deferred;
    size_t workers;
    bool is_retrying_alone;
    vet_outcome obstacle; // why the latest program was skipped, or the target could not be opened
    double timeout_s, duration_s, started_s, saved_s;
    double passing_s; // the time of all programs that passed in this process
    size_t timed;     // their number
    size_t inquiries; // that are under way
} search;

// What one worker is doing.
typedef struct {
    search *state;
    uint64_t seed;
    vet_inquiry inquiry;
    double started_s; // its job
    double turn_s;    // of work since it last offered the device to others
    unsigned jobs;
} searcher;

static void update_document(search *state) {
    state->counts.elapsed_s = vet_clock_s() - state->started_s;
    json_object_clear(state->stored);
    vet_fields_write(tally_fields, &state->counts, state->stored);
}

static bool take_seed(search *state, uint64_t *seed) {
    const vet_fuzz_desc *desc = state->findings.desc;
    if (json_array_size(state->retries) > 0) {
        *seed = (uint64_t)json_number_value(json_array_get(state->retries, 0));
        json_array_remove(state->retries, 0);
        return true;
    }
    if (state->is_retrying_alone || json_array_size(state->deferred) >= MAX_DEFERRED)
        return false;
    bool has_time = vet_clock_s() - state->started_s < state->duration_s;
    bool has_room = state->findings.found.count < VET_MAX_FINDINGS;
    if (!has_time || !has_room || (double)state->counts.taken >= desc->count)
        return false;
    *seed = desc->first_seed + state->counts.taken++;
    json_array_append_new(state->counts.unfinished, vet_json_number((double)*seed));
    return true;
}

static void finish_seed(search *state, uint64_t seed, uint64_t *count) {
    ++*count;
    VET_JSON_EACH (entry, state->counts.unfinished)
        if (json_number_value(entry) == (double)seed)
            json_array_remove(state->counts.unfinished, entry_index);
}

// The worker has opened its target, and begins the program. Many steps of a reduction may hang, so
// those get only a multiple of the time that programs usually take.
static void begin_program(vet_work *work, const json_t *progress) {
    searcher *own = work->user;
    const search *state = own->state;
    own->started_s = vet_clock_s();
    if (own->inquiry.stage != VET_INQUIRY_REDUCE || state->timed == 0)
        return;
    double usual_s = state->passing_s / (double)state->timed;
    work->request.timeout_s = fmin(state->timeout_s, fmax(least_hang_s, hang_factor * usual_s));
}

// Puts the worker's next job in its request, or leaves that empty.
static void set_next_job(vet_work *work) {
    searcher *own = work->user;
    vet_request_clear_jobs(&work->request);
    vet_request_job job = {.without = own->state->findings.desc->without};
    if (own->inquiry.stage != VET_INQUIRY_NONE)
        job = vet_inquiry_job(&own->inquiry);
    else if (take_seed(own->state, &own->seed))
        job.seed = own->seed;
    else
        return;
    job.fresh_worker |= ++own->jobs % JOBS_PER_WORKER == 0;
    job.continues = own->turn_s < least_turn_s;
    own->turn_s = job.continues ? own->turn_s : 0;
    VET_APPEND(work->request.jobs, job);
    work->request.timeout_s = own->state->timeout_s;
}

static bool draft(searcher *own, vet_error *error) {
    update_document(own->state);
    vet_failure failure = vet_inquiry_failure(&own->inquiry);
    return vet_findings_draft(&own->state->findings, &failure, error);
}

static bool may_be_anothers_fault(const search *state, const vet_outcome *outcome) {
    bool lost_context = outcome->status == VET_ERROR && outcome->phase != VET_PHASE_COMPILE;
    return state->workers > 1 && (outcome->status == VET_TIMEOUT || lost_context);
}

static bool take_failure(searcher *own, vet_outcome *outcome, vet_error *error) {
    search *state = own->state;
    bool defers = may_be_anothers_fault(state, outcome);
    own->inquiry = vet_inquiry_open(state->findings.desc, own->seed, outcome);
    bool ok = draft(own, error);
    if (defers) {
        json_array_append_new(state->deferred, vet_json_number((double)own->seed));
        vet_inquiry_clear(&own->inquiry);
    }
    state->inquiries += !defers;
    return ok;
}

static bool take_verdict(searcher *own, vet_outcome *outcome, vet_error *error) {
    search *state = own->state;
    if (vet_status_failed(outcome->status))
        return take_failure(own, outcome, error);
    uint64_t *count = outcome->status == VET_PASS ? &state->counts.passed : &state->counts.skipped;
    if (!state->is_retrying_alone && vet_findings_doubt(&state->findings, own->seed))
        count = &state->counts.failed;
    finish_seed(state, own->seed, count);
    return !state->is_retrying_alone || vet_findings_withdraw(&state->findings, own->seed, error);
}

static bool advance_inquiry(searcher *own, vet_outcome *outcome, vet_error *error) {
    search *state = own->state;
    vet_inquiry_advance(&own->inquiry, outcome);
    if (own->inquiry.stage != VET_INQUIRY_DONE)
        return true;
    finish_seed(state, own->seed, &state->counts.failed);
    update_document(state);
    vet_failure failure = vet_inquiry_failure(&own->inquiry);
    bool ok = vet_findings_add(&state->findings, &failure, error);
    vet_inquiry_clear(&own->inquiry);
    state->inquiries--;
    return ok;
}

static bool save_now_and_then(vet_work *work, vet_error *error) {
    search *state = ((searcher *)work->user)->state;
    const tally *counts = &state->counts;
    double now_s = vet_clock_s();
    vet_progress("[%.0f s] %s: %.0f passed, %.0f failed in %zu ways, %zu being reduced",
                 now_s - state->started_s, counts->target, (double)counts->passed,
                 (double)counts->failed, state->findings.found.count, state->inquiries);
    if (now_s - state->saved_s < save_every_s || !vet_store_is_due(state->findings.store))
        return true;
    update_document(state);
    state->saved_s = now_s;
    return vet_store_save(state->findings.store, error);
}

static void note_obstacle(search *state, const vet_outcome *outcome) {
    json_auto_t *json = vet_outcome_to_json(outcome);
    vet_outcome_clear(&state->obstacle);
    state->obstacle = vet_outcome_from_json(json);
}

static bool take_outcome(vet_work *work, vet_error *error) {
    searcher *own = work->user;
    search *state = own->state;
    vet_outcome *outcome = &work->outcome;
    bool is_lost = vet_queue_loss(state->queue, work->request.target);
    bool is_unopened = outcome->phase == VET_PHASE_CONTEXT;
    bool is_unrun = is_lost && outcome->status == VET_ERROR && outcome->phase == VET_NO_PHASE;
    if (is_unopened || outcome->status == VET_SKIP)
        note_obstacle(state, outcome);
    // That says nothing of the program, so its job stays. The queue soon gives such a target up.
    if (is_unopened && !is_lost)
        return true;
    double job_s = vet_clock_s() - own->started_s;
    own->turn_s += job_s;
    if (outcome->status == VET_PASS) {
        state->passing_s += job_s;
        state->timed++;
    }
    bool ok = true;
    if (!is_unopened && !is_unrun)
        ok = own->inquiry.stage == VET_INQUIRY_NONE ? take_verdict(own, outcome, error)
                                                    : advance_inquiry(own, outcome, error);
    if (is_lost)
        vet_request_clear_jobs(&work->request);
    else
        set_next_job(work);
    return ok && save_now_and_then(work, error);
}

static bool run_workers(search *state, size_t count, vet_error *error) {
    const vet_findings *findings = &state->findings;
    state->workers = count;
    vet_scoped searcher *searchers = vet_alloc(count, sizeof *searchers);
    vet_scoped vet_work *works = vet_alloc(count, sizeof *works);
    for (size_t i = 0; i < count; i++) {
        searchers[i].state = state;
        works[i] = (vet_work){vet_request_for(VET_TASK_FUZZ, findings->selection, findings->target),
                              &searchers[i], .on_outcome = take_outcome,
                              .on_wait = save_now_and_then, .on_progress = begin_program};
        set_next_job(&works[i]);
    }
    bool ok = vet_queue_run(state->queue, works, count, error) || vet_interrupted();
    for (size_t i = 0; i < count; i++) {
        // A reduction that was cut short keeps what it has reached.
        if (ok && searchers[i].inquiry.stage != VET_INQUIRY_NONE)
            ok = draft(&searchers[i], error);
        vet_inquiry_clear(&searchers[i].inquiry);
        vet_work_clear(&works[i]);
    }
    return ok;
}

static bool run_search(search *state, vet_error *error) {
    const vet_findings *findings = &state->findings;
    size_t jobs = (size_t)vet_option_number(findings->selection->options, "jobs", 1);
    while (run_workers(state, jobs, error)) {
        bool is_lost = vet_queue_loss(state->queue, findings->target);
        if (json_array_size(state->deferred) == 0 || is_lost || vet_interrupted())
            return true;
        json_array_extend(state->retries, state->deferred);
        json_array_clear(state->deferred);
        state->is_retrying_alone = true;
        if (!run_workers(state, 1, error))
            return false;
        state->is_retrying_alone = false;
    }
    return false;
}

// One result stands for the programs that passed, or says why the target could run none or no more.
static void put_summary(search *state) {
    const tally *counts = &state->counts;
    const char *loss = vet_queue_loss(state->queue, state->findings.target);
    vet_outcome summary = vet_outcome_of(loss ? VET_ERROR : VET_PASS, loss);
    const vet_outcome *obstacle = &state->obstacle;
    bool was_unopened = loss && vet_status_failed(obstacle->status);
    bool ran_none = counts->passed + counts->failed == 0 && obstacle->status == VET_SKIP;
    if (was_unopened || (!loss && ran_none))
        vet_findings_put_result(&state->findings, VET_FUZZ_PASSED, obstacle);
    else if (loss || counts->passed > 0)
        vet_findings_put_result(&state->findings, VET_FUZZ_PASSED, &summary);
    vet_outcome_clear(&summary);
}

// Takes up the target's counts where a resumed document has them.
static void read_counts(search *state) {
    const char *id = state->findings.target->id;
    json_t *all = vet_json_array_at(state->findings.store->document, "fuzz");
    if (!vet_json_find(all, "target", id))
        json_array_append_new(all, json_pack("{s:s}", "target", id));
    state->stored = vet_json_find(all, "target", id);
    vet_json_array_at(state->stored, "unfinished");
    vet_fields_read(tally_fields, &state->counts, state->stored);
    state->retries = json_copy(state->counts.unfinished);
    state->started_s = vet_clock_s() - state->counts.elapsed_s;
}

static bool search_target(search *state, vet_error *error) {
    state->obstacle.reason = vet_findings_why_skipped(&state->findings, state->findings.target);
    bool is_skipped = state->obstacle.reason;
    state->obstacle.status = is_skipped ? VET_SKIP : VET_PASS;
    state->obstacle.phase = VET_NO_PHASE;
    bool ok = is_skipped || run_search(state, error);
    state->counts.finished = ok && !vet_interrupted();
    update_document(state);
    put_summary(state);
    if (state->findings.found.count >= VET_MAX_FINDINGS)
        vet_notice(
            "%s has failed in %d ways, which ends its search; --without leaves constructs out",
            state->counts.target, VET_MAX_FINDINGS);
    VET_EACH (finding, state->findings.found)
        ok = ok && (vet_interrupted() ||
                    vet_finding_try_elsewhere(&state->findings, finding, state->queue, error));
    return ok;
}

bool vet_fuzz_run(const vet_selection *selection, const vet_fuzz_desc *desc, vet_store *store,
                  vet_error *error) {
    json_t *results = json_object_get(store->document, "results");
    json_auto_t *unlisted = vet_result_enumeration_failures(store->document);
    VET_JSON_EACH (failure, unlisted)
        if (!vet_result_find(results, failure))
            json_array_append(results, failure);
    vet_scoped vet_queue queue = {0};
    bool ok = true;
    VET_EACH (target, selection->targets) {
        if (!ok || vet_interrupted())
            break;
        search state = {
            .findings = {selection, desc, *target, store},
            .queue = &queue,
            .deferred = json_array(),
            .timeout_s = vet_json_real(selection->options, "timeout"),
            .duration_s = desc->duration_s / (double)selection->targets.count,
        };
        read_counts(&state);
        ok = state.counts.finished || search_target(&state, error);
        vet_findings_clear(&state.findings);
        vet_fields_release(tally_fields, &state.counts);
        vet_outcome_clear(&state.obstacle);
        json_decref(state.retries);
        json_decref(state.deferred);
    }
    vet_progress_clear();
    json_object_set_new(store->document, "complete", json_boolean(ok && !vet_interrupted()));
    return ok ? vet_store_finish(store, error) : vet_store_abandon(store, error);
}
