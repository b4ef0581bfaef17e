/* What the viewer needs of a game. Each folder of games/ fills one of these, and games/list.c names them. */
#ifndef WB_VIEWER_GAME_H
#define WB_VIEWER_GAME_H

#include <jansson.h>

#include "base/error.h"
#include "level/bounds.h"
#include "viewer/sound/voices.h"
#include "viewer/stage/shot.h"

typedef struct wb_playthrough wb_playthrough;
typedef struct wb_canvas wb_canvas;
typedef struct wb_overlay wb_overlay;

/* The steering keys changed between two frames. */
typedef struct {
    double clock;
    int direction_before;
} wb_steering_change;

enum { WB_MOST_STEERING_CHANGES = 16 }; /* far more than fingers make in a frame */

/* What the player's hands are doing. */
typedef struct {
    double stick;      /* from -1 to 1 */
    int key_direction; /* -1, 0 or 1 */
    /* Since the last frame and in order, so that a tap is as long as it was at any frame rate. */
    wb_steering_change changes[WB_MOST_STEERING_CHANGES];
    size_t change_count;
    double sensitivity; /* of the keys and the stick; usually 1 */
    double pointer_x;   /* where on the field the mouse is, or NAN if it is not steering */
    bool fire;
    bool is_lane_down[WB_MOST_LANES];
} wb_controls;

typedef struct {
    int64_t score;
    char grade;
} wb_standing;

typedef enum { WB_SERIOUS_MISTAKE, WB_SLIGHT_MISTAKE, WB_MISTAKE_KINDS } wb_mistake_kind;

typedef struct {
    double time;
    wb_mistake_kind kind;
} wb_mistake;

typedef WB_LIST(wb_mistake) wb_mistakes;

typedef struct {
    wb_sound_kind kind;
    double x; /* where on the field it comes from */
} wb_game_sound;

/* A function may be NULL, except where it says otherwise. */
typedef struct {
    const char *name;       /* as a level has it */
    double lead_in_seconds; /* a player hears this much music before the game starts or goes on */
    bool records_every_lap; /* and not only a loop's first */
    bool covers_middle;     /* so that no shafts of light come from there */
    bool needs_lane;        /* under its objects */

    /* These two make and free the playthrough's `state`. Every game has them. */
    void *(*open)(const wb_playthrough *game);
    void (*close)(void *state);
    /* Starts afresh at the playthrough's time, or at the start of the playback if there is one. */
    void (*start)(wb_playthrough *game);
    /* Moves to a clock, and sets the playthrough's time and laps. Every game has it. */
    void (*advance)(wb_playthrough *game, double clock, const wb_controls *controls);
    /* A lane's key went down or up at this clock, which may be before the last that was advanced to. */
    void (*press_lane)(wb_playthrough *game, int lane, bool is_down, double clock);
    /* Hands out each sound once. */
    bool (*next_sound)(wb_playthrough *game, wb_game_sound *sound);
    /* The score and the like, for a log. The caller frees it. Every game has it. */
    char *(*describe)(const wb_playthrough *game);

    /* A game that has a score has all of these. */
    wb_standing (*standing)(const wb_playthrough *game);
    /* Adds those made since the start. */
    void (*list_mistakes)(const wb_playthrough *game, wb_mistakes *mistakes);
    const char *mistake_names[WB_MISTAKE_KINDS][2]; /* for one, and for several */
    bool (*read_playback)(wb_playthrough *game, json_t *json, wb_error *error);
    json_t *(*replay_json)(const wb_playthrough *game);

    /* What it draws into the scene, over the look. `create_scene` returns NULL on failure. */
    void *(*create_scene)(wb_error *error);
    void (*destroy_scene)(void *scene);
    void (*invalidate_scene)(void *scene);
    /* `effects` are the look's particles for the game's events. */
    void (*draw_scene)(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                       wb_screen screen, const wb_sprites *effects);
    /* What the look makes particles of: all that happened after one clock and up to another, a step later. */
    void (*list_events)(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                        wb_interval clocks, wb_birthplaces *events);
    /* What lights the look's scenery. */
    void (*list_lamps)(void *scene, const wb_playthrough *game, const wb_draw_options *options,
                       wb_lamps *lamps);

    /* What is written over a game in progress. Every game has it. */
    void (*draw_status)(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options,
                        const wb_overlay *overlay);
    /* Its own parts of these screens. Every game has them. The title's is a row of hints on how to play. */
    void (*draw_title)(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay, double y);
    void (*draw_help)(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay);
    void (*draw_results)(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options);
} wb_viewer_game;

#endif
