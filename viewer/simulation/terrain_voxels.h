/* The sampled densities around one layer of a terrain's cells, and the vertices that they give. */
#ifndef WB_VIEWER_SIMULATION_TERRAIN_VOXELS_H
#define WB_VIEWER_SIMULATION_TERRAIN_VOXELS_H

#include "viewer/simulation/marching_cubes.h"
#include "viewer/simulation/terrain_shape.h"

typedef struct wb_voxels wb_voxels;

/* A slice has this many points, which span the shape's width and height. Slice n is at z = n * cell. */
wb_voxels *wb_voxels_create(const wb_terrain_shape *shape, int columns, int rows);
void wb_voxels_destroy(wb_voxels *voxels);

/* Turns to the layer between this slice and the next. One step ahead samples one new slice. */
void wb_voxels_move_to(wb_voxels *voxels, long slice);
/* The layer's near slice for a `side` of 0, and its far one for 1. */
const float *wb_voxels_slice(const wb_voxels *voxels, int side);
/* For a crossing in the layer, of a mesh that began at `first_slice`. */
wb_terrain_vertex wb_voxels_vertex(const wb_voxels *voxels, wb_crossing crossing, long first_slice);

#endif
