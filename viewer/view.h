/* The ways to show a game: the view of the level, the screen over it, and the picture's options. */
#ifndef WB_VIEWER_VIEW_H
#define WB_VIEWER_VIEW_H

#include <stdbool.h>

typedef enum { WB_VIEW_TUNNEL, WB_VIEW_FIELD, WB_VIEW_SPECTRUM, WB_VIEW_SHOW, WB_VIEWS } wb_view;

typedef enum {
    WB_SCREEN_PLAY,
    WB_SCREEN_TITLE,
    WB_SCREEN_PAUSE,
    WB_SCREEN_RESULTS,
    WB_SCREEN_HELP,
    WB_SCREEN_CALIBRATE,
    /* These need a player, so `render` has none of them. */
    WB_SCREEN_LIBRARY,
    WB_SCREEN_SETTINGS,
    WB_SCREEN_CONTROLS,
} wb_screen;

/* When the show has the title and the artist written over it. */
typedef enum { WB_CAPTION_ALWAYS, WB_CAPTION_START, WB_CAPTION_NONE } wb_caption_mode;

/* Each is in the order of its enum, and ends with NULL. */
extern const char *const wb_view_names[];
extern const char *const wb_screen_names[];
extern const char *const wb_caption_mode_names[];

/* At a scroll speed of 10 a note is in view for a second, and at 20 for half as long. */
enum { WB_SLOWEST_SCROLL = 3, WB_USUAL_SCROLL = 10, WB_FASTEST_SCROLL = 30 };

typedef struct {
    wb_view view;
    bool calm; /* no shake or roll */
    bool low_quality;
    bool is_colour_blind; /* the game has colours that any eye can tell apart */
    bool is_transparent;  /* the sky is left out, and the picture has premultiplied alpha */
    wb_caption_mode caption;
    int scroll_speed;
    int width, height; /* in pixels */
} wb_draw_options;

/* Whether it shows anything to play. */
static inline bool wb_is_playable_view(wb_view view) {
    return view == WB_VIEW_TUNNEL || view == WB_VIEW_FIELD;
}

/* Whether it shows a game in progress, and not a menu. */
static inline bool wb_is_game_screen(wb_screen screen) {
    return screen == WB_SCREEN_PLAY || screen == WB_SCREEN_PAUSE;
}

#endif
