/* The state of `warpbeat play`, and what can be done to it. */
#ifndef WB_VIEWER_PLAY_APP_H
#define WB_VIEWER_PLAY_APP_H

#include "viewer/content/reloader.h"
#include "viewer/painter.h"
#include "viewer/setup.h"
#include "viewer/sound/player.h"
#include "viewer/window.h"

typedef enum { WB_CLICK_OFF, WB_CLICK_BEATS, WB_CLICK_SPAWNS, WB_CLICK_MODES } wb_click_mode;

typedef struct {
    wb_setup setup;
    wb_window window;
    wb_painter *painter;
    wb_player *player;
    wb_reloader *reloader;
    wb_stage *stage;
    wb_game game;
    wb_controls controls;
    wb_overlay overlay;
    SDL_GameController *pad;
    wb_screen returns_to; /* from the help and the calibration */
    wb_click_mode click;
    bool autopilot, vsync, showing_fps, verbose, quitting;
    const char *record; /* may be NULL */
    bool unsaved;       /* a game has been played since the replay was written */
    char notice[200], problem[512];
    double notice_until, frame_seconds;
    size_t sounded; /* the bursts that have been heard */
} wb_app;

void wb_app_notice(wb_app *app, const char *format, ...) WB_PRINTF(2);

/* Changes the screen, and goes on from where the game is if that makes sense. */
void wb_app_show(wb_app *app, wb_screen screen);
/* A new game from this time, playing or paused as it was; from a menu it plays. */
void wb_app_seek(wb_app *app, double time);
/* Takes over a stage that has just been loaded. */
void wb_app_adopt(wb_app *app, wb_stage *stage);
/* Gives the player the tape, EQ and clicks that the state calls for. */
void wb_app_tune(wb_app *app);

void wb_app_set_latency(wb_app *app, double seconds);
void wb_app_tap(wb_app *app, double seconds_ago);

/* Writes the replay, if one was asked for and there is a game to write. */
bool wb_app_save_replay(wb_app *app, wb_error *error);

/* Reads the clock, and brings the game up to it. */
void wb_app_advance(wb_app *app);

#endif
