// The options that choose work and targets. Suites take the same ones as keys.
#pragma once

#include "base/option.h"

#include <stdint.h>

extern const vet_option vet_work_options[];   // which problems
extern const vet_option vet_target_options[]; // where
extern const vet_option vet_run_options[];    // how often and how long

// Rows that several commands have, each with its own help.
// The most that a flag may ask for: a week for one wait, and a leap year for a whole run.
enum { VET_LONGEST_WAIT_S = 7 * 24 * 3600, VET_LONGEST_RUN_S = 366 * 24 * 3600 };

#define VET_TIMEOUT_OPTION(help)                                                                   \
    { "timeout", "SECONDS", VET_OPTION_DURATION, help, 0.1, VET_LONGEST_WAIT_S }
#define VET_BUDGET_OPTION(help)                                                                    \
    { "budget", "SECONDS", VET_OPTION_DURATION, help, 0, 3600 }
#define VET_WAIT_OPTION                                                                            \
    {                                                                                              \
        "wait", "SECONDS", VET_OPTION_DURATION,                                                    \
            "exit with 3 if a device stays in use for this long (no limit)", 0, VET_LONGEST_WAIT_S \
    }

enum { VET_USUAL_TIMEOUT_S = 120, VET_USUAL_SEED = 1 };
#define VET_USUAL_BUDGET_S 0.5
