// Which backends a selection has to ask, and which of the machine's targets it means.
#include "runner/select/selection.h"

#include "runner/select/options.h"

#include <fnmatch.h>

// Starting a driver can take some seconds on a loaded machine, however short the runs are.
static const double least_enumeration_s = 10;

static const char *const filters[] = {"backend", "device", "target"};

static bool device_matches(const vet_inventory *inventory, const char *wanted,
                           const vet_device *device) {
    if (vet_same(wanted, "gpu"))
        return device->gpu;
    VET_EACH (known, inventory->devices)
        if (vet_same(known->id, wanted))
            return known == device;
    return strcasestr(device->model, wanted) || vet_same(device->pci, wanted) ||
           vet_same(device->uuid, wanted);
}

static bool matches(const vet_selection *selection, const char *filter, const char *wanted,
                    const vet_target *target) {
    if (vet_same(filter, "backend"))
        return vet_same(target->backend->name, wanted);
    if (vet_same(filter, "target"))
        return vet_glob_matches(wanted, target->id);
    return device_matches(&selection->inventory, wanted, target->device);
}

static bool passes_filters(const vet_selection *selection, const vet_target *target) {
    for (size_t i = 0; i < VET_COUNT(filters); i++) {
        const json_t *list = json_object_get(selection->options, filters[i]);
        bool passes = json_array_size(list) == 0;
        VET_JSON_EACH (wanted, list)
            passes |= matches(selection, filters[i], json_string_value(wanted), target);
        if (!passes)
            return false;
    }
    return true;
}

// Whether a glob for DEVICE/BACKEND/DRIVER can match a target of this backend. A `*` also matches
// slashes, so only a glob that has both slashes tells.
static bool glob_allows(const char *glob, const vet_backend *backend) {
    char part[64];
    char slash;
    return sscanf(glob, "%*[^/]/%63[^/]%c", part, &slash) != 2 ||
           fnmatch(part, backend->name, 0) == 0;
}

// A backend that runs on request is not asked for by a `*`.
static bool globs_name(const json_t *globs, const vet_backend *backend) {
    VET_JSON_EACH (glob, globs)
        if (strstr(json_string_value(glob), backend->name))
            return true;
    return false;
}

static bool could_use(const vet_selection *selection, const vet_backend *backend) {
    const json_t *backends = json_object_get(selection->options, "backend");
    const json_t *globs = json_object_get(selection->options, "target");
    bool allowed = json_array_size(globs) == 0;
    VET_JSON_EACH (glob, globs)
        allowed |= glob_allows(json_string_value(glob), backend);
    if (!allowed || vet_selection_excludes(selection, backend->name))
        return false;
    if (backends)
        return vet_json_has_text(backends, backend->name);
    return !backend->on_request || globs_name(globs, backend);
}

// Beside a GPU, software drivers run only when asked for: by device or target, or by a backend
// that no GPU has.
static bool runs_by_default(const vet_selection *selection, const vet_target *target) {
    const json_t *options = selection->options;
    if (target->device->gpu || target->backend->is_host || json_object_get(options, "device") ||
        json_object_get(options, "target"))
        return true;
    bool by_backend = json_object_get(options, "backend");
    VET_EACH (other, selection->inventory.targets)
        if (other->device->gpu && (!by_backend || other->backend == target->backend))
            return false;
    return true;
}

static bool is_chosen(const vet_selection *selection, const vet_target *target) {
    return could_use(selection, target->backend) && passes_filters(selection, target) &&
           runs_by_default(selection, target) && !vet_selection_excludes(selection, target->id);
}

static void note_absent(vet_selection *selection, const char *filter, const char *wanted) {
    // If no target passes all filters, only one that matches nothing by itself is to blame.
    VET_EACH (target, selection->inventory.targets)
        if (matches(selection, filter, wanted, target) &&
            (passes_filters(selection, target) || selection->targets.count == 0))
            return;
    vet_scoped vet_text text = {0};
    vet_text_add(&text, "--%s %s: no target matches", filter, wanted);
    const json_t *missing =
        json_array_get(json_object_get(selection->inventory.missing, wanted), 0);
    if (missing)
        vet_text_add(&text, ": %s", vet_json_text(missing, "reason"));
    else
        vet_text_add(&text, "; `gpuvet devices` lists them");
    json_array_append_new(selection->absent, vet_json_string(text.data));
}

static void choose_targets(vet_selection *selection) {
    selection->targets.count = 0;
    VET_EACH (target, selection->inventory.targets)
        if (is_chosen(selection, target))
            VET_APPEND(selection->targets, target);
    json_array_clear(selection->absent);
    for (size_t i = 0; i < VET_COUNT(filters); i++)
        VET_JSON_EACH (wanted, json_object_get(selection->options, filters[i]))
            note_absent(selection, filters[i], json_string_value(wanted));

    // What is wrong with a backend that nobody asked for is no part of this run.
    json_t *missing = json_object_get(selection->inventory.description, "missing");
    for (size_t i = json_array_size(missing); i-- > 0;) {
        vet_error impossible;
        const char *name = vet_json_text(json_array_get(missing, i), "backend");
        if (!could_use(selection, vet_backend_find(name, &impossible)))
            json_array_remove(missing, i);
    }
}

static bool ask_backends(vet_selection *selection, bool unused_too, vet_error *error) {
    const json_t *options = selection->options;
    json_auto_t *names = json_array();
    for (const vet_backend *const *backend = vet_backends; *backend; backend++)
        if (could_use(selection, *backend) || (unused_too && !(*backend)->on_request))
            json_array_append_new(names, json_string((*backend)->name));
    vet_inventory_options asking = {
        .backends = names,
        .machine = vet_option_text(options, "machine"),
        .timeout_s =
            fmax(least_enumeration_s, vet_option_number(options, "timeout", VET_USUAL_TIMEOUT_S)),
        .echo = vet_json_flag(options, "debug"),
        .cached = true,
    };
    bool ok = vet_inventory_ask(&selection->inventory, &asking, error);
    choose_targets(selection);
    return ok;
}

// A GPU's id, limits and lock come from what all APIs say of it, and must not depend on the
// selection. Nor must the words for a filter that matches nothing.
static bool needs_every_backend(const vet_selection *selection) {
    bool named_cpu = vet_json_has_text(json_object_get(selection->options, "device"), "cpu") &&
                     json_array_size(json_object_get(selection->options, "device")) == 1;
    VET_EACH (device, selection->inventory.devices)
        if (device->gpu && !named_cpu)
            return true;
    return json_array_size(selection->absent) > 0 || selection->targets.count == 0 ||
           json_object_get(selection->options, "require-gpus");
}

static bool enough_gpus(const vet_selection *selection, vet_error *error) {
    size_t count = 0;
    const vet_device *previous = NULL;
    VET_EACH (target, selection->inventory.targets) {
        count += target->device->gpu && target->device != previous;
        previous = target->device;
    }
    double required = vet_json_real(selection->options, "require-gpus");
    return (double)count >= required ||
           vet_unavailable(error,
                           "--require-gpus %.0f: %zu can be used; `gpuvet doctor` may say why",
                           required, count);
}

bool vet_selection_find_targets(vet_selection *selection, vet_error *error) {
    if (!ask_backends(selection, selection->has_reference_target, error))
        return false;
    if (needs_every_backend(selection) && !ask_backends(selection, true, error))
        return false;
    return enough_gpus(selection, error);
}
