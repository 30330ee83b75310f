// Puts what drivers say of a device into the forms by which targets are matched.
#include "backend.h"

#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/sysmacros.h>

void vet_target_set_driver(vet_target *target, const char *name) {
    size_t length = 0;
    for (; length + 1 < sizeof target->driver && isalnum((unsigned char)name[length]); length++)
        target->driver[length] = (char)tolower((unsigned char)name[length]);
    target->driver[length] = '\0';
    if (length == 0)
        VET_SET(target->driver, "unnamed");
}

void vet_target_set_pci(vet_target *target, unsigned domain, unsigned bus, unsigned device,
                        unsigned function) {
    VET_SET(target->pci, "%04x:%02x:%02x.%x", domain, bus, device, function);
}

void vet_target_set_uuid(vet_target *target, const unsigned char uuid[16]) {
    static const unsigned char unset[16];
    if (memcmp(uuid, unset, sizeof unset) == 0)
        return;
    char *at = target->uuid;
    for (int i = 0; i < 16; i++) {
        bool dash = i == 4 || i == 6 || i == 8 || i == 10;
        vet_format_into(at, 4, "%s%02x", dash ? "-" : "", uuid[i]);
        at += 2 + dash;
    }
}

void vet_target_set_drm_node(vet_target *target, dev_t node) {
    char link[64];
    char path[PATH_MAX];
    VET_SET(link, "/sys/dev/char/%u:%u/device", major(node), minor(node));
    if (!realpath(link, path))
        return;
    const char *name = strrchr(path, '/') + 1;
    if (fnmatch("????*:??:??.?", name, 0) == 0)
        VET_SET(target->pci, "%s", name);
    else
        VET_SET(target->platform, "%s", name);
}

// It may lie under another driver, as in "zink Vulkan 1.3(llvmpipe (LLVM 19.1.7, 256 bits))".
const char *vet_software_renderer(const char *renderer) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader",
                                        "Microsoft Basic Render Driver"};
    for (size_t i = 0; i < VET_COUNT(names); i++)
        if (strstr(renderer, names[i]))
            return names[i];
    return NULL;
}
