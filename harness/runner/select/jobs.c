// Crosses cases, settings, variants and targets into jobs. Plans are built here already, so that
// what cannot run is known before anything does.
#include "runner/select/selection.h"

#include "base/units.h"
#include "codegen/source.h"
#include "lua/script.h"
#include "model/flush.h"
#include "model/plan/fit.h"
#include "runner/discovery/host.h"
#include "runner/select/assign.h"
#include "runner/select/options.h"

#include <inttypes.h>

typedef struct {
    vet_selection *selection;
    const vet_device *device;
    const json_t *entry;
    double free_bytes;
    json_t *made; // the names and targets so far
    vet_error *error;
    // The entry's problems at its size, and at each smaller one if it left the size to the device.
    vet_size size;
    vet_problems problems[VET_SIZES];
} job_maker;

static vet_size size_for(const vet_device *device, const char *asked) {
    for (vet_size size = 0; size < VET_SIZES; size++)
        if (vet_same(asked, vet_size_names[size]))
            return size;
    if (!device->gpu)
        return VET_SMALL;
    // A card that is sold with 8 GiB reports a little less.
    const double roomy_bytes = 7.5 * 0x1p30;
    bool roomy = !device->integrated && device->memory_bytes >= roomy_bytes;
    return roomy ? VET_LARGE : VET_MEDIUM;
}

static double reference_needs(const vet_settings *settings) {
    const vet_case *of = settings->of;
    double bytes = of->reference ? (double)of->reference_bytes(settings) : 0;
    return bytes + (of->scratch_bytes ? (double)of->scratch_bytes(settings) : bytes);
}

static bool fits_memory(const job_maker *state, const vet_settings *settings,
                        const vet_plan *plan) {
    vet_footprint needs = vet_plan_footprint(plan);
    const vet_device *device = state->device;
    if (settings->cold)
        needs.device_bytes += vet_flush_bytes(device->cache_bytes, device->integrated);
    double device_bytes = device->memory_bytes;
    bool own_memory = vet_device_has_own_memory(device);
    if (own_memory && device_bytes > 0 && needs.device_bytes > device_bytes)
        return vet_fail(state->error,
                        "it needs %s of device memory, and %s has %s; choose a smaller size",
                        vet_label_bytes(needs.device_bytes).text, device->id,
                        vet_label_bytes(device_bytes).text);
    double host_bytes =
        needs.host_bytes + (own_memory ? 0 : needs.device_bytes) + reference_needs(settings);
    return state->free_bytes == 0 || host_bytes <= state->free_bytes ||
           vet_fail(state->error,
                    "it needs %s of host memory, and %s is free; choose a smaller size",
                    vet_label_bytes(host_bytes).text, vet_label_bytes(state->free_bytes).text);
}

// The first variant that suits the device and fits the target. If none does, the last one says why.
static bool choose_variant(vet_job *job, vet_plan *plan, vet_error *error) {
    vet_caps caps = job->target->caps;
    if (job->variant)
        return vet_variant_plan(job->variant, &job->settings, &caps, plan, error);
    const vet_case *of = job->settings.of;
    const vet_variant *plain = &of->variants[vet_case_variant_count(of) - 1];
    for (job->variant = of->variants; job->variant < plain; job->variant++) {
        vet_suits suits = job->variant->suits;
        if ((suits == VET_SUITS_ALL || (suits == VET_SUITS_GPU && caps.gpu)) &&
            vet_variant_plan(job->variant, &job->settings, &caps, plan, error))
            return true;
        vet_plan_clear(plan);
    }
    return vet_variant_plan(plain, &job->settings, &caps, plan, error);
}

// The first target that matches and can run the case, whether or not it was chosen. Fails as
// unavailable if there is none.
static bool find_reference_job(const vet_inventory *inventory, const vet_script_facts *facts,
                               vet_job *job, vet_error *error) {
    vet_unavailable(error, "this machine has none");
    VET_EACH (target, inventory->targets) {
        if (!vet_same(target->backend->name, facts->reference_target) &&
            !vet_glob_matches(facts->reference_target, target->id))
            continue;
        vet_job candidate = {target, vet_settings_untuned(&job->settings),
                             vet_case_variant(job->settings.of, facts->reference_variant)};
        vet_plan plan = {0};
        bool fits = choose_variant(&candidate, &plan, error);
        vet_plan_clear(&plan);
        if (fits) {
            job->reference_job = vet_alloc(1, sizeof candidate);
            *job->reference_job = candidate;
            return true;
        }
    }
    vet_error_prefix(error, "its reference comes from target %s", facts->reference_target);
    return false;
}

static bool settle_check(const job_maker *state, vet_job *job, const vet_script_facts *facts) {
    if (facts->unchecked)
        job->unchecked = vet_format("the script has no check, so the answer may be wrong");
    if (!facts->reference_target)
        return true;
    state->selection->has_reference_target = true;
    if (!find_reference_job(&state->selection->inventory, facts, job, state->error))
        return false;
    if (facts->only_by_target && job->reference_job->target == job->target &&
        job->reference_job->variant == job->variant &&
        job->reference_job->settings.math == job->settings.math)
        job->unchecked =
            vet_format("its answer is the reference that the others are checked against");
    return true;
}

char *vet_job_command(const vet_job *job, const vet_selection *selection, bool variant_asked) {
    vet_text command = {0};
    vet_selection_begin_command(job->target, &command);
    const char *operand = vet_script_operand(job->settings.of);
    vet_scoped char *word = vet_format("%s%s", *operand == '-' ? "./" : "", operand);
    vet_text_add(&command, " run");
    vet_text_add_shell_word(&command, word);
    vet_text_add(&command, " --target");
    vet_text_add_shell_word(&command, job->target->id);
    vet_settings_add_flags(&job->settings, &command);
    if (variant_asked)
        vet_text_add(&command, " --variant %s", job->variant->name);
    vet_selection_add_flags(selection, &command);
    return vet_trim(vet_text_take(&command));
}

static json_t *head_of(const job_maker *state, const vet_job *job, const char *name,
                       uint64_t digest) {
    const vet_case *of = job->settings.of;
    char hash[17];
    VET_SET(hash, "%016" PRIx64, digest);
    json_t *head = json_pack(
        "{s:s, s:s, s:s, s:i, s:s, s:s, s:o, s:s, s:s, s:s}", "name", name, "kind", "benchmark",
        "case", of->name, "case_version", of->version, "variant", job->variant->name, "source_hash",
        hash, "params", vet_settings_to_json(&job->settings), "backend", job->target->backend->name,
        "target", job->target->id, "device", job->target->device->id);
    vet_json_set_text(head, "math", vet_math_name(job->settings.math));
    if (json_object_get(state->entry, "threshold"))
        vet_json_set_real(head, "threshold_percent", vet_json_real(state->entry, "threshold"));
    return head;
}

// `asked` is NULL to let the target choose.
static bool add_job(job_maker *state, const char *name, const vet_settings *settings,
                    const vet_variant *asked, const vet_target *target) {
    vet_selection *selection = state->selection;
    vet_error *error = state->error;
    vet_scoped char *identity = vet_format("%s %s", name, target->id);
    if (vet_json_increment(state->made, identity) > 1)
        return true;
    if (selection->jobs.count == VET_MAX_RESULTS)
        return vet_fail(error, "a run can have at most %d results", VET_MAX_RESULTS);

    vet_job job = {target, *settings, asked, .entry = state->entry,
                   .runs = (unsigned)vet_option_number(state->entry, "runs", 1)};
    vet_plan plan = {0};
    uint64_t digest = 0;
    vet_script_facts facts = vet_script_describe(settings);
    bool runnable = choose_variant(&job, &plan, error) && settle_check(state, &job, &facts);
    if (!runnable && error->kind == VET_ERROR_UNAVAILABLE)
        job.skip = vet_format("%s", error->text);
    bool ok = job.skip || (runnable && fits_memory(state, settings, &plan));
    ok = ok &&
         vet_source_digest(&plan, vet_option_text(selection->options, "kernels"), &digest, error);
    vet_plan_clear(&plan);
    if (!ok) {
        vet_job_clear(&job);
        return false;
    }
    job.name = vet_format("%s", name);
    job.head = head_of(state, &job, name, digest);
    vet_json_set_known_text(job.head, "script_hash", facts.hash);
    if (job.reference_job)
        vet_json_set_text(job.head, "reference_target", job.reference_job->target->id);
    job.command = vet_job_command(&job, selection, asked);
    VET_APPEND(selection->jobs, job);
    return true;
}

static bool takes(const job_maker *state, const vet_target *target) {
    const json_t *backends = json_object_get(state->entry, "backend");
    const char *only = vet_option_text(state->entry, "on");
    return target->device == state->device && (!only || vet_glob_matches(only, target->id)) &&
           (!backends || vet_json_has_text(backends, target->backend->name));
}

static bool fits(const job_maker *state, const vet_settings *settings, const vet_variant *asked,
                 const vet_target *target) {
    if (settings->of->validate && !settings->of->validate(settings, state->error))
        return false;
    vet_job job = {target, *settings, asked};
    vet_plan plan = {0};
    bool ok = choose_variant(&job, &plan, state->error) && fits_memory(state, settings, &plan);
    vet_plan_clear(&plan);
    return ok;
}

// The largest size at which the target can take the problem. If there is none it is the entry's,
// whose job then says what is lacking.
static vet_size fitting_size(const job_maker *state, size_t index, const vet_variant *asked,
                             const vet_target *target) {
    if (state->problems[VET_TINY].count == 0 || state->size == VET_TINY)
        return state->size;
    for (int size = (int)state->size; size >= VET_TINY; size--)
        if (fits(state, &state->problems[size].items[index], asked, target))
            return (vet_size)size;
    return state->size;
}

static bool add_fitting_job(job_maker *state, size_t index, const vet_variant *asked,
                            const vet_target *target) {
    vet_selection *selection = state->selection;
    vet_size size = fitting_size(state, index, asked, target);
    const vet_settings *settings = &state->problems[size].items[index];
    vet_scoped char *name = vet_settings_name(settings, asked ? asked->name : NULL);
    size_t place = selection->jobs.count;
    if (vet_selection_excludes(selection, name))
        return true;
    if (!add_job(state, name, settings, asked, target))
        return false;
    if (size != state->size && place < selection->jobs.count)
        vet_json_set_text(selection->jobs.items[place].head, "reduced_size", vet_size_names[size]);
    return true;
}

static bool add_problem(job_maker *state, size_t index, const vet_variant *asked) {
    const vet_settings *settings = &state->problems[state->size].items[index];
    vet_scoped char *name = vet_settings_name(settings, asked ? asked->name : NULL);
    bool ok = true;
    if (!vet_selection_excludes(state->selection, name) &&
        !vet_selection_excludes(state->selection, settings->of->name)) {
        ok = !settings->of->validate || settings->of->validate(settings, state->error);
        VET_EACH (target, state->selection->targets)
            if (ok && takes(state, *target))
                ok = add_fitting_job(state, index, asked, *target);
    }
    if (!ok && !(state->error->kind == VET_ERROR_SCRIPT && vet_same(name, settings->of->name)))
        vet_error_prefix(state->error, "%s", name);
    return ok;
}

// A size that was asked for, by its name or by a parameter, is never changed. Nor is a curve's,
// which has another number of points at each.
static bool size_is_free(const json_t *entry, const vet_case *of) {
    bool sized = false;
    for (size_t i = 0; i < vet_case_param_count(of); i++) {
        const vet_param *param = &of->params[i];
        if (param->sizes[VET_TINY] == 0)
            continue;
        if (vet_assignments_set(json_object_get(entry, "set"), of, param->name))
            return false;
        sized = true;
    }
    return sized && !vet_case_is_curve(of) && !vet_option_text(entry, "size");
}

static bool expand_problems(job_maker *state, const vet_case *of) {
    uint64_t seed = (uint64_t)vet_option_number(state->selection->options, "seed", VET_USUAL_SEED);
    state->size = size_for(state->device, vet_option_text(state->entry, "size"));
    vet_size least = size_is_free(state->entry, of) ? VET_TINY : state->size;
    for (vet_size size = least; size <= state->size; size++)
        if (!vet_assignments_expand(json_object_get(state->entry, "set"),
                                    vet_settings_default(of, size, seed), &state->problems[size],
                                    state->error))
            return false;
    return true;
}

static bool add_entry(job_maker *state) {
    const vet_case *of = vet_case_find(vet_json_text(state->entry, "case"), state->error);
    const char *variant = vet_option_text(state->entry, "variant");
    bool ok = expand_problems(state, of);
    for (size_t index = 0; ok && index < state->problems[state->size].count; index++) {
        ok = variant || add_problem(state, index, NULL);
        for (size_t i = 0; ok && variant && i < vet_case_variant_count(of); i++)
            if (vet_same(variant, "all") || vet_same(variant, of->variants[i].name))
                ok = add_problem(state, index, &of->variants[i]);
    }
    for (vet_size size = 0; size < VET_SIZES; size++) {
        free(state->problems[size].items);
        state->problems[size] = (vet_problems){0};
    }
    return ok;
}

static bool make_jobs(vet_selection *selection, vet_error *error) {
    json_auto_t *made = json_object();
    job_maker state = {selection, .free_bytes = vet_host_free_bytes(), .made = made,
                       .error = error};
    bool ok = true;
    // Targets are in the order of their devices.
    VET_EACH (target, selection->targets) {
        if ((*target)->device == state.device)
            continue;
        state.device = (*target)->device;
        VET_JSON_EACH (entry, selection->entries) {
            state.entry = entry;
            ok = ok && add_entry(&state);
        }
    }
    return ok;
}

bool vet_selection_plan(vet_selection *selection, vet_error *error) {
    if (!vet_selection_find_targets(selection, error) || !make_jobs(selection, error))
        return false;
    if (!selection->has_reference_target)
        return true;
    // That shows only when a script runs with its settings, and it may be on any backend.
    VET_EACH (job, selection->jobs)
        vet_job_clear(job);
    selection->jobs.count = 0;
    return vet_selection_find_targets(selection, error) && make_jobs(selection, error);
}
