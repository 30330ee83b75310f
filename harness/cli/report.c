// `gpuvet report`: writes result files as one page.
#include "cli/cli.h"

#include "backend.h"
#include "base/files.h"
#include "base/progress.h"
#include "report/chart/chart.h"
#include "report/html/page.h"

#include <sys/stat.h>

static bool same_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

// `report --output *.json` must not cost a result file.
static bool check_output(const char *path, const json_t *inputs, vet_error *error) {
    if (!path)
        return vet_fail(error, "report needs --output FILE.html, the page to write");
    const char *ending = strrchr(path, '.');
    bool taken = ending && strcasecmp(ending, ".json") == 0;
    VET_JSON_EACH (input, inputs)
        taken |= same_file(path, json_string_value(input));
    return !taken ||
           vet_fail(error, "--output %s names results, not a page such as report.html", path);
}

static bool save(const char *path, const char *page, vet_error *error) {
    const char *slash = strrchr(path, '/');
    vet_scoped char *folder =
        slash ? vet_format("%.*s/", (int)(slash - path), path) : vet_format(".");
    struct stat status;
    // A link, or a stream such as /dev/stdout, is written through and not replaced.
    bool ok =
        lstat(path, &status) == 0 && !S_ISREG(status.st_mode)
            ? vet_file_write(path, page, strlen(page), error)
            : vet_folder_make(folder, error) && vet_file_replace(path, page, strlen(page), error);
    return ok || vet_as_unavailable(error);
}

static vet_exit run(const json_t *given, vet_error *error) {
    vet_backend_palette = vet_backend_find_colour;
    vet_inputs sources = {0};
    const char *path = vet_option_text(given, "output");
    const json_t *inputs = json_object_get(given, "operands");
    bool ok = check_output(path, inputs, error) && vet_inputs_read(&sources, inputs, error);
    VET_JSON_EACH (reason, sources.skipped)
        vet_notice("passed over: %s", json_string_value(reason));
    if (ok) {
        vet_inputs_find_fleet(&sources);
        vet_inputs_drop_incidental_comparison(&sources);
        vet_scoped char *page = vet_page_make(&sources, error);
        if (*error->text)
            vet_notice("the report has no charts: %s", error->text);
        ok = save(path, page, error);
    }
    if (ok)
        vet_notice("the report is in %s", path);
    vet_inputs_clear(&sources);
    return ok ? VET_EXIT_PASS : VET_EXIT_REFUSED;
}

static const vet_option options[] = {
    {"output", "FILE.html", VET_OPTION_TEXT, "the page to write"},
    {0},
};

const vet_cli_command vet_command_report = {
    .name = "report",
    .operands = "FILE|DIR...",
    .summary = "Write result files as one HTML page that needs no other file.\n"
               "Of two files, the first is the baseline. Three or more also give a history,\n"
               "or a view of the fleet if they are of as many machines.",
    .options = {options},
    .run = run,
};
