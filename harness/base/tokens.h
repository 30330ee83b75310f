// The words and signs of C-like source, for the few names that an API's reflection does not give.
#pragma once

#include "base/text.h"

typedef struct {
    const char *at;
    int length;
} vet_token;

typedef VET_LIST(vet_token) vet_tokens;

// A token is a word, a quoted text or one sign. Comments are left out, and no macro is expanded.
vet_tokens vet_tokens_of(const char *source, bool with_directives);

// These two are false for a position outside the list.
bool vet_token_is(const vet_tokens *tokens, size_t position, const char *text);
bool vet_token_is_name(const vet_tokens *tokens, size_t position);

// The first position of `text` from `from` on, or the count if there is none.
size_t vet_tokens_find(const vet_tokens *tokens, size_t from, const char *text);
