// Charts with a line for each target.
#pragma once

#include "report/chart/axis.h"

typedef struct {
    double x, y;        // a y of NAN breaks the line, and is marked above it
    const char *status; // NULL for a corner of a line that is no measurement
    const char *where;  // x in words
    double low, high;   // the ends of its whisker, if they are above zero
    double time_s;      // if above zero, the data file has this as `y`, as released for sweeps
} vet_chart_point;

typedef struct {
    const char *label, *target, *backend;
    VET_LIST(vet_chart_point) points; // by x
} vet_chart_line;

typedef struct {
    double x, y; // a ring; or, if y is NAN, an upright line
    // Optional, and never a user's text. It stands above that place, instead of the ring.
    const char *label;
} vet_chart_event;

// A measurement that is on no line, with its name beside it.
typedef struct {
    double x, y;
    const char *name;
    const json_t *result;
} vet_chart_dot;

typedef struct {
    vet_caption caption;
    vet_axis x; // complete
    vet_axis y; // without a range; it becomes linear if its values are close
    VET_LIST(vet_chart_line) lines;
    VET_LIST(vet_chart_event) events;
    VET_LIST(vet_chart_dot) dots;
    vet_names notes;
} vet_lines;

// The line of that label, which is added for `result`'s target if there is none.
vet_chart_line *vet_lines_find(vet_lines *lines, const char *label, const json_t *result);

// Adds the chart, and releases the lines.
void vet_lines_draw(vet_lines *lines, vet_charts *charts);
