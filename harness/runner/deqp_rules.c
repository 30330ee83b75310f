// Turns lines of deqp-runner's files into rules that name one test each.
#include "runner/deqp_rules.h"

#include "results/expectations.h"

#include <regex.h>

// What a baseline's status expects. ExpectedFail does not say how the test failed, and a pass is
// no surprise after it. A status without a kind expects nothing.
static const struct {
    const char *status, *kind;
} statuses[] = {
    {"Fail", "fail"},
    {"Crash", "crash"},
    {"Timeout", "crash"},
    {"ExpectedFail", "flake"},
    {"Pass"},
    {"Skip"},
    {"Warn"},
    {"Missing"},
    {"Flake"},
    {"KnownFlake"},
    {"UnexpectedPass"},
    {"UnexpectedImprovement"},
};

// The row of the status that follows the line's first comma, or -1.
static int status_of(const char *line) {
    const char *comma = strchr(line, ',');
    if (!comma)
        return -1;
    vet_scoped char *status = vet_format("%.*s", (int)strcspn(comma + 1, ",("), comma + 1);
    for (int row = 0; row < (int)VET_COUNT(statuses); row++)
        if (vet_same(vet_trim(status), statuses[row].status))
            return row;
    return -1;
}

// Flakes and skips are written alike, so only the file's name tells them apart.
static const char *kind_of_list(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (strcasestr(name, "flake"))
        return "flake";
    return strcasestr(name, "skip") ? "skip" : NULL;
}

bool vet_deqp_line_is(const char *path, const char *line) {
    return status_of(line) >= 0 || kind_of_list(path);
}

// As deqp-runner has it, flakes and skips overrule a baseline, so its rules go first.
static void read_baseline(const char *path, char *line, const vet_names *known, json_t *rules,
                          bool *foreign) {
    const char *kind = statuses[status_of(line)].kind;
    char *name = strsep(&line, ",");
    char *at = strrchr(name, '@');
    if (at)
        *at = '\0';
    vet_scoped char *stem = vet_format("%.*s", (int)strcspn(name, "["), name);
    *foreign = !vet_names_have(known, stem);
    if (*foreign || !kind)
        return;
    // `export` writes a semicolon for each comma between a result's settings.
    for (char *semicolon = strchr(name, ';'); semicolon; semicolon = strchr(semicolon, ';'))
        *semicolon = ',';
    vet_scoped char *reason = vet_format("listed in %s", path);
    json_array_insert_new(rules, 0, vet_rule_new(kind, at ? at + 1 : "*", name, "*", reason));
}

static bool read_expression(const char *path, const char *line, const vet_names *known,
                            json_t *rules, bool *foreign, vet_error *error) {
    regex_t expression;
    int code = regcomp(&expression, line, REG_EXTENDED | REG_NOSUB);
    if (code != 0) {
        char cause[100];
        regerror(code, &expression, cause, sizeof cause);
        return vet_fail(error, "this is no POSIX regular expression: %s", cause);
    }
    vet_scoped char *reason = vet_format("listed in %s", path);
    *foreign = true;
    VET_EACH (name, *known) {
        if (regexec(&expression, *name, 0, NULL, 0) != 0)
            continue;
        json_array_append_new(rules, vet_rule_new(kind_of_list(path), "*", *name, "*", reason));
        *foreign = false;
    }
    regfree(&expression);
    return true;
}

bool vet_deqp_line_read(const char *path, char *line, const vet_names *known, json_t *rules,
                        bool *foreign, vet_error *error) {
    if (status_of(line) < 0)
        return read_expression(path, line, known, rules, foreign, error);
    read_baseline(path, line, known, rules, foreign);
    return true;
}
