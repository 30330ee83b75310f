// `gpuvet health`: its flags, its files and its exit status.
#include "cli/planned.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "report/text/print.h"
#include "results/analysis/health.h"
#include "results/document.h"
#include "runner/health.h"
#include "runner/rules.h"
#include "runner/select/options.h"

static const double usual_burn_s = 45;

// A driver that no longer has a known fault is no news about the card, so each may also pass.
static json_t *read_rules(const json_t *given, vet_error *error) {
    json_auto_t *paths = json_pack("[s]", "builtin");
    json_array_extend(paths, json_object_get(given, "expect"));
    json_t *rules = vet_rules_read(paths, error);
    VET_JSON_EACH (rule, rules)
        if (!vet_json_is(rule, "kind", "skip"))
            vet_json_set_text(rule, "kind", "flake");
    return rules;
}

static bool spares_inputs(const json_t *given, vet_error *error) {
    const char *output = vet_option_text(given, "output");
    bool taken = output && vet_file_is_same(output, vet_json_text(given, "like"));
    VET_JSON_EACH (input, json_object_get(given, "expect"))
        taken |= output && vet_file_is_same(output, json_string_value(input));
    return !taken ||
           vet_fail(error, "--output %s would overwrite a file that is to be read", output);
}

// `like` stays NULL without the flag.
static bool read_like(const json_t *given, json_t **like, vet_error *error) {
    const char *path = vet_option_text(given, "like");
    if (!path)
        return true;
    json_auto_t *good = vet_document_skim(path, error);
    if (!good)
        return false;
    const json_t *sick = vet_json_find(json_object_get(good, "health"), "verdict", "not healthy");
    if (sick)
        return vet_fail(error, "--like %s is no good card's result: its %s is not healthy", path,
                        vet_json_text(sick, "device"));
    *like = vet_health_reference(good);
    return json_object_size(*like) > 0 ||
           vet_fail(error, "--like %s has no rates; `gpuvet health --output` writes them", path);
}

static bool is_reached(const vet_selection *selection, const vet_device *device) {
    VET_EACH (target, selection->inventory.targets)
        if (target->device == device)
            return true;
    return false;
}

// A card may be hidden on purpose, as in a container, so one that is missing is only mentioned. But
// where all are, a verdict on the CPU would be taken for theirs.
static bool finds_cards(const vet_selection *selection, const json_t *given, vet_error *error) {
    if (json_object_get(given, "device") || json_object_get(given, "target") ||
        json_object_get(given, "backend"))
        return true;
    bool any_reached = false;
    bool any_missing = false;
    VET_EACH (device, selection->inventory.devices) {
        if (!device->gpu)
            continue;
        bool reached = is_reached(selection, device);
        if (!reached)
            vet_notice("%s (%s) is not examined: no driver reaches it", device->id, device->model);
        any_reached |= reached;
        any_missing |= !reached;
    }
    return any_reached || !any_missing ||
           vet_unavailable(error, "no GPU can be used; `gpuvet doctor` may say why, and "
                                  "--device cpu examines the CPU");
}

// Names the chosen GPUs that got no verdict, and the devices that `like` knows nothing of. Returns
// whether there are any of the first.
static bool tell_gaps(const vet_selection *selection, const json_t *cards, const json_t *like) {
    bool left_out = false;
    const vet_device *previous = NULL;
    VET_EACH (target, selection->targets) {
        const vet_device *device = (*target)->device;
        if (device == previous)
            continue;
        previous = device;
        bool examined = vet_json_find(cards, "device", device->id);
        if (examined && like && !json_object_get(like, device->model))
            vet_notice("%s: the --like file has no %s", device->id, device->model);
        if (!examined && device->gpu)
            vet_notice("%s (%s) is not examined: no chosen target of it can run the burn",
                       device->id, device->model);
        left_out |= !examined && device->gpu;
    }
    return left_out;
}

static bool open_store(vet_store *store, const vet_selection *selection, const json_t *given,
                       json_t *like, vet_error *error) {
    json_auto_t *chosen = vet_selection_to_json(selection);
    json_object_del(chosen, "planned");
    if (like)
        json_object_set(chosen, "like", like);
    store->document = vet_document_create(selection->inventory.description, chosen,
                                          vet_json_text(given, "label"), VET_USUAL_SEED);
    vet_json_array_at(store->document, "stress");
    const char *path = vet_option_text(given, "output");
    return !path || vet_store_open(store, store->document, path, false, error);
}

static vet_exit run(const json_t *flags, vet_error *error) {
    json_auto_t *given = json_pack("{s:f}", "for", usual_burn_s);
    json_object_update(given, (json_t *)flags);
    json_auto_t *like = NULL;
    json_auto_t *rules = read_rules(given, error);
    if (!rules || !spares_inputs(given, error) || !read_like(given, &like, error))
        return VET_EXIT_REFUSED;
    json_auto_t *asked = vet_health_options(given);
    vet_scoped_selection selection = {0};
    if (!vet_selection_read(&selection, asked, NULL, error) || !vet_cli_plan(&selection, error))
        return VET_EXIT_REFUSED;
    if (!finds_cards(&selection, given, error))
        return VET_EXIT_REFUSED;
    bool absent = vet_cli_tell_absent(&selection, selection.jobs.count);
    if (selection.jobs.count == 0)
        return VET_EXIT_UNAVAILABLE;

    __attribute__((cleanup(vet_store_clear))) vet_store store = {0};
    if (!open_store(&store, &selection, given, like, error))
        return VET_EXIT_REFUSED;
    store.rules = rules;
    bool ok = vet_health_run(&selection, given, &store, error);
    if (!store.to_stdout)
        (vet_wants_json(given) ? vet_json_print : vet_report_health)(store.document);
    vet_interrupt_deliver();
    const json_t *cards = json_object_get(store.document, "health");
    bool left_out = ok && tell_gaps(&selection, cards, like);
    bool incomplete = absent || left_out || vet_json_find(cards, "verdict", "not checked");
    vet_exit status = incomplete ? VET_EXIT_UNAVAILABLE : VET_EXIT_PASS;
    if (!ok)
        status = vet_cli_refuse(error);
    return vet_json_find(cards, "verdict", "not healthy") ? VET_EXIT_FAILURE : status;
}

static const vet_option options[] = {
    {"for", "DURATION", VET_OPTION_DURATION, "how long to burn: 10s, 30m (45s)", 0.1,
     VET_LONGEST_RUN_S},
    {"memory", "PERCENT", VET_OPTION_NUMBER,
     "the share to test (80 of a card's own memory, else 60 of the free)", 0, 95},
    {"like", "FILE", VET_OPTION_TEXT, "expect the speeds and the link of this good card's result"},
    {"output", "FILE", VET_OPTION_TEXT, "a result file with the readings, saved as it goes"},
    {"label", "TEXT", VET_OPTION_LABEL, "a text to store with the results"},
    {"machine", "NAME", VET_OPTION_TEXT, "call the machine this, in place of its host name"},
    {"expect", "FILE", VET_OPTION_REPEATED, "known failures of drivers, beside the built-in ones"},
    {"size", "tiny|small|medium|large", VET_OPTION_TEXT,
     "the size of each workload; by default it suits the device"},
    VET_TIMEOUT_OPTION("the limit for one test or sample (120)"),
    {"shader-cache", "", VET_OPTION_SWITCH, "let drivers reuse shaders that they compiled before"},
    VET_WAIT_OPTION,
    {"inject", "element|late-element|crash|hang|memory-bit|memory-fade", VET_OPTION_TEXT,
     "put a fault into the burn, to see it caught"},
    {0},
};

const vet_cli_command vet_command_health = {
    .name = "health",
    .summary = "Say whether each GPU is healthy: its answers, memory, speed, heat and link.",
    .options = {options, vet_target_options, vet_format_options},
    .run = run,
};
