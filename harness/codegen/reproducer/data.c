// A reproducer's inputs and expected values, as arrays of C.
#include "codegen/reproducer/parts.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>

enum { MOST_WRITTEN_NUMBERS = 1 << 14, LINE_COLUMNS = 92, LEAST_HEX = 1 << 20 };

static vet_type bits_of(vet_type scalar) {
    switch (vet_type_bytes(scalar)) {
    case sizeof(uint8_t): return VET_UINT8;
    case sizeof(uint16_t): return VET_UINT16;
    case sizeof(uint32_t): return VET_UINT;
    default: return VET_UINT64;
    }
}

static bool is_half(vet_type scalar) {
    return vet_type_is_narrow(scalar) && !vet_type_traits(scalar)->whole;
}

// C has no halves, so their bits stand for them.
static json_t *c_type_of(vet_type scalar) {
    if (scalar == VET_FLOAT || scalar == VET_DOUBLE)
        return json_string(vet_type_name(scalar));
    bool is_signed = vet_type_traits(scalar)->lowest < 0 && !is_half(scalar);
    return json_sprintf("%sint%zu_t", is_signed ? "" : "u", 8 * vet_type_bytes(scalar));
}

static void format_number(char *text, size_t capacity, vet_type scalar, long double number) {
    const vet_scalar_traits *traits = vet_type_traits(scalar);
    if (isnan(number))
        vet_format_into(text, capacity, "NAN");
    else if (isinf(number))
        vet_format_into(text, capacity, "%sINFINITY", number < 0 ? "-" : "");
    else if (!traits->whole && number == 0 && signbit(number))
        vet_format_into(text, capacity, "-0.0");
    else if (!traits->whole)
        vet_format_into(text, capacity, "%.*Lg",
                        scalar == VET_DOUBLE ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG, number);
    else if (number == INT64_MIN)
        vet_format_into(text, capacity, "INT64_MIN");
    else if (traits->lowest == 0 && number >= LEAST_HEX)
        vet_format_into(text, capacity, "0x%" PRIx64, (uint64_t)number);
    else
        vet_format_into(text, capacity, "%" PRId64, (int64_t)number);
}

static void set_numbers(json_t *values, vet_type scalar, const void *data, size_t count) {
    vet_scoped vet_text text = {0};
    size_t line_start = 0;
    for (size_t i = 0; i < count; i++) {
        char number[40];
        format_number(number, sizeof number, scalar, vet_number_get(scalar, data, i));
        bool wraps = text.length - line_start + strlen(number) > LINE_COLUMNS;
        line_start = wraps ? text.length : line_start;
        vet_text_add_item(&text, wraps ? ",\n    " : ", ", "%s", number);
    }
    json_object_set_new(values, "c_type", c_type_of(scalar));
    vet_json_set_text(values, "numbers", text.data);
}

// A NaN's payload would be lost in a number, so an array that has one is written as bits.
void vet_describe_numbers(vet_type type, const void *data, size_t bytes, json_t *values) {
    vet_type scalar = vet_type_scalar(type);
    size_t count = bytes / vet_type_bytes(scalar);
    bool as_bits = is_half(scalar);
    for (size_t i = 0; i < count && !as_bits; i++)
        as_bits = isnan(vet_scalar_get(scalar, data, i));
    set_numbers(values, as_bits ? bits_of(scalar) : scalar, data, count);
}

typedef struct {
    json_t *arrays;
    vet_draft_files *files;
} data_writer;

// Adds an array without content, and returns it. It takes over `name`.
static json_t *add_array(data_writer *writer, json_t *name, vet_type scalar, size_t count) {
    json_t *array = json_pack("{s:o, s:o}", "array", name, "c_type", c_type_of(scalar));
    vet_set_count(array, "length", count);
    json_array_append_new(writer->arrays, array);
    return array;
}

// False if it is short enough to be written as numbers.
static bool add_as_file(data_writer *writer, json_t *array, const void *data, size_t bytes) {
    if (vet_json_real(array, "length") <= MOST_WRITTEN_NUMBERS)
        return false;
    vet_draft_file file = {vet_format("%s.bin", vet_json_text(array, "array")), vet_alloc(bytes, 1),
                           bytes};
    memcpy(file.data, data, bytes);
    vet_json_set_text(array, "in_file", file.name);
    VET_APPEND(*writer->files, file);
    return true;
}

// A part of a name in C, which no other buffer has.
static char *id_of(const vet_plan *plan, size_t index, const json_t *earlier) {
    char *id = vet_format("%s", plan->buffers[index].name);
    for (char *letter = id; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '_';
    while (vet_json_find(earlier, "id", id)) {
        vet_scoped char *taken = id;
        id = vet_format("%s_%zu", taken, index);
    }
    return id;
}

static void describe_texels(const vet_plan *plan, const vet_buffer_desc *buffer, json_t *values) {
    vet_fold fold = {buffer->shape.along[0], buffer->shape.along[1]};
    if (!buffer->image)
        fold = vet_shape_fold(buffer->shape, plan->caps.limits.texture_size);
    vet_set_count(values, "width", fold.width);
    vet_set_count(values, "height", fold.height);
    vet_set_count(values, "texel_bytes", vet_type_bytes(buffer->type));
    if (buffer->image)
        vet_json_set_text(values, "image", vet_image_format_name(buffer->image));
    else
        vet_json_set_text(values, "texel_prefix", vet_type_traits(buffer->type)->texel_prefix);
}

static json_t *describe_buffer(data_writer *writer, const vet_reproducer *reproducer, size_t index,
                               const json_t *earlier) {
    const vet_plan *plan = reproducer->plan;
    const vet_buffer_desc *buffer = &plan->buffers[index];
    vet_scoped char *id = id_of(plan, index, earlier);
    json_t *values = json_pack("{s:s, s:b}", "id", id, "is_output", buffer->output);
    if (buffer->image || plan->caps.limits.texture_size)
        describe_texels(plan, buffer, values);

    vet_type scalar = vet_buffer_scalar(buffer);
    size_t bytes = vet_buffer_bytes(buffer);
    const void *input = reproducer->inputs[index];
    json_t *array =
        add_array(writer, json_sprintf("data_%s", id), scalar, bytes / vet_type_bytes(scalar));
    if (!input)
        json_object_set_new(array, "poison",
                            json_sprintf("%#" PRIx64, vet_type_traits(buffer->type)->poison));
    else if (!add_as_file(writer, array, input, bytes))
        vet_describe_numbers(scalar, input, bytes, array);
    return values;
}

typedef enum { PLACES, LEAST, MOST, OTHER } column;

static long double cell_of(const vet_expected_value *value, column which) {
    const long double cells[] = {(long double)value->at, value->least, value->most, value->other};
    return cells[which];
}

// Adds one member of a series' values as an array, and sets `key` to its name.
static void add_column(data_writer *writer, const vet_expected_series *series, column which,
                       const char *key, json_t *check) {
    vet_type scalar = is_half(series->type) ? VET_FLOAT : series->type;
    if (which == PLACES)
        scalar = VET_UINT;
    size_t count = series->values.count;
    vet_scoped void *data = vet_alloc(count, vet_type_bytes(scalar));
    for (size_t i = 0; i < count; i++)
        vet_number_set(scalar, data, i, cell_of(&series->values.items[i], which));
    json_t *name =
        json_sprintf("%s%.0f_%s", key, vet_json_real(check, "number"), vet_json_text(check, "id"));
    json_object_set(check, key, name);
    json_t *array = add_array(writer, name, scalar, count);
    if (!add_as_file(writer, array, data, count * vet_type_bytes(scalar)))
        set_numbers(array, scalar, data, count);
}

// Where value `i` lies, as an expression, if they are evenly spaced.
static void describe_places(data_writer *writer, const vet_expected_series *series, json_t *check) {
    const vet_expected_value *values = series->values.items;
    size_t first = values[0].at;
    size_t step = series->values.count > 1 && values[1].at > first ? values[1].at - first : 1;
    for (size_t i = 0; i < series->values.count; i++) {
        if (values[i].at != first + i * step) {
            add_column(writer, series, PLACES, "places", check);
            return;
        }
    }
    vet_set_count(check, "first", first);
    vet_set_count(check, "step", step > 1 ? step : 0);
}

static void describe_series(data_writer *writer, const vet_expected_series *series, json_t *check) {
    bool exact = true, has_others = false;
    VET_EACH (value, series->values) {
        exact &= value->least == value->most || isnan(value->least);
        has_others |= !isnan(value->other);
    }
    describe_places(writer, series, check);
    const char *key = exact ? "expected" : "least";
    add_column(writer, series, LEAST, series->excludes ? "excluded" : key, check);
    if (!exact)
        add_column(writer, series, MOST, "most", check);
    if (has_others)
        add_column(writer, series, OTHER, "other", check);
    vet_set_count(check, "count", series->values.count);
    vet_set_flag(check, "witness", series->witness);
    json_object_set_new(check, "c_type", c_type_of(series->type));
    if (is_half(series->type))
        vet_json_set_text(check, "half", vet_type_name(series->type));
}

void vet_describe_data(const vet_reproducer *reproducer, json_t *values, vet_draft_files *files) {
    data_writer writer = {vet_json_array_at(values, "arrays"), files};
    json_t *buffers = vet_json_array_at(values, "buffers");
    for (size_t i = 0; i < reproducer->plan->buffer_count; i++) {
        json_array_append_new(buffers, describe_buffer(&writer, reproducer, i, buffers));
        if (reproducer->plan->buffers[i].image)
            vet_set_flag(values, "has_images", true);
    }
    json_t *checks = vet_json_array_at(values, "checks");
    VET_EACH (series, reproducer->expected) {
        json_t *check = json_object();
        json_array_append_new(checks, check);
        vet_json_copy_key(check, json_array_get(buffers, series->buffer), "id");
        vet_set_count(check, "number", json_array_size(checks));
        describe_series(&writer, series, check);
        if (is_half(series->type))
            vet_set_flag(values, "has_halves", true);
    }
    vet_set_flag(values, "has_files", files->count > 0);
    vet_set_flag(values, "has_textures",
                 vet_json_flag(values, "has_images") || reproducer->plan->caps.limits.texture_size);
    vet_set_flag(values, "has_checks", reproducer->expected.count > 0);
}
