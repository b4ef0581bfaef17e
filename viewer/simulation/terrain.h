/* Voxel terrain, meshed in chunks along z ahead of a camera. No OpenGL. */
#ifndef WB_VIEWER_SIMULATION_TERRAIN_H
#define WB_VIEWER_SIMULATION_TERRAIN_H

#include "base/memory.h"
#include "viewer/simulation/terrain_shape.h"

/* What it holds depends only on its number. With z negated, for a right-handed world, its triangles run
 * counter-clockwise as seen from outside. */
typedef struct {
    long number;
    double start; /* its least z */
    WB_LIST(wb_terrain_vertex) vertices;
    WB_LIST(uint32_t) indices;
} wb_terrain_chunk;

typedef struct wb_terrain wb_terrain;

/* Any numbers will do. If there would be too many cells to hold, they are made larger. */
wb_terrain *wb_terrain_create(const wb_terrain_shape *shape);
void wb_terrain_destroy(wb_terrain *terrain);

/* Afterwards every chunk in view is built. It also does a few layers of the next chunk ahead, so that in
 * steady flight no frame builds a whole one. `travel` may be negative, or jump. */
void wb_terrain_advance(wb_terrain *terrain, double travel);
/* From near to far, and NULL past the last. A chunk lasts until the next advance. */
const wb_terrain_chunk *wb_terrain_chunk_in_view(const wb_terrain *terrain, size_t index);

#endif
