// What the rest of gpuvet knows of the sycl backend.
#include "api.h"

static const vet_dialect dialect = {
    .extension = "cpp",
    .macro = "VET_SYCL",
    .prelude = "kernels/prelude/sycl.h",
    .epilogue = "VET_EXPORTS",
    .in_namespace = true,
};

static const vet_variable cache_variables[] = {{"SYCL_CACHE_PERSISTENT", "0"}, {0}};

static const vet_remedy remedies[] = {
    {"is installed", "to run SYCL, install Intel's oneAPI compiler and put icpx on PATH, or set "
                     "SYCLCXX to a command such as `clang++ -fsycl`"},
    {"dlopen", "add the compiler's libraries to LD_LIBRARY_PATH, as oneAPI's setvars.sh does"},
    {"lists no device", "install an OpenCL or Level Zero driver that `sycl-ls` shows, and check "
                        "ONEAPI_DEVICE_SELECTOR"},
    {"", "check that SYCLCXX, or else `icpx -fsycl`, is a working DPC++ compiler"},
    {0},
};

static const vet_drivers drivers = {.remedies = remedies};

const vet_backend vet_backend_sycl = {
    .name = "sycl",
    .dialect = &dialect,
    .spec = VET_CPP,
    .on_request = true,
    .colour = 0x6a3d9a,
    .cache_variables = cache_variables,
    .steering_variables = "SYCLCXX ONEAPI_DEVICE_SELECTOR SYCL_CACHE_* SYCL_PROGRAM_* "
                          "ZE_AFFINITY_MASK ZE_FLAT_DEVICE_HIERARCHY UR_L0_* DPCPP_CPU_*",
    .drivers = &drivers,
    .enumerate = vet_sycl_enumerate,
    .open = vet_sycl_open,
    .close = vet_sycl_close,
    .memory_create = vet_sycl_memory_create,
    .memory_map = vet_sycl_memory_map,
    .memory_destroy = vet_sycl_memory_destroy,
    .program_create = vet_sycl_program_create,
    .program_destroy = vet_sycl_program_destroy,
    .batch_submit = vet_sycl_batch_submit,
};
