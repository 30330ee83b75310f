// The comparison with a baseline, and the history, as tables.
#include "report/html/sections.h"

#include "results/analysis/change_points.h"
#include "results/analysis/compare.h"
#include "results/analysis/differences.h"

#include <math.h>

enum { MOST_SHOWN = 16, MOST_DIFFERENCES = 4 }; // before the rest is folded

// A result without a ratio broke or vanished, which is worse than any slowdown.
static double severity(const json_t *entry) {
    return json_object_get(entry, "ratio") ? vet_json_real(entry, "ratio") : INFINITY;
}

static int worst_first(const void *a, const void *b) {
    return VET_ORDER(severity(*(void *const *)b), severity(*(void *const *)a));
}

bool vet_page_compares_one_machine(const vet_inputs *sources) {
    return vet_json_is(sources->comparison, "match", "id");
}

json_t *vet_page_regressions(const vet_inputs *sources) {
    vet_scoped VET_LIST(void *) found = {0};
    VET_JSON_EACH (entry, json_object_get(sources->comparison, "results"))
        if (vet_page_compares_one_machine(sources) && vet_comparison_is_regression(entry))
            VET_APPEND(found, entry);
    if (found.items)
        qsort((void *)found.items, found.count, sizeof(void *), worst_first);
    json_t *regressions = json_array();
    VET_EACH (entry, found)
        json_array_append(regressions, *entry);
    return regressions;
}

static void add_differences(vet_text *out, const json_t *differences) {
    VET_JSON_EACH (difference, differences) {
        vet_scoped char *line = vet_difference_describe(difference);
        vet_html(out, "<p class=note>%s%s</p>",
                 vet_json_flag(difference, "nearby") ? "nearby, " : "", line);
    }
}

static void add_interval(vet_text *out, const json_t *entry) {
    double low = 100 * (vet_number_or_nan(entry, "ratio_low") - 1);
    double high = 100 * (vet_number_or_nan(entry, "ratio_high") - 1);
    char words[64];
    VET_SET(words, "%+.1f to %+.1f%%", low, high);
    vet_html_number(out, low, words);
}

static void add_entry(vet_text *out, const json_t *entry) {
    const char *verdict = vet_json_text(entry, "verdict");
    const char *tone = vet_same(verdict, "same") ? "quiet" : "doubtful";
    if (vet_comparison_is_regression(entry))
        tone = "bad";
    else if (vet_is_improvement(entry))
        tone = "good";
    vet_html(out, "<tr><td>%s<td>%s<td class=\"status %s\">%s", vet_json_text(entry, "name"),
             vet_json_text(entry, "target"), tone, verdict);
    vet_html_seconds(out, entry, "base_s");
    vet_html_seconds(out, entry, "new_s");
    vet_html_percent(
        out, json_object_get(entry, "ratio") ? 100 * (vet_json_real(entry, "ratio") - 1) : NAN);
    add_interval(out, entry);
    vet_html(out, "<td class=remarks>%s%s%s</tr>\n",
             vet_json_flag(entry, "unchecked") ? "Unchecked. " : "",
             vet_json_flag(entry, "by_host_clock") ? "Both by the host clock. " : "",
             vet_json_text(entry, "reason"));
}

static void add_entries(vet_text *out, const json_t *entries) {
    vet_html_table(out, "name|target|verdict|>baseline|>new|>change|>95% interval|remarks");
    VET_JSON_EACH (entry, entries)
        add_entry(out, entry);
    vet_html_table_end(out);
}

// The regressions and the improvements are shown, and all that was compared is folded under them.
static void add_tables(vet_text *out, const vet_inputs *sources, const json_t *compared) {
    json_auto_t *changed = vet_page_regressions(sources);
    VET_JSON_EACH (entry, compared) {
        bool slower_machine =
            !vet_page_compares_one_machine(sources) && vet_comparison_is_regression(entry);
        if (vet_is_improvement(entry) || slower_machine)
            json_array_append(changed, entry);
    }
    while (json_array_size(changed) > MOST_SHOWN)
        json_array_remove(changed, json_array_size(changed) - 1);
    if (json_array_size(changed) > 0)
        add_entries(out, changed);
    size_t count = json_array_size(compared);
    if (count == json_array_size(changed))
        return;
    vet_scoped vet_text all = {0};
    add_entries(&all, compared);
    vet_html_fold(out, &all, "The %zu compared result%s", count, vet_plural(count));
}

static void add_side(vet_text *out, const char *side, const vet_inputs_file *file) {
    json_auto_t *name = vet_json_string(basename(file->path));
    vet_html(out, "<dt>%s<dd>%s (%s%s%s), ", side, json_string_value(name), file->machine,
             *file->label ? ", " : "", file->label);
    vet_html_day(out, file->started);
}

void vet_page_comparison(vet_text *out, const vet_inputs *sources) {
    if (!sources->comparison)
        return;
    vet_html(out, "<dl>");
    add_side(out, "Baseline", sources->base);
    add_side(out, "New", sources->new);
    vet_html(out, "</dl>\n");
    VET_JSON_EACH (advice, json_object_get(sources->comparison, "advice"))
        vet_html(out, "<p class=note>%s</p>\n", json_string_value(advice));
    size_t still_passing = 0;
    size_t one_sided = 0;
    json_auto_t *compared = json_array();
    VET_JSON_EACH (entry, json_object_get(sources->comparison, "results")) {
        if (vet_json_is(entry, "verdict", "same") && !json_object_get(entry, "phase"))
            still_passing++;
        else if (vet_is_on_one_side(entry))
            one_sided++;
        else if (vet_json_flag(entry, "gates"))
            json_array_append(compared, entry);
    }
    if (one_sided > 0)
        vet_html(out, "<p class=note>Results that only one of the runs was asked for: %s.</p>\n",
                 vet_html_count(one_sided).text);
    if (still_passing > 0)
        vet_html(out, "<p class=note>Conformance results that pass in both: %s.</p>\n",
                 vet_html_count(still_passing).text);
    add_tables(out, sources, compared);
    const json_t *differences = json_object_get(sources->comparison, "differences");
    vet_scoped vet_text list = {0};
    add_differences(&list, differences);
    if (json_array_size(differences) > MOST_DIFFERENCES)
        vet_html_fold(out, &list, "%zu differences between the two setups",
                      json_array_size(differences));
    else if (list.data)
        vet_text_add(out, "<h4>What differs between the two setups</h4>%s", list.data);
}

static void add_change(vet_text *out, const json_t *change) {
    const json_t *after = json_object_get(change, "after");
    const char *label = vet_json_text(after, "label");
    vet_html(out, "<tr><td>%s<td>%s<td>%s", vet_json_text(change, "name"),
             vet_json_text(change, "target"), vet_json_text(change, "machine"));
    vet_html_seconds(out, json_object_get(change, "before"), "level");
    vet_html_seconds(out, after, "level");
    vet_html_percent(out, vet_json_real(change, "change_percent"));
    vet_html(out, "<td class=remarks>%s%s%s", label, *label ? ", " : "",
             vet_json_text(after, "started"));
    add_differences(out, json_object_get(change, "differences"));
    vet_html(out, "\n");
}

size_t vet_page_count_judged_series(const vet_inputs *sources) {
    size_t count = 0;
    VET_JSON_EACH (series, json_object_get(sources->history, "series"))
        count += vet_json_real(series, "points") >= 2 * VET_SHORTEST_LEVEL;
    return count;
}

void vet_page_history(vet_text *out, const vet_inputs *sources) {
    const json_t *changes = json_object_get(sources->history, "changes");
    size_t judged = vet_page_count_judged_series(sources);
    if (judged == 0)
        return;
    size_t too_short = json_array_size(json_object_get(sources->history, "series")) - judged;
    vet_text_add(out, "<p class=caption>Compute time has %zu lasting change%s in %zu series.",
                 json_array_size(changes), vet_plural(json_array_size(changes)), judged);
    if (too_short > 0)
        vet_text_add(out, " Another %zu have under %d points, too few to judge.", too_short,
                     2 * VET_SHORTEST_LEVEL);
    vet_html(out, "</p>\n");
    if (json_array_size(changes) == 0)
        return;
    vet_html_table(out, "name|target|machine|>before|>after|>change|from");
    VET_JSON_EACH (change, changes)
        add_change(out, change);
    vet_html_table_end(out);
}
