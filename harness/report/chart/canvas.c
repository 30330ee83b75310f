// Writes gnuplot's commands for texts, boxes and points, and puts a chart's script together.
#include "report/chart/canvas.h"

#include "base/escape.h"
#include "base/files.h"
#include "base/units.h"
#include "results/result.h"

#include <math.h>

#define BOLD_WIDENS 1.14

static const char preamble[] =
    "if (!exists(\"format\")) { format = \"svg\" }\n"
    "family = \"sans-serif\"\n"
    "plain = family . \",13\"; bold = family . (format eq \"svg\" ? \" \" : \":\") . \"Bold,13\"\n"
    "ink = \"#1a1a1a\"; faint = \"#555555\"; bad = \"#b00020\"; doubtful = \"#8a5a00\"\n"
    "set encoding utf8\n"
    "if (format eq \"svg\") {\n"
    "    set terminal svg noenhanced size width, height font plain background \"white\"\n"
    "}\n"
    "if (format eq \"png\") {\n"
    "    set terminal pngcairo noenhanced size 2 * width, 2 * height font plain \\\n"
    "        fontscale 1.5 linewidth 2 pointscale 2\n"
    "}\n"
    "if (format eq \"pdf\") {\n"
    "    set terminal pdfcairo noenhanced size width / 72.0, height / 72.0 font plain \\\n"
    "        fontscale 0.75 background \"white\"\n"
    "}\n"
    "set output name . \".\" . format\n"
    "data = name . \".csv\"\n"
    "set datafile separator comma\n"
    "unset key\n"
    "\n"
    "# Places are in pixels from the top left.\n"
    "X(pixels) = pixels / real(width); Y(pixels) = 1 - pixels / real(height)\n";

vet_ink vet_status_ink(const char *status) {
    if (vet_same(status, "pass"))
        return VET_INK;
    return vet_status_is_failure(status) && !vet_same(status, "unfinished") ? VET_INK_BAD
                                                                            : VET_INK_DOUBTFUL;
}

double vet_canvas_right(const vet_canvas *canvas) {
    return canvas->charts->width - VET_MARGIN;
}

// gnuplot lets "]]>" and "&#x" into an SVG as they are. A joiner, which has no width, parts them.
static char *fit_for_svg(const char *text) {
    vet_text safe = {0};
    for (const char *c = text; *c; c++)
        vet_text_add(&safe, "%c%s", *c,
                     vet_starts_with(c, "]]>") || vet_starts_with(c, "&#x") ? "\u2060" : "");
    return vet_text_take(&safe);
}

void vet_canvas_text(vet_canvas *canvas, double x, double y, const char *align, vet_ink ink,
                     const char *text) {
    static const char *const styles[] = {"ink", "faint", "ink font bold", "bad", "doubtful"};
    vet_scoped char *clean = vet_lettering_clean(text);
    vet_scoped char *safe = fit_for_svg(clean);
    vet_text_add(&canvas->script, "set label ");
    vet_text_add_gnuplot(&canvas->script, safe);
    vet_text_add(&canvas->script, " at screen X(%.1f), Y(%.1f) %s front textcolor rgb %s\n", x, y,
                 align, styles[ink]);
}

double vet_canvas_wrap(vet_canvas *canvas, double x, double top, double width, const char *align,
                       vet_ink ink, const char *text) {
    vet_scoped char *clean = vet_lettering_clean(text);
    double letters = width / VET_FONT / (ink == VET_INK_BOLD ? BOLD_WIDENS : 1);
    double height = 0;
    for (const char *rest = clean; *rest; height += VET_LEADING) {
        size_t bytes = vet_lettering_fit(rest, letters);
        vet_scoped char *line = vet_trim(vet_format("%.*s", (int)bytes, rest));
        vet_canvas_text(canvas, x, top + height + VET_LEADING / 2.0, align, ink, line);
        rest += bytes;
    }
    return height;
}

void vet_canvas_paragraph(vet_canvas *canvas, vet_ink ink, const char *text) {
    canvas->y += vet_canvas_wrap(canvas, VET_MARGIN, canvas->y,
                                 vet_canvas_right(canvas) - VET_MARGIN, "left", ink, text);
}

void vet_canvas_box(vet_canvas *canvas, double left, double top, double right, double bottom,
                    unsigned colour) {
    vet_text_add(&canvas->script,
                 "set object rectangle from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) "
                 "behind fillcolor rgb \"#%06x\" fillstyle solid noborder\n",
                 left, top, right, bottom, colour);
}

void vet_canvas_point(vet_canvas *canvas, double x, double y, int shape, unsigned colour) {
    vet_text_add(&canvas->script,
                 "set label \"\" at screen X(%.1f), Y(%.1f) front point pointtype %d pointsize 0.9 "
                 "linewidth 1.5 linecolor rgb \"#%06x\"\n",
                 x, y, shape, colour);
}

void vet_canvas_frame(vet_canvas *canvas, double left, double top, double right, double bottom) {
    vet_text_add(&canvas->script,
                 "set lmargin at screen X(%.1f); set rmargin at screen X(%.1f)\n"
                 "set tmargin at screen Y(%.1f); set bmargin at screen Y(%.1f)\n",
                 left, right, top, bottom);
}

void vet_canvas_record(vet_canvas *canvas, const double *numbers, size_t count,
                       const char *const *texts, size_t text_count) {
    for (size_t i = 0; i < count; i++)
        vet_text_add(&canvas->data, "%s%s", i ? "," : "",
                     isfinite(numbers[i]) ? vet_label_exact(numbers[i]).text : "NaN");
    for (size_t i = 0; i < text_count; i++) {
        vet_scoped char *clean = vet_lettering_clean(texts[i] ? texts[i] : "");
        vet_text_add(&canvas->data, ",");
        vet_text_add_csv(&canvas->data, clean);
    }
    vet_text_add(&canvas->data, "\n");
}

bool vet_canvas_open(vet_canvas *canvas, vet_charts *charts, vet_caption caption) {
    if (charts->kinds && !vet_has_word(charts->kinds, caption.kind))
        return false;
    size_t count = 0;
    VET_EACH (chart, charts->all)
        count += vet_same(chart->kind, caption.kind);
    if (count >= charts->most_of_a_kind) {
        charts->left_out++;
        return false;
    }
    *canvas = (vet_canvas){charts, caption, .y = VET_MARGIN};
    vet_canvas_paragraph(canvas, VET_INK_BOLD, caption.title);
    vet_canvas_paragraph(canvas, VET_INK_FAINT, caption.subtitle);
    canvas->y += 8;
    return true;
}

static bool is_taken(const vet_charts *charts, const char *name) {
    VET_EACH (chart, charts->all)
        if (strcasecmp(chart->name, name) == 0)
            return true;
    return false;
}

static const char *choose_name(vet_charts *charts, vet_caption caption) {
    vet_scoped char *stem = vet_file_name_from(vet_charts_text(
        charts, "%s%s%s", caption.kind, *caption.subject ? "-" : "", caption.subject));
    const char *name = vet_charts_text(charts, "%s", stem);
    for (int number = 2; is_taken(charts, name); number++)
        name = vet_charts_text(charts, "%s-%d", stem, number);
    return name;
}

void vet_canvas_close(vet_canvas *canvas, const char *const *notes, size_t count,
                      const char *plot) {
    vet_charts *charts = canvas->charts;
    canvas->y += 4;
    for (size_t i = 0; i < count; i++)
        vet_canvas_paragraph(canvas, VET_INK_FAINT, notes[i] ? notes[i] : "");
    vet_chart chart = {
        .kind = canvas->caption.kind,
        .name = choose_name(charts, canvas->caption),
        .title =
            vet_charts_text(charts, "%s (%s)", canvas->caption.title, canvas->caption.subtitle),
        .data = vet_charts_text(charts, "%s", canvas->data.data),
        .height = (int)ceil(canvas->y) + VET_MARGIN,
    };
    chart.script = vet_charts_text(
        charts,
        "# Written by gpuvet. To draw it again, in this folder: gnuplot %s.gp\n"
        "# For a PNG or a PDF, put -e 'format=\"png\"' before the name.\n"
        "reset\nname = \"%s\"\nwidth = %d; height = %d\n%s%s\n%s\nunset output\n",
        chart.name, chart.name, charts->width, chart.height, preamble, canvas->script.data, plot);
    free(canvas->script.data);
    free(canvas->data.data);
    VET_APPEND(charts->all, chart);
}
