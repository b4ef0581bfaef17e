/* The state of `warpbeat play`.
 *
 * The library, the title, play, the pause and the results are **base** screens. The others are **pages**,
 * which open over one of those and go back to it. Under the library and the title, the autopilot plays a
 * preview. */
#ifndef WB_VIEWER_PLAY_APP_H
#define WB_VIEWER_PLAY_APP_H

#include "viewer/content/reloader.h"
#include "viewer/inspect/inspector.h"
#include "viewer/library/scanner.h"
#include "viewer/notice.h"
#include "viewer/options.h"
#include "viewer/play/gamepads.h"
#include "viewer/play/key_timer.h"
#include "viewer/renderer.h"
#include "viewer/sound/mixer.h"
#include "viewer/stage/look_watcher.h"
#include "viewer/window.h"

/* What the metronome clicks on. */
typedef enum { WB_CLICK_OFF, WB_CLICK_BEATS, WB_CLICK_SPAWNS, WB_CLICK_MODES } wb_click_mode;

/* What a key or a button asks of a menu. */
typedef enum {
    WB_MENU_NOTHING,
    WB_MENU_UP,
    WB_MENU_DOWN,
    WB_MENU_LEFT,
    WB_MENU_RIGHT,
    WB_MENU_PAGE_UP,
    WB_MENU_PAGE_DOWN,
    /* Those above repeat while they are held. */
    WB_MENU_FIRST,
    WB_MENU_LAST,
    WB_MENU_ACCEPT,
    WB_MENU_BACK,
} wb_menu_action;

/* What is to happen once the content that has been asked for is there. */
typedef enum {
    WB_THEN_STAY,
    WB_THEN_TITLE,
    WB_THEN_PLAY,
    WB_THEN_PLAY_ON, /* as play, but a bad song gives way to the next */
} wb_after_load;

/* Which of the library's songs is on. Each number may be WB_NO_SONG. */
typedef struct {
    wb_scanner *scanner;
    size_t loaded; /* none while the sample is only the library's backdrop */
    size_t wanted;
    wb_after_load then;
    WB_LIST(size_t) history; /* the songs that have given way to a next one, the latest last */
    double preview_at;       /* the wall time at which the selected song is to be previewed, or 0 */
    bool is_playlist;        /* the songs were named in an order, so each leads to the next */
    bool remembers_choices;  /* of the title screen */
    bool lacks_music_folder; /* one song was named, and the library is yet to be shown */
    bool has_shown_library;
} wb_jukebox;

/* A screen that a page has been opened over. */
typedef struct {
    wb_screen screen;
    wb_menu_focus focus;
} wb_covered_screen;

/* What is held down in a menu, and so repeats. A change of screen ends that. */
typedef struct {
    SDL_Keycode key;
    wb_menu_action action; /* of a gamepad, which has no repeat of its own */
    double due_at;         /* the wall time of its next repeat */
} wb_menu_repeat;

typedef struct {
    wb_viewer_options options;
    bool verbose;

    wb_gl_window window;
    wb_renderer *renderer;
    wb_mixer *mixer;
    double next_sound_search; /* the wall time at which to look for a sound device, or 0 */
    bool has_lost_sound;
    wb_reloader *reloader;
    wb_look_watcher *look_watcher;
    wb_inspector *inspector; /* may be NULL */
    wb_jukebox jukebox;

    wb_content *content;
    const char *own_recipe; /* the last that was given and is not on offer anyway; may be NULL */
    char *picked_look;      /* on the title screen, for content that names none; may be NULL */
    bool is_loading_choice; /* of the title screen's, which needs no notice */
    wb_playthrough game;
    wb_playthrough ghost;        /* open if the level has a best run to show */
    wb_playthrough finished_run; /* open while one of its passages is practised */
    int practice_round;
    bool has_unsaved_replay; /* a game has been played since the replay was written */

    wb_gamepads gamepads;
    wb_controls controls;
    unsigned held_inputs[WB_MOST_LANES]; /* a bit for each of a control's keys and buttons that is down */
    bool was_fire_pressed;               /* since the last frame */
    double last_control_at; /* the wall time of the last press of a control, in a run or just after one */
    double run_ended_at;
    wb_key_timer key_timer;
    wb_menu_repeat repeat;
    wb_menu_action stick_action; /* that the sticks are held toward */
    wb_screen clicked_screen;    /* on which the mouse was last clicked */
    bool has_focus;

    wb_overlay overlay;
    wb_menus menus;
    wb_screen base_screen;
    WB_LIST(wb_covered_screen) covered; /* from the base screen up; empty if no page is open */
    wb_view game_view;                  /* the last view that was not the show */
    double countdown_ends_at;           /* the wall time at which the results lead to the next song, or 0 */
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

/* Shows a line of text for a moment, and logs it too. */
void wb_app_notice(wb_app *app, const char *format, ...) WB_PRINTF(2);
/* Prints a line under --verbose. */
void wb_app_log(const wb_app *app, const char *format, ...) WB_PRINTF(2);

static inline bool wb_app_is_show(const wb_app *app) {
    return app->options.draw.view == WB_VIEW_SHOW;
}

static inline bool wb_app_is_previewing(const wb_app *app) {
    return app->base_screen == WB_SCREEN_TITLE || app->base_screen == WB_SCREEN_LIBRARY;
}

/* Whether a person is at the controls of a running game. */
bool wb_app_is_played(const wb_app *app);
/* Whether the game's clock runs. */
bool wb_app_is_running(const wb_app *app);
bool wb_app_needs_autopilot(const wb_app *app);
bool wb_app_has_track_ended(const wb_app *app);
/* The time that --from gives, or 0. */
double wb_app_start_time(const wb_app *app);

/* Writes the replay, if one was asked for and there is a game to write. */
bool wb_app_save_replay(wb_app *app, wb_error *error);
void wb_app_save_replay_or_warn(wb_app *app);

#endif
