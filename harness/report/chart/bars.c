// The charts that put results side by side: backends, phases, machines, and a comparison.
#include "report/chart/kinds.h"

#include "base/units.h"
#include "report/chart/rows.h"
#include "results/analysis/compare.h"
#include "results/document.h"
#include "results/result.h"

#include <math.h>

static const char *time_in_words(vet_charts *charts, double time_s) {
    return vet_charts_text(charts, "%s", vet_with_micro_sign(vet_label_seconds(time_s)).text);
}

static const char *caveats(vet_charts *charts, const json_t *result) {
    return vet_charts_text(charts, "%s%s%s%s%s",
                           vet_json_flag(result, "unexpected_pass") ? ", unexpected pass" : "",
                           vet_json_is(result, "status", "unchecked") ? ", unchecked" : "",
                           vet_json_flag(result, "throttled") ? ", throttled" : "",
                           vet_json_flag(result, "shared") ? ", shared" : "",
                           vet_json_flag(result, "in_cache") ? ", cached" : "");
}

// A row that has no values yet.
static vet_chart_row labelled_row(vet_charts *charts, const vet_inputs_file *source,
                                  const json_t *result) {
    const char *status = vet_json_text(result, "status");
    vet_chart_row row = {.name = vet_json_text(result, "name"),
                         .label = vet_chart_target(charts, source, result),
                         .verdict = status,
                         .ink = vet_status_ink(status),
                         .target = vet_json_text(result, "target"),
                         .colour = vet_backend_colour(vet_json_text(result, "backend")),
                         .status = status,
                         .phases_s = {NAN, NAN, NAN}};
    row.value = row.low = row.high = row.limit = NAN;
    if (*vet_json_text(result, "variant"))
        row.label = vet_charts_text(charts, "%s (%s)", row.label, vet_json_text(result, "variant"));
    if (vet_json_flag(result, "expected"))
        row.verdict = vet_charts_text(charts, "%s, as expected", row.status);
    return row;
}

// The first rate decides the chart's unit.
static vet_chart_row rate_row(vet_rows *rows, vet_charts *charts, const vet_inputs_file *source,
                              const json_t *result) {
    vet_chart_row row = labelled_row(charts, source, result);
    double compute_s = vet_json_real(result, "compute_s");
    double rate = vet_chart_rate(result);
    const char *unit = vet_json_text(json_object_get(result, "rate"), "unit");
    if (compute_s == 0)
        return row;
    if (vet_json_flag(result, "unexpected_pass"))
        row.ink = VET_INK_BAD;
    if (!*rows->axis.unit && !isnan(rate))
        rows->axis.unit = unit;
    const char *words = "no rate";
    if (!isnan(rate))
        words = vet_charts_text(charts, "%s%s", vet_label_rate(rate, "").text, unit);
    if (!isnan(rate) && vet_same(unit, rows->axis.unit)) {
        vet_rate_interval interval = vet_chart_interval(result);
        row.value = rate;
        row.low = interval.low;
        row.high = interval.high;
        row.limit = vet_chart_limit(source, result);
    }
    row.verdict = vet_charts_text(charts, "%s, %s%s", words, time_in_words(charts, compute_s),
                                  caveats(charts, result));
    return row;
}

static vet_rows rate_rows(vet_caption caption) {
    return (vet_rows){
        caption,
        {"rate; longer is faster", ""},
        .interval_note = VET_INTERVAL_NOTE,
        .groups_note = "The groups differ in size or settings, as their headings say.",
    };
}

static void draw_rates(vet_rows *rows, vet_charts *charts) {
    double least = NAN, most = NAN;
    VET_EACH (row, rows->rows) {
        least = fmin(least, row->limit);
        most = fmax(most, row->limit);
    }
    rows->limit_note = "Upright lines: the device's limit.";
    if (least == most)
        rows->limit_note = vet_charts_text(charts, "Upright line: the device's limit, %s%s.",
                                           vet_label_rate(most, "").text, rows->axis.unit);
    vet_rows_draw(rows, charts);
}

// A new object: for each case, an array of its benchmarks in which equal names are together.
static json_t *benchmarks_by_case(const json_t *results) {
    json_auto_t *names = vet_group_by(results, "name");
    json_t *cases = json_object();
    VET_JSON_MEMBERS (name, members, names)
        VET_JSON_EACH (result, members)
            if (vet_is_benchmark(result))
                json_array_append(vet_json_array_at(cases, vet_json_text(result, "case")), result);
    return cases;
}

static vet_caption case_caption(vet_charts *charts, const vet_inputs_file *source, const char *kind,
                                const char *what, const json_t *results) {
    const char *name = vet_json_text(json_array_get(results, 0), "case");
    return (vet_caption){kind, name, vet_charts_text(charts, "%s: %s", name, what),
                         vet_charts_text(charts, "%s; %s", vet_chart_origin(charts, source),
                                         vet_chart_devices(charts, source, results))};
}

void vet_chart_backends(vet_charts *charts, const vet_inputs_file *source) {
    json_auto_t *cases = benchmarks_by_case(source->latest);
    VET_JSON_MEMBERS (name, results, cases) {
        vet_rows rows = rate_rows(
            case_caption(charts, source, "backends", "rate and compute time by backend", results));
        VET_JSON_EACH (result, results)
            VET_APPEND(rows.rows, rate_row(&rows, charts, source, result));
        draw_rates(&rows, charts);
    }
}

static vet_chart_row phases_row(vet_charts *charts, const vet_inputs_file *source,
                                const json_t *result) {
    static const char *const keys[] = {"setup_s", "compute_s", "readback_s"};
    vet_chart_row row = labelled_row(charts, source, result);
    if (!json_object_get(result, "compute_s"))
        return row;
    row.verdict = "";
    for (size_t i = 0; i < VET_COUNT(keys); i++) {
        double time_s = vet_json_real(result, keys[i]);
        row.phases_s[i] = time_s > 0 ? time_s : NAN;
        row.verdict = vet_charts_text(charts, "%s%s%s", row.verdict, i ? ", " : "",
                                      time_s > 0 ? time_in_words(charts, time_s) : "none");
    }
    if (vet_same(row.status, "unchecked"))
        row.verdict = vet_charts_text(charts, "%s, unchecked", row.verdict);
    return row;
}

void vet_chart_phases(vet_charts *charts, const vet_inputs_file *source) {
    json_auto_t *cases = benchmarks_by_case(source->latest);
    VET_JSON_MEMBERS (name, results, cases) {
        vet_rows rows = {
            case_caption(charts, source, "phases", "setup, compute and readback", results),
            {"time", "s", .logarithmic = true},
            .groups_note = "The groups differ in size or settings, so their times are of different "
                           "work.",
        };
        VET_JSON_EACH (result, results)
            VET_APPEND(rows.rows, phases_row(charts, source, result));
        vet_rows_draw(&rows, charts);
    }
}

// Paul Tol's bright colours, one for each file that is drawn side by side.
static unsigned colour_of_file(const vet_inputs *sources, const vet_inputs_file *source) {
    static const unsigned colours[VET_MAX_SIDE_BY_SIDE] = {0x4477aa, 0xccbb44, 0xaa3377,
                                                           0x66ccee, 0x228833, 0xee6677};
    size_t before = 0;
    for (const vet_inputs_file *other = sources->files.items; other < source; other++)
        before += other->side_by_side;
    return colours[before];
}

// `entries` are the results of one case, each with the index of its `file` added.
static void draw_machines(vet_charts *charts, const vet_inputs *sources, const char *of,
                          const json_t *entries) {
    const char *subtitle = "";
    size_t files = 0;
    VET_EACH (source, sources->files) {
        json_auto_t *results = json_array();
        VET_JSON_EACH (entry, entries)
            if (vet_chart_file_of(sources, entry) == source)
                json_array_append(results, entry);
        if (json_array_size(results) > 0)
            subtitle = vet_charts_text(charts, "%s%s%s: %s.", subtitle, files++ ? " " : "",
                                       source->title, vet_chart_devices(charts, source, results));
    }
    if (files < 2)
        return;
    vet_rows rows = rate_rows((vet_caption){
        "machines", of, vet_charts_text(charts, "%s: machines and labels", of), subtitle});
    json_auto_t *names = vet_group_by(entries, "name");
    VET_JSON_MEMBERS (name, of_name, names) {
        json_auto_t *backends = vet_group_by(of_name, "backend");
        VET_JSON_MEMBERS (backend, of_backend, backends) {
            VET_JSON_EACH (entry, of_backend) {
                const vet_inputs_file *source = vet_chart_file_of(sources, entry);
                vet_chart_row row = rate_row(&rows, charts, source, entry);
                row.label = vet_charts_text(charts, "%s: %s", source->title, row.label);
                row.colour = colour_of_file(sources, source);
                VET_APPEND(rows.rows, row);
            }
        }
    }
    draw_rates(&rows, charts);
}

void vet_chart_machines(vet_charts *charts, const vet_inputs *sources) {
    json_auto_t *cases = json_object();
    VET_EACH (source, sources->files) {
        VET_JSON_EACH (result, source->results) {
            if (!source->side_by_side || !vet_is_benchmark(result))
                continue;
            json_t *entry = json_copy(result);
            vet_json_set_real(entry, "file", (double)source->index);
            json_array_append_new(vet_json_array_at(cases, vet_json_text(result, "case")), entry);
        }
    }
    VET_JSON_MEMBERS (name, entries, cases)
        draw_machines(charts, sources, name, entries);
}

// The indices of the results of the two files that are compared.
typedef struct {
    const json_t *base, *new;
} compared;

static void add_change(vet_rows *rows, vet_charts *charts, const vet_inputs *sources,
                       compared results, const json_t *entry) {
    const json_t *new = vet_results_lookup(results.new, entry);
    const char *base_target = vet_json_text(entry, "base_target");
    json_auto_t *like = json_pack("{s:s, s:s}", "name", vet_json_text(entry, "name"), "target",
                                  *base_target ? base_target : vet_json_text(entry, "target"));
    const json_t *base = vet_results_lookup(results.base, like);
    const json_t *result = new ? new : base;
    if (!vet_is_benchmark(result))
        return;
    vet_chart_row row = labelled_row(charts, new ? sources->new : sources->base, result);
    const char *verdict = vet_json_text(entry, "verdict");
    row.value = vet_number_or_nan(entry, "ratio");
    row.low = vet_number_or_nan(entry, "ratio_low");
    row.high = vet_number_or_nan(entry, "ratio_high");
    row.limit = isnan(row.value) ? NAN : 1;
    row.ink = vet_same(verdict, "same") || vet_same(verdict, "faster") ? VET_INK : VET_INK_DOUBTFUL;
    if (vet_comparison_is_regression(entry) || vet_same(verdict, "failing"))
        row.ink = VET_INK_BAD;
    if (!isnan(row.value)) {
        verdict = vet_charts_text(charts, "%.*f×, %s", row.value < 0.1 ? 4 : 2, row.value, verdict);
        if (vet_json_is(entry, "evidence", "processor_time"))
            verdict = vet_charts_text(charts, "%s by processor time", verdict);
        if (vet_json_is(base, "status", "unchecked"))
            row.status = "unchecked";
        if (!vet_same_text(base, new, "variant"))
            verdict =
                vet_charts_text(charts, "%s, was %s", verdict, vet_json_text(base, "variant"));
    }
    bool says_status = !new || vet_same(row.status, "pass") || vet_starts_with(verdict, row.status);
    row.verdict = says_status ? verdict : vet_charts_text(charts, "%s: %s", verdict, row.status);
    VET_APPEND(rows->rows, row);
}

void vet_chart_comparison(vet_charts *charts, const vet_inputs *sources) {
    if (!sources->comparison)
        return;
    vet_rows rows = {
        {"compare", "", "Compute time against the baseline",
         vet_charts_text(charts, "Baseline: %s. New: %s.", vet_chart_origin(charts, sources->base),
                         vet_chart_origin(charts, sources->new))},
        {"new time over the baseline's; shorter is faster", ""},
        .interval_note = "Whiskers: the 95% interval.",
        .limit_note = "Upright line: the baseline.",
    };
    json_auto_t *base = vet_results_index(sources->base->results);
    json_auto_t *new = vet_results_index(sources->new->results);
    json_auto_t *names = vet_group_by(json_object_get(sources->comparison, "results"), "name");
    VET_JSON_MEMBERS (name, entries, names)
        VET_JSON_EACH (entry, entries)
            if (vet_json_flag(entry, "gates") && !vet_is_on_one_side(entry))
                add_change(&rows, charts, sources, (compared){base, new}, entry);
    vet_rows_draw(&rows, charts);
}
