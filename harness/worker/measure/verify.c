// The two ways to check a sample: over the host, or by a digest on the device.
#include "worker/measure/verify.h"

#include "model/check/check.h"

// In a longer sample, filling the caches again takes no time worth counting.
static const double short_sample_s = 0.1;
// Samples that are drawn at random get a second untimed run. With a fixed rhythm, a fault in every
// second launch could miss them all.
enum { WARMS_TWICE_ONE_IN = 4 };

static void enter(const vet_verifier *verifier, vet_phase phase) {
    verifier->sampling->on_phase(verifier->sampling->user, phase);
}

static void blame_sample(const vet_verifier *verifier, const char *fault) {
    if (verifier->samples == 1)
        verifier->out->wrong = vet_format("%s", fault);
    else
        verifier->out->wrong =
            vet_format("the first sample was right; in sample %zu, %s", verifier->samples, fault);
}

static void run_check(const vet_verifier *verifier, const vet_answer *answer) {
    const vet_measure_options *options = verifier->options;
    bool first = verifier->samples == 1;
    vet_shape shape = verifier->execution->plan->checked;
    uint8_t *marks = options->on_answer ? calloc(vet_shape_count(shape), 1) : NULL;
    vet_tally tally = vet_check_answer(answer, shape, marks);
    if (first || tally.wrong > 0 || tally.worst > verifier->out->tally.worst)
        verifier->out->tally = tally;
    if (tally.wrong > 0) {
        vet_scoped char *text = vet_tally_describe(&tally, shape);
        blame_sample(verifier, text);
    }
    if (options->on_answer && (first || tally.wrong > 0))
        options->on_answer(options->user, answer, tally.wrong > 0 ? marks : NULL);
    free(marks);
}

static bool judge(vet_verifier *verifier, vet_answer *answer, vet_error *error) {
    const vet_measure_options *options = verifier->options;
    enter(verifier, VET_PHASE_CHECK);
    uint64_t digest = vet_answer_digest(answer);
    if (verifier->samples == 1 || digest != verifier->host_digest) {
        enter(verifier, VET_PHASE_REFERENCE);
        if (!options->get_reference(options->user, &answer->reference, error))
            return false;
        enter(verifier, VET_PHASE_CHECK);
        run_check(verifier, answer);
        verifier->host_digest = digest;
    }
    enter(verifier, VET_PHASE_COMPUTE);
    return true;
}

static bool sample_over_host(vet_verifier *verifier, vet_elapsed *elapsed, vet_error *error) {
    vet_sample_desc desc = *verifier->sampling;
    desc.prints = verifier->samples == 1;
    desc.rewarms = verifier->samples > 1 && verifier->sample_s < short_sample_s && !desc.flush;
    bool warms_twice = desc.rewarms && vet_mix(verifier->samples) % WARMS_TWICE_ONE_IN == 0;
    if (warms_twice && !vet_sample_time(verifier->execution, &desc, elapsed, error))
        return false;
    vet_sample sample;
    if (!vet_sample_run(verifier->execution, &desc, &sample, error))
        return false;
    vet_scoped char *damage = sample.damage;
    *elapsed = sample.elapsed;
    verifier->sample_s = elapsed->host_s;
    if (!judge(verifier, &sample.answer, error))
        return false;
    // A wrong answer says more than the stray write that may come with it.
    if (damage && !verifier->out->wrong)
        blame_sample(verifier, damage);
    return true;
}

static bool sample_on_device(vet_verifier *verifier, vet_elapsed *elapsed, vet_error *error) {
    vet_storage *storage = &verifier->execution->storage;
    uint64_t digest;
    bool ran;
    if (!vet_digester_sample(&verifier->digester, verifier->sampling, elapsed, &digest, &ran,
                             error))
        return false;
    if (!ran) {
        blame_sample(
            verifier,
            "the driver left out a launch of the kernel that resets and checks the outputs");
        return true;
    }
    if (digest == verifier->device_digest)
        return true;
    enter(verifier, VET_PHASE_READBACK);
    vet_answer answer = {storage->settings};
    if (!vet_storage_poison_readback(storage, error) ||
        !vet_storage_read_back(storage, &answer, error))
        return false;
    return judge(verifier, &answer, error);
}

// The device's digest is used only if it tells the answer that has just passed from reset memory.
static bool try_device(vet_verifier *verifier, vet_error *error) {
    vet_digester *digester = &verifier->digester;
    if (!vet_digester_create(digester, verifier->execution, error))
        return error->kind == VET_ERROR_UNAVAILABLE;
    bool ran;
    if (!vet_digester_sum(digester, &verifier->device_digest, &ran, error))
        return error->kind == VET_ERROR_UNAVAILABLE; // some drivers refuse only at the launch
    uint64_t reset_digest;
    bool reset_ran;
    if (!vet_digester_sum_reset(digester, &reset_digest, &reset_ran, error))
        return false;
    verifier->out->checked_on_device = ran && reset_ran && reset_digest != verifier->device_digest;
    return true;
}

bool vet_verifier_first(vet_verifier *verifier, vet_elapsed *elapsed, vet_error *error) {
    verifier->samples = 1;
    if (!sample_over_host(verifier, elapsed, error))
        return false;
    return verifier->out->wrong || try_device(verifier, error);
}

bool vet_verifier_next(vet_verifier *verifier, vet_elapsed *elapsed, vet_error *error) {
    verifier->samples++;
    if (verifier->out->checked_on_device)
        return sample_on_device(verifier, elapsed, error);
    return sample_over_host(verifier, elapsed, error);
}

void vet_verifier_clear(vet_verifier *verifier) {
    vet_digester_clear(&verifier->digester);
}
