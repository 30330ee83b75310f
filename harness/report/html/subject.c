// The top of the page: the machine, the day, the cards and their driver.
#include "report/html/sections.h"

enum { MOST_MODELS = 3 };

// "8 × NVIDIA H200". One machine may be there twice, with two drivers, and its cards count once.
static void add_models(vet_text *out, const vet_inputs *sources) {
    json_auto_t *models = json_object();
    VET_EACH (machine, sources->machines) {
        json_auto_t *devices = vet_page_devices(machine);
        VET_JSON_EACH (device, devices) {
            vet_scoped char *place =
                vet_format("%s\n%s", machine->machine, vet_json_text(device, "id"));
            vet_json_increment(vet_json_object_at(models, vet_json_text(device, "model")), place);
        }
    }
    size_t listed = 0;
    VET_JSON_MEMBERS (model, places, models) {
        if (listed++ >= MOST_MODELS)
            continue;
        vet_html(out, "%s", listed > 1 ? ", " : "");
        if (json_object_size(places) > 1)
            vet_text_add(out, "%zu × ", json_object_size(places));
        vet_html(out, "%s", model);
    }
    if (listed > MOST_MODELS)
        vet_text_add(out, " and %zu more", listed - MOST_MODELS);
    if (listed == 0)
        vet_html(out, "No device");
}

static void add_origin(vet_text *out, const vet_inputs *sources) {
    const vet_inputs_file *last = &sources->files.items[sources->files.count - 1];
    size_t machines = json_array_size(json_object_get(sources->fleet, "machines"));
    if (machines > 0) {
        vet_text_add(out, "%zu machines · ", machines);
    } else {
        VET_EACH (machine, sources->machines)
            vet_html(out, "%s · ", machine->title);
    }
    vet_html_day(out, last->started);
}

// Only if every result on a GPU is from the same version of one driver.
static void add_driver(vet_text *out, const vet_inputs *sources) {
    json_auto_t *versions = json_object();
    VET_EACH (machine, sources->machines) {
        json_auto_t *used = vet_group_by(machine->latest, "target");
        VET_JSON_EACH (target, json_object_get(machine->document, "targets")) {
            if (!vet_json_is(target, "kind", "gpu") ||
                !json_object_get(used, vet_json_text(target, "id")))
                continue;
            // After a comma comes the version of a library between gpuvet and the driver.
            const char *versions_in_use = vet_json_text(target, "driver_version");
            vet_scoped char *own =
                vet_format("%.*s", (int)strcspn(versions_in_use, ","), versions_in_use);
            vet_json_increment(versions, own);
        }
    }
    const char *version = vet_json_next_key(versions, NULL);
    if (json_object_size(versions) == 1 && *version)
        vet_html(out, " <span class=note>driver %s</span>", version);
}

void vet_page_subject(vet_text *out, const vet_inputs *sources) {
    vet_html(out, "<header><p class=note>gpuvet report · ");
    add_origin(out, sources);
    vet_html(out, "</p><p class=subject>");
    add_models(out, sources);
    add_driver(out, sources);
    vet_html(out, "</p></header>\n");
}
