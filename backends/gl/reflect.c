// What a standalone compute shader takes, through the program interface queries.
#include "api.h"

#include "declarations.h"

typedef struct {
    const vet_context *context;
    vet_program *program;
    vet_tokens tokens, with_macros;
    vet_error *error;
} reflection;

typedef struct {
    char text[256];
} resource_name;

static GLuint count_of(const reflection *state, GLenum interface) {
    GLint count = 0;
    glGetProgramInterfaceiv(state->program->handle, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

static GLint property(const reflection *state, GLenum interface, GLuint index, GLenum what) {
    GLint value = 0;
    glGetProgramResourceiv(state->program->handle, interface, index, 1, &what, 1, NULL, &value);
    return value;
}

static resource_name name_of(const reflection *state, GLenum interface, GLuint index) {
    resource_name name = {""};
    glGetProgramResourceName(state->program->handle, interface, index, sizeof name.text, NULL,
                             name.text);
    return name;
}

// "data" for "Block.data[0]".
static resource_name last_part(resource_name whole) {
    const char *part = strrchr(whole.text, '.') ? strrchr(whole.text, '.') + 1 : whole.text;
    resource_name name;
    VET_SET(name.text, "%.*s", (int)strcspn(part, "["), part);
    return name;
}

static vet_declared declared_as(GLenum type) {
    static const struct {
        GLenum scalar, pair; // the wider vectors follow the pair
        vet_number_kind kind;
        unsigned bytes;
    } families[] = {
        {GL_FLOAT, GL_FLOAT_VEC2, VET_FLOATING, 4},
        {GL_DOUBLE, GL_DOUBLE_VEC2, VET_FLOATING, 8},
        {GL_INT, GL_INT_VEC2, VET_SIGNED, 4},
        {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, VET_UNSIGNED, 4},
        {GL_BOOL, GL_BOOL_VEC2, VET_BOOLEAN, 4},
        {GL_INT64_ARB, GL_INT64_VEC2_ARB, VET_SIGNED, 8},
        {GL_UNSIGNED_INT64_ARB, GL_UNSIGNED_INT64_VEC2_ARB, VET_UNSIGNED, 8},
        {GL_FLOAT16_NV, GL_FLOAT16_VEC2_NV, VET_FLOATING, 2},
        {GL_INT16_NV, GL_INT16_VEC2_NV, VET_SIGNED, 2},
        {GL_UNSIGNED_INT16_NV, GL_UNSIGNED_INT16_VEC2_NV, VET_UNSIGNED, 2},
        {GL_INT8_NV, GL_INT8_VEC2_NV, VET_SIGNED, 1},
        {GL_UNSIGNED_INT8_NV, GL_UNSIGNED_INT8_VEC2_NV, VET_UNSIGNED, 1},
    };
    for (size_t i = 0; i < VET_COUNT(families); i++)
        if (type == families[i].scalar || type - families[i].pair < 3)
            return (vet_declared){families[i].kind, families[i].bytes,
                                  type == families[i].scalar ? 1 : type - families[i].pair + 2};
    return (vet_declared){VET_OPAQUE};
}

// Sets the type of a matrix's columns, and their number. Any other type changes nothing.
static void describe_matrix(GLenum type, vet_parameter *parameter) {
    // By columns and rows, less two.
    static const GLenum floats[3][3] = {{GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
                                        {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
                                        {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}};
    static const GLenum doubles[3][3] = {{GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4},
                                         {GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x4},
                                         {GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3, GL_DOUBLE_MAT4}};
    for (unsigned columns = 2; columns <= 4; columns++) {
        for (unsigned rows = 2; rows <= 4; rows++) {
            bool of_doubles = type == doubles[columns - 2][rows - 2];
            if (!of_doubles && type != floats[columns - 2][rows - 2])
                continue;
            unsigned bytes = of_doubles ? sizeof(double) : sizeof(float);
            parameter->type = (vet_declared){VET_FLOATING, bytes, rows};
            parameter->layout.columns = columns;
        }
    }
}

// Makes it a buffer if the type is that of a texel buffer.
static void describe_texels(GLenum type, vet_parameter *parameter) {
    static const struct {
        GLenum sampler, image;
        vet_number_kind kind;
    } kinds[] = {
        {GL_SAMPLER_BUFFER, GL_IMAGE_BUFFER, VET_FLOATING},
        {GL_INT_SAMPLER_BUFFER, GL_INT_IMAGE_BUFFER, VET_SIGNED},
        {GL_UNSIGNED_INT_SAMPLER_BUFFER, GL_UNSIGNED_INT_IMAGE_BUFFER, VET_UNSIGNED},
    };
    for (size_t i = 0; i < VET_COUNT(kinds); i++) {
        if (type != kinds[i].sampler && type != kinds[i].image)
            continue;
        parameter->takes = VET_TAKES_BUFFER;
        parameter->texels = true;
        parameter->sampled = type == kinds[i].sampler;
        parameter->type.kind = kinds[i].kind;
    }
}

static bool add_buffer(reflection *state, GLuint index) {
    const vet_tokens *tokens = &state->tokens;
    resource_name block = name_of(state, GL_SHADER_STORAGE_BLOCK, index);
    if (strchr(block.text, '['))
        return vet_fail(state->error,
                        "argument %s is in an array of resources, so a pass cannot give it; "
                        "declare each by itself",
                        block.text);
    vet_parameter parameter = {.takes = VET_TAKES_BUFFER, .block = (int)index};
    size_t declared = vet_gl_find_declared(tokens, "", block.text, "{");
    size_t end = vet_tokens_find(tokens, declared, "}");
    vet_gl_read_qualifiers(tokens, declared, &parameter);
    vet_gl_name_by_token(tokens, end + 1, &parameter);

    // Of an array of structures, each field is listed as "Block.array[0].field".
    resource_name last = {""};
    GLint last_offset = -1;
    int members = 0;
    for (GLuint i = 0; i < count_of(state, GL_BUFFER_VARIABLE); i++) {
        GLint offset = property(state, GL_BUFFER_VARIABLE, i, GL_OFFSET);
        if (property(state, GL_BUFFER_VARIABLE, i, GL_BLOCK_INDEX) != (GLint)index)
            continue;
        members++;
        if (offset < last_offset)
            continue;
        last_offset = offset;
        last = name_of(state, GL_BUFFER_VARIABLE, i);
        parameter.type = declared_as((GLenum)property(state, GL_BUFFER_VARIABLE, i, GL_TYPE));
    }
    if (members != 1 || last_offset != 0 || strstr(last.text, "]."))
        parameter.type.kind = VET_OPAQUE;
    last.text[strcspn(last.text, "[")] = '\0';
    vet_parameter_name(&parameter, "%s", last_part(last).text);
    vet_parameter_name(&parameter, "%s", block.text);
    parameter.place = (size_t)property(state, GL_SHADER_STORAGE_BLOCK, index, GL_BUFFER_BINDING);
    vet_parameter_name(&parameter, "binding%zu", parameter.place);
    vet_gl_join_views(tokens, declared, state->program->desc.dispatch, &parameter);
    VET_APPEND(state->program->signature, parameter);
    return true;
}

// A uniform block takes a buffer that has one of its names, and otherwise values for its members.
static void add_uniform_block(reflection *state, GLuint index) {
    vet_program *program = state->program;
    resource_name block = name_of(state, GL_UNIFORM_BLOCK, index);
    size_t bytes = (size_t)property(state, GL_UNIFORM_BLOCK, index, GL_BUFFER_DATA_SIZE);
    vet_parameter whole = {
        .takes = VET_TAKES_BUFFER, .read_only = true, .uniform_bytes = bytes, .place = index};
    size_t declared = vet_gl_find_declared(&state->tokens, "", block.text, "{");
    vet_gl_name_by_token(&state->tokens, vet_tokens_find(&state->tokens, declared, "}") + 1,
                         &whole);
    vet_parameter_name(&whole, "%s", block.text);
    if (property(state, GL_UNIFORM_BLOCK, index, GL_NUM_ACTIVE_VARIABLES) == 1) {
        GLuint member = (GLuint)property(state, GL_UNIFORM_BLOCK, index, GL_ACTIVE_VARIABLES);
        vet_parameter_name(&whole, "%s", last_part(name_of(state, GL_UNIFORM, member)).text);
    }
    bool given = vet_parameter_find(&whole, program->desc.dispatch) != VET_UNBOUND;
    if (given)
        VET_APPEND(program->signature, whole);
    VET_APPEND(program->block_bytes, given ? 0 : bytes);
    glUniformBlockBinding(program->handle, index, index);
}

// Every member of a std140 block counts as active, padding too.
static bool is_only_declared(const vet_tokens *tokens, const char *name) {
    return vet_tokens_find(tokens, vet_tokens_find(tokens, 0, name) + 1, name) == tokens->count;
}

// Outside a block, glUniform takes the numbers without gaps.
static void describe_layout(const reflection *state, GLuint index, bool array,
                            vet_parameter *parameter) {
    vet_layout *layout = &parameter->layout;
    layout->elements = array ? (uint32_t)property(state, GL_UNIFORM, index, GL_ARRAY_SIZE) : 0;
    if (parameter->block == GL_IN_NO_BLOCK) {
        layout->matrix_stride = parameter->type.lanes * parameter->type.lane_bytes;
        layout->element_stride = layout->matrix_stride * VET_MAX(layout->columns, 1U);
        layout->trimmed = array;
        return;
    }
    layout->element_stride = (uint32_t)property(state, GL_UNIFORM, index, GL_ARRAY_STRIDE);
    layout->matrix_stride = (uint32_t)property(state, GL_UNIFORM, index, GL_MATRIX_STRIDE);
    layout->row_major = layout->columns && property(state, GL_UNIFORM, index, GL_IS_ROW_MAJOR);
}

static bool add_uniform(reflection *state, GLuint index) {
    resource_name whole = name_of(state, GL_UNIFORM, index);
    resource_name name = last_part(whole);
    GLenum type = (GLenum)property(state, GL_UNIFORM, index, GL_TYPE);
    vet_parameter parameter = {.type = declared_as(type),
                               .block = property(state, GL_UNIFORM, index, GL_BLOCK_INDEX)};
    parameter.place = (size_t)property(state, GL_UNIFORM, index,
                                       parameter.block == GL_IN_NO_BLOCK ? GL_LOCATION : GL_OFFSET);
    parameter.optional =
        parameter.block != GL_IN_NO_BLOCK && is_only_declared(&state->with_macros, name.text);
    vet_parameter_name(&parameter, "%s", name.text);
    if (parameter.block != GL_IN_NO_BLOCK &&
        state->program->block_bytes.items[parameter.block] == 0)
        return true;
    describe_matrix(type, &parameter);
    describe_texels(type, &parameter);
    const char *brackets = strchr(whole.text, '[');
    if (!brackets && (parameter.texels || type == GL_IMAGE_2D || type == GL_SAMPLER_2D)) {
        static const char *const images[] = {[VET_OPAQUE] = "image2D",
                                             [VET_SIGNED] = "iimageBuffer",
                                             [VET_UNSIGNED] = "uimageBuffer",
                                             [VET_FLOATING] = "imageBuffer"};
        GLint unit = 0;
        parameter.takes = parameter.texels ? VET_TAKES_BUFFER : VET_TAKES_IMAGE;
        parameter.sampled |= type == GL_SAMPLER_2D;
        parameter.read_only = parameter.sampled;
        vet_gl_read_qualifiers(
            &state->tokens,
            vet_gl_find_declared(&state->tokens, images[parameter.type.kind], name.text, ""),
            &parameter);
        glGetUniformiv(state->program->handle, (GLint)parameter.place, &unit);
        parameter.block = (int)parameter.place;
        parameter.place = (size_t)unit;
        vet_parameter_name(&parameter, "binding%d", unit);
    } else if (parameter.type.kind == VET_OPAQUE || parameter.texels ||
               (brackets && !vet_same(brackets, "[0]"))) {
        return parameter.optional ||
               vet_fail(state->error,
                        "argument %s is no number, vector, matrix or simple array of them, so a "
                        "pass cannot give it; put it in a uniform block, and give that a buffer",
                        whole.text);
    } else {
        describe_layout(state, index, brackets != NULL, &parameter);
    }
    VET_APPEND(state->program->signature, parameter);
    return true;
}

// A shader may leave its binding points to the host. OpenGL ES lets it choose only those of uniform
// blocks and textures. Until here, `block` holds a buffer's index or an image's location.
static bool choose_binding_points(reflection *state) {
    GLuint handle = state->program->handle;
    GLuint images = 0;
    glUseProgram(handle);
    VET_EACH (parameter, state->program->signature) {
        bool buffer = vet_parameter_is_storage(parameter);
        if (parameter->takes == VET_TAKES_VALUE || parameter->uniform_bytes)
            continue;
        if (!state->context->es || parameter->sampled) {
            parameter->place = buffer || parameter->sampled ? parameter->index : images++;
            if (buffer)
                glShaderStorageBlockBinding(handle, (GLuint)parameter->block,
                                            (GLuint)parameter->place);
            else
                glUniform1i(parameter->block, (GLint)parameter->place);
            continue;
        }
        for (const vet_parameter *other = state->program->signature.items; other < parameter;
             other++)
            if (other->takes != VET_TAKES_VALUE && !other->uniform_bytes &&
                vet_parameter_is_storage(other) == buffer && !other->sampled &&
                other->place == parameter->place && other->index != parameter->index)
                return vet_fail(state->error,
                                "arguments %s and %s share binding %zu; give each its own with "
                                "layout(binding = N)",
                                other->names[0], parameter->names[0], parameter->place);
    }
    return true;
}

bool vet_gl_reflect(const vet_context *context, vet_program *program, vet_error *error) {
    const vet_program_desc *desc = &program->desc;
    reflection state = {context, program, vet_tokens_of(desc->source, false),
                        vet_tokens_of(desc->source, true), error};
    vet_names kernels = {0};
    VET_APPEND(kernels, "main");
    bool ok = vet_signature_entry(desc, &kernels, error);
    for (GLuint i = 0; ok && i < count_of(&state, GL_SHADER_STORAGE_BLOCK); i++)
        ok = add_buffer(&state, i);
    for (GLuint i = 0; ok && i < count_of(&state, GL_UNIFORM_BLOCK); i++)
        add_uniform_block(&state, i);
    for (GLuint i = 0; ok && i < count_of(&state, GL_UNIFORM); i++)
        ok = add_uniform(&state, i);
    vet_shape group = {0};
    glGetProgramiv(program->handle, GL_COMPUTE_WORK_GROUP_SIZE, (GLint *)group.along);
    ok = ok && vet_signature_bind(&program->signature, desc, error) &&
         vet_signature_group(desc, group, error) && choose_binding_points(&state);
    free(state.tokens.items);
    free(state.with_macros.items);
    return ok;
}
