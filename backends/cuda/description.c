// What the rest of gpuvet knows of the cuda backend, whether or not it is built.
#include "backend.h"
#include "config.h"

#if VET_HAVE_CUDA
#include "api.h"
#endif

static const vet_dialect dialect = {
    .extension = "cu",
    .macro = "VET_CUDA",
    .prelude = "kernels/prelude/cpp.h",
    .strict_math = "#define VET_STRICT_MATH 1",
    .in_namespace = true,
};

static const vet_variable cache_variables[] = {{"CUDA_CACHE_PATH", NULL}, {0}};

static const vet_remedy remedies[] = {
    {"is too new", "install an older NVRTC beside it (libnvrtc12 serves compute capability 5.0 "
                   "and later)"},
    {"is too old", "update NVIDIA's driver to 470 (CUDA 11.4) or later"},
    {"NVRTC", "install NVRTC (libnvrtc12, or CUDA's toolkit), and put it on LD_LIBRARY_PATH or "
              "set CUDA_PATH"},
    {"", "if you have an NVIDIA card, install its driver and check CUDA_VISIBLE_DEVICES"},
    {0},
};

static const vet_vendor_packages vendor_packages[] = {VET_NVIDIA_PACKAGES, {0}};

static const vet_drivers drivers = {.remedies = remedies, .vendor_packages = vendor_packages};

const vet_backend vet_backend_cuda = {
    .name = "cuda",
    .dialect = &dialect,
    .spec = VET_CUDA,
    .colour = 0x009e73,
    .cache_variables = cache_variables,
    .steering_variables = "CUDA_VISIBLE_DEVICES CUDA_DEVICE_* CUDA_LAUNCH_BLOCKING CUDA_MODULE_* "
                          "CUDA_CACHE_* CUDA_FORCE_PTX_JIT CUDA_MPS_* CUDA_PATH",
    .drivers = &drivers,
    .intermediate = {.name = "ptx", .extension = "ptx"},
#if VET_HAVE_CUDA
    .reproducer = &vet_cuda_reproducer,
    .enumerate = vet_cuda_enumerate,
    .open = vet_cuda_open,
    .close = vet_cuda_close,
    .memory_create = vet_cuda_memory_create,
    .memory_map = vet_cuda_memory_map,
    .memory_destroy = vet_cuda_memory_destroy,
    .program_create = vet_cuda_program_create,
    .program_destroy = vet_cuda_program_destroy,
    .program_translate = vet_cuda_translate,
    .batch_record = vet_cuda_batch_record,
    .batch_forget = vet_cuda_batch_forget,
    .batch_submit = vet_cuda_batch_submit,
#else
    .enumerate = vet_enumerate_left_out,
#endif
};
