// Tests a low quantile of each run's processor times, and checks it against the elapsed times.
#include "results/analysis/processor_time.h"

#include <math.h>

// A neighbour on the same core or cache only ever adds time, so the low samples are the undisturbed
// ones. The very lowest may lack a thread whose time the kernel had not yet counted.
static const double low_quantile = 0.1;

// Adds the logarithm of a quantile of each run's times under `key`. False if a run has none.
static bool gather(const json_t *result, const char *key, double quantile, vet_numbers *values) {
    VET_JSON_EACH (run, json_object_get(result, "runs")) {
        vet_scoped vet_numbers times_s = {0};
        VET_JSON_EACH (sample, json_object_get(run, key))
            VET_APPEND(times_s, json_number_value(sample));
        if (times_s.count == 0)
            return false;
        vet_scoped double *sorted_s = vet_sorted(times_s.items, times_s.count);
        double time_s = sorted_s[(size_t)(quantile * (double)(times_s.count - 1))];
        if (time_s <= 0)
            return false;
        VET_APPEND(*values, log(time_s));
    }
    return true;
}

// Fills a trial of processor times, whose lists the caller frees either way. False if the files
// lack what it takes.
static bool prepare(vet_trial *trial, bool interleaved) {
    const json_t *base = trial->cpu_pair->base.result;
    const json_t *new = trial->cpu_pair->new.result;
    if (!gather(base, "processor_samples_s", low_quantile, &trial->base))
        return false;
    if (!gather(new, "processor_samples_s", low_quantile, &trial->new))
        return false;
    return interleaved || vet_drift_of_processor_time(base, new, &trial->drift);
}

// Whether the machine, and not the want of runs, left the elapsed times undecided.
static bool was_disturbed(const vet_trial *elapsed) {
    bool shared = vet_json_flag(elapsed->cpu_pair->base.result, "shared") ||
                  vet_json_flag(elapsed->cpu_pair->new.result, "shared");
    return elapsed->judgement == VET_JUDGED_DRIFTED ||
           (elapsed->judgement == VET_JUDGED_TOO_NOISY && shared);
}

// How far the elapsed time of each run's fastest sample has moved.
static double fastest_shift(const vet_pair *pair) {
    vet_scoped vet_numbers base = {0};
    vet_scoped vet_numbers new = {0};
    gather(pair->base.result, "samples_s", 0, &base);
    gather(pair->new.result, "samples_s", 0, &new);
    return vet_rank_shift(&base, &new).estimate;
}

// Processor time is blind to a driver that sleeps or uses fewer threads, and counts one that spins
// or uses more threads as slower. So the elapsed times must point the same way.
static bool elapsed_time_agrees(const vet_trial *elapsed, vet_judgement judgement) {
    double fastest = fastest_shift(elapsed->cpu_pair);
    double usual = elapsed->shift.estimate;
    double threshold = elapsed->threshold;
    if (judgement == VET_JUDGED_SLOWER)
        return fastest >= threshold;
    if (judgement == VET_JUDGED_FASTER)
        return fastest <= -threshold;
    double drift = usual > 0 ? elapsed->drift.slower : elapsed->drift.faster;
    return fabs(fastest) < threshold && fabs(usual) - drift < threshold;
}

static void record(const vet_trial *trial, const char *verdict) {
    json_t *entry = trial->entry;
    double ratio = exp(trial->shift.estimate);
    double low = exp(trial->shift.low);
    double high = exp(trial->shift.high);
    vet_scoped char *reason =
        vet_format("by processor time: a ratio of %.3f (%.3f to %.3f)", ratio, low, high);
    vet_json_set_text(entry, "verdict", verdict);
    vet_json_set_text(entry, "reason", reason);
    vet_json_set_text(entry, "evidence", "processor_time");
    vet_json_set_real(entry, "processor_ratio", ratio);
    vet_json_set_real(entry, "processor_ratio_low", low);
    vet_json_set_real(entry, "processor_ratio_high", high);
    json_object_del(entry, "cause");
    json_object_del(entry, "runs_needed");
}

static void release(const vet_trial *trial) {
    free(trial->base.items);
    free(trial->new.items);
}

void vet_processor_time_review(const vet_trials *family, bool interleaved, double alpha) {
    // All take part, not only the undecided ones: to choose them by their times would void `alpha`.
    vet_scoped vet_trials trials = {0};
    vet_scoped VET_LIST(size_t) places = {0}; // of each in the family
    for (size_t i = 0; i < family->count; i++) {
        const vet_trial *elapsed = &family->items[i];
        vet_trial trial = {.threshold = elapsed->threshold,
                           .cpu_pair = elapsed->cpu_pair,
                           .entry = elapsed->entry};
        if (trial.cpu_pair && prepare(&trial, interleaved)) {
            VET_APPEND(trials, trial);
            VET_APPEND(places, i);
        } else {
            release(&trial);
        }
    }
    vet_judge(&trials, alpha);
    for (size_t i = 0; i < places.count; i++) {
        const vet_trial *trial = &trials.items[i];
        const vet_trial *elapsed = &family->items[places.items[i]];
        const char *verdict = vet_judgement_verdict(trial->judgement);
        if (verdict && was_disturbed(elapsed) && elapsed_time_agrees(elapsed, trial->judgement))
            record(trial, verdict);
        release(trial);
    }
}
