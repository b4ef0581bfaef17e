#include "viewer/hud/spectrum_view.h"

#include <stdio.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "viewer/draw/palette.h"
#include "viewer/hud/mix_panel.h"
#include "viewer/hud/spectrum_axes.h"

#define LONGEST_PEAK_SECONDS 20.0 /* a peak that began longer before the picture is not looked for */
#define SHORTEST_LIT_SECONDS 0.2  /* so that a short peak's note can be seen */
#define NOTE_LABEL_PITCH 26       /* labels that are closer would overlap */
#define MELODY_HEIGHT 9.0
#define MELODY_OUTLINE 1.5
#define NARROWEST_LABELLED_SECTION 130
#define BEAT_MARGIN_SECONDS 1e-6 /* so that a time exactly on a beat is in that beat */

enum {
    MOST_BEAT_MARKS = 600, /* bounds the work of a frame, whatever the level holds */
    MOST_NOTE_LABELS = 4,
};

/* The y of each note that has been labelled in this frame. */
typedef struct {
    double ys[MOST_NOTE_LABELS];
    size_t count;
} note_labels;

/* Green, which the spectrogram's own colours leave free. */
static wb_colour melody_colour(void) {
    return (wb_colour){0.45F, 1, 0.3F, 1};
}

static double x_of(const wb_spectrum_layout *layout, const wb_playthrough *game, double time) {
    wb_rectangle area = layout->spectrogram;
    double share = (time - game->time + WB_SPECTROGRAM_SECONDS_BEFORE) /
                   (WB_SPECTROGRAM_SECONDS_BEFORE + WB_SPECTROGRAM_SECONDS_AFTER);
    return area.x + area.width * wb_clamp(share, 0, 1);
}

static void draw_beats(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game) {
    const wb_text_style style = {.size = 18, .colour = wb_white(0.85)};
    const wb_level *level = game->content->level;
    wb_rectangle area = layout->spectrogram;
    double start = game->time - WB_SPECTROGRAM_SECONDS_BEFORE;
    double end = game->time + WB_SPECTROGRAM_SECONDS_AFTER;
    size_t first = (size_t)fmax(ceil(wb_level_beats(level, start)), 0);
    for (size_t i = first; i < first + MOST_BEAT_MARKS; i++) {
        const wb_level_beat *beat = wb_level_beat_number(level, i);
        if (!beat || beat->time >= end)
            break;
        bool is_downbeat = beat->beat == 1;
        double x = x_of(layout, game, beat->time);
        double tick_height = is_downbeat ? 26 : 7;
        wb_draw_box(canvas, (wb_rectangle){x - 0.75, area.y - tick_height, 1.5, tick_height}, 0,
                    wb_white(0.6));
        wb_draw_box(canvas, (wb_rectangle){x - 0.75, area.y, 1.5, area.height}, 0,
                    wb_white(is_downbeat ? 0.3 : 0.08));
        bool number_fits = x < area.x + area.width - 40;
        if (is_downbeat && number_fits)
            wb_draw_text(canvas, x + 6, area.y - 10, style, "%d", beat->bar);
    }
}

static void draw_sections(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game) {
    const wb_text_style style = {.size = 18, .colour = wb_white(1), .bold = true, .spacing = 0.04};
    const wb_level *level = game->content->level;
    double top = layout->spectrogram.y - 58;
    for (size_t i = 0; wb_level_section_number(level, i); i++) {
        const wb_level_section *section = wb_level_section_number(level, i);
        double left = x_of(layout, game, section->start);
        double width = x_of(layout, game, section->end) - left;
        wb_colour colour = wb_display_colour(wb_section_palette(section).tint, 0.55);
        wb_draw_box(canvas, (wb_rectangle){left, top, width - 2, 26}, 4, colour);
        if (width > NARROWEST_LABELLED_SECTION)
            wb_draw_text(canvas, left + 10, top + 20, style, "Section %s", section->label);
    }
}

static void draw_clipping(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game) {
    const wb_meters *meters = wb_song_meters_reading(game->content->song->meters);
    if (!meters)
        return;
    const wb_colour red = {1, 0.18F, 0.43F, 1};
    const wb_clipping *clipping = &meters->clipping;
    wb_rectangle area = layout->spectrogram;
    size_t first =
        WB_FIRST_FROM(clipping->items, clipping->count, end, game->time - WB_SPECTROGRAM_SECONDS_BEFORE);
    double end = game->time + WB_SPECTROGRAM_SECONDS_AFTER;
    for (size_t i = first; i < clipping->count && clipping->items[i].start < end; i++) {
        double left = x_of(layout, game, clipping->items[i].start);
        double width = x_of(layout, game, clipping->items[i].end) - left;
        wb_draw_box(canvas, (wb_rectangle){left - 2, area.y + area.height + 3, width + 4, 8}, 2, red);
    }
}

static void draw_playhead(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game) {
    wb_rectangle area = layout->spectrogram;
    wb_rectangle line = {x_of(layout, game, game->time) - 1, area.y - 4, 2, area.height + 4};
    wb_draw_box(canvas, line, 0, wb_white(0.95));
}

/* Names the nearest note at the end of the meters, if there is room. */
static void label_note(wb_canvas *canvas, const wb_spectrum_layout *layout, double hz, note_labels *labels) {
    double y = wb_spectrogram_y(layout, hz);
    if (labels->count == MOST_NOTE_LABELS)
        return;
    for (size_t i = 0; i < labels->count; i++)
        if (fabs(labels->ys[i] - y) <= NOTE_LABEL_PITCH)
            return;
    labels->ys[labels->count] = y;
    labels->count++;

    wb_draw_note_label(canvas, layout, hz);
}

/* A line for as long as it lasts, and a dot where it is struck. */
static void draw_peak(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game,
                      const wb_peak *peak, note_labels *labels) {
    double left = x_of(layout, game, peak->time);
    double right = x_of(layout, game, peak->time + peak->duration);
    double y = wb_spectrogram_y(layout, peak->frequency);
    double lit_until = peak->time + fmax(peak->duration, SHORTEST_LIT_SECONDS);
    bool is_sounding = game->time >= peak->time && game->time < lit_until;
    wb_colour colour = is_sounding ? wb_white(1) : wb_peak_colour(0.55 + 0.45 * peak->strength);

    wb_draw_box(canvas, (wb_rectangle){left, y - 1, right - left, 2}, 1, colour);
    if (!peak->drifted && peak->time > game->time - WB_SPECTROGRAM_SECONDS_BEFORE) {
        wb_draw_box(canvas, (wb_rectangle){left - 6, y - 6, 12, 12}, 6, wb_black(0.8));
        wb_draw_box(canvas, (wb_rectangle){left - 4, y - 4, 8, 8}, 4, colour);
    }
    if (is_sounding)
        label_note(canvas, layout, peak->frequency, labels);
}

static void draw_peaks(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game,
                       note_labels *labels) {
    const wb_peak_list *peaks = &game->content->music.analysis.peaks;
    double earliest = game->time - WB_SPECTROGRAM_SECONDS_BEFORE - LONGEST_PEAK_SECONDS;
    double end = game->time + WB_SPECTROGRAM_SECONDS_AFTER;
    size_t first = WB_FIRST_FROM(peaks->items, peaks->count, time, earliest);
    for (size_t i = first; i < peaks->count && peaks->items[i].time < end; i++)
        draw_peak(canvas, layout, game, &peaks->items[i], labels);
}

/* A bar for each note, as in a piano roll. No two overlap, so at most one began before the picture. */
static void draw_melody(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game,
                        note_labels *labels) {
    const wb_melody *melody = &game->content->music.analysis.melody;
    double start = game->time - WB_SPECTROGRAM_SECONDS_BEFORE;
    double end = game->time + WB_SPECTROGRAM_SECONDS_AFTER;
    size_t first = WB_FIRST_FROM(melody->items, melody->count, time, start);
    for (size_t i = first - (first > 0); i < melody->count && melody->items[i].time < end; i++) {
        const wb_melody_note *note = &melody->items[i];
        double hz = wb_hz_of_note(note->pitch);
        double left = x_of(layout, game, note->time);
        double width = x_of(layout, game, note->time + note->duration) - left;
        if (width <= MELODY_OUTLINE)
            continue;
        bool is_sounding = game->time >= note->time && game->time < note->time + note->duration;
        wb_rectangle bar = {left, wb_spectrogram_y(layout, hz) - MELODY_HEIGHT / 2, width - MELODY_OUTLINE,
                            MELODY_HEIGHT};
        wb_rectangle outline = {bar.x - MELODY_OUTLINE, bar.y - MELODY_OUTLINE,
                                bar.width + 2 * MELODY_OUTLINE, bar.height + 2 * MELODY_OUTLINE};
        wb_draw_box(canvas, outline, 4, wb_black(0.85));
        wb_draw_box(canvas, bar, 3, is_sounding ? wb_white(1) : melody_colour());
        if (is_sounding)
            label_note(canvas, layout, hz, labels);
    }
}

static void draw_legend(wb_canvas *canvas, const wb_spectrum_layout *layout) {
    wb_text_style style = {.size = 18, .colour = melody_colour(), .align = WB_ALIGN_RIGHT, .bold = true};
    wb_rectangle area = layout->spectrogram;
    double right = area.x + area.width - 14;
    right -= wb_draw_text(canvas, right, area.y + 26, style, "Melody") + 18;
    style.colour = wb_peak_colour(1);
    wb_draw_text(canvas, right, area.y + 26, style, "Peaks");
}

/* It is worked out from the frames before, with no memory of its own, so it is right after a seek too. */
static wb_meter_reading read_meter(const wb_playthrough *game, int meter, double eq_decibels) {
    const wb_features *features = &game->content->hearing->track.features;
    const wb_spectrum *spectrum = &features->spectrum;
    long now = lround(game->time * WB_SLOW_RATE);
    wb_meter_reading reading = {0};
    for (long frame = WB_MAX(now - WB_METER_MEMORY_FRAMES, 0);
         frame <= now && (size_t)frame < spectrum->count; frame++) {
        int level = wb_meter_level(&spectrum->items[frame], meter);
        double over_ceiling = (double)(level - features->ceiling) * WB_SPECTRUM_STEP_DB + eq_decibels;
        wb_raise_meter(&reading, over_ceiling, (double)(now - frame) / WB_SLOW_RATE);
    }
    return reading;
}

static void draw_meters(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game) {
    wb_meter_reading readings[WB_BAND_METERS];
    for (int meter = 0; meter < WB_BAND_METERS; meter++) {
        double eq_decibels = wb_eq_decibels(&game->content->music.analysis.eq, wb_meter_frequency(meter));
        readings[meter] = read_meter(game, meter, eq_decibels);
    }
    wb_draw_band_meters(canvas, layout, readings);
}

static void draw_header(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game,
                        bool hearing_eq) {
    wb_text_style title = {.size = 36, .colour = wb_white(1), .bold = true};
    wb_text_style clock = {.size = 24, .colour = wb_white(0.75)};
    wb_text_style eq_style = {.size = 22, .colour = wb_gold(1), .align = WB_ALIGN_RIGHT};
    const double clock_room = 480;
    const wb_level *level = game->content->level;
    const wb_level_info *info = wb_level_about(level);
    const wb_eq *eq = &game->content->music.analysis.eq;
    double right = wb_right_of(wb_within_margins(layout->frame));

    int seconds = (int)fmax(game->time, 0);
    char place[96] = "no pulse";
    if (info->has_pulse) {
        wb_position position = wb_level_position(level, game->time + BEAT_MARGIN_SECONDS);
        snprintf(place, sizeof place, "%d:%d      %g BPM in %d", position.bar, (int)position.beat,
                 wb_shown_bpm(level), info->meter);
    }
    wb_point clock_place = layout->title;
    if (layout->is_tall) {
        clock_place.y += 44;
        title.max_width = right - layout->title.x;
        eq_style.max_width = title.max_width - clock_room;
    } else {
        clock_place.x = wb_right_of(layout->spectrogram);
        if (layout->spectrogram.width < 2 * clock_room)
            clock_place.x = eq->count > 0 ? wb_right_of(layout->meters) : right;
        clock.align = WB_ALIGN_RIGHT;
        title.max_width = clock_place.x - clock_room - layout->title.x;
        eq_style.max_width = right - clock_place.x - 32;
    }
    wb_draw_text(canvas, layout->title.x, layout->title.y, title, "%s", game->content->title);
    wb_draw_text(canvas, clock_place.x, clock_place.y, clock, "%d:%02d      %s", seconds / 60, seconds % 60,
                 place);
    if (eq->count > 0)
        wb_draw_text(canvas, right, clock_place.y, eq_style, "EQ %s%s", eq->text,
                     hearing_eq ? "  (audible)" : "");
}

void wb_draw_spectrum_view(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game,
                           const wb_overlay *overlay) {
    wb_rectangle usual_frame = wb_canvas_frame(canvas);
    wb_canvas_set_frame(canvas, layout->frame);
    draw_header(canvas, layout, game, overlay->hearing_eq);
    wb_draw_frequency_axis(canvas, layout);
    draw_meters(canvas, layout, game);
    draw_beats(canvas, layout, game);
    draw_sections(canvas, layout, game);
    draw_clipping(canvas, layout, game);
    draw_playhead(canvas, layout, game);
    note_labels labels = {0};
    draw_melody(canvas, layout, game, &labels);
    draw_peaks(canvas, layout, game, &labels);
    draw_legend(canvas, layout);
    wb_draw_mix_panel(canvas, layout, game, overlay);
    wb_canvas_set_frame(canvas, usual_frame);
}
