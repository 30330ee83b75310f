// One chart while it is written. Places are in pixels from the top left, and the chart grows
// downwards, so that its height follows from what it holds and nothing has to overlap.
#pragma once

#include "report/chart/chart.h"
#include "report/chart/lettering.h"

enum { VET_MARGIN = 14, VET_LEADING = 18 };

typedef enum { VET_INK, VET_INK_FAINT, VET_INK_BOLD, VET_INK_BAD, VET_INK_DOUBTFUL } vet_ink;

// What every chart says of itself.
typedef struct {
    const char *kind, *subject; // they make the name; the subject may be empty
    const char *title, *subtitle;
} vet_caption;

typedef struct {
    vet_charts *charts;
    vet_caption caption;
    double y; // all above this is taken
    vet_text script, data;
} vet_canvas;

// Writes the title. False if this kind of chart is not wanted, or there are enough of it.
bool vet_canvas_open(vet_canvas *canvas, vet_charts *charts, vet_caption caption);

// Adds the notes, but for those that are NULL, then the plot command, and hands the chart over.
void vet_canvas_close(vet_canvas *canvas, const char *const *notes, size_t count, const char *plot);

double vet_canvas_right(const vet_canvas *canvas);

// One line, around `y`. `align` is "left", "center" or "right".
void vet_canvas_text(vet_canvas *canvas, double x, double y, const char *align, vet_ink ink,
                     const char *text);

// As many lines as it needs to keep within `width`, from `top` down. Returns their height.
double vet_canvas_wrap(vet_canvas *canvas, double x, double top, double width, const char *align,
                       vet_ink ink, const char *text);

// The same across the chart, below all else.
void vet_canvas_paragraph(vet_canvas *canvas, vet_ink ink, const char *text);

void vet_canvas_box(vet_canvas *canvas, double left, double top, double right, double bottom,
                    unsigned colour);

// `shape` is one of gnuplot's point types.
void vet_canvas_point(vet_canvas *canvas, double x, double y, int shape, unsigned colour);

// Says where the axes are.
void vet_canvas_frame(vet_canvas *canvas, double left, double top, double right, double bottom);

// A line of the data: numbers, of which gnuplot draws all but NANs, then texts for people.
void vet_canvas_record(vet_canvas *canvas, const double *numbers, size_t count,
                       const char *const *texts, size_t text_count);

vet_ink vet_status_ink(const char *status);
