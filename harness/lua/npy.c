// NumPy's files. Any array of real numbers is read, in either order of axes and of bytes.
#include "lua/formats.h"

#include "base/files.h"

#include <float.h>

enum {
    ALIGNMENT = 64,
    MOST_AXES = VET_MAX_AXES,
    PARALLEL_NUMBERS = 1 << 16,
    MOST_HEADER_BYTES = 4096
};
// The magic is followed by two bytes of version, and then the length of the header.
enum { VERSION_AT = 6, LENGTH_AT = 8, HEADER_AT_V1 = 10, HEADER_AT_V2 = 12 };
static const char magic[] = "\x93NUMPY";

typedef struct {
    vet_type type;
    size_t each; // bytes of a number
    bool boolean, big_endian, fortran;
    size_t axes[MOST_AXES + 1];
    int rank;
    const uint8_t *numbers;
} array;

// NumPy cannot compute with bfloat16, and a float holds each exactly.
static vet_type saved_as(const vet_buffer_desc *buffer) {
    return vet_buffer_scalar(buffer) == VET_BFLOAT16 ? VET_FLOAT : vet_buffer_scalar(buffer);
}

// What follows a key of the header, which is a Python dictionary.
static const char *field(const char *header, const char *key) {
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + strspn(at, ": '\"(") : "";
}

static bool parse_type(const char *code, array *found, vet_error *error) {
    int length = (int)VET_MIN(strcspn(code, "'\""), (size_t)8);
    char name[4] = "";
    if (length == 3)
        VET_SET(name, "%.2s", vet_starts_with(code + 1, "b1") ? "u1" : code + 1);
    found->type = 0;
    while (found->type < VET_TYPES && !vet_same(vet_type_traits(found->type)->npy, name))
        found->type++;
    if (found->type == VET_TYPES)
        return vet_fail(error,
                        "it holds %.*s, and no plain real numbers; save it with .astype or .view",
                        *code == '[' ? 7 : length, *code == '[' ? "records" : code);
    found->each = vet_type_bytes(found->type);
    found->boolean = code[1] == 'b';
    found->big_endian = *code == '>';
    return true;
}

static bool parse(const vet_input *file, array *found, vet_error *error) {
    const uint8_t *bytes = file->bytes;
    if (file->length < HEADER_AT_V2 || memcmp(bytes, magic, strlen(magic)) != 0)
        return vet_fail(error, "it is no .npy file; write it with numpy.save");
    size_t start = bytes[VERSION_AT] == 1 ? HEADER_AT_V1 : HEADER_AT_V2;
    uint32_t length = 0;
    memcpy(&length, bytes + LENGTH_AT, start - LENGTH_AT);
    if (length >= MOST_HEADER_BYTES || length > file->length - start)
        return vet_fail(error, "its header is damaged");
    char header[MOST_HEADER_BYTES] = "";
    memcpy(header, bytes + start, length);
    *found = (array){.fortran = vet_starts_with(field(header, "fortran_order"), "True"),
                     .numbers = bytes + start + length};
    if (!parse_type(field(header, "descr"), found, error))
        return false;
    const char *list = field(header, "shape");
    double count = 1;
    for (char *end; found->rank <= MOST_AXES && *list >= '0' && *list <= '9';) {
        found->axes[found->rank] = strtoull(list, &end, 10);
        count *= (double)found->axes[found->rank++];
        list = end + strspn(end, "L, ");
    }
    if (*list != ')' || count == 0)
        return vet_fail(error, "it is empty, or has more axes than a buffer");
    return (double)(file->length - start - length) == count * (double)found->each ||
           vet_fail(error, "it is not as long as its header says; save it again");
}

// NumPy's last axis holds a vector's components, and the one before it is x.
static bool find_axes(const array *found, const vet_buffer_desc *buffer, vet_axes *axes,
                      vet_error *error) {
    int rank = found->rank;
    unsigned components = vet_component_count(buffer);
    if (components > 1 && (rank == 0 || found->axes[--rank] != components))
        return vet_fail(error, "its last axis must hold the %u components of a %s", components,
                        vet_element_name(buffer));
    size_t elements = 1;
    *axes = (vet_axes){{1}, VET_MAX(rank, 1)};
    for (int axis = 0; axis < rank && axis < VET_MAX_AXES; axis++) {
        elements *= found->axes[rank - 1 - axis];
        axes->along[axis] = (uint32_t)found->axes[rank - 1 - axis];
    }
    return (rank <= VET_MAX_AXES && elements <= VET_MAX_ELEMENTS) ||
           vet_fail(error, "a buffer has at most %d axes and %d elements", VET_MAX_AXES,
                    VET_MAX_ELEMENTS);
}

// Without a bfloat16 of its own, NumPy holds one as plain bytes, or as the integer with its bits.
static bool is_unambiguous(const array *found, const vet_buffer_desc *buffer, vet_error *error) {
    bool wants_bfloat = vet_buffer_scalar(buffer) == VET_BFLOAT16;
    if (found->type == VET_BFLOAT16 && !wants_bfloat)
        return vet_fail(error, "it holds pairs of plain bytes, which only a buffer of bfloat16 "
                               "takes; save anything else with .astype or .view");
    bool may_be_bits = found->type == VET_UINT16 || found->type == VET_INT16;
    return !(wants_bfloat && may_be_bits) ||
           vet_fail(error, "it holds integers of 16 bits; if those are the bits of bfloat16, save "
                           "it with .view('V2'), and if they are numbers, with .astype('f4')");
}

// `index` counts in C order.
static vet_exact number_at(const array *found, size_t index) {
    size_t place = found->fortran ? 0 : index;
    for (int axis = found->rank; found->fortran && axis-- > 0; index /= found->axes[axis])
        place = place * found->axes[axis] + index % found->axes[axis];
    const uint8_t *bytes = found->numbers + place * found->each;
    _Alignas(double) uint8_t number[sizeof(double)] = {0};
    memcpy(number, bytes, found->each);
    for (size_t i = 0; found->big_endian && i < found->each; i++)
        number[i] = bytes[found->each - 1 - i];
    return vet_exact_get(found->type, number, 0);
}

// Returns the first number that does not fit, or SIZE_MAX.
static size_t convert(const array *found, const vet_buffer_desc *buffer, size_t count, void *data) {
    bool levels = buffer->image == VET_RGBA8;
    double top = levels && vet_type_traits(found->type)->whole && !found->boolean ? UINT8_MAX : 1;
    size_t misfit = SIZE_MAX;
#pragma omp parallel for reduction(min : misfit) if (count > PARALLEL_NUMBERS)
    for (size_t i = 0; i < count; i++) {
        vet_exact number = number_at(found, i);
        bool fits = levels ? number.nearest >= 0 && number.nearest <= top
                           : vet_component_fits(buffer, number);
        if (fits)
            vet_component_set(buffer, data, i, (vet_exact){number.nearest / top, number.rest});
        else
            misfit = VET_MIN(misfit, i);
    }
    return misfit;
}

static bool needs_no_conversion(const array *found, const vet_buffer_desc *buffer) {
    bool same_layout =
        found->type == vet_buffer_scalar(buffer) && vet_type_lanes(buffer->type) != 3;
    return same_layout && !found->boolean && !found->big_endian && !found->fortran;
}

bool vet_npy_read(const vet_input *file, const vet_buffer_desc *buffer, vet_axes *axes, void *data,
                  vet_error *error) {
    array found;
    if (!parse(file, &found, error) || !find_axes(&found, buffer, axes, error) ||
        !is_unambiguous(&found, buffer, error))
        return false;
    if (!data)
        return true;
    if (needs_no_conversion(&found, buffer)) {
        memcpy(data, found.numbers, vet_buffer_bytes(buffer));
        return true;
    }
    size_t count = vet_shape_count(buffer->shape) * vet_component_count(buffer);
    size_t misfit = convert(&found, buffer, count, data);
    return misfit == SIZE_MAX ||
           vet_fail(error,
                    "it holds %s, which does not fit buffer %s of %s; save it with .astype('%s')",
                    vet_exact_format(number_at(&found, misfit), DBL_DECIMAL_DIG).text, buffer->name,
                    vet_element_name(buffer), vet_type_traits(saved_as(buffer))->npy);
}

static bool is_npy(const vet_input *file, array *found) {
    vet_error unwanted;
    return vet_path_has_extension(file->path, ".npy") && parse(file, found, &unwanted);
}

const void *vet_npy_elements(const vet_input *file, const vet_buffer_desc *buffer) {
    array found;
    if (!is_npy(file, &found) || !needs_no_conversion(&found, buffer))
        return NULL;
    return (uintptr_t)found.numbers % found.each == 0 ? found.numbers : NULL;
}

bool vet_npy_type(const vet_input *file, vet_type *type) {
    array found;
    if (!is_npy(file, &found))
        return false;
    *type = found.type;
    return true;
}

static void add_header(vet_text *text, const vet_draft_buffer *buffer) {
    vet_text_add(text, "%s\1___{'descr': '<%s', 'fortran_order': False, 'shape': (", magic,
                 vet_type_traits(saved_as(&buffer->desc))->npy);
    for (int axis = buffer->axes.rank; axis-- > 0;)
        vet_text_add(text, "%u, ", buffer->axes.along[axis]);
    if (vet_component_count(&buffer->desc) > 1)
        vet_text_add(text, "%u, ", vet_component_count(&buffer->desc));
    vet_text_add(text, "), }");
    size_t padding = vet_round_up(text->length + 1, ALIGNMENT) - text->length - 1;
    vet_text_add(text, "%*s\n", (int)padding, "");
    text->data[VERSION_AT + 1] = 0;
    uint16_t length = (uint16_t)(text->length - HEADER_AT_V1);
    memcpy(text->data + LENGTH_AT, &length, sizeof length);
}

bool vet_npy_write(const char *path, const vet_draft_buffer *buffer, const void *data,
                   vet_error *error) {
    const vet_buffer_desc *desc = &buffer->desc;
    vet_type type = saved_as(desc);
    size_t count = vet_shape_count(desc->shape) * vet_component_count(desc);
    size_t bytes = count * vet_type_bytes(type);
    vet_scoped vet_text header = {0};
    add_header(&header, buffer);
    void *converted = NULL;
    if (bytes != vet_buffer_bytes(desc)) { // it has padding, or is widened
        converted = malloc(bytes);
        if (!converted)
            return vet_fail(error, "there is no memory to write %s", path);
#pragma omp parallel for if (count > PARALLEL_NUMBERS)
        for (size_t i = 0; i < count; i++)
            vet_exact_set(type, converted, i, vet_component_exact(desc, data, i));
    }
    vet_file_part parts[] = {{header.data, header.length}, {converted ? converted : data, bytes}};
    bool ok = vet_file_replace_parts(path, parts, VET_COUNT(parts), error);
    free(converted);
    return ok;
}
