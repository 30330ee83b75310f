// Names the machines of a fleet that are equipped unlike most of their peers. Where there is no
// majority of at least two, nothing is named.
#pragma once

#include "results/analysis/machines.h"

// `devices` are like each other. These look for a missing API or another driver, and a narrow link.
void vet_equipment_check_drivers(json_t *fleet, const json_t *devices);
void vet_equipment_check_links(json_t *fleet, const json_t *devices);

// `machines` have the same processor.
void vet_equipment_check_gpus(const json_t *machines);
