// Puts the parts of a source in order, and tells programs apart by their text and their use.
#include "codegen/writer.h"

#include "base/random.h"
#include "model/plan/fit.h"
#include "model/plan/kernel_text.h"

// For text that is the same on every backend, such as a digest's.
static const vet_dialect neutral = {0};

static const vet_language_writer *language_of(const vet_dialect *dialect) {
    if (!dialect->glsl)
        return &vet_writer_c;
    return dialect->fragment ? &vet_writer_fragment : &vet_writer_compute;
}

// All that makes one use of a kernel file differ from another.
static void write_macros(vet_writer *writer) {
    const vet_kernel *kernel = &writer->dispatch->kernel;
    for (int axis = 0; axis < 3; axis++)
        vet_write(writer, "#define GROUP_%c %u\n", "XYZ"[axis],
                  vet_shape_length(kernel->group, axis));
    vet_write(writer, "#define REAL_BITS %zu\n", 8 * vet_type_bytes(writer->plan->real));
    vet_write(writer, "#define real %s\n", vet_type_name(writer->plan->real));
    for (unsigned lanes = 2; lanes <= 4; lanes++)
        vet_write(writer, "#define real%u %s\n", lanes,
                  vet_type_name(vet_type_vector(writer->plan->real, lanes)));
    vet_write_defines(writer);
    if (kernel->entry)
        vet_write(writer, "#define ENTRY_%s 1\n", kernel->entry);
    for (size_t i = 0; i < VET_MAX_CONSTANTS && kernel->constants[i].name; i++) {
        const vet_value *constant = &kernel->constants[i];
        unsigned lanes = vet_type_lanes(constant->type);
        vet_write(writer, "#define %s %s(", constant->name,
                  lanes > 1 ? vet_type_name(constant->type) : "");
        for (unsigned lane = 0; lane < lanes; lane++) {
            vet_write_literal(writer, constant, lane);
            vet_write(writer, lane + 1 < lanes ? ", " : ")\n");
        }
    }
}

// NAME_type is the type of a buffer's elements, so that one text can serve several.
static void write_types(vet_writer *writer) {
    for (size_t i = 0; i < vet_dispatch_binding_count(writer->dispatch); i++) {
        const vet_binding *binding = &writer->dispatch->buffers[i];
        vet_write(writer, "#define %s_type %s\n", binding->name,
                  vet_type_name(vet_type_widened(vet_binding_type(writer->plan, binding))));
    }
}

static bool write_kernel(vet_writer *writer, vet_error *error) {
    const vet_kernel *kernel = &writer->dispatch->kernel;
    if (kernel->text)
        return vet_write_text(writer, kernel->file, kernel->text, error);
    vet_scoped char *path = vet_format("kernels/%s", kernel->file);
    return vet_write_file(writer, path, error);
}

// The kernel with its macros and without any language's additions, or NULL.
static char *as_written(const vet_plan *plan, const vet_dispatch *dispatch, const char *folder,
                        vet_error *error) {
    vet_writer writer = {plan, dispatch, &neutral, .folder = folder};
    write_macros(&writer);
    bool ok = write_kernel(&writer, error);
    free(writer.files.data);
    if (!ok)
        free(writer.text.data);
    return ok ? writer.text.data : NULL;
}

static bool write_print(vet_writer *writer, vet_error *error) {
    if (!writer->prints) {
        vet_write(writer, "#define print(value)\n");
        return true;
    }
    vet_write(writer, "#define VET_PRINT_RECORDS %du\n#define VET_PRINT_RECORD_WORDS %d\n",
              VET_PRINT_RECORDS, VET_PRINT_RECORD_WORDS);
    return vet_write_file(writer, "kernels/prelude/print.kernel", error);
}

static bool is_double(vet_type type) {
    return vet_type_scalar(type) == VET_DOUBLE;
}

// Finds out whether the kernel, with its includes, prints and computes in doubles.
static bool survey(vet_writer *writer, bool may_print, vet_source *source, vet_error *error) {
    const vet_plan *plan = writer->plan;
    vet_scoped char *text = as_written(plan, writer->dispatch, writer->folder, error);
    if (!text)
        return false;
    writer->prints = may_print && vet_kernel_text_has(text, "print(");
    writer->calls_sign = vet_kernel_text_calls_built_in(text, "sign");
    writer->doubles =
        is_double(plan->real) || vet_dispatch_has_type(plan, writer->dispatch, is_double);
    if (writer->doubles || !vet_kernel_text_may_use_doubles(text))
        return true;
    writer->doubles = plan->caps.can & VET_CAN_F64;
    source->may_need_doubles = !writer->doubles;
    return !vet_kernel_text_needs_doubles(text) || vet_type_fits(&plan->caps, VET_DOUBLE, error);
}

static bool uses_images(const vet_writer *writer) {
    for (size_t i = 0; i < vet_dispatch_binding_count(writer->dispatch); i++)
        if (vet_binding_image(writer->plan, &writer->dispatch->buffers[i]))
            return true;
    return false;
}

static bool write_portable(vet_writer *writer, vet_source *source, vet_error *error) {
    const vet_kernel *kernel = &writer->dispatch->kernel;
    const vet_language_writer *language = language_of(writer->dialect);
    if (language->open)
        language->open(writer);
    vet_write_math(writer);
    vet_write(writer, "#define %s 1\n", writer->dialect->macro);
    vet_write(writer, "#define VET_DOUBLES %d\n", writer->doubles);
    vet_write(writer, "#define VET_HALVES %d\n", kernel->halves);
    vet_write(writer, "#define VET_IMAGES %d\n", uses_images(writer));
    vet_write(writer, "#define VET_SUBGROUPS %d\n", kernel->subgroups);
    vet_write(writer, "#define VET_CALLS_SIGN %d\n", writer->calls_sign);
    if (kernel->preamble)
        vet_write(writer, "%s\n", kernel->preamble);
    vet_write_type_extensions(writer);
    bool ok = vet_write_file(writer, writer->dialect->prelude, error);
    ok = ok && vet_write_conversions(writer, error);
    write_macros(writer);
    write_types(writer);
    language->declare(writer);
    ok = ok && write_print(writer, error);
    source->kernel_start = writer->text.length;
    ok = ok && write_kernel(writer, error);
    if (ok && writer->dialect->needs_typedefs)
        vet_add_typedefs(&writer->text, source->kernel_start);
    language->enter(writer);

    source->bytes = writer->text.length;
    source->text = vet_text_take(&writer->text);
    source->files = vet_text_take(&writer->files);
    source->prints = writer->prints;
    return ok;
}

// What a dispatch may ask of the compiler. One that asks for nothing adds nothing to a digest.
static void add_options(vet_text *text, const vet_kernel *kernel) {
    if (kernel->options)
        vet_text_add(text, "options %s\n", kernel->options);
    if (kernel->subgroup_size)
        vet_text_add(text, "subgroups of %u\n", kernel->subgroup_size);
}

// What shapes a standalone kernel's program, and is not in its text.
static void add_launch(vet_text *text, const vet_kernel *kernel) {
    vet_text_add(text, "%s %u %u %u %d\n", kernel->entry ? kernel->entry : "",
                 kernel->group.along[0], kernel->group.along[1], kernel->group.along[2],
                 kernel->subgroups);
    for (size_t i = 0; i < VET_MAX_CONSTANTS && kernel->constants[i].name; i++)
        vet_text_add(text, "%s %d %a\n", kernel->constants[i].name, kernel->constants[i].type,
                     kernel->constants[i].lanes[0]);
    for (size_t i = 0; i < VET_MAX_SHARED && kernel->shared[i].name; i++)
        vet_text_add(text, "%s %d %u\n", kernel->shared[i].name, kernel->shared[i].type,
                     kernel->shared[i].count);
    for (size_t i = 0; i < VET_MAX_CONSTANTS && kernel->constants[i].name; i++)
        if (kernel->constants[i].rests[0])
            vet_text_add(text, "%s %+d\n", kernel->constants[i].name,
                         kernel->constants[i].rests[0]);
    add_options(text, kernel);
}

static char *usage_of(const vet_plan *plan, const vet_dispatch *dispatch) {
    vet_text text = {0};
    vet_text_add(&text, "%d\n", plan->math);
    if (!vet_kernel_is_standalone(&dispatch->kernel)) {
        add_options(&text, &dispatch->kernel);
        return text.data;
    }
    const uint32_t *origin = dispatch->origin;
    vet_text_add(&text, "%u %u %u\n", origin[0], origin[1], origin[2]);
    add_launch(&text, &dispatch->kernel);
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++) {
        const vet_binding *binding = &dispatch->buffers[i];
        vet_text_add(&text, "%s %d %d %d %d %d\n", binding->name, vet_binding_type(plan, binding),
                     vet_binding_image(plan, binding), binding->access, binding->sampler.filter,
                     binding->sampler.edge);
        vet_text_add(&text, "%d %u %zu\n", binding->indirect, binding->first,
                     vet_binding_bytes(plan, binding));
    }
    for (size_t i = 0; i < vet_dispatch_value_count(dispatch); i++)
        vet_text_add(&text, "%s %d %d %u\n", dispatch->values[i].name, dispatch->values[i].type,
                     dispatch->values[i].form, dispatch->values[i].count);
    return text.data;
}

bool vet_source_write(const vet_plan *plan, const vet_dispatch *dispatch,
                      const vet_source_options *options, vet_source *source, vet_error *error) {
    *source = (vet_source){.usage = usage_of(plan, dispatch)};
    vet_writer writer = {plan, dispatch, options->dialect, options->folder};
    bool ok;
    if (vet_kernel_is_standalone(&dispatch->kernel))
        ok = vet_write_standalone(&writer, true, source, error);
    else
        ok = survey(&writer, options->print, source, error) &&
             write_portable(&writer, source, error);
    if (!ok)
        vet_source_clear(source);
    return ok;
}

void vet_source_clear(vet_source *source) {
    VET_EACH (mark, source->marks)
        free(mark->file);
    free(source->marks.items);
    free(source->text);
    free(source->usage);
    free(source->files);
    *source = (vet_source){0};
}

bool vet_source_same(const vet_source *a, const vet_source *b) {
    return a->bytes == b->bytes && memcmp(a->text, b->text, a->bytes) == 0 &&
           vet_same(a->usage, b->usage);
}

vet_program_desc vet_source_describe(const vet_source *source, const vet_plan *plan,
                                     const vet_dispatch *dispatch) {
    size_t bindings = vet_dispatch_binding_count(dispatch);
    vet_program_desc desc = {source->text, source->bytes, plan->math, dispatch,
                             bindings + source->prints};
    desc.limits = &plan->caps.limits;
    desc.can = plan->caps.can;
    for (size_t i = 0; i < bindings; i++) {
        desc.images[i] = vet_binding_image(plan, &dispatch->buffers[i]);
        desc.types[i] = vet_binding_type(plan, &dispatch->buffers[i]);
        desc.bytes[i] = vet_binding_bytes(plan, &dispatch->buffers[i]);
    }
    return desc;
}

void vet_source_explain(const vet_source *source, const vet_kernel *kernel,
                        const vet_dialect *dialect, vet_error *error) {
    if (source->may_need_doubles && vet_log_names_doubles(error->text))
        vet_unavailable(error, "needs %s", vet_type_traits(VET_DOUBLE)->needs_text);
    else if (kernel->language == VET_NATIVE_GLSL)
        vet_source_place_messages(source, error);
    else if (kernel->language == VET_PORTABLE && dialect->glsl)
        vet_error_set(error, error->kind,
                      "%s\nA place is given as SOURCE:LINE. Source %s; some compilers call every "
                      "source 0",
                      vet_trim(error->text), source->files);
    vet_error_prefix(error, "kernel %s", kernel->file);
    if (kernel->script && kernel->language != VET_PORTABLE)
        vet_error_prefix(error, "%s:%d", kernel->script, kernel->script_line);
}

static bool add_to_digest(const vet_plan *plan, const vet_dispatch *dispatch, const char *folder,
                          uint64_t *digest, vet_error *error) {
    if (!vet_kernel_is_standalone(&dispatch->kernel)) {
        vet_scoped char *text = as_written(plan, dispatch, folder, error);
        if (text)
            *digest = vet_digest(*digest, text, strlen(text));
        return text != NULL;
    }
    vet_source source = {0};
    bool ok = vet_write_standalone(&(vet_writer){plan, dispatch, &neutral}, false, &source, error);
    if (ok) {
        vet_scoped vet_text launch = {0};
        add_launch(&launch, &dispatch->kernel);
        *digest = vet_digest(*digest, source.text, source.bytes);
        *digest = vet_digest(*digest, launch.data, launch.length);
    }
    vet_source_clear(&source);
    return ok;
}

bool vet_source_digest(const vet_plan *plan, const char *folder, uint64_t *digest,
                       vet_error *error) {
    *digest = 0;
    VET_EACH (step, plan->steps)
        if (step->kind == VET_STEP_DISPATCH &&
            !add_to_digest(plan, &step->dispatch, folder, digest, error))
            return false;
    return true;
}
