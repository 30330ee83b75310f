// What the files that ask SPIRV-Cross about a standalone module share.
#pragma once

#include "api.h"

#include <spirv_cross_c.h>

typedef struct {
    vet_program *program;
    vulkan_module *module;
    spvc_compiler compiler;
    spvc_resources resources;
    spvc_resources all; // with those that the entry point does not use
    const vet_context *context;
    vet_error *error;
} reflection;

typedef struct {
    const spvc_reflected_resource *items;
    size_t count;
} resource_list;

static inline resource_list resources_of(const reflection *state, spvc_resource_type kind) {
    resource_list list = {0};
    spvc_resources_get_resource_list_for_type(state->resources, kind, &list.items, &list.count);
    return list;
}

static inline spvc_type type_of(const reflection *state, spvc_type_id id) {
    return spvc_compiler_get_type_handle(state->compiler, id);
}

static inline spvc_type member_of(const reflection *state, spvc_type structure, unsigned member) {
    return type_of(state, spvc_type_get_member_type(structure, member));
}

static inline unsigned decoration_of(const reflection *state, size_t id, SpvDecoration decoration) {
    return spvc_compiler_get_decoration(state->compiler, (SpvId)id, decoration);
}

// Whether two resources have one binding in one set.
static inline bool same_binding(const reflection *state, size_t a, size_t b) {
    return decoration_of(state, a, SpvDecorationBinding) ==
               decoration_of(state, b, SpvDecorationBinding) &&
           decoration_of(state, a, SpvDecorationDescriptorSet) ==
               decoration_of(state, b, SpvDecorationDescriptorSet);
}

// reflect.c. Of an array both give its elements. Of a matrix, the first gives its columns.
vet_declared vet_reflect_vector(spvc_type type);
vet_declared vet_reflect_type(spvc_type type);
// Moves a resource to this binding of set 0.
void vet_reflect_renumber(reflection *state, size_t id, size_t binding);
// Adds the name that a resource has even in a module without names.
void vet_reflect_name_by_number(const reflection *state, vet_parameter *parameter);

// uniforms.c: adds the push constants and the uniform blocks to the signature.
bool vet_reflect_blocks(reflection *state);

// specialize.c: adds the constants to the signature, and once that is bound, gives them values.
void vet_reflect_constants(reflection *state);
bool vet_reflect_set_constants(reflection *state, vulkan_constants *constants);
bool vet_reflect_set_group(reflection *state, vulkan_constants *constants);
