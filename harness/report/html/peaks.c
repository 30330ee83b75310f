// A device's headline figures, each with its share of the limit and the result that it is from.
#include "report/html/sections.h"

#include "report/text/print.h"
#include "results/result.h"

#include <math.h>

typedef struct {
    const char *title;
    const char *cases;       // with spaces between them
    const char *key, *value; // a setting that the result must have, if there is a key
    bool only_gpus;
} figure;

static const figure figures[] = {
    {"Memory bandwidth", "stream saxpy"},
    {"f32 arithmetic", "flops", "type", "f32"},
    {"f64 arithmetic", "flops", "type", "f64"},
    {"f32 matrix product", "gemm", "type", "f32"},
    {"f16 matrix units", "matrix", "type", "f16"},
    {"Host to device", "transfer", "direction", "upload", .only_gpus = true},
};

static void add_share(vet_text *out, const vet_inputs_file *machine, const json_t *result) {
    double limit = vet_chart_limit(machine, result);
    if (isnan(limit)) {
        vet_html(out, "<div class=\"meter empty\"></div><p>%s</p>",
                 vet_json_flag(result, "in_cache") ? "From the caches" : "No stated limit");
        return;
    }
    double percent = 100 * vet_chart_rate(result) / limit;
    vet_text_add(out, "<div class=meter><i style=\"width:%.1f%%\"></i></div><p><b>%.0f%%</b>",
                 fmin(percent, 100), percent);
    vet_html(out, " of %s%s</p>", vet_label_rate(limit, "").text,
             vet_json_text(json_object_get(result, "rate"), "unit"));
}

static void add_figure(vet_text *out, const vet_inputs_file *machine, const figure *of,
                       const json_t *result) {
    const char *loop = vet_json_text(json_object_get(result, "params"), "op");
    vet_html(out, "<div><h3>%s</h3><p class=value>", of->title);
    vet_page_add_rate(out, result);
    vet_html(out, "</p>");
    add_share(out, machine, result);
    vet_html(out, "<p class=note>%s%s%s on %s</p></div>\n", vet_json_text(result, "case"),
             *loop ? " " : "", loop,
             vet_target_label(json_object_get(machine->document, "targets"), result));
}

void vet_page_peaks(vet_text *out, const vet_inputs_file *machine, const json_t *results) {
    const json_t *device = vet_device_of(machine->document, json_array_get(results, 0));
    vet_scoped vet_text tiles = {0};
    for (const figure *of = figures; of < figures + VET_COUNT(figures); of++) {
        const json_t *best = vet_chart_peak(results, of->cases, of->key, of->value);
        if (best && (!of->only_gpus || vet_json_is(device, "kind", "gpu")))
            add_figure(&tiles, machine, of, best);
    }
    if (tiles.data)
        vet_text_add(out,
                     "<p class=caption><b>Peaks.</b> The best checked rate, and its share of the "
                     "limit that the device's stated clocks and widths give.</p>\n"
                     "<div class=peaks>%s</div>\n",
                     tiles.data);
}
