// Finds a module's declarations, lays its types out, and works out its integer constants.
#include "wgsl.h"

#include <ctype.h>

enum { MAX_DEPTH = 64 };

// WGSL's block comments nest.
static char *without_comments(const char *source) {
    char *text = vet_format("%s", source);
    int depth = 0;
    for (char *at = text; *at;) {
        size_t blanked = depth > 0;
        if (depth == 0 && vet_starts_with(at, "//")) {
            blanked = strcspn(at, "\n");
        } else if (vet_starts_with(at, "/*") || (depth > 0 && vet_starts_with(at, "*/"))) {
            depth += *at == '/' ? 1 : -1;
            blanked = 2;
        }
        memset(at, ' ', blanked);
        at += VET_MAX(blanked, 1U);
    }
    return text;
}

static bool is(const wgsl_module *module, size_t at, const char *text) {
    return vet_token_is(&module->tokens, at, text);
}

static bool take(const wgsl_module *module, size_t *at, const char *text) {
    bool found = is(module, *at, text);
    *at += found;
    return found;
}

// Past the semicolon or the closing brace of what starts at `at`.
static size_t end_of(const wgsl_module *module, size_t at) {
    for (int depth = 0; at < module->tokens.count; at++) {
        depth += is(module, at, "{") - is(module, at, "}");
        if (depth == 0 && (is(module, at, ";") || is(module, at, "}")))
            return at + 1;
    }
    return at;
}

static void add_declaration(wgsl_module *module, size_t start, size_t end) {
    static const char *const keywords[] = {"var", "const", "override", "alias", "struct", "fn"};
    for (size_t at = start; at < end; at++) {
        for (wgsl_kind kind = 0; kind < VET_COUNT(keywords); kind++) {
            if (!is(module, at, keywords[kind]))
                continue;
            size_t named = at + 1;
            if (is(module, named, "<"))
                named = vet_tokens_find(&module->tokens, named, ">") + 1;
            vet_token name = module->tokens.items[VET_MIN(named, end - 1)];
            VET_APPEND(module->declarations,
                       (wgsl_declaration){kind, vet_format("%.*s", name.length, name.at), start, at,
                                          named, end});
            return;
        }
    }
}

wgsl_module vet_wgsl_read(const char *source, const vet_dispatch *dispatch, vet_error *error) {
    wgsl_module module = {without_comments(source), .dispatch = dispatch, .error = error};
    module.tokens = vet_tokens_of(module.text, true);
    for (size_t start = 0, end; start < module.tokens.count; start = end) {
        end = end_of(&module, start);
        add_declaration(&module, start, end);
    }
    return module;
}

void vet_wgsl_clear(wgsl_module *module) {
    VET_EACH (declaration, module->declarations)
        free(declaration->name);
    free(module->declarations.items);
    free(module->tokens.items);
    free(module->text);
}

static wgsl_declaration *named_at(const wgsl_module *module, size_t at) {
    if (!vet_token_is_name(&module->tokens, at))
        return NULL;
    VET_EACH (declaration, module->declarations)
        if (is(module, at, declaration->name))
            return declaration;
    return NULL;
}

// Past the block, or the `for` loop, of the local declaration that starts at `keyword`.
static size_t end_of_scope(const wgsl_module *module, size_t keyword) {
    if (is(module, keyword - 2, "for"))
        return end_of(module, vet_tokens_find(&module->tokens, keyword, "{"));
    size_t at = keyword;
    for (int depth = 1; depth > 0 && at < module->tokens.count; at++)
        depth += is(module, at, "{") - is(module, at, "}");
    return at;
}

// Whether the name at `use` is that of a function's parameter or local, which hides the module's.
static bool is_hidden(const wgsl_module *module, const wgsl_declaration *function, size_t use,
                      const char *name) {
    size_t body = vet_tokens_find(&module->tokens, function->named, "{");
    if (function->kind != WGSL_FN || use < body)
        return false;
    for (size_t at = function->named + 1; at <= use; at++) {
        if (!is(module, at, name))
            continue;
        if (at < body && is(module, at + 1, ":"))
            return true;
        size_t keyword = at - 1;
        bool is_local = is(module, keyword, "let") || is(module, keyword, "var") ||
                        is(module, keyword, "const");
        bool has_begun = at == use || vet_tokens_find(&module->tokens, at, ";") < use;
        if (is_local && has_begun && use < end_of_scope(module, keyword))
            return true;
    }
    return false;
}

// A member, an attribute and a name that is being declared are no uses.
void vet_wgsl_use(wgsl_module *module, wgsl_declaration *declaration) {
    if (declaration->used)
        return;
    declaration->used = true;
    for (size_t at = declaration->start + 1; at < declaration->end; at++) {
        wgsl_declaration *other = named_at(module, at);
        bool is_own_word = is(module, at - 1, ".") || is(module, at - 1, "@");
        if (!other || is_own_word || is(module, at + 1, ":"))
            continue;
        if (!is_hidden(module, declaration, at, other->name))
            vet_wgsl_use(module, other);
    }
}

size_t vet_wgsl_attribute(const wgsl_module *module, size_t from, size_t to, const char *name) {
    for (size_t at = from; at + 1 < to; at++)
        if (is(module, at, "@") && is(module, at + 1, name))
            return at + 1;
    return 0;
}

static int64_t give_up(wgsl_module *module, size_t at) {
    vet_token token = module->tokens.items[VET_MIN(at, module->tokens.count - 1)];
    if (!module->failed)
        vet_fail(module->error,
                 "gpuvet cannot work out `%.*s` in a size or an attribute; use integers, their "
                 "constants and + - * / %% << >> there",
                 token.length, token.at);
    module->failed = true;
    return 1;
}

static int64_t value_of(wgsl_module *module, const wgsl_declaration *constant) {
    const vet_value *given = module->dispatch->kernel.constants;
    for (size_t i = 0; i < VET_MAX_CONSTANTS && given[i].name; i++)
        if (constant->kind == WGSL_OVERRIDE && vet_same(given[i].name, constant->name))
            return (int64_t)given[i].lanes[0];
    size_t at = vet_tokens_find(&module->tokens, constant->named, "=") + 1;
    if (at >= constant->end)
        return give_up(module, constant->named);
    int64_t value = vet_wgsl_integer(module, &at);
    return is(module, at, ";") ? value : give_up(module, at);
}

static int64_t operand(wgsl_module *module, size_t *at) {
    if (module->failed || module->depth > MAX_DEPTH || *at >= module->tokens.count)
        return give_up(module, *at);
    if (is(module, *at, "u32") || is(module, *at, "i32"))
        ++*at;
    if (take(module, at, "(")) {
        int64_t value = vet_wgsl_integer(module, at);
        return take(module, at, ")") ? value : give_up(module, *at);
    }
    size_t here = (*at)++;
    const char *text = module->tokens.items[here].at;
    if (isdigit((unsigned char)*text))
        return strtoll(text, NULL, 0);
    const wgsl_declaration *constant = named_at(module, here);
    if (constant && (constant->kind == WGSL_CONST || constant->kind == WGSL_OVERRIDE))
        return value_of(module, constant);
    return give_up(module, here);
}

static int64_t product(wgsl_module *module, size_t *at) {
    int64_t value = operand(module, at);
    while (is(module, *at, "*") || is(module, *at, "/") || is(module, *at, "%")) {
        size_t sign = (*at)++;
        int64_t other = operand(module, at);
        if (is(module, sign, "*"))
            value = (int64_t)((uint64_t)value * (uint64_t)other);
        else if (other <= 0)
            return give_up(module, sign);
        else
            value = is(module, sign, "/") ? value / other : value % other;
    }
    return value;
}

// Two `>` also close two templates, and then no operand follows.
static bool is_shift(const wgsl_module *module, size_t at, const char *sign) {
    if (!is(module, at, sign) || !is(module, at + 1, sign) || at + 2 >= module->tokens.count)
        return false;
    char next = *module->tokens.items[at + 2].at;
    return isalnum((unsigned char)next) || next == '_' || next == '(';
}

int64_t vet_wgsl_integer(wgsl_module *module, size_t *at) {
    enum { SHIFT_MASK = 63 };
    module->depth++;
    uint64_t value = (uint64_t)product(module, at);
    while (is(module, *at, "+") || is(module, *at, "-")) {
        bool adds = is(module, (*at)++, "+");
        uint64_t other = (uint64_t)product(module, at);
        value = adds ? value + other : value - other;
    }
    bool left = is_shift(module, *at, "<");
    if (left || is_shift(module, *at, ">")) {
        *at += 2;
        int64_t count = operand(module, at) & SHIFT_MASK;
        value = left ? value << count : value >> count;
    }
    module->depth--;
    return (int64_t)value;
}

size_t vet_wgsl_resolve(const wgsl_module *module, size_t at) {
    for (const wgsl_declaration *alias = named_at(module, at); alias && alias->kind == WGSL_ALIAS;
         alias = named_at(module, at))
        at = alias->named + 2;
    return at;
}

// By its name, or by the letter that ends a short name such as vec3f.
static vet_declared scalar_named(const char *name) {
    static const struct {
        const char *name, *letter;
        vet_declared declared;
    } scalars[] = {
        {"f32", "f", {VET_FLOATING, 4, 1}},  {"f16", "h", {VET_FLOATING, 2, 1}},
        {"i32", "i", {VET_SIGNED, 4, 1}},    {"u32", "u", {VET_UNSIGNED, 4, 1}},
        {"bool", NULL, {VET_BOOLEAN, 4, 1}},
    };
    for (size_t i = 0; i < VET_COUNT(scalars); i++)
        if (vet_same(name, scalars[i].name) || vet_same(name, scalars[i].letter))
            return scalars[i].declared;
    return (vet_declared){VET_OPAQUE, 1, 1};
}

// The sizes and alignments are those of WGSL's "Memory Layout".
static wgsl_type vector_of(vet_declared scalar, unsigned lanes) {
    scalar.lanes = lanes;
    size_t lane_bytes = scalar.lane_bytes;
    return (wgsl_type){scalar, .bytes = lanes * lane_bytes,
                       .alignment = (lanes == 3 ? 4 : lanes) * lane_bytes};
}

static wgsl_type matrix_of(vet_declared scalar, unsigned columns, unsigned rows) {
    wgsl_type type = vector_of(scalar, rows);
    type.layout = (vet_layout){.columns = columns, .matrix_stride = (uint32_t)type.alignment};
    type.bytes = columns * type.alignment;
    return type;
}

// A count of 0 is an array that fills its buffer.
static wgsl_type array_of(wgsl_type element, int64_t count) {
    size_t stride = vet_round_up(element.bytes, element.alignment);
    if (element.layout.elements) {
        element.layout.elements *= (uint32_t)count;
    } else {
        element.layout.elements = (uint32_t)count;
        element.layout.element_stride = (uint32_t)stride;
    }
    element.bytes = (size_t)count * stride;
    element.structure = NULL;
    return element;
}

static wgsl_type struct_of(wgsl_module *module, const wgsl_declaration *structure) {
    vet_scoped wgsl_members members = vet_wgsl_members(module, structure);
    wgsl_type type = {.alignment = 1, .structure = structure};
    VET_EACH (member, members) {
        type.alignment = VET_MAX(type.alignment, member->type.alignment);
        type.bytes = member->offset + member->type.bytes;
    }
    type.bytes = vet_round_up(type.bytes, type.alignment);
    return type;
}

wgsl_type vet_wgsl_type(wgsl_module *module, size_t *at) {
    size_t here = (*at)++;
    size_t spelt = vet_wgsl_resolve(module, here);
    if (spelt != here)
        return vet_wgsl_type(module, &spelt);
    const wgsl_declaration *structure = named_at(module, here);
    if (structure && structure->kind == WGSL_STRUCT)
        return struct_of(module, structure);

    vet_token token = module->tokens.items[VET_MIN(here, module->tokens.count - 1)];
    vet_scoped char *name = vet_format("%.*s", token.length, token.at);
    wgsl_type inner = vector_of(scalar_named(name + token.length - 1), 1);
    int64_t count = 0;
    if (take(module, at, "<")) {
        inner = vet_wgsl_type(module, at);
        if (take(module, at, ",") && !is(module, *at, ">"))
            count = vet_wgsl_integer(module, at);
        take(module, at, ",");
        if (!take(module, at, ">"))
            give_up(module, *at);
    }
    if (vet_glob_matches("vec[234]*", name))
        return vector_of(inner.declared, (unsigned)(name[3] - '0'));
    if (vet_glob_matches("mat[234]x[234]*", name))
        return matrix_of(inner.declared, (unsigned)(name[3] - '0'), (unsigned)(name[5] - '0'));
    if (vet_same(name, "array"))
        return array_of(inner, count);
    return vet_same(name, "atomic") ? inner : vector_of(scalar_named(name), 1);
}

// Sets a member's size or alignment, if it has that attribute.
static void apply_attribute(wgsl_module *module, size_t from, size_t to, const char *name,
                            size_t *value) {
    size_t at = vet_wgsl_attribute(module, from, to, name);
    if (!at)
        return;
    at += 2;
    *value = (size_t)vet_wgsl_integer(module, &at);
}

wgsl_members vet_wgsl_members(wgsl_module *module, const wgsl_declaration *structure) {
    wgsl_members members = {0};
    size_t offset = 0;
    for (size_t at = structure->named + 2; !module->failed;) {
        size_t start = at;
        size_t colon = vet_tokens_find(&module->tokens, at, ":");
        if (colon >= structure->end)
            break;
        at = colon + 1;
        wgsl_member member = {module->tokens.items[colon - 1], vet_wgsl_type(module, &at)};
        apply_attribute(module, start, colon, "align", &member.type.alignment);
        apply_attribute(module, start, colon, "size", &member.type.bytes);
        member.offset = vet_round_up(offset, member.type.alignment);
        offset = member.offset + member.type.bytes;
        VET_APPEND(members, member);
    }
    return members;
}
