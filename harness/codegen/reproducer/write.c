// Gathers the values of a reproducer's templates, and fills those.
#include "codegen/reproducer/write.h"

#include "codegen/reproducer/parts.h"
#include "codegen/reproducer/template.h"
#include "version.h"

#include <sys/utsname.h>

#define TEMPLATES "harness/codegen/reproducer/templates/"

enum { MOST_QUOTED_LINES = 80 };

static const vet_template_file common_files[] = {
    {VET_RUN_SCRIPT, TEMPLATES "run.sh.in"},
    {"report.md", TEMPLATES "report.md.in"},
    {"common.h", TEMPLATES "common.h.in"},
    {"data.h", TEMPLATES "data.h.in", "runs"},
    {0},
};

// Takes over `text`.
static void add_text(vet_draft_files *files, const char *name, char *text) {
    VET_APPEND(*files, (vet_draft_file){vet_format("%s", name), text, strlen(text)});
}

static void add_templates(vet_draft_files *files, const vet_template_file *templates,
                          const json_t *values) {
    for (const vet_template_file *file = templates; file->name; file++)
        if (!file->only_if || vet_json_flag(values, file->only_if))
            add_text(files, file->name, vet_template_fill(file->path, values));
}

// As a block of Markdown, in which nothing has a meaning. Returns the number of its lines.
static size_t set_block(json_t *values, const char *key, const char *text) {
    vet_scoped char *lines = vet_format("%s", text);
    vet_scoped vet_text block = {0};
    size_t count = 0;
    VET_EACH_PART (line, vet_trim(lines), "\r\n") {
        vet_text_add_item(&block, "\n", "%s%s", *line ? "    " : "", line);
        count++;
    }
    vet_json_set_text(values, key, block.data ? block.data : "");
    return count;
}

static void add_programs(const vet_reproducer *reproducer, json_t *values, vet_draft_files *files) {
    const vet_backend *backend = reproducer->target->backend;
    VET_EACH (program, reproducer->programs) {
        size_t index = (size_t)(program - reproducer->programs.items);
        json_t *described = json_array_get(json_object_get(values, "programs"), index);
        if (program->text) {
            vet_scoped char *name =
                vet_format("kernel%zu.%s", index + 1, backend->dialect->extension);
            vet_json_set_text(described, "source", name);
            add_text(files, name, vet_format("%s", program->text));
            if (set_block(described, "quoted", program->text) > MOST_QUOTED_LINES)
                json_object_del(described, "quoted");
        }
        if (program->module) {
            vet_draft_file module = {
                vet_format("kernel%zu.%s", index + 1, program->module_extension),
                vet_alloc(program->module_bytes, 1), program->module_bytes};
            memcpy(module.data, program->module, module.bytes);
            vet_json_set_text(described, "module", module.name);
            vet_set_flag(values, "has_modules", true);
            VET_APPEND(*files, module);
        }
    }
}

static void add_fact(vet_text *facts, const char *label, const char *value) {
    if (*value)
        vet_text_add(facts, "%-10s%s\n", label, value);
}

// Names come from users and drivers, so all of them are in blocks.
static void describe_verdict(const vet_target *target, const json_t *verdict, json_t *values) {
    struct utsname system;
    uname(&system);
    vet_scoped char *driver = vet_format("%s %s", target->driver_name, target->driver_version);
    vet_scoped char *api =
        vet_format("%s %s", target->backend->reproducer->api, target->api_version);
    vet_scoped char *host = vet_format("%s %s %s", system.sysname, system.release, system.machine);
    vet_scoped vet_text facts = {0};
    add_fact(&facts, "test", vet_json_text(verdict, "name"));
    add_fact(&facts, "device", target->model);
    add_fact(&facts, "driver", driver);
    add_fact(&facts, "API", api);
    add_fact(&facts, "host", host);
    add_fact(&facts, "clause", vet_json_text(verdict, "clause"));
    set_block(values, "facts", facts.data);

    vet_scoped vet_text others = {0};
    VET_JSON_EACH (other, json_object_get(verdict, "others"))
        vet_text_add(&others, "%-9s %s, %s\n", vet_json_text(other, "status"),
                     vet_json_text(other, "target"), vet_json_text(other, "driver"));
    set_block(values, "others", others.data ? others.data : "");
    vet_scoped vet_text variables = {0};
    VET_JSON_MEMBERS (name, value, json_object_get(verdict, "environment"))
        vet_text_add(&variables, "%s=%s\n", name, json_string_value(value));
    set_block(values, "environment", variables.data ? variables.data : "");
    set_block(values, "reason", vet_json_text(verdict, "reason"));
    set_block(values, "driver_output", vet_json_text(verdict, "output"));
    set_block(values, "command", vet_json_text(verdict, "command"));
    vet_scoped char *status = vet_format("is_%s", vet_json_text(verdict, "status"));
    vet_set_flag(values, status, true);
    vet_set_count(values, "timeout_s", (size_t)ceil(vet_json_real(verdict, "timeout_s")));
}

// Some drivers have no device until a variable names one.
static void describe_environment(const vet_backend *backend, json_t *values) {
    const vet_known_driver *known = backend->drivers ? backend->drivers->known : NULL;
    for (; known && known->name; known++) {
        const char *value = known->gallium_variable ? getenv(known->gallium_variable) : NULL;
        if (!value)
            continue;
        vet_scoped vet_text word = {0};
        vet_text_add_shell_word(&word, value);
        json_array_append_new(vet_json_array_at(values, "variables"),
                              json_pack("{s:s, s:o}", "variable", known->gallium_variable, "word",
                                        vet_json_string(word.data + 1)));
    }
}

static void describe_target(const vet_target *target, json_t *values) {
    const vet_backend *backend = target->backend;
    // What a model has in brackets is often a version, which changes when the fault is mended.
    vet_scoped char *model = vet_format("%.*s", (int)strcspn(target->model, "("), target->model);
    json_object_set_new(values, "device", vet_c_string(vet_trim(model)));
    vet_json_set_text(values, "api", backend->reproducer->api);
    vet_json_set_text(values, "build", backend->reproducer->build);
    vet_json_set_text(values, "packages", backend->reproducer->packages);
    vet_json_set_text(values, "main", backend->reproducer->files[0].name);
    vet_json_set_text(values, "version", VET_VERSION);
    vet_set_flag(values, "es", backend->dialect->es);
    vet_set_flag(values, "fragment", backend->dialect->fragment);
    describe_environment(backend, values);
}

static void add_native_test(const vet_reproducer *reproducer, json_t *values,
                            vet_draft_files *files) {
    const vet_native_test *test = &reproducer->target->backend->reproducer->native_test;
    if (!test->write)
        return;
    vet_error why_not;
    char *text = test->write(reproducer, &why_not);
    vet_json_set_text(values, "suite", test->suite);
    if (text) {
        add_text(files, test->file, text);
        vet_json_set_text(values, "suite_file", test->file);
        vet_json_set_text(values, "suite_runner", test->runner);
    } else {
        vet_json_set_text(values, "suite_lacks", why_not.text);
    }
}

bool vet_reproducer_write(const vet_reproducer *reproducer, const json_t *verdict,
                          const char *folder, vet_error *error) {
    json_auto_t *values = json_object();
    vet_draft_files files = {0};
    vet_set_flag(values, "runs", !reproducer->compiles_only);
    if (!reproducer->compiles_only)
        vet_describe_data(reproducer, values, &files);
    vet_describe_steps(reproducer, values);
    describe_target(reproducer->target, values);
    describe_verdict(reproducer->target, verdict, values);
    add_programs(reproducer, values, &files);
    add_native_test(reproducer, values, &files);
    add_templates(&files, common_files, values);
    add_templates(&files, reproducer->target->backend->reproducer->files, values);
    bool ok = vet_reproducer_store(&files, folder, error);
    VET_EACH (file, files) {
        free(file->name);
        free(file->data);
    }
    free(files.items);
    return ok;
}
