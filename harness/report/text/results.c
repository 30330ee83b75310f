// The report of `run`: a table for each device, the failures, and the closing count.
#include "report/text/print.h"

#include "report/text/rates.h"
#include "results/result.h"

enum { OUTPUT_LINES = 8 };

// What the marks in a table mean is said once, under all tables.
typedef struct {
    bool other_variant, throttled, shared;
    json_t *host_clocks; // the reason, by target
    json_t *lines;       // as keys: why results are unchecked or reduced, and what they saved
    bool errors;         // the present table has a column for them
} footnotes;

vet_tone vet_status_tone(const char *status) {
    if (vet_same(status, "pass"))
        return VET_GOOD;
    return vet_status_is_failure(status) ? VET_BAD : VET_DOUBTFUL;
}

static const json_t *fastest_of(const json_t *results, const json_t *result) {
    const json_t *fastest = result;
    VET_JSON_EACH (other, results)
        if (json_object_get(other, "compute_s") &&
            vet_json_real(other, "compute_s") < vet_json_real(fastest, "compute_s"))
            fastest = other;
    return fastest;
}

const char *vet_target_label(const json_t *targets, const json_t *target) {
    json_auto_t *of_device = vet_json_filter(targets, "device", vet_json_text(target, "device"));
    json_auto_t *alike = vet_json_filter(of_device, "backend", vet_json_text(target, "backend"));
    const char *id = vet_json_text(target, json_object_get(target, "id") ? "id" : "target");
    const char *slash = strchr(id, '/');
    bool names_driver =
        json_array_size(alike) > 1 || json_object_get(json_array_get(alike, 0), "caveat");
    return names_driver && slash ? slash + 1 : vet_json_text(target, "backend");
}

static double share_of_limit(const json_t *result) {
    return vet_json_real(json_object_get(result, "metrics"), "share_of_limit");
}

static void note_reductions(const json_t *result, footnotes *notes) {
    const char *name = vet_json_text(result, "case");
    const char *target = vet_json_text(result, "target");
    const char *size = vet_json_text(result, "reduced_size");
    double group = vet_json_real(result, "reduced_group");
    vet_scoped char *of_size =
        vet_format("%s on %s has size %s, the largest that fits", name, target, size);
    vet_scoped char *of_group = vet_format(
        "%s on %s has workgroups of at most %.0f, a kernel's limit", name, target, group);
    if (*size)
        vet_json_increment(notes->lines, of_size);
    if (group > 0)
        vet_json_increment(notes->lines, of_group);
}

static void add_row(vet_table *table, const json_t *document, const json_t *result,
                    const json_t *fastest, footnotes *notes) {
    const char *status = vet_json_text(result, "status");
    vet_table_row(table);
    vet_table_text(table, vet_target_label(json_object_get(document, "targets"), result));
    vet_table_text(table, vet_json_text(result, "variant"));
    vet_table_cell(table, vet_status_tone(status), "%s", status);
    if (notes->errors)
        vet_table_text(table, vet_rates_error_label(result).text);
    note_reductions(result, notes);
    if (!json_object_get(result, "compute_s"))
        return;
    vet_scoped char *why = vet_format("unchecked: %s: %s", vet_json_text(result, "case"),
                                      vet_json_text(result, "reason"));
    if (vet_same(status, "unchecked"))
        vet_json_increment(notes->lines, why);
    VET_JSON_EACH (path, json_object_get(result, "saved")) {
        vet_scoped char *identity = vet_result_identity(result);
        vet_scoped char *line = vet_format("saved %s from %s", json_string_value(path), identity);
        vet_json_increment(notes->lines, line);
    }
    const char *distrust = vet_json_text(result, "timer_reason");
    if (*distrust)
        vet_json_set_text(notes->host_clocks, vet_json_text(result, "target"), distrust);
    bool other_variant = !vet_same_text(result, fastest, "variant");
    bool throttled = vet_json_flag(result, "throttled");
    bool shared = vet_json_flag(result, "shared");
    notes->other_variant |= other_variant;
    notes->throttled |= throttled;
    notes->shared |= shared;
    double ratio = vet_json_real(result, "compute_s") / vet_json_real(fastest, "compute_s");
    vet_table_text(table, vet_label_seconds(vet_json_real(result, "setup_s")).text);
    vet_table_cell(table, VET_PLAIN, "%s%s%s%s", throttled ? "!" : "", shared ? "~" : "",
                   *distrust ? "^" : "",
                   vet_label_seconds(vet_json_real(result, "compute_s")).text);
    vet_table_text(table, vet_label_seconds(vet_json_real(result, "readback_s")).text);
    vet_table_text(table, vet_rates_label(result).text);
    int decimals = (ratio < 100) + (ratio < 10); // three digits in all
    vet_table_cell(table, VET_PLAIN, "%s%.*fx", other_variant ? "*" : "", decimals, ratio);
    bool above = vet_json_flag(result, "above_limit");
    if (vet_json_flag(result, "in_cache"))
        vet_table_text(table, "cache");
    else if (share_of_limit(result) > 0)
        vet_table_cell(table, above ? VET_DOUBTFUL : VET_PLAIN, "%s%.0f%%", above ? "?" : "",
                       100 * share_of_limit(result));
}

static void print_levels(const json_t *document, const json_t *results) {
    json_auto_t *curves = json_object();
    VET_JSON_EACH (result, results) {
        if (!vet_is_curve_point(result))
            continue;
        vet_scoped char *title =
            vet_format("%s on %s", vet_json_text(result, "case"), vet_json_text(result, "target"));
        json_array_append(vet_json_array_at(curves, title), result);
    }
    VET_JSON_MEMBERS (title, points, curves) {
        vet_scoped vet_levels levels = vet_levels_find(document, points);
        vet_scoped char *words = vet_rates_of_levels(&levels);
        if (words)
            vet_print_wrapped(0, 2, "%s: %s", title, words);
    }
}

static void print_device(const json_t *document, const json_t *device, footnotes *notes) {
    const char *id = vet_json_text(device, "id");
    json_auto_t *own = vet_json_filter(json_object_get(document, "results"), "device", id);
    if (json_array_size(own) == 0)
        return;
    notes->errors = false;
    bool limits = false;
    VET_JSON_EACH (result, own) {
        notes->errors |= *vet_rates_error_label(result).text;
        limits |= share_of_limit(result) > 0 || vet_json_flag(result, "in_cache");
    }
    vet_table table = {"lllrrrrrrr", 2};
    vet_table_line(&table, VET_BOLD, "%s: %s", id, vet_json_text(device, "model"));
    vet_scoped char *titles =
        vet_format("case, backend|variant|verdict|%ssetup|compute|readback|rate|vs best%s",
                   notes->errors ? "error|" : "", limits ? "|limit" : "");
    vet_table_titles(&table, titles);
    json_auto_t *names = vet_group_by(own, "name");
    VET_JSON_MEMBERS (name, group, names) {
        vet_table_line(&table, VET_PLAIN, "%s", name);
        VET_JSON_EACH (result, group)
            add_row(&table, document, result, fastest_of(group, result), notes);
    }
    vet_table_line(&table, VET_PLAIN, "%s", "");
    vet_table_print(&table);
    print_levels(document, own);
}

static const char *last_lines(const char *text) {
    const char *start = text + strlen(text);
    for (int line_ends = 0; start > text; start--) {
        line_ends += start[-1] == '\n';
        if (line_ends == OUTPUT_LINES)
            break;
    }
    return start;
}

void vet_report_failure(const json_t *result) {
    vet_print_wrapped(2, 0, "%s", vet_json_text(result, "reason"));
    if (*vet_json_text(result, "kernel")) {
        vet_print_lines(2, VET_PLAIN, "the test's kernel:");
        vet_print_lines(4, VET_PLAIN, vet_json_text(result, "kernel"));
    }
    if (*vet_json_text(result, "clause"))
        vet_print_wrapped(2, 2, "checked against %s", vet_json_text(result, "clause"));
    const char *output = vet_json_text(result, "output");
    if (*output) {
        vet_print_lines(2, VET_PLAIN, "the end of the driver's output:");
        vet_print_lines(4, VET_PLAIN, last_lines(output));
    }
    if (*vet_json_text(result, "difference_image"))
        vet_print_wrapped(2, 2, "where it differs: %s", vet_json_text(result, "difference_image"));
    if (*vet_json_text(result, "command")) {
        vet_print_lines(2, VET_PLAIN, "to see it again:");
        vet_print_lines(4, VET_PLAIN, vet_json_text(result, "command"));
    }
}

static void print_summary(const json_t *document) {
    const json_t *results = json_object_get(document, "results");
    vet_scoped vet_text line = {0};
    json_auto_t *by_status = vet_group_by(results, "status");
    size_t passed = json_array_size(json_object_get(by_status, "pass"));
    size_t skipped = json_array_size(json_object_get(by_status, "skip"));
    vet_text_add(&line, "%zu of %zu passed", passed, json_array_size(results) - skipped);
    for (size_t i = 0; i < VET_STATUSES; i++) {
        size_t count = json_array_size(json_object_get(by_status, vet_statuses[i]));
        if (count > 0 && !vet_has_word("pass skip", vet_statuses[i]))
            vet_text_add(&line, ", %zu %s", count, vet_statuses[i]);
    }
    size_t expected = vet_count_flagged(results, "expected");
    size_t surprises = vet_count_flagged(results, "unexpected_pass");
    if (expected > 0)
        vet_text_add(&line, "; %zu of the failures %s expected", expected,
                     expected == 1 ? "was" : "were");
    if (surprises > 0)
        vet_text_add(&line, "; %zu passed against expectation", surprises);
    if (skipped > 0)
        vet_text_add(&line, "; %zu skipped", skipped);
    if (!vet_json_flag(document, "complete"))
        vet_text_add(&line, "; the run is not complete");
    vet_print_lines(0, VET_BOLD, line.data);
}

void vet_report_results(const json_t *document) {
    footnotes notes = {.host_clocks = json_object(), .lines = json_object()};
    VET_JSON_EACH (device, json_object_get(document, "devices"))
        print_device(document, device, &notes);
    if (notes.other_variant)
        vet_print_wrapped(
            0, 2,
            "* the best ran another variant; --variant plain runs the same kernel everywhere");
    if (notes.throttled)
        puts("! the device was throttled; `conditions` in the result file says why");
    if (notes.shared)
        puts("~ other processes were using the device");
    VET_JSON_MEMBERS (target, reason, notes.host_clocks)
        vet_print_wrapped(0, 2, "^ by the host clock on %s: %s", target, json_string_value(reason));
    json_decref(notes.host_clocks);
    VET_JSON_MEMBERS (line, reason, notes.lines)
        vet_print_wrapped(0, 2, "%s", line);
    json_decref(notes.lines);
    const json_t *results = json_object_get(document, "results");
    if (vet_count_flagged(results, "above_limit") > 0)
        vet_print_wrapped(0, 2,
                          "? above the limit that the stated clocks and widths give: the device "
                          "ran faster than it states, or the driver found a way to do less work");
    if (vet_count_flagged(results, "in_cache") > 0)
        puts("cache: too little data to measure memory by; raise --size or n");
    vet_report_closing(document, true);
}

void vet_report_result(const json_t *result) {
    const char *status = vet_json_text(result, "status");
    bool surprise = vet_json_flag(result, "unexpected_pass");
    const char *expected = vet_json_flag(result, "expected") ? "expected " : "";
    vet_scoped char *title =
        vet_format("%s%s%s: %s on %s", surprise ? "unexpected " : expected,
                   vet_json_flag(result, "flaky") ? "flaky " : "", status,
                   vet_json_text(result, "name"), vet_json_text(result, "target"));
    vet_print_lines(0, vet_result_is_news(result) ? VET_BAD : VET_DOUBTFUL, title);
    if (surprise)
        vet_print_wrapped(2, 0, "an expectations file says that it fails; remove the rule. %s",
                          vet_json_text(result, "expectation"));
    else
        vet_report_failure(result);
}

void vet_report_closing(const json_t *document, bool with_skips) {
    vet_report_missing(document);
    VET_JSON_EACH (result, json_object_get(document, "results")) {
        const char *status = vet_json_text(result, "status");
        bool shown =
            vet_result_is_news(result) || (with_skips && !vet_has_word("pass unchecked", status));
        if (!shown || !*vet_json_text(result, "device"))
            continue;
        vet_report_result(result);
    }
    print_summary(document);
}
