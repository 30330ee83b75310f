// Words a rate, or the time of one unit of work, and a script's largest errors.
#include "report/text/rates.h"

#include "base/text.h"

vet_label vet_rates_label(const json_t *result) {
    const json_t *rate = json_object_get(result, "rate");
    const char *unit = vet_json_text(rate, "unit");
    double unit_s = vet_json_real(json_object_get(result, "metrics"), "unit_s");
    if (unit_s == 0)
        return vet_label_rate(vet_json_real(rate, "value"), unit);
    vet_label time = vet_label_seconds(unit_s);
    if (unit_s < 1e-9)
        VET_SET(time.text, "%.3g ns", 1e9 * unit_s);
    vet_label label;
    VET_SET(label.text, "%s/%.*s", time.text, (int)strcspn(unit, "/"), unit);
    return label;
}

char *vet_rates_of_levels(const vet_levels *levels) {
    vet_text text = {0};
    VET_EACH (level, *levels) {
        vet_text_add_item(&text, "; ", "%s %s", level->name, vet_rates_label(level->typical).text);
        if (!vet_same(level->name, "memory"))
            vet_text_add(&text, " up to %s", vet_label_bytes(level->last_bytes).text);
        if (level->stated_bytes > 0)
            vet_text_add(&text, " (stated size %s)", vet_label_bytes(level->stated_bytes).text);
    }
    return text.data;
}

vet_label vet_rates_error_label(const json_t *result) {
    static const char *const measures[][2] = {{"error_ulp", "ulp"},
                                              {"error_relative", "rel"},
                                              {"error_absolute", "abs"},
                                              {"error_nmse", "nmse"},
                                              {"error_rmse", "rmse"}};
    vet_label label = {""};
    for (size_t i = 0; i < VET_COUNT(measures); i++) {
        const json_t *error = json_object_get(json_object_get(result, "check"), measures[i][0]);
        vet_label before = label;
        if (json_is_number(error))
            VET_SET(label.text, "%s%s%.2g %s", before.text, *before.text ? ", " : "",
                    json_number_value(error), measures[i][1]);
    }
    return label;
}
