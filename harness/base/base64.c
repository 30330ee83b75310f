// RFC 4648's base64, in which four digits of six bits stand for three bytes.
#include "base/base64.h"

#include <limits.h>

enum { GROUP_BYTES = 3, GROUP_DIGITS = 4, DIGIT_BITS = 6, DIGITS = 64 };
static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static size_t length_of(size_t bytes) {
    return vet_divide_up(bytes, GROUP_BYTES) * GROUP_DIGITS;
}

static unsigned byte_shift(size_t index) {
    return CHAR_BIT * (unsigned)(GROUP_BYTES - 1 - index);
}

static unsigned digit_shift(size_t index) {
    return DIGIT_BITS * (unsigned)(GROUP_DIGITS - 1 - index);
}

void vet_text_add_base64(vet_text *text, const void *data, size_t bytes) {
    const unsigned char *in = data;
    vet_scoped char *encoded = vet_alloc(length_of(bytes) + 1, 1);
    char *out = encoded;
    for (size_t at = 0; at < bytes; at += GROUP_BYTES) {
        size_t count = VET_MIN((size_t)GROUP_BYTES, bytes - at);
        unsigned bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (unsigned)in[at + i] << byte_shift(i);
        for (size_t i = 0; i < GROUP_DIGITS; i++)
            *out++ = (char)(i <= count ? digits[(bits >> digit_shift(i)) % DIGITS] : '=');
    }
    vet_text_add_bytes(text, encoded, length_of(bytes));
}

bool vet_base64_decode(const char *text, void *data, size_t bytes) {
    size_t digit_count = vet_divide_up(bytes * CHAR_BIT, DIGIT_BITS);
    if (strlen(text) != length_of(bytes) || strspn(text, digits) != digit_count)
        return false;
    unsigned char values[UCHAR_MAX + 1] = {0};
    for (unsigned i = 0; i < DIGITS; i++)
        values[(unsigned char)digits[i]] = (unsigned char)i;
    unsigned char *out = data;
    for (size_t at = 0; at < bytes; at += GROUP_BYTES) {
        unsigned bits = 0;
        for (size_t i = 0; i < GROUP_DIGITS; i++)
            bits |= (unsigned)values[(unsigned char)*text++] << digit_shift(i);
        for (size_t i = 0; i < GROUP_BYTES && at + i < bytes; i++)
            out[at + i] = (unsigned char)(bits >> byte_shift(i));
    }
    return true;
}
