// Escaped markup, folds, sortable tables and base64 addresses.
#include "report/html/html.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/option.h"
#include "report/chart/values.h"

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

void vet_html_fold(vet_text *out, const vet_text *body, const char *title, ...) {
    va_list arguments;
    va_start(arguments, title);
    vet_scoped char *words = vet_format_list(title, arguments);
    va_end(arguments);
    vet_html(out, "<details><summary>%s</summary>\n", words);
    vet_text_add(out, "%s</details>\n", body->data);
}

void vet_html_fact(vet_text *out, const char *title, const char *text) {
    if (*text)
        vet_html(out, "<dt>%s<dd>%s", title, text);
}

void vet_html_day(vet_text *out, const char *time) {
    vet_scoped char *day = vet_format("%.*s", (int)strcspn(time, "T"), time);
    vet_html(out, "%s", day);
}

vet_label vet_html_count(size_t count) {
    enum { GROUP = 1000 };
    vet_label label = {""};
    vet_label lower = {""};
    for (; count >= GROUP; count /= GROUP, lower = label)
        VET_SET(label.text, ",%03zu%s", count % GROUP, lower.text);
    VET_SET(label.text, "%zu%s", count, lower.text);
    return label;
}

// On a phone a row becomes a block, whose cells take their labels from the variables --1, --2 and
// on.
void vet_html_table(vet_text *out, const char *titles) {
    vet_scoped char *list = vet_format("%s", titles);
    vet_scoped vet_text head = {0};
    vet_html(out, "<table class=sortable style=\"");
    int column = 0;
    VET_EACH_PART (title, list, "|") {
        bool number = *title == '>';
        vet_text_add(out, "--%d:'%s';", ++column, title + number);
        vet_text_add(&head, "<th scope=col%s>%s", number ? " class=number" : "", title + number);
    }
    vet_text_add(out, "\"><thead><tr>%s<tbody>\n", head.data);
}

void vet_html_table_end(vet_text *out) {
    vet_html(out, "</table>\n");
}

void vet_html_number(vet_text *out, double value, const char *words) {
    if (isnan(value))
        vet_html(out, "<td>");
    else
        vet_html(out, "<td class=number data-value=\"%s\">%s", vet_label_exact(value).text, words);
}

void vet_html_seconds(vet_text *out, const json_t *object, const char *key) {
    double seconds = vet_option_number(object, key, NAN);
    vet_html_number(out, seconds, vet_with_micro_sign(vet_label_seconds(seconds)).text);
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
