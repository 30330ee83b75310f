// Reads expectations files. A line is a rule:
// `fail|crash|flake|skip TARGET-GLOB NAME-GLOB [version=GLOB] [# reason]`,
// or a line of one of deqp-runner's files.
#pragma once

#include "base/json.h"

// The rules of these files, as a new array for results/expectations.h. A failure names the file and
// the line.
json_t *vet_rules_read(const json_t *paths, vet_error *error);
