/* The solids of viewer/data/shapes.json, as triangles. Each part of a shape is the convex hull of its points.
 */
#ifndef WB_VIEWER_DRAW_SHAPES_H
#define WB_VIEWER_DRAW_SHAPES_H

#include <jansson.h>

#include "viewer/draw/gl.h"

typedef struct {
    float position[3], glow; /* a glowing part shines with the edges' colour */
    float normal[4];
    float edges[4]; /* barycentric; one that stays at 1 hides its edge */
} wb_shape_vertex;

typedef WB_LIST(wb_shape_vertex) wb_shape_vertices;

void wb_build_shape(const json_t *shape, wb_shape_vertices *vertices);

double wb_number_at(const json_t *array, size_t index);
wb_colour wb_colour_of(const json_t *array);

#endif
