// The commands. One table describes each to the parser and to the help.
#pragma once

#include "base/option.h"

typedef enum {
    VET_EXIT_PASS,
    VET_EXIT_FAILURE,
    VET_EXIT_USAGE,
    VET_EXIT_UNAVAILABLE,
    VET_EXIT_UNDECIDED,
    VET_EXIT_REFUSED, // no status yet: a command's error is still to be told, and decides it
} vet_exit;

enum { VET_MAX_OPTION_TABLES = 8 };

// Loops with `option` as each row of a list of tables that ends in NULL.
#define VET_EACH_OPTION(option, tables)                                                            \
    for (const vet_option *const *option##_table = (tables); *option##_table; option##_table++)    \
        for (const vet_option *option = *option##_table; option->name; option++)

typedef struct {
    const char *name;
    const char *operands; // as the help shows them; NULL if it takes none
    const char *summary;
    const vet_option *options[VET_MAX_OPTION_TABLES + 1];
    // `given` has the options by name, and any other words under `operands`.
    vet_exit (*run)(const json_t *given, vet_error *error);
    // Optional: has the last word on the exit status, even if the words could not be parsed.
    int (*exit_status)(vet_exit status, int count, char *const *words);
} vet_cli_command;

extern const vet_cli_command vet_command_devices, vet_command_list, vet_command_run,
    vet_command_emit, vet_command_conform, vet_command_doctor, vet_command_selftest,
    vet_command_stress, vet_command_tune, vet_command_ab, vet_command_compare, vet_command_export,
    vet_command_history, vet_command_chart, vet_command_report, vet_command_new, vet_command_pixel,
    vet_command_fleet, vet_command_outliers, vet_command_fuzz, vet_command_health,
    vet_command_reproduce;

extern const vet_option vet_format_options[];
extern const vet_option vet_debug_options[];

static inline bool vet_wants_json(const json_t *given) {
    return vet_json_is(given, "format", "json");
}

// Says what went wrong, and returns 3 if something was unavailable, else 2.
vet_exit vet_cli_refuse(const vet_error *error);

// Reads the words after the command's name into a new object, or returns NULL.
json_t *vet_cli_parse(const vet_cli_command *command, int count, char *const *words,
                      vet_error *error);
void vet_cli_help(const vet_cli_command *command);

// The reverse, for another gpuvet: a new array with a --NAME=VALUE for each value that was given
// to an option of `tables`, unless its name is among the words of `except`.
json_t *vet_cli_flags(const json_t *given, const vet_option *const *tables, const char *except);
