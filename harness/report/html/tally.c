// Sorts results by kind and by outcome. A skip is never counted as a failure or as a pass.
#include "report/html/tally.h"

#include "report/html/html.h"
#include "results/result.h"

vet_page_kind vet_page_kind_of(const json_t *result) {
    const char *name = vet_json_text(result, "name");
    if (vet_is_benchmark(result))
        return VET_OF_BENCHMARKS;
    if (vet_starts_with(name, "health/"))
        return VET_OF_HEALTH;
    if (vet_starts_with(name, "stress/"))
        return VET_OF_STRESS;
    bool fuzzed = vet_starts_with(name, "fuzz/") || vet_same(name, "programs");
    return fuzzed ? VET_OF_FUZZING : VET_OF_CONFORMANCE;
}

json_t *vet_page_results(const vet_inputs_file *machine, vet_page_kind kind) {
    json_t *results = json_array();
    VET_JSON_EACH (result, machine->latest)
        if (vet_page_kind_of(result) == kind)
            json_array_append(results, result);
    return results;
}

bool vet_page_is_failure(const json_t *result) {
    const char *status = vet_json_text(result, "status");
    return vet_status_is_failure(status) && !vet_same(status, "unfinished");
}

bool vet_page_is_unexpected(const json_t *result) {
    return vet_result_is_news(result) && !vet_json_is(result, "status", "unfinished");
}

bool vet_page_is_known_fault(const json_t *result) {
    return vet_page_is_failure(result) && !vet_page_is_unexpected(result);
}

const char *vet_page_status(const json_t *result) {
    if (vet_json_flag(result, "unexpected_pass"))
        return "unexpected pass";
    return vet_json_text(result, "status");
}

const char *vet_page_tone(const json_t *result) {
    if (vet_page_is_unexpected(result))
        return "bad";
    if (vet_json_is(result, "status", "skip"))
        return "quiet";
    bool sound = vet_json_is(result, "status", "pass") && !vet_json_flag(result, "flaky");
    return sound ? "good" : "doubtful";
}

void vet_page_count(vet_page_counts *counts, const json_t *results) {
    VET_JSON_EACH (result, results) {
        bool known = vet_page_is_known_fault(result);
        counts->passed += vet_json_is(result, "status", "pass");
        counts->failed += vet_page_is_failure(result) && !known;
        counts->known += known;
        counts->unchecked += vet_json_is(result, "status", "unchecked");
        counts->skipped += vet_json_is(result, "status", "skip");
        counts->unfinished += vet_json_is(result, "status", "unfinished");
        counts->flaky += vet_json_flag(result, "flaky");
        counts->surprises += vet_json_flag(result, "unexpected_pass");
    }
}

void vet_page_add_counts(vet_text *out, vet_page_counts counts) {
    const struct {
        size_t count;
        const char *words, *tone;
    } parts[] = {
        {counts.passed, "passed", "plain"},
        {counts.failed, "failed", "bad"},
        {counts.known, "failed as expected", "doubtful"},
        {counts.surprises, "expected to fail but passed", "bad"},
        {counts.flaky, "flaky", "doubtful"},
        {counts.unchecked, "unchecked", "doubtful"},
        {counts.skipped, "skipped", "plain"},
        {counts.unfinished, "unfinished", "doubtful"},
    };
    const char *separator = "";
    for (size_t i = 0; i < VET_COUNT(parts); i++) {
        if (parts[i].count == 0)
            continue;
        vet_html(out, "%s<span class=%s>%s %s</span>", separator, parts[i].tone,
                 vet_html_count(parts[i].count).text, parts[i].words);
        separator = ", ";
    }
}
