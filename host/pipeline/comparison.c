#include "host/pipeline/comparison.h"

#include "base/json_write.h"
#include "generator/edit/mix_map.h"

/* A band that is this far under the loudness of both mixes holds only noise. */
#define EMPTY_BAND_DB 70.0
/* Where the tempos differ, a span is cut into pieces of this many beats, over which both are nearly steady.
 */
#define PIECE_BEATS 4.0

enum { FIRST, SECOND, MIXES };

/* The music that both have. Item i of each list is the same passage. */
typedef struct {
    WB_LIST(wb_interval) seconds[MIXES];
} shared_music;

/* Leaves out what lies beyond the ends of either. */
static void add_passage(const wb_mix_map *map, wb_interval first, wb_interval second, shared_music *shared) {
    double first_length = first.high - first.low;
    double second_length = second.high - second.low;
    if (first_length <= 0 || second_length <= 0)
        return;
    double from = fmax(fmax(-first.low / first_length, -second.low / second_length), 0);
    double to = fmin((map->old_mix.analysis->track.duration - first.low) / first_length,
                     (map->new_mix.analysis->track.duration - second.low) / second_length);
    to = fmin(to, 1);
    if (from >= to)
        return;
    const wb_interval whole[MIXES] = {first, second};
    for (int mix = 0; mix < MIXES; mix++) {
        wb_interval kept = {wb_round(wb_mix(whole[mix].low, whole[mix].high, from), WB_TIME_STEPS),
                            wb_round(wb_mix(whole[mix].low, whole[mix].high, to), WB_TIME_STEPS)};
        WB_PUSH(&shared->seconds[mix], kept);
    }
}

static void add_span(const wb_mix_map *map, const wb_matched_span *span, shared_music *shared) {
    if (span->is_by_clock) {
        wb_interval first = wb_span_seconds(map, span);
        add_passage(map, first,
                    (wb_interval){first.low + span->shift_seconds, first.high + span->shift_seconds}, shared);
        return;
    }
    long pieces = lround(ceil((span->end_beat - span->first_beat) / PIECE_BEATS));
    for (long i = 0; i < pieces; i++) {
        wb_matched_span piece = *span;
        piece.first_beat = span->first_beat + (double)i * PIECE_BEATS;
        piece.end_beat = fmin(piece.first_beat + PIECE_BEATS, span->end_beat);
        wb_interval first = wb_span_seconds(map, &piece);
        wb_interval second = {wb_map_in_span(map, span, first.low), wb_map_in_span(map, span, first.high)};
        add_passage(map, first, second, shared);
    }
}

/* Empty for two different pieces of music. */
static shared_music find_shared_music(const wb_analysis *first, const wb_analysis *second) {
    shared_music shared = {0};
    wb_mix_map map;
    wb_error unrelated;
    if (!wb_map_mixes(first, second, &map, &unrelated))
        return shared;
    WB_EACH (span, &map.spans)
        add_span(&map, span, &shared);
    wb_mix_map_free(&map);
    return shared;
}

static json_t *passages_json(const shared_music *shared) {
    json_t *list = json_array();
    for (size_t i = 0; i < shared->seconds[FIRST].count; i++) {
        wb_interval first = shared->seconds[FIRST].items[i];
        wb_interval second = shared->seconds[SECOND].items[i];
        json_array_append_new(list, wb_json_pack("{s[ff] s[ff]}", "first", first.low, first.high, "second",
                                                 second.low, second.high));
    }
    return list;
}

/* Over the music that both have, so that a longer intro or a cut makes no difference. */
static wb_mix_levels levels_of(const wb_compared_mix *mix, const wb_interval *passages, size_t count) {
    if (count == 0)
        return wb_history_mean(mix->history, &(wb_interval){0, INFINITY}, 1);
    return wb_history_mean(mix->history, passages, count);
}

/* The louder is turned down, since turning the other up could make it clip. */
static double matching_gain(const wb_mix_levels *own, const wb_mix_levels *other) {
    if (!isfinite(own->loudness) || !isfinite(other->loudness))
        return 0;
    return fmin(other->loudness - own->loudness, 0);
}

static json_t *mix_json(const wb_compared_mix *mix, const wb_mix_levels *own, const wb_mix_levels *other) {
    json_t *loudness =
        isfinite(own->loudness) ? json_real(wb_round(own->loudness, WB_DECIBEL_STEPS)) : json_null();
    return wb_json_pack("{so so sf}", "track", wb_track_to_json(&mix->analysis->track), "loudness", loudness,
                        "gain", wb_round(matching_gain(own, other), WB_DECIBEL_STEPS));
}

static json_t *difference_json(const wb_mix_levels *first, const wb_mix_levels *second, int band) {
    if (!isfinite(first->loudness) || !isfinite(second->loudness))
        return json_null();
    double first_share = first->bands[band] - first->loudness;
    double second_share = second->bands[band] - second->loudness;
    if (fmax(first_share, second_share) < -EMPTY_BAND_DB)
        return json_null();
    return json_real(wb_round(second_share - first_share, WB_DECIBEL_STEPS));
}

static json_t *bands_json(const wb_mix_levels *first, const wb_mix_levels *second) {
    json_t *list = json_array();
    for (int band = 0; band < WB_MIX_BANDS; band++)
        json_array_append_new(list, wb_json_pack("{ss sf sf so}", "name", wb_mix_band_names[band], "low",
                                                 wb_mix_band_edges[band], "high", wb_mix_band_edges[band + 1],
                                                 "difference", difference_json(first, second, band)));
    return list;
}

json_t *wb_compare_mixes(const wb_compared_mix *first, const wb_compared_mix *second) {
    shared_music shared = find_shared_music(first->analysis, second->analysis);
    wb_mix_levels first_levels = levels_of(first, shared.seconds[FIRST].items, shared.seconds[FIRST].count);
    wb_mix_levels second_levels =
        levels_of(second, shared.seconds[SECOND].items, shared.seconds[SECOND].count);
    json_t *json = wb_json_pack("{ss si}", "format", WB_COMPARISON_FORMAT, "version", WB_COMPARISON_VERSION);
    json_object_set_new(json, "first", mix_json(first, &first_levels, &second_levels));
    json_object_set_new(json, "second", mix_json(second, &second_levels, &first_levels));
    json_object_set_new(json, "bands", bands_json(&first_levels, &second_levels));
    json_object_set_new(json, "shared", passages_json(&shared));
    for (int mix = 0; mix < MIXES; mix++)
        WB_CLEAR(&shared.seconds[mix]);
    return json;
}
