// What a standalone kernel takes, as its API reports it. Parameters are matched by name with
// the arguments of a dispatch.
#pragma once

#include "backend.h"
#include "base/text.h"
#include "declared.h"

typedef enum {
    VET_TAKES_VALUE,
    VET_TAKES_BUFFER,
    VET_TAKES_IMAGE,
    VET_TAKES_SHARED,
    VET_TAKES_CONSTANT, // a specialization constant
    VET_TAKES_SAMPLER,  // that of the first sampled binding, whatever its name
} vet_takes;

// How the vectors of an array, a matrix or an array of matrices lie in a block. Counts of 0 stand
// for no array and no matrix.
typedef struct {
    uint32_t elements, element_stride;
    uint32_t columns, matrix_stride;
    bool row_major;
    bool trimmed; // the compiler has dropped the elements past the last that is used
} vet_layout;

enum { VET_PARAMETER_NAMES = 4 };
#define VET_UNBOUND SIZE_MAX

typedef struct {
    char names[VET_PARAMETER_NAMES][96]; // that it goes by, the best first; the rest are empty
    vet_takes takes;
    vet_declared type;    // of a value, or of the elements of a buffer or shared array
    vet_layout layout;    // of a value
    bool unpadded;        // a buffer's vectors of three follow each other without a gap
    bool signless;        // an integer, of which the module does not say whether it has a sign
    bool texels;          // a buffer that is read through a texture; `type` has only a kind
    size_t uniform_bytes; // if not 0, the buffer holds a uniform block of this size
    bool read_only;       // a buffer or image
    bool sampled;         // an image that is declared as a texture
    const char *format;   // of an image or texels, if it declares one, in GLSL's words
    bool optional;        // the kernel does not use it, or has a default

    size_t index; // set by vet_signature_bind: among the dispatch's things of its kind

    // For the backend.
    int block;
    size_t place;
} vet_parameter;

typedef VET_LIST(vet_parameter) vet_signature;

// Whether it is a buffer that is neither texels nor a uniform block.
static inline bool vet_parameter_is_storage(const vet_parameter *parameter) {
    return parameter->takes == VET_TAKES_BUFFER && !parameter->texels && !parameter->uniform_bytes;
}

// How many numbers a value has, through all its elements, columns and lanes.
static inline size_t vet_parameter_numbers(const vet_parameter *parameter) {
    return (size_t)VET_MAX(parameter->layout.elements, 1U) *
           VET_MAX(parameter->layout.columns, 1U) * parameter->type.lanes;
}

// Adds a name, unless it is empty or there already.
void vet_parameter_name(vet_parameter *parameter, const char *format, ...) VET_PRINTF(2, 3);

// The position of what the dispatch gives under one of the parameter's names, or VET_UNBOUND.
size_t vet_parameter_find(const vet_parameter *parameter, const vet_dispatch *dispatch);

// Sets every index. Fails if an argument is missing or of another type, or an output is not taken.
bool vet_signature_bind(vet_signature *signature, const vet_program_desc *desc, vet_error *error);

// GLSL's name for the format in which a buffer of this type serves as texels, or NULL.
const char *vet_texel_format(vet_type type);

// Of a value that is passed by itself, outside any block. A vector of three counts as four.
size_t vet_parameter_bytes(const vet_parameter *parameter, const vet_dispatch *dispatch);

// Stores a command's value, or a constant, as the parameter's type. Fails if it does not fit.
bool vet_parameter_write(const vet_parameter *parameter, const vet_program_desc *desc,
                         const void *values, void *to, vet_error *error);

// Writes those values of a signature that lie in `block`, each at its `place`.
bool vet_signature_write_block(const vet_signature *signature, int block,
                               const vet_program_desc *desc, const void *values, char *to,
                               vet_error *error);

// Takes the workgroup size that the kernel states. Fails if the dispatch asks for another.
bool vet_signature_group(const vet_program_desc *desc, vet_shape stated, vet_error *error);

// The kernel of a file that the dispatch means, of those named; or NULL. It releases `kernels`.
const char *vet_signature_entry(const vet_program_desc *desc, vet_names *kernels, vet_error *error);

// Adds what a command's `values` give a parameter to a launch. Its `place` is the parameter's.
bool vet_parameter_reproduce(const vet_parameter *parameter, const vet_program_desc *desc,
                             const void *values, vet_launch *launch, vet_error *error);
