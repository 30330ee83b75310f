// `gpuvet doctor`: lists the targets of each device, and advises on those that are missing.
#include "cli/cli.h"

#include "base/interrupt.h"
#include "report/text/table.h"
#include "runner/discovery/diagnose.h"
#include "runner/discovery/inventory.h"
#include "runner/select/options.h"

static void print_report(const json_t *inventory, const json_t *advice) {
    const json_t *targets = json_object_get(inventory, "targets");
    VET_JSON_EACH (device, json_object_get(inventory, "devices")) {
        vet_scoped vet_text found = {0};
        VET_JSON_EACH (target, targets)
            if (vet_json_is(target, "device", vet_json_text(device, "id")))
                vet_text_add_item(&found, ", ", "%s", strchr(vet_json_text(target, "id"), '/') + 1);
        vet_print_wrapped(0, 2, "%s (%s) has %s", vet_json_text(device, "id"),
                          vet_json_text(device, "model"), found.data ? found.data : "no target");
    }
    VET_JSON_EACH (item, advice) {
        vet_print_wrapped(0, 0, "\n%s", vet_json_text(item, "cause"));
        vet_print_wrapped(2, 2, "remedy: %s", vet_json_text(item, "remedy"));
    }
    if (json_array_size(advice) == 0)
        puts("\nNothing is missing.");
}

static vet_exit run(const json_t *given, vet_error *error) {
    vet_interrupt_catch();
    double timeout_s = vet_option_number(given, "timeout", VET_USUAL_TIMEOUT_S);
    json_auto_t *load_failures = json_object();
    vet_inventory_options asking = {.timeout_s = timeout_s, .load_failures = load_failures};
    json_auto_t *inventory = vet_inventory_take(&asking, error);
    if (!inventory)
        return VET_EXIT_REFUSED;
    json_t *advice = vet_diagnose(inventory, load_failures, "");
    json_object_set_new(inventory, "advice", advice);
    if (vet_wants_json(given))
        vet_json_print(inventory);
    else
        print_report(inventory, advice);
    return vet_json_find(advice, "topic", "driver-failed") ? VET_EXIT_FAILURE : VET_EXIT_PASS;
}

static const vet_option options[] = {
    VET_TIMEOUT_OPTION("the limit for one backend to list its devices (120)"),
    {0},
};

const vet_cli_command vet_command_doctor = {
    .name = "doctor",
    .summary = "Explain each target that is missing, and give the remedy.",
    .options = {options, vet_format_options},
    .run = run,
};
