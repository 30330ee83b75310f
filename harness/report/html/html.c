// Escaped markup, sortable tables and base64 addresses.
#include "report/html/html.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/option.h"
#include "base/units.h"

#include <math.h>

void vet_html(vet_text *out, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *hole = strstr(markup, "%s"); hole; hole = strstr(markup, "%s")) {
        vet_text_add_bytes(out, markup, (size_t)(hole - markup));
        // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it overlooks va_start
        vet_text_add_xml(out, va_arg(arguments, const char *));
        markup = hole + 2;
    }
    va_end(arguments);
    vet_text_add(out, "%s", markup);
}

void vet_html_table(vet_text *out, const char *titles) {
    vet_html(out, "<div class=scroll tabindex=0><table class=sortable><thead><tr>");
    vet_scoped char *list = vet_format("%s", titles);
    VET_EACH_PART (title, list, "|") {
        bool number = *title == '>';
        vet_text_add(out, "<th scope=col%s>%s", number ? " class=number" : "", title + number);
    }
    vet_html(out, "<tbody>\n");
}

void vet_html_table_end(vet_text *out) {
    vet_html(out, "</table></div>\n");
}

void vet_html_number(vet_text *out, double value, const char *words) {
    if (isnan(value))
        vet_html(out, "<td>");
    else
        vet_html(out, "<td class=number data-value=\"%s\">%s", vet_label_exact(value).text, words);
}

void vet_html_seconds(vet_text *out, const json_t *object, const char *key) {
    double seconds = vet_option_number(object, key, NAN);
    vet_html_number(out, seconds, vet_label_seconds(seconds).text);
}

void vet_html_percent(vet_text *out, double percent) {
    char words[48];
    VET_SET(words, "%+.1f%%", percent);
    vet_html_number(out, percent, words);
}

void vet_html_data(vet_text *out, const char *type, const void *data, size_t bytes) {
    vet_text_add(out, "data:%s;base64,", type);
    vet_text_add_base64(out, data, bytes);
}
