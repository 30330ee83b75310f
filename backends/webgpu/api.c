// Opens wgpu-native at run time, if it is of the version that types.h describes.
#include "api.h"

#include "base/library.h"

// Structures and constants move between major versions, and the library has no soname.
enum { KNOWN_MAJOR = 27 };

struct vet_webgpu_api vet_wgpu;

#define SYMBOL(result, name, parameters) {#name, (void *)&vet_wgpu.name, false},
static const vet_symbol symbols[] = {WEBGPU_FUNCTIONS(SYMBOL)};

bool vet_webgpu_load(vet_error *error) {
    const char *chosen = getenv("GPUVET_WGPU");
    const char *const files[] = {chosen && *chosen ? chosen : "libwgpu_native.so", NULL};
    uint32_t (*get_version)(void) = NULL;
    if (!vet_library_load(files, &(vet_symbol){"wgpuGetVersion", (void *)&get_version, true}, 1,
                          error))
        return false;
    if (!get_version)
        return vet_unavailable(error, "%s is not wgpu-native: it lacks wgpuGetVersion", files[0]);
    uint32_t packed = get_version();
    unsigned major = packed >> 24;
    VET_SET(vet_wgpu.version, "%u.%u.%u.%u", major, (uint8_t)(packed >> 16), (uint8_t)(packed >> 8),
            (uint8_t)packed);
    if (major != KNOWN_MAJOR)
        return vet_unavailable(error, "%s is wgpu-native %s, and gpuvet knows only version %d",
                               files[0], vet_wgpu.version, KNOWN_MAJOR);
    return vet_library_load(files, symbols, VET_COUNT(symbols), error);
}
