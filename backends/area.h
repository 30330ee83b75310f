// Where a tile lies in the texture that a fragment backend draws to.
#pragma once

#include "backend.h"

typedef struct {
    int32_t x, y, width, height;
} vet_area;

// The texels that hold a tile. Where they hold more, the shader discards the rest.
vet_area vet_tile_area(const vet_tile *tile, vet_shape shape, vet_fold fold);

bool vet_tile_covers(const vet_tile *tile, vet_shape shape);
