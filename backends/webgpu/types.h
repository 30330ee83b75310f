// The types and constants of wgpu-native 27 that gpuvet uses, under the library's own names. They
// are declared here so that the build needs no header of it; a test compares them with the real
// ones.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WEBGPU_HANDLE(name) typedef struct WGPU##name##Impl *WGPU##name
WEBGPU_HANDLE(Adapter);
WEBGPU_HANDLE(BindGroup);
WEBGPU_HANDLE(BindGroupLayout);
WEBGPU_HANDLE(Buffer);
WEBGPU_HANDLE(CommandBuffer);
WEBGPU_HANDLE(CommandEncoder);
WEBGPU_HANDLE(ComputePassEncoder);
WEBGPU_HANDLE(ComputePipeline);
WEBGPU_HANDLE(Device);
WEBGPU_HANDLE(Instance);
WEBGPU_HANDLE(PipelineLayout);
WEBGPU_HANDLE(QuerySet);
WEBGPU_HANDLE(Queue);
WEBGPU_HANDLE(Sampler);
WEBGPU_HANDLE(ShaderModule);
WEBGPU_HANDLE(Texture);
WEBGPU_HANDLE(TextureView);

// gpuvet passes NULL for these.
typedef struct WGPUCommandBufferDescriptor WGPUCommandBufferDescriptor;
typedef struct WGPUCommandEncoderDescriptor WGPUCommandEncoderDescriptor;
typedef struct WGPUInstanceEnumerateAdapterOptions WGPUInstanceEnumerateAdapterOptions;
typedef struct WGPUTextureViewDescriptor WGPUTextureViewDescriptor;

enum {
    WGPUSType_ShaderSourceSPIRV = 1,
    WGPUSType_ShaderSourceWGSL = 2,
    WGPUSType_NativeLimits = 0x30002,
    WGPUSType_PipelineLayoutExtras = 0x30003,
    WGPUSType_InstanceExtras = 0x30006,

    WGPUFeatureName_TimestampQuery = 3,
    WGPUFeatureName_ShaderF16 = 10,
    WGPUFeatureName_Float32Filterable = 13,
    WGPUNativeFeature_PushConstants = 0x30001,
    WGPUNativeFeature_TextureAdapterSpecificFormatFeatures = 0x30002,
    WGPUNativeFeature_MappablePrimaryBuffers = 0x3000e,
    WGPUNativeFeature_Subgroup = 0x30021,
    WGPUNativeFeature_SubgroupBarrier = 0x30023,

    WGPUInstanceBackend_Vulkan = 1,
    WGPUInstanceFlag_Debug = 1,
    WGPUInstanceFlag_Validation = 2,
    WGPUInstanceFlag_DiscardHalLabels = 4,
    WGPULogLevel_Error = 1,
    WGPULogLevel_Warn = 2,
    WGPUAdapterType_DiscreteGPU = 1,
    WGPUAdapterType_CPU = 3,
    WGPUCallbackMode_AllowSpontaneous = 3,
    WGPUMapAsyncStatus_Success = 1,
    WGPUQueryType_Timestamp = 2,
    WGPUShaderStage_Compute = 4,

    WGPUMapMode_Read = 1,
    WGPUMapMode_Write = 2,
    WGPUBufferUsage_MapRead = 1,
    WGPUBufferUsage_MapWrite = 2,
    WGPUBufferUsage_CopySrc = 4,
    WGPUBufferUsage_CopyDst = 8,
    WGPUBufferUsage_Uniform = 0x40,
    WGPUBufferUsage_Storage = 0x80,
    WGPUBufferUsage_Indirect = 0x100,
    WGPUBufferUsage_QueryResolve = 0x200,

    WGPUTextureUsage_CopySrc = 1,
    WGPUTextureUsage_CopyDst = 2,
    WGPUTextureUsage_TextureBinding = 4,
    WGPUTextureUsage_StorageBinding = 8,
    WGPUTextureFormat_R32Float = 12,
    WGPUTextureFormat_RGBA8Unorm = 18,
    WGPUTextureFormat_RGBA32Float = 35,
    WGPUTextureDimension_2D = 2,
    WGPUTextureViewDimension_2D = 2,
    WGPUTextureAspect_All = 1,
    WGPUAddressMode_ClampToEdge = 1,
    WGPUAddressMode_Repeat = 2,
    WGPUFilterMode_Nearest = 1,
    WGPUFilterMode_Linear = 2,

    WGPUBufferBindingType_Uniform = 2,
    WGPUBufferBindingType_Storage = 3,
    WGPUBufferBindingType_ReadOnlyStorage = 4,
    WGPUSamplerBindingType_Filtering = 2,
    WGPUSamplerBindingType_NonFiltering = 3,
    WGPUTextureSampleType_Float = 2,
    WGPUTextureSampleType_UnfilterableFloat = 3,
    WGPUStorageTextureAccess_WriteOnly = 2,
    WGPUStorageTextureAccess_ReadOnly = 3,
    WGPUStorageTextureAccess_ReadWrite = 4,
};

#define WGPU_COPY_STRIDE_UNDEFINED UINT32_MAX

typedef struct {
    const char *data;
    size_t length;
} WGPUStringView;

typedef struct {
    const void *next;
    uint32_t sType;
} WGPUChainedStruct;

typedef struct {
    uint64_t id;
} WGPUFuture;

typedef void (*WGPULogCallback)(uint32_t level, WGPUStringView message, void *user);

// The instance, its adapters and a device.

typedef struct {
    const void *nextInChain;
    uint64_t features[3];
} WGPUInstanceDescriptor;

typedef struct {
    WGPUChainedStruct chain;
    uint64_t backends, flags;
    uint32_t dx12ShaderCompiler, gles3MinorVersion, glFenceBehaviour;
    WGPUStringView dxcPath;
    uint32_t dxcMaxShaderModel, dx12PresentationSystem;
    const uint8_t *budgetForDeviceCreation, *budgetForDeviceLoss;
} WGPUInstanceExtras;

typedef struct {
    void *nextInChain;
    WGPUStringView vendor, architecture, device, description;
    uint32_t backendType, adapterType, vendorID, deviceID;
} WGPUAdapterInfo;

typedef struct {
    void *nextInChain;
    uint32_t maxTextureDimension1D, maxTextureDimension2D, maxTextureDimension3D;
    uint32_t maxTextureArrayLayers, maxBindGroups, maxBindGroupsPlusVertexBuffers;
    uint32_t maxBindingsPerBindGroup, maxDynamicUniformBuffersPerPipelineLayout;
    uint32_t maxDynamicStorageBuffersPerPipelineLayout, maxSampledTexturesPerShaderStage;
    uint32_t maxSamplersPerShaderStage, maxStorageBuffersPerShaderStage;
    uint32_t maxStorageTexturesPerShaderStage, maxUniformBuffersPerShaderStage;
    uint64_t maxUniformBufferBindingSize, maxStorageBufferBindingSize;
    uint32_t minUniformBufferOffsetAlignment, minStorageBufferOffsetAlignment, maxVertexBuffers;
    uint64_t maxBufferSize;
    uint32_t maxVertexAttributes, maxVertexBufferArrayStride, maxInterStageShaderVariables;
    uint32_t maxColorAttachments, maxColorAttachmentBytesPerSample;
    uint32_t maxComputeWorkgroupStorageSize, maxComputeInvocationsPerWorkgroup;
    uint32_t maxComputeWorkgroupSizeX, maxComputeWorkgroupSizeY, maxComputeWorkgroupSizeZ;
    uint32_t maxComputeWorkgroupsPerDimension;
} WGPULimits;

typedef struct {
    WGPUChainedStruct chain;
    uint32_t maxPushConstantSize, maxNonSamplerBindings;
} WGPUNativeLimits;

typedef struct {
    const void *nextInChain;
    uint32_t mode;
    void (*callback)(const WGPUDevice *, uint32_t reason, WGPUStringView, void *, void *);
    void *userdata1, *userdata2;
} WGPUDeviceLostCallbackInfo;

typedef struct {
    const void *nextInChain;
    void (*callback)(const WGPUDevice *, uint32_t type, WGPUStringView, void *, void *);
    void *userdata1, *userdata2;
} WGPUUncapturedErrorCallbackInfo;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    size_t requiredFeatureCount;
    const uint32_t *requiredFeatures;
    const WGPULimits *requiredLimits;
    uint64_t defaultQueue[3];
    WGPUDeviceLostCallbackInfo deviceLostCallbackInfo;
    WGPUUncapturedErrorCallbackInfo uncapturedErrorCallbackInfo;
} WGPUDeviceDescriptor;

typedef struct {
    const void *nextInChain;
    uint32_t mode;
    void (*callback)(uint32_t status, WGPUDevice, WGPUStringView, void *, void *);
    void *userdata1, *userdata2;
} WGPURequestDeviceCallbackInfo;

// Buffers, textures and samplers.

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    uint64_t usage, size;
    uint32_t mappedAtCreation;
} WGPUBufferDescriptor;

typedef struct {
    const void *nextInChain;
    uint32_t mode;
    void (*callback)(uint32_t status, WGPUStringView, void *, void *);
    void *userdata1, *userdata2;
} WGPUBufferMapCallbackInfo;

typedef struct {
    uint32_t width, height, depthOrArrayLayers;
} WGPUExtent3D;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    uint64_t usage;
    uint32_t dimension;
    WGPUExtent3D size;
    uint32_t format, mipLevelCount, sampleCount;
    size_t viewFormatCount;
    const uint32_t *viewFormats;
} WGPUTextureDescriptor;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    uint32_t addressModeU, addressModeV, addressModeW, magFilter, minFilter, mipmapFilter;
    float lodMinClamp, lodMaxClamp;
    uint32_t compare;
    uint16_t maxAnisotropy;
} WGPUSamplerDescriptor;

typedef struct {
    uint64_t offset;
    uint32_t bytesPerRow, rowsPerImage;
} WGPUTexelCopyBufferLayout;

typedef struct {
    WGPUTexelCopyBufferLayout layout;
    WGPUBuffer buffer;
} WGPUTexelCopyBufferInfo;

typedef struct {
    uint32_t x, y, z;
} WGPUOrigin3D;

typedef struct {
    WGPUTexture texture;
    uint32_t mipLevel;
    WGPUOrigin3D origin;
    uint32_t aspect;
} WGPUTexelCopyTextureInfo;

// Shaders and pipelines.

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
} WGPUShaderModuleDescriptor;

typedef struct {
    WGPUChainedStruct chain;
    uint32_t codeSize;
    const uint32_t *code;
} WGPUShaderSourceSPIRV;

typedef struct {
    WGPUChainedStruct chain;
    WGPUStringView code;
} WGPUShaderSourceWGSL;

typedef struct {
    const void *nextInChain;
    uint32_t type, hasDynamicOffset;
    uint64_t minBindingSize;
} WGPUBufferBindingLayout;

typedef struct {
    const void *nextInChain;
    uint32_t type;
} WGPUSamplerBindingLayout;

typedef struct {
    const void *nextInChain;
    uint32_t sampleType, viewDimension, multisampled;
} WGPUTextureBindingLayout;

typedef struct {
    const void *nextInChain;
    uint32_t access, format, viewDimension;
} WGPUStorageTextureBindingLayout;

typedef struct {
    const void *nextInChain;
    uint32_t binding;
    uint64_t visibility;
    WGPUBufferBindingLayout buffer;
    WGPUSamplerBindingLayout sampler;
    WGPUTextureBindingLayout texture;
    WGPUStorageTextureBindingLayout storageTexture;
} WGPUBindGroupLayoutEntry;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    size_t entryCount;
    const WGPUBindGroupLayoutEntry *entries;
} WGPUBindGroupLayoutDescriptor;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    size_t bindGroupLayoutCount;
    const WGPUBindGroupLayout *bindGroupLayouts;
} WGPUPipelineLayoutDescriptor;

typedef struct {
    uint64_t stages;
    uint32_t start, end;
} WGPUPushConstantRange;

typedef struct {
    WGPUChainedStruct chain;
    size_t pushConstantRangeCount;
    const WGPUPushConstantRange *pushConstantRanges;
} WGPUPipelineLayoutExtras;

typedef struct {
    const void *nextInChain;
    WGPUStringView key;
    double value;
} WGPUConstantEntry;

typedef struct {
    const void *nextInChain;
    WGPUShaderModule module;
    WGPUStringView entryPoint;
    size_t constantCount;
    const WGPUConstantEntry *constants;
} WGPUProgrammableStageDescriptor;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    WGPUPipelineLayout layout;
    WGPUProgrammableStageDescriptor compute;
} WGPUComputePipelineDescriptor;

// Commands.

typedef struct {
    const void *nextInChain;
    uint32_t binding;
    WGPUBuffer buffer;
    uint64_t offset, size;
    WGPUSampler sampler;
    WGPUTextureView textureView;
} WGPUBindGroupEntry;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    WGPUBindGroupLayout layout;
    size_t entryCount;
    const WGPUBindGroupEntry *entries;
} WGPUBindGroupDescriptor;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    uint32_t type, count;
} WGPUQuerySetDescriptor;

#define WGPU_QUERY_SET_INDEX_UNDEFINED UINT32_MAX

typedef struct {
    WGPUQuerySet querySet;
    uint32_t beginningOfPassWriteIndex, endOfPassWriteIndex;
} WGPUComputePassTimestampWrites;

typedef struct {
    const void *nextInChain;
    WGPUStringView label;
    const WGPUComputePassTimestampWrites *timestampWrites;
} WGPUComputePassDescriptor;
