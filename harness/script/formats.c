#include "script/formats.h"

#include "base/files.h"

enum { NPY_ALIGNMENT = 64, MOST_AXES = 4, MOST_HEADER_BYTES = 4096 };
static const char npy_magic[] = "\x93NUMPY";

static const char *numpy_type(const vet_buffer_desc *buffer, bool as_code) {
    static const char *const names[][2] = {
        {"float32", "<f4"}, {"int32", "<i4"}, {"uint32", "<u4"},
        {"float64", "<f8"}, {"uint8", "|u1"},
    };
    return names[buffer->image == VET_RGBA8 ? 4 : vet_type_scalar(buffer->type) / 4][as_code];
}

// What follows a key of the header, which is a Python dictionary.
static const char *npy_field(const char *header, const char *key) {
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + strspn(at, ": '\"(") : "";
}

// NumPy's last axis varies fastest. It holds a vector's components, and the one before it is x.
static bool npy_shape(const char *list, const vet_buffer_desc *buffer, vet_shape *shape,
                      vet_error *error) {
    double axes[MOST_AXES + 1];
    int count = 0;
    for (char *end; count <= MOST_AXES && *list >= '0' && *list <= '9';) {
        axes[count++] = (double)strtoull(list, &end, 10);
        list = end + strspn(end, "L, ");
    }
    unsigned components = vet_component_count(buffer);
    if (components > 1 && (count == 0 || axes[--count] != components))
        return vet_fail(error, "its last axis must hold the %u components of a %s", components,
                        vet_element_name(buffer));
    double elements = 1;
    for (int axis = 0; axis < count; axis++)
        elements *= axes[axis];
    if (*list != ')' || count > 3 || elements < 1 || elements > VET_MAX_ELEMENTS)
        return vet_fail(error, "a buffer has at most three axes, and 1 to %d elements",
                        VET_MAX_ELEMENTS);
    *shape = VET_SHAPE(1);
    for (int axis = 0; axis < count; axis++)
        shape->along[axis] = (uint32_t)axes[count - 1 - axis];
    return true;
}

static bool npy_describe(const vet_input *file, const vet_buffer_desc *buffer, vet_shape *shape,
                         vet_error *error) {
    const uint8_t *bytes = file->bytes;
    if (file->length < 12 || memcmp(bytes, npy_magic, strlen(npy_magic)) != 0)
        return vet_fail(error, "it is no .npy file; write it with numpy.save");
    size_t start = bytes[6] == 1 ? 10 : 12;
    uint32_t length = 0;
    memcpy(&length, bytes + 8, start - 8);
    if (length >= MOST_HEADER_BYTES || length > file->length - start)
        return vet_fail(error, "its header is damaged");
    char header[MOST_HEADER_BYTES] = "";
    memcpy(header, bytes + start, length);
    const char *type = npy_field(header, "descr");
    if (!vet_starts_with(type, numpy_type(buffer, true)))
        return vet_fail(error, "it holds %.*s, and buffer %s is of %s; save it with .astype('%s')",
                        (int)VET_MIN(strcspn(type, "'\""), (size_t)8), type, buffer->name,
                        vet_element_name(buffer), numpy_type(buffer, false));
    if (!vet_starts_with(npy_field(header, "fortran_order"), "False"))
        return vet_fail(error, "it is in Fortran order; save numpy.ascontiguousarray of it");
    return npy_shape(npy_field(header, "shape"), buffer, shape, error) &&
           (file->length - start - length ==
                vet_shape_count(*shape) * vet_type_bytes(buffer->type) ||
            vet_fail(error, "it is not as long as its header says; save it again"));
}

static bool raw_describe(const vet_input *file, const vet_buffer_desc *buffer, vet_shape *shape,
                         vet_error *error) {
    size_t each = vet_type_bytes(buffer->type);
    *shape = VET_SHAPE((uint32_t)(file->length / each));
    return (file->length % each == 0 && file->length / each <= VET_MAX_ELEMENTS) ||
           vet_fail(error, "its %zu bytes are not 1 to %d elements of %s, which has %zu",
                    file->length, VET_MAX_ELEMENTS, vet_element_name(buffer), each);
}

static void add_shape(vet_text *text, vet_shape shape) {
    for (int axis = 0; axis < vet_shape_rank(shape); axis++)
        vet_text_add(text, "%s%u", axis ? " by " : "", shape.along[axis]);
}

// A list of elements fits any shape of as many.
static bool same_shape(vet_shape found, const vet_buffer_desc *buffer, vet_error *error) {
    if (vet_shape_rank(found) == 1 || vet_shape_rank(buffer->shape) == 1
            ? vet_shape_count(found) == vet_shape_count(buffer->shape)
            : vet_shape_same(found, buffer->shape))
        return true;
    vet_text text = {0};
    add_shape(&text, found);
    vet_text_add(&text, " elements, and buffer %s has ", buffer->name);
    add_shape(&text, buffer->shape);
    vet_fail(error, "it has %s; make them agree", text.data);
    free(text.data);
    return false;
}

bool vet_data_fit(const vet_input *file, vet_buffer_desc *buffer, vet_error *error) {
    vet_shape found = {0};
    bool ok =
        vet_path_has_extension(file->path, ".png") ? vet_png_read(file, buffer, &found, NULL, error)
        : vet_path_has_extension(file->path, ".npy") ? npy_describe(file, buffer, &found, error)
                                                     : raw_describe(file, buffer, &found, error);
    if (ok && vet_shape_rank(buffer->shape) == 0)
        buffer->shape = found;
    ok = ok && same_shape(found, buffer, error);
    if (!ok)
        vet_error_prefix(error, "%s", file->path);
    return ok;
}

bool vet_data_read(const vet_input *file, const vet_buffer_desc *buffer, void *data,
                   vet_error *error) {
    vet_shape found;
    size_t bytes = vet_buffer_bytes(buffer);
    if (!vet_path_has_extension(file->path, ".png")) {
        memcpy(data, file->bytes + file->length - bytes, bytes);
    } else if (!vet_png_read(file, buffer, &found, data, error)) {
        vet_error_prefix(error, "%s", file->path);
        return false;
    }
    return true;
}

bool vet_data_can_write(const char *path, const vet_buffer_desc *buffer, vet_error *error) {
    if (vet_path_has_extension(path, ".png"))
        return (vet_shape_rank(buffer->shape) == 2 && vet_component_count(buffer) != 2) ||
               vet_fail(error,
                        "a PNG needs two dimensions and one or four components; save %s as .npy",
                        buffer->name);
    return vet_path_has_extension(path, ".npy") || vet_path_has_extension(path, ".raw") ||
           vet_fail(error, "a file that is saved ends in .npy, .png or .raw, and %s does not",
                    path);
}

static void add_npy_header(vet_text *text, const vet_buffer_desc *buffer) {
    vet_text_add(text, "%s\1___{'descr': '%s', 'fortran_order': False, 'shape': (", npy_magic,
                 numpy_type(buffer, true));
    for (int axis = vet_shape_rank(buffer->shape); axis-- > 0;)
        vet_text_add(text, "%u, ", buffer->shape.along[axis]);
    if (vet_component_count(buffer) > 1)
        vet_text_add(text, "%u, ", vet_component_count(buffer));
    vet_text_add(text, "), }%*s\n",
                 (int)(vet_round_up(text->length + 5, NPY_ALIGNMENT) - text->length - 5), "");
    text->data[7] = text->data[9] = 0;
    text->data[8] = (char)(text->length - 10);
}

bool vet_data_write(const char *path, const vet_buffer_desc *buffer, const void *data,
                    vet_error *error) {
    size_t bytes = vet_buffer_bytes(buffer);
    if (vet_path_has_extension(path, ".png"))
        return vet_png_write(path, buffer, data, error);
    if (vet_path_has_extension(path, ".raw"))
        return vet_file_replace(path, data, bytes, error);
    vet_text header = {0};
    add_npy_header(&header, buffer);
    char *whole = malloc(header.length + bytes);
    bool ok = whole || vet_fail(error, "there is no memory to write %s", path);
    if (whole) {
        memcpy(whole, header.data, header.length);
        memcpy(whole + header.length, data, bytes);
        ok = vet_file_replace(path, whole, header.length + bytes, error);
    }
    free(whole);
    free(header.data);
    return ok;
}
