/* Each held pitch of the contour becomes a note, or several if it is struck again. One that was sounding
 * already, and only came to lead when the tune fell silent, is accompaniment and is left out. */
#include "analyzer/melody/melody.h"

#include <assert.h>

#include "analyzer/melody/contour.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* The salience of a note's attack must be this many times that just before it. It is little, since a sung
 * note often slides out of the one before. */
#define STRUCK_RATIO 1.05
/* A pitch that is held through an onset needs more, since a drum there changes its salience too. */
#define STRUCK_AGAIN_RATIO 1.5
/* With no onset this near, a note needs this many times the mean salience that its pitch has lately had. */
#define NEAR_ONSET_SECONDS 0.1
#define FRESH_RATIO 1.8
/* A note starts on an onset that is this near. A singer's vowel comes after the consonant. */
#define SNAP_SECONDS 0.06
/* Strength is 1 from this quantile up. */
#define STRONGEST_QUANTILE 0.95
#define LEAST_STRENGTH 0.01

#define A4_HZ 440.0
#define A4_PITCH 69
#define SEMITONES_PER_OCTAVE 12

/* What the numbers are rounded to, as steps to a unit. */
#define DURATION_STEPS 1e3
#define PITCH_STEPS 10.0

enum {
    SHORTEST_FRAMES = 4, /* about one window */
    ATTACK_FRAMES = 6,
    DIP_FRAMES_BEFORE = 3,
    LATELY_FRAMES = WB_SLOW_RATE,
    /* The frames before a note that it is compared with. The window blurs the two that are nearer. */
    NEAREST_FRAME_BEFORE = 2,
    FARTHEST_FRAME_BEFORE = 5,
};

typedef struct {
    const wb_salience *saliences;
    const wb_onset_list *onsets;
    wb_melody *melody;
} note_finder;

static double mean_salience(const note_finder *finder, int pitch, size_t first, size_t end) {
    double sum = 0;
    for (size_t frame = first; frame < end; frame++)
        sum += finder->saliences[frame].pitches[pitch];
    return sum / (double)WB_MAX(end - first, 1U);
}

/* The band that has most of the salience, of the three that the held pitch takes in. */
static int strongest_band(const note_finder *finder, wb_held_pitch held) {
    int strongest = held.pitch;
    for (int pitch = held.pitch - 1; pitch <= held.pitch + 1; pitch += 2)
        if (mean_salience(finder, pitch, held.first, held.end) >
            mean_salience(finder, strongest, held.first, held.end))
            strongest = pitch;
    return strongest;
}

/* Of the salience in an attack from this frame to that before it. Before the track there is silence. */
static double rise_at(const note_finder *finder, int pitch, size_t frame, size_t end) {
    if (frame < FARTHEST_FRAME_BEFORE)
        return INFINITY;
    double before =
        mean_salience(finder, pitch, frame - FARTHEST_FRAME_BEFORE, frame - NEAREST_FRAME_BEFORE + 1);
    return mean_salience(finder, pitch, frame + 1, WB_MIN(frame + ATTACK_FRAMES, end)) / (before + 1);
}

/* The top of the parabola through the salience of the strongest band and its neighbours. */
static double exact_pitch(const note_finder *finder, wb_held_pitch held) {
    int strongest = strongest_band(finder, held);
    double band = WB_LOWEST_PITCH_BAND + strongest;
    if (strongest > 0 && strongest + 1 < WB_PITCHES) {
        double below = mean_salience(finder, strongest - 1, held.first, held.end);
        double own = mean_salience(finder, strongest, held.first, held.end);
        double above = mean_salience(finder, strongest + 1, held.first, held.end);
        band += wb_clamp(0.5 * (above - below) / fmax(2 * own - below - above, 1), -0.5, 0.5);
    }
    return A4_PITCH + SEMITONES_PER_OCTAVE * log2(wb_band_frequency(band) / A4_HZ);
}

/* A frame stands for the time from half a frame before its centre. */
static double time_of_edge(size_t frame) {
    return fmax((double)frame - 0.5, 0) / WB_SLOW_RATE;
}

/* The strength is not yet scaled. */
static void add_note(const note_finder *finder, wb_held_pitch held) {
    double end = time_of_edge(held.end);
    double start = wb_snap_to_onset(finder->onsets, time_of_edge(held.first), SNAP_SECONDS);
    wb_melody_note *previous = finder->melody->count ? WB_LAST(finder->melody) : NULL;
    const double shortest_seconds = (double)SHORTEST_FRAMES / WB_SLOW_RATE / 2;
    if (end - start < shortest_seconds || (previous && start - previous->time < shortest_seconds))
        start = wb_round(time_of_edge(held.first), WB_TIME_STEPS);
    if (previous)
        previous->duration = fmin(previous->duration, start - previous->time);
    wb_melody_note note = {
        .time = wb_round(start, WB_TIME_STEPS),
        .duration = end - start,
        .pitch = wb_round(exact_pitch(finder, held), PITCH_STEPS),
        .strength = mean_salience(finder, strongest_band(finder, held), held.first, held.end),
    };
    WB_PUSH(finder->melody, note);
}

/* Of the salience after a frame to its lowest about then. Any of the pitch's bands may hold it, as in
 * vibrato. */
static double recovery_at(const note_finder *finder, int pitch, size_t frame) {
    double dip = INFINITY;
    for (size_t near = frame - DIP_FRAMES_BEFORE; near <= frame; near++)
        dip = fmin(dip, wb_salience_near(&finder->saliences[near], pitch));
    double after = 0;
    for (size_t near = frame + 1; near < frame + SHORTEST_FRAMES; near++)
        after += wb_salience_near(&finder->saliences[near], pitch) / (SHORTEST_FRAMES - 1.0);
    return after / (dip + 1);
}

/* The frame of the first onset on which a held pitch is struck again, or else its end. */
static size_t next_strike(const note_finder *finder, wb_held_pitch held) {
    const wb_onset_list *onsets = finder->onsets;
    size_t i = wb_first_onset_from(onsets, (double)(held.first + FARTHEST_FRAME_BEFORE) / WB_SLOW_RATE);
    for (; i < onsets->count; i++) {
        size_t frame = (size_t)lround(onsets->items[i].time * WB_SLOW_RATE);
        if (frame + SHORTEST_FRAMES > held.end)
            break;
        if (recovery_at(finder, held.pitch, frame) >= STRUCK_AGAIN_RATIO)
            return frame;
    }
    return held.end;
}

/* The tones of a held chord waver, and lead by turns. But each only comes back to where it has lately been.
 */
static bool only_wavers(const note_finder *finder, wb_held_pitch held, int band) {
    const wb_onset_list *onsets = finder->onsets;
    double time = time_of_edge(held.first);
    size_t next = wb_first_onset_from(onsets, time - NEAR_ONSET_SECONDS);
    if (held.first < LATELY_FRAMES ||
        (next < onsets->count && onsets->items[next].time < time + NEAR_ONSET_SECONDS))
        return false;
    double lately =
        mean_salience(finder, band, held.first - LATELY_FRAMES, held.first - NEAREST_FRAME_BEFORE);
    return mean_salience(finder, band, held.first, held.end) < FRESH_RATIO * lately;
}

static void add_notes(const note_finder *finder, wb_held_pitch held) {
    int band = strongest_band(finder, held);
    bool is_struck =
        rise_at(finder, band, held.first, held.end) >= STRUCK_RATIO && !only_wavers(finder, held, band);
    while (held.first + SHORTEST_FRAMES <= held.end) {
        wb_held_pitch note = {.first = held.first, .end = next_strike(finder, held), .pitch = held.pitch};
        if (is_struck)
            add_note(finder, note);
        held.first = note.end;
        is_struck = true;
    }
}

/* A duration is rounded down, so that no note reaches into the next. */
static void finish_notes(wb_melody *melody) {
    wb_doubles strengths = {0};
    WB_EACH (note, melody)
        WB_PUSH(&strengths, note->strength);
    double top = wb_quantile(strengths.items, strengths.count, STRONGEST_QUANTILE) + 1;
    WB_EACH (note, melody) {
        note->strength = wb_round(wb_clamp(note->strength / top, LEAST_STRENGTH, 1), WB_SHARE_STEPS);
        note->duration = floor(note->duration * DURATION_STEPS) / DURATION_STEPS;
    }
    WB_CLEAR(&strengths);
}

void wb_find_melody(const wb_features *features, wb_analysis *analysis) {
    assert(analysis->melody.count == 0);
    assert(features->ceiling > 0);
    wb_salience *saliences = wb_measure_salience(&features->spectrum, features->ceiling);
    wb_contour contour = {0};
    wb_trace_contour(saliences, features->spectrum.count, &contour);
    const note_finder finder = {saliences, &analysis->onsets, &analysis->melody};
    WB_EACH (held, &contour)
        add_notes(&finder, *held);
    finish_notes(&analysis->melody);
    analysis->has_melody = true;
    WB_CLEAR(&contour);
    wb_free(saliences);
}
