// The places that conditions come from.
#pragma once

#include "worker/sensors/counters.h"

// nvml.c
void vet_nvml_open(vet_sensors *sensors, const vet_device *device);
void vet_nvml_read(const vet_sensors *sensors, json_t *conditions);
double vet_nvml_energy_j(void *handle);
double vet_nvml_power_w(void *handle);

// nvml_counters.c
void vet_nvml_load_counters(const char *const *files);
void vet_nvml_count(void *handle, json_t *counts);
void vet_nvml_read_gauges(void *handle, json_t *conditions);
void vet_nvml_read_link(void *handle, json_t *conditions);
bool vet_nvml_is_lost(void *handle);
// A set that gathers the card's Xid events, or NULL.
void *vet_nvml_watch(void *handle);
void vet_nvml_take_xids(void *set, json_t *xids);
void vet_nvml_unwatch(void *set);

// sysfs_counters.c
void vet_sysfs_count(const vet_sensors *sensors, json_t *counts);
void vet_sysfs_read_gauges(const vet_sensors *sensors, json_t *conditions);
void vet_sysfs_read_link(const vet_sensors *sensors, json_t *conditions);
// Lowers `max_link_width` to that of a slot which is narrower than the card, but of a usual width.
void vet_sysfs_allow_for_slot(const vet_sensors *sensors, json_t *conditions);

// sysfs.c
enum { VET_MOST_CHANNELS = 8 }; // of one kind in a monitor, as far as they are read
// The number in a file, or NAN.
double vet_sysfs_number(const char *folder, const char *name);
// A reading of the monitor such as "temp", "input", from the first channel that has it; or NAN.
double vet_sysfs_reading(const vet_sensors *sensors, const char *kind, const char *item);
void vet_sysfs_open(vet_sensors *sensors, const vet_device *device);
void vet_sysfs_read(const vet_sensors *sensors, json_t *conditions);

// processor.c, which also has vet_sensors_begin
void vet_processor_read(const vet_sensors *sensors, json_t *conditions);

void vet_conditions_set(json_t *conditions, const char *key, double value_or_nan);
void vet_conditions_throttle(json_t *conditions, const char *reason);
