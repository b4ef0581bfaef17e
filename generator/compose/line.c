#include "generator/compose/line.h"

#include "base/numbers.h"
#include "base/random.h"
#include "base/statistics.h"
#include "generator/route/search.h"
#include "generator/scopes.h"

#define LEAST_PITCH_SPAN 0.6 /* octaves */
#define MOST_ON_ONE_NOTE 0.6
#define ZIGZAG_INSET 0.3

enum { GRAY_CODES = 8, PITCH_BINS = 14, DRAW_START = 1, DRAW_FLIP, DRAW_PLACE };

/* From left to right, as a drummer faces them: hats, snare, kick, toms, cymbals and the rest. */
static wb_interval kit_share(int note) {
    int piece = note == 42 || note == 44 || note == 46   ? 0
                : note >= 37 && note <= 40               ? 1
                : note == 35 || note == 36               ? 2
                : note >= 41 && note <= 50 && note != 49 ? 3
                                                         : 4;
    return (wb_interval){piece * 0.21, piece * 0.21 + 0.16};
}

wb_interval wb_place_range(const wb_voice *voice, const wb_place *place, const wb_moment *moment) {
    if (place->notes && moment->note >= 0 &&
        place->notes[moment->note].low <= place->notes[moment->note].high)
        return place->notes[moment->note];
    wb_curve_input at = wb_voice_at(voice, moment->time);
    bool fixed = place->kind == WB_PLACE_FIXED;
    wb_interval range = {wb_curve_at(&place->low, at, fixed ? 0.5 : 0),
                         wb_curve_at(&place->high, at, fixed ? 0.5 : 1)};
    wb_interval share = place->kind == WB_PLACE_KIT ? kit_share(moment->note) : (wb_interval){0, 1};
    return (wb_interval){wb_mix(range.low, range.high, share.low), wb_mix(range.low, range.high, share.high)};
}

double wb_pitch_position(wb_interval hz, wb_interval range, double frequency) {
    double low = wb_octaves(hz.low), span = fmax(wb_octaves(hz.high) - low, 1e-3);
    return wb_mix(range.low, range.high, wb_clamp((wb_octaves(frequency) - low) / span, 0, 1));
}

/* In octaves: the middle of the phrase's pitches, so that one stray tone cannot squeeze the melody. */
static wb_interval pitch_span(const wb_place *place, const wb_moments *moments) {
    if (place->hz.high > 0)
        return (wb_interval){wb_octaves(place->hz.low), wb_octaves(place->hz.high) + 1e-9};
    wb_doubles pitches = {0};
    WB_EACH (moment, moments)
        if (moment->frequency > 0)
            WB_PUSH(&pitches, wb_octaves(moment->frequency));
    double low = wb_quantile(pitches.items, pitches.count, 0.1),
           high = wb_quantile(pitches.items, pitches.count, 0.9);
    double widen = fmax(LEAST_PITCH_SPAN - (high - low), 0) / 2;
    free(pitches.items);
    return (wb_interval){low - widen, high + widen};
}

static double pitch_share(wb_interval span, double frequency) {
    return wb_clamp((wb_octaves(frequency) - span.low) / (span.high - span.low), 0, 1);
}

/* Drums alone, a drone or a tune that sits on one note would draw a line that a parked ship could follow. */
static bool has_a_tune(const wb_moments *moments, wb_interval span) {
    size_t counts[PITCH_BINS + 1] = {0}, pitched = 0, most = 0;
    WB_EACH (moment, moments)
        if (moment->frequency > 0)
            counts[(size_t)(pitch_share(span, moment->frequency) * (PITCH_BINS - 1) + 0.5)]++, pitched++;
    for (size_t bin = 0; bin < PITCH_BINS; bin++)
        most = WB_MAX(most, counts[bin] + counts[bin + 1]);
    return 3 * pitched >= moments->count && (double)most <= MOST_ON_ONE_NOTE * (double)pitched;
}

static double sweep_share(const wb_plan *plan, const wb_place *place, double beats) {
    double cycles =
        (place->period.unit == WB_BEATS ? beats : wb_grid_seconds(&plan->grid, beats)) / place->period.value;
    return 1 - fabs(2 * (cycles - floor(cycles)) - 1);
}

/* A trail heads early for where it is going. An even one would put every zigzag's pickups mid-field. */
static double leaning(double share) {
    return share * (2 - share);
}

/* Gives the moments whose share is negative one between their neighbours'. */
static void join_gaps(wb_moments *moments) {
    const wb_moment *before = NULL, *after = moments->items, *end = moments->items + moments->count;
    WB_EACH (moment, moments) {
        if (moment->x >= 0) {
            before = moment;
            continue;
        }
        while (after < end && (after <= moment || after->x < 0))
            after++;
        moment->x = before && after < end
                        ? wb_mix(before->x, after->x,
                                 leaning((moment->time - before->time) / (after->time - before->time)))
                    : before      ? before->x
                    : after < end ? after->x
                                  : 0.5;
    }
}

void wb_draw_line(const wb_voice *voice, const wb_phrase *phrase, const wb_place *place, uint64_t key,
                  wb_moments *moments) {
    const wb_phrase *origin = &voice->plan->phrases.items[phrase->origin];
    wb_place_kind kind = place->kind;
    wb_interval span = kind == WB_PLACE_PITCH ? pitch_span(place, moments) : (wb_interval){0, 1};
    if (kind == WB_PLACE_PITCH && voice->rule->formations.count && !has_a_tune(moments, span))
        kind = WB_PLACE_SWEEP;
    unsigned start = (unsigned)(wb_random(key, DRAW_START) * GRAY_CODES), counts[WB_MIDI_NOTES + 1] = {0};
    /* A melody is never mirrored, and a plain rule's sweep runs on through the phrases. */
    bool runs_on = kind == WB_PLACE_SWEEP && !voice->rule->formations.count;
    bool flipped = (wb_random(key, DRAW_FLIP) < 0.5) != (phrase->returns % 2),
         mirrors = kind != WB_PLACE_PITCH && !runs_on;
    double previous = 0.5;
    WB_EACH (moment, moments) {
        double into = moment->beats - phrase->shift - origin->first_beat;
        moment->key = wb_key(key, (uint64_t)llround(into * 48));
        moment->flipped = flipped;
        double random = wb_random(moment->key, DRAW_PLACE);
        unsigned *count = &counts[kind == WB_PLACE_KIT || place->notes ? moment->note + 1 : 0],
                 code = (start + *count) % GRAY_CODES;
        if (kind == WB_PLACE_PITCH)
            moment->x = moment->frequency > 0 ? pitch_share(span, moment->frequency) : -1;
        else if (kind == WB_PLACE_SWEEP)
            moment->x =
                sweep_share(voice->plan, place,
                            runs_on ? moment->beats - wb_grid_bar_start(&voice->plan->grid, 1) : into);
        else if (!moment->accent)
            moment->x = -1;
        else if (kind == WB_PLACE_ZIGZAG)
            moment->x = code % 2 ? 1 - ZIGZAG_INSET * random : ZIGZAG_INSET * random;
        else if (kind == WB_PLACE_RANDOM && voice->rule->formations.count) /* each accent asks for a move */
            moment->x = previous = fmod(previous + 0.25 + random / 2, 1);
        else
            moment->x = kind == WB_PLACE_RANDOM ? random : (double)(code ^ code >> 1U) / (GRAY_CODES - 1);
        *count += moment->accent;
    }
    join_gaps(moments);
    WB_EACH (moment, moments) {
        wb_interval range = wb_place_range(voice, place, moment);
        moment->x = wb_mix(range.low, range.high, flipped && mirrors ? 1 - moment->x : moment->x);
    }
}

/* The line keeps to the lanes of the route search, so that the search can always find it. */
void wb_keep_in_reach(const wb_voice *voice, const wb_moment *neighbour, wb_moment *moment) {
    double lane = round((moment->x - 0.5) * WB_LANE_STEPS);
    if (neighbour) {
        double effort =
            wb_setting_at(voice->plan, voice->rule, WB_SET_EFFORT, wb_voice_at(voice, moment->time));
        double reach =
            floor(effort * wb_ship_reach(&voice->plan->recipe->ship, fabs(moment->time - neighbour->time)) *
                  WB_LANE_STEPS);
        double from = round((neighbour->x - 0.5) * WB_LANE_STEPS);
        lane = wb_clamp(lane, from - reach, from + reach);
    }
    moment->x = 0.5 + lane / WB_LANE_STEPS;
}
