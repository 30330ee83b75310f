// The tasks that a worker can be given, and the steps that they share.
#pragma once

#include "model/outcome.h"
#include "model/request.h"
#include "worker/execute/sample.h"

void vet_task_run(const vet_request *request);
void vet_task_reference(const vet_request *request);
void vet_task_reproduce(const vet_request *request);
void vet_task_conform(const vet_request *request);
void vet_task_stress(const vet_request *request);
void vet_task_fuzz(const vet_request *request);

// Tells the supervisor of a new phase. It serves as an `on_phase`, and does not use `user`.
void vet_task_enter(void *user, vet_phase phase);

// These two release what they send. The second waits until the next job may begin.
void vet_task_send_progress(json_t *progress);
void vet_task_send_outcome(vet_outcome *outcome);

// After an outcome, the next job of a streamed request; the caller clears it. False if none comes.
bool vet_task_receive_job(vet_request_job *job);

// The outcome for a failure in the current phase: `skip` if something is unavailable, else `error`.
vet_outcome vet_task_failure(const vet_error *error);

// After an error the context may be lost. Few APIs lose it to a kernel that does not compile.
bool vet_task_may_have_lost(const vet_session *session, const vet_outcome *outcome);

// Opens the request's target, unless the session is open.
bool vet_task_open(const vet_request *request, vet_session *session, vet_error *error);

// Loads a job's script, if it has one, and makes its inputs. No timeout counts that.
bool vet_task_prepare(const vet_request *request, const vet_request_job *job, vet_error *error);

// A job's problem, made ready to run. Empty when zeroed; it must not move.
typedef struct {
    vet_settings settings;
    vet_plan plan;
    vet_execution execution;
} vet_instance;

// Builds the job's plan for an open session. Clear the instance, whatever the outcome.
bool vet_instance_create(vet_instance *instance, vet_session *session, const vet_request_job *job,
                         vet_error *error);
void vet_instance_clear(vet_instance *instance);
