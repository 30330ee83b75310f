// Creates the device with the features that kernels may use, and notes which SPIR-V they allow.
#include "api.h"

#include <spirv_cross_c.h>

// Every structure of features is a type, a link and a row of flags. So a table can describe those
// that the headers are too old for as well, by the numbers of the Vulkan registry.
enum { MOST_FLAGS = 12, MOST_GRANTS = 8 };

typedef struct {
    VkStructureType type;
    void *next;
    VkBool32 flags[MOST_FLAGS];
} feature_flags;

// A flag allows a capability of SPIR-V, or one of the other features, which have no name.
typedef struct {
    unsigned flag;
    uint32_t number;
    const char *name;
} grant;

#define SPV(capability) SpvCapability##capability, #capability
#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

// A flag that is not listed stays off. Robust buffer access, for one, costs time.
// clang-format off
static const struct {
    const char *extension; // NULL if Vulkan 1.1 has it
    VkStructureType type;
    unsigned also;         // a bit for each flag that only widens what the others allow
    grant grants[MOST_GRANTS];
    unsigned since;        // the first patch version of Vulkan known to have it, if that is recent
} optional[] = {
    {NULL, FEATURES(16BIT_STORAGE_FEATURES), 0,
     {{0, SPV(StorageBuffer16BitAccess)}, {1, SPV(UniformAndStorageBuffer16BitAccess)},
      {2, SPV(StoragePushConstant16)}}},
    {NULL, FEATURES(VARIABLE_POINTERS_FEATURES), 0,
     {{0, SPV(VariablePointersStorageBuffer)}, {1, SPV(VariablePointers)}}},
    {"VK_KHR_8bit_storage", FEATURES(8BIT_STORAGE_FEATURES), 0,
     {{0, SPV(StorageBuffer8BitAccess)}, {1, SPV(UniformAndStorageBuffer8BitAccess)},
      {2, SPV(StoragePushConstant8)}}},
    {"VK_KHR_shader_float16_int8", FEATURES(SHADER_FLOAT16_INT8_FEATURES), 0,
     {{0, SPV(Float16)}, {1, SPV(Int8)}}},
    {"VK_KHR_shader_subgroup_extended_types", FEATURES(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES), 1},
    {"VK_KHR_uniform_buffer_standard_layout", FEATURES(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES), 1},
    {"VK_KHR_zero_initialize_workgroup_memory", 1000325000, 1},
    {"VK_EXT_scalar_block_layout", FEATURES(SCALAR_BLOCK_LAYOUT_FEATURES), 0,
     {{0, VULKAN_SCALAR_LAYOUT}}},
    {"VK_EXT_subgroup_size_control", FEATURES(SUBGROUP_SIZE_CONTROL_FEATURES_EXT), 0,
     {{0, VULKAN_SUBGROUP_SIZE_CONTROL}, {1, VULKAN_FULL_SUBGROUPS}}},
    // The others of these three are for shared memory.
    {"VK_KHR_shader_atomic_int64", FEATURES(SHADER_ATOMIC_INT64_FEATURES), 0x2,
     {{0, SPV(Int64Atomics)}}},
    {"VK_EXT_shader_atomic_float", FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT), 0x3f5,
     {{1, SPV(AtomicFloat32AddEXT)}, {3, SPV(AtomicFloat64AddEXT)}}},
    {"VK_EXT_shader_atomic_float2", 1000273000, 0x3e1,
     {{1, 6095, "AtomicFloat16AddEXT"}, {2, 5616, "AtomicFloat16MinMaxEXT"},
      {3, 5612, "AtomicFloat32MinMaxEXT"}, {4, 5613, "AtomicFloat64MinMaxEXT"}}},
    {"VK_KHR_vulkan_memory_model", FEATURES(VULKAN_MEMORY_MODEL_FEATURES), 0x4,
     {{0, SPV(VulkanMemoryModel)}, {1, SPV(VulkanMemoryModelDeviceScope)}}},
    {"VK_KHR_shader_clock", FEATURES(SHADER_CLOCK_FEATURES_KHR), 0x2, {{0, SPV(ShaderClockKHR)}}},
    {"VK_KHR_shader_integer_dot_product", 1000280000, 0,
     {{0, SPIRV_DOT_PRODUCT, "DotProduct"}, {0, 6016, "DotProductInputAll"},
      {0, 6017, "DotProductInput4x8Bit"}, {0, 6018, "DotProductInput4x8BitPacked"}}},
    {"VK_KHR_shader_subgroup_rotate", 1000416000, 0x2, {{0, 6026, "GroupNonUniformRotateKHR"}},
     276},
    {"VK_KHR_shader_expect_assume", 1000544000, 0, {{0, 5629, "ExpectAssumeKHR"}}, 276},
    {"VK_NV_cooperative_matrix", 1000249000, 0,
     {{0, SPIRV_COOPERATIVE_MATRIX_NV, "CooperativeMatrixNV"}}},
    {"VK_KHR_cooperative_matrix", 1000506000, 0,
     {{0, SPIRV_COOPERATIVE_MATRIX_KHR, "CooperativeMatrixKHR"}}, 255},
    {"VK_NV_cooperative_matrix2", 1000593000, 0x1,
     {{1, VULKAN_FLEXIBLE_MATRICES}, {2, 5430, "CooperativeMatrixReductionsNV"},
      {3, 5431, "CooperativeMatrixConversionsNV"},
      {4, 5432, "CooperativeMatrixPerElementOperationsNV"},
      {5, 5433, "CooperativeMatrixTensorAddressingNV"}, {5, 5439, "TensorAddressingNV"},
      {6, 5434, "CooperativeMatrixBlockLoadsNV"}}, 300},
    {"VK_KHR_shader_bfloat16", 1000141000, 0,
     {{0, 5116, "BFloat16TypeKHR"}, {1, 5117, "BFloat16DotProductKHR"},
      {2, SPIRV_BFLOAT16_COOPERATIVE_MATRIX, "BFloat16CooperativeMatrixKHR"}}, 311},
    {"VK_EXT_shader_float8", 1000567000, 0,
     {{0, 4212, "Float8EXT"}, {1, 4213, "Float8CooperativeMatrixEXT"}}, 317},
};

// What the core features and the device's properties allow, by the bits that choose_core sets.
enum { ALWAYS, FLOAT64, INT64, INT16, WRITE_ANY_FORMAT, READ_ANY_FORMAT, FLOAT_CONTROLS,
       SUBGROUP = FLOAT_CONTROLS + 5 };
static const grant core[] = {
    {ALWAYS, SPV(Matrix)}, {ALWAYS, SPV(Shader)}, {ALWAYS, SPV(ImageQuery)},
    {ALWAYS, SPV(StorageImageExtendedFormats)}, {ALWAYS, SPV(SampledBuffer)},
    {ALWAYS, SPV(ImageBuffer)}, {FLOAT64, SPV(Float64)}, {INT64, SPV(Int64)}, {INT16, SPV(Int16)},
    {WRITE_ANY_FORMAT, SPV(StorageImageWriteWithoutFormat)},
    {READ_ANY_FORMAT, SPV(StorageImageReadWithoutFormat)},
    {FLOAT_CONTROLS, SPV(SignedZeroInfNanPreserve)}, {FLOAT_CONTROLS + 1, SPV(DenormPreserve)},
    {FLOAT_CONTROLS + 2, SPV(DenormFlushToZero)}, {FLOAT_CONTROLS + 3, SPV(RoundingModeRTE)},
    {FLOAT_CONTROLS + 4, SPV(RoundingModeRTZ)},
    // In the order of VkSubgroupFeatureFlagBits.
    {SUBGROUP, SPV(GroupNonUniform)}, {SUBGROUP + 1, SPV(GroupNonUniformVote)},
    {SUBGROUP + 2, SPV(GroupNonUniformArithmetic)}, {SUBGROUP + 3, SPV(GroupNonUniformBallot)},
    {SUBGROUP + 4, SPV(GroupNonUniformShuffle)},
    {SUBGROUP + 5, SPV(GroupNonUniformShuffleRelative)},
    {SUBGROUP + 6, SPV(GroupNonUniformClustered)}, {SUBGROUP + 7, SPV(GroupNonUniformQuad)},
};
// clang-format on

typedef struct {
    VkPhysicalDeviceFeatures2 core;
    feature_flags optional[VET_COUNT(optional)];
    const char *extensions[VET_COUNT(optional) + 2];
    uint32_t extension_count;
    vulkan_features enabled;
} chosen_features;

static bool add_extension(chosen_features *chosen, VkPhysicalDevice device, const char *extension) {
    bool offered = vet_vulkan_device_has(device, extension);
    if (offered)
        chosen->extensions[chosen->extension_count++] = extension;
    return offered;
}

// A bit for each of five modes that the device has for floats of 16, 32 or 64 bits.
static uint32_t float_controls(chosen_features *chosen, VkPhysicalDevice device) {
    enum { MODES = 5, WIDTHS = 3 };
    VkPhysicalDeviceFloatControlsProperties offered = {FEATURES(FLOAT_CONTROLS_PROPERTIES)};
    VkPhysicalDeviceProperties2 query = {FEATURES(PROPERTIES_2), &offered};
    if (add_extension(chosen, device, "VK_KHR_shader_float_controls"))
        vet_vk.vkGetPhysicalDeviceProperties2(device, &query);
    VkBool32 flags[MODES * WIDTHS];
    size_t first = offsetof(__typeof__(offered), shaderSignedZeroInfNanPreserveFloat16);
    memcpy(flags, (const char *)&offered + first, sizeof flags);
    uint32_t modes = 0;
    for (unsigned i = 0; i < VET_COUNT(flags); i++)
        modes |= (uint32_t)(flags[i] != VK_FALSE) << i / WIDTHS;
    return modes;
}

static void choose_core(chosen_features *chosen, VkPhysicalDevice device) {
    VkPhysicalDeviceFeatures offered = chosen->core.features;
    chosen->core.features = (VkPhysicalDeviceFeatures){
        .shaderFloat64 = offered.shaderFloat64,
        .shaderInt64 = offered.shaderInt64,
        .shaderInt16 = offered.shaderInt16,
        .shaderStorageImageWriteWithoutFormat = offered.shaderStorageImageWriteWithoutFormat,
        .shaderStorageImageReadWithoutFormat = offered.shaderStorageImageReadWithoutFormat,
    };
    uint32_t flags = 1U << ALWAYS | offered.shaderFloat64 << FLOAT64 |
                     offered.shaderInt64 << INT64 | offered.shaderInt16 << INT16 |
                     offered.shaderStorageImageWriteWithoutFormat << WRITE_ANY_FORMAT |
                     offered.shaderStorageImageReadWithoutFormat << READ_ANY_FORMAT;
    flags |= float_controls(chosen, device) << FLOAT_CONTROLS;
    flags |= vet_vulkan_subgroup_operations(device) << SUBGROUP;
    for (size_t i = 0; i < VET_COUNT(core); i++)
        if (flags >> core[i].flag & 1)
            VET_APPEND(chosen->enabled, core[i].number);
}

// A validation layer complains of every extension that is newer than itself, so those stay off.
static void choose_features(chosen_features *chosen, VkPhysicalDevice device,
                            unsigned layer_patch) {
    *chosen = (chosen_features){{FEATURES(FEATURES_2)}};
    add_extension(chosen, device, "VK_KHR_portability_subset"); // a must wherever it is offered
    for (size_t i = 0; i < VET_COUNT(optional); i++) {
        if (layer_patch > 0 && layer_patch < optional[i].since)
            continue;
        if (optional[i].extension && !add_extension(chosen, device, optional[i].extension))
            continue;
        chosen->optional[i] = (feature_flags){optional[i].type, chosen->core.pNext};
        chosen->core.pNext = &chosen->optional[i];
    }
    vet_vk.vkGetPhysicalDeviceFeatures2(device, &chosen->core);
    for (size_t i = 0; i < VET_COUNT(optional); i++) {
        VkBool32 *flags = chosen->optional[i].flags;
        unsigned wanted = optional[i].also;
        for (const grant *row = optional[i].grants; row->number; row++) {
            wanted |= 1U << row->flag;
            if (flags[row->flag])
                VET_APPEND(chosen->enabled, row->number);
        }
        for (unsigned flag = 0; flag < MOST_FLAGS; flag++)
            flags[flag] &= wanted >> flag & 1;
    }
    choose_core(chosen, device);
}

vulkan_features vet_vulkan_features_of(VkPhysicalDevice device) {
    chosen_features chosen;
    choose_features(&chosen, device, 0);
    return chosen.enabled;
}

bool vet_vulkan_features_have(const vulkan_features *features, uint32_t number) {
    VET_EACH (feature, *features)
        if (*feature == number)
            return true;
    return false;
}

const char *vet_vulkan_capability_name(uint32_t number) {
    for (size_t i = 0; i < VET_COUNT(core); i++)
        if (core[i].number == number)
            return core[i].name;
    for (size_t i = 0; i < VET_COUNT(optional); i++)
        for (const grant *row = optional[i].grants; row->number; row++)
            if (row->number == number)
                return row->name;
    return NULL;
}

json_t *vet_vulkan_features_for(const vulkan_module *module, bool standalone) {
    json_t *features = json_array();
    for (size_t i = 0; i < VET_COUNT(optional); i++) {
        bool needed = standalone && !optional[i].grants[0].name;
        for (const grant *row = optional[i].grants; row->name; row++)
            needed |= vet_vulkan_module_declares(module, row->number);
        if (needed)
            json_array_append_new(features,
                                  json_pack("{s:i, s:s*}", "feature_type", (int)optional[i].type,
                                            "extension", optional[i].extension));
    }
    return features;
}

bool vet_vulkan_device_create(vet_context *context, VkPhysicalDevice physical, uint32_t family,
                              vet_error *error) {
    chosen_features chosen;
    choose_features(&chosen, physical, context->instance.layer_patch);
    context->enabled = chosen.enabled;
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &chosen.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = family,
                                       .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = chosen.extension_count,
        .ppEnabledExtensionNames = chosen.extensions,
    };
    return VULKAN_CALL(error, vkCreateDevice, physical, &info, NULL, &context->device);
}
