// What the rest of gpuvet knows of the hip backend, whether or not it is built.
#include "backend.h"
#include "config.h"

#if VET_HAVE_HIP
#include "api.h"
#endif

static const vet_dialect dialect = {
    .extension = "hip",
    .macro = "VET_HIP",
    .prelude = "kernels/prelude/hip.h",
    .in_namespace = true,
};

static const vet_variable cache_variables[] = {{"AMD_COMGR_CACHE", "0"}, {0}};

static const vet_remedy remedies[] = {
    {"libhiprtc", "install the hiprtc of the same release of ROCm"},
    {"cannot load", "install ROCm again, or add the folder of what it lacks to LD_LIBRARY_PATH"},
    {"libamdhip64", "with an AMD card, install ROCm 6 or 7, and set ROCM_PATH or LD_LIBRARY_PATH "
                    "if it is not in /opt/rocm"},
    {"", "with an AMD card, check that /dev/kfd can be opened, and HIP_VISIBLE_DEVICES and "
         "ROCR_VISIBLE_DEVICES"},
    {0},
};

static const vet_drivers drivers = {.remedies = remedies};

// There is no `batch_record`: HIP 6.3 cannot capture the timer's events into a graph.
const vet_backend vet_backend_hip = {
    .name = "hip",
    .dialect = &dialect,
    .spec = VET_CPP,
    .on_request = true,
    .colour = 0xb2182b,
    .cache_variables = cache_variables,
    .steering_variables = "HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES HIP_LAUNCH_BLOCKING "
                          "HIP_FORCE_DEV_KERNARG HIPRTC_*_OPTIONS_APPEND HSA_OVERRIDE_GFX_VERSION "
                          "HSA_XNACK HSA_ENABLE_* AMD_SERIALIZE_* GPU_MAX_HW_QUEUES ROCM_PATH",
    .drivers = &drivers,
    .intermediate = {.name = "hsaco", .extension = "hsaco", .binary = true},
#if VET_HAVE_HIP
    .enumerate = vet_hip_enumerate,
    .open = vet_hip_open,
    .close = vet_cuda_close,
    .memory_create = vet_cuda_memory_create,
    .memory_map = vet_cuda_memory_map,
    .memory_destroy = vet_cuda_memory_destroy,
    .program_create = vet_hip_program_create,
    .program_destroy = vet_cuda_program_destroy,
    .program_translate = vet_hip_translate,
    .batch_submit = vet_cuda_batch_submit,
#else
    .enumerate = vet_enumerate_left_out,
#endif
};
