/* The live inspector: a page, served on loopback, that shows how the picture is made and changes the look's
 * values. docs/inspector.md describes it. Call all of these from the thread that draws. */
#ifndef WB_VIEWER_INSPECT_INSPECTOR_H
#define WB_VIEWER_INSPECT_INSPECTOR_H

#include "level/warpbeat-level.h"
#include "viewer/stage/stage.h"

typedef struct wb_inspector wb_inspector;

/* What a frame showed. */
typedef struct {
    const wb_music_source *music;
    double clock;
    const wb_level *level; /* NULL if there is none */
    bool has_game;         /* so that the level's spawns are in flight */
    const char *problem;   /* why a file could not be loaded; may be NULL */
} wb_inspected_frame;

/* Port 0 takes a free one. It prints the page's address. The stage must have a look. Returns NULL on failure.
 */
wb_inspector *wb_inspector_open(wb_stage *stage, int port, wb_error *error);

/* The rest accept a NULL inspector, and then do nothing. */

/* Prints any values that were not saved. OpenGL's context must still be there. */
void wb_inspector_close(wb_inspector *inspector);

/* Call it after anything else that sets the stage's look, and before drawing. Draw with the observer that it
 * returns, which is NULL while no page is open. */
const wb_observer *wb_inspector_begin_frame(wb_inspector *inspector);
void wb_inspector_end_frame(wb_inspector *inspector, const wb_inspected_frame *frame);

#endif
