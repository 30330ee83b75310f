// Matches rules to results, and drafts rules from failures.
#include "results/expectations.h"

#include "results/result.h"

json_t *vet_rule_new(const char *kind, const char *target, const char *name, const char *version,
                     const char *reason) {
    json_t *rule = json_object();
    vet_json_set_text(rule, "kind", kind);
    vet_json_set_text(rule, "target", target);
    vet_json_set_text(rule, "name", name);
    vet_json_set_text(rule, "version", version);
    vet_json_set_text(rule, "reason", reason);
    return rule;
}

// The last one that matches. A case's name stands for its results, whatever their settings, and a
// topic for its tests.
static const json_t *find_rule(const json_t *rules, const json_t *target, const char *id,
                               const char *name) {
    vet_scoped char *bare = vet_format("%.*s", (int)strcspn(name, "["), name);
    vet_scoped char *topic = vet_format("%.*s", (int)strcspn(name, "[/"), name);
    const json_t *found = NULL;
    VET_JSON_EACH (rule, rules)
        if (vet_glob_matches(vet_json_text(rule, "target"), id) &&
            (vet_glob_matches(vet_json_text(rule, "name"), name) ||
             vet_json_is(rule, "name", bare) || vet_json_is(rule, "name", topic)) &&
            vet_glob_matches(vet_json_text(rule, "version"),
                             vet_json_text(target, "driver_version")))
            found = rule;
    return found;
}

char *vet_expectations_skip(const json_t *rules, const json_t *target, const char *name) {
    const json_t *rule = find_rule(rules, target, vet_json_text(target, "id"), name);
    const char *reason = vet_json_text(rule, "reason");
    if (!vet_json_is(rule, "kind", "skip"))
        return NULL;
    return vet_format("an expectations file skips it%s%s", *reason ? ": " : "", reason);
}

static const char *kind_of(const json_t *result) {
    return vet_has_word("crash timeout", vet_json_text(result, "status")) ? "crash" : "fail";
}

void vet_expectations_apply(const json_t *rules, json_t *document) {
    VET_JSON_EACH (result, json_object_get(document, "results")) {
        const json_t *rule =
            find_rule(rules, vet_target_of(document, result), vet_json_text(result, "target"),
                      vet_json_text(result, "name"));
        bool flake = vet_json_is(rule, "kind", "flake");
        bool foreseen = vet_status_is_failure(vet_json_text(result, "status")) &&
                        (flake || vet_json_is(rule, "kind", kind_of(result)));
        bool surprise = vet_json_is(result, "status", "pass") && rule && !flake &&
                        !vet_json_is(rule, "kind", "skip");
        json_object_set_new(result, "expected", json_boolean(foreseen));
        json_object_del(result, "unexpected_pass");
        json_object_del(result, "expectation");
        if (surprise)
            json_object_set_new(result, "unexpected_pass", json_true());
        if (surprise || foreseen)
            vet_json_set_text(result, "expectation", vet_json_text(rule, "reason"));
    }
}

// As a pattern that matches this text, and is one word of a rule.
static void add_pattern(vet_text *text, const char *before, const char *word) {
    vet_text_add(text, "%s", before);
    for (const char *c = word; *c; c++)
        vet_text_add(text, "%c", (unsigned char)*c <= ' ' || strchr("#*\\", *c) ? '?' : *c);
}

char *vet_expectations_draft(const json_t *document) {
    vet_text text = {0};
    vet_text_add(
        &text,
        "# Drafted by gpuvet. Find out whose fault each failure is before you keep its rule.\n");
    VET_JSON_EACH (result, json_object_get(document, "results")) {
        if (!vet_status_is_failure(vet_json_text(result, "status")))
            continue;
        const char *version = vet_json_text(vet_target_of(document, result), "driver_version");
        const char *reason = vet_json_text(result, "reason");
        const char *clause = vet_json_text(result, "clause");
        vet_text_add(&text, "%s", vet_json_flag(result, "flaky") ? "flake" : kind_of(result));
        add_pattern(&text, " ", vet_json_text(result, "target"));
        add_pattern(&text, " ", vet_json_text(result, "name"));
        add_pattern(&text, *version ? " version=" : "", version);
        vet_text_add(&text, " # %.*s%s%s%s\n", (int)strcspn(reason, "\r\n"), reason,
                     *clause ? " (" : "", clause, *clause ? ")" : "");
    }
    return vet_text_take(&text);
}
