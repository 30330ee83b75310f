// Power, temperature, clock and speed over the time of a burn, with a line for each device.
#include "report/chart/kinds.h"

#include "report/chart/lines.h"
#include "results/analysis/health.h"
#include "results/result.h"

enum { MOST_LINES = 16 };

typedef struct {
    const char *subject, *title, *key, *unit;
    double scale;
    const char *limit_key; // or NULL
} reading;

static const reading readings[] = {
    {"power", "power", "power_w", "W", 1, "power_limit_w"},
    {"temperature", "temperature", "temperature_c", "°C", 1},
    {"clock", "clock", "clock_hz", "Hz", 1},
    {"speed", "speed against the first reading", "speed", "%", 100},
};

static bool can_be_drawn(double value) {
    return value > 1e-9 && value < 1e15;
}

static void add_line(vet_lines *lines, vet_charts *charts, const vet_inputs_file *source,
                     const json_t *report, const reading *of) {
    const json_t *target = vet_target_of(source->document, report);
    vet_chart_line line = {vet_chart_target(charts, source, target),
                           vet_json_text(report, "target"), vet_json_text(target, "backend")};
    VET_JSON_EACH (interval, json_object_get(report, "intervals")) {
        const json_t *conditions = json_object_get(interval, "conditions");
        const json_t *holder = json_object_get(interval, of->key) ? interval : conditions;
        double value = of->scale * vet_json_real(holder, of->key);
        double time_s = vet_json_real(interval, "elapsed_s");
        if (!can_be_drawn(value) || !can_be_drawn(time_s))
            continue;
        vet_axis_include(&lines->x, time_s);
        VET_APPEND(line.points, (vet_chart_point){time_s, value, "pass",
                                                  vet_charts_text(charts, "%.0f s", time_s)});
        if (vet_conditions_distress(conditions))
            VET_APPEND(lines->events, (vet_chart_event){time_s, value});
    }
    if (line.points.count > 0)
        VET_APPEND(lines->lines, line);
}

// A level line for each distinct limit.
static void add_limits(vet_lines *lines, vet_charts *charts, const json_t *reports,
                       const reading *of) {
    VET_JSON_EACH (report, reports) {
        const json_t *first = json_array_get(json_object_get(report, "intervals"), 0);
        double limit = vet_json_real(json_object_get(first, "conditions"), of->limit_key);
        if (!can_be_drawn(limit) || report_index >= MOST_LINES)
            continue;
        const char *label = vet_charts_text(charts, "limit of %.0f %s", limit, of->unit);
        vet_chart_line *line = vet_lines_find(lines, label, NULL);
        if (line->points.count > 0)
            continue;
        VET_APPEND(line->points, (vet_chart_point){0, limit, NULL, ""});
        VET_APPEND(line->points, (vet_chart_point){lines->x.high, limit, NULL, ""});
    }
}

void vet_chart_stress(vet_charts *charts, const vet_inputs_file *source) {
    const json_t *reports = json_object_get(source->document, "stress");
    for (const reading *of = readings; of < readings + VET_COUNT(readings); of++) {
        vet_lines lines = {
            {"stress", of->subject, vet_charts_text(charts, "Under load: %s", of->subject),
             vet_chart_origin(charts, source)},
            {"time", "s"},
            {of->title, of->unit},
        };
        VET_JSON_EACH (report, reports)
            if (report_index < MOST_LINES)
                add_line(&lines, charts, source, report, of);
        if (lines.lines.count == 0)
            continue;
        if (of->limit_key)
            add_limits(&lines, charts, reports, of);
        if (lines.events.count > 0)
            VET_APPEND(lines.notes,
                       "A ring marks throttling by heat or the hardware's protection.");
        if (json_array_size(reports) > MOST_LINES)
            VET_APPEND(lines.notes,
                       vet_charts_text(charts, "Only %d devices are drawn.", MOST_LINES));
        vet_axis_settle(&lines.x, charts, 6);
        vet_lines_draw(&lines, charts);
    }
}
