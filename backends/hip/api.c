// Opens HIP's runtime and hiprtc at run time, and fills the CUDA backend's table with them.
#include "api.h"

#include "base/library.h"

#include <unistd.h>

enum { NEWEST_RELEASE = 7, OLDEST_RELEASE = 6 };

struct vet_hip_api vet_hip;

#define TWIN(name, twin) {#name, (void *)&vet_cuda.twin, false},
#define OWN(result, name, parameters) {#name, (void *)&vet_hip.name, false},
static const vet_symbol runtime_symbols[] = {{"vet_stand_in", (void *)&vet_hip.vet_stand_in, true},
                                             HIP_TWINS(TWIN) HIP_FUNCTIONS(OWN)};
static const vet_symbol compiler_symbols[] = {HIPRTC_TWINS(TWIN)};

#define NAMES(name, twin) {#name, #twin},
static const struct {
    const char *hip, *cuda;
} names[] = {
    {"hipEventRecord", "cuEventRecordWithFlags"},
    {"HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK", "CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK"},
    HIP_TWINS(NAMES) HIPRTC_TWINS(NAMES)};

static const char *rename_call(const char *call) {
    for (size_t i = 0; i < VET_COUNT(names); i++)
        if (vet_same(call, names[i].cuda))
            return names[i].hip;
    return call;
}

static int name_error(int result, const char **name) {
    *name = vet_hip.hipGetErrorName(result);
    return 0;
}

// The flags matter only in a graph.
static int record_event(void *event, void *stream, unsigned flags) {
    return vet_hip.hipEventRecord(event, stream);
}

const char *vet_hip_toolkit(void) {
    const char *chosen = getenv("ROCM_PATH");
    return chosen ? chosen : "/opt/rocm";
}

static bool load(const char *library, int release, const vet_symbol *symbols, size_t count,
                 vet_error *error) {
    vet_scoped char *name = vet_format("%s.so.%d", library, release);
    vet_scoped char *path = vet_format("%s/lib/%s", vet_hip_toolkit(), name);
    bool is_in_toolkit = access(path, F_OK) == 0;
    const char *files[] = {is_in_toolkit ? path : name, NULL};
    return vet_library_load(files, symbols, count, error);
}

bool vet_hip_load(vet_error *error) {
    vet_cuda.rename = rename_call;
    vet_cuda.cuGetErrorName = name_error;
    vet_cuda.cuEventRecordWithFlags = record_event;
    for (int release = NEWEST_RELEASE; release >= OLDEST_RELEASE; release--) {
        if (load("libamdhip64", release, runtime_symbols, VET_COUNT(runtime_symbols), error))
            return load("libhiprtc", release, compiler_symbols, VET_COUNT(compiler_symbols), error);
        if (!strstr(error->text, "is not installed"))
            return false;
    }
    return vet_unavailable(error, "libamdhip64.so.%d or .so.%d is not installed", OLDEST_RELEASE,
                           NEWEST_RELEASE);
}

unsigned vet_hip_architecture(const hip_properties *properties) {
    enum { HEXADECIMAL = 16 };
    return (unsigned)strtoul(properties->architecture + strlen("gfx"), NULL, HEXADECIMAL);
}
