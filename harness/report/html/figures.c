// Has gnuplot draw the charts into a temporary folder, and embeds them as images.
#include "report/html/figures.h"

#include "base/files.h"
#include "report/html/html.h"

enum { WIDE_PIXELS = 560, NARROW_PIXELS = 360, MOST_OF_A_KIND = 24, MAX_SVG_BYTES = 64 << 20 };

static bool draw_into(const vet_charts *charts, const char *parent, const char *name,
                      vet_error *error) {
    vet_scoped char *folder = vet_format("%s/%s", parent, name);
    return vet_charts_write(charts, folder, error) && vet_charts_draw(charts, folder, "svg", error);
}

static bool draw_both(vet_figures *figures, const vet_inputs *sources) {
    vet_charts_make(&figures->wide, sources);
    if (figures->wide.all.count == 0)
        return true;
    vet_charts_make(&figures->narrow, sources);
    figures->folder = vet_folder_make_temporary(figures->error);
    return figures->folder && draw_into(&figures->wide, figures->folder, "wide", figures->error) &&
           draw_into(&figures->narrow, figures->folder, "narrow", figures->error);
}

void vet_figures_draw(vet_figures *figures, const vet_inputs *sources, const char *kinds,
                      vet_error *error) {
    *figures = (vet_figures){.wide = {WIDE_PIXELS, MOST_OF_A_KIND, kinds},
                             .narrow = {NARROW_PIXELS, MOST_OF_A_KIND, kinds},
                             .error = error};
    if (draw_both(figures, sources))
        error->text[0] = '\0';
}

void vet_figures_clear(vet_figures *figures) {
    vet_folder_remove(figures->folder);
    free(figures->folder);
    vet_charts_clear(&figures->wide);
    vet_charts_clear(&figures->narrow);
}

// As an image, in which a browser runs and fetches nothing. The style sheet shows one of the two.
static void add_svg(vet_text *out, const vet_figures *figures, const vet_charts *charts,
                    size_t index) {
    const vet_chart *chart = &charts->all.items[index];
    const char *form = charts == &figures->wide ? "wide" : "narrow";
    vet_scoped char *path = vet_format("%s/%s/%s.svg", figures->folder, form, chart->name);
    size_t bytes = 0;
    vet_scoped char *svg = vet_file_read(path, MAX_SVG_BYTES, &bytes, figures->error);
    vet_html(out, "<img class=%s alt=\"%s\" src=\"", form, chart->title);
    vet_html_data(out, "image/svg+xml", svg, bytes);
    vet_text_add(out, "\" width=%d height=%d>", charts->width, chart->height);
}

void vet_figures_add(vet_text *out, const vet_figures *figures, const char *kinds, size_t shown) {
    vet_scoped vet_text first = {0};
    vet_scoped vet_text rest = {0};
    size_t count = 0;
    for (size_t i = 0; i < figures->wide.all.count && !*figures->error->text; i++) {
        if (!vet_has_word(kinds, figures->wide.all.items[i].kind))
            continue;
        vet_text *group = count++ < shown ? &first : &rest;
        vet_html(group, "<figure>");
        add_svg(group, figures, &figures->wide, i);
        add_svg(group, figures, &figures->narrow, i);
        vet_html(group, "</figure>\n");
    }
    if (first.data)
        vet_text_add(out, "<div class=charts>%s</div>\n", first.data);
    if (!rest.data)
        return;
    vet_scoped vet_text folded = {0};
    vet_text_add(&folded, "<div class=charts>%s</div>\n", rest.data);
    vet_html_fold(out, &folded, "%zu %schart%s", count - shown, shown > 0 ? "more " : "",
                  vet_plural(count - shown));
}

void vet_figures_add_notes(vet_text *out, const vet_figures *figures) {
    if (*figures->error->text)
        vet_html(out, "<p class=doubtful>This page has no charts: %s.</p>\n", figures->error->text);
    else if (figures->wide.left_out > 0)
        vet_text_add(out,
                     "<p class=note>%zu charts are left out, over the limit of %d of a kind. "
                     "<code>gpuvet chart</code> draws more.</p>\n",
                     figures->wide.left_out, MOST_OF_A_KIND);
}
