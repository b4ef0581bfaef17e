/* Which look `play` shows. */
#ifndef WB_VIEWER_PLAY_LOOKS_H
#define WB_VIEWER_PLAY_LOOKS_H

#include "viewer/play/app.h"

/* Shows the look of --look, or else the content's, or else the one that the player last picked. */
bool wb_app_open_look(wb_app *app, wb_error *error);

/* Call it before `fresh` replaces the content. A look that the player has picked stays until the recipe names
 * another, and --look overrides the recipe for good. */
void wb_app_follow_content_look(wb_app *app, const wb_content *fresh);

/* Call it before every frame. */
void wb_app_poll_look(wb_app *app);

#endif
