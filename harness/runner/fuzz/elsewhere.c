// Runs a reduced failure on the other targets, which shows whether it is one driver's alone.
#include "runner/fuzz/findings.h"

#include "base/interrupt.h"
#include "base/progress.h"
#include "runner/request.h"

static bool take_other_verdict(vet_work *work, vet_error *error) {
    json_t *finding = json_object_get(((vet_finding *)work->user)->result, "finding");
    vet_json_set_text(vet_json_object_at(finding, "other_targets"), work->request.target->id,
                      vet_statuses[work->outcome.status]);
    vet_request_clear_jobs(&work->request);
    return true;
}

bool vet_finding_try_elsewhere(const vet_findings *findings, vet_finding *finding, vet_queue *queue,
                               vet_error *error) {
    const vet_selection *selection = findings->selection;
    bool ok = true;
    VET_EACH (target, selection->targets) {
        vet_scoped char *skip = vet_findings_why_skipped(findings, *target);
        if (!ok || skip || *target == findings->target || vet_queue_loss(queue, *target))
            continue;
        vet_progress("trying %s on %s", vet_json_text(finding->result, "name"), (*target)->id);
        vet_work work = {vet_request_for(VET_TASK_FUZZ, selection, *target), finding,
                         .on_outcome = take_other_verdict};
        VET_APPEND(work.request.jobs,
                   (vet_request_job){.program = vet_generated_to_json(&finding->program)});
        ok = vet_queue_run(queue, &work, 1, error) || vet_interrupted();
        vet_work_clear(&work);
    }
    return ok;
}
