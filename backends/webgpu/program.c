// A shader module as a pipeline. A portable kernel reaches the library as glslang's SPIR-V.
#include "api.h"

#include "base/json.h"

extern const vet_backend vet_backend_vulkan;

static bool create_module(vet_context *context, const void *source, webgpu_stage *stage,
                          vet_error *error) {
    stage->module = vet_wgpu.wgpuDeviceCreateShaderModule(context->device,
                                                          &(WGPUShaderModuleDescriptor){source});
    return vet_webgpu_ok(context, error);
}

bool vet_webgpu_compile(vet_context *context, const char *wgsl, webgpu_stage *stage,
                        vet_error *error) {
    // The library takes the text for UTF-8 without looking, and misreads what follows other bytes.
    vet_scoped char *text = vet_mend_utf8(vet_format("%s", wgsl));
    WGPUShaderSourceWGSL source = {{.sType = WGPUSType_ShaderSourceWGSL}, vet_webgpu_string(text)};
    return create_module(context, &source, stage, error);
}

void vet_webgpu_stage_clear(webgpu_stage *stage) {
    WEBGPU_DROP(ShaderModule, stage->module);
    free(stage->entry);
    VET_EACH (constant, stage->constants)
        free((char *)constant->key.data);
    free(stage->constants.items);
}

static bool create_group_layouts(vet_context *context, vet_program *program, vet_error *error) {
    uint32_t most = VET_MIN(context->limits.maxBindGroups, (uint32_t)WEBGPU_MAX_GROUPS);
    VET_EACH (resource, program->resources) {
        if (resource->group >= most)
            return vet_unavailable(error,
                                   "needs @group(%u), past the target's limit (maxBindGroups = %u)",
                                   resource->group, most);
        resource->layout.visibility = WGPUShaderStage_Compute;
        program->group_count = VET_MAX(program->group_count, resource->group + 1);
    }
    for (uint32_t group = 0; group < program->group_count; group++) {
        vet_scoped VET_LIST(WGPUBindGroupLayoutEntry) entries = {0};
        VET_EACH (resource, program->resources)
            if (resource->group == group)
                VET_APPEND(entries, resource->layout);
        WGPUBindGroupLayoutDescriptor descriptor = {.entryCount = entries.count,
                                                    .entries = entries.items};
        program->layouts[group] =
            vet_wgpu.wgpuDeviceCreateBindGroupLayout(context->device, &descriptor);
    }
    return vet_webgpu_ok(context, error);
}

bool vet_webgpu_link(vet_context *context, vet_program *program, const webgpu_stage *stage,
                     vet_error *error) {
    if (program->push_bytes > context->native_limits.maxPushConstantSize)
        return vet_unavailable(error,
                               "needs %u bytes of push constants, past the target's limit "
                               "(maxPushConstantSize = %u)",
                               program->push_bytes, context->native_limits.maxPushConstantSize);
    if (!create_group_layouts(context, program, error))
        return false;
    WGPUPipelineLayoutExtras extras = {
        .chain.sType = WGPUSType_PipelineLayoutExtras,
        .pushConstantRangeCount = program->push_bytes > 0,
        .pushConstantRanges =
            &(WGPUPushConstantRange){WGPUShaderStage_Compute, 0, program->push_bytes},
    };
    WGPUPipelineLayoutDescriptor layout = {&extras, .bindGroupLayoutCount = program->group_count,
                                           .bindGroupLayouts = program->layouts};
    WGPUComputePipelineDescriptor descriptor = {
        .layout = vet_wgpu.wgpuDeviceCreatePipelineLayout(context->device, &layout),
        .compute = {NULL, stage->module, vet_webgpu_string(stage->entry ? stage->entry : "main"),
                    stage->constants.count, stage->constants.items},
    };
    program->pipeline = vet_wgpu.wgpuDeviceCreateComputePipeline(context->device, &descriptor);
    WEBGPU_DROP(PipelineLayout, descriptor.layout);
    return vet_webgpu_ok(context, error);
}

WGPUTextureBindingLayout vet_webgpu_texture_layout(const vet_binding *binding) {
    bool filters = binding->sampler.filter == VET_LINEAR;
    return (WGPUTextureBindingLayout){
        .sampleType =
            filters ? WGPUTextureSampleType_Float : WGPUTextureSampleType_UnfilterableFloat,
        .viewDimension = WGPUTextureViewDimension_2D,
    };
}

WGPUSamplerBindingLayout vet_webgpu_sampler_layout(const vet_binding *binding) {
    bool filters = binding->sampler.filter == VET_LINEAR;
    return (WGPUSamplerBindingLayout){.type = filters ? WGPUSamplerBindingType_Filtering
                                                      : WGPUSamplerBindingType_NonFiltering};
}

static void add_portable_resource(vet_program *program, uint32_t index) {
    vet_image_format image = program->desc.images[index];
    const vet_binding *binding = image ? &program->desc.dispatch->buffers[index] : NULL;
    WGPUBindGroupLayoutEntry layout = {.binding = index};
    if (!binding) {
        layout.buffer.type = WGPUBufferBindingType_Storage;
    } else if (binding->sampler.filter) {
        layout.texture = vet_webgpu_texture_layout(binding);
        WGPUBindGroupLayoutEntry sampler = {.binding = VET_FIRST_SAMPLER_BINDING + index,
                                            .sampler = vet_webgpu_sampler_layout(binding)};
        VET_APPEND(program->resources, (webgpu_resource){0, sampler, index});
    } else {
        layout.storageTexture = (WGPUStorageTextureBindingLayout){
            .access = binding->access == VET_READ ? WGPUStorageTextureAccess_ReadOnly
                                                  : WGPUStorageTextureAccess_WriteOnly,
            .format = vet_webgpu_image_format(image),
            .viewDimension = WGPUTextureViewDimension_2D,
        };
    }
    VET_APPEND(program->resources, (webgpu_resource){0, layout, index});
}

static bool prepare_portable(vet_context *context, vet_program *program, webgpu_stage *stage,
                             vet_error *error) {
    const vet_program_desc *desc = &program->desc;
    for (uint32_t i = 0; i < desc->binding_count; i++)
        add_portable_resource(program, i);
    program->push_bytes = (uint32_t)(sizeof(vet_tile) + vet_dispatch_value_bytes(desc->dispatch));
    size_t bytes = 0;
    vet_scoped void *words = vet_backend_vulkan.program_translate(desc, 0, &bytes, error);
    WGPUShaderSourceSPIRV source = {
        {.sType = WGPUSType_ShaderSourceSPIRV}, (uint32_t)(bytes / sizeof(uint32_t)), words};
    return words && create_module(context, &source, stage, error);
}

static bool prepare_standalone(vet_context *context, vet_program *program, webgpu_stage *stage,
                               vet_error *error) {
    const vet_dispatch *dispatch = program->desc.dispatch;
    if (dispatch->kernel.options)
        return vet_fail(error, "WebGPU's compiler takes no options");
    if (!vet_launch_fits(dispatch, true, false, error))
        return false;
    return vet_webgpu_compile(context, program->desc.source, stage, error) &&
           vet_webgpu_reflect(program, stage, error);
}

vet_program *vet_webgpu_program_create(vet_context *context, const vet_program_desc *desc,
                                       vet_error *error) {
    const vet_kernel *kernel = &desc->dispatch->kernel;
    if (!vet_subgroup_size_fits(kernel, 0, 0, error))
        return NULL;
    vet_program *program = vet_alloc(1, sizeof *program);
    program->desc = *desc;
    webgpu_stage stage = {0};
    bool ok = vet_kernel_is_standalone(kernel) ? prepare_standalone(context, program, &stage, error)
                                               : prepare_portable(context, program, &stage, error);
    ok = ok && vet_webgpu_link(context, program, &stage, error);
    vet_webgpu_stage_clear(&stage);
    if (!ok)
        vet_webgpu_program_destroy(context, program);
    return ok ? program : NULL;
}

void vet_webgpu_program_destroy(vet_context *context, vet_program *program) {
    if (!program)
        return;
    WEBGPU_DROP(ComputePipeline, program->pipeline);
    for (uint32_t group = 0; group < program->group_count; group++)
        WEBGPU_DROP(BindGroupLayout, program->layouts[group]);
    vet_blocks_clear(&program->filled, context, vet_webgpu_memory_destroy);
    free(program->resources.items);
    free(program->signature.items);
    free(program);
}
