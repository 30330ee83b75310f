// Compiles a kernel with NVRTC, to machine code or to PTX.
#include "api.h"

const char *const vet_cuda_own_headers[] = {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h",
                                            "device_launch_parameters.h", NULL};

// It lies in the driver, which NVRTC then initialises.
static bool has_cache(void) {
    int major = 0;
    int minor = 0;
    vet_cuda.nvrtcVersion(&major, &minor);
    return major > 12 || (major == 12 && minor >= 9);
}

// What a dispatch's options ask for.
typedef struct {
    char *text;      // which the words point into
    vet_names words; // all but an architecture
    char target[48];
    bool is_asked; // the options name the target
    bool binary;
} choices;

// As in sm_90a, -arch=sm_90a and --gpu-architecture=compute_80; or NULL.
static const char *architecture_in(const char *word) {
    if (vet_starts_with(word, "-arch=") || vet_starts_with(word, "--gpu-architecture="))
        word = strchr(word, '=') + 1;
    return vet_starts_with(word, "sm_") || vet_starts_with(word, "compute_") ? word : NULL;
}

// Code for sm_90a runs on 9.0 alone, and code for sm_100f on its family. Any other runs on later
// devices too, as PTX.
static bool aim_at(const char *architecture, int capability, cuda_purpose purpose, choices *chosen,
                   vet_error *error) {
    char *suffix;
    long number = strtol(strchr(architecture, '_') + 1, &suffix, 10);
    if (number < 10 || (*suffix && !vet_same(suffix, "a") && !vet_same(suffix, "f")))
        return vet_fail(error, "%s is no architecture; write one such as sm_80 or sm_90a",
                        architecture);
    bool same_family = number / 10 == capability / 10;
    bool runs =
        *suffix == 'a' ? number == capability : number <= capability && (same_family || !*suffix);
    if (!runs && purpose != CUDA_TO_READ)
        return vet_unavailable(error, "needs %s, and the device has compute capability %d.%d",
                               architecture, capability / 10, capability % 10);
    chosen->is_asked = true;
    chosen->binary = vet_starts_with(architecture, "sm_") && same_family && purpose != CUDA_TO_READ;
    VET_SET(chosen->target, "--gpu-architecture=%s_%ld%s", chosen->binary ? "sm" : "compute",
            number, suffix);
    return true;
}

static bool read_options(const char *options, int capability, cuda_purpose purpose, choices *chosen,
                         vet_error *error) {
    int nearest = vet_cuda_nearest_architecture((unsigned)capability);
    *chosen = (choices){vet_format("%s", options ? options : "")};
    chosen->binary = nearest == capability && purpose != CUDA_TO_READ;
    VET_SET(chosen->target, "--gpu-architecture=%s_%d", chosen->binary ? "sm" : "compute", nearest);
    VET_EACH_PART (word, chosen->text, " \t\n") {
        if (architecture_in(word) &&
            !aim_at(architecture_in(word), capability, purpose, chosen, error))
            return false;
        bool announces = vet_same(word, "-arch") || vet_same(word, "--gpu-architecture");
        if (*word && !architecture_in(word) && !announces)
            VET_APPEND(chosen->words, word);
    }
    return true;
}

// NVRTC refuses an option that is given twice. Each has a form with one dash and one with two.
static void add_default(vet_names *options, const choices *chosen, const char *option) {
    const char *name = option + strspn(option, "-");
    size_t length = strcspn(name, "=");
    VET_EACH (word, chosen->words) {
        const char *given = *word + strspn(*word, "-");
        if (strcspn(given, "=") == length && strncmp(given, name, length) == 0)
            return;
    }
    VET_APPEND(*options, option);
}

// All but the architecture, as a new array.
static json_t *list_options(const vet_program_desc *desc, const choices *chosen,
                            cuda_purpose purpose) {
    vet_scoped vet_names options = {0};
    add_default(&options, chosen, "--std=c++17");
    add_default(&options, chosen, "--device-as-default-execution-space");
    add_default(&options, chosen, "-w");
    if (purpose == CUDA_TO_DEBUG)
        add_default(&options, chosen, "--generate-line-info");
    if (purpose == CUDA_TO_READ && has_cache())
        add_default(&options, chosen, "--no-cache");
    if (desc->math != VET_MATH_DEFAULT)
        add_default(&options, chosen,
                    desc->math == VET_MATH_FAST ? "--use_fast_math" : "--fmad=false");
    VET_EACH (word, chosen->words)
        VET_APPEND(options, *word);
    vet_scoped char *headers = vet_format("--include-path=%s/include", vet_cuda_toolkit());
    vet_scoped char *library = vet_format("%s/cccl", headers);
    if (vet_kernel_is_standalone(&desc->dispatch->kernel)) {
        VET_APPEND(options, headers);
        VET_APPEND(options, library);
    }
    json_t *list = json_array();
    VET_EACH (option, options)
        json_array_append_new(list, json_string_nocheck(*option));
    return list;
}

json_t *vet_cuda_options(const vet_program_desc *desc, int capability, vet_error *error) {
    choices chosen;
    bool ok = read_options(desc->dispatch->kernel.options, capability, CUDA_TO_RUN, &chosen, error);
    json_t *list = ok ? list_options(desc, &chosen, CUDA_TO_RUN) : NULL;
    if (ok && chosen.is_asked)
        json_array_append_new(list, json_string(chosen.target));
    free(chosen.text);
    free(chosen.words.items);
    return list;
}

bool vet_cuda_compile(const vet_program_desc *desc, int capability, cuda_purpose purpose,
                      cuda_compiled *compiled, vet_error *error) {
    *compiled = (cuda_compiled){0};
    choices chosen;
    bool ok = read_options(desc->dispatch->kernel.options, capability, purpose, &chosen, error);
    json_auto_t *list = list_options(desc, &chosen, purpose);
    cuda_compilation job = {
        .compiler = "NVRTC",
        .macro = "__CUDACC_RTC__",
        .file = "kernel.cu",
        .own_headers = vet_cuda_own_headers,
        .ptx = !chosen.binary,
    };
    VET_APPEND(job.options, chosen.target);
    VET_JSON_EACH (option, list)
        VET_APPEND(job.options, json_string_value(option));
    if (vet_kernel_is_standalone(&desc->dispatch->kernel))
        VET_APPEND(job.options, "--pre-include=" CUDA_SIGNATURE_HEADER);
    ok = ok && vet_cuda_run_compiler(desc, &job, compiled, error);
    free(job.options.items);
    free(chosen.text);
    free(chosen.words.items);
    return ok;
}

char *vet_cuda_translate(const vet_program_desc *desc, unsigned architecture, size_t *bytes,
                         vet_error *error) {
    cuda_compiled compiled = {0};
    if (vet_cuda_load_compiler(architecture, error) &&
        vet_cuda_compile(desc, (int)architecture, CUDA_TO_READ, &compiled, error))
        *bytes = strlen(compiled.code);
    free(compiled.entry);
    free(compiled.signature.items);
    return compiled.code;
}
