// Puts the first screen and the sections of the report in order.
#include "report/html/page.h"

#include "base/embedded.h"
#include "report/html/figures.h"
#include "report/html/sections.h"
#include "version.h"

typedef struct {
    const char *id, *title;
    void (*add)(vet_text *out, const vet_inputs *sources); // optional
    const char *charts;                                    // the kinds that follow that, or NULL
    size_t charts_shown;
} section;

// The page's tables take the place of the kinds of chart that are not here.
static const section sections[] = {
    {"fleet", "Fleet", vet_page_fleet},
    {"failures", "Failures", vet_page_failures},
    {"health", "Health", vet_page_health},
    {"load", "Under load", NULL, "stress", 4},
    {"comparison", "Comparison", vet_page_comparison, "compare machines"},
    {"history", "History", vet_page_history, "history", 2},
    {"known", "Known faults", vet_page_known_faults},
    {"charts", "Rooflines and sweeps", NULL, "roofline levels sweep crossover", 4},
    {"benchmarks", "Benchmarks", vet_page_benchmarks},
    {"pictures", "Pictures", vet_page_pictures},
    {"conformance", "Conformance", vet_page_conformance},
    {"machines", "Machines and devices", vet_page_machines},
    {"files", "Files", vet_page_files},
};

static char *kinds_of_chart(void) {
    vet_text kinds = {0};
    for (const section *of = sections; of < sections + VET_COUNT(sections); of++)
        if (of->charts)
            vet_text_add_item(&kinds, " ", "%s", of->charts);
    return vet_text_take(&kinds);
}

static void add_sections(vet_text *out, const vet_inputs *sources, const vet_figures *figures) {
    vet_scoped vet_text body = {0};
    vet_html(out, "<nav>");
    for (const section *of = sections; of < sections + VET_COUNT(sections); of++) {
        vet_scoped vet_text part = {0};
        if (of->add)
            of->add(&part, sources);
        if (of->charts)
            vet_figures_add(&part, figures, of->charts, of->charts_shown);
        if (!part.data)
            continue;
        vet_html(out, "<a href=\"#%s\">%s</a> ", of->id, of->title);
        vet_text_add(&body, "<section id=%s><h2>%s</h2>\n%s</section>\n", of->id, of->title,
                     part.data);
    }
    vet_html(out, "</nav>\n");
    vet_figures_add_notes(out, figures);
    vet_text_add(out, "%s", body.data);
}

char *vet_page_make(const vet_inputs *sources, vet_error *no_charts) {
    vet_scoped char *kinds = kinds_of_chart();
    vet_figures figures;
    vet_figures_draw(&figures, sources, kinds, no_charts);
    const vet_inputs_file *last = &sources->files.items[sources->files.count - 1];
    vet_text out = {0};
    vet_html(
        &out,
        "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<link rel=icon href=\"data:,\">\n<title>gpuvet: %s</title>\n",
        last->title);
    vet_text_add(&out, "<style>\n%s</style>\n<main>\n",
                 vet_embedded("harness/report/html/page.css"));
    vet_page_subject(&out, sources);
    vet_page_verdict(&out, sources);
    vet_page_overview(&out, sources);
    add_sections(&out, sources, &figures);
    vet_text_add(
        &out, "</main>\n<footer>Written by gpuvet %s.</footer>\n<script>\n%s</script>\n</html>\n",
        VET_VERSION, vet_embedded("harness/report/html/page.js"));
    vet_figures_clear(&figures);
    return vet_text_take(&out);
}
