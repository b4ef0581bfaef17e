/* Where each moment of an old mix is in a new one, and how a recipe's times and ids say so. */
#ifndef WB_GENERATOR_EDIT_MIX_MAP_H
#define WB_GENERATOR_EDIT_MIX_MAP_H

#include "generator/edit/align.h"
#include "generator/recipe/recipe.h"

typedef struct {
    wb_analysed_mix old_mix;
    wb_analysed_mix new_mix;
    wb_matched_spans spans; /* at least one */
    wb_arena arena;         /* holds the grids */
} wb_mix_map;

/* Fails if the mixes share too little music. Otherwise the caller frees the map, which points to both
 * analyses. */
bool wb_map_mixes(const wb_analysis *old_analysis, const wb_analysis *new_analysis, wb_mix_map *map,
                  wb_error *error);
/* Takes up the new mix's analysis again, once its grid has been corrected. The spans must be by the clock. */
void wb_refresh_new_mix(wb_mix_map *map, const wb_analysis *new_analysis);
void wb_mix_map_free(wb_mix_map *map);

/* From seconds of the old mix, in or just beside the span, to seconds of the new. */
double wb_map_in_span(const wb_mix_map *map, const wb_matched_span *span, double old_seconds);
/* The span's seconds in the old mix. */
wb_interval wb_span_seconds(const wb_mix_map *map, const wb_matched_span *span);

/* What becomes of a time whose music was cut from the new mix. */
typedef enum {
    WB_IF_CUT_LOSE,    /* for a spawn or a cue, which belongs to its sound */
    WB_IF_CUT_ADVANCE, /* for a start: it moves on to the music after the cut */
    WB_IF_CUT_RETREAT, /* for an end: it moves back to the music before the cut */
} wb_cut_policy;

/* What a region's times are counted from, in each mix. */
typedef struct {
    wb_origin in_old;
    wb_origin in_new;
} wb_origin_pair;

/* From seconds of the old mix to seconds of the new. NAN if the time is lost. */
double wb_map_seconds(const wb_mix_map *map, double old_seconds, wb_cut_policy policy);

/* Reads a time of a recipe. It is unset if the value is no time. */
wb_when wb_when_of_value(json_t *value);

/* The recipe's time that means the same music in the new mix: the old value itself if that still does, and
 * NULL if it is lost. The caller releases it. */
json_t *wb_map_time_value(const wb_mix_map *map, json_t *value, const wb_origin_pair *origins,
                          wb_cut_policy policy);

/* The same for a spawn's id. A generated one holds a position, as in "rule@8:1.5#2"; any other stays as it
 * is. */
json_t *wb_map_spawn_id(const wb_mix_map *map, json_t *id);

#endif
