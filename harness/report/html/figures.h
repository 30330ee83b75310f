// The page's charts, each drawn twice: for a column of a desktop's page, and for a phone.
#pragma once

#include "report/chart/chart.h"

typedef struct {
    vet_charts wide, narrow;
    char *folder;     // with the subfolders wide/ and narrow/
    vet_error *error; // has a text if the charts could not be drawn
} vet_figures;

// `kinds` has spaces between them. Clear the figures, whatever the outcome.
void vet_figures_draw(vet_figures *figures, const vet_inputs *sources, const char *kinds,
                      vet_error *error);
void vet_figures_clear(vet_figures *figures);

// Adds the charts of some kinds, and folds away all but the first `shown`.
void vet_figures_add(vet_text *out, const vet_figures *figures, const char *kinds, size_t shown);

// Says if charts are missing, and why.
void vet_figures_add_notes(vet_text *out, const vet_figures *figures);
