// Chooses the kernel of a standalone program, and asks the driver what it takes.
#include "api.h"

#include "model/plan/fit.h"

static bool make_chosen_kernel(vet_program *program, vet_error *error) {
    size_t bytes = 0;
    vet_cl.clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes);
    char *all = vet_alloc(bytes + 1, 1);
    vet_cl.clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, bytes, all, NULL);
    vet_names kernels = {0};
    for (char *rest, *name = strtok_r(all, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
        VET_APPEND(kernels, name);
    const char *entry = vet_signature_entry(&program->desc, &kernels, error);
    bool ok = entry && vet_opencl_make_kernel(program, entry, error);
    if (ok && program->desc.dispatch->kernel.language == VET_NATIVE_OPENCL_SPIRV)
        ok = vet_opencl_spirv_parameters(&program->desc, entry, &program->signature, error);
    free(all);
    return ok;
}

// From a name such as "uint4*". Drivers give a typedef's own name, which is opaque.
static vet_declared type_named(const char *name) {
    static const struct {
        const char *name;
        vet_number_kind kind;
        unsigned bytes;
    } scalars[] = {
        {"char", VET_SIGNED, 1},     {"uchar", VET_UNSIGNED, 1},  {"short", VET_SIGNED, 2},
        {"ushort", VET_UNSIGNED, 2}, {"int", VET_SIGNED, 4},      {"uint", VET_UNSIGNED, 4},
        {"long", VET_SIGNED, 8},     {"ulong", VET_UNSIGNED, 8},  {"half", VET_FLOATING, 2},
        {"float", VET_FLOATING, 4},  {"double", VET_FLOATING, 8},
    };
    char scalar[16];
    bool spelt_out = vet_starts_with(name, "unsigned ");
    name += spelt_out ? strlen("unsigned ") : 0;
    size_t letters = strcspn(name, "0123456789* ");
    VET_SET(scalar, "%s%.*s", spelt_out ? "u" : "", (int)letters, name);
    char *end;
    unsigned lanes = (unsigned)strtoul(name + letters, &end, 10);
    for (size_t i = 0; i < VET_COUNT(scalars); i++)
        if (vet_same(scalar, scalars[i].name) && !end[strspn(end, "* ")])
            return (vet_declared){scalars[i].kind, scalars[i].bytes, lanes ? lanes : 1};
    return (vet_declared){VET_OPAQUE};
}

// The compiler alone knows what `real` or `index_t` stands for, so a kernel is added that asks
// about the type and its size, and states the answers as its workgroup size.
static vet_declared type_behind(vet_context *context, const vet_program *program, const char *name,
                                bool by_value) {
    static const char *const candidates[] = {
        "float", "int",    "uint",   "long", "ulong", "short", "ushort", "char",
        "uchar", "float2", "float4", "int2", "int4",  "uint2", "uint4",  "double"};
    int length = (int)strcspn(name, "*");
    vet_text text = {0};
    vet_text_add(&text, "%s\n__kernel __attribute__((reqd_work_group_size(1", program->desc.source);
    for (size_t i = 0; i < VET_COUNT(candidates); i++)
        vet_text_add(&text, "\n#if %s\n+ %zu * __builtin_types_compatible_p(%.*s, %s)\n#endif\n",
                     vet_same(candidates[i], "double") ? "defined(cl_khr_fp64)" : "1", i + 1,
                     length, name, candidates[i]);
    vet_text_add(&text, ", sizeof(%.*s), 1))) void vet_question(__global int *answer) {}\n",
                 by_value ? length : (int)strlen("char"), by_value ? name : "char");
    vet_program question = {.desc = program->desc};
    question.desc.source = text.data;
    size_t answer[3] = {0};
    vet_error ignored;
    if (vet_opencl_build(context, &question, &ignored) &&
        vet_opencl_make_kernel(&question, "vet_question", &ignored)) {
        vet_cl.clGetKernelWorkGroupInfo(question.kernel, context->device,
                                        CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof answer, answer,
                                        NULL);
        vet_cl.clReleaseKernel(question.kernel);
    }
    if (question.handle)
        vet_cl.clReleaseProgram(question.handle);
    free(text.data);
    // The first size is 1, plus the position from 1 of the candidate that matches, if any does.
    size_t match = answer[0] - 2;
    if (match < VET_COUNT(candidates))
        return type_named(candidates[match]);
    return (vet_declared){VET_OPAQUE, (unsigned)answer[1]};
}

static vet_takes kind_of(const char *type, cl_kernel_arg_address_qualifier space) {
    if (vet_has_word(type, "image2d_t"))
        return VET_TAKES_IMAGE;
    if (vet_same(type, "sampler_t"))
        return VET_TAKES_SAMPLER;
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return VET_TAKES_SHARED;
    return space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? VET_TAKES_VALUE : VET_TAKES_BUFFER;
}

static bool reflect_argument(vet_context *context, vet_program *program, cl_uint position,
                             vet_error *error) {
    char name[256] = "", type[256] = "";
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
#define ASK(what, answer)                                                                          \
    OPENCL_CALL(error, clGetKernelArgInfo, program->kernel, position, what, sizeof(answer),        \
                &(answer), NULL)
    if (!ASK(CL_KERNEL_ARG_NAME, name) || !ASK(CL_KERNEL_ARG_TYPE_NAME, type) ||
        !ASK(CL_KERNEL_ARG_ADDRESS_QUALIFIER, space) ||
        !ASK(CL_KERNEL_ARG_ACCESS_QUALIFIER, access) ||
        !ASK(CL_KERNEL_ARG_TYPE_QUALIFIER, qualifiers))
        return false;
    vet_parameter parameter = {
        .takes = kind_of(type, space),
        .type = type_named(type),
        .read_only =
            access == CL_KERNEL_ARG_ACCESS_READ_ONLY || (qualifiers & CL_KERNEL_ARG_TYPE_CONST),
    };
    if (parameter.takes != VET_TAKES_IMAGE && access != CL_KERNEL_ARG_ACCESS_NONE &&
        vet_starts_with(type, "image"))
        return vet_fail(error, "argument %s is an %s; a pass gives only image2d_t", name, type);
    bool untyped = vet_same(type, "void*");
    if (parameter.type.kind == VET_OPAQUE && !untyped && parameter.takes != VET_TAKES_IMAGE &&
        parameter.takes != VET_TAKES_SAMPLER)
        parameter.type = type_behind(context, program, type, parameter.takes == VET_TAKES_VALUE);
    vet_parameter_name(&parameter, "%s", name);
    vet_parameter_name(&parameter, "arg%u", position);
    VET_APPEND(program->signature, parameter);
    return true;
}

static bool make_sampler(vet_context *context, vet_program *program, vet_error *error) {
    VET_EACH (parameter, program->signature) {
        if (parameter->takes != VET_TAKES_SAMPLER || program->sampler)
            continue;
        vet_sampler how = program->desc.dispatch->buffers[parameter->index].sampler;
        cl_int result;
        program->sampler = vet_cl.clCreateSampler(
            context->handle, CL_TRUE,
            how.edge == VET_REPEAT ? CL_ADDRESS_REPEAT : CL_ADDRESS_CLAMP_TO_EDGE,
            how.filter == VET_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &result);
        if (!vet_opencl_ok(result, "clCreateSampler", error))
            return false;
    }
    return true;
}

// Arrays in the kernel add to those of the dispatch. A driver may count a few bytes of its own,
// which are dropped.
static bool local_memory_fits(vet_context *context, const vet_program *program, vet_error *error) {
    enum { GRAIN_BYTES = 16 };
    cl_ulong own_bytes = 0;
    vet_cl.clGetKernelWorkGroupInfo(program->kernel, context->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                    sizeof own_bytes, &own_bytes, NULL);
    size_t bytes = own_bytes / GRAIN_BYTES * GRAIN_BYTES;
    bytes += vet_kernel_shared_bytes(&program->desc.dispatch->kernel);
    return vet_shared_fits(program->desc.limits, bytes, error);
}

bool vet_opencl_reflect(vet_context *context, vet_program *program, vet_error *error) {
    if (!make_chosen_kernel(program, error))
        return false;
    cl_uint count = 0;
    size_t stated[3] = {0};
    bool ok = OPENCL_CALL(error, clGetKernelInfo, program->kernel, CL_KERNEL_NUM_ARGS, sizeof count,
                          &count, NULL) &&
              OPENCL_CALL(error, clGetKernelWorkGroupInfo, program->kernel, context->device,
                          CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof stated, stated, NULL);
    for (cl_uint i = (cl_uint)program->signature.count; ok && i < count; i++)
        ok = reflect_argument(context, program, i, error);
    vet_shape group = VET_SHAPE((uint32_t)stated[0], (uint32_t)stated[1], (uint32_t)stated[2]);
    ok = ok && vet_signature_bind(&program->signature, &program->desc, error);
    if (ok && stated[0] > 0)
        ok = vet_signature_group(&program->desc, group, error);
    return ok && local_memory_fits(context, program, error) &&
           make_sampler(context, program, error);
}
