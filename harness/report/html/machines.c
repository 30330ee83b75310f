// The machines with their devices and drivers, and the files that the page was made from.
#include "report/html/sections.h"

#include "report/chart/chart.h"
#include "report/text/print.h"
#include "results/result.h"

void vet_page_add_target(vet_text *out, const vet_inputs_file *machine, const json_t *result) {
    const json_t *target = vet_target_of(machine->document, result);
    const char *device = vet_json_text(target, "device");
    const char *label = vet_target_label(json_object_get(machine->document, "targets"), target);
    if (!*device || !*label)
        vet_html(out, "%s", vet_json_text(result, "target"));
    else if (vet_same(device, label))
        vet_html(out, "%s", device);
    else
        vet_html(out, "%s/<wbr>%s", device, label);
}

void vet_page_add_machine_heading(vet_text *out, const vet_inputs *sources,
                                  const vet_inputs_file *machine) {
    if (sources->machines.count > 1)
        vet_html(out, "<h3>%s</h3>\n", machine->title);
}

size_t vet_page_count_failed_drivers(const vet_inputs *sources) {
    size_t count = 0;
    VET_EACH (machine, sources->machines)
        VET_JSON_EACH (missing, json_object_get(machine->document, "missing"))
            count += json_object_get(missing, "status") != NULL;
    return count;
}

// Those that the object has: a count if `unit` is NULL, a size if it is "B", else a rate.
static void add_figure(vet_text *out, const char *title, const json_t *object, const char *key,
                       const char *unit) {
    double value = vet_json_real(object, key);
    vet_label label = vet_label_exact(value);
    if (unit)
        label = vet_same(unit, "B") ? vet_label_bytes(value) : vet_label_rate(value, unit);
    if (value > 0)
        vet_html_fact(out, title, label.text);
}

static void add_targets(vet_text *out, const json_t *targets) {
    vet_html_table(out, "target|driver|version|API");
    VET_JSON_EACH (target, targets) {
        vet_text_add(out, "<tr><td><span class=swatch style=\"background:#%06x\"></span>",
                     vet_backend_colour(vet_json_text(target, "backend")));
        vet_html(out, "%s<td>%s<td>%s<td>%s\n", vet_json_text(target, "id"),
                 vet_json_text(target, "driver_name"), vet_json_text(target, "driver_version"),
                 vet_json_text(target, "api_version"));
    }
    vet_html_table_end(out);
    VET_JSON_EACH (target, targets)
        if (json_object_get(target, "caveat"))
            vet_html(out, "<p class=note>%s: %s</p>\n", vet_json_text(target, "id"),
                     vet_json_text(target, "caveat"));
}

static void add_device(vet_text *out, const json_t *document, const json_t *device) {
    const char *id = vet_json_text(device, "id");
    vet_html(out, "<details><summary><b>%s</b> <span>%s</span></summary><dl>", id,
             vet_json_text(device, "model"));
    add_figure(out, "memory", device, "memory_bytes", "B");
    add_figure(out, "compute units", device, "compute_units", NULL);
    add_figure(out, "memory limit", device, "peak_bytes_per_s", "B/s");
    add_figure(out, "f32 limit", device, "peak_f32_per_s", "op/s");
    add_figure(out, "f64 limit", device, "peak_f64_per_s", "op/s");
    vet_html(out, "</dl>\n");
    json_auto_t *targets = vet_json_filter(json_object_get(document, "targets"), "device", id);
    if (json_array_size(targets) > 0)
        add_targets(out, targets);
    vet_html(out, "</details>\n");
}

static void add_machine(vet_text *out, const vet_inputs_file *source) {
    const json_t *machine = json_object_get(source->document, "machine");
    vet_html(out, "<dl><dt>name<dd>%s", source->machine);
    vet_html_fact(out, "system", vet_json_text(machine, "os"));
    vet_html_fact(out, "kernel", vet_json_text(machine, "kernel"));
    vet_html_fact(out, "architecture", vet_json_text(machine, "architecture"));
    add_figure(out, "cores", machine, "cores", NULL);
    add_figure(out, "threads", machine, "threads", NULL);
    VET_JSON_MEMBERS (name, value, json_object_get(machine, "environment"))
        vet_html_fact(out, name, vet_json_text(json_object_get(machine, "environment"), name));
    vet_html(out, "</dl>\n");
    VET_JSON_EACH (device, json_object_get(source->document, "devices"))
        add_device(out, source->document, device);
    VET_JSON_EACH (missing, json_object_get(source->document, "missing"))
        vet_html(out, "<p class=%s>No %s: %s</p>\n",
                 json_object_get(missing, "status") ? "bad" : "note",
                 vet_json_text(missing, "backend"), vet_json_text(missing, "reason"));
}

void vet_page_machines(vet_text *out, const vet_inputs *sources) {
    VET_EACH (machine, sources->machines) {
        if (machine->brief)
            continue;
        vet_page_add_machine_heading(out, sources, machine);
        add_machine(out, machine);
    }
}

static void add_files(vet_text *out, const vet_inputs *sources) {
    vet_html_table(out, "file|machine|label|started|>passed|>failed|>seed|gpuvet");
    VET_EACH (source, sources->files) {
        vet_page_counts count = {0};
        vet_page_count(&count, source->results);
        json_auto_t *name = vet_json_string(basename(source->path));
        const json_t *tool = json_object_get(source->document, "tool");
        vet_html(out, "<tr><td>%s<td>%s<td>%s<td>%s", json_string_value(name), source->machine,
                 source->label, source->started);
        const double numbers[] = {(double)count.passed, (double)(count.failed + count.known),
                                  vet_json_real(source->document, "seed")};
        for (size_t i = 0; i < VET_COUNT(numbers); i++)
            vet_html_number(out, numbers[i], vet_label_exact(numbers[i]).text);
        vet_html(out, "<td>%s %s\n", vet_json_text(tool, "version"), vet_json_text(tool, "commit"));
    }
    vet_html_table_end(out);
}

void vet_page_files(vet_text *out, const vet_inputs *sources) {
    vet_scoped vet_text table = {0};
    add_files(&table, sources);
    if (sources->files.count > 1)
        vet_html(out, "<p class=caption>Where files share a result, the page shows each machine's "
                      "latest.</p>\n");
    vet_html_fold(out, &table, "%zu result file%s", sources->files.count,
                  vet_plural(sources->files.count));
    VET_JSON_EACH (reason, sources->skipped)
        vet_html(out, "<p class=doubtful>Passed over: %s</p>\n", json_string_value(reason));
}
