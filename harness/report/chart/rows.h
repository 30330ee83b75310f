// Charts with a row for each result, under headings: bars, or the three phases as points.
#pragma once

#include "report/chart/axis.h"

typedef struct {
    const char *name; // rows that follow each other with one name are a group, under that heading
    const char *label;
    const char *verdict; // the value in words, or why there is none
    vet_ink ink;         // of the verdict
    const char *target, *status;
    unsigned colour;
    double value, low, high, limit; // of a bar; NAN for none
    double phases_s[3];             // setup, compute and readback; NAN for none
} vet_chart_row;

typedef struct {
    vet_caption caption;
    vet_axis axis; // logarithmic for phases, linear for bars
    VET_LIST(vet_chart_row) rows;
    const char *interval_note, *limit_note; // shown if a row has such a thing
    const char *groups_note;                // shown if rows differ in their names
} vet_rows;

// Adds one chart, or several if the rows are many or far apart, and releases the rows.
void vet_rows_draw(vet_rows *rows, vet_charts *charts);
