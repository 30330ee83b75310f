// Stands for libamdhip64 on CUDA's driver, so that the hip backend can run on an NVIDIA card. Over
// the stub of that driver, STAND_IN_ARCHITECTURE makes it an AMD card for the real hiprtc.
#include "forward.h"

#include "cuda/image.h"

#include <stdio.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

HIP_TWINS(FORWARD)

__attribute__((constructor)) static void start(void) {
    cuInit(0);
}

// It marks every result that is made through this library.
const char *vet_stand_in(void) {
    return "stand-in for HIP on CUDA";
}

static const char *architecture(void) {
    const char *chosen = getenv("STAND_IN_ARCHITECTURE");
    return chosen ? chosen : "none";
}

static bool is_family(const char *prefix) {
    return strncmp(architecture(), prefix, strlen(prefix)) == 0;
}

const char *hipGetErrorName(int result) {
    const char *name = NULL;
    cuGetErrorName(result, &name);
    return name;
}

int hipRuntimeGetVersion(int *version) {
    *version = 6 * HIP_VERSION_PER_MAJOR;
    return 0;
}

static int attribute(int device, int which) {
    int value = 0;
    cuDeviceGetAttribute(&value, which, device);
    return value;
}

int hipGetDeviceProperties(hip_properties *properties, int device) {
    *properties = (hip_properties){
        .shared_bytes = (size_t)attribute(device, CUDA_MAX_SHARED_MEMORY_PER_BLOCK),
        .wavefront_lanes = is_family("gfx9") ? 64 : 32,
        .group_invocations = attribute(device, CUDA_MAX_THREADS_PER_BLOCK),
        .clock_khz = attribute(device, CUDA_CLOCK_RATE),
        .compute_units = attribute(device, CUDA_MULTIPROCESSOR_COUNT),
        .pci_domain = attribute(device, CUDA_PCI_DOMAIN_ID),
        .pci_bus = attribute(device, CUDA_PCI_BUS_ID),
        .pci_device = attribute(device, CUDA_PCI_DEVICE_ID),
        .integrated = attribute(device, CUDA_INTEGRATED),
    };
    for (int axis = 0; axis < 3; axis++) {
        properties->group_size[axis] = attribute(device, CUDA_MAX_BLOCK_DIM_X + axis);
        properties->group_count[axis] = attribute(device, CUDA_MAX_GRID_DIM_X + axis);
    }
    for (int axis = 0; axis < 2; axis++)
        properties->texture_size[axis] = attribute(device, CUDA_MAXIMUM_SURFACE2D_WIDTH + axis);
    snprintf(properties->architecture, sizeof properties->architecture, "%s", architecture());
    int result = cuDeviceGetName(properties->name, sizeof properties->name, device);
    return result ? result : cuDeviceTotalMem(&properties->memory_bytes, device);
}

int hipDeviceGetAttribute(int *value, int which, int device) {
    *value = !is_family("gfx94");
    return which != HIP_IMAGE_SUPPORT;
}

int hipSetDevice(int device) {
    void *context = NULL;
    int result = cuDevicePrimaryCtxRetain(&context, device);
    return result ? result : cuCtxSetCurrent(context);
}

int hipEventRecord(void *event, void *stream) {
    return cuEventRecordWithFlags(event, stream, 0);
}

// In bytes. An array's descriptor has its format and its number of channels.
static size_t texel_bytes(void *array) {
    extern int cuArray3DGetDescriptor_v2(cuda_array_desc *, void *);
    cuda_array_desc desc = {0};
    cuArray3DGetDescriptor_v2(&desc, array);
    return desc.channels * (desc.format == CUDA_FORMAT_FLOAT ? sizeof(float) : 1);
}

static cuda_copy_end end_of(const hip_copy_end *end, bool on_host) {
    if (end->array)
        return (cuda_copy_end){.x_bytes = end->x * texel_bytes(end->array),
                               .y = end->y,
                               .memory_type = CUDA_MEMORYTYPE_ARRAY,
                               .array = end->array};
    return (cuda_copy_end){.memory_type = on_host ? CUDA_MEMORYTYPE_HOST : CUDA_MEMORYTYPE_DEVICE,
                           .host = end->address,
                           .device = (uintptr_t)end->address,
                           .pitch_bytes = end->pitch_bytes,
                           .height = end->height};
}

int hipMemcpy3DAsync(const hip_copy *copy, void *stream) {
    cuda_copy_desc desc = {
        .from = end_of(&copy->from, copy->direction == HIP_HOST_TO_DEVICE),
        .to = end_of(&copy->to, copy->direction == HIP_DEVICE_TO_HOST),
        .width_bytes =
            copy->width * texel_bytes(copy->to.array ? copy->to.array : copy->from.array),
        .height = copy->height,
        .depth = copy->depth,
    };
    return cuMemcpy3DAsync(&desc, stream);
}
