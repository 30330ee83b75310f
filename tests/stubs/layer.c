// An OpenCL layer that makes a sound driver lie. With LAYER_GPU set its device claims to be a GPU,
// and with LAYER_DROPS_EVERY=N each Nth launch from number LAYER_DROPS_FROM on is left out.
// LAYER_MEMORY gives it that many bytes of its own, a quarter of which fit in one buffer, and
// LAYER_KERNEL_GROUP limits the workgroups of every kernel. LAYER_LOCAL_BYTES is what a kernel's
// local arrays take if the driver says 0, as PoCL 6.0 always does. LAYER_VENDOR is its vendor's id,
// and every launch from number LAYER_FAILS_FROM on fails, as on a card that is gone. A launch of a
// program whose source has the text LAYER_SLOW_SOURCE takes LAYER_SLOW_MS longer. From launch
// number LAYER_NUDGES_FROM on, the middle word of each long read has its lowest bit flipped.
// LAYER_REWRITES_WITH names a program that is given each source as a file, and may change it.
// LAYER_EXCLUSIVE names a file. Only the process that has locked it can open the device, as in
// NVIDIA's exclusive compute mode, and each that is refused adds a line to it.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const cl_icd_dispatch *driver;
static long launches;

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static cl_int describe(cl_device_id device, cl_device_info name, size_t capacity, void *value,
                       size_t *bytes) {
    cl_int status = driver->clGetDeviceInfo(device, name, capacity, value, bytes);
    if (status == CL_SUCCESS && value && name == CL_DEVICE_TYPE && setting("LAYER_GPU"))
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (status == CL_SUCCESS && value && name == CL_DEVICE_VENDOR_ID && setting("LAYER_VENDOR"))
        *(cl_uint *)value = (cl_uint)setting("LAYER_VENDOR");
    long memory_bytes = setting("LAYER_MEMORY");
    if (status != CL_SUCCESS || !value || memory_bytes == 0)
        return status;
    if (name == CL_DEVICE_GLOBAL_MEM_SIZE)
        *(cl_ulong *)value = (cl_ulong)memory_bytes;
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        *(cl_ulong *)value = (cl_ulong)memory_bytes / 4;
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = CL_FALSE;
    return status;
}

static cl_int describe_kernel(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                              size_t capacity, void *value, size_t *bytes) {
    cl_int status = driver->clGetKernelWorkGroupInfo(kernel, device, name, capacity, value, bytes);
    size_t most = (size_t)setting("LAYER_KERNEL_GROUP");
    if (status == CL_SUCCESS && value && name == CL_KERNEL_WORK_GROUP_SIZE && most > 0)
        *(size_t *)value = most;
    if (status == CL_SUCCESS && value && name == CL_KERNEL_LOCAL_MEM_SIZE && !*(cl_ulong *)value)
        *(cl_ulong *)value = (cl_ulong)setting("LAYER_LOCAL_BYTES");
    return status;
}

static bool is_too_large(cl_uint rank, const size_t *workgroup) {
    size_t invocations = 1;
    for (cl_uint axis = 0; workgroup && axis < rank; axis++)
        invocations *= workgroup[axis];
    size_t most = (size_t)setting("LAYER_KERNEL_GROUP");
    return most > 0 && invocations > most;
}

static bool is_slow(cl_kernel kernel) {
    static char source[1 << 18];
    const char *text = getenv("LAYER_SLOW_SOURCE");
    if (!text)
        return false;
    cl_program program;
    driver->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    cl_int status =
        driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    return status == CL_SUCCESS && strstr(source, text);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *to, cl_uint wait_count, const cl_event *waits,
                          cl_event *event) {
    enum { LONG_BYTES = 1 << 16 };
    long from = setting("LAYER_NUDGES_FROM");
    bool nudges = from > 0 && launches >= from && bytes >= LONG_BYTES;
    cl_int status = driver->clEnqueueReadBuffer(queue, buffer, blocks || nudges, offset, bytes, to,
                                                wait_count, waits, event);
    if (nudges)
        ((cl_uint *)to)[bytes / sizeof(cl_uint) / 2] ^= 1;
    return status;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                     const size_t *size, const size_t *workgroup, cl_uint wait_count,
                     const cl_event *waits, cl_event *event) {
    if (is_too_large(rank, workgroup))
        return CL_INVALID_WORK_GROUP_SIZE;
    long number = ++launches;
    if (is_slow(kernel))
        usleep(1000 * (unsigned)setting("LAYER_SLOW_MS"));
    if (setting("LAYER_FAILS_FROM") > 0 && number >= setting("LAYER_FAILS_FROM"))
        return CL_OUT_OF_RESOURCES;
    long period = setting("LAYER_DROPS_EVERY");
    long since = number - setting("LAYER_DROPS_FROM");
    if (period > 0 && since >= 0 && since % period == 0)
        return driver->clEnqueueMarkerWithWaitList(queue, wait_count, waits, event);
    return driver->clEnqueueNDRangeKernel(queue, kernel, rank, offset, size, workgroup, wait_count,
                                          waits, event);
}

// gpuvet gives a source as one string that ends in a zero.
static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *status) {
    const char *rewriter = getenv("LAYER_REWRITES_WITH");
    if (!rewriter)
        return driver->clCreateProgramWithSource(context, count, sources, lengths, status);
    char path[] = "/tmp/layer-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w+");
    fputs(sources[0], file);
    fflush(file);
    char command[4096];
    snprintf(command, sizeof command, "'%s' %s", rewriter, path);
    char *source = NULL;
    size_t capacity = 0;
    // NOLINTNEXTLINE(cert-env33-c): the test names the program
    if (system(command) != 0 || fseek(file, 0, SEEK_SET) ||
        getdelim(&source, &capacity, 0, file) < 0)
        abort();
    fclose(file);
    unlink(path);
    cl_program program =
        driver->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, status);
    free(source);
    return program;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *status) {
    static FILE *lock;
    const char *path = getenv("LAYER_EXCLUSIVE");
    if (path && !lock)
        lock = fopen(path, "ae");
    if (lock && flock(fileno(lock), LOCK_EX | LOCK_NB) != 0) {
        dprintf(fileno(lock), "refused\n");
        *status = CL_DEVICE_NOT_AVAILABLE;
        return NULL;
    }
    return driver->clCreateContext(properties, count, devices, notify, user, status);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t capacity, void *value, size_t *bytes) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && capacity < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (bytes)
        *bytes = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *below, cl_uint *own_count,
                   const cl_icd_dispatch **own) {
    static cl_icd_dispatch table = {.clGetDeviceInfo = describe,
                                    .clGetKernelWorkGroupInfo = describe_kernel,
                                    .clCreateContext = create_context,
                                    .clEnqueueReadBuffer = read_buffer,
                                    .clCreateProgramWithSource = create_program,
                                    .clEnqueueNDRangeKernel = launch};
    driver = below;
    *own = &table;
    *own_count = sizeof table / sizeof table.clGetDeviceInfo;
    return CL_SUCCESS;
}
