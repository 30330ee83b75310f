// A device's rate in the core workloads through each API, and its lead over the CPU.
#include "report/html/sections.h"

#include "report/text/print.h"
#include "results/result.h"

#include <math.h>

static const char *const core_cases[] = {"mandelbox", "saxpy", "particles", "gray-scott"};

static size_t count_settings(const json_t *result) {
    size_t count = 0;
    for (const char *letter = vet_json_text(result, "name"); *letter; letter++)
        count += *letter == '=';
    return count;
}

static double work_of(const json_t *result) {
    return fmax(0, vet_chart_rate(result) * vet_json_real(result, "compute_s"));
}

// A new array of the results of one name: the largest size with the fewest settings changed.
static json_t *choose_name(const json_t *results) {
    const json_t *chosen = json_array_get(results, 0);
    VET_JSON_EACH (result, results) {
        int order = VET_ORDER(count_settings(result), count_settings(chosen));
        if (order < 0 || (order == 0 && work_of(result) > work_of(chosen)))
            chosen = result;
    }
    return vet_json_filter(results, "name", vet_json_text(chosen, "name"));
}

// Whether two results differ in nothing but their sizes, so that their rates compare.
static bool is_like(const json_t *a, const json_t *b) {
    static const char sizes[] = "n m k width height depth steps bytes";
    if (!vet_same_text(a, b, "case") || count_settings(a) != count_settings(b) ||
        !vet_same_text(json_object_get(a, "rate"), json_object_get(b, "rate"), "unit"))
        return false;
    VET_JSON_MEMBERS (key, value, json_object_get(a, "params")) {
        const json_t *other = json_object_get(json_object_get(b, "params"), key);
        if (other && !vet_has_word(sizes, key) && !json_equal(value, other))
            return false;
    }
    return true;
}

// The CPU's best at the same work as a GPU's result, or NULL. It lasts as long as the machine.
static const json_t *find_cpu_result(const vet_inputs_file *machine, const json_t *on_gpu) {
    if (!vet_json_is(vet_device_of(machine->document, on_gpu), "kind", "gpu"))
        return NULL;
    json_auto_t *alike = json_array();
    VET_JSON_EACH (result, machine->latest)
        if (is_like(on_gpu, result) &&
            vet_json_is(vet_device_of(machine->document, result), "kind", "cpu"))
            json_array_append(alike, result);
    json_auto_t *largest = choose_name(alike);
    return vet_page_fastest(largest);
}

static void add_row(vet_text *out, const char *label, const json_t *result, double most) {
    vet_html(out, "<tr><th scope=row>%s<td class=track>", label);
    vet_page_add_bar(out, result, most);
    bool sound = vet_same(vet_page_status(result), "pass");
    vet_html(out, "<td class=\"number %s\">", sound ? "plain" : vet_page_tone(result));
    if (sound)
        vet_page_add_rate(out, result);
    else
        vet_html(out, "%s", vet_page_status(result));
}

// Returns the CPU's result that its lead is over, or NULL.
static const json_t *add_workload(vet_text *out, const vet_inputs_file *machine,
                                  const json_t *of_case) {
    json_auto_t *results = choose_name(of_case);
    const json_t *first = json_array_get(results, 0);
    const json_t *best = vet_page_fastest(results);
    const json_t *cpu = find_cpu_result(machine, best);
    vet_html(out, "<div><h3 title=\"%s\">%s", vet_json_text(first, "name"),
             vet_json_text(first, "case"));
    if (cpu) {
        double lead = vet_chart_rate(best) / vet_chart_rate(cpu);
        vet_text_add(out, " <span><b>%.*f×</b> the CPU</span>", lead < 10 ? 2 : 0, lead);
    }
    vet_html(out, "</h3><table>");
    double most = fmax(vet_chart_rate(best), vet_chart_rate(cpu));
    const json_t *targets = json_object_get(machine->document, "targets");
    VET_JSON_EACH (result, results)
        add_row(out, vet_target_label(targets, result), result, most);
    if (cpu)
        add_row(out, vet_json_flag(cpu, "in_cache") ? "CPU, in cache" : "CPU", cpu, most);
    vet_html(out, "</table></div>\n");
    return cpu;
}

// Results with neither a core workload nor a peak, such as a user's own, show their first cases.
void vet_page_workloads(vet_text *out, const vet_inputs_file *machine, const json_t *results,
                        bool has_peaks) {
    json_auto_t *cases = vet_group_by(results, "case");
    json_auto_t *shown = json_array();
    for (size_t i = 0; i < VET_COUNT(core_cases); i++)
        json_array_append(shown, json_object_get(cases, core_cases[i]));
    bool takes_any = json_array_size(shown) == 0 && !has_peaks;
    VET_JSON_MEMBERS (name, of_case, cases)
        if (takes_any && json_array_size(shown) < VET_COUNT(core_cases))
            json_array_append(shown, of_case);
    vet_scoped vet_text panels = {0};
    const json_t *cpu = NULL;
    bool variants_differ = false;
    VET_JSON_EACH (of_case, shown) {
        json_auto_t *variants = vet_group_by(of_case, "variant");
        variants_differ |= json_object_size(variants) > 1;
        const json_t *compared = add_workload(&panels, machine, of_case);
        cpu = compared ? compared : cpu;
    }
    if (!panels.data)
        return;
    vet_html(out, "<p class=caption><b>Workloads.</b> The rate through each API%s.",
             variants_differ ? ", not all with the same kernel variant" : "");
    if (cpu)
        vet_html(out,
                 " The lead is the best rate over that of the CPU (%s), each at its own size and "
                 "without transfers.",
                 vet_inputs_model(machine, cpu));
    vet_text_add(out, "</p>\n<div class=workloads>%s</div>\n", panels.data);
}
