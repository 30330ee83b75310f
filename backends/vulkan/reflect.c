// What a standalone module takes, through SPIRV-Cross. Its resources are then renumbered as those
// of a portable kernel are, in one set: the dispatch's bindings, and after them its uniform blocks.
#include "reflect.h"

vet_declared vet_reflect_vector(spvc_type type) {
    vet_declared declared = {VET_OPAQUE, spvc_type_get_bit_width(type) / 8,
                             spvc_type_get_vector_size(type)};
    switch (spvc_type_get_basetype(type)) {
    case SPVC_BASETYPE_BOOLEAN:
        return (vet_declared){VET_BOOLEAN, sizeof(VkBool32), declared.lanes};
    case SPVC_BASETYPE_INT8:
    case SPVC_BASETYPE_INT16:
    case SPVC_BASETYPE_INT32:
    case SPVC_BASETYPE_INT64: declared.kind = VET_SIGNED; break;
    case SPVC_BASETYPE_UINT8:
    case SPVC_BASETYPE_UINT16:
    case SPVC_BASETYPE_UINT32:
    case SPVC_BASETYPE_UINT64: declared.kind = VET_UNSIGNED; break;
    case SPVC_BASETYPE_FP16:
    case SPVC_BASETYPE_FP32:
    case SPVC_BASETYPE_FP64: declared.kind = VET_FLOATING; break;
    default: break;
    }
    return declared;
}

vet_declared vet_reflect_type(spvc_type type) {
    return spvc_type_get_columns(type) > 1 ? (vet_declared){VET_OPAQUE} : vet_reflect_vector(type);
}

void vet_reflect_renumber(reflection *state, size_t id, size_t binding) {
    unsigned word = 0;
    if (spvc_compiler_get_binary_offset_for_decoration(state->compiler, (SpvId)id,
                                                       SpvDecorationBinding, &word))
        state->module->items[word] = (uint32_t)binding;
    if (spvc_compiler_get_binary_offset_for_decoration(state->compiler, (SpvId)id,
                                                       SpvDecorationDescriptorSet, &word))
        state->module->items[word] = 0;
}

void vet_reflect_name_by_number(const reflection *state, vet_parameter *parameter) {
    unsigned set = decoration_of(state, parameter->place, SpvDecorationDescriptorSet);
    unsigned binding = decoration_of(state, parameter->place, SpvDecorationBinding);
    if (set > 0)
        vet_parameter_name(parameter, "set%u_binding%u", set, binding);
    else
        vet_parameter_name(parameter, "binding%u", binding);
}

static void describe_buffer(const reflection *state, const spvc_reflected_resource *buffer,
                            vet_parameter *parameter) {
    spvc_type block = type_of(state, buffer->base_type_id);
    unsigned members = spvc_type_get_num_member_types(block);
    const SpvDecoration *decorations = NULL;
    size_t count = 0;
    spvc_compiler_get_buffer_block_decorations(state->compiler, buffer->id, &decorations, &count);
    for (size_t i = 0; i < count; i++)
        parameter->read_only |= decorations[i] == SpvDecorationNonWritable;
    if (members == 1) {
        unsigned stride = 0;
        parameter->type = vet_reflect_type(member_of(state, block, 0));
        if (spvc_type_get_num_array_dimensions(member_of(state, block, 0)) == 1)
            spvc_compiler_type_struct_member_array_stride(state->compiler, block, 0, &stride);
        parameter->unpadded =
            parameter->type.lanes == 3 && stride == 3 * parameter->type.lane_bytes;
    }
    vet_parameter_name(
        parameter, "%s",
        spvc_compiler_get_member_name(state->compiler, buffer->base_type_id, members - 1));
    vet_parameter_name(parameter, "%s",
                       spvc_compiler_get_name(state->compiler, buffer->base_type_id));
}

static const char *format_name(SpvImageFormat format) {
    switch (format) {
    case SpvImageFormatUnknown: return NULL;
    case SpvImageFormatRgba8: return "rgba8";
    case SpvImageFormatR32f: return "r32f";
    case SpvImageFormatRgba32f: return "rgba32f";
    case SpvImageFormatRg32f: return "rg32f";
    case SpvImageFormatR32i: return "r32i";
    case SpvImageFormatRg32i: return "rg32i";
    case SpvImageFormatRgba32i: return "rgba32i";
    case SpvImageFormatR32ui: return "r32ui";
    case SpvImageFormatRg32ui: return "rg32ui";
    case SpvImageFormatRgba32ui: return "rgba32ui";
    case SpvImageFormatR16f: return "r16f";
    case SpvImageFormatRg16f: return "rg16f";
    case SpvImageFormatRgba16f: return "rgba16f";
    case SpvImageFormatR16i: return "r16i";
    case SpvImageFormatRg16i: return "rg16i";
    case SpvImageFormatRgba16i: return "rgba16i";
    case SpvImageFormatR16ui: return "r16ui";
    case SpvImageFormatRg16ui: return "rg16ui";
    case SpvImageFormatRgba16ui: return "rgba16ui";
    case SpvImageFormatR8i: return "r8i";
    case SpvImageFormatRg8i: return "rg8i";
    case SpvImageFormatRgba8i: return "rgba8i";
    case SpvImageFormatR8ui: return "r8ui";
    case SpvImageFormatRg8ui: return "rg8ui";
    case SpvImageFormatRgba8ui: return "rgba8ui";
    default: return "another format";
    }
}

static bool describe_image(const reflection *state, const spvc_reflected_resource *image,
                           vet_parameter *parameter) {
    spvc_type type = type_of(state, image->base_type_id);
    parameter->read_only =
        parameter->sampled ||
        spvc_compiler_has_decoration(state->compiler, image->id, SpvDecorationNonWritable);
    parameter->format = format_name(spvc_type_get_image_storage_format(type));
    bool flat =
        spvc_type_get_image_dimension(type) == SpvDim2D && !spvc_type_get_image_arrayed(type);
    bool special = spvc_type_get_image_multisampled(type) || spvc_type_get_image_is_depth(type);
    vet_declared texel = vet_reflect_type(type_of(state, spvc_type_get_image_sampled_type(type)));
    if (spvc_type_get_image_dimension(type) == SpvDimBuffer) {
        parameter->takes = VET_TAKES_BUFFER;
        parameter->texels = true;
        parameter->type = texel;
        return true;
    }
    bool lacks_sampler = spvc_type_get_basetype(type) == SPVC_BASETYPE_IMAGE && parameter->sampled;
    return (flat && !lacks_sampler && !special && texel.kind == VET_FLOATING) ||
           vet_fail(
               state->error,
               "argument %s is no image2D, sampler2D or texel buffer, so a pass cannot give it",
               image->name);
}

static bool add_resources(reflection *state, spvc_resource_type kind) {
    resource_list list = resources_of(state, kind);
    VET_EACH (resource, list) {
        bool buffer = kind == SPVC_RESOURCE_TYPE_STORAGE_BUFFER;
        vet_parameter parameter = {.takes = buffer ? VET_TAKES_BUFFER : VET_TAKES_IMAGE,
                                   .sampled = !buffer && kind != SPVC_RESOURCE_TYPE_STORAGE_IMAGE,
                                   .place = resource->id};
        if (spvc_type_get_num_array_dimensions(type_of(state, resource->type_id)) > 0)
            return vet_fail(state->error,
                            "argument %s is an array of resources, so a pass cannot give it; "
                            "declare each by itself",
                            resource->name);
        vet_parameter_name(&parameter, "%s", spvc_compiler_get_name(state->compiler, resource->id));
        if (buffer)
            describe_buffer(state, resource, &parameter);
        else if (!describe_image(state, resource, &parameter))
            return false;
        vet_reflect_name_by_number(state, &parameter);
        VET_APPEND(state->program->signature, parameter);
    }
    return true;
}

static bool share_binding(const reflection *state, const vet_parameter *a, const vet_parameter *b) {
    return a != b && vet_parameter_is_storage(a) && vet_parameter_is_storage(b) &&
           same_binding(state, a->place, b->place);
}

// A block that the entry point never uses can still lend its name to a view that it does use.
static void lend_unused_names(reflection *state, vet_parameter *view) {
    const vet_dispatch *dispatch = state->program->desc.dispatch;
    resource_list all = {0};
    spvc_resources_get_resource_list_for_type(state->all, SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
                                              &all.items, &all.count);
    VET_EACH (resource, all) {
        vet_parameter other = {.takes = VET_TAKES_BUFFER, .place = resource->id};
        vet_parameter_name(&other, "%s", spvc_compiler_get_name(state->compiler, resource->id));
        describe_buffer(state, resource, &other);
        if (vet_parameter_find(view, dispatch) == VET_UNBOUND &&
            share_binding(state, view, &other) &&
            vet_parameter_find(&other, dispatch) != VET_UNBOUND) {
            memcpy(view->names, other.names, sizeof view->names);
            view->type.kind = VET_OPAQUE;
        }
    }
}

// Blocks that share a binding are views of one buffer, of any types, and a name for one serves all.
static void join_views(reflection *state) {
    const vet_dispatch *dispatch = state->program->desc.dispatch;
    VET_EACH (view, state->program->signature) {
        VET_EACH (other, state->program->signature) {
            if (!share_binding(state, view, other) ||
                vet_parameter_find(other, dispatch) == VET_UNBOUND)
                continue;
            if (vet_parameter_find(view, dispatch) == VET_UNBOUND)
                memcpy(view->names, other->names, sizeof view->names);
            if (vet_parameter_find(view, dispatch) == vet_parameter_find(other, dispatch))
                view->type.kind = other->type.kind = VET_OPAQUE;
        }
        lend_unused_names(state, view);
    }
}

static bool choose_entry(reflection *state, vulkan_stage *stage) {
    const spvc_entry_point *points = NULL;
    size_t count = 0;
    spvc_compiler_get_entry_points(state->compiler, &points, &count);
    vet_names kernels = {0};
    for (size_t i = 0; i < count; i++)
        if (points[i].execution_model == SpvExecutionModelGLCompute)
            VET_APPEND(kernels, points[i].name);
    const char *entry = vet_signature_entry(&state->program->desc, &kernels, state->error);
    if (!entry)
        return false;
    stage->entry = vet_format("%s", entry);
    spvc_set used = NULL;
    return (spvc_compiler_set_entry_point(state->compiler, entry, SpvExecutionModelGLCompute) ==
                SPVC_SUCCESS &&
            spvc_compiler_get_active_interface_variables(state->compiler, &used) == SPVC_SUCCESS &&
            spvc_compiler_create_shader_resources_for_active_variables(
                state->compiler, &state->resources, used) == SPVC_SUCCESS &&
            spvc_compiler_create_shader_resources(state->compiler, &state->all) == SPVC_SUCCESS) ||
           vet_fail(state->error, "SPIRV-Cross cannot list what %s uses", entry);
}

static bool refuse_others(const reflection *state) {
    for (spvc_resource_type kind = SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS;
         kind <= SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE; kind++)
        if (resources_of(state, kind).count > 0)
            return vet_fail(
                state->error,
                "argument %s is no buffer, image2D or sampler2D, so a pass cannot give it",
                resources_of(state, kind).items->name);
    return true;
}

static bool bind(reflection *state) {
    vet_program *program = state->program;
    join_views(state);
    if (!vet_signature_bind(&program->signature, &program->desc, state->error))
        return false;
    VET_EACH (parameter, program->signature) {
        if (parameter->takes == VET_TAKES_IMAGE)
            program->descriptors[parameter->index] = parameter->sampled
                                                         ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                         : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        if (parameter->texels &&
            !vet_vulkan_texels_fit(state->context, parameter, &program->desc, state->error))
            return false;
        if (parameter->texels)
            program->descriptors[parameter->index] = parameter->sampled
                                                         ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                                                         : VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
        if (parameter->uniform_bytes) {
            program->descriptors[parameter->index] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
            program->uniform_bytes[parameter->index] = parameter->uniform_bytes;
        }
        if (parameter->takes == VET_TAKES_IMAGE || parameter->takes == VET_TAKES_BUFFER)
            vet_reflect_renumber(state, parameter->place, parameter->index);
    }
    return true;
}

bool vet_vulkan_reflect(const vet_context *context, vet_program *program, vulkan_stage *stage,
                        vet_error *error) {
    reflection state = {program, &stage->module, .context = context, .error = error};
    vet_scoped vulkan_module simple = vet_vulkan_module_simplified(&stage->module);
    spvc_context cross = NULL;
    spvc_parsed_ir parsed = NULL;
    if (spvc_context_create(&cross) != SPVC_SUCCESS)
        return vet_fail(error, "SPIRV-Cross has no memory");
    spvc_result result = spvc_context_parse_spirv(cross, simple.items, simple.count, &parsed);
    if (result == SPVC_SUCCESS)
        result = spvc_context_create_compiler(cross, SPVC_BACKEND_NONE, parsed,
                                              SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &state.compiler);
    bool ok = result == SPVC_SUCCESS ||
              vet_fail(error, "SPIRV-Cross: %s", spvc_context_get_last_error_string(cross));
    ok = ok && choose_entry(&state, stage);
    ok = ok && refuse_others(&state);
    ok = ok && add_resources(&state, SPVC_RESOURCE_TYPE_STORAGE_BUFFER);
    ok = ok && add_resources(&state, SPVC_RESOURCE_TYPE_STORAGE_IMAGE);
    ok = ok && add_resources(&state, SPVC_RESOURCE_TYPE_SAMPLED_IMAGE);
    ok = ok && add_resources(&state, SPVC_RESOURCE_TYPE_SEPARATE_IMAGE);
    ok = ok && vet_reflect_blocks(&state);
    if (ok)
        vet_reflect_constants(&state);
    ok = ok && bind(&state) && vet_reflect_set_constants(&state, &stage->constants) &&
         vet_reflect_set_group(&state, &stage->constants);
    spvc_context_destroy(cross);
    return ok;
}
