// A SPIR-V module as a pipeline, with one set of descriptors.
#include "api.h"

#include "model/plan/fit.h"

static VkDescriptorType usual_descriptor(const vet_program_desc *desc, size_t index) {
    if (index >= desc->binding_count)
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (!desc->images[index])
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    return desc->dispatch->buffers[index].sampler.filter ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                         : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

static bool make_layouts(vet_context *context, vet_program *program, vet_error *error) {
    VkDescriptorSetLayoutBinding bindings[VULKAN_MAX_DESCRIPTORS];
    uint32_t count = (uint32_t)(program->desc.binding_count + program->block_count);
    for (uint32_t i = 0; i < count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, program->descriptors[i], 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings,
    };
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &program->set_layout,
        .pushConstantRangeCount = program->push_bytes > 0,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, program->push_bytes},
    };
    return VULKAN_CALL(error, vkCreateDescriptorSetLayout, context->device, &set, NULL,
                       &program->set_layout) &&
           VULKAN_CALL(error, vkCreatePipelineLayout, context->device, &layout, NULL,
                       &program->layout);
}

// A shader that requires a size, or has cooperative matrices, also counts on full subgroups.
static bool choose_subgroups(const vet_context *context, const vet_program *program,
                             const vulkan_stage *stage, VkPipelineShaderStageCreateInfo *info,
                             VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT *required,
                             vet_error *error) {
    const vet_kernel *kernel = &program->desc.dispatch->kernel;
    bool matrices = vet_vulkan_module_declares(&stage->module, SPIRV_COOPERATIVE_MATRIX_KHR);
    if (!kernel->subgroup_size && !matrices)
        return true;
    bool controls = vet_vulkan_features_have(&context->enabled, VULKAN_SUBGROUP_SIZE_CONTROL);
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT range = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
    VkPhysicalDeviceSubgroupProperties usual = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, controls ? &range : NULL};
    VkPhysicalDeviceProperties2 query = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &usual};
    vet_vk.vkGetPhysicalDeviceProperties2(context->physical, &query);
    controls &= (range.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
    if (!vet_subgroup_size_fits(kernel, controls ? range.minSubgroupSize : usual.subgroupSize,
                                controls ? range.maxSubgroupSize : usual.subgroupSize, error))
        return false;
    uint32_t size = kernel->subgroup_size ? kernel->subgroup_size : usual.subgroupSize;
    vet_shape group = *program->desc.group;
    if (controls && kernel->subgroup_size) {
        if (vet_shape_count(group) > (size_t)size * range.maxComputeWorkgroupSubgroups)
            return vet_unavailable(error,
                                   "needs more subgroups in a workgroup than the target has "
                                   "(maxComputeWorkgroupSubgroups = %u)",
                                   range.maxComputeWorkgroupSubgroups);
        required->requiredSubgroupSize = size;
        info->pNext = required;
    }
    if (group.along[0] % size == 0 &&
        vet_vulkan_features_have(&context->enabled, VULKAN_FULL_SUBGROUPS))
        info->flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    return true;
}

// Vulkan counts an offset in workgroups.
static bool origin_fits(const vet_program_desc *desc, vet_error *error) {
    const vet_dispatch *dispatch = desc->dispatch;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = vet_shape_length(*desc->group, axis);
        if (dispatch->origin[axis] % size != 0)
            return vet_unavailable(error,
                                   "needs an offset of %u, and Vulkan's are whole workgroups of %u",
                                   dispatch->origin[axis], size);
    }
    return true;
}

static bool make_pipeline(vet_context *context, vet_program *program, const vulkan_stage *stage,
                          vet_error *error) {
    const vulkan_constants *constants = &stage->constants;
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = stage->module.count * sizeof(uint32_t),
        .pCode = stage->module.items,
    };
    VkSpecializationInfo specialization = {
        (uint32_t)constants->entries.count, constants->entries.items,
        constants->data.count * sizeof(uint64_t), constants->data.items};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = stage->entry ? stage->entry : "main",
                  .pSpecializationInfo = constants->entries.count > 0 ? &specialization : NULL},
        .layout = program->layout,
    };
    const vet_dispatch *dispatch = program->desc.dispatch;
    if (vet_kernel_is_standalone(&dispatch->kernel) && vet_dispatch_has_origin(dispatch))
        info.flags = VK_PIPELINE_CREATE_DISPATCH_BASE;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT required = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT};
    if (!choose_subgroups(context, program, stage, &info.stage, &required, error))
        return false;
    bool ok = VULKAN_CALL(error, vkCreateShaderModule, context->device, &module, NULL,
                          &info.stage.module) &&
              VULKAN_CALL(error, vkCreateComputePipelines, context->device, VK_NULL_HANDLE, 1,
                          &info, NULL, &program->pipeline);
    vet_vk.vkDestroyShaderModule(context->device, info.stage.module, NULL);
    return ok;
}

vet_program *vet_vulkan_program_prepare(vet_context *context, const vet_program_desc *desc,
                                        vulkan_stage *stage, vet_error *error) {
    vet_program *program = vet_alloc(1, sizeof *program);
    program->desc = *desc;
    for (size_t i = 0; i < VULKAN_MAX_DESCRIPTORS; i++)
        program->descriptors[i] = usual_descriptor(desc, i);
    bool ok = vet_vulkan_module_make(context, desc, &stage->module, error);
    if (vet_kernel_is_standalone(&desc->dispatch->kernel)) {
        ok = ok && vet_vulkan_reflect(context, program, stage, error);
        ok = ok && vet_group_fits(desc->limits, *desc->group, error);
        ok = ok && vet_shared_fits(desc->limits, vet_vulkan_shared_bytes(stage), error);
        ok = ok && origin_fits(desc, error) && vet_vulkan_matrices_fit(context, stage, error);
    } else {
        program->push_bytes =
            (uint32_t)(sizeof(vet_tile) + vet_dispatch_value_bytes(desc->dispatch));
    }
    if (ok && program->push_bytes > context->limits.maxPushConstantsSize)
        ok = vet_unavailable(error,
                             "needs %u bytes of push constants, past the target's limit "
                             "(maxPushConstantsSize = %u)",
                             program->push_bytes, context->limits.maxPushConstantsSize);
    if (!ok)
        vet_vulkan_program_destroy(context, program);
    return ok ? program : NULL;
}

void vet_vulkan_stage_clear(vulkan_stage *stage) {
    free(stage->module.items);
    free(stage->entry);
    free(stage->constants.entries.items);
    free(stage->constants.data.items);
}

vet_program *vet_vulkan_program_create(vet_context *context, const vet_program_desc *desc,
                                       vet_error *error) {
    vulkan_stage stage = {0};
    vet_program *program = vet_vulkan_program_prepare(context, desc, &stage, error);
    bool ok = program && make_layouts(context, program, error);
    ok = ok && make_pipeline(context, program, &stage, error);
    vet_vulkan_stage_clear(&stage);
    if (!ok)
        vet_vulkan_program_destroy(context, program);
    return ok ? program : NULL;
}

static bool upload_block(vet_context *context, vet_filled_block *block, vet_error *error) {
    vet_memory *staged =
        vet_vulkan_memory_create(context, &(vet_memory_desc){VET_PINNED, block->bytes}, error);
    if (staged) {
        memcpy(vet_vulkan_memory_map(context, staged, error), block->content, block->bytes);
        block->memory = vet_vulkan_memory_create(
            context, &(vet_memory_desc){VET_ON_DEVICE, block->bytes, .any_use = true}, error);
    }
    double device_s;
    vet_command copy = {.ranges = {{block->memory, 0, block->bytes}, {staged, 0, block->bytes}}};
    bool ok =
        block->memory && vet_vulkan_batch_submit(context, &(vet_batch){&copy, 1}, &device_s, error);
    vet_vulkan_memory_destroy(context, staged);
    return ok;
}

vet_range vet_vulkan_block(vet_context *context, const vet_command *command, size_t block,
                           vet_error *error) {
    vet_program *program = command->program;
    vet_filled_block *filled =
        vet_block_find(&program->filled, &program->signature, (int)block,
                       program->block_bytes[block], &program->desc, command->values, error);
    bool ok = filled && (filled->memory || upload_block(context, filled, error));
    return ok ? (vet_range){filled->memory, 0, filled->bytes} : (vet_range){0};
}

void vet_vulkan_program_destroy(vet_context *context, vet_program *program) {
    if (!program)
        return;
    vet_vk.vkDestroyPipeline(context->device, program->pipeline, NULL);
    vet_vk.vkDestroyPipelineLayout(context->device, program->layout, NULL);
    vet_vk.vkDestroyDescriptorSetLayout(context->device, program->set_layout, NULL);
    vet_blocks_clear(&program->filled, context, vet_vulkan_memory_destroy);
    free(program->signature.items);
    free(program);
}
