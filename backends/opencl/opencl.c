// OpenCL: one in-order queue with profiling.
#include "api.h"

#include "base/text.h"
#include "debug.h"

#include <math.h>

static void CL_CALLBACK on_error(const char *text, const void *data, size_t bytes, void *user) {
    vet_debug_report(true, "OpenCL: %s", text);
}

void vet_opencl_close(vet_context *context) {
    if (context && context->queue)
        vet_cl.clReleaseCommandQueue(context->queue);
    if (context && context->second_queue)
        vet_cl.clReleaseCommandQueue(context->second_queue);
    if (context && context->handle)
        vet_cl.clReleaseContext(context->handle);
    free(context);
}

static bool create_queue(const vet_context *context, cl_command_queue *queue, vet_error *error) {
    cl_int result;
    *queue = vet_cl.clCreateCommandQueue(context->handle, context->device,
                                         CL_QUEUE_PROFILING_ENABLE, &result);
    return vet_opencl_ok(result, "clCreateCommandQueue", error);
}

vet_context *vet_opencl_open(const vet_backend *self, const vet_context_desc *desc,
                             vet_error *error) {
    cl_device_id device = vet_opencl_device(desc->index, error);
    if (!device)
        return NULL;
    vet_context *context = vet_alloc(1, sizeof *context);
    *context = (vet_context){.device = device, .debug = desc->debug};
    cl_int result;
    // Without a platform, which one is meant is up to the loader.
    cl_platform_id platform = NULL;
    vet_cl.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    context->handle = vet_cl.clCreateContext(properties, 1, &device, desc->debug ? on_error : NULL,
                                             NULL, &result);
    if (vet_opencl_ok(result, "clCreateContext", error) &&
        create_queue(context, &context->queue, error))
        return context;
    vet_opencl_close(context);
    return NULL;
}

void vet_opencl_memory_destroy(vet_context *context, vet_memory *memory) {
    if (!memory)
        return;
    if (memory->buffer && memory->host) {
        vet_cl.clEnqueueUnmapMemObject(context->queue, memory->buffer, memory->host, 0, NULL, NULL);
        vet_cl.clFinish(context->queue);
    } else {
        free(memory->host);
    }
    VET_EACH (view, memory->windows)
        vet_cl.clReleaseMemObject(view->buffer);
    if (memory->buffer)
        vet_cl.clReleaseMemObject(memory->buffer);
    free(memory->windows.items);
    free(memory);
}

static bool allocate(vet_context *context, vet_memory *memory, vet_place place, vet_error *error) {
    if (place == VET_PAGEABLE) {
        memory->host = vet_pageable_create(memory->bytes, error);
        return memory->host;
    }
    cl_int result;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (place == VET_PINNED ? CL_MEM_ALLOC_HOST_PTR : 0);
    memory->buffer = vet_cl.clCreateBuffer(context->handle, flags, memory->bytes, NULL, &result);
    if (result != CL_SUCCESS || place == VET_ON_DEVICE)
        return vet_opencl_ok(result, "clCreateBuffer", error);
    memory->host = vet_cl.clEnqueueMapBuffer(context->queue, memory->buffer, CL_TRUE,
                                             CL_MAP_READ | CL_MAP_WRITE, 0, memory->bytes, 0, NULL,
                                             NULL, &result);
    return vet_opencl_ok(result, "clEnqueueMapBuffer", error);
}

vet_memory *vet_opencl_memory_create(vet_context *context, const vet_memory_desc *desc,
                                     vet_error *error) {
    vet_memory *memory = vet_alloc(1, sizeof *memory);
    memory->bytes = desc->bytes;
    if (desc->image ? vet_opencl_image_create(context->handle, memory, desc, error)
                    : allocate(context, memory, desc->place, error))
        return memory;
    vet_opencl_memory_destroy(context, memory);
    return NULL;
}

void *vet_opencl_memory_map(vet_context *context, vet_memory *memory, vet_error *error) {
    return memory->host;
}

static cl_mem buffer_of(const vet_range *range, vet_error *error) {
    vet_memory *memory = range->memory;
    if (range->bytes == memory->bytes)
        return memory->buffer;
    VET_EACH (view, memory->windows)
        if (view->offset == range->offset && view->bytes == range->bytes)
            return view->buffer;
    cl_int result;
    cl_mem buffer =
        vet_cl.clCreateSubBuffer(memory->buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                 &(cl_buffer_region){range->offset, range->bytes}, &result);
    if (!vet_opencl_ok(result, "clCreateSubBuffer", error))
        return NULL;
    VET_APPEND(memory->windows, (opencl_window){range->offset, range->bytes, buffer});
    return buffer;
}

static bool enqueue_copy(vet_context *context, const vet_command *command, cl_event *event,
                         vet_error *error) {
    const vet_range *to = &command->ranges[0];
    const vet_range *from = &command->ranges[1];
    if (command->overlaps && !context->second_queue &&
        !create_queue(context, &context->second_queue, error))
        return false;
    cl_command_queue queue = command->overlaps ? context->second_queue : context->queue;
    if (from->memory->host)
        return OPENCL_CALL(error, clEnqueueWriteBuffer, queue, to->memory->buffer, CL_FALSE,
                           to->offset, to->bytes, from->memory->host + from->offset, 0, NULL,
                           event);
    if (to->memory->host)
        return OPENCL_CALL(error, clEnqueueReadBuffer, queue, from->memory->buffer, CL_FALSE,
                           from->offset, to->bytes, to->memory->host + to->offset, 0, NULL, event);
    return OPENCL_CALL(error, clEnqueueCopyBuffer, queue, from->memory->buffer, to->memory->buffer,
                       from->offset, to->offset, to->bytes, 0, NULL, event);
}

// A copy of an image may take several calls. `first` and `last` get the events of those at its
// ends, and either may be NULL. One call that is both gives its event to `first`.
static bool enqueue_image_copy(vet_context *context, const vet_command *command, cl_event *first,
                               cl_event *last, vet_error *error) {
    const vet_range *to = &command->ranges[0];
    const vet_range *from = &command->ranges[1];
    vet_patch patch = {0};
    for (; vet_patch_next(&patch, command, to->memory->rows, from->memory->rows); first = NULL) {
        cl_event *event = first;
        if (!event && patch.done_bytes == to->bytes)
            event = last;
        if (!vet_opencl_image_copy(context->queue, command, &patch, event, error))
            return false;
    }
    return true;
}

// A driver may allow a kernel smaller workgroups than the device's limit, which is no fault. Its
// figure is consulted only after a refusal, since some drivers run more than they state.
static bool explain_refusal(vet_context *context, const vet_program *program, vet_error *error) {
    size_t most = 0;
    size_t wanted = vet_shape_count(*program->desc.group);
    vet_cl.clGetKernelWorkGroupInfo(program->kernel, context->device, CL_KERNEL_WORK_GROUP_SIZE,
                                    sizeof most, &most, NULL);
    if (most > 0 && most < wanted)
        vet_program_refuse_group(&program->desc, wanted, most, "CL_KERNEL_WORK_GROUP_SIZE", error);
    return false;
}

opencl_grid vet_opencl_grid(const vet_command *command) {
    const vet_dispatch *dispatch = command->program->desc.dispatch;
    vet_shape group = *command->program->desc.group;
    bool standalone = vet_kernel_is_standalone(&dispatch->kernel);
    opencl_grid grid = {
        .axes = standalone ? VET_MAX(command->rank, 1U) : 3, // for get_work_dim
        .has_local = vet_shape_rank(group) > 0,
        .has_offset = standalone && vet_dispatch_has_origin(dispatch),
    };
    for (cl_uint axis = 0; axis < 3; axis++) {
        grid.local[axis] = vet_shape_length(group, (int)axis);
        grid.global[axis] = grid.local[axis] * command->groups[axis];
        grid.offset[axis] = dispatch->origin[axis];
        if (grid.global[axis] > 1 || grid.offset[axis] > 0)
            grid.axes = VET_MAX(grid.axes, axis + 1);
    }
    return grid;
}

static bool enqueue_dispatch(vet_context *context, const vet_command *command, cl_event *event,
                             vet_error *error) {
    const vet_program *program = command->program;
    cl_mem buffers[VET_MAX_BINDINGS + 1];
    for (size_t i = 0; i < program->desc.binding_count; i++)
        if (!(buffers[i] = buffer_of(&command->ranges[i], error)))
            return false;
    if (!vet_opencl_set_arguments(command, buffers, error))
        return false;
    opencl_grid grid = vet_opencl_grid(command);
    return OPENCL_CALL(error, clEnqueueNDRangeKernel, context->queue, program->kernel, grid.axes,
                       grid.has_offset ? grid.offset : NULL, grid.global,
                       grid.has_local ? grid.local : NULL, 0, NULL, event) ||
           explain_refusal(context, program, error);
}

static double elapsed_s(cl_event first, cl_event last) {
    cl_ulong start_ns = 0;
    cl_ulong end_ns = 0;
    if (vet_cl.clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof start_ns,
                                       &start_ns, NULL) != CL_SUCCESS ||
        vet_cl.clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns,
                                       NULL) != CL_SUCCESS)
        return NAN;
    return 1e-9 * (double)(cl_long)(end_ns - start_ns);
}

bool vet_opencl_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                             vet_error *error) {
    cl_event first = NULL;
    cl_event last = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < batch->count; i++) {
        const vet_command *command = &batch->commands[i];
        cl_event *opening = i == 0 ? &first : NULL;
        cl_event *closing = i + 1 == batch->count ? &last : NULL;
        if (command->program)
            ok = enqueue_dispatch(context, command, opening ? opening : closing, error);
        else if (command->ranges[0].memory->rows.format || command->ranges[1].memory->rows.format)
            ok = enqueue_image_copy(context, command, opening, closing, error);
        else
            ok = enqueue_copy(context, command, opening ? opening : closing, error);
    }
    if (context->second_queue) {
        vet_cl.clFlush(context->queue);
        ok = OPENCL_CALL(error, clFinish, context->second_queue) && ok;
    }
    cl_int finished = vet_cl.clFinish(context->queue);
    cl_int status = CL_COMPLETE;
    ok = ok && vet_opencl_ok(finished, "clFinish", error) &&
         OPENCL_CALL(error, clGetEventInfo, last ? last : first, CL_EVENT_COMMAND_EXECUTION_STATUS,
                     sizeof status, &status, NULL) &&
         vet_opencl_ok(VET_MIN(status, CL_SUCCESS), "the last command", error);
    *device_s = ok ? elapsed_s(first, last ? last : first) : NAN;
    if (first)
        vet_cl.clReleaseEvent(first);
    if (last)
        vet_cl.clReleaseEvent(last);
    return ok;
}
