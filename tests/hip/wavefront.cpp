// Runs the prelude's subgroup functions for 64 lanes on the host, with a thread for each lane. The
// workgroup has one whole wavefront and one that is short.
#include <algorithm>
#include <barrier>
#include <cassert>
#include <cmath>
#include <cstring>
#include <thread>
#include <vector>

constexpr int warpSize = 64, invocations = 64 + 41;
struct place {
    unsigned x, y, z;
};
constexpr place blockDim = {invocations, 1, 1};
thread_local place threadIdx;

std::barrier<> steps[] = {std::barrier<>(warpSize), std::barrier<>(invocations - warpSize)};
int offered[2 * warpSize]; // lanes that do not exist offer 0

// Each lane offers a value, and then reads what its wavefront has offered.
template <class Read> auto exchange(int x, Read read) {
    unsigned wavefront = threadIdx.x / warpSize;
    offered[threadIdx.x] = x;
    steps[wavefront].arrive_and_wait();
    auto result = read(&offered[wavefront * warpSize], int(threadIdx.x % warpSize));
    steps[wavefront].arrive_and_wait();
    return result;
}
int __shfl(int x, int from) {
    return exchange(x, [=](int *all, int) { return all[from]; });
}
int __shfl_up(int x, int reach) {
    return exchange(x, [=](int *all, int lane) { return all[lane < reach ? lane : lane - reach]; });
}
unsigned long long __ballot(int x) {
    return exchange(x, [](int *all, int) {
        unsigned long long bits = 0;
        for (int lane = 0; lane < warpSize; lane++)
            bits |= static_cast<unsigned long long>(all[lane] != 0) << lane;
        return bits;
    });
}

// The prelude names these, and the test does not call them.
using std::max, std::min;
int __all(int), __any(int), __syncthreads();
float rsqrtf(float), __saturatef(float), __builtin_amdgcn_rcpf(float), __builtin_amdgcn_sqrtf(float);
double rsqrt(double);
int atomicAdd(...), atomicExch(...), atomicMin(...), atomicMax(...), atomicAnd(...), atomicOr(...),
    atomicXor(...), atomicCAS(...);

#define VET_HIP 1
#define VET_SUBGROUPS 1
#include "prelude/hip.h"

void check(unsigned invocation) {
    threadIdx = {invocation, 0, 0};
    int lane = invocation % 64;
    int lanes = invocation < 64 ? 64 : 41;
    assert(subgroup_lane == lane && subgroup_id == invocation / 64 && subgroup_count == 2);
    assert(subgroupInclusiveAdd(lane + 1) == (lane + 1) * (lane + 2) / 2);
    assert(subgroupExclusiveAdd(lane + 1) == lane * (lane + 1) / 2);
    assert(subgroupAdd(lane + 1) == lanes * (lanes + 1) / 2);
    assert(subgroupMin(100 - lane) == 101 - lanes && subgroupMax(-1 - lane) == -1);
    assert(subgroupBroadcastFirst(int(invocation)) == invocation - lane);
    uvec4 odd = subgroupBallot(lane % 2);
    assert(odd.x == 0xaaaaaaaa && odd.y == (lanes == 64 ? 0xaaaaaaaa : 0xaa) && !odd.z && !odd.w);
}
} // the prelude's namespace

int main() {
    std::vector<std::jthread> threads;
    for (unsigned i = 0; i < invocations; i++)
        threads.emplace_back(vet::check, i);
}
