// `gpuvet outliers`: prints the machines that stand out.
#include "cli/cli.h"

#include "base/progress.h"
#include "report/text/table.h"
#include "results/analysis/outliers.h"
#include "results/analysis/scores.h"
#include "results/folder.h"

static void print_groups(const json_t *answer) {
    vet_table table = {"lrrrr"};
    bool too_few = false;
    vet_table_titles(&table, "model|devices|compared|slowest|limit");
    VET_JSON_EACH (group, json_object_get(answer, "groups")) {
        vet_table_row(&table);
        vet_table_text(&table, vet_json_text(group, "model"));
        vet_table_cell(&table, VET_PLAIN, "%.0f", vet_json_real(group, "devices"));
        vet_table_cell(&table, VET_PLAIN, "%.0f", vet_json_real(group, "devices_compared"));
        too_few |= !json_object_get(group, "limit_percent");
        if (!json_object_get(group, "limit_percent"))
            continue;
        vet_table_cell(&table, VET_PLAIN, "%+.1f%%", vet_json_real(group, "slowest_percent"));
        vet_table_cell(&table, VET_PLAIN, "%+.1f%%", vet_json_real(group, "limit_percent"));
    }
    if (too_few)
        vet_table_line(&table, VET_DOUBTFUL,
                       "comparing speeds takes %d devices of a model that did the same work, "
                       "with no other process on them",
                       VET_FEWEST_ALIKE);
    vet_table_line(&table, VET_PLAIN, "%s", "");
    vet_table_print(&table);
}

// A device that has no score while its peers have one was not shown to be in order.
static bool has_unscored_device(const json_t *answer, const json_t *machine) {
    VET_JSON_EACH (device, json_object_get(machine, "devices")) {
        const json_t *group = json_array_get(json_object_get(answer, "groups"),
                                             (size_t)vet_json_real(device, "group"));
        if (vet_json_real(device, "results_compared") == 0 &&
            vet_json_real(group, "devices_compared") > 0)
            return true;
    }
    return false;
}

static void add_unscored(vet_table *table, const json_t *answer) {
    enum { MOST_LISTED = 20 };
    vet_scoped vet_text names = {0};
    size_t count = 0;
    VET_JSON_EACH (machine, json_object_get(answer, "machines"))
        if (has_unscored_device(answer, machine) && count++ < MOST_LISTED)
            vet_text_add(&names, "%s%s", count > 1 ? ", " : "", vet_json_text(machine, "name"));
    if (count > MOST_LISTED)
        vet_text_add(&names, " and %zu more", count - MOST_LISTED);
    if (count > 0)
        vet_table_line(table, VET_DOUBTFUL,
                       "not compared, as a device was shared or did other work than its peers: %s",
                       names.data);
}

static void print_findings(const json_t *answer) {
    const json_t *findings = json_object_get(answer, "outliers");
    vet_table table = {"llll"};
    if (json_array_size(findings) > 0)
        vet_table_titles(&table, "machine|devices|finding|reason");
    VET_JSON_EACH (finding, findings) {
        vet_scoped char *devices = vet_outlier_devices(finding);
        vet_table_row(&table);
        vet_table_text(&table, vet_json_text(finding, "machine"));
        vet_table_text(&table, devices);
        vet_table_cell(&table, VET_BAD, "%s", vet_json_text(finding, "kind"));
        vet_table_text(&table, vet_json_text(finding, "reason"));
    }
    VET_JSON_EACH (machine, json_object_get(answer, "machines"))
        if (!vet_json_flag(machine, "complete"))
            vet_table_line(&table, VET_DOUBTFUL, "the run of %s is not complete: %s",
                           vet_json_text(machine, "name"), vet_json_text(machine, "file"));
    add_unscored(&table, answer);
    vet_scoped char *headline = vet_outliers_headline(answer);
    vet_table_line(&table, VET_BOLD, "%s", headline);
    vet_table_print(&table);
}

static vet_exit run(const json_t *given, vet_error *error) {
    const json_t *paths = json_object_get(given, "operands");
    json_auto_t *answer =
        paths || vet_fail(error, "outliers needs a folder of result files")
            ? vet_outliers_of_files(paths, vet_json_real(given, "threshold"), error)
            : NULL;
    VET_JSON_EACH (skipped, json_object_get(answer, "skipped"))
        vet_notice("passed over: %s", vet_json_text(skipped, "reason"));
    bool ok = answer && (json_array_size(json_object_get(answer, "machines")) > 0 ||
                         vet_fail_none_read(paths, error));
    if (ok && vet_wants_json(given)) {
        vet_json_print(answer);
    } else if (ok) {
        print_groups(answer);
        print_findings(answer);
    }
    bool named = json_array_size(json_object_get(answer, "outliers")) > 0;
    return !ok ? VET_EXIT_REFUSED : named ? VET_EXIT_FAILURE : VET_EXIT_PASS;
}

static const vet_option options[] = {
    {"threshold", "PERCENT", VET_OPTION_NUMBER, "the least slowness that matters (5)", 0.01, 1000},
    {0},
};

const vet_cli_command vet_command_outliers = {
    .name = "outliers",
    .operands = "DIR...",
    .summary = "Name the machines that are wrong, slow or configured unlike their peers.\n"
               "It reads the latest result file of each machine, and exits with 1 if it names any.",
    .options = {options, vet_format_options},
    .run = run,
};
