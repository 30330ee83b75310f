// Describes each device of each OpenCL platform.
#include "api.h"

#include "base/text.h"

#include <stdio.h>

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 64 };

// Queries of extensions, which older headers lack.
enum {
    DEVICE_MAX_NUM_SUB_GROUPS = 0x105c,
    DEVICE_ATOMIC_MEMORY_CAPABILITIES = 0x1063,
    DEVICE_ATOMIC_FENCE_CAPABILITIES = 0x1064,
    DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4231,
    DEVICE_UUID_KHR = 0x106a,
    DEVICE_PCI_BUS_INFO_KHR = 0x410f,
    DEVICE_PCI_BUS_ID_NV = 0x4008,
    DEVICE_PCI_SLOT_ID_NV = 0x4009,
    DEVICE_PCI_DOMAIN_ID_NV = 0x400a,
    DEVICE_TOPOLOGY_AMD = 0x4037,
};

typedef struct {
    cl_device_id device;
    char platform[128];
} listed_device;
typedef VET_LIST(listed_device) device_list;

static device_list list_devices(vet_error *why_none) {
    device_list list = {0};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (!vet_opencl_load(why_none))
        return list;
    if (vet_cl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS || count == 0) {
        vet_unavailable(why_none, "the loader finds no platform");
        return list;
    }
    vet_text empty = {0};
    for (cl_uint i = 0; i < VET_MIN(count, MAX_PLATFORMS); i++) {
        listed_device listed = {0};
        cl_device_id devices[MAX_DEVICES];
        cl_uint found = 0;
        vet_cl.clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof listed.platform - 1,
                                 listed.platform, NULL);
        if (vet_cl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &found))
            found = 0;
        vet_text_add(&empty, "%s%s", i ? ", " : "", listed.platform);
        for (cl_uint j = 0; j < VET_MIN(found, MAX_DEVICES); j++) {
            listed.device = devices[j];
            VET_APPEND(list, listed);
        }
    }
    vet_unavailable(why_none, "no platform has a device (%s)", empty.data);
    free(empty.data);
    return list;
}

cl_device_id vet_opencl_device(unsigned index, vet_error *error) {
    device_list list = list_devices(error);
    cl_device_id device = index < list.count ? list.items[index].device : NULL;
    if (!device)
        vet_fail(error, "OpenCL no longer lists the device");
    free(list.items);
    return device;
}

static bool query(cl_device_id device, cl_device_info what, void *value, size_t bytes) {
    return vet_cl.clGetDeviceInfo(device, what, bytes, value, NULL) == CL_SUCCESS;
}

static cl_uint query_uint(cl_device_id device, cl_device_info what) {
    cl_uint value = 0;
    return query(device, what, &value, sizeof value) ? value : 0;
}

static cl_ulong query_ulong(cl_device_id device, cl_device_info what) {
    cl_ulong value = 0;
    return query(device, what, &value, sizeof value) ? value : 0;
}

static char *query_text(cl_device_id device, cl_device_info what) {
    size_t bytes = 0;
    vet_cl.clGetDeviceInfo(device, what, 0, NULL, &bytes);
    char *text = vet_alloc(bytes + 1, 1);
    query(device, what, text, bytes);
    return text;
}

static void copy_text(cl_device_id device, cl_device_info what, char *field, size_t capacity) {
    char *text = query_text(device, what);
    vet_format_into(field, capacity, "%s", vet_trim(text));
    free(text);
}

static void set_address(vet_target *target, cl_device_id device, const char *extensions) {
    cl_uint pci[4];
    unsigned char topology[24];
    unsigned char uuid[16];
    if (vet_has_word(extensions, "cl_khr_pci_bus_info") &&
        query(device, DEVICE_PCI_BUS_INFO_KHR, pci, sizeof pci))
        vet_target_set_pci(target, pci[0], pci[1], pci[2], pci[3]);
    else if (vet_has_word(extensions, "cl_nv_device_attribute_query") &&
             query(device, DEVICE_PCI_BUS_ID_NV, pci, sizeof pci[0]))
        vet_target_set_pci(target, query_uint(device, DEVICE_PCI_DOMAIN_ID_NV), pci[0],
                           query_uint(device, DEVICE_PCI_SLOT_ID_NV) >> 3,
                           query_uint(device, DEVICE_PCI_SLOT_ID_NV) & 7);
    else if (vet_has_word(extensions, "cl_amd_device_attribute_query") &&
             query(device, DEVICE_TOPOLOGY_AMD, topology, sizeof topology))
        vet_target_set_pci(target, 0, topology[21], topology[22], topology[23]);
    if (vet_has_word(extensions, "cl_khr_device_uuid") &&
        query(device, DEVICE_UUID_KHR, uuid, sizeof uuid))
        vet_target_set_uuid(target, uuid);
}

static void set_limits(vet_limits *limits, cl_device_id device) {
    size_t invocations = 0;
    size_t sizes[16] = {0};
    query(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, &invocations, sizeof invocations);
    query(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes, sizeof sizes);
    *limits = (vet_limits){
        .buffer_bytes = query_ulong(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .allocation_bytes = query_ulong(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .alignment_bytes = query_uint(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
        .shared_bytes = query_ulong(device, CL_DEVICE_LOCAL_MEM_SIZE),
        .group_invocations = invocations,
        .group_size = {sizes[0], sizes[1], sizes[2]},
    };
}

// The embedded profile filters no floats.
static void set_images(vet_caps *caps, cl_device_id device, bool embedded) {
    size_t width = 0;
    size_t height = 0;
    if (!query_uint(device, CL_DEVICE_IMAGE_SUPPORT))
        return;
    query(device, CL_DEVICE_IMAGE2D_MAX_WIDTH, &width, sizeof width);
    query(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT, &height, sizeof height);
    caps->can |= VET_CAN_IMAGES | (embedded ? 0 : VET_CAN_FILTER_F32);
    caps->limits.image_size = VET_MIN(width, height);
    caps->limits.images = query_uint(device, CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
}

static bool has_subgroups(cl_device_id device, const char *version, const char *extensions) {
    return strverscmp(version, "2.0") >= 0 && vet_has_word(extensions, "cl_khr_subgroup_ballot") &&
           vet_has_word(extensions, "cl_khr_subgroup_shuffle") &&
           (vet_has_word(extensions, "cl_khr_subgroups") ||
            (strverscmp(version, "3.0") >= 0 && query_uint(device, DEVICE_MAX_NUM_SUB_GROUPS) > 0));
}

// OpenCL 2 has all of the memory model, and OpenCL 3 states which parts.
static unsigned memory_model(cl_device_id device, const char *version) {
    enum { ORDER_ACQ_REL = 1 << 1, ORDER_SEQ_CST = 1 << 2, SCOPE_DEVICE = 1 << 5 };
    if (strverscmp(version, "2.0") < 0)
        return 0;
    cl_ulong both = CL_ULONG_MAX;
    if (strverscmp(version, "3.0") >= 0)
        both = query_ulong(device, DEVICE_ATOMIC_MEMORY_CAPABILITIES) &
               query_ulong(device, DEVICE_ATOMIC_FENCE_CAPABILITIES);
    return VET_CAN_FENCES | (both & SCOPE_DEVICE ? VET_CAN_DEVICE_FENCES : 0) |
           (both & ORDER_ACQ_REL ? VET_CAN_ACQUIRE_RELEASE : 0) |
           (both & ORDER_SEQ_CST ? VET_CAN_SEQ_CST : 0);
}

// Those on floats name a scope, which must be the device.
static unsigned atomics(cl_device_id device, const char *extensions, unsigned model) {
    enum { GLOBAL_FP_ATOMIC_ADD = 1 << 1 };
    bool longs = vet_has_word(extensions, "cl_khr_int64_base_atomics") &&
                 vet_has_word(extensions, "cl_khr_int64_extended_atomics");
    bool floats =
        model & VET_CAN_DEVICE_FENCES && vet_has_word(extensions, "cl_ext_float_atomics") &&
        query_ulong(device, DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT) & GLOBAL_FP_ATOMIC_ADD;
    return (longs ? VET_CAN_I64_ATOMICS : 0) | (floats ? VET_CAN_F32_ATOMICS : 0);
}

static bool takes_spirv(cl_device_id device, const char *version) {
    enum { DEVICE_IL_VERSION = 0x105b };
    if (strverscmp(version, "2.1") < 0 || !vet_cl.clCreateProgramWithIL)
        return false;
    vet_scoped char *languages = query_text(device, DEVICE_IL_VERSION);
    return strstr(languages, "SPIR-V") != NULL;
}

const char *vet_opencl_subgroup_standard(cl_device_id device) {
    char *version = query_text(device, CL_DEVICE_VERSION);
    bool second = vet_starts_with(version, "OpenCL 2.");
    free(version);
    return second ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
}

static bool describe(vet_target *target, const listed_device *listed, vet_error *why_not) {
    cl_device_id device = listed->device;
    copy_text(device, CL_DEVICE_NAME, target->model, sizeof target->model);
    copy_text(device, CL_DRIVER_VERSION, target->driver_version, sizeof target->driver_version);
    char *version = query_text(device, CL_DEVICE_VERSION);
    char number[16] = "";
    sscanf(version, "OpenCL %15s", number);
    free(version);
    if (strverscmp(number, "1.2") < 0)
        return vet_unavailable(why_not, "%s has OpenCL %s; 1.2 is needed", target->model, number);
    if (!query_uint(device, CL_DEVICE_AVAILABLE) ||
        !query_uint(device, CL_DEVICE_COMPILER_AVAILABLE))
        return vet_unavailable(why_not, "%s is not available or has no compiler", target->model);

    char profile[32];
    copy_text(device, CL_DEVICE_PROFILE, profile, sizeof profile);
    bool embedded = vet_same(profile, "EMBEDDED_PROFILE");
    VET_SET(target->api_version, "%s%s", number, embedded ? ", embedded" : "");
    VET_SET(target->driver_name, "%s", listed->platform);
    vet_target_set_driver(target, vet_same(listed->platform, "Portable Computing Language")
                                      ? "pocl"
                                      : listed->platform);
    target->compiles_each_launch =
        vet_same(target->driver, "rusticl") && vet_starts_with(target->driver_version, "22.");
    char *extensions = query_text(device, CL_DEVICE_EXTENSIONS);
    target->caps.gpu = !(query_ulong(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU);
    target->caps.can = VET_CAN_GROUPS | VET_CAN_TIME | VET_CAN_OPENCL_C | VET_CAN_STRICT_MATH |
                       (vet_has_word(extensions, "cl_khr_fp64") ? VET_CAN_F64 : 0) |
                       (vet_has_word(extensions, "cl_khr_fp16") ? VET_CAN_F16 : 0);
    target->caps.can |= VET_CAN_STORAGE8 | VET_CAN_STORAGE16;
    target->caps.can |= takes_spirv(device, number) ? VET_CAN_OPENCL_SPIRV : 0;
    cl_ulong floats = query_ulong(device, CL_DEVICE_SINGLE_FP_CONFIG);
    target->caps.can |=
        (!embedded || vet_has_word(extensions, "cles_khr_int64") ? VET_CAN_I64 : 0) |
        (floats & CL_FP_INF_NAN && floats & CL_FP_ROUND_TO_NEAREST ? VET_CAN_IEEE : 0) |
        (floats & CL_FP_DENORM ? VET_CAN_DENORMALS : 0);
    target->caps.can |= has_subgroups(device, number, extensions) ? VET_CAN_SUBGROUPS : 0;
    if (vet_has_word(extensions, "cl_khr_integer_dot_product") && strverscmp(number, "3.0") >= 0)
        target->caps.can |= VET_CAN_INT8_DOT;
    unsigned model = memory_model(device, number);
    target->caps.can |= model | atomics(device, extensions, model);
    if (target->caps.gpu)
        set_address(target, device, extensions);
    free(extensions);
    set_limits(&target->caps.limits, device);
    set_images(&target->caps, device, embedded);
    target->vendor_id = query_uint(device, CL_DEVICE_VENDOR_ID);
    target->integrated = query_uint(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
    target->memory_bytes = query_ulong(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    target->compute_units = query_uint(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    target->clock_hz = 1e6 * query_uint(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    return true;
}

void vet_opencl_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    device_list list = list_devices(why_none);
    for (unsigned i = 0; i < list.count; i++) {
        vet_target target = {.index = i};
        if (describe(&target, &list.items[i], why_none))
            VET_APPEND(*targets, target);
    }
    free(list.items);
}
