// `gpuvet history`: prints the changes in a folder of result files, or in a series.
#include "results/analysis/history.h"

#include "base/progress.h"
#include "base/units.h"
#include "cli/comparing.h"
#include "report/text/table.h"
#include "results/analysis/change_points.h"
#include "results/analysis/differences.h"
#include "results/folder.h"

static void add_level(vet_table *table, const json_t *side, bool times) {
    double level = vet_json_real(side, "level");
    if (times)
        vet_table_text(table, vet_label_seconds(level).text);
    else
        vet_table_cell(table, VET_PLAIN, "%.6g", level);
}

static void add_file(vet_table *table, const json_t *change, const char *key) {
    const json_t *side = json_object_get(change, key);
    const char *label = vet_json_text(side, "label");
    vet_table_line(table, VET_PLAIN, "    %-7s%s%s%s, %s", key, label, *label ? ", " : "",
                   vet_json_text(side, "started"), vet_json_text(side, "file"));
}

static void add_change(vet_table *table, const json_t *change, bool times) {
    const json_t *percent = json_object_get(change, "change_percent");
    bool rose = json_number_value(percent) > 0;
    vet_table_row(table);
    vet_table_cell(table, VET_PLAIN, "%.0f", vet_json_real(change, "index"));
    add_level(table, json_object_get(change, "before"), times);
    add_level(table, json_object_get(change, "after"), times);
    vet_tone as_time = rose ? VET_BAD : VET_GOOD;
    if (json_is_number(percent))
        vet_table_cell(table, times ? as_time : VET_PLAIN, "%+.1f%%", json_number_value(percent));
    if (!times)
        return;
    vet_table_text(table, rose || !json_is_number(percent) ? "slower" : "faster");
    add_file(table, change, "before");
    add_file(table, change, "after");
    VET_JSON_EACH (difference, json_object_get(change, "differences")) {
        vet_scoped char *line = vet_difference_describe(difference);
        vet_table_line(table, VET_PLAIN, "    %s%s",
                       vet_json_flag(difference, "nearby") ? "nearby, " : "", line);
    }
}

static void print_history(const json_t *history, bool times) {
    const json_t *changes = json_object_get(history, "changes");
    const json_t *all = json_object_get(history, "series");
    vet_table table = {"rrrrl", 2};
    if (json_array_size(changes) > 0)
        vet_table_titles(&table, "point|before|after|change");
    double series = -1;
    VET_JSON_EACH (change, changes) {
        if (times && vet_json_real(change, "series") != series)
            vet_table_line(&table, VET_BOLD, "%s on %s of %s%s", vet_json_text(change, "name"),
                           vet_json_text(change, "target"), vet_json_text(change, "machine"),
                           vet_json_flag(change, "unchecked") ? ", unchecked" : "");
        series = vet_json_real(change, "series");
        add_change(&table, change, times);
    }
    size_t too_short = 0;
    VET_JSON_EACH (each, all)
        too_short += vet_json_real(each, "points") < 2 * VET_SHORTEST_LEVEL;
    if (too_short > 0)
        vet_table_line(&table, VET_DOUBTFUL, "%zu series: too short to judge, under %d points%s",
                       too_short, 2 * VET_SHORTEST_LEVEL,
                       times ? " (a series keeps to one machine name; see run --machine)" : "");
    size_t count = json_array_size(changes);
    if (times)
        vet_table_line(&table, VET_BOLD, "%zu change%s in %zu series from %.0f files", count,
                       vet_plural(count), json_array_size(all),
                       vet_json_real(history, "files_read"));
    else
        vet_table_line(&table, VET_BOLD, "%zu change%s in %.0f points", count, vet_plural(count),
                       vet_json_real(json_array_get(all, 0), "points"));
    vet_table_print(&table);
}

static json_t *find_history(const json_t *given, vet_error *error) {
    const json_t *paths = json_object_get(given, "operands");
    const char *series = vet_option_text(given, "series");
    const char *phase = vet_option_text(given, "phase");
    vet_history_options options = {.threshold_percent = vet_json_real(given, "threshold"),
                                   .points = vet_json_flag(given, "points")};
    bool ok = (!paths != !series ||
               vet_fail(error, "history takes either folders of result files or --series FILE")) &&
              (!series || !phase || vet_fail(error, "--phase is for result files, not --series")) &&
              (!phase || vet_cli_phase(phase, &options.phase, error));
    if (!ok)
        return NULL;
    return series ? vet_history_of_series(series, &options, error)
                  : vet_history_of_files(paths, &options, error);
}

static vet_exit run(const json_t *given, vet_error *error) {
    json_auto_t *history = find_history(given, error);
    const json_t *paths = json_object_get(given, "operands");
    VET_JSON_EACH (skipped, json_object_get(history, "skipped"))
        vet_notice("passed over: %s", vet_json_text(skipped, "reason"));
    bool ok = history && (!paths || vet_json_real(history, "files_read") > 0 ||
                          vet_fail_none_read(paths, error));
    if (ok && vet_wants_json(given))
        vet_json_print(history);
    else if (ok)
        print_history(history, paths);
    return ok ? VET_EXIT_PASS : VET_EXIT_REFUSED;
}

static const vet_option options[] = {
    {"series", "FILE", VET_OPTION_TEXT, "read one number a line, oldest first, in place of DIR"},
    {"threshold", "PERCENT", VET_OPTION_NUMBER,
     "the least change that matters (the suite's, else 5)", 0.01, 1000},
    {"phase", "compute|setup|readback", VET_OPTION_TEXT, "the time to follow (compute)"},
    {"points", "", VET_OPTION_SWITCH, "put every point of each series into the JSON"},
    {0},
};

const vet_cli_command vet_command_history = {
    .name = "history",
    .operands = "DIR...",
    .summary = "Find lasting changes of speed in a folder of result files.",
    .options = {options, vet_format_options},
    .run = run,
};
