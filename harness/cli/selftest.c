// `gpuvet selftest`: its flags and its exit status.
#include "cli/planned.h"

#include "report/text/print.h"
#include "runner/select/options.h"
#include "runner/selftest.h"

static vet_exit conclude(const vet_selection *selection, json_t *trials, bool as_json) {
    static const char *const verdicts[] = {"caught", "missed", "failed", "untested"};
    json_auto_t *report = json_object();
    for (size_t i = 0; i < VET_COUNT(verdicts); i++)
        vet_json_set_real(report, verdicts[i],
                          (double)vet_trials_count(trials, NULL, NULL, verdicts[i]));
    json_object_set(report, "trials", trials);
    json_auto_t *targets = json_array();
    VET_EACH (target, selection->targets)
        json_array_append(targets, (*target)->description);
    if (as_json)
        vet_json_print(report);
    else
        vet_report_selftest(selection->inventory.description, targets, report);

    bool absent = vet_cli_tell_absent(selection, json_array_size(trials));
    if (vet_json_find(trials, "verdict", "missed") || vet_json_find(trials, "verdict", "failed"))
        return VET_EXIT_FAILURE;
    return absent || !vet_json_find(trials, "verdict", "caught") ? VET_EXIT_UNAVAILABLE
                                                                 : VET_EXIT_PASS;
}

static vet_exit run(const json_t *given, vet_error *error) {
    json_auto_t *asked = json_pack("{s:s}", "size", "tiny");
    json_object_update(asked, (json_t *)given);
    json_auto_t *trials = json_array();
    vet_scoped_selection selection = {0};
    vet_scoped vet_catalogue tests = {0};
    bool conformance = vet_json_flag(given, "conformance");
    bool ok;
    if (conformance)
        ok = vet_selection_read_targets(&selection, given, error) &&
             vet_catalogue_choose(json_object_get(given, "operands"), &tests, error);
    else
        ok = vet_selection_read(&selection, asked, "all", error);
    ok = ok && vet_cli_plan(&selection, error);
    ok = ok && vet_selftest_run(&selection, conformance ? &tests : NULL, trials, error);
    return ok ? conclude(&selection, trials, vet_wants_json(given)) : VET_EXIT_REFUSED;
}

static const vet_option options[] = {
    {"conformance", "", VET_OPTION_SWITCH,
     "test the checks of `conform`, with globs in place of cases"},
    VET_TIMEOUT_OPTION("the limit for one trial (120)"),
    VET_WAIT_OPTION,
    {0},
};

const vet_cli_command vet_command_selftest = {
    .name = "selftest",
    .operands = "[CASE | FILE.lua]...",
    .summary = "Inject faults into every case on every target, and require each to be caught.\n"
               "The suite is all and the size is tiny, unless others are given.",
    .options = {vet_work_options, vet_target_options, options, vet_debug_options,
                vet_format_options},
    .run = run,
};
