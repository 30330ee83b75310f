// A worker's messages, and the way from a job's entry to its plan.
#include "worker/tasks/task.h"

#include "base/files.h"
#include "ipc/protocol.h"
#include "ipc/refusal.h"
#include "lua/script.h"

#include <errno.h>
#include <unistd.h>

static vet_phase current_phase;

static void send(const char *key, json_t *value) {
    json_auto_t *message = json_pack("{s:o}", key, value);
    vet_scoped char *text = json_dumps(message, JSON_COMPACT);
    vet_scoped char *line = vet_format("%s\n", text);
    fflush(NULL);
    vet_write_all(VET_MESSAGE_DESCRIPTOR, line, strlen(line));
}

void vet_task_enter(void *user, vet_phase phase) {
    current_phase = phase;
    send(VET_MESSAGE_PHASE, json_integer(phase));
    errno = 0; // a refusal that an earlier phase lived with explains no later failure
}

void vet_task_send_progress(json_t *progress) {
    send(VET_MESSAGE_PROGRESS, progress);
}

void vet_task_send_outcome(vet_outcome *outcome) {
    send(VET_MESSAGE_OUTCOME, vet_outcome_to_json(outcome));
    vet_outcome_clear(outcome);
    // The supervisor may give the device to another process instead, and then ends this one.
    char go_on;
    TEMP_FAILURE_RETRY(read(VET_MESSAGE_DESCRIPTOR, &go_on, 1));
    errno = 0;
}

bool vet_task_receive_job(vet_request_job *job) {
    // Nothing follows the line until this job has had its outcome.
    vet_scoped vet_text line = {0};
    while (line.length == 0 || line.data[line.length - 1] != '\n') {
        char chunk[4096];
        ssize_t count = TEMP_FAILURE_RETRY(read(VET_MESSAGE_DESCRIPTOR, chunk, sizeof chunk));
        if (count <= 0)
            return false;
        vet_text_add_bytes(&line, chunk, (size_t)count);
    }
    json_auto_t *json = json_loads(line.data, 0, NULL);
    *job = vet_request_job_from_json(json);
    return true;
}

vet_outcome vet_task_failure(const vet_error *error) {
    vet_refusal_report(errno);
    bool skip = error->kind == VET_ERROR_UNAVAILABLE;
    return (vet_outcome){
        .status = skip ? VET_SKIP : VET_ERROR,
        .phase = skip ? VET_NO_PHASE : current_phase,
        .reason = vet_trim(vet_text_copy(error->text)),
        .mistake = error->kind == VET_ERROR_SCRIPT,
    };
}

bool vet_task_may_have_lost(const vet_session *session, const vet_outcome *outcome) {
    if (outcome->status != VET_ERROR)
        return false;
    if (outcome->phase != VET_PHASE_COMPILE)
        return true;
    return session->backend->is_lost && session->backend->is_lost(session->context);
}

bool vet_task_open(const vet_request *request, vet_session *session, vet_error *error) {
    if (session->context)
        return true;
    *session = (vet_session){
        .backend = request->target->backend,
        .desc = {request->target->index, request->debug, request->target->model},
        .caps = request->target->caps,
        .kernel_folder = request->kernels,
    };
    vet_task_enter(NULL, VET_PHASE_CONTEXT);
    if (vet_session_open(session, error))
        return true;
    error->kind = VET_ERROR_FAILED; // the target was there a moment ago
    return false;
}

static bool read_settings(const vet_request_job *job, vet_settings *settings, vet_error *error) {
    const vet_case *of = vet_script_or_case(job->name, NULL, error);
    if (!of)
        return false;
    *settings = vet_settings_default(of, VET_SMALL, job->seed);
    return vet_settings_from_json(settings, job->params, error);
}

bool vet_task_prepare(const vet_request *request, const vet_request_job *job, vet_error *error) {
    if (!*job->script_hash)
        return true;
    vet_task_enter(NULL, VET_PHASE_REFERENCE);
    vet_settings settings;
    if (read_settings(job, &settings, error) &&
        vet_same(job->script_hash, vet_script_describe(&settings).hash))
        return vet_script_prepare(&settings, request->timeout_s, error);
    vet_error_set(error, VET_ERROR_SCRIPT,
                  "%s or a file that it reads has changed during the run; run it again", job->name);
    return false;
}

bool vet_instance_create(vet_instance *instance, vet_session *session, const vet_request_job *job,
                         vet_error *error) {
    vet_settings *settings = &instance->settings;
    if (!read_settings(job, settings, error))
        return false;
    const vet_variant *variant = vet_case_variant(settings->of, job->variant);
    if (!vet_variant_plan(variant, settings, &session->caps, &instance->plan, error))
        return false;
    vet_execution_create(&instance->execution, session, settings, &instance->plan);
    return true;
}

void vet_instance_clear(vet_instance *instance) {
    vet_execution_clear(&instance->execution);
    vet_plan_clear(&instance->plan);
    *instance = (vet_instance){0};
}
