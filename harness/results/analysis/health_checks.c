// The checks of `health`. Each compares what was measured of one device with what is expected.
#include "results/analysis/health.h"

#include "base/units.h"
#include "results/result.h"

#include <math.h>

// Sound cards come well above these shares, and one that has lost half its speed stays below.
static const double least_share_of_limit = 0.6;
static const double least_share_of_like = 0.85;
// A T4's base clock is 0.37 of its greatest. Less than that is no ordinary slowing for power.
static const double least_share_of_clock = 1.0 / 3;
static const double most_hot_share = 0.01; // of the time
enum { MOST_REPLAYS_A_MINUTE = 100, MINUTE_S = 60 };

typedef struct {
    const json_t *report, *device, *counters;
    const json_t *like; // what vet_health_reference has for this model, or NULL
    bool has_like_file;
    bool has_reduced_size; // by --size, so the work may not fill the card
    json_t *results;       // the device's
    json_t *checks;
} card;

static const char *status_if(bool fine) {
    return fine ? "pass" : "fail";
}

VET_PRINTF(5, 6)
static void add(card *of, const char *name, const char *status, const char *expected,
                const char *measured, ...) {
    va_list arguments;
    va_start(arguments, measured);
    vet_scoped char *text = vet_format_list(measured, arguments);
    va_end(arguments);
    json_array_append_new(of->checks,
                          json_pack("{s:s, s:s, s:o, s:s}", "name", name, "status", status,
                                    "measured", vet_json_string(text), "expected", expected));
}

static void add_unchecked(card *of, const char *name, const char *why) {
    add(of, name, "unchecked", "", "%s", why);
}

// Of a reading under load; 0 if there is none.
static double highest(const card *of, const char *key) {
    double most = 0;
    VET_JSON_EACH (interval, json_object_get(of->report, "intervals"))
        most = fmax(most, vet_json_real(json_object_get(interval, "conditions"), key));
    return most;
}

static double elapsed_s(const card *of) {
    const json_t *intervals = json_object_get(of->report, "intervals");
    return vet_json_real(json_array_get(intervals, json_array_size(intervals) - 1), "elapsed_s");
}

// NAN unless the counter was read both times.
static double growth(const card *of, const char *key) {
    const json_t *before = json_object_get(json_object_get(of->counters, "before"), key);
    const json_t *after = json_object_get(json_object_get(of->counters, "after"), key);
    return before && after ? json_number_value(after) - json_number_value(before) : NAN;
}

// A worker that crashes or hangs does not read the counters again, just when they may have risen.
static const char *status_of_counter(const card *of, bool fine) {
    bool stale = vet_has_word("crash timeout", vet_json_text(of->report, "status"));
    return fine && stale ? "unchecked" : status_if(fine);
}

static void check_device(card *of) {
    static const char expected[] = "no error, crash or hang";
    const char *status = vet_json_text(of->report, "status");
    const char *reason = vet_json_text(of->report, "reason");
    if (vet_json_flag(of->counters, "lost"))
        add(of, "device", "fail", expected, "the card has fallen off the bus");
    else if (vet_has_word("error crash timeout", status))
        add(of, "device", "fail", expected, "%s: %.*s", status, (int)strcspn(reason, "\n"), reason);
    else if (vet_same(status, "skip"))
        add_unchecked(of, "device", reason);
    else if (json_object_get(of->report, "reason") || vet_same(status, "pass"))
        add(of, "device", "pass", expected, "it responded throughout");
    else
        add_unchecked(of, "device", "the burn has not ended");
}

static void check_conformance(card *of) {
    static const char expected[] = "no failure except known driver faults";
    size_t passed = 0;
    size_t known = 0;
    VET_JSON_EACH (result, of->results) {
        const char *name = vet_json_text(result, "name");
        if (!vet_json_is(result, "kind", "conformance") || vet_starts_with(name, "health/"))
            continue;
        if (vet_result_is_news(result)) {
            add(of, "conformance", "fail", expected, "%s: %s", name,
                vet_json_text(result, "status"));
            return;
        }
        passed += vet_json_is(result, "status", "pass");
        known += vet_json_flag(result, "expected");
    }
    if (passed == 0)
        add_unchecked(of, "conformance", "no test could run");
    else if (known > 0)
        add(of, "conformance", "pass", expected, "%zu passed, %zu failed as is known of the driver",
            passed, known);
    else
        add(of, "conformance", "pass", expected, "%zu passed", passed);
}

char *vet_memory_test_describe(const json_t *memory_test) {
    if (json_object_get(memory_test, "fault"))
        return vet_format("%s", vet_json_text(memory_test, "fault"));
    if (vet_json_real(memory_test, "left_out") > 0)
        return vet_format("launches were left out, so not all of the memory was checked");
    return vet_format("%.0f clean passes over %s at %s", vet_json_real(memory_test, "passes"),
                      vet_label_bytes(vet_json_real(memory_test, "bytes")).text,
                      vet_label_rate(vet_json_real(memory_test, "bytes_per_s"), "B/s").text);
}

static void check_memory(card *of) {
    static const char expected[] = "no wrong bit";
    enum { LEAST_PASSES = 2 };
    const json_t *test = json_object_get(of->report, "memory_test");
    bool faulty = vet_json_real(test, "wrong_words") > 0;
    vet_scoped char *words = vet_memory_test_describe(test);
    if (faulty)
        add(of, "memory", "fail", expected, "%s", words);
    else if (vet_json_real(test, "left_out") > 0)
        add_unchecked(of, "memory", words);
    else if (vet_json_real(test, "passes") >= LEAST_PASSES)
        add(of, "memory", "pass", expected, "%s", words);
    else if (elapsed_s(of) > 0)
        add_unchecked(of, "memory", "the test needs a target with workgroups, and some memory");
    else
        add_unchecked(of, "memory", "the test did not come to its end");
}

static void check_burn(card *of) {
    static const char expected[] = "no wrong answer";
    const json_t *report = of->report;
    double memory_faults = vet_json_real(json_object_get(report, "memory_test"), "faults");
    double wrong = vet_json_real(report, "wrong") - memory_faults;
    vet_scoped vet_text text = {0};
    vet_text_add(&text, "%.0f wrong of %.0f in %.1f s", wrong, vet_json_real(report, "samples"),
                 elapsed_s(of));
    if (highest(of, "power_w") > 0)
        vet_text_add(&text, ", at up to %.0f W", highest(of, "power_w"));
    if (highest(of, "power_w") > 0 && highest(of, "power_limit_w") > 0)
        vet_text_add(&text, " of %.0f", highest(of, "power_limit_w"));
    if (wrong > 0)
        add(of, "burn", "fail", expected, "%s; first, %s", text.data,
            vet_json_text(report, "first_wrong"));
    else if (elapsed_s(of) > 0)
        add(of, "burn", "pass", expected, "%s", text.data);
    else
        add_unchecked(of, "burn", "it did not run for long enough");
}

// A card at its power limit lowers its clock, which is no fault.
static double share_of_clock(const card *of, const json_t *result) {
    const json_t *run = json_array_get(json_object_get(result, "runs"), 0);
    const json_t *conditions = json_object_get(run, "conditions");
    double share = vet_json_real(conditions, "clock_hz") / vet_json_real(of->device, "clock_hz");
    bool capped = vet_json_has_text(json_object_get(conditions, "throttle_reasons"), "power");
    return capped && share > 0 && share < 1 ? fmax(share, least_share_of_clock) : 1;
}

static const char *why_no_limit(const json_t *result) {
    return vet_json_flag(result, "in_cache") ? "from the cache, with" : "with no stated limit and";
}

// Why a low rate says nothing of the card, or NULL. A good card's rate was measured in the same
// way.
static const char *excuse_for(const card *of, const json_t *result, bool against_like) {
    if (vet_json_flag(result, "shared"))
        return "while other processes used the device";
    if (against_like)
        return NULL;
    if (vet_starts_with(vet_json_text(result, "backend"), "gl"))
        return "through OpenGL, where healthy cards fall short too";
    bool needs_full_size = vet_json_is(result, "case", "flops");
    return needs_full_size && of->has_reduced_size ? "at a --size that may not fill the card"
                                                   : NULL;
}

static void check_rate(card *of, const char *name, const char *of_case, bool follows_clock) {
    const json_t *result = vet_json_find(of->results, "case", of_case);
    if (!json_object_get(result, "rate")) {
        if (result && vet_result_is_news(result))
            add(of, name, "fail", "a right answer", "%s: %s", vet_json_text(result, "status"),
                vet_json_text(result, "reason"));
        else
            add_unchecked(of, name,
                          result ? vet_json_text(result, "reason") : "it was not measured");
        return;
    }
    const char *unit = vet_json_text(json_object_get(result, "rate"), "unit");
    double rate = vet_json_real(json_object_get(result, "rate"), "value");
    const json_t *rates = json_object_get(of->like, "rates");
    double like = vet_json_real(json_object_get(rates, vet_json_text(result, "backend")),
                                vet_json_text(result, "name"));
    double limit = vet_json_real(json_object_get(result, "metrics"), "limit_per_s");
    if (follows_clock)
        limit *= share_of_clock(of, result);
    double whole = like > 0 ? like : limit;
    double share = like > 0 ? least_share_of_like : least_share_of_limit;
    const char *excuse = excuse_for(of, result, like > 0);
    vet_label measured = vet_label_rate(rate, unit);
    vet_scoped char *expected =
        vet_format("at least %.0f%% of %s %s", 100 * share,
                   like > 0 ? "the good card's" : "the limit of", vet_label_rate(whole, unit).text);
    if (whole <= 0)
        add(of, name, "unchecked", "", "%s, %s %s", measured.text, why_no_limit(result),
            of->has_like_file ? "no such result in the --like file" : "no --like file");
    else if (rate < share * whole && excuse)
        add(of, name, "unchecked", expected, "%s, %s", measured.text, excuse);
    else
        add(of, name, status_if(rate >= share * whole), expected, "%s (%.0f%%)", measured.text,
            100 * rate / whole);
}

static void check_heat(card *of) {
    const json_t *intervals = json_object_get(of->report, "intervals");
    size_t readings;
    const char *cause = vet_spans_distress(intervals, &readings);
    double slowed_s = growth(of, "heat_throttled_s");
    bool fine = !cause && !(slowed_s > most_hot_share * elapsed_s(of));
    double temperature_c = highest(of, "temperature_c");
    if (temperature_c == 0 && fine) {
        add_unchecked(of, "heat", "no temperature was read");
        return;
    }
    vet_scoped vet_text text = {0};
    if (temperature_c > 0)
        vet_text_add(&text, "at most %.0f C", temperature_c);
    if (highest(of, "memory_temperature_c") > 0)
        vet_text_add_item(&text, ", ", "memory %.0f C", highest(of, "memory_temperature_c"));
    if (cause)
        vet_text_add_item(&text, "; ", "throttled by %s at %zu of %zu readings", cause, readings,
                          json_array_size(intervals));
    if (slowed_s > 0)
        vet_text_add_item(&text, "; ", "throttled for %s", vet_label_seconds(slowed_s).text);
    add(of, "heat", status_if(fine), "no throttling except at the power limit", "%s", text.data);
}

static double expected_of_link(const card *of, const char *key, const char *max_key) {
    return json_object_get(of->like, key) ? vet_json_real(of->like, key) : highest(of, max_key);
}

static void check_link(card *of) {
    double width = highest(of, "link_width");
    double generation = highest(of, "link_generation");
    double full_width = expected_of_link(of, "link_width", "max_link_width");
    double full_generation = expected_of_link(of, "link_generation", "max_link_generation");
    if (width == 0 || full_width == 0) {
        add_unchecked(of, "link", "no PCIe link can be read");
        return;
    }
    if (generation == 0 || full_generation == 0) {
        vet_scoped char *expected = vet_format("x%.0f", full_width);
        add(of, "link", status_if(width >= full_width), expected, "x%.0f, of unknown speed", width);
        return;
    }
    vet_scoped char *expected = vet_format("x%.0f, generation %.0f", full_width, full_generation);
    add(of, "link", status_if(width >= full_width && generation >= full_generation), expected,
        "x%.0f, generation %.0f", width, generation);
}

static void check_replays(card *of) {
    double replays = growth(of, "pcie_replays");
    double most = MOST_REPLAYS_A_MINUTE * ceil(fmax(1, elapsed_s(of) / MINUTE_S));
    vet_scoped char *expected = vet_format("at most %.0f", most);
    if (isnan(replays))
        add_unchecked(of, "replays", "no counter can be read");
    else
        add(of, "replays", status_of_counter(of, replays <= most), expected, "%.0f on PCIe",
            replays);
}

static void check_ecc(card *of) {
    double corrected = growth(of, "ecc_corrected");
    double uncorrected = growth(of, "ecc_uncorrected");
    if (isnan(corrected) || isnan(uncorrected))
        add_unchecked(of, "ecc",
                      "the card has no ECC, or it is off, or its counters cannot be read");
    else
        add(of, "ecc", status_of_counter(of, corrected <= 0 && uncorrected <= 0), "no new error",
            "%.0f corrected and %.0f uncorrected new errors", corrected, uncorrected);
}

// Rows and pages that were taken out of use long ago do no harm.
static void check_repairs(card *of) {
    const json_t *after = json_object_get(of->counters, "after");
    double added = fmax(growth(of, "remapped_rows"), growth(of, "retired_pages"));
    double all = vet_json_real(after, "remapped_rows") + vet_json_real(after, "retired_pages");
    bool pending = vet_json_real(after, "repairs_pending") > 0;
    bool failed = vet_json_real(after, "repairs_failed") > 0;
    if (isnan(added))
        add_unchecked(of, "repairs", "no count of remapped rows or retired pages can be read");
    else
        add(of, "repairs", status_of_counter(of, added <= 0 && !pending && !failed),
            "none new, pending or failed", "rows or pages out of use: %.0f, of which %.0f new%s%s",
            all, added, pending ? "; one waits for a reset" : "",
            failed ? "; a remapping has failed" : "");
}

static void check_xids(card *of) {
    // A program's own mistake raises these, and on a shared card it may be another's.
    static const char of_programs[] = "13 31 43 45 68 109";
    const json_t *xids = json_object_get(of->counters, "xids");
    vet_scoped vet_text text = {0};
    bool fine = true;
    VET_JSON_EACH (xid, xids) {
        vet_label number = vet_label_exact(json_number_value(xid));
        bool harmless = vet_has_word(of_programs, number.text);
        vet_text_add_item(&text, ", ", "Xid %s%s", number.text, harmless ? " (a program's)" : "");
        fine &= harmless;
    }
    if (xids)
        add(of, "xid", status_of_counter(of, fine), "no event of the card's", "%s",
            text.data ? text.data : "none");
    else
        add_unchecked(of, "xid", "events cannot be watched; only NVIDIA's driver has them");
}

static void check_counters(card *of) {
    check_replays(of);
    check_ecc(of);
    check_repairs(of);
    check_xids(of);
}

json_t *vet_failed_counters(const json_t *report) {
    json_auto_t *checks = json_array();
    card of = {.report = report, .counters = json_object_get(report, "counters"), .checks = checks};
    check_counters(&of);
    return vet_json_filter(checks, "status", "fail");
}

json_t *vet_health_checks(const json_t *document, const json_t *report) {
    const json_t *selection = json_object_get(document, "selection");
    const json_t *like = json_object_get(selection, "like");
    json_auto_t *results = vet_json_filter(json_object_get(document, "results"), "target",
                                           vet_json_text(report, "target"));
    card of = {
        .report = report,
        .device = vet_device_of(document, report),
        .counters = json_object_get(report, "counters"),
        .like = json_object_get(like, vet_json_text(report, "model")),
        .has_like_file = like,
        .has_reduced_size = vet_has_word("tiny small medium", vet_json_text(selection, "size")),
        .results = results,
        .checks = json_array(),
    };
    check_device(&of);
    check_conformance(&of);
    check_memory(&of);
    check_burn(&of);
    check_rate(&of, "bandwidth", "stream", false);
    check_rate(&of, "arithmetic", "flops", true);
    check_heat(&of);
    if (vet_json_is(of.device, "kind", "cpu"))
        return of.checks;
    check_link(&of);
    check_counters(&of);
    return of.checks;
}
