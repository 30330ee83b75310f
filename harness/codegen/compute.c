// GLSL compute shaders for Vulkan, OpenGL and OpenGL ES.
#include "codegen/writer.h"

static void write_open(vet_writer *writer) {
    if (writer->dialect->version)
        vet_write(writer, "%s\n", writer->dialect->version);
    else
        vet_write_gl_version(writer, 430, 310);
}

static void write_buffer(vet_writer *writer, size_t index, const char *access, vet_type type,
                         const char *name) {
    // Such words are stored by atomics, which read them too.
    if (vet_writer_shares_words(writer, type) && !strstr(access, "readonly"))
        access = "restrict coherent ";
    if (writer->dialect->plain_buffers)
        access = strstr(access, "coherent") ? "coherent " : "";
    vet_write(writer,
              "layout(std430, binding = %zu) %sbuffer vet_block_%s { %s vet_buffer_%s[]; };\n",
              index, access, name, vet_writer_memory_type(writer, type), name);
}

static void write_texture_and_sampler(vet_writer *writer, size_t index, const char *name) {
    vet_write(writer, "layout(binding = %zu) uniform texture2D vet_texture_%s;\n", index, name);
    vet_write(writer, "layout(binding = %zu) uniform sampler vet_sampler_%s;\n",
              VET_FIRST_SAMPLER_BINDING + index, name);
    vet_write(writer, "#define vet_buffer_%s sampler2D(vet_texture_%s, vet_sampler_%s)\n", name,
              name, name);
}

// OpenGL has few image units, so there the images that are not sampled are numbered apart.
static void write_image(vet_writer *writer, size_t index, size_t *image_units) {
    const vet_binding *binding = &writer->dispatch->buffers[index];
    if (binding->sampler.filter && writer->dialect->separate_samplers)
        write_texture_and_sampler(writer, index, binding->name);
    else if (binding->sampler.filter)
        vet_write(writer, "layout(binding = %zu) uniform highp sampler2D vet_buffer_%s;\n", index,
                  binding->name);
    else
        vet_write(writer, "layout(%s, binding = %zu) uniform %s highp image2D vet_buffer_%s;\n",
                  vet_image_format_name(vet_binding_image(writer->plan, binding)),
                  writer->dialect->has_image_units ? (*image_units)++ : index,
                  binding->access == VET_READ ? "readonly" : "writeonly", binding->name);
}

void vet_write_glsl_values(vet_writer *writer) {
    const vet_dispatch *dispatch = writer->dispatch;
    bool pushed = writer->dialect->push_constants;
    const char *storage = pushed ? "   " : "uniform";
    if (pushed)
        vet_write(writer, "layout(push_constant, std430) uniform vet_values {\n");
    vet_write(writer, "%s ivec4 vet_origin;\n%s ivec4 vet_end;\n", storage, storage);
    for (size_t i = 0; i < vet_dispatch_value_count(dispatch); i++)
        vet_write(writer, "%s %s %s;\n", storage, vet_type_name(dispatch->values[i].type),
                  dispatch->values[i].name);
    if (pushed)
        vet_write(writer, "};\n");
}

static void write_declarations(vet_writer *writer) {
    static const char *const access[] = {
        [VET_READ] = "restrict readonly ", "restrict writeonly ", "restrict "};
    const vet_dispatch *dispatch = writer->dispatch;
    const vet_kernel *kernel = &dispatch->kernel;
    size_t bindings = vet_dispatch_binding_count(dispatch);
    vet_write(writer, "layout(local_size_x = %u, local_size_y = %u, local_size_z = %u) in;\n",
              kernel->group.along[0], vet_shape_length(kernel->group, 1),
              vet_shape_length(kernel->group, 2));
    size_t image_units = 0;
    for (size_t i = 0; i < bindings; i++) {
        const vet_binding *binding = &dispatch->buffers[i];
        if (vet_binding_image(writer->plan, binding))
            write_image(writer, i, &image_units);
        else
            write_buffer(writer, i, binding->coherent ? "coherent " : access[binding->access],
                         writer->plan->buffers[binding->buffer].type, binding->name);
    }
    if (writer->prints)
        write_buffer(writer, bindings, access[VET_UPDATE], VET_UINT, "print");
    vet_write_glsl_values(writer);
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++)
        vet_write(writer, "shared %s %s[%u];\n", vet_type_name(kernel->shared[i].type),
                  kernel->shared[i].name, kernel->shared[i].count);
    vet_write_accessors(writer);
    vet_write(writer, "#define KERNEL void vet_kernel(" VET_ID_PARAMETERS ")\n");
}

static void write_entry(vet_writer *writer) {
    vet_write(writer, "void main() {\n");
    vet_write_ids(writer);
    vet_write(writer, "    vet_kernel(" VET_ID_ARGUMENTS ");\n}\n");
}

const vet_language_writer vet_writer_compute = {write_open, write_declarations, write_entry};
