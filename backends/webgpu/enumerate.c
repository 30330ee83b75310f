// Describes each adapter. WebGPU does not say which card one is, so that comes from the Vulkan
// device that lies under it.
#include "api.h"

extern const vet_backend vet_backend_vulkan;

static void set_limits(vet_limits *limits, WGPUAdapter adapter) {
    WGPULimits stated = {0};
    vet_wgpu.wgpuAdapterGetLimits(adapter, &stated);
    *limits = (vet_limits){
        .buffer_bytes = VET_MIN(stated.maxStorageBufferBindingSize, stated.maxBufferSize),
        .allocation_bytes = stated.maxBufferSize,
        .alignment_bytes = stated.minStorageBufferOffsetAlignment,
        .bindings = stated.maxStorageBuffersPerShaderStage,
        .shared_bytes = stated.maxComputeWorkgroupStorageSize,
        .group_invocations = stated.maxComputeInvocationsPerWorkgroup,
        .group_size = {stated.maxComputeWorkgroupSizeX, stated.maxComputeWorkgroupSizeY,
                       stated.maxComputeWorkgroupSizeZ},
        .image_size = stated.maxTextureDimension2D,
        .images = stated.maxStorageTexturesPerShaderStage,
    };
    for (int axis = 0; axis < 3; axis++)
        limits->group_count[axis] = stated.maxComputeWorkgroupsPerDimension;
}

// wgpu's doubles and 64-bit integers are left out, since WebGPU has neither.
static unsigned capabilities_of(WGPUAdapter adapter) {
    static const struct {
        uint32_t feature;
        unsigned capability;
    } optional[] = {
        {WGPUFeatureName_TimestampQuery, VET_CAN_TIME},
        {WGPUFeatureName_ShaderF16, VET_CAN_F16},
        {WGPUFeatureName_Float32Filterable, VET_CAN_FILTER_F32},
        {WGPUNativeFeature_Subgroup, VET_CAN_SUBGROUPS},
    };
    unsigned can = VET_CAN_GROUPS | VET_CAN_IMAGES | VET_CAN_WGSL;
    for (size_t i = 0; i < VET_COUNT(optional); i++)
        if (vet_wgpu.wgpuAdapterHasFeature(adapter, optional[i].feature))
            can |= optional[i].capability;
    return can;
}

// The library is part of the driver's version, since its compiler has faults of its own.
static vet_target describe(WGPUAdapter adapter) {
    WGPUAdapterInfo info = {0};
    vet_wgpu.wgpuAdapterGetInfo(adapter, &info);
    vet_target target = {
        .vendor_id = info.vendorID,
        .integrated = info.adapterType != WGPUAdapterType_DiscreteGPU,
        .caps.gpu = info.adapterType != WGPUAdapterType_CPU,
        .caps.can = capabilities_of(adapter),
    };
    VET_SET(target.model, "%.*s", WEBGPU_TEXT(info.device));
    VET_SET(target.driver_name, "%.*s", WEBGPU_TEXT(info.vendor));
    vet_target_set_driver(&target, target.driver_name);
    VET_SET(target.driver_version, "%.*s, wgpu-native %s", WEBGPU_TEXT(info.description),
            vet_wgpu.version);
    VET_SET(target.api_version, "wgpu-native %s", vet_wgpu.version);
    set_limits(&target.caps.limits, adapter);
    vet_wgpu.wgpuAdapterInfoFreeMembers(info);
    return target;
}

// Both APIs list equal cards in the loader's order, so each adapter takes the first that is left.
static void take_identity(vet_target *target, vet_targets *vulkan) {
    VET_EACH (under, *vulkan) {
        if (!vet_same(under->model, target->model) ||
            !vet_same(under->driver_name, target->driver_name))
            continue;
        VET_SET(target->pci, "%s", under->pci);
        VET_SET(target->platform, "%s", under->platform);
        VET_SET(target->uuid, "%s", under->uuid);
        target->memory_bytes = under->memory_bytes;
        target->caps.limits.allocation_bytes =
            VET_MIN(target->caps.limits.allocation_bytes, under->caps.limits.allocation_bytes);
        *under = (vet_target){0};
        return;
    }
}

void vet_webgpu_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    webgpu_instance instance;
    if (vet_webgpu_instance_open(&instance, false, why_none)) {
        vet_scoped vet_targets vulkan = {0};
        vet_backend_vulkan.enumerate(&vet_backend_vulkan, &vulkan, why_none);
        vet_unavailable(why_none, "wgpu-native finds no Vulkan device that it can use");
        for (unsigned i = 0; i < instance.adapters.count; i++) {
            vet_target target = describe(instance.adapters.items[i]);
            target.index = i;
            take_identity(&target, &vulkan);
            VET_APPEND(*targets, target);
        }
    }
    vet_webgpu_instance_close(&instance);
}
