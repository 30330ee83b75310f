// Starts a program with posix_spawn and collects its output through a pipe.
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

bool vet_process_run(const char *const *arguments, vet_text *output, vet_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return vet_fail(error, "pipe: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child;
    int cause =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    char chunk[4096];
    for (ssize_t count = 1; count > 0;) {
        count = TEMP_FAILURE_RETRY(read(ends[0], chunk, sizeof chunk));
        if (count > 0)
            vet_text_add_bytes(output, chunk, (size_t)count);
    }
    close(ends[0]);
    if (cause != 0)
        return vet_unavailable(error, "cannot run %s: %s", arguments[0], strerror(cause));

    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0 ||
           vet_fail(error, "%s failed\n%s", arguments[0], output->data ? output->data : "");
}

const char *vet_signal_name(int number) {
    static char name[32];
    const char *abbreviation = sigabbrev_np(number);
    if (abbreviation)
        VET_SET(name, "SIG%s", abbreviation);
    else
        VET_SET(name, "signal %d", number);
    return name;
}

size_t vet_usable_cores(void) {
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? (size_t)CPU_COUNT(&usable) : 1;
}
