// A coordinate search, and a last comparison of the winner with the usual settings.
#include "runner/tune/search.h"

#include "base/stats.h"
#include "lua/script.h"
#include "runner/select/assign.h"

enum { MOST_ROUNDS = 3, FEW_VALUES = 8, RERUNS = 3 };
enum { LEAST_GROUP = 8, MOST_GROUP = 1024, MOST_GROUP_Y = 32 };
static const double least_gain = 0.01;

typedef struct {
    const vet_tune_bench *bench;
    vet_tune_trials tried;
    vet_tune_trial best;
    bool improved, failed;
    vet_error *error;
} search;

static void consider(search *state, vet_tune_trial trial) {
    if (state->failed || !vet_tune_prepare(state->bench, &trial))
        return;
    VET_EACH (earlier, state->tried)
        if (earlier->work_digest == trial.work_digest)
            return;
    state->failed = !vet_tune_run(state->bench, &trial, state->error);
    if (state->failed)
        return;
    VET_APPEND(state->tried, trial);
    if (trial.compute_s < (1 - least_gain) * state->best.compute_s) {
        state->best = trial;
        state->improved = true;
    }
}

static bool is_free(const search *state, const char *name) {
    return !vet_assignments_set(json_object_get(state->bench->job->entry, "set"),
                                state->best.settings.of, name);
}

static void vary_variant(search *state) {
    vet_tune_trial trial = state->best;
    const vet_case *of = trial.settings.of;
    for (size_t i = 0; i < vet_case_variant_count(of); i++) {
        trial.variant = &of->variants[i];
        consider(state, trial);
    }
}

// Every value if they are few, else from a quarter to four times the best so far.
static void vary_param(search *state, size_t index) {
    static const double factors[] = {0.5, 2, 0.25, 4};
    vet_tune_trial trial = state->best;
    const vet_param *param = &trial.settings.of->params[index];
    double *value = &trial.settings.value[index];
    double middle = *value;
    size_t few = param->kind == VET_WHOLE && param->max - param->min < FEW_VALUES
                     ? (size_t)(param->max - param->min) + 1
                     : 0;
    while (param->kind == VET_CHOICE && few < VET_MAX_CHOICES && param->choices[few])
        few++;
    for (size_t i = 0; i < (few ? few : VET_COUNT(factors)); i++) {
        *value = few ? param->min + (double)i : middle * factors[i];
        *value = param->kind == VET_REAL ? *value : round(*value);
        if (few || (*value >= param->min && *value <= param->max))
            consider(state, trial);
    }
}

static void vary_group(search *state, int axis, uint32_t least, uint32_t most) {
    vet_tune_trial trial = state->best;
    for (uint32_t length = least; length <= most; length *= 2) {
        trial.settings.group.along[axis] = length;
        consider(state, trial);
    }
}

static void vary_all(search *state) {
    const vet_job *job = state->bench->job;
    const vet_case *of = job->settings.of;
    for (size_t i = 0; i < vet_case_param_count(of); i++)
        if (of->params[i].tuning && is_free(state, of->params[i].name))
            vary_param(state, i);
    bool groups = job->target->caps.can & VET_CAN_GROUPS;
    groups &= !vet_script_describe(&job->settings).has_groups;
    if (groups && is_free(state, "group") && !vet_case_has_param(of, "group"))
        vary_group(state, 0, LEAST_GROUP, MOST_GROUP);
    if (groups && is_free(state, "group_y") && !vet_case_has_param(of, "group_y"))
        vary_group(state, 1, 1, MOST_GROUP_Y);
}

// The fastest of many trials is partly the luckiest, so the two run again in turns. The winner
// stays only if each of its runs beats each of the other's. A side that fails once is out.
static bool confirm(const vet_tune_bench *bench, vet_tuning *tuning, vet_error *error) {
    vet_tune_trial *sides[] = {&tuning->usual, &tuning->best};
    double times_s[2][RERUNS];
    bool out[] = {!isfinite(tuning->usual.compute_s), false};
    for (size_t i = 0; i < 2 * (size_t)RERUNS; i++) {
        if (!vet_tune_run(bench, sides[i % 2], error))
            return false;
        times_s[i % 2][i / 2] = sides[i % 2]->compute_s;
        out[i % 2] |= !isfinite(sides[i % 2]->compute_s);
    }
    for (size_t i = 0; !out[0] && i < (size_t)RERUNS * RERUNS; i++)
        tuning->changed &= times_s[1][i / RERUNS] < times_s[0][i % RERUNS];
    for (size_t side = 0; side < 2; side++)
        sides[side]->compute_s = out[side] ? INFINITY : vet_median(times_s[side], RERUNS);
    tuning->changed &= tuning->best.compute_s < (1 - least_gain) * tuning->usual.compute_s;
    return true;
}

bool vet_tune_search(const vet_tune_bench *bench, const vet_tune_trials *starts, vet_tuning *tuning,
                     vet_error *error) {
    search state = {bench, .best = starts->items[0], .error = error};
    state.best.compute_s = INFINITY;
    tuning->usual = state.best;
    VET_EACH (start, *starts)
        consider(&state, *start);
    if (state.tried.count > 0)
        tuning->usual = state.tried.items[0];
    if (!json_object_get(bench->job->entry, "variant"))
        vary_variant(&state);
    // Where nothing passes so far, other workgroup sizes would only fail in the same way.
    for (int round = 0; round < MOST_ROUNDS && state.improved; round++) {
        state.improved = false;
        vary_all(&state);
    }
    free(state.tried.items);
    tuning->best = state.best;
    tuning->changed = state.best.compute_s < tuning->usual.compute_s;
    if (state.failed || (tuning->changed && !confirm(bench, tuning, error)))
        return false;
    if (!tuning->changed)
        tuning->best = tuning->usual;
    return true;
}
