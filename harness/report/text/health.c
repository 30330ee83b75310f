// What `health` prints: a line for each device, then each device's checks.
#include "report/text/print.h"

#include "results/analysis/health.h"

static void add_verdict(vet_table *table, const json_t *card) {
    vet_scoped char *verdict = vet_health_describe(card);
    vet_tone otherwise = vet_json_is(card, "verdict", "healthy") ? VET_GOOD : VET_DOUBTFUL;
    vet_table_line(table, vet_json_is(card, "verdict", "not healthy") ? VET_BAD : otherwise,
                   "%s (%s): %s", vet_json_text(card, "device"), vet_json_text(card, "model"),
                   verdict);
}

static void print_check(const json_t *check) {
    enum { INDENT = 2, NAME_WIDTH = 13, STATUS_WIDTH = 13 };
    const char *status = vet_json_is(check, "status", "pass") ? "ok" : "not checked";
    const char *expected = vet_json_text(check, "expected");
    vet_print_wrapped(INDENT, NAME_WIDTH + STATUS_WIDTH, "%-*s%-*s%s%s%s", NAME_WIDTH,
                      vet_json_text(check, "name"), STATUS_WIDTH,
                      vet_json_is(check, "status", "fail") ? "FAILED" : status,
                      vet_json_text(check, "measured"), *expected ? "; expected " : "", expected);
}

void vet_report_health(const json_t *document) {
    const json_t *cards = json_object_get(document, "health");
    vet_table table = {"l"};
    VET_JSON_EACH (card, cards)
        add_verdict(&table, card);
    vet_table_print(&table);
    VET_JSON_EACH (card, cards) {
        putchar('\n');
        vet_print_wrapped(0, 0, "%s", vet_json_text(card, "target"));
        VET_JSON_EACH (check, json_object_get(card, "checks"))
            print_check(check);
    }
}
