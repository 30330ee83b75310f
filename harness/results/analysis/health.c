// From checks to verdicts, and to the results through which other commands read them.
#include "results/analysis/health.h"

#include "results/result.h"

#include <math.h>

// Takes the place of an earlier result of its name and target.
static void put_result(json_t *document, const json_t *report, const char *name, const char *status,
                       const char *reason) {
    json_auto_t *result = vet_result_conformance_head(name, vet_json_text(report, "target"),
                                                      vet_json_text(report, "device"));
    vet_json_copy_key(result, vet_target_of(document, report), "backend");
    vet_result_stop(result,
                    json_pack("{s:s, s:o}", "status", status, "reason", vet_json_string(reason)));
    json_t *results = vet_json_array_at(document, "results");
    json_t *earlier = vet_result_find(results, result);
    if (earlier)
        json_object_update(earlier, result);
    else
        json_array_append(results, result);
}

void vet_stress_add_results(json_t *document) {
    VET_JSON_EACH (report, json_object_get(document, "stress")) {
        const char *reason = vet_json_text(report, "reason");
        if (!vet_json_is(report, "status", "interrupted"))
            put_result(document, report, "stress/answers", vet_json_text(report, "status"),
                       *reason ? reason : vet_json_text(report, "first_wrong"));
    }
}

static void put_check(json_t *document, const json_t *report, const json_t *check) {
    vet_scoped char *name = vet_format("health/%s", vet_json_text(check, "name"));
    const char *measured = vet_json_text(check, "measured");
    vet_scoped char *failure =
        vet_format("%s; expected %s", measured, vet_json_text(check, "expected"));
    if (vet_json_is(check, "status", "fail"))
        put_result(document, report, name, "error", failure);
    else if (vet_json_is(check, "status", "pass"))
        put_result(document, report, name, "pass", "");
    else
        put_result(document, report, name, "skip", measured);
}

static const char *verdict_of(const json_t *report, const json_t *checks) {
    if (vet_json_find(checks, "status", "fail"))
        return "not healthy";
    return vet_json_is(report, "status", "pass") ? "healthy" : "not checked";
}

void vet_health_judge(json_t *document) {
    json_t *cards = json_array();
    VET_JSON_EACH (report, json_object_get(document, "stress")) {
        json_t *checks = vet_health_checks(document, report);
        json_t *card = json_object();
        vet_json_copy_key(card, report, "device");
        vet_json_copy_key(card, report, "model");
        vet_json_copy_key(card, report, "target");
        vet_json_set_text(card, "verdict", verdict_of(report, checks));
        json_object_set_new(card, "checks", checks);
        json_array_append_new(cards, card);
        VET_JSON_EACH (check, checks)
            put_check(document, report, check);
    }
    json_object_set_new(document, "health", cards);
}

char *vet_health_describe(const json_t *card) {
    vet_scoped vet_text failed = {0};
    size_t unchecked = 0;
    VET_JSON_EACH (check, json_object_get(card, "checks")) {
        if (vet_json_is(check, "status", "fail"))
            vet_text_add_item(&failed, ", ", "%s", vet_json_text(check, "name"));
        unchecked += vet_json_is(check, "status", "unchecked");
    }
    vet_text text = {0};
    vet_text_add(&text, "%s", vet_json_text(card, "verdict"));
    if (failed.data)
        vet_text_add(&text, ": %s", failed.data);
    else if (unchecked > 0)
        vet_text_add(&text, "; %zu check%s could not be made", unchecked, vet_plural(unchecked));
    return vet_text_take(&text);
}

static const char *model_of(const json_t *document, const json_t *thing) {
    return vet_json_text(vet_device_of(document, thing), "model");
}

// Of several good cards, the least is still good.
static void keep_least(json_t *object, const char *key, double value) {
    if (value > 0 && (!json_object_get(object, key) || value < vet_json_real(object, key)))
        vet_json_set_real(object, key, value);
}

json_t *vet_health_reference(const json_t *document) {
    json_t *reference = json_object();
    VET_JSON_EACH (result, json_object_get(document, "results")) {
        if (!vet_json_is(result, "status", "pass") || !json_object_get(result, "rate"))
            continue;
        json_t *model = vet_json_object_at(reference, model_of(document, result));
        json_t *rates = vet_json_object_at(model, "rates");
        keep_least(vet_json_object_at(rates, vet_json_text(result, "backend")),
                   vet_json_text(result, "name"),
                   vet_json_real(json_object_get(result, "rate"), "value"));
    }
    VET_JSON_EACH (report, json_object_get(document, "stress")) {
        json_t *model = json_object_get(reference, model_of(document, report));
        if (!model)
            continue;
        double width = 0;
        double generation = 0;
        VET_JSON_EACH (interval, json_object_get(report, "intervals")) {
            const json_t *conditions = json_object_get(interval, "conditions");
            width = fmax(width, vet_json_real(conditions, "link_width"));
            generation = fmax(generation, vet_json_real(conditions, "link_generation"));
        }
        keep_least(model, "link_width", width);
        keep_least(model, "link_generation", generation);
    }
    return reference;
}
