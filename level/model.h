/* The inside of a level, which the loader reads from a file and the generator builds in memory. It is for the
 * project's own code: games see only warpbeat-level.h. */
#ifndef WB_LEVEL_MODEL_H
#define WB_LEVEL_MODEL_H

#include <string.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/json_read.h"
#include "level/bounds.h"
#include "level/grid.h"
#include "level/path.h"
#include "level/route.h"

#define WB_LEVEL_FORMAT "warpbeat.level"
/* A level has the oldest version whose readers can play it. The first knows no loops, and only the ship. */
enum { WB_PLAIN_LEVEL_VERSION = 1, WB_LEVEL_VERSION = 2 };
enum { WB_DIFFICULTIES = 4, WB_ENVELOPE_KINDS = 4, WB_HIT_KINDS = 3 };

/* The game of a level or a recipe that names none. */
#define WB_SHIP_GAME "ship"
#define WB_KEYS_GAME "keys"
#define WB_EVENTS_GAME "events"

/* Spawns this many seconds apart, or fewer, are heard and played as one moment. */
#define WB_SAME_MOMENT 0.03

/* Each ends with NULL. */
extern const char *const wb_role_names[];
extern const char *const wb_difficulty_names[];
extern const char *const wb_hit_names[];
extern const char *const wb_envelope_band_names[];

/* "{}": the `properties` of whatever has no such member in the file. */
extern const char wb_no_properties[];

/* Evenly spaced values, or the times of a drum's hits. */
typedef struct {
    const double *values;
    size_t count;
    double rate; /* values a second, if they are evenly spaced */
} wb_series;

/* The time of a warning that concerns the whole level. */
#define WB_WHOLE_LEVEL (-1.0)

/* What the generator wants the designer to know. */
typedef struct {
    double time;
    const char *message;
} wb_level_warning;

/* What the file says of where a spawn came from, beyond what the public wb_spawn holds. */
typedef struct {
    bool placed;           /* by a designer or a script, not by a rule */
    bool locked;           /* placed by a lock that is a patch; the file does not say */
    const char *formation; /* or NULL */
    double frequency;      /* of its tone in hertz, or -1 */
    int note;              /* MIDI, or -1 */
} wb_spawn_detail;

/* A spawn's place in the order in which a loop's spawns appear as it goes round. */
typedef struct {
    double appear; /* from 0 up to the duration */
    size_t spawn;
    int laps_early; /* it appears this many laps before its own */
} wb_loop_entry;

struct wb_level {
    wb_arena arena; /* holds all that the level points to */
    const char *generator_version;
    const char *recipe_hash;
    wb_level_info info;

    wb_spawn *spawns;
    wb_spawn_detail *spawn_details;
    size_t spawn_count;
    wb_prototype *prototypes;
    size_t prototype_count;
    wb_path *paths;
    size_t path_count;
    wb_route route;
    wb_loop_entry *loop_order; /* in a loop, one for each spawn */
    int laps_in_flight;        /* in a loop: no spawn lasts longer than this many */

    wb_cue *cues;
    size_t cue_count;
    wb_level_region *regions;
    size_t region_count;
    wb_level_warning *warnings;
    size_t warning_count;

    wb_grid grid;
    wb_level_section *sections;
    size_t section_count;
    wb_series envelopes[WB_ENVELOPE_KINDS];
    wb_series hits[WB_HIT_KINDS];
};

static inline bool wb_level_is_for(const wb_level *level, const char *game) {
    return strcmp(level->info.game, game) == 0;
}

/* An empty level, or NULL if there is no memory. */
wb_level *wb_level_create(void);
/* Fills what follows from the rest, once that is complete. Returns false if there is no memory. */
bool wb_level_summarise(wb_level *level);

/* Returns NULL on failure. */
wb_level *wb_level_from_json(json_t *json, wb_error *error);

/* The looks that this release's viewer has, and so that a recipe may choose. It ends with NULL. */
enum { WB_BUILT_IN_LOOKS = 6 };
extern const char *const wb_built_in_look_names[WB_BUILT_IN_LOOKS + 1];

/* Whether a built-in look, of this release or a later one, could have this name. */
bool wb_is_look_name(const char *text);

/* The points for a prototype that gives no score. */
int wb_usual_score(wb_role role);

#endif
