// Tells harmful throttling from the ordinary kind, by the reasons that the sensors gave.
#include "results/analysis/health.h"

static const char unnamed_protection[] = "the hardware's protection";

const char *vet_conditions_distress(const json_t *conditions) {
    const json_t *reasons = json_object_get(conditions, "throttle_reasons");
    VET_JSON_EACH (reason, reasons) {
        const char *name = json_string_value(reason);
        if (name && (strstr(name, "therm") || vet_has_word("prochot ratl", name)))
            return "heat";
    }
    if (vet_json_has_text(reasons, "power-brake"))
        return "the power brake";
    return vet_json_has_text(reasons, "hardware") ? unnamed_protection : NULL;
}

const char *vet_spans_distress(const json_t *spans, size_t *count) {
    const char *cause = NULL;
    *count = 0;
    VET_JSON_EACH (span, spans) {
        const char *now = vet_conditions_distress(json_object_get(span, "conditions"));
        *count += now != NULL;
        if (now && (!cause || cause == unnamed_protection))
            cause = now;
    }
    // NVML may also tell of a slowdown without a cause while the clock changes.
    bool passing = cause == unnamed_protection && *count == 1 && json_array_size(spans) > 1;
    return passing ? NULL : cause;
}
