// The three ways to run checked samples under stress: over the host, on the device, in a burst.
#include "worker/burn/copy.h"

#include "base/clock.h"
#include "model/check/check.h"

static const char left_out[] = "a launch of the kernel that checks the outputs was left out";
static const char two_digests[] = "the device gave two digests for one answer";

// An answer with the bits of one that passed needs no second check. Where each answer must have the
// same bits, the tolerance excuses no other.
static bool judge(vet_stress_copy *copy, vet_answer *answer, char **wrong, vet_error *error) {
    uint64_t digest = vet_answer_digest(answer);
    if (digest == copy->host_digest)
        return true;
    vet_task_enter(NULL, VET_PHASE_CHECK);
    if (!vet_reference_get(copy->reference, &copy->problem.settings, copy->job, error))
        return false;
    answer->reference = copy->reference->data;
    vet_tally tally = vet_check_answer(answer, copy->problem.plan.checked, NULL);
    if (tally.wrong > 0)
        *wrong = vet_tally_describe(&tally, copy->problem.plan.checked);
    else if (copy->job->exact && copy->host_digest != 0)
        *wrong = vet_format("the answer differs from the first, though within the tolerance");
    else
        copy->host_digest = digest;
    vet_task_enter(NULL, VET_PHASE_COMPUTE);
    return true;
}

static bool judge_outputs(vet_stress_copy *copy, char **wrong, vet_error *error) {
    vet_storage *storage = &copy->problem.execution.storage;
    vet_answer answer = {storage->settings};
    return vet_storage_poison_readback(storage, error) &&
           vet_storage_read_back(storage, &answer, error) && judge(copy, &answer, wrong, error);
}

static bool run_over_host(vet_stress_copy *copy, vet_stress_visit *visit, vet_error *error) {
    vet_sample sample;
    if (!vet_sample_run(&copy->problem.execution, &(vet_sample_desc){0}, &sample, error))
        return false;
    visit->sample_s = sample.elapsed.host_s;
    bool ok = judge(copy, &sample.answer, &visit->wrong, error);
    if (visit->wrong)
        free(sample.damage);
    else
        visit->wrong = sample.damage;
    return ok;
}

static bool run_on_device(vet_stress_copy *copy, vet_stress_visit *visit, vet_error *error) {
    vet_elapsed elapsed;
    uint64_t digest;
    bool ran;
    if (!vet_digester_sample(&copy->digester, &(vet_sample_desc){0}, &elapsed, &digest, &ran,
                             error))
        return false;
    visit->sample_s = elapsed.host_s;
    if (!ran)
        visit->wrong = vet_text_copy(left_out);
    if (visit->wrong || digest == copy->device_digest)
        return true;
    bool ok = judge_outputs(copy, &visit->wrong, error);
    if (ok && !visit->wrong && copy->job->exact)
        visit->wrong = vet_text_copy(two_digests);
    return ok;
}

// Only the last answer of a burst is still there to be looked at.
static bool run_burst(vet_stress_copy *copy, vet_stress_visit *visit, vet_error *error) {
    double start_s = vet_clock_s();
    bool ran;
    bool right;
    if (!vet_burst_run(&copy->burst, &ran, &right, error))
        return false;
    visit->samples = copy->burst.samples;
    visit->sample_s = (vet_clock_s() - start_s) / copy->burst.samples;
    if (!ran)
        visit->wrong = vet_text_copy(left_out);
    if (!ran || right)
        return true;
    bool ok = judge_outputs(copy, &visit->wrong, error);
    if (!visit->wrong)
        visit->wrong = vet_format("at least one of the last %zu answers differs from the right one",
                                  visit->samples);
    return ok;
}

// The outputs hold an answer that has just passed.
static bool audit_digester(vet_stress_copy *copy, char **wrong, vet_error *error) {
    vet_digester *digester = &copy->digester;
    uint64_t digest, reset_digest;
    bool ran, reset_ran;
    if (!vet_digester_sum(digester, &digest, &ran, error) ||
        !vet_digester_sum_reset(digester, &reset_digest, &reset_ran, error))
        return false;
    if (!ran || !reset_ran) {
        *wrong = vet_text_copy(left_out);
    } else if (copy->on_device && copy->job->exact && digest != copy->device_digest) {
        *wrong = vet_text_copy(two_digests);
    } else {
        copy->device_digest = digest;
        copy->on_device = digest != reset_digest;
    }
    return true;
}

static bool try_device(vet_stress_copy *copy, vet_stress_visit *visit, vet_error *error) {
    copy->has_tried_device = true;
    bool ok = vet_digester_create(&copy->digester, &copy->problem.execution, error);
    ok = ok &&
         vet_burst_create(&copy->burst, &copy->digester, visit->sample_s, copy->burst_s, error);
    ok = ok && audit_digester(copy, &visit->wrong, error);
    return ok || error->kind == VET_ERROR_UNAVAILABLE;
}

bool vet_stress_copy_run(vet_stress_copy *copy, bool audit, vet_stress_visit *visit,
                         vet_error *error) {
    *visit = (vet_stress_visit){.samples = 1};
    if (copy->on_device && !audit)
        return (copy->burst.samples > 0 ? run_burst : run_on_device)(copy, visit, error);
    if (!run_over_host(copy, visit, error))
        return false;
    if (visit->wrong)
        return true;
    if (!copy->has_tried_device)
        return try_device(copy, visit, error);
    return !copy->on_device || audit_digester(copy, &visit->wrong, error);
}

void vet_stress_copy_destroy(vet_stress_copy *copy) {
    vet_burst_clear(&copy->burst);
    vet_digester_clear(&copy->digester);
    vet_instance_clear(&copy->problem);
    free(copy);
}
