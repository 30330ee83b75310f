// A plan made ready on one target: its programs, its memory, and its passes as submissions.
#pragma once

#include "worker/execute/storage.h"

// What is known of one step of the plan.
typedef struct {
    char *values; // laid out by vet_dispatch_value_offset
    vet_program *program;
    bool prints;
    const bool *padded; // as in vet_program_desc
    double group_s; // the expected time of one workgroup, or of one byte of a copy; 0 if not known
} vet_prepared_step;

typedef struct {
    double device_s; // NAN without a timer
    double host_s;
    double processor_s; // that all of this process's threads used; only for a whole run
} vet_elapsed;

typedef struct {
    vet_session *session;
    // Where its batches go: the session's backend and context, or a wrapper that it owns.
    const vet_backend *backend;
    vet_context *context;
    vet_plan *plan;
    vet_unrolled unrolled;
    vet_storage storage;
    vet_prepared_step *steps;
    vet_memory *printed; // if a kernel prints
    vet_text notes;      // on what was allowed and may still explain a wrong answer

    VET_LIST(char *) packed; // the steps' values, which it owns
    VET_LIST(vet_command) commands;
    VET_LIST(vet_batch) batches;
} vet_execution;

// Everything given must outlive the execution, which must not move. The plan takes on the workgroup
// size that a standalone kernel states.
void vet_execution_create(vet_execution *execution, vet_session *session,
                          const vet_settings *settings, vet_plan *plan);
void vet_execution_clear(vet_execution *execution);

bool vet_execution_compile(vet_execution *execution, vet_error *error);

static inline vet_prepared_step *vet_execution_step(const vet_execution *execution,
                                                    const vet_pass *pass) {
    return &execution->steps[pass->step - execution->plan->steps.items];
}

// The command for all of a pass. Memory must be allocated.
vet_command vet_execution_command(const vet_execution *execution, const vet_pass *pass);

// Submissions aim to take no longer than this; desktops reset a GPU after about two seconds.
#define VET_SUBMISSION_S 0.25
enum { VET_SUBMISSION_COMMANDS = 4096 };

// Lays the passes out in submissions, by the steps' `group_s`.
bool vet_execution_schedule(vet_execution *execution, vet_error *error);

// Lays them out again, so that the next run goes on from what the last one left.
bool vet_execution_continue(vet_execution *execution, vet_error *error);

// For a batch that will be submitted several times. Forget it, whatever the outcome.
bool vet_execution_record(vet_execution *execution, vet_batch *batch, vet_error *error);
void vet_execution_forget(vet_execution *execution, vet_batch *batch);

bool vet_execution_submit(vet_execution *execution, const vet_batch *batch, vet_elapsed *elapsed,
                          vet_error *error);

// Runs the plan once. Fails as unavailable if the host clock would pass `deadline_s` first.
bool vet_execution_run(vet_execution *execution, double deadline_s, vet_elapsed *elapsed,
                       vet_error *error);

// sample.c: takes a new execution through one untimed sample. A write to a guard is a failure.
bool vet_execution_answer(vet_execution *execution, vet_answer *answer, vet_error *error);

// print.c: empties the buffer that kernels print to, and writes what it holds to stderr.
bool vet_print_reset(vet_execution *execution, vet_error *error);
bool vet_print_report(vet_execution *execution, vet_error *error);
enum { VET_PRINT_BYTES = 4 * (1 + VET_PRINT_RECORDS * VET_PRINT_RECORD_WORDS) };
