// The fleet: what stands out, how the speeds of each model spread, and every machine in a line.
#include "report/html/sections.h"

#include "results/analysis/outliers.h"
#include "results/analysis/scores.h"

#include <math.h>

static void add_outliers(vet_text *out, const json_t *outliers) {
    if (json_array_size(outliers) == 0)
        return;
    vet_html_table(out, "machine|finding|devices|reason");
    VET_JSON_EACH (outlier, outliers) {
        vet_scoped char *devices = vet_outlier_devices(outlier);
        vet_html(out, "<tr><td>%s<td class=\"status bad\">%s<td>%s<td class=remarks>%s\n",
                 vet_json_text(outlier, "machine"), vet_json_text(outlier, "kind"), devices,
                 vet_json_text(outlier, "reason"));
    }
    vet_html_table_end(out);
}

// A new array of the compared devices of a group, each with the name of its machine.
static json_t *members_of(const json_t *fleet, size_t group) {
    json_t *members = json_array();
    VET_JSON_EACH (machine, json_object_get(fleet, "machines")) {
        VET_JSON_EACH (device, json_object_get(machine, "devices")) {
            if (!json_object_get(device, "slower_percent") ||
                vet_json_real(device, "group") != (double)group)
                continue;
            json_t *member = json_copy(device);
            vet_json_copy_key(member, machine, "name");
            json_array_append_new(members, member);
        }
    }
    return members;
}

// Places are shares of the width, so that the lettering keeps its size on a phone.
typedef struct {
    double low, high; // percent slower
} span;

static double place(span axis, double percent) {
    return 6 + 88 * (percent - axis.low) / (axis.high - axis.low);
}

static void add_mark(vet_text *out, double x, const char *kind, int y, const char *words) {
    vet_text_add(out,
                 "<line class=%s x1=%.2f%% x2=%.2f%% y1=18 y2=92></line>"
                 "<text x=%.2f%% y=%d>%s</text>",
                 kind, x, x, x, y, words);
}

// A dot for each device, in the order of the machines from the top.
static void add_spread(vet_text *out, const json_t *group, const json_t *members) {
    double limit = vet_json_real(group, "limit_percent");
    span axis = {-1, 1};
    VET_JSON_EACH (member, members) {
        axis.low = fmin(axis.low, vet_json_real(member, "slower_percent"));
        axis.high = fmax(axis.high, vet_json_real(member, "slower_percent"));
    }
    // A limit that is far beyond every device would squeeze them into one spot.
    bool limit_shown = limit < 10 * (axis.high - axis.low);
    axis.high = limit_shown ? fmax(axis.high, limit) : axis.high;
    vet_html(out, "<svg class=spread role=img aria-label=\"How much slower each %s is\">",
             vet_json_text(group, "model"));
    char words[48];
    add_mark(out, place(axis, 0), "middle", 13, "median");
    const double marks[] = {axis.low, axis.high, limit};
    for (size_t i = 0; i < 2U + limit_shown; i++) {
        VET_SET(words, "%+.1f%%", marks[i]);
        double x = place(axis, marks[i]);
        if (i == 2 || !limit_shown || fabs(x - place(axis, limit)) > 15)
            add_mark(out, x, i == 2 ? "limit" : "edge", 108, words);
    }
    VET_JSON_EACH (member, members) {
        double percent = vet_json_real(member, "slower_percent");
        bool slow = percent > vet_json_real(member, "limit_percent");
        VET_SET(words, "%+.1f%%", percent);
        vet_text_add(out, "<circle%s cx=%.2f%% cy=%.1f r=3.5>", slow ? " class=bad" : "",
                     place(axis, percent),
                     22 + 66 * ((double)member_index + 0.5) / (double)json_array_size(members));
        vet_html(out, "<title>%s %s: %s</title></circle>", vet_json_text(member, "name"),
                 vet_json_text(member, "id"), words);
    }
    vet_html(out, "</svg>\n");
}

static void add_groups(vet_text *out, const json_t *fleet) {
    VET_JSON_EACH (group, json_object_get(fleet, "groups")) {
        vet_html(out, "<h4>%s</h4>", vet_json_text(group, "model"));
        vet_text_add(out, "<p class=note>Devices: %.0f. ", vet_json_real(group, "devices"));
        if (!json_object_get(group, "limit_percent")) {
            vet_text_add(out,
                         "Their speeds were not compared. That takes %d that did the same work, "
                         "with no other process on them.</p>\n",
                         VET_FEWEST_ALIKE);
            continue;
        }
        vet_text_add(out,
                     "Compared: %.0f, a dot each, slower to the right. One stands out if it is "
                     "%.1f%% slower.</p>\n",
                     vet_json_real(group, "devices_compared"),
                     vet_json_real(group, "limit_percent"));
        json_auto_t *members = members_of(fleet, group_index);
        add_spread(out, group, members);
    }
}

static void add_machine(vet_text *out, const json_t *machine) {
    double gpus = 0;
    double slowest = NAN;
    VET_JSON_EACH (device, json_object_get(machine, "devices")) {
        gpus += vet_json_is(device, "kind", "gpu");
        if (json_object_get(device, "slower_percent"))
            slowest = fmax(slowest, vet_json_real(device, "slower_percent"));
    }
    bool named = vet_json_flag(machine, "named");
    bool complete = vet_json_flag(machine, "complete");
    const char *tone = complete ? "good" : "doubtful";
    const char *verdict = complete ? "nothing found" : "not complete";
    vet_html(out, "<tr><td>%s<td class=\"status %s\">%s", vet_json_text(machine, "name"),
             named ? "bad" : tone, named ? "stands out" : verdict);
    vet_html_number(out, gpus, vet_label_exact(gpus).text);
    vet_html_percent(out, slowest);
    vet_html(out, "<td>%s\n", vet_json_text(machine, "started"));
}

void vet_page_fleet(vet_text *out, const vet_inputs *sources) {
    const json_t *fleet = sources->fleet;
    if (!fleet)
        return;
    vet_scoped char *headline = vet_outliers_headline(fleet);
    vet_html(out, "<p>%s, by the latest file of each.</p>\n", headline);
    add_outliers(out, json_object_get(fleet, "outliers"));
    add_groups(out, fleet);
    const json_t *machines = json_object_get(fleet, "machines");
    vet_text_add(out, "<details%s><summary>All %zu machines</summary>",
                 json_array_size(machines) <= VET_MOST_IN_FULL ? " open" : "",
                 json_array_size(machines));
    vet_html_table(out, "machine|verdict|>GPUs|>slowest device|started");
    VET_JSON_EACH (machine, machines)
        add_machine(out, machine);
    vet_html_table_end(out);
    vet_html(out, "</details>\n");
    if (json_array_size(machines) > VET_MOST_IN_FULL)
        vet_text_add(out,
                     "<p class=note>Charts and tables below are of %d machines, and first of those "
                     "that stand out.</p>\n",
                     VET_MOST_IN_FULL);
}
