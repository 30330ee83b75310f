// The figures under the verdict: each device's peaks and workloads.
#include "report/html/sections.h"

static json_t *devices_with_results(const vet_inputs_file *machine, bool gpus) {
    json_t *devices = json_array();
    VET_JSON_EACH (device, json_object_get(machine->document, "devices"))
        if (vet_json_is(device, "kind", "gpu") == gpus &&
            vet_json_find(machine->latest, "device", vet_json_text(device, "id")))
            json_array_append(devices, device);
    return devices;
}

json_t *vet_page_devices(const vet_inputs_file *machine) {
    json_auto_t *gpus = devices_with_results(machine, true);
    return json_array_size(gpus) > 0 ? json_incref(gpus) : devices_with_results(machine, false);
}

typedef struct {
    char *title, *figures; // the latter is markup
} summary;

typedef VET_LIST(summary) summaries;

static void summarise(summaries *all, const vet_inputs_file *machine, const json_t *device) {
    const char *id = vet_json_text(device, "id");
    json_auto_t *benchmarks = vet_page_results(machine, VET_OF_BENCHMARKS);
    json_auto_t *results = vet_json_filter(benchmarks, "device", id);
    vet_text figures = {0};
    vet_page_peaks(&figures, machine, results);
    vet_page_workloads(&figures, machine, results, figures.data != NULL);
    if (!figures.data)
        return;
    if (strstr(figures.data, VET_PAGE_SHARED_MARK))
        vet_html(&figures, "<p class=\"caption doubtful\">~ Other processes were using the device, "
                           "so this rate may be far too low.</p>\n");
    char *title = vet_format("%s (%s of %s)", vet_json_text(device, "model"), id, machine->title);
    VET_APPEND(*all, (summary){title, figures.data});
}

// Of several devices, only the first is unfolded. A fleet has its own section in this place.
void vet_page_overview(vet_text *out, const vet_inputs *sources) {
    if (sources->fleet)
        return;
    vet_scoped summaries all = {0};
    VET_EACH (machine, sources->machines) {
        json_auto_t *devices = vet_page_devices(machine);
        VET_JSON_EACH (device, devices)
            summarise(&all, machine, device);
    }
    vet_scoped vet_text rest = {0};
    vet_html(out, "<div id=overview>");
    VET_EACH (each, all) {
        vet_text *part = each == all.items ? out : &rest;
        if (all.count > 1)
            vet_html(part, "<h3>%s</h3>", each->title);
        vet_text_add(part, "%s", each->figures);
        free(each->title);
        free(each->figures);
    }
    if (rest.data)
        vet_html_fold(out, &rest, "%zu more device%s", all.count - 1, vet_plural(all.count - 1));
    vet_html(out, "</div>\n");
}
