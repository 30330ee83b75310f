// Groups like devices, compares their speed and equipment, and builds the answer.
#include "results/analysis/outliers.h"

#include "results/analysis/compare.h"
#include "results/analysis/equipment.h"
#include "results/analysis/scores.h"
#include "results/document.h"
#include "results/folder.h"
#include "results/result.h"

#include <math.h>

static vet_score *score(const json_t *devices) {
    json_auto_t *works = json_object();
    vet_scoped vet_timings timings = {0};
    VET_JSON_EACH (device, devices) {
        VET_JSON_MEMBERS (work, time_s, json_object_get(device, "times")) {
            if (!json_object_get(works, work))
                vet_json_set_real(works, work, (double)json_object_size(works));
            VET_APPEND(timings, (vet_timing){device_index, (size_t)vet_json_real(works, work),
                                             json_number_value(time_s)});
        }
    }
    return vet_scores_find(&timings, json_array_size(devices));
}

// Keeps the slowest part of each device that stands out, as its `slow_part`. `like` has one part of
// each device that has it, with the `device`'s index.
static void weigh_part(const json_t *devices, const json_t *like, double threshold_percent) {
    vet_scoped vet_score *scores = score(like);
    VET_JSON_EACH (part, like) {
        json_t *device = json_array_get(devices, (size_t)vet_json_real(part, "device"));
        const vet_score *own = &scores[part_index];
        if (!vet_part_stands_out(own, threshold_percent) ||
            own->slower <= vet_json_real(json_object_get(device, "slow_part"), "slower"))
            continue;
        vet_json_set_real(part, "slower", own->slower);
        vet_json_set_real(part, "works", (double)own->works);
        json_object_set(device, "slow_part", part);
    }
}

// Slow memory, a low clock or a bad driver can each spare most of a device's results.
static void weigh_parts(const json_t *devices, double threshold_percent) {
    json_auto_t *parts = json_object();
    VET_JSON_EACH (device, devices) {
        VET_JSON_MEMBERS (name, part, json_object_get(device, "parts")) {
            vet_json_set_real(part, "device", (double)device_index);
            json_array_append(vet_json_array_at(parts, name), part);
        }
    }
    VET_JSON_MEMBERS (name, like, parts)
        weigh_part(devices, like, threshold_percent);
}

// Gives each device its figures, and returns the group's.
static json_t *check_speed(json_t *fleet, const json_t *devices, size_t group_index,
                           double threshold_percent) {
    vet_scoped vet_score *scores = score(devices);
    weigh_parts(devices, threshold_percent);
    vet_scoped vet_numbers limits = {0};
    double slowest_percent = 0;
    VET_JSON_EACH (device, devices) {
        const vet_score *own = &scores[device_index];
        vet_json_set_real(device, "group", (double)group_index);
        vet_json_set_real(device, "results_compared", (double)own->works);
        if (own->works == 0)
            continue;
        // Three noisy devices can give a limit that is beyond any time.
        double limit_percent = fmax(threshold_percent, fmin(100 * expm1(own->chance), 1e9));
        double slower_percent = 100 * expm1(own->slower);
        vet_json_set_real(device, "slower_percent", slower_percent);
        vet_json_set_real(device, "limit_percent", limit_percent);
        VET_APPEND(limits, limit_percent);
        slowest_percent = fmax(slowest_percent, slower_percent);
        json_t *machine = vet_machines_owner_of(fleet, device);
        const json_t *part = json_object_get(device, "slow_part");
        if (slower_percent > limit_percent)
            vet_machines_flag(machine, device, "slower",
                              "%.1f%% slower than its peers, over %zu result%s", slower_percent,
                              own->works, vet_plural(own->works));
        else if (part)
            vet_machines_flag(machine, device, "slower",
                              "%.1f%% slower than its peers on %s, over %.0f results",
                              100 * expm1(vet_json_real(part, "slower")),
                              vet_json_text(part, "name"), vet_json_real(part, "works"));
    }
    json_t *group = json_object();
    vet_json_copy_key(group, json_array_get(devices, 0), "model");
    vet_json_copy_key(group, json_array_get(devices, 0), "kind");
    vet_json_set_real(group, "devices", (double)json_array_size(devices));
    vet_json_set_real(group, "devices_compared", (double)limits.count);
    if (limits.count > 0) {
        vet_json_set_real(group, "slowest_percent", slowest_percent);
        vet_json_set_real(group, "limit_percent", vet_median(limits.items, limits.count));
    }
    return group;
}

static int by_name(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

// A new array.
static json_t *machines_in_order(json_t *fleet) {
    vet_scoped vet_names names = {0};
    VET_JSON_MEMBERS (name, machine, fleet)
        VET_APPEND(names, name);
    if (names.items)
        qsort(names.items, names.count, sizeof *names.items, by_name);
    json_t *machines = json_array();
    VET_EACH (each, names)
        json_array_append(machines, json_object_get(fleet, *each));
    return machines;
}

// A new object with those members whose keys are among the words.
static json_t *pick(json_t *from, const char *words) {
    json_t *picked = json_object();
    VET_JSON_MEMBERS (key, value, from)
        if (vet_has_word(words, key))
            json_object_set(picked, key, value);
    return picked;
}

static void add_machine(json_t *answer, json_t *machine) {
    json_t *entry = pick(machine, "name file started complete");
    json_t *devices = vet_json_array_at(entry, "devices");
    VET_JSON_EACH (device, json_object_get(machine, "devices"))
        json_array_append_new(
            devices,
            pick(device, "id kind model group results_compared slower_percent limit_percent"));
    json_t *outliers = json_object_get(machine, "outliers");
    json_object_set_new(entry, "named", json_boolean(json_array_size(outliers) > 0));
    json_array_extend(json_object_get(answer, "outliers"), outliers);
    json_array_append_new(json_object_get(answer, "machines"), entry);
}

json_t *vet_outliers_find(json_t *fleet, double threshold_percent) {
    threshold_percent = threshold_percent > 0 ? threshold_percent : VET_USUAL_THRESHOLD_PERCENT;
    json_t *answer = json_pack(
        "{s:s, s:i, s:o, s:[], s:[], s:[]}", "format", "gpuvet-outliers", "version", 1,
        "threshold_percent", vet_json_number(threshold_percent), "outliers", "groups", "machines");
    json_auto_t *machines = machines_in_order(fleet);
    json_auto_t *devices = json_array();
    VET_JSON_EACH (machine, machines)
        json_array_extend(devices, json_object_get(machine, "devices"));
    json_auto_t *like_devices = vet_group_by(devices, "like");
    json_auto_t *like_machines = vet_group_by(machines, "processor");
    json_t *groups = json_object_get(answer, "groups");
    VET_JSON_MEMBERS (key, like, like_machines)
        vet_equipment_check_gpus(like);
    VET_JSON_MEMBERS (key, like, like_devices) {
        json_array_append_new(groups,
                              check_speed(fleet, like, json_array_size(groups), threshold_percent));
        vet_equipment_check_drivers(fleet, like);
        vet_equipment_check_links(fleet, like);
    }
    VET_JSON_EACH (machine, machines)
        add_machine(answer, machine);
    return answer;
}

json_t *vet_outliers_of_files(const json_t *paths, double threshold_percent, vet_error *error) {
    vet_paths found = {0};
    if (!vet_result_files_find(paths, &found, error))
        return NULL;
    json_auto_t *fleet = json_object();
    json_t *skipped = json_array();
    VET_EACH (path, found) {
        json_auto_t *document = vet_document_skim(*path, error);
        if (document)
            vet_machines_add(fleet, document, *path);
        else
            json_array_append_new(skipped, vet_skipped_file(*path, error->text));
    }
    json_t *answer = vet_outliers_find(fleet, threshold_percent);
    json_object_set_new(answer, "skipped", skipped);
    vet_paths_clear(&found);
    return answer;
}

char *vet_outlier_devices(const json_t *outlier) {
    vet_text text = {0};
    VET_JSON_EACH (id, json_object_get(outlier, "devices"))
        vet_text_add_item(&text, ", ", "%s", json_string_value(id));
    return vet_text_take(&text);
}

char *vet_outliers_headline(const json_t *answer) {
    const json_t *machines = json_object_get(answer, "machines");
    size_t all = json_array_size(machines);
    size_t named = vet_count_flagged(machines, "named");
    return vet_format("%zu of %zu machine%s stand%s out", named, all, vet_plural(all),
                      named == 1 ? "s" : "");
}
