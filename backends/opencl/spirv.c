// The parameters of a kernel in SPIR-V. clGetKernelArgInfo is promised only for source code.
#include "api.h"

// The numbers of the SPIR-V specification.
enum { ID_BOUND_WORD = 3, HEADER_WORDS = 5, MOST_IDS = 1 << 22 };
enum {
    OP_NAME = 5,
    OP_ENTRY_POINT = 15,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLER = 26,
    OP_TYPE_POINTER = 32,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
};
enum { STORAGE_WORKGROUP = 4, STORAGE_FUNCTION = 7 };

// What is known of an id: a type's facts, or a parameter's name.
typedef struct {
    vet_takes takes;
    vet_declared type;
    const char *name;
} known_id;

typedef struct {
    known_id *ids;
    uint32_t bound;
    uint32_t entry, function;
    VET_LIST(const uint32_t *) parameters; // of the entry point
} reading;

// Id 0 is none, and stands for any that is out of range.
static known_id *known(const reading *state, uint32_t id) {
    return &state->ids[id < state->bound ? id : 0];
}

// An instruction's first word has its length in words, and below that its operation.
static size_t length_of(const uint32_t *at) {
    return *at >> 16;
}

static uint32_t operation_of(const uint32_t *at) {
    return *at & 0xffff;
}

// The text from word `first` of an instruction on.
static const char *text_at(const uint32_t *at, size_t first) {
    size_t words = length_of(at);
    const char *text = (const char *)(at + first);
    return words > first && memchr(text, 0, (words - first) * sizeof *at) ? text : "";
}

static void note_type(const reading *state, uint32_t operation, const uint32_t operands[3]) {
    known_id *type = known(state, operands[0]);
    switch (operation) {
    case OP_TYPE_INT: type->type = (vet_declared){VET_UNSIGNED, operands[1] / 8, 1}; break;
    case OP_TYPE_FLOAT: type->type = (vet_declared){VET_FLOATING, operands[1] / 8, 1}; break;
    case OP_TYPE_VECTOR:
        type->type = known(state, operands[1])->type;
        type->type.lanes = operands[2];
        break;
    case OP_TYPE_IMAGE: type->takes = VET_TAKES_IMAGE; break;
    case OP_TYPE_SAMPLER: type->takes = VET_TAKES_SAMPLER; break;
    case OP_TYPE_POINTER:
        // A structure is passed by value as a pointer to private memory.
        type->type = known(state, operands[2])->type;
        if (operands[1] != STORAGE_FUNCTION)
            type->takes = operands[1] == STORAGE_WORKGROUP ? VET_TAKES_SHARED : VET_TAKES_BUFFER;
        break;
    default: break;
    }
}

static void note(reading *state, const uint32_t *at, const char *entry) {
    uint32_t operation = operation_of(at);
    uint32_t operands[3] = {0};
    memcpy(operands, at + 1, VET_MIN(length_of(at) - 1, VET_COUNT(operands)) * sizeof *at);
    if (operation == OP_NAME)
        known(state, operands[0])->name = text_at(at, 2);
    else if (operation == OP_ENTRY_POINT && vet_same(text_at(at, 3), entry))
        state->entry = operands[1];
    else if (operation == OP_FUNCTION)
        state->function = operands[1];
    else if (operation == OP_FUNCTION_PARAMETER && state->function == state->entry &&
             length_of(at) == 3)
        VET_APPEND(state->parameters, at);
    else
        note_type(state, operation, operands);
}

bool vet_opencl_spirv_parameters(const vet_program_desc *desc, const char *entry,
                                 vet_signature *signature, vet_error *error) {
    const uint32_t *words = (const uint32_t *)desc->source;
    const uint32_t *end = words + desc->source_bytes / sizeof *words;
    uint32_t bound = VET_MIN(words[ID_BOUND_WORD], (uint32_t)MOST_IDS);
    reading state = {vet_alloc(bound + 1, sizeof *state.ids), bound};
    for (const uint32_t *at = words + HEADER_WORDS; at < end; at += length_of(at)) {
        if (length_of(at) == 0 || length_of(at) > (size_t)(end - at))
            break;
        note(&state, at, entry);
    }
    for (size_t i = 0; i < state.parameters.count; i++) {
        const known_id *type = known(&state, state.parameters.items[i][1]);
        const char *name = known(&state, state.parameters.items[i][2])->name;
        vet_parameter parameter = {
            .takes = type->takes, .type = type->type, .signless = type->type.kind == VET_UNSIGNED};
        vet_parameter_name(&parameter, "%s", name ? name : "");
        vet_parameter_name(&parameter, "arg%zu", i);
        VET_APPEND(*signature, parameter);
    }
    free(state.ids);
    free(state.parameters.items);
    return state.entry != 0 || vet_fail(error, "its SPIR-V has no entry point %s", entry);
}
