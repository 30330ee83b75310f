// The tests that docs/method.md lists under "Timers", with their margins for a busy host.
#include "worker/measure/timer.h"

#include "base/units.h"
#include "worker/execute/grid.h"

enum { MOST_ATTEMPTS = 24, READINGS = 5, MAX_COMMANDS = 2 * VET_SUBMISSION_COMMANDS };
static const double least_s = 0.010, wanted_s = 0.025, patience_s = 0.6;
// A busy host adds a delay that does not grow with the work, so a timer that seems slow is tried
// on more work, up to this much.
static const double longest_s = 0.4, most_growth = 8;
// The host clock also counts the submission and the wait, so the timer may read a little less.
static const double least_ratio = 0.9, most_ratio = 1.03;
static const double long_slack_s = 0.0005, short_slack_s = 0.00005;
static const double slack_submissions = 4;
// A driver may take long to prepare each command before the device starts, and no specification
// limits that. A timer that reads this share of the host's time is of no use, but may be right.
static const double explicable_share = 0.5;
// No host is so busy that a sound timer reads less than this share of its time again and again.
static const double hopeless_share = 1e-4;
// Dispatches in a row have gaps between them, but not so long as this many times one dispatch.
static const double most_gap_ratio = 100;
// Two readings of a clock with nothing between them are closer than `instant_s`. No dispatch loads
// and stores in that time, so such a reading is allowed far less of a gap.
static const double instant_s = 0.3e-6, most_instant_gap_ratio = 10;

static bool too_short(vet_elapsed elapsed, double slack_s) {
    return !(elapsed.device_s >= least_ratio * elapsed.host_s - slack_s && elapsed.device_s > 0);
}

// Whether a reading that covers the first dispatch is too small to have counted it. A busy host
// stretches the repetitions, but a dispatch cannot take longer than the host clock saw.
static bool misses_a_dispatch(vet_elapsed typical, double repetition_s) {
    double ratio = typical.device_s < instant_s ? most_instant_gap_ratio : most_gap_ratio;
    return typical.device_s * ratio < fmin(repetition_s, typical.host_s);
}

static void distrust(vet_timer_verdict *verdict, vet_elapsed elapsed) {
    verdict->trusted = false;
    if (isnan(elapsed.device_s))
        VET_SET(verdict->reason, "the device's timer gave no reading");
    else
        VET_SET(verdict->reason, "the device's timer read %s where the host clock read %s",
                vet_label_seconds(elapsed.device_s).text, vet_label_seconds(elapsed.host_s).text);
}

// A busy host only ever makes the timer look slow, so the attempt that favours it most counts.
static bool best_attempt(vet_execution *execution, const vet_batch *batch, double slack_s,
                         double most_s, vet_elapsed *best, vet_error *error) {
    double spent_s = 0;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        vet_elapsed elapsed = {0};
        if (!vet_execution_submit(execution, batch, &elapsed, error))
            return false;
        if (attempt == 0 || !(elapsed.device_s / elapsed.host_s <= best->device_s / best->host_s))
            *best = elapsed;
        spent_s += elapsed.host_s;
        bool hopeless =
            attempt > 1 && (spent_s > most_s || !(best->device_s > hopeless_share * best->host_s));
        if (!too_short(*best, slack_s) || hopeless)
            break;
    }
    return true;
}

static bool time_repeated(vet_execution *execution, size_t times, double most_s, vet_elapsed *best,
                          vet_error *error) {
    vet_scoped vet_command *commands = vet_alloc(times, sizeof *commands);
    for (size_t i = 0; i < times; i++)
        commands[i] = execution->commands.items[0];
    vet_batch batch = {commands, times};
    bool ok = vet_execution_record(execution, &batch, error) &&
              best_attempt(execution, &batch, long_slack_s, most_s, best, error);
    vet_execution_forget(execution, &batch);
    return ok;
}

// The medians of a few submissions of one command. Zeros, which a coarse timer gives, are left out.
static bool time_typical(vet_execution *execution, const vet_command *command, vet_elapsed *typical,
                         vet_error *error) {
    double device_s[READINGS];
    double host_s[READINGS];
    size_t ticked = 0;
    for (int i = 0; i < READINGS; i++) {
        vet_elapsed elapsed;
        if (!vet_execution_submit(execution, &(vet_batch){command, 1}, &elapsed, error))
            return false;
        host_s[i] = elapsed.host_s;
        if (elapsed.device_s > 0)
            device_s[ticked++] = elapsed.device_s;
    }
    typical->device_s = ticked > 0 ? vet_median(device_s, ticked) : NAN;
    typical->host_s = vet_median(host_s, READINGS);
    return true;
}

// What the host clock reads for a submission of one workgroup.
static bool time_overhead(vet_execution *execution, double *overhead_s, vet_error *error) {
    const vet_pass *pass = execution->unrolled.passes.items;
    *overhead_s = long_slack_s;
    if (pass->step->kind != VET_STEP_DISPATCH ||
        vet_kernel_is_standalone(&pass->step->dispatch.kernel))
        return true;
    vet_command command = vet_execution_command(execution, pass);
    vet_grid_aim(&pass->step->dispatch, (vet_block){.count = {1, 1, 1}}, &command);
    vet_elapsed typical;
    if (!time_typical(execution, &command, &typical, error))
        return false;
    *overhead_s = fmin(typical.host_s, long_slack_s);
    return true;
}

// The least reading of a few submissions of the first dispatch, `times` over.
static bool least_reading(vet_execution *execution, size_t times, double *least_reading_s,
                          vet_error *error) {
    *least_reading_s = INFINITY;
    const vet_command twice[] = {execution->commands.items[0], execution->commands.items[0]};
    double spent_s = 0;
    for (int i = 0; i < READINGS && spent_s < patience_s; i++) {
        vet_elapsed elapsed;
        if (!vet_execution_submit(execution, &(vet_batch){twice, times}, &elapsed, error))
            return false;
        *least_reading_s = fmin(*least_reading_s, elapsed.device_s);
        spent_s += elapsed.host_s;
    }
    return true;
}

// For a timer that reads much less of one dispatch than the host clock does: whether the timer is
// to blame, and not a late host. Its own readings decide, which the host cannot shorten: two
// dispatches take twice as long as one, unless it leaves one out.
static bool leaves_one_out(vet_execution *execution, vet_elapsed alone, bool *leaves_out,
                           vet_error *error) {
    *leaves_out = true;
    if (alone.host_s > longest_s || !(alone.device_s > 0))
        return true;
    double one_s;
    double two_s;
    if (!least_reading(execution, 1, &one_s, error) || !least_reading(execution, 2, &two_s, error))
        return false;
    *leaves_out = two_s > 3 * one_s && two_s - 2 * one_s > short_slack_s;
    return true;
}

// Repeats the first dispatch until the submission is long enough to judge by.
static bool time_enough(vet_execution *execution, size_t *times, vet_elapsed *repeated,
                        vet_error *error) {
    while (*times < MAX_COMMANDS) {
        double growth = wanted_s / repeated->host_s;
        if (repeated->host_s >= least_s) {
            if (!too_short(*repeated, long_slack_s) || 2 * repeated->host_s > longest_s)
                return true;
            growth = fmin(most_growth, longest_s / repeated->host_s);
        }
        *times = (size_t)fmin(ceil((double)*times * growth), MAX_COMMANDS);
        bool last = *times == MAX_COMMANDS || 2 * growth * repeated->host_s > longest_s;
        if (!time_repeated(execution, *times, last ? patience_s : 0, repeated, error))
            return false;
    }
    return true;
}

// A timer that leaves out one dispatch of each submission is nearly right over many dispatches. So
// one dispatch alone must also leave no more of the host's time unexplained than submitting it
// costs.
bool vet_timer_check(vet_execution *execution, vet_timer_verdict *verdict, vet_error *error) {
    *verdict = (vet_timer_verdict){.ratio = NAN};
    if (!(execution->plan->caps.can & VET_CAN_TIME) || execution->plan->host_clock)
        return true;

    double overhead_s;
    if (!time_overhead(execution, &overhead_s, error))
        return false;
    const vet_command *first = execution->commands.items;
    double alone_slack_s = slack_submissions * overhead_s + short_slack_s;
    vet_elapsed alone = {0};
    if (!best_attempt(execution, &(vet_batch){first, 1}, alone_slack_s, patience_s, &alone, error))
        return false;
    verdict->ratio = alone.device_s / alone.host_s;
    bool suspect = too_short(alone, alone_slack_s);
    bool is_faulty = false;
    if (suspect && !leaves_one_out(execution, alone, &is_faulty, error))
        return false;
    if (is_faulty) {
        distrust(verdict, alone);
        return true;
    }

    vet_elapsed repeated = alone;
    size_t times = 1;
    if (!time_enough(execution, &times, &repeated, error))
        return false;
    verdict->delay_s = alone.host_s - alone.device_s;
    verdict->trusted = true;
    verdict->ratio = repeated.device_s / repeated.host_s;
    verdict->repetition_s = repeated.device_s / (double)times;
    if (((times > 1 || suspect) && too_short(repeated, long_slack_s)) ||
        verdict->ratio > most_ratio) {
        distrust(verdict, repeated);
        verdict->inconclusive = verdict->ratio >= explicable_share && verdict->ratio < least_ratio;
        return true;
    }

    // A short dispatch hides in the slack. There one reading proves nothing either, since a single
    // interrupt makes a timer that counts no work read as much as a sound one.
    vet_elapsed typical = alone;
    if (least_ratio * alone.host_s < alone_slack_s &&
        !time_typical(execution, first, &typical, error))
        return false;
    if (misses_a_dispatch(typical, verdict->repetition_s))
        distrust(verdict, typical);
    return true;
}

static vet_elapsed typical_of(const vet_numbers *device_s, const vet_numbers *host_s) {
    return (vet_elapsed){vet_median(device_s->items, device_s->count),
                         vet_median(host_s->items, host_s->count)};
}

static bool under_half(vet_elapsed elapsed, double delay_s) {
    return elapsed.host_s > least_s && elapsed.device_s < (elapsed.host_s - 2 * delay_s) / 2;
}

bool vet_timer_recheck(vet_execution *execution, vet_timer_verdict *verdict,
                       const vet_numbers *device_s, const vet_numbers *host_s, vet_error *error) {
    if (!verdict->trusted || !under_half(typical_of(device_s, host_s), 0))
        return true;
    double spent_s = 0;
    for (int attempt = 0;
         attempt < MOST_ATTEMPTS && spent_s < patience_s && !verdict->host_was_late; attempt++) {
        vet_elapsed elapsed;
        if (!vet_storage_restore(&execution->storage, error) ||
            !vet_execution_run(execution, INFINITY, &elapsed, error))
            return false;
        verdict->host_was_late =
            !under_half(elapsed, verdict->delay_s * (double)execution->batches.count);
        spent_s += elapsed.host_s;
    }
    return true;
}

void vet_timer_review(vet_timer_verdict *verdict, const vet_numbers *device_s,
                      const vet_numbers *host_s) {
    if (!verdict->trusted)
        return;
    for (size_t i = 0; i < device_s->count; i++) {
        vet_elapsed sample = {device_s->items[i], host_s->items[i]};
        if (!(sample.device_s > 0 &&
              sample.device_s <= most_ratio * sample.host_s + long_slack_s)) {
            distrust(verdict, sample);
            return;
        }
    }
    vet_elapsed typical = typical_of(device_s, host_s);
    bool too_little = under_half(typical, 0) && !verdict->host_was_late;
    if (too_little || misses_a_dispatch(typical, verdict->repetition_s))
        distrust(verdict, typical);
}
