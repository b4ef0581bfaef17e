/* Moving about the track: skipping by bars and sections, and looping. */
#ifndef WB_VIEWER_PLAY_TRANSPORT_H
#define WB_VIEWER_PLAY_TRANSPORT_H

#include "viewer/play/app.h"

typedef enum { WB_SKIP_BACK, WB_SKIP_FORWARD } wb_skip_direction;

void wb_app_skip_bar(wb_app *app, wb_skip_direction direction);
void wb_app_skip_section(wb_app *app, wb_skip_direction direction);

/* Loops the shortest of the designer's regions here, or else the section; or ends the loop. */
void wb_app_toggle_loop(wb_app *app);

#endif
