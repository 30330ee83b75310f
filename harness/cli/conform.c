// `gpuvet conform`: its flags, and the list that --dry-run prints.
#include "cli/recorded.h"

#include "report/text/print.h"
#include "runner/conform.h"
#include "runner/select/options.h"

static json_t *chosen_json(const vet_selection *selection, const json_t *given,
                           vet_conformance_tests planned) {
    json_t *chosen = vet_selection_to_json(selection);
    json_t *entries = vet_json_array_at(chosen, "planned");
    json_object_set(chosen, "tests", json_object_get(given, "operands"));
    vet_json_copy_key(chosen, given, "exhaustive");
    vet_json_copy_key(chosen, given, "quick");
    VET_EACH (test, planned)
        json_array_append_new(entries, json_pack("{s:s, s:s}", "name", test->listed->name, "target",
                                                 test->target->id));
    return chosen;
}

static vet_exit run(const json_t *given, vet_error *error) {
    vet_scoped vet_catalogue tests = {0};
    vet_scoped_record record = {.given = given};
    vet_selection *selection = &record.selection;
    if (!vet_catalogue_choose(json_object_get(given, "operands"), &tests, error))
        return VET_EXIT_REFUSED;
    if (vet_json_flag(given, "quick") && !vet_catalogue_keep_quick(&tests, error))
        return VET_EXIT_REFUSED;
    if (!vet_selection_read_targets(selection, given, error))
        return VET_EXIT_REFUSED;
    if (!vet_record_prepare(&record, error) || !vet_cli_plan(selection, error))
        return VET_EXIT_REFUSED;

    __attribute__((cleanup(vet_conformance_clear))) vet_conformance_tests planned =
        vet_conformance_plan(selection, &tests, record.rules);
    json_auto_t *chosen = chosen_json(selection, given, planned);
    if (vet_json_flag(given, "dry-run")) {
        if (vet_wants_json(given))
            vet_json_print(chosen);
        else
            vet_cli_print_tests(planned);
        return vet_cli_tell_absent(selection, planned.count) ? VET_EXIT_UNAVAILABLE : VET_EXIT_PASS;
    }
    if (vet_record_is_empty(&record, planned.count))
        return VET_EXIT_UNAVAILABLE;
    if (!vet_record_open(&record, chosen, error))
        return VET_EXIT_REFUSED;
    bool stored = vet_conformance_run(selection, planned, &record.store, error);
    return vet_record_close(&record, vet_report_conformance, stored ? NULL : error);
}

static const vet_option options[] = {
    {"quick", "", VET_OPTION_SWITCH, "run only the core tests, in a fraction of the time"},
    {"jobs", "N", VET_OPTION_WHOLE, "workers for each target (1, and up to 8 for built-ins)", 1,
     64},
    {"exhaustive", "", VET_OPTION_SWITCH,
     "try all 2^32 inputs of math tests of one float, and every vector width of built-ins"},
    {"seed", "N", VET_OPTION_WHOLE, "the seed of the inputs (1)", 0, UINT32_MAX},
    VET_TIMEOUT_OPTION("the limit for one test (120)"),
    {"inject", "nothing|past-bound", VET_OPTION_TEXT,
     "put a fault into every test, to see it caught"},
    {0},
};

const vet_cli_command vet_command_conform = {
    .name = "conform",
    .operands = "[GLOB]...",
    .summary =
        "Check each API against its own specification.\n"
        "A glob chooses tests by name, as 'math/*' or control/long-loop; --dry-run lists them.",
    .options = {options, vet_target_options, vet_record_options, vet_debug_options,
                vet_format_options},
    .run = run,
};
