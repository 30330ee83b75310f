// A context is a browser of its own, with the page's script in it.
#include "api.h"

#include "base/embedded.h"

json_t *vet_webgl_call(vet_context *context, const char *method, json_t *argument,
                       vet_error *error) {
    if (context->lost) {
        json_decref(argument);
        vet_fail(error, "the WebGL context is lost");
        return NULL;
    }
    json_t *value = vet_webgl_browser_call(context->browser, method, argument, error);
    if (!value)
        context->lost =
            vet_starts_with(error->text, "the browser ") || strstr(error->text, "context is lost");
    return value;
}

json_int_t vet_webgl_create(vet_context *context, const char *method, json_t *argument,
                            vet_error *error) {
    json_auto_t *id = vet_webgl_call(context, method, argument, error);
    return json_integer_value(id);
}

void vet_webgl_destroy(vet_context *context, json_int_t id) {
    vet_error ignored;
    if (id)
        json_decref(vet_webgl_call(context, "destroy", json_integer(id), &ignored));
}

bool vet_webgl_is_lost(const vet_context *context) {
    return context->lost;
}

// A browser that cannot use a driver takes another without a word.
static bool is_expected(const vet_context *context, const char *model, vet_error *error) {
    vet_target found = {0};
    VET_SET(found.model, "%s", vet_json_text(context->facts, "renderer"));
    return !model || vet_same(found.model, model) ||
           vet_fail(error, "the browser now draws with %s, and not with %s", found.model, model);
}

vet_context *vet_webgl_open(const vet_backend *self, const vet_context_desc *desc,
                            vet_error *error) {
    vet_context *context = vet_alloc(1, sizeof *context);
    context->browser =
        vet_webgl_browser_start(desc->index, vet_embedded("backends/webgl/page.js"), error);
    if (context->browser)
        context->facts = vet_webgl_call(context, "describe", NULL, error);
    if (context->facts && is_expected(context, desc->model, error))
        return context;
    vet_webgl_close(context);
    return NULL;
}

void vet_webgl_close(vet_context *context) {
    if (!context)
        return;
    vet_webgl_browser_end(context->browser);
    json_decref(context->facts);
    free(context);
}
