// Writes the program that several tests of built-in functions share, and places their operands.
//
// Some compilers take long over each load and store, so tests share those. In OpenCL C and CUDA
// each operand is an array, and an invocation loads and stores once for all overloads with the same
// types. In GLSL it loads one record, calls one overload, and stores one record.
#include "calls.h"

#include "model/conformance/catalogue.h"

#include <assert.h>

enum { ARRAY_ALIGNMENT = 128, WORD_BYTES = 4, UVEC4_BYTES = 16 };

static const char argument_names[] = "abcd", result_names[] = "rs", components[] = "xyzw";

// The overloads of different tests that have the same operands.
typedef struct {
    builtin_overload first;
    size_t last_selector;
    vet_text code;
} block;

typedef struct {
    vet_language language;
    bool alone; // its one test is under no condition
    vet_text body;
    size_t input_bytes, output_bytes; // in GLSL, of a record
    size_t most_calls;                // of a test, in GLSL
    VET_LIST(block) blocks;           // in the other languages
} program;

void vet_native_add_opening(vet_text *text, vet_language language, const vet_api *api) {
    if (language == VET_NATIVE_GLSL && api->es)
        vet_text_add(text, "#version %d es\nprecision highp float;\nprecision highp int;\n",
                     vet_glsl_version_for(api));
    else if (language == VET_NATIVE_GLSL)
        vet_text_add(text, "#version %d\n", vet_glsl_version_for(api));
    else if (language == VET_NATIVE_CUDA)
        vet_text_add(text,
                     "typedef unsigned uint;\n"
                     "typedef unsigned long ulong;\n");
    else if (api->caps.can & VET_CAN_F64)
        vet_text_add(text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
}

static void add_variable(vet_text *text, char variable, const builtin_overload *overload,
                         vet_language language) {
    if (variable == 'F')
        vet_text_add(text, "%s", overload->row->name);
    else if (variable == 'T')
        vet_operand_add_type(text, &(builtin_operand){overload->type, .width = 1}, language);
    else if (variable == 'N' || overload->n > 1)
        vet_text_add(text, "%u", overload->n);
}

static void add_code(vet_text *text, const builtin_overload *overload, vet_language language) {
    vet_scoped char *code = vet_builtin_code(overload->row, language);
    int indent = language == VET_NATIVE_GLSL ? 8 : 12;
    VET_EACH_PART (line, code, "\n") {
        vet_text_add(text, "%*s", indent, "");
        for (char *sign = strchr(line, '$'); sign; sign = strchr(line, '$')) {
            vet_text_add_bytes(text, line, (size_t)(sign - line));
            add_variable(text, sign[1], overload, language);
            line = sign + 2;
        }
        vet_text_add(text, "%s\n", line);
    }
}

// Gives each operand the next place after `*end`. In a record it takes only its own bytes.
static void place(builtin_operand *operands, size_t count, size_t calls, size_t *end) {
    for (builtin_operand *operand = operands; operand < operands + count; operand++) {
        size_t scalar_bytes = vet_type_traits(operand->scalar)->bytes;
        operand->offset = vet_round_up(*end, calls ? ARRAY_ALIGNMENT : scalar_bytes);
        *end = operand->offset + (calls ? calls * operand->stride : operand->lanes * scalar_bytes);
    }
}

static char *type_of(const builtin_operand *operand, vet_language language) {
    vet_text text = {0};
    vet_operand_add_type(&text, operand, language);
    return text.data;
}

static const char *address_space(const program *of) {
    return of->language == VET_NATIVE_OPENCL ? "global " : "";
}

// The operand of invocation g, as a pointer.
static char *address_of(const program *in, const builtin_operand *operand, bool is_result) {
    vet_scoped char *type = type_of(operand, in->language);
    return vet_format("(%s%s *)(%s + %zu + %zu * g)", address_space(in), type,
                      is_result ? "out" : "in", operand->offset, operand->stride);
}

static void declare_in_c(program *to, const builtin_operand *operand, char name, bool is_result) {
    vet_scoped char *type = type_of(operand, to->language);
    vet_scoped char *address = address_of(to, operand, is_result);
    if (operand->pointer)
        vet_text_add(&to->body, "        %s%s *%c = %s;\n", address_space(to), type, name, address);
    else if (is_result)
        vet_text_add(&to->body, "        %s %c = %s;\n", type, name,
                     to->language == VET_NATIVE_CUDA ? "{}" : "0");
    else
        vet_text_add(&to->body, "        %s %c = *%s;\n", type, name, address);
}

static bool uses_tile(const program *of) {
    return of->body.data && strstr(of->body.data, "tile");
}

static void add_block(program *to, const block *from) {
    const builtin_overload *overload = &from->first;
    if (to->alone)
        vet_text_add(&to->body, "    {\n");
    else
        vet_text_add(&to->body, "    if (g < %zu) {\n", overload->calls);
    for (size_t i = 0; i < overload->argument_count; i++)
        declare_in_c(to, &overload->arguments[i], argument_names[i], false);
    assert(overload->result_count <= MOST_RESULTS);
    for (size_t i = 0; i < overload->result_count; i++)
        declare_in_c(to, &overload->results[i], result_names[i], true);
    vet_text_add(&to->body, "%s", from->code.data);
    for (size_t i = 0; i < overload->result_count; i++) {
        vet_scoped char *address = address_of(to, &overload->results[i], true);
        if (!overload->results[i].pointer)
            vet_text_add(&to->body, "        *%s = %c;\n", address, result_names[i]);
    }
    vet_text_add(&to->body, "    }\n");
}

static bool are_alike(const builtin_operand *one, const builtin_operand *other, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (one[i].scalar != other[i].scalar || one[i].width != other[i].width ||
            one[i].lanes != other[i].lanes || one[i].pointer != other[i].pointer)
            return false;
    return true;
}

// One that the test of this selector does not use yet.
static block *block_for(program *in, builtin_overload overload, size_t selector) {
    VET_EACH (old, in->blocks)
        if (old->last_selector != selector && old->first.calls == overload.calls &&
            are_alike(old->first.arguments, overload.arguments, MOST_ARGUMENTS) &&
            are_alike(old->first.results, overload.results, MOST_RESULTS))
            return old;
    place(overload.arguments, overload.argument_count, overload.calls, &in->input_bytes);
    place(overload.results, overload.result_count, overload.calls, &in->output_bytes);
    VET_APPEND(in->blocks, (block){overload});
    return &in->blocks.items[in->blocks.count - 1];
}

// Returns the next test's selector.
static size_t add_test_in_c(program *to, builtin_overloads overloads, size_t selector) {
    VET_EACH (overload, overloads) {
        block *own = block_for(to, *overload, selector);
        own->last_selector = selector;
        memcpy(overload->arguments, own->first.arguments, sizeof overload->arguments);
        memcpy(overload->results, own->first.results, sizeof overload->results);
        if (!to->alone)
            vet_text_add(&own->code, "        if (test == %zu) {\n", selector);
        add_code(&own->code, overload, to->language);
        if (!to->alone)
            vet_text_add(&own->code, "        }\n");
    }
    return selector + 1;
}

static void add_kernel_in_c(vet_text *text, program *from) {
    VET_EACH (each, from->blocks) {
        add_block(from, each);
        free(each->code.data);
    }
    bool cuda = from->language == VET_NATIVE_CUDA;
    bool has_tile = uses_tile(from);
    if (cuda)
        vet_text_add(text,
                     "__global__ void calls(const uint *x, uint *y, uint test) {\n"
                     "    uint g = blockIdx.x * blockDim.x + threadIdx.x;\n"
                     "    char *in = (char *)x, *out = (char *)y;\n");
    else
        vet_text_add(text,
                     "kernel void calls(global const uint *x, global uint *y, uint test) {\n"
                     "    uint g = get_global_id(0);\n"
                     "    global char *in = (global char *)x, *out = (global char *)y;\n");
    if (has_tile && cuda)
        vet_text_add(text, "    __shared__ uint tile[%d];\n", CALL_GROUP);
    else if (has_tile)
        vet_text_add(text, "    local uint tile[%d] __attribute__((aligned(%d)));\n",
                     TILE_BYTES / WORD_BYTES, ARRAY_ALIGNMENT);
    vet_text_add(text, "    uint l = g %% %d;\n%s    y[g] = g + test;\n}\n", CALL_GROUP,
                 from->body.data);
}

// The word or the two words of a record that hold a component, as in `x1.zw`.
static char *words_of(char record, const builtin_operand *operand, unsigned lane) {
    size_t bytes = vet_type_traits(operand->scalar)->bytes;
    size_t offset = operand->offset + lane * bytes;
    return vet_format("%c%zu.%.*s", record, offset / UVEC4_BYTES, (int)(bytes / WORD_BYTES),
                      components + offset % UVEC4_BYTES / WORD_BYTES);
}

static const char *from_words(const builtin_operand *operand) {
    switch (operand->scalar) {
    case VET_FLOAT: return "uintBitsToFloat";
    case VET_DOUBLE: return "packDouble2x32";
    default: return ""; // its constructor converts it
    }
}

static const char *to_words(const builtin_operand *operand) {
    switch (operand->scalar) {
    case VET_FLOAT: return "floatBitsToUint";
    case VET_DOUBLE: return "unpackDouble2x32";
    default: return "uint";
    }
}

static void load_in_glsl(program *to, const builtin_operand *operand, char name) {
    vet_scoped char *type = type_of(operand, to->language);
    vet_text_add(&to->body, "        %s %c = %s(", type, name, type);
    for (unsigned lane = 0; lane < operand->lanes; lane++) {
        vet_scoped char *words = words_of('x', operand, lane);
        vet_text_add(&to->body, "%s%s(%s)", lane ? ", " : "", from_words(operand), words);
    }
    vet_text_add(&to->body, ");\n");
}

static void store_in_glsl(program *to, const builtin_operand *operand, char name) {
    for (unsigned lane = 0; lane < operand->lanes; lane++) {
        vet_scoped char *words = words_of('y', operand, lane);
        vet_text_add(&to->body, "        %s = %s(%c", words, to_words(operand), name);
        if (operand->columns)
            vet_text_add(&to->body, "[%u]", lane / operand->width);
        if (operand->width > 1)
            vet_text_add(&to->body, ".%c", components[lane % operand->width]);
        vet_text_add(&to->body, ");\n");
    }
}

// The mark is the first word of an output record. Each overload has a selector of its own.
static size_t add_test_in_glsl(program *to, builtin_overloads overloads, size_t selector) {
    size_t calls = 0;
    VET_EACH (overload, overloads) {
        size_t input_end = 0;
        size_t output_end = WORD_BYTES;
        place(overload->arguments, overload->argument_count, 0, &input_end);
        place(overload->results, overload->result_count, 0, &output_end);
        to->input_bytes = VET_MAX(to->input_bytes, vet_round_up(input_end, UVEC4_BYTES));
        to->output_bytes = VET_MAX(to->output_bytes, vet_round_up(output_end, UVEC4_BYTES));
        overload->first_call = calls;
        calls += overload->calls;

        if (to->alone)
            vet_text_add(&to->body, "    {\n");
        else
            vet_text_add(&to->body, "    if (overload == %zuu) {\n", selector++);
        for (size_t i = 0; i < overload->argument_count; i++)
            load_in_glsl(to, &overload->arguments[i], argument_names[i]);
        for (size_t i = 0; i < overload->result_count; i++) {
            vet_scoped char *type = type_of(&overload->results[i], to->language);
            vet_text_add(&to->body, "        %s %c;\n", type, result_names[i]);
        }
        add_code(&to->body, overload, to->language);
        for (size_t i = 0; i < overload->result_count; i++)
            store_in_glsl(to, &overload->results[i], result_names[i]);
        vet_text_add(&to->body, "    }\n");
    }
    to->most_calls = VET_MAX(to->most_calls, calls);
    return selector;
}

static void add_kernel_in_glsl(vet_text *text, const program *from, size_t calls) {
    size_t inputs = from->input_bytes / UVEC4_BYTES;
    size_t outputs = from->output_bytes / UVEC4_BYTES;
    vet_text_add(text,
                 "layout(local_size_x = %d) in;\n"
                 "layout(std430, binding = 0) readonly buffer inputs { uvec4 x[]; };\n"
                 "layout(std430, binding = 1) writeonly buffer outputs { uvec4 y[]; };\n"
                 "uniform uint test;\n",
                 CALL_GROUP);
    if (uses_tile(from))
        vet_text_add(text, "shared uint tile[%d];\n", CALL_GROUP);
    vet_text_add(
        text,
        "void main() {\n"
        "    uint g = gl_GlobalInvocationID.x, l = g %% %du, overload = test + g / %zuu;\n",
        CALL_GROUP, calls);
    for (size_t i = 0; i < inputs; i++)
        vet_text_add(text, "    uvec4 x%zu = x[%zuu * g + %zuu];\n", i, inputs, i);
    for (size_t i = 0; i < outputs; i++)
        vet_text_add(text, "    uvec4 y%zu = uvec4(g + test);\n", i);
    vet_text_add(text, "%s", from->body.data);
    for (size_t i = 0; i < outputs; i++)
        vet_text_add(text, "    y[%zuu * g + %zuu] = y%zu;\n", outputs, i, i);
    vet_text_add(text, "}\n");
}

// A record's size is known only when all tests have been added.
static void lay_out_records(builtin_layout *layout, const program *from) {
    layout->invocations = 0;
    VET_EACH (overload, layout->overloads) {
        for (size_t i = 0; i < overload->argument_count; i++)
            overload->arguments[i].stride = from->input_bytes;
        for (size_t i = 0; i < overload->result_count; i++)
            overload->results[i].stride = from->output_bytes;
        layout->invocations += overload->calls;
    }
    layout->mark_stride = from->output_bytes;
    layout->input_bytes *= from->most_calls;
    layout->output_bytes *= from->most_calls;
}

static bool shares_program(const vet_trial *trial, const vet_test *test) {
    vet_error ignored;
    if (test == trial->test)
        return true;
    return !trial->apart && test->program == trial->test->program &&
           test->program != VET_OWN_PROGRAM &&
           vet_test_applies(trial->family, test, &trial->api, &ignored);
}

// All tests of a program get buffers of one size, since a standalone kernel is compiled again for
// another.
builtin_layout vet_builtin_write_program(vet_trial *trial) {
    const vet_family *family = trial->family;
    size_t calls = ((const builtin_test *)trial->test)->section->calls;
    bool glsl = family->language == VET_NATIVE_GLSL;
    program shared = {family->language, trial->test->program == VET_OWN_PROGRAM};
    builtin_layout layout = {.invocations = calls, .mark_stride = WORD_BYTES};
    shared.output_bytes = glsl ? 0 : calls * WORD_BYTES; // the marks come first
    size_t selector = 0;
    for (size_t i = 0; i < family->count; i++) {
        const builtin_test *test = (const builtin_test *)family->tests[i];
        if (!shares_program(trial, &test->test))
            continue;
        builtin_overloads overloads = vet_builtin_overloads(test, &trial->api, trial->exhaustive);
        size_t first = selector;
        selector = glsl ? add_test_in_glsl(&shared, overloads, first)
                        : add_test_in_c(&shared, overloads, first);
        if (&test->test == trial->test) {
            layout.overloads = overloads;
            layout.selector = first;
        } else {
            free(overloads.items);
        }
    }
    layout.input_bytes = shared.input_bytes;
    layout.output_bytes = shared.output_bytes;

    vet_text text = {0};
    vet_native_add_opening(&text, family->language, &trial->api);
    if (glsl) {
        add_kernel_in_glsl(&text, &shared, calls);
        lay_out_records(&layout, &shared);
    } else {
        add_kernel_in_c(&text, &shared);
    }
    free(shared.body.data);
    free(shared.blocks.items);
    free(trial->text);
    trial->text = text.data;
    return layout;
}
