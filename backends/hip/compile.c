// Compiles a kernel with hiprtc, to a code object.
#include "api.h"

// hiprtc has their contents built in.
static const char *const own_headers[] = {"hip/hip_runtime.h", "hip/hip_runtime_api.h",
                                          "hip/hip_fp16.h", NULL};

static const char *const math_options[] = {
    [VET_MATH_STRICT] = "-ffp-contract=off",
    [VET_MATH_FAST] = "-ffast-math",
};

bool vet_hip_compile(const vet_program_desc *desc, unsigned architecture, bool debug,
                     cuda_compiled *compiled, vet_error *error) {
    const vet_kernel *kernel = &desc->dispatch->kernel;
    cuda_compilation job = {
        .compiler = "hiprtc",
        .macro = "__HIPCC_RTC__",
        .file = "kernel.hip",
        .own_headers = own_headers,
    };
    // Code that names no features, such as xnack, runs with and without them.
    vet_scoped char *target = vet_format("--offload-arch=gfx%x", architecture);
    VET_APPEND(job.options, target);
    VET_APPEND(job.options, "-std=c++17");
    VET_APPEND(job.options, "-w");
    if (debug)
        VET_APPEND(job.options, "-gline-tables-only");
    if (math_options[desc->math])
        VET_APPEND(job.options, math_options[desc->math]);
    vet_scoped char *headers = vet_format("-I%s/include", vet_hip_toolkit());
    if (vet_kernel_is_standalone(kernel)) {
        VET_APPEND(job.options, headers);
        VET_APPEND(job.options, "-include");
        VET_APPEND(job.options, CUDA_SIGNATURE_HEADER);
    }
    vet_scoped char *words = vet_format("%s", kernel->options ? kernel->options : "");
    VET_EACH_PART (word, words, " \t\n")
        if (*word)
            VET_APPEND(job.options, word);

    *compiled = (cuda_compiled){0};
    bool ok = vet_cuda_run_compiler(desc, &job, compiled, error);
    free(job.options.items);
    return ok;
}

char *vet_hip_translate(const vet_program_desc *desc, unsigned architecture, size_t *bytes,
                        vet_error *error) {
    cuda_compiled compiled = {0};
    if (vet_hip_load(error) && vet_hip_compile(desc, architecture, false, &compiled, error))
        *bytes = compiled.bytes;
    free(compiled.entry);
    free(compiled.signature.items);
    return compiled.code;
}
