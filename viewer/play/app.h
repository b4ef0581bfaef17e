/* The state of `warpbeat play`, and what can be done to it. */
#ifndef WB_VIEWER_PLAY_APP_H
#define WB_VIEWER_PLAY_APP_H

#include "viewer/content/reloader.h"
#include "viewer/inspect/inspector.h"
#include "viewer/notice.h"
#include "viewer/options.h"
#include "viewer/play/key_timer.h"
#include "viewer/renderer.h"
#include "viewer/sound/mixer.h"
#include "viewer/stage/look_watcher.h"
#include "viewer/window.h"

/* What the metronome clicks on. */
typedef enum { WB_CLICK_OFF, WB_CLICK_BEATS, WB_CLICK_SPAWNS, WB_CLICK_MODES } wb_click_mode;

typedef struct {
    wb_viewer_options options;
    bool verbose;

    wb_gl_window window;
    wb_renderer *renderer;
    wb_mixer *mixer;
    wb_reloader *reloader;
    wb_look_watcher *look_watcher;
    wb_inspector *inspector;     /* may be NULL */
    SDL_GameController *gamepad; /* may be NULL */

    wb_content *content;
    wb_playthrough game;
    wb_controls controls;
    unsigned lane_buttons[WB_MOST_LANES]; /* a bit for each of the lane's keys and buttons that is down */
    wb_key_timer key_timer;
    bool has_focus;
    bool has_unsaved_replay; /* a game has been played since the replay was written */

    wb_overlay overlay;
    wb_screen return_screen; /* where the help and the calibration go back to */
    wb_notice notice;
    bool has_reload_error;
    wb_error reload_error;

    wb_click_mode click_mode;
    bool autopilot;
    bool vsync;
    bool showing_fps;
    double frame_seconds; /* a running mean */
    bool quitting;
} wb_app;

/* Shows a line of text for a moment, and prints it too under --verbose. */
void wb_app_notice(wb_app *app, const char *format, ...) WB_PRINTF(2);

/* Changes the screen. The title starts its preview, and play goes on from where the game is. The show has
 * no title and no results, and starts again in place of either. */
void wb_app_show(wb_app *app, wb_screen screen);
/* A new game from this time, playing or paused as it was; from a menu it plays. */
void wb_app_seek(wb_app *app, double time);
void wb_app_set_view(wb_app *app, wb_view view);
/* The time that --from gives, or 0. */
double wb_app_start_time(const wb_app *app);
/* Takes over content that has just been loaded, and frees the old. */
void wb_app_replace_content(wb_app *app, wb_content *content);

/* Writes the replay, if one was asked for and there is a game to write. */
bool wb_app_save_replay(wb_app *app, wb_error *error);

/* Reads the clock, and brings the game up to it. */
void wb_app_advance(wb_app *app);

#endif
