/* As in viewer/hud/, a bare number is a place or a size on the canvas, or an opacity. */
#include "viewer/live/spectrum_view.h"

#include <stdio.h>

#include "base/numbers.h"
#include "viewer/hud/spectrum_axes.h"
#include "viewer/live/frame_rate.h"

/* Under the spectrogram each kind of hit has a row. */
#define HIT_ROW_HEIGHT 30.0
#define HIT_ROWS_GAP 12.0
#define LAMP_DECAY 8.0 /* e-folds a second */
#define LAMP_PITCH 34.0

static const struct {
    const char *name;
    int row;
    wb_colour colour;
} hit_styles[WB_EVENT_KINDS] = {
    [WB_EVENT_ONSET] = {"Onset", 0, {0.93F, 0.96F, 1, 1}},
    [WB_EVENT_HAT] = {"Hat", 1, {0.35F, 1, 0.95F, 1}},
    [WB_EVENT_SNARE] = {"Snare", 2, {1, 0.8F, 0.3F, 1}},
    [WB_EVENT_KICK] = {"Kick", 3, {1, 0.4F, 0.45F, 1}},
};

wb_spectrum_layout wb_lay_out_live_spectrum(int width, int height) {
    wb_spectrum_layout layout = wb_lay_out_bare_spectrum(width, height);
    layout.spectrogram.height -= WB_EVENT_KINDS * HIT_ROW_HEIGHT;
    layout.meters.height = layout.spectrogram.height;
    return layout;
}

static const wb_live_frame *frame_at(const wb_live_session *session, double clock) {
    return wb_live_frame_at(wb_listener_history(session->listener), clock);
}

/* The middle of its row. */
static double hit_y(const wb_spectrum_layout *layout, int kind) {
    return wb_bottom_of(layout->spectrogram) + HIT_ROWS_GAP + (hit_styles[kind].row + 0.5) * HIT_ROW_HEIGHT;
}

/* Each has its name, and a lamp under the meters that its hits light. */
static void draw_hit_rows(const wb_live_session *session, const wb_spectrum_layout *layout) {
    wb_rectangle area = layout->spectrogram;
    for (int kind = 0; kind < WB_EVENT_KINDS; kind++) {
        wb_colour colour = hit_styles[kind].colour;
        const wb_text_style style = {.size = 20, .colour = colour, .align = WB_ALIGN_RIGHT, .bold = true};
        double y = hit_y(layout, kind);
        wb_draw_text(session->canvas, area.x - 20, y + 7, style, "%s", hit_styles[kind].name);
        wb_draw_box(session->canvas, (wb_rectangle){area.x, y - 0.5, area.width, 1}, 0, wb_white(0.11));
        double glow = exp(-LAMP_DECAY * frame_at(session, session->clock)->since_hit[kind]);
        wb_draw_box(session->canvas, (wb_rectangle){layout->meters.x, y - 10, 40, 20}, 10,
                    wb_scale_colour(colour, 1, wb_mix(0.12, 1, glow)));
    }
}

/* A line where a count has become whole since the frame before. */
static void draw_count_line(wb_canvas *canvas, const wb_spectrum_layout *layout, double x, double tick_height,
                            double opacity) {
    wb_rectangle area = layout->spectrogram;
    double height = area.height + HIT_ROWS_GAP + WB_EVENT_KINDS * HIT_ROW_HEIGHT;
    wb_draw_box(canvas, (wb_rectangle){x - 0.75, area.y - tick_height, 1.5, tick_height}, 0, wb_white(0.6));
    wb_draw_box(canvas, (wb_rectangle){x - 0.75, area.y, 1.5, height}, 0, wb_white(opacity));
}

static void draw_marks(const wb_live_session *session, const wb_spectrum_layout *layout) {
    wb_rectangle area = layout->spectrogram;
    double start = session->clock - WB_LIVE_SPECTROGRAM_SECONDS;
    int64_t first = (int64_t)fmax(ceil(start * WB_FRAME_RATE), 1);
    for (int64_t number = first; (double)number * WB_FRAME_SECONDS <= session->clock; number++) {
        double clock = (double)number * WB_FRAME_SECONDS;
        double x = area.x + area.width * (clock - start) / WB_LIVE_SPECTROGRAM_SECONDS;
        const wb_live_frame *frame = frame_at(session, clock);
        const wb_running_beat *before = &frame_at(session, clock - WB_FRAME_SECONDS)->beat;
        if (frame->beat.is_heard && floor(frame->beat.bars.count) > floor(before->bars.count))
            draw_count_line(session->canvas, layout, x, 26, 0.3);
        else if (frame->beat.is_heard && floor(frame->beat.beats.count) > floor(before->beats.count))
            draw_count_line(session->canvas, layout, x, 7, 0.08);
        for (int kind = 0; kind < WB_EVENT_KINDS; kind++)
            if (frame->since_hit[kind] == 0)
                wb_draw_box(session->canvas, (wb_rectangle){x - 3, hit_y(layout, kind) - 9, 6, 18}, 3,
                            hit_styles[kind].colour);
    }
}

static void draw_meters(const wb_live_session *session, const wb_spectrum_layout *layout) {
    wb_meter_reading readings[WB_BAND_METERS] = {0};
    for (int back = 0; back < WB_METER_MEMORY_FRAMES * WB_FRAME_RATE / WB_SLOW_RATE; back++) {
        double age = back * WB_FRAME_SECONDS;
        const wb_spectrum_frame *spectrum = &frame_at(session, session->clock - age)->bands.spectrum;
        for (int meter = 0; meter < WB_BAND_METERS; meter++) {
            int over_ceiling = wb_meter_level(spectrum, meter) - session->music.ceiling;
            wb_raise_meter(&readings[meter], (double)over_ceiling * WB_SPECTRUM_STEP_DB, age);
        }
    }
    wb_draw_band_meters(session->canvas, layout, readings);
}

/* The tempo, and a lamp for each beat of the bar. They end at `end`, and it returns where they start. */
static double draw_tempo(const wb_live_session *session, wb_point end) {
    const wb_text_style style = {.size = 30, .colour = wb_white(1), .align = WB_ALIGN_RIGHT, .bold = true};
    const wb_running_beat *beat = &frame_at(session, session->clock)->beat;
    if (!beat->is_heard)
        return end.x - wb_draw_text(session->canvas, end.x, end.y, style, "No beat");
    double left = end.x - beat->meter * LAMP_PITCH;
    for (int i = 0; i < beat->meter; i++) {
        wb_colour colour = i == (int)beat->beats_into_bar ? wb_gold(1) : wb_white(0.18);
        wb_draw_box(session->canvas, (wb_rectangle){left + i * LAMP_PITCH + 12, end.y - 22, 22, 22}, 11,
                    colour);
    }
    return left - 8 -
           wb_draw_text(session->canvas, left - 8, end.y, style, "%.0f BPM", 60 / beat->beat_seconds);
}

static void draw_header(const wb_live_session *session, const wb_spectrum_layout *layout) {
    wb_point place = layout->title;
    double right = wb_right_of(layout->meters);
    double title_room = draw_tempo(session, (wb_point){right, place.y}) - place.x - 32;
    const wb_text_style title = {.size = 36, .colour = wb_white(1), .bold = true, .max_width = title_room};
    wb_draw_text(session->canvas, place.x, place.y, title, "%s", session->title[0] ? session->title : "Live");

    const wb_text_style level = {.size = 22, .colour = wb_white(0.75), .align = WB_ALIGN_RIGHT};
    const wb_gain *gain = wb_listener_gain(session->listener);
    const double level_room = 340;
    place.y += 42;
    wb_draw_text(session->canvas, right, place.y, level, "%.0f dB in      %+ld dB gain",
                 wb_power_decibels(gain->power), lround(gain->decibels));
    const wb_text_style name = {
        .size = 22, .colour = wb_white(0.75), .max_width = right - level_room - place.x};
    wb_draw_text(session->canvas, place.x, place.y, name, "Listening to %s",
                 wb_capture_name(session->capture));
}

void wb_draw_live_spectrum(const wb_live_session *session, const wb_spectrum_layout *layout) {
    wb_rectangle usual_frame = wb_canvas_frame(session->canvas);
    wb_canvas_set_frame(session->canvas, layout->frame);
    draw_header(session, layout);
    wb_draw_frequency_axis(session->canvas, layout);
    draw_meters(session, layout);
    draw_hit_rows(session, layout);
    draw_marks(session, layout);
    wb_canvas_set_frame(session->canvas, usual_frame);
}
