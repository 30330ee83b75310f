// The parameters of a standalone kernel. CUDA reports nothing of them, so their types come from the
// compiler, through kernels/prelude/signature.h, and their names from the text.
#include "api.h"

#include "model/plan/kernel_text.h"

static bool is_any(const vet_tokens *tokens, size_t at, const char *signs) {
    return at < tokens->count && tokens->items[at].length == 1 &&
           strchr(signs, *tokens->items[at].at);
}

// The position after a bracket's partner.
static size_t past_brackets(const vet_tokens *tokens, size_t at) {
    int depth = 0;
    do
        depth += is_any(tokens, at, "(") - is_any(tokens, at, ")");
    while (++at < tokens->count && depth > 0);
    return at;
}

// The position of the name of the next kernel that is defined from `at` on, or the count. Of all
// words before a bracket, such as __launch_bounds__, it is the last before the body.
static size_t next_kernel(const vet_tokens *tokens, size_t at) {
    at = vet_tokens_find(tokens, at, "__global__");
    while (at < tokens->count) {
        size_t name = tokens->count;
        while (at < tokens->count && !is_any(tokens, at, "{;")) {
            bool call = vet_token_is_name(tokens, at) && is_any(tokens, at + 1, "(");
            name = call ? at : name;
            at = call ? past_brackets(tokens, at + 1) : at + 1;
        }
        if (is_any(tokens, at, "{") && name < tokens->count)
            return name;
        at = vet_tokens_find(tokens, at, "__global__");
    }
    return at;
}

char *vet_cuda_entry(const vet_program_desc *desc, vet_error *error) {
    const char *entry = desc->dispatch->kernel.entry;
    vet_tokens tokens = vet_tokens_of(desc->source, false);
    // The compiler judges a name that the text has, since a macro may define the kernel.
    bool plausible = entry && (strpbrk(entry, ":<") || vet_kernel_text_has(desc->source, "##") ||
                               vet_tokens_find(&tokens, 0, entry) < tokens.count);
    char *text = vet_format("%s", desc->source);
    vet_names kernels = {0};
    for (size_t at = next_kernel(&tokens, 0); !plausible && at < tokens.count;
         at = next_kernel(&tokens, at)) {
        char *name = text + (tokens.items[at].at - desc->source);
        name[tokens.items[at].length] = '\0';
        if (!vet_names_have(&kernels, name))
            VET_APPEND(kernels, name);
    }
    entry = plausible ? entry : vet_signature_entry(desc, &kernels, error);
    char *chosen = entry ? vet_format("%s", entry) : NULL;
    free(text);
    free(tokens.items);
    return chosen;
}

// Reads the list whose bracket is at `at`. A parameter's name is its last word before a default.
static vet_signature read_names(const vet_tokens *tokens, size_t at) {
    vet_signature named = {0};
    size_t end = past_brackets(tokens, at);
    vet_parameter parameter = {0};
    size_t name = end;
    bool after_name = false;
    int depth = 0;
    while (++at < end) {
        if (at + 1 == end || (depth == 0 && is_any(tokens, at, ","))) {
            if (name < end)
                vet_parameter_name(&parameter, "%.*s", tokens->items[name].length,
                                   tokens->items[name].at);
            VET_APPEND(named, parameter);
            parameter = (vet_parameter){0};
            name = end;
            after_name = false;
        }
        depth += is_any(tokens, at, "(<[{") - is_any(tokens, at, ")>]}");
        after_name |= is_any(tokens, at, "=[");
        name = !after_name && vet_token_is_name(tokens, at) ? at : name;
        parameter.sampled |= vet_token_is(tokens, at, "cudaTextureObject_t") ||
                             vet_token_is(tokens, at, "hipTextureObject_t");
        if (parameter.sampled || vet_token_is(tokens, at, "cudaSurfaceObject_t") ||
            vet_token_is(tokens, at, "hipSurfaceObject_t"))
            parameter.takes = VET_TAKES_IMAGE;
    }
    return named;
}

static bool same_names(const vet_signature *a, const vet_signature *b) {
    bool same = true;
    for (size_t i = 0; i < a->count; i++)
        same &= vet_same(a->items[i].names[0], b->items[i].names[0]);
    return same;
}

// Empty unless the text's definitions with this many parameters agree on their names.
static vet_signature find_names(const char *source, const char *entry, size_t count) {
    char *plain = vet_format("%.*s", (int)strcspn(entry, "< "), entry);
    const char *name = strrchr(plain, ':') ? strrchr(plain, ':') + 1 : plain;
    vet_tokens tokens = vet_tokens_of(source, false);
    vet_signature found = {0};
    bool agreed = true;
    for (size_t at = next_kernel(&tokens, 0); at < tokens.count; at = next_kernel(&tokens, at)) {
        vet_signature named = read_names(&tokens, at + 1);
        bool matches = vet_token_is(&tokens, at, name) && named.count == count;
        agreed &= !matches || !found.items || same_names(&found, &named);
        free(matches ? found.items : named.items);
        found = matches ? named : found;
    }
    free(tokens.items);
    free(plain);
    found.count = agreed ? found.count : 0;
    return found;
}

// The rows of vet_table in kernels/prelude/signature.h.
enum { KIND, LANE_BYTES, LANES, IS_CONST, IS_POINTER, BYTES, FACTS };

void vet_cuda_parameters(const char *source, const char *entry, const char *mangled,
                         vet_signature *signature) {
    const char *const integer = "Li"; // what a template's integer is mangled with
    VET_LIST(unsigned) table = {0};
    for (const char *at = strstr(mangled, integer); at; at = strstr(at + 1, integer))
        VET_APPEND(table, (unsigned)strtoul(at + strlen(integer), NULL, 10));
    size_t count = table.count / FACTS;
    vet_signature named = find_names(source, entry, count);
    for (size_t i = 0; i < count; i++) {
        unsigned facts[FACTS];
        for (size_t row = 0; row < FACTS; row++)
            facts[row] = table.items[row * count + i];
        vet_parameter parameter = i < named.count ? named.items[i] : (vet_parameter){0};
        parameter.type = (vet_declared){facts[KIND], facts[LANE_BYTES], facts[LANES]};
        parameter.read_only = parameter.sampled || facts[IS_CONST];
        if (facts[IS_POINTER] && parameter.takes != VET_TAKES_IMAGE) // HIP's handles are pointers
            parameter.takes = VET_TAKES_BUFFER;
        else if (facts[KIND] == VET_OPAQUE)
            parameter.type.lane_bytes = facts[BYTES];
        parameter.unpadded = facts[LANES] == 3;
        vet_parameter_name(&parameter, "arg%zu", i);
        VET_APPEND(*signature, parameter);
    }
    free(named.items);
    free(table.items);
}
