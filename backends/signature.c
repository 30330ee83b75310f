// Matches a kernel's parameters with a dispatch's arguments, and explains each mismatch.
#include "signature.h"

#include <stdarg.h>
#include <stdio.h>

static const char *const kind_names[] = {"a value",        "a buffer",   "an image",
                                         "a shared array", "a constant", "a sampler"};

void vet_parameter_name(vet_parameter *parameter, const char *format, ...) {
    char name[sizeof parameter->names[0]];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < VET_PARAMETER_NAMES; i++) {
        if (!*parameter->names[i])
            VET_SET(parameter->names[i], "%s", name);
        if (vet_same(parameter->names[i], name))
            return;
    }
}

// NULL past the last.
static const char *given_name(const vet_dispatch *dispatch, vet_takes takes, size_t i) {
    const vet_kernel *kernel = &dispatch->kernel;
    switch (takes) {
    case VET_TAKES_VALUE: return i < VET_MAX_VALUES ? dispatch->values[i].name : NULL;
    case VET_TAKES_SHARED: return i < VET_MAX_SHARED ? kernel->shared[i].name : NULL;
    case VET_TAKES_CONSTANT: return i < VET_MAX_CONSTANTS ? kernel->constants[i].name : NULL;
    default: return i < VET_MAX_BINDINGS ? dispatch->buffers[i].name : NULL;
    }
}

static size_t find_as(const vet_parameter *parameter, vet_takes takes,
                      const vet_dispatch *dispatch) {
    for (size_t name = 0; name < VET_PARAMETER_NAMES; name++)
        for (size_t i = 0; given_name(dispatch, takes, i); i++)
            if (vet_same(parameter->names[name], given_name(dispatch, takes, i)))
                return i;
    return VET_UNBOUND;
}

static size_t first_sampled(const vet_dispatch *dispatch) {
    for (size_t i = 0; i < vet_dispatch_binding_count(dispatch); i++)
        if (dispatch->buffers[i].sampler.filter != VET_UNSAMPLED)
            return i;
    return VET_UNBOUND;
}

size_t vet_parameter_find(const vet_parameter *parameter, const vet_dispatch *dispatch) {
    if (parameter->takes == VET_TAKES_SAMPLER)
        return first_sampled(dispatch);
    return find_as(parameter, parameter->takes, dispatch);
}

static bool report_missing(const vet_parameter *parameter, const vet_dispatch *dispatch,
                           vet_error *error) {
    const char *name = parameter->names[0];
    const char *wanted = kind_names[parameter->takes];
    if (parameter->takes == VET_TAKES_SAMPLER)
        return vet_fail(error, "argument %s is a sampler; give one of the images a filter", name);
    for (vet_takes other = VET_TAKES_VALUE; other <= VET_TAKES_CONSTANT; other++)
        if (find_as(parameter, other, dispatch) != VET_UNBOUND)
            return vet_fail(error, "argument %s is %s, and was given %s; give it %s", name, wanted,
                            kind_names[other], wanted);
    vet_text more = {0};
    for (size_t i = 1; i < VET_PARAMETER_NAMES && *parameter->names[i]; i++)
        vet_text_add(&more, " or %s", parameter->names[i]);
    for (size_t i = 0; given_name(dispatch, parameter->takes, i); i++)
        vet_text_add(&more, "%s%s", i ? ", " : "; the pass has ",
                     given_name(dispatch, parameter->takes, i));
    vet_fail(error, "argument %s is missing; give the pass %s named %s%s", name, wanted, name,
             more.data ? more.data : "");
    free(more.data);
    return false;
}

static bool is_narrow_or_long(vet_declared type) {
    return type.lane_bytes < sizeof(uint32_t) ||
           (type.lane_bytes == sizeof(uint64_t) && !vet_declared_is_real(type));
}

// People pack narrow numbers into words, keep anything in bytes, and cast a `float *` to a `half
// *`. Nobody means one kind of 16-bit float for the other.
static bool may_view(vet_declared own, vet_declared given) {
    if (vet_declared_is_real(own) && vet_declared_is_real(given) &&
        own.lane_bytes == given.lane_bytes)
        return false;
    return is_narrow_or_long(own) || is_narrow_or_long(given);
}

// Any width of vector may view an array.
static bool check_elements(const vet_parameter *parameter, const char *name, vet_type given,
                           vet_text *notes, vet_error *error) {
    vet_declared own = parameter->type;
    vet_declared as = vet_declared_of(given);
    if (own.kind == VET_OPAQUE || own.kind == VET_BOOLEAN)
        return true;
    vet_declared wanted = own;
    wanted.lanes = own.lanes > 4 || parameter->unpadded ? 1 : own.lanes;
    if (parameter->unpadded && as.lanes == 3 && parameter->takes == VET_TAKES_BUFFER)
        return vet_fail(error,
                        "argument %s has vectors of three without padding, and a buffer of %s has "
                        "it; declare it as %s, with a first axis of 3",
                        name, vet_type_name(given), vet_declared_name(wanted).text);
    if (parameter->signless && !vet_declared_is_real(as))
        own.kind = as.kind;
    bool same_scalar = own.kind == as.kind && own.lane_bytes == as.lane_bytes;
    if (!same_scalar && !may_view(own, as))
        return vet_fail(error, "argument %s has elements of %s, and was given %s; declare it as %s",
                        name, vet_declared_name(own).text, vet_type_name(given),
                        vet_declared_name(wanted).text);
    if (notes && !same_scalar)
        vet_text_add(notes,
                     "\nnote: argument %s has elements of %s, and was given the bytes of a buffer "
                     "of %s; unless the kernel casts or unpacks them, declare it as %s",
                     name, vet_declared_name(own).text, vet_type_name(given),
                     vet_declared_name(wanted).text);
    else if (notes && (wanted.lanes == 3 ? as.lanes < 3 : as.lanes == 3))
        vet_text_add(notes,
                     "\nnote: argument %s has elements of %s, and was given %s. A vector of three "
                     "is padded to four; declare it as %s",
                     name, vet_declared_name(own).text, vet_type_name(given),
                     vet_declared_name(wanted).text);
    return true;
}

static bool check_struct(const vet_parameter *parameter, const vet_value *given, vet_error *error) {
    size_t bytes = parameter->type.lanes == 0 ? parameter->type.lane_bytes : 0;
    if (given->form != VET_STRUCT)
        return vet_fail(error, "argument %s is a structure; give it as struct { MEMBER, ... }",
                        given->name);
    return bytes == 0 || bytes == given->count ||
           vet_fail(error,
                    "argument %s has %zu bytes, and was given a struct of %u; give each member its "
                    "type, or pack it with string.pack",
                    given->name, bytes, given->count);
}

static bool check_list(const vet_parameter *parameter, const vet_value *given, vet_error *error) {
    size_t count = vet_parameter_numbers(parameter);
    bool is_list = given->form == VET_ARRAY;
    unsigned length = is_list ? given->count : vet_type_lanes(given->type);
    bool fits = parameter->layout.trimmed ? length >= count : length == count;
    return (is_list && fits) ||
           vet_fail(error, "argument %s takes a list of %zu number%s, and was given %u",
                    given->name, count, vet_plural(count), length);
}

static bool check_value(const vet_parameter *parameter, const vet_value *given, vet_error *error) {
    vet_declared own = parameter->type;
    vet_declared as = vet_declared_of(given->type);
    size_t count = vet_parameter_numbers(parameter);
    if (own.kind == VET_OPAQUE)
        return check_struct(parameter, given, error);
    if (given->form == VET_STRUCT)
        return vet_fail(error, "argument %s is no structure; give it as %s%s", given->name,
                        count > own.lanes ? "a list of the numbers of each " : "",
                        vet_declared_name(own).text);
    if (given->form == VET_ARRAY || count > VET_MIN(own.lanes, 4U))
        return check_list(parameter, given, error);
    // A plain number is a float, so one of 16 bits takes that too.
    bool wide_enough = VET_MAX(own.lane_bytes, sizeof(float)) >= as.lane_bytes;
    bool fits = vet_declared_is_real(own) ? vet_declared_is_real(as) && wide_enough
                                          : !vet_declared_is_real(as);
    bool same_lanes = own.lanes == as.lanes || (own.lanes == 3 && as.lanes == 4);
    return (fits && same_lanes) ||
           vet_fail(error, "argument %s is of type %s, and was given %s; give it as %s",
                    given->name, vet_declared_name(own).text, vet_type_name(given->type),
                    !vet_declared_is_real(own) && own.lanes == 1 ? "an integer"
                                                                 : vet_declared_name(own).text);
}

const char *vet_texel_format(vet_type type) {
    // By the number of components, less one.
    static const char *const formats[VET_TYPES][4] = {
        [VET_FLOAT] = {"r32f", "rg32f", NULL, "rgba32f"},
        [VET_INT] = {"r32i", "rg32i", NULL, "rgba32i"},
        [VET_UINT] = {"r32ui", "rg32ui", NULL, "rgba32ui"},
        [VET_FLOAT16] = {"r16f", "rg16f", NULL, "rgba16f"},
        [VET_INT16] = {"r16i", "rg16i", NULL, "rgba16i"},
        [VET_UINT16] = {"r16ui", "rg16ui", NULL, "rgba16ui"},
        [VET_INT8] = {"r8i", "rg8i", NULL, "rgba8i"},
        [VET_UINT8] = {"r8ui", "rg8ui", NULL, "rgba8ui"},
    };
    return formats[vet_type_scalar(type)][vet_type_lanes(type) - 1];
}

static bool check_texels(const vet_parameter *parameter, const char *name, vet_type given,
                         vet_error *error) {
    const char *format = vet_texel_format(given);
    vet_declared wanted = {parameter->type.kind, sizeof(uint32_t), 4};
    if (!format || vet_declared_of(given).kind != parameter->type.kind)
        return vet_fail(error, "argument %s is a texel buffer, and was given %s; declare it as %s",
                        name, vet_type_name(given), vet_declared_name(wanted).text);
    return !parameter->format || vet_same(parameter->format, format) ||
           vet_fail(error,
                    "argument %s has texels of %s, and a buffer of %s is %s; make them agree", name,
                    parameter->format, vet_type_name(given), format);
}

static bool check_binding(const vet_parameter *parameter, const vet_program_desc *desc,
                          vet_error *error) {
    const vet_binding *binding = &desc->dispatch->buffers[parameter->index];
    vet_image_format image = desc->images[parameter->index];
    vet_takes given = image ? VET_TAKES_IMAGE : VET_TAKES_BUFFER;
    if (given != parameter->takes)
        return vet_fail(error, "argument %s is %s, and was given %s; give it %s", binding->name,
                        kind_names[parameter->takes], kind_names[given],
                        kind_names[parameter->takes]);
    if (parameter->texels)
        return check_texels(parameter, binding->name, desc->types[parameter->index], error);
    if (parameter->uniform_bytes > desc->bytes[parameter->index])
        return vet_fail(error,
                        "argument %s is a uniform block of %zu bytes, and was given %zu; in std140 "
                        "each element of an array takes 16 or more",
                        binding->name, parameter->uniform_bytes, desc->bytes[parameter->index]);
    if (desc->padded && parameter->type.kind != VET_OPAQUE)
        desc->padded[parameter->index] |= parameter->type.lanes == 3 && !parameter->unpadded;
    if (!image)
        return check_elements(parameter, binding->name, desc->types[parameter->index], desc->notes,
                              error);
    return !parameter->format || vet_same(parameter->format, vet_image_format_name(image)) ||
           vet_fail(error,
                    "argument %s is an image of %s, and was given one of %s; make them agree",
                    binding->name, parameter->format, vet_image_format_name(image));
}

static bool bind(vet_parameter *parameter, const vet_program_desc *desc, vet_error *error) {
    const vet_dispatch *dispatch = desc->dispatch;
    size_t index = vet_parameter_find(parameter, dispatch);
    parameter->index = index;
    if (index == VET_UNBOUND && parameter->optional)
        return true;
    if (index == VET_UNBOUND)
        return report_missing(parameter, dispatch, error);
    switch (parameter->takes) {
    case VET_TAKES_VALUE: return check_value(parameter, &dispatch->values[index], error);
    case VET_TAKES_CONSTANT:
        return check_value(parameter, &dispatch->kernel.constants[index], error);
    case VET_TAKES_SHARED:
        return check_elements(parameter, dispatch->kernel.shared[index].name,
                              dispatch->kernel.shared[index].type, desc->notes, error);
    case VET_TAKES_SAMPLER: return true;
    default: return check_binding(parameter, desc, error);
    }
}

static bool check_output(const vet_signature *signature, const vet_binding *binding, size_t index,
                         vet_error *error) {
    bool taken = false;
    VET_EACH (parameter, *signature) {
        if (parameter->index != index ||
            (parameter->takes != VET_TAKES_BUFFER && parameter->takes != VET_TAKES_IMAGE))
            continue;
        if (!parameter->read_only || binding->access == VET_UPDATE)
            return true;
        taken = true;
    }
    return vet_fail(error,
                    taken ? "the pass writes %s, which the kernel declares read-only; make it an "
                            "input of the pass"
                          : "the pass writes %s, and the kernel uses nothing of that name; name it "
                            "as the kernel does",
                    binding->name);
}

// It is false, as the failure that it follows.
static bool note_mismatch(const vet_program_desc *desc) {
    if (desc->mismatched)
        *desc->mismatched = true;
    return false;
}

bool vet_signature_bind(vet_signature *signature, const vet_program_desc *desc, vet_error *error) {
    VET_EACH (parameter, *signature)
        if (!bind(parameter, desc, error))
            return note_mismatch(desc);
    for (size_t i = 0; i < desc->binding_count; i++)
        if ((desc->dispatch->buffers[i].access & VET_WRITE) &&
            !check_output(signature, &desc->dispatch->buffers[i], i, error))
            return note_mismatch(desc);
    return true;
}

bool vet_signature_group(const vet_program_desc *desc, vet_shape stated, vet_error *error) {
    vet_shape asked = desc->dispatch->kernel.group;
    for (int axis = 0; axis < 3 && vet_shape_rank(asked) > 0; axis++)
        if (vet_shape_length(asked, axis) != stated.along[axis]) {
            vet_fail(error,
                     "it declares workgroups of %u x %u x %u, and the pass asks for %u x %u x %u; "
                     "leave the pass's group out, or let a constant set the kernel's",
                     stated.along[0], stated.along[1], stated.along[2], asked.along[0],
                     vet_shape_length(asked, 1), vet_shape_length(asked, 2));
            return note_mismatch(desc);
        }
    *desc->group = stated;
    return true;
}

const char *vet_signature_entry(const vet_program_desc *desc, vet_names *kernels,
                                vet_error *error) {
    const char *entry = desc->dispatch->kernel.entry;
    if (entry && kernels->count > 0 && !vet_names_have(kernels, entry)) {
        vet_fail_unknown(error, "entry", entry, kernels);
        note_mismatch(desc);
        return NULL;
    }
    vet_text all = {0};
    VET_EACH (name, *kernels)
        vet_text_add_item(&all, ", ", "%s", *name);
    if (kernels->count == 0)
        vet_fail(error, "it defines no kernel");
    else if (!entry && kernels->count > 1)
        vet_fail(error, "it has several kernels; name one as the entry: %s", all.data);
    if (kernels->count <= 1)
        entry = kernels->count == 1 ? kernels->items[0] : NULL;
    if (!entry)
        note_mismatch(desc);
    free(all.data);
    free(kernels->items);
    return entry;
}
