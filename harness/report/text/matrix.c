// The results of `conform`: topics by targets.
#include "report/text/print.h"

#include "results/result.h"

void vet_table_matrix(vet_table *table, const char *corner, const json_t *targets,
                      const json_t *rows, void (*add_cell)(vet_table *table, const json_t *items)) {
    vet_table_titles(table, corner);
    VET_JSON_EACH (target, targets)
        vet_table_text(table, vet_target_label(targets, target));
    VET_JSON_MEMBERS (title, items, rows) {
        vet_table_row(table);
        vet_table_text(table, title);
        VET_JSON_EACH (target, targets) {
            json_auto_t *own = vet_json_filter(items, "target", vet_json_text(target, "id"));
            add_cell(table, own);
        }
    }
}

static void add_passes(vet_table *table, const json_t *results) {
    size_t passed = 0;
    size_t ran = 0;
    bool news = false;
    VET_JSON_EACH (result, results) {
        passed += vet_json_is(result, "status", "pass");
        ran += !vet_json_is(result, "status", "skip");
        news |= vet_result_is_news(result);
    }
    vet_tone otherwise = passed < ran ? VET_DOUBTFUL : VET_GOOD;
    if (ran == 0)
        vet_table_text(table, "-");
    else
        vet_table_cell(table, news ? VET_BAD : otherwise, "%s%zu/%zu", news ? "!" : "", passed,
                       ran);
}

// A line for each target whose ordering tests had twins that could show a reordering.
static void add_reorderings(vet_table *table, const json_t *targets, const json_t *results) {
    VET_JSON_EACH (target, targets) {
        json_auto_t *own = vet_json_filter(results, "target", vet_json_text(target, "id"));
        double reordered = 0;
        double instances = 0;
        VET_JSON_EACH (result, own) {
            const json_t *metrics = json_object_get(result, "metrics");
            if (!json_object_get(metrics, "twin_reordered"))
                continue;
            reordered += vet_json_real(metrics, "twin_reordered");
            instances += vet_json_real(metrics, "twin_instances");
        }
        if (instances > 0)
            vet_table_line(
                table, VET_PLAIN,
                "  ordering on %s: without fences, %.0f of %.0f instances were reordered",
                vet_target_label(targets, target), reordered, instances);
    }
}

static void print_device(const json_t *document, const json_t *device) {
    const char *id = vet_json_text(device, "id");
    json_auto_t *results = vet_json_filter(json_object_get(document, "results"), "device", id);
    json_auto_t *targets = json_array();
    VET_JSON_EACH (target, json_object_get(document, "targets"))
        if (vet_json_find(results, "target", vet_json_text(target, "id")))
            json_array_append(targets, target);
    vet_table table = {"lrrrrrrrrrrrrrrr", 2};
    vet_table_line(&table, VET_BOLD, "%s: %s; tests passed, of those that ran", id,
                   vet_json_text(device, "model"));
    json_auto_t *topics = json_object();
    VET_JSON_EACH (result, results) {
        const char *name = vet_json_text(result, "name");
        char topic[80];
        VET_SET(topic, "%.*s", (int)strcspn(name, "/"), name);
        json_array_append(vet_json_array_at(topics, topic), result);
    }
    vet_table_matrix(&table, "topic", targets, topics, add_passes);
    add_reorderings(&table, targets, results);
    vet_table_line(&table, VET_PLAIN, "%s", "");
    vet_table_print(&table);
}

static void add_twin(vet_table *table, const json_t *metrics) {
    const json_t *reordered = json_object_get(metrics, "twin_reordered");
    const json_t *count = reordered ? reordered : json_object_get(metrics, "twin_interleaved");
    vet_table_cell(table, VET_PLAIN, "twin: %.0f of %.0f %s", json_number_value(count),
                   vet_json_real(metrics, "twin_instances"),
                   reordered ? "reordered" : "interleaved");
}

// Few enough results are shown one by one, with their errors and the reasons for skips.
static void print_each(const json_t *results) {
    vet_table table = {"llll", 2};
    VET_JSON_EACH (result, results) {
        const json_t *check = json_object_get(result, "check");
        const json_t *metrics = json_object_get(result, "metrics");
        const json_t *worst = json_object_get(metrics, "worst_ulp");
        vet_table_row(&table);
        vet_table_text(&table, vet_json_text(result, "name"));
        vet_table_text(&table, vet_json_text(result, "target"));
        vet_table_cell(&table, vet_status_tone(vet_json_text(result, "status")), "%s",
                       vet_json_text(result, "status"));
        if (worst)
            vet_table_cell(&table, VET_PLAIN, "%.3g ULP at %s%s", json_number_value(worst),
                           vet_json_text(check, "worst_input"),
                           vet_json_real(check, "bounded") == 0 ? "; no bound" : "");
        else if (json_object_get(metrics, "twin_instances"))
            add_twin(&table, metrics);
        else if (vet_json_is(result, "status", "skip"))
            vet_table_text(&table, vet_json_text(result, "reason"));
    }
    vet_table_line(&table, VET_PLAIN, "%s", "");
    vet_table_print(&table);
}

void vet_report_conformance(const json_t *document) {
    enum { MOST_LISTED = 60 };
    const json_t *results = json_object_get(document, "results");
    if (json_array_size(results) <= MOST_LISTED)
        print_each(results);
    VET_JSON_EACH (device, json_object_get(document, "devices"))
        if (vet_json_find(results, "device", vet_json_text(device, "id")))
            print_device(document, device);
    vet_report_closing(document, false);
}
