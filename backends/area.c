// Turns a tile's range of elements into rows of a texture.
#include "area.h"

vet_area vet_tile_area(const vet_tile *tile, vet_shape shape, vet_fold fold) {
    size_t width = shape.along[0];
    size_t height = vet_shape_length(shape, 1);
    size_t first_row = (size_t)tile->origin[2] * height + (size_t)tile->origin[1];
    size_t last_row = (size_t)(tile->end[2] - 1) * height + (size_t)(tile->end[1] - 1);
    if (fold.natural)
        return (vet_area){tile->origin[0], (int32_t)first_row, tile->end[0] - tile->origin[0],
                          (int32_t)(last_row - first_row + 1)};
    first_row = (first_row * width + (size_t)tile->origin[0]) / fold.width;
    last_row = (last_row * width + (size_t)(tile->end[0] - 1)) / fold.width;
    return (vet_area){0, (int32_t)first_row, (int32_t)fold.width,
                      (int32_t)(last_row - first_row + 1)};
}

bool vet_tile_covers(const vet_tile *tile, vet_shape shape) {
    for (int axis = 0; axis < 3; axis++)
        if (tile->origin[axis] > 0 || (uint32_t)tile->end[axis] < vet_shape_length(shape, axis))
            return false;
    return true;
}
