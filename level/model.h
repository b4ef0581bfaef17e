/* The inside of a loaded level, for the project's own code. Games see only warpbeat-level.h. */
#ifndef WB_LEVEL_MODEL_H
#define WB_LEVEL_MODEL_H

#include "base/arena.h"
#include "base/error.h"
#include "base/json_read.h"
#include "level/grid.h"
#include "level/path.h"
#include "level/route.h"

#define WB_LEVEL_FORMAT "warpbeat.level"
enum { WB_LEVEL_VERSION = 1, WB_MOST_SPAWNS = 200000, WB_ENVELOPE_KINDS = 4, WB_HIT_KINDS = 3 };

/* Each ends with NULL. */
extern const char *const wb_role_names[], *const wb_difficulty_names[], *const wb_hit_names[];
enum { WB_DIFFICULTIES = 4 };

typedef struct {
    const double *values;
    size_t count;
    double rate; /* values a second, for a curve */
} wb_series;

/* What the generator wants the designer to know. */
typedef struct {
    double time; /* negative if it concerns the whole level */
    const char *message;
} wb_level_warning;

struct wb_level {
    wb_arena arena;
    wb_level_info info;
    wb_spawn *spawns;
    wb_cue *cues;
    wb_level_section *sections;
    wb_level_region *regions;
    wb_level_warning *warnings;
    size_t spawn_count, cue_count, section_count, region_count, warning_count;
    wb_route route;
    wb_grid grid;
    wb_series envelopes[WB_ENVELOPE_KINDS], hits[WB_HIT_KINDS];
};

/* Returns NULL on failure. */
wb_level *wb_level_from_json(json_t *json, wb_error *error);

/* Parts that a recipe words as a level does. Absent members keep the values that they have. */
void wb_read_ship(const wb_json *json, wb_ship *ship);
void wb_read_prototype(const wb_json *json, wb_prototype *prototype);

#endif
