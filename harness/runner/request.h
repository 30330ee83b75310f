// Turns a selection's jobs into what a worker is told.
#pragma once

#include "model/conformance/test.h"
#include "model/request.h"
#include "runner/select/selection.h"

// A request with the selection's options, and no jobs yet.
vet_request vet_request_for(vet_task task, const vet_selection *selection,
                            const vet_target *target);

// For the job of a conformance test: short if the test may hang and no --timeout was given.
double vet_request_compute_limit_s(const vet_selection *selection, const vet_test *test);

// Both return the new entry, which is valid until the next is added.
vet_request_job *vet_request_add_job(vet_request *request, const vet_job *job);
vet_request_job *vet_request_add_test(vet_request *request, const vet_selection *selection,
                                      const char *name, const char *fault);
