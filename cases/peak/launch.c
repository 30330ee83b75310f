// What a dispatch costs when it does next to nothing, by the host's clock: alone, and in a batch.
#include "model/case/case.h"

enum { MODE, N, PASSES };
enum { SINGLE, BATCH };

static double dispatches(const vet_settings *settings) {
    return settings->value[MODE] == SINGLE ? 1 : settings->value[PASSES];
}

// Never 0, and small enough to be added up over the most dispatches.
static double parameter(const vet_settings *settings) {
    return (double)(1 + vet_random(settings->seed, 0, 0) % 1000);
}

// Each later dispatch adds to what the one before it wrote, so the answer counts them.
static void plan_plain(const vet_settings *settings, vet_plan *plan) {
    vet_buffer numbers = vet_plan_buffer(
        plan, (vet_buffer_desc){"numbers", VET_INT, VET_SHAPE((uint32_t)settings->value[N]),
                                .output = true});
    vet_dispatch dispatch = {
        .kernel = {"peak/launch.kernel", .entry = "fill"},
        .buffers = {{"numbers", numbers, VET_WRITE}},
        .values = {{"parameter", VET_INT, {parameter(settings)}}},
    };
    plan->host_clock = true;
    vet_plan_dispatch(plan, &dispatch);
    if (dispatches(settings) == 1)
        return;
    dispatch.kernel.entry = "add";
    dispatch.buffers[0].access = VET_UPDATE;
    vet_plan_repeat(plan, (uint32_t)dispatches(settings) - 1);
    vet_plan_dispatch(plan, &dispatch);
    vet_plan_end(plan);
}

static void check(const vet_answer *answer, size_t first, size_t end, vet_tally *tally) {
    const int32_t *got = answer->outputs[0].data;
    double added = dispatches(answer->settings) * parameter(answer->settings);
    for (size_t i = first; i < end; i++)
        vet_expect_equal(tally, i, "the number", got[i], (double)i + added);
}

const vet_case vet_launch = {
    .name = "launch",
    .summary = "the latency of a trivial kernel, and its cost in a batch",
    .version = 1,
    .params =
        {
            [MODE] = {"mode", "one dispatch, or many that each wait for the last", VET_CHOICE,
                      .choices = {"single", "batch"}, .each = true},
            [N] = {"n", "elements", VET_WHOLE, 1, 1 << 30, 256, .tiny = 259},
            [PASSES] = {"passes", "in a batch", VET_WHOLE, 2, VET_MAX_PASSES, 1000},
        },
    .variants = {{"plain", "one element per invocation", plan_plain}},
    .check = check,
    .work = dispatches,
    .unit = "pass",
    .by_unit = true,
};
