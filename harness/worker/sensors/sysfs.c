// What the kernel's drivers for AMD's and Intel's GPUs, and its monitors of the CPU, tell.
#include "worker/sensors/readers.h"

#include "base/files.h"

#include <glob.h>
#include <math.h>
#include <unistd.h>

double vet_sysfs_number(const char *folder, const char *name) {
    char line[64];
    char *end = line;
    double number =
        *folder && vet_file_line(line, sizeof line, "%s/%s", folder, name) ? strtod(line, &end) : 0;
    return end == line ? NAN : number;
}

#define scoped_glob __attribute__((cleanup(globfree))) glob_t

// The paths under a folder that match.
static glob_t matching(const char *folder, const char *pattern) {
    glob_t found = {0};
    vet_scoped char *whole = vet_format("%s/%s", folder, pattern);
    glob(whole, GLOB_BRACE, NULL, &found);
    return found;
}

static double first_number(const char *folder, const char *pattern) {
    scoped_glob found = matching(folder, pattern);
    return found.gl_pathc > 0 ? vet_sysfs_number("/", found.gl_pathv[0]) : NAN;
}

static double in_channel(const vet_sensors *sensors, const char *kind, int channel,
                         const char *item) {
    char name[64];
    VET_SET(name, "%s%d_%s", kind, channel, item);
    return vet_sysfs_number(sensors->monitor, name);
}

// Channel 1 is the whole card or the chip's edge. Where it is missing, channel 2 is xe's package or
// the hot spot of an MI300. Later ones are the memory's.
static int channel_with(const vet_sensors *sensors, const char *kind, const char *item) {
    return isnan(in_channel(sensors, kind, 1, item)) ? 2 : 1;
}

double vet_sysfs_reading(const vet_sensors *sensors, const char *kind, const char *item) {
    return in_channel(sensors, kind, channel_with(sensors, kind, item), item);
}

// The hot spot or the memory mostly reaches its limit long before the chip's edge does.
static bool is_too_hot(const vet_sensors *sensors) {
    for (int channel = 1; channel <= VET_MOST_CHANNELS; channel++) {
        double critical = in_channel(sensors, "temp", channel, "crit");
        if (critical > 0 && in_channel(sensors, "temp", channel, "input") >= critical)
            return true;
    }
    return false;
}

void vet_sysfs_open(vet_sensors *sensors, const vet_device *device) {
    const char *pci = device->pci;
    const char *platform = device->platform;
    if (*pci || *platform)
        VET_SET(sensors->folder, "%s/sys/bus/%s/devices/%s", sensors->root,
                *pci ? "pci" : "platform", *pci ? pci : platform);
    if (!sensors->cpu && !*sensors->folder)
        return;
    scoped_glob monitors = sensors->cpu ? matching(sensors->root, "sys/class/hwmon/hwmon*")
                                        : matching(sensors->folder, "hwmon/hwmon*");
    for (size_t i = 0; i < monitors.gl_pathc && !*sensors->monitor; i++) {
        char name[64];
        if (!sensors->cpu || (vet_file_line(name, sizeof name, "%s/name", monitors.gl_pathv[i]) &&
                              vet_has_word("coretemp k10temp cpu_thermal", name)))
            VET_SET(sensors->monitor, "%s", monitors.gl_pathv[i]);
    }
}

// i915 and xe each have a file for every reason, named after it.
static void read_throttle_reasons(const vet_sensors *sensors, json_t *conditions) {
    scoped_glob files =
        matching(sensors->folder, "{drm/card*/gt/gt0/throttle_,tile0/gt0/freq0/throttle/}reason_*");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *reason = strstr(strrchr(files.gl_pathv[i], '/'), "reason_") + strlen("reason_");
        if (vet_sysfs_number("/", files.gl_pathv[i]) == 1 && !vet_same(reason, "status"))
            vet_conditions_throttle(conditions, vet_starts_with(reason, "pl") ? "power" : reason);
    }
}

// The processes that have one of the device's nodes open, among those that this user may look at.
static double other_processes(const vet_sensors *sensors) {
    scoped_glob nodes = matching(sensors->folder, "drm/{card,renderD}*");
    if (nodes.gl_pathc == 0)
        return NAN;
    scoped_glob open_files = matching(sensors->root, "proc/[0-9]*/fd/*");
    long counted = getpid();
    double count = 0;
    for (size_t i = 0; i < open_files.gl_pathc; i++) {
        char target[64] = "";
        long pid =
            strtol(open_files.gl_pathv[i] + strlen(sensors->root) + strlen("/proc/"), NULL, 10);
        if (pid == counted || pid == getpid() ||
            readlink(open_files.gl_pathv[i], target, sizeof target - 1) < 0 ||
            !vet_starts_with(target, "/dev/dri/"))
            continue;
        for (size_t j = 0; j < nodes.gl_pathc; j++) {
            if (vet_same(strrchr(target, '/'), strrchr(nodes.gl_pathv[j], '/'))) {
                counted = pid;
                count++;
            }
        }
    }
    return count;
}

void vet_sysfs_read(const vet_sensors *sensors, json_t *conditions) {
    vet_conditions_set(conditions, "temperature_c",
                       1e-3 * vet_sysfs_reading(sensors, "temp", "input"));
    if (!*sensors->folder)
        return;
    vet_conditions_set(conditions, "clock_hz", vet_sysfs_number(sensors->monitor, "freq1_input"));
    vet_conditions_set(conditions, "clock_hz",
                       1e6 * first_number(sensors->folder,
                                          "{drm/card*/gt_act_freq_mhz,tile0/gt0/freq0/act_freq}"));
    vet_conditions_set(conditions, "memory_clock_hz",
                       vet_sysfs_number(sensors->monitor, "freq2_input"));
    read_throttle_reasons(sensors, conditions);
    vet_sysfs_read_link(sensors, conditions);
    // amdgpu gives its reasons only in a binary table whose layout changes from chip to chip.
    if (vet_sensors_power_w(sensors) >= 0.98e-6 * vet_sysfs_number(sensors->monitor, "power1_cap"))
        vet_conditions_throttle(conditions, "power");
    if (is_too_hot(sensors))
        vet_conditions_throttle(conditions, "thermal");
    vet_conditions_set(conditions, "other_processes", other_processes(sensors));
}
