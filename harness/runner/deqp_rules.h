// Reads the lines of deqp-runner's files, in which Mesa keeps its expectations. A baseline has
// `NAME,STATUS[,SECONDS]`, and a file of flakes or of skips has regular expressions.
#pragma once

#include "base/json.h"
#include "base/text.h"

// Whether a line of the file at `path` has one of those forms.
bool vet_deqp_line_is(const char *path, const char *line);

// Adds such a line's rules. `known` has the names of gpuvet's tests and cases. These files also
// serve other suites, so a line that names none of them is no error, and only sets `foreign`.
bool vet_deqp_line_read(const char *path, char *line, const vet_names *known, json_t *rules,
                        bool *foreign, vet_error *error);
