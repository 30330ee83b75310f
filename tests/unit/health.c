// The verdicts on speeds and readings that no software driver can be made to give twice alike.
#include "expect.h"

#include "results/analysis/health.h"

// A card whose limits are 1000 a second, at a clock of 2 GHz.
static json_t *card(const char *of_case, double rate, const char *throttled, bool shared) {
    json_t *result = json_pack(
        "{s:s, s:s, s:s, s:s, s:s, s:s, s:b, s:{s:f, s:s}, s:{s:f}, s:[{s:{s:f, s:[s]}}]}", "name",
        of_case, "case", of_case, "target", "gpu0/a/b", "device", "gpu0", "backend", "a", "status",
        "pass", "shared", shared, "rate", "value", rate, "unit", "B/s", "metrics", "limit_per_s",
        1000.0, "runs", "conditions", "clock_hz", 1e9, "throttle_reasons", throttled);
    return json_pack("{s:[{s:s, s:s, s:f}], s:[o], s:[{s:s, s:s, s:s, s:s}], s:{}}", "devices",
                     "id", "gpu0", "model", "M", "clock_hz", 2e9, "results", result, "stress",
                     "device", "gpu0", "model", "M", "target", "gpu0/a/b", "status", "pass",
                     "selection");
}

// Takes over the document.
static bool gives(json_t *taken, const char *check, const char *status) {
    json_auto_t *document = taken;
    vet_health_judge(document);
    const json_t *judged = json_array_get(json_object_get(document, "health"), 0);
    const json_t *found = vet_json_find(json_object_get(judged, "checks"), "name", check);
    return vet_json_is(found, "status", status) &&
           vet_json_is(judged, "verdict", vet_same(status, "fail") ? "not healthy" : "healthy");
}

static json_t *beside_good_card(double rate) {
    json_auto_t *good = card("stream", 960, "", false);
    json_t *document = card("stream", rate, "", false);
    json_object_set_new(json_object_get(document, "selection"), "like", vet_health_reference(good));
    return document;
}

static json_t *first_of(const json_t *object, const char *key) {
    return json_array_get(json_object_get(object, key), 0);
}

static json_t *through_opengl(double rate) {
    json_t *document = card("stream", rate, "", false);
    vet_json_set_text(first_of(document, "results"), "backend", "gl");
    return document;
}

static json_t *at_tiny_size(const char *of_case) {
    json_t *document = card(of_case, 100, "", false);
    vet_json_set_text(json_object_get(document, "selection"), "size", "tiny");
    return document;
}

static json_t *held_at_a_tenth_of_its_clock(void) {
    json_t *document = card("flops", 98, "power", false);
    json_t *run = first_of(first_of(document, "results"), "runs");
    vet_json_set_real(json_object_get(run, "conditions"), "clock_hz", 2e8);
    return document;
}

// A burn with two readings, each with one reason for throttling.
static json_t *burnt(const char *first, const char *second) {
    json_t *document = card("stream", 960, "", false);
    json_t *intervals = vet_json_array_at(first_of(document, "stress"), "intervals");
    const char *reasons[] = {first, second};
    for (size_t i = 0; i < VET_COUNT(reasons); i++)
        json_array_append_new(intervals,
                              json_pack("{s:{s:f, s:[s]}}", "conditions", "temperature_c", 70.0,
                                        "throttle_reasons", reasons[i]));
    return document;
}

int main(void) {
    EXPECT(gives(through_opengl(450), "bandwidth", "unchecked"));
    EXPECT(gives(at_tiny_size("flops"), "arithmetic", "unchecked"));
    EXPECT(gives(at_tiny_size("stream"), "bandwidth", "fail"));
    EXPECT(gives(held_at_a_tenth_of_its_clock(), "arithmetic", "fail"));
    EXPECT(gives(burnt("hardware", "power"), "heat", "pass"));
    EXPECT(gives(burnt("hardware", "hardware"), "heat", "fail"));
    EXPECT(gives(burnt("power", "thermal"), "heat", "fail"));
    EXPECT(gives(burnt("power-brake", "power"), "heat", "fail"));
    EXPECT(gives(card("stream", 960, "", false), "bandwidth", "pass"));
    EXPECT(gives(card("stream", 480, "", false), "bandwidth", "fail"));
    EXPECT(gives(card("stream", 480, "power", false), "bandwidth", "fail"));
    EXPECT(gives(card("stream", 480, "", true), "bandwidth", "unchecked"));
    EXPECT(gives(card("flops", 490, "", false), "arithmetic", "fail"));
    EXPECT(gives(card("flops", 490, "power", false), "arithmetic", "pass"));
    EXPECT(gives(beside_good_card(900), "bandwidth", "pass"));
    EXPECT(gives(beside_good_card(750), "bandwidth", "fail"));
    return failures > 0;
}
