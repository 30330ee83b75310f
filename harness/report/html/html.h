// Writing HTML in which no text of a result file can become markup.
#pragma once

#include "base/json.h"
#include "base/units.h"

// Adds `markup`, with each %s replaced by a string as text. It knows no other conversion.
void vet_html(vet_text *out, const char *markup, ...) VET_PRINTF(2, 3);

// Folds the markup in `body` away under a title, which printf formats.
void vet_html_fold(vet_text *out, const vet_text *body, const char *title, ...) VET_PRINTF(3, 4);

// An entry of a description list, unless the text is empty.
void vet_html_fact(vet_text *out, const char *title, const char *text);

// The day of a time such as 2026-01-31T12:00:00Z.
void vet_html_day(vet_text *out, const char *time);

// "1,923".
vet_label vet_html_count(size_t count);

// Opens a table that the page's script makes sortable. `titles` has `|` between them, and a `>`
// before those of numbers. They are never a user's text, since the style sheet repeats them.
void vet_html_table(vet_text *out, const char *titles);
void vet_html_table_end(vet_text *out);

// A cell that shows `words` and sorts by `value`; empty if that is NAN.
void vet_html_number(vet_text *out, double value, const char *words);
void vet_html_seconds(vet_text *out, const json_t *object, const char *key);
void vet_html_percent(vet_text *out, double percent);

// A data: address, fit for an attribute.
void vet_html_data(vet_text *out, const char *type, const void *data, size_t bytes);
