// Makes a signature and resources of the declarations that a WGSL entry point uses.
#include "api.h"
#include "wgsl.h"

#include "model/plan/fit.h"

typedef struct {
    vet_program *program;
    wgsl_module module;
} reflection;

static bool is(const reflection *state, size_t at, const char *text) {
    return vet_token_is(&state->module.tokens, at, text);
}

// The position of an attribute's first argument, or 0 if the declaration lacks the attribute.
static size_t argument_of(const reflection *state, const wgsl_declaration *declaration,
                          const char *attribute) {
    size_t at =
        vet_wgsl_attribute(&state->module, declaration->start, declaration->keyword, attribute);
    return at ? at + 2 : 0;
}

static uint32_t number_of(reflection *state, const wgsl_declaration *declaration,
                          const char *attribute) {
    size_t at = argument_of(state, declaration, attribute);
    return (uint32_t)vet_wgsl_integer(&state->module, &at);
}

static wgsl_declaration *find_entry(const reflection *state, vet_error *error) {
    vet_names kernels = {0};
    VET_EACH (declaration, state->module.declarations)
        if (argument_of(state, declaration, "compute"))
            VET_APPEND(kernels, declaration->name);
    const char *entry = vet_signature_entry(&state->program->desc, &kernels, error);
    VET_EACH (declaration, state->module.declarations)
        if (vet_same(declaration->name, entry))
            return declaration;
    return NULL;
}

static vet_shape group_of(reflection *state, const wgsl_declaration *entry) {
    vet_shape group = VET_SHAPE(1, 1, 1);
    size_t at = argument_of(state, entry, "workgroup_size");
    for (int axis = 0; axis < 3 && !is(state, at, ")"); axis++) {
        group.along[axis] = (uint32_t)vet_wgsl_integer(&state->module, &at);
        at += is(state, at, ",");
    }
    return group;
}

// A parameter's block is the position of its resource, which is added after it.
static vet_parameter parameter_of(const reflection *state, vet_takes takes, const char *name) {
    vet_parameter parameter = {.takes = takes, .block = (int)state->program->resources.count};
    vet_parameter_name(&parameter, "%s", name);
    return parameter;
}

// Each member that is no structure takes the value of its own name.
static void add_values(reflection *state, const char *name, wgsl_type type, size_t offset) {
    if (!type.structure) {
        vet_parameter parameter = parameter_of(state, VET_TAKES_VALUE, name);
        parameter.type = type.declared;
        parameter.layout = type.layout;
        parameter.place = offset;
        if (type.declared.kind == VET_OPAQUE)
            parameter.type.lane_bytes = (unsigned)type.bytes;
        // A member that is never named, such as padding, may be left out.
        parameter.optional = true;
        for (size_t at = 1; at < state->module.tokens.count; at++)
            parameter.optional &= !is(state, at, name) || is(state, at + 1, ":");
        VET_APPEND(state->program->signature, parameter);
        return;
    }
    vet_scoped wgsl_members members = vet_wgsl_members(&state->module, type.structure);
    VET_EACH (member, members) {
        vet_scoped char *own = vet_format("%.*s", member->name.length, member->name.at);
        add_values(state, own, member->type, offset + member->offset);
    }
}

static void add_uniform(reflection *state, const wgsl_declaration *variable,
                        webgpu_resource *resource) {
    size_t at = variable->named + 2;
    wgsl_type type = vet_wgsl_type(&state->module, &at);
    resource->layout.buffer.type = WGPUBufferBindingType_Uniform;
    resource->uniform_bytes = type.bytes;
    vet_parameter buffer = parameter_of(state, VET_TAKES_BUFFER, variable->name);
    buffer.uniform_bytes = type.bytes;
    buffer.read_only = true;
    if (vet_parameter_find(&buffer, state->program->desc.dispatch) == VET_UNBOUND)
        add_values(state, variable->name, type, 0);
    else
        VET_APPEND(state->program->signature, buffer);
}

static void add_storage(reflection *state, const wgsl_declaration *variable,
                        webgpu_resource *resource) {
    size_t at = variable->named + 2;
    wgsl_type type = vet_wgsl_type(&state->module, &at);
    vet_parameter parameter = parameter_of(state, VET_TAKES_BUFFER, variable->name);
    parameter.type = type.declared;
    parameter.read_only =
        vet_tokens_find(&state->module.tokens, variable->keyword, "read_write") > variable->named;
    vet_scoped wgsl_members members = {0};
    if (type.structure)
        members = vet_wgsl_members(&state->module, type.structure);
    if (members.count == 1)
        parameter.type = members.items[0].type.declared;
    resource->layout.buffer.type =
        parameter.read_only ? WGPUBufferBindingType_ReadOnlyStorage : WGPUBufferBindingType_Storage;
    VET_APPEND(state->program->signature, parameter);
}

// `type` is the position of `texture_storage_2d`, which `<FORMAT, ACCESS>` follows.
static bool describe_storage_texture(const reflection *state, size_t type, vet_parameter *parameter,
                                     WGPUStorageTextureBindingLayout *layout) {
    static const char *const formats[] = {
        [VET_RGBA8] = "rgba8unorm", [VET_R32F] = "r32float", [VET_RGBA32F] = "rgba32float"};
    size_t access = type + 4;
    parameter->read_only = is(state, access, "read");
    layout->viewDimension = WGPUTextureViewDimension_2D;
    layout->access = WGPUStorageTextureAccess_ReadWrite;
    if (parameter->read_only)
        layout->access = WGPUStorageTextureAccess_ReadOnly;
    if (is(state, access, "write"))
        layout->access = WGPUStorageTextureAccess_WriteOnly;
    for (vet_image_format format = VET_RGBA8; format < VET_COUNT(formats); format++) {
        if (is(state, type + 2, formats[format])) {
            parameter->format = vet_image_format_name(format);
            layout->format = vet_webgpu_image_format(format);
        }
    }
    return parameter->format;
}

static bool add_handle(reflection *state, const wgsl_declaration *variable,
                       webgpu_resource *resource, vet_error *error) {
    size_t type = vet_wgsl_resolve(&state->module, variable->named + 2);
    vet_parameter parameter = parameter_of(state, VET_TAKES_IMAGE, variable->name);
    if (is(state, type, "sampler")) {
        parameter.takes = VET_TAKES_SAMPLER;
    } else if (is(state, type, "texture_2d") && is(state, type + 2, "f32")) {
        parameter.sampled = true;
        parameter.read_only = true;
    } else if (!is(state, type, "texture_storage_2d") ||
               !describe_storage_texture(state, type, &parameter,
                                         &resource->layout.storageTexture)) {
        return vet_fail(error,
                        "gpuvet has nothing to give %s; it has buffers, sampler, texture_2d<f32>, "
                        "and texture_storage_2d of rgba8unorm, r32float and rgba32float",
                        variable->name);
    }
    VET_APPEND(state->program->signature, parameter);
    return true;
}

static bool add_variable(reflection *state, const wgsl_declaration *variable, vet_error *error) {
    size_t space = variable->keyword + 2;
    if (is(state, space, "push_constant"))
        return vet_fail(error, "%s is a push constant, which WGSL lacks; make it a var<uniform>",
                        variable->name);
    if (!argument_of(state, variable, "binding"))
        return true;
    webgpu_resource resource = {.group = number_of(state, variable, "group"),
                                .layout.binding = number_of(state, variable, "binding"),
                                .binding = VET_UNBOUND};
    if (is(state, space, "uniform"))
        add_uniform(state, variable, &resource);
    else if (is(state, space, "storage"))
        add_storage(state, variable, &resource);
    else if (!add_handle(state, variable, &resource, error))
        return false;
    VET_APPEND(state->program->resources, resource);
    return true;
}

// An override whose type is left to its default takes any number, and the library judges it.
static void add_override(reflection *state, const wgsl_declaration *constant, webgpu_stage *stage) {
    const vet_dispatch *dispatch = state->program->desc.dispatch;
    vet_parameter parameter = parameter_of(state, VET_TAKES_CONSTANT, constant->name);
    parameter.optional =
        vet_tokens_find(&state->module.tokens, constant->named, "=") < constant->end;
    if (is(state, constant->named + 1, ":")) {
        size_t at = constant->named + 2;
        parameter.type = vet_wgsl_type(&state->module, &at).declared;
        VET_APPEND(state->program->signature, parameter);
    }
    size_t given = vet_parameter_find(&parameter, dispatch);
    if (given == VET_UNBOUND)
        return;
    char *key = argument_of(state, constant, "id")
                    ? vet_format("%u", number_of(state, constant, "id"))
                    : vet_format("%s", constant->name);
    VET_APPEND(stage->constants, (WGPUConstantEntry){NULL, vet_webgpu_string(key),
                                                     dispatch->kernel.constants[given].lanes[0]});
}

// Ties each resource to the binding that its parameter was matched with.
static void connect_resources(vet_program *program) {
    VET_EACH (parameter, program->signature) {
        if (parameter->takes == VET_TAKES_VALUE || parameter->takes == VET_TAKES_CONSTANT)
            continue;
        webgpu_resource *resource = &program->resources.items[parameter->block];
        const vet_binding *binding = &program->desc.dispatch->buffers[parameter->index];
        resource->binding = parameter->index;
        if (parameter->takes == VET_TAKES_SAMPLER)
            resource->layout.sampler = vet_webgpu_sampler_layout(binding);
        if (parameter->sampled)
            resource->layout.texture = vet_webgpu_texture_layout(binding);
    }
}

// As WebGPU counts it for maxComputeWorkgroupStorageSize, which the library does not check. An
// array whose size cannot be worked out is left out.
static uint64_t shared_bytes(const reflection *state) {
    enum { GRANULE_BYTES = 16 };
    uint64_t total = 0;
    VET_EACH (variable, state->module.declarations) {
        bool is_shared =
            variable->kind == WGSL_VAR && is(state, variable->keyword + 2, "workgroup");
        if (!variable->used || !is_shared)
            continue;
        wgsl_module attempt = state->module;
        attempt.error = &(vet_error){0};
        size_t at = variable->named + 2;
        wgsl_type type = vet_wgsl_type(&attempt, &at);
        if (!attempt.failed)
            total += vet_round_up(type.bytes, GRANULE_BYTES);
    }
    return total;
}

static bool reflect(reflection *state, webgpu_stage *stage, vet_error *error) {
    vet_program *program = state->program;
    wgsl_declaration *entry = find_entry(state, error);
    if (!entry)
        return false;
    stage->entry = vet_format("%s", entry->name);
    vet_wgsl_use(&state->module, entry);
    VET_EACH (declaration, state->module.declarations) {
        if (declaration->used && declaration->kind == WGSL_OVERRIDE)
            add_override(state, declaration, stage);
        if (declaration->used && declaration->kind == WGSL_VAR &&
            !add_variable(state, declaration, error))
            return false;
    }
    if (state->module.failed || !vet_signature_bind(&program->signature, &program->desc, error))
        return false;
    connect_resources(program);
    vet_shape group = group_of(state, entry);
    if (state->module.failed || !vet_signature_group(&program->desc, group, error))
        return false;
    return vet_group_fits(program->desc.limits, group, error) &&
           vet_shared_fits(program->desc.limits, shared_bytes(state), error);
}

bool vet_webgpu_reflect(vet_program *program, webgpu_stage *stage, vet_error *error) {
    reflection state = {program,
                        vet_wgsl_read(program->desc.source, program->desc.dispatch, error)};
    bool ok = reflect(&state, stage, error);
    vet_wgsl_clear(&state.module);
    return ok;
}
