// deqp-runner's results.csv: `NAME@TARGET,STATUS,SECONDS`, sorted, with each name once.
#include "report/export/export.h"

#include "results/result.h"

#include <stdlib.h>

static const char *status_of(const json_t *result) {
    const char *status = vet_json_text(result, "status");
    bool expected = vet_json_flag(result, "expected");
    if (vet_json_flag(result, "unexpected_pass"))
        return "UnexpectedImprovement(Pass)";
    if (vet_same(status, "pass"))
        return "Pass";
    if (!vet_status_is_failure(status))
        return vet_same(status, "unchecked") ? "Warn" : "Skip";
    // deqp-runner's Flake is a success. A wrong answer is one here only if it was foreseen.
    if (expected)
        return vet_json_flag(result, "flaky") ? "KnownFlake" : "ExpectedFail";
    if (vet_same(status, "timeout"))
        return "Timeout";
    return vet_same(status, "crash") ? "Crash" : "Fail";
}

// The format has no quoting, and a line that begins with `#` is a comment.
static char *line_of(const json_t *result) {
    vet_scoped char *name =
        vet_format("%s@%s", vet_json_text(result, "name"), vet_json_text(result, "target"));
    for (char *c = name; *c; c++) {
        if (*c == ',')
            *c = ';';
        else if ((unsigned char)*c < ' ' || (c == name && strchr("#=+-@", *c)))
            *c = '?';
    }
    return vet_format("%s,%s,%.9f\n", name, status_of(result), vet_json_real(result, "compute_s"));
}

static int in_order(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *vet_export_deqp(const json_t *document) {
    VET_LIST(char *) lines = {0};
    VET_JSON_EACH (result, json_object_get(document, "results"))
        VET_APPEND(lines, line_of(result));
    // A run that was cut short must not look green.
    if (!vet_json_flag(document, "complete"))
        VET_APPEND(lines, vet_format("complete@gpuvet,Missing,0\n"));
    if (lines.count > 0)
        qsort(lines.items, lines.count, sizeof *lines.items, in_order);
    vet_text text = {0};
    VET_EACH (line, lines) {
        vet_text_add(&text, "%s", *line);
        free(*line);
    }
    free(lines.items);
    return vet_text_take(&text);
}
