// The device's timer, around a kernel whose answer is checked too.
#include "program.h"

enum { COUNT = 1 << 15, ROUNDS = 256, ATTEMPTS = 5, LONGER = 64 };

typedef struct {
    vet_test test;
    // Fills `wrong` if the timer fails.
    bool (*body)(const vet_stopwatch *stopwatch, vet_text *wrong, vet_error *error);
} timer_test;

static const char busy[] =
    "KERNEL {\n"
    "    uint v = x_at(global_x);\n"
    "    for (int n = 0; n < rounds; n++)\n"
    "        v = (v ^ v >> 7) * 5u;\n"
    "    y_put(v);\n"
    "}";

static void plan_busy(vet_trial *trial, vet_plan *plan) {
    vet_buffer x = vet_input_x(plan, VET_UINT, VET_SHAPE(COUNT));
    vet_buffer y = vet_output_y(plan, VET_UINT, VET_SHAPE(COUNT));
    vet_plan_dispatch(plan,
                      &(vet_dispatch){.kernel = vet_program_kernel(trial, VET_MAP, VET_SHAPE(0)),
                                      .buffers = {{"x", x, VET_READ}, {"y", y, VET_WRITE}},
                                      .values = {{"rounds", VET_INT, {ROUNDS}}}});
    uint32_t *expected = vet_array_expect(trial, plan, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        expected[i] = vet_array_input(trial, 0, i);
        for (int n = 0; n < ROUNDS; n++)
            expected[i] = 5 * (expected[i] ^ expected[i] / 128);
    }
}

static bool judge(const vet_trial *trial, const vet_stopwatch *stopwatch, vet_text *wrong,
                  vet_error *error) {
    return ((const timer_test *)trial->test)->body(stopwatch, wrong, error);
}

vet_family vet_timer_tests = {
    .topic = "timer",
    .clauses =
        {
            [VET_CPP] = VET_NO_SECTION,
            [VET_CUDA] = "Events",
            [VET_OPENCL] = "OpenCL API 3.0: Profiling Operations on Memory Objects and Kernels",
            [VET_VULKAN] = "Timestamp Queries",
            [VET_GLSL] = "OpenGL 4.6: Time Queries",
            [VET_WGSL] = "WebGPU: Timestamp Query",
        },
    .plan = plan_busy,
    .allowed = vet_array_allowed,
    .judge = judge,
};

#define PARAMETERS (const vet_stopwatch *stopwatch, vet_text *wrong, vet_error *error)
#define TEST(...)                                                                                  \
    VET_TEST_WITH_BODY(vet_timer_tests, timer_test, bool, PARAMETERS, __VA_ARGS__,                 \
                       .test.needs = VET_CAN_TIME)

// Noise only ever lengthens a reading, so the shortest of each length is compared.
TEST("advances", busy) {
    double one_s = INFINITY;
    double many_s = INFINITY;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        double device_s;
        double host_s;
        if (!stopwatch->time(stopwatch->user, 1, &device_s, &host_s, error))
            return false;
        one_s = fmin(one_s, device_s);
        if (!stopwatch->time(stopwatch->user, LONGER, &device_s, &host_s, error))
            return false;
        many_s = fmin(many_s, device_s);
    }
    if (!(one_s > 0 && many_s > 2 * one_s))
        vet_text_add(wrong, "it read %.3g s for one dispatch and %.3g s for %d", one_s, many_s,
                     LONGER);
    return true;
}

TEST("agrees-with-host", busy) {
    return stopwatch->compare(stopwatch->user, wrong, error);
}
