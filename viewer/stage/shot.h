/* What the stage is asked to draw: a moment of some music, and the game that is played in front of it. */
#ifndef WB_VIEWER_STAGE_SHOT_H
#define WB_VIEWER_STAGE_SHOT_H

#include "viewer/draw/sprites.h"
#include "viewer/simulation/animation.h"
#include "viewer/stage/observer.h"
#include "viewer/view.h"

/* A small light: the instance attributes of shaders/lighting.glsl. It is on the track, as a look has that. */
typedef struct {
    float position[3];
    float reach;
    wb_colour colour;
} wb_lamp;

typedef WB_LIST(wb_lamp) wb_lamps;

/* A game's part in a picture. Each function may be NULL. */
typedef struct {
    wb_game_news news;
    double camera_x;    /* eases after the ship's */
    bool needs_lane;    /* under its objects */
    bool covers_middle; /* so that no shafts of light come from there */
    void (*list_lamps)(const void *context, wb_lamps *lamps);
    /* `effects` are the particles of its own events, which it draws so that they hide nothing. */
    void (*draw)(const void *context, const wb_sprites *effects);
} wb_cast;

typedef struct {
    const wb_music_source *music;
    double clock;
    wb_draw_options options;
    const wb_cast *cast;         /* NULL in the show */
    const wb_observer *observer; /* may be NULL */
    double dimming;              /* behind a menu, from 0 to 1 */
    bool is_recorded; /* so that a first picture may take the time to draw those that it feeds back */
} wb_shot;

#endif
