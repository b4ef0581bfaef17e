#include "viewer/hud/spectrum_axes.h"

#include <assert.h>

#include "base/numbers.h"

static_assert(WB_SPECTRUM_BANDS % WB_BANDS_PER_METER == 0, "every meter has as many bands");

#define METER_RANGE_DB 66.0   /* as the spectrogram's */
#define METER_HEADROOM_DB 4.0 /* over the song's ceiling */
/* A meter's bar falls fast, and its peak mark waits and then falls slowly. */
#define BAR_FALL_DB_PER_SECOND 120.0
#define PEAK_FALL_DB_PER_SECOND 30.0
#define PEAK_HOLD_SECONDS 0.7

#define C0_HZ 16.3516
#define A4_HZ 440.0
enum { A4_NOTE = 69, C1_NOTE = 24, C10_NOTE = 132, HIGHEST_OCTAVE = 9 }; /* MIDI's numbers */

static const char *const note_names[] = {"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"};

double wb_hz_of_note(double note) {
    return A4_HZ * exp2((note - A4_NOTE) / 12);
}

double wb_meter_frequency(int meter) {
    return wb_band_frequency(meter * WB_BANDS_PER_METER + (WB_BANDS_PER_METER - 1) / 2.0);
}

int wb_meter_level(const wb_spectrum_frame *frame, int meter) {
    int level = 0;
    for (int band = meter * WB_BANDS_PER_METER; band < (meter + 1) * WB_BANDS_PER_METER; band++)
        level = WB_MAX(level, frame->levels[band]);
    return level;
}

void wb_raise_meter(wb_meter_reading *reading, double over_ceiling_db, double age) {
    double over_foot = over_ceiling_db + METER_RANGE_DB - METER_HEADROOM_DB;
    double bar = over_foot - BAR_FALL_DB_PER_SECOND * age;
    double peak = over_foot - PEAK_FALL_DB_PER_SECOND * fmax(age - PEAK_HOLD_SECONDS, 0);
    reading->bar = wb_clamp(bar / METER_RANGE_DB, reading->bar, 1);
    reading->peak = wb_clamp(peak / METER_RANGE_DB, reading->peak, 1);
}

void wb_begin_spectrogram(const wb_spectrum_layout *layout, const wb_render_target *output) {
    const wb_colour background = {0.03F, 0.035F, 0.06F, 1};
    wb_gl_bind_target(output);
    wb_gl_clear(background, GL_COLOR_BUFFER_BIT);
    wb_rectangle area = wb_area_in_pixels(layout->frame, output->width, layout->spectrogram);
    double bottom = output->height - area.y - area.height; /* OpenGL's y runs up */
    glViewport((GLint)lround(area.x), (GLint)lround(bottom), (GLint)lround(area.width),
               (GLint)lround(area.height));
}

static void draw_keyboard(wb_canvas *canvas, const wb_spectrum_layout *layout) {
    double half_semitone = exp2(1 / 24.0);
    for (int note = C1_NOTE; note < C10_NOTE; note++) {
        double hz = wb_hz_of_note(note);
        double top = wb_spectrogram_y(layout, hz * half_semitone);
        double bottom = wb_spectrogram_y(layout, hz / half_semitone);
        bool is_black = note_names[note % 12][1] == '#';
        wb_rectangle key = {layout->spectrogram.x - 14, top + 0.5, 11, bottom - top - 1};
        wb_draw_box(canvas, key, 0, wb_white(is_black ? 0.1 : 0.6));
    }
}

void wb_draw_frequency_axis(wb_canvas *canvas, const wb_spectrum_layout *layout) {
    const wb_text_style note_style = {
        .size = 20, .colour = wb_white(0.9), .align = WB_ALIGN_RIGHT, .bold = true};
    const wb_text_style hz_style = {.size = 17, .colour = wb_white(0.55), .align = WB_ALIGN_RIGHT};
    wb_rectangle area = layout->spectrogram;
    double hz_x = area.x - 20;
    for (int octave = 1; octave <= HIGHEST_OCTAVE; octave++) {
        double hz = C0_HZ * exp2(octave);
        double y = wb_spectrogram_y(layout, hz);
        wb_draw_box(canvas, (wb_rectangle){area.x, y - 0.5, wb_right_of(layout->meters) - area.x, 1}, 0,
                    wb_white(0.11));
        wb_draw_text(canvas, area.x - 76, y + 7, note_style, "C%d", octave);
        if (hz < 1000)
            wb_draw_text(canvas, hz_x, y + 6, hz_style, "%.0f", hz);
        else
            wb_draw_text(canvas, hz_x, y + 6, hz_style, "%.1fk", hz / 1000);
    }
    draw_keyboard(canvas, layout);
    wb_draw_text(canvas, hz_x, area.y + 14, hz_style, "Hz");
}

/* From violet when quiet to orange when loud, as the spectrogram is. */
static wb_colour meter_colour(double share) {
    return (wb_colour){
        .r = (float)(0.3 + 0.75 * share),
        .g = (float)(0.2 + 0.5 * share * share * share),
        .b = (float)(0.8 - 0.45 * share),
        .a = 0.9F,
    };
}

void wb_draw_band_meters(wb_canvas *canvas, const wb_spectrum_layout *layout,
                         const wb_meter_reading readings[WB_BAND_METERS]) {
    const wb_text_style heading = {.size = 18, .colour = wb_white(0.6), .bold = true, .spacing = 0.08};
    const double gap = 3;
    wb_rectangle area = layout->meters;
    double row_height = area.height / WB_BAND_METERS;
    wb_draw_text(canvas, area.x, area.y - 18, heading, "NOW");
    for (int meter = 0; meter < WB_BAND_METERS; meter++) {
        wb_meter_reading reading = readings[meter];
        double y = wb_spectrogram_y(layout, wb_meter_frequency(meter)) - row_height / 2 + gap / 2;
        wb_rectangle bar = {area.x, y, area.width * reading.bar, row_height - gap};
        wb_rectangle peak_mark = {area.x + area.width * reading.peak - 2, y, 2.5, row_height - gap};
        wb_draw_box(canvas, bar, 2, meter_colour(reading.bar));
        wb_draw_box(canvas, peak_mark, 0, wb_white(0.85));
    }
}

void wb_draw_note_label(wb_canvas *canvas, const wb_spectrum_layout *layout, double hz) {
    const wb_text_style style = {.size = 18, .colour = wb_black(1), .align = WB_ALIGN_CENTRE, .bold = true};
    double right = wb_right_of(layout->meters);
    double y = wb_spectrogram_y(layout, hz);
    long note = lround(A4_NOTE + 12 * log2(hz / A4_HZ));
    long octave = note / 12 - 1;
    wb_draw_box(canvas, (wb_rectangle){right - 52, y - 12, 52, 24}, 5, wb_white(0.95));
    wb_draw_text(canvas, right - 26, y + 6, style, "%s%ld", note_names[labs(note) % 12], octave);
}
