// What the rest of gpuvet knows of the webgpu backend, whether or not it is built.
#include "backend.h"
#include "config.h"
#include "vulkan/loader.h"

#if VET_HAVE_WEBGPU
#include "api.h"
#endif

static const vet_dialect dialect = {
    .extension = "comp",
    .macro = "VET_WEBGPU",
    .prelude = "shaders/prelude.glsl",
    .glsl = true,
    .version = "#version 450",
    .push_constants = true,
    .plain_buffers = true,
    .separate_samplers = true,
};

static const vet_remedy remedies[] = {
    {"finds no Vulkan device", "install your GPU's Vulkan driver, or mesa-vulkan-drivers"},
    {"", "to test WebGPU, install wgpu-native 27, from conda-forge or its project's releases, and "
         "set GPUVET_WGPU to the path of its libwgpu_native.so"},
    {0},
};

static const vet_drivers drivers = {.manifests = VET_VULKAN_MANIFESTS, .remedies = remedies};

const vet_backend vet_backend_webgpu = {
    .name = "webgpu",
    .dialect = &dialect,
    .spec = VET_WGSL,
    .colour = 0x332288,
    .cache_variables = vet_vulkan_cache_variables,
    .steering_variables = VET_VULKAN_VARIABLES " GPUVET_WGPU",
    .drivers = &drivers,
#if VET_HAVE_WEBGPU
    .enumerate = vet_webgpu_enumerate,
    .open = vet_webgpu_open,
    .close = vet_webgpu_close,
    .is_lost = vet_webgpu_is_lost,
    .memory_create = vet_webgpu_memory_create,
    .memory_map = vet_webgpu_memory_map,
    .memory_destroy = vet_webgpu_memory_destroy,
    .program_create = vet_webgpu_program_create,
    .program_destroy = vet_webgpu_program_destroy,
    .batch_record = vet_webgpu_batch_record,
    .batch_forget = vet_webgpu_batch_forget,
    .batch_prepare = vet_webgpu_batch_prepare,
    .batch_submit = vet_webgpu_batch_submit,
#else
    .enumerate = vet_enumerate_left_out,
#endif
};
