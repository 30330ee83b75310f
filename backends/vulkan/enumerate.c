// Describes each physical device that has Vulkan 1.1 and a compute queue.
#include "api.h"

#include "base/text.h"

#include <spirv_cross_c.h>

#include <sys/sysmacros.h>

// Adds a structure to a query if the device has the extension that fills it.
static bool ask(VkPhysicalDevice device, const char *extension, VkPhysicalDeviceProperties2 *query,
                void *answer) {
    if (extension && !vet_vulkan_device_has(device, extension))
        return false;
    ((VkBaseOutStructure *)answer)->pNext = query->pNext;
    query->pNext = answer;
    return true;
}

static void set_limits(vet_limits *limits, const VkPhysicalDeviceLimits *stated) {
    limits->buffer_bytes = VET_MIN(stated->maxStorageBufferRange, limits->allocation_bytes);
    limits->alignment_bytes = stated->minStorageBufferOffsetAlignment;
    limits->bindings = stated->maxPerStageDescriptorStorageBuffers;
    limits->image_size = stated->maxImageDimension2D;
    limits->images = stated->maxPerStageDescriptorStorageImages;
    limits->subtexel_bits = stated->subTexelPrecisionBits;
    limits->shared_bytes = stated->maxComputeSharedMemorySize;
    limits->group_invocations = stated->maxComputeWorkGroupInvocations;
    for (int axis = 0; axis < 3; axis++) {
        limits->group_size[axis] = stated->maxComputeWorkGroupSize[axis];
        limits->group_count[axis] = stated->maxComputeWorkGroupCount[axis];
    }
}

// All else that plans do with their three formats is required.
static bool filters(VkPhysicalDevice device, vet_image_format format) {
    VkFormatProperties offered;
    vet_vk.vkGetPhysicalDeviceFormatProperties(device, vet_vulkan_image_format(format), &offered);
    return offered.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
}

VkSubgroupFeatureFlags vet_vulkan_subgroup_operations(VkPhysicalDevice device) {
    VkPhysicalDeviceSubgroupProperties offered = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 query = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &offered};
    vet_vk.vkGetPhysicalDeviceProperties2(device, &query);
    return offered.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT ? offered.supportedOperations : 0;
}

static bool has_subgroups(VkPhysicalDevice device) {
    const VkSubgroupFeatureFlags needed =
        VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
        VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
        VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    return (vet_vulkan_subgroup_operations(device) & needed) == needed;
}

static unsigned optional_features(VkPhysicalDevice device) {
    vet_scoped vulkan_features features = vet_vulkan_features_of(device);
    unsigned can = 0;
    if (vet_vulkan_features_have(&features, SpvCapabilityFloat16))
        can |= VET_CAN_F16;
    if (vet_vulkan_features_have(&features, SpvCapabilityStorageBuffer8BitAccess))
        can |= VET_CAN_STORAGE8;
    if (vet_vulkan_features_have(&features, SpvCapabilityStorageBuffer16BitAccess))
        can |= VET_CAN_STORAGE16;
    if (vet_vulkan_features_have(&features, SPIRV_DOT_PRODUCT))
        can |= VET_CAN_INT8_DOT;
    if (vet_vulkan_features_have(&features, SpvCapabilityInt64Atomics))
        can |= VET_CAN_I64_ATOMICS;
    if (vet_vulkan_features_have(&features, SpvCapabilityAtomicFloat32AddEXT))
        can |= VET_CAN_F32_ATOMICS;
    if (vet_vulkan_features_have(&features, SpvCapabilityVulkanMemoryModel))
        can |= VET_CAN_FENCES | VET_CAN_DEVICE_FENCES | VET_CAN_ACQUIRE_RELEASE;
    return can;
}

static void set_identity(vet_target *target, VkPhysicalDevice device, uint32_t api_version) {
    VkPhysicalDeviceProperties2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkPhysicalDeviceIDProperties ids = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceMaintenance4PropertiesKHR buffers = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES_KHR,
        .maxBufferSize = UINT64_MAX};
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceDrmPropertiesEXT drm = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRM_PROPERTIES_EXT};
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    ask(device, NULL, &query, &subgroups);
    ask(device, NULL, &query, &ids);
    ask(device, NULL, &query, &sizes);
    ask(device, VK_KHR_MAINTENANCE_4_EXTENSION_NAME, &query, &buffers);
    ask(device, api_version >= VK_API_VERSION_1_2 ? NULL : VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME,
        &query, &driver);
    ask(device, VK_EXT_PHYSICAL_DEVICE_DRM_EXTENSION_NAME, &query, &drm);
    bool on_pci = ask(device, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, &query, &pci);
    vet_vk.vkGetPhysicalDeviceProperties2(device, &query);

    VET_SET(target->driver_name, "%s", *driver.driverName ? driver.driverName : target->model);
    vet_target_set_driver(target, target->driver_name);
    // A driver that does not spell its version out is taken to pack it as Vulkan packs its own.
    uint32_t packed = query.properties.driverVersion;
    if (*driver.driverInfo)
        VET_SET(target->driver_version, "%s", driver.driverInfo);
    else
        VET_SET(target->driver_version, "%u.%u.%u", packed >> 22, VK_API_VERSION_MINOR(packed),
                VK_API_VERSION_PATCH(packed));
    target->caps.limits.subgroup_size = subgroups.subgroupSize;
    target->caps.limits.allocation_bytes =
        VET_MIN(sizes.maxMemoryAllocationSize, buffers.maxBufferSize);
    if (!target->caps.gpu)
        return;
    vet_target_set_uuid(target, ids.deviceUUID);
    if (on_pci)
        vet_target_set_pci(target, pci.pciDomain, pci.pciBus, pci.pciDevice, pci.pciFunction);
    else if (drm.hasRender)
        vet_target_set_drm_node(target, makedev(drm.renderMajor, drm.renderMinor));
}

static bool describe(vet_target *target, VkPhysicalDevice device, vet_error *why_not) {
    VkPhysicalDeviceProperties properties;
    vet_vk.vkGetPhysicalDeviceProperties(device, &properties);
    uint32_t version = properties.apiVersion;
    uint32_t family = 0;
    uint32_t timer_bits = 0;
    if (version < VK_API_VERSION_1_1)
        return vet_unavailable(why_not, "%s has Vulkan 1.0; 1.1 is needed", properties.deviceName);
    if (!vet_vulkan_queue_family(device, &family, &timer_bits))
        return vet_unavailable(why_not, "%s has no compute queue", properties.deviceName);

    VkPhysicalDeviceFeatures features;
    vet_vk.vkGetPhysicalDeviceFeatures(device, &features);
    VET_SET(target->model, "%s", properties.deviceName);
    VET_SET(target->api_version, "%u.%u.%u", VK_API_VERSION_MAJOR(version),
            VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    target->vendor_id = properties.vendorID;
    target->integrated = properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    target->caps.gpu = properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    target->caps.can = VET_CAN_GROUPS | (features.shaderFloat64 ? VET_CAN_F64 : 0) |
                       (timer_bits ? VET_CAN_TIME : 0) | (features.shaderInt64 ? VET_CAN_I64 : 0) |
                       optional_features(device);
    target->caps.can |=
        VET_CAN_IMAGES | (has_subgroups(device) ? VET_CAN_SUBGROUPS : 0) |
        (filters(device, VET_R32F) && filters(device, VET_RGBA32F) ? VET_CAN_FILTER_F32 : 0);
    target->caps.can |= VET_CAN_GLSL | VET_CAN_GLSL_ES | VET_CAN_SPIRV | VET_CAN_STRICT_MATH;
    set_identity(target, device, version);
    set_limits(&target->caps.limits, &properties.limits);

    VkPhysicalDeviceMemoryProperties memory;
    vet_vk.vkGetPhysicalDeviceMemoryProperties(device, &memory);
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            target->memory_bytes = VET_MAX(target->memory_bytes, memory.memoryHeaps[i].size);
    return true;
}

void vet_vulkan_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    vulkan_instance instance;
    if (vet_vulkan_instance_open(&instance, false, why_none)) {
        vet_unavailable(why_none, "no driver lists a device");
        for (unsigned i = 0; i < instance.device_count; i++) {
            vet_target target = {.index = i};
            if (!describe(&target, instance.devices[i], why_none))
                continue;
            target.caps.matrix_units =
                vet_vulkan_matrix_units(instance.handle, instance.devices[i]);
            VET_APPEND(*targets, target);
        }
    }
    vet_vulkan_instance_close(&instance);
}
