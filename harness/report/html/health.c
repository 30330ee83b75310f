// The verdicts of `health`, and the signs of a sick card that any result file may show.
#include "report/html/sections.h"

#include "results/analysis/health.h"
#include "results/result.h"

// A later run of `health` through the same target takes the place of an earlier one.
static bool is_current(const vet_inputs_file *source, const json_t *card) {
    VET_JSON_EACH (result, source->latest)
        if (vet_json_is(result, "name", "health/device") &&
            vet_json_is(result, "target", vet_json_text(card, "target")))
            return true;
    return false;
}

vet_page_cards vet_page_count_cards(const vet_inputs *sources) {
    vet_page_cards count = {0};
    VET_EACH (source, sources->files) {
        VET_JSON_EACH (card, json_object_get(source->document, "health")) {
            if (!is_current(source, card))
                continue;
            count.all++;
            count.healthy += vet_json_is(card, "verdict", "healthy");
            count.unhealthy += vet_json_is(card, "verdict", "not healthy");
        }
    }
    return count;
}

static void add_check(vet_text *out, const json_t *check) {
    vet_html(out, "<tr><td>%s", vet_json_text(check, "name"));
    if (vet_json_is(check, "status", "pass"))
        vet_html(out, "<td class=\"status good\">ok");
    else if (vet_json_is(check, "status", "fail"))
        vet_html(out, "<td class=\"status bad\">failed");
    else
        vet_html(out, "<td class=\"status doubtful\">not checked");
    vet_html(out, "<td class=remarks>%s<td class=remarks>%s\n", vet_json_text(check, "measured"),
             vet_json_text(check, "expected"));
}

static void add_card(vet_text *out, const vet_inputs_file *source, const json_t *card) {
    vet_scoped char *verdict = vet_health_describe(card);
    vet_html(out, "<h3>%s of %s (%s): %s</h3>\n<p class=note>Examined through %s.</p>\n",
             vet_json_text(card, "device"), source->machine, vet_json_text(card, "model"), verdict,
             vet_json_text(card, "target"));
    vet_html_table(out, "check|status|measured|expected");
    VET_JSON_EACH (check, json_object_get(card, "checks"))
        add_check(out, check);
    vet_html_table_end(out);
}

// The devices that are not healthy come first.
void vet_page_health(vet_text *out, const vet_inputs *sources) {
    static const char *const verdicts[] = {"not healthy", "not checked", "healthy"};
    for (size_t i = 0; i < VET_COUNT(verdicts); i++) {
        VET_EACH (source, sources->files) {
            if (source->brief && vet_same(verdicts[i], "healthy"))
                continue;
            VET_JSON_EACH (card, json_object_get(source->document, "health"))
                if (vet_json_is(card, "verdict", verdicts[i]) && is_current(source, card))
                    add_card(out, source, card);
        }
    }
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
