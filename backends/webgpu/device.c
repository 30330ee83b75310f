// The instance, a device with all that its adapter offers, and the library's errors.
#include "api.h"

#include "debug.h"

// What the validation layer finds there is wgpu's use of Vulkan, and not gpuvet's of WebGPU.
static void pass_on(uint32_t level, WGPUStringView message, void *user) {
    vet_debug_report(false, "wgpu: %.*s", WEBGPU_TEXT(message));
}

// Only Vulkan's adapters are listed, since OpenGL's are the same cards again.
bool vet_webgpu_instance_open(webgpu_instance *instance, bool debug, vet_error *error) {
    *instance = (webgpu_instance){0};
    if (!vet_webgpu_load(error))
        return false;
    if (debug) {
        vet_wgpu.wgpuSetLogCallback(pass_on, NULL);
        vet_wgpu.wgpuSetLogLevel(WGPULogLevel_Error);
    }
    WGPUInstanceExtras extras = {
        .chain.sType = WGPUSType_InstanceExtras,
        .backends = WGPUInstanceBackend_Vulkan,
        .flags = debug ? WGPUInstanceFlag_Validation : WGPUInstanceFlag_DiscardHalLabels,
    };
    instance->handle = vet_wgpu.wgpuCreateInstance(&(WGPUInstanceDescriptor){&extras});
    if (!instance->handle)
        return vet_unavailable(error, "wgpuCreateInstance failed");
    size_t count = vet_wgpu.wgpuInstanceEnumerateAdapters(instance->handle, NULL, NULL);
    instance->adapters.items = vet_alloc(count + 1, sizeof(WGPUAdapter));
    instance->adapters.count =
        vet_wgpu.wgpuInstanceEnumerateAdapters(instance->handle, NULL, instance->adapters.items);
    return true;
}

void vet_webgpu_instance_close(webgpu_instance *instance) {
    VET_EACH (adapter, instance->adapters)
        WEBGPU_DROP(Adapter, *adapter);
    free(instance->adapters.items);
    WEBGPU_DROP(Instance, instance->handle);
}

static void keep_error(const WGPUDevice *device, uint32_t kind, WGPUStringView message, void *user,
                       void *unused) {
    vet_context *context = user;
    if (!context->reported)
        context->reported = vet_format("%.*s", WEBGPU_TEXT(message));
}

static void keep_loss(const WGPUDevice *device, uint32_t reason, WGPUStringView message, void *user,
                      void *unused) {
    vet_context *context = user;
    context->lost = true;
    keep_error(device, reason, message, user, unused);
}

bool vet_webgpu_is_lost(const vet_context *context) {
    return context->lost;
}

// The library's reports open with "Validation Error", "Caused by:" and the call, on lines of their
// own, and the cause follows.
bool vet_webgpu_ok(vet_context *context, vet_error *error) {
    if (!context->reported)
        return true;
    vet_scoped char *report = context->reported;
    context->reported = NULL;
    // The library does not always call back for a loss.
    context->lost |= strstr(report, "device is lost") != NULL;
    char *call = strstr(report, "In wgpu");
    if (!call)
        return vet_fail(error, "%s", vet_trim(report));
    char *cause = call + strlen("In ");
    call = strsep(&cause, "\n");
    return vet_fail(error, "%s: %s", call, cause ? vet_trim(cause) : "it failed");
}

static void take_device(uint32_t status, WGPUDevice device, WGPUStringView message, void *user,
                        void *unused) {
    vet_context *context = user;
    context->device = device;
    if (!device)
        keep_error(NULL, status, message, context, NULL);
}

static bool create_device(vet_context *context, WGPUAdapter adapter, vet_error *error) {
    static const uint32_t wanted[] = {
        WGPUFeatureName_TimestampQuery,
        WGPUFeatureName_ShaderF16,
        WGPUFeatureName_Float32Filterable,
        WGPUNativeFeature_PushConstants,
        WGPUNativeFeature_TextureAdapterSpecificFormatFeatures,
        WGPUNativeFeature_MappablePrimaryBuffers,
        WGPUNativeFeature_Subgroup,
        WGPUNativeFeature_SubgroupBarrier,
    };
    uint32_t features[VET_COUNT(wanted)];
    size_t count = 0;
    for (size_t i = 0; i < VET_COUNT(wanted); i++)
        if (vet_wgpu.wgpuAdapterHasFeature(adapter, wanted[i]))
            features[count++] = wanted[i];
    context->native_limits.chain.sType = WGPUSType_NativeLimits;
    context->limits.nextInChain = &context->native_limits;
    vet_wgpu.wgpuAdapterGetLimits(adapter, &context->limits);
    WGPUDeviceDescriptor descriptor = {
        .requiredFeatureCount = count,
        .requiredFeatures = features,
        .requiredLimits = &context->limits,
        .deviceLostCallbackInfo = {NULL, WGPUCallbackMode_AllowSpontaneous, keep_loss, context},
        .uncapturedErrorCallbackInfo = {NULL, keep_error, context},
    };
    // The library calls back before it returns.
    vet_wgpu.wgpuAdapterRequestDevice(
        adapter, &descriptor,
        (WGPURequestDeviceCallbackInfo){NULL, WGPUCallbackMode_AllowSpontaneous, take_device,
                                        context});
    if (!context->device)
        return vet_fail(error, "wgpuAdapterRequestDevice: %s",
                        context->reported ? context->reported : "it gave no device");
    context->queue = vet_wgpu.wgpuDeviceGetQueue(context->device);
    return true;
}

static void create_samplers(vet_context *context) {
    for (unsigned i = 0; i < VET_SAMPLERS; i++) {
        vet_sampler sampler = vet_sampler_of(i);
        uint32_t filter =
            sampler.filter == VET_LINEAR ? WGPUFilterMode_Linear : WGPUFilterMode_Nearest;
        uint32_t edge =
            sampler.edge == VET_REPEAT ? WGPUAddressMode_Repeat : WGPUAddressMode_ClampToEdge;
        WGPUSamplerDescriptor descriptor = {
            .addressModeU = edge,
            .addressModeV = edge,
            .magFilter = filter,
            .minFilter = filter,
            .maxAnisotropy = 1,
        };
        context->samplers[i] = vet_wgpu.wgpuDeviceCreateSampler(context->device, &descriptor);
    }
}

static bool create_timer(vet_context *context, vet_error *error) {
    WGPUQuerySetDescriptor descriptor = {.type = WGPUQueryType_Timestamp, .count = 2};
    context->timestamps = vet_wgpu.wgpuDeviceCreateQuerySet(context->device, &descriptor);
    vet_memory_desc desc = {VET_PINNED, descriptor.count * sizeof(uint64_t)};
    context->ticks = vet_webgpu_memory_create(context, &desc, error);
    return context->ticks;
}

static bool open_adapter(vet_context *context, unsigned index, vet_error *error) {
    if (index >= context->instance.adapters.count)
        return vet_fail(error, "WebGPU's adapter %u is no longer there", index);
    WGPUAdapter adapter = context->instance.adapters.items[index];
    if (!create_device(context, adapter, error))
        return false;
    create_samplers(context);
    if (vet_wgpu.wgpuAdapterHasFeature(adapter, WGPUFeatureName_TimestampQuery))
        return create_timer(context, error);
    return vet_webgpu_ok(context, error);
}

vet_context *vet_webgpu_open(const vet_backend *self, const vet_context_desc *desc,
                             vet_error *error) {
    vet_context *context = vet_alloc(1, sizeof *context);
    if (vet_webgpu_instance_open(&context->instance, desc->debug, error) &&
        open_adapter(context, desc->index, error))
        return context;
    vet_webgpu_close(context);
    return NULL;
}

void vet_webgpu_close(vet_context *context) {
    if (!context)
        return;
    vet_webgpu_program_destroy(context, context->byte_copy);
    vet_webgpu_memory_destroy(context, context->ticks);
    WEBGPU_DROP(QuerySet, context->timestamps);
    for (unsigned i = 0; i < VET_SAMPLERS; i++)
        WEBGPU_DROP(Sampler, context->samplers[i]);
    WEBGPU_DROP(Queue, context->queue);
    WEBGPU_DROP(Device, context->device);
    vet_webgpu_instance_close(&context->instance);
    free(context->reported);
    free(context);
}
