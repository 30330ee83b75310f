// Compiles GLSL to SPIR-V, with the glslang that is linked in or with a program that the user
// names.
#include "api.h"

#include "base/files.h"
#include "base/process.h"
#include "glsl_names.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/build_info.h>
#if __has_include(<glslang/Public/resource_limits_c.h>)
#include <glslang/Public/resource_limits_c.h>
#else
const glslang_resource_t *glslang_default_resource(void);
#endif

#include <limits.h>

static const char *const program_variable = "GPUVET_GLSLANG";

// The device has had no say yet, so a refusal is never a skip. This tells whose fault it is.
static bool explain_refusal(const char *glslang, const char *log, vet_error *error) {
    static const char *const unknown = "'#extension' : extension not supported: ";
    static const char *const remedy =
        "set GPUVET_GLSLANG to a newer glslang program, or compile it to a .spv file with one";
    const char *found = strstr(log, unknown);
    if (!found)
        return vet_fail(error, "%s finds a mistake in the kernel\n%s", glslang, log);
    found += strlen(unknown);
    vet_scoped char *name = vet_format("%.*s", (int)strcspn(found, " \n"), found);
    const char *meant = vet_glsl_extension_meant(name);
    if (meant)
        return vet_fail(
            error, "the kernel is at fault: it asks for %s, and the nearest extension is %s\n%s",
            name, meant, log);
    if (vet_glsl_extension_is_known(name))
        return vet_fail(error,
                        "%s falls short: it lacks %s, which the kernel asks for. If that is an "
                        "extension for Vulkan, %s\n%s",
                        glslang, name, remedy, log);
    return vet_fail(error,
                    "the kernel asks for %s, which %s has never heard of. If the name is right, "
                    "that glslang falls short; %s\n%s",
                    name, glslang, remedy, log);
}

typedef struct {
    const char *name;
    glslang_target_client_version_t vulkan;
    glslang_target_language_version_t spirv;
} environment;

// The first is the default.
static const environment environments[] = {
    {"vulkan1.1", GLSLANG_TARGET_VULKAN_1_1, GLSLANG_TARGET_SPV_1_3},
    {"vulkan1.2", GLSLANG_TARGET_VULKAN_1_2, GLSLANG_TARGET_SPV_1_5},
};

// A script must not choose what a program does with files, so no option is passed on as it stands.
static const environment *read_options(const char *options, vet_error *error) {
    static const char *const flag = "--target-env";
    if (!options)
        return environments;
    options += strspn(options, " ");
    if (vet_starts_with(options, flag)) {
        vet_scoped char *name =
            vet_format("%s", options + strlen(flag) + strspn(options + strlen(flag), " ="));
        for (size_t i = 0; i < VET_COUNT(environments); i++)
            if (vet_same(vet_trim(name), environments[i].name))
                return &environments[i];
    }
    vet_fail(
        error,
        "the options of a shader are `--target-env vulkan1.1` or `--target-env vulkan1.2`, not "
        "`%s`; give macros as defines",
        options);
    return NULL;
}

static bool by_library(const vet_program_desc *desc, const environment *target,
                       vulkan_module *module, vet_error *error) {
    char glslang[64];
    VET_SET(glslang, "gpuvet's glslang %d.%d.%d", GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR,
            GLSLANG_VERSION_PATCH);
    // The plan is checked against the device's own limits.
    glslang_resource_t limits = *glslang_default_resource();
    limits.max_compute_work_group_size_x = limits.max_compute_work_group_size_y =
        limits.max_compute_work_group_size_z = INT_MAX;
    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_COMPUTE,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = target->vulkan,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = target->spirv,
        .code = desc->source,
        .default_version = 450,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
        .resource = &limits,
    };
    bool standalone = vet_kernel_is_standalone(&desc->dispatch->kernel);
    glslang_initialize_process();
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    // A shader for OpenGL has uniforms outside blocks, and need not number its bindings.
    if (standalone)
        glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS |
                                               GLSLANG_SHADER_VULKAN_RULES_RELAXED);
    bool ok = (glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input)) ||
              explain_refusal(glslang, glslang_shader_get_info_log(shader), error);
    if (ok) {
        glslang_program_add_shader(program, shader);
        ok = (glslang_program_link(program, input.messages) &&
              (!standalone || glslang_program_map_io(program))) ||
             vet_fail(error, "glslang cannot link\n%s", glslang_program_get_info_log(program));
    }
    if (ok) {
        glslang_program_SPIRV_generate(program, input.stage);
        vet_vulkan_module_add(module, glslang_program_SPIRV_get_ptr(program),
                              glslang_program_SPIRV_get_size(program));
    }
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return ok;
}

// The program names the file where the library has the source's number.
static char *without_path(const char *log, const char *path) {
    vet_text text = {0};
    for (const char *found = strstr(log, path); found; found = strstr(log, path)) {
        bool in_message = found[strlen(path)] == ':';
        vet_text_add(&text, "%.*s%s", (int)(found - log), log, in_message ? "0" : "");
        log = found + strlen(path);
    }
    vet_text_add(&text, "%s", log);
    return text.data;
}

static bool run_program(const char *program, const char *folder, const vet_program_desc *desc,
                        const environment *target, vulkan_module *module, vet_error *error) {
    vet_scoped char *source = vet_format("%s/kernel.comp", folder);
    vet_scoped char *output = vet_format("%s/kernel.spv", folder);
    const char *const arguments[] = {program,        "-V",         "-R", "--auto-map-bindings",
                                     "--target-env", target->name, "-o", output,
                                     source,         NULL};
    if (!vet_file_write(source, desc->source, desc->source_bytes, error))
        return vet_as_unavailable(error);
    vet_scoped vet_text said = {0};
    if (!vet_process_run(arguments, &said, error)) {
        vet_scoped char *log = without_path(said.data ? said.data : "", source);
        if (strstr(log, "ERROR"))
            return explain_refusal(program, vet_trim(log), error);
        vet_error_prefix(error, "%s must name a glslang program", program_variable);
        return false;
    }
    size_t bytes = 0;
    vet_scoped char *words = vet_file_read(output, VET_MAX_KERNEL_BYTES, &bytes, error);
    if (!words)
        return vet_fail(error, "%s must name a glslang program, and %s wrote no module",
                        program_variable, program);
    vet_vulkan_module_add(module, words, bytes / sizeof(uint32_t));
    return true;
}

bool vet_vulkan_glslang_is_at_least(int major, int minor) {
    const char *program = getenv(program_variable);
    if (program && *program)
        return true;
    return major == GLSLANG_VERSION_MAJOR ? minor <= GLSLANG_VERSION_MINOR
                                          : major < GLSLANG_VERSION_MAJOR;
}

// A portable kernel keeps the compiler that its times were taken with, unless it needs what the
// oldest glslang lacks.
bool vet_vulkan_compile(const vet_program_desc *desc, vulkan_module *module, vet_error *error) {
    const vet_kernel *kernel = &desc->dispatch->kernel;
    const environment *target = read_options(kernel->options, error);
    const char *program = getenv(program_variable);
    if (!target)
        return false;
    bool needs_new = kernel->preamble && strstr(kernel->preamble, "GL_KHR_cooperative_matrix");
    if (!program || !*program || !(vet_kernel_is_standalone(kernel) || needs_new))
        return by_library(desc, target, module, error);
    vet_scoped char *folder = vet_folder_make_temporary(error);
    bool ok = folder && run_program(program, folder, desc, target, module, error);
    if (folder)
        vet_folder_remove(folder);
    return ok;
}
