#include "analyzer/grid/loop.h"

#include <assert.h>

#include "analyzer/beats/impose.h"
#include "analyzer/beats/line.h"
#include "analyzer/beats/stretches.h"
#include "analyzer/signal/rates.h"
#include "base/numbers.h"

/* The laps last at least this long, which is enough for the tracker and the counter. */
#define UNROLLED_SECONDS 30.0
/* A lap is a whole number of beats if it is this near to one. A file's own padding, as in an MP3, may add a
 * tenth of a second. */
#define WHOLE_BEATS_TOLERANCE 0.2
/* Stretches whose tempos differ by less than this share are one tempo that was cut at the seams. */
#define SAME_TEMPO 0.01
/* Onsets closer than this are one, which was heard at both ends of the file. */
#define SAME_ONSET_SECONDS 0.03
/* A beat's attack is looked for this far from it, which is as far as padding moves one. */
#define ATTACK_REACH_SECONDS 0.06
/* Attacks that all lie this near a line were played by a machine, so the line's tempo is exact. */
#define EXACT_ATTACK_SECONDS 0.008

enum {
    FEWEST_ATTACKS = 4,
    FEWEST_LAPS = 3,
    MOST_LAPS = 64, /* for a file too short to hold a bar */
    KEPT_LAP = 1,
    SEAM_ROWS = 2 * WB_SEAM_REACH,
};

/* The frame of the track that sounds at a time, which may lie in any lap. */
static size_t frame_at(const wb_laps *laps, double time) {
    double in_lap = time - floor(time / laps->lap_seconds) * laps->lap_seconds;
    size_t frame = (size_t)lround(in_lap * WB_SLOW_RATE);
    return frame < laps->once.count ? frame : 0;
}

/* Runs the back over the end of the track and on into its start. The middle row is the seam. */
static wb_pulse_frame *hear_across_seam(const wb_laps *laps) {
    size_t count = laps->once.count;
    size_t kept_rows = WB_MIN(count, (size_t)WB_SEAM_REACH);
    float *summaries = WB_NEW(float, SEAM_ROWS *WB_MODEL_WIDTH);
    for (int row = 0; row < SEAM_ROWS; row++) {
        size_t frame = frame_at(laps, (double)(row - WB_SEAM_REACH) / WB_SLOW_RATE);
        size_t rows_from_end = WB_MIN(count - frame, kept_rows);
        size_t kept_row = frame < kept_rows ? frame : 2 * kept_rows - rows_from_end;
        memcpy(summaries + row * WB_MODEL_WIDTH, laps->once.seam + kept_row * WB_MODEL_WIDTH,
               WB_MODEL_WIDTH * sizeof *summaries);
    }
    wb_pulse_frame *pulse = WB_NEW(wb_pulse_frame, SEAM_ROWS);
    wb_network_back(laps->once.network, summaries, SEAM_ROWS, 1, pulse);
    wb_free(summaries);
    return pulse;
}

static void unroll_frames(wb_laps *laps) {
    wb_pulse_frame *across_seam = hear_across_seam(laps);
    size_t count = (size_t)ceil(laps->count * laps->lap_seconds * WB_SLOW_RATE);
    for (size_t frame = 0; frame < count; frame++) {
        double time = (double)frame / WB_SLOW_RATE;
        size_t source = frame_at(laps, time);
        long from_seam = lround(remainder(time, laps->lap_seconds) * WB_SLOW_RATE);
        bool is_near_seam = labs(from_seam) < WB_BACK_REACH;
        WB_PUSH(&laps->frames,
                is_near_seam ? across_seam[WB_SEAM_REACH + from_seam] : laps->once.frames[source]);
        WB_PUSH(&laps->spectrum, laps->once.spectrum->items[source]);
    }
    wb_free(across_seam);
}

static void unroll_onsets(wb_laps *laps) {
    for (int lap = 0; lap < laps->count; lap++) {
        WB_EACH (onset, laps->once.onsets) {
            wb_onset again = *onset;
            again.time += lap * laps->lap_seconds;
            if (!laps->onsets.count || again.time - WB_LAST(&laps->onsets)->time >= SAME_ONSET_SECONDS)
                WB_PUSH(&laps->onsets, again);
        }
    }
}

wb_laps wb_unroll_loop(const wb_pulse *once, double duration) {
    assert(once->spectrum && once->seam && once->count > 0 && duration > 0);
    wb_laps laps = {.once = *once, .lap_seconds = duration};
    laps.count = (int)wb_clamp(ceil(UNROLLED_SECONDS / duration), FEWEST_LAPS, MOST_LAPS);
    unroll_frames(&laps);
    unroll_onsets(&laps);
    return laps;
}

wb_pulse wb_pulse_of_laps(const wb_laps *laps) {
    wb_pulse pulse = laps->once;
    pulse.frames = laps->frames.items;
    pulse.count = laps->frames.count;
    pulse.onsets = &laps->onsets;
    pulse.spectrum = &laps->spectrum;
    pulse.start = 0;
    pulse.end = laps->count * laps->lap_seconds;
    pulse.lap_seconds = laps->lap_seconds;
    return pulse;
}

void wb_laps_free(wb_laps *laps) {
    WB_CLEAR(&laps->frames);
    WB_CLEAR(&laps->onsets);
    WB_CLEAR(&laps->spectrum);
}

static bool keeps_one_tempo(const wb_marks *marks, double bpm) {
    WB_EACH (mark, marks)
        if (mark->is_tracked || fabs(mark->bpm / bpm - 1) > SAME_TEMPO)
            return false;
    return true;
}

size_t wb_fit_tempo_to_loop(const wb_pulse *pulse, wb_marks *marks) {
    double bpm = wb_main_bpm(marks);
    double beats = pulse->lap_seconds * bpm / 60;
    /* At half the true tempo, a lap may end in the middle of a beat. */
    bool is_half_tempo = fabs(beats - floor(beats) - 0.5) < WHOLE_BEATS_TOLERANCE / 2;
    double whole_beats = round(is_half_tempo && 2 * bpm <= WB_FASTEST_TRACKED_BPM ? 2 * beats : beats);
    bool fits = fabs(beats - whole_beats) < WHOLE_BEATS_TOLERANCE || whole_beats > beats + 1;
    if (whole_beats < WB_SHORTEST_METER || !fits || !keeps_one_tempo(marks, bpm))
        return 0;
    wb_lay_steady_marks(pulse, 60 * whole_beats / pulse->lap_seconds, marks);
    return (size_t)whole_beats;
}

/* A rival's offset moves by whole bars of its own, to the first in the passage. */
static void move_doubt_into_lap(wb_doubt *doubt, double lap_start, double lap_seconds, double bpm) {
    doubt->start = fmax(doubt->start - lap_start, 0);
    doubt->end = fmin(doubt->end - lap_start, lap_seconds);
    wb_grid_change *rival = &doubt->rival;
    if (!rival->has_offset)
        return;
    double bar_seconds = rival->meter * 60 / (rival->bpm > 0 ? rival->bpm : bpm);
    rival->offset -= lap_start;
    rival->offset += bar_seconds * ceil((doubt->start - WB_EARLY_BEAT_SECONDS - rival->offset) / bar_seconds);
}

void wb_take_one_lap(const wb_laps *laps, wb_marks *marks, wb_tempo *tempo) {
    double start = KEPT_LAP * laps->lap_seconds;
    double end = start + laps->lap_seconds - WB_EARLY_BEAT_SECONDS;
    wb_trim_marks(marks, start, end);
    WB_EACH (mark, marks)
        mark->time -= start;
    size_t kept = 0;
    WB_EACH (doubt, &tempo->doubts) {
        if (!marks->count || doubt->end <= start || doubt->start >= end)
            continue;
        tempo->doubts.items[kept] = *doubt;
        move_doubt_into_lap(&tempo->doubts.items[kept], start, laps->lap_seconds, wb_main_bpm(marks));
        kept++;
    }
    tempo->doubts.count = kept;
}

static double attack_near(const wb_onset_list *onsets, const wb_mark *mark) {
    return wb_snap_to_onset(onsets, mark->time, ATTACK_REACH_SECONDS);
}

/* Fits a line to the attacks on the marks. Returns whether enough of them lie on it to trust its tempo. */
static bool fit_attacks(const wb_onset_list *onsets, const wb_marks *marks, wb_line *line) {
    wb_line_fit fit = {0};
    for (size_t i = 0; i < marks->count; i++) {
        double attack = attack_near(onsets, &marks->items[i]);
        if (attack != marks->items[i].time)
            wb_line_fit_add(&fit, (double)i, attack, 1);
    }
    wb_line_fit_solve(&fit, line);
    size_t exact_count = 0;
    WB_EACH (mark, marks)
        exact_count +=
            fabs(wb_line_nearest(*line, attack_near(onsets, mark), 1).seconds_late) < EXACT_ATTACK_SECONDS;
    return fit.total_weight >= FEWEST_ATTACKS && 4 * exact_count >= 3 * marks->count;
}

void wb_undo_stretching(const wb_laps *laps, double told_bpm, wb_marks *marks) {
    if (!marks->count)
        return;
    const wb_onset_list *onsets = laps->once.onsets;
    double stretched_period = 60 / marks->items[0].bpm;
    wb_line line = {.phase = marks->items[0].time, .period = stretched_period};
    bool is_exact = fit_attacks(onsets, marks, &line);
    if (told_bpm > 0) {
        double middle_beat = (double)(marks->count - 1) / 2;
        line.phase += middle_beat * (line.period - 60 / told_bpm);
        line.period = 60 / told_bpm;
    } else if (is_exact) {
        wb_line_refine(&line, onsets, 0, laps->lap_seconds);
    } else {
        return;
    }
    if (fabs(line.period - stretched_period) * (double)marks->count < WB_SEAM_SECONDS)
        return;
    for (size_t i = 0; i < marks->count; i++) {
        marks->items[i].time = line.phase + (double)i * line.period;
        marks->items[i].bpm = 60 / line.period;
    }
    wb_trim_marks(marks, -ATTACK_REACH_SECONDS, laps->lap_seconds);
}
