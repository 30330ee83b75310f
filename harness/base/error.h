// Failures as values: a function that can fail returns false or NULL and fills a vet_error.
#pragma once

#include <stdbool.h>

#define VET_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct {
    char text[4096];  // one sentence without a full stop; a compiler's log may follow on new lines
    bool unavailable; // something is absent or too small, which is neither a fault nor bad usage
    bool mistake;     // a user's script is to blame, even if a worker finds it
} vet_error;

void vet_error_set(vet_error *error, bool unavailable, const char *format, ...) VET_PRINTF(3, 4);

// Puts "PREFIX: " before the text.
void vet_error_prefix(vet_error *error, const char *format, ...) VET_PRINTF(2, 3);

// The value of the two macros below. It is a call so that they can stand as statements too.
static inline bool vet_false(void) {
    return false;
}

// Both are false, so that a caller can write `return vet_fail(...)`.
#define vet_fail(error, ...) (vet_error_set(error, false, __VA_ARGS__), vet_false())
#define vet_lack(error, ...) (vet_error_set(error, true, __VA_ARGS__), vet_false())
