// A user's own file as one text: its defines, then the file with its includes expanded. Compilers
// are given no folders, so what runs is what was hashed, and GLSL gets `#include` too.
#include "codegen/writer.h"

#include "base/files.h"
#include "base/json.h"
#include "base/tokens.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

enum { MAX_INCLUSIONS = 1024 };

typedef struct {
    const vet_kernel *kernel;
    bool names_files; // with #line
    vet_text text;
    int lines;
    vet_marks marks;
    json_t *files; // the number of each that was met, by its real path
    bool open[MAX_INCLUSIONS + 1];
    int inclusions;
    char version[64]; // GLSL's directive, which must come before the defines
} expansion;

static void add_line(expansion *state, const char *line) {
    vet_text_add(&state->text, "%s\n", line);
    state->lines++;
}

// Says that the next line is this one of that file.
static void mark(expansion *state, const char *path, int line) {
    if (state->names_files) {
        vet_write_line_directive(&state->text, line, path);
        state->lines++;
    }
    VET_APPEND(state->marks, (vet_mark){state->lines + 1, line, vet_format("%s", path)});
}

// What follows `#word` if the line is that directive; or NULL.
static const char *directive(const char *line, const char *word) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (!vet_starts_with(line, word) || isalnum((unsigned char)line[strlen(word)]))
        return NULL;
    line += strlen(word);
    return line + strspn(line, " \t");
}

// Whether a block comment is open after a line.
static bool ends_in_comment(const char *line, bool in_comment) {
    bool quoted = false;
    for (; *line; line++) {
        if (!in_comment && !quoted && vet_starts_with(line, "//"))
            break;
        if (!quoted && vet_starts_with(line, in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            line++;
        } else if (!in_comment) {
            quoted ^= *line == '"';
            line += *line == '\\' && line[1];
        }
    }
    return in_comment;
}

// A file that is not found is left to the compiler: it may be its own, or lie in a false #if.
static char *find_included(const expansion *state, const char *from, const char *operand) {
    if (!operand || (*operand != '"' && *operand != '<'))
        return NULL;
    vet_scoped char *name = vet_format("%.*s", (int)strcspn(operand + 1, "\">"), operand + 1);
    char *path = vet_path_beside(from, name);
    if (*operand == '<' || !vet_source_is_file(path)) {
        free(path);
        path = vet_source_find_included(state->kernel, name);
    }
    return path;
}

static size_t number_file(expansion *state, const char *path) {
    char real[PATH_MAX];
    path = realpath(path, real) ? real : path;
    json_int_t next = (json_int_t)json_object_size(state->files);
    if (!json_object_get(state->files, path))
        json_object_set_new_nocheck(state->files, path, json_integer(next));
    return (size_t)vet_json_real(state->files, path);
}

static bool expand_file(expansion *state, const char *path, const char *given, vet_error *error);

// GLSL's extensions for `#include`, which has been expanded by the time that a compiler sees them.
static bool enables_includes(const char *line) {
    const char *name = directive(line, "extension");
    return name && (vet_starts_with(name, "GL_GOOGLE_include_directive") ||
                    vet_starts_with(name, "GL_ARB_shading_language_include"));
}

static bool ends_branch(const char *line) {
    bool continued = *line && line[strlen(line) - 1] == '\\';
    return !continued &&
           (directive(line, "else") || directive(line, "elif") || directive(line, "endif"));
}

static bool expand_lines(expansion *state, const char *path, char *rest, size_t file,
                         vet_error *error) {
    bool ok = true, in_comment = false, once = false;
    mark(state, path, 1);
    for (int number = 1; ok && rest && *rest; number++) {
        const char *line = strsep(&rest, "\n");
        const char *code = in_comment ? "" : line;
        in_comment = ends_in_comment(line, in_comment);
        const char *pragma = directive(code, "pragma");
        vet_scoped char *included = find_included(state, path, directive(code, "include"));
        const char *dropped = in_comment ? "/*" : "";
        if (included) {
            ok = expand_file(state, included, NULL, error);
            mark(state, path, number);
            add_line(state, dropped);
        } else if (pragma && vet_starts_with(pragma, "once") && !once) {
            once = true;
            vet_text_add(&state->text, "#ifndef VET_ONCE_%zu\n#define VET_ONCE_%zu\n", file, file);
            state->lines += 2;
            mark(state, path, number);
            add_line(state, dropped);
        } else if (state->kernel->language == VET_NATIVE_GLSL && directive(code, "version") &&
                   !*state->version) {
            VET_SET(state->version, "%.*s", (int)strcspn(code, "/"), code);
            add_line(state, dropped);
        } else if (enables_includes(code)) {
            add_line(state, dropped);
        } else {
            add_line(state, line);
        }
        // A compiler passes over the #line of a file that was included in a false branch.
        if (state->inclusions > 1 && !in_comment && ends_branch(code))
            mark(state, path, number + 1);
    }
    if (once)
        add_line(state, "#endif");
    return ok;
}

// A file that includes itself, by whatever way, has a guard or no meaning.
static bool expand_file(expansion *state, const char *path, const char *given, vet_error *error) {
    if (++state->inclusions > MAX_INCLUSIONS || state->text.length > VET_MAX_KERNEL_BYTES)
        return vet_fail(error, "%s: a kernel can include files %d times, and %d MiB in all", path,
                        MAX_INCLUSIONS, VET_MAX_KERNEL_BYTES >> 20);
    size_t file = number_file(state, path);
    if (state->open[file])
        return true;
    vet_scoped char *text =
        given ? vet_format("%s", given) : vet_file_read_text(path, VET_MAX_KERNEL_BYTES, error);
    state->open[file] = true;
    bool ok = text && expand_lines(state, path, text, file, error);
    state->open[file] = false;
    return ok;
}

// As in `layout(constant_id = 0) const int NAME = 1;`
static bool is_specialized(const vet_tokens *tokens, const char *name) {
    for (size_t at = vet_tokens_find(tokens, 0, "constant_id"); at < tokens->count;
         at = vet_tokens_find(tokens, at + 1, "constant_id"))
        if (vet_token_is(tokens, vet_tokens_find(tokens, at + 2, "=") - 1, name))
            return true;
    return false;
}

// Without brackets where it can be, since older GLSL wants a bare number in a layout.
static void write_constants(vet_writer *writer, const char *body) {
    const vet_value *constants = writer->dispatch->kernel.constants;
    vet_scoped vet_tokens tokens = vet_tokens_of(body, false);
    for (size_t i = 0; i < VET_MAX_CONSTANTS && constants[i].name; i++) {
        bool negative = constants[i].lanes[0] < 0;
        if (is_specialized(&tokens, constants[i].name))
            continue;
        vet_write(writer, "#define %s %s", constants[i].name, negative ? "(" : "");
        vet_write_literal(writer, &constants[i], 0);
        vet_write(writer, "%s\n", negative ? ")" : "");
    }
}

static bool read_spirv(const char *path, vet_source *source, vet_error *error) {
    enum { MAGIC = 0x07230203, HEADER_BYTES = 20 };
    uint32_t magic = 0;
    source->binary = true;
    source->text = vet_file_read(path, VET_MAX_KERNEL_BYTES, &source->bytes, error);
    if (!source->text)
        return false;
    if (source->bytes >= HEADER_BYTES && source->bytes % 4 == 0)
        memcpy(&magic, source->text, sizeof magic);
    return magic == MAGIC ||
           vet_fail(error, "%s is no binary SPIR-V module; glslangValidator -V makes one", path);
}

// For a language without a preprocessor.
static bool read_as_it_stands(const vet_kernel *kernel, vet_source *source, vet_error *error) {
    source->text = kernel->text ? vet_format("%s", kernel->text)
                                : vet_file_read_text(kernel->file, VET_MAX_KERNEL_BYTES, error);
    source->bytes = source->text ? strlen(source->text) : 0;
    return source->text;
}

bool vet_write_standalone(vet_writer *writer, bool for_compiler, vet_source *source,
                          vet_error *error) {
    const vet_kernel *kernel = &writer->dispatch->kernel;
    if (vet_language_is_spirv(kernel->language))
        return read_spirv(kernel->file, source, error);
    if (kernel->language == VET_NATIVE_WGSL)
        return read_as_it_stands(kernel, source, error);
    json_auto_t *files = json_object();
    expansion state = {kernel, for_compiler && kernel->language != VET_NATIVE_GLSL, .files = files};
    bool ok = expand_file(&state, kernel->file, kernel->text, error);
    vet_scoped char *body = vet_text_take(&state.text);
    if (*state.version)
        vet_write(writer, "%s\n", vet_trim(state.version));
    if (for_compiler)
        vet_write_math(writer);
    vet_write_defines(writer);
    write_constants(writer, body);
    int header_lines = 0;
    for (size_t i = 0; i < writer->text.length; i++)
        header_lines += writer->text.data[i] == '\n';
    VET_EACH (place, state.marks)
        place->generated_line += header_lines;
    vet_write(writer, "%s", body);
    source->bytes = writer->text.length;
    source->text = vet_text_take(&writer->text);
    source->marks = state.marks;
    return ok;
}

// GLSL's compilers begin a message with "0:LINE" or "0(LINE)", perhaps after "ERROR: ".
static void add_message(vet_text *to, const char *message, const vet_marks *marks) {
    size_t prefix = strspn(message, "ABCDEFGHIJKLMNOPQRSTUVWXYZ: ");
    const char *at = message + prefix;
    char *end = NULL;
    long line =
        vet_starts_with(at, "0:") || vet_starts_with(at, "0(") ? strtol(at + 2, &end, 10) : 0;
    const vet_mark *found = NULL;
    VET_EACH (place, *marks)
        if (place->generated_line <= line)
            found = place;
    if (found && end)
        vet_text_add(to, "%.*s%s:%ld%s\n", (int)prefix, message, found->file,
                     found->line + line - found->generated_line, end + (*end == ')'));
    else
        vet_text_add(to, "%s\n", message);
}

void vet_source_place_messages(const vet_source *source, vet_error *error) {
    vet_scoped vet_text located = {0};
    VET_EACH_PART (message, error->text, "\n")
        add_message(&located, message, &source->marks);
    VET_SET(error->text, "%s", vet_trim(located.data));
}
