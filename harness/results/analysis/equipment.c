// Finds the usual drivers, PCIe widths and GPUs by majority, and the machines that differ.
#include "results/analysis/equipment.h"

// Half the GPUs or fewer may be how a machine was built, unless it is as rare as this.
static const double rare_share = 0.05;

// `ballots` has the count of each choice, by subject.
static void vote(json_t *ballots, const char *subject, const char *choice) {
    vet_json_increment(vet_json_object_at(ballots, subject), choice);
}

static double votes_on(const json_t *ballots, const char *subject) {
    double sum = 0;
    VET_JSON_MEMBERS (choice, count, json_object_get(ballots, subject))
        sum += json_number_value(count);
    return sum;
}

static bool is_majority(double count, double of) {
    return count >= 2 && count > of / 2;
}

// NULL if no choice has a majority.
static const char *usual_choice(const json_t *ballots, const char *subject) {
    double all = votes_on(ballots, subject);
    VET_JSON_MEMBERS (choice, count, json_object_get(ballots, subject))
        if (is_majority(json_number_value(count), all))
            return choice;
    return NULL;
}

// Another of a device's "backend/driver" that has the backend of this one, or NULL.
static const char *other_driver_for(json_t *drivers, const char *wanted) {
    VET_JSON_MEMBERS (driver, version, drivers)
        if (strncmp(driver, wanted, strcspn(wanted, "/") + 1) == 0)
            return driver;
    return NULL;
}

// `usual` has the drivers that most machines have, each with its usual version or null.
static void check_drivers_of(json_t *machine, const json_t *device, json_t *usual) {
    json_t *drivers = json_object_get(device, "drivers");
    vet_scoped vet_text lacking = {0};
    json_auto_t *told = json_object(); // one driver serves several APIs
    VET_JSON_MEMBERS (driver, version, usual) {
        const char *own = json_string_value(json_object_get(drivers, driver));
        const char *other = other_driver_for(drivers, driver);
        if (!own && other && !json_object_get(usual, other)) {
            vet_machines_flag(machine, device, "driver", "has %s where its peers have %s", other,
                              driver);
        } else if (!own) {
            vet_text_add_item(&lacking, ", ", "%s", driver);
        } else if (json_is_string(version) && !vet_same(own, json_string_value(version)) &&
                   !json_object_get(told, own)) {
            vet_machines_flag(machine, device, "driver", "has %s %s where its peers have %s",
                              driver, own, json_string_value(version));
            vet_json_increment(told, own);
        }
    }
    if (lacking.data)
        vet_machines_flag(machine, device, "missing-api", "lacks %s, which its peers have",
                          lacking.data);
}

void vet_equipment_check_drivers(json_t *fleet, const json_t *devices) {
    // Drivers are installed by the machine, so each machine has one vote, however many GPUs it has.
    json_auto_t *voters = json_object();
    VET_JSON_EACH (device, devices) {
        json_t *drivers = vet_json_object_at(voters, vet_json_text(device, "machine"));
        json_object_update(drivers, json_object_get(device, "drivers"));
    }
    json_auto_t *ballots = json_object();
    VET_JSON_MEMBERS (machine, drivers, voters)
        VET_JSON_MEMBERS (driver, value, drivers)
            vote(ballots, driver, json_string_value(value));
    json_auto_t *usual = json_object();
    VET_JSON_MEMBERS (driver, value, ballots)
        if (is_majority(votes_on(ballots, driver), (double)json_object_size(voters)))
            json_object_set_new(usual, driver, json_pack("s?", usual_choice(ballots, driver)));
    VET_JSON_EACH (device, devices)
        check_drivers_of(vet_machines_owner_of(fleet, device), device, usual);
}

// Only the width counts, since an idle card slows its link.
void vet_equipment_check_links(json_t *fleet, const json_t *devices) {
    json_auto_t *overall = json_object();
    json_auto_t *slots = json_object();
    VET_JSON_EACH (device, devices) {
        char width[32];
        VET_SET(width, "%.0f", vet_json_real(device, "link_width"));
        if (vet_json_real(device, "link_width") <= 0)
            continue;
        vote(overall, "", width);
        vote(slots, vet_json_text(device, "slot"), width);
    }
    const char *anywhere = usual_choice(overall, "");
    VET_JSON_EACH (device, devices) {
        // A board may give one slot fewer lanes in every machine.
        const char *there = usual_choice(slots, vet_json_text(device, "slot"));
        const char *usual = there ? there : anywhere;
        double width = vet_json_real(device, "link_width");
        if (usual && width > 0 && width < strtod(usual, NULL))
            vet_machines_flag(vet_machines_owner_of(fleet, device), device, "link",
                              "has a PCIe link of x%.0f where its peers have x%s", width, usual);
    }
}

// The machines that have the same GPUs.
typedef struct {
    json_t *gpus; // how many can be used, by model
    double usable, listed;
    json_t *machines;
} gpu_set;

typedef VET_LIST(gpu_set) gpu_sets;

static void group_by_gpus(gpu_sets *all, json_t *machine) {
    gpu_set own = {json_object(), .listed = vet_json_real(machine, "gpus_listed")};
    VET_JSON_EACH (device, json_object_get(machine, "devices")) {
        if (!vet_json_is(device, "kind", "gpu"))
            continue;
        vet_json_increment(own.gpus, vet_json_text(device, "model"));
        own.usable++;
    }
    VET_EACH (known, *all) {
        if (known->listed != own.listed || !json_equal(known->gpus, own.gpus))
            continue;
        json_array_append(known->machines, machine);
        json_decref(own.gpus);
        return;
    }
    own.machines = json_pack("[O]", machine);
    VET_APPEND(*all, own);
}

static bool includes(const gpu_set *larger, const gpu_set *smaller) {
    VET_JSON_MEMBERS (model, count, smaller->gpus)
        if (vet_json_real(larger->gpus, model) < json_number_value(count))
            return false;
    return true;
}

// What machines with these GPUs should have had, or NULL if it is in order.
static const gpu_set *usual_gpus(const gpu_sets *all, const gpu_set *own) {
    const gpu_set *usual = own;
    double like = 0;
    VET_EACH (other, *all) {
        if (!includes(other, own))
            continue;
        like += (double)json_array_size(other->machines);
        if (json_array_size(other->machines) > json_array_size(usual->machines))
            usual = other;
    }
    double count = (double)json_array_size(own->machines);
    bool by_design = own->listed <= usual->listed / 2 && count > 1 && count > rare_share * like;
    return usual->usable > own->usable && !by_design ? usual : NULL;
}

static void name_lacking(const gpu_set *own, const gpu_set *usual) {
    VET_JSON_MEMBERS (model, count, usual->gpus) {
        double has = vet_json_real(own->gpus, model);
        if (has >= json_number_value(count))
            continue;
        json_auto_t *lacking = json_pack("{s:s}", "model", model);
        bool unreached = own->listed - own->usable > usual->listed - usual->usable;
        VET_JSON_EACH (machine, own->machines)
            vet_machines_flag(machine, lacking, "missing-gpu",
                              "has %.0f %s where its peers have %.0f%s", has, model,
                              json_number_value(count),
                              unreached ? "; it has a GPU that no API reaches" : "");
    }
}

void vet_equipment_check_gpus(const json_t *machines) {
    vet_scoped gpu_sets all = {0};
    VET_JSON_EACH (machine, machines)
        group_by_gpus(&all, machine);
    VET_EACH (own, all) {
        const gpu_set *usual = usual_gpus(&all, own);
        if (usual)
            name_lacking(own, usual);
    }
    VET_EACH (each, all) {
        json_decref(each->gpus);
        json_decref(each->machines);
    }
}
