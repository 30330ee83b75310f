// Finds and starts the browser, and exchanges its messages, each of which is JSON and a NUL.
#include "browser.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const flags[] = {
    "--headless",
    "--remote-debugging-pipe",
    "--user-data-dir=profile",
    "--no-first-run",
    "--no-startup-window",
    "--disable-extensions",
    "--password-store=basic",
    // These would start renderers that draw the window's own controls.
    ("--disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
     "PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
    // It asks for nothing from the network, and no name or address resolves.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    // The supervisor has the timeouts.
    "--disable-gpu-watchdog",
};

static const char *const renderer_flags[WEBGL_RENDERERS][3] = {
    [WEBGL_SYSTEM_DRIVER] = {"--use-angle=gl-egl", "--enable-gpu", "--ignore-gpu-blocklist"},
    [WEBGL_SWIFTSHADER] = {"--use-angle=swiftshader", "--enable-unsafe-swiftshader"},
};

// It needs neither a display nor the desktop's services.
static char *const environment[] = {
    "EGL_PLATFORM=surfaceless",
    "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:", NULL};

static char *if_program(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, X_OK) != 0)
        return NULL;
    vet_scoped char *here = *path == '/' ? NULL : getcwd(NULL, 0);
    return here ? vet_format("%s/%s", here, path) : vet_format("%s", path);
}

static char *find_program(const char *name) {
    if (strchr(name, '/'))
        return if_program(name);
    const char *search = getenv("PATH");
    vet_scoped char *folders = vet_format("%s", search ? search : "");
    VET_EACH_PART (folder, folders, ":") {
        vet_scoped char *path = vet_format("%s/%s", folder, name);
        char *found = if_program(path);
        if (found)
            return found;
    }
    return NULL;
}

char *vet_webgl_browser_find(vet_error *error) {
    static const char *const names[] = {"chromium", "chromium-browser", "google-chrome"};
    const char *chosen = getenv("GPUVET_BROWSER");
    char *found = NULL;
    if (chosen && *chosen) {
        found = find_program(chosen);
        if (!found)
            vet_unavailable(error, "GPUVET_BROWSER names %s, which is no program", chosen);
        return found;
    }
    for (size_t i = 0; i < VET_COUNT(names) && !found; i++)
        found = find_program(names[i]);
    if (!found)
        vet_unavailable(error, "Chromium is not installed");
    return found;
}

// Fails with the browser's last words, but for its complaints about the buses that it is denied.
static bool fail_with_log(const webgl_browser *browser, const char *what, vet_error *error) {
    char tail[2000] = "";
    off_t start = lseek(browser->log, 0, SEEK_END) - (off_t)sizeof tail + 1;
    vet_scoped vet_text said = {0};
    if (pread(browser->log, tail, sizeof tail - 1, VET_MAX(start, 0)) > 0)
        VET_EACH_PART (line, tail, "\n")
            if (*line && !strstr(line, "dbus/") && (line != tail || start <= 0))
                vet_text_add(&said, "\n%s", line);
    return vet_fail(error, "the browser %s %s%s", browser->path, what, said.data ? said.data : "");
}

static bool send_message(const webgl_browser *browser, const json_t *message) {
    vet_scoped char *text = json_dumps(message, JSON_COMPACT);
    size_t bytes = strlen(text) + 1;
    for (size_t done = 0; done < bytes;) {
        ssize_t count = TEMP_FAILURE_RETRY(
            send(fileno(browser->channel), text + done, bytes - done, MSG_NOSIGNAL));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

// Events are passed over, but for a crash of the page, after which no reply would come.
static json_t *receive_reply(webgl_browser *browser, vet_error *error) {
    vet_scoped char *text = NULL;
    size_t capacity = 0;
    while (getdelim(&text, &capacity, '\0', browser->channel) > 0) {
        json_auto_t *message = json_loads(text, 0, NULL);
        if (json_integer_value(json_object_get(message, "id")) == browser->last_id)
            return json_incref(message);
        if (!message || vet_json_is(message, "method", "Inspector.targetCrashed")) {
            fail_with_log(browser, message ? "lost its page" : "does not speak DevTools", error);
            return NULL;
        }
    }
    fail_with_log(browser, "ended before it answered", error);
    return NULL;
}

// It takes over `parameters`. Without a session, the command is for the browser itself.
static json_t *exchange(webgl_browser *browser, const char *session, const char *command,
                        json_t *parameters, vet_error *error) {
    json_auto_t *message = json_pack("{s:I, s:s, s:o*, s:s*}", "id", ++browser->last_id, "method",
                                     command, "params", parameters, "sessionId", session);
    if (!send_message(browser, message)) {
        fail_with_log(browser, "ended before it answered", error);
        return NULL;
    }
    json_auto_t *reply = receive_reply(browser, error);
    json_t *result = json_object_get(reply, "result");
    if (reply && !result)
        vet_fail(error, "the browser %s refused %s: %s", browser->path, command,
                 vet_json_text(json_object_get(reply, "error"), "message"));
    return json_incref(result);
}

json_t *vet_webgl_browser_ask(webgl_browser *browser, const char *command, vet_error *error) {
    return exchange(browser, NULL, command, NULL, error);
}

// The protocol's description of a script's value, or NULL. The page throws plain texts.
static json_t *run_script(webgl_browser *browser, const char *command, json_t *parameters,
                          vet_error *error) {
    json_auto_t *result = exchange(browser, browser->session, command, parameters, error);
    const json_t *thrown =
        json_object_get(json_object_get(result, "exceptionDetails"), "exception");
    if (thrown) {
        const char *key = vet_json_is(thrown, "type", "string") ? "value" : "description";
        vet_fail(error, "%s", vet_json_text(thrown, key));
        return NULL;
    }
    json_t *value = json_object_get(result, "result");
    if (result && !value)
        vet_fail(error, "the browser %s gave no value for %s", browser->path, command);
    return json_incref(value);
}

json_t *vet_webgl_browser_call(webgl_browser *browser, const char *method, json_t *argument,
                               vet_error *error) {
    json_t *parameters =
        json_pack("{s:s, s:s, s:[{s:s}, {s:o?}], s:b, s:b}", "objectId", browser->object,
                  "functionDeclaration",
                  "function (name, argument) { return this[name](argument); }", "arguments",
                  "value", method, "value", argument, "awaitPromise", true, "returnByValue", true);
    json_auto_t *described = run_script(browser, "Runtime.callFunctionOn", parameters, error);
    if (!described)
        return NULL;
    json_t *value = json_object_get(described, "value");
    return value ? json_incref(value) : json_null();
}

static bool launch(webgl_browser *browser, webgl_renderer renderer, vet_error *error) {
    vet_scoped vet_names arguments = {0};
    VET_APPEND(arguments, browser->path);
    for (size_t i = 0; i < VET_COUNT(flags); i++)
        VET_APPEND(arguments, flags[i]);
    for (size_t i = 0; i < VET_COUNT(renderer_flags[0]) && renderer_flags[renderer][i]; i++)
        VET_APPEND(arguments, renderer_flags[renderer][i]);
    // Chromium does not start as root otherwise.
    if (geteuid() == 0)
        VET_APPEND(arguments, "--no-sandbox");
    VET_APPEND(arguments, NULL);

    int ends[2];
    browser->log = memfd_create("browser-log", MFD_CLOEXEC);
    if (browser->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return vet_fail(error, "cannot start the browser: %s", strerror(errno));
    browser->channel = fdopen(ends[0], "r");
    webgl_kept kept = {arguments.items, environment, ends[1], browser->log};
    bool ok = vet_webgl_keeper_start(&browser->keeper, &kept, error);
    close(ends[1]);
    return ok;
}

static bool open_page(webgl_browser *browser, const char *script, vet_error *error) {
    json_auto_t *page = exchange(browser, NULL, "Target.createTarget",
                                 json_pack("{s:s}", "url", "about:blank"), error);
    if (!page)
        return false;
    json_auto_t *attached = exchange(
        browser, NULL, "Target.attachToTarget",
        json_pack("{s:s, s:b}", "targetId", vet_json_text(page, "targetId"), "flatten", true),
        error);
    if (!attached)
        return false;
    browser->session = vet_format("%s", vet_json_text(attached, "sessionId"));
    json_auto_t *value =
        run_script(browser, "Runtime.evaluate", json_pack("{s:s}", "expression", script), error);
    browser->object = vet_format("%s", vet_json_text(value, "objectId"));
    return value;
}

webgl_browser *vet_webgl_browser_start(webgl_renderer renderer, const char *script,
                                       vet_error *error) {
    webgl_browser *browser = vet_alloc(1, sizeof *browser);
    *browser = (webgl_browser){vet_webgl_browser_find(error), .log = -1};
    if (browser->path && launch(browser, renderer, error) && open_page(browser, script, error))
        return browser;
    vet_webgl_browser_end(browser);
    return NULL;
}

void vet_webgl_browser_end(webgl_browser *browser) {
    if (!browser)
        return;
    vet_webgl_keeper_end(&browser->keeper);
    if (browser->channel)
        fclose(browser->channel);
    if (browser->log >= 0)
        close(browser->log);
    free(browser->path);
    free(browser->session);
    free(browser->object);
    free(browser);
}
