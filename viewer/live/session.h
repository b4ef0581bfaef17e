/* The state of `warpbeat play --live`. */
#ifndef WB_VIEWER_LIVE_SESSION_H
#define WB_VIEWER_LIVE_SESSION_H

#include "viewer/hud/overlay.h"
#include "viewer/inspect/inspector.h"
#include "viewer/live/capture.h"
#include "viewer/live/listener.h"
#include "viewer/notice.h"
#include "viewer/stage/look_watcher.h"
#include "viewer/window.h"

typedef struct {
    wb_draw_options draw;
    char *title, *artist; /* empty if they were not given */
    bool verbose;

    wb_capture *capture;
    wb_input_state input_state; /* as the user was last told */
    wb_listener *listener;
    wb_music_source music; /* the session owns its cover */
    double clock;          /* of the picture */
    wb_running_beat logged_beat;

    wb_gl_window window;
    wb_stage *stage;
    wb_look_watcher *look_watcher;
    wb_inspector *inspector; /* may be NULL */
    wb_canvas *canvas;

    bool showing_help;
    bool showing_fps;
    double frame_seconds; /* a running mean */
    wb_notice notice;
    bool quitting;
} wb_live_session;

/* Shows a line of text for a moment, and prints it too under --verbose. */
void wb_live_notice(wb_live_session *session, const char *format, ...) WB_PRINTF(2);

/* Hears all that has come from the input, and moves the picture's clock on. `elapsed` is the wall time since
 * the last call. */
void wb_live_advance(wb_live_session *session, double elapsed);

/* What is wrong with the input, as the end of a sentence that starts with its name. NULL if nothing is. */
const char *wb_input_trouble(wb_input_state state);

#endif
