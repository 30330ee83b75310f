// The loop of `health`: for each stage, one worker on each device.
#include "runner/health.h"

#include "base/interrupt.h"
#include "base/progress.h"
#include "results/analysis/health.h"
#include "results/expectations.h"
#include "results/result.h"
#include "runner/conform.h"
#include "runner/metrics.h"
#include "runner/queue.h"
#include "runner/request.h"

// Each uses another part of the chip, and none rests on a subtle rule.
static const char *const tests[] = {"integer/multiply-wraps", "integer/divide",
                                    "float/multiply-tie",     "group/tree-sum",
                                    "atomic/histogram",       "memory/partial-transfers"};

static const struct {
    const char *name, *assignment;
} peaks[] = {{"stream", "stream.op=read"}, {"flops", "flops.type=f32"}};

// One device's work in one stage. It has a job for each result, and NULL there for a test.
typedef struct {
    json_t *document;
    json_t *results;
    VET_LIST(const vet_job *) jobs;
} share;

typedef struct {
    const vet_stress *stress;
    vet_store *store;
    vet_conformance_tests planned;
    vet_queue queue;
} examination;

json_t *vet_health_options(const json_t *given) {
    json_t *options = vet_stress_options(given);
    for (size_t i = 0; i < VET_COUNT(peaks); i++) {
        json_array_append_new(json_object_get(options, "operands"), json_string(peaks[i].name));
        json_array_append_new(json_object_get(options, "set"), json_string(peaks[i].assignment));
    }
    return options;
}

static void add_tests(const examination *state, vet_work *work) {
    share *own = work->user;
    const vet_target *target = work->request.target;
    VET_EACH (test, state->planned) {
        if (test->target != target || test->skip)
            continue;
        const char *name = test->listed->name;
        json_array_append_new(own->results, vet_conformance_head(test));
        VET_APPEND(own->jobs, NULL);
        vet_request_add_test(&work->request, state->stress->selection, name, "")->apart = true;
    }
}

static void add_peaks(const examination *state, vet_work *work) {
    share *own = work->user;
    VET_EACH (job, state->stress->selection->jobs) {
        bool is_peak = false;
        for (size_t i = 0; i < VET_COUNT(peaks); i++)
            is_peak |= vet_same(job->settings.of->name, peaks[i].name);
        if (!is_peak || job->target != work->request.target || job->skip)
            continue;
        json_array_append_new(own->results, json_copy(job->head));
        VET_APPEND(own->jobs, job);
        vet_request_add_job(&work->request, job);
    }
}

static bool take_outcome(vet_work *work, vet_error *error) {
    const share *own = work->user;
    const vet_job *job = own->jobs.items[work->job];
    json_t *result = json_array_get(own->results, work->job);
    if (job && work->outcome.status == VET_PASS) {
        const vet_case *of = job->settings.of;
        vet_result_add_run(result, vet_outcome_to_result(&work->outcome), work->outcome.run);
        vet_result_pass(result, of->work(&job->settings), of->unit);
        vet_result_add_metrics(result, &job->settings, job->target->device);
    } else {
        vet_result_stop(result, vet_outcome_to_result(&work->outcome));
    }
    json_array_append(json_object_get(own->document, "results"), result);
    return true;
}

static bool run_stage(examination *state, vet_task task, vet_error *error) {
    const vet_selection *selection = state->stress->selection;
    vet_scoped share *shares = vet_alloc(selection->inventory.devices.count, sizeof *shares);
    vet_scoped vet_work *works = vet_alloc(selection->inventory.devices.count, sizeof *works);
    size_t count = 0;
    VET_EACH (device, selection->inventory.devices) {
        const vet_target *target = vet_stress_target(state->stress, device);
        if (!target)
            continue;
        shares[count] = (share){state->store->document, json_array()};
        works[count] = (vet_work){vet_request_for(task, selection, target), &shares[count],
                                  .on_outcome = take_outcome};
        (task == VET_TASK_CONFORM ? add_tests : add_peaks)(state, &works[count]);
        count++;
    }
    vet_progress("%s", task == VET_TASK_CONFORM ? "testing conformance" : "measuring peaks");
    bool ok = vet_queue_run(&state->queue, works, count, error) || vet_interrupted();
    vet_progress_clear();
    for (size_t i = 0; i < count; i++) {
        vet_work_clear(&works[i]);
        json_decref(shares[i].results);
        free(shares[i].jobs.items);
    }
    vet_expectations_apply(state->store->rules, state->store->document);
    return ok && (!state->store->path || vet_store_save(state->store, error));
}

static void show_time(const json_t *report, const json_t *interval) {
    vet_progress("%s: %.0f s of the burn, %.0f wrong", vet_json_text(report, "device"),
                 vet_json_real(interval, "elapsed_s"), vet_json_real(interval, "wrong"));
}

bool vet_health_run(const vet_selection *selection, const json_t *given, vet_store *store,
                    vet_error *error) {
    vet_stress stress = {
        selection,
        given,
        vet_json_array_at(store->document, "stress"),
        .tests_memory = true,
        .store = store->path ? store : NULL,
        .before_save = vet_health_judge,
        .on_interval = show_time,
    };
    json_auto_t *names = json_array();
    for (size_t i = 0; i < VET_COUNT(tests); i++)
        json_array_append_new(names, json_string(tests[i]));
    vet_scoped vet_catalogue catalogue = {0};
    if (!vet_catalogue_choose(names, &catalogue, error))
        return false;
    examination state = {&stress, store, vet_conformance_plan(selection, &catalogue, store->rules)};
    bool ok = run_stage(&state, VET_TASK_CONFORM, error);
    ok = ok && (vet_interrupted() || run_stage(&state, VET_TASK_RUN, error));
    ok = ok && (vet_interrupted() || vet_stress_run(&stress, error));
    vet_conformance_clear(&state.planned);
    free(state.queue.items);
    vet_health_judge(store->document);
    json_object_set_new(store->document, "complete", json_boolean(ok && !vet_interrupted()));
    if (!store->path)
        return ok;
    return ok ? vet_store_finish(store, error) : vet_store_abandon(store, error);
}
