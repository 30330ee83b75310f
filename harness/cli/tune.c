// `gpuvet tune`: its flags, the suite that it writes, and its exit status.
#include "cli/planned.h"

#include "base/files.h"
#include "base/progress.h"
#include "report/text/print.h"
#include "results/result.h"
#include "runner/select/options.h"
#include "runner/tune/tune.h"

#include <unistd.h>

static const double usual_budget_s = 0.1;
static const char *const usual_output = "tuned.ini";

static bool any_trial_failed(const json_t *results) {
    VET_JSON_EACH (result, results)
        VET_JSON_EACH (trial, json_object_get(result, "trials"))
            if (vet_status_is_failure(vet_json_text(trial, "status")))
                return true;
    return false;
}

static vet_exit tune(const vet_selection *selection, const json_t *given, const char *path) {
    json_auto_t *report = json_pack("{s:[]}", "results");
    json_t *results = json_object_get(report, "results");
    vet_suite_writer suite = {.path = path};
    vet_error error;
    bool ok = vet_tune_all(selection, results, &suite, &error);
    if (vet_wants_json(given))
        vet_json_print(report);
    else if (selection->jobs.count > 0)
        vet_report_tuning(results);
    vet_exit status = ok ? VET_EXIT_PASS : vet_cli_refuse(&error);
    // What was found before an interruption is kept.
    bool any = suite.sections > 0;
    if (any && vet_suite_writer_save(&suite, selection->options, &error))
        vet_notice("the suite is in %s; `run --suite` takes it", path);
    else if (any)
        status = vet_cli_refuse(&error);
    if (vet_cli_tell_absent(selection, selection->jobs.count) || (ok && !any))
        status = VET_EXIT_UNAVAILABLE;
    if (any_trial_failed(results))
        status = VET_EXIT_FAILURE;
    vet_suite_writer_clear(&suite);
    return status;
}

// The usual file may hold a long search, or edits.
static bool check_output(const json_t *given, const char *path, vet_error *error) {
    if (!json_object_get(given, "output") && access(path, F_OK) == 0)
        return vet_fail(error, "%s is there already; --output %s replaces it", path, path);
    if (vet_file_is_same(path, vet_json_text(given, "suite")))
        return vet_fail(error, "--output %s would replace the suite that is tuned", path);
    return vet_cli_spares_cases("output", path, error) && vet_suite_writer_check(path, error) &&
           vet_file_prepare(path, error);
}

static vet_exit run(const json_t *given, vet_error *error) {
    const char *path = vet_option_text(given, "output");
    path = path ? path : usual_output;
    vet_scoped_selection selection = {0};
    bool ok = vet_selection_read(&selection, given, "core", error) &&
              check_output(given, path, error) && vet_cli_plan(&selection, error);
    if (ok && !json_object_get(selection.options, "budget"))
        vet_json_set_real(selection.options, "budget", usual_budget_s);
    return ok ? tune(&selection, given, path) : VET_EXIT_REFUSED;
}

static const vet_option options[] = {
    {"output", "FILE", VET_OPTION_TEXT, "the suite to write (tuned.ini)"},
    VET_TIMEOUT_OPTION("the limit for one trial (120)"),
    VET_WAIT_OPTION,
    VET_BUDGET_OPTION("the most to spend on one trial's samples (0.1)"),
    {0},
};

const vet_cli_command vet_command_tune = {
    .name = "tune",
    .operands = "[CASE | FILE.lua]...",
    .summary = "Find each target's fastest settings that pass, and write them as a suite.\n"
               "It tries variants, workgroup sizes, vector widths and tile shapes.",
    .options = {vet_work_options, vet_target_options, options, vet_debug_options,
                vet_format_options},
    .run = run,
};
