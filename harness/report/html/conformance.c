// Conformance: the counts of each target, and folded under them every test by topic.
#include "report/html/sections.h"

#include <math.h>

enum { MOST_COLUMNS = 8 }; // of a matrix, which then fits a phone

static void add_count(vet_text *out, size_t count, const char *tone) {
    vet_html(out, "<td class=\"number %s\" data-value=%s>%s", count > 0 ? tone : "quiet",
             vet_label_exact((double)count).text, vet_html_count(count).text);
}

static void add_targets(vet_text *out, const json_t *targets) {
    vet_html_table(out, "target|>passed|>failed|>known faults|>skipped");
    VET_JSON_MEMBERS (target, results, targets) {
        vet_page_counts counts = {0};
        vet_page_count(&counts, results);
        vet_html(out, "<tr><td>%s", target);
        add_count(out, counts.passed, "plain");
        add_count(out, counts.failed, "bad");
        add_count(out, counts.known, "doubtful");
        add_count(out, counts.skipped, "plain");
    }
    vet_html_table_end(out);
}

static void add_cell(vet_text *out, const vet_inputs_file *machine, const json_t *result) {
    const char *status = vet_page_is_known_fault(result) ? "known" : vet_page_status(result);
    vet_html(out, "<td class=%s>", vet_page_tone(result));
    if (vet_page_has_failure_entry(result))
        vet_html(out, "<a href=\"#%s\">%s</a>", vet_page_failure_id(machine, result).text, status);
    else if (vet_json_flag(result, "flaky"))
        vet_html(out, "flaky");
    else if (vet_same(status, "pass") && !isnan(vet_chart_ulp_of(result)))
        vet_html(out, "%s <small>ULP</small>", vet_chart_ulp_label(result).text);
    else
        vet_html(out, "%s", status);
}

// A new object: the results of each test, those tests first that have a failure.
static json_t *tests_in_order(const json_t *results) {
    json_t *tests = json_object();
    VET_JSON_EACH (result, results)
        if (vet_page_has_failure_entry(result))
            vet_json_array_at(tests, vet_json_text(result, "name"));
    VET_JSON_EACH (result, results)
        json_array_append(vet_json_array_at(tests, vet_json_text(result, "name")), result);
    return tests;
}

static void add_matrix(vet_text *out, const vet_inputs_file *machine, const json_t *results) {
    json_auto_t *targets = vet_group_by(results, "target");
    json_auto_t *tests = tests_in_order(results);
    vet_html(out, "<table class=matrix><thead><tr><th scope=col>test");
    VET_JSON_MEMBERS (target, of_target, targets) {
        vet_html(out, "<th scope=col>");
        vet_page_add_target(out, machine, json_array_get(of_target, 0));
    }
    vet_html(out, "<tbody>\n");
    VET_JSON_MEMBERS (name, of_name, tests) {
        vet_html(out, "<tr><th scope=row>%s", name);
        VET_JSON_MEMBERS (target, of_target, targets) {
            const json_t *result = vet_json_find(of_name, "target", target);
            if (result)
                add_cell(out, machine, result);
            else
                vet_html(out, "<td>");
        }
        vet_html(out, "\n");
    }
    vet_html_table_end(out);
}

static void add_topic(vet_text *out, const vet_inputs_file *machine, const char *topic,
                      const json_t *results) {
    vet_page_counts counts = {0};
    vet_page_count(&counts, results);
    vet_html(out, "<details><summary><b>%s</b> <span>", topic);
    vet_page_add_counts(out, counts);
    vet_html(out, "</span></summary>\n");
    json_auto_t *targets = vet_group_by(results, "target");
    json_auto_t *block = json_array();
    size_t count = 0;
    VET_JSON_MEMBERS (target, of_target, targets) {
        json_array_extend(block, of_target);
        count++;
        if (count % MOST_COLUMNS == 0 || count == json_object_size(targets)) {
            add_matrix(out, machine, block);
            json_array_clear(block);
        }
    }
    vet_html(out, "</details>\n");
}

static void add_tests(vet_text *out, const vet_inputs_file *machine, const json_t *results) {
    json_auto_t *topics = json_object();
    VET_JSON_EACH (result, results) {
        const char *name = vet_json_text(result, "name");
        vet_scoped char *topic = vet_format("%.*s", (int)strcspn(name, "/"), name);
        json_array_append(vet_json_array_at(topics, topic), result);
    }
    vet_scoped vet_text body = {0};
    vet_html(&body,
             "<p class=caption>A figure is a pass with its worst error, in units in the last "
             "place (ULP). In brackets, the API sets no bound. A large error passes where "
             "the API bounds it in other terms.</p>\n");
    VET_JSON_MEMBERS (topic, of_topic, topics)
        add_topic(&body, machine, topic, of_topic);
    json_auto_t *tests = vet_group_by(results, "name");
    size_t count = json_object_size(tests);
    vet_html_fold(out, &body, "The %s test%s, by topic", vet_html_count(count).text,
                  vet_plural(count));
}

static void add_skips(vet_text *out, const json_t *results) {
    json_auto_t *skips = vet_json_filter(results, "status", "skip");
    if (json_array_size(skips) == 0)
        return;
    json_auto_t *reasons = vet_group_by(skips, "reason");
    vet_scoped vet_text body = {0};
    vet_html_table(&body, "reason|>skipped");
    VET_JSON_MEMBERS (reason, alike, reasons) {
        vet_html(&body, "<tr><td>%s", reason);
        add_count(&body, json_array_size(alike), "plain");
    }
    vet_html_table_end(&body);
    vet_html_fold(out, &body, "Why tests were skipped");
}

void vet_page_conformance(vet_text *out, const vet_inputs *sources) {
    VET_EACH (machine, sources->machines) {
        json_auto_t *results = vet_page_results(machine, VET_OF_CONFORMANCE);
        if (machine->brief || json_array_size(results) == 0)
            continue;
        if (!out->data)
            vet_html(out, "<p class=caption>Each API is checked against its own specification. A "
                          "skipped test did not run, and counts neither way.</p>\n");
        vet_page_add_machine_heading(out, sources, machine);
        json_auto_t *targets = vet_group_by(results, "target");
        add_targets(out, targets);
        add_tests(out, machine, results);
        add_skips(out, results);
    }
}
