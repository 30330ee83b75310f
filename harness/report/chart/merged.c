// Joins the files of a machine, so that it is shown once with all its latest results.
#include "report/chart/inputs.h"

#include "results/result.h"

// Whether two documents give one id of an array, such as gpu0 of `devices`, different texts.
static bool disagree(const json_t *a, const json_t *b, const char *array, const char *key) {
    VET_JSON_EACH (item, json_object_get(a, array)) {
        const char *id = vet_json_text(item, "id");
        const json_t *other = vet_json_find(json_object_get(b, array), "id", id);
        if (other && !vet_same_text(item, other, key))
            return true;
    }
    return false;
}

// A result is never shown under another card or another driver than its own.
static bool belongs_to(const vet_inputs_file *file, const vet_inputs_file *machine) {
    return vet_same(file->machine, machine->machine) &&
           !disagree(file->document, machine->document, "devices", "model") &&
           !disagree(file->document, machine->document, "targets", "driver_version");
}

static vet_inputs_file *machine_of(vet_inputs *sources, const vet_inputs_file *file) {
    VET_EACH (machine, sources->machines)
        if (belongs_to(file, machine))
            return machine;
    vet_inputs_file machine = {
        .index = sources->machines.count,
        .machine = file->machine,
        .label = file->label,
        .started = file->started,
        .document = json_pack("{s:[], s:[], s:[]}", "devices", "targets", "missing"),
        .latest = json_array(),
    };
    vet_json_copy_key(machine.document, file->document, "machine");
    machine.title = vet_format("%s%s%s", file->machine, *file->label ? ", " : "", file->label);
    VET_EACH (other, sources->machines) {
        if (!vet_same(other->title, machine.title))
            continue;
        free(machine.title);
        machine.title = vet_format("%s", file->title);
    }
    VET_APPEND(sources->machines, machine);
    return &sources->machines.items[machine.index];
}

// Adds the items of a file's array that no later file had: by their id, or else as a whole.
static void add_new(vet_inputs_file *machine, const vet_inputs_file *file, const char *array) {
    json_t *items = json_object_get(machine->document, array);
    VET_JSON_EACH (item, json_object_get(file->document, array)) {
        const char *id = vet_json_text(item, "id");
        bool known = false;
        VET_JSON_EACH (other, items)
            known |= *id ? vet_json_is(other, "id", id) : json_equal(other, item);
        if (!known)
            json_array_append(items, item);
    }
}

static void order_by_target(vet_inputs_file *machine) {
    json_auto_t *by_target = vet_group_by(machine->latest, "target");
    json_array_clear(machine->latest);
    VET_JSON_EACH (target, json_object_get(machine->document, "targets")) {
        const char *id = vet_json_text(target, "id");
        json_array_extend(machine->latest, json_object_get(by_target, id));
        json_object_del(by_target, id);
    }
    VET_JSON_MEMBERS (unlisted, results, by_target)
        json_array_extend(machine->latest, results);
}

void vet_inputs_merge(vet_inputs *sources) {
    for (size_t i = sources->files.count; i-- > 0;) {
        const vet_inputs_file *file = &sources->files.items[i];
        if (!vet_inputs_is_current(file))
            continue;
        vet_inputs_file *machine = machine_of(sources, file);
        add_new(machine, file, "devices");
        add_new(machine, file, "targets");
        add_new(machine, file, "missing");
        json_t *oldest_first = json_copy(file->latest);
        json_array_extend(oldest_first, machine->latest);
        json_decref(machine->latest);
        machine->latest = oldest_first;
    }
    VET_EACH (machine, sources->machines)
        order_by_target(machine);
}
