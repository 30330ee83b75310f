// Takes a digest of an execution's outputs, and poisons its buffers, by a kernel on the device.
// For a large answer that is many times as fast as the way over the host, and it touches no memory
// but those buffers, so the caches keep what a sample left in them.
#pragma once

#include "worker/execute/sample.h"

enum { VET_DIGEST_BINS = 4096 };

// The kernel's arguments for one launch.
typedef struct {
    _Alignas(16) uint32_t words[8];
} vet_digest_arguments;

// Launches that together cover some buffers.
typedef struct {
    VET_LIST(vet_command) commands;
    VET_LIST(vet_digest_arguments) arguments;
    vet_batch batch;
    uint32_t workgroups;
} vet_digest_launches;

// Empty when zeroed. It must not move.
typedef struct {
    vet_execution *subject;
    vet_plan plan;
    vet_execution kernel;
    vet_digest_launches summing, poisoning;
    vet_range sums;                       // they only ever grow, so they need no reset
    uint32_t before[1 + VET_DIGEST_BINS]; // what they last were
} vet_digester;

// Fails as unavailable where the host serves as well, or the target cannot do it. Clear it,
// whatever the outcome.
bool vet_digester_create(vet_digester *digester, vet_execution *subject, vet_error *error);
void vet_digester_clear(vet_digester *digester);

// In these three, `ran` is false if the driver left out some of the kernel's work.
bool vet_digester_sum(vet_digester *digester, uint64_t *digest, bool *ran, vet_error *error);

// Poisons the buffers, runs a sample of the subject, and takes the digest of its answer.
bool vet_digester_sample(vet_digester *digester, const vet_sample_desc *desc, vet_elapsed *elapsed,
                         uint64_t *digest, bool *ran, vet_error *error);

// The digest that a sample would have if it did nothing. The kernel is of use only where that
// differs from the digest of a right answer.
bool vet_digester_sum_reset(vet_digester *digester, uint64_t *digest, bool *ran, vet_error *error);
