// Runs the enumerations, and blames a crash on the driver that caused it.
#include "runner/discovery/inventory.h"

#include "model/target_json.h"
#include "runner/discovery/cache.h"
#include "runner/discovery/environment.h"
#include "runner/discovery/host.h"
#include "runner/discovery/merge.h"
#include "runner/queue.h"

#include <errno.h>

// `manifest` is the only driver that the worker is to see, or NULL.
static vet_work enumeration_of(const vet_backend *backend, const char *manifest,
                               const vet_inventory_options *options) {
    vet_request request = {
        .task = VET_TASK_ENUMERATE,
        .environment = manifest ? json_object() : NULL,
        .timeout_s = options->timeout_s,
        .debug = options->echo,
        .tell_load_failures = options->load_failures && !manifest,
    };
    for (size_t i = 0; manifest && backend->drivers->manifests.file_variables[i]; i++)
        vet_json_set_text(request.environment, backend->drivers->manifests.file_variables[i],
                          manifest);
    VET_APPEND(request.jobs, (vet_request_job){.name = vet_text_copy(backend->name)});
    return (vet_work){request};
}

static const char *backend_of(const vet_work *work) {
    return work->request.jobs.items[0].name;
}

static void add_failure(vet_inventory *inventory, const vet_work *work, const char *manifest) {
    vet_scoped vet_text command = {0};
    VET_JSON_MEMBERS (name, value, work->request.environment) {
        vet_scoped vet_text word = {0};
        vet_text_add_shell_word(&word, json_string_value(value));
        vet_text_add(&command, " %s=%s", name, word.data + 1);
    }
    vet_text_add_shell_word(&command, program_invocation_name);
    vet_text_add(&command, " devices --backend %s", backend_of(work));

    json_t *failure = json_pack("{s:s}", "backend", backend_of(work));
    json_object_update_new(failure, vet_outcome_to_result(&work->outcome));
    vet_json_set_known_text(failure, "manifest", manifest);
    vet_json_set_text(failure, "command", vet_trim(command.data));
    json_array_append_new(vet_json_array_at(inventory->missing, backend_of(work)), failure);
}

static void add_targets(vet_inventory *inventory, const vet_work *work) {
    json_t *reported = vet_json_array_at(inventory->reported, backend_of(work));
    VET_JSON_EACH (target, work->outcome.targets) {
        if (work->request.environment)
            json_object_set(target, "environment", work->request.environment);
        json_array_append(reported, target);
    }
}

// A loader starts all its drivers at once. Asked one at a time, a broken one hides no other.
static bool ask_each_driver(vet_inventory *inventory, const vet_work *failed,
                            const vet_inventory_options *options, vet_error *error) {
    const vet_backend *backend = vet_backend_find(backend_of(failed), error);
    vet_scoped vet_manifest_paths manifests = vet_backend_manifests(backend);
    bool ok = true;
    for (size_t i = 0; ok && manifests.count > 1 && i < manifests.count; i++) {
        const char *manifest = manifests.items[i];
        vet_work work = enumeration_of(backend, manifest, options);
        ok = vet_queue_run(&(vet_queue){0}, &work, 1, error);
        add_targets(inventory, &work);
        if (vet_status_failed(work.outcome.status))
            add_failure(inventory, &work, manifest);
        vet_work_clear(&work);
    }
    if (!json_object_get(inventory->missing, backend_of(failed)))
        add_failure(inventory, failed, manifests.count == 1 ? manifests.items[0] : NULL);
    VET_EACH (manifest, manifests)
        free(*manifest);
    return ok;
}

static void add_missing(vet_inventory *inventory, const char *backend, const char *reason) {
    json_t *missing = json_pack("{s:s}", "backend", backend);
    vet_json_set_text(missing, "reason", reason);
    json_array_append_new(vet_json_array_at(inventory->missing, backend), missing);
}

static bool take_answer(vet_inventory *inventory, const vet_work *work,
                        const vet_inventory_options *options, vet_error *error) {
    add_targets(inventory, work);
    if (work->outcome.load_failures)
        json_object_set(options->load_failures, backend_of(work), work->outcome.load_failures);
    if (vet_status_failed(work->outcome.status))
        return ask_each_driver(inventory, work, options, error);
    vet_device_cache_write(inventory->machine, backend_of(work), work->outcome.targets);
    if (json_array_size(work->outcome.targets) == 0)
        add_missing(inventory, backend_of(work), work->outcome.reason);
    return true;
}

// A new array of all backends' entries, in the order of the backends.
static json_t *in_backend_order(const json_t *by_name) {
    json_t *all = json_array();
    for (const vet_backend *const *backend = vet_backends; *backend; backend++)
        json_array_extend(all, json_object_get(by_name, (*backend)->name));
    return all;
}

static void merge(vet_inventory *inventory) {
    json_decref(inventory->description);
    inventory->devices.count = 0;
    inventory->targets.count = 0;
    json_t *description = json_pack("{s:O}", "machine", inventory->machine);
    json_auto_t *reported = in_backend_order(inventory->reported);
    vet_merge(description, inventory->pci_gpus, reported);
    json_object_set_new(description, "missing", in_backend_order(inventory->missing));
    inventory->description = description;

    VET_JSON_EACH (device, json_object_get(description, "devices"))
        VET_APPEND(inventory->devices, vet_device_from_json(device));
    VET_EACH (device, inventory->devices) {
        VET_JSON_EACH (described, json_object_get(description, "targets")) {
            if (!vet_json_is(described, "device", device->id))
                continue;
            vet_error impossible;
            vet_target target = vet_target_from_json(described, device);
            target.backend = vet_backend_find(vet_json_text(described, "backend"), &impossible);
            VET_APPEND(inventory->targets, target);
        }
    }
}

bool vet_inventory_ask(vet_inventory *inventory, const vet_inventory_options *options,
                       vet_error *error) {
    if (!inventory->machine) {
        inventory->machine = vet_host_describe(&inventory->pci_gpus);
        vet_json_set_known_text(inventory->machine, "name", options->machine);
        json_object_set_new(inventory->machine, "environment", vet_environment_describe());
        inventory->reported = json_object();
        inventory->missing = json_object();
    }
    vet_scoped VET_LIST(vet_work) works = {0};
    for (const vet_backend *const *backend = vet_backends; *backend; backend++) {
        const char *name = (*backend)->name;
        bool wanted = !options->backends || vet_json_has_text(options->backends, name);
        if (!wanted || json_object_get(inventory->reported, name))
            continue;
        if (!options->backends && (*backend)->explain_unlisted) {
            vet_error why_none;
            (*backend)->explain_unlisted(&why_none);
            add_missing(inventory, name, why_none.text);
            continue;
        }
        json_t *cached = options->cached ? vet_device_cache_read(inventory->machine, name) : NULL;
        if (cached)
            json_object_set_new(inventory->reported, name, cached);
        else
            VET_APPEND(works, enumeration_of(*backend, NULL, options));
    }
    bool ok = vet_queue_run(&(vet_queue){0}, works.items, works.count, error);
    VET_EACH (work, works) {
        ok = ok && take_answer(inventory, work, options, error);
        vet_work_clear(work);
    }
    merge(inventory);
    return ok;
}

void vet_inventory_clear(vet_inventory *inventory) {
    free(inventory->devices.items);
    free(inventory->targets.items);
    json_decref(inventory->description);
    json_decref(inventory->machine);
    json_decref(inventory->pci_gpus);
    json_decref(inventory->reported);
    json_decref(inventory->missing);
}

json_t *vet_inventory_take(const vet_inventory_options *options, vet_error *error) {
    vet_inventory inventory = {0};
    bool ok = vet_inventory_ask(&inventory, options, error);
    json_t *description = ok ? json_incref(inventory.description) : NULL;
    vet_inventory_clear(&inventory);
    return description;
}
