// Estimates the widths of letters without a font, and quotes text for gnuplot.
#include "report/chart/lettering.h"

#include <ctype.h>

static size_t letter_bytes(const char *at) {
    size_t bytes = 1;
    while (((unsigned char)at[bytes] & 0xc0) == 0x80)
        bytes++;
    return bytes;
}

char *vet_lettering_clean(const char *text) {
    vet_text clean = {0};
    const char *at = text;
    for (size_t count = 0; *at && count < VET_MAX_LETTERS; at += letter_bytes(at), count++) {
        bool control = (unsigned char)*at < ' ' || *at == 0x7f || vet_starts_with(at, "\uFFFE") ||
                       vet_starts_with(at, "\uFFFF");
        vet_text_add_bytes(&clean, control ? " " : at, control ? 1 : letter_bytes(at));
    }
    vet_text_add(&clean, "%s", *at ? "…" : "");
    return vet_text_take(&clean);
}

static double letter_width(const char *at) {
    static const struct {
        const char *letters;
        double width;
    } ascii[] = {{" ijlI.,:;'|/\\", 0.33},
                 {"frt()[]-!", 0.41},
                 {"mwMW@%", 1.0},
                 {"=<>+#&^~", 0.84},
                 {"ABCDEFGHJKLNOPQRSTUVXYZ", 0.76}};
    static const double by_bytes[] = {[1] = 0.64, [2] = 0.8, [3] = 1.05, [4] = 1.3};
    for (size_t i = 0; i < VET_COUNT(ascii); i++)
        if (strchr(ascii[i].letters, *at))
            return ascii[i].width;
    return by_bytes[VET_MIN(letter_bytes(at), 4)];
}

double vet_text_pixels(const char *text) {
    double width = 0;
    for (const char *at = text; *at; at += letter_bytes(at))
        width += letter_width(at);
    return VET_FONT * width;
}

// Whether a space stands between a number and a unit, such as "ms" or "pixel/s".
static bool precedes_unit(const char *text, const char *space) {
    enum { LONGEST_SYMBOL = 3 };
    const char *word = space + 1;
    size_t length = strcspn(word, " ,;.)");
    bool is_unit = length <= LONGEST_SYMBOL || memchr(word, '/', length);
    return space > text && isdigit((unsigned char)space[-1]) && is_unit;
}

size_t vet_lettering_fit(const char *text, double width) {
    const char *at = text;
    const char *gap = NULL;
    const char *last_resort = NULL; // may part a quantity, so it is only for a line without a gap
    for (; *at; at += letter_bytes(at)) {
        width -= letter_width(at);
        bool in_quantity = *at == ' ' && precedes_unit(text, at);
        if (width < 0 && at > text && *at != ' ')
            break;
        bool inside_word = at - text > 1 && at[1] != ' ';
        if (in_quantity || (inside_word && *at == '/'))
            last_resort = at + 1;
        else if (*at == ' ' || (inside_word && strchr(",[-", *at)))
            gap = at + 1;
    }
    if (*at && (gap || last_resort))
        at = gap ? gap : last_resort;
    return (size_t)(at - text);
}

// Single quotes will not do: gnuplot ends such a string at two doubled quotes in a row.
void vet_text_add_gnuplot(vet_text *out, const char *text) {
    vet_text_add(out, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || strchr("\"\\`@", *c))
            vet_text_add(out, *c < 0100 ? "\\%04o" : "\\%03o", *c); // after a 0 it reads 3 more
        else
            vet_text_add_bytes(out, (const char *)c, 1);
    }
    vet_text_add(out, "\"");
}
