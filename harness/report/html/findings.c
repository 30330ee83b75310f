// The first lines on what failed, got slower or stands out, each with a link to its detail.
#include "report/html/sections.h"

enum { MOST_LISTED = 4 }; // of one kind

// The lines on one subject, of which only the first few are shown.
typedef struct {
    vet_text *out;
    const char *section; // that has all of them, or NULL
    size_t count;
} findings;

// Opens a line, unless there are enough.
static bool add_finding(findings *list) {
    if (list->count++ >= MOST_LISTED)
        return false;
    vet_html(list->out, "<li>");
    return true;
}

static void close_findings(const findings *list) {
    if (list->count <= MOST_LISTED)
        return;
    vet_label more = vet_html_count(list->count - MOST_LISTED);
    if (list->section)
        vet_html(list->out, "<li class=more><a href=\"#%s\">and %s more</a>\n", list->section,
                 more.text);
    else
        vet_html(list->out, "<li class=more>and %s more\n", more.text);
}

// A line starts with the case of a name, as a link, and ends with its settings.
static void add_case(vet_text *out, const char *id, const char *name) {
    vet_scoped char *stem = vet_format("%.*s", (int)strcspn(name, "["), name);
    vet_html(out, "<a href=\"#%s\">%s</a>: ", id, stem);
}

static void add_settings(vet_text *out, const char *name) {
    const char *settings = strchr(name, '[');
    if (settings)
        vet_html(out, " <span class=note>%s</span>", settings);
}

static void list_failed_checks(vet_text *out, const vet_inputs *sources) {
    findings list = {out, "health"};
    json_auto_t *cards = vet_page_cards(sources);
    VET_JSON_EACH (card, cards) {
        VET_JSON_EACH (check, json_object_get(card, "checks")) {
            if (!vet_json_is(check, "status", "fail") || !add_finding(&list))
                continue;
            vet_html(out, "<a href=\"#health\">%s</a>", vet_json_text(check, "name"));
            if (json_array_size(cards) > 1)
                vet_html(out, " on %s of %s", vet_json_text(card, "device"),
                         vet_json_text(card, "machine"));
            vet_html(out, ": %s <span class=quiet>(expected %s)</span>\n",
                     vet_json_text(check, "measured"), vet_json_text(check, "expected"));
        }
    }
    close_findings(&list);
}

static void list_failures(vet_text *out, const vet_inputs *sources) {
    findings list = {out, "failures"};
    VET_EACH (machine, sources->machines) {
        json_auto_t *failures = vet_page_failures_of(machine, false);
        VET_JSON_MEMBERS (name, results, failures) {
            if (!add_finding(&list))
                continue;
            add_case(out, vet_page_failure_id(machine, json_array_get(results, 0)).text, name);
            vet_page_add_outcomes(out, machine, results);
            if (sources->machines.count > 1)
                vet_html(out, " of %s", machine->title);
            add_settings(out, name);
        }
    }
    close_findings(&list);
}

// A result that broke is among the failures already.
static void list_regressions(vet_text *out, const vet_inputs *sources) {
    findings list = {out, "comparison"};
    json_auto_t *regressions = vet_page_regressions(sources);
    VET_JSON_EACH (entry, regressions) {
        if (vet_json_is(entry, "verdict", "broken") || !add_finding(&list))
            continue;
        add_case(out, "comparison", vet_json_text(entry, "name"));
        if (vet_json_is(entry, "verdict", "slower"))
            vet_text_add(out, "%.0f%% slower on ", 100 * (vet_json_real(entry, "ratio") - 1));
        else
            vet_html(out, "no longer runs on ");
        vet_page_add_target(out, sources->new, entry);
        add_settings(out, vet_json_text(entry, "name"));
    }
    close_findings(&list);
}

static void list_lasting_slowdowns(vet_text *out, const vet_inputs *sources) {
    findings list = {out, "history"};
    VET_JSON_EACH (change, json_object_get(sources->history, "changes")) {
        double percent = vet_json_real(change, "change_percent");
        if (percent <= 0 || !add_finding(&list))
            continue;
        const char *started = vet_json_text(json_object_get(change, "after"), "started");
        add_case(out, "history", vet_json_text(change, "name"));
        vet_text_add(out, "became %.0f%% slower on ", percent);
        vet_html(out, "%s, with the run of ", vet_json_text(change, "target"));
        vet_html_day(out, started);
        add_settings(out, vet_json_text(change, "name"));
    }
    close_findings(&list);
}

static void list_outliers(vet_text *out, const vet_inputs *sources) {
    findings list = {out, "fleet"};
    VET_JSON_EACH (outlier, json_object_get(sources->fleet, "outliers"))
        if (add_finding(&list))
            vet_html(out, "<a href=\"#fleet\">%s</a>: %s\n", vet_json_text(outlier, "machine"),
                     vet_json_text(outlier, "reason"));
    close_findings(&list);
}

static void list_warnings(vet_text *out, const vet_inputs *sources) {
    findings list = {out};
    json_auto_t *warnings = vet_page_warnings(sources);
    VET_JSON_MEMBERS (warning, unused, warnings)
        if (add_finding(&list))
            vet_html(out, "%s\n", warning);
    close_findings(&list);
}

static void add_known_faults(vet_text *out, const vet_inputs *sources) {
    size_t tests = 0;
    vet_page_counts counts = {0};
    VET_EACH (machine, sources->machines) {
        json_auto_t *faults = vet_page_failures_of(machine, true);
        tests += json_object_size(faults);
        vet_page_count(&counts, machine->latest);
    }
    if (tests > 0)
        vet_text_add(out,
                     "<li><a href=\"#known\">Known faults</a> made %zu test%s fail on some target, "
                     "as expected%s\n",
                     tests, vet_plural(tests), counts.failed ? "" : "; no other failed");
}

void vet_page_findings(vet_text *out, const vet_inputs *sources) {
    vet_html(out, "<ul>");
    list_failed_checks(out, sources);
    list_failures(out, sources);
    list_regressions(out, sources);
    list_lasting_slowdowns(out, sources);
    list_outliers(out, sources);
    size_t drivers = vet_page_count_failed_drivers(sources);
    if (drivers > 0)
        vet_text_add(out, "<li><a href=\"#machines\">%zu driver%s</a> failed to start\n", drivers,
                     vet_plural(drivers));
    list_warnings(out, sources);
    add_known_faults(out, sources);
    vet_html(out, "</ul>\n");
}
