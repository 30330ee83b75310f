// Reads the files, orders and titles them, and runs the analyses that apply.
#include "report/chart/inputs.h"

#include "base/stats.h"
#include "results/analysis/history.h"
#include "results/analysis/outliers.h"
#include "results/analysis/scores.h"
#include "results/document.h"
#include "results/folder.h"
#include "results/result.h"

#include <math.h>

const char *vet_inputs_model(const vet_inputs_file *source, const json_t *result) {
    const char *model = vet_json_text(vet_device_of(source->document, result), "model");
    const char *id = vet_json_text(result, "device");
    return *model ? model : *id ? id : "no device";
}

// Whether this is the first time that `seen` meets this result in this place.
static bool is_new_result(json_t *seen, const char *place, const json_t *result) {
    json_t *targets =
        vet_json_object_at(vet_json_object_at(seen, place), vet_json_text(result, "name"));
    return vet_json_increment(targets, vet_json_text(result, "target")) == 1;
}

static json_t *unfinished(const json_t *document, const json_t *planned) {
    const char *name = vet_json_text(planned, "name");
    const json_t *target = vet_target_of(document, planned);
    size_t stem = strcspn(name, "[");
    return json_pack("{s:s, s:s#, s:s, s:s, s:s, s:s, s:s, s:s, s:s}", "name", name, "case", name,
                     (int)stem, "kind", memchr(name, '/', stem) ? "conformance" : "benchmark",
                     "variant", vet_json_text(planned, "variant"), "target",
                     vet_json_text(planned, "target"), "backend", vet_json_text(target, "backend"),
                     "device", vet_json_text(target, "device"), "status", "unfinished", "reason",
                     "the run ended before this result");
}

static json_t *list_results(const json_t *document) {
    json_t *results = json_copy(json_object_get(document, "results"));
    if (vet_json_flag(document, "complete"))
        return results;
    json_auto_t *seen = json_object();
    VET_JSON_EACH (result, results)
        is_new_result(seen, "", result);
    VET_JSON_EACH (planned, json_object_get(json_object_get(document, "selection"), "planned"))
        if (is_new_result(seen, "", planned))
            json_array_append_new(results, unfinished(document, planned));
    return results;
}

// They are much of a file, and a comparison by the host clock needs only their median.
static void shrink_host_samples(json_t *run) {
    vet_numbers times_s = {0};
    VET_JSON_EACH (sample, json_object_get(run, "host_samples_s"))
        VET_APPEND(times_s, json_number_value(sample));
    if (times_s.count > 0)
        json_object_set_new(run, "host_samples_s", json_pack("[f]", vet_median_take(&times_s)));
}

static vet_inputs_file make_file(const char *path, json_t *document) {
    VET_JSON_EACH (result, json_object_get(document, "results"))
        VET_JSON_EACH (run, json_object_get(result, "runs"))
            shrink_host_samples(run);
    return (vet_inputs_file){.path = vet_format("%s", path),
                             .machine = vet_machine_name(document),
                             .label = vet_json_text(document, "label"),
                             .started = vet_json_text(document, "started"),
                             .document = document,
                             .results = list_results(document),
                             .latest = json_array()};
}

static bool read_files(vet_inputs *sources, const json_t *paths, vet_error *error) {
    vet_paths found = {0};
    bool ok = vet_result_files_find(paths, &found, error);
    if (found.count > VET_MAX_INPUTS)
        ok = vet_fail(error, "%zu result files are more than the limit of %d; name fewer",
                      found.count, VET_MAX_INPUTS);
    for (size_t i = 0; ok && i < found.count; i++) {
        json_t *document = vet_document_read(found.items[i], error);
        if (document)
            VET_APPEND(sources->files, make_file(found.items[i], document));
        else if (vet_json_has_text(paths, found.items[i]))
            ok = false;
        else
            json_array_append_new(sources->skipped, vet_json_string(error->text));
    }
    vet_paths_clear(&found);
    return ok && (sources->files.count > 0 || vet_fail_none_read(paths, error));
}

static int by_time(const void *a, const void *b) {
    const vet_inputs_file *x = a;
    const vet_inputs_file *y = b;
    double x_s = fmax(vet_document_time_s(x->document), -INFINITY);
    double y_s = fmax(vet_document_time_s(y->document), -INFINITY);
    return x_s != y_s ? VET_ORDER(x_s, y_s) : strverscmp(x->path, y->path);
}

static void put_in_order(vet_inputs *sources, const json_t *paths) {
    vet_inputs_file *files = sources->files.items;
    bool named_pair = sources->files.count == 2 && json_array_size(paths) == 2 &&
                      vet_json_has_text(paths, files[0].path) &&
                      vet_json_has_text(paths, files[1].path);
    if (!named_pair) {
        qsort(files, sources->files.count, sizeof *files, by_time);
    } else if (vet_same(files[1].path, json_string_value(json_array_get(paths, 0)))) {
        vet_inputs_file base = files[1];
        files[1] = files[0];
        files[0] = base;
    }
}

static void give_title(const vet_inputs *sources, vet_inputs_file *source) {
    const char *label = source->label;
    const char *apart = "";
    VET_EACH (other, sources->files) {
        if (other == source || !vet_same(other->machine, source->machine) ||
            !vet_same(other->label, label))
            continue;
        if (vet_same(other->started, source->started))
            apart = basename(source->path);
        else if (!*apart)
            apart = source->started;
    }
    char *title = vet_format("%s%s%s%s%s", source->machine, *label ? ", " : "", label,
                             *apart ? ", " : "", apart);
    source->title = vet_mend_utf8(title); // a path need not be UTF-8
}

static void find_latest(vet_inputs *sources) {
    json_auto_t *results = json_object();
    json_auto_t *planned = json_object();
    json_auto_t *labels = json_object();
    size_t compared = 0;
    for (size_t i = sources->files.count; i-- > 0;) {
        vet_inputs_file *source = &sources->files.items[i];
        source->index = i;
        bool timed = false;
        VET_JSON_EACH (result, source->results) {
            timed |= vet_is_benchmark(result);
            // Machines often share a name, such as localhost, so the model must be the same too.
            vet_scoped char *place =
                vet_format("%s\n%s", source->machine, vet_inputs_model(source, result));
            // What a run never got to does not hide what an earlier one found.
            bool finished = !vet_json_is(result, "status", "unfinished");
            bool unplanned = is_new_result(planned, place, result);
            if (finished ? is_new_result(results, place, result) : unplanned)
                json_array_append(source->latest, result);
        }
        if (timed && compared < VET_MAX_SIDE_BY_SIDE) {
            json_t *seen = vet_json_object_at(labels, source->machine);
            bool new_label = vet_json_increment(seen, source->label) == 1;
            source->side_by_side = new_label || sources->files.count == 2;
        }
        compared += source->side_by_side;
        give_title(sources, source);
    }
}

static bool same_machine(const vet_inputs_file *a, const vet_inputs_file *b) {
    const json_t *x = json_object_get(a->document, "machine");
    const json_t *y = json_object_get(b->document, "machine");
    return vet_same_text(x, y, "name") && vet_same_text(x, y, "cpu_model");
}

static void compare_last(vet_inputs *sources) {
    const vet_inputs_file *new = &sources->files.items[sources->files.count - 1];
    json_auto_t *names = vet_group_by(new->results, "name");
    VET_EACH (old, sources->files) {
        if (old == new || (!same_machine(old, new) && sources->files.count > 2))
            continue;
        VET_JSON_EACH (result, old->results)
            if (json_object_get(names, vet_json_text(result, "name")))
                sources->base = old;
    }
    if (!sources->base)
        return;
    vet_compare_options options = {.match = same_machine(sources->base, new) ? VET_MATCH_ID
                                                                             : VET_MATCH_CASE};
    sources->new = new;
    sources->comparison = vet_compare(sources->base->document, new->document, &options);
}

void vet_inputs_drop_incidental_comparison(vet_inputs *sources) {
    size_t shared = 0;
    size_t one_sided = 0;
    bool changed = false;
    VET_JSON_EACH (entry, json_object_get(sources->comparison, "results")) {
        if (!vet_json_flag(entry, "gates"))
            continue;
        one_sided += vet_is_on_one_side(entry);
        shared += !vet_is_on_one_side(entry);
        changed |= vet_comparison_is_regression(entry) || vet_is_improvement(entry);
    }
    if (sources->files.count <= 2 || changed || shared >= one_sided)
        return;
    json_decref(sources->comparison);
    sources->comparison = NULL;
}

static bool find_history(vet_inputs *sources, vet_error *error) {
    json_auto_t *paths = json_array();
    json_auto_t *counts = json_object();
    double most = 0;
    VET_EACH (source, sources->files) {
        most = fmax(most, vet_json_increment(counts, source->machine));
        json_array_append_new(paths, json_string_nocheck(source->path));
    }
    if (most >= 3)
        sources->history = vet_history_of_files(paths, &(vet_history_options){0}, error);
    return most < 3 || sources->history;
}

bool vet_inputs_read(vet_inputs *sources, const json_t *paths, vet_error *error) {
    *sources = (vet_inputs){.skipped = json_array()};
    if (json_array_size(paths) == 0)
        return vet_fail(error, "name a result file, or a folder of them");
    if (!read_files(sources, paths, error))
        return false;
    put_in_order(sources, paths);
    find_latest(sources);
    vet_inputs_merge(sources);
    compare_last(sources);
    return find_history(sources, error);
}

void vet_inputs_find_fleet(vet_inputs *sources) {
    json_auto_t *fleet = json_object();
    VET_EACH (source, sources->files)
        vet_machines_add(fleet, source->document, source->path);
    if (json_object_size(fleet) >= VET_FEWEST_ALIKE)
        sources->fleet = vet_outliers_find(fleet, 0);
    json_auto_t *in_full = json_object();
    for (int named = 1; named >= 0; named--)
        VET_JSON_EACH (machine, json_object_get(sources->fleet, "machines"))
            if (vet_json_flag(machine, "named") == named &&
                json_object_size(in_full) < VET_MOST_IN_FULL)
                json_object_set(in_full, vet_json_text(machine, "name"), machine);
    VET_EACH (source, sources->files)
        source->brief = sources->fleet && !json_object_get(in_full, source->machine);
    VET_EACH (machine, sources->machines)
        machine->brief = sources->fleet && !json_object_get(in_full, machine->machine);
}

static void clear_file(vet_inputs_file *source) {
    free(source->path);
    free(source->title);
    json_decref(source->document);
    json_decref(source->results);
    json_decref(source->latest);
}

void vet_inputs_clear(vet_inputs *sources) {
    VET_EACH (source, sources->files)
        clear_file(source);
    VET_EACH (machine, sources->machines)
        clear_file(machine);
    free(sources->files.items);
    free(sources->machines.items);
    json_decref(sources->skipped);
    json_decref(sources->comparison);
    json_decref(sources->history);
    json_decref(sources->fleet);
    *sources = (vet_inputs){0};
}
