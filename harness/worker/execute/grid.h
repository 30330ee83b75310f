// Cutting the region of a dispatch into tiles of whole workgroups.
#pragma once

#include "backend.h"

// Every API can launch this many workgroups along an axis.
enum { VET_PORTABLE_WORKGROUPS = 65535 };

// A tile of workgroups.
typedef struct {
    uint32_t first[3], count[3];
} vet_block;

// All the workgroups of a dispatch.
vet_block vet_grid_whole(const vet_dispatch *dispatch);

static inline size_t vet_block_groups(vet_block block) {
    return (size_t)block.count[0] * block.count[1] * block.count[2];
}

// The largest block at the origin, of whole rows if it can be, with at most `groups` workgroups and
// within the target's limits.
vet_block vet_grid_tile(const vet_dispatch *dispatch, const vet_limits *limits, size_t groups);

// Moves `piece`, which starts as zeros, to the next tile of `whole`. False after the last.
bool vet_grid_next(vet_block whole, vet_block tile, vet_block *piece);

// Sets the tile and the workgroup counts of a command.
void vet_grid_aim(const vet_dispatch *dispatch, vet_block block, vet_command *command);

// The block that a command is aimed at.
vet_block vet_grid_block(const vet_dispatch *dispatch, const vet_command *command);
