// Checks what the hip backend declares against AMD's headers: each call's parameters, and each
// constant and layout. It passes if it compiles.
#define __HIP_PLATFORM_AMD__
#include <atomic>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <type_traits>

// From HIP 6 on these two names are macros for a newer layout, and the symbol keeps the old one.
#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_deprecated.h>
#undef hipGetDeviceProperties
#undef hipDeviceProp_t
typedef hipDeviceProp_tR0000 hipDeviceProp_t;
hipError_t hipGetDeviceProperties(hipDeviceProp_t *, int);
#endif

// gpuvet's headers are C.
#define _Alignas alignas
using std::atomic_load_explicit, std::atomic_size_t, std::memory_order_relaxed;
#include "cuda/image.h"
#include "hip/api.h"

// Integers, enumerations and pointers of one size are passed alike. What a pointer points to must
// have one size too, if both sides say that it is a number or an address.
template <class T> constexpr bool is_word = std::is_scalar_v<T> && !std::is_floating_point_v<T>;
template <class A, class B> constexpr bool alike() {
    using ToA = std::remove_cv_t<std::remove_pointer_t<A>>;
    using ToB = std::remove_cv_t<std::remove_pointer_t<B>>;
    if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B> && std::is_scalar_v<ToA> &&
                  std::is_scalar_v<ToB>)
        return alike<ToA, ToB>();
    else
        return std::is_same_v<A, B> || (is_word<A> && is_word<B> && sizeof(A) == sizeof(B));
}

template <class R, class... A> struct ours_of {
    template <class S, class... B> static constexpr bool agree(S (*)(B...)) {
        return alike<R, S>() && (alike<A, B>() && ...);
    }
};
template <class R, class... A> ours_of<R, A...> ours(R (*)(A...));
template <class T> extern T any;

#define TWIN(name, twin) static_assert(decltype(ours(vet_cuda.twin))::agree(name), #name);
#define OWN(result, name, parameters) static_assert(decltype(ours(vet_hip.name))::agree(name), #name);

// These have templates of the same name, among which no overload can be deduced.
constexpr auto plain_malloc = static_cast<hipError_t (*)(void **, size_t)>(hipMalloc);
constexpr auto plain_host_malloc = static_cast<hipError_t (*)(void **, size_t, unsigned)>(hipHostMalloc);
#define hipMalloc plain_malloc
#define hipHostMalloc plain_host_malloc
HIP_TWINS(TWIN)
HIPRTC_TWINS(TWIN)
HIP_FUNCTIONS(OWN)

#define SAME(ours, theirs) static_assert(int(ours) == int(theirs), #ours)
SAME(0, hipSuccess);
SAME(0, HIPRTC_SUCCESS);
SAME(16, sizeof(hipUUID));
SAME(HIP_VERSION_MAJOR * HIP_VERSION_PER_MAJOR + HIP_VERSION_MINOR * HIP_VERSION_PER_MINOR +
         HIP_VERSION_PATCH, HIP_VERSION);
SAME(HIP_IMAGE_SUPPORT, hipDeviceAttributeImageSupport);
SAME(HIP_HOST_TO_DEVICE, hipMemcpyHostToDevice);
SAME(HIP_DEVICE_TO_HOST, hipMemcpyDeviceToHost);
SAME(HIP_DEVICE_TO_DEVICE, hipMemcpyDeviceToDevice);
SAME(CUDA_STREAM_NON_BLOCKING, hipStreamNonBlocking);
SAME(CUDA_FUNCTION_MAX_THREADS_PER_BLOCK, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
SAME(CUDA_FORMAT_UNSIGNED_INT8, HIP_AD_FORMAT_UNSIGNED_INT8);
SAME(CUDA_FORMAT_FLOAT, HIP_AD_FORMAT_FLOAT);
SAME(CUDA_ARRAY3D_SURFACE_LDST, hipArraySurfaceLoadStore);
SAME(CUDA_RESOURCE_TYPE_ARRAY, HIP_RESOURCE_TYPE_ARRAY);
SAME(CUDA_RESOURCE_TYPE_ARRAY, hipResourceTypeArray);
SAME(CUDA_ADDRESS_MODE_WRAP, HIP_TR_ADDRESS_MODE_WRAP);
SAME(CUDA_ADDRESS_MODE_CLAMP, HIP_TR_ADDRESS_MODE_CLAMP);
SAME(CUDA_FILTER_MODE_POINT, HIP_TR_FILTER_MODE_POINT);
SAME(CUDA_FILTER_MODE_LINEAR, HIP_TR_FILTER_MODE_LINEAR);
SAME(CUDA_NORMALIZED_COORDINATES, HIP_TRSF_NORMALIZED_COORDINATES);

// Our structure holds theirs, and each member that we use has its place and size.
#define HOLDS(Ours, Theirs) static_assert(sizeof(Ours) >= sizeof(Theirs), #Ours)
#define MEMBER(Ours, ours, Theirs, theirs)                                                         \
    static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs) &&                              \
                      sizeof(any<Ours>.ours) == sizeof(any<Theirs>.theirs), #ours)

HOLDS(hip_properties, hipDeviceProp_t);
#define PROPERTY(ours, theirs) MEMBER(hip_properties, ours, hipDeviceProp_t, theirs)
PROPERTY(name, name);
PROPERTY(memory_bytes, totalGlobalMem);
PROPERTY(shared_bytes, sharedMemPerBlock);
PROPERTY(wavefront_lanes, warpSize);
PROPERTY(group_invocations, maxThreadsPerBlock);
PROPERTY(group_size, maxThreadsDim);
PROPERTY(group_count, maxGridSize);
PROPERTY(clock_khz, clockRate);
PROPERTY(compute_units, multiProcessorCount);
PROPERTY(pci_domain, pciDomainID);
PROPERTY(pci_bus, pciBusID);
PROPERTY(pci_device, pciDeviceID);
PROPERTY(architecture, gcnArchName);
PROPERTY(integrated, integrated);
PROPERTY(texture_size, maxTexture2D);

HOLDS(hip_copy, hipMemcpy3DParms);
#define COPY(ours, theirs) MEMBER(hip_copy, ours, hipMemcpy3DParms, theirs)
#define END(ours, theirs)                                                                          \
    COPY(ours.array, theirs##Array);                                                               \
    COPY(ours.x, theirs##Pos.x);                                                                   \
    COPY(ours.y, theirs##Pos.y);                                                                   \
    COPY(ours.address, theirs##Ptr.ptr);                                                           \
    COPY(ours.pitch_bytes, theirs##Ptr.pitch);                                                     \
    COPY(ours.width_bytes, theirs##Ptr.xsize);                                                     \
    COPY(ours.height, theirs##Ptr.ysize)
END(from, src);
END(to, dst);
COPY(width, extent.width);
COPY(height, extent.height);
COPY(depth, extent.depth);
COPY(direction, kind);

HOLDS(cuda_array_desc, HIP_ARRAY3D_DESCRIPTOR);
MEMBER(cuda_array_desc, width, HIP_ARRAY3D_DESCRIPTOR, Width);
MEMBER(cuda_array_desc, height, HIP_ARRAY3D_DESCRIPTOR, Height);
MEMBER(cuda_array_desc, format, HIP_ARRAY3D_DESCRIPTOR, Format);
MEMBER(cuda_array_desc, channels, HIP_ARRAY3D_DESCRIPTOR, NumChannels);
MEMBER(cuda_array_desc, flags, HIP_ARRAY3D_DESCRIPTOR, Flags);

// A texture takes the first, and a surface the second.
HOLDS(cuda_resource_desc, HIP_RESOURCE_DESC);
MEMBER(cuda_resource_desc, type, HIP_RESOURCE_DESC, resType);
MEMBER(cuda_resource_desc, array, HIP_RESOURCE_DESC, res.array.hArray);
HOLDS(cuda_resource_desc, hipResourceDesc);
MEMBER(cuda_resource_desc, type, hipResourceDesc, resType);
MEMBER(cuda_resource_desc, array, hipResourceDesc, res.array.array);

HOLDS(cuda_texture_desc, HIP_TEXTURE_DESC);
MEMBER(cuda_texture_desc, address_mode, HIP_TEXTURE_DESC, addressMode);
MEMBER(cuda_texture_desc, filter_mode, HIP_TEXTURE_DESC, filterMode);
MEMBER(cuda_texture_desc, flags, HIP_TEXTURE_DESC, flags);
