// Runs a run-time compiler: NVRTC, or hiprtc, which has the same calls.
#include "api.h"

#include "base/embedded.h"
#include "model/plan/kernel_text.h"

static const char *const standard_headers[] = {
    "assert.h", "float.h", "limits.h", "math.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h",
    "cassert",  "cfloat",  "climits",  "cmath",  "cstddef",  "cstdint",  "cstdio",  "cstdlib",
};

vet_names vet_cuda_usual_headers(const char *const *own_headers) {
    vet_names names = {0};
    for (const char *const *name = own_headers; *name; name++)
        VET_APPEND(names, *name);
    for (size_t i = 0; i < VET_COUNT(standard_headers); i++)
        VET_APPEND(names, standard_headers[i]);
    return names;
}

static char *fetch(void *program, int (*get_size)(void *, size_t *), int (*get)(void *, char *),
                   size_t *bytes) {
    *bytes = 0;
    get_size(program, bytes);
    char *data = vet_alloc(*bytes + 1, 1);
    get(program, data);
    return data;
}

static void *create_program(const vet_program_desc *desc, const cuda_compilation *job,
                            vet_error *error) {
    vet_scoped vet_names names = vet_cuda_usual_headers(job->own_headers);
    vet_scoped vet_names headers = {0};
    while (headers.count < names.count)
        VET_APPEND(headers, vet_embedded("kernels/prelude/headers.h"));
    VET_APPEND(names, CUDA_SIGNATURE_HEADER);
    VET_APPEND(headers, vet_embedded("kernels/prelude/signature.h"));
    void *program = NULL;
    int result = vet_cuda.nvrtcCreateProgram(&program, desc->source, job->file, (int)names.count,
                                             headers.items, names.items);
    if (result != 0)
        vet_fail(error, "%s: error %d", vet_cuda_call_name("nvrtcCreateProgram"), result);
    return result == 0 ? program : NULL;
}

static bool compile(void *program, const vet_program_desc *desc, const cuda_compilation *job,
                    vet_error *error) {
    if (vet_cuda.nvrtcCompileProgram(program, (int)job->options.count, job->options.items) == 0)
        return true;
    size_t bytes;
    vet_scoped char *log =
        fetch(program, vet_cuda.nvrtcGetProgramLogSize, vet_cuda.nvrtcGetProgramLog, &bytes);
    const char *call = vet_cuda_call_name("nvrtcCompileProgram");
    bool has_host_code = vet_kernel_is_standalone(&desc->dispatch->kernel) &&
                         (vet_kernel_text_has(desc->source, "<<<") ||
                          vet_kernel_text_has(desc->source, "hipLaunchKernelGGL"));
    if (!has_host_code)
        return vet_fail(error, "%s failed\n%s", call, log);
    return vet_fail(error,
                    "%s failed; it takes device code only, so put host code and its headers under "
                    "`#ifndef %s`\n%s",
                    call, job->macro, log);
}

// The compiler gives the mangled name of each expression that it was told of.
static bool compile_standalone(void *program, const vet_program_desc *desc,
                               const cuda_compilation *job, cuda_compiled *compiled,
                               vet_error *error) {
    vet_scoped char *entry = vet_cuda_entry(desc, error);
    if (!entry)
        return false;
    vet_scoped char *question =
        vet_format("vet_signature<vet_table_of<decltype(&%s)>::type>", entry);
    const char *symbol = NULL;
    const char *answer = NULL;
    vet_cuda.nvrtcAddNameExpression(program, entry);
    vet_cuda.nvrtcAddNameExpression(program, question);
    if (!compile(program, desc, job, error))
        return false;
    if (vet_cuda.nvrtcGetLoweredName(program, entry, &symbol) != 0 ||
        vet_cuda.nvrtcGetLoweredName(program, question, &answer) != 0)
        return vet_fail(error, "%s finds no __global__ function %s", job->compiler, entry);
    compiled->entry = vet_format("%s", symbol);
    vet_cuda_parameters(desc->source, entry, answer, &compiled->signature);
    return true;
}

bool vet_cuda_run_compiler(const vet_program_desc *desc, const cuda_compilation *job,
                           cuda_compiled *compiled, vet_error *error) {
    void *program = create_program(desc, job, error);
    if (!program)
        return false;
    bool ok = vet_kernel_is_standalone(&desc->dispatch->kernel)
                  ? compile_standalone(program, desc, job, compiled, error)
                  : compile(program, desc, job, error);
    if (ok && job->ptx)
        compiled->code =
            fetch(program, vet_cuda.nvrtcGetPTXSize, vet_cuda.nvrtcGetPTX, &compiled->bytes);
    else if (ok)
        compiled->code =
            fetch(program, vet_cuda.nvrtcGetCUBINSize, vet_cuda.nvrtcGetCUBIN, &compiled->bytes);
    vet_cuda.nvrtcDestroyProgram(&program);
    return ok;
}
