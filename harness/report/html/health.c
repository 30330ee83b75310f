// The verdicts of `health`, and the signs of a sick card that any result file may show.
#include "report/html/sections.h"

#include "results/analysis/health.h"
#include "results/result.h"

enum { MOST_SHOWN = 8 }; // devices

// A later run of `health` through the same target takes the place of an earlier one.
static bool is_current(const vet_inputs_file *source, const json_t *card) {
    VET_JSON_EACH (result, source->latest)
        if (vet_json_is(result, "name", "health/device") &&
            vet_json_is(result, "target", vet_json_text(card, "target")))
            return true;
    return false;
}

json_t *vet_page_cards(const vet_inputs *sources) {
    json_t *cards = json_array();
    VET_EACH (source, sources->files) {
        VET_JSON_EACH (card, json_object_get(source->document, "health")) {
            if (!is_current(source, card))
                continue;
            json_t *copy = json_copy(card);
            vet_json_set_text(copy, "machine", source->machine);
            json_array_append_new(cards, copy);
        }
    }
    return cards;
}

static void add_check(vet_text *out, const json_t *check) {
    vet_html(out, "<tr><td>%s", vet_json_text(check, "name"));
    if (vet_json_is(check, "status", "pass"))
        vet_html(out, "<td class=\"status good\">ok");
    else if (vet_json_is(check, "status", "fail"))
        vet_html(out, "<td class=\"status bad\">failed");
    else
        vet_html(out, "<td class=\"status quiet\">not checked");
    vet_html(out, "<td class=remarks>%s<td class=remarks>%s</tr>\n",
             vet_json_text(check, "measured"), vet_json_text(check, "expected"));
}

static void add_card(vet_text *out, const json_t *card, bool unfolded) {
    vet_scoped char *verdict = vet_health_describe(card);
    vet_html(out, "<details%s><summary><b>%s of %s</b> <span class=%s>%s</span></summary>\n",
             unfolded ? " open" : "", vet_json_text(card, "device"), vet_json_text(card, "machine"),
             vet_json_is(card, "verdict", "not healthy") ? "bad" : "plain", verdict);
    vet_html(out, "<p class=caption>%s, examined through %s.</p>\n", vet_json_text(card, "model"),
             vet_json_text(card, "target"));
    vet_html_table(out, "check|status|measured|expected");
    for (int failed = 1; failed >= 0; failed--)
        VET_JSON_EACH (check, json_object_get(card, "checks"))
            if (vet_json_is(check, "status", "fail") == failed)
                add_check(out, check);
    vet_html_table_end(out);
    vet_html(out, "</details>\n");
}

// The devices that are not healthy come first, and only the first of all is unfolded.
void vet_page_health(vet_text *out, const vet_inputs *sources) {
    static const char *const verdicts[] = {"not healthy", "not checked", "healthy"};
    json_auto_t *cards = vet_page_cards(sources);
    vet_scoped vet_text rest = {0};
    size_t count = 0;
    for (size_t i = 0; i < VET_COUNT(verdicts); i++) {
        json_auto_t *alike = vet_json_filter(cards, "verdict", verdicts[i]);
        VET_JSON_EACH (card, alike) {
            add_card(count < MOST_SHOWN ? out : &rest, card, count == 0);
            count++;
        }
    }
    if (rest.data)
        vet_html_fold(out, &rest, "%zu more", count - MOST_SHOWN);
}

static void warn(json_t *warnings, const vet_inputs_file *source, const json_t *thing,
                 const char *what) {
    vet_scoped char *text =
        vet_format("%s of %s %s", vet_json_text(thing, "device"), source->machine, what);
    json_object_set_new(warnings, text, json_true());
}

// Where the link's maximum is not known, only a width that hardly any card is made with counts.
static bool is_narrow(const json_t *conditions, const json_t *device) {
    enum { FEW_LANES = 4 };
    double width = vet_json_real(conditions, "link_width");
    if (width > 0)
        return width < vet_json_real(conditions, "max_link_width");
    width = vet_json_real(device, "link_width");
    return width > 1 && width <= FEW_LANES && !vet_json_flag(device, "integrated");
}

// `spans` are the runs of a result, or the intervals of a burn.
static void look_at(json_t *warnings, const vet_inputs_file *source, const json_t *thing,
                    const json_t *spans) {
    size_t readings;
    const char *cause = vet_spans_distress(spans, &readings);
    if (cause) {
        vet_scoped char *throttled = vet_format("was throttled by %s", cause);
        warn(warnings, source, thing, throttled);
    }
    const json_t *device = vet_device_of(source->document, thing);
    bool always_narrow = json_array_size(spans) > 0;
    VET_JSON_EACH (span, spans)
        always_narrow &= is_narrow(json_object_get(span, "conditions"), device);
    if (always_narrow)
        warn(warnings, source, thing, "has a narrow PCIe link");
}

static void look_at_burn(json_t *warnings, const vet_inputs_file *source, const json_t *report) {
    look_at(warnings, source, report, json_object_get(report, "intervals"));
    json_auto_t *failed = vet_failed_counters(report);
    VET_JSON_EACH (check, failed) {
        vet_scoped char *what = vet_format("fails the %s check: %s", vet_json_text(check, "name"),
                                           vet_json_text(check, "measured"));
        warn(warnings, source, report, what);
    }
}

json_t *vet_page_warnings(const vet_inputs *sources) {
    json_t *warnings = json_object();
    VET_EACH (source, sources->files) {
        // Its checks have looked at the same, and know what to expect.
        if (json_object_get(source->document, "health") || json_array_size(source->latest) == 0)
            continue;
        VET_JSON_EACH (result, source->latest)
            look_at(warnings, source, result, json_object_get(result, "runs"));
        VET_JSON_EACH (report, json_object_get(source->document, "stress"))
            look_at_burn(warnings, source, report);
    }
    return warnings;
}
