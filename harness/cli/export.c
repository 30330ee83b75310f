// `gpuvet export`: reads result files and writes them in one other format.
#include "report/export/export.h"

#include "base/files.h"
#include "base/progress.h"
#include "cli/cli.h"
#include "results/combine.h"
#include "results/document.h"
#include "results/folder.h"

static json_t *as_it_is(const json_t *document) {
    return json_incref((json_t *)document);
}

// A format takes any files side by side, or one document that is merged from them.
typedef struct {
    const char *name;
    char *(*from_all)(const json_t *documents);
    json_t *(*from_merged)(const json_t *document);
    char *(*text_from_merged)(const json_t *document);
} format;

static const format formats[] = {
    {"json", NULL, as_it_is},
    {"csv", vet_export_csv},
    {"markdown", vet_export_markdown},
    {"junit", vet_export_junit},
    {"prometheus", vet_export_prometheus},
    {"gbench", NULL, vet_export_gbench},
    {"github", NULL, vet_export_github},
    {"bencher", NULL, vet_export_bencher},
    {"deqp", NULL, NULL, vet_export_deqp},
};

static char *convert(const format *to, const json_t *documents) {
    if (to->from_all)
        return to->from_all(documents);
    const json_t *merged = json_array_get(documents, 0);
    if (to->text_from_merged)
        return to->text_from_merged(merged);
    json_auto_t *value = to->from_merged(merged);
    return vet_json_format(value);
}

static bool spares(const char *path, const char *output, vet_error *error) {
    return !output || !vet_file_is_same(output, path) ||
           vet_fail(error, "--output %s would overwrite a file that is to be read", output);
}

static bool take_document(json_t *document, const char *path, const format *to, json_t *documents,
                          vet_error *error) {
    if (to->from_all || json_array_size(documents) == 0)
        return json_array_append(documents, document) == 0;
    return vet_document_add_shard(json_array_get(documents, 0), document, error) ||
           vet_fail(error,
                    "%s: %s; %s merges only shards of one machine's run, and csv takes any files",
                    path, error->text, to->name);
}

static bool take_files(const json_t *paths, const char *output, const format *to, json_t *documents,
                       vet_error *error) {
    vet_paths found = {0};
    bool ok = (paths || vet_fail(error, "export takes one or more result files")) &&
              vet_result_files_find(paths, &found, error);
    bool whole = true;
    for (size_t i = 0; ok && i < found.count; i++) {
        const char *path = found.items[i];
        json_auto_t *document = (to->from_all ? vet_document_skim : vet_document_read)(path, error);
        if (document) {
            ok = take_document(document, path, to, documents, error) && spares(path, output, error);
        } else if (vet_json_has_text(paths, path)) {
            ok = false;
        } else {
            vet_notice("passed over: %s", error->text);
            whole = false;
        }
    }
    vet_paths_clear(&found);
    // The file that was passed over may be a shard, whose results `compare` would not miss.
    if (!whole && !to->from_all)
        json_object_set_new(json_array_get(documents, 0), "complete", json_false());
    return ok && (json_array_size(documents) > 0 ||
                  vet_fail(error, "no result file could be read in %s",
                           json_string_value(json_array_get(paths, 0))));
}

static vet_exit run(const json_t *given, vet_error *error) {
    const format *to = formats;
    for (size_t i = 0; i < VET_COUNT(formats); i++)
        to = vet_json_is(given, "format", formats[i].name) ? &formats[i] : to;
    const json_t *paths = json_object_get(given, "operands");
    const char *output = vet_option_text(given, "output");
    json_auto_t *documents = json_array();
    if (!take_files(paths, output, to, documents, error))
        return VET_EXIT_REFUSED;
    vet_scoped char *text = convert(to, documents);
    if (!output)
        fputs(text, stdout);
    bool ok =
        !output || vet_file_write(output, text, strlen(text), error) || vet_as_unavailable(error);
    return ok ? VET_EXIT_PASS : VET_EXIT_REFUSED;
}

static const vet_option options[] = {
    {"format", "json|csv|markdown|junit|gbench|github|bencher|prometheus|deqp", VET_OPTION_TEXT,
     "json, the default, merges shards of one machine's run"},
    {"output", "FILE", VET_OPTION_TEXT, "write here in place of stdout"},
    {0},
};

const vet_cli_command vet_command_export = {
    .name = "export",
    .operands = "FILE|DIR...",
    .summary = "Convert result files for spreadsheets, CI systems and benchmark trackers.",
    .options = {options},
    .run = run,
};
