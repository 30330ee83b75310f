// What the verdict rests on: a line for each kind of work that was done, with its counts.
#include "report/html/sections.h"

#include "results/analysis/outliers.h"

static void open_line(vet_text *out, const char *section, const char *title) {
    vet_html(out, "<dt><a href=\"#%s\">%s</a><dd>", section, title);
}

// `section` is NULL for a kind that has none.
static void add_results(vet_text *out, const vet_inputs *sources, vet_page_kind kind,
                        const char *section, const char *title) {
    vet_page_counts counts = {0};
    size_t targets = 0;
    VET_EACH (machine, sources->machines) {
        json_auto_t *results = vet_page_results(machine, kind);
        json_auto_t *by_target = vet_group_by(results, "target");
        vet_page_count(&counts, results);
        targets += json_object_size(by_target);
    }
    if (targets == 0)
        return;
    if (section && !sources->fleet) // whose sections leave out most machines
        open_line(out, section, title);
    else
        vet_html(out, "<dt>%s<dd>", title);
    vet_page_add_counts(out, counts);
    vet_text_add(out, ", on %zu target%s\n", targets, vet_plural(targets));
}

static void add_health(vet_text *out, const vet_inputs *sources) {
    json_auto_t *cards = vet_page_cards(sources);
    vet_page_counts counts = {0};
    size_t not_made = 0;
    VET_JSON_EACH (card, cards) {
        VET_JSON_EACH (check, json_object_get(card, "checks")) {
            counts.passed += vet_json_is(check, "status", "pass");
            counts.failed += vet_json_is(check, "status", "fail");
            not_made += vet_json_is(check, "status", "unchecked");
        }
    }
    if (json_array_size(cards) == 0)
        return;
    open_line(out, "health", "Health checks");
    vet_page_add_counts(out, counts);
    if (not_made > 0)
        vet_text_add(out, "%s%zu could not be made", counts.passed + counts.failed ? ", " : "",
                     not_made);
}

static double count_programs(const vet_inputs *sources, const char *outcome) {
    double count = 0;
    VET_EACH (file, sources->files)
        if (vet_inputs_is_current(file))
            VET_JSON_EACH (search, json_object_get(file->document, "fuzz"))
                count += vet_json_real(search, outcome);
    return count;
}

static void add_fuzzing(vet_text *out, const vet_inputs *sources) {
    double passed = count_programs(sources, "passed");
    double failed = count_programs(sources, "failed");
    if (passed + failed > 0)
        vet_text_add(out, "<dt>Fuzzing<dd>%.0f of %.0f generated programs failed\n", failed,
                     passed + failed);
    else
        add_results(out, sources, VET_OF_FUZZING, NULL, "Fuzzing");
}

// Adds "2 slower, 27 the same" for entries of the comparison.
static void add_verdicts(vet_text *out, const json_t *entries) {
    static const char *const verdicts[][2] = {
        {"slower", "slower"},
        {"broken", "newly failing"},
        {"vanished", "no longer run"},
        {"faster", "faster"},
        {"fixed", "fixed"},
        {"same", "the same"},
        {"failing", "failing as before or as expected"},
        {"undecided", "could not be judged"},
    };
    const char *separator = "";
    for (size_t i = 0; i < VET_COUNT(verdicts); i++) {
        json_auto_t *with = vet_json_filter(entries, "verdict", verdicts[i][0]);
        if (json_array_size(with) == 0)
            continue;
        vet_html(out, "%s%s %s", separator, vet_html_count(json_array_size(with)).text,
                 verdicts[i][1]);
        separator = ", ";
    }
}

static void add_comparison(vet_text *out, const vet_inputs *sources) {
    if (!sources->comparison)
        return;
    json_auto_t *times = json_array();
    json_auto_t *statuses = json_array();
    VET_JSON_EACH (entry, json_object_get(sources->comparison, "results"))
        if (vet_json_flag(entry, "gates") && !vet_is_on_one_side(entry) &&
            !vet_json_is(entry, "verdict", "skipped"))
            json_array_append(json_object_get(entry, "phase") ? times : statuses, entry);
    bool one_machine = vet_page_compares_one_machine(sources);
    open_line(out, "comparison", one_machine ? "Baseline" : "Other machine");
    vet_html(out, "%s", json_array_size(times) > 0 ? "Compute times: " : "No time was compared");
    add_verdicts(out, times);
    vet_html(out, "%s", json_array_size(statuses) > 0 ? ". Statuses: " : "");
    add_verdicts(out, statuses);
}

static void add_history(vet_text *out, const vet_inputs *sources) {
    size_t series = vet_page_count_judged_series(sources);
    size_t changes = json_array_size(json_object_get(sources->history, "changes"));
    if (series == 0)
        return;
    open_line(out, "history", "History");
    vet_text_add(out, "%zu lasting change%s in %zu series of times\n", changes, vet_plural(changes),
                 series);
}

static void add_fleet(vet_text *out, const vet_inputs *sources) {
    if (!sources->fleet)
        return;
    double compared = 0;
    VET_JSON_EACH (group, json_object_get(sources->fleet, "groups"))
        compared += vet_json_real(group, "devices_compared");
    vet_scoped char *headline = vet_outliers_headline(sources->fleet);
    open_line(out, "fleet", "Fleet");
    vet_html(out, "%s%s\n", headline, compared > 0 ? "" : "; no speed was compared");
}

void vet_page_evidence(vet_text *out, const vet_inputs *sources) {
    vet_html(out, "<dl>");
    add_health(out, sources);
    add_results(out, sources, VET_OF_STRESS, NULL, "Burn-in");
    add_results(out, sources, VET_OF_BENCHMARKS, "benchmarks", "Benchmarks");
    add_results(out, sources, VET_OF_CONFORMANCE, "conformance", "Conformance");
    add_fuzzing(out, sources);
    add_comparison(out, sources);
    add_history(out, sources);
    add_fleet(out, sources);
    size_t unread = json_array_size(sources->skipped);
    if (unread > 0) {
        open_line(out, "files", "Files");
        vet_text_add(out, "%zu could not be read\n", unread);
    }
    vet_html(out, "</dl>\n");
}
