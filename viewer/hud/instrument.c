#include "viewer/hud/instrument.h"

#include <stdio.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"

#define BARS_X 1290.0
#define BARS_WIDTH 230.0
#define BARS_RANGE_DB 66.0
#define BALANCE_X 1545.0
#define HOLD_SECONDS 0.7
#define FALL_DB_A_SECOND 30.0
#define CROWDING_DB 3.0
#define LONGEST_PEAK_SECONDS 20.0

enum { BANDS_A_BAR = 4, LOOK_BACK_FRAMES = 120, MOST_MARKS = 600 };

static double y_of(double hz) {
    return WB_SPECTROGRAM_AREA.y +
           WB_SPECTROGRAM_AREA.height * (1 - (wb_frequency_band(hz) + 0.5) / WB_SPECTRUM_BANDS);
}

static double x_of(const wb_game *game, double time) {
    double share =
        (time - game->time + WB_SPECTROGRAM_BEFORE) / (WB_SPECTROGRAM_BEFORE + WB_SPECTROGRAM_AFTER);
    return WB_SPECTROGRAM_AREA.x + WB_SPECTROGRAM_AREA.width * wb_clamp(share, 0, 1);
}

static void draw_axis(wb_canvas *canvas) {
    wb_rectangle area = WB_SPECTROGRAM_AREA;
    for (int octave = 1; octave <= 9; octave++) {
        double hz = 16.3516 * exp2(octave), y = y_of(hz);
        wb_box(canvas, (wb_rectangle){area.x, y - 0.5, BARS_X + BARS_WIDTH - area.x, 1}, 0, wb_white(0.11));
        wb_text(canvas, area.x - 76, y + 7, (wb_type){20, wb_white(0.9), 1, true, 0, 0}, "C%d", octave);
        wb_text(canvas, area.x - 20, y + 6, (wb_type){17, wb_white(0.55), 1, false, 0, 0},
                hz < 1000 ? "%.0f" : "%.1fk", hz < 1000 ? hz : hz / 1000);
    }
    for (int note = 24; note < 132; note++) { /* a keyboard along the edge */
        double hz = 440 * exp2((note - 69) / 12.0), top = y_of(hz * exp2(1 / 24.0)),
               bottom = y_of(hz / exp2(1 / 24.0));
        wb_box(canvas, (wb_rectangle){area.x - 14, top + 0.5, 11, bottom - top - 1}, 0,
               wb_white(0x54a >> note % 12 & 1 ? 0.1 : 0.6));
    }
    wb_text(canvas, area.x - 20, area.y + 14, (wb_type){17, wb_white(0.55), 1, false, 0, 0}, "Hz");
}

static void draw_time_marks(wb_canvas *canvas, const wb_game *game) {
    const wb_level *level = game->stage->level;
    wb_rectangle area = WB_SPECTROGRAM_AREA;
    double start = game->time - WB_SPECTROGRAM_BEFORE, end = game->time + WB_SPECTROGRAM_AFTER;
    size_t first = (size_t)fmax(ceil(wb_level_beats(level, start)), 0);
    const wb_level_beat *beat;
    for (size_t i = first;
         i < first + MOST_MARKS && (beat = wb_level_beat_number(level, i)) && beat->time < end; i++) {
        double x = x_of(game, beat->time), reach = beat->beat == 1 ? 26 : 7;
        wb_box(canvas, (wb_rectangle){x - 0.75, area.y - reach, 1.5, reach}, 0, wb_white(0.6));
        wb_box(canvas, (wb_rectangle){x - 0.75, area.y, 1.5, area.height}, 0,
               wb_white(beat->beat == 1 ? 0.3 : 0.08));
        if (beat->beat == 1 && x < area.x + area.width - 40)
            wb_text(canvas, x + 6, area.y - 10, (wb_type){18, wb_white(0.85), 0, false, 0, 0}, "%d",
                    beat->bar);
    }
    const wb_level_section *section;
    for (size_t i = 0; (section = wb_level_section_number(level, i)); i++) {
        double left = x_of(game, section->start), width = x_of(game, section->end) - left;
        wb_box(canvas, (wb_rectangle){left, area.y - 58, width - 2, 26}, 4,
               wb_shown(wb_label_colour(section->label, false), 0.55));
        if (width > 130)
            wb_text(canvas, left + 10, area.y - 38, (wb_type){18, wb_white(1), 0, true, 0.04, 0},
                    "Section %s", section->label);
    }
    wb_box(canvas, (wb_rectangle){x_of(game, game->time) - 1, area.y - 4, 2, area.height + 4}, 0,
           wb_white(0.95));
}

static void draw_peaks(wb_canvas *canvas, const wb_game *game) {
    static const char *const notes[] = {"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"};
    const wb_peak_list *peaks = &game->stage->music.analysis.peaks;
    double start = game->time - WB_SPECTROGRAM_BEFORE, labelled[4];
    size_t labels = 0;
    for (size_t i = WB_FIRST_FROM(peaks->items, peaks->count, time, start - LONGEST_PEAK_SECONDS);
         i < peaks->count && peaks->items[i].time < game->time + WB_SPECTROGRAM_AFTER; i++) {
        const wb_peak *peak = &peaks->items[i];
        double left = x_of(game, peak->time), y = y_of(peak->frequency);
        bool sounding = game->time >= peak->time && game->time < peak->time + fmax(peak->duration, 0.2),
             room = labels < WB_COUNT(labelled);
        wb_colour colour =
            sounding ? wb_white(1) : (wb_colour){0.35F, 1, 0.95F, (float)(0.55 + 0.45 * peak->strength)};
        wb_box(canvas, (wb_rectangle){left, y - 1, x_of(game, peak->time + peak->duration) - left, 2}, 1,
               colour);
        if (peak->time > start) {
            wb_box(canvas, (wb_rectangle){left - 6, y - 6, 12, 12}, 6, wb_ink(0.8));
            wb_box(canvas, (wb_rectangle){left - 4, y - 4, 8, 8}, 4, colour);
        }
        for (size_t other = 0; other < labels; other++)
            room &= fabs(labelled[other] - y) > 26;
        if (!sounding || !room)
            continue;
        long note = lround(69 + 12 * log2(peak->frequency / 440));
        labelled[labels++] = y;
        wb_box(canvas, (wb_rectangle){BARS_X + BARS_WIDTH - 52, y - 12, 52, 24}, 5, wb_white(0.95));
        wb_text(canvas, BARS_X + BARS_WIDTH - 26, y + 6, (wb_type){18, wb_ink(1), 0.5, true, 0, 0}, "%s%ld",
                notes[labs(note) % 12], note / 12 - 1);
    }
}

/* The hold is worked out from the frames before, so it is right after a seek too. */
static void draw_bars(wb_canvas *canvas, const wb_game *game) {
    const wb_song *song = game->stage->song;
    const wb_spectrum *spectrum = &song->heard.features.spectrum;
    double pitch = WB_SPECTROGRAM_AREA.height * BANDS_A_BAR / WB_SPECTRUM_BANDS;
    long now = lround(game->time * WB_SLOW_RATE);
    for (int first = 0; first < WB_SPECTRUM_BANDS; first += BANDS_A_BAR) {
        double hz = wb_band_frequency(first + (BANDS_A_BAR - 1) / 2.0),
               gain = wb_eq_decibels(&game->stage->music.analysis.eq, hz), live = 0, held = 0;
        for (long frame = WB_MAX(now - LOOK_BACK_FRAMES, 0); frame <= now && (size_t)frame < spectrum->count;
             frame++) {
            int level = 0;
            for (int band = first; band < first + BANDS_A_BAR; band++)
                level = WB_MAX(level, spectrum->items[frame].levels[band]);
            double age = (double)(now - frame) / WB_SLOW_RATE,
                   over = (double)(level - song->ceiling) * WB_SPECTRUM_STEP_DB + gain + BARS_RANGE_DB - 4;
            live = fmax(live, over - 4 * FALL_DB_A_SECOND * age),
            held = fmax(held, over - FALL_DB_A_SECOND * fmax(age - HOLD_SECONDS, 0));
        }
        double share = fmin(live / BARS_RANGE_DB, 1), y = y_of(hz) - pitch / 2 + 1.5;
        wb_box(canvas, (wb_rectangle){BARS_X, y, BARS_WIDTH * share, pitch - 3}, 2,
               (wb_colour){(float)(0.3 + 0.75 * share), (float)(0.2 + 0.5 * share * share * share),
                           (float)(0.8 - 0.45 * share), 0.9F});
        wb_box(canvas,
               (wb_rectangle){BARS_X + BARS_WIDTH * fmin(held / BARS_RANGE_DB, 1) - 2, y, 2.5, pitch - 3}, 0,
               wb_white(0.85));
    }
}

static void draw_balance(wb_canvas *canvas, const wb_analysis *analysis) {
    const double width = 1860 - BALANCE_X, middle = BALANCE_X + 82;
    for (int i = 0; i < WB_MIX_BANDS; i++) {
        const wb_mix_band *band = &analysis->balance[i];
        double top = y_of(wb_mix_band_edges[i + 1]), bottom = y_of(wb_mix_band_edges[i]),
               y = (top + bottom) / 2, reach = wb_clamp(band->excess * 7, -66, 66);
        bool crowds = band->excess >= CROWDING_DB;
        wb_colour colour = crowds ? (wb_colour){1, 0.5F, 0.3F, 1} : wb_white(0.6);
        wb_box(canvas, (wb_rectangle){BALANCE_X, top + 2, width, bottom - top - 4}, 8,
               crowds ? wb_scaled(colour, 1, 0.14) : wb_white(0.05));
        double name = wb_text(canvas, BALANCE_X + 16, y - 14, (wb_type){20, wb_white(0.95), 0, true, 0.02, 0},
                              "%s", wb_mix_band_names[i]);
        wb_text(canvas, BALANCE_X + 28 + name, y - 14, (wb_type){17, colour, 0, false, 0, 0},
                crowds ? "crowds the rest" : " ");
        wb_box(canvas, (wb_rectangle){middle - 0.75, y - 5, 1.5, 16}, 0, wb_white(0.4));
        wb_box(canvas, (wb_rectangle){middle + fmin(reach, 0), y - 1, fabs(reach), 8}, 2, colour);
        wb_text(canvas, middle, y + 31, (wb_type){17, colour, 0.5, false, 0, 0}, "%+.1f dB", band->excess);
        wb_box(canvas, (wb_rectangle){BALANCE_X + 176, y - 1, 122, 8}, 2, wb_white(0.1));
        wb_box(canvas, (wb_rectangle){BALANCE_X + 176, y - 1, 122 * band->peaks, 8}, 2,
               (wb_colour){0.35F, 1, 0.95F, 1});
        wb_text(canvas, BALANCE_X + 176, y + 31, (wb_type){17, wb_white(0.7), 0, false, 0, 0},
                "%.0f%% of peaks", 100 * band->peaks);
    }
}

void wb_draw_instrument(wb_canvas *canvas, const wb_game *game, const wb_overlay *overlay) {
    const wb_analysis *analysis = &game->stage->music.analysis;
    const wb_level *level = game->stage->level;
    const wb_type heading = {18, wb_white(0.6), 0, true, 0.08, 0};
    wb_position position = wb_level_position(level, game->time + 1e-6);
    double time = fmax(game->time, 0);
    char place[96] = "no pulse";
    if (wb_level_about(level)->has_pulse)
        snprintf(place, sizeof place, "%d:%d      %g BPM in %d", position.bar, (int)position.beat,
                 wb_round(wb_level_about(level)->bpm, 100), wb_level_about(level)->meter);
    wb_text(canvas, WB_SPECTROGRAM_AREA.x, 78, (wb_type){36, wb_white(1), 0, true, 0, 660}, "%s",
            wb_level_about(level)->title);
    wb_text(canvas, WB_SPECTROGRAM_AREA.x + WB_SPECTROGRAM_AREA.width, 78,
            (wb_type){24, wb_white(0.75), 1, false, 0, 0}, "%d:%02d      %s", (int)time / 60, (int)time % 60,
            place);
    if (analysis->eq.count)
        wb_text(canvas, 1860, 78, (wb_type){22, WB_GOLD, 1, false, 0, 560}, "EQ %s%s", analysis->eq.text,
                overlay->hearing_eq ? "  (audible)" : "");
    wb_text(canvas, BARS_X, 150, heading, "NOW");
    wb_text(canvas, BALANCE_X, 150, heading, "BALANCE OF THE WHOLE MIX");
    draw_axis(canvas);
    draw_bars(canvas, game);
    draw_time_marks(canvas, game);
    draw_peaks(canvas, game);
    draw_balance(canvas, analysis);
}
