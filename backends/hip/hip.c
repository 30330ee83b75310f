// The steps in which HIP differs from CUDA: choosing a device, compiling, and copying images.
#include "api.h"

static hip_copy_end end_of(const vet_memory *memory, vet_corner corner, const vet_patch *patch) {
    if (memory->array)
        return (hip_copy_end){.array = memory->array, .x = corner.x, .y = corner.y};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): HIP's device addresses are pointers
    char *start = memory->host ? memory->host : (char *)(uintptr_t)memory->device;
    return (hip_copy_end){.address = start + corner.offset,
                          .pitch_bytes = patch->row_bytes,
                          .width_bytes = patch->row_bytes,
                          .height = patch->height};
}

static bool copy_image(void *stream, const vet_command *command, vet_error *error) {
    const vet_memory *to = command->ranges[0].memory;
    const vet_memory *from = command->ranges[1].memory;
    hip_copy copy = {.depth = 1, .direction = HIP_DEVICE_TO_DEVICE};
    if (from->host)
        copy.direction = HIP_HOST_TO_DEVICE;
    if (to->host)
        copy.direction = HIP_DEVICE_TO_HOST;
    bool ok = true;
    for (vet_patch patch = {0}; ok && vet_patch_next(&patch, command, to->rows, from->rows);) {
        copy.from = end_of(from, patch.from, &patch);
        copy.to = end_of(to, patch.to, &patch);
        copy.width = patch.width;
        copy.height = patch.height;
        ok = HIP_CALL(error, hipMemcpy3DAsync, &copy, stream);
    }
    return ok;
}

vet_context *vet_hip_open(const vet_backend *self, const vet_context_desc *desc, vet_error *error) {
    vet_context *context = vet_alloc(1, sizeof *context);
    *context = (vet_context){(int)desc->index, desc->debug, copy_image};
    if (vet_hip_load(error) && HIP_CALL(error, hipSetDevice, context->device) &&
        vet_cuda_create_stream(context, error))
        return context;
    vet_cuda_close(context);
    return NULL;
}

vet_program *vet_hip_program_create(vet_context *context, const vet_program_desc *desc,
                                    vet_error *error) {
    unsigned lanes = (unsigned)desc->limits->subgroup_size;
    hip_properties properties = {0};
    if (!vet_launch_fits(desc->dispatch, false, false, error) ||
        !vet_subgroup_size_fits(&desc->dispatch->kernel, lanes, lanes, error) ||
        !HIP_CALL(error, hipGetDeviceProperties, &properties, context->device))
        return NULL;
    cuda_compiled compiled;
    vet_hip_compile(desc, vet_hip_architecture(&properties), context->debug, &compiled, error);
    return vet_cuda_program_load(desc, &compiled, error);
}
