// OpenCL 1.2 through the ICD loader, which is opened at run time.
#pragma once

#include "backend.h"
#include "patch.h"
#include "signature.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define OPENCL_FUNCTIONS(X)                                                                        \
    X(clGetPlatformIDs)                                                                            \
    X(clGetPlatformInfo)                                                                           \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clCreateContext)                                                                             \
    X(clReleaseContext)                                                                            \
    X(clCreateCommandQueue)                                                                        \
    X(clReleaseCommandQueue)                                                                       \
    X(clCreateBuffer)                                                                              \
    X(clCreateSubBuffer)                                                                           \
    X(clReleaseMemObject)                                                                          \
    X(clEnqueueMapBuffer)                                                                          \
    X(clEnqueueUnmapMemObject)                                                                     \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clEnqueueCopyBuffer)                                                                         \
    X(clCreateImage)                                                                               \
    X(clEnqueueReadImage)                                                                          \
    X(clEnqueueWriteImage)                                                                         \
    X(clEnqueueCopyImage)                                                                          \
    X(clEnqueueCopyImageToBuffer)                                                                  \
    X(clEnqueueCopyBufferToImage)                                                                  \
    X(clCreateProgramWithSource)                                                                   \
    X(clBuildProgram)                                                                              \
    X(clGetProgramBuildInfo)                                                                       \
    X(clReleaseProgram)                                                                            \
    X(clGetProgramInfo)                                                                            \
    X(clGetKernelInfo)                                                                             \
    X(clGetKernelArgInfo)                                                                          \
    X(clCreateSampler)                                                                             \
    X(clReleaseSampler)                                                                            \
    X(clCreateKernel)                                                                              \
    X(clGetKernelWorkGroupInfo)                                                                    \
    X(clSetKernelArg)                                                                              \
    X(clReleaseKernel)                                                                             \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clFlush)                                                                                     \
    X(clFinish)                                                                                    \
    X(clGetEventInfo)                                                                              \
    X(clGetEventProfilingInfo)                                                                     \
    X(clReleaseEvent)

#define OPENCL_DECLARE(name) __typeof__(name) *name;
extern struct vet_opencl_api {
    OPENCL_FUNCTIONS(OPENCL_DECLARE)
    // Of OpenCL 2.1; NULL with an older loader.
    cl_program (*clCreateProgramWithIL)(cl_context, const void *, size_t, cl_int *);
} vet_cl;

struct vet_context {
    cl_device_id device;
    cl_context handle;
    cl_command_queue queue;
    cl_command_queue second_queue; // for a copy that overlaps another; made when it is first needed
    bool debug;
};

struct vet_program {
    cl_program handle;
    cl_kernel kernel;
    vet_program_desc desc;
    vet_signature signature; // of a standalone kernel
    cl_sampler sampler;      // if that takes one
};

typedef struct {
    size_t offset, bytes;
    cl_mem buffer;
} opencl_window;

// Pinned memory is a buffer that stays mapped, whose address the transfers are given.
struct vet_memory {
    cl_mem buffer; // or an image
    vet_image_rows rows;
    char *host;
    size_t bytes;
    VET_LIST(opencl_window) windows;
};

bool vet_opencl_load(vet_error *error);

bool vet_opencl_ok(cl_int result, const char *call, vet_error *error);
#define OPENCL_CALL(error, name, ...) vet_opencl_ok(vet_cl.name(__VA_ARGS__), #name, error)

void vet_opencl_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none);

// The device of a target's `index`.
cl_device_id vet_opencl_device(unsigned index, vet_error *error);

// The option that selects the oldest OpenCL C with subgroup functions on this device.
const char *vet_opencl_subgroup_standard(cl_device_id device);

// program.c
vet_program *vet_opencl_program_create(vet_context *context, const vet_program_desc *desc,
                                       vet_error *error);
void vet_opencl_program_destroy(vet_context *context, vet_program *program);
// The caller frees them. They may be NULL.
char *vet_opencl_build_options(const vet_context *context, const vet_program_desc *desc);
// `buffers` stand for the command's ranges.
bool vet_opencl_set_arguments(const vet_command *command, const cl_mem *buffers, vet_error *error);

// Both set the program's handles, which stay for the caller to release after a failure too.
bool vet_opencl_build(vet_context *context, vet_program *program, vet_error *error);
bool vet_opencl_make_kernel(vet_program *program, const char *name, vet_error *error);

// reflect.c: makes the kernel of a standalone program that has been built, and binds its signature.
bool vet_opencl_reflect(vet_context *context, vet_program *program, vet_error *error);

// spirv.c: lists the parameters of a module's kernel, of which a driver need not tell anything.
bool vet_opencl_spirv_parameters(const vet_program_desc *desc, const char *entry,
                                 vet_signature *signature, vet_error *error);

// image.c
bool vet_opencl_image_create(cl_context context, vet_memory *memory, const vet_memory_desc *desc,
                             vet_error *error);
bool vet_opencl_image_copy(cl_command_queue queue, const vet_command *copy, const vet_patch *patch,
                           cl_event *event, vet_error *error);

// opencl.c
vet_context *vet_opencl_open(const vet_backend *self, const vet_context_desc *desc,
                             vet_error *error);
void vet_opencl_close(vet_context *context);
vet_memory *vet_opencl_memory_create(vet_context *context, const vet_memory_desc *desc,
                                     vet_error *error);
void *vet_opencl_memory_map(vet_context *context, vet_memory *memory, vet_error *error);
void vet_opencl_memory_destroy(vet_context *context, vet_memory *memory);
bool vet_opencl_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                             vet_error *error);

// What clEnqueueNDRangeKernel is given for a command.
typedef struct {
    cl_uint axes;
    size_t global[3], local[3], offset[3];
    bool has_local, has_offset;
} opencl_grid;

opencl_grid vet_opencl_grid(const vet_command *command);

// reproduce.c
extern const vet_reproducer_traits vet_opencl_reproducer;
