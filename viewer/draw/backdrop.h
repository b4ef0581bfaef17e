/* The music as scenery: the tunnel's walls, the field's floor and the spectrum view's spectrogram. */
#ifndef WB_VIEWER_DRAW_BACKDROP_H
#define WB_VIEWER_DRAW_BACKDROP_H

#include "viewer/draw/frame.h"

typedef struct wb_backdrop wb_backdrop;

/* Returns NULL on failure. */
wb_backdrop *wb_backdrop_create(bool low_quality, wb_error *error);
void wb_backdrop_destroy(wb_backdrop *backdrop);

/* Call it when the content changes. */
void wb_backdrop_invalidate(wb_backdrop *backdrop);
/* Loads the music around the game's time into the textures. */
void wb_backdrop_scroll(wb_backdrop *backdrop, const wb_playthrough *game, wb_view view);

/* The tunnel or the field. */
void wb_backdrop_draw_scenery(const wb_backdrop *backdrop, wb_view view);
/* Fills the viewport, from `before` seconds ago to `after` seconds ahead. */
void wb_backdrop_draw_spectrogram(const wb_backdrop *backdrop, double before, double after);

#endif
