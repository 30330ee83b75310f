// Starts the browser with each renderer, and describes the one that it really draws with.
#include "api.h"

// A renderer reads "ANGLE (VENDOR, MODEL, API)". By its vendor a target finds its card.
static void set_vendor(vet_target *target) {
    static const struct {
        const char *name;
        unsigned id;
    } vendors[] = {{"NVIDIA", VET_PCI_NVIDIA}, {"AMD", VET_PCI_AMD}, {"Intel", VET_PCI_INTEL}};
    for (size_t i = 0; i < VET_COUNT(vendors) && !target->vendor_id; i++)
        if (strstr(target->model, vendors[i].name))
            target->vendor_id = vendors[i].id;
}

// The browser is part of the driver's version, since its ANGLE rewrites every shader.
static bool set_driver(vet_target *target, webgl_browser *browser, vet_error *error) {
    json_auto_t *version = vet_webgl_browser_ask(browser, "Browser.getVersion", error);
    json_auto_t *system =
        version ? vet_webgl_browser_ask(browser, "SystemInfo.getInfo", error) : NULL;
    const json_t *driver = NULL; // only the device that is in use has a version
    VET_JSON_EACH (device, json_object_get(json_object_get(system, "gpu"), "devices"))
        if (!driver && *vet_json_text(device, "driverVersion"))
            driver = device;
    const char *software = vet_software_renderer(target->model);
    VET_SET(target->driver_name, "%s", software ? software : vet_json_text(driver, "driverVendor"));
    vet_target_set_driver(target, target->driver_name);
    VET_SET(target->driver_version, "%s, %s", vet_json_text(driver, "driverVersion"),
            vet_json_text(version, "product"));
    return system;
}

static bool describe(vet_target *target, vet_context *context, vet_error *error) {
    const json_t *facts = context->facts;
    VET_SET(target->model, "%s", vet_json_text(facts, "renderer"));
    VET_SET(target->api_version, "3.0 (WebGL 2)"); // that of OpenGL ES comes first, for `conform`
    target->caps = (vet_caps){
        .can = VET_CAN_IMAGES | (vet_json_flag(facts, "timer") ? VET_CAN_TIME : 0) |
               (vet_json_flag(facts, "filtersFloats") ? VET_CAN_FILTER_F32 : 0),
        .limits.texture_size = (uint64_t)vet_json_real(facts, "textureSize"),
        .limits.image_size = (uint64_t)vet_json_real(facts, "textureSize"),
        .limits.bindings = (uint64_t)vet_json_real(facts, "bindings"),
        .limits.outputs = (uint64_t)vet_json_real(facts, "outputs"),
        .gpu = !vet_software_renderer(target->model),
    };
    if (target->caps.gpu)
        set_vendor(target);
    return set_driver(target, context->browser, error);
}

// SwiftShader is asked for first, so that a browser which falls back on it adds no second target.
void vet_webgl_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    for (unsigned renderer = WEBGL_RENDERERS; renderer-- > 0;) {
        vet_context *context = vet_webgl_open(self, &(vet_context_desc){renderer}, why_none);
        vet_target target = {.index = renderer};
        bool is_new = context && describe(&target, context, why_none);
        VET_EACH (known, *targets)
            is_new &= !vet_same(known->model, target.model);
        if (is_new)
            VET_APPEND(*targets, target);
        vet_webgl_close(context);
    }
}

void vet_webgl_explain_unlisted(vet_error *why_none) {
    vet_scoped char *path = vet_webgl_browser_find(why_none);
    if (path)
        vet_unavailable(why_none, "%s is started only when webgl is asked for", path);
}
