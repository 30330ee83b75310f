// What sysfs tells of a card's faults and of its link.
#include "worker/sensors/readers.h"

#include "base/files.h"

#include <math.h>

enum { MOST_LANES = 32, LEAST_USUAL_LANES = 8, MOST_FILE_BYTES = 1 << 20 };

static double number_after(const char *text, const char *label) {
    const char *at = text ? strstr(text, label) : NULL;
    return at ? strtod(at + strlen(label), NULL) : NAN;
}

static char *read_text(const vet_sensors *sensors, const char *name) {
    vet_error ignored;
    vet_scoped char *path = vet_format("%s/%s", sensors->folder, name);
    return vet_file_read(path, MOST_FILE_BYTES, NULL, &ignored);
}

// These files are amdgpu's.
void vet_sysfs_count(const vet_sensors *sensors, json_t *counts) {
    vet_scoped char *errors = read_text(sensors, "ras/umc_err_count");
    vet_conditions_set(counts, "ecc_corrected", number_after(errors, "ce:"));
    vet_conditions_set(counts, "ecc_uncorrected", number_after(errors, "ue:"));
    vet_conditions_set(counts, "pcie_replays",
                       vet_sysfs_number(sensors->folder, "pcie_replay_count"));
    vet_scoped char *pages = read_text(sensors, "ras/gpu_vram_bad_pages");
    if (!pages)
        return;
    double lines = 0;
    for (const char *at = pages; *at; at++)
        lines += *at == '\n';
    vet_conditions_set(counts, "retired_pages", lines);
}

void vet_sysfs_read_gauges(const vet_sensors *sensors, json_t *conditions) {
    double limit_uw = vet_sysfs_number(sensors->monitor, "power1_cap");
    if (isnan(limit_uw))
        limit_uw = vet_sysfs_number(sensors->monitor, "power1_max");
    if (limit_uw > 0)
        vet_conditions_set(conditions, "power_limit_w", limit_uw / 1e6);
    for (int channel = 1; *sensors->monitor && channel <= VET_MOST_CHANNELS; channel++) {
        char label[32];
        char name[32];
        VET_SET(name, "temp%d_input", channel);
        if (vet_file_line(label, sizeof label, "%s/temp%d_label", sensors->monitor, channel) &&
            vet_has_word("mem vram", label))
            vet_conditions_set(conditions, "memory_temperature_c",
                               vet_sysfs_number(sensors->monitor, name) / 1000);
    }
}

// From 2.5 GT/s in the first generation and 5 in the second, then doubling from 8.
static double generation_of(double gigatransfers_per_s) {
    return gigatransfers_per_s > 0 ? floor(log2(gigatransfers_per_s)) : NAN;
}

// AMD's and Intel's cards have a switch of their own, whose two ports lie between the chip and the
// slot's link.
static char *folder_at_slot(const char *chip) {
    double vendor = vet_sysfs_number(chip, "vendor");
    bool has_switch = vet_sysfs_number(chip, "../vendor") == vendor &&
                      vet_sysfs_number(chip, "../../vendor") == vendor;
    return vet_format("%s%s", chip, has_switch ? "/../.." : "");
}

void vet_sysfs_read_link(const vet_sensors *sensors, json_t *conditions) {
    vet_scoped char *card = folder_at_slot(sensors->folder);
    double width = vet_sysfs_number(card, "current_link_width");
    double max_width = vet_sysfs_number(card, "max_link_width");
    // An integrated GPU has no link, and says 0 or 255.
    if (!(width > 0 && max_width <= MOST_LANES))
        return;
    vet_conditions_set(conditions, "link_width", width);
    vet_conditions_set(conditions, "max_link_width", max_width);
    double fastest =
        fmin(vet_sysfs_number(card, "max_link_speed"), vet_sysfs_number(card, "../max_link_speed"));
    vet_conditions_set(conditions, "link_generation",
                       generation_of(vet_sysfs_number(card, "current_link_speed")));
    vet_conditions_set(conditions, "max_link_generation", generation_of(fastest));
}

// Laptops, and boards that split their lanes between two slots, give eight to a chip of sixteen. A
// port tells the width that it was built with, whatever became of its lanes.
void vet_sysfs_allow_for_slot(const vet_sensors *sensors, json_t *conditions) {
    if (!*sensors->folder)
        return;
    vet_scoped char *card = folder_at_slot(sensors->folder);
    double lanes = vet_sysfs_number(card, "../max_link_width");
    if (lanes >= LEAST_USUAL_LANES && lanes < vet_json_real(conditions, "max_link_width"))
        vet_conditions_set(conditions, "max_link_width", lanes);
}
