#include "analyzer/grid/replace.h"

#include <assert.h>

#include "analyzer/beats/pulse.h"
#include "analyzer/grid/warnings.h"
#include "base/numbers.h"

/* A repeat is carried over only if a new bar line lies this close to where its music came from. */
#define ALIGNED_SECONDS 0.06
/* Gaps between given beats that differ by less than this share are one tempo, since their
 * times are rounded. */
#define SAME_TEMPO 5e-3
#define STEPS_PER_BPM 100.0

enum { DEFAULT_METER = 4 };

static size_t nearest_bar(const wb_analysis *analysis, double time) {
    const wb_bar *bars = analysis->bars.items;
    size_t count = analysis->bars.count;
    assert(count > 0);
    size_t next = WB_FIRST_FROM(bars, count, start, time);
    if (next == 0)
        return 0;
    if (next == count)
        return count - 1;
    bool earlier_is_nearer = time - bars[next - 1].start < bars[next].start - time;
    return earlier_is_nearer ? next - 1 : next;
}

/* Each new bar looks back by as many seconds as the old bar in its place did. */
static void carry_repeats(const wb_analysis *old, wb_analysis *analysis) {
    if (!old->bars.count)
        return;
    wb_bar *bars = analysis->bars.items;
    for (size_t i = 0; i < analysis->bars.count; i++) {
        const wb_bar *old_bar = &old->bars.items[nearest_bar(old, bars[i].start)];
        if (!old_bar->repeats)
            continue;
        double seconds_back = old_bar->start - old->bars.items[old_bar->repeats - 1].start;
        double source_time = bars[i].start - seconds_back;
        size_t source = nearest_bar(analysis, source_time);
        if (source < i && fabs(bars[source].start - source_time) < ALIGNED_SECONDS) {
            bars[i].repeats = (int)source + 1;
            bars[i].likeness = old_bar->likeness;
        }
    }
}

/* Each section or phrase moves its start to the nearest bar line, and is dropped if that leaves the one
 * before empty. */
static void carry_passages(const wb_analysis *analysis, wb_section_list *list) {
    if (!analysis->bars.count || !list->count)
        return;
    wb_section *passages = list->items;
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        double bar_line = analysis->bars.items[nearest_bar(analysis, passages[i].start)].start;
        if (bar_line <= passages[kept - 1].start)
            continue;
        passages[kept - 1].end = bar_line;
        passages[kept] = passages[i];
        passages[kept].start = bar_line;
        kept++;
    }
    list->count = kept;
    wb_section *last = WB_LAST(list);
    last->end = fmax(analysis->track.duration, last->start);
}

static void drop_grid_warnings(wb_texts *warnings) {
    size_t kept = 0;
    WB_EACH (warning, warnings) {
        if (wb_is_grid_warning(*warning)) {
            wb_free(*warning);
        } else {
            warnings->items[kept] = *warning;
            kept++;
        }
    }
    warnings->count = kept;
}

wb_analysis wb_take_grid(wb_analysis *analysis) {
    wb_analysis old = {.tempo = analysis->tempo, .beats = analysis->beats, .bars = analysis->bars};
    old.corrections = analysis->corrections;
    const wb_analysis empty = {0};
    analysis->tempo = empty.tempo;
    analysis->beats = empty.beats;
    analysis->bars = empty.bars;
    drop_grid_warnings(&analysis->warnings);
    return old;
}

void wb_carry_form(wb_analysis *old, wb_analysis *analysis) {
    carry_repeats(old, analysis);
    carry_passages(analysis, &analysis->sections);
    carry_passages(analysis, &analysis->phrases);
    wb_analysis_free(old);
}

/* The number of beats that most bars have. */
static int commonest_meter(const wb_beat_list *beats) {
    size_t bars_of_length[WB_LONGEST_METER + 1] = {0};
    int meter = DEFAULT_METER;
    for (size_t i = 1; i < beats->count; i++) {
        int length = WB_MIN(beats->items[i - 1].beat, WB_LONGEST_METER);
        if (beats->items[i].beat != 1 || length < WB_SHORTEST_METER)
            continue;
        bars_of_length[length]++;
        if (bars_of_length[length] > bars_of_length[meter])
            meter = length;
    }
    return meter;
}

static double gap_after(const wb_beat_list *beats, size_t index) {
    assert(index + 1 < beats->count);
    return beats->items[index + 1].time - beats->items[index].time;
}

/* The index of the last beat that keeps the tempo which starts at `first`. */
static size_t last_beat_of_stretch(const wb_beat_list *beats, size_t first) {
    double period = gap_after(beats, first);
    size_t last = first + 1;
    while (last + 1 < beats->count && fabs(gap_after(beats, last) / period - 1) < SAME_TEMPO)
        last++;
    return last;
}

/* The BPM is that of the stretch with the most beats. */
static wb_tempo describe_tempo(const wb_beat_list *beats) {
    wb_tempo tempo = {.confidence = 1, .meter = commonest_meter(beats)};
    size_t most_beats = 0;
    size_t first = 0;
    while (first + 1 < beats->count) {
        size_t last = last_beat_of_stretch(beats, first);
        double start = beats->items[first].time;
        double seconds = beats->items[last].time - start;
        double bpm = wb_round(60 * (double)(last - first) / seconds, STEPS_PER_BPM);
        WB_PUSH(&tempo.stretches, (wb_tempo_stretch){.start = start, .bpm = bpm, .steady = true});
        if (last - first > most_beats) {
            most_beats = last - first;
            tempo.bpm = bpm;
        }
        first = last;
    }
    tempo.kind = tempo.stretches.count > 1 ? WB_GRID_PIECEWISE : WB_GRID_STEADY;
    return tempo;
}

/* The beat that lies `steps` beats after another, or before it if that is negative. */
static wb_beat extrapolate_beat(wb_beat beat, long steps, double period, int meter) {
    long place = (beat.beat - 1 + steps) % meter;
    if (place < 0)
        place += meter;
    beat.time += (double)steps * period;
    beat.beat = (int)place + 1;
    return beat;
}

static void append_beat(wb_analysis *analysis, wb_beat beat) {
    beat.time = fmax(wb_round(beat.time, WB_TIME_STEPS), 0);
    if (beat.beat == 1)
        WB_PUSH(&analysis->bars, (wb_bar){.start = beat.time});
    beat.bar = (int)analysis->bars.count;
    WB_PUSH(&analysis->beats, beat);
}

void wb_adopt_beats(wb_analysis *analysis, const wb_beat_list *beats) {
    size_t first = WB_FIRST_FROM(beats->items, beats->count, time, -WB_EARLY_BEAT_SECONDS);
    size_t end = WB_FIRST_FROM(beats->items, beats->count, time, analysis->track.duration);
    if (end < first + 2)
        return;
    wb_analysis old = wb_take_grid(analysis);

    /* Sound that the given beats do not reach goes on at the tempo of their ends. */
    wb_beat opening = beats->items[first];
    wb_beat closing = beats->items[end - 1];
    double opening_period = gap_after(beats, first);
    double closing_period = gap_after(beats, end - 2);
    int meter = commonest_meter(beats);
    long beats_before = 0;
    long beats_after = 0;
    if (analysis->onsets.count) {
        double seconds_before = opening.time - analysis->onsets.items[0].time + WB_EARLY_BEAT_SECONDS;
        double seconds_after = WB_LAST(&analysis->onsets)->time - closing.time;
        beats_before = (long)fmax(seconds_before / opening_period, 0);
        beats_after = (long)fmax(seconds_after / closing_period, 0);
    }

    for (long steps = -beats_before; steps < 0; steps++)
        append_beat(analysis, extrapolate_beat(opening, steps, opening_period, meter));
    for (size_t i = first; i < end; i++)
        append_beat(analysis, beats->items[i]);
    for (long steps = 1; steps <= beats_after; steps++)
        append_beat(analysis, extrapolate_beat(closing, steps, closing_period, meter));
    analysis->tempo = describe_tempo(&analysis->beats);
    wb_carry_form(&old, analysis);
}
