// Runs a C++ compiler on a source in a temporary folder, and loads what it makes.
#include "module.h"

#include "base/files.h"
#include "base/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_KEPT_BYTES = 64 << 20 };

static const char *const module_flags[] = {"-O3",   "-std=c++17", "-fvisibility=hidden",
                                           "-fPIC", "-shared",    "-w"};

// By default it may fuse, as every GPU's compiler does, and not reorder. -ffast-math itself would
// link code that makes the whole process flush denormals, references included.
static const char *const math_flags[][6] = {
    [VET_MATH_DEFAULT] = {"-ffp-contract=fast"},
    [VET_MATH_STRICT] = {"-ffp-contract=off"},
    [VET_MATH_FAST] = {"-ffp-contract=fast", "-fassociative-math", "-freciprocal-math",
                       "-fno-signed-zeros", "-ffinite-math-only"},
};

void vet_module_add_flags(vet_names *flags, vet_math math) {
    for (size_t i = 0; i < VET_COUNT(module_flags); i++)
        VET_APPEND(*flags, module_flags[i]);
    for (const char *const *flag = math_flags[math]; *flag; flag++)
        VET_APPEND(*flags, *flag);
}

// A worker dies with its supervisor, but a compiler's processes would not. So a shell waits for the
// end of a pipe that only the worker holds, and then kills the process group that the worker leads.
typedef struct {
    pid_t shell; // 0 if there is none
    int lifeline;
} watcher;

static watcher start_watcher(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (watcher){.lifeline = -1};
    watcher started = {.lifeline = ends[1]};
    vet_scoped char *script = vet_format("read -r line; kill -s KILL -- -%d", getpid());
    char *const arguments[] = {"sh", "-c", script, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    if (posix_spawn(&started.shell, "/bin/sh", &actions, NULL, arguments, (char *[]){NULL}) != 0)
        started.shell = 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    return started;
}

static void stop_watcher(watcher started) {
    if (started.shell) {
        kill(started.shell, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(started.shell, NULL, 0));
    }
    if (started.lifeline >= 0)
        close(started.lifeline);
}

static bool run_command(const char *command, const vet_names *arguments, vet_text *output,
                        vet_error *error) {
    char *words = vet_format("%s", command);
    vet_names all = {0};
    char *rest = NULL;
    for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        VET_APPEND(all, word);
    VET_EACH (argument, *arguments)
        VET_APPEND(all, *argument);
    VET_APPEND(all, NULL);
    watcher watching = start_watcher();
    bool ok = vet_process_run(all.items, output, error);
    stop_watcher(watching);
    free(all.items);
    free(words);
    return ok;
}

static bool run_compiler(const vet_compiler *compiler, const vet_names *arguments, vet_text *output,
                         vet_error *error) {
    const char *chosen = getenv(compiler->variable);
    if (chosen && chosen[strspn(chosen, " \t")])
        return run_command(chosen, arguments, output, error);
    for (const char *const *usual = compiler->usual; *usual; usual++) {
        if (run_command(*usual, arguments, output, error))
            return true;
        if (error->kind != VET_ERROR_UNAVAILABLE)
            return false;
    }
    return vet_unavailable(error, "%s", compiler->missing);
}

bool vet_compiler_describe(const vet_compiler *compiler, vet_text *text, vet_error *error) {
    const char *flag = "--version";
    return run_compiler(compiler, &(vet_names){&flag, 1}, text, error);
}

// A copy that cannot be made only costs time later.
static void keep(const char *module, const char *kept) {
    vet_error ignored;
    size_t bytes = 0;
    vet_scoped char *content = vet_file_read(module, MOST_KEPT_BYTES, &bytes, &ignored);
    if (content && vet_folder_make_parent(kept, &ignored))
        vet_file_replace(kept, content, bytes, &ignored);
}

static void *open_module(const char *path, vet_error *error) {
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const char *cause = handle ? NULL : dlerror();
    if (cause)
        vet_fail(error, "dlopen: %s%s", cause,
                 strstr(cause, "failed to map") ? "; TMPDIR must allow programs to run" : "");
    return handle;
}

void *vet_module_load(const vet_compiler *compiler, const char *source, const vet_names *flags,
                      const char *kept, vet_error *error) {
    void *handle = kept ? open_module(kept, &(vet_error){0}) : NULL;
    if (handle)
        return handle;
    vet_scoped char *folder = vet_folder_make_temporary(error);
    if (!folder)
        return NULL;
    vet_scoped char *input = vet_format("%s/kernel.cpp", folder);
    vet_scoped char *module = vet_format("%s/kernel.so", folder);
    vet_scoped vet_names arguments = {0};
    VET_EACH (flag, *flags)
        VET_APPEND(arguments, *flag);
    VET_APPEND(arguments, input);
    VET_APPEND(arguments, "-o");
    VET_APPEND(arguments, module);

    vet_scoped vet_text log = {0};
    if (vet_file_write(input, source, strlen(source), error) &&
        run_compiler(compiler, &arguments, &log, error)) {
        if (kept)
            keep(module, kept);
        handle = open_module(module, error);
    }
    vet_folder_remove(folder);
    return handle;
}
