/* Draws a live input's view, and what is written over it. */
#ifndef WB_VIEWER_LIVE_PICTURE_H
#define WB_VIEWER_LIVE_PICTURE_H

#include "viewer/live/session.h"

/* To the window. `observer` may be NULL. */
void wb_draw_live_picture(const wb_live_session *session, const wb_observer *observer);

#endif
