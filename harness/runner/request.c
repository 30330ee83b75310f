// The options and settings that cross from the supervisor to a worker.
#include "runner/request.h"

#include "lua/script.h"
#include "runner/select/options.h"

#include <math.h>

vet_request vet_request_for(vet_task task, const vet_selection *selection,
                            const vet_target *target) {
    const json_t *options = selection->options;
    return (vet_request){
        .task = task,
        .target = target,
        .environment = json_incref(json_object_get(target->description, "environment")),
        .timeout_s = vet_option_number(options, "timeout", VET_USUAL_TIMEOUT_S),
        .wait_s = vet_option_number(options, "wait", INFINITY),
        .budget_s = vet_option_number(options, "budget", VET_USUAL_BUDGET_S),
        .kernels = vet_text_copy(vet_option_text(options, "kernels")),
        .debug = vet_json_flag(options, "debug"),
        .shader_cache = vet_json_flag(options, "shader-cache"),
        .exhaustive = vet_json_flag(options, "exhaustive"),
    };
}

vet_request_job *vet_request_add_job(vet_request *request, const vet_job *job) {
    vet_request_job entry = {
        .name = vet_text_copy(vet_script_operand(job->settings.of)),
        .variant = vet_text_copy(job->variant->name),
        .params = vet_settings_to_json(&job->settings),
        .seed = job->settings.seed,
    };
    VET_SET(entry.script_hash, "%s", vet_script_describe(&job->settings).hash);
    VET_APPEND(request->jobs, entry);
    return &request->jobs.items[request->jobs.count - 1];
}

double vet_request_compute_limit_s(const vet_selection *selection, const vet_test *test) {
    const double hang_limit_s = 5;
    return test->may_hang && !json_object_get(selection->options, "timeout") ? hang_limit_s : 0;
}

vet_request_job *vet_request_add_test(vet_request *request, const vet_selection *selection,
                                      const char *name, const char *fault) {
    vet_request_job entry = {
        .name = vet_text_copy(name),
        .seed = (uint64_t)vet_option_number(selection->options, "seed", VET_USUAL_SEED),
    };
    VET_SET(entry.fault, "%s", fault);
    VET_APPEND(request->jobs, entry);
    return &request->jobs.items[request->jobs.count - 1];
}
