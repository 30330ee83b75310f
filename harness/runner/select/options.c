// The tables of the options for work, targets and runs, with their help and ranges.
#include "runner/select/options.h"

const vet_option vet_work_options[] = {
    {"suite", "SUITE", VET_OPTION_TEXT,
     "a built-in suite or an INI file; core unless cases are named"},
    {"size", "tiny|small|medium|large", VET_OPTION_TEXT,
     "the problem size; by default it suits the device"},
    {"set", "NAME=VALUE", VET_OPTION_REPEATED,
     "set a parameter; CASE.NAME for one case, and A,B or 1k..64M:x4 for several results"},
    {"variant", "NAME", VET_OPTION_TEXT,
     "run this variant, or all, in place of the fastest that fits"},
    {"math", "strict|default|fast", VET_OPTION_TEXT,
     "what compilers may do to arithmetic (default)"},
    {"flush-cache", "", VET_OPTION_SWITCH, "empty the device's caches before each sample"},
    {"seed", "N", VET_OPTION_WHOLE, "the seed of the inputs (1)", 0, UINT32_MAX},
    {0},
};

const vet_option vet_target_options[] = {
    {"backend", "A,B", VET_OPTION_LIST, "only these backends"},
    {"device", "ID", VET_OPTION_LIST, "only this device, or those whose model has this text"},
    {"target", "GLOB", VET_OPTION_LIST, "only targets whose id matches, such as '*/opencl/*'"},
    {"exclude", "GLOB", VET_OPTION_REPEATED,
     "leave out matching targets, backends, cases and names"},
    {"require-gpus", "N", VET_OPTION_WHOLE, "exit with 3 unless this many GPUs can be used", 0,
     1024},
    {0},
};

const vet_option vet_run_options[] = {
    {"runs", "N", VET_OPTION_WHOLE, "fresh processes for each result (1)", 1, 1000},
    VET_TIMEOUT_OPTION("the limit for one run, not counting its check (120)"),
    VET_BUDGET_OPTION("the most to spend on one run's samples (0.5)"),
    {0},
};
