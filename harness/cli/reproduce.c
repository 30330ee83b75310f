// `gpuvet reproduce`: its flags, and the table of what it wrote.
#include "cli/planned.h"

#include "base/files.h"
#include "model/conformance/trial.h"
#include "report/text/print.h"
#include "runner/reproduce.h"
#include "runner/select/options.h"

// A case takes its smallest size, unless it is told otherwise.
static bool choose(vet_chosen_tests *chosen, const json_t *given, vet_error *error) {
    const json_t *operands = json_object_get(given, "operands");
    if (!operands || !json_object_get(given, "output"))
        return vet_fail(error, "reproduce needs a test or a case, and a folder, as in `gpuvet "
                               "reproduce control/long-loop --backend gl --output bug`");
    if (vet_catalogue_is_meant(operands))
        return vet_cli_plan_tests(chosen, given, error);
    json_auto_t *sized = json_pack("{s:s}", "size", "tiny");
    json_object_update(sized, (json_t *)given);
    if (vet_json_flag(given, "flush-cache"))
        return vet_fail(error, "--flush-cache is for timing, which a reproducer does not do");
    return vet_selection_read(&chosen->selection, sized, NULL, error) &&
           vet_cli_plan(&chosen->selection, error);
}

// Returns whether each that could run has a reproducer, and there is any.
static bool print_subjects(vet_subjects subjects) {
    vet_table table = {"llll", 0};
    size_t written = 0, missing = 0;
    VET_EACH (subject, subjects) {
        const char *status = vet_statuses[subject->outcome.status];
        if (!subject->folder && !subject->why_not)
            continue;
        vet_table_row(&table);
        vet_table_text(&table, subject->name);
        vet_table_text(&table, subject->target->id);
        vet_table_cell(&table, vet_status_tone(status), "%s", status);
        if (subject->folder)
            vet_table_text(&table, subject->folder);
        else
            vet_table_cell(&table, VET_DOUBTFUL, "no reproducer: %s", subject->why_not);
        written += subject->folder != NULL;
        missing += !subject->folder && vet_status_failed(subject->outcome.status);
    }
    vet_table_print(&table);
    return written > 0 && missing == 0;
}

static vet_exit run(const json_t *given, vet_error *error) {
    vet_scoped_tests chosen = {0};
    const char *folder = vet_option_text(given, "output");
    if (!choose(&chosen, given, error))
        return VET_EXIT_REFUSED;
    __attribute__((cleanup(vet_subjects_clear))) vet_subjects subjects =
        vet_subjects_of(&chosen.selection, chosen.planned);
    if (subjects.count > 0 && !vet_folder_make(folder, error)) {
        vet_as_unavailable(error);
        return VET_EXIT_REFUSED;
    }
    bool ok = vet_reproduce(&chosen.selection, subjects, folder, error);
    bool complete = print_subjects(subjects);
    if (!ok)
        return VET_EXIT_REFUSED;
    bool absent = vet_cli_tell_absent(&chosen.selection, subjects.count);
    return absent || !complete ? VET_EXIT_UNAVAILABLE : VET_EXIT_PASS;
}

static const vet_option options[] = {
    {"output", "DIR", VET_OPTION_TEXT, "the folder; several reproducers get one each within it"},
    VET_TIMEOUT_OPTION("after which a kernel counts as hung, here and in run.sh (120)"),
    {0},
};

const vet_cli_command vet_command_reproduce = {
    .name = "reproduce",
    .operands = "TEST|CASE|FILE.lua...",
    .summary = "Write a bug report for a driver's vendor, with a standalone test program.\n"
               "A case runs at the size tiny, unless --size or --set says otherwise.",
    .options = {options, vet_work_options, vet_target_options},
    .run = run,
};
