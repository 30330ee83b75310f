// Prints the source that a target's compiler is given, or what it makes of that, for a bug report
// or for use elsewhere.
#include "cli/planned.h"

#include "base/files.h"
#include "base/progress.h"
#include "base/random.h"
#include "codegen/source.h"
#include "model/conformance/trial.h"
#include "results/result.h"
#include "runner/select/options.h"

#include <unistd.h>

typedef struct {
    const vet_backend *backend;
    bool translates; // to the backend's intermediate format
    const json_t *given;
    const vet_target *target;
    const json_t *head;            // of the result whose programs they are
    VET_LIST(vet_source) programs; // the distinct ones, in the order of their steps
    VET_LIST(uint64_t) digests;    // of the portable sources so far
} emission;

// Puts the compiler's output in the place of the text.
static bool translate(const emission *state, const vet_plan *plan, const vet_dispatch *dispatch,
                      vet_source *source, vet_error *error) {
    vet_program_desc desc = vet_source_describe(source, plan, dispatch);
    char *code = state->backend->program_translate(&desc, state->target->architecture,
                                                   &source->bytes, error);
    if (!code)
        vet_source_explain(source, &dispatch->kernel, state->backend->dialect, error);
    free(source->text);
    source->text = code;
    source->binary = state->backend->intermediate.binary;
    return code;
}

// Notes the source. A compiler need not make the same bytes of it twice, so its output cannot tell.
static bool is_repeat(emission *state, const vet_source *source) {
    uint64_t digest = vet_digest(0, source->text, source->bytes);
    VET_EACH (known, state->digests)
        if (*known == digest)
            return true;
    VET_APPEND(state->digests, digest);
    return false;
}

static bool add_program(emission *state, const vet_plan *plan, const vet_dispatch *dispatch,
                        vet_error *error) {
    vet_source_options options = {state->backend->dialect, vet_option_text(state->given, "kernels"),
                                  vet_json_flag(state->given, "debug")};
    vet_source source;
    bool ok = vet_source_write(plan, dispatch, &options, &source, error);
    if (ok && !vet_kernel_is_standalone(&dispatch->kernel) && is_repeat(state, &source)) {
        vet_source_clear(&source);
        return true;
    }
    if (ok && state->translates)
        ok = translate(state, plan, dispatch, &source, error);
    bool wanted = ok;
    VET_EACH (known, state->programs)
        if (wanted && known->bytes == source.bytes)
            wanted = memcmp(known->text, source.text, source.bytes) != 0;
    if (wanted)
        VET_APPEND(state->programs, source);
    else
        vet_source_clear(&source);
    return ok;
}

static bool write_programs(const emission *state, const char *folder, vet_error *error) {
    const vet_backend *backend = state->backend;
    vet_scoped char *name = vet_result_file_stem(state->head);
    bool ok = vet_folder_make(folder, error);
    VET_EACH (program, state->programs) {
        bool compiled = program->binary || state->translates;
        vet_scoped char *path =
            vet_format("%s/%s-%td.%s", folder, name, program - state->programs.items + 1,
                       compiled ? backend->intermediate.extension : backend->dialect->extension);
        ok = ok && vet_file_write(path, program->text, program->bytes, error);
        if (ok)
            puts(path);
    }
    error->kind = VET_ERROR_UNAVAILABLE;
    return ok;
}

static bool print_program(const emission *state, vet_error *error) {
    const vet_source *program = state->programs.items;
    if (state->programs.count > 1)
        return vet_fail(error, "%s has %zu programs; add --output DIR",
                        vet_json_text(state->head, "name"), state->programs.count);
    if (program->binary && isatty(STDOUT_FILENO))
        return vet_fail(error,
                        "the program is binary; add --output DIR, or pipe it to a disassembler");
    fwrite(program->text, 1, program->bytes, stdout);
    return true;
}

static bool check_format(const vet_backend *backend, const char *format, vet_error *error) {
    if (vet_same(format, backend->intermediate.name))
        return true;
    for (const vet_backend *const *other = vet_backends; *other; other++)
        if (vet_same(format, (*other)->intermediate.name))
            return vet_fail(error, "%s gives no %s; add --backend %s", backend->name, format,
                            (*other)->name);
    return vet_fail(error, "%s gives no %s", backend->name, format);
}

static bool emit(const json_t *given, const vet_target *target, const json_t *head,
                 const vet_plan *plan, vet_error *error) {
    const char *folder = vet_option_text(given, "output");
    const char *format = vet_option_text(given, "format");
    emission state = {target->backend, format && !vet_same(format, "source"), given, target, head};
    bool ok = !state.translates || check_format(state.backend, format, error);
    VET_EACH (step, plan->steps)
        if (ok && step->kind == VET_STEP_DISPATCH)
            ok = add_program(&state, plan, &step->dispatch, error);
    if (ok && state.programs.count == 0)
        vet_notice("%s has no kernel", vet_json_text(head, "name"));
    else if (ok)
        ok = folder ? write_programs(&state, folder, error) : print_program(&state, error);
    VET_EACH (program, state.programs)
        vet_source_clear(program);
    free(state.programs.items);
    free(state.digests.items);
    return ok;
}

static bool emit_job(const vet_selection *selection, const vet_job *job, vet_error *error) {
    if (job->skip)
        return vet_unavailable(error, "%s on %s: %s", job->name, job->target->id, job->skip);
    vet_plan plan;
    bool ok = vet_variant_plan(job->variant, &job->settings, &job->target->caps, &plan, error) &&
              emit(selection->options, job->target, job->head, &plan, error);
    vet_plan_clear(&plan);
    return ok;
}

static void tell_skip(const vet_planned_test *test, const char *reason, size_t *skipped) {
    vet_notice("%s on %s: %s", test->listed->name, test->target->id, reason);
    ++*skipped;
}

// A test may also find that it does not apply while it makes its plan.
static bool emit_test(const json_t *given, const vet_planned_test *test, size_t *skipped,
                      vet_error *error) {
    const vet_target *target = test->target;
    vet_api api = vet_api_of(target, target->backend->spec, target->backend->es);
    uint64_t seed = (uint64_t)vet_option_number(given, "seed", VET_USUAL_SEED);
    vet_trial trial = vet_trial_alone(test->listed, &api, seed);
    json_auto_t *head =
        vet_result_conformance_head(test->listed->name, target->id, target->device->id);
    vet_plan plan = {0};
    bool is_planned = !trial.family->plan || vet_trial_plan(&trial, &plan, error);
    bool is_skip = !is_planned && error->kind == VET_ERROR_UNAVAILABLE;
    if (is_skip)
        tell_skip(test, error->text, skipped);
    bool ok = is_skip || (is_planned && emit(given, target, head, &plan, error));
    vet_plan_clear(&plan);
    vet_trial_clear(&trial);
    return ok;
}

static bool has_room(const json_t *given, size_t results, vet_error *error) {
    return results <= 1 || json_object_get(given, "output") ||
           vet_fail(error,
                    "%zu results are chosen; choose one with --backend or --target and --set, "
                    "or add --output DIR",
                    results);
}

static vet_exit emit_cases(const json_t *given, vet_error *error) {
    vet_scoped_selection selection = {0};
    bool ok = vet_selection_read(&selection, given, NULL, error) &&
              vet_cli_plan(&selection, error) && has_room(given, selection.jobs.count, error);
    VET_EACH (job, selection.jobs)
        ok = ok && emit_job(&selection, job, error);
    if (!ok)
        return VET_EXIT_REFUSED;
    return vet_cli_tell_absent(&selection, selection.jobs.count) ? VET_EXIT_UNAVAILABLE
                                                                 : VET_EXIT_PASS;
}

// Most tests are skipped on some target, so that only fails the command if it is true of all.
static vet_exit emit_tests(const json_t *given, vet_error *error) {
    vet_scoped_tests chosen = {0};
    bool ok =
        vet_cli_plan_tests(&chosen, given, error) && has_room(given, chosen.planned.count, error);
    size_t skipped = 0;
    VET_EACH (test, chosen.planned) {
        if (ok && test->skip)
            tell_skip(test, test->skip, &skipped);
        else if (ok)
            ok = emit_test(given, test, &skipped, error);
    }
    if (!ok)
        return VET_EXIT_REFUSED;
    bool absent = vet_cli_tell_absent(&chosen.selection, chosen.planned.count);
    return absent || skipped == chosen.planned.count ? VET_EXIT_UNAVAILABLE : VET_EXIT_PASS;
}

static vet_exit run(const json_t *given, vet_error *error) {
    const json_t *operands = json_object_get(given, "operands");
    if (!operands && !json_object_get(given, "suite")) {
        vet_fail(error, "emit needs a case, as in `gpuvet emit saxpy --backend vulkan`");
        return VET_EXIT_REFUSED;
    }
    return vet_catalogue_is_meant(operands) ? emit_tests(given, error) : emit_cases(given, error);
}

static const vet_option options[] = {
    {"format", vet_source_formats, VET_OPTION_TEXT, vet_source_formats_help},
    {"output", "DIR", VET_OPTION_TEXT, "write a file for each program here, in place of stdout"},
    {0},
};

const vet_cli_command vet_command_emit = {
    .name = "emit",
    .operands = "CASE|FILE.lua|TEST...",
    .summary = "Print the exact source that a target's compiler is given, or what it compiles to.",
    .options = {options, vet_work_options, vet_target_options, vet_debug_options},
    .run = run,
};
