// Reads a row's prototype, and lists the overloads of it that a target is asked about.
#include "calls.h"

#include <float.h>

// Those of one size are neighbours, and the signed one is first.
static const struct {
    const char *name;
    vet_type type;
} scalars[] = {
    {"char", VET_INT8},   {"uchar", VET_UINT8},   {"short", VET_INT16},  {"ushort", VET_UINT16},
    {"int", VET_INT},     {"uint", VET_UINT},     {"long", VET_INT64},   {"ulong", VET_UINT64},
    {"float", VET_FLOAT}, {"double", VET_DOUBLE}, {"half", VET_FLOAT16}, {"bool", VET_UINT},
};

static vet_type integer_of(int bits, bool is_signed) {
    size_t at = 0;
    while (vet_scalar_bits(scalars[at].type) != bits)
        at++;
    return scalars[is_signed ? at : at + 1].type;
}

static vet_type take_scalar(const char **word, const builtin_overload *overload) {
    for (size_t i = 0; i < VET_COUNT(scalars); i++) {
        if (vet_starts_with(*word, scalars[i].name)) {
            *word += strlen(scalars[i].name);
            return scalars[i].type;
        }
    }
    int bits = vet_scalar_bits(overload->type);
    switch (*(*word)++) {
    case 'S': return integer_of(bits, true);
    case 'U': return integer_of(bits, false);
    case 'W': return integer_of(2 * bits, ONLY(overload->type) & SIGNED);
    case 'R': return overload->n == 1 ? VET_INT : integer_of(bits, true);
    default: return overload->type;
    }
}

static unsigned take_width(const char **word, const builtin_overload *overload) {
    if (**word == 'n' || **word == 'm')
        return *(*word)++ == 'n' ? overload->n : overload->m;
    char *end;
    unsigned width = (unsigned)strtoul(*word, &end, 10);
    *word = end;
    return VET_MAX(width, 1);
}

static unsigned padded(unsigned width) {
    return width == 3 ? 4 : width;
}

// Its stride is that of an array of it in OpenCL C.
static builtin_operand operand_of(const char *word, const builtin_overload *overload) {
    builtin_operand operand = {.boolean = vet_starts_with(word, "bool")};
    operand.scalar = take_scalar(&word, overload);
    operand.width = take_width(&word, overload);
    operand.lanes = operand.width;
    if (*word == 'x') {
        word++;
        operand.columns = operand.width;
        operand.width = take_width(&word, overload);
        operand.lanes *= operand.width;
    }
    operand.pointer = *word == '*' || *word == '[';
    operand.stride = padded(operand.lanes);
    if (*word == '[') {
        operand.lanes = 3 * padded(overload->n);
        operand.stride = operand.lanes;
    }
    operand.stride *= vet_type_traits(operand.scalar)->bytes;
    return operand;
}

static bool has_scalar(const vet_api *api, vet_type scalar) {
    if (vet_type_traits(scalar)->bytes < sizeof(uint64_t))
        return true;
    bool has_reference = LDBL_MANT_DIG >= 64;
    return has_reference && (api->caps.can & (scalar == VET_DOUBLE ? VET_CAN_F64 : VET_CAN_I64));
}

// False if the target lacks one of its types.
static bool read_prototype(builtin_overload *overload, const vet_api *api) {
    char words[64];
    VET_SET(words, "%s", overload->row->prototype);
    bool available = true;
    bool is_argument = false;
    VET_EACH_PART (word, words, " ") {
        if (vet_same(word, "=")) {
            is_argument = true;
            continue;
        }
        builtin_operand operand = operand_of(word, overload);
        available &= has_scalar(api, operand.scalar);
        if (is_argument)
            overload->arguments[overload->argument_count++] = operand;
        else
            overload->results[overload->result_count++] = operand;
    }
    return available;
}

static const math_function *function_named(const char *name) {
    for (size_t i = 0; name && i < vet_math_tests.count; i++)
        if (vet_same(vet_math_tests.tests[i]->name, name))
            return (const math_function *)vet_math_tests.tests[i];
    return NULL;
}

static void add_overload(builtin_overloads *list, builtin_overload overload,
                         const builtin_section *section, const vet_api *api) {
    overload.math[0] = function_named(overload.row->r.math);
    overload.math[1] = function_named(overload.row->s.math);
    overload.flags = section->flags | overload.row->flags;
    overload.flags |= overload.math[0] ? overload.math[0]->flags : 0;
    // A call of vectors tries several values at once. A shader's calls must all be as many.
    bool fewer = overload.n > 1 && !vet_api_has_shaders(api) && !(overload.flags & ALONE);
    overload.calls = section->calls;
    if (fewer)
        overload.calls = VET_MAX(section->calls / (2 * padded(overload.n)), CALL_GROUP);
    if (read_prototype(&overload, api))
        VET_APPEND(*list, overload);
}

// The values of a prototype's variable n or m, as a set.
static uint64_t widths_of(const builtin *row, vet_language language, char variable) {
    uint64_t all = language == VET_NATIVE_GLSL ? UP_TO_FOUR : ONLY(1) | VECTORS;
    bool used = variable == 'n' && strchr(row->prototype, '[');
    for (const char *at = strchr(row->prototype, variable); at; at = strchr(at + 1, variable))
        used |= at[1] != 't' && at[1] != 'g'; // unlike the n of `int` and `long`
    if (!used)
        return ONLY(1);
    return row->widths ? row->widths & all : all;
}

typedef struct {
    unsigned n, m;
} width_pair;

// Compiling every width of every type takes minutes. So each type has its scalar, and the types of
// a row take turns at the vectors.
static void add_row(builtin_overloads *list, const builtin_test *test, const builtin *row,
                    const vet_api *api, bool exhaustive) {
    enum { WIDEST = 16, STEP = 7 }; // the step shares no factor with any number of pairs
    const builtin_section *section = test->section;
    uint64_t all_n = widths_of(row, section->family->language, 'n');
    uint64_t all_m = widths_of(row, section->family->language, 'm');
    if ((row->flags & COSTLY) && !exhaustive)
        all_n &= ONLY(1) | ONLY(2);
    vet_scoped VET_LIST(width_pair) pairs = {0};
    for (unsigned n = 2; n <= WIDEST; n++)
        for (unsigned m = 1; m <= WIDEST; m++)
            if ((all_n & ONLY(n)) && (all_m & ONLY(m)))
                VET_APPEND(pairs, (width_pair){n, m});
    bool all = exhaustive || section->vectors == 0;
    size_t taken = all ? pairs.count : VET_MIN(section->vectors, pairs.count);
    // The tests of one program take the same turns, so that they can share loads and stores.
    size_t turn = test->program_in_section + (size_t)(row - test->rows);
    for (vet_type type = 0; type < VET_TYPES; type++) {
        if (!(row->types & ONLY(type)))
            continue;
        if (all_n & ONLY(1))
            add_overload(list, (builtin_overload){row, .type = type, .n = 1, .m = 1}, section, api);
        for (size_t i = 0; i < taken; i++, turn++) {
            width_pair pair = pairs.items[(all ? i : turn * STEP) % pairs.count];
            builtin_overload overload = {row, .type = type, .n = pair.n, .m = pair.m};
            add_overload(list, overload, section, api);
        }
    }
}

int vet_glsl_version_for(const vet_api *api) {
    enum { NEWEST_USED = 450 };
    return api->spec == VET_VULKAN ? NEWEST_USED : VET_MIN(10 * api->version, NEWEST_USED);
}

builtin_overloads vet_builtin_overloads(const builtin_test *test, const vet_api *api,
                                        bool exhaustive) {
    builtin_overloads list = {0};
    bool is_opencl = test->section->family->language == VET_NATIVE_OPENCL;
    for (const builtin *row = test->rows; row < test->rows + test->row_count; row++) {
        bool too_new = !api->es && row->glsl > vet_glsl_version_for(api);
        bool needs_tile = is_opencl && row->code && strstr(row->code, "tile");
        if (!too_new && !(needs_tile && api->caps.limits.shared_bytes < TILE_BYTES))
            add_row(&list, test, row, api, exhaustive);
    }
    return list;
}

bool vet_builtin_applies(const vet_test *test, const vet_api *api, vet_error *error) {
    const builtin_test *own = (const builtin_test *)test;
    vet_scoped builtin_overloads list = vet_builtin_overloads(own, api, false);
    if (list.count > 0)
        return true;
    if (strstr(test->code, "tile"))
        return vet_unavailable(error, "needs %d bytes of local memory", TILE_BYTES);
    bool doubles = own->rows->types == DOUBLES || strstr(own->rows->prototype, "double");
    return vet_unavailable(error, "needs capability %s", doubles ? "f64" : "i64");
}

static void add_glsl_type(vet_text *text, const builtin_operand *operand, const char *scalar) {
    int letters = operand->scalar == VET_FLOAT ? 0 : 1;
    if (operand->columns)
        vet_text_add(text, "%.*smat%ux%u", letters, scalar, operand->columns, operand->width);
    else
        vet_text_add(text, "%.*svec%u", letters, scalar, operand->width);
}

void vet_operand_add_type(vet_text *text, const builtin_operand *operand, vet_language language) {
    size_t at = 0;
    while (scalars[at].type != operand->scalar)
        at++;
    const char *scalar = operand->boolean ? "bool" : scalars[at].name;
    if (operand->width == 1)
        vet_text_add(text, "%s", scalar);
    else if (language == VET_NATIVE_GLSL)
        add_glsl_type(text, operand, scalar);
    else
        vet_text_add(text, "%s%u", scalar, operand->width);
}

char *vet_builtin_code(const builtin *row, vet_language language) {
    if (row->code)
        return vet_format("%s", row->code);
    const char *equals = strchr(row->prototype, '=');
    vet_text code = {0};
    vet_text_add(&code, "r = %s(a", row->name);
    char argument = 'b';
    for (const char *gap = strchr(equals + 2, ' '); gap; gap = strchr(gap + 1, ' '))
        vet_text_add(&code, ", %c", argument++);
    bool has_second_result = strchr(row->prototype, ' ') + 1 != equals;
    if (has_second_result)
        vet_text_add(&code, ", %ss", language == VET_NATIVE_GLSL ? "" : "&");
    vet_text_add(&code, ");");
    return code.data;
}
