// The parts of CUDA's driver API and of NVRTC that gpuvet calls. Both are opened at run time and
// declared here, so that the build needs no toolkit. Handles are opaque; results are 0 on success.
//
// HIP has most of these calls under other names. Its backend fills the same table, and uses cuda.c,
// image.c, parameters.c and rtc.c. A process drives one backend, so one table is enough.
#pragma once

#include "backend.h"
#include "patch.h"
#include "signature.h"

typedef unsigned long long cuda_address;

enum {
    CUDA_MAX_THREADS_PER_BLOCK = 1,
    CUDA_MAX_BLOCK_DIM_X = 2, // y and z follow
    CUDA_MAX_GRID_DIM_X = 5,  // y and z follow
    CUDA_MAX_SHARED_MEMORY_PER_BLOCK = 8,
    CUDA_CLOCK_RATE = 13,
    CUDA_MULTIPROCESSOR_COUNT = 16,
    CUDA_INTEGRATED = 18,
    CUDA_MAXIMUM_TEXTURE2D_WIDTH = 22, // the height follows
    CUDA_PCI_BUS_ID = 33,
    CUDA_PCI_DEVICE_ID = 34,
    CUDA_MEMORY_CLOCK_RATE = 36,
    CUDA_GLOBAL_MEMORY_BUS_WIDTH = 37,
    CUDA_L2_CACHE_SIZE = 38,
    CUDA_PCI_DOMAIN_ID = 50,
    CUDA_MAXIMUM_SURFACE2D_WIDTH = 56, // the height follows
    CUDA_COMPUTE_CAPABILITY_MAJOR = 75,
    CUDA_COMPUTE_CAPABILITY_MINOR = 76,
    CUDA_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO = 87,
};

enum { CUDA_FUNCTION_MAX_THREADS_PER_BLOCK = 0, CUDA_FUNCTION_MAX_DYNAMIC_SHARED_BYTES = 8 };
enum { CUDA_STREAM_NON_BLOCKING = 1, CUDA_CAPTURE_THREAD_LOCAL = 1, CUDA_EVENT_EXTERNAL = 1 };

// X(name, the exported symbol's suffix, parameters)
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit, "", (unsigned))                                                                      \
    X(cuGetErrorName, "", (int, const char **))                                                    \
    X(cuDriverGetVersion, "", (int *))                                                             \
    X(cuDeviceGetCount, "", (int *))                                                               \
    X(cuDeviceGet, "", (int *, int))                                                               \
    X(cuDeviceGetName, "", (char *, int, int))                                                     \
    X(cuDeviceGetUuid, "_v2", (unsigned char *, int))                                              \
    X(cuDeviceGetAttribute, "", (int *, int, int))                                                 \
    X(cuDeviceTotalMem, "_v2", (size_t *, int))                                                    \
    X(cuDevicePrimaryCtxRetain, "", (void **, int))                                                \
    X(cuDevicePrimaryCtxRelease, "_v2", (int))                                                     \
    X(cuCtxSetCurrent, "", (void *))                                                               \
    X(cuStreamCreate, "", (void **, unsigned))                                                     \
    X(cuStreamDestroy, "_v2", (void *))                                                            \
    X(cuStreamSynchronize, "", (void *))                                                           \
    X(cuStreamBeginCapture, "_v2", (void *, int))                                                  \
    X(cuStreamEndCapture, "", (void *, void **))                                                   \
    X(cuGraphInstantiateWithFlags, "", (void **, void *, unsigned long long))                      \
    X(cuGraphLaunch, "", (void *, void *))                                                         \
    X(cuGraphDestroy, "", (void *))                                                                \
    X(cuGraphExecDestroy, "", (void *))                                                            \
    X(cuEventCreate, "", (void **, unsigned))                                                      \
    X(cuEventDestroy, "_v2", (void *))                                                             \
    X(cuEventRecordWithFlags, "", (void *, void *, unsigned))                                      \
    X(cuEventElapsedTime, "", (float *, void *, void *))                                           \
    X(cuMemAlloc, "_v2", (cuda_address *, size_t))                                                 \
    X(cuMemFree, "_v2", (cuda_address))                                                            \
    X(cuMemHostAlloc, "", (void **, size_t, unsigned))                                             \
    X(cuMemFreeHost, "", (void *))                                                                 \
    X(cuMemHostRegister, "_v2", (void *, size_t, unsigned))                                        \
    X(cuMemHostUnregister, "", (void *))                                                           \
    X(cuMemcpyHtoDAsync, "_v2", (cuda_address, const void *, size_t, void *))                      \
    X(cuMemcpyDtoHAsync, "_v2", (void *, cuda_address, size_t, void *))                            \
    X(cuMemcpyDtoDAsync, "_v2", (cuda_address, cuda_address, size_t, void *))                      \
    X(cuMemcpy3DAsync, "_v2", (const void *, void *))                                              \
    X(cuArray3DCreate, "_v2", (void **, const void *))                                             \
    X(cuArrayDestroy, "", (void *))                                                                \
    X(cuSurfObjectCreate, "", (cuda_address *, const void *))                                      \
    X(cuSurfObjectDestroy, "", (cuda_address))                                                     \
    X(cuTexObjectCreate, "", (cuda_address *, const void *, const void *, const void *))           \
    X(cuTexObjectDestroy, "", (cuda_address))                                                      \
    X(cuModuleLoadData, "", (void **, const void *))                                               \
    X(cuModuleUnload, "", (void *))                                                                \
    X(cuModuleGetFunction, "", (void **, void *, const char *))                                    \
    X(cuFuncGetAttribute, "", (int *, int, void *))                                                \
    X(cuFuncSetAttribute, "", (void *, int, int))                                                  \
    X(cuLaunchKernel, "",                                                                          \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       const void **, void **))

#define NVRTC_FUNCTIONS(X)                                                                         \
    X(nvrtcVersion, "", (int *, int *))                                                            \
    X(nvrtcGetNumSupportedArchs, "", (int *))                                                      \
    X(nvrtcGetSupportedArchs, "", (int *))                                                         \
    X(nvrtcCreateProgram, "",                                                                      \
      (void **, const char *, const char *, int, const char *const *, const char *const *))        \
    X(nvrtcDestroyProgram, "", (void **))                                                          \
    X(nvrtcAddNameExpression, "", (void *, const char *))                                          \
    X(nvrtcGetLoweredName, "", (void *, const char *, const char **))                              \
    X(nvrtcCompileProgram, "", (void *, int, const char *const *))                                 \
    X(nvrtcGetProgramLogSize, "", (void *, size_t *))                                              \
    X(nvrtcGetProgramLog, "", (void *, char *))                                                    \
    X(nvrtcGetCUBINSize, "", (void *, size_t *))                                                   \
    X(nvrtcGetCUBIN, "", (void *, char *))                                                         \
    X(nvrtcGetPTXSize, "", (void *, size_t *))                                                     \
    X(nvrtcGetPTX, "", (void *, char *))

#define CUDA_DECLARE(name, suffix, parameters) int(*name) parameters;
extern struct vet_cuda_api {
    CUDA_FUNCTIONS(CUDA_DECLARE)
    NVRTC_FUNCTIONS(CUDA_DECLARE)
    const char *(*rename)(const char *call); // for messages, if HIP has filled the table
} vet_cuda;

struct vet_memory {
    vet_place place;
    cuda_address device;
    char *host;
    bool registered; // `host` is our own, and the driver has pinned it

    // An image. Kernels get one of its objects in place of an address.
    vet_image_rows rows;
    void *array;
    cuda_address surface, textures[VET_SAMPLERS];
};

// Opens and initialises the driver.
bool vet_cuda_load(vet_error *error);

// Opens the newest NVRTC whose output the driver can load, and which can compile for a compute
// capability such as 90. It does not initialise the driver.
bool vet_cuda_load_compiler(unsigned capability, vet_error *error);

// The newest architecture that the open NVRTC knows and a device can run, or 0.
int vet_cuda_nearest_architecture(unsigned capability);

// A device's compute capability, as 90.
unsigned vet_cuda_capability(int device);

// Where the toolkit is, if there is one.
const char *vet_cuda_toolkit(void);

// What the loaded API calls a function of the table.
const char *vet_cuda_call_name(const char *call);

bool vet_cuda_ok(int result, const char *call, vet_error *error);
#define CUDA_CALL(error, name, ...) vet_cuda_ok(vet_cuda.name(__VA_ARGS__), #name, error)

// Zero if the driver does not know it.
unsigned vet_cuda_attribute(int device, int attribute);

typedef struct {
    char *code, *entry;      // the second is a standalone kernel's mangled name
    size_t bytes;            // of the code
    vet_signature signature; // of a standalone kernel, not yet bound
} cuda_compiled;

typedef enum { CUDA_TO_RUN, CUDA_TO_DEBUG, CUDA_TO_READ } cuda_purpose;

// The name by which the options of a standalone kernel include kernels/prelude/signature.h.
#define CUDA_SIGNATURE_HEADER "vet_signature.h"

typedef struct {
    const char *compiler, *macro; // its name, and what it defines
    const char *file;
    const char *const *own_headers; // the API's, ending in NULL
    vet_names options;
    bool ptx; // in place of machine code
} cuda_compilation;

// rtc.c: fills a result that starts as zeros. The caller frees each part, whatever the outcome.
bool vet_cuda_run_compiler(const vet_program_desc *desc, const cuda_compilation *job,
                           cuda_compiled *compiled, vet_error *error);

// The headers that kernels/prelude/headers.h stands for, as a new list: an API's own, and C's.
vet_names vet_cuda_usual_headers(const char *const *own_headers);

// compile.c: machine code for a compute capability such as 90, or PTX if it is to be read or NVRTC
// is older than the device. The caller frees each part, whatever the outcome.
bool vet_cuda_compile(const vet_program_desc *desc, int capability, cuda_purpose purpose,
                      cuda_compiled *compiled, vet_error *error);
char *vet_cuda_translate(const vet_program_desc *desc, unsigned architecture, size_t *bytes,
                         vet_error *error);

// parameters.c: the standalone kernel that a dispatch means, as C++ names it. The caller frees it.
char *vet_cuda_entry(const vet_program_desc *desc, vet_error *error);
void vet_cuda_parameters(const char *source, const char *entry, const char *mangled,
                         vet_signature *signature);

void vet_cuda_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none);

// image.c. Release an image, whatever the outcome.
bool vet_cuda_image_create(vet_memory *memory, const vet_memory_desc *desc, vet_error *error);
void vet_cuda_image_release(vet_memory *memory);
bool vet_cuda_image_copy(void *stream, const vet_command *copy, vet_error *error);

// cuda.c
vet_context *vet_cuda_open(const vet_backend *self, const vet_context_desc *desc, vet_error *error);
// Makes the stream and the events, on the current device.
bool vet_cuda_create_stream(vet_context *context, vet_error *error);
void vet_cuda_close(vet_context *context);
vet_memory *vet_cuda_memory_create(vet_context *context, const vet_memory_desc *desc,
                                   vet_error *error);
void *vet_cuda_memory_map(vet_context *context, vet_memory *memory, vet_error *error);
void vet_cuda_memory_destroy(vet_context *context, vet_memory *memory);
vet_program *vet_cuda_program_create(vet_context *context, const vet_program_desc *desc,
                                     vet_error *error);
// Releases `compiled`. If that has no code, the compiler's error stands.
vet_program *vet_cuda_program_load(const vet_program_desc *desc, cuda_compiled *compiled,
                                   vet_error *error);
void vet_cuda_program_destroy(vet_context *context, vet_program *program);
bool vet_cuda_batch_record(vet_context *context, vet_batch *batch, vet_error *error);
void vet_cuda_batch_forget(vet_context *context, vet_batch *batch);
bool vet_cuda_batch_submit(vet_context *context, const vet_batch *batch, double *device_s,
                           vet_error *error);

struct vet_context {
    int device;
    bool debug;
    bool (*copy_image)(void *stream, const vet_command *copy, vet_error *error);
    void *primary, *stream, *start, *stop;
    void *second_stream; // for a copy that overlaps another; made when it is first needed
};

struct vet_program {
    void *module, *function;
    vet_program_desc desc;
    vet_signature signature; // of a standalone kernel
};

// compile.c
extern const char *const vet_cuda_own_headers[];

// What NVRTC is given, as a new array, or NULL. It has an architecture only if the dispatch asks
// for one.
json_t *vet_cuda_options(const vet_program_desc *desc, int capability, vet_error *error);

// reproduce.c
extern const vet_reproducer_traits vet_cuda_reproducer;
