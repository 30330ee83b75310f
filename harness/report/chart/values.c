// Takes rates, intervals and limits from results, and refuses those that cannot be drawn.
#include "report/chart/values.h"

#include "base/stats.h"
#include "results/result.h"

#include <math.h>

static double if_drawable(double value) {
    const double least = 1e-30, most = 1e30;
    return value > least && value < most ? value : NAN;
}

double vet_number_or_nan(const json_t *object, const char *key) {
    return json_is_number(json_object_get(object, key)) ? vet_json_real(object, key) : NAN;
}

double vet_chart_rate(const json_t *result) {
    double rate = vet_json_real(json_object_get(result, "rate"), "value");
    return json_object_get(result, "compute_s") ? if_drawable(rate) : NAN;
}

vet_rate_interval vet_chart_interval(const json_t *result) {
    const json_t *runs = json_object_get(result, "runs");
    bool one_run = json_array_size(runs) == 1;
    vet_scoped vet_numbers times_s = {0};
    VET_JSON_EACH (item, one_run ? json_object_get(json_array_get(runs, 0), "samples_s") : runs)
        VET_APPEND(times_s, one_run ? json_number_value(item) : vet_run_compute_s(item));
    if (times_s.count < 2)
        return (vet_rate_interval){NAN, NAN};
    vet_scoped double *sorted = vet_sorted(times_s.items, times_s.count);
    size_t cut = one_run ? times_s.count / 4 : 0;
    double work = vet_chart_rate(result) * vet_json_real(result, "compute_s");
    return (vet_rate_interval){if_drawable(work / sorted[times_s.count - 1 - cut]),
                               if_drawable(work / sorted[cut])};
}

double vet_chart_limit(const vet_inputs_file *source, const json_t *result) {
    double limit = vet_json_real(json_object_get(result, "metrics"), "limit_per_s");
    bool streams = vet_json_is(result, "case", "saxpy") || vet_json_is(result, "case", "stream");
    if (limit == 0 && streams && !vet_json_flag(result, "in_cache"))
        limit = vet_json_real(vet_device_of(source->document, result), "peak_bytes_per_s");
    return if_drawable(limit);
}

static bool is_better(const json_t *result, const json_t *best) {
    bool cached = vet_json_flag(result, "in_cache");
    if (cached != vet_json_flag(best, "in_cache"))
        return !cached;
    return vet_chart_rate(result) > vet_chart_rate(best);
}

const json_t *vet_chart_peak(const json_t *results, const char *cases, const char *key,
                             const char *value) {
    const json_t *best = NULL;
    VET_JSON_EACH (result, results) {
        bool wanted = vet_has_word(cases, vet_json_text(result, "case")) &&
                      (!key || vet_json_is(json_object_get(result, "params"), key, value));
        bool measured = vet_json_is(result, "status", "pass") && !isnan(vet_chart_rate(result));
        if (wanted && measured && (!best || is_better(result, best)))
            best = result;
    }
    return best;
}

vet_label vet_with_micro_sign(vet_label label) {
    const char *unit = strstr(label.text, " us");
    vet_label mended = label;
    if (unit)
        VET_SET(mended.text, "%.*s µs%s", (int)(unit - label.text), label.text,
                unit + strlen(" us"));
    return mended;
}
