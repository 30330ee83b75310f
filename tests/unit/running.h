// Runs a plan on the software drivers, as a worker would.
#pragma once

#include "execute/execution.h"
#include "plan/fit.h"

// Opens a backend's first target on the processor. False if there is none.
static inline bool open_target(const char *backend, bool debug, vet_session *session) {
    vet_error error = {0};
    vet_targets targets = {0};
    *session = (vet_session){.backend = vet_backend_find(backend, &error), .desc.debug = debug};
    session->backend->enumerate(session->backend, &targets, &error);
    bool found = false;
    VET_EACH (target, targets) {
        if (found || target->caps.gpu)
            continue;
        found = true;
        session->desc.index = target->index;
        session->caps = target->caps;
    }
    free(targets.items);
    return found && vet_session_open(session, &error);
}

// Gives the outputs to `check` if the plan runs. Clears the plan.
static inline bool run_plan(vet_session *session, vet_plan *plan,
                            void (*check)(const vet_answer *answer), vet_error *error) {
    bool ran = vet_plan_finish(plan, error) && vet_plan_fits(plan, error);
    vet_execution execution = {0};
    if (ran)
        vet_execution_init(&execution, session, NULL, plan, (vet_fault){0});
    vet_storage *storage = &execution.storage;
    vet_answer answer;
    vet_elapsed elapsed;
    double upload_s;
    ran = ran && vet_execution_compile(&execution, error) && vet_storage_allocate(storage, error) &&
          vet_storage_upload(storage, &upload_s, error) && vet_storage_poison(storage, error) &&
          vet_storage_restore(storage, error) && vet_execution_schedule(&execution, error) &&
          vet_execution_run(&execution, INFINITY, &elapsed, error) &&
          vet_storage_read_back(storage, &answer, error);
    if (ran)
        check(&answer);
    vet_execution_clear(&execution);
    vet_plan_clear(plan);
    return ran;
}
