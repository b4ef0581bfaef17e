/* One terrain of a look: its formula, its chunks, and their meshes. */
#ifndef WB_VIEWER_STAGE_LAND_H
#define WB_VIEWER_STAGE_LAND_H

#include "viewer/simulation/animation.h"
#include "viewer/stage/meshes.h"

typedef struct wb_land wb_land;

/* The scenery and the animation must outlive it. It keeps what it has built, so make another for other music.
 */
wb_land *wb_land_create(const wb_scenery *scenery, wb_animation *animation);
/* Accepts NULL. */
void wb_land_destroy(wb_land *land);

/* Returns the number of triangles in view. */
size_t wb_land_advance(wb_land *land, double travel);
/* With the program that is in use. */
void wb_land_draw(const wb_land *land, GLuint program);

#endif
