#include "generator/games/ship/shapes.h"

#include <assert.h>

#include "base/random.h"
#include "base/statistics.h"

enum { DRAW_START = 1, DRAW_FLIP, DRAW_PLACE, DRAW_REGISTER };

/* Pitches are counted in bins of about a ship's width. */
enum { PITCH_BINS = 14 };
/* A line follows the pitch only if at least one of this many moments has one. */
enum { MOMENTS_TO_A_PITCH = 3 };

/* A moment's key comes from its place in the phrase, in 48ths of a beat, which hold every subdivision in use.
 */
#define KEY_STEPS 48
/* The share of a point that is to be put between its neighbours. */
#define BETWEEN (-1.0)

/* A melody's range holds at least this many semitones, so that a step does not become a leap. A narrower tune
 * stands at a random place in it: a line that stayed in the middle could be flown by a parked ship. */
#define LEAST_MELODY_SEMITONES 9.0
/* A note this far before a phrase belongs to it: half a sixteenth. */
#define EARLY_NOTE_BEATS 0.125

typedef struct {
    const wb_ship_plan *plan;
    const wb_place *place;
    wb_place_kind kind;
    bool is_formation;
    wb_interval octaves; /* for pitch */
    wb_interval notes;   /* for the melody */
    unsigned first_step;
    unsigned accents_so_far[WB_SEQUENCES];
    double last_random_share;
} phrase_shaper;

int wb_sequence_of(const wb_place *place, const wb_moment *moment) {
    bool is_by_note = place->kind == WB_PLACE_KIT || place->notes;
    return is_by_note && moment->note != WB_NOT_GIVEN ? moment->note + 1 : 0;
}

/* The octaves that the ends of the range stand for. */
static wb_interval pitch_span(const wb_line_tuning *tuning, const wb_place *place, const wb_line *phrase) {
    if (place->hz.high > 0) /* the sliver keeps the span from being empty */
        return (wb_interval){wb_octaves(place->hz.low), wb_octaves(place->hz.high) + 1e-9};
    wb_doubles pitches = {0};
    WB_EACH (point, phrase)
        if (point->moment->frequency > 0)
            WB_PUSH(&pitches, wb_octaves(point->moment->frequency));
    double low = wb_quantile(pitches.items, pitches.count, tuning->stray_pitch_share);
    double high = wb_quantile(pitches.items, pitches.count, 1 - tuning->stray_pitch_share);
    double widening = fmax(tuning->least_pitch_octaves - (high - low), 0) / 2;
    WB_CLEAR(&pitches);
    return (wb_interval){low - widening, high + widening};
}

static double pitch_share(wb_interval octaves, double frequency) {
    return wb_clamp((wb_octaves(frequency) - octaves.low) / (octaves.high - octaves.low), 0, 1);
}

/* Drums alone, a drone or a tune that sits on one note would draw a line that a parked ship could follow. */
static bool has_a_tune(const wb_line_tuning *tuning, const wb_line *phrase, wb_interval octaves) {
    size_t counts[PITCH_BINS + 1] = {0};
    size_t pitched = 0;
    WB_EACH (point, phrase) {
        if (point->moment->frequency <= 0)
            continue;
        size_t bin = (size_t)(pitch_share(octaves, point->moment->frequency) * (PITCH_BINS - 1) + 0.5);
        counts[bin]++;
        pitched++;
    }
    size_t most_on_one_note = 0;
    for (size_t bin = 0; bin < PITCH_BINS; bin++) /* a note may straddle two bins */
        most_on_one_note = WB_MAX(most_on_one_note, counts[bin] + counts[bin + 1]);
    return MOMENTS_TO_A_PITCH * pitched >= phrase->count &&
           (double)most_on_one_note <= tuning->most_on_one_note * (double)pitched;
}

static size_t count_tuned(const wb_line *phrase) {
    size_t count = 0;
    WB_EACH (point, phrase)
        count += point->moment->tune > 0;
    return count;
}

/* The notes that the ends of the range stand for. They come from the phrase's model, so that a tune which
 * returns stands where it did. */
static wb_interval melody_span(const wb_ship_plan *plan, const wb_line *phrase, uint64_t key) {
    const wb_line_tuning *tuning = &plan->tuning.line;
    const wb_melody *melody = &plan->common->analysis->melody;
    const wb_phrase_model *model = &phrase->items[0].phrase->model;
    double end = wb_grid_seconds(&plan->common->grid, model->end_beat - EARLY_NOTE_BEATS);
    size_t i = WB_FIRST_FROM(melody->items, melody->count, time,
                             wb_grid_seconds(&plan->common->grid, model->first_beat - EARLY_NOTE_BEATS));
    wb_doubles notes = {0};
    for (; i < melody->count && melody->items[i].time < end; i++)
        WB_PUSH(&notes, round(melody->items[i].pitch));
    bool model_has_tune = notes.count > 0;
    WB_EACH (point, phrase)
        if (point->moment->tune && !model_has_tune)
            WB_PUSH(&notes, point->moment->tune);
    double low = wb_quantile(notes.items, notes.count, tuning->stray_pitch_share);
    double high = wb_quantile(notes.items, notes.count, 1 - tuning->stray_pitch_share);
    double spare = fmax(LEAST_MELODY_SEMITONES - (high - low), 0);
    double spare_below = spare * wb_random(key, DRAW_REGISTER);
    WB_CLEAR(&notes);
    return (wb_interval){low - spare_below, high + spare - spare_below};
}

/* A triangle wave. A formation's starts with its phrase, and a plain rule's runs on from bar 1. */
static double sweep_share(const phrase_shaper *shaper, const wb_moment *moment, double beats_into_phrase) {
    const wb_grid *grid = &shaper->plan->common->grid;
    wb_when period = shaper->place->period;
    double beats = shaper->is_formation ? beats_into_phrase : moment->beats - wb_grid_bar_start(grid, 1);
    double cycles = (period.unit == WB_BEATS ? beats : wb_grid_seconds(grid, beats)) / period.value;
    return 1 - fabs(2 * (cycles - floor(cycles)) - 1);
}

static double accent_share(phrase_shaper *shaper, const wb_line_point *point) {
    unsigned *so_far = &shaper->accents_so_far[wb_sequence_of(shaper->place, point->moment)];
    unsigned step = (shaper->first_step + *so_far) % WB_GRAY_CODES;
    *so_far += 1;
    double random = wb_random(point->key, DRAW_PLACE);
    if (shaper->kind == WB_PLACE_ZIGZAG) {
        double inset = shaper->plan->tuning.line.zigzag_inset * random;
        return step % 2 ? 1 - inset : inset;
    }
    if (shaper->kind == WB_PLACE_RANDOM && shaper->is_formation) {
        /* A quarter to three quarters of the way round the range, so that each accent asks for a move. */
        shaper->last_random_share = fmod(shaper->last_random_share + 0.25 + random / 2, 1);
        return shaper->last_random_share;
    }
    if (shaper->kind == WB_PLACE_RANDOM)
        return random;
    unsigned gray_code = step ^ (step >> 1U);
    return (double)gray_code / (WB_GRAY_CODES - 1);
}

static double share_of(phrase_shaper *shaper, const wb_line_point *point, double beats_into_phrase) {
    const wb_moment *moment = point->moment;
    if (shaper->kind == WB_PLACE_PITCH)
        return moment->frequency > 0 ? pitch_share(shaper->octaves, moment->frequency) : BETWEEN;
    if (shaper->kind == WB_PLACE_MELODY) {
        double share = (moment->tune - shaper->notes.low) / (shaper->notes.high - shaper->notes.low);
        return moment->tune ? wb_clamp(share, 0, 1) : BETWEEN;
    }
    if (shaper->kind == WB_PLACE_SWEEP)
        return sweep_share(shaper, moment, beats_into_phrase);
    return moment->accent ? accent_share(shaper, point) : BETWEEN;
}

/* Either may be NULL. A trail heads early for where it is going: an even one would put every zigzag's pickups
 * in the middle of the field. */
static double share_between(const wb_line_point *before, const wb_line_point *after, double time) {
    if (before && after) {
        double elapsed = (time - before->moment->time) / (after->moment->time - before->moment->time);
        return wb_mix(before->x, after->x, elapsed * (2 - elapsed));
    }
    if (before)
        return before->x;
    return after ? after->x : WB_MID_FIELD;
}

static void fill_gaps(wb_line *phrase) {
    const wb_line_point *before = NULL;
    size_t next = 0;
    for (size_t i = 0; i < phrase->count; i++) {
        wb_line_point *point = &phrase->items[i];
        if (point->x != BETWEEN) {
            before = point;
            continue;
        }
        while (next < phrase->count && (next <= i || phrase->items[next].x == BETWEEN))
            next++;
        point->x =
            share_between(before, next < phrase->count ? &phrase->items[next] : NULL, point->moment->time);
    }
}

wb_place_kind wb_shape_phrase(const wb_ship_plan *plan, const wb_active_rule *active, const wb_place *place,
                              uint64_t key, wb_line *phrase) {
    assert(phrase->count > 0);
    const wb_phrase *music = phrase->items[0].phrase;
    phrase_shaper shaper = {
        .plan = plan,
        .place = place,
        .kind = place->kind,
        .is_formation = wb_has_formations(active),
        .first_step = (unsigned)(wb_random(key, DRAW_START) * WB_GRAY_CODES),
        .last_random_share = WB_MID_FIELD,
    };
    if (place->kind == WB_PLACE_PITCH) {
        shaper.octaves = pitch_span(&plan->tuning.line, place, phrase);
        if (shaper.is_formation && !has_a_tune(&plan->tuning.line, phrase, shaper.octaves))
            shaper.kind = WB_PLACE_SWEEP;
    }

    if (place->kind == WB_PLACE_MELODY) {
        shaper.notes = melody_span(plan, phrase, key);
        if (shaper.is_formation && MOMENTS_TO_A_PITCH * count_tuned(phrase) < phrase->count)
            shaper.kind = WB_PLACE_SWEEP;
    }

    /* Each return of the music is the mirror image of the one before. */
    bool flipped = (wb_random(key, DRAW_FLIP) < 0.5) != (music->returns % 2 == 1);
    WB_EACH (point, phrase) {
        double beats_into_phrase = point->moment->beats - music->shift - music->model.first_beat;
        point->key = wb_key(key, (uint64_t)llround(beats_into_phrase * KEY_STEPS));
        point->flipped = flipped;
        point->x = share_of(&shaper, point, beats_into_phrase);
    }
    fill_gaps(phrase);

    /* A tune is never mirrored, and nor is a sweep that runs on through the phrases. */
    bool runs_on = shaper.kind == WB_PLACE_SWEEP && !shaper.is_formation;
    bool is_tune = shaper.kind == WB_PLACE_PITCH || shaper.kind == WB_PLACE_MELODY;
    if (flipped && !is_tune && !runs_on)
        WB_EACH (point, phrase)
            point->x = 1 - point->x;
    return shaper.kind;
}
