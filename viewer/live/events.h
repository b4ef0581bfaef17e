/* The keys and the dropped files of `warpbeat play --live`. */
#ifndef WB_VIEWER_LIVE_EVENTS_H
#define WB_VIEWER_LIVE_EVENTS_H

#include "viewer/live/session.h"

void wb_handle_live_event(wb_live_session *session, const SDL_Event *event);

#endif
