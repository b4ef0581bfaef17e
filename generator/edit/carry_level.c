#include "generator/edit/carry_level.h"

#include "generator/edit/splices.h"
#include "generator/select/reading.h"

/* A bar whose sounds agree this well is the same music. A mere change of tone or loudness leaves about 0.8,
 * and a new part that is easy to hear less than this. */
#define SAME_MUSIC_AGREEMENT 0.65

/* A bar's sounds may come this early. */
#define EARLY_SECONDS 0.07

/* At about 50 bytes each, more would leave a recipe no room for locks within its limit. */
enum { MOST_SOUNDS = 50000 };

typedef struct {
    const wb_mix_map *map;
    wb_plan old; /* with its reading of the music */
    wb_carried carried;
} level_carrier;

static double new_beat(const level_carrier *carrier, const wb_matched_span *span, double old_beat) {
    const wb_mix_map *map = carrier->map;
    return round(wb_grid_beats(&map->new_mix.grid,
                               wb_map_in_span(map, span, wb_grid_seconds(&map->old_mix.grid, old_beat))));
}

/* How many beats after its model a phrase now is, or 0 if the new mix does not have the model whole. */
static double new_shift(const level_carrier *carrier, const wb_matched_span *span, const wb_phrase *phrase,
                        double first_beat) {
    const wb_phrase_model *model = &phrase->model;
    WB_EACH (other, &carrier->map->spans) {
        bool starts_in_it = other->first_beat <= fmax(model->first_beat, 0);
        if (phrase->shift != 0 && starts_in_it && model->end_beat <= other->end_beat)
            return new_beat(carrier, span, first_beat) - new_beat(carrier, other, first_beat - phrase->shift);
    }
    return 0;
}

static void carry_phrases(level_carrier *carrier, const wb_matched_span *span) {
    const wb_mix_map *map = carrier->map;
    WB_EACH (old, &carrier->old.phrases) {
        double first_beat = fmax(old->first_beat, span->first_beat);
        double end_beat = fmin(old->end_beat, span->end_beat);
        if (first_beat >= end_beat)
            continue;
        wb_phrase phrase = *old;
        phrase.start = wb_map_in_span(map, span, wb_grid_seconds(&map->old_mix.grid, first_beat));
        if (carrier->carried.phrases.count)
            phrase.start = fmax(phrase.start, WB_LAST(&carrier->carried.phrases)->end);
        phrase.end =
            fmax(wb_map_in_span(map, span, wb_grid_seconds(&map->old_mix.grid, end_beat)), phrase.start);
        phrase.model.first_beat = fmin(old->model.first_beat + old->shift - first_beat, 0);
        phrase.model.end_beat = fmax(old->model.end_beat + old->shift - first_beat, 0);
        phrase.shift = new_shift(carrier, span, old, first_beat);
        WB_PUSH(&carrier->carried.phrases, phrase);
    }
}

/* Appends to one of a passage's lists the old sounds that start in `seconds`, at their new times and in
 * order. */
#define CARRY_SOUNDS(carrier, span, seconds, passage, list) \
    do { \
        double earliest = (passage)->start; \
        WB_EACH (sound, &(carrier)->old.analysis->list) { \
            if (sound->time < (seconds).low || sound->time >= (seconds).high) \
                continue; \
            earliest = \
                wb_clamp(wb_map_in_span((carrier)->map, span, sound->time), earliest, (passage)->end); \
            WB_PUSH(&(passage)->list, *sound); \
            WB_LAST(&(passage)->list)->time = earliest; \
        } \
    } while (0)

static void carry_passage(level_carrier *carrier, const wb_matched_span *span, wb_interval seconds) {
    const wb_mix_map *map = carrier->map;
    seconds = (wb_interval){fmax(seconds.low - EARLY_SECONDS, 0), seconds.high - EARLY_SECONDS};
    double done = carrier->carried.passages.count ? WB_LAST(&carrier->carried.passages)->end : 0;
    wb_carried_passage passage = {.start = fmax(wb_map_in_span(map, span, seconds.low), done),
                                  .end = wb_map_in_span(map, span, seconds.high)};
    if (passage.end <= passage.start || seconds.high <= seconds.low)
        return;
    CARRY_SOUNDS(carrier, span, seconds, &passage, onsets);
    CARRY_SOUNDS(carrier, span, seconds, &passage, melody);
    CARRY_SOUNDS(carrier, span, seconds, &passage, peaks);
    double mapped_start = wb_map_in_span(map, span, seconds.low);
    size_t count = ((size_t)(passage.end - passage.start) + 2) * WB_INTENSITY_RATE;
    for (size_t i = 0; i < count; i++) {
        double time = (double)(wb_first_carried_sample(&passage) + i) / WB_INTENSITY_RATE;
        double share = (time - mapped_start) / (passage.end - mapped_start);
        WB_PUSH(&passage.intensity, wb_round(wb_analysis_intensity(carrier->old.analysis,
                                                                   wb_mix(seconds.low, seconds.high, share)),
                                             WB_TIME_STEPS));
    }
    WB_PUSH(&carrier->carried.passages, passage);
}

static bool is_same_music(const wb_mix_map *map, const wb_matched_span *span, wb_interval seconds) {
    double middle = (seconds.low + seconds.high) / 2;
    double shift = wb_map_in_span(map, span, middle) - middle;
    return wb_sound_agreement(map->old_mix.analysis, map->new_mix.analysis, seconds, shift) >=
           SAME_MUSIC_AGREEMENT;
}

/* Bar by bar, so that where the composer has changed the parts, the level follows the new ones. */
static void carry_sounds(level_carrier *carrier, const wb_matched_span *span) {
    const wb_grid *grid = &carrier->map->old_mix.grid;
    wb_interval run = {INFINITY, -INFINITY};
    double beat = span->first_beat;
    while (beat < span->end_beat) {
        double end_beat =
            wb_clamp(wb_grid_bar_start(grid, wb_grid_position(grid, beat).bar + 1), beat + 1, span->end_beat);
        wb_interval bar = {wb_grid_seconds(grid, beat), wb_grid_seconds(grid, end_beat)};
        bool is_same = is_same_music(carrier->map, span, bar);
        if (is_same)
            run = (wb_interval){fmin(run.low, bar.low), bar.high};
        if ((!is_same || end_beat == span->end_beat) && run.low < run.high) {
            carry_passage(carrier, span, run);
            run = (wb_interval){INFINITY, -INFINITY};
        }
        beat = end_beat;
    }
}

static void free_carried(wb_carried *carried) {
    WB_EACH (passage, &carried->passages) {
        WB_CLEAR(&passage->onsets);
        WB_CLEAR(&passage->melody);
        WB_CLEAR(&passage->peaks);
        WB_CLEAR(&passage->intensity);
    }
    WB_CLEAR(&carried->passages);
    WB_CLEAR(&carried->phrases);
}

json_t *wb_carry_reading(const wb_mix_map *map, const wb_recipe *recipe, wb_texts *notes) {
    const wb_analysis *old = map->old_mix.analysis;
    level_carrier carrier = {
        .map = map,
        .old = {.heard = old, .recipe = recipe, .tuning = wb_select_tuning_for(recipe->generator)}};
    wb_plan_begin(&carrier.old);
    wb_read_music(&carrier.old);
    carrier.carried = (wb_carried){.track = map->new_mix.analysis->track.id,
                                   .character = carrier.old.character,
                                   .peaks_per_second = old->peaks_per_second,
                                   .eq = old->eq.text};

    bool has_room = old->onsets.count + old->melody.count + old->peaks.count <= MOST_SOUNDS;
    if (!has_room)
        WB_PUSH(notes, wb_copy_text("The track is too long for the recipe to hold its sounds. Each passage "
                                    "keeps its formation, but single spawns may differ."));
    WB_EACH (span, &map->spans) {
        carry_phrases(&carrier, span);
        if (has_room)
            carry_sounds(&carrier, span);
    }
    json_t *json = wb_carried_to_json(&carrier.carried);
    free_carried(&carrier.carried);
    wb_plan_free(&carrier.old);
    return json;
}
