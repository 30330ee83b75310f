// What the rest of gpuvet knows of the webgl backend.
#include "api.h"

// Its sources are those of gles-fragment, to the letter.
static const vet_dialect dialect = {
    .extension = "frag",
    .macro = "VET_GLES",
    .prelude = "shaders/prelude.glsl",
    .glsl = true,
    .es = true,
    .fragment = true,
};

// The browser's own cache is in a profile that is new each time.
static const vet_variable cache_variables[] = {
    {"MESA_SHADER_CACHE_DISABLE", "true"},
    {"__GL_SHADER_DISK_CACHE", "0"},
    {0},
};

static const vet_remedy remedies[] = {
    {"only when webgl is asked for", "`gpuvet devices --backend webgl` lists its targets"},
    {"sandbox", "allow user namespaces, which the browser's sandbox needs"},
    {"", "to test WebGL, install chromium, or set GPUVET_BROWSER to a browser that is built on it"},
    {0},
};

static const vet_drivers drivers = {.remedies = remedies};

const vet_backend vet_backend_webgl = {
    .name = "webgl",
    .dialect = &dialect,
    .spec = VET_GLSL,
    .es = true,
    .on_request = true,
    .colour = 0x999933,
    .cache_variables = cache_variables,
    .steering_variables = VET_MESA_VARIABLES "GPUVET_BROWSER LIBGL_* __EGL_* __GL_* __NV_PRIME_*",
    .drivers = &drivers,
    .enumerate = vet_webgl_enumerate,
    .explain_unlisted = vet_webgl_explain_unlisted,
    .open = vet_webgl_open,
    .close = vet_webgl_close,
    .is_lost = vet_webgl_is_lost,
    .memory_create = vet_webgl_memory_create,
    .memory_map = vet_webgl_memory_map,
    .memory_destroy = vet_webgl_memory_destroy,
    .program_create = vet_webgl_program_create,
    .program_destroy = vet_webgl_program_destroy,
    .batch_submit = vet_webgl_batch_submit,
};
