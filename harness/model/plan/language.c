// The table of languages, and the reading of a shader's `#version`.
#include "model/plan/language.h"

#include "base/files.h"
#include "base/text.h"
#include "base/tokens.h"

static const struct {
    const char *extension;
    unsigned capabilities; // a target needs any one of them
    const char *skip_reason;
} languages[] = {
    [VET_NATIVE_CPP] = {NULL, VET_CAN_CPP, "needs native C++ (capability cpp)"},
    [VET_NATIVE_OPENCL] = {".cl", VET_CAN_OPENCL_C,
                           "the kernel is OpenCL C, which only opencl runs (capability opencl-c)"},
    [VET_NATIVE_CUDA] = {".cu", VET_CAN_CUDA_CPP,
                         "the kernel is CUDA C++, which only cuda runs (capability cuda-cpp)"},
    [VET_NATIVE_HIP] = {".hip", VET_CAN_HIP_CPP,
                        "the kernel is HIP C++, which only hip runs (capability hip-cpp)"},
    [VET_NATIVE_GLSL] = {".comp", VET_CAN_GLSL | VET_CAN_GLSL_ES,
                         "the kernel is a GLSL compute shader, which only vulkan, gl and gles run "
                         "(capability glsl or glsl-es)"},
    [VET_NATIVE_SPIRV] = {".spv", VET_CAN_SPIRV,
                          "the kernel is SPIR-V, which only vulkan runs (capability spirv)"},
    [VET_NATIVE_OPENCL_SPIRV] =
        {NULL, VET_CAN_OPENCL_SPIRV,
         "the kernel is SPIR-V for OpenCL, which only some of opencl's drivers "
         "take (capability opencl-spirv)"},
    [VET_NATIVE_WGSL] = {".wgsl", VET_CAN_WGSL,
                         "the kernel is WGSL, which only webgpu runs (capability wgsl)"},
};

vet_language vet_language_of_file(const char *path) {
    for (vet_language known = 0; known < VET_COUNT(languages); known++)
        if (languages[known].extension && vet_path_has_extension(path, languages[known].extension))
            return known;
    return VET_PORTABLE;
}

const char *vet_language_extensions(void) {
    static char listed[128];
    vet_scoped vet_text text = {0};
    for (vet_language known = 0; known < VET_COUNT(languages); known++)
        if (languages[known].extension)
            vet_text_add_item(&text, ", ", "%s", languages[known].extension);
    const char *last = strrchr(text.data, ',');
    VET_SET(listed, "%.*s or%s", (int)(last - text.data), text.data, last + 1);
    return listed;
}

// Capabilities come first in a module.
bool vet_spirv_is_for_opencl(const void *module, size_t bytes) {
    enum { HEADER_BYTES = 20, OP_CAPABILITY = 2 << 16 | 17, KERNEL = 6 };
    uint32_t words[2];
    for (size_t at = HEADER_BYTES; at + sizeof words <= bytes; at += sizeof words) {
        memcpy(words, (const char *)module + at, sizeof words);
        if (words[0] != OP_CAPABILITY)
            break;
        if (words[1] == KERNEL)
            return true;
    }
    return false;
}

vet_glsl_version vet_glsl_version_of(const char *text) {
    vet_scoped vet_tokens tokens = vet_tokens_of(text, true);
    vet_glsl_version version = {0};
    if (vet_token_is(&tokens, 0, "#") && vet_token_is(&tokens, 1, "version") && tokens.count > 2)
        version = (vet_glsl_version){(int)strtol(tokens.items[2].at, NULL, 10),
                                     vet_token_is(&tokens, 3, "es")};
    return version;
}

bool vet_language_fits(vet_language language, const vet_caps *caps, vet_error *error) {
    return language == VET_PORTABLE || (caps->can & languages[language].capabilities) ||
           vet_unavailable(error, "%s", languages[language].skip_reason);
}
