// What the rest of gpuvet knows of the vulkan backend, whether or not it is built.
#include "backend.h"
#include "config.h"
#include "loader.h"

#if VET_HAVE_VULKAN
#include "api.h"
#endif

static const vet_dialect dialect = {
    .extension = "comp",
    .macro = "VET_VULKAN",
    .prelude = "shaders/prelude.glsl",
    .glsl = true,
    .version = "#version 450\n#extension GL_EXT_control_flow_attributes : require",
    .push_constants = true,
};

const vet_variable vet_vulkan_cache_variables[] = {
    {"MESA_SHADER_CACHE_DISABLE", "true"},
    {"__GL_SHADER_DISK_CACHE", "0"},
    {0},
};

static const vet_known_driver known[] = {
    {"nvidia", "libGLX_nvidia.so.0",
     "find the driver's nvidia_icd.json and set VK_DRIVER_FILES to its path; in a container, ask "
     "for the `graphics` driver capability"},
    {0},
};

static const vet_remedy remedies[] = {{"libvulkan", "install libvulkan1"}, {0}};

static const vet_vendor_packages vendor_packages[] = {VET_NVIDIA_PACKAGES, {0}};

static const vet_drivers drivers = {
    .manifests = VET_VULKAN_MANIFESTS,
    .known = known,
    .remedies = remedies,
    .vendor_packages = vendor_packages,
    .packages = "mesa-vulkan-drivers",
    .install_first = true,
};

const vet_backend vet_backend_vulkan = {
    .name = "vulkan",
    .dialect = &dialect,
    .spec = VET_VULKAN,
    .colour = 0xd55e00,
    .cache_variables = vet_vulkan_cache_variables,
    .steering_variables = VET_VULKAN_VARIABLES " GPUVET_GLSLANG",
    .drivers = &drivers,
    .intermediate = {.name = "spirv", .extension = "spv", .binary = true},
#if VET_HAVE_VULKAN
    .reproducer = &vet_vulkan_reproducer,
    .enumerate = vet_vulkan_enumerate,
    .open = vet_vulkan_open,
    .close = vet_vulkan_close,
    .memory_create = vet_vulkan_memory_create,
    .memory_map = vet_vulkan_memory_map,
    .memory_destroy = vet_vulkan_memory_destroy,
    .program_create = vet_vulkan_program_create,
    .program_destroy = vet_vulkan_program_destroy,
    .program_translate = vet_vulkan_translate,
    .batch_record = vet_vulkan_batch_record,
    .batch_forget = vet_vulkan_batch_forget,
    .batch_submit = vet_vulkan_batch_submit,
#else
    .enumerate = vet_enumerate_left_out,
#endif
};
