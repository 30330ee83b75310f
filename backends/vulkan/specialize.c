// The specialization constants of a standalone module, with those that set its workgroup size.
#include "reflect.h"

void vet_reflect_constants(reflection *state) {
    const spvc_specialization_constant *constants = NULL;
    size_t count = 0;
    spvc_compiler_get_specialization_constants(state->compiler, &constants, &count);
    for (size_t i = 0; i < count; i++) {
        spvc_constant constant =
            spvc_compiler_get_constant_handle(state->compiler, constants[i].id);
        vet_parameter parameter = {
            .takes = VET_TAKES_CONSTANT,
            .type = vet_reflect_type(type_of(state, spvc_constant_get_type(constant))),
            .optional = true,
            .place = constants[i].constant_id};
        vet_parameter_name(&parameter, "%s",
                           spvc_compiler_get_name(state->compiler, constants[i].id));
        vet_parameter_name(&parameter, "constant%u", constants[i].constant_id);
        VET_APPEND(state->program->signature, parameter);
    }
}

// The value of the constant with this id, which becomes `value` unless it has one already.
static uint64_t specialize(vulkan_constants *constants, uint32_t id, const void *value,
                           size_t bytes) {
    for (size_t i = 0; i < constants->entries.count; i++)
        if (constants->entries.items[i].constantID == id)
            return constants->data.items[i];
    uint64_t slot = 0;
    memcpy(&slot, value, bytes);
    VET_APPEND(constants->entries, (VkSpecializationMapEntry){
                                       id, (uint32_t)(constants->data.count * sizeof slot), bytes});
    VET_APPEND(constants->data, slot);
    return slot;
}

// In GLSL the other constants are macros. In SPIR-V they are mistakes.
bool vet_reflect_set_constants(reflection *state, vulkan_constants *constants) {
    const vet_program_desc *desc = &state->program->desc;
    const vet_kernel *kernel = &desc->dispatch->kernel;
    for (size_t i = 0; i < VET_MAX_CONSTANTS && kernel->constants[i].name; i++) {
        bool taken = kernel->language != VET_NATIVE_SPIRV;
        VET_EACH (parameter, state->program->signature) {
            uint64_t value = 0;
            if (parameter->takes != VET_TAKES_CONSTANT || parameter->index != i)
                continue;
            if (!vet_parameter_write(parameter, desc, NULL, &value, state->error))
                return false;
            specialize(constants, (uint32_t)parameter->place, &value, parameter->type.lane_bytes);
            taken = true;
        }
        if (!taken)
            return vet_fail(
                state->error,
                "it has no specialization constant %s; one without a name is constantN, by its id",
                kernel->constants[i].name);
    }
    return true;
}

bool vet_reflect_set_group(reflection *state, vulkan_constants *constants) {
    const vet_program_desc *desc = &state->program->desc;
    vet_shape asked = desc->dispatch->kernel.group;
    spvc_specialization_constant axes[3] = {0};
    spvc_compiler_get_work_group_size_specialization_constants(state->compiler, &axes[0], &axes[1],
                                                               &axes[2]);
    vet_shape stated;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t length = spvc_compiler_get_execution_mode_argument_by_index(
            state->compiler, SpvExecutionModeLocalSize, axis);
        if (axes[axis].id) {
            spvc_constant usual = spvc_compiler_get_constant_handle(state->compiler, axes[axis].id);
            length = vet_shape_rank(asked) > 0 ? vet_shape_length(asked, (int)axis)
                                               : spvc_constant_get_scalar_u32(usual, 0, 0);
            uint64_t slot = specialize(constants, axes[axis].constant_id, &length, sizeof length);
            memcpy(&length, &slot, sizeof length);
        }
        if (length == 0)
            return vet_fail(state->error,
                            "it declares no workgroup size; add layout(local_size_x = 64) in;");
        stated.along[axis] = length;
    }
    return vet_signature_group(desc, stated, state->error);
}
