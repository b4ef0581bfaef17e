/* The stage draws a look, and a game's objects in front of it. It needs a current OpenGL 3.3 context. */
#ifndef WB_VIEWER_STAGE_STAGE_H
#define WB_VIEWER_STAGE_STAGE_H

#include "viewer/look/look.h"
#include "viewer/stage/shot.h"

typedef struct wb_stage wb_stage;

/* It has no look until one is set. Returns NULL on failure. */
wb_stage *wb_stage_create(bool low_quality, wb_error *error);
/* Accepts NULL. */
void wb_stage_destroy(wb_stage *stage);

/* Takes the look, even if this fails. The last good one then stays. */
bool wb_stage_set_look(wb_stage *stage, wb_look *look, wb_error *error);
const wb_look *wb_stage_look(const wb_stage *stage);

/* Builds its looks again for another quality. If that fails, it keeps the one that it had. */
bool wb_stage_set_quality(wb_stage *stage, bool low_quality, wb_error *error);

/* Drops what was worked out from the music. Call it when that is another. */
void wb_stage_invalidate(wb_stage *stage);

/* The output has the size that the shot's options give, and is left bound. */
void wb_stage_draw(wb_stage *stage, const wb_shot *shot, const wb_render_target *output);
/* Fills the viewport, from `before` seconds ago to `after` seconds ahead. */
void wb_stage_draw_spectrogram(wb_stage *stage, const wb_shot *shot, double before, double after);

#endif
