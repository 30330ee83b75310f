// Parses the rules, and checks that each can match something.
#include "runner/rules.h"

#include "backend.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/progress.h"
#include "model/case/settings.h"
#include "model/conformance/catalogue.h"
#include "results/expectations.h"
#include "runner/deqp_rules.h"
#include "runner/fuzz/fuzz.h"

#include <ctype.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 1 << 20, MAX_RULES = 10000 };

static const char *const kinds[] = {"fail", "crash", "flake", "skip"};

// A rule that can match nothing would let a test run that was meant to be skipped.
static bool can_match(const char *target, const char *name, vet_error *error) {
    if (strchr("'\"", *target) || strchr("'\"", *name))
        return vet_fail(error, "globs are written without quotes here");
    const char *last = strrchr(target, '/');
    vet_error ignored;
    bool bare = !strpbrk(target, "/*");
    if (!bare && !(last && vet_backend_find(last + 1, &ignored)))
        return true;
    return vet_fail(error,
                    "'%.60s' can match no target; ids read like gpu0/vulkan/radv, so try %s%.60s/*",
                    target, bare ? "*/" : "", target);
}

static bool is_for_tests(const char *name) {
    return name[strcspn(name, "[/")] == '/';
}

// A glob without a `/` may be meant for settings, which are not known here.
static bool names_something(const char *name, const vet_catalogue *tests, vet_error *error) {
    // What `fuzz` will find is not known beforehand.
    if (vet_starts_with(name, VET_FUZZ_TOPIC "/") ||
        vet_has_word(VET_FUZZ_TOPIC " " VET_FUZZ_PASSED, name))
        return true;
    bool test = is_for_tests(name);
    vet_scoped char *stem =
        vet_format("%.*s", (int)(test ? strlen(name) : strcspn(name, "[")), name);
    vet_scoped vet_names names = {0};
    VET_EACH (listed, *tests)
        VET_APPEND(names, test ? listed->name : listed->family->topic);
    for (const vet_case *const *of = vet_cases_known(); !test && *of; of++)
        VET_APPEND(names, (*of)->name);
    bool found = !test && (!*stem || strpbrk(stem, "*?") || vet_same(stem, "enumerate"));
    VET_EACH (known, names)
        found = found || vet_glob_matches(stem, *known) || vet_glob_matches(name, *known);
    return found || vet_fail_unknown(error, test ? "test" : "case or topic", stem, &names);
}

// `place` is the file and line. A rule for an unknown case may be for another run's script.
static bool check_name(const char *name, const vet_catalogue *tests, const char *place,
                       vet_error *error) {
    if (names_something(name, tests, error))
        return true;
    if (is_for_tests(name))
        return false;
    vet_notice("%s: the rule matches nothing here: %s", place, error->text);
    return true;
}

static bool parse_rule(char *line, const char *place, const vet_catalogue *tests, json_t *rules,
                       vet_error *error) {
    char *comment = strchr(line, '#');
    if (comment)
        *comment++ = '\0';
    char *rest = NULL;
    char *kind = strtok_r(line, " \t", &rest);
    if (!kind)
        return true;
    char *target = strtok_r(NULL, " \t", &rest);
    char *name = strtok_r(NULL, " \t", &rest);
    const char *version = rest ? vet_trim(rest) : "";
    if (!target && strpbrk(kind, ",/"))
        return vet_fail(error,
                        "'%.60s' is no rule, and no NAME,STATUS of deqp-runner's; a file of its "
                        "regular expressions needs `flake` or `skip` in its name",
                        kind);
    for (char *letter = kind; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    vet_scoped vet_names names = {0};
    for (size_t i = 0; i < VET_COUNT(kinds); i++)
        VET_APPEND(names, kinds[i]);
    if (!vet_names_have(&names, kind))
        return vet_fail_unknown(error, "kind of rule", kind, &names);
    size_t key_length = strlen("version=");
    bool has_version = strncasecmp(version, "version=", key_length) == 0 && version[key_length];
    if (!name || (*version && !has_version))
        return vet_fail(
            error,
            "a rule is KIND TARGET-GLOB NAME-GLOB, then optionally version=GLOB, then # reason");
    if (!can_match(target, name, error) || !check_name(name, tests, place, error))
        return false;
    const char *versions = has_version ? version + key_length : "*";
    const char *reason = comment ? vet_trim(comment) : "";
    json_array_append_new(rules, vet_rule_new(kind, target, name, versions, reason));
    return true;
}

// Whether a trimmed line is empty, a comment, or begins as gpuvet's own rules do.
static bool is_own_line(const char *line) {
    size_t length = strcspn(line, " \t");
    bool own = !*line || *line == '#';
    for (size_t i = 0; i < VET_COUNT(kinds); i++)
        own |= length == strlen(kinds[i]) && strncasecmp(line, kinds[i], length) == 0;
    return own;
}

static vet_names known_names(const vet_catalogue *tests) {
    vet_names names = {0};
    VET_EACH (listed, *tests)
        VET_APPEND(names, listed->name);
    for (const vet_case *const *of = vet_cases_known(); *of; of++)
        VET_APPEND(names, (*of)->name);
    return names;
}

// `text` is cut into its lines.
static bool parse_file(const char *path, char *text, const vet_catalogue *tests, json_t *rules,
                       vet_error *error) {
    vet_scoped vet_names known = known_names(tests);
    int number = 0;
    int first_foreign = 0;
    size_t foreign_lines = 0;
    VET_EACH_PART (untrimmed, text, "\n") {
        vet_scoped char *place = vet_format("%s:%d", path, ++number);
        char *line = vet_trim(untrimmed);
        bool foreign = false;
        bool ok;
        if (!is_own_line(line) && vet_deqp_line_is(path, line))
            ok = vet_deqp_line_read(path, line, &known, rules, &foreign, error);
        else
            ok = parse_rule(line, place, tests, rules, error);
        if (ok && json_array_size(rules) > MAX_RULES)
            ok = vet_fail(error, "there can be at most %d rules", MAX_RULES);
        if (!ok) {
            vet_error_prefix(error, "%s", place);
            return false;
        }
        foreign_lines += foreign;
        if (foreign && !first_foreign)
            first_foreign = number;
    }
    if (foreign_lines > 0)
        vet_notice("%s: ignoring %zu line%s for tests that gpuvet does not have, from line %d",
                   path, foreign_lines, vet_plural(foreign_lines), first_foreign);
    return true;
}

static bool parse_builtin_files(const vet_catalogue *tests, json_t *rules, vet_error *error) {
    for (const vet_embedded_file *file = vet_embedded_files; file->path; file++) {
        if (!vet_starts_with(file->path, "results/expectations/"))
            continue;
        vet_scoped char *text = vet_format("%s", file->text);
        if (!parse_file(file->path, text, tests, rules, error))
            return false;
    }
    return true;
}

// A user's file that is called `builtin` keeps that name.
static bool read_rules(const char *path, const vet_catalogue *tests, json_t *rules,
                       vet_error *error) {
    if (vet_same(path, "builtin") && access(path, F_OK) != 0)
        return parse_builtin_files(tests, rules, error);
    vet_scoped char *text = vet_file_read_text(path, MAX_FILE_BYTES, error);
    return text && parse_file(path, text, tests, rules, error);
}

json_t *vet_rules_read(const json_t *paths, vet_error *error) {
    json_auto_t *rules = json_array();
    vet_scoped vet_catalogue tests = vet_catalogue_all();
    VET_JSON_EACH (path, paths)
        if (!read_rules(json_string_value(path), &tests, rules, error))
            return NULL;
    return json_incref(rules);
}
