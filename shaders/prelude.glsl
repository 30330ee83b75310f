// What GLSL lacks of the kernel subset. The subset borrows GLSL's names, so that is little.
#if VET_SUBGROUPS
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#define subgroup_size int(gl_SubgroupSize)
#define subgroup_lane int(gl_SubgroupInvocationID)
#define subgroup_id int(gl_SubgroupID)
#define subgroup_count int(gl_NumSubgroups)
#endif

#if VET_HALVES
#if defined(VET_VULKAN) || defined(VET_WEBGPU)
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#elif defined(GL_AMD_gpu_shader_half_float)
#extension GL_AMD_gpu_shader_half_float : require
#else
#extension GL_NV_gpu_shader5 : require
#endif
#define to_f16vec2(v) f16vec2(v)
#define to_vec2(v) vec2(v)
#endif

#ifdef VET_GLES
precision highp float;
precision highp int;
#endif

#define VET_OVERLOAD
#ifdef VET_VULKAN
#define UNROLL [[unroll]]
#else
#define UNROLL
#endif

#define atan2(y, x) atan(y, x)

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float fast_reciprocal(float x) { return 1.0 / x; }
float fast_sqrt(float x) { return sqrt(x); }
#if VET_DOUBLES
double saturate(double x) { return clamp(x, 0.0lf, 1.0lf); }
double fast_reciprocal(double x) { return 1.0lf / x; }
double fast_sqrt(double x) { return sqrt(x); }
#endif

#if VET_IMAGES
#define vet_image_load(image, at) imageLoad(image, at)
#define vet_image_store(image, at, value) imageStore(image, at, value)
#define vet_image_sample(image, how, at) textureLod(image, at, 0.0)
#endif

#if defined(VET_GLES) && !defined(VET_FRAGMENT)
// In GLSL ES 3.10, barrier() by itself does not order shared memory.
void vet_barrier() { memoryBarrierShared(); barrier(); }
#define barrier() vet_barrier()
#endif

#ifndef VET_FRAGMENT
#define local_x int(gl_LocalInvocationID.x)
#define local_y int(gl_LocalInvocationID.y)
#define local_z int(gl_LocalInvocationID.z)
#define vet_group_x int(gl_WorkGroupID.x)
#define vet_group_y int(gl_WorkGroupID.y)
#define vet_group_z int(gl_WorkGroupID.z)
#endif
