// Cuts a copy that has an image at either end into the rectangles that APIs can copy.
#pragma once

#include "backend.h"

// What a backend keeps of an image. All zero for other memory.
typedef struct {
    vet_image_format format;
    uint32_t width;
} vet_image_rows;

typedef struct {
    uint32_t x, y; // in an image
    size_t offset; // in other memory, where the rectangle's rows follow each other
} vet_corner;

typedef struct {
    vet_corner to, from;
    uint32_t width, height; // texels
    size_t row_bytes;
    size_t done_bytes; // of the copy, with this rectangle
} vet_patch;

// Moves on to the next rectangle from one that starts as zeros. False after the last.
bool vet_patch_next(vet_patch *patch, const vet_command *copy, vet_image_rows to,
                    vet_image_rows from);
