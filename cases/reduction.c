// Builds the levels of a reduction tree, by workgroups or by halving.
#include "reduction.h"

#include <math.h>

// An invocation of the group kernel takes EACH elements, pairwise. Both are powers of two.
enum { GROUP = 256, EACH = 16 };

static vet_dispatch pass_over(const vet_plan *plan, vet_reduction reduction, vet_buffer to,
                              vet_buffer from, uint32_t count) {
    vet_shape shape = plan->buffers[from].shape;
    int rank = vet_shape_rank(shape);
    return (vet_dispatch){
        .kernel = {"reduce.kernel", .entry = "halve",
                   .constants = {{"COMBINE", VET_INT, {reduction.combine}},
                                 {"RANK", VET_INT, {rank}},
                                 {"WIDTH", VET_INT, {rank > 1 ? shape.along[0] : 1}},
                                 {"HEIGHT", VET_INT, {rank > 2 ? shape.along[1] : 1}}}},
        .buffers = {{"terms", from, VET_READ}, {"parts", to, VET_WRITE}},
        .values = {{"count", VET_INT, {count}}},
    };
}

// The largest power of two within the workgroup size that the plan gives.
static uint32_t group_size(const vet_plan *plan) {
    uint32_t size = vet_plan_group(plan, VET_SHAPE(GROUP)).along[0];
    while (size & (size - 1))
        size &= size - 1;
    return size;
}

void vet_plan_reduce(vet_plan *plan, vet_reduction reduction) {
    if (!plan->failed &&
        (reduction.to >= plan->buffer_count || reduction.from >= plan->buffer_count ||
         plan->buffers[reduction.to].type != plan->buffers[reduction.from].type ||
         !vet_shape_same(plan->buffers[reduction.to].shape, VET_SHAPE(1))))
        plan->failed = !vet_fail(&plan->error, "a reduction goes to one element of the same type");
    if (plan->failed)
        return;
    vet_type type = plan->buffers[reduction.from].type;
    uint32_t group = group_size(plan);
    uint32_t factor = reduction.by_groups ? group * EACH : 2;
    uint32_t count = (uint32_t)vet_shape_count(plan->buffers[reduction.from].shape);
    vet_buffer from = reduction.from;
    vet_buffer partials[2] = {0};
    // The first two dispatches each make a buffer, and later ones take turns in those.
    for (size_t level = 0; from != reduction.to && !plan->failed; level++) {
        uint32_t left = (uint32_t)vet_divide_up(count, factor);
        if (left > 1 && level < 2)
            partials[level] =
                vet_plan_buffer(plan, (vet_buffer_desc){"partials", type, VET_SHAPE(left)});
        vet_buffer to = left > 1 ? partials[level % 2] : reduction.to;
        vet_dispatch pass = pass_over(plan, reduction, to, from, count);
        pass.region = VET_SHAPE(reduction.by_groups ? left * group : left);
        if (reduction.by_groups) {
            pass.kernel.entry = "tree";
            pass.kernel.kind = VET_GROUP;
            pass.kernel.group = VET_SHAPE(group);
            pass.kernel.shared[0] = (vet_shared){"tree", type, group};
        }
        vet_plan_dispatch(plan, &pass);
        from = to;
        count = left;
    }
}

// Both ways add in a balanced tree, but for a last, partial block, whose few terms go in a row.
double vet_reduce_depth(size_t count) {
    double levels = ceil(log2((double)count));
    return levels + EACH * ceil(levels / log2(EACH));
}
