// Creates the device with the features that kernels may use, and notes which SPIR-V they allow.
#include "api.h"

#include <spirv_cross_c.h>

typedef struct {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDevice16BitStorageFeatures storage16;
    VkPhysicalDevice8BitStorageFeatures storage8;
    VkPhysicalDeviceShaderFloat16Int8Features narrow;
    VkPhysicalDeviceShaderAtomicInt64Features atomic64;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    const char *extensions[8];
    uint32_t extension_count;
} device_features;

static void add(device_features *features, VkPhysicalDevice device, const char *extension,
                void *part, VkStructureType type) {
    if (extension && !vet_vulkan_device_has(device, extension))
        return;
    if (extension)
        features->extensions[features->extension_count++] = extension;
    if (part) {
        *(VkBaseOutStructure *)part = (VkBaseOutStructure){type, features->core.pNext};
        features->core.pNext = part;
    }
}

static void choose_features(device_features *features, VkPhysicalDevice device) {
    *features = (device_features){{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2}};
    add(features, device, "VK_KHR_portability_subset", NULL, 0); // a must wherever it is offered
    add(features, device, NULL, &features->storage16,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES);
    add(features, device, VK_KHR_8BIT_STORAGE_EXTENSION_NAME, &features->storage8,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES);
    add(features, device, VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, &features->narrow,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
    add(features, device, VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME, &features->atomic64,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES);
    add(features, device, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, &features->atomic_float,
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
    vet_vk.vkGetPhysicalDeviceFeatures2(device, &features->core);
    // Not all that are offered: robust buffer access costs time.
    VkPhysicalDeviceFeatures offered = features->core.features;
    features->core.features = (VkPhysicalDeviceFeatures){
        .shaderFloat64 = offered.shaderFloat64,
        .shaderInt64 = offered.shaderInt64,
        .shaderInt16 = offered.shaderInt16,
        .shaderStorageImageWriteWithoutFormat = offered.shaderStorageImageWriteWithoutFormat,
    };
}

static void list_capabilities(vet_context *context, const device_features *features,
                              VkSubgroupFeatureFlags subgroups) {
    const VkPhysicalDeviceFeatures *core = &features->core.features;
    const struct {
        SpvCapability capability;
        VkBool32 enabled;
    } all[] = {
        {SpvCapabilityMatrix, VK_TRUE},
        {SpvCapabilityShader, VK_TRUE},
        {SpvCapabilityImageQuery, VK_TRUE},
        {SpvCapabilityStorageImageExtendedFormats, VK_TRUE},
        {SpvCapabilityFloat64, core->shaderFloat64},
        {SpvCapabilityInt64, core->shaderInt64},
        {SpvCapabilityInt16, core->shaderInt16},
        {SpvCapabilityStorageImageWriteWithoutFormat, core->shaderStorageImageWriteWithoutFormat},
        {SpvCapabilityFloat16, features->narrow.shaderFloat16},
        {SpvCapabilityInt8, features->narrow.shaderInt8},
        {SpvCapabilityStorageBuffer16BitAccess, features->storage16.storageBuffer16BitAccess},
        {SpvCapabilityUniformAndStorageBuffer16BitAccess,
         features->storage16.uniformAndStorageBuffer16BitAccess},
        {SpvCapabilityStoragePushConstant16, features->storage16.storagePushConstant16},
        {SpvCapabilityStorageBuffer8BitAccess, features->storage8.storageBuffer8BitAccess},
        {SpvCapabilityUniformAndStorageBuffer8BitAccess,
         features->storage8.uniformAndStorageBuffer8BitAccess},
        {SpvCapabilityStoragePushConstant8, features->storage8.storagePushConstant8},
        {SpvCapabilityInt64Atomics, features->atomic64.shaderBufferInt64Atomics},
        {SpvCapabilityAtomicFloat32AddEXT, features->atomic_float.shaderBufferFloat32AtomicAdd},
        {SpvCapabilityAtomicFloat64AddEXT, features->atomic_float.shaderBufferFloat64AtomicAdd},
    };
    for (size_t i = 0; i < VET_COUNT(all); i++)
        if (all[i].enabled)
            VET_APPEND(context->capabilities, all[i].capability);
    // The two lists have the same order.
    for (uint32_t bit = 0; bit <= SpvCapabilityGroupNonUniformQuad - SpvCapabilityGroupNonUniform;
         bit++)
        if (subgroups >> bit & 1)
            VET_APPEND(context->capabilities, SpvCapabilityGroupNonUniform + bit);
}

bool vet_vulkan_device_create(vet_context *context, VkPhysicalDevice physical, uint32_t family,
                              vet_error *error) {
    device_features features;
    choose_features(&features, physical);
    list_capabilities(context, &features, vet_vulkan_subgroup_operations(physical));
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = family,
                                       .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = features.extension_count,
        .ppEnabledExtensionNames = features.extensions,
    };
    return VULKAN_CALL(error, vkCreateDevice, physical, &info, NULL, &context->device);
}
