#include "analyzer/grid/replace.h"

#include "analyzer/grid/grid.h"
#include "base/numbers.h"

#define SAME_TEMPO 5e-3

/* The index of the bar line nearest to a time. There must be one. */
static size_t nearest_bar(const wb_bar *bars, size_t count, double time) {
    size_t next = WB_FIRST_FROM(bars, count, start, time);
    return next == count || (next && time - bars[next - 1].start < bars[next].start - time) ? next - 1 : next;
}

static void carry_repeats(const wb_bar *old, size_t old_count, wb_analysis *analysis) {
    const double aligned_seconds = 0.06;
    wb_bar *bars = analysis->bars.items;
    for (size_t i = 0; old_count && i < analysis->bars.count; i++) {
        const wb_bar *was = &old[nearest_bar(old, old_count, bars[i].start)];
        if (!was->repeats)
            continue;
        double earlier = bars[i].start - (was->start - old[was->repeats - 1].start);
        size_t source = nearest_bar(bars, analysis->bars.count, earlier);
        if (source < i && fabs(bars[source].start - earlier) < aligned_seconds)
            bars[i].repeats = (int)source + 1, bars[i].likeness = was->likeness;
    }
}

static void carry_sections(wb_analysis *analysis) {
    wb_section *sections = analysis->sections.items;
    size_t kept = WB_MIN(analysis->sections.count, 1);
    if (!analysis->bars.count)
        return;
    for (size_t i = 1; i < analysis->sections.count; i++) {
        double line =
            analysis->bars.items[nearest_bar(analysis->bars.items, analysis->bars.count, sections[i].start)]
                .start;
        if (line <= sections[kept - 1].start)
            continue;
        sections[kept] = sections[i];
        sections[kept - 1].end = sections[kept].start = line;
        kept++;
    }
    if (kept)
        sections[kept - 1].end = fmax(analysis->track.duration, sections[kept - 1].start);
    analysis->sections.count = kept;
}

wb_analysis wb_take_grid(wb_analysis *analysis) {
    wb_analysis old = {.tempo = analysis->tempo, .beats = analysis->beats, .bars = analysis->bars};
    const wb_analysis empty = {0};
    size_t kept = 0;
    analysis->tempo = empty.tempo, analysis->beats = empty.beats, analysis->bars = empty.bars;
    WB_EACH (warning, &analysis->warnings)
        if (wb_is_grid_warning(*warning))
            wb_free(*warning);
        else
            analysis->warnings.items[kept++] = *warning;
    analysis->warnings.count = kept;
    return old;
}

void wb_carry_form(wb_analysis *old, wb_analysis *analysis) {
    carry_repeats(old->bars.items, old->bars.count, analysis);
    carry_sections(analysis);
    wb_analysis_free(old);
}

/* The tempo and the meter are those that last longest. */
static void describe_tempo(const wb_beat_list *beats, wb_tempo *tempo) {
    size_t longest = 0, bars_of[WB_LONGEST_METER + 1] = {0};
    *tempo = (wb_tempo){.confidence = 1, .meter = 4};
    for (size_t first = 0, last = 1; last < beats->count; first = last++) {
        const wb_beat *beat = beats->items;
        double period = beat[last].time - beat[first].time;
        while (last + 1 < beats->count &&
               fabs((beat[last + 1].time - beat[last].time) / period - 1) < SAME_TEMPO)
            last++;
        double bpm = wb_round(60 * (double)(last - first) / (beat[last].time - beat[first].time), 100);
        WB_PUSH(&tempo->stretches, (wb_tempo_stretch){beat[first].time, bpm, true});
        if (last - first > longest)
            longest = last - first, tempo->bpm = bpm;
    }
    for (size_t i = 1; i < beats->count; i++) {
        int length = WB_MIN(beats->items[i - 1].beat, WB_LONGEST_METER);
        if (beats->items[i].beat == 1 && length >= WB_SHORTEST_METER &&
            ++bars_of[length] > bars_of[tempo->meter])
            tempo->meter = length;
    }
    tempo->kind = tempo->stretches.count > 1 ? WB_GRID_PIECEWISE : WB_GRID_STEADY;
}

void wb_adopt_beats(wb_analysis *analysis, const wb_beat_list *beats) {
    const double early = 0.03; /* a beat this far before the audio is its first */
    size_t first = WB_FIRST_FROM(beats->items, beats->count, time, -early);
    size_t end = WB_FIRST_FROM(beats->items, beats->count, time, analysis->track.duration);
    if (end < first + 2)
        return;
    wb_analysis old = wb_take_grid(analysis);
    const wb_onset_list *onsets = &analysis->onsets;
    const wb_beat *opening = beats->items + first, *closing = beats->items + end - 1;
    double periods[] = {opening[1].time - opening->time, closing->time - closing[-1].time};
    /* Sound that the map does not reach goes on at the tempo and meter of its ends. */
    long before =
        onsets->count ? (long)fmax((opening->time - onsets->items[0].time + early) / periods[0], 0) : 0;
    long after = onsets->count
                     ? (long)fmax((onsets->items[onsets->count - 1].time - closing->time) / periods[1], 0)
                     : 0;
    wb_tempo mapped;
    describe_tempo(beats, &mapped);
    wb_free(mapped.stretches.items);
    for (long i = -before, last = closing - opening; i <= last + after; i++) {
        wb_beat beat = opening[WB_MIN(WB_MAX(i, 0), last)];
        long beyond = i < 0 ? i : WB_MAX(i - last, 0);
        beat.time = wb_round(beat.time + (double)beyond * periods[i > 0], WB_TIME_STEPS);
        beat.beat = beyond
                        ? (int)(((beat.beat - 1 + beyond) % mapped.meter + mapped.meter) % mapped.meter) + 1
                        : beat.beat;
        beat.time = fmax(beat.time, 0);
        if (beat.beat == 1)
            WB_PUSH(&analysis->bars, (wb_bar){.start = beat.time});
        beat.bar = (int)analysis->bars.count;
        WB_PUSH(&analysis->beats, beat);
    }
    describe_tempo(&analysis->beats, &analysis->tempo);
    wb_carry_form(&old, analysis);
}
