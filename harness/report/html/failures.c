// Each test or benchmark that failed, with its kernel and the command that shows it again.
#include "report/html/sections.h"

#include "base/random.h"
#include "results/result.h"

enum { MOST_UNFOLDED = 2, MOST_SHOWN = 8, MOST_NAMED_TARGETS = 2 };

json_t *vet_page_failures_of(const vet_inputs_file *machine, bool known) {
    json_auto_t *results = json_array();
    VET_JSON_EACH (result, machine->latest) {
        bool wanted = known ? vet_page_is_known_fault(result) : vet_page_is_unexpected(result);
        if (wanted && vet_page_kind_of(result) != VET_OF_HEALTH)
            json_array_append(results, result);
    }
    return vet_group_by(results, "name");
}

bool vet_page_has_failure_entry(const json_t *result) {
    return vet_page_is_failure(result) || vet_page_is_unexpected(result);
}

vet_label vet_page_failure_id(const vet_inputs_file *machine, const json_t *result) {
    const char *name = vet_json_text(result, "name");
    vet_label id;
    VET_SET(id.text, "%s-%zu-%llx", vet_page_is_known_fault(result) ? "known" : "failure",
            machine->index, (unsigned long long)vet_digest(0, name, strlen(name)));
    return id;
}

void vet_page_add_outcomes(vet_text *out, const vet_inputs_file *machine, const json_t *results) {
    json_auto_t *by_status = vet_group_by(results, "status");
    const char *separator = "";
    VET_JSON_MEMBERS (status, alike, by_status) {
        vet_html(out, "%s%s on ", separator, vet_page_status(json_array_get(alike, 0)));
        separator = "; ";
        if (json_array_size(alike) > MOST_NAMED_TARGETS) {
            vet_text_add(out, "%zu targets", json_array_size(alike));
            continue;
        }
        VET_JSON_EACH (result, alike) {
            vet_html(out, "%s", result_index > 0 ? " and " : "");
            vet_page_add_target(out, machine, result);
        }
    }
}

static void add_block(vet_text *out, const char *title, const char *kind, const char *text) {
    if (*text)
        vet_html(out, "<dt>%s<dd><pre class=%s>%s</pre>\n", title, kind, text);
}

// What `fuzz` knows of a fault.
static void add_finding(vet_text *out, const json_t *finding) {
    double programs = vet_json_real(finding, "count");
    if (programs > 0)
        vet_text_add(out, "<dt>Found in<dd>%.0f generated program%s", programs,
                     programs == 1 ? "" : "s");
    vet_scoped vet_text others = {0};
    const json_t *statuses = json_object_get(finding, "other_targets");
    VET_JSON_MEMBERS (target, status, statuses)
        vet_text_add_item(&others, ", ", "%s on %s", vet_json_text(statuses, target), target);
    vet_html_fact(out, "Elsewhere", others.data ? others.data : "");
}

static void add_target(vet_text *out, const vet_inputs_file *machine, const json_t *result) {
    const json_t *target = vet_target_of(machine->document, result);
    vet_html(out, "<h4>%s%s on %s <span class=note>%s, %s %s</span></h4><dl>",
             vet_page_status(result), vet_json_flag(result, "flaky") ? ", flaky," : "",
             vet_json_text(result, "target"), vet_inputs_model(machine, result),
             vet_json_text(target, "driver_name"), vet_json_text(target, "driver_version"));
    if (*vet_json_text(result, "reason"))
        vet_html(out, "<dt>Result<dd class=reason>%s</dd>", vet_json_text(result, "reason"));
    vet_html_fact(out, "Known as", vet_json_text(result, "expectation"));
    vet_html_fact(out, "Specification", vet_json_text(result, "clause"));
    vet_html_fact(out, "Worst input",
                  vet_json_text(json_object_get(result, "check"), "worst_input"));
    add_finding(out, json_object_get(result, "finding"));
    add_block(out, "Driver's output", "output", vet_json_text(result, "output"));
    add_block(out, "To see it again", "command", vet_json_text(result, "command"));
    vet_html(out, "</dl>\n");
}

// Targets that ran the same kernel follow it together.
static void add_failure(vet_text *out, const vet_inputs_file *machine, const json_t *results,
                        bool unfolded) {
    const json_t *first = json_array_get(results, 0);
    vet_html(out, "<details id=\"%s\"%s><summary><b>%s</b> <span><span class=%s>",
             vet_page_failure_id(machine, first).text, unfolded ? " open" : "",
             vet_json_text(first, "name"), vet_page_tone(first));
    vet_page_add_outcomes(out, machine, results);
    const char *cause = vet_page_is_known_fault(first) ? vet_json_text(first, "expectation") : "";
    vet_html(out, "</span>%s%s</span></summary>\n", *cause ? ": " : "", cause);
    json_auto_t *by_kernel = vet_group_by(results, "kernel");
    VET_JSON_MEMBERS (kernel, alike, by_kernel) {
        vet_html(out, "<div class=failure>");
        if (*kernel)
            vet_html(out, "<div><h4>Kernel</h4><pre class=kernel>%s</pre></div>", kernel);
        vet_html(out, "<div>");
        VET_JSON_EACH (result, alike)
            add_target(out, machine, result);
        vet_html(out, "</div></div>");
    }
    vet_html(out, "</details>\n");
}

static void add_failures(vet_text *out, const vet_inputs *sources, bool known) {
    size_t count = 0;
    vet_scoped vet_text rest = {0};
    VET_EACH (machine, sources->machines) {
        json_auto_t *failures = vet_page_failures_of(machine, known);
        if (json_object_size(failures) > 0)
            vet_page_add_machine_heading(count < MOST_SHOWN ? out : &rest, sources, machine);
        VET_JSON_MEMBERS (name, results, failures) {
            add_failure(count < MOST_SHOWN ? out : &rest, machine, results,
                        !known && count < MOST_UNFOLDED);
            count++;
        }
    }
    if (rest.data)
        vet_html_fold(out, &rest, "%zu more", count - MOST_SHOWN);
}

void vet_page_failures(vet_text *out, const vet_inputs *sources) {
    add_failures(out, sources, false);
}

void vet_page_known_faults(vet_text *out, const vet_inputs *sources) {
    vet_scoped vet_text list = {0};
    add_failures(&list, sources, true);
    if (list.data)
        vet_text_add(out,
                     "<p class=caption>The run's expectations list these failures, so they do not "
                     "count in the verdict.</p>\n%s",
                     list.data);
}
