// The verdict: one sentence and a colour for all that the files hold.
#include "report/html/sections.h"

#include "results/analysis/outliers.h"

typedef struct {
    vet_page_counts results;
    vet_page_counts fuzzed; // those of the results that are from `fuzz`
    size_t cards, healthy, unhealthy;
    size_t drivers;       // that failed before they gave a target
    size_t worse, slower; // than in the baseline; the slower ones are among the worse
    size_t undecided;     // times that could not be told from the baseline's
    size_t slowdowns;     // lasting ones, in the history
    size_t unread;        // files
    size_t outliers, warnings;
    bool incomplete;
} facts;

static size_t count_with(const json_t *array, const char *key, const char *text) {
    json_auto_t *matching = vet_json_filter(array, key, text);
    return json_array_size(matching);
}

static size_t count_undecided(const vet_inputs *sources) {
    size_t count = 0;
    VET_JSON_EACH (entry, json_object_get(sources->comparison, "results"))
        count += vet_json_flag(entry, "gates") && vet_json_is(entry, "verdict", "undecided");
    return vet_page_compares_one_machine(sources) ? count : 0;
}

static facts gather(const vet_inputs *sources) {
    json_auto_t *cards = vet_page_cards(sources);
    json_auto_t *regressions = vet_page_regressions(sources);
    json_auto_t *warnings = vet_page_warnings(sources);
    facts all = {.cards = json_array_size(cards),
                 .healthy = count_with(cards, "verdict", "healthy"),
                 .unhealthy = count_with(cards, "verdict", "not healthy"),
                 .drivers = vet_page_count_failed_drivers(sources),
                 .worse = json_array_size(regressions),
                 .slower = count_with(regressions, "verdict", "slower"),
                 .undecided = count_undecided(sources),
                 .unread = json_array_size(sources->skipped),
                 .outliers = json_array_size(json_object_get(sources->fleet, "outliers")),
                 .warnings = json_object_size(warnings)};
    VET_EACH (machine, sources->machines) {
        json_auto_t *fuzzed = vet_page_results(machine, VET_OF_FUZZING);
        vet_page_count(&all.results, machine->latest);
        vet_page_count(&all.fuzzed, fuzzed);
    }
    VET_JSON_EACH (change, json_object_get(sources->history, "changes"))
        all.slowdowns += vet_json_real(change, "change_percent") > 0;
    VET_EACH (file, sources->files)
        all.incomplete |= vet_inputs_is_current(file) && !vet_json_flag(file->document, "complete");
    return all;
}

static bool is_bad(const facts *all) {
    return all->results.failed || all->results.surprises || all->drivers || all->worse ||
           all->outliers;
}

static const char *tone_of(const facts *all) {
    if (is_bad(all))
        return "bad";
    bool gaps = all->incomplete || all->results.passed == 0 || all->healthy < all->cards;
    bool doubts = all->results.unchecked || all->results.flaky || all->warnings;
    // `health` has judged its own speeds, of which it makes too few runs for a comparison.
    bool may_be_slower = (all->undecided && !all->cards) || all->slowdowns;
    return gaps || all->unread || doubts || may_be_slower ? "doubtful" : "good";
}

static void add_health(vet_text *out, const facts *all) {
    size_t count = all->unhealthy ? all->unhealthy : all->healthy;
    const char *state = all->unhealthy ? "not healthy" : "healthy";
    if (all->cards == 1)
        vet_text_add(out, "The device is %s", state);
    else
        vet_text_add(out, "%zu of %zu devices %s %s", count, all->cards, count == 1 ? "is" : "are",
                     state);
}

static void add_headline(vet_text *out, const vet_inputs *sources, const facts *all) {
    vet_page_counts count = all->results;
    size_t checked = count.passed + count.failed + count.known;
    vet_scoped char *fleet = all->outliers ? vet_outliers_headline(sources->fleet) : NULL;
    if (all->unhealthy || (all->healthy && !is_bad(all) && !all->incomplete))
        add_health(out, all);
    else if (count.failed && count.failed == all->fuzzed.failed)
        vet_text_add(out, "Generated programs failed in %zu way%s", count.failed,
                     vet_plural(count.failed));
    else if (count.failed)
        vet_text_add(out, "%s of %s result%s failed", vet_html_count(count.failed).text,
                     vet_html_count(checked).text, vet_plural(checked));
    else if (all->drivers)
        vet_text_add(out, "%zu driver%s failed to start", all->drivers, vet_plural(all->drivers));
    else if (all->worse)
        vet_text_add(out, "%zu result%s got %s", all->worse, vet_plural(all->worse),
                     all->slower == all->worse ? "slower" : "worse");
    else if (fleet)
        vet_text_add(out, "%s", fleet);
    else if (count.surprises)
        vet_text_add(out, "%zu expected failure%s passed", count.surprises,
                     vet_plural(count.surprises));
    else if (all->incomplete)
        vet_text_add(out, "The run is not complete");
    else if (checked == 0)
        vet_text_add(out, "No answer was checked");
    else if (all->undecided)
        vet_text_add(out, "Can't tell whether %zu result%s got slower", all->undecided,
                     vet_plural(all->undecided));
    else if (count.known)
        vet_text_add(out, "No unexpected failure");
    else if (checked == all->fuzzed.passed)
        vet_text_add(out, "No generated program failed");
    else if (checked == 1)
        vet_text_add(out, "The one checked result passed");
    else
        vet_text_add(out, "All %s checked results passed", vet_html_count(checked).text);
}

void vet_page_verdict(vet_text *out, const vet_inputs *sources) {
    facts all = gather(sources);
    vet_html(out, "<div id=verdict class=%s><div><h1>", tone_of(&all));
    add_headline(out, sources, &all);
    vet_html(out, "</h1>\n");
    vet_page_findings(out, sources);
    vet_html(out, "</div>");
    vet_page_evidence(out, sources);
    vet_html(out, "</div>\n");
}
