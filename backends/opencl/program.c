// Building programs, and giving a kernel its arguments.
#include "api.h"

#include "debug.h"
#include "model/plan/kernel_text.h"

#include <stdio.h>

void vet_opencl_program_destroy(vet_context *context, vet_program *program) {
    if (!program)
        return;
    if (program->sampler)
        vet_cl.clReleaseSampler(program->sampler);
    if (program->kernel)
        vet_cl.clReleaseKernel(program->kernel);
    if (program->handle)
        vet_cl.clReleaseProgram(program->handle);
    free(program->signature.items);
    free(program);
}

char *vet_opencl_build_options(const vet_context *context, const vet_program_desc *desc) {
    const vet_kernel *kernel = &desc->dispatch->kernel;
    bool source = kernel->language != VET_NATIVE_OPENCL_SPIRV;
    vet_text options = {0};
    if (source && !(kernel->options && strstr(kernel->options, "-cl-std=")))
        vet_text_add_item(&options, " ", "%s",
                          kernel->subgroups ? vet_opencl_subgroup_standard(context->device)
                                            : "-cl-std=CL1.2");
    if (source && vet_kernel_is_standalone(kernel))
        vet_text_add_item(&options, " ", "-cl-kernel-arg-info");
    if (desc->math == VET_MATH_FAST)
        vet_text_add_item(&options, " ", "-cl-fast-relaxed-math");
    if (kernel->options)
        vet_text_add_item(&options, " ", "%s", kernel->options);
    return options.data;
}

bool vet_opencl_build(vet_context *context, vet_program *program, vet_error *error) {
    const vet_kernel *kernel = &program->desc.dispatch->kernel;
    cl_int result;
    const vet_program_desc *desc = &program->desc;
    bool spirv = kernel->language == VET_NATIVE_OPENCL_SPIRV;
    program->handle = spirv ? vet_cl.clCreateProgramWithIL(context->handle, desc->source,
                                                           desc->source_bytes, &result)
                            : vet_cl.clCreateProgramWithSource(
                                  context->handle, 1, &program->desc.source, NULL, &result);
    if (!vet_opencl_ok(result, spirv ? "clCreateProgramWithIL" : "clCreateProgramWithSource",
                       error))
        return false;
    vet_scoped char *options = vet_opencl_build_options(context, desc);
    bool built = OPENCL_CALL(error, clBuildProgram, program->handle, 1, &context->device, options,
                             NULL, NULL);
    size_t bytes = 0;
    vet_cl.clGetProgramBuildInfo(program->handle, context->device, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                 &bytes);
    char *log = vet_alloc(bytes + 1, 1);
    vet_cl.clGetProgramBuildInfo(program->handle, context->device, CL_PROGRAM_BUILD_LOG, bytes, log,
                                 NULL);
    if (!built) {
        vet_error cause = *error;
        vet_fail(error, "%s\n%s", cause.text, log);
    } else if (context->debug && *vet_trim(log)) {
        vet_debug_report(false, "OpenCL build log:\n%s", log);
    }
    free(log);
    return built;
}

bool vet_opencl_make_kernel(vet_program *program, const char *name, vet_error *error) {
    cl_int result;
    program->kernel = vet_cl.clCreateKernel(program->handle, name, &result);
    return vet_opencl_ok(result, "clCreateKernel", error);
}

static bool arguments_fit(const vet_context *context, const vet_program *program,
                          vet_error *error) {
    const vet_dispatch *dispatch = program->desc.dispatch;
    size_t bytes = program->desc.binding_count * sizeof(cl_mem);
    if (!vet_kernel_is_standalone(&dispatch->kernel))
        bytes += sizeof(vet_tile) + vet_dispatch_value_bytes(dispatch);
    VET_EACH (parameter, program->signature)
        bytes += parameter->takes == VET_TAKES_VALUE ? vet_parameter_bytes(parameter, dispatch) : 0;
    size_t most = SIZE_MAX;
    vet_cl.clGetDeviceInfo(context->device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof most, &most, NULL);
    return bytes <= most || vet_unavailable(error,
                                            "needs %zu bytes of arguments, past the target's limit "
                                            "(CL_DEVICE_MAX_PARAMETER_SIZE = %zu)",
                                            bytes, most);
}

// A build that fails over a type which the device lacks is a skip.
static void explain_refusal(const vet_program_desc *desc, vet_error *error) {
    static const struct {
        const char *extension, *what;
        vet_capability capability;
    } types[] = {
        {"cl_khr_fp64", "doubles (capability f64)", VET_CAN_F64},
        {"cl_khr_fp16", "half precision (capability f16)", VET_CAN_F16},
    };
    vet_error refusal = *error;
    for (size_t i = 0; i < VET_COUNT(types); i++)
        if (!(desc->can & types[i].capability) && vet_log_names(refusal.text, types[i].extension))
            vet_unavailable(error, "needs %s; the driver lacks %s\n%s", types[i].what,
                            types[i].extension, refusal.text);
}

vet_program *vet_opencl_program_create(vet_context *context, const vet_program_desc *desc,
                                       vet_error *error) {
    const vet_kernel *kernel = &desc->dispatch->kernel;
    if (!vet_launch_fits(desc->dispatch, false, true, error) ||
        !vet_subgroup_size_fits(kernel, 0, 0, error))
        return NULL;
    if (kernel->language == VET_NATIVE_OPENCL_SPIRV && kernel->constants[0].name) {
        vet_fail(error, "SPIR-V for OpenCL takes no constants; give %s as a value",
                 kernel->constants[0].name);
        return NULL;
    }
    vet_program *program = vet_alloc(1, sizeof *program);
    program->desc = *desc;
    bool ok = vet_opencl_build(context, program, error);
    if (!ok)
        explain_refusal(desc, error);
    if (vet_kernel_is_standalone(&desc->dispatch->kernel))
        ok = ok && vet_opencl_reflect(context, program, error);
    else
        ok = ok && vet_opencl_make_kernel(program, "vet_main", error);
    if (ok && arguments_fit(context, program, error))
        return program;
    vet_opencl_program_destroy(context, program);
    return NULL;
}

static bool set_declared(const vet_command *command, const cl_mem *buffers, cl_uint position,
                         vet_error *error) {
    const vet_program *program = command->program;
    const vet_parameter *parameter = &program->signature.items[position];
    vet_scoped char *value = NULL;
    const void *data = NULL;
    size_t bytes = sizeof(cl_mem);
    if (parameter->takes == VET_TAKES_VALUE) {
        bytes = vet_parameter_bytes(parameter, program->desc.dispatch);
        value = vet_alloc(bytes, 1);
        data = value;
        if (!vet_parameter_write(parameter, &program->desc, command->values, value, error))
            return false;
    } else if (parameter->takes == VET_TAKES_SHARED) {
        const vet_shared *shared = &program->desc.dispatch->kernel.shared[parameter->index];
        bytes = shared->count * vet_type_bytes(shared->type);
    } else if (parameter->takes == VET_TAKES_SAMPLER) {
        data = &program->sampler;
    } else {
        data = &buffers[parameter->index];
    }
    return OPENCL_CALL(error, clSetKernelArg, program->kernel, position, bytes, data);
}

bool vet_opencl_set_arguments(const vet_command *command, const cl_mem *buffers, vet_error *error) {
    const vet_program *program = command->program;
    cl_uint position = 0;
    bool ok = true;
    if (vet_kernel_is_standalone(&program->desc.dispatch->kernel)) {
        for (; ok && position < program->signature.count; position++)
            ok = set_declared(command, buffers, position, error);
        return ok;
    }
    for (; ok && position < program->desc.binding_count; position++)
        ok = OPENCL_CALL(error, clSetKernelArg, program->kernel, position, sizeof(cl_mem),
                         &buffers[position]);
    vet_argument arguments[VET_MAX_ARGUMENTS];
    size_t count = vet_command_arguments(command, &program->desc, arguments);
    for (size_t i = 0; ok && i < count; i++)
        ok = OPENCL_CALL(error, clSetKernelArg, program->kernel, position++,
                         vet_type_bytes(arguments[i].type), arguments[i].data);
    return ok;
}
