// Finds declarations among a shader's tokens, and walks through their qualifiers.
#include "declarations.h"

// False once a walk back through a declaration's qualifiers has passed its first token.
static bool in_declaration(const vet_tokens *tokens, size_t at) {
    return at < tokens->count && !vet_token_is(tokens, at, ";") && !vet_token_is(tokens, at, "}");
}

void vet_gl_read_qualifiers(const vet_tokens *tokens, size_t name, vet_parameter *parameter) {
    for (size_t at = name - 1; name < tokens->count && in_declaration(tokens, at); at--) {
        const vet_token *token = &tokens->items[at];
        size_t channels = strspn(token->at, "rgba");
        parameter->read_only |= vet_token_is(tokens, at, "readonly");
        if (*token->at != 'r' || !strchr("138", token->at[channels]))
            continue;
        parameter->format = "another format";
        for (vet_image_format format = VET_RGBA8; format <= VET_RGBA32F; format++)
            if (vet_token_is(tokens, at, vet_image_format_name(format)))
                parameter->format = vet_image_format_name(format);
        for (vet_type type = 0; type < VET_TYPES; type++)
            if (vet_texel_format(type) && vet_token_is(tokens, at, vet_texel_format(type)))
                parameter->format = vet_texel_format(type);
    }
}

size_t vet_gl_find_declared(const vet_tokens *tokens, const char *before, const char *name,
                            const char *after) {
    size_t found = tokens->count;
    for (size_t at = vet_tokens_find(tokens, 0, name); at < tokens->count;
         at = vet_tokens_find(tokens, at + 1, name)) {
        if (!vet_token_is(tokens, at - 1, before) && !vet_token_is(tokens, at + 1, after))
            continue;
        if (found < tokens->count)
            return tokens->count;
        found = at;
    }
    return found;
}

void vet_gl_name_by_token(const vet_tokens *tokens, size_t at, vet_parameter *parameter) {
    if (vet_token_is_name(tokens, at))
        vet_parameter_name(parameter, "%.*s", tokens->items[at].length, tokens->items[at].at);
}

// The N of `binding = N` among the qualifiers before a block's name, or -1.
static long stated_binding(const vet_tokens *tokens, size_t name) {
    for (size_t at = name - 1; in_declaration(tokens, at); at--)
        if (vet_token_is(tokens, at, "binding") && at + 2 < name &&
            !vet_token_is_name(tokens, at + 2))
            return strtol(tokens->items[at + 2].at, NULL, 0);
    return -1;
}

void vet_gl_join_views(const vet_tokens *tokens, size_t declared, const vet_dispatch *dispatch,
                       vet_parameter *view) {
    long binding = declared < tokens->count ? stated_binding(tokens, declared) : -1;
    for (size_t at = 1; binding >= 0 && at < tokens->count; at++) {
        if (at == declared || !vet_token_is(tokens, at - 1, "buffer") ||
            !vet_token_is(tokens, at + 1, "{") || stated_binding(tokens, at) != binding)
            continue;
        size_t end = vet_tokens_find(tokens, at, "}");
        size_t last = end - 2; // before the last member's semicolon
        while (vet_token_is(tokens, last, "]"))
            while (last > at && !vet_token_is(tokens, last--, "["))
                continue;
        vet_parameter other = {.takes = VET_TAKES_BUFFER};
        vet_gl_name_by_token(tokens, end + 1, &other);
        vet_gl_name_by_token(tokens, last, &other);
        vet_gl_name_by_token(tokens, at, &other);
        size_t given = vet_parameter_find(&other, dispatch);
        if (given != VET_UNBOUND && vet_parameter_find(view, dispatch) == VET_UNBOUND)
            memcpy(view->names, other.names, sizeof view->names);
        if (given != VET_UNBOUND && given == vet_parameter_find(view, dispatch))
            view->type.kind = VET_OPAQUE;
    }
}
