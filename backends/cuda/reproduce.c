// What a reproducer for CUDA needs to be told: NVRTC's options, the entry and its arguments.
#include "api.h"

static bool describe_program(vet_context *context, const vet_program_desc *desc,
                             vet_reproduced_program *program, vet_error *error) {
    bool standalone = vet_kernel_is_standalone(&desc->dispatch->kernel);
    vet_scoped char *entry = standalone ? vet_cuda_entry(desc, error) : vet_format("vet::vet_main");
    if (!entry)
        return false;
    vet_json_set_text(program->facts, "entry", entry);
    json_t *options = vet_cuda_options(desc, (int)vet_cuda_capability(context->device), error);
    if (!options)
        return false;
    json_object_set_new(program->facts, "options", options);
    vet_scoped vet_names headers = vet_cuda_usual_headers(vet_cuda_own_headers);
    VET_EACH (name, headers)
        json_array_append_new(vet_json_array_at(program->facts, "headers"), json_string(*name));
    return true;
}

static bool describe_launch(vet_context *context, const vet_plan *plan, const vet_command *command,
                            vet_launch *launch, vet_error *error) {
    const vet_program *program = command->program;
    const vet_kernel *kernel = &program->desc.dispatch->kernel;
    size_t dynamic_bytes = vet_kernel_is_standalone(kernel) ? vet_kernel_shared_bytes(kernel) : 0;
    json_object_set_new(launch->facts, "shared_bytes", json_integer((json_int_t)dynamic_bytes));
    VET_EACH (parameter, program->signature)
        if (!vet_parameter_reproduce(parameter, &program->desc, command->values, launch, error))
            return false;
    return true;
}

const vet_reproducer_traits vet_cuda_reproducer = {
    .api = "CUDA",
    .files = {{"main.cu", "backends/cuda/reproducer.cu.in"},
              {"headers.h", "kernels/prelude/headers.h", "has_standalone"}},
    .build = "${NVCC:-nvcc} -g -w $NVCCFLAGS main.cu -o reproducer -lnvrtc -lcuda",
    .packages = "nvidia-cuda-toolkit, or NVIDIA's own toolkit",
    .copies_images = true,
    .describe_program = describe_program,
    .describe_launch = describe_launch,
};
