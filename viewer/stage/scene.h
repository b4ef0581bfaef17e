/* One look, and all that it needs in order to be drawn. */
#ifndef WB_VIEWER_STAGE_SCENE_H
#define WB_VIEWER_STAGE_SCENE_H

#include "viewer/stage/buffers.h"
#include "viewer/stage/shaders.h"
#include "viewer/stage/shot.h"

typedef struct wb_scene wb_scene;

/* The look must outlive it. Returns NULL on failure. */
wb_scene *wb_scene_create(const wb_look *look, wb_shaders *shaders, wb_error *error);
/* Accepts NULL. */
void wb_scene_destroy(wb_scene *scene);

/* Call it in each sweep of the shaders. */
bool wb_scene_find_shaders(wb_scene *scene, wb_shaders *shaders, wb_error *error);
/* Drops what it has worked out from the music. */
void wb_scene_forget(wb_scene *scene);

/* The target is one of the buffers' pictures, and gets display colours. */
void wb_scene_draw(wb_scene *scene, const wb_shot *shot, const wb_buffers *buffers,
                   const wb_render_target *target);

#endif
