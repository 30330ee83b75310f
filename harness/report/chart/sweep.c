// Results that differ in one number, as lines; and the size from which a GPU repays its transfers.
#include "report/chart/kinds.h"

#include "base/stats.h"
#include "base/units.h"
#include "report/chart/lines.h"
#include "report/text/rates.h"
#include "results/result.h"

#include <math.h>

typedef struct {
    vet_charts *charts;
    const vet_inputs_file *source;
    const char *key;
    VET_LIST(const void *) results; // each a json_t, by the value of `key`
    const char *title, *subtitle;
} sweep;

static double x_of(const sweep *of, const json_t *result) {
    return vet_json_real(json_object_get(result, "params"), of->key);
}

static int by_x(const void *a, const void *b, void *of) {
    double x = x_of(of, *(const void *const *)a);
    double y = x_of(of, *(const void *const *)b);
    return VET_ORDER(x, y);
}

// As --set takes it.
static const char *number_in_words(vet_charts *charts, double value) {
    static const char *const suffixes[] = {"", "k", "M", "G"};
    size_t step = 0;
    for (; value != 0 && fmod(value, 1024) == 0 && step + 1 < VET_COUNT(suffixes); step++)
        value /= 1024;
    return vet_charts_text(charts, "%s%s", vet_label_exact(value).text, suffixes[step]);
}

static const char *place(const sweep *of, double x) {
    return vet_charts_text(of->charts, "%s=%s", of->key, number_in_words(of->charts, x));
}

static vet_axis make_axis(const sweep *of) {
    double low = x_of(of, of->results.items[0]);
    double high = x_of(of, of->results.items[of->results.count - 1]);
    vet_axis axis = {.logarithmic = low > 0 && high >= 8 * low};
    double spare = axis.logarithmic ? pow(high / low, 0.04) : 0.04 * (high - low);
    axis.low = axis.logarithmic ? low / spare : low - spare;
    axis.high = axis.logarithmic ? high * spare : high + spare;
    axis.title =
        vet_charts_text(of->charts, "%s%s", of->key, axis.logarithmic ? " (logarithmic)" : "");
    VET_EACH (result, of->results) {
        double x = x_of(of, *result);
        if (result == of->results.items || x != x_of(of, result[-1]))
            VET_APPEND(axis.tics, (vet_tic){x, number_in_words(of->charts, x)});
    }
    return axis;
}

// With the transfers; NAN if it has none. The cpu backend works on the data where that is.
static double time_s(const json_t *result) {
    double total_s = vet_number_or_nan(result, "compute_s");
    if (vet_json_is(result, "backend", "cpu"))
        return total_s;
    vet_numbers uploads = {0};
    VET_JSON_EACH (run, json_object_get(result, "runs"))
        VET_APPEND(uploads, vet_json_real(run, "upload_s"));
    return total_s + (vet_median_take(&uploads) + vet_json_real(result, "readback_s"));
}

static bool is_on(const sweep *of, const json_t *result, const char *kind) {
    return vet_json_is(vet_device_of(of->source->document, result), "kind", kind);
}

// The least time with transfers of the CPU's passing results at each x, in the order of x.
typedef VET_LIST(vet_chart_point) cpu_times;

static cpu_times find_cpu_times(const sweep *of) {
    cpu_times best = {0};
    VET_EACH (result, of->results) {
        double x = x_of(of, *result);
        if (best.count == 0 || best.items[best.count - 1].x != x)
            VET_APPEND(best, (vet_chart_point){x, NAN});
        vet_chart_point *last = &best.items[best.count - 1];
        if (vet_json_is(*result, "status", "pass") && is_on(of, *result, "cpu"))
            last->y = fmin(last->y, time_s(*result));
    }
    return best;
}

static int by_point_x(const void *a, const void *b) {
    return VET_ORDER(((const vet_chart_point *)a)->x, ((const vet_chart_point *)b)->x);
}

static double best_cpu_s(const cpu_times *best, const vet_chart_point *at) {
    if (!best->items)
        return NAN;
    const vet_chart_point *found = bsearch(at, best->items, best->count, sizeof *at, by_point_x);
    return found ? found->y : NAN;
}

// `from` becomes the least x from which the line is right and ahead wherever the CPU has a time.
static const char *race_with_cpu(const sweep *of, const cpu_times *best, const vet_chart_line *line,
                                 double *from) {
    bool met = false;
    VET_EACH (point, line->points) {
        double cpu_s = best_cpu_s(best, point);
        if (isnan(cpu_s) || vet_same(point->status, "skip"))
            continue;
        bool passed = vet_same(point->status, "pass");
        met |= passed;
        *from = passed && point->y < cpu_s ? fmin(*from, point->x) : NAN;
    }
    if (!met)
        return "Not compared, as it and the CPU pass at no common size";
    if (isnan(*from))
        return "Does not overtake the CPU here";
    return vet_charts_text(of->charts, "Ahead of the CPU from %s", place(of, *from));
}

static void add_crossovers(const sweep *of, vet_lines *lines) {
    double first = NAN;
    json_auto_t *notes = json_object();  // the targets of each outcome
    json_auto_t *on_gpu = json_object(); // by target
    VET_EACH (result, of->results)
        json_object_set_new(on_gpu, vet_json_text(*result, "target"),
                            json_boolean(is_on(of, *result, "gpu")));
    vet_scoped cpu_times best = find_cpu_times(of);
    VET_EACH (line, lines->lines) {
        if (!vet_json_flag(on_gpu, line->target))
            continue;
        double from = NAN;
        const char *outcome = race_with_cpu(of, &best, line, &from);
        first = fmin(first, from);
        const char *others = vet_json_text(notes, outcome);
        vet_scoped char *all = vet_format("%s%s%s", others, *others ? ", " : "", line->label);
        vet_json_set_text(notes, outcome, all);
    }
    VET_JSON_MEMBERS (outcome, targets, notes)
        VET_APPEND(lines->notes,
                   vet_charts_text(of->charts, "%s: %s.", outcome, json_string_value(targets)));
    VET_APPEND(lines->notes, "The cpu backend needs no transfers, so its time is compute alone.");
    if (isnan(first))
        return;
    VET_APPEND(lines->events, (vet_chart_event){first, NAN});
    VET_APPEND(lines->notes, "Upright line: the first measured size from which a GPU stays ahead.");
}

static void add_to_summary(json_t *summary, const json_t *result) {
    const char *variant = vet_json_text(result, "variant");
    if (*variant)
        json_object_set_new(vet_json_object_at(summary, "variants"), variant, json_true());
    if (vet_json_is(result, "status", "unchecked"))
        json_object_set_new(summary, "unchecked", json_true());
}

// A new object: for each target, the `variants` that it ran and whether any result is `unchecked`,
// and the same for each of its variants under `by_variant`.
static json_t *summarise_targets(const sweep *of) {
    json_t *targets = json_object();
    VET_EACH (result, of->results) {
        json_t *of_target = vet_json_object_at(targets, vet_json_text(*result, "target"));
        json_t *by_variant = vet_json_object_at(of_target, "by_variant");
        add_to_summary(of_target, *result);
        add_to_summary(vet_json_object_at(by_variant, vet_json_text(*result, "variant")), *result);
    }
    return targets;
}

// A target may take another variant at another size, and is then still one line.
static const char *line_label(const sweep *of, const json_t *targets, const json_t *result) {
    const json_t *summary = json_object_get(targets, vet_json_text(result, "target"));
    if (strstr(vet_json_text(result, "name"), "variant="))
        summary = json_object_get(json_object_get(summary, "by_variant"),
                                  vet_json_text(result, "variant"));
    vet_scoped vet_text variants = {0};
    VET_JSON_MEMBERS (variant, present, json_object_get(summary, "variants"))
        vet_text_add_item(&variants, ", ", "%s", variant);
    return vet_charts_text(of->charts, "%s (%s)%s",
                           vet_chart_target(of->charts, of->source, result),
                           variants.data ? variants.data : "not run",
                           vet_json_flag(summary, "unchecked") ? ", unchecked" : "");
}

// Each gives the y of a result's point, and the ends of its whisker.
typedef vet_chart_point measure(const json_t *result);

static vet_chart_point as_rate(const json_t *result) {
    vet_rate_interval interval = vet_chart_interval(result);
    return (vet_chart_point){
        .y = vet_chart_rate(result), .low = interval.low, .high = interval.high};
}

static vet_chart_point as_rate_beside_time(const json_t *result) {
    vet_chart_point point = as_rate(result);
    point.time_s = vet_json_real(result, "compute_s");
    return point;
}

static vet_chart_point as_time_of_a_unit(const json_t *result) {
    vet_chart_point rate = as_rate(result);
    return (vet_chart_point){.y = 1 / rate.y, .low = 1 / rate.high, .high = 1 / rate.low};
}

static vet_chart_point as_time_with_transfers(const json_t *result) {
    return (vet_chart_point){.y = time_s(result)};
}

static void add_points(const sweep *of, vet_lines *lines, measure *point_of) {
    json_auto_t *targets = summarise_targets(of);
    VET_EACH (result, of->results) {
        vet_chart_line *line = vet_lines_find(lines, line_label(of, targets, *result), *result);
        vet_chart_point point = point_of(*result);
        point.x = x_of(of, *result);
        point.status = vet_json_text(*result, "status");
        point.where = place(of, point.x);
        VET_APPEND(line->points, point);
    }
}

static vet_caption caption_of(const sweep *of, const char *kind, const char *what) {
    const char *name = vet_json_text(of->results.items[0], "case");
    return (vet_caption){kind, vet_charts_text(of->charts, "%s-%s", name, of->key),
                         vet_charts_text(of->charts, "%s: %s by %s", of->title, what, of->key),
                         of->subtitle};
}

static void draw_rates(const sweep *of) {
    vet_lines lines = {caption_of(of, "sweep", "rate"), make_axis(of), {"rate", ""}};
    VET_EACH (result, of->results)
        if (!*lines.y.unit)
            lines.y.unit = vet_json_text(json_object_get(*result, "rate"), "unit");
    add_points(of, &lines, as_rate_beside_time);
    vet_lines_draw(&lines, of->charts);
}

static void draw_crossover(const sweep *of) {
    vet_lines lines = {caption_of(of, "crossover", "time with transfers"),
                       make_axis(of),
                       {"upload + compute + readback", "s"}};
    add_points(of, &lines, as_time_with_transfers);
    add_crossovers(of, &lines);
    vet_lines_draw(&lines, of->charts);
}

// Names the levels of each device's first line in the plot, and lists them under it.
static void add_levels(const sweep *of, const json_t *results, vet_lines *lines,
                       measure *point_of) {
    json_auto_t *named = json_object();
    json_auto_t *by_target = vet_group_by(results, "target");
    VET_JSON_MEMBERS (target, points, by_target) {
        vet_scoped vet_levels levels = vet_levels_find(of->source->document, points);
        vet_scoped char *words = vet_rates_of_levels(&levels);
        const json_t *first = json_array_get(points, 0);
        if (!words || vet_json_increment(named, vet_json_text(first, "device")) > 1)
            continue;
        const char *label = vet_chart_target(of->charts, of->source, first);
        VET_APPEND(lines->notes, vet_charts_text(of->charts, "%s: %s.", label, words));
        VET_EACH (level, levels)
            VET_APPEND(lines->events,
                       (vet_chart_event){sqrt(level->first_bytes * level->last_bytes),
                                         point_of(level->typical).y,
                                         vet_charts_text(of->charts, "%s", level->name)});
    }
}

static void draw_curve(const sweep *of, const json_t *results) {
    const char *name = vet_json_text(of->results.items[0], "case");
    bool latency = vet_same(name, "latency");
    vet_lines lines = {
        {"levels", name, vet_charts_text(of->charts, "%s: the levels of memory", of->title),
         of->subtitle},
        make_axis(of),
        {latency ? "time of a load" : "bandwidth", latency ? "s" : "B/s"},
    };
    measure *point_of = latency ? as_time_of_a_unit : as_rate;
    add_points(of, &lines, point_of);
    add_levels(of, results, &lines, point_of);
    vet_lines_draw(&lines, of->charts);
}

// The case, and those settings of a result's name that the sweep leaves alone.
static const char *title_of(const sweep *of) {
    const char *name = vet_json_text(of->results.items[0], "name");
    const char *swept = vet_charts_text(of->charts, "%s=", of->key);
    const char *title = vet_json_text(of->results.items[0], "case");
    for (const char *at = strchr(name, '['); at; at = strchr(at, ',')) {
        at++;
        if (!vet_starts_with(at, swept) && !vet_starts_with(at, "variant="))
            title = vet_charts_text(of->charts, "%s, %.*s", title, (int)strcspn(at, ",]"), at);
    }
    return title;
}

// Devices of different default sizes are no sweep: one target must have two values.
static bool is_sweep(const sweep *of, const json_t *results) {
    json_auto_t *values = json_object();
    bool found = false;
    VET_JSON_EACH (result, results) {
        const char *target = vet_json_text(result, "target");
        json_t *value = json_object_get(json_object_get(result, "params"), of->key);
        double other = vet_json_real(values, target);
        found |= json_object_get(values, target) &&
                 fabs(other - x_of(of, result)) > 1e-9 * fmax(fabs(other), 1e-20);
        json_object_set(values, target, value);
    }
    return found;
}

static void draw_if_sweep(sweep *of, const json_t *results) {
    bool cpu = false, gpu = false;
    if (!is_sweep(of, results))
        return;
    VET_JSON_EACH (result, results) {
        VET_APPEND(of->results, result);
        cpu |= is_on(of, result, "cpu");
        gpu |= is_on(of, result, "gpu");
    }
    if (!of->results.items)
        return;
    qsort_r((void *)of->results.items, of->results.count, sizeof(void *), by_x, of);
    of->title = title_of(of);
    of->subtitle = vet_charts_text(of->charts, "%s; %s", vet_chart_origin(of->charts, of->source),
                                   vet_chart_devices(of->charts, of->source, results));
    bool curve = vet_is_curve_point(of->results.items[0]) && vet_same(of->key, "working_set");
    if (curve)
        draw_curve(of, results);
    else
        draw_rates(of);
    if (cpu && gpu && !curve)
        draw_crossover(of);
    free((void *)of->results.items);
}

// Files a result under its case and all its parameters but one.
static void add_candidate(json_t *candidates, json_t *result, const char *key) {
    json_auto_t *rest = json_copy(json_object_get(result, "params"));
    json_object_del(rest, key);
    vet_scoped char *others = json_dumps(rest, JSON_COMPACT | JSON_SORT_KEYS);
    vet_scoped char *identity =
        vet_format("%s\n%s\n%s", vet_json_text(result, "case"), key, others);
    json_t *candidate = vet_json_object_at(candidates, identity);
    vet_json_set_text(candidate, "key", key);
    json_array_append(vet_json_array_at(candidate, "results"), result);
}

void vet_chart_sweeps(vet_charts *charts, const vet_inputs_file *source) {
    json_auto_t *cases = vet_group_by(source->latest, "case");
    json_auto_t *candidates = json_object();
    VET_JSON_MEMBERS (name, results, cases) {
        VET_JSON_MEMBERS (key, value, json_object_get(json_array_get(results, 0), "params")) {
            sweep of = {charts, source, key};
            if (!json_is_number(value) || !is_sweep(&of, results))
                continue;
            VET_JSON_EACH (result, results)
                if (vet_is_benchmark(result) && fabs(x_of(&of, result)) < 1e30 &&
                    json_is_number(json_object_get(json_object_get(result, "params"), key)))
                    add_candidate(candidates, result, key);
        }
    }
    VET_JSON_MEMBERS (name, candidate, candidates) {
        sweep of = {charts, source, vet_json_text(candidate, "key")};
        draw_if_sweep(&of, json_object_get(candidate, "results"));
    }
}
