// Chooses the source for a device, and reads energy and power from it.
#include "worker/sensors/readers.h"

#include "base/files.h"

#include <math.h>

void vet_conditions_set(json_t *conditions, const char *key, double value_or_nan) {
    if (isfinite(value_or_nan))
        vet_json_set_real(conditions, key, value_or_nan);
}

void vet_conditions_throttle(json_t *conditions, const char *reason) {
    json_t *reasons = vet_json_array_at(conditions, "throttle_reasons");
    if (!vet_json_has_text(reasons, reason))
        json_array_append_new(reasons, json_string(reason));
}

void vet_sensors_open(vet_sensors *sensors, const vet_device *device, const char *root) {
    *sensors = (vet_sensors){.root = root, .cpu = !device->gpu};
    vet_nvml_open(sensors, device);
    vet_sysfs_open(sensors, device);
    vet_sensors_begin(sensors);
}

json_t *vet_sensors_read(const vet_sensors *sensors) {
    json_t *conditions = json_object();
    if (sensors->nvml)
        vet_nvml_read(sensors, conditions);
    else
        vet_sysfs_read(sensors, conditions);
    vet_sysfs_allow_for_slot(sensors, conditions);
    vet_conditions_set(conditions, "power_w", vet_sensors_power_w(sensors));
    vet_processor_read(sensors, conditions);
    json_object_set_new(conditions, "throttled",
                        json_boolean(json_object_get(conditions, "throttle_reasons")));
    if (!json_object_get(conditions, "shared"))
        json_object_set_new(conditions, "shared",
                            json_boolean(vet_json_real(conditions, "other_processes") > 0));
    return conditions;
}

double vet_sensors_energy_j(const vet_sensors *sensors) {
    if (sensors->nvml)
        return sensors->partitioned ? NAN : vet_nvml_energy_j(sensors->nvml);
    if (!sensors->cpu)
        return 1e-6 * vet_sysfs_reading(sensors, "energy", "input");
    double total_j = NAN;
    for (int package = 0;; package++) {
        char folder[600];
        char name[32];
        VET_SET(folder, "%s/sys/class/powercap/intel-rapl:%d", sensors->root, package);
        double joules = 1e-6 * vet_sysfs_number(folder, "energy_uj");
        if (isnan(joules) || !vet_file_line(name, sizeof name, "%s/name", folder))
            return total_j;
        if (vet_starts_with(name, "package"))
            total_j = isnan(total_j) ? joules : total_j + joules;
    }
}

double vet_sensors_power_w(const vet_sensors *sensors) {
    if (sensors->nvml)
        return sensors->partitioned ? NAN : vet_nvml_power_w(sensors->nvml);
    double now_w = 1e-6 * vet_sysfs_number(sensors->monitor, "power1_input");
    return isnan(now_w) ? 1e-6 * vet_sysfs_number(sensors->monitor, "power1_average") : now_w;
}
