// What turns the rows of builtin.h into overloads, kernels, arguments and verdicts.
#pragma once

#include "builtin.h"

// A table, with the section of the specification that it rests on.
typedef struct {
    vet_family *family;
    const builtin *rows;
    const char *clause;
    size_t calls;             // of each overload of scalars
    size_t tests_per_program; // compiling takes most of the time
    size_t vectors; // optional: each type gets only this many vector widths, but for --exhaustive
    unsigned flags; // of each row
} builtin_section;

typedef struct {
    vet_test test;
    const builtin_section *section;
    const builtin *rows;
    size_t row_count;
    size_t program_in_section;
} builtin_test;

typedef VET_LIST(builtin_overload) builtin_overloads;

// The local memory of a kernel whose code names `tile`: three vectors of 64 bytes an invocation.
enum { TILE_BYTES = 3 * 64 * CALL_GROUP };

// Those that the target has. Their operands do not have places yet.
builtin_overloads vet_builtin_overloads(const builtin_test *test, const vet_api *api,
                                        bool exhaustive);

// The row's own, or else the usual call; the caller frees it.
char *vet_builtin_code(const builtin *row, vet_language language);
void vet_operand_add_type(vet_text *text, const builtin_operand *operand, vet_language language);

// The version of GLSL, as in 450.
int vet_glsl_version_for(const vet_api *api);
// What a kernel in this language needs before its own text.
void vet_native_add_opening(vet_text *text, vet_language language, const vet_api *api);

// A program, and where the trial's test has its operands in it.
typedef struct {
    builtin_overloads overloads;
    size_t input_bytes, output_bytes;
    size_t invocations;
    size_t selector;    // the kernel's argument `test`
    size_t mark_stride; // in bytes; each invocation stores its id plus the selector
} builtin_layout;

// Writes the trial's `text`.
builtin_layout vet_builtin_write_program(vet_trial *trial);

static inline size_t vet_operand_place(const builtin_overload *overload,
                                       const builtin_operand *operand, size_t call, unsigned lane) {
    return operand->offset + (overload->first_call + call) * operand->stride +
           lane * vet_type_traits(operand->scalar)->bytes;
}

// Fills an overload's part of `inputs`.
void vet_builtin_draw(const vet_trial *trial, const builtin_overload *overload, uint8_t *inputs);

// The call that a checked element belongs to. False for an invocation's mark.
bool vet_builtin_call_at(const vet_trial *trial, size_t element, builtin_call *call);

void vet_builtin_plan(vet_trial *trial, vet_plan *plan);
vet_allowed vet_builtin_allowed(const vet_trial *trial, size_t element);
void vet_builtin_describe(const vet_trial *trial, size_t element, vet_text *text);
bool vet_builtin_applies(const vet_test *test, const vet_api *api, vet_error *error);

// The start of a family of each language, whose tests rest on this section.
#define OPENCL_FAMILY(section)                                                                     \
    .topic = "opencl", .language = VET_NATIVE_OPENCL, .thorough = true,                            \
    .clauses = {[VET_OPENCL] = (section)}
#define GLSL_FAMILY(section)                                                                       \
    .topic = "glsl", .language = VET_NATIVE_GLSL, .thorough = true,                                \
    .clauses = {[VET_GLSL] = (section), [VET_VULKAN] = ("GLSL 4.60: " section)}
#define CUDA_FAMILY(section)                                                                       \
    .topic = "cuda", .language = VET_NATIVE_CUDA, .thorough = true,                                \
    .clauses = {[VET_CUDA] = (section)}
