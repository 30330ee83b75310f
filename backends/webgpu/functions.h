// The functions of wgpu-native that gpuvet calls, as X(result, name, parameters).
#pragma once

#define WEBGPU_RELEASE(X, type) X(void, wgpu##type##Release, (WGPU##type))

#define WEBGPU_FUNCTIONS(X)                                                                        \
    X(void, wgpuSetLogCallback, (WGPULogCallback, void *))                                         \
    X(void, wgpuSetLogLevel, (uint32_t))                                                           \
    X(WGPUInstance, wgpuCreateInstance, (const WGPUInstanceDescriptor *))                          \
    X(size_t, wgpuInstanceEnumerateAdapters,                                                       \
      (WGPUInstance, const WGPUInstanceEnumerateAdapterOptions *, WGPUAdapter *))                  \
    X(uint32_t, wgpuAdapterGetInfo, (WGPUAdapter, WGPUAdapterInfo *))                              \
    X(void, wgpuAdapterInfoFreeMembers, (WGPUAdapterInfo))                                         \
    X(uint32_t, wgpuAdapterGetLimits, (WGPUAdapter, WGPULimits *))                                 \
    X(uint32_t, wgpuAdapterHasFeature, (WGPUAdapter, uint32_t))                                    \
    X(WGPUFuture, wgpuAdapterRequestDevice,                                                        \
      (WGPUAdapter, const WGPUDeviceDescriptor *, WGPURequestDeviceCallbackInfo))                  \
    X(WGPUQueue, wgpuDeviceGetQueue, (WGPUDevice))                                                 \
    X(uint32_t, wgpuDevicePoll, (WGPUDevice, uint32_t, const uint64_t *))                          \
    X(float, wgpuQueueGetTimestampPeriod, (WGPUQueue))                                             \
    X(void, wgpuQueueSubmit, (WGPUQueue, size_t, const WGPUCommandBuffer *))                       \
    X(void, wgpuQueueWriteBuffer, (WGPUQueue, WGPUBuffer, uint64_t, const void *, size_t))         \
    X(WGPUBuffer, wgpuDeviceCreateBuffer, (WGPUDevice, const WGPUBufferDescriptor *))              \
    X(WGPUFuture, wgpuBufferMapAsync,                                                              \
      (WGPUBuffer, uint64_t, size_t, size_t, WGPUBufferMapCallbackInfo))                           \
    X(void *, wgpuBufferGetMappedRange, (WGPUBuffer, size_t, size_t))                              \
    X(void, wgpuBufferUnmap, (WGPUBuffer))                                                         \
    X(WGPUTexture, wgpuDeviceCreateTexture, (WGPUDevice, const WGPUTextureDescriptor *))           \
    X(WGPUTextureView, wgpuTextureCreateView, (WGPUTexture, const WGPUTextureViewDescriptor *))    \
    X(WGPUSampler, wgpuDeviceCreateSampler, (WGPUDevice, const WGPUSamplerDescriptor *))           \
    X(WGPUQuerySet, wgpuDeviceCreateQuerySet, (WGPUDevice, const WGPUQuerySetDescriptor *))        \
    X(WGPUShaderModule, wgpuDeviceCreateShaderModule,                                              \
      (WGPUDevice, const WGPUShaderModuleDescriptor *))                                            \
    X(WGPUBindGroupLayout, wgpuDeviceCreateBindGroupLayout,                                        \
      (WGPUDevice, const WGPUBindGroupLayoutDescriptor *))                                         \
    X(WGPUPipelineLayout, wgpuDeviceCreatePipelineLayout,                                          \
      (WGPUDevice, const WGPUPipelineLayoutDescriptor *))                                          \
    X(WGPUComputePipeline, wgpuDeviceCreateComputePipeline,                                        \
      (WGPUDevice, const WGPUComputePipelineDescriptor *))                                         \
    X(WGPUBindGroup, wgpuDeviceCreateBindGroup, (WGPUDevice, const WGPUBindGroupDescriptor *))     \
    X(WGPUCommandEncoder, wgpuDeviceCreateCommandEncoder,                                          \
      (WGPUDevice, const WGPUCommandEncoderDescriptor *))                                          \
    X(void, wgpuCommandEncoderCopyBufferToBuffer,                                                  \
      (WGPUCommandEncoder, WGPUBuffer, uint64_t, WGPUBuffer, uint64_t, uint64_t))                  \
    X(void, wgpuCommandEncoderCopyBufferToTexture,                                                 \
      (WGPUCommandEncoder, const WGPUTexelCopyBufferInfo *, const WGPUTexelCopyTextureInfo *,      \
       const WGPUExtent3D *))                                                                      \
    X(void, wgpuCommandEncoderCopyTextureToBuffer,                                                 \
      (WGPUCommandEncoder, const WGPUTexelCopyTextureInfo *, const WGPUTexelCopyBufferInfo *,      \
       const WGPUExtent3D *))                                                                      \
    X(void, wgpuCommandEncoderCopyTextureToTexture,                                                \
      (WGPUCommandEncoder, const WGPUTexelCopyTextureInfo *, const WGPUTexelCopyTextureInfo *,     \
       const WGPUExtent3D *))                                                                      \
    X(void, wgpuCommandEncoderResolveQuerySet,                                                     \
      (WGPUCommandEncoder, WGPUQuerySet, uint32_t, uint32_t, WGPUBuffer, uint64_t))                \
    X(WGPUComputePassEncoder, wgpuCommandEncoderBeginComputePass,                                  \
      (WGPUCommandEncoder, const WGPUComputePassDescriptor *))                                     \
    X(WGPUCommandBuffer, wgpuCommandEncoderFinish,                                                 \
      (WGPUCommandEncoder, const WGPUCommandBufferDescriptor *))                                   \
    X(void, wgpuComputePassEncoderSetPipeline, (WGPUComputePassEncoder, WGPUComputePipeline))      \
    X(void, wgpuComputePassEncoderSetBindGroup,                                                    \
      (WGPUComputePassEncoder, uint32_t, WGPUBindGroup, size_t, const uint32_t *))                 \
    X(void, wgpuComputePassEncoderSetPushConstants,                                                \
      (WGPUComputePassEncoder, uint32_t, uint32_t, const void *))                                  \
    X(void, wgpuComputePassEncoderDispatchWorkgroups,                                              \
      (WGPUComputePassEncoder, uint32_t, uint32_t, uint32_t))                                      \
    X(void, wgpuComputePassEncoderDispatchWorkgroupsIndirect,                                      \
      (WGPUComputePassEncoder, WGPUBuffer, uint64_t))                                              \
    X(void, wgpuComputePassEncoderEnd, (WGPUComputePassEncoder))                                   \
    WEBGPU_RELEASE(X, Adapter)                                                                     \
    WEBGPU_RELEASE(X, BindGroup)                                                                   \
    WEBGPU_RELEASE(X, BindGroupLayout)                                                             \
    WEBGPU_RELEASE(X, Buffer)                                                                      \
    WEBGPU_RELEASE(X, CommandBuffer)                                                               \
    WEBGPU_RELEASE(X, CommandEncoder)                                                              \
    WEBGPU_RELEASE(X, ComputePassEncoder)                                                          \
    WEBGPU_RELEASE(X, ComputePipeline)                                                             \
    WEBGPU_RELEASE(X, Device)                                                                      \
    WEBGPU_RELEASE(X, Instance)                                                                    \
    WEBGPU_RELEASE(X, PipelineLayout)                                                              \
    WEBGPU_RELEASE(X, QuerySet)                                                                    \
    WEBGPU_RELEASE(X, Queue)                                                                       \
    WEBGPU_RELEASE(X, Sampler)                                                                     \
    WEBGPU_RELEASE(X, ShaderModule)                                                                \
    WEBGPU_RELEASE(X, Texture)                                                                     \
    WEBGPU_RELEASE(X, TextureView)
