// `gpuvet stress`: its flags and its exit status.
#include "cli/planned.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "report/text/print.h"
#include "results/analysis/health.h"
#include "results/document.h"
#include "results/result.h"
#include "runner/select/options.h"
#include "runner/stress.h"

static bool has_samples(const json_t *reports) {
    VET_JSON_EACH (report, reports)
        if (vet_json_real(report, "samples") > 0)
            return true;
    return false;
}

static bool open_file(vet_store *store, const vet_stress *stress, vet_error *error) {
    const vet_selection *selection = stress->selection;
    const char *path = vet_option_text(stress->given, "output");
    if (!vet_cli_spares_cases("output", path, error))
        return false;
    json_auto_t *chosen = vet_selection_to_json(selection);
    json_object_del(chosen, "planned");
    json_t *document = vet_document_create(
        selection->inventory.description, chosen, vet_json_text(stress->given, "label"),
        vet_option_number(stress->given, "seed", VET_USUAL_SEED));
    json_object_set(document, "stress", stress->reports);
    return vet_store_open(store, document, path, false, error);
}

static bool burn(vet_stress *stress, vet_store *store, vet_error *error) {
    if (!vet_option_text(stress->given, "output"))
        return vet_stress_run(stress, error);
    if (!open_file(store, stress, error))
        return false;
    stress->store = store;
    stress->before_save = vet_stress_add_results;
    if (!vet_stress_run(stress, error))
        return vet_store_abandon(store, error);
    vet_stress_add_results(store->document);
    json_object_set_new(store->document, "complete", json_boolean(!vet_interrupted()));
    return vet_store_finish(store, error);
}

static vet_exit run(const json_t *given, vet_error *error) {
    if (!json_object_get(given, "for")) {
        vet_fail(error, "stress needs --for DURATION, such as --for 10m");
        return VET_EXIT_REFUSED;
    }
    json_auto_t *asked = vet_stress_options(given);
    vet_scoped_selection selection = {0};
    if (!vet_selection_read(&selection, asked, NULL, error) || !vet_cli_plan(&selection, error))
        return VET_EXIT_REFUSED;

    json_auto_t *document =
        json_pack("{s:O, s:[]}", "machine", selection.inventory.machine, "devices");
    json_t *reports = json_object_get(document, "devices");
    bool as_json = vet_wants_json(given);
    bool absent = vet_cli_tell_absent(&selection, selection.jobs.count);
    const char *output = vet_option_text(given, "output");
    bool quiet = output && vet_file_is_stdout(output);
    vet_stress stress = {&selection, given, reports};
    if (!as_json && !quiet) {
        stress.on_start = vet_report_stress_heading;
        stress.on_interval = vet_report_stress_interval;
    }
    __attribute__((cleanup(vet_store_clear))) vet_store store = {0};
    bool ok = burn(&stress, &store, error);
    if (!ok && !has_samples(reports))
        return VET_EXIT_REFUSED;
    if (as_json && !quiet)
        vet_json_print(document);
    else if (!quiet)
        VET_JSON_EACH (report, reports)
            vet_report_stress(report);
    vet_interrupt_deliver();
    bool incomplete = absent || vet_json_find(reports, "status", "skip");
    vet_exit status = incomplete ? VET_EXIT_UNAVAILABLE : VET_EXIT_PASS;
    if (!ok)
        status = vet_cli_refuse(error);
    VET_JSON_EACH (report, reports) {
        const char *verdict = vet_json_text(report, "status");
        if (!vet_same(verdict, "interrupted") && vet_status_is_failure(verdict))
            return VET_EXIT_FAILURE;
    }
    return status;
}

static const vet_option options[] = {
    {"for", "DURATION", VET_OPTION_DURATION, "how long, once the memory is filled: 90, 10m, 2h",
     0.1, VET_LONGEST_RUN_S},
    {"memory", "PERCENT", VET_OPTION_NUMBER,
     "the share to fill (80 of a card's own memory, else 60 of the free)", 0, 95},
    {"swing", "PERIOD", VET_OPTION_DURATION, "be idle for half of each period: 200ms, 10s", 0.01,
     3600},
    {"stop-on-error", "", VET_OPTION_SWITCH, "end on all devices at the first failure on any"},
    {"output", "FILE", VET_OPTION_TEXT, "a result file with the readings, saved as it goes"},
    {"label", "TEXT", VET_OPTION_LABEL, "a text to store with the results"},
    {"machine", "NAME", VET_OPTION_TEXT, "call the machine this, in place of its host name"},
    {"set", "NAME=VALUE", VET_OPTION_REPEATED, "set a parameter; CASE.NAME for one case"},
    {"size", "tiny|small|medium|large", VET_OPTION_TEXT,
     "the size of each workload; by default it suits the device"},
    {"seed", "N", VET_OPTION_WHOLE, "the seed of the inputs (1)", 0, UINT32_MAX},
    VET_TIMEOUT_OPTION("the limit for one sample (120)"),
    {"shader-cache", "", VET_OPTION_SWITCH, "let drivers reuse shaders that they compiled before"},
    VET_WAIT_OPTION,
    {"inject", "element|late-element|nan|overrun|crash|hang|memory-bit|memory-fade",
     VET_OPTION_TEXT, "put in a fault, to see it caught"},
    {0},
};

const vet_cli_command vet_command_stress = {
    .name = "stress",
    .operands = "[CASE | FILE.lua]...",
    .summary = "Burn in: loop checked workloads over most of each device's memory.",
    .options = {options, vet_target_options, vet_format_options},
    .run = run,
};
