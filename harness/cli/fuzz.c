// `gpuvet fuzz`: its flags, and the programs that --dry-run prints.
#include "cli/recorded.h"

#include "base/files.h"
#include "model/generated/program.h"
#include "report/text/print.h"
#include "runner/fuzz/fuzz.h"
#include "runner/select/options.h"

#include <inttypes.h>

static const double usual_duration_s = 60, usual_timeout_s = 20, usual_reduce_s = 120;
static const char usual_folder[] = "results/fuzz";
enum { MAX_PRINTED = 10000 };

static bool read_desc(const json_t *given, vet_fuzz_desc *desc, vet_error *error) {
    bool has_count = json_object_get(given, "count");
    if (has_count && json_object_get(given, "for"))
        return vet_fail(error, "--for and --count do not go together; give one of them");
    const char *folder = vet_option_text(given, "keep");
    *desc = (vet_fuzz_desc){
        .first_seed = (uint64_t)vet_option_number(given, "seed", VET_USUAL_SEED),
        .count = vet_option_number(given, "count", INFINITY),
        .duration_s = vet_option_number(given, "for", has_count ? INFINITY : usual_duration_s),
        .reduce_s = vet_option_number(given, "reduce-for", usual_reduce_s),
        .folder = folder ? folder : usual_folder,
    };
    return vet_features_parse(json_object_get(given, "without"), &desc->without, error);
}

// Prints each program as a Lua case. No driver is asked.
static vet_exit print_programs(const json_t *given, const vet_fuzz_desc *desc, vet_error *error) {
    double count = isfinite(desc->count) ? desc->count : 1;
    if (count > MAX_PRINTED) {
        vet_fail(error, "--dry-run prints at most %d programs", MAX_PRINTED);
        return VET_EXIT_REFUSED;
    }
    json_auto_t *printed = json_pack("{s:i, s:[]}", "generator", VET_GENERATOR_VERSION, "programs");
    for (uint64_t seed = desc->first_seed; seed < desc->first_seed + (uint64_t)count; seed++) {
        vet_scoped vet_generated program = vet_generate(seed, desc->without);
        vet_generated_answer answer;
        if (!vet_generated_interpret(&program, &answer, error))
            return VET_EXIT_REFUSED;
        vet_scoped char *script = vet_generated_script(&program, &answer);
        if (vet_wants_json(given))
            json_array_append_new(
                json_object_get(printed, "programs"),
                json_pack("{s:I, s:s}", "seed", (json_int_t)seed, "case", script));
        else
            printf("-- Seed %" PRIu64 " of generator %d.\n%s", seed, VET_GENERATOR_VERSION, script);
    }
    if (vet_wants_json(given))
        vet_json_print(printed);
    return VET_EXIT_PASS;
}

static json_t *chosen_json(const vet_selection *selection, const vet_fuzz_desc *desc) {
    json_t *chosen = vet_selection_to_json(selection);
    vet_json_set_real(chosen, "generator", VET_GENERATOR_VERSION);
    if (isfinite(desc->count))
        vet_json_set_real(chosen, "count", desc->count);
    else
        vet_json_set_real(chosen, "duration_s", desc->duration_s);
    json_t *without = vet_json_array_at(chosen, "without");
    for (vet_feature feature = 0; feature < VET_FEATURES; feature++)
        if (desc->without >> feature & 1)
            json_array_append_new(without, json_string(vet_feature_name(feature)));
    VET_EACH (target, selection->targets)
        json_array_append_new(
            vet_json_array_at(chosen, "planned"),
            json_pack("{s:s, s:s}", "name", VET_FUZZ_PASSED, "target", (*target)->id));
    return chosen;
}

static vet_exit run(const json_t *given, vet_error *error) {
    vet_fuzz_desc desc;
    json_auto_t *asked = json_pack("{s:f}", "timeout", usual_timeout_s);
    json_object_update(asked, (json_t *)given);
    vet_scoped_record record = {.given = given};
    vet_selection *selection = &record.selection;
    if (!read_desc(given, &desc, error) || !vet_selection_read_targets(selection, asked, error) ||
        !vet_record_prepare(&record, error))
        return VET_EXIT_REFUSED;
    if (vet_json_flag(given, "dry-run"))
        return print_programs(given, &desc, error);

    if (!vet_cli_plan(selection, error))
        return VET_EXIT_REFUSED;
    if (vet_record_is_empty(&record, selection->targets.count))
        return VET_EXIT_UNAVAILABLE;
    if (!vet_folder_make(desc.folder, error)) {
        vet_as_unavailable(error);
        vet_error_prefix(error, "--keep");
        return VET_EXIT_REFUSED;
    }
    json_auto_t *chosen = chosen_json(selection, &desc);
    if (!vet_record_open(&record, chosen, error))
        return VET_EXIT_REFUSED;
    bool stored = vet_fuzz_run(selection, &desc, &record.store, error);
    return vet_record_close(&record, vet_report_fuzz, stored ? NULL : error);
}

static const vet_option options[] = {
    {"for", "DURATION", VET_OPTION_DURATION,
     "how long to search, over all targets (60): 90, 10m, 2h", 0.1, VET_LONGEST_RUN_S},
    {"count", "N", VET_OPTION_WHOLE, "in place of --for, the seeds to try on each target", 1,
     UINT32_MAX},
    {"seed", "N", VET_OPTION_WHOLE, "the seed of the first program (1)", 0, UINT32_MAX},
    {"without", "A,B", VET_OPTION_LIST, "constructs to leave out, such as switch or barriers"},
    {"keep", "DIR", VET_OPTION_TEXT, "the folder for failing cases (results/fuzz)"},
    {"reduce-for", "DURATION", VET_OPTION_DURATION,
     "the most to spend on reducing one failure (120)", 0, VET_LONGEST_WAIT_S},
    {"jobs", "N", VET_OPTION_WHOLE, "workers at once (1)", 1, 64},
    VET_TIMEOUT_OPTION("the limit for one program (20)"),
    {0},
};

const vet_cli_command vet_command_fuzz = {
    .name = "fuzz",
    .summary = "Search for compiler faults with generated kernels.\n"
               "Each failure is reduced to a short Lua case; --dry-run prints a seed's program.",
    .options = {options, vet_target_options, vet_record_options, vet_debug_options,
                vet_format_options},
    .run = run,
};
