// Result documents in other tools' formats. docs/export.md describes each.
#pragma once

#include "base/json.h"

// tables.c, junit.c and prometheus.c: `documents` is an array. The caller frees the text.
char *vet_export_csv(const json_t *documents);
char *vet_export_markdown(const json_t *documents);
char *vet_export_junit(const json_t *documents);
char *vet_export_prometheus(const json_t *documents);

// deqp.c: the same for one document.
char *vet_export_deqp(const json_t *document);

// trackers.c: each returns a new value. A result without a time gives no number.
json_t *vet_export_gbench(const json_t *document);
json_t *vet_export_github(const json_t *document);
json_t *vet_export_bencher(const json_t *document);
