// The check of a device's timer, on stand-in timers, and what becomes of one that misreads a
// sample.
#include "worker/measure/timer.h"
#include "base/clock.h"
#include "results/result.h"

#include "expect.h"

// A device whose passes take `pass_s` each. Its timer reads `first_s` for the first pass of a
// submission, except that submission number `odd` of a single pass reads `odd_s`.
typedef struct {
    double pass_s, first_s;
    int odd;
    double odd_s;
    double delay_s;  // that the host adds to every submission
    double speed;    // of the timer, if it is not 1
    double encode_s; // that the host needs for each pass, before the device starts
    int singles;     // so far
    bool is_encoded;
} stand_in;

static bool prepare(vet_context *context, const vet_batch *batch, vet_error *error) {
    stand_in *device = (stand_in *)context;
    if (device->encode_s > 0 && !device->is_encoded)
        vet_sleep((double)batch->count * device->encode_s);
    device->is_encoded = true;
    return true;
}

// It waits at least as long as it claims. The host may add any amount, as a busy one does.
static bool submit(vet_context *context, const vet_batch *batch, double *device_s,
                   vet_error *error) {
    stand_in *device = (stand_in *)context;
    prepare(context, batch, error);
    device->is_encoded = false;
    double end_s = vet_clock_s() + (double)batch->count * device->pass_s;
    while (vet_clock_s() < end_s)
        continue;
    *device_s = device->first_s + (double)(batch->count - 1) * device->pass_s;
    if (batch->count > 1)
        *device_s += vet_clock_s() - end_s;
    else if (++device->singles == device->odd)
        *device_s = device->odd_s;
    *device_s *= device->speed ? device->speed : 1;
    if (device->delay_s > 0)
        vet_sleep(device->delay_s);
    return true;
}

static vet_timer_verdict check(stand_in device) {
    static const vet_backend backend = {.batch_prepare = prepare, .batch_submit = submit};
    vet_step copy = {VET_STEP_COPY};
    vet_execution execution = {
        .backend = &backend,
        .context = (vet_context *)&device,
        .plan = &(vet_plan){.caps.can = VET_CAN_TIME},
        .unrolled.passes = {&(vet_pass){&copy}, 1},
        .commands = {&(vet_command){0}, 1},
    };
    vet_timer_verdict verdict;
    vet_error error;
    EXPECT(vet_timer_check(&execution, &verdict, &error));
    EXPECT(verdict.trusted == !*verdict.reason);
    return verdict;
}

// It reads 80 ns in place of the first pass, as llvmpipe's GL timer does.
static void test_a_timer_that_leaves_out_a_pass_is_replaced(void) {
    EXPECT(!check((stand_in){30e-6, 80e-9}).trusted);
    EXPECT(!check((stand_in){3e-6, 80e-9}).trusted); // even where passes are quick
    for (int odd = 1; odd <= 6; odd++)               // or an interrupt falls into one reading
        EXPECT(!check((stand_in){30e-6, 80e-9, odd, 20e-6}).trusted);
}

static void test_a_sound_timer_is_kept(void) {
    EXPECT(check((stand_in){3e-6, 3e-6}).trusted);
    EXPECT(check((stand_in){20e-6, 1e-6}).trusted); // long gaps between short passes
    EXPECT(check((stand_in){3e-6, 3e-6, .encode_s = 3e-6}).trusted); // as in WebGPU
    for (int odd = 1; odd <= 6; odd++) // a coarse timer does not always tick
        EXPECT(check((stand_in){3e-6, 3e-6, odd, 0}).trusted);
}

static void test_a_late_host_is_not_held_against_the_timer(void) {
    EXPECT(check((stand_in){28e-6, 28e-6, .delay_s = 0.015}).trusted);
    EXPECT(check((stand_in){89e-6, 89e-6, .delay_s = 337e-6}).trusted);
    EXPECT(!check((stand_in){200e-6, 80e-9, .delay_s = 0.015}).trusted);
    EXPECT(!check((stand_in){28e-6, 80e-9, .delay_s = 0.015}).trusted);
    EXPECT(!check((stand_in){200e-6, 200e-6, .delay_s = 0.015, .speed = 0.5}).trusted);
}

static void test_only_a_timer_that_reads_a_little_less_may_be_right(void) {
    vet_timer_verdict slow = check((stand_in){200e-6, 200e-6, .speed = 0.8});
    EXPECT(!slow.trusted && slow.inconclusive);
    EXPECT(!check((stand_in){200e-6, 200e-6, .speed = 0.3}).inconclusive);
    EXPECT(!check((stand_in){200e-6, 200e-6, .speed = 2}).inconclusive);
    EXPECT(!check((stand_in){200e-6, 80e-9}).inconclusive);
}

static void test_samples_that_leave_out_the_pass_withdraw_the_trust(void) {
    vet_timer_verdict verdict = {.trusted = true, .repetition_s = 5e-6};
    vet_timer_review(&verdict, &(vet_numbers){&(double){5e-6}, 1},
                     &(vet_numbers){&(double){9e-6}, 1});
    EXPECT(verdict.trusted);
    vet_timer_review(&verdict, &(vet_numbers){&(double){80e-9}, 1},
                     &(vet_numbers){&(double){9e-6}, 1});
    EXPECT(!verdict.trusted);
}

static bool stays_trusted(double odd_device_s, double usual_device_s, double host_s) {
    double device[] = {usual_device_s, odd_device_s, usual_device_s};
    double host[] = {host_s, host_s, host_s};
    vet_timer_verdict verdict = {.trusted = true};
    vet_timer_review(&verdict, &(vet_numbers){device, 3}, &(vet_numbers){host, 3});
    EXPECT(verdict.trusted == !*verdict.reason);
    return verdict.trusted;
}

static void test_one_bad_run_moves_all_to_the_host_clock(void) {
    json_t *result = json_object();
    json_t *good = json_pack("{s:s, s:[f], s:[f]}", "timer", "device", "samples_s", 1.0,
                             "host_samples_s", 2.0);
    json_t *bad =
        json_pack("{s:s, s:[f], s:s}", "timer", "host", "samples_s", 4.0, "timer_reason", "off");
    vet_result_add_run(result, json_object(), good);
    vet_result_add_run(result, json_object(), bad);
    vet_result_pass(result, 6, "B");
    EXPECT(vet_json_is(result, "timer", "host") && vet_json_is(result, "timer_reason", "off"));
    EXPECT(vet_json_real(result, "compute_s") == 3 &&
           vet_json_real(json_object_get(result, "rate"), "value") == 2);
    json_decref(good);
    json_decref(bad);
    json_decref(result);
}

int main(void) {
    EXPECT(stays_trusted(0.019, 0.019, 0.02));
    EXPECT(stays_trusted(2e-6, 2e-6, 30e-6)); // the host clock counts the submission too
    EXPECT(!stays_trusted(NAN, 0.019, 0.02));
    EXPECT(!stays_trusted(0, 0.019, 0.02));
    EXPECT(!stays_trusted(3000, 0.019, 0.02));
    EXPECT(!stays_trusted(0.002, 0.002, 0.02));
    test_a_timer_that_leaves_out_a_pass_is_replaced();
    test_a_sound_timer_is_kept();
    test_a_late_host_is_not_held_against_the_timer();
    test_only_a_timer_that_reads_a_little_less_may_be_right();
    test_samples_that_leave_out_the_pass_withdraw_the_trust();
    test_one_bad_run_moves_all_to_the_host_clock();
    return failures != 0;
}
