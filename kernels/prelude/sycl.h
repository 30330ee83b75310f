// Makes the kernel subset legal SYCL. The rest is in cpp.h, whose namespace stays open. Any function
// of a kernel may ask for its invocation, which takes two of oneAPI's extensions.
#include <cstring>
#include <sycl/sycl.hpp>
#include <utility>

namespace vet_library {
using namespace sycl;
using std::memcpy;
}
#define VET_LIBRARY(name) vet_library::name
#define VET_OF_FLOAT(name) sycl::name
#define VET_ENTRY VET_BODY void
#define UNROLL _Pragma("unroll")

// SYCL's last axis is the one that varies fastest.
#define VET_ITEM sycl::ext::oneapi::this_work_item::get_nd_item<3>()
#define local_x int(VET_ITEM.get_local_id(2))
#define local_y int(VET_ITEM.get_local_id(1))
#define local_z int(VET_ITEM.get_local_id(0))
#define vet_group_x int(VET_ITEM.get_group(2))
#define vet_group_y int(VET_ITEM.get_group(1))
#define vet_group_z int(VET_ITEM.get_group(0))
#define VET_SHARED(T, name, count)                                                                 \
    T *name = *sycl::ext::oneapi::group_local_memory_for_overwrite<T[count]>(VET_ITEM.get_group())

#include "prelude/cpp.h"

inline void barrier() { sycl::group_barrier(VET_ITEM.get_group()); }

template <class T>
using vet_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
#define VET_ATOMIC(name, from)                                                                     \
    template <class T> inline T name(T &place, T x) { return vet_atomic<T>(place).from(x); }
VET_ATOMIC(atomicAdd, fetch_add) VET_ATOMIC(atomicExchange, exchange)
VET_ATOMIC(atomicMin, fetch_min) VET_ATOMIC(atomicMax, fetch_max)
VET_ATOMIC(atomicAnd, fetch_and) VET_ATOMIC(atomicOr, fetch_or) VET_ATOMIC(atomicXor, fetch_xor)
template <class T> inline T atomicCompSwap(T &place, T expected, T x) {
    vet_atomic<T>(place).compare_exchange_strong(expected, x);
    return expected;
}

#if VET_HALVES
struct f16vec2 {
    sycl::half2 lanes;
};
inline f16vec2 operator+(f16vec2 a, f16vec2 b) { return {a.lanes + b.lanes}; }
inline f16vec2 operator-(f16vec2 a, f16vec2 b) { return {a.lanes - b.lanes}; }
inline f16vec2 operator*(f16vec2 a, f16vec2 b) { return {a.lanes * b.lanes}; }
inline f16vec2 to_f16vec2(vec2 v) { return {sycl::half2(sycl::half(v.x), sycl::half(v.y))}; }
inline vec2 to_vec2(f16vec2 v) { return vec2(v.lanes[0], v.lanes[1]); }
#endif

#if VET_SUBGROUPS
inline sycl::sub_group vet_subgroup() { return VET_ITEM.get_sub_group(); }
#define subgroup_size int(vet_subgroup().get_max_local_range()[0])
#define subgroup_lane int(vet_subgroup().get_local_linear_id())
#define subgroup_id int(vet_subgroup().get_group_linear_id())
#define subgroup_count int(vet_subgroup().get_group_linear_range())

inline bool subgroupAll(bool x) { return sycl::all_of_group(vet_subgroup(), x); }
inline bool subgroupAny(bool x) { return sycl::any_of_group(vet_subgroup(), x); }
inline uvec4 subgroupBallot(bool x) {
    uvec4 words;
    for (int i = 0; i < 4; i++) {
        uint own = uint(x && subgroup_lane / 32 == i) << subgroup_lane % 32;
        words[i] = sycl::reduce_over_group(vet_subgroup(), own, sycl::plus<uint>());
    }
    return words;
}
template <class T> inline T subgroupShuffle(T x, uint lane) { return sycl::select_from_group(vet_subgroup(), x, lane); }
template <class T> inline T subgroupShuffleXor(T x, uint mask) {
    return sycl::permute_group_by_xor(vet_subgroup(), x, mask);
}
template <class T> inline T subgroupBroadcastFirst(T x) { return sycl::group_broadcast(vet_subgroup(), x); }
#define VET_COLLECTIVE(name, from, join)                                                           \
    template <class T> inline T name(T x) { return sycl::from(vet_subgroup(), x, sycl::join<T>()); }
VET_COLLECTIVE(subgroupAdd, reduce_over_group, plus)
VET_COLLECTIVE(subgroupMin, reduce_over_group, minimum)
VET_COLLECTIVE(subgroupMax, reduce_over_group, maximum)
VET_COLLECTIVE(subgroupInclusiveAdd, inclusive_scan_over_group, plus)
VET_COLLECTIVE(subgroupExclusiveAdd, exclusive_scan_over_group, plus)
#endif

// The runtime tells the kernels of all modules apart by name, so the backend defines this one.
class VET_KERNEL_NAME;

// What backends/sycl/runtime.cpp calls.
template <auto entry, int X, int Y, int Z> struct vet_launcher;
template <class... Arguments, void (*entry)(Arguments...), int X, int Y, int Z>
struct vet_launcher<entry, X, Y, Z> {
    static void vet_build(sycl::queue &queue) {
        sycl::get_kernel_bundle<VET_KERNEL_NAME, sycl::bundle_state::executable>(
            queue.get_context(), {queue.get_device()});
    }
    static sycl::event submit(sycl::queue &queue, const unsigned *groups, Arguments... arguments) {
        sycl::range<3> group(Z, Y, X);
        sycl::nd_range<3> range(sycl::range<3>(groups[2], groups[1], groups[0]) * group, group);
        return queue.parallel_for<VET_KERNEL_NAME>(
            range, [=](sycl::nd_item<3>) [[sycl::reqd_work_group_size(Z, Y, X)]] { entry(arguments...); });
    }
    template <size_t... i>
    static sycl::event unpack(sycl::queue &queue, const unsigned *groups,
                              const void *const *addresses, std::index_sequence<i...>) {
        return submit(queue, groups, *(const Arguments *)addresses[i]...);
    }
    static sycl::event vet_launch(sycl::queue &queue, const unsigned *groups, const void *const *addresses) {
        return unpack(queue, groups, addresses, std::index_sequence_for<Arguments...>());
    }
};
#define VET_EXPORT(symbol, member)                                                                 \
    extern "C" __attribute__((visibility("default"))) const auto symbol =                          \
        vet_launcher<vet_main, GROUP_X, GROUP_Y, GROUP_Z>::member;
#define VET_EXPORTS VET_EXPORT(vet_builds, vet_build) VET_EXPORT(vet_launches, vet_launch)
