// Runs generated programs on one context, and checks each against the interpreter. The jobs come
// one at a time, since the next may follow from the verdict on the last.
#include "worker/tasks/task.h"

#include "debug.h"
#include "model/generated/program.h"
#include "model/plan/fit.h"

// `wrong` gets the reason why the answer is wrong, or NULL.
static bool run_plan(vet_execution *execution, const vet_generated *program,
                     const vet_generated_answer *expected, char **wrong, vet_error *error) {
    vet_sample_desc desc = {.unprobed = true, .inspects_inputs = true};
    vet_sample sample;
    vet_task_enter(NULL, VET_PHASE_COMPILE);
    if (!vet_execution_compile(execution, error))
        return false;
    vet_task_enter(NULL, VET_PHASE_COMPUTE);
    if (!vet_sample_set_up(execution, &desc, NULL, error) ||
        !vet_sample_run(execution, &desc, &sample, error))
        return false;
    *wrong = sample.damage ? sample.damage : vet_generated_check(program, expected, &sample.answer);
    return true;
}

static bool run_program(vet_session *session, const vet_generated *program, char **wrong,
                        vet_error *error) {
    vet_generated_answer expected;
    if (!vet_generated_interpret(program, &expected, error))
        return false;
    vet_scoped char *kernel = vet_generated_kernel(program);
    vet_generated_launch launch = {.program = program, .kernel = kernel};
    vet_plan plan = {.caps = session->caps, .real = VET_FLOAT};
    vet_generated_plan(&launch, &plan);
    bool ok = vet_plan_finish(&plan, error) && vet_plan_fits(&plan, error);
    if (ok) {
        vet_execution execution = {0};
        vet_execution_create(&execution, session, &launch.settings, &plan);
        ok = run_plan(&execution, program, &expected, wrong, error);
        vet_execution_clear(&execution);
        vet_session_forget_programs(session);
    }
    vet_plan_clear(&plan);
    return ok;
}

static vet_outcome run_job(const vet_request *request, vet_session *session,
                           const vet_request_job *job) {
    vet_error error;
    if (!vet_task_open(request, session, &error))
        return vet_task_failure(&error);
    vet_task_send_progress(json_object());
    vet_task_enter(NULL, VET_PHASE_REFERENCE);
    vet_scoped vet_generated program = job->program ? vet_generated_from_json(job->program)
                                                    : vet_generate(job->seed, job->without);
    vet_scoped char *wrong = NULL;
    unsigned complaints = vet_debug_complaints();
    bool ok = run_program(session, &program, &wrong, &error);
    if (ok && vet_debug_complaints() != complaints)
        ok = vet_fail(&error, "the API's own checks complained");
    return ok ? vet_outcome_of(wrong ? VET_WRONG : VET_PASS, wrong) : vet_task_failure(&error);
}

static void answer_job(const vet_request *request, vet_session *session,
                       const vet_request_job *job) {
    vet_outcome outcome = run_job(request, session, job);
    if (vet_task_may_have_lost(session, &outcome))
        vet_session_close(session);
    vet_task_send_outcome(&outcome);
}

void vet_task_fuzz(const vet_request *request) {
    vet_session session = {0};
    answer_job(request, &session, request->jobs.items);
    for (vet_request_job job; vet_task_receive_job(&job); vet_request_job_clear(&job))
        answer_job(request, &session, &job);
    vet_session_close(&session);
}
