/* Marching cubes: the triangles between the solid and the empty points of a grid, a layer of cells at a time.
 * A density above 0 is solid. */
#ifndef WB_VIEWER_SIMULATION_MARCHING_CUBES_H
#define WB_VIEWER_SIMULATION_MARCHING_CUBES_H

#include "base/memory.h"

/* A vertex of the mesh: an edge of the grid that is solid at one end only. */
typedef struct {
    int point[3]; /* the edge's lower end: its column, its row, and its slice from the mesh's first */
    int axis;     /* along which the edge runs */
} wb_crossing;

/* Seen from the empty side, with x right, y up and z away from the eye, a triangle runs counter-clockwise. */
typedef struct {
    WB_LIST(wb_crossing) crossings;
    WB_LIST(uint32_t) indices; /* into the crossings, three to a triangle */
    int layer_count;
} wb_cube_mesh;

typedef struct wb_marcher wb_marcher;

/* For slices of this many points each way, at least 2. */
wb_marcher *wb_marcher_create(int columns, int rows);
void wb_marcher_destroy(wb_marcher *marcher);

/* Empties the mesh, to begin another. */
void wb_marcher_restart(wb_marcher *marcher);
/* Adds the cells between two slices of densities, each stored row after row. `near` must hold what `far` held
 * for the layer before. */
void wb_marcher_add_layer(wb_marcher *marcher, const float *near, const float *far);
const wb_cube_mesh *wb_marcher_mesh(const wb_marcher *marcher);

#endif
