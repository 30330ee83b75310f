// The loop of `stress`: one worker for each device, whose progress becomes its report.
#include "runner/stress.h"

#include "base/interrupt.h"
#include "base/option.h"
#include "base/progress.h"
#include "base/units.h"
#include "runner/discovery/host.h"
#include "runner/references.h"
#include "runner/request.h"

enum { USUAL_MEMORY_PERCENT = 80, USUAL_HOST_MEMORY_PERCENT = 60, MOST_INTERVALS = 20 };
static const double shortest_interval_s = 2;

// Nothing draws more power from a GPU than a matrix product.
static const char product_case[] = "gemm";

// For the CPU, and for a target without workgroups. The first fills the memory, the second heats
// the arithmetic units, and the third does both.
static const struct {
    const char *name;
    double share; // of the time
} loads[] = {{"saxpy", 0.35}, {"mandelbox", 0.5}, {"gray-scott", 0.15}};

typedef struct {
    const vet_stress *stress;
    json_t *report;
    bool unsaved;
    bool *stopped; // by --stop-on-error
} device_stress;

json_t *vet_stress_options(const json_t *given) {
    json_t *options = json_copy((json_t *)given);
    if (json_object_get(given, "operands"))
        return options;
    json_t *names = vet_json_array_at(options, "operands");
    for (size_t i = 0; i < VET_COUNT(loads); i++)
        json_array_append_new(names, json_string(loads[i].name));
    json_array_append_new(names, json_string(product_case));
    json_t *assignments = json_pack("[s, s]", "gemm.type=f16,f32", "gemm.factors=whole,real");
    json_array_extend(assignments, json_object_get(given, "set"));
    json_object_set_new(options, "set", assignments);
    return options;
}

static bool is_checked_on(const vet_job *job, const vet_target *target) {
    return job->target == target && !job->skip && !job->unchecked;
}

static bool has_named_cases(const vet_stress *stress) {
    return json_object_get(stress->given, "operands");
}

// CUDA keeps the matrix units busy, and so reaches the power limit with halves. Through the other
// APIs, floats with real factors draw more.
static bool burns_best(const vet_job *job) {
    bool through_cuda = job->target->caps.can & VET_CAN_CUDA_CPP;
    bool has_matrix_units = !vet_same(job->variant->name, "tiled");
    json_auto_t *params = vet_settings_to_json(&job->settings);
    return vet_json_is(params, "factors", "real") || (through_cuda && has_matrix_units);
}

// A product that is not left to the plain kernel: the first of the best, or any that --set leaves.
static const vet_job *product_on(const vet_stress *stress, const vet_target *target) {
    if (has_named_cases(stress) || !target->caps.gpu)
        return NULL;
    const vet_job *other = NULL;
    VET_EACH (job, stress->selection->jobs) {
        if (!is_checked_on(job, target) || !vet_same(job->settings.of->name, product_case) ||
            vet_same(job->variant->name, "plain"))
            continue;
        if (burns_best(job))
            return job;
        other = job;
    }
    return other;
}

// A job's share of its target's time, which is 0 if it is not to run. Named cases share equally.
static double share_of(const vet_stress *stress, const vet_job *job, const vet_target *target) {
    if (!is_checked_on(job, target))
        return 0;
    if (has_named_cases(stress))
        return 1;
    const vet_job *product = product_on(stress, target);
    if (product)
        return job == product;
    for (size_t i = 0; i < VET_COUNT(loads); i++)
        if (vet_same(job->settings.of->name, loads[i].name))
            return loads[i].share;
    return 0;
}

static bool can_run_all(const vet_stress *stress, const vet_target *target) {
    const vet_selection *selection = stress->selection;
    size_t runnable = 0;
    VET_EACH (job, selection->jobs)
        runnable += share_of(stress, job, target) > 0;
    size_t wanted =
        has_named_cases(stress) ? json_array_size(selection->entries) : VET_COUNT(loads);
    return runnable >= wanted || product_on(stress, target);
}

static bool tests_memory_on(const vet_stress *stress, const vet_target *target) {
    bool wanted = stress->tests_memory || product_on(stress, target);
    return wanted && (target->caps.can & VET_CAN_GROUPS);
}

// Beside a GPU the host is busy checking, and is stressed only when it is asked for.
static bool spares_host(const vet_selection *selection, const json_t *given) {
    bool any_gpu = false;
    VET_EACH (target, selection->targets)
        any_gpu |= (*target)->device->gpu;
    return any_gpu && !json_object_get(given, "device") && !json_object_get(given, "target");
}

const vet_target *vet_stress_target(const vet_stress *stress, const vet_device *device) {
    if (!device->gpu && spares_host(stress->selection, stress->given))
        return NULL;
    const vet_target *first = NULL;
    VET_EACH (target, stress->selection->targets) {
        if ((*target)->device != device || !can_run_all(stress, *target))
            continue;
        if (!stress->tests_memory || tests_memory_on(stress, *target))
            return *target;
        first = first ? first : *target;
    }
    return first;
}

static bool has_own_memory(const vet_device *device) {
    return vet_device_has_own_memory(device) && device->memory_bytes > 0;
}

// The devices that use the host's memory divide it among them.
static double memory_for(const vet_stress *stress, const vet_device *device) {
    if (has_own_memory(device))
        return vet_option_number(stress->given, "memory", USUAL_MEMORY_PERCENT) / 100 *
               device->memory_bytes;
    double sharers = 0;
    VET_EACH (other, stress->selection->inventory.devices)
        sharers += !has_own_memory(other) && vet_stress_target(stress, other);
    double percent = vet_option_number(stress->given, "memory", USUAL_HOST_MEMORY_PERCENT);
    return percent / 100 * vet_host_free_bytes() / sharers;
}

static bool fill_request(const vet_stress *stress, vet_request *request, vet_references *references,
                         vet_error *error) {
    const json_t *given = stress->given;
    request->duration_s = vet_json_real(given, "for");
    request->intervals =
        (unsigned)fmax(1, fmin(MOST_INTERVALS, request->duration_s / shortest_interval_s));
    request->memory_bytes = memory_for(stress, request->target->device);
    request->swing_s = vet_json_real(given, "swing");
    request->stop_on_error = vet_json_flag(given, "stop-on-error");
    request->tests_memory = tests_memory_on(stress, request->target);
    if (vet_starts_with(vet_json_text(given, "inject"), "memory-") && !request->tests_memory)
        return vet_fail(error, "--inject %s needs the memory test, which %s does not run here",
                        vet_json_text(given, "inject"), request->target->id);
    VET_EACH (job, stress->selection->jobs) {
        double share = share_of(stress, job, request->target);
        if (share == 0)
            continue;
        vet_request_job *entry = vet_request_add_job(request, job);
        entry->weight = share;
        entry->exact = vet_same(job->settings.of->name, product_case) && !job->settings.of->script;
        VET_SET(entry->fault, "%s", vet_json_text(given, "inject"));
        // Other cases run with many seeds, and so have no one reference to share.
        if (job->reference_job && !vet_references_attach(references, job, entry, error))
            return false;
    }
    return true;
}

// The mean, over the workloads, of an interval's speed as a share of the first one's.
static double speed_of(const json_t *interval, const json_t *intervals) {
    double sum = 0;
    double count = 0;
    VET_JSON_MEMBERS (name, time, json_object_get(interval, "compute_s")) {
        VET_JSON_EACH (earlier, intervals) {
            const json_t *first = json_object_get(json_object_get(earlier, "compute_s"), name);
            if (first) {
                sum += json_number_value(first) / json_number_value(time);
                count++;
                break;
            }
        }
    }
    return sum / count;
}

static void add_interval(json_t *report, json_t *interval) {
    json_t *intervals = json_object_get(report, "intervals");
    json_array_append(intervals, interval);
    double speed = speed_of(interval, intervals);
    vet_json_set_real(interval, "speed", speed);
    vet_json_set_real(report, "slowdown", 1 / speed - 1);
    double temperature_c = vet_json_real(json_object_get(interval, "conditions"), "temperature_c");
    if (temperature_c > vet_json_real(report, "highest_temperature_c"))
        vet_json_set_real(report, "highest_temperature_c", temperature_c);
}

static void take_progress(vet_work *work, const json_t *progress) {
    static const char *const counts[] = {"covered_bytes", "samples",  "wrong",     "first_wrong",
                                         "memory_test",   "counters", "checked_on"};
    device_stress *state = work->user;
    const vet_target *target = work->request.target;
    json_t *report = state->report;
    const char *first_wrong = vet_option_text(progress, "first_wrong");
    if (first_wrong && !json_object_get(report, "first_wrong")) {
        vet_json_set_text(report, "status", vet_statuses[VET_WRONG]);
        state->unsaved = true;
        vet_notice("%s: wrong: %s", target->id, first_wrong);
    }
    for (size_t i = 0; i < VET_COUNT(counts); i++)
        vet_json_copy_key(report, progress, counts[i]);
    json_t *interval = json_object_get(progress, "interval");
    if (interval)
        add_interval(report, interval);
    state->unsaved |= interval != NULL;
    if (interval && state->stress->on_interval)
        state->stress->on_interval(report, interval);
    if (json_array_size(json_object_get(report, "intervals")) == 0)
        vet_progress("%s: filling and checking %s", target->device->id,
                     vet_label_bytes(vet_json_real(report, "covered_bytes")).text);
}

static bool save(vet_work *work, vet_error *error) {
    device_stress *state = work->user;
    const vet_stress *stress = state->stress;
    if (!state->unsaved || !stress->store)
        return true;
    state->unsaved = false;
    stress->before_save(stress->store->document);
    return vet_store_save(stress->store, error);
}

static bool take_outcome(vet_work *work, vet_error *error) {
    device_stress *state = work->user;
    json_object_update_new(state->report, vet_outcome_to_result(&work->outcome));
    state->unsaved = true;
    if (!save(work, error))
        return false;
    *state->stopped = work->request.stop_on_error && vet_status_failed(work->outcome.status);
    return !*state->stopped;
}

bool vet_stress_run(const vet_stress *stress, vet_error *error) {
    const vet_selection *selection = stress->selection;
    vet_references references = {selection};
    bool stopped = false;
    vet_scoped device_stress *states =
        vet_alloc(selection->inventory.devices.count, sizeof *states);
    vet_scoped VET_LIST(vet_work) works = {0};
    bool ok = true;
    VET_EACH (device, selection->inventory.devices) {
        const vet_target *target = vet_stress_target(stress, device);
        if (!target)
            continue;
        json_t *report = json_pack("{s:s, s:o, s:s, s:s, s:i, s:i, s:[]}", "device", device->id,
                                   "model", vet_json_string(device->model), "target", target->id,
                                   "status", "interrupted", "samples", 0, "wrong", 0, "intervals");
        json_array_append_new(stress->reports, report);
        states[works.count] = (device_stress){stress, report, .stopped = &stopped};
        vet_work work = {vet_request_for(VET_TASK_STRESS, selection, target), &states[works.count],
                         .on_outcome = take_outcome, .on_wait = save, .on_progress = take_progress};
        ok = ok && fill_request(stress, &work.request, &references, error);
        VET_APPEND(works, work);
    }
    if (works.count == 0)
        ok = vet_unavailable(
            error, "no chosen target can run and check the workloads; a smaller --size may fit");
    if (ok && stress->on_start)
        stress->on_start();
    if (ok && !vet_queue_run(&references.queue, works.items, works.count, error))
        ok = stopped || vet_interrupted();
    vet_progress_clear();
    VET_EACH (work, works)
        vet_work_clear(work);
    vet_references_clear(&references);
    return ok;
}
