// `gpuvet fleet`: its flags, the folder that it gathers results in, and its table of nodes.
#include "cli/cli.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "base/units.h"
#include "lua/script.h"
#include "report/text/table.h"
#include "results/document.h"
#include "results/folder.h"
#include "runner/fleet/node.h"
#include "runner/fleet/round.h"
#include "runner/fleet/slurm.h"
#include "runner/rules.h"
#include "runner/select/options.h"
#include "runner/select/selection.h"
#include "runner/select/suite.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

static const double usual_wait_s = 3600;

static const vet_option options[] = {
    {"partition", "NAME", VET_OPTION_TEXT, "every node of this partition"},
    {"nodes", "LIST", VET_OPTION_TEXT, "these nodes, such as 'gpu[01-16],gpu20'"},
    {"output", "DIR", VET_OPTION_TEXT,
     "a folder that the nodes share (results/fleet-TIME); nodes with a result there do not run "
     "again"},
    {"wait", "SECONDS", VET_OPTION_DURATION,
     "after this, cancel the jobs and call their nodes late (1h, plus --for)", 1, 31536000},
    {"sbatch", "FLAG", VET_OPTION_REPEATED,
     "an extra flag for sbatch, as in --sbatch=--account=lab"},
    {"program", "FILE", VET_OPTION_TEXT, "gpuvet on the nodes, if it is not where this one is"},
    {"health", "", VET_OPTION_SWITCH, "run `gpuvet health` in place of a suite"},
    {"dry-run", "", VET_OPTION_SWITCH, "print the job script"},
    {0},
};

static const vet_option record_options[] = {
    {"label", "TEXT", VET_OPTION_LABEL, "a text to store with each node's results"},
    {"expect", "FILE", VET_OPTION_REPEATED, "known failures to accept: a file, or `builtin`"},
    {0},
};

static const vet_option health_options[] = {
    {"for", "DURATION", VET_OPTION_DURATION, "with --health, how long to burn (45s)", 0.1,
     VET_LONGEST_RUN_S},
    {"memory", "PERCENT", VET_OPTION_NUMBER, "with --health, the share to test", 0, 95},
    {"like", "FILE", VET_OPTION_TEXT, "with --health, a good card's result"},
    {0},
};

static const char *command_of(const json_t *given) {
    return vet_json_flag(given, "health") ? "health" : "run";
}

static bool suits_command(const json_t *given, vet_error *error) {
    bool health = vet_json_flag(given, "health");
    const vet_option *const tables[] = {vet_work_options, vet_run_options, health_options, NULL};
    if (health && json_object_get(given, "operands"))
        return vet_fail(error, "--health takes no cases");
    VET_EACH_OPTION (option, tables) {
        if (!json_object_get(given, option->name))
            continue;
        if (!health && vet_option_find(health_options, option->name))
            return vet_fail(error, "--%s needs --health", option->name);
        if (health && !vet_option_find(vet_command_health.options[0], option->name))
            return vet_fail(error, "--%s is for a suite, and not for --health", option->name);
    }
    const char *like = vet_option_text(given, "like");
    json_auto_t *good = like ? vet_document_skim(like, error) : NULL;
    return !like || good;
}

// The flags and cases that go on to `run`, without the flags among the words of `except`.
static char *run_words(const json_t *given, const char *except) {
    const vet_option *const tables[] = {health_options,  vet_work_options, vet_target_options,
                                        vet_run_options, record_options,   NULL};
    json_auto_t *flags = vet_cli_flags(given, tables, except);
    vet_text words = {0};
    VET_JSON_EACH (flag, flags)
        vet_text_add_shell_word(&words, json_string_value(flag));
    VET_JSON_EACH (name, json_object_get(given, "operands")) {
        vet_text_add(&words, "%s", name_index == 0 ? " --" : "");
        vet_text_add_shell_word(&words, json_string_value(name));
    }
    return vet_text_take(&words);
}

// Of the suite file and the Lua cases, which can change under the same name.
static uint64_t digest_files(const vet_selection *selection) {
    vet_error ignored;
    vet_scoped char *suite = vet_suite_text(vet_json_text(selection->options, "suite"), &ignored);
    uint64_t digest = suite ? vet_digest(0, suite, strlen(suite)) : 0;
    VET_JSON_EACH (entry, selection->entries) {
        const vet_case *of = vet_case_find(vet_json_text(entry, "case"), &ignored);
        vet_settings settings = vet_settings_default(of, VET_TINY, 1);
        vet_script_facts facts = vet_script_describe(&settings);
        digest = vet_digest(digest, facts.hash, strlen(facts.hash));
    }
    return digest;
}

// A slip should cost one message, and not a job on every node.
static bool check_request(const json_t *given, uint64_t *files, vet_error *error) {
    if (!vet_option_text(given, "partition") && !vet_option_text(given, "nodes") &&
        !vet_json_flag(given, "dry-run"))
        return vet_fail(error, "fleet needs --partition NAME or --nodes LIST");
    VET_JSON_EACH (flag, json_object_get(given, "sbatch"))
        if (json_string_value(flag)[0] != '-')
            return vet_fail(error, "--sbatch: '%.100s' is no flag; write --sbatch=--NAME=VALUE",
                            json_string_value(flag));
    vet_scoped_selection selection = {0};
    if (!suits_command(given, error) || !vet_selection_read(&selection, given, "core", error))
        return false;
    *files = digest_files(&selection);
    json_auto_t *rules = vet_rules_read(json_object_get(given, "expect"), error);
    return rules;
}

static char *choose_folder(const json_t *given) {
    char usual[64];
    time_t now = time(NULL);
    strftime(usual, sizeof usual, "results/fleet-%Y-%m-%dT%H-%M-%SZ", gmtime(&now));
    const char *named = vet_option_text(given, "output");
    char *folder = vet_format("%s", named ? named : usual);
    for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/';)
        folder[--end] = '\0';
    return folder;
}

static char *make_script(const json_t *given, const char *here, const char *place) {
    // A bundle needs its launcher.
    const char *program = vet_option_text(given, "program");
    program = program ? program : getenv("GPUVET_NAME");
    vet_scoped char *own = vet_file_follow("/proc/self/exe");
    vet_scoped char *words = run_words(given, "");
    return vet_job_script(program ? program : own, command_of(given), words, here, place);
}

static bool has_results(const char *folder) {
    vet_error ignored;
    vet_paths found = {0};
    json_auto_t *paths = json_pack("[s]", folder);
    bool any = vet_result_files_find(paths, &found, &ignored) && found.count > 0;
    vet_paths_clear(&found);
    return any;
}

// `earlier` is NULL, or the words of a request and then a line with the digest of its files.
static bool refuse_folder(const char *folder, char *earlier, const char *words, vet_error *error) {
    char *digest = earlier ? strrchr(earlier, '\n') : NULL;
    if (!digest)
        return vet_fail(error, "%s has the results of another command; choose another --output",
                        folder);
    *digest = '\0';
    return vet_fail(error, "%s has the results of `gpuvet %s%.500s`%s; choose another --output",
                    folder, vet_starts_with(earlier, "health") ? "" : "run", earlier,
                    vet_same(earlier, words) ? " from before its suite or a Lua case changed" : "");
}

// A folder serves one request, or the results that are kept would answer another. Returns a
// descriptor that keeps a second fleet out, or -1.
static int claim_folder(const json_t *given, uint64_t files, const char *folder, vet_error *error) {
    vet_scoped char *path = vet_format("%s/.request", folder);
    vet_scoped char *flags = run_words(given, "timeout expect");
    vet_scoped char *words =
        vet_format("%s%s", vet_json_flag(given, "health") ? "health" : "", flags);
    vet_scoped char *request = vet_format("%s\n%016" PRIx64, words, files);
    vet_scoped char *earlier = vet_file_read(path, 1 << 20, NULL, error);
    bool ok = vet_same(earlier, request) || !has_results(folder) ||
              refuse_folder(folder, earlier, words, error);
    int lock = ok ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    // Some cluster file systems have no locks.
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        ok = vet_unavailable(error, "another gpuvet fleet is using %s", folder);
    else if (ok && (lock < 0 || ftruncate(lock, 0) != 0 ||
                    !vet_write_all(lock, request, strlen(request)) || fsync(lock) != 0))
        ok = vet_unavailable(error, "cannot write %s: %s", path, strerror(errno));
    if (!ok && lock >= 0)
        close(lock);
    return ok ? lock : -1;
}

static void print_nodes(const json_t *nodes, size_t gathered) {
    vet_table table = {"llrrl"};
    vet_table_titles(&table, "node|status|passed|failed");
    VET_JSON_EACH (node, nodes) {
        vet_table_row(&table);
        vet_table_text(&table, vet_json_text(node, "name"));
        vet_table_cell(&table, vet_node_has_result(node) ? VET_PLAIN : VET_BAD, "%s",
                       vet_json_text(node, "status"));
        bool counted = json_object_get(node, "file");
        double failed = vet_json_real(node, "failed");
        vet_table_text(&table, counted ? vet_label_exact(vet_json_real(node, "passed")).text : "");
        vet_table_cell(&table, failed > 0 ? VET_BAD : VET_PLAIN, "%s",
                       counted ? vet_label_exact(failed).text : "");
        vet_table_text(&table, vet_json_text(node, "reason"));
    }
    size_t all = json_array_size(nodes);
    vet_table_line(&table, VET_BOLD, "results from %zu of %zu node%s", gathered, all,
                   vet_plural(all));
    vet_table_print(&table);
}

static vet_exit conclude(const vet_round *round, bool as_json) {
    json_auto_t *answer = json_pack("{s:s, s:i, s:s, s:[]}", "format", "gpuvet-fleet", "version", 1,
                                    "folder", round->folder, "nodes");
    json_t *nodes = json_object_get(answer, "nodes");
    size_t gathered = 0;
    bool failed = false;
    VET_JSON_MEMBERS (name, node, round->nodes) {
        json_object_del(node, "down");
        json_array_append(nodes, node);
        gathered += vet_node_has_result(node);
        failed |= vet_json_real(node, "failed") > 0;
    }
    bool missing = gathered < json_array_size(nodes);
    if (as_json)
        vet_json_print(answer);
    else
        print_nodes(nodes, gathered);
    vet_scoped vet_text folder = {0};
    vet_text_add_shell_word(&folder, round->folder);
    if (gathered > 0)
        vet_notice("`gpuvet outliers%s` compares the nodes", folder.data);
    if (missing)
        vet_notice("the same command with --output%s runs only the missing ones", folder.data);
    vet_interrupt_deliver();
    if (failed)
        return VET_EXIT_FAILURE;
    return missing ? VET_EXIT_UNAVAILABLE : VET_EXIT_PASS;
}

static vet_exit gather(const json_t *given, uint64_t files, const char *place, const char *folder,
                       const char *script) {
    vet_error error;
    vet_scoped char *script_path = vet_format("%s/job.sh", place);
    vet_round round = {
        .partition = vet_option_text(given, "partition"),
        .list = vet_option_text(given, "nodes"),
        .folder = folder,
        .script_path = script_path,
        .sbatch_flags = json_object_get(given, "sbatch"),
        .wait_s = vet_option_number(given, "wait", usual_wait_s + vet_json_real(given, "for")),
    };
    vet_interrupt_catch();
    vet_slurm_prepare();
    round.nodes = vet_slurm_nodes(round.partition, round.list, &error);
    int lock = round.nodes && vet_file_prepare(script_path, &error)
                   ? claim_folder(given, files, folder, &error)
                   : -1;
    bool ok = lock >= 0 && (vet_file_replace(script_path, script, strlen(script), &error) ||
                            vet_as_unavailable(&error));
    if (ok)
        vet_round_run(&round);
    vet_exit status = ok ? conclude(&round, vet_wants_json(given)) : vet_cli_refuse(&error);
    if (lock >= 0)
        close(lock);
    json_decref(round.nodes);
    return status;
}

static vet_exit run(const json_t *given, vet_error *error) {
    uint64_t files = 0;
    if (!check_request(given, &files, error))
        return VET_EXIT_REFUSED;
    vet_scoped char *here = get_current_dir_name();
    if (!here) {
        vet_unavailable(error, "cannot find the working folder: %s", strerror(errno));
        return VET_EXIT_REFUSED;
    }
    vet_scoped char *folder = choose_folder(given);
    vet_scoped char *place =
        *folder == '/' ? vet_format("%s", folder) : vet_format("%s/%s", here, folder);
    vet_scoped char *script = make_script(given, here, place);
    if (!vet_json_flag(given, "dry-run"))
        return gather(given, files, place, folder, script);
    fputs(script, stdout);
    return VET_EXIT_PASS;
}

const vet_cli_command vet_command_fleet = {
    .name = "fleet",
    .operands = "[CASE | FILE.lua]...",
    .summary = "Run a suite on each node of a Slurm cluster, and gather a result file from each.",
    .options = {options, vet_work_options, vet_target_options, vet_run_options, record_options,
                health_options, vet_format_options},
    .run = run,
};
