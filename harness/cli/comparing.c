// Reads the flags of a comparison, and prints its verdict.
#include "cli/comparing.h"

#include "report/text/comparison.h"

const vet_option vet_verdict_options[] = {
    {"threshold", "PERCENT", VET_OPTION_NUMBER,
     "the least change that matters (the suite's, else 5)", 0.01, 1000},
    {"gate", "PHASE,...", VET_OPTION_LIST,
     "which of compute, setup and readback decide the exit status (compute)"},
    {"match", "id|model|case", VET_OPTION_TEXT,
     "pair results by target (id), by device model and backend, or by backend alone"},
    {"format", "table|json|markdown", VET_OPTION_TEXT, "the format of what goes to stdout"},
    {0},
};

bool vet_cli_phase(const char *name, vet_timed_phase *phase, vet_error *error) {
    vet_scoped vet_names names = {0};
    for (*phase = 0; *phase < VET_TIMED_PHASES; ++*phase) {
        if (vet_same(name, vet_timed_phase_names[*phase]))
            return true;
        VET_APPEND(names, vet_timed_phase_names[*phase]);
    }
    return vet_fail_unknown(error, "phase", name, &names);
}

bool vet_cli_compare_options(const json_t *given, vet_compare_options *options, vet_error *error) {
    *options = (vet_compare_options){.threshold_percent = vet_json_real(given, "threshold")};
    for (vet_match match = 0; match < VET_MATCHES; match++)
        if (vet_json_is(given, "match", vet_match_names[match]))
            options->match = match;
    VET_JSON_EACH (name, json_object_get(given, "gate")) {
        vet_timed_phase phase;
        if (!vet_cli_phase(json_string_value(name), &phase, error)) {
            vet_error_prefix(error, "--gate");
            return false;
        }
        options->gates |= 1U << phase;
    }
    return true;
}

vet_exit vet_cli_tell_verdict(const json_t *comparison, const json_t *given) {
    if (vet_wants_json(given)) {
        vet_json_print(comparison);
    } else if (vet_json_is(given, "format", "markdown")) {
        vet_scoped char *text = vet_comparison_markdown(comparison);
        fputs(text, stdout);
    } else {
        vet_report_comparison(comparison);
    }
    if (vet_json_is(comparison, "outcome", "finding"))
        return VET_EXIT_FAILURE;
    return vet_json_is(comparison, "outcome", "pass") ? VET_EXIT_PASS : VET_EXIT_UNDECIDED;
}
