/* Turns a shape of viewer/data/shapes.json into triangles. Each part is the convex hull of its points. */
#ifndef WB_VIEWER_DRAW_HULL_H
#define WB_VIEWER_DRAW_HULL_H

#include <jansson.h>

#include "base/memory.h"

/* The vertex attributes of shaders/solid.glsl. */
typedef struct {
    float position[3];
    float glow; /* a glowing part shines with the edges' colour */
    float normal[4];
    float edges[4]; /* barycentric; one that is 1 at all three corners hides its edge */
} wb_shape_vertex;

typedef WB_LIST(wb_shape_vertex) wb_shape_vertices;

/* Appends three vertices for each triangle. */
void wb_triangulate_shape(const json_t *shape, wb_shape_vertices *vertices);

#endif
