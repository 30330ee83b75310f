// The parts of HIP's runtime and of hiprtc that gpuvet calls. Both are opened at run time and
// declared here; tests/hip/declarations.cpp checks this file against AMD's headers.
#pragma once

#include "cuda/api.h"

// The calls that take what CUDA's do, and fill their places in `vet_cuda`. X(HIP's name, CUDA's)
#define HIP_TWINS(X)                                                                               \
    X(hipGetDeviceCount, cuDeviceGetCount)                                                         \
    X(hipDeviceGetUuid, cuDeviceGetUuid)                                                           \
    X(hipStreamCreateWithFlags, cuStreamCreate)                                                    \
    X(hipStreamDestroy, cuStreamDestroy)                                                           \
    X(hipStreamSynchronize, cuStreamSynchronize)                                                   \
    X(hipEventCreateWithFlags, cuEventCreate)                                                      \
    X(hipEventDestroy, cuEventDestroy)                                                             \
    X(hipEventElapsedTime, cuEventElapsedTime)                                                     \
    X(hipMalloc, cuMemAlloc)                                                                       \
    X(hipFree, cuMemFree)                                                                          \
    X(hipHostMalloc, cuMemHostAlloc)                                                               \
    X(hipHostFree, cuMemFreeHost)                                                                  \
    X(hipHostRegister, cuMemHostRegister)                                                          \
    X(hipHostUnregister, cuMemHostUnregister)                                                      \
    X(hipMemcpyHtoDAsync, cuMemcpyHtoDAsync)                                                       \
    X(hipMemcpyDtoHAsync, cuMemcpyDtoHAsync)                                                       \
    X(hipMemcpyDtoDAsync, cuMemcpyDtoDAsync)                                                       \
    X(hipArray3DCreate, cuArray3DCreate)                                                           \
    X(hipArrayDestroy, cuArrayDestroy)                                                             \
    X(hipCreateSurfaceObject, cuSurfObjectCreate)                                                  \
    X(hipDestroySurfaceObject, cuSurfObjectDestroy)                                                \
    X(hipTexObjectCreate, cuTexObjectCreate)                                                       \
    X(hipTexObjectDestroy, cuTexObjectDestroy)                                                     \
    X(hipModuleLoadData, cuModuleLoadData)                                                         \
    X(hipModuleUnload, cuModuleUnload)                                                             \
    X(hipModuleGetFunction, cuModuleGetFunction)                                                   \
    X(hipFuncGetAttribute, cuFuncGetAttribute)                                                     \
    X(hipModuleLaunchKernel, cuLaunchKernel)

#define HIPRTC_TWINS(X)                                                                            \
    X(hiprtcCreateProgram, nvrtcCreateProgram)                                                     \
    X(hiprtcDestroyProgram, nvrtcDestroyProgram)                                                   \
    X(hiprtcAddNameExpression, nvrtcAddNameExpression)                                             \
    X(hiprtcGetLoweredName, nvrtcGetLoweredName)                                                   \
    X(hiprtcCompileProgram, nvrtcCompileProgram)                                                   \
    X(hiprtcGetProgramLogSize, nvrtcGetProgramLogSize)                                             \
    X(hiprtcGetProgramLog, nvrtcGetProgramLog)                                                     \
    X(hiprtcGetCodeSize, nvrtcGetCUBINSize)                                                        \
    X(hiprtcGetCode, nvrtcGetCUBIN)

enum { HIP_IMAGE_SUPPORT = 10014 }; // an attribute of a device
enum { HIP_HOST_TO_DEVICE = 1, HIP_DEVICE_TO_HOST = 2, HIP_DEVICE_TO_DEVICE = 3 };
enum { HIP_VERSION_PER_MAJOR = 10000000, HIP_VERSION_PER_MINOR = 100000 };

// hipDeviceProp_t as in HIP 5. The symbol hipGetDeviceProperties keeps that layout in later ones.
typedef struct {
    char name[256];
    size_t memory_bytes, shared_bytes;
    int registers, wavefront_lanes;
    int group_invocations, group_size[3], group_count[3];
    int clock_khz, memory_clock_khz, memory_bus_bits;
    size_t constant_bytes;
    int major, minor, compute_units;
    int unused[6];
    int pci_domain, pci_bus, pci_device;
    size_t unit_shared_bytes;
    int unused_too[3];
    char architecture[256]; // as "gfx90a:sramecc+:xnack-"
    int integrated;
    int unused_again[4];
    int texture_size[2];
    int rest[28];
} hip_properties;

// Places and sizes in an array count texels.
typedef struct {
    void *array;
    size_t x, y, z;
    void *address;
    size_t pitch_bytes, width_bytes, height;
} hip_copy_end;

// hipMemcpy3DParms. The twin of CUDA's structure has changed its layout, and this one has not.
typedef struct {
    hip_copy_end from, to;
    size_t width, height, depth;
    int direction;
} hip_copy;

// The calls that have no twin. X(result, name, parameters)
#define HIP_FUNCTIONS(X)                                                                           \
    X(const char *, hipGetErrorName, (int))                                                        \
    X(int, hipRuntimeGetVersion, (int *))                                                          \
    X(int, hipGetDeviceProperties, (hip_properties *, int))                                        \
    X(int, hipDeviceGetAttribute, (int *, int, int))                                               \
    X(int, hipSetDevice, (int))                                                                    \
    X(int, hipEventRecord, (void *, void *))                                                       \
    X(int, hipMemcpy3DAsync, (const hip_copy *, void *))

#define HIP_DECLARE(result, name, parameters) result(*name) parameters;
extern struct vet_hip_api {
    HIP_FUNCTIONS(HIP_DECLARE)
    const char *(*vet_stand_in)(void); // only a library that imitates HIP has it, and names itself
} vet_hip;

#define HIP_CALL(error, name, ...) vet_cuda_ok(vet_hip.name(__VA_ARGS__), #name, error)

// Opens the newest runtime and the hiprtc of its release. The runtime starts on its first call.
bool vet_hip_load(vet_error *error);

// Where ROCm is, if it is installed.
const char *vet_hip_toolkit(void);

// The number in a name such as gfx90a, which is hexadecimal.
unsigned vet_hip_architecture(const hip_properties *properties);

// compile.c: a code object. The caller frees each part, whatever the outcome.
bool vet_hip_compile(const vet_program_desc *desc, unsigned architecture, bool debug,
                     cuda_compiled *compiled, vet_error *error);
char *vet_hip_translate(const vet_program_desc *desc, unsigned architecture, size_t *bytes,
                        vet_error *error);

void vet_hip_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none);

// hip.c
vet_context *vet_hip_open(const vet_backend *self, const vet_context_desc *desc, vet_error *error);
vet_program *vet_hip_program_create(vet_context *context, const vet_program_desc *desc,
                                    vet_error *error);
