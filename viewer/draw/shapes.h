/* The solid shapes of viewer/data/shapes.json. There is a draw call for each, however many are shown. */
#ifndef WB_VIEWER_DRAW_SHAPES_H
#define WB_VIEWER_DRAW_SHAPES_H

#include "viewer/draw/gl.h"

/* One showing of a shape: the instance attributes of shaders/solid.glsl. */
typedef struct {
    float x, y; /* the field's x, and drawn depth */
    float height;
    float size;
    float roll; /* these three are in radians */
    float pitch;
    float yaw;
    float flash;    /* white light over it, from 0 to 1 */
    wb_colour body; /* with an alpha of 0, only the edges are drawn */
    wb_colour edge;
} wb_solid;

typedef struct {
    const char *name;
    GLint first_vertex;
    GLsizei vertex_count; /* 0 for one that is drawn as a shot's sprite instead */
    double tumble;        /* radians a second, end over end */
    double spin;          /* radians a second, about the vertical */
    double halo;          /* the gain of a glow round it */
    double height;        /* of its centre over the field, in its own radii */
    wb_colour body;
    wb_colour edge;
    WB_LIST(wb_solid) queue; /* what the next draw will show */
} wb_solid_shape;

typedef struct wb_shapes wb_shapes;

/* Returns NULL on failure. */
wb_shapes *wb_shapes_create(wb_error *error);
/* Accepts NULL. */
void wb_shapes_destroy(wb_shapes *shapes);

/* NULL if there is none of that name. */
wb_solid_shape *wb_shapes_find(wb_shapes *shapes, const char *name);
/* Draws every shape's queue, and empties it. */
void wb_shapes_draw(wb_shapes *shapes);

#endif
