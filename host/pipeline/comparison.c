#include "host/pipeline/comparison.h"

#include "analyzer/mix/balance.h"
#include "base/json_write.h"
#include "generator/edit/mix_map.h"

#define STEPS_PER_DB 10.0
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

/* The louder is turned down, since turning the other up could make it clip. */
static double matching_gain(const wb_compared_mix *mix, const wb_compared_mix *other) {
    if (!isfinite(mix->loudness) || !isfinite(other->loudness))
        return 0;
    return wb_round(fmin(other->loudness - mix->loudness, 0), STEPS_PER_DB);
}

static json_t *mix_json(const wb_compared_mix *mix, const wb_compared_mix *other) {
    json_t *loudness = isfinite(mix->loudness) ? json_real(mix->loudness) : json_null();
    return wb_json_pack("{so so sf}", "track", wb_track_to_json(&mix->analysis->track), "loudness", loudness,
                        "gain", matching_gain(mix, other));
}

/* Over the music that both have, so that a longer intro makes no difference. */
static json_t *bands_json(const wb_compared_mix *const mixes[MIXES], const shared_music *shared) {
    double levels[MIXES][WB_MIX_BANDS];
    for (int mix = 0; mix < MIXES; mix++) {
        if (shared->seconds[mix].count)
            wb_measure_band_levels(mixes[mix]->spectrum, shared->seconds[mix].items,
                                   shared->seconds[mix].count, levels[mix]);
        else
            wb_measure_band_levels(mixes[mix]->spectrum, &(wb_interval){0, INFINITY}, 1, levels[mix]);
    }
    double gain = matching_gain(mixes[SECOND], mixes[FIRST]) - matching_gain(mixes[FIRST], mixes[SECOND]);
    json_t *list = json_array();
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        bool has_sound = wb_band_has_sound(levels[FIRST], band) || wb_band_has_sound(levels[SECOND], band);
        double difference = wb_round(levels[SECOND][band] - levels[FIRST][band] + gain, STEPS_PER_DB);
        json_array_append_new(list,
                              wb_json_pack("{ss sf sf so}", "name", wb_mix_band_names[band], "low",
                                           wb_mix_band_edges[band], "high", wb_mix_band_edges[band + 1],
                                           "difference", has_sound ? json_real(difference) : json_null()));
    }
    return list;
}

json_t *wb_compare_mixes(const wb_compared_mix *first, const wb_compared_mix *second) {
    const wb_compared_mix *const mixes[MIXES] = {first, second};
    shared_music shared = find_shared_music(first->analysis, second->analysis);
    json_t *json =
        wb_json_pack("{ss si so so so so}", "format", WB_COMPARISON_FORMAT, "version", WB_COMPARISON_VERSION,
                     "first", mix_json(first, second), "second", mix_json(second, first), "bands",
                     bands_json(mixes, &shared), "shared", passages_json(&shared));
    for (int mix = 0; mix < MIXES; mix++)
        WB_CLEAR(&shared.seconds[mix]);
    return json;
}
