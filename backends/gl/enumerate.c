// Describes each EGL device by opening a context on it.
#include "api.h"

#include "base/text.h"

#include <sys/stat.h>

// Queries of extensions, which older headers lack.
enum { DRM_RENDER_NODE_FILE_EXT = 0x3377, DEVICE_UUID_EXT = 0x9597, DEDICATED_VIDMEM_NVX = 0x9047 };
enum { SUBGROUP_SUPPORTED_STAGES_KHR = 0x9533, SUBGROUP_SUPPORTED_FEATURES_KHR = 0x9534 };

static const char *device_string(EGLDeviceEXT device, EGLint what) {
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *text = query && device != EGL_NO_DEVICE_EXT ? query(device, what) : NULL;
    return text ? text : "";
}

static const char *gl_string(GLenum what) {
    const char *text = (const char *)glGetString(what);
    return text ? text : "";
}

static void set_address(vet_target *target, EGLDeviceEXT device) {
    const char *extensions = device_string(device, EGL_EXTENSIONS);
    struct stat node;
    if ((vet_has_word(extensions, "EGL_EXT_device_drm_render_node") &&
         stat(device_string(device, DRM_RENDER_NODE_FILE_EXT), &node) == 0) ||
        (vet_has_word(extensions, "EGL_EXT_device_drm") &&
         stat(device_string(device, EGL_DRM_DEVICE_FILE_EXT), &node) == 0))
        vet_target_set_drm_node(target, node.st_rdev);
    if (epoxy_has_gl_extension("GL_EXT_memory_object")) {
        unsigned char uuid[16] = {0};
        glGetUnsignedBytei_vEXT(DEVICE_UUID_EXT, 0, uuid);
        vet_target_set_uuid(target, uuid);
    }
    if (epoxy_has_gl_extension("GL_NVX_gpu_memory_info"))
        target->memory_bytes = 1024 * (uint64_t)vet_gl_integer(DEDICATED_VIDMEM_NVX);
}

// OpenGL does not say so. A GPU that is not on PCI is part of the processor's chip, and so is
// Intel's at its fixed address.
static bool is_integrated(const vet_target *target, EGLDeviceEXT device) {
    if (device == EGL_NO_DEVICE_EXT)
        return target->memory_bytes == 0;
    bool intel = strstr(gl_string(GL_VENDOR), "Intel");
    return *target->platform || (intel && vet_same(target->pci, "0000:00:02.0"));
}

// GL_VERSION reads "4.5 (Core Profile) Mesa 22.3.6" or "OpenGL ES 3.2 NVIDIA 580.65".
static void set_driver(vet_target *target, const vet_context *context, bool named_by_model) {
    const char *version = gl_string(GL_VERSION);
    version += strcspn(version, "0123456789");
    VET_SET(target->api_version, "%.*s", (int)strcspn(version, " "), version);
    version += strcspn(version, " ");
    if (vet_starts_with(version, " (") && strchr(version, ')'))
        version = strchr(version, ')') + 1;
    version += strspn(version, " ");

    const char *name = named_by_model ? target->model : gl_string(GL_VENDOR);
    if (!named_by_model && epoxy_has_egl_extension(context->display, "EGL_MESA_query_driver")) {
        const char *(*query)(EGLDisplay) =
            (const char *(*)(EGLDisplay))eglGetProcAddress("eglGetDisplayDriverName");
        const char *module = query ? query(context->display) : NULL;
        name = module ? module : name;
    }
    VET_SET(target->driver_name, "%.*s", (int)strcspn(name, " "), name);
    vet_target_set_driver(target, name);
    if (vet_starts_with(version, target->driver_name))
        version += strlen(target->driver_name);
    VET_SET(target->driver_version, "%s", version + strspn(version, " "));
}

// What a shader may declare, and what the context can bind.
static uint64_t lesser(GLenum declared, GLenum bound) {
    return (uint64_t)VET_MIN(vet_gl_integer(declared), vet_gl_integer(bound));
}

static void set_compute_limits(vet_limits *limits) {
    GLint64 block_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &block_bytes);
    limits->buffer_bytes = block_bytes < 0 ? (uint32_t)block_bytes : (uint64_t)block_bytes;
    limits->alignment_bytes = (uint64_t)vet_gl_integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    limits->bindings =
        lesser(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    limits->shared_bytes = (uint64_t)vet_gl_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
    limits->group_invocations = (uint64_t)vet_gl_integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
    limits->images = lesser(GL_MAX_COMPUTE_IMAGE_UNIFORMS, GL_MAX_IMAGE_UNITS);
    for (GLuint axis = 0; axis < 3; axis++) {
        GLint size = 0;
        GLint count = 0;
        glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_SIZE, axis, &size);
        glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &count);
        limits->group_size[axis] = (uint32_t)size;
        limits->group_count[axis] = (uint32_t)count;
    }
}

static bool has_subgroups(void) {
    enum { NEEDED = 0x1f }; // basic, vote, arithmetic, ballot and shuffle
    return epoxy_has_gl_extension("GL_KHR_shader_subgroup") &&
           (vet_gl_integer(SUBGROUP_SUPPORTED_STAGES_KHR) & GL_COMPUTE_SHADER_BIT) &&
           (vet_gl_integer(SUBGROUP_SUPPORTED_FEATURES_KHR) & NEEDED) == NEEDED;
}

// False for a software renderer that Mesa puts in place of a card that it cannot drive. The same
// renderer is listed as a device of its own. That "software" device also stands for the drivers
// that reach a GPU through another API, as d3d12 and zink do.
static bool describe(vet_target *target, const vet_context *context, EGLDeviceEXT device) {
    VET_SET(target->model, "%s", gl_string(GL_RENDERER));
    bool nodeless = vet_has_word(device_string(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
    bool software = vet_software_renderer(target->model);
    if (software && !nodeless && device != EGL_NO_DEVICE_EXT)
        return false;
    vet_caps *caps = &target->caps;
    caps->gpu = !software;
    caps->can = (context->fragment ? 0 : VET_CAN_GROUPS) | (context->timer ? VET_CAN_TIME : 0) |
                (!context->es && epoxy_gl_version() >= 40 ? VET_CAN_F64 : 0);
    if (context->fragment) {
        caps->limits.texture_size = (uint64_t)context->texture_size;
        caps->limits.bindings = (uint64_t)vet_gl_integer(GL_MAX_TEXTURE_IMAGE_UNITS);
        caps->limits.outputs = lesser(GL_MAX_DRAW_BUFFERS, GL_MAX_COLOR_ATTACHMENTS);
    } else {
        set_compute_limits(&caps->limits);
        caps->can |= context->es ? 0 : VET_CAN_GLSL;
        if (context->es || epoxy_has_gl_extension("GL_ARB_ES3_1_compatibility"))
            caps->can |= VET_CAN_GLSL_ES;
        caps->can |= has_subgroups() ? VET_CAN_SUBGROUPS : 0;
        if (epoxy_has_gl_extension("GL_AMD_gpu_shader_half_float") ||
            epoxy_has_gl_extension("GL_NV_gpu_shader5"))
            caps->can |= VET_CAN_F16;
        caps->can |= VET_CAN_FENCES | VET_CAN_DEVICE_FENCES;
        if (!context->es && epoxy_has_gl_extension("GL_NV_shader_atomic_int64"))
            caps->can |= VET_CAN_I64_ATOMICS;
        if (!context->es && epoxy_has_gl_extension("GL_NV_shader_atomic_float"))
            caps->can |= VET_CAN_F32_ATOMICS;
    }
    if (!context->es && epoxy_has_gl_extension("GL_ARB_gpu_shader_int64"))
        caps->can |= VET_CAN_I64;
    if (context->renders_floats) {
        bool filters = !context->es || epoxy_has_gl_extension("GL_OES_texture_float_linear");
        caps->can |= VET_CAN_IMAGES | (filters ? VET_CAN_FILTER_F32 : 0);
        caps->limits.image_size = (uint64_t)context->texture_size;
    }
    set_driver(target, context, software || nodeless);
    if (caps->gpu) {
        set_address(target, device);
        target->integrated = is_integrated(target, device);
    }
    return true;
}

void vet_gl_enumerate(const vet_backend *self, vet_targets *targets, vet_error *why_none) {
    EGLDeviceEXT devices[GL_MAX_DEVICES];
    unsigned count = vet_gl_list_devices(devices, why_none);
    if (count > 0)
        vet_unavailable(why_none, "no driver can use its device");
    for (unsigned i = 0; i < count; i++) {
        vet_context *context = vet_gl_open(self, &(vet_context_desc){.index = i}, why_none);
        vet_target target = {.index = i};
        if (context && describe(&target, context, devices[i]))
            VET_APPEND(*targets, target);
        vet_gl_close(context);
    }
}
