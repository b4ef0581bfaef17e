#include "generator/edit/mix_map.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

/* A time on the edge of a span is looked up this far to one side, so that a start goes with the music after
 * it and an end with the music before it, however they were rounded. */
#define EDGE_BEATS 1e-2

/* A recipe's times are written to the millisecond. */
#define MILLISECOND 1e-3
#define MILLISECONDS_PER_SECOND 1e3

double wb_map_seconds(const wb_mix_map *map, double old_seconds, wb_cut_policy policy) {
    const wb_matched_spans *spans = &map->spans;
    assert(spans->count > 0);
    double old_beat = wb_grid_beats(&map->old_mix.grid, old_seconds);
    double probe_beat = old_beat + (policy == WB_IF_CUT_RETREAT ? -EDGE_BEATS : EDGE_BEATS);
    size_t index = WB_FIRST_FROM(spans->items, spans->count, end_beat, probe_beat);
    bool is_past_all = index == spans->count;
    bool was_cut = is_past_all || !(spans->items[index].first_beat <= probe_beat);
    if (was_cut && policy == WB_IF_CUT_LOSE)
        return NAN;
    bool can_retreat = was_cut && policy == WB_IF_CUT_RETREAT && index > 0;
    if (is_past_all || can_retreat)
        index--;

    const wb_matched_span *span = &spans->items[index];
    double new_beat = wb_clamp(old_beat, span->first_beat, span->end_beat) + span->shift_beats;
    return wb_grid_seconds(&map->new_mix.grid, new_beat) + span->shift_seconds;
}

wb_when wb_when_of_value(json_t *value) {
    wb_error ignored;
    wb_json_reader reader = {.error = &ignored};
    wb_json root = wb_json_root(value, &reader);
    return wb_read_when(&root, NULL);
}

json_t *wb_map_time_value(const wb_mix_map *map, json_t *value, const wb_origin_pair *origins,
                          wb_cut_policy policy) {
    wb_when when = wb_when_of_value(value);
    double new_seconds = wb_map_seconds(map, wb_when_seconds(when, &origins->in_old), policy);
    bool is_outside_track = new_seconds <= 0 || new_seconds > map->new_mix.analysis->track.duration;
    if (isnan(new_seconds) || (is_outside_track && policy == WB_IF_CUT_LOSE))
        return NULL;
    bool is_still_right = fabs(wb_when_seconds(when, &origins->in_new) - new_seconds) < MILLISECOND;
    if (is_still_right)
        return json_incref(value);
    bool as_bar_beat = when.unit != WB_SECONDS;
    if (!as_bar_beat)
        new_seconds = wb_round(new_seconds, MILLISECONDS_PER_SECOND);
    return wb_write_when(new_seconds, &origins->in_new, as_bar_beat);
}

/* An id gives its position as bar:beat, or as seconds where there is no bar. */
static bool parse_id_position(const char *text, wb_when *when) {
    char *end;
    double seconds = strtod(text, &end);
    *when = (wb_when){.unit = WB_SECONDS, .value = seconds};
    bool is_seconds = end != text && *end == '\0' && isfinite(seconds);
    return is_seconds || wb_parse_when(text, when);
}

json_t *wb_map_spawn_id(const wb_mix_map *map, json_t *id) {
    const char *text = json_string_value(id);
    const char *at_sign = text ? strchr(text, '@') : NULL;
    if (!at_sign)
        return json_incref(id);
    const char *position_start = at_sign + 1;
    size_t position_length = strcspn(position_start, "#");
    char position[WB_POSITION_SIZE];
    wb_clean_text(position, sizeof position, position_start, position_length);
    wb_when when;
    if (!parse_id_position(position, &when))
        return json_incref(id);

    wb_origin origin = wb_track_origin(&map->old_mix.grid);
    double new_seconds = wb_map_seconds(map, wb_when_seconds(when, &origin), WB_IF_CUT_LOSE);
    if (isnan(new_seconds))
        return NULL;
    wb_grid_name(&map->new_mix.grid, new_seconds, position);
    return json_sprintf("%.*s@%s%s", (int)(at_sign - text), text, position, position_start + position_length);
}
