// Describes each CUDA device: its identity, capabilities, limits and peak rates.
#include "api.h"

#include "base/text.h"

#include <dlfcn.h>
#include <limits.h>

// The API gives only CUDA's version. The driver's is in the name of its library.
static void set_versions(vet_target *target) {
    int version = 0;
    int major = 0;
    int minor = 0;
    vet_cuda.cuDriverGetVersion(&version);
    vet_cuda.nvrtcVersion(&major, &minor);
    VET_SET(target->api_version, "%d.%d, NVRTC %d.%d", version / 1000, version % 1000 / 10, major,
            minor);
    Dl_info library;
    char path[PATH_MAX];
    const char *suffix =
        dladdr((void *)vet_cuda.cuInit, &library) && realpath(library.dli_fname, path)
            ? strstr(path, "libcuda.so.")
            : NULL;
    if (suffix && strchr(suffix + strlen("libcuda.so."), '.'))
        VET_SET(target->driver_version, "%s", suffix + strlen("libcuda.so."));
    else
        VET_SET(target->driver_version, "CUDA %d", version);
}

// From the table of instruction throughput in the CUDA programming guide; 0 for a later chip.
static unsigned f32_lanes(unsigned capability) {
    if (capability == 60 || (capability >= 70 && capability <= 80))
        return 64;
    return capability >= 50 && capability < 130 ? 128 : 0;
}

// From the same table; 0 where it is not known.
static unsigned f16_lanes(unsigned capability) {
    if (capability == 80 || capability == 90)
        return 256;
    return capability >= 70 && capability <= 75 ? 128 : 0;
}

static void set_peaks(vet_target *target, int device, unsigned capability) {
    target->compute_units = vet_cuda_attribute(device, CUDA_MULTIPROCESSOR_COUNT);
    target->clock_hz = 1e3 * vet_cuda_attribute(device, CUDA_CLOCK_RATE);
    target->cache_bytes = vet_cuda_attribute(device, CUDA_L2_CACHE_SIZE);
    // Two transfers a cycle. A Jetson states a clock and a width that give a fifth of its rate.
    if (!target->integrated)
        target->memory_bytes_per_s = 2e3 * vet_cuda_attribute(device, CUDA_MEMORY_CLOCK_RATE) *
                                     vet_cuda_attribute(device, CUDA_GLOBAL_MEMORY_BUS_WIDTH) / 8;
    target->f32_lanes = f32_lanes(capability);
    target->f16_lanes = f16_lanes(capability);
    target->i32_lanes = capability >= 70 && capability <= 90 ? 64 : 0;
    target->shared_bytes_a_cycle = target->f32_lanes ? 128 : 0; // 32 banks of four bytes
    unsigned ratio = vet_cuda_attribute(device, CUDA_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
    target->f64_lanes = ratio ? target->f32_lanes / ratio : 0;
}

// From PTX's notes on each instruction's targets and versions.
static vet_matrix_units matrix_units(unsigned capability) {
    int architecture = vet_cuda_nearest_architecture(capability);
    int major = 0;
    int minor = 0;
    vet_cuda.nvrtcVersion(&major, &minor);
    if (architecture < 80)
        return (vet_matrix_units){0};
    vet_matrix_units units = {
        capability == 90 && major >= 12 ? VET_WGMMA : VET_MMA,
        .shapes = {[VET_MATRIX_F16] = {{16, 8, 16}},
                   [VET_MATRIX_BF16] = {{16, 8, 16}},
                   [VET_MATRIX_TF32] = {{16, 8, 8}},
                   [VET_MATRIX_F64] = {{16, 8, 4}},
                   [VET_MATRIX_INT8] = {{16, 8, 32}}},
    };
    // Between these, mma.sync converts fp8 to halves.
    bool multiplies_fp8 = architecture == 89 || architecture >= 120;
    if (units.api == VET_WGMMA || (multiplies_fp8 && 100 * major + minor >= 1204))
        units.shapes[VET_MATRIX_FP8] = VET_SHAPE(16, 8, 32);
    return units;
}

static bool describe(vet_target *target, vet_error *error) {
    int device = 0;
    size_t memory_bytes = 0;
    unsigned char uuid[16];
    if (!CUDA_CALL(error, cuDeviceGet, &device, (int)target->index) ||
        !CUDA_CALL(error, cuDeviceGetName, target->model, sizeof target->model, device) ||
        !CUDA_CALL(error, cuDeviceTotalMem, &memory_bytes, device))
        return false;
    if (vet_cuda.cuDeviceGetUuid(uuid, device) == 0)
        vet_target_set_uuid(target, uuid);
    target->integrated = vet_cuda_attribute(device, CUDA_INTEGRATED);
    if (!target->integrated)
        vet_target_set_pci(target, vet_cuda_attribute(device, CUDA_PCI_DOMAIN_ID),
                           vet_cuda_attribute(device, CUDA_PCI_BUS_ID),
                           vet_cuda_attribute(device, CUDA_PCI_DEVICE_ID), 0);
    target->memory_bytes = memory_bytes;
    unsigned capability = vet_cuda_capability(device);
    if (!vet_cuda_load_compiler(capability, error))
        return false;
    set_versions(target);
    target->architecture = capability;
    set_peaks(target, device, capability);
    target->caps.can |= VET_CAN_STORAGE8 | VET_CAN_STORAGE16;
    target->caps.can |= capability >= 53 ? VET_CAN_F16 : 0;
    target->caps.can |= capability >= 61 ? VET_CAN_INT8_DOT : 0;
    target->caps.can |= vet_cuda_nearest_architecture(capability) >= 80 ? VET_CAN_BF16 : 0;
    target->caps.can |= VET_CAN_I64_ATOMICS | VET_CAN_F32_ATOMICS;
    if (capability >= 70) // PTX's memory model is for these
        target->caps.can |=
            VET_CAN_FENCES | VET_CAN_DEVICE_FENCES | VET_CAN_ACQUIRE_RELEASE | VET_CAN_SEQ_CST;
    target->caps.matrix_units = matrix_units(capability);

    vet_limits *limits = &target->caps.limits;
    limits->shared_bytes = vet_cuda_attribute(device, CUDA_MAX_SHARED_MEMORY_PER_BLOCK);
    limits->group_invocations = vet_cuda_attribute(device, CUDA_MAX_THREADS_PER_BLOCK);
    limits->image_size = UINT32_MAX;
    for (int axis = 0; axis < 2; axis++) {
        uint64_t texture = vet_cuda_attribute(device, CUDA_MAXIMUM_TEXTURE2D_WIDTH + axis);
        uint64_t surface = vet_cuda_attribute(device, CUDA_MAXIMUM_SURFACE2D_WIDTH + axis);
        limits->image_size = VET_MIN(limits->image_size, VET_MIN(texture, surface));
    }
    limits->subgroup_size = 32;
    limits->subtexel_bits = 8; // the programming guide, "Texture Fetching"
    target->caps.can |=
        VET_CAN_SUBGROUPS | (limits->image_size ? VET_CAN_IMAGES | VET_CAN_FILTER_F32 : 0);
    for (int axis = 0; axis < 3; axis++) {
        limits->group_size[axis] = vet_cuda_attribute(device, CUDA_MAX_BLOCK_DIM_X + axis);
        limits->group_count[axis] = vet_cuda_attribute(device, CUDA_MAX_GRID_DIM_X + axis);
    }
    return true;
}

void vet_cuda_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    int count = 0;
    if (!vet_cuda_load(why_none) || !CUDA_CALL(why_none, cuDeviceGetCount, &count))
        return;
    vet_unavailable(why_none, "the driver lists no device");
    for (unsigned i = 0; i < (unsigned)count; i++) {
        vet_target target = {
            .index = i,
            .driver = "nvidia",
            .driver_name = "NVIDIA",
            .vendor_id = VET_PCI_NVIDIA,
            .caps = {.can = VET_CAN_GROUPS | VET_CAN_F64 | VET_CAN_TIME | VET_CAN_I64 |
                            VET_CAN_IEEE | VET_CAN_DENORMALS | VET_CAN_CUDA_CPP |
                            VET_CAN_STRICT_MATH,
                     .gpu = true},
        };
        if (describe(&target, why_none))
            VET_APPEND(*targets, target);
    }
}
