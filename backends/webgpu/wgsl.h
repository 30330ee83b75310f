// The declarations of a WGSL module that the library has accepted, since it offers no reflection.
#pragma once

#include "base/tokens.h"
#include "signature.h"

typedef enum { WGSL_VAR, WGSL_CONST, WGSL_OVERRIDE, WGSL_ALIAS, WGSL_STRUCT, WGSL_FN } wgsl_kind;

// Positions are those of tokens.
typedef struct {
    wgsl_kind kind;
    char *name;
    size_t start;   // of its attributes
    size_t keyword; // `var` and the like
    size_t named;   // its name
    size_t end;     // past its last token
    bool used;      // the entry point reaches it
} wgsl_declaration;

typedef struct {
    char *text; // without comments
    vet_tokens tokens;
    VET_LIST(wgsl_declaration) declarations;
    const vet_dispatch *dispatch; // whose constants set the overrides
    int depth;                    // of the declarations that are being followed
    vet_error *error;
    bool failed; // an expression could not be worked out, and `error` says which
} wgsl_module;

// A type that buffers can hold. That of an array or a matrix has the `declared` of its vectors.
typedef struct {
    vet_declared declared;
    vet_layout layout;
    size_t bytes, alignment;
    const wgsl_declaration *structure; // if it is one, and not an array of them
} wgsl_type;

typedef struct {
    vet_token name;
    wgsl_type type;
    size_t offset;
} wgsl_member;

typedef VET_LIST(wgsl_member) wgsl_members;

wgsl_module vet_wgsl_read(const char *source, const vet_dispatch *dispatch, vet_error *error);
void vet_wgsl_clear(wgsl_module *module);

// Marks a declaration as used, and all that it names in turn.
void vet_wgsl_use(wgsl_module *module, wgsl_declaration *declaration);

// The position of the name of an attribute among tokens `from` to `to`, or 0 if it is not there.
size_t vet_wgsl_attribute(const wgsl_module *module, size_t from, size_t to, const char *name);

// Where the type at a position is spelt out, which for an alias is elsewhere.
size_t vet_wgsl_resolve(const wgsl_module *module, size_t at);

// These two read what stands at a position, and move it past that.
int64_t vet_wgsl_integer(wgsl_module *module, size_t *at);
wgsl_type vet_wgsl_type(wgsl_module *module, size_t *at);

// The caller frees the list.
wgsl_members vet_wgsl_members(wgsl_module *module, const wgsl_declaration *structure);
