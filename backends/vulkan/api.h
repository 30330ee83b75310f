// Vulkan 1.1 through the loader, which is opened at run time, and what this backend's files share.
#pragma once

#include "backend.h"
#include "blocks.h"
#include "patch.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#define VULKAN_FUNCTIONS(X)                                                                        \
    X(vkEnumerateInstanceExtensionProperties)                                                      \
    X(vkEnumerateInstanceLayerProperties)                                                          \
    X(vkCreateInstance)                                                                            \
    X(vkDestroyInstance)                                                                           \
    X(vkGetInstanceProcAddr)                                                                       \
    X(vkEnumeratePhysicalDevices)                                                                  \
    X(vkEnumerateDeviceExtensionProperties)                                                        \
    X(vkGetPhysicalDeviceProperties)                                                               \
    X(vkGetPhysicalDeviceProperties2)                                                              \
    X(vkGetPhysicalDeviceFeatures)                                                                 \
    X(vkGetPhysicalDeviceFeatures2)                                                                \
    X(vkGetPhysicalDeviceMemoryProperties)                                                         \
    X(vkGetPhysicalDeviceQueueFamilyProperties)                                                    \
    X(vkGetPhysicalDeviceFormatProperties)                                                         \
    X(vkCreateDevice)                                                                              \
    X(vkDestroyDevice)                                                                             \
    X(vkGetDeviceQueue)                                                                            \
    X(vkCreateBuffer)                                                                              \
    X(vkDestroyBuffer)                                                                             \
    X(vkCreateBufferView)                                                                          \
    X(vkDestroyBufferView)                                                                         \
    X(vkGetBufferMemoryRequirements)                                                               \
    X(vkAllocateMemory)                                                                            \
    X(vkFreeMemory)                                                                                \
    X(vkBindBufferMemory)                                                                          \
    X(vkMapMemory)                                                                                 \
    X(vkFlushMappedMemoryRanges)                                                                   \
    X(vkInvalidateMappedMemoryRanges)                                                              \
    X(vkCreateImage)                                                                               \
    X(vkDestroyImage)                                                                              \
    X(vkGetImageMemoryRequirements)                                                                \
    X(vkBindImageMemory)                                                                           \
    X(vkCreateImageView)                                                                           \
    X(vkDestroyImageView)                                                                          \
    X(vkCreateSampler)                                                                             \
    X(vkDestroySampler)                                                                            \
    X(vkCreateShaderModule)                                                                        \
    X(vkDestroyShaderModule)                                                                       \
    X(vkCreateDescriptorSetLayout)                                                                 \
    X(vkDestroyDescriptorSetLayout)                                                                \
    X(vkCreatePipelineLayout)                                                                      \
    X(vkDestroyPipelineLayout)                                                                     \
    X(vkCreateComputePipelines)                                                                    \
    X(vkDestroyPipeline)                                                                           \
    X(vkCreateDescriptorPool)                                                                      \
    X(vkDestroyDescriptorPool)                                                                     \
    X(vkAllocateDescriptorSets)                                                                    \
    X(vkUpdateDescriptorSets)                                                                      \
    X(vkCreateCommandPool)                                                                         \
    X(vkDestroyCommandPool)                                                                        \
    X(vkAllocateCommandBuffers)                                                                    \
    X(vkFreeCommandBuffers)                                                                        \
    X(vkBeginCommandBuffer)                                                                        \
    X(vkEndCommandBuffer)                                                                          \
    X(vkCmdBindPipeline)                                                                           \
    X(vkCmdBindDescriptorSets)                                                                     \
    X(vkCmdPushConstants)                                                                          \
    X(vkCmdDispatch)                                                                               \
    X(vkCmdDispatchBase)                                                                           \
    X(vkCmdDispatchIndirect)                                                                       \
    X(vkCmdCopyBuffer)                                                                             \
    X(vkCmdCopyImage)                                                                              \
    X(vkCmdCopyBufferToImage)                                                                      \
    X(vkCmdCopyImageToBuffer)                                                                      \
    X(vkCmdPipelineBarrier)                                                                        \
    X(vkCmdResetQueryPool)                                                                         \
    X(vkCmdWriteTimestamp)                                                                         \
    X(vkCreateQueryPool)                                                                           \
    X(vkDestroyQueryPool)                                                                          \
    X(vkGetQueryPoolResults)                                                                       \
    X(vkCreateFence)                                                                               \
    X(vkDestroyFence)                                                                              \
    X(vkResetFences)                                                                               \
    X(vkWaitForFences)                                                                             \
    X(vkGetFenceStatus)                                                                            \
    X(vkQueueSubmit)

#define VULKAN_DECLARE(name) PFN_##name name;
extern struct vet_vulkan_api { VULKAN_FUNCTIONS(VULKAN_DECLARE) } vet_vk;

bool vet_vulkan_load(vet_error *error);

bool vet_vulkan_ok(VkResult result, const char *call, vet_error *error);
#define VULKAN_CALL(error, name, ...) vet_vulkan_ok(vet_vk.name(__VA_ARGS__), #name, error)

enum { VULKAN_MAX_DEVICES = 64 };

enum { VULKAN_PUSHED = -1, VULKAN_MAX_BLOCKS = 12 };
enum { VULKAN_MAX_DESCRIPTORS = VET_MAX_BINDINGS + 1 + VULKAN_MAX_BLOCKS };
enum { VULKAN_NEWEST_SPIRV = 5 }; // the minor version that goes with Vulkan 1.2

typedef struct {
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice devices[VULKAN_MAX_DEVICES];
    uint32_t device_count;
    uint32_t layer_patch; // the patch version of the validation layer, or 0 without one
} vulkan_instance;

// Operations and capabilities of SPIR-V that older headers lack.
enum {
    SPIRV_TYPE_COOPERATIVE_MATRIX_KHR = 4456,
    SPIRV_MATRIX_LOAD_KHR = 4457,
    SPIRV_MATRIX_MULTIPLY_ADD_KHR = 4459,
    SPIRV_TYPE_COOPERATIVE_MATRIX_NV = 5358,
    SPIRV_MATRIX_LOAD_NV = 5359,
    SPIRV_MATRIX_MULTIPLY_ADD_NV = 5361,
    SPIRV_TYPE_TENSOR_LAYOUT_NV = 5370,
    SPIRV_TYPE_TENSOR_VIEW_NV = 5371,
};
enum { SPIRV_COOPERATIVE_MATRIX_KHR = 6022, SPIRV_COOPERATIVE_MATRIX_NV = 5357 };
enum { SPIRV_DOT_PRODUCT = 6019, SPIRV_BFLOAT16_COOPERATIVE_MATRIX = 5118 };

// Device features that no capability of SPIR-V stands for. They are numbered apart from those.
enum {
    VULKAN_SCALAR_LAYOUT = 1 << 30,
    VULKAN_SUBGROUP_SIZE_CONTROL,
    VULKAN_FULL_SUBGROUPS,
    VULKAN_FLEXIBLE_MATRICES,
};

typedef VET_LIST(uint32_t) vulkan_features;

struct vet_context {
    vulkan_instance instance;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t api_version;
    VkPhysicalDevice physical;
    VkPhysicalDeviceLimits limits;
    vulkan_features enabled; // capabilities of SPIR-V, and the other features
    VkDevice device;
    VkQueue queue;
    VkCommandPool commands;
    VkFence fence;
    bool discrete;          // it shares neither memory nor power with the host
    VkQueryPool timestamps; // null if the queue has no timer
    uint64_t tick_mask;
    double tick_s;
    VkSampler samplers[VET_SAMPLERS]; // made with the first image
};

// Vulkan cannot copy from plain memory. A pageable buffer is a pinned one, with a memcpy before
// or after the submission, as an application has to do it.
struct vet_memory {
    VkBuffer buffer;
    VkDeviceMemory allocation;
    char *mapped, *pageable;
    bool needs_flush;

    vet_image_rows rows;
    VkImage image; // in place of `buffer`
    VkImageView view;
};

struct vet_program {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    vet_program_desc desc;
    uint32_t push_bytes;
    VkDescriptorType descriptors[VULKAN_MAX_DESCRIPTORS]; // the bindings, then the uniform blocks

    // Of a standalone kernel. A value's block is VULKAN_PUSHED, or the number of a uniform block.
    vet_signature signature;
    size_t block_count, block_bytes[VULKAN_MAX_BLOCKS];
    vet_filled_blocks filled;
    size_t uniform_bytes[VET_MAX_BINDINGS + 1]; // of each binding that is a uniform block
};

typedef VET_LIST(uint32_t) vulkan_module;

enum { SPIRV_VERSION_WORD = 1, SPIRV_ID_BOUND_WORD = 3, SPIRV_HEADER_WORDS = 5 };

// An instruction's first word holds its operation and its length.
static inline uint32_t vet_spirv_operation(const uint32_t *instruction) {
    return *instruction & 0xffff;
}

static inline const uint32_t *vet_spirv_next(const uint32_t *instruction) {
    return instruction + (*instruction >> 16);
}

typedef struct {
    VET_LIST(VkSpecializationMapEntry) entries;
    VET_LIST(uint64_t) data;
} vulkan_constants;

// What a pipeline is made from.
typedef struct {
    vulkan_module module;
    char *entry; // NULL for `main`
    vulkan_constants constants;
} vulkan_stage;

// instance.c
bool vet_vulkan_instance_open(vulkan_instance *instance, bool debug, vet_error *error);
void vet_vulkan_instance_close(vulkan_instance *instance);
bool vet_vulkan_device_has(VkPhysicalDevice device, const char *extension);
// The family that computes, preferring one with a timer. False if there is none.
bool vet_vulkan_queue_family(VkPhysicalDevice device, uint32_t *family, uint32_t *timer_bits);

// device.c
// What a device would be created with. The caller frees its items.
vulkan_features vet_vulkan_features_of(VkPhysicalDevice device);
bool vet_vulkan_features_have(const vulkan_features *features, uint32_t number);
// Of a capability that gpuvet enables wherever a device has it, or else NULL.
const char *vet_vulkan_capability_name(uint32_t number);
// A new array with the `feature_type` and any `extension` of each structure of features that a
// module needs. A standalone one may also need those that no capability stands for.
json_t *vet_vulkan_features_for(const vulkan_module *module, bool standalone);
bool vet_vulkan_device_create(vet_context *context, VkPhysicalDevice physical, uint32_t family,
                              vet_error *error);

// enumerate.c
// Those that compute shaders have.
VkSubgroupFeatureFlags vet_vulkan_subgroup_operations(VkPhysicalDevice device);
void vet_vulkan_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none);

// image.c
VkFormat vet_vulkan_image_format(vet_image_format format);
bool vet_vulkan_image_create(vet_context *context, vet_memory *memory, const vet_memory_desc *desc,
                             vet_error *error);
void vet_vulkan_image_copy(VkCommandBuffer commands, const vet_command *copy);

// memory.c
// Sets the memory's `allocation` and `needs_flush`.
bool vet_vulkan_memory_allocate(vet_context *context, vet_memory *memory, vet_place place,
                                VkMemoryRequirements needs, vet_error *error);
vet_memory *vet_vulkan_memory_create(vet_context *context, const vet_memory_desc *desc,
                                     vet_error *error);
void *vet_vulkan_memory_map(vet_context *context, vet_memory *memory, vet_error *error);
void vet_vulkan_memory_destroy(vet_context *context, vet_memory *memory);
// Make the host's writes to a range visible to the device, and the device's to the host.
bool vet_vulkan_memory_send(vet_context *context, const vet_range *range, vet_error *error);
bool vet_vulkan_memory_receive(vet_context *context, const vet_range *range, vet_error *error);

// program.c
vet_program *vet_vulkan_program_create(vet_context *context, const vet_program_desc *desc,
                                       vet_error *error);
// All of that but what the driver makes. Clear the stage, whatever the outcome.
vet_program *vet_vulkan_program_prepare(vet_context *context, const vet_program_desc *desc,
                                        vulkan_stage *stage, vet_error *error);
void vet_vulkan_stage_clear(vulkan_stage *stage);
void vet_vulkan_program_destroy(vet_context *context, vet_program *program);
// What holds a command's values for a uniform block. On failure it has no memory.
vet_range vet_vulkan_block(vet_context *context, const vet_command *command, size_t block,
                           vet_error *error);

// glsl.c. A program that the user names is taken to be of any version that is asked for.
bool vet_vulkan_glslang_is_at_least(int major, int minor);
bool vet_vulkan_compile(const vet_program_desc *desc, vulkan_module *module, vet_error *error);

// spirv.c. Free a module's items, whatever the outcome. Without a context, it is for any device.
bool vet_vulkan_module_make(const vet_context *context, const vet_program_desc *desc,
                            vulkan_module *module, vet_error *error);
void vet_vulkan_module_add(vulkan_module *module, const void *words, size_t count);
bool vet_vulkan_module_declares(const vulkan_module *module, uint32_t capability);
// A copy for SPIRV-Cross, in which older types stand for those that it may not know. Decorations
// lie where they did.
vulkan_module vet_vulkan_module_simplified(const vulkan_module *module);
char *vet_vulkan_translate(const vet_program_desc *desc, unsigned architecture, size_t *bytes,
                           vet_error *error);

// reflect.c: binds a standalone program's signature, and completes its stage.
bool vet_vulkan_reflect(const vet_context *context, vet_program *program, vulkan_stage *stage,
                        vet_error *error);

// shared.c: what the entry point of a complete stage uses, whose module is valid.
uint64_t vet_vulkan_shared_bytes(const vulkan_stage *stage);
// By id, the value of each constant, or 0 where that is not known. The caller frees it.
uint32_t *vet_vulkan_constant_values(const vulkan_stage *stage);

// matrices.c: what the built-in cases can use with the glslang at hand.
vet_matrix_units vet_vulkan_matrix_units(VkInstance instance, VkPhysicalDevice device);
// Fails as unavailable if the device cannot multiply the stage's cooperative matrices.
bool vet_vulkan_matrices_fit(const vet_context *context, const vulkan_stage *stage,
                             vet_error *error);

// texels.c
bool vet_vulkan_texels_fit(const vet_context *context, const vet_parameter *parameter,
                           const vet_program_desc *desc, vet_error *error);
bool vet_vulkan_texel_view(const vet_context *context, vet_range range, vet_type type,
                           VkBufferView *view, vet_error *error);

// batch.c
// Submits the commands and waits for them.
bool vet_vulkan_run(vet_context *context, VkCommandBuffer commands, vet_error *error);
bool vet_vulkan_batch_record(vet_context *context, vet_batch *batch, vet_error *error);
void vet_vulkan_batch_forget(vet_context *context, vet_batch *batch);
bool vet_vulkan_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                             vet_error *error);

// vulkan.c
vet_context *vet_vulkan_open(const vet_backend *self, const vet_context_desc *desc,
                             vet_error *error);
void vet_vulkan_close(vet_context *context);

// reproduce.c
extern const vet_reproducer_traits vet_vulkan_reproducer;
