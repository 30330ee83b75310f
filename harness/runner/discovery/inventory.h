// Finds the machine's devices and targets, with a worker for each backend.
#pragma once

#include "backend.h"
#include "base/json.h"

typedef struct {
    const json_t *backends; // names; if this is NULL, all that are quick to ask
    const char *machine;    // the name to give the machine; NULL for its host name
    double timeout_s;
    bool echo;
    bool cached; // a backend whose targets are in $GPUVET_DEVICE_CACHE is not asked
    // If this object is given, it gets for each backend why its drivers' libraries do not load.
    json_t *load_failures;
} vet_inventory_options;

// Empty when zeroed.
typedef struct {
    VET_LIST(vet_device) devices;
    VET_LIST(vet_target) targets;
    // As in a result file: `machine`, `devices`, `targets`, and `missing`, which has a {backend,
    // reason} for each backend without a target, and for each driver that crashed or hung, which
    // also has a `status`.
    json_t *description;

    // What the host and the backends have said so far, the latter by name.
    json_t *machine, *pci_gpus, *reported, *missing;
} vet_inventory;

// Asks those of the backends that have not been asked yet, and makes the devices and targets anew.
// Fails as vet_queue_run does. Clear the inventory, whatever the outcome.
bool vet_inventory_ask(vet_inventory *inventory, const vet_inventory_options *options,
                       vet_error *error);

void vet_inventory_clear(vet_inventory *inventory);

// The description of a new inventory, or NULL.
json_t *vet_inventory_take(const vet_inventory_options *options, vet_error *error);
