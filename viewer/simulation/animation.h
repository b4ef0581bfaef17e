/* A look in motion: its settings, particles and solids at one clock. It uses no OpenGL.
 *
 * Particles move in fixed steps, and each is born of its step's music and lives for a bounded time. So after
 * a seek it is enough to run the steps of the longest life, and a still needs no film before it. */
#ifndef WB_VIEWER_SIMULATION_ANIMATION_H
#define WB_VIEWER_SIMULATION_ANIMATION_H

#include "viewer/simulation/music_rows.h"
#include "viewer/simulation/particles.h"

/* What a look is told of the game that it is behind. */
typedef struct {
    const void *context;
    double ship_x;     /* from the field's middle */
    double crashed_at; /* the clock at the last crash, or -INFINITY */
    /* Adds what happened after one clock and up to another, a step later. May be NULL. */
    void (*list_events)(const void *context, double after, double until, wb_birthplaces *events);
} wb_game_news;

typedef struct {
    const wb_music_source *music;
    double clock;
    double aspect;
    bool calm;
    const wb_game_news *game; /* NULL in the show */
} wb_situation;

typedef struct {
    const wb_look *look;
    bool low_quality;
    wb_music_rows rows;
    wb_machine machine;

    wb_shared shared;
    float *settings;
    wb_particles *particles; /* for each emitter; it has no capacity if this quality leaves it out */
    wb_particles *solids;    /* for each piece of scenery; the same if it is of another kind */
    double steps_ahead;      /* of the clock over the particles' last step, from 0 to 1 */

    bool has_stepped;
    int64_t last_step;
    wb_signals last_signals;
    wb_birthplaces origins;
} wb_animation;

/* The look must outlive it. */
wb_animation *wb_animation_create(const wb_look *look, bool low_quality);
/* Accepts NULL. */
void wb_animation_destroy(wb_animation *animation);
/* Call it when the music or the game is another. */
void wb_animation_forget(wb_animation *animation);

/* Works out the shared slots and the settings alone. */
void wb_evaluate_settings(wb_animation *animation, const wb_situation *situation);
/* Does that, and moves the particles and the solids. */
void wb_animate(wb_animation *animation, const wb_situation *situation);

/* `quality` is a wb_needed_quality. */
static inline bool wb_is_shown(int quality, bool low_quality) {
    return !low_quality || quality == WB_ANY_QUALITY;
}

#endif
