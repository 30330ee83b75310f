// The most that a device can compute at a given number of operations a byte, and where the measured
// workloads lie under that.
#include "report/chart/kinds.h"

#include "report/chart/intensity.h"
#include "report/chart/lines.h"
#include "results/result.h"

#include <math.h>

typedef struct {
    double bytes_per_s, operations_per_s;
} roof;

// Draws the roof from edge to edge, so the x axis must be settled.
static void add_roof(vet_lines *lines, const char *label, const json_t *result, roof of) {
    vet_chart_line *line = vet_lines_find(lines, label, result);
    double ridge = of.operations_per_s / of.bytes_per_s;
    VET_APPEND(line->points, (vet_chart_point){lines->x.low, lines->x.low * of.bytes_per_s});
    VET_APPEND(line->points, (vet_chart_point){ridge, of.operations_per_s, .where = "ridge"});
    VET_APPEND(line->points, (vet_chart_point){lines->x.high, of.operations_per_s});
}

static void include_ridge(vet_axis *x, roof of) {
    double ridge = of.operations_per_s / of.bytes_per_s;
    vet_axis_include(x, ridge / 10);
    vet_axis_include(x, ridge * 3);
}

static const char *roof_label(vet_charts *charts, const char *name, roof of, bool cached) {
    return vet_charts_text(charts, "%s: %s%s, %s", name, vet_label_rate(of.bytes_per_s, "B/s").text,
                           cached ? " (cached)" : "",
                           vet_label_rate(of.operations_per_s, "op/s").text);
}

// The fastest result of each workload. One whose data fitted the caches is not under this roof.
static void add_workloads(vet_lines *lines, const json_t *results, const char *type) {
    const double least_per_byte = 1e-6, most_per_byte = 1e6;
    json_auto_t *cases = vet_group_by(results, "case");
    VET_JSON_MEMBERS (name, of_case, cases) {
        vet_chart_dot best = {0};
        VET_JSON_EACH (result, of_case) {
            vet_intensity work = vet_intensity_of(result);
            if (!vet_same(work.type, type) || !vet_json_is(result, "status", "pass") ||
                vet_json_flag(result, "in_cache"))
                continue;
            vet_chart_dot dot = {work.operations / work.bytes,
                                 work.operations * vet_chart_rate(result),
                                 vet_json_text(result, "case"), result};
            if (dot.y > best.y && dot.x > least_per_byte && dot.x < most_per_byte)
                best = dot;
        }
        if (!best.result)
            continue;
        VET_APPEND(lines->dots, best);
        vet_axis_include(&lines->x, best.x);
    }
}

static void add_notes(vet_lines *lines, vet_charts *charts, const vet_inputs_file *source,
                      const json_t *memory, const json_t *arithmetic) {
    VET_APPEND(lines->notes,
               vet_charts_text(charts, "The slope is stream on %s, and the roof is flops on %s.",
                               vet_chart_target(charts, source, memory),
                               vet_chart_target(charts, source, arithmetic)));
    if (vet_json_flag(memory, "shared") || vet_json_flag(arithmetic, "shared"))
        VET_APPEND(lines->notes, "Other processes used the device, so the line may be too low.");
    if (lines->dots.count > 0)
        VET_APPEND(lines->notes, "A dot is a workload on its fastest target, with its operations "
                                 "and bytes counted from its kernel.");
}

static void draw(vet_charts *charts, const vet_inputs_file *source, const json_t *results,
                 const char *type) {
    const json_t *memory = vet_chart_peak(results, "stream", NULL, NULL);
    const json_t *arithmetic = vet_chart_peak(results, "flops", "type", type);
    if (!memory || !arithmetic)
        return;
    const char *id = vet_json_text(memory, "device");
    vet_lines lines = {
        {"roofline", vet_charts_text(charts, "%s-%s", id, type),
         vet_charts_text(charts, "Roofline of %s (%s) in %s", id, vet_inputs_model(source, memory),
                         type),
         vet_chart_origin(charts, source)},
        {"operations for each byte of memory traffic", "", .logarithmic = true},
        {"arithmetic rate", "op/s"},
    };
    const json_t *device = vet_device_of(source->document, memory);
    roof measured = {vet_chart_rate(memory), vet_chart_rate(arithmetic)};
    roof stated = {vet_json_real(device, "peak_bytes_per_s"),
                   vet_json_real(device, vet_charts_text(charts, "peak_%s_per_s", type))};
    bool is_stated = fmin(stated.bytes_per_s, stated.operations_per_s) >= 1 &&
                     fmax(stated.bytes_per_s, stated.operations_per_s) < 1e30;
    include_ridge(&lines.x, measured);
    if (is_stated)
        include_ridge(&lines.x, stated);
    add_workloads(&lines, results, type);
    vet_axis_settle(&lines.x, charts, 6);
    bool cached = vet_json_flag(memory, "in_cache");
    add_roof(&lines, roof_label(charts, "measured", measured, cached), memory, measured);
    if (is_stated)
        add_roof(&lines, roof_label(charts, "the device's limit", stated, false), NULL, stated);
    add_notes(&lines, charts, source, memory, arithmetic);
    vet_lines_draw(&lines, charts);
}

void vet_chart_rooflines(vet_charts *charts, const vet_inputs_file *source) {
    json_auto_t *devices = vet_group_by(source->latest, "device");
    VET_JSON_MEMBERS (device, results, devices) {
        draw(charts, source, results, "f32");
        draw(charts, source, results, "f64");
    }
}
