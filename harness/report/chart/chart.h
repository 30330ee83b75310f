// Charts of result files, each as a gnuplot script and its data. docs/charts.md shows the kinds.
#pragma once

#include "report/chart/inputs.h"

enum { VET_CHART_WIDTH = 760 }; // in pixels, for a chart that stands alone

typedef struct {
    const char *kind; // "backends"
    const char *name; // of its files, without an ending; it starts with the kind
    const char *title, *script, *data;
    int height;
} vet_chart;

typedef struct {
    int width;
    size_t most_of_a_kind;
    const char *kinds; // with spaces between them; NULL for all
    VET_LIST(vet_chart) all;
    size_t left_out; // for being too many of a kind
    VET_LIST(char *) texts;
} vet_charts;

// Adds every chart that the files give. The first three members are set beforehand; the charts'
// names and order do not depend on the width.
void vet_charts_make(vet_charts *charts, const vet_inputs *sources);
void vet_charts_clear(vet_charts *charts);

// A text that lasts as long as the charts.
const char *vet_charts_text(vet_charts *charts, const char *format, ...) VET_PRINTF(2, 3);

// Gives a backend's colour as 0xRRGGBB, or false if the program has no such backend. Reports know
// none themselves, so a command sets this before it makes charts or a page.
typedef bool vet_palette(const char *backend, unsigned *colour);
extern vet_palette *vet_backend_palette;

unsigned vet_backend_colour(const char *backend);

// gnuplot.c: writes NAME.gp and NAME.csv into a folder; and then NAME.svg, .png or .pdf from them.
bool vet_charts_write(const vet_charts *charts, const char *folder, vet_error *error);
bool vet_charts_draw(const vet_charts *charts, const char *folder, const char *format,
                     vet_error *error);
