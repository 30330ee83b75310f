// Prometheus's text format. Every metric is a gauge, and a series that several files have takes
// its value from the latest.
#include "report/export/export.h"

#include "results/document.h"

#include <math.h>

enum { STARTED, COMPLETE, HEALTHY, CHECK, PASSED, COMPUTE, WRONG, POWER, TEMPERATURE, METRICS };

static const struct {
    const char *name, *help;
} metrics[METRICS] = {
    [STARTED] = {"started_timestamp_seconds", "When the machine's latest run began."},
    [COMPLETE] = {"complete", "Whether that run came to its end."},
    [HEALTHY] = {"healthy", "1 if the device is healthy, 0 if it is not."},
    [CHECK] = {"health_check_passed", "1 if the check passed, 0 if it failed."},
    [PASSED] = {"result_passed", "1 if the result passed, 0 if it failed."},
    [COMPUTE] = {"compute_seconds", "The compute time of a result that passed."},
    [WRONG] = {"stress_wrong_answers", "The wrong answers of a burn."},
    [POWER] = {"stress_power_watts", "The power in the last interval of a burn."},
    [TEMPERATURE] = {"stress_temperature_celsius", "The highest temperature of a burn."},
};

typedef struct {
    json_t *series[METRICS]; // [time, value] or [time] by labels
    const char *machine;
    double time_s;
} gatherer;

static void add_label(vet_text *labels, const char *name, const char *value) {
    if (!*value)
        return;
    vet_text_add_item(labels, ",", "%s=\"", name);
    for (const char *c = value; *c; c++)
        vet_text_add(labels, "%s%c", strchr("\\\"\n", *c) ? "\\" : "", *c == '\n' ? 'n' : *c);
    vet_text_add(labels, "\"");
}

// The labels are those of `keys` that `thing` has, and the name of `check`. A value of NAN takes
// back what an earlier file said.
static void put(gatherer *state, int metric, const json_t *thing, const char *keys,
                const json_t *check, double value) {
    vet_scoped vet_text labels = {0};
    vet_scoped char *words = vet_format("%s", keys);
    add_label(&labels, "machine", state->machine);
    VET_EACH_PART (key, words, " ")
        add_label(&labels, key, vet_json_text(thing, key));
    add_label(&labels, "check", vet_json_text(check, "name"));
    const char *key = labels.data ? labels.data : "";
    const json_t *known = json_object_get(state->series[metric], key);
    if (!known || json_number_value(json_array_get(known, 0)) <= state->time_s)
        json_object_set_new(state->series[metric], key,
                            json_pack("[f, o*]", state->time_s, json_real(value)));
}

static double truth_of(const json_t *thing, const char *key, const char *yes, const char *no) {
    if (vet_json_is(thing, key, yes))
        return 1;
    return vet_json_is(thing, key, no) ? 0 : NAN;
}

static void add_health(gatherer *state, const json_t *card) {
    put(state, HEALTHY, card, "device model", NULL,
        truth_of(card, "verdict", "healthy", "not healthy"));
    VET_JSON_EACH (check, json_object_get(card, "checks"))
        put(state, CHECK, card, "device", check, truth_of(check, "status", "pass", "fail"));
}

static void add_burn(gatherer *state, const json_t *report) {
    const json_t *intervals = json_object_get(report, "intervals");
    const json_t *last = json_array_get(intervals, json_array_size(intervals) - 1);
    double power_w = vet_json_real(json_object_get(last, "conditions"), "power_w");
    double temperature_c = vet_json_real(report, "highest_temperature_c");
    put(state, WRONG, report, "device", NULL, vet_json_real(report, "wrong"));
    if (power_w > 0)
        put(state, POWER, report, "device", NULL, power_w);
    if (temperature_c > 0)
        put(state, TEMPERATURE, report, "device", NULL, temperature_c);
}

static void add_document(gatherer *state, const json_t *document) {
    state->machine = vet_json_text(json_object_get(document, "machine"), "name");
    state->time_s = vet_document_time_s(document);
    put(state, STARTED, NULL, "", NULL, state->time_s);
    put(state, COMPLETE, NULL, "", NULL, vet_json_flag(document, "complete"));
    VET_JSON_EACH (card, json_object_get(document, "health"))
        add_health(state, card);
    VET_JSON_EACH (report, json_object_get(document, "stress"))
        add_burn(state, report);
    VET_JSON_EACH (result, json_object_get(document, "results")) {
        bool passed = vet_json_is(result, "status", "pass");
        bool judged = !vet_has_word("skip unchecked", vet_json_text(result, "status"));
        bool timed = passed && json_object_get(result, "compute_s");
        put(state, PASSED, result, "target name", NULL, judged ? (double)passed : NAN);
        put(state, COMPUTE, result, "target name", NULL,
            timed ? vet_json_real(result, "compute_s") : NAN);
    }
}

char *vet_export_prometheus(const json_t *documents) {
    gatherer state = {0};
    for (int metric = 0; metric < METRICS; metric++)
        state.series[metric] = json_object();
    VET_JSON_EACH (document, documents)
        add_document(&state, document);
    vet_text text = {0};
    for (int metric = 0; metric < METRICS; metric++) {
        const char *name = metrics[metric].name;
        vet_scoped vet_text lines = {0};
        VET_JSON_MEMBERS (labels, sample, state.series[metric])
            if (json_array_get(sample, 1))
                vet_text_add(&lines, "gpuvet_%s{%s} %.15g\n", name, labels,
                             json_number_value(json_array_get(sample, 1)));
        if (lines.data)
            vet_text_add(&text, "# HELP gpuvet_%s %s\n# TYPE gpuvet_%s gauge\n%s", name,
                         metrics[metric].help, name, lines.data);
        json_decref(state.series[metric]);
    }
    return vet_text_take(&text);
}
