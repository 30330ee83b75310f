// The man page and bash completion, written from the tables that feed --help.
#pragma once

#include "cli/cli.h"

// What the program is, and its exit statuses from 0, each as a phrase.
extern const char vet_cli_purpose[];
extern const char *const vet_exit_meanings[VET_EXIT_UNDECIDED + 1];

void vet_cli_print_man_page(const vet_cli_command *const *commands, size_t count);
void vet_cli_print_completion(const vet_cli_command *const *commands, size_t count);
