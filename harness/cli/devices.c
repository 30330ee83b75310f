// `gpuvet devices`: prints the inventory.
#include "cli/cli.h"

#include "base/interrupt.h"
#include "report/text/print.h"
#include "runner/discovery/inventory.h"
#include "runner/select/options.h"

static vet_exit run(const json_t *given, vet_error *error) {
    const json_t *backends = json_object_get(given, "backend");
    VET_JSON_EACH (name, backends)
        if (!vet_backend_find(json_string_value(name), error))
            return VET_EXIT_REFUSED;
    vet_interrupt_catch();
    vet_inventory_options options = {backends, vet_option_text(given, "machine"),
                                     vet_option_number(given, "timeout", VET_USUAL_TIMEOUT_S),
                                     vet_json_flag(given, "debug")};
    json_auto_t *inventory = vet_inventory_take(&options, error);
    if (!inventory)
        return VET_EXIT_REFUSED;
    if (vet_wants_json(given))
        vet_json_print(inventory);
    else
        vet_report_devices(inventory);

    vet_exit status = VET_EXIT_PASS;
    VET_JSON_EACH (missing, json_object_get(inventory, "missing")) {
        if (json_object_get(missing, "status"))
            status = VET_EXIT_FAILURE;
        else if (backends && status == VET_EXIT_PASS)
            status = VET_EXIT_UNAVAILABLE;
    }
    return status;
}

static const vet_option options[] = {
    {"backend", "A,B", VET_OPTION_LIST, "ask only these backends"},
    {"machine", "NAME", VET_OPTION_TEXT, "call the machine this, in place of its host name"},
    VET_TIMEOUT_OPTION("the limit for one backend to list its devices (120)"),
    {"debug", "", VET_OPTION_SWITCH, "show what drivers say"},
    {0},
};

const vet_cli_command vet_command_devices = {
    .name = "devices",
    .summary = "Show the machine's devices, and the targets through which each can be driven.",
    .options = {options, vet_format_options},
    .run = run,
};
