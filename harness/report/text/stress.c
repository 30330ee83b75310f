// What `stress` prints: a line for each interval, and a summary for each device.
#include "report/text/print.h"

#include "base/progress.h"
#include "base/units.h"
#include "results/analysis/health.h"

#include <math.h>

static void print_reading(const json_t *object, const char *key, double scale, const char *unit) {
    char text[32] = "-";
    if (json_is_number(json_object_get(object, key)))
        VET_SET(text, "%.0f%s", scale * vet_json_real(object, key), unit);
    printf("%10s", text);
}

void vet_report_stress_heading(void) {
    printf("%-6s%10s%10s%10s%10s%10s%10s%10s\n", "device", "time", "samples", "wrong", "speed",
           "heat", "power", "clock");
    vet_stdout_flush();
}

void vet_report_stress_interval(const json_t *report, const json_t *interval) {
    const json_t *conditions = json_object_get(interval, "conditions");
    vet_progress_clear();
    printf("%-6s", vet_json_text(report, "device"));
    print_reading(interval, "elapsed_s", 1, " s");
    print_reading(interval, "samples", 1, "");
    print_reading(interval, "wrong", 1, "");
    print_reading(interval, "speed", 100, "%");
    print_reading(conditions, "temperature_c", 1, " C");
    print_reading(conditions, "power_w", 1, " W");
    print_reading(conditions, "clock_hz", 1e-6, " MHz");
    vet_scoped vet_text reasons = {0};
    VET_JSON_EACH (reason, json_object_get(conditions, "throttle_reasons"))
        vet_text_add_item(&reasons, ", ", "%s", json_string_value(reason));
    if (reasons.data)
        printf("  throttled: %s", reasons.data);
    printf("%s\n", vet_json_flag(conditions, "shared") ? "  shared" : "");
    vet_stdout_flush();
}

void vet_report_stress(const json_t *report) {
    vet_scoped vet_text line = {0};
    vet_text_add(&line, "%s: %s; %.0f wrong of %.0f samples over %s",
                 vet_json_text(report, "target"), vet_json_text(report, "status"),
                 vet_json_real(report, "wrong"), vet_json_real(report, "samples"),
                 vet_label_bytes(vet_json_real(report, "covered_bytes")).text);
    double slowdown = vet_json_real(report, "slowdown");
    if (json_array_size(json_object_get(report, "intervals")) > 1)
        vet_text_add(&line, "; %.1f%% %s at the end", 100 * fabs(slowdown),
                     slowdown < 0 ? "faster" : "slower");
    if (json_object_get(report, "highest_temperature_c"))
        vet_text_add(&line, "; at most %.0f C", vet_json_real(report, "highest_temperature_c"));
    vet_print_wrapped(0, 2, "%s", line.data);
    const json_t *memory = json_object_get(report, "memory_test");
    if (memory) {
        vet_scoped char *words = vet_memory_test_describe(memory);
        vet_print_wrapped(2, 2, "memory test: %s", words);
    }
    json_auto_t *failed = vet_failed_counters(report);
    VET_JSON_EACH (check, failed)
        vet_print_wrapped(2, 2, "%s: %s", vet_json_text(check, "name"),
                          vet_json_text(check, "measured"));
    if (!vet_json_is(report, "reason", vet_json_text(report, "first_wrong")))
        vet_print_wrapped(2, 0, "%s", vet_json_text(report, "first_wrong"));
    vet_report_failure(report);
}
