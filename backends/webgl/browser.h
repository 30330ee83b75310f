// A headless Chromium with one blank page, driven by the DevTools protocol over inherited
// descriptors.
#pragma once

#include "base/json.h"
#include "keeper.h"

#include <stdio.h>

// What the browser is asked to draw with. It may still choose something else.
typedef enum { WEBGL_SYSTEM_DRIVER, WEBGL_SWIFTSHADER, WEBGL_RENDERERS } webgl_renderer;

typedef struct {
    char *path;
    webgl_keeper keeper;
    FILE *channel; // only read through this
    int log;       // the browser's output
    json_int_t last_id;
    char *session; // the page's
    char *object;  // what the page's script gave
} webgl_browser;

// The absolute path of the browser that would be started, which the caller frees; or NULL.
char *vet_webgl_browser_find(vet_error *error);

// Starts it, and runs a script in its page.
webgl_browser *vet_webgl_browser_start(webgl_renderer renderer, const char *script,
                                       vet_error *error);
void vet_webgl_browser_end(webgl_browser *browser);

// The result of a command of the protocol for the browser itself, or NULL.
json_t *vet_webgl_browser_ask(webgl_browser *browser, const char *command, vet_error *error);

// Calls a method of the script's value with one argument, which it takes over. Gives what that
// returns, as null if nothing; or NULL.
json_t *vet_webgl_browser_call(webgl_browser *browser, const char *method, json_t *argument,
                               vet_error *error);
