// The choice of Vulkan memory types, on the heaps of devices that are not here.
#include "expect.h"
#include "vulkan/api.h"

enum { LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, FAILED = -1 };
enum { SEEN = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };

// An APU: a small heap of its own, and the host's memory. Two types need features that are off.
static const VkPhysicalDeviceMemoryProperties apu = {
    .memoryTypeCount = 5,
    .memoryTypes = {{LOCAL, 0},
                    {LOCAL | VK_MEMORY_PROPERTY_PROTECTED_BIT, 1},
                    {LOCAL | SEEN | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD, 1},
                    {SEEN, 1},
                    {SEEN | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}},
    .memoryHeapCount = 2,
    .memoryHeaps = {{256, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {1024}},
};

static VkDeviceSize used_bytes[2];
static int last_type;

static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice device,
                                                      const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *callbacks,
                                                      VkDeviceMemory *memory) {
    uint32_t heap = apu.memoryTypes[info->memoryTypeIndex].heapIndex;
    EXPECT(info->allocationSize <= apu.memoryHeaps[heap].size);
    if (used_bytes[heap] + info->allocationSize > apu.memoryHeaps[heap].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    used_bytes[heap] += info->allocationSize;
    last_type = (int)info->memoryTypeIndex;
    return VK_SUCCESS;
}

static vet_error error;

static int type_for(bool discrete, vet_place place, VkDeviceSize bytes) {
    vet_context context = {.memory = apu, .discrete = discrete};
    VkMemoryRequirements needs = {bytes, 1, UINT32_MAX};
    return vet_vulkan_memory_allocate(&context, &(vet_memory){0}, place, needs, &error) ? last_type
                                                                                        : FAILED;
}

int main(void) {
    vet_vk.vkAllocateMemory = allocate_memory;
    EXPECT(type_for(false, VET_PINNED, 100) == 4);
    EXPECT(type_for(false, VET_ON_DEVICE, 300) == 3);
    EXPECT(type_for(false, VET_ON_DEVICE, 200) == 0);
    EXPECT(type_for(false, VET_ON_DEVICE, 200) == 3);
    // A card's figures would be those of its link.
    EXPECT(type_for(true, VET_ON_DEVICE, 200) == FAILED);
    EXPECT_TEXT(error.text, "VK_ERROR_OUT_OF_DEVICE_MEMORY");
    EXPECT(type_for(true, VET_ON_DEVICE, 300) == FAILED);
    EXPECT(type_for(false, VET_ON_DEVICE, 1000) == FAILED);
    EXPECT_TEXT(error.text, "VK_ERROR_OUT_OF_DEVICE_MEMORY");
    EXPECT(type_for(false, VET_ON_DEVICE, 2000) == FAILED);
    EXPECT_TEXT(error.text, "no heap");
    return failures > 0;
}
