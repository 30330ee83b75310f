// Guards the files that a run writes, and turns its results into an exit status.
#include "cli/recorded.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "report/export/export.h"
#include "results/document.h"
#include "results/expectations.h"
#include "runner/rules.h"
#include "runner/select/options.h"

const vet_option vet_record_options[] = {
    {"output", "FILE", VET_OPTION_TEXT, "the result file (results/MACHINE/TIME.json)"},
    {"resume", "", VET_OPTION_SWITCH, "finish the run that --output holds"},
    {"label", "TEXT", VET_OPTION_LABEL, "a text to store with the results, such as a commit"},
    {"machine", "NAME", VET_OPTION_TEXT, "call the machine this, in place of its host name"},
    {"expect", "FILE", VET_OPTION_REPEATED, "known failures to accept: a file, or `builtin`"},
    {"write-expect", "FILE", VET_OPTION_TEXT, "draft an expectations file from the failures"},
    {"junit", "FILE", VET_OPTION_TEXT, "also write the results as JUnit XML"},
    {"dry-run", "", VET_OPTION_SWITCH, "show what would run"},
    {"shader-cache", "", VET_OPTION_SWITCH, "let drivers reuse shaders that they compiled before"},
    VET_WAIT_OPTION,
    {0},
};

static const char *const outputs[] = {"output", "junit", "write-expect"};

bool vet_record_prepare(vet_record *run, vet_error *error) {
    const json_t *given = run->given;
    if (vet_json_flag(given, "resume") && !vet_option_text(given, "output"))
        return vet_fail(error, "--resume needs --output FILE, the file to finish");
    for (size_t i = 0; i < VET_COUNT(outputs); i++) {
        const char *path = vet_option_text(given, outputs[i]);
        if (!path)
            continue;
        if (!vet_cli_spares_cases(outputs[i], path, error))
            return false;
        bool taken = vet_file_is_same(path, vet_json_text(given, "suite"));
        for (size_t j = 0; j < i; j++)
            taken |= vet_file_is_same(path, vet_json_text(given, outputs[j]));
        VET_JSON_EACH (input, json_object_get(given, "expect"))
            taken |= vet_file_is_same(path, json_string_value(input));
        if (taken)
            return vet_fail(error,
                            "--%s: %s is named by another flag too, and would be overwritten",
                            outputs[i], path);
    }
    run->rules = vet_rules_read(json_object_get(given, "expect"), error);
    return run->rules;
}

bool vet_record_is_empty(const vet_record *run, size_t results) {
    VET_JSON_EACH (missing, json_object_get(run->selection.inventory.description, "missing"))
        if (json_object_get(missing, "status"))
            return false;
    return results == 0 && vet_cli_tell_absent(&run->selection, results);
}

bool vet_record_open(vet_record *run, json_t *chosen, vet_error *error) {
    const json_t *given = run->given;
    for (size_t i = 1; i < VET_COUNT(outputs); i++) {
        const char *path = vet_option_text(given, outputs[i]);
        if (path && !vet_file_prepare(path, error))
            return false;
    }
    double seed = vet_option_number(run->selection.options, "seed", VET_USUAL_SEED);
    json_t *document = vet_document_create(run->selection.inventory.description, chosen,
                                           vet_json_text(given, "label"), seed);
    bool ok = vet_store_open(&run->store, document, vet_option_text(given, "output"),
                             vet_json_flag(given, "resume"), error);
    run->store.rules = run->rules;
    return ok;
}

// Takes over `text`.
static bool write_extra(const char *path, char *text) {
    vet_error error;
    bool ok = vet_file_write(path, text, strlen(text), &error);
    if (!ok)
        vet_notice("%s", error.text);
    free(text);
    return ok;
}

static vet_exit judge(const vet_record *run) {
    const json_t *results = json_object_get(run->store.document, "results");
    bool absent = vet_cli_tell_absent(&run->selection, json_array_size(results));
    if (vet_document_has_failure(run->store.document))
        return VET_EXIT_FAILURE;
    if (absent)
        return VET_EXIT_UNAVAILABLE;
    VET_JSON_EACH (result, results)
        if (!vet_json_is(result, "status", "skip"))
            return VET_EXIT_PASS;
    vet_notice("nothing could run: every result is a skip");
    return VET_EXIT_UNAVAILABLE;
}

static vet_exit refuse(const vet_record *run, const vet_error *failure) {
    const vet_store *store = &run->store;
    vet_exit status = vet_cli_refuse(failure);
    bool resumable = !store->lost && !store->stream && !vet_json_flag(store->document, "complete");
    if (status == VET_EXIT_UNAVAILABLE && resumable)
        vet_notice("the same command with --resume --output %s goes on from here", store->path);
    return status;
}

vet_exit vet_record_close(vet_record *run, void (*print)(const json_t *document),
                          const vet_error *failure) {
    json_t *document = run->store.document;
    const char *junit = vet_option_text(run->given, "junit");
    const char *draft = vet_option_text(run->given, "write-expect");
    if (!run->store.to_stdout)
        (vet_wants_json(run->given) ? vet_json_print : print)(document);
    json_auto_t *documents = json_pack("[O]", document);
    bool written = !junit || write_extra(junit, vet_export_junit(documents));
    written &= !draft || write_extra(draft, vet_expectations_draft(document));
    if (!failure && vet_json_flag(document, "complete"))
        vet_notice("results are in %s", run->store.path);
    else if (!failure)
        vet_notice("interrupted; the same command with --resume --output %s finishes the run",
                   run->store.path);
    vet_interrupt_deliver();
    if (failure)
        return refuse(run, failure);
    return written ? judge(run) : VET_EXIT_UNAVAILABLE;
}

void vet_record_clear(vet_record *run) {
    vet_store_clear(&run->store);
    vet_selection_clear(&run->selection);
    json_decref(run->rules);
}
