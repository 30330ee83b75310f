// Follows the conditions on gpuvet's own macros, and expands the macros that write definitions.
#include "codegen/reproducer/macros.h"

typedef enum { IS_FALSE, IS_TRUE, IS_UNKNOWN } truth;

// An `#if` that is open.
typedef struct {
    bool kept;    // the compiler decides, so its directives are written
    bool settled; // a branch was true, so those after it are not
    bool live;    // the present branch is written
} condition;

typedef struct {
    vet_text out;
    VET_LIST(condition) open;
    json_t *truths; // of each macro that has been defined, as a condition
} resolver;

static bool is_own_macro(const vet_tokens *tokens, size_t at) {
    return at < tokens->count && vet_starts_with(tokens->items[at].at, "VET_");
}

static const json_t *truth_at(const resolver *state, const vet_tokens *tokens, size_t at) {
    return json_object_getn(state->truths, tokens->items[at].at, (size_t)tokens->items[at].length);
}

// It knows `NAME` and `defined(NAME)`, their negations, and those joined by `||`.
static truth evaluate(const resolver *state, const vet_tokens *tokens, size_t at) {
    enum { DEFINED_TOKENS = 4, OR_TOKENS = 2 };
    bool negated = vet_token_is(tokens, at, "!");
    at += negated;
    bool asks_defined = vet_token_is(tokens, at, "defined");
    size_t name = asks_defined ? at + 2 : at;
    size_t end = asks_defined ? at + DEFINED_TOKENS : at + 1;
    if (!is_own_macro(tokens, name))
        return IS_UNKNOWN;
    const json_t *known = truth_at(state, tokens, name);
    truth first = asks_defined ? known != NULL : (truth)json_integer_value(known);
    if (negated && first != IS_UNKNOWN)
        first = first == IS_TRUE ? IS_FALSE : IS_TRUE;
    if (end >= tokens->count)
        return first;
    if (!vet_token_is(tokens, end, "|") || !vet_token_is(tokens, end + 1, "|"))
        return IS_UNKNOWN;
    return first == IS_FALSE ? evaluate(state, tokens, end + OR_TOKENS) : first;
}

static truth truth_of(const resolver *state, const vet_tokens *directive) {
    bool wants_defined = vet_token_is(directive, 1, "ifdef");
    if (vet_token_is(directive, 1, "else"))
        return IS_TRUE;
    if (!wants_defined && !vet_token_is(directive, 1, "ifndef"))
        return evaluate(state, directive, 2);
    if (!is_own_macro(directive, 2))
        return IS_UNKNOWN;
    return (truth_at(state, directive, 2) != NULL) == wants_defined;
}

static bool is_live(const resolver *state) {
    return state->open.count == 0 || state->open.items[state->open.count - 1].live;
}

static void enter_branch(resolver *state, const vet_tokens *directive, const char *line) {
    condition *top = &state->open.items[state->open.count - 1];
    truth value = top->settled ? IS_FALSE : truth_of(state, directive);
    top->live = value != IS_FALSE;
    top->settled |= value == IS_TRUE;
    if (value == IS_TRUE && top->kept)
        vet_text_add(&state->out, "#else\n");
    if (value != IS_UNKNOWN)
        return;
    if (vet_token_is(directive, 1, "elif") && !top->kept)
        vet_text_add(&state->out, "#if %s\n", directive->items[2].at);
    else
        vet_text_add(&state->out, "%s\n", line);
    top->kept = true;
}

static void note_definition(resolver *state, const vet_tokens *directive) {
    enum { NAME = 2, VALUE = 3 };
    truth value = IS_UNKNOWN;
    if (directive->count == VALUE + 1 && vet_token_is(directive, VALUE, "0"))
        value = IS_FALSE;
    if (directive->count == VALUE + 1 && vet_token_is(directive, VALUE, "1"))
        value = IS_TRUE;
    if (is_own_macro(directive, NAME))
        json_object_setn_new(state->truths, directive->items[NAME].at,
                             (size_t)directive->items[NAME].length, json_integer(value));
}

static void resolve_line(resolver *state, const char *line) {
    vet_scoped vet_tokens tokens = vet_tokens_of(line, true);
    char word[16] = "";
    if (tokens.count > 1 && vet_token_is(&tokens, 0, "#"))
        VET_SET(word, "%.*s", tokens.items[1].length, tokens.items[1].at);
    if (vet_starts_with(word, "if")) {
        condition opened = {.settled = !is_live(state)};
        VET_APPEND(state->open, opened);
    }
    bool in_condition = state->open.count > 0;
    if (in_condition && (vet_starts_with(word, "if") || vet_starts_with(word, "el"))) {
        enter_branch(state, &tokens, line);
    } else if (in_condition && vet_same(word, "endif")) {
        if (state->open.items[--state->open.count].kept)
            vet_text_add(&state->out, "#endif\n");
    } else if (is_live(state) && tokens.count > 0 && !vet_same(word, "line")) {
        if (vet_same(word, "define"))
            note_definition(state, &tokens);
        vet_text_add(&state->out, "%s\n", line);
    }
}

char *vet_resolve_conditions(const char *text) {
    vet_scoped char *lines = vet_format("%s", text);
    resolver state = {.truths = json_object()};
    VET_EACH_PART (line, lines, "\n")
        resolve_line(&state, line);
    json_decref(state.truths);
    free(state.open.items);
    return vet_text_take(&state.out);
}

size_t vet_past_brackets(const vet_tokens *tokens, size_t at) {
    int depth = 0;
    do {
        depth += strchr("({[", *tokens->items[at].at) != NULL;
        depth -= strchr(")}]", *tokens->items[at].at) != NULL;
        at++;
    } while (depth > 0 && at < tokens->count);
    return at;
}

// The position of the comma or the bracket that ends the argument at `at`.
static size_t argument_end(const vet_tokens *tokens, size_t at) {
    while (at < tokens->count && !strchr(",)", *tokens->items[at].at))
        at = vet_past_brackets(tokens, at);
    return at;
}

static void add_token(vet_text *out, vet_token token) {
    vet_text_add(out, "%.*s ", token.length, token.at);
}

// Adds a token of a macro's body, or the argument that it stands for in the call at `call`.
static void substitute(const vet_tokens *macro, size_t at, const vet_tokens *tokens, size_t call,
                       vet_text *out) {
    enum { FIRST_PARAMETER = 4 }; // after "#define NAME("
    vet_scoped char *word = vet_format("%.*s", macro->items[at].length, macro->items[at].at);
    size_t parameters_end = vet_tokens_find(macro, FIRST_PARAMETER, ")");
    size_t argument = call + 2;
    for (size_t parameter = FIRST_PARAMETER; parameter < parameters_end; parameter += 2) {
        size_t end = argument_end(tokens, argument);
        if (vet_token_is(macro, parameter, word)) {
            for (; argument < end; argument++)
                add_token(out, tokens->items[argument]);
            return;
        }
        argument = end + 1;
    }
    add_token(out, macro->items[at]);
}

static void expand_call(const char *definition, const vet_tokens *tokens, size_t call,
                        const json_t *macros, vet_expansion *out) {
    vet_scoped vet_tokens macro = vet_tokens_of(definition, true);
    vet_scoped vet_text body = {0};
    for (size_t at = vet_tokens_find(&macro, 0, ")") + 1; at < macro.count; at++) {
        if (!vet_token_is(&macro, at, "#"))
            substitute(&macro, at, tokens, call, &body);
        else if (body.length > 0 && body.data[body.length - 1] == ' ')
            body.length--; // `##` joins what is on its two sides
    }
    // A macro is not expanded within itself.
    json_auto_t *others = json_copy((json_t *)macros);
    json_object_deln(others, tokens->items[call].at, (size_t)tokens->items[call].length);
    vet_scoped vet_tokens replaced = vet_tokens_of(body.data ? body.data : "", true);
    vet_expand_macros(&replaced, 0, replaced.count, others, out);
}

void vet_expand_macros(const vet_tokens *tokens, size_t first, size_t end, const json_t *macros,
                       vet_expansion *out) {
    for (size_t at = first; at < end;) {
        vet_token token = tokens->items[at];
        const json_t *macro = json_object_getn(macros, token.at, (size_t)token.length);
        if (macro && vet_token_is(tokens, at + 1, "(")) {
            vet_text_add(&out->macros, "%.*s\n", token.length, token.at);
            expand_call(json_string_value(macro), tokens, at, macros, out);
            at = vet_past_brackets(tokens, at + 1);
        } else {
            add_token(&out->text, token);
            at++;
        }
    }
}
