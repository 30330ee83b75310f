// What only a standalone shader's text tells, and no query of OpenGL's: a block's instance name,
// an image's format, `readonly`, and the blocks that are never used.
#pragma once

#include "base/tokens.h"
#include "signature.h"

// The position of `name` with `before` in front of it or `after` behind it, if there is just one.
// Otherwise it is the number of tokens, which the other functions take too.
size_t vet_gl_find_declared(const vet_tokens *tokens, const char *before, const char *name,
                            const char *after);

// Sets `read_only` and `format` from the qualifiers before the name at this position.
void vet_gl_read_qualifiers(const vet_tokens *tokens, size_t name, vet_parameter *parameter);

// Adds the token to the parameter's names, if it is a name.
void vet_gl_name_by_token(const vet_tokens *tokens, size_t at, vet_parameter *parameter);

// Blocks that state one binding are views of one buffer, of any types, and a name for one serves
// all. The driver does not list those that are never used.
void vet_gl_join_views(const vet_tokens *tokens, size_t declared, const vet_dispatch *dispatch,
                       vet_parameter *view);
