/* Reads a Warpbeat level and answers a game's questions about it. docs/formats.md defines the file.
 * Build with `pkg-config --cflags --libs warpbeat-level`.
 *
 * Only loading allocates. A loaded level never changes, so any number of threads may read it, and every
 * pointer that it hands out lasts until it is freed. Times are seconds from the start of the audio.
 * Later versions may add members at the end of the structs that are handed out by pointer. */
#ifndef WARPBEAT_LEVEL_H
#define WARPBEAT_LEVEL_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wb_level wb_level;
typedef struct wb_path wb_path;

/* x runs from 0 to 1 across the field. The ship flies along y = 0, and objects enter at y = depth. */
typedef struct {
    double x, y;
} wb_point;

typedef struct {
    double radius, max_speed, acceleration;
} wb_ship;

typedef struct {
    const char *title, *track_id, *difficulty;
    double duration, depth;
    double bpm; /* 0 if the music has no pulse */
    long long seed;
    wb_ship ship;
    bool has_pulse;
    int meter; /* the beats in most bars */
    size_t spawn_count, cue_count;
    const char *artist;          /* empty if the audio file names none */
    double loop_start, loop_end; /* the passage that the audio file says to repeat; both 0 if none */
    bool compound;               /* each beat is three eighth notes, as in 6/8 */
    bool loops;                  /* the level goes round and round with its track: see wb_cursor_lap_start */
    const char *game;            /* "ship", "keys" or "events". Only the first has a ship and a route. */
    int lanes;                   /* of the keys game, or 0 */
    const char *look;            /* the name of the built-in look that Warpbeat's viewer gives it, or NULL */
} wb_level_info;

typedef enum { WB_ROLE_PICKUP, WB_ROLE_HAZARD, WB_ROLE_ENEMY, WB_ROLE_DECOR } wb_role;

typedef struct {
    const char *name;
    wb_role role;
    double radius;
    int score;              /* for collecting or destroying it */
    int health;             /* the hits that destroy an enemy */
    const char *properties; /* the designer's, as the text of a JSON object */
} wb_prototype;

typedef struct wb_spawn {
    const char *id;
    size_t index;
    double appear, time, leave; /* it is created, crosses the ship's line at `x`, and is removed */
    double x;
    double duration; /* of the sound that it stands for, or 0 */
    const wb_prototype *prototype;
    const wb_path *path;           /* NULL for a straight flight */
    wb_point from;                 /* where a straight flight starts */
    bool mirror;                   /* the path is flipped from left to right */
    bool crosses;                  /* if not, it never reaches the line and `time` is its accent */
    const struct wb_spawn *parent; /* the enemy that fires it, or NULL */
    const char *properties;        /* over the prototype's, as the text of a JSON object */
    const char *rule, *source;     /* why it is there */
    double strength;
    /* In the keys game, from 0 at the left. There `x` is the lane's middle, the prototype is "tap" or "hold",
     * and a hold's key stays down for `duration`. */
    int lane;
} wb_spawn;

typedef struct {
    const char *name;
    double time, duration;
    const char *properties;
} wb_cue;

typedef struct {
    double start, end, intensity;
    const char *label;
    const char *role; /* such as "intro" or "drop"; NULL where none is clear */
} wb_level_section;

typedef struct {
    double start, end;
    const char *name;
} wb_level_region;

typedef struct {
    double time;
    int bar, beat; /* `beat` is 1 on a downbeat, and beats before the first are in bar 0 */
} wb_level_beat;

/* `beat` is 1 on a downbeat, and its fraction is the phase of the beat. */
typedef struct {
    int bar;
    double beat;
} wb_position;

typedef enum { WB_ENVELOPE_LOW, WB_ENVELOPE_MID, WB_ENVELOPE_HIGH, WB_ENVELOPE_INTENSITY } wb_envelope;
typedef enum { WB_HIT_KICK, WB_HIT_SNARE, WB_HIT_HAT } wb_drum_hit;

/* Parses and validates a level. On failure returns NULL, and says why in `message`. */
wb_level *wb_level_load(const char *json, size_t length, char *message, size_t message_size);
void wb_level_free(wb_level *level);

const wb_level_info *wb_level_about(const wb_level *level);

/* Each gives NULL past the last. Spawns are in order of `appear`, and the rest in order of time. */
const wb_spawn *wb_level_spawn(const wb_level *level, size_t index);
const wb_cue *wb_level_cue(const wb_level *level, size_t index);
const wb_level_beat *wb_level_beat_number(const wb_level *level, size_t index);
const wb_level_section *wb_level_section_number(const wb_level *level, size_t index);
const wb_level_region *wb_level_region_number(const wb_level *level, size_t index);

/* Where an object is at a time from its `appear` to its `leave`. */
wb_point wb_spawn_position(const wb_spawn *spawn, double time);
/* Where a ship that flies the level's proven route is. */
double wb_level_route(const wb_level *level, double time);

/* The grid carries on beyond both ends of the music. With no pulse it is 120 BPM in 4/4 from 0. */
wb_position wb_level_position(const wb_level *level, double time);
double wb_level_seconds(const wb_level *level, wb_position position);
/* The same as a count of beats from the first, which never jumps. */
double wb_level_beats(const wb_level *level, double time);
double wb_level_beat_seconds(const wb_level *level, double beats);

/* The section playing at a time; the first or last outside the track. NULL if there are none. */
const wb_level_section *wb_level_section_at(const wb_level *level, double time);
/* From 0 to 1. */
double wb_level_envelope(const wb_level *level, wb_envelope envelope, double time);
/* Seconds since that drum was last hit; infinite before its first hit. */
double wb_level_since_hit(const wb_level *level, wb_drum_hit drum, double time);

/* Hands out each spawn and cue once, as it falls due. It is a plain value; its members are private. */
typedef struct {
    const wb_level *level;
    size_t spawn, cue;
    double since;
} wb_cursor;

/* One of the two is set. */
typedef struct {
    const wb_spawn *spawn;
    const wb_cue *cue;
} wb_due;

/* A cursor for playing from `time`. Make a new one, and clear your objects, after a seek: it begins by
 * handing out the objects that are already in flight. */
wb_cursor wb_cursor_at(const wb_level *level, double time);

/* Call it every frame with the audio's time until it returns false. A long frame loses nothing, and a
 * clock that steps back repeats nothing. */
bool wb_cursor_next(wb_cursor *cursor, double time, wb_due *due);

/* In a level that loops, let your clock run on past the duration, and the cursor hands out each spawn and cue
 * once in every lap. This gives the time at which the lap starts for the one that it has just handed out.
 * Keep it with the object, and take it off your clock for wb_spawn_position and for `leave`. It is 0 in any
 * other level. */
double wb_cursor_lap_start(const wb_cursor *cursor, const wb_due *due);

#ifdef __cplusplus
}
#endif

#endif
