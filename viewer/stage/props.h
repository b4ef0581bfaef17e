/* Props are all of a look that has a material and a mesh: sheets, terrain, solids and debris. */
#ifndef WB_VIEWER_STAGE_PROPS_H
#define WB_VIEWER_STAGE_PROPS_H

#include "viewer/simulation/animation.h"
#include "viewer/stage/observer.h"
#include "viewer/stage/shaders.h"

typedef struct wb_props wb_props;

/* The animation must outlive them. */
wb_props *wb_props_create(wb_animation *animation);
/* Accepts NULL. */
void wb_props_destroy(wb_props *props);

/* Call it before drawing, and in each sweep of the shaders. */
bool wb_props_find_shaders(wb_props *props, wb_shaders *shaders, wb_error *error);
/* Call it when the music is another. */
void wb_props_forget(wb_props *props);

/* Brings them to where the animation is. Returns whether there is anything to draw. */
bool wb_props_advance(wb_props *props, const wb_observer *observer);
void wb_props_draw(const wb_props *props, bool is_for_shadows);

#endif
