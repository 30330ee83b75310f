// The entry point: finds the command, or becomes a worker.
#include "cli/cli.h"

#include "base/progress.h"
#include "cli/manual.h"
#include "ipc/protocol.h"
#include "report/text/table.h"
#include "version.h"
#include "worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { MOST_COMMANDS_A_JOB = 5 };

// The commands, by the job that they serve.
static const struct {
    const char *title;
    const vet_cli_command *commands[MOST_COMMANDS_A_JOB + 1];
} jobs[] = {
    {"Benchmark a machine",
     {&vet_command_run, &vet_command_devices, &vet_command_list, &vet_command_doctor}},
    {"Check a card", {&vet_command_health, &vet_command_stress}},
    {"Test a driver",
     {&vet_command_conform, &vet_command_fuzz, &vet_command_reproduce, &vet_command_emit}},
    {"Test your kernel",
     {&vet_command_new, &vet_command_selftest, &vet_command_tune, &vet_command_pixel}},
    {"Gate CI", {&vet_command_compare, &vet_command_ab, &vet_command_history}},
    {"Run a fleet", {&vet_command_fleet, &vet_command_outliers}},
    {"Show results", {&vet_command_report, &vet_command_chart, &vet_command_export}},
};

// The same commands as one list, which `list_commands` fills.
static const vet_cli_command *commands[VET_COUNT(jobs) * MOST_COMMANDS_A_JOB];
static size_t command_count;

static void list_commands(void) {
    for (size_t i = 0; i < VET_COUNT(jobs); i++)
        for (const vet_cli_command *const *command = jobs[i].commands; *command; command++)
            commands[command_count++] = *command;
}

static void print_overview(void) {
    vet_print_wrapped(0, 0, "gpuvet %s.\n\nusage: gpuvet COMMAND [FLAG]...\n", vet_cli_purpose);
    for (size_t i = 0; i < VET_COUNT(jobs); i++) {
        printf("\n%s\n", jobs[i].title);
        for (const vet_cli_command *const *command = jobs[i].commands; *command; command++) {
            int first_line = (int)strcspn((*command)->summary, "\n");
            vet_print_wrapped(2, 11, "%-11s%.*s", (*command)->name, first_line,
                              (*command)->summary);
        }
    }
    puts("\n`gpuvet COMMAND --help` lists a command's flags, and `gpuvet --version` the version.");
    vet_scoped vet_text statuses = {0};
    for (size_t i = 0; i < VET_COUNT(vet_exit_meanings); i++)
        vet_text_add(&statuses, "%s %zu %s", i > 0 ? "," : "", i, vet_exit_meanings[i]);
    vet_print_wrapped(0, 0, "Exit status:%s.", statuses.data);
}

static const vet_cli_command *find_command(const char *name, vet_error *error) {
    vet_scoped vet_names names = {0};
    for (size_t i = 0; i < command_count; i++) {
        if (vet_same(commands[i]->name, name))
            return commands[i];
        VET_APPEND(names, commands[i]->name);
    }
    vet_fail_unknown(error, "command", name, &names);
    return NULL;
}

static vet_exit dispatch(int count, char **words) {
    bool help = count > 1 && (vet_same(words[1], "--help") || vet_same(words[1], "-h") ||
                              vet_same(words[1], "help"));
    if (count == 1 || (help && count == 2)) {
        print_overview();
        return help ? VET_EXIT_PASS : VET_EXIT_USAGE;
    }
    if (vet_same(words[1], "--version")) {
        printf("gpuvet %s (%s)\n", VET_VERSION, VET_COMMIT);
        return VET_EXIT_PASS;
    }
    if (vet_same(words[1], "--man-page")) {
        vet_cli_print_man_page(commands, command_count);
        return VET_EXIT_PASS;
    }
    if (vet_same(words[1], "--bash-completion")) {
        vet_cli_print_completion(commands, command_count);
        return VET_EXIT_PASS;
    }
    vet_error error;
    const vet_cli_command *command = find_command(words[1 + help], &error);
    json_auto_t *given =
        command ? vet_cli_parse(command, help ? 0 : count - 2, words + 2, &error) : NULL;
    if (!given)
        return vet_cli_refuse(&error);
    if (help || vet_json_flag(given, "help")) {
        vet_cli_help(command);
        return VET_EXIT_PASS;
    }
    vet_exit status = command->run(given, &error);
    return status == VET_EXIT_REFUSED ? vet_cli_refuse(&error) : status;
}

static int exit_status(vet_exit status, int count, char **words) {
    for (size_t i = 0; count > 1 && i < command_count; i++)
        if (commands[i]->exit_status && vet_same(commands[i]->name, words[1]))
            return commands[i]->exit_status(status, count - 2, words + 2);
    return (int)status;
}

// A reader that has gone, as `head` does, is no failure.
static bool finish_stdout(void) {
    int cause = vet_stdout_flush();
    if (!ferror(stdout))
        return true;
    struct pollfd reader = {STDOUT_FILENO};
    poll(&reader, 1, 0);
    if (cause == EPIPE || (reader.revents & (POLLERR | POLLHUP)))
        return true;
    // If the write failed inside printf, errno has long been overwritten.
    vet_notice("cannot write to stdout%s%s", cause ? ": " : "", cause ? strerror(cause) : "");
    return false;
}

int main(int count, char **words) {
    if (count == 2 && vet_same(words[1], VET_WORKER_FLAG))
        return vet_worker_main();
    // A bundle's launcher gives its own name, for the commands that reproduce a failure.
    if (getenv("GPUVET_NAME"))
        program_invocation_name = getenv("GPUVET_NAME");
    // If one of these is closed, the next file to be opened would take its place.
    for (int descriptor = 0; descriptor < 3; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return VET_EXIT_UNAVAILABLE;
    list_commands();
    vet_exit status = dispatch(count, words);
    if (!finish_stdout())
        status = VET_EXIT_UNAVAILABLE;
    return exit_status(status, count, words);
}
