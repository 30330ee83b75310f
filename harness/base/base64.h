// Bytes as text, for pages and for JSON.
#pragma once

#include "base/text.h"

void vet_text_add_base64(vet_text *text, const void *data, size_t bytes);

// False unless the text stands for exactly so many bytes.
bool vet_base64_decode(const char *text, void *data, size_t bytes);
