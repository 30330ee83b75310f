// The verdict, the machines and the files.
#include "report/html/sections.h"

#include "report/chart/chart.h"
#include "results/analysis/compare.h"
#include "results/analysis/outliers.h"

enum { MOST_LISTED = 8 };

typedef struct {
    size_t all, passed, failed, expected, flaky, unchecked, skipped, unfinished;
    size_t surprises; // passes that were expected to fail
    size_t drivers;   // that failed before they gave a target
    size_t worse;     // than in the baseline
    size_t warnings;  // of heat and narrow links
    vet_page_cards cards;
    bool incomplete;
} tally;

static void count_result(tally *count, const json_t *result) {
    bool failure = vet_page_is_failure(result);
    count->all++;
    count->passed += vet_json_is(result, "status", "pass");
    count->failed += failure && !vet_json_flag(result, "expected");
    count->expected += failure && vet_json_flag(result, "expected");
    count->surprises += vet_json_flag(result, "unexpected_pass");
    count->flaky += vet_json_flag(result, "flaky");
    count->unchecked += vet_json_is(result, "status", "unchecked");
    count->skipped += vet_json_is(result, "status", "skip");
    count->unfinished += vet_json_is(result, "status", "unfinished");
}

static bool is_current(const vet_inputs_file *source) {
    return json_array_size(source->latest) > 0 || json_array_size(source->results) == 0;
}

// Another machine may well be slower, which is no regression.
static bool compares_one_machine(const vet_inputs *sources) {
    return vet_json_is(sources->comparison, "match", "id");
}

static tally count_all(const vet_inputs *sources) {
    tally count = {.cards = vet_page_count_cards(sources)};
    VET_EACH (source, sources->files) {
        VET_JSON_EACH (result, source->latest)
            count_result(&count, result);
        if (!is_current(source))
            continue;
        count.incomplete |= !vet_json_flag(source->document, "complete");
        VET_JSON_EACH (missing, json_object_get(source->document, "missing"))
            count.drivers += json_object_get(missing, "status") != NULL;
    }
    VET_JSON_EACH (entry, json_object_get(sources->comparison, "results"))
        count.worse += compares_one_machine(sources) && vet_comparison_is_regression(entry);
    return count;
}

static void add_health(vet_text *out, vet_page_cards cards) {
    if (cards.all == 1)
        vet_text_add(out, "The device is %shealthy", cards.unhealthy ? "not " : "");
    else if (cards.unhealthy)
        vet_text_add(out, "%zu of %zu devices %s not healthy", cards.unhealthy, cards.all,
                     cards.unhealthy == 1 ? "is" : "are");
    else
        vet_text_add(out, "%zu of %zu devices %s healthy", cards.healthy, cards.all,
                     cards.healthy == 1 ? "is" : "are");
}

// `outliers` is the fleet's headline, or NULL if no machine stands out.
static void add_headline(vet_text *out, tally count, const char *outliers) {
    bool bad = outliers || count.failed || count.drivers || count.worse || count.surprises;
    bool doubtful = count.incomplete || count.passed == 0 || count.unchecked || count.flaky;
    doubtful |= count.warnings > 0 || count.cards.healthy < count.cards.all;
    const char *otherwise = doubtful ? "doubtful" : "good";
    vet_html(out, "<header id=verdict class=%s><p class=brand>gpuvet report</p><h1>",
             bad ? "bad" : otherwise);
    if (count.cards.unhealthy || (count.cards.healthy && !bad && !count.incomplete))
        add_health(out, count.cards);
    else if (count.failed)
        vet_text_add(out, "%zu of %zu result%s failed", count.failed, count.all,
                     vet_plural(count.all));
    else if (count.drivers)
        vet_text_add(out, "%zu driver%s failed to start", count.drivers, vet_plural(count.drivers));
    else if (count.worse)
        vet_text_add(out, "%zu result%s got worse", count.worse, vet_plural(count.worse));
    else if (outliers)
        vet_text_add(out, "%s", outliers);
    else if (count.surprises)
        vet_text_add(out, "%zu expected failure%s passed", count.surprises,
                     vet_plural(count.surprises));
    else if (count.incomplete)
        vet_text_add(out, "The run is not complete");
    else if (count.passed + count.expected == 0)
        vet_text_add(out, "No answer was checked");
    else if (count.passed == count.all && count.all > 1)
        vet_text_add(out, "All %zu results passed", count.all);
    else
        vet_text_add(out, "%zu of %zu result%s passed", count.passed, count.all,
                     vet_plural(count.all));
    vet_text_add(out, "</h1>\n<p>%zu passed", count.passed);
    const struct {
        size_t count;
        const char *words;
    } parts[] = {
        {count.failed, "failed"},
        {count.expected, "failed as expected"},
        {count.flaky, "flaky"},
        {count.unchecked, "unchecked"},
        {count.skipped, "skipped"},
        {count.unfinished, "unfinished"},
        {count.surprises, "expected to fail but passed"},
    };
    for (size_t i = 0; i < VET_COUNT(parts); i++)
        if (parts[i].count > 0)
            vet_text_add(out, ", %zu %s", parts[i].count, parts[i].words);
    vet_html(out, ".</p>\n");
}

static void list_failures(vet_text *out, const vet_inputs *sources, size_t count) {
    size_t listed = 0;
    vet_html(out, "<ul>");
    VET_EACH (source, sources->files) {
        VET_JSON_EACH (result, source->latest) {
            if (!vet_page_is_unexpected(result) || listed++ >= MOST_LISTED)
                continue;
            vet_html(out, "<li>%s: <a href=\"#%s\">%s</a> on %s", vet_page_status(result),
                     vet_page_failure_id(source, result).text, vet_json_text(result, "name"),
                     vet_json_text(result, "target"));
            if (sources->files.count > 1)
                vet_html(out, " of %s", source->machine);
        }
    }
    if (count > MOST_LISTED)
        vet_text_add(out, "<li><a href=\"#failures\">and %zu more</a>", count - MOST_LISTED);
    vet_html(out, "</ul>\n");
}

static void list_warnings(vet_text *out, const json_t *warnings) {
    size_t listed = 0;
    VET_JSON_MEMBERS (warning, unused, warnings)
        if (listed++ < MOST_LISTED)
            vet_html(out, "<p>%s.</p>\n", warning);
    if (listed > MOST_LISTED)
        vet_text_add(out, "<p>There are %zu more such warnings.</p>\n", listed - MOST_LISTED);
}

void vet_page_verdict(vet_text *out, const vet_inputs *sources) {
    tally count = count_all(sources);
    json_auto_t *warnings = vet_page_warnings(sources);
    count.warnings = json_object_size(warnings);
    vet_scoped char *fleet = sources->fleet ? vet_outliers_headline(sources->fleet) : NULL;
    add_headline(out, count,
                 json_array_size(json_object_get(sources->fleet, "outliers")) > 0 ? fleet : NULL);
    if (count.failed || count.surprises)
        list_failures(out, sources, count.failed + count.surprises);
    list_warnings(out, warnings);
    if (fleet)
        vet_html(out, "<p><a href=\"#fleet\">In the fleet</a>, %s.</p>\n", fleet);
    if (count.drivers)
        vet_text_add(out, "<p><a href=\"#machines\">Drivers that failed to start</a>: %zu.</p>\n",
                     count.drivers);
    if (count.worse)
        vet_text_add(out, "<p><a href=\"#comparison\">Worse than in the baseline</a>: %zu.</p>\n",
                     count.worse);
    else if (compares_one_machine(sources))
        vet_html(out, "<p><a href=\"#comparison\">Against the baseline</a>: %s.</p>\n",
                 vet_json_is(sources->comparison, "outcome", "pass")
                     ? "nothing got worse"
                     : "some times could not be judged");
    size_t changes = json_array_size(json_object_get(sources->history, "changes"));
    if (changes > 0)
        vet_text_add(out, "<p><a href=\"#history\">The history</a> has %zu lasting change%s.</p>\n",
                     changes, vet_plural(changes));
    size_t skipped = json_array_size(sources->skipped);
    if (skipped > 0)
        vet_text_add(out, "<p><a href=\"#files\">%zu file%s</a> could not be read.</p>\n", skipped,
                     vet_plural(skipped));
    const vet_inputs_file *last = &sources->files.items[sources->files.count - 1];
    vet_html(out, "<p class=note>");
    if (sources->files.count > 1)
        vet_text_add(
            out, "Each machine's latest results in %zu files. The last: ", sources->files.count);
    vet_html(out, "%s%s%s, %s</p></header>\n", last->machine, *last->label ? ", " : "", last->label,
             last->started);
}

static void add_fact(vet_text *out, const char *title, const char *text) {
    if (*text)
        vet_html(out, "<dt>%s<dd>%s", title, text);
}

// Those that the object has: a count if `unit` is NULL, a size if it is "B", else a rate.
static void add_figure(vet_text *out, const char *title, const json_t *object, const char *key,
                       const char *unit) {
    double value = vet_json_real(object, key);
    vet_label label = vet_label_exact(value);
    if (unit)
        label = vet_same(unit, "B") ? vet_label_bytes(value) : vet_label_rate(value, unit);
    if (value > 0)
        add_fact(out, title, label.text);
}

static void add_device(vet_text *out, const json_t *document, const json_t *device) {
    const char *id = vet_json_text(device, "id");
    vet_html(out, "<h4>%s: %s</h4><dl>", id, vet_json_text(device, "model"));
    add_figure(out, "memory", device, "memory_bytes", "B");
    add_figure(out, "compute units", device, "compute_units", NULL);
    add_figure(out, "memory limit", device, "peak_bytes_per_s", "B/s");
    add_figure(out, "f32 limit", device, "peak_f32_per_s", "op/s");
    add_figure(out, "f64 limit", device, "peak_f64_per_s", "op/s");
    vet_html(out, "</dl>\n");
    json_auto_t *targets = vet_json_filter(json_object_get(document, "targets"), "device", id);
    if (json_array_size(targets) == 0)
        return;
    vet_html_table(out, "target|driver|version|API");
    VET_JSON_EACH (target, targets) {
        vet_text_add(out, "<tr><td><span class=swatch style=\"background:#%06x\"></span>",
                     vet_backend_colour(vet_json_text(target, "backend")));
        vet_html(out, "%s<td>%s<td>%s<td>%s\n", vet_json_text(target, "id"),
                 vet_json_text(target, "driver_name"), vet_json_text(target, "driver_version"),
                 vet_json_text(target, "api_version"));
    }
    vet_html_table_end(out);
    VET_JSON_EACH (target, targets)
        if (json_object_get(target, "caveat"))
            vet_html(out, "<p class=note>%s: %s</p>\n", vet_json_text(target, "id"),
                     vet_json_text(target, "caveat"));
}

static void add_machine(vet_text *out, const vet_inputs_file *source) {
    const json_t *machine = json_object_get(source->document, "machine");
    vet_html(out, "<h3>%s</h3><dl>", source->title);
    add_fact(out, "system", vet_json_text(machine, "os"));
    add_fact(out, "kernel", vet_json_text(machine, "kernel"));
    add_fact(out, "architecture", vet_json_text(machine, "architecture"));
    add_figure(out, "cores", machine, "cores", NULL);
    add_figure(out, "threads", machine, "threads", NULL);
    VET_JSON_MEMBERS (name, value, json_object_get(machine, "environment"))
        add_fact(out, name, vet_json_text(json_object_get(machine, "environment"), name));
    vet_html(out, "</dl>\n");
    VET_JSON_EACH (device, json_object_get(source->document, "devices"))
        add_device(out, source->document, device);
    VET_JSON_EACH (missing, json_object_get(source->document, "missing"))
        vet_html(out, "<p class=%s>No %s: %s</p>\n",
                 json_object_get(missing, "status") ? "bad" : "note",
                 vet_json_text(missing, "backend"), vet_json_text(missing, "reason"));
}

static bool same_setup(const vet_inputs_file *a, const vet_inputs_file *b) {
    static const char *const keys[] = {"machine", "targets", "missing"};
    for (size_t i = 0; i < VET_COUNT(keys); i++) {
        const json_t *x = json_object_get(a->document, keys[i]);
        const json_t *y = json_object_get(b->document, keys[i]);
        if (x != y && !json_equal(x, y))
            return false;
    }
    return true;
}

void vet_page_machines(vet_text *out, const vet_inputs *sources) {
    const vet_inputs_file *shown = NULL;
    for (size_t i = sources->files.count; i-- > 0;) {
        const vet_inputs_file *source = &sources->files.items[i];
        bool wanted = !source->brief && (is_current(source) || source == sources->base);
        if (!wanted || (shown && same_setup(shown, source)))
            continue;
        add_machine(out, source);
        shown = source;
    }
}

void vet_page_files(vet_text *out, const vet_inputs *sources) {
    vet_html_table(out, "file|machine|label|started|>passed|>failed|>seed|gpuvet");
    VET_EACH (source, sources->files) {
        tally count = {0};
        VET_JSON_EACH (result, source->results)
            count_result(&count, result);
        json_auto_t *name = vet_json_string(basename(source->path));
        const json_t *tool = json_object_get(source->document, "tool");
        vet_html(out, "<tr><td>%s<td>%s<td>%s<td>%s", json_string_value(name), source->machine,
                 source->label, source->started);
        const double numbers[] = {(double)count.passed, (double)(count.failed + count.expected),
                                  vet_json_real(source->document, "seed")};
        for (size_t i = 0; i < VET_COUNT(numbers); i++)
            vet_html_number(out, numbers[i], vet_label_exact(numbers[i]).text);
        vet_html(out, "<td>%s %s\n", vet_json_text(tool, "version"), vet_json_text(tool, "commit"));
    }
    vet_html_table_end(out);
    VET_JSON_EACH (reason, sources->skipped)
        vet_html(out, "<p class=doubtful>Passed over: %s</p>\n", json_string_value(reason));
}
