// What one run of a script has declared. This header is private to harness/lua.
#pragma once

#include "lua/sandbox.h"
#include "model/case/settings.h"

enum { VET_EVERY_VARIANT = -1 };

// A file that the script names. It is mapped once, for the life of the process.
typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t length;
    uint64_t digest;
} vet_input;

typedef struct vet_draft vet_draft;

struct vet_script {
    vet_case of;
    const char *path, *text;
    bool known;      // its first run is over, and has found its parameters and variants
    json_t *strings; // as keys, all that plans borrow
    json_t *blobs;   // the data of their lists and structs, by its digest
    VET_LIST(vet_input) inputs;
    vet_draft *latest;
    double limit_s;
};

typedef enum {
    VET_FROM_NOTHING,
    VET_FROM_NUMBER,
    VET_FROM_RANDOM,
    VET_FROM_FUNCTION,
    VET_FROM_TABLE,
    VET_FROM_FILE,
    VET_FROM_TARGET,
} vet_origin_kind;

// Where the elements of a fill or a reference come from.
typedef struct {
    vet_origin_kind kind;
    int line;
    vet_exact low, high; // a number is `low`
    int value;           // a function or table in Lua's registry
    vet_input file;
    const char *target, *variant;
} vet_origin;

enum { VET_MAX_AXES = 32 }; // as many as NumPy 1 has

// A shape as a script or a file has it, with x first. A plan's has three axes at most.
typedef struct {
    uint32_t along[VET_MAX_AXES];
    int rank;
} vet_axes;

// All axes from the third on make one. With too many elements, that has too many by itself.
vet_shape vet_axes_fold(const vet_axes *axes);

typedef struct {
    vet_buffer_desc desc;
    int variant;
    uint64_t stream;
    const char *labels[4]; // of its components
    vet_origin fill, reference;
    const void *contents; // of a fill that is not computed element by element
    void *allocated;      // the same, unless they lie in a mapped file
    bool filling;
    double tolerance[VET_MEASURES]; // negative if it was not given
    bool parallel;
    size_t reference_offset;
    vet_axes axes;
} vet_draft_buffer;

typedef struct {
    vet_step step; // with the draft's numbers for buffers
    int variant, line;
} vet_draft_step;

typedef enum { VET_SAVE_RIGHT, VET_SAVE_WRONG, VET_SAVE_ALWAYS } vet_save_when;

typedef struct {
    vet_buffer buffer;
    const char *path;
    int line;
    vet_save_when when;
} vet_draft_save;

struct vet_draft {
    vet_script *script;
    vet_settings settings;
    vet_sandbox sandbox;
    const vet_draft *fill_owner; // optional: a like draft whose fills are made

    vet_draft_buffer buffers[VET_MAX_BUFFERS];
    size_t buffer_count;
    VET_LIST(vet_draft_step) steps;
    VET_LIST(vet_draft_save) saves;
    vet_names params, files; // that this run has named
    size_t variant_count;
    int variant, open_loops; // at this point of the script
    bool finished;

    double work;
    const char *unit;
    uint64_t digest; // of the script and its files
    size_t reference_bytes;
};

static inline vet_draft *vet_draft_of(lua_State *lua) {
    return vet_sandbox_of(lua)->user;
}

// draft.c: runs the script. NULL on a mistake.
vet_draft *vet_draft_create(vet_script *script, const vet_settings *settings, vet_error *error);
void vet_draft_destroy(vet_draft *draft);

// The script's draft for these settings, which is valid until it is asked for others.
vet_draft *vet_draft_for(const vet_settings *settings, vet_error *error);

// A copy of a text that lives as long as the script. The second also frees the text.
const char *vet_script_keep(vet_script *script, const char *text);
const char *vet_script_take(vet_script *script, char *text);

const void *vet_script_keep_bytes(vet_script *script, const void *data, size_t bytes);

// Stands for the buffers that make the problem: those that are filled or checked in every variant.
uint64_t vet_draft_problem(const vet_draft *draft);

// declare.c, passes.c, values.c, steps.c and params.c: the functions of the API.
void vet_declare_buffers(lua_State *lua);
void vet_declare_passes(lua_State *lua);
void vet_declare_values(lua_State *lua);
void vet_declare_steps(lua_State *lua);
void vet_declare_params(lua_State *lua);
void vet_draft_add_step(lua_State *lua, vet_draft *draft, const vet_step *step);

// values.c: reads the table under `key` of the pass at index 1. `fraction` is the type of a plain
// number that is no integer.
void vet_values_read(lua_State *lua, const char *key, vet_type fraction, bool standalone,
                     vet_value *values, size_t most);

// replay.c: raises any mistake in how the steps go together.
void vet_draft_validate(lua_State *lua, vet_draft *draft);

// Returns the line that the plan failed at, or 0.
int vet_draft_plan(const vet_draft *draft, int variant, vet_plan *plan);

// check.c: whether a buffer's reference can tell a right answer from a wrong one.
bool vet_draft_validate_reference(const vet_draft_buffer *buffer, const void *reference,
                                  vet_error *error);

void vet_draft_check(const vet_draft *draft, const vet_answer *answer, size_t first, size_t end,
                     vet_tally *tally);

// Where an answer has a buffer that is an output.
const void *vet_draft_output(const vet_draft *draft, const vet_answer *answer, size_t buffer);

// draw.c
bool vet_draft_draw(const vet_answer *answer, vet_picture *picture, vet_error *error);
