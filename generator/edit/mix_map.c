#include "generator/edit/mix_map.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"
#include "generator/edit/splices.h"
#include "generator/select/music.h"

/* A time on the edge of a span is looked up this far to one side, so that a start goes with the music after
 * it and an end with the music before it, however they were rounded. */
#define EDGE_BEATS 1e-2

/* A recipe's times are written to the millisecond. */
#define MILLISECOND 1e-3
#define MILLISECONDS_PER_SECOND 1e3

/* In shares of the shorter mix. The first must be found in the other, since unrelated tracks match in a few
 * bars by chance. If the clock finds the second, the tempo has not changed and the grids need not be asked.
 */
#define LEAST_SHARED 0.25
#define PLAINLY_SHARED 0.6

/* Where the grids agree this closely, a time keeps its very place in the beat. */
#define SAME_GRID_SECONDS 0.012

wb_interval wb_span_seconds(const wb_mix_map *map, const wb_matched_span *span) {
    const wb_grid *grid = &map->old_mix.grid;
    return (wb_interval){wb_grid_seconds(grid, span->first_beat), wb_grid_seconds(grid, span->end_beat)};
}

static double shared_part(const wb_mix_map *map, const wb_matched_spans *spans) {
    double seconds = 0;
    WB_EACH (span, spans)
        seconds += wb_span_seconds(map, span).high - wb_span_seconds(map, span).low;
    return seconds / fmax(fmin(map->old_mix.analysis->track.duration, map->new_mix.analysis->track.duration),
                          MILLISECOND);
}

void wb_refresh_new_mix(wb_mix_map *map, const wb_analysis *new_analysis) {
    assert(!map->spans.count || map->spans.items[0].is_by_clock);
    map->new_mix = (wb_analysed_mix){new_analysis, wb_grid_of(new_analysis, &map->arena)};
}

bool wb_map_mixes(const wb_analysis *old_analysis, const wb_analysis *new_analysis, wb_mix_map *map,
                  wb_error *error) {
    *map = (wb_mix_map){0};
    map->old_mix = (wb_analysed_mix){old_analysis, wb_grid_of(old_analysis, &map->arena)};
    wb_refresh_new_mix(map, new_analysis);
    map->spans = wb_find_splices(&map->old_mix, new_analysis);
    if (shared_part(map, &map->spans) < PLAINLY_SHARED) {
        wb_matched_spans by_beats = wb_align_mixes(&map->old_mix, &map->new_mix);
        if (PLAINLY_SHARED * shared_part(map, &by_beats) > shared_part(map, &map->spans)) {
            WB_CLEAR(&map->spans);
            map->spans = by_beats;
        } else {
            WB_CLEAR(&by_beats);
        }
    }
    if (shared_part(map, &map->spans) >= LEAST_SHARED)
        return true;
    wb_mix_map_free(map);
    return wb_fail(error, "the two mixes share too little music to be aligned; if their tempos were heard "
                          "differently, set \"tempo\" in the recipe");
}

void wb_mix_map_free(wb_mix_map *map) {
    WB_CLEAR(&map->spans);
    wb_arena_free(&map->arena);
}

double wb_map_in_span(const wb_mix_map *map, const wb_matched_span *span, double old_seconds) {
    const wb_grid *new_grid = &map->new_mix.grid;
    double old_beat = wb_grid_beats(&map->old_mix.grid, old_seconds);
    if (!span->is_by_clock)
        return wb_grid_seconds(new_grid, old_beat + span->shift_beats) + span->shift_seconds;
    double by_clock = old_seconds + span->shift_seconds;
    double on_grid =
        wb_grid_seconds(new_grid, old_beat + round(wb_grid_beats(new_grid, by_clock) - old_beat));
    return wb_grid_has_pulse(new_grid) && fabs(on_grid - by_clock) < SAME_GRID_SECONDS ? on_grid : by_clock;
}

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
    wb_interval seconds = wb_span_seconds(map, span);
    return wb_map_in_span(map, span, wb_clamp(old_seconds, seconds.low, seconds.high));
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
