// The readers of sysfs and procfs, on made-up trees laid out as the kernel documents them, and the
// reader of NVML on a stand-in.
#include "worker/sensors/counters.h"

#include "expect.h"
#include "fake_root.h"

#include <math.h>
#include <unistd.h>

#define AMD "sys/bus/pci/devices/0000:03:00.0/"
#define XE "sys/bus/pci/devices/0000:04:00.0/"
#define INTEL "sys/bus/pci/devices/0000:00:02.0/"

static json_t *conditions_of(const char *root, const char *pci) {
    vet_device device = {.gpu = true};
    VET_SET(device.pci, "%s", pci);
    vet_sensors sensors;
    vet_sensors_open(&sensors, &device, root);
    return vet_sensors_read(&sensors);
}

static void test_amd(const char *root) {
    put_file(root, AMD "hwmon/hwmon3/temp1_input", "71000\n");
    put_file(root, AMD "hwmon/hwmon3/power1_average", "150000000\n");
    put_file(root, AMD "hwmon/hwmon3/power1_cap", "200000000\n");
    put_file(root, AMD "hwmon/hwmon3/freq1_input", "2400000000\n");
    put_file(root, AMD "drm/renderD128/dev", "226:128\n");
    json_t *calm = conditions_of(root, "0000:03:00.0");
    EXPECT(vet_json_real(calm, "temperature_c") == 71 && vet_json_real(calm, "power_w") == 150);
    EXPECT(vet_json_real(calm, "clock_hz") == 2.4e9 && !json_object_get(calm, "memory_clock_hz"));
    EXPECT(!vet_json_flag(calm, "throttled") && !vet_json_flag(calm, "shared"));

    put_file(root, AMD "hwmon/hwmon3/power1_average", "199000000\n");
    put_file(root, "proc/99999999/fd/0", "");
    for (int descriptor = 5; descriptor < 7; descriptor++) {
        char *link = vet_format("%s/proc/99999999/fd/%d", root, descriptor);
        EXPECT(symlink("/dev/dri/renderD128", link) == 0);
        free(link);
    }
    json_t *busy = conditions_of(root, "0000:03:00.0");
    EXPECT(vet_json_flag(busy, "throttled") &&
           vet_json_has_text(json_object_get(busy, "throttle_reasons"), "power"));
    EXPECT(vet_json_flag(busy, "shared") && vet_json_real(busy, "other_processes") == 1);
    json_decref(calm);
    json_decref(busy);
}

// The chip's own link, to the card's switch, is always at its best. The slot's is two ports up.
static void test_counters(const char *root) {
#define PORT "sys/devices/root-port/"
#define CHIP PORT "up/down/chip/"
    static const char *const files[][2] = {
        {PORT "vendor", "0x1022"},
        {PORT "max_link_speed", "16.0 GT/s PCIe"},
        {PORT "up/vendor", "0x1002"},
        {PORT "up/current_link_width", "4"},
        {PORT "up/max_link_width", "16"},
        {PORT "up/current_link_speed", "5.0 GT/s PCIe"},
        {PORT "up/max_link_speed", "32.0 GT/s PCIe"},
        {PORT "up/down/vendor", "0x1002"},
        {CHIP "vendor", "0x1002"},
        {CHIP "current_link_width", "16"},
        {CHIP "ras/umc_err_count", "ue: 1\nce: 20\n"},
        {CHIP "hwmon/hwmon0/power1_cap", "300000000"},
        {CHIP "hwmon/hwmon0/temp3_label", "mem"},
        {CHIP "hwmon/hwmon0/temp3_input", "84000"},
    };
    for (size_t i = 0; i < VET_COUNT(files); i++)
        put_file(root, files[i][0], files[i][1]);
    vet_scoped char *link = vet_format("%s/sys/bus/pci/devices/0000:09:00.0", root);
    EXPECT(symlink("../../../../" CHIP, link) == 0);
    vet_sensors sensors;
    vet_sensors_open(&sensors, &(vet_device){.gpu = true, .pci = "0000:09:00.0"}, root);
    json_auto_t *now = vet_sensors_read(&sensors);
    vet_gauges_read(&sensors, now);
    EXPECT(vet_json_real(now, "link_width") == 4 && vet_json_real(now, "max_link_width") == 16);
    EXPECT(vet_json_real(now, "link_generation") == 2);
    EXPECT(vet_json_real(now, "max_link_generation") == 4);
    EXPECT(vet_json_real(now, "power_limit_w") == 300);
    EXPECT(vet_json_real(now, "memory_temperature_c") == 84);

    put_file(root, PORT "max_link_width", "8");
    json_auto_t *in_laptop = vet_sensors_read(&sensors);
    EXPECT(vet_json_real(in_laptop, "max_link_width") == 8);
    put_file(root, PORT "max_link_width", "4");
    json_auto_t *on_riser = vet_sensors_read(&sensors);
    EXPECT(vet_json_real(on_riser, "max_link_width") == 16);

    EXPECT(!vet_json_flag(on_riser, "throttled"));
    put_file(root, CHIP "hwmon/hwmon0/temp3_crit", "84000");
    json_auto_t *hot_memory = vet_sensors_read(&sensors);
    EXPECT(vet_json_has_text(json_object_get(hot_memory, "throttle_reasons"), "thermal"));

    vet_counters counters;
    vet_counters_open(&counters, &sensors);
    put_file(root, CHIP "ras/umc_err_count", "ue: 1\nce: 23\n");
    json_auto_t *counts = vet_counters_read(&counters, &sensors);
    const json_t *after = json_object_get(counts, "after");
    EXPECT(vet_json_real(json_object_get(counts, "before"), "ecc_corrected") == 20);
    EXPECT(vet_json_real(after, "ecc_corrected") == 23);
    EXPECT(vet_json_real(after, "ecc_uncorrected") == 1 && !json_object_get(after, "pcie_replays"));
    vet_counters_close(&counters);
}

static void test_intel(const char *root) {
    put_file(root, INTEL "drm/card0/gt_act_freq_mhz", "1100\n");
    put_file(root, INTEL "drm/card0/gt/gt0/throttle_reason_status", "1\n");
    put_file(root, INTEL "drm/card0/gt/gt0/throttle_reason_thermal", "1\n");
    put_file(root, INTEL "drm/card0/gt/gt0/throttle_reason_pl1", "0\n");
    json_t *conditions = conditions_of(root, "0000:00:02.0");
    const json_t *reasons = json_object_get(conditions, "throttle_reasons");
    EXPECT(vet_json_real(conditions, "clock_hz") == 1.1e9 && !vet_json_flag(conditions, "shared"));
    EXPECT(json_array_size(reasons) == 1 && vet_json_has_text(reasons, "thermal"));
    json_decref(conditions);
}

static void test_the_second_channel_serves_where_the_first_is_missing(const char *root) {
    put_file(root, XE "hwmon/hwmon1/temp2_input", "95000\n");
    put_file(root, XE "hwmon/hwmon1/temp2_crit", "90000\n");
    put_file(root, XE "hwmon/hwmon1/temp3_input", "50000\n");
    put_file(root, XE "hwmon/hwmon1/energy2_input", "3000000\n");
    vet_sensors sensors;
    vet_sensors_open(&sensors, &(vet_device){.gpu = true, .pci = "0000:04:00.0"}, root);
    json_auto_t *hot = vet_sensors_read(&sensors);
    EXPECT(vet_json_real(hot, "temperature_c") == 95 && vet_json_flag(hot, "throttled"));
    EXPECT(vet_sensors_energy_j(&sensors) == 3);

    put_file(root, XE "hwmon/hwmon1/temp1_input", "92000\n");
    put_file(root, XE "hwmon/hwmon1/temp2_input", "85000\n");
    put_file(root, XE "hwmon/hwmon1/energy1_input", "4000000\n");
    json_auto_t *both = vet_sensors_read(&sensors);
    EXPECT(vet_json_real(both, "temperature_c") == 92 && !vet_json_flag(both, "throttled"));
    EXPECT(vet_sensors_energy_j(&sensors) == 4);
}

static vet_sensors open_nvidia(const char *uuid) {
    vet_device device = {.gpu = true, .vendor_id = 0x10de, .pci = "0000:01:00.0"};
    VET_SET(device.uuid, "%s", uuid);
    vet_sensors sensors;
    vet_sensors_open(&sensors, &device, "/nowhere");
    return sensors;
}

static void test_a_slice_does_not_get_its_cards_energy_and_processes(void) {
    vet_sensors card = open_nvidia("whole");
    json_auto_t *of_card = vet_sensors_read(&card);
    EXPECT(vet_json_real(of_card, "other_processes") == 2 && vet_sensors_energy_j(&card) == 5);
    EXPECT(vet_json_real(of_card, "power_w") == 300);

    vet_sensors slice = open_nvidia("slice");
    json_auto_t *of_slice = vet_sensors_read(&slice);
    EXPECT(json_is_number(json_object_get(of_slice, "other_processes")));
    EXPECT(!vet_json_flag(of_slice, "shared") && vet_json_real(of_slice, "temperature_c") == 60);
    EXPECT(isnan(vet_sensors_energy_j(&slice)) && !json_object_get(of_slice, "power_w"));

    vet_sensors unlisted = open_nvidia("unlisted");
    json_auto_t *of_unlisted = vet_sensors_read(&unlisted);
    EXPECT(!json_object_get(of_unlisted, "other_processes"));
}

static void put_ticks(const char *root, int busy) {
    vet_text text = {0};
    for (int cpu = 0; cpu < 1024; cpu++)
        vet_text_add(&text, "cpu%d %d 0 0 5000 0 0 0 0 0 0\n", cpu, busy);
    put_file(root, "proc/stat", text.data);
    free(text.data);
}

static void test_host(const char *root) {
    put_file(root, "proc/loadavg", "1.50 1.00 0.50 2/100 7\n");
    put_file(root, "sys/class/powercap/intel-rapl:0/energy_uj", "2000000\n");
    put_file(root, "sys/class/powercap/intel-rapl:0/name", "package-0\n");
    put_ticks(root, 100);
    vet_device device = {.gpu = false};
    vet_sensors sensors;
    vet_sensors_open(&sensors, &device, root);
    json_t *alone = vet_sensors_read(&sensors);
    put_ticks(root, 100000);
    json_t *crowded = vet_sensors_read(&sensors);
    EXPECT(vet_json_real(alone, "load") == 1.5 && vet_sensors_energy_j(&sensors) == 2);
    EXPECT(!vet_json_flag(alone, "shared") && vet_json_flag(crowded, "shared"));
    json_decref(crowded);
    json_decref(alone);
}

int main(void) {
    vet_error error;
    char *root = vet_folder_make_temporary(&error);
    if (!root)
        return 1;
    test_amd(root);
    test_counters(root);
    test_intel(root);
    test_the_second_channel_serves_where_the_first_is_missing(root);
    test_a_slice_does_not_get_its_cards_energy_and_processes();
    test_host(root);
    vet_folder_remove(root);
    free(root);
    return failures != 0;
}
