// The keeper waits for the end of a socket that only the worker holds, which comes however the
// worker ends. It has a session of its own, so it is not killed with the worker's process group.
#include "keeper.h"

#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_DESCRIPTOR = 3, REPLY_DESCRIPTOR = 4, DESCRIPTORS = 5, CANNOT_RUN = 127 };

// It keeps no other, since those hold the worker's locks and its line to the supervisor.
static void arrange_descriptors(const webgl_kept *kept, int lifeline) {
    int wanted[DESCRIPTORS] = {lifeline, kept->log, kept->log, kept->channel, kept->channel};
    for (int i = 0; i < DESCRIPTORS; i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD, DESCRIPTORS);
    for (int i = 0; i < DESCRIPTORS; i++)
        dup2(wanted[i], i);
    closefrom(DESCRIPTORS);
}

// No flag stops all of a browser's attempts on the network, so the kernel denies it the sockets.
static bool deny_network(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {VET_COUNT(steps), steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

static _Noreturn void become_program(const webgl_kept *kept, const char *folder) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    const char *const homes[] = {"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME",
                                 "XDG_RUNTIME_DIR"};
    for (size_t i = 0; i < VET_COUNT(homes); i++)
        setenv(homes[i], folder, 1);
    // The path of a socket in it must fit in 108 bytes.
    setenv("TMPDIR", ".", 1);
    for (char *const *variable = kept->environment; *variable; variable++)
        putenv(*variable);
    if (chdir(folder) == 0 && deny_network())
        execv(kept->arguments[0], (char *const *)kept->arguments);
    perror("it cannot be run");
    _exit(CANNOT_RUN);
}

static void kill_children(void) {
    glob_t found = {0};
    glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char line[512]; // "PID (NAME) STATE PARENT ..."
        if (!vet_file_line(line, sizeof line, "%s", found.gl_pathv[i]))
            continue;
        const char *name_end = strrchr(line, ')');
        if (name_end && strtol(name_end + strlen(") S "), NULL, 10) == getpid())
            kill((pid_t)strtol(line, NULL, 10), SIGKILL);
    }
    globfree(&found);
}

// Orphans become the keeper's children, so this also reaches those that left the process group.
static void end_descendants(void) {
    do
        kill_children();
    while (wait(NULL) > 0 || errno == EINTR);
}

static _Noreturn void become_keeper(const webgl_kept *kept, char *folder, int lifeline) {
    setsid();
    prctl(PR_SET_NAME, "browser-keeper"); // so that `killall gpuvet` spares it
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    arrange_descriptors(kept, lifeline);
    if (fork() == 0)
        become_program(kept, folder);
    close(COMMAND_DESCRIPTOR);
    close(REPLY_DESCRIPTOR);
    signal(SIGTERM, SIG_IGN);
    char goodbye;
    bool worker_lives = TEMP_FAILURE_RETRY(read(STDIN_FILENO, &goodbye, 1)) == 1;
    end_descendants();
    vet_folder_remove(folder);
    // The worker's own temporary folder, which a supervisor that was killed leaves behind.
    if (!worker_lives)
        rmdir(dirname(folder));
    _exit(0);
}

bool vet_webgl_keeper_start(webgl_keeper *keeper, const webgl_kept *kept, vet_error *error) {
    vet_scoped char *folder = vet_folder_make_temporary(error);
    int lifeline[2];
    if (!folder)
        return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline) != 0)
        return vet_fail(error, "socketpair: %s", strerror(errno));
    pid_t pid = fork();
    if (pid == 0)
        become_keeper(kept, folder, lifeline[0]);
    bool ok = pid > 0 || vet_fail(error, "fork: %s", strerror(errno));
    close(lifeline[0]);
    if (ok)
        *keeper = (webgl_keeper){pid, lifeline[1]};
    else
        close(lifeline[1]);
    return ok;
}

void vet_webgl_keeper_end(webgl_keeper *keeper) {
    if (!keeper->pid)
        return;
    send(keeper->lifeline, "", 1, MSG_NOSIGNAL);
    close(keeper->lifeline);
    TEMP_FAILURE_RETRY(waitpid(keeper->pid, NULL, 0));
    keeper->pid = 0;
}
