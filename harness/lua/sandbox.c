// Lua's libraries less what reaches outside, an allocator with a limit, and the alarm.
#include "lua/sandbox.h"

#include <lualib.h>
#include <math.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define CHUNK "script"

// Without pcall, coroutines and finalizers nothing can catch or outlive a limit.
static const char withheld[] = "collectgarbage coroutine debug dofile io load loadfile os package "
                               "pcall require warn xpcall";

// Each process has to see the same case, and Lua's own order of keys differs between them.
static const char amendments[] =
    "local next, rawget, type, sort, set = next, rawget, type, table.sort, setmetatable\n"
    "local function before(a, b)\n"
    "  if type(a) ~= type(b) then return type(a) < type(b) end\n"
    "  return (type(a) == 'string' or type(a) == 'number') and a < b\n"
    "end\n"
    "function pairs(t)\n"
    "  if type(t) ~= 'table' then error('pairs takes a table, not ' .. type(t), 2) end\n"
    "  local keys, i = {}, 0\n"
    "  for key in next, t do keys[#keys + 1] = key end\n"
    "  sort(keys, before)\n"
    "  return function()\n"
    "    repeat i = i + 1 until keys[i] == nil or rawget(t, keys[i]) ~= nil\n"
    "    return keys[i], rawget(t, keys[i])\n"
    "  end\n"
    "end\n"
    "function setmetatable(t, meta)\n"
    "  if meta and rawget(meta, '__gc') ~= nil then error('a script has no __gc', 2) end\n"
    "  return set(t, meta)\n"
    "end\n"
    "math.randomseed(...)\n"
    "math.randomseed, string.dump = nil\n";

static void *allocate(void *user, void *block, size_t old_bytes, size_t bytes) {
    vet_sandbox *sandbox = user;
    size_t others = sandbox->used_bytes - (block ? old_bytes : 0);
    void *moved = NULL;
    if (bytes == 0)
        free(block);
    else if (bytes <= VET_SANDBOX_BYTES - others)
        moved = realloc(block, bytes);
    if (bytes > 0 && !moved)
        return NULL;
    sandbox->used_bytes = others + bytes;
    return moved;
}

int vet_sandbox_line(lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "Sl", &frame) && vet_same(frame.source, "=" CHUNK))
            return frame.currentline;
    return vet_sandbox_of(lua)->line;
}

_Noreturn void vet_raise(lua_State *lua, const char *format, ...) {
    vet_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.text, sizeof error.text, format, arguments);
    va_end(arguments);
    lua_pushstring(lua, error.text);
    lua_error(lua);
    abort();
}

// What other tools call a thing. The nearest spelling would mislead: rmse is not what rtol means.
static const struct {
    const char *others, *ours;
} synonyms[] = {
    {"dispatch launch kernel", "pass"},
    {"uniforms arguments args", "values"},
    {"input inputs", "read"},
    {"output outputs", "write"},
    {"workgroup workgroup_size local_size block", "group"},
    {"global_size", "over"},
    {"rtol", "relative"},
    {"atol", "absolute"},
};

_Noreturn void vet_raise_unknown(lua_State *lua, const char *kind, const char *given,
                                 vet_names *valid) {
    for (size_t i = 0; i < VET_COUNT(synonyms); i++) {
        if (vet_has_word(synonyms[i].others, given) && vet_names_have(valid, synonyms[i].ours)) {
            free(valid->items);
            vet_raise(lua, "unknown %s '%s'; write '%s'", kind, given, synonyms[i].ours);
        }
    }
    vet_error error;
    vet_error_set_unknown(&error, kind, given, valid);
    vet_raise(lua, "%s", error.text);
}

static int read_unknown_global(lua_State *lua) {
    const char *name = luaL_tolstring(lua, 2, NULL);
    if (vet_has_word(withheld, name))
        vet_raise(lua,
                  "a script has no %s, as it may reach no process and no undeclared file; data "
                  "comes in as a buffer's fill, and goes out through save",
                  name);
    vet_names names = {0};
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            VET_APPEND(names, lua_tostring(lua, -2));
    vet_raise_unknown(lua, "name", name, &names);
}

// Stdout is for results.
static int print(lua_State *lua) {
    for (int i = 1, count = lua_gettop(lua); i <= count; i++, lua_pop(lua, 1))
        fprintf(stderr, "%s%s", i > 1 ? "\t" : "", luaL_tolstring(lua, i, NULL));
    fputc('\n', stderr);
    return 0;
}

static int open_libraries(lua_State *lua) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base}, {"math", luaopen_math}, {"string", luaopen_string},
        {"table", luaopen_table},  {"utf8", luaopen_utf8},
    };
    const uint64_t *seed = lua_touserdata(lua, 1);
    for (size_t i = 0; i < VET_COUNT(libraries); i++)
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    char names[sizeof withheld];
    VET_SET(names, "%s", withheld);
    VET_EACH_PART (name, names, " ") {
        lua_pushnil(lua);
        lua_setglobal(lua, name);
    }
    lua_register(lua, "print", print);
    if (luaL_loadbufferx(lua, amendments, strlen(amendments), "=gpuvet", "t") != LUA_OK)
        return lua_error(lua);
    lua_pushinteger(lua, (lua_Integer)*seed);
    lua_call(lua, 1, 0);
    lua_pushglobaltable(lua);
    lua_newtable(lua);
    lua_pushcfunction(lua, read_unknown_global);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    return 0;
}

bool vet_sandbox_open(vet_sandbox *sandbox, uint64_t seed, vet_error *error) {
    sandbox->state = lua_newstate(allocate, sandbox);
    if (!sandbox->state)
        return vet_unavailable(error, "%s: there is no memory for Lua", sandbox->path);
    *(vet_sandbox **)lua_getextraspace(sandbox->state) = sandbox;
    return vet_sandbox_call(sandbox, open_libraries, &seed, 60, "Lua does not start", error);
}

void vet_sandbox_close(vet_sandbox *sandbox) {
    if (sandbox->state)
        lua_close(sandbox->state);
}

void vet_sandbox_run_text(lua_State *lua, const char *text) {
    // As the interpreter does, it skips a first line such as #!/usr/bin/env.
    if (*text == '#')
        text += strcspn(text, "\n");
    if (luaL_loadbufferx(lua, text, strlen(text), "=" CHUNK, "t") != LUA_OK)
        lua_error(lua);
    lua_call(lua, 0, 0);
}

static void stop(lua_State *lua, lua_Debug *frame) {
    vet_raise(lua, "%s", vet_sandbox_of(lua)->overdue);
}

// A hook does not reach into Lua's library, where one pattern can take years. So a second alarm
// ends the process.
static void on_alarm(int number, siginfo_t *signal_info, void *context) {
    vet_sandbox *sandbox = signal_info->si_value.sival_ptr;
    if (signal_info->si_code != SI_TIMER)
        return;
    if (sandbox->alarms++ == 0) {
        lua_sethook(sandbox->running, stop, LUA_MASKCOUNT | LUA_MASKCALL, 1);
        return;
    }
    const char *parts[] = {"gpuvet: ", sandbox->path, ": ", sandbox->overdue, "\n"};
    for (size_t i = 0; i < VET_COUNT(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(2);
}

static bool set_alarm(vet_sandbox *sandbox, double limit_s, timer_t *timer) {
    struct sigaction action = {.sa_sigaction = on_alarm, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SIGVTALRM,
                             .sigev_value.sival_ptr = sandbox};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    struct itimerspec when = {{1}, {(time_t)limit_s, (long)(1e9 * (limit_s - floor(limit_s)))}};
    if (sigaction(SIGVTALRM, &action, NULL) != 0 ||
        timer_create(CLOCK_THREAD_CPUTIME_ID, &event, timer) != 0)
        return false;
    timer_settime(*timer, 0, &when, NULL);
    return true;
}

// A thread that failed keeps its stack, which has the line even if memory ran out.
static void explain(const vet_sandbox *sandbox, lua_State *thread, int status, vet_error *error) {
    int line = vet_sandbox_line(thread);
    const char *text = lua_type(thread, -1) == LUA_TSTRING ? lua_tostring(thread, -1)
                                                           : "error was called without a text";
    if (vet_starts_with(text, CHUNK ":")) {
        char *end;
        line = (int)strtol(text + strlen(CHUNK ":"), &end, 10);
        text = end + strspn(end, ": ");
    }
    if (status == LUA_ERRMEM)
        vet_fail(error, "Lua needs more than its %d MiB of memory; keep large data in buffers",
                 VET_SANDBOX_BYTES >> 20);
    else
        vet_fail(error, "%s", text);
    if (line > 0)
        vet_error_prefix(error, "%s:%d", sandbox->path, line);
    else
        vet_error_prefix(error, "%s", sandbox->path);
    error->kind = VET_ERROR_SCRIPT;
}

static int make_thread(lua_State *lua) {
    lua_newthread(lua);
    return 1;
}

bool vet_sandbox_call(vet_sandbox *sandbox, lua_CFunction body, void *argument, double limit_s,
                      const char *overdue, vet_error *error) {
    lua_State *thread = sandbox->state;
    lua_settop(sandbox->state, 0);
    lua_pushcfunction(sandbox->state, make_thread);
    int status = lua_pcall(sandbox->state, 0, 1, 0);
    if (status == LUA_OK) {
        sandbox->running = thread = lua_tothread(sandbox->state, 1);
        sandbox->overdue = overdue;
        sandbox->alarms = 0;
        timer_t timer;
        if (!set_alarm(sandbox, limit_s, &timer))
            return vet_unavailable(error, "%s: there is no timer to limit it by", sandbox->path);
        lua_pushcfunction(thread, body);
        lua_pushlightuserdata(thread, argument);
        int results;
        status = lua_resume(thread, NULL, 1, &results);
        timer_delete(timer);
    }
    if (status != LUA_OK)
        explain(sandbox, thread, status, error);
    return status == LUA_OK;
}
