// Calls each kind of chart in turn, and words the captions that they share.
#include "report/chart/kinds.h"

#include "report/text/print.h"

vet_palette *vet_backend_palette;

unsigned vet_backend_colour(const char *backend) {
    enum { UNKNOWN_COLOUR = 0x222222 };
    unsigned colour;
    return vet_backend_palette(backend, &colour) ? colour : UNKNOWN_COLOUR;
}

const char *vet_charts_text(vet_charts *charts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = vet_format_list(format, arguments);
    va_end(arguments);
    VET_APPEND(charts->texts, text);
    return text;
}

const char *vet_chart_origin(vet_charts *charts, const vet_inputs_file *source) {
    const char *started = source->started;
    if (strstr(source->title, started))
        return source->title;
    return vet_charts_text(charts, "%s, %.*s", source->title, (int)strcspn(started, "T"), started);
}

const char *vet_chart_target(vet_charts *charts, const vet_inputs_file *source,
                             const json_t *result) {
    const char *device = vet_json_text(result, "device");
    const char *label = vet_target_label(json_object_get(source->document, "targets"), result);
    if (vet_same(device, label))
        return device;
    return *device && *label ? vet_charts_text(charts, "%s/%s", device, label)
                             : vet_json_text(result, "target");
}

const char *vet_chart_devices(vet_charts *charts, const vet_inputs_file *source,
                              const json_t *results) {
    json_auto_t *devices = vet_group_by(results, "device");
    const char *text = "";
    VET_JSON_MEMBERS (id, members, devices)
        if (*id)
            text = vet_charts_text(charts, "%s%s%s is %s", text, *text ? "; " : "", id,
                                   vet_inputs_model(source, json_array_get(members, 0)));
    return text;
}

void vet_charts_make(vet_charts *charts, const vet_inputs *sources) {
    typedef void chart_kind(vet_charts *, const vet_inputs_file *);
    static chart_kind *const of_a_machine[] = {vet_chart_backends, vet_chart_phases,
                                               vet_chart_rooflines, vet_chart_ulp};
    static chart_kind *const of_a_file[] = {vet_chart_sweeps, vet_chart_stress};
    for (size_t kind = 0; kind < VET_COUNT(of_a_machine); kind++)
        VET_EACH (machine, sources->machines)
            if (!machine->brief)
                of_a_machine[kind](charts, machine);
    for (size_t kind = 0; kind < VET_COUNT(of_a_file); kind++)
        for (size_t i = sources->files.count; i-- > 0;)
            if (!sources->files.items[i].brief)
                of_a_file[kind](charts, &sources->files.items[i]);
    vet_chart_machines(charts, sources);
    vet_chart_comparison(charts, sources);
    vet_chart_history(charts, sources);
}

void vet_charts_clear(vet_charts *charts) {
    VET_EACH (text, charts->texts)
        free(*text);
    free(charts->all.items);
    free(charts->texts.items);
    *charts = (vet_charts){0};
}
