// How Vulkan's drivers are found and steered, for every backend that runs on them.
#pragma once

#include "backend.h"

// Older loaders read only the second variable.
#define VET_VULKAN_MANIFESTS                                                                       \
    {                                                                                              \
        .suffix = ".json",                                                                         \
        .usual_folders = "/etc/xdg/vulkan/icd.d:/etc/vulkan/icd.d:"                                \
                         "/usr/local/share/vulkan/icd.d:/usr/share/vulkan/icd.d",                  \
        .file_variables = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"},                                 \
    }

#define VET_VULKAN_VARIABLES                                                                       \
    VET_MESA_VARIABLES                                                                             \
    "VK_DRIVER_FILES VK_ADD_DRIVER_FILES VK_ICD_FILENAMES VK_INSTANCE_LAYERS VK_LOADER_* "         \
    "VK_LAYER_* RADV_* ANV_* NVK_* LVP_* TU_DEBUG AMD_VULKAN_ICD __NV_PRIME_*"

extern const vet_variable vet_vulkan_cache_variables[];
