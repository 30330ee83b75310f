// Opens the CUDA driver and NVRTC at run time, and names their errors.
#include "api.h"

#include "base/library.h"
#include "base/text.h"

#include <dlfcn.h>

enum { OLDEST_NVRTC = 11 };

struct vet_cuda_api vet_cuda;

#define SYMBOL(name, suffix, parameters) {#name suffix, (void *)&vet_cuda.name, false},
static const vet_symbol driver_symbols[] = {CUDA_FUNCTIONS(SYMBOL)};
static const vet_symbol nvrtc_symbols[] = {NVRTC_FUNCTIONS(SYMBOL)};

const char *vet_cuda_call_name(const char *call) {
    return vet_cuda.rename ? vet_cuda.rename(call) : call;
}

bool vet_cuda_ok(int result, const char *call, vet_error *error) {
    if (result == 0)
        return true;
    const char *name = NULL;
    vet_cuda.cuGetErrorName(result, &name);
    return vet_fail(error, "%s: %s (%d)", vet_cuda_call_name(call), name ? name : "error", result);
}

unsigned vet_cuda_attribute(int device, int attribute) {
    int value = 0;
    return vet_cuda.cuDeviceGetAttribute(&value, attribute, device) == 0 ? (unsigned)value : 0;
}

const char *vet_cuda_toolkit(void) {
    const char *chosen = getenv("CUDA_PATH");
    return chosen ? chosen : "/usr/local/cuda";
}

unsigned vet_cuda_capability(int device) {
    return 10 * vet_cuda_attribute(device, CUDA_COMPUTE_CAPABILITY_MAJOR) +
           vet_cuda_attribute(device, CUDA_COMPUTE_CAPABILITY_MINOR);
}

int vet_cuda_nearest_architecture(unsigned capability) {
    int count = 0;
    vet_cuda.nvrtcGetNumSupportedArchs(&count);
    vet_scoped int *known = vet_alloc((size_t)count + 1, sizeof *known);
    vet_cuda.nvrtcGetSupportedArchs(known);
    int nearest = 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= (int)capability)
            nearest = VET_MAX(nearest, known[i]);
    return nearest;
}

// As it compiles, NVRTC opens this library by its bare name. Outside the loader's path that
// succeeds only if it is open already.
static void load_builtins(void) {
    int major = 0;
    int minor = 0;
    Dl_info nvrtc;
    vet_cuda.nvrtcVersion(&major, &minor);
    if (!dladdr((void *)vet_cuda.nvrtcVersion, &nvrtc))
        return;
    int folder_length = (int)(basename(nvrtc.dli_fname) - nvrtc.dli_fname);
    vet_scoped char *path =
        vet_format("%.*slibnvrtc-builtins.so.%d.%d", folder_length, nvrtc.dli_fname, major, minor);
    vet_error ignored;
    vet_library_load((const char *[]){path, NULL}, NULL, 0, &ignored);
}

// NVIDIA's toolkit has lib64, and conda's and pip's have lib.
static bool load_nvrtc(int major, vet_error *error) {
    char name[32];
    VET_SET(name, "libnvrtc.so.%d%s", major, major == OLDEST_NVRTC ? ".2" : "");
    vet_scoped char *in_lib64 = vet_format("%s/lib64/%s", vet_cuda_toolkit(), name);
    vet_scoped char *in_lib = vet_format("%s/lib/%s", vet_cuda_toolkit(), name);
    return vet_library_load((const char *[]){name, in_lib64, in_lib, NULL}, nvrtc_symbols,
                            VET_COUNT(nvrtc_symbols), error);
}

static bool load_driver(vet_error *error) {
    return vet_library_load((const char *[]){"libcuda.so.1", NULL}, driver_symbols,
                            VET_COUNT(driver_symbols), error);
}

bool vet_cuda_load(vet_error *error) {
    return load_driver(error) && CUDA_CALL(error, cuInit, 0);
}

bool vet_cuda_load_compiler(unsigned capability, vet_error *error) {
    int version = 0;
    if (!load_driver(error) || !CUDA_CALL(error, cuDriverGetVersion, &version))
        return false;
    int newest = version / 1000;
    int too_new = 0;
    for (int major = newest; major >= OLDEST_NVRTC; major--) {
        if (!load_nvrtc(major, error))
            continue;
        if (vet_cuda_nearest_architecture(capability) != 0) {
            load_builtins();
            return true;
        }
        too_new = major;
    }
    if (too_new)
        return vet_unavailable(error,
                               "NVRTC %d is too new for compute capability %u.%u, and no older one "
                               "is installed",
                               too_new, capability / 10, capability % 10);
    return vet_unavailable(error, "the driver is there, but NVRTC (libnvrtc.so.%d or older) is not",
                           newest);
}
