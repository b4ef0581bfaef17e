#include "generator/select/reading.h"

#include "generator/select/arc.h"
#include "generator/select/character.h"
#include "generator/select/phrases.h"

/* One of the analysis's lists of sounds. Each record starts with its time. */
typedef struct {
    const char *records;
    size_t count;
} sound_list;

_Static_assert(offsetof(wb_onset, time) == 0 && offsetof(wb_melody_note, time) == 0 &&
                   offsetof(wb_peak, time) == 0,
               "a sound starts with its time");

#define SOUNDS(list) ((sound_list){(const char *)(list).items, (list).count})

typedef enum { ONSETS, MELODY, PEAKS } sound_kind;

static const size_t record_sizes[] = {sizeof(wb_onset), sizeof(wb_melody_note), sizeof(wb_peak)};

static sound_list carried_sounds(const wb_carried_passage *passage, sound_kind kind) {
    const sound_list lists[] = {SOUNDS(passage->onsets), SOUNDS(passage->melody), SOUNDS(passage->peaks)};
    return lists[kind];
}

static void append_between(sound_list sounds, size_t size, wb_interval span, wb_buffer *merged) {
    if (!sounds.count)
        return;
    const double *times = (const double *)sounds.records;
    size_t first = wb_count_below(times, sounds.count, size, span.low);
    size_t end = wb_count_below(times, sounds.count, size, span.high);
    wb_append(merged, sounds.records + first * size, (end - first) * size);
}

/* The heard sounds, with those of each carried passage in its place. They live in the level's arena. */
static void *merge_sounds(wb_plan *plan, sound_list heard, sound_kind kind, size_t *count) {
    size_t size = record_sizes[kind];
    wb_buffer merged = {0};
    double done = -INFINITY;
    WB_EACH (passage, &plan->recipe->carried.passages) {
        append_between(heard, size, (wb_interval){done, passage->start}, &merged);
        append_between(carried_sounds(passage, kind), size, (wb_interval){passage->start, passage->end},
                       &merged);
        done = passage->end;
    }
    append_between(heard, size, (wb_interval){done, INFINITY}, &merged);
    *count = merged.count / size;
    void *records = wb_must(wb_arena_take(&plan->level->arena, *count, size));
    if (merged.count)
        memcpy(records, merged.items, merged.count);
    WB_CLEAR(&merged);
    return records;
}

static double *merge_intensity(wb_plan *plan) {
    const wb_doubles *heard = &plan->heard->intensity;
    const wb_carried *carried = &plan->recipe->carried;
    double *values = WB_TAKE(&plan->level->arena, double, heard->count);
    for (size_t i = 0; i < heard->count; i++) {
        double time = (double)i / WB_INTENSITY_RATE;
        size_t index = WB_FIRST_FROM(carried->passages.items, carried->passages.count, end, time);
        const wb_carried_passage *passage =
            index < carried->passages.count ? &carried->passages.items[index] : NULL;
        values[i] = heard->items[i];
        if (passage && passage->start <= time)
            values[i] = wb_sample_at(passage->intensity.items, passage->intensity.count,
                                     (double)(i - wb_first_carried_sample(passage)));
    }
    return values;
}

static const wb_analysis *with_carried_sounds(wb_plan *plan) {
    const wb_analysis *heard = plan->heard;
    const wb_carried *carried = &plan->recipe->carried;
    wb_analysis *view = WB_TAKE(&plan->level->arena, wb_analysis, 1);
    *view = *heard;
    view->onsets.items = merge_sounds(plan, SOUNDS(heard->onsets), ONSETS, &view->onsets.count);
    view->melody.items = merge_sounds(plan, SOUNDS(heard->melody), MELODY, &view->melody.count);
    view->intensity.items = merge_intensity(plan);
    /* A designer who has since asked for other peaks gets them. */
    if (carried->peaks_per_second == heard->peaks_per_second && !strcmp(carried->eq, heard->eq.text))
        view->peaks.items = merge_sounds(plan, SOUNDS(heard->peaks), PEAKS, &view->peaks.count);
    return view;
}

static void append_phrase(const wb_plan *plan, wb_phrase phrase, wb_phrases *phrases) {
    if (phrase.first_beat >= phrase.end_beat)
        return;
    phrase.start = wb_round_spawn(wb_grid_seconds(&plan->grid, phrase.first_beat));
    phrase.end = wb_round_spawn(wb_grid_seconds(&plan->grid, phrase.end_beat));
    phrase.original = phrases->count;
    WB_PUSH(phrases, phrase);
}

/* Appends the parts of the plan's own phrases that lie between two beats. */
static void append_fresh_phrases(const wb_plan *plan, wb_interval beats, bool keep_climax,
                                 wb_phrases *phrases) {
    size_t i = WB_FIRST_FROM(plan->phrases.items, plan->phrases.count, end_beat, beats.low);
    for (; i < plan->phrases.count && plan->phrases.items[i].first_beat < beats.high; i++) {
        wb_phrase phrase = plan->phrases.items[i];
        phrase.first_beat = fmax(phrase.first_beat, beats.low);
        phrase.end_beat = fmin(phrase.end_beat, beats.high);
        phrase.is_in_climax &= keep_climax;
        append_phrase(plan, phrase, phrases);
    }
}

static void lay_carried_phrases(wb_plan *plan) {
    const wb_carried *carried = &plan->recipe->carried;
    bool carries_climax = false;
    WB_EACH (phrase, &carried->phrases)
        carries_climax |= phrase->is_in_climax;
    wb_phrases phrases = {0};
    double done = plan->phrases.items[0].first_beat;
    double last_beat = WB_LAST(&plan->phrases)->end_beat;
    WB_EACH (old, &carried->phrases) {
        wb_phrase phrase = *old;
        phrase.first_beat = wb_clamp(round(wb_grid_beats(&plan->grid, old->start)), done, last_beat);
        phrase.end_beat = wb_clamp(round(wb_grid_beats(&plan->grid, old->end)), done, last_beat);
        phrase.model.first_beat += phrase.first_beat - phrase.shift;
        phrase.model.end_beat += phrase.first_beat - phrase.shift;
        append_fresh_phrases(plan, (wb_interval){done, phrase.first_beat}, !carries_climax, &phrases);
        append_phrase(plan, phrase, &phrases);
        done = fmax(phrase.first_beat, phrase.end_beat);
    }
    append_fresh_phrases(plan, (wb_interval){done, last_beat}, !carries_climax, &phrases);
    WB_CLEAR(&plan->phrases);
    plan->phrases = phrases;
}

void wb_read_music(wb_plan *plan) {
    const wb_carried *carried = &plan->recipe->carried;
    if (carried->is_given)
        plan->analysis = with_carried_sounds(plan);
    wb_find_character(plan);
    wb_find_phrases(plan);
    wb_plan_arc(plan);
    if (carried->is_given && plan->phrases.count) {
        plan->character = carried->character;
        lay_carried_phrases(plan);
    }
    wb_trace_arc(plan);
}
