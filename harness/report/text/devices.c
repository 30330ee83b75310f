// The report of `devices`: the host, each device and its targets.
#include "report/text/print.h"

#include "base/units.h"

static void add_count(vet_text *line, const json_t *object, const char *key, const char *noun) {
    double count = vet_json_real(object, key);
    if (count > 0)
        vet_text_add_item(line, ", ", "%.0f %s%s", count, noun, vet_plural((size_t)count));
}

static void add_text(vet_text *line, const json_t *object, const char *key, const char *title) {
    if (*vet_json_text(object, key))
        vet_text_add_item(line, ", ", "%s%s", title, vet_json_text(object, key));
}

static void print_line(vet_text *line, int indent) {
    vet_scoped char *text = vet_text_take(line);
    vet_print_wrapped(indent, 2, "%s", text);
}

static void print_host(const json_t *machine) {
    vet_text line = {0};
    add_count(&line, machine, "packages", "package");
    add_count(&line, machine, "cores", "core");
    add_count(&line, machine, "threads", "thread");
    if (vet_json_real(machine, "usable_threads") < vet_json_real(machine, "threads"))
        vet_text_add(&line, " (%.0f usable)", vet_json_real(machine, "usable_threads"));
    add_count(&line, machine, "numa_nodes", "NUMA node");
    double memory = vet_json_real(machine, "memory_bytes");
    if (memory != 0)
        vet_text_add_item(&line, ", ", "%s of memory", vet_label_bytes(memory).text);
    print_line(&line, 2);
    VET_JSON_EACH (cache, json_object_get(machine, "caches"))
        vet_text_add(&line, "%sL%.0f %.0f x %s",
                     line.length ? ", " : "caches: ", vet_json_real(cache, "level"),
                     vet_json_real(cache, "count"),
                     vet_label_bytes(vet_json_real(cache, "bytes")).text);
    print_line(&line, 2);
}

static void print_gpu(const json_t *device) {
    vet_text line = {0};
    double memory = vet_json_real(device, "memory_bytes");
    double clock = vet_json_real(device, "clock_hz");
    double link = vet_json_real(device, "link_bytes_per_s");
    const char *whose = vet_json_flag(device, "integrated") ? "shared with the host" : "of memory";
    if (memory != 0)
        vet_text_add_item(&line, ", ", "%s %s", vet_label_bytes(memory).text, whose);
    add_count(&line, device, "compute_units", "compute unit");
    if (clock != 0)
        vet_text_add_item(&line, ", ", "%s", vet_label_rate(clock, "Hz").text);
    add_text(&line, device, "pci", "PCI ");
    add_text(&line, device, "platform", "");
    if (link != 0)
        vet_text_add_item(&line, ", ", "link %s", vet_label_rate(link, "B/s").text);
    if (link > 0 && vet_json_real(device, "link_width") > 0)
        vet_text_add(&line, " (x%.0f)", vet_json_real(device, "link_width"));
    if (json_object_get(device, "numa_node"))
        vet_text_add_item(&line, ", ", "NUMA node %.0f", vet_json_real(device, "numa_node"));
    add_text(&line, device, "cpus", "nearest CPUs ");
    print_line(&line, 2);
}

static void add_limit(vet_table *table, const json_t *limits, const char *key, bool bytes) {
    double value = vet_json_real(limits, key);
    vet_label label = bytes ? vet_label_bytes(value) : vet_label_exact(value);
    vet_table_text(table, value == 0 ? "-" : label.text);
}

static void add_target(vet_table *table, const json_t *target) {
    const json_t *limits = json_object_get(target, "limits");
    const char *api = vet_json_text(target, "api_version");
    const char *version = vet_json_text(target, "driver_version");
    vet_table_row(table);
    vet_table_text(table, vet_json_text(target, "id"));
    vet_table_cell(table, VET_PLAIN, "%.*s", (int)strcspn(api, ","), api);
    vet_table_cell(table, VET_PLAIN, "%.*s", (int)VET_MIN(strcspn(version, "(,"), 16U), version);
    if (json_object_get(limits, "texture_size"))
        vet_table_cell(table, VET_PLAIN, "%.0f^2", vet_json_real(limits, "texture_size"));
    else
        add_limit(table, limits, "buffer_bytes", true);
    add_limit(table, limits, "group_invocations", false);
    add_limit(table, limits, "shared_bytes", true);
    vet_scoped vet_text can = {0};
    VET_JSON_EACH (capability, json_object_get(target, "capabilities"))
        if (!vet_has_word(
                "groups i64 ieee denormals opencl-c cuda-cpp glsl glsl-es spirv strict-math "
                "storage8 storage16 opencl-spirv hip-cpp bf16 i64-atomics f32-atomics fences "
                "device-fences acquire-release seq-cst",
                json_string_value(capability)))
            vet_text_add_item(&can, " ", "%s", json_string_value(capability));
    vet_table_text(table, can.data ? can.data : "");
}

void vet_report_missing(const json_t *inventory) {
    VET_JSON_EACH (target, json_object_get(inventory, "targets"))
        if (json_object_get(target, "caveat"))
            vet_print_wrapped(0, 2, "%s: %s", vet_json_text(target, "id"),
                              vet_json_text(target, "caveat"));
    VET_JSON_EACH (missing, json_object_get(inventory, "missing")) {
        const char *backend = vet_json_text(missing, "backend");
        if (!json_object_get(missing, "status")) {
            vet_print_wrapped(0, 2, "%s: no target: %s", backend, vet_json_text(missing, "reason"));
            continue;
        }
        const char *manifest = vet_json_text(missing, "manifest");
        vet_print_wrapped(0, 2, "%s: %s while listing devices%s%s", backend,
                          vet_json_text(missing, "status"), *manifest ? ", with " : "", manifest);
        vet_report_failure(missing);
    }
}

void vet_report_devices(const json_t *inventory) {
    const json_t *machine = json_object_get(inventory, "machine");
    vet_print_wrapped(0, 2, "%s: %s, kernel %s, %s", vet_json_text(machine, "name"),
                      vet_json_text(machine, "os"), vet_json_text(machine, "kernel"),
                      vet_json_text(machine, "architecture"));
    VET_JSON_EACH (device, json_object_get(inventory, "devices")) {
        const char *id = vet_json_text(device, "id");
        vet_table table = {"lllrrrl", 2};
        vet_table_line(&table, VET_PLAIN, "%s", "");
        vet_table_line(&table, VET_BOLD, "%s: %s", id, vet_json_text(device, "model"));
        vet_table_print(&table);
        if (vet_json_is(device, "kind", "cpu"))
            print_host(machine);
        else
            print_gpu(device);
        json_auto_t *targets = vet_json_filter(json_object_get(inventory, "targets"), "device", id);
        if (json_array_size(targets) > 0)
            vet_table_titles(&table, "target|API|driver|buffer|workgroup|shared|also has");
        else
            vet_table_line(&table, VET_DOUBTFUL, "  no API reaches this device");
        VET_JSON_EACH (target, targets)
            add_target(&table, target);
        vet_table_print(&table);
    }
    if (json_array_size(json_object_get(inventory, "missing")) > 0)
        putchar('\n');
    vet_report_missing(inventory);
}
