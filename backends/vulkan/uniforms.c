// The push constants and uniform blocks of a standalone module, and the values that they take.
#include "reflect.h"

// An array of anything but numbers and matrices is given as a struct, with all its bytes.
static void describe_member(const reflection *state, spvc_type_id holder, unsigned member,
                            vet_parameter *parameter) {
    spvc_type structure = type_of(state, holder);
    spvc_type type = member_of(state, structure, member);
    unsigned dimensions = spvc_type_get_num_array_dimensions(type);
    vet_layout *layout = &parameter->layout;
    parameter->type = vet_reflect_vector(type);
    if (dimensions > 1 || parameter->type.kind == VET_OPAQUE ||
        (dimensions == 1 && !spvc_type_array_dimension_is_literal(type, 0))) {
        size_t bytes = 0;
        spvc_compiler_get_declared_struct_member_size(state->compiler, structure, member, &bytes);
        parameter->type = (vet_declared){VET_OPAQUE, (unsigned)bytes};
        return;
    }
    if (dimensions == 1) {
        layout->elements = spvc_type_get_array_dimension(type, 0);
        spvc_compiler_type_struct_member_array_stride(state->compiler, structure, member,
                                                      &layout->element_stride);
    }
    if (spvc_type_get_columns(type) > 1) {
        layout->columns = spvc_type_get_columns(type);
        layout->row_major = spvc_compiler_has_member_decoration(state->compiler, holder, member,
                                                                SpvDecorationRowMajor);
        spvc_compiler_type_struct_member_matrix_stride(state->compiler, structure, member,
                                                       &layout->matrix_stride);
    }
}

// A structure's members are values by their own names. `outer` has the block and the offset of the
// structure that holds this member.
static void add_member(reflection *state, spvc_type_id holder, unsigned member,
                       vet_parameter outer) {
    spvc_type structure = type_of(state, holder);
    spvc_type type = member_of(state, structure, member);
    bool array = spvc_type_get_num_array_dimensions(type) > 0;
    unsigned offset = 0;
    spvc_compiler_type_struct_member_offset(state->compiler, structure, member, &offset);
    outer.place += offset;
    if (!array && spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT) {
        for (unsigned i = 0; i < spvc_type_get_num_member_types(type); i++)
            add_member(state, spvc_type_get_base_type_id(type), i, outer);
        return;
    }
    describe_member(state, holder, member, &outer);
    const char *name = spvc_compiler_get_member_name(state->compiler, holder, member);
    if (*name)
        vet_parameter_name(&outer, "%s", name);
    else if (outer.block == VULKAN_PUSHED)
        vet_parameter_name(&outer, "offset%zu", outer.place);
    else
        vet_parameter_name(&outer, "block%d_offset%zu", outer.block, outer.place);
    VET_APPEND(state->program->signature, outer);
}

static void add_members(reflection *state, const spvc_reflected_resource *block, int number) {
    spvc_type type = type_of(state, block->base_type_id);
    const spvc_buffer_range *used = NULL;
    size_t used_count = 0;
    spvc_compiler_get_active_buffer_ranges(state->compiler, block->id, &used, &used_count);
    for (unsigned member = 0; member < spvc_type_get_num_member_types(type); member++) {
        // A block that is loaded whole has no ranges.
        vet_parameter parameter = {.block = number, .optional = used_count > 0};
        for (size_t i = 0; i < used_count; i++)
            parameter.optional &= used[i].index != member;
        add_member(state, block->base_type_id, member, parameter);
    }
}

static size_t bytes_of(const reflection *state, const spvc_reflected_resource *block) {
    size_t bytes = 0;
    spvc_compiler_get_declared_struct_size(state->compiler, type_of(state, block->base_type_id),
                                           &bytes);
    return bytes;
}

// A uniform block takes a buffer that has one of its names, and otherwise values for its members.
static bool add_uniform_block(reflection *state, const spvc_reflected_resource *block) {
    vet_program *program = state->program;
    size_t bytes = bytes_of(state, block);
    if (spvc_type_get_num_array_dimensions(type_of(state, block->type_id)) > 0 ||
        program->block_count == VULKAN_MAX_BLOCKS)
        return vet_fail(state->error,
                        "gpuvet can give a kernel %d uniform blocks, and no array of them",
                        VULKAN_MAX_BLOCKS);
    if (bytes > state->context->limits.maxUniformBufferRange)
        return vet_unavailable(state->error,
                               "needs a uniform block of %zu bytes, past the target's limit "
                               "(maxUniformBufferRange = %u)",
                               bytes, state->context->limits.maxUniformBufferRange);
    vet_parameter whole = {
        .takes = VET_TAKES_BUFFER, .read_only = true, .uniform_bytes = bytes, .place = block->id};
    vet_parameter_name(&whole, "%s", spvc_compiler_get_name(state->compiler, block->id));
    vet_parameter_name(&whole, "%s", spvc_compiler_get_name(state->compiler, block->base_type_id));
    if (spvc_type_get_num_member_types(type_of(state, block->base_type_id)) == 1)
        vet_parameter_name(&whole, "%s",
                           spvc_compiler_get_member_name(state->compiler, block->base_type_id, 0));
    // A shader for OpenGL may give a storage block the same number, and then that is meant.
    bool number_is_taken = false;
    VET_EACH (other, program->signature)
        number_is_taken |= (other->takes == VET_TAKES_BUFFER || other->takes == VET_TAKES_IMAGE) &&
                           same_binding(state, other->place, block->id);
    if (!number_is_taken)
        vet_reflect_name_by_number(state, &whole);
    if (vet_parameter_find(&whole, program->desc.dispatch) != VET_UNBOUND) {
        VET_APPEND(program->signature, whole);
        return true;
    }
    add_members(state, block, (int)program->block_count);
    program->block_bytes[program->block_count] = vet_round_up(bytes, sizeof(float[4]));
    vet_reflect_renumber(state, block->id, program->desc.binding_count + program->block_count++);
    return true;
}

bool vet_reflect_blocks(reflection *state) {
    resource_list pushed = resources_of(state, SPVC_RESOURCE_TYPE_PUSH_CONSTANT);
    if (pushed.count > 0) {
        add_members(state, pushed.items, VULKAN_PUSHED);
        state->program->push_bytes = (uint32_t)vet_whole_words(bytes_of(state, pushed.items));
    }
    resource_list blocks = resources_of(state, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER);
    VET_EACH (block, blocks)
        if (!add_uniform_block(state, block))
            return false;
    return true;
}
