// Checks a device's timer against the host clock.
#pragma once

#include "base/stats.h"
#include "worker/execute/execution.h"

typedef struct {
    bool trusted;
    double ratio;        // of the timer to the host clock, or NAN
    double repetition_s; // what the first dispatch takes as one of many, or 0
    double delay_s;      // the least that the host was seen to add to a submission
    bool host_was_late;  // that is why the timer read so much less of the samples
    bool inconclusive;   // it is not trusted, though the host's own work may explain its readings
    char reason[160];    // why it is not trusted
} vet_timer_verdict;

// Times the plan's first dispatch, and repetitions of it that take at least 10 ms. It leaves the
// buffers that the plan writes in disorder.
bool vet_timer_check(vet_execution *execution, vet_timer_verdict *verdict, vet_error *error);

// If the timer read much less of the samples than the host clock did, runs the plan some more to
// see whether the host was only late.
bool vet_timer_recheck(vet_execution *execution, vet_timer_verdict *verdict,
                       const vet_numbers *device_s, const vet_numbers *host_s, vet_error *error);

// Withdraws the trust if the timer's readings of the samples cannot be true.
void vet_timer_review(vet_timer_verdict *verdict, const vet_numbers *device_s,
                      const vet_numbers *host_s);
