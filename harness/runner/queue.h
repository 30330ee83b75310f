// The job queue, through which every command reaches a driver. It starts workers, holds the device
// locks, applies the timeouts, gives up on lost devices, and stops at an interrupt or at a mistake
// in a script.
#pragma once

#include "model/outcome.h"
#include "model/request.h"

// A request, and what has become of it so far. One worker serves its jobs in order. If that dies
// or hangs it costs the job that it was on, and a new one takes up the rest.
typedef struct vet_work vet_work;
struct vet_work {
    vet_request request;
    void *user;

    // These are optional, and are called while the device is locked. False stops the queue.
    // `on_outcome` follows each job; the worker is gone by then if it was that one's last. Jobs
    // that it adds to the request get a new worker, unless that is streamed.
    bool (*on_outcome)(vet_work *work, vet_error *error);
    bool (*on_wait)(vet_work *work, vet_error *error); // at least ten times a second
    void (*on_progress)(vet_work *work, const json_t *progress);

    size_t job;          // that is under way, or that `outcome` is of
    vet_phase phase;     // of that job
    vet_outcome outcome; // the latest
};

typedef struct {
    const vet_target *target;
    int failed_opens; // in a row
    bool stuck;       // a worker could not be killed, and may hold the whole device
} vet_target_health;

// Empty when zeroed, and freed as any list. It remembers what is lost for as long as it lives.
typedef VET_LIST(vet_target_health) vet_queue;

// Runs these at the same time, each to its last job. They are in the order of their devices. Jobs
// on a lost target end as errors, with no worker. A process that waits for a device gets it between
// two jobs. Fails as unavailable if an interrupt comes, a device is not free in time, or the host
// keeps a worker from starting or from doing its job, which then has no outcome.
bool vet_queue_run(vet_queue *queue, vet_work *works, size_t count, vet_error *error);

// Why the target is no longer tried, or NULL.
const char *vet_queue_loss(const vet_queue *queue, const vet_target *target);

// Gives another chance to a target that could not be opened.
void vet_queue_retry_target(vet_queue *queue, const vet_target *target);

void vet_work_clear(vet_work *work);
