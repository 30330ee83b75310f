// Every benchmark result, in tables that are folded by case.
#include "report/html/sections.h"

#include "report/chart/chart.h"
#include "report/text/rates.h"

#include <math.h>

enum { MOST_UNFOLDED = 16 }; // results of a machine

void vet_page_add_rate(vet_text *out, const json_t *result) {
    vet_label label = vet_with_micro_sign(vet_rates_label(result));
    json_auto_t *words = vet_json_string(label.text); // the unit may be cut inside a letter
    if (vet_json_flag(result, "shared"))
        vet_html(out, VET_PAGE_SHARED_MARK);
    vet_html(out, "%s", json_string_value(words));
}

void vet_page_add_bar(vet_text *out, const json_t *result, double most) {
    double percent = 100 * vet_chart_rate(result) / most;
    if (vet_json_is(result, "status", "pass") && percent > 0)
        vet_text_add(out, "<i style=\"width:%.1f%%;background:#%06x\"></i>", percent,
                     vet_backend_colour(vet_json_text(result, "backend")));
}

const json_t *vet_page_fastest(const json_t *results) {
    const json_t *best = NULL;
    VET_JSON_EACH (result, results)
        if (vet_json_is(result, "status", "pass") &&
            vet_chart_rate(result) > fmax(0, vet_chart_rate(best)))
            best = result;
    return best;
}

static void add_status(vet_text *out, const vet_inputs_file *machine, const json_t *result) {
    const char *status = vet_page_status(result);
    vet_html(out, "<td class=\"status %s\">", vet_page_tone(result));
    if (vet_page_has_failure_entry(result))
        vet_html(out, "<a href=\"#%s\">%s</a>", vet_page_failure_id(machine, result).text, status);
    else
        vet_html(out, "%s", status);
    vet_html(out, "%s%s", vet_json_flag(result, "expected") ? ", expected" : "",
             vet_json_flag(result, "flaky") ? ", flaky" : "");
}

static void add_remarks(vet_text *out, const json_t *result) {
    static const char *const flags[][2] = {
        {"throttled", "The device was throttled."},
        {"shared", "Other processes used the device."},
        {"in_cache", "The data fits the caches."},
        {"above_limit", "Above the device's stated limit."},
    };
    vet_html(out, "<td class=remarks>");
    for (size_t i = 0; i < VET_COUNT(flags); i++)
        if (vet_json_flag(result, flags[i][0]))
            vet_html(out, "%s ", flags[i][1]);
    if (*vet_json_text(result, "reduced_size"))
        vet_html(out, "The largest size that fits is %s. ", vet_json_text(result, "reduced_size"));
    if (vet_json_real(result, "reduced_group") > 0) {
        vet_scoped char *most = vet_format("%.0f", vet_json_real(result, "reduced_group"));
        vet_html(out, "A kernel limits workgroups to %s invocations. ", most);
    }
    if (*vet_json_text(result, "timer_reason"))
        vet_html(out, "By the host clock: %s. ", vet_json_text(result, "timer_reason"));
    if (*vet_rates_error_label(result).text)
        vet_html(out, "The largest error is %s. ", vet_rates_error_label(result).text);
    if (!vet_page_is_failure(result))
        vet_html(out, "%s", vet_json_text(result, "reason"));
}

static void add_rate_cell(vet_text *out, const json_t *result, double most) {
    double rate = vet_chart_rate(result);
    if (isnan(rate)) {
        vet_html(out, "<td>");
        return;
    }
    vet_html(out, "<td class=\"number rate\" data-value=\"%s\">", vet_label_exact(rate).text);
    vet_page_add_rate(out, result);
    vet_html(out, "<span class=track>");
    vet_page_add_bar(out, result, most);
    vet_html(out, "</span>");
}

static void add_benchmark(vet_text *out, const vet_inputs_file *machine, const json_t *result,
                          double most) {
    const json_t *timed = json_object_get(result, "compute_s") ? result : NULL;
    vet_html(out, "<tr><td>%s", vet_json_text(result, "target"));
    add_status(out, machine, result);
    vet_html_seconds(out, timed, "compute_s");
    add_rate_cell(out, result, most);
    double share = vet_chart_rate(result) / vet_chart_limit(machine, result);
    char percent[32];
    VET_SET(percent, "%.0f%%", 100 * share);
    vet_html_number(out, share, percent);
    vet_html(out, "<td>%s", vet_json_text(result, "variant"));
    vet_html_seconds(out, timed, "setup_s");
    vet_html_seconds(out, timed, "readback_s");
    add_remarks(out, result);
    vet_html(out, "</tr>\n");
}

// Those settings in a result's name that are words, such as type=f16.
static void add_choices(vet_text *out, const json_t *result) {
    VET_JSON_MEMBERS (key, value, json_object_get(result, "params")) {
        if (!json_is_string(value))
            continue;
        vet_scoped char *setting = vet_format("%s=%s", key, json_string_value(value));
        if (strstr(vet_json_text(result, "name"), setting))
            vet_html(out, " <span class=note>%s</span>", setting);
    }
}

static void add_summary(vet_text *out, const vet_inputs_file *machine, const char *name,
                        const json_t *results) {
    vet_page_counts counts = {0};
    vet_page_count(&counts, results);
    vet_html(out, "<summary><b>%s</b> <span>", name);
    vet_page_add_counts(out, counts);
    vet_html(out, "</span>");
    const json_t *best = vet_page_fastest(results);
    if (best) {
        vet_html(out, " <span>at best <b>");
        vet_page_add_rate(out, best);
        vet_html(out, "</b>, on ");
        vet_page_add_target(out, machine, best);
        add_choices(out, best);
        vet_html(out, "</span>");
    }
    vet_html(out, "</summary>\n");
}

// A table for each name, so that a column never holds the times of different work.
static void add_tables(vet_text *out, const vet_inputs_file *machine, const json_t *results) {
    json_auto_t *names = vet_group_by(results, "name");
    VET_JSON_MEMBERS (name, members, names) {
        vet_html(out, "<h4>%s</h4>\n", name);
        vet_html_table(out,
                       "target|status|>compute|>rate|>of limit|variant|>setup|>readback|remarks");
        double most = vet_chart_rate(vet_page_fastest(members));
        VET_JSON_EACH (result, members)
            add_benchmark(out, machine, result, most);
        vet_html_table_end(out);
    }
}

void vet_page_benchmarks(vet_text *out, const vet_inputs *sources) {
    VET_EACH (machine, sources->machines) {
        json_auto_t *results = vet_page_results(machine, VET_OF_BENCHMARKS);
        if (machine->brief || json_array_size(results) == 0)
            continue;
        if (!out->data)
            vet_html(out, "<p class=caption>A result passes if its answer matches the reference. "
                          "A wrong answer gets no time.</p>\n");
        vet_page_add_machine_heading(out, sources, machine);
        bool unfolded = sources->machines.count == 1 && json_array_size(results) <= MOST_UNFOLDED;
        json_auto_t *cases = vet_group_by(results, "case");
        VET_JSON_MEMBERS (name, of_case, cases) {
            vet_html(out, "<details%s>", unfolded ? " open" : "");
            add_summary(out, machine, name, of_case);
            add_tables(out, machine, of_case);
            vet_html(out, "</details>\n");
        }
    }
}
