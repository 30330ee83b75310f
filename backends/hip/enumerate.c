// Describes each HIP device: its identity, capabilities and limits. It states no peak rates, since
// HIP's clocks and widths mean different things on different chips.
#include "api.h"

static void set_driver(vet_target *target, const hip_properties *properties) {
    int version = 0;
    vet_hip.hipRuntimeGetVersion(&version);
    int major = version / HIP_VERSION_PER_MAJOR;
    int minor = version % HIP_VERSION_PER_MAJOR / HIP_VERSION_PER_MINOR;
    VET_SET(target->driver_version, "%d.%d.%d", major, minor, version % HIP_VERSION_PER_MINOR);
    VET_SET(target->api_version, "%d.%d, %s", major, minor, properties->architecture);
    if (vet_hip.vet_stand_in) {
        VET_SET(target->driver, "stand-in");
        VET_SET(target->driver_name, "%s", vet_hip.vet_stand_in());
        VET_SET(target->caveat, "this is a stand-in for HIP, so no figure here is HIP's. The hip "
                                "backend has not been run on AMD hardware");
    } else {
        VET_SET(target->driver, "rocm");
        VET_SET(target->driver_name, "ROCm");
        VET_SET(target->caveat, "the hip backend has not been run on AMD hardware by its "
                                "authors, so a failure may be gpuvet's own");
        target->vendor_id = VET_PCI_AMD;
    }
}

static void set_limits(vet_limits *limits, const hip_properties *properties) {
    limits->shared_bytes = properties->shared_bytes;
    limits->group_invocations = (uint64_t)properties->group_invocations;
    limits->subgroup_size = (uint64_t)properties->wavefront_lanes;
    for (int axis = 0; axis < 3; axis++) {
        limits->group_size[axis] = (uint64_t)properties->group_size[axis];
        limits->group_count[axis] = (uint64_t)properties->group_count[axis];
    }
}

static bool describe(vet_target *target, vet_error *error) {
    int device = (int)target->index;
    hip_properties properties = {0};
    if (!HIP_CALL(error, hipGetDeviceProperties, &properties, device))
        return false;
    VET_SET(target->model, "%s", properties.name);
    unsigned char uuid[16];
    if (vet_cuda.cuDeviceGetUuid(uuid, device) == 0)
        vet_target_set_uuid(target, uuid);
    vet_target_set_pci(target, (unsigned)properties.pci_domain, (unsigned)properties.pci_bus,
                       (unsigned)properties.pci_device, 0);
    target->integrated = properties.integrated;
    target->memory_bytes = properties.memory_bytes;
    target->architecture = vet_hip_architecture(&properties);
    target->compute_units = (unsigned)properties.compute_units;
    target->clock_hz = 1e3 * properties.clock_khz;
    set_driver(target, &properties);
    set_limits(&target->caps.limits, &properties);

    // The MI300 has no texture units.
    int has_images = 0;
    if (!HIP_CALL(error, hipDeviceGetAttribute, &has_images, HIP_IMAGE_SUPPORT, device))
        return false;
    if (has_images) {
        target->caps.can |= VET_CAN_IMAGES | VET_CAN_FILTER_F32;
        target->caps.limits.image_size =
            (uint64_t)VET_MIN(properties.texture_size[0], properties.texture_size[1]);
    }
    return true;
}

void vet_hip_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    int count = 0;
    if (!vet_hip_load(why_none) || !CUDA_CALL(why_none, cuDeviceGetCount, &count))
        return;
    vet_unavailable(why_none, "the runtime lists no device");
    for (unsigned i = 0; i < (unsigned)count; i++) {
        vet_target target = {
            .index = i,
            .caps = {.can = VET_CAN_GROUPS | VET_CAN_SUBGROUPS | VET_CAN_TIME | VET_CAN_F16 |
                            VET_CAN_F64 | VET_CAN_I64 | VET_CAN_STORAGE8 | VET_CAN_STORAGE16 |
                            VET_CAN_IEEE | VET_CAN_DENORMALS | VET_CAN_STRICT_MATH |
                            VET_CAN_HIP_CPP,
                     .gpu = true},
        };
        if (describe(&target, why_none))
            VET_APPEND(*targets, target);
    }
}
