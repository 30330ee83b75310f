// Names a failure by its shape, and writes its case and its result.
#include "runner/fuzz/findings.h"

#include "backend.h"
#include "base/files.h"
#include "results/expectations.h"
#include "results/result.h"
#include "runner/fuzz/shape.h"

#include <inttypes.h>
#include <unistd.h>

enum { MAX_SEEDS = 20 };

static char *name_of(const vet_failure *failure) {
    vet_scoped char *shape = vet_generated_shape(failure->program);
    return vet_format(VET_FUZZ_TOPIC "/%s%s%s", failure->flaky ? "flaky-" : "",
                      vet_statuses[failure->outcome->status], shape);
}

static char *draft_name_of(uint64_t seed) {
    return vet_format(VET_FUZZ_TOPIC "/seed-%" PRIu64, seed);
}

static json_t *results_of(const vet_findings *findings) {
    return json_object_get(findings->store->document, "results");
}

static json_t *head_of(const vet_findings *findings, const char *name) {
    const vet_target *target = findings->target;
    json_t *head = vet_result_conformance_head(name, target->id, target->device->id);
    vet_json_set_text(head, "backend", target->backend->name);
    vet_json_set_real(head, "case_version", VET_GENERATOR_VERSION);
    return head;
}

// Takes a result out of the document, and gives it to the caller; or NULL.
static json_t *take_result(vet_findings *findings, const char *name) {
    json_auto_t *head = head_of(findings, name);
    VET_JSON_EACH (result, results_of(findings)) {
        if (!vet_result_same(result, head))
            continue;
        json_incref(result);
        json_array_remove(results_of(findings), result_index);
        return result;
    }
    return NULL;
}

json_t *vet_findings_put_result(vet_findings *findings, const char *name,
                                const vet_outcome *outcome) {
    json_decref(take_result(findings, name));
    json_t *result = head_of(findings, name);
    vet_result_stop(result, vet_outcome_to_result(outcome));
    json_array_append_new(results_of(findings), result);
    return result;
}

// A driver's words go on one line, so that they stay a comment.
static void add_comment(vet_text *script, char *text) {
    for (char *letter = text; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    vet_text_add(script, "-- %.300s\n", text);
    free(text);
}

static char *script_of(const vet_findings *findings, const vet_failure *failure) {
    const vet_target *target = findings->target;
    vet_scoped vet_text without = {0};
    for (vet_feature feature = 0; feature < VET_FEATURES; feature++)
        if (findings->desc->without >> feature & 1)
            vet_text_add(&without, "%s%s", without.data ? "," : " without ",
                         vet_feature_name(feature));
    vet_text script = {0};
    add_comment(&script, vet_format("%s on %s, %s: %s", vet_statuses[failure->outcome->status],
                                    target->id, target->driver_version, failure->outcome->reason));
    add_comment(&script, vet_format("From seed %" PRIu64 " of generator %d%s.", failure->seed,
                                    VET_GENERATOR_VERSION, without.data ? without.data : ""));
    vet_generated_answer answer;
    vet_error refusal;
    vet_generated_interpret(failure->program, &answer, &refusal); // a worker has accepted it
    vet_scoped char *body = vet_generated_script(failure->program, &answer);
    vet_text_add(&script, "%s", body);
    return vet_text_take(&script);
}

// The file's name has a digest of its text, so that no run overwrites another's case.
static char *write_case(const vet_findings *findings, const char *name, const char *script,
                        vet_error *error) {
    vet_scoped char *title = vet_format("%s-%s", findings->target->id, strchr(name, '/') + 1);
    vet_scoped char *stem = vet_file_name_from(title);
    char *path = vet_format("%s/%s-%08" PRIx32 ".lua", findings->desc->folder, stem,
                            (uint32_t)vet_digest(0, script, strlen(script)));
    if (vet_folder_make(findings->desc->folder, error) &&
        vet_file_replace(path, script, strlen(script), error))
        return path;
    vet_as_unavailable(error);
    free(path);
    return NULL;
}

static void set_command(const vet_findings *findings, json_t *result, const char *path) {
    vet_scoped vet_text command = {0};
    vet_selection_begin_command(findings->target, &command);
    vet_text_add(&command, " run");
    vet_text_add_shell_word(&command, path);
    vet_text_add(&command, " --target");
    vet_text_add_shell_word(&command, findings->target->id);
    if (vet_json_is(result, "status", "timeout"))
        vet_text_add(&command, " --timeout %g",
                     vet_json_real(findings->selection->options, "timeout"));
    vet_json_set_text(result, "command", vet_trim(command.data));
}

// Writes the case, and returns its result, which is in the document; or NULL.
static json_t *keep(vet_findings *findings, const vet_failure *failure, const char *name,
                    vet_error *error) {
    vet_scoped char *script = script_of(findings, failure);
    vet_scoped char *path = write_case(findings, name, script, error);
    if (!path)
        return NULL;
    json_t *result = vet_findings_put_result(findings, name, failure->outcome);
    vet_scoped char *kernel = vet_generated_kernel(failure->program);
    vet_json_set_text(result, "kernel", vet_trim(kernel));
    json_object_set_new(result, "flaky", json_boolean(failure->flaky));
    set_command(findings, result, path);
    size_t lines = 0;
    for (const char *letter = script; *letter; letter++)
        lines += *letter == '\n';
    json_t *finding = vet_json_object_at(result, "finding");
    vet_json_set_text(finding, "file", path);
    vet_json_set_real(finding, "lines", (double)lines);
    vet_json_set_real(finding, "nodes", (double)failure->program->tree.count);
    vet_json_set_real(finding, "reduce_s", failure->reduce_s);
    return result;
}

static const char *file_of(const json_t *result) {
    return vet_json_text(json_object_get(result, "finding"), "file");
}

// Removes the case of a result that has been replaced. A path from a resumed document is not
// followed out of the folder.
static void remove_case(const vet_findings *findings, const json_t *old, const json_t *kept) {
    vet_scoped char *path = vet_format("%s/%s", findings->desc->folder, basename(file_of(old)));
    if (old && vet_same(path, file_of(old)) && !vet_same(path, file_of(kept)))
        unlink(path);
}

static void count_seed(json_t *result, uint64_t seed) {
    json_t *finding = vet_json_object_at(result, "finding");
    if (vet_json_increment(finding, "count") <= MAX_SEEDS)
        json_array_append_new(vet_json_array_at(finding, "seeds"), vet_json_number((double)seed));
}

// A new reference, or NULL.
static json_t *find_result(const vet_findings *findings, const char *name) {
    json_auto_t *head = head_of(findings, name);
    return json_incref(vet_result_find(results_of(findings), head));
}

bool vet_findings_draft(vet_findings *findings, const vet_failure *failure, vet_error *error) {
    vet_scoped char *name = draft_name_of(failure->seed);
    json_auto_t *earlier = find_result(findings, name);
    json_t *draft = keep(findings, failure, name, error);
    if (!draft)
        return false;
    json_object_set_new(draft, "unconfirmed", json_true());
    count_seed(draft, failure->seed);
    if (!vet_store_save(findings->store, error))
        return false;
    remove_case(findings, earlier, draft);
    return true;
}

bool vet_findings_doubt(vet_findings *findings, uint64_t seed) {
    vet_scoped char *name = draft_name_of(seed);
    json_auto_t *draft = find_result(findings, name);
    json_object_del(draft, "unconfirmed");
    json_object_set_new(draft, "flaky", json_true());
    return draft;
}

bool vet_findings_withdraw(vet_findings *findings, uint64_t seed, vet_error *error) {
    vet_scoped char *name = draft_name_of(seed);
    json_auto_t *draft = take_result(findings, name);
    if (!vet_store_save(findings->store, error))
        return false;
    remove_case(findings, draft, NULL);
    return true;
}

static void remember(vet_findings *findings, const json_t *replaced, vet_finding finding) {
    VET_EACH (known, findings->found) {
        if (known->result != replaced)
            continue;
        free(known->program.tree.items);
        *known = finding;
        return;
    }
    VET_APPEND(findings->found, finding);
}

bool vet_findings_add(vet_findings *findings, const vet_failure *failure, vet_error *error) {
    vet_scoped char *name = name_of(failure);
    json_auto_t *earlier = find_result(findings, name);
    const json_t *known = json_object_get(earlier, "finding");
    json_t *result = earlier;
    if (!earlier || (double)failure->program->tree.count < vet_json_real(known, "nodes")) {
        result = keep(findings, failure, name, error);
        if (!result)
            return false;
        vet_json_copy_key(json_object_get(result, "finding"), known, "count");
        vet_json_copy_key(json_object_get(result, "finding"), known, "seeds");
        remember(findings, earlier, (vet_finding){result, vet_generated_copy(failure->program)});
    }
    count_seed(result, failure->seed);
    vet_scoped char *draft_name = draft_name_of(failure->seed);
    json_auto_t *draft = take_result(findings, draft_name);
    if (!vet_store_save(findings->store, error))
        return false;
    remove_case(findings, draft, result);
    remove_case(findings, earlier, result);
    return true;
}

char *vet_findings_why_skipped(const vet_findings *findings, const vet_target *target) {
    return vet_expectations_skip(findings->store->rules, target->description, VET_FUZZ_PASSED);
}

void vet_findings_clear(vet_findings *findings) {
    VET_EACH (finding, findings->found)
        free(finding->program.tree.items);
    free(findings->found.items);
}
