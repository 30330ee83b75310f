// OpenCL C, and C++ for CUDA and the host. Buffers and values are parameters of the kernel's body.
#include "codegen/writer.h"

// The kernel's arguments, as parameters, in a call, or read from the addresses that a host gives.
typedef enum { DECLARE, CALL, UNPACK } list_form;

typedef struct {
    vet_writer *writer;
    list_form form;
    int count;
} argument_list;

static void add(argument_list *list, const char *type, const char *prefix, const char *name) {
    const char *comma = list->count ? ", " : "";
    if (list->form == DECLARE)
        vet_write(list->writer, "%s%s %s%s", comma, type, prefix, name);
    else if (list->form == CALL)
        vet_write(list->writer, "%s%s%s", comma, prefix, name);
    else
        vet_write(list->writer, "    %s %s%s = *(%s *)vet_arguments[%d];\n", type, prefix, name,
                  type, list->count);
    list->count++;
}

static void add_binding(argument_list *list, const vet_binding *binding) {
    const vet_plan *plan = list->writer->plan;
    vet_image_format image = vet_binding_image(plan, binding);
    char type[64];
    if (!image)
        VET_SET(type, "VET_GLOBAL %s%s *%s", binding->access & VET_WRITE ? "" : "const ",
                vet_writer_memory_type(list->writer, vet_binding_type(plan, binding)),
                binding->coherent ? "" : "VET_RESTRICT");
    else if (list->writer->dialect->has_image2d)
        VET_SET(type, "__%s_only image2d_t", binding->access == VET_READ ? "read" : "write");
    else
        VET_SET(type, "vet_%s_%s", binding->sampler.filter ? "texture" : "surface",
                vet_image_format_name(image));
    add(list, type, "vet_buffer_", binding->name);
}

// In the order of vet_program_desc.
static void write_arguments(vet_writer *writer, list_form form) {
    const vet_dispatch *dispatch = writer->dispatch;
    argument_list list = {writer, form};
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++)
        add_binding(&list, &dispatch->buffers[i]);
    if (writer->prints)
        add(&list, "VET_GLOBAL uint *VET_RESTRICT", "vet_buffer_", "print");
    add(&list, "ivec4", "vet_", "origin");
    add(&list, "ivec4", "vet_", "end");
    for (size_t i = 0; i < vet_dispatch_value_count(dispatch); i++)
        add(&list, vet_type_name(dispatch->values[i].type), "", dispatch->values[i].name);
}

static void write_declarations(vet_writer *writer) {
    const vet_kernel *kernel = &writer->dispatch->kernel;
    vet_write_accessors(writer);
    vet_write(writer, "#define KERNEL VET_BODY void vet_kernel(");
    write_arguments(writer, DECLARE);
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++)
        vet_write(writer, ", VET_LOCAL %s *%s", vet_type_name(kernel->shared[i].type),
                  kernel->shared[i].name);
    vet_write(writer, ", " VET_ID_PARAMETERS ")\n");
}

static void write_call(vet_writer *writer) {
    const vet_kernel *kernel = &writer->dispatch->kernel;
    vet_write(writer, "    vet_kernel(");
    write_arguments(writer, CALL);
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++)
        vet_write(writer, ", %s", kernel->shared[i].name);
    vet_write(writer, ", " VET_ID_ARGUMENTS ");\n}\n");
}

static void write_device_entry(vet_writer *writer) {
    const vet_kernel *kernel = &writer->dispatch->kernel;
    if (writer->dialect->restrict_on_entry)
        vet_write(writer, "#undef VET_RESTRICT\n#define VET_RESTRICT restrict\n");
    vet_write(writer, "VET_ENTRY vet_main(");
    write_arguments(writer, DECLARE);
    vet_write(writer, ") {\n");
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++)
        vet_write(writer, "    VET_SHARED(%s, %s, %u);\n", vet_type_name(kernel->shared[i].type),
                  kernel->shared[i].name, kernel->shared[i].count);
    vet_write_ids(writer);
    write_call(writer);
}

// The host's entry takes the addresses of the arguments, and covers a whole tile. A native source
// walks the tile itself.
static void write_host_entry(vet_writer *writer) {
    vet_write(writer, "VET_ENTRY vet_main(void *const *vet_arguments) {\n");
    write_arguments(writer, UNPACK);
    vet_write(writer, "    const int group_x = 0, group_y = 0, group_z = 0;\n");
    if (writer->dispatch->kernel.language == VET_NATIVE_CPP)
        vet_write(writer, "    const int global_x = 0, global_y = 0, global_z = 0;\n");
    else
        vet_write(writer,
                  "    const int vet_first = vet_origin.x, vet_stop = vet_end.x;\n"
                  "    for (int global_z = vet_origin.z; global_z < vet_end.z; global_z++)\n"
                  "    for (int global_y = vet_origin.y; global_y < vet_end.y; global_y++)\n"
                  "%s"
                  "    for (int global_x = vet_first; global_x < vet_stop; global_x++)\n",
                  writer->prints ? "" : "#pragma omp simd\n");
    write_call(writer);
}

static void write_entry(vet_writer *writer) {
    if (writer->dialect->loops_over_tile)
        write_host_entry(writer);
    else
        write_device_entry(writer);
    if (writer->dialect->epilogue)
        vet_write(writer, "%s\n", writer->dialect->epilogue);
    if (writer->dialect->in_namespace)
        vet_write(writer, "} // the prelude's namespace\n");
}

const vet_language_writer vet_writer_c = {NULL, write_declarations, write_entry};
