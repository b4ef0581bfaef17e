#include "viewer/games/ship/trail.h"

#include "base/numbers.h"

/* The trail of a shorter note would hardly show from behind its pickup. */
#define SHORTEST_NOTE_SECONDS 0.3

/* Sizes are multiples of the pickup's radius. The trail is thinner than its pickup, so that it hides nothing,
 * and tapers, so that one note can be told from the next. */
#define HEAD_SIZE 1.0
#define END_SIZE 0.45
#define SPARK_SIZE 2.4

/* Of the pickup's colour. The spark is brighter than the trail, so that a held note is a reward. */
#define TRAIL_GAIN 0.55
#define SPARK_GAIN 0.8
/* A missed trail fades to this share in this long, which is slow enough to be no flash. */
#define MISSED_SHARE 0.25
#define MISSED_FADE_SECONDS 0.2
/* It fades in over this much of the flight at the far end, as the pickup grows there. */
#define FADE_IN_SECONDS 0.2

enum { PIECES = 24 }; /* enough to follow the tunnel's curve and a path's */

/* In a level from a recipe of revision 1, a pickup may leave before its note ends. Its trail would vanish. */
static bool has_trail(const wb_spawn *spawn) {
    bool is_long = spawn->duration >= SHORTEST_NOTE_SECONDS;
    bool stays = spawn->leave >= spawn->time + spawn->duration;
    return spawn->prototype->role == WB_ROLE_PICKUP && is_long && stays;
}

/* Each point of the trail is where the pickup was at an earlier time, and this returns those times. It leaves
 * out the part that has yet to enter and the part that has passed the ship. */
static wb_interval visible_times(const wb_spawn *spawn, double time) {
    return (wb_interval){
        .low = fmax(time - spawn->duration, spawn->appear),
        .high = spawn->crosses ? fmin(time, spawn->time) : time,
    };
}

static double brightness(const wb_spawn *spawn, wb_trail trail) {
    if (trail.is_collected || !spawn->crosses)
        return TRAIL_GAIN;
    double faded = wb_clamp((trail.time - spawn->time) / MISSED_FADE_SECONDS, 0, 1);
    return TRAIL_GAIN * wb_mix(1, MISSED_SHARE, faded);
}

void wb_add_trail(const wb_level *level, const wb_spawn *spawn, wb_trail trail, wb_sprites *sprites) {
    wb_interval times = visible_times(spawn, trail.time);
    if (!has_trail(spawn) || times.low >= times.high)
        return;

    double radius = spawn->prototype->radius;
    double gain = brightness(spawn, trail);
    wb_point head = wb_drawn_position(level, wb_spawn_position(spawn, times.high));
    if (trail.is_collected)
        wb_add_sprite(sprites, WB_SPRITE_GLOW, head, trail.height, radius * SPARK_SIZE,
                      wb_scale_colour(trail.colour, SPARK_GAIN, 0));

    for (int piece = 1; piece <= PIECES; piece++) {
        double time = wb_mix(times.high, times.low, (double)piece / PIECES);
        double share_of_note = (trail.time - time) / spawn->duration;
        double entered = fmin((time - spawn->appear) / FADE_IN_SECONDS, 1);
        double size = radius * wb_mix(HEAD_SIZE, END_SIZE, share_of_note);
        wb_point tail = wb_drawn_position(level, wb_spawn_position(spawn, time));
        /* A glow with an alpha has no round ends, so the pieces join evenly. */
        wb_colour colour = wb_scale_colour(trail.colour, gain * entered, 1);
        wb_add_stretched_sprite(sprites, WB_SPRITE_GLOW, head, tail, trail.height, size, colour);
        head = tail;
    }
}
