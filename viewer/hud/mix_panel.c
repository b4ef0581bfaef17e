#include "viewer/hud/mix_panel.h"

#include <stdio.h>

#include "base/numbers.h"

#define EXCESS_UNITS_PER_DB 5
#define LONGEST_EXCESS_BAR 60

#define TILE_PITCH 190.0
#define FINDING_PITCH 27.0

static wb_colour warning_colour(double opacity) {
    return (wb_colour){1, 0.5F, 0.3F, (float)opacity};
}

static wb_text_style heading_style(double max_width) {
    return (wb_text_style){
        .size = 18, .colour = wb_white(0.6), .bold = true, .spacing = 0.08, .max_width = max_width};
}

static double bar_length(double decibels) {
    return wb_clamp(decibels * EXCESS_UNITS_PER_DB, -LONGEST_EXCESS_BAR, LONGEST_EXCESS_BAR);
}

static wb_colour verdict_colour(const wb_mix_band *band, double opacity) {
    return band->crowds ? warning_colour(1) : wb_white(opacity);
}

/* Bars that run left or right from a tick at no excess: the whole track's, and under it the section's. */
static void draw_excess(wb_canvas *canvas, double x, double y, const wb_mix_band *whole,
                        const wb_mix_band *in_section) {
    const wb_text_style style = {.size = 17, .colour = verdict_colour(whole, 0.8), .align = WB_ALIGN_RIGHT};
    const double zero_x = x + 76;
    double length = bar_length(whole->excess);
    wb_draw_box(canvas, (wb_rectangle){zero_x - 0.75, y - 2, 1.5, 22}, 0, wb_white(0.4));
    wb_draw_box(canvas, (wb_rectangle){zero_x + fmin(length, 0), y + 1, fabs(length), 9}, 2,
                verdict_colour(whole, 0.7));
    wb_draw_text(canvas, x + 208, y + 15, style, "%+.1f dB", whole->excess);
    if (!in_section)
        return;
    length = bar_length(in_section->excess);
    wb_draw_box(canvas, (wb_rectangle){zero_x + fmin(length, 0), y + 13, fabs(length), 4}, 1,
                verdict_colour(in_section, 0.4));
}

static const wb_section *section_at(const wb_analysis *analysis, double time) {
    const wb_section_list *sections = &analysis->sections;
    size_t next = WB_FIRST_FROM(sections->items, sections->count, start, time + WB_BOUNDARY_MARGIN_SECONDS);
    const wb_section *section = next > 0 ? &sections->items[next - 1] : NULL;
    return section && section->has_balance ? section : NULL;
}

/* Beside the band's frequencies; or in a tall frame, in rows from the lowest band. */
static wb_rectangle card_of(const wb_spectrum_layout *layout, int band) {
    const double gap = 4;
    wb_rectangle area = layout->balance;
    if (layout->is_tall) {
        double pitch = (area.width + gap) / WB_BALANCE_COLUMNS;
        int row = band / WB_BALANCE_COLUMNS;
        int column = band % WB_BALANCE_COLUMNS;
        return (wb_rectangle){area.x + column * pitch, area.y + row * WB_BALANCE_ROW_HEIGHT, pitch - gap,
                              WB_BALANCE_ROW_HEIGHT - gap};
    }
    double top = wb_spectrogram_y(layout, wb_mix_band_edges[band + 1]);
    double bottom = wb_spectrogram_y(layout, wb_mix_band_edges[band]);
    return (wb_rectangle){area.x, top + gap / 2, area.width, bottom - top - gap};
}

/* `in_section` and `image` may be NULL. */
static void draw_band(wb_canvas *canvas, wb_rectangle card, int index, const wb_mix_band *band,
                      const wb_mix_band *in_section, const wb_stereo_image *image) {
    const wb_text_style name_style = {.size = 20, .colour = wb_white(0.95), .bold = true, .spacing = 0.02};
    const wb_text_style warning_style = {.size = 17, .colour = warning_colour(1)};
    wb_text_style figure_style = {.size = 16, .colour = wb_peak_colour(0.9), .align = WB_ALIGN_RIGHT};
    double y = card.y + card.height / 2;
    double figures_x = wb_right_of(card) - 10;
    wb_draw_box(canvas, card, 8, band->crowds ? warning_colour(0.14) : wb_white(0.05));
    double name_width = wb_draw_text(canvas, card.x + 16, y - 8, name_style, "%s", wb_mix_band_names[index]);
    if (band->crowds || (in_section && in_section->crowds))
        wb_draw_text(canvas, card.x + 26 + name_width, y - 8, warning_style,
                     band->crowds ? "crowds" : "crowds here");
    draw_excess(canvas, card.x, y + 4, band, in_section);
    wb_draw_text(canvas, figures_x, y - 8, figure_style, "%.0f%% peaks", 100 * band->peaks);
    if (!image || !image->has_sound)
        return;
    figure_style.colour = wb_white(0.65);
    wb_draw_text(canvas, figures_x, y + 10, figure_style, "%+.2f corr.", image->correlation);
    wb_draw_text(canvas, figures_x, y + 28, figure_style, "%.0f%% wide", 100 * image->width);
}

static void draw_balance(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_analysis *analysis,
                         const wb_meters *meters, double time) {
    wb_rectangle area = layout->balance;
    wb_text_style heading = heading_style(area.width);
    if (analysis->yardstick.kind == WB_AGAINST_REFERENCE)
        wb_draw_text(canvas, area.x, area.y - 18, heading, "BALANCE AGAINST %s",
                     analysis->yardstick.reference.title);
    else
        wb_draw_text(canvas, area.x, area.y - 18, heading, "BALANCE");
    const wb_section *section = section_at(analysis, time);
    for (int band = 0; band < WB_MIX_BANDS; band++)
        draw_band(canvas, card_of(layout, band), band, &analysis->balance[band],
                  section ? &section->balance[band] : NULL, meters ? &meters->stereo.bands[band] : NULL);
}

static wb_point tile_place(const wb_spectrum_layout *layout, int index) {
    return (wb_point){layout->tiles.x + index * TILE_PITCH, layout->tiles.y};
}

static void draw_tile(wb_canvas *canvas, wb_point place, const char *heading, const char *text) {
    const wb_text_style style = {.size = 30, .colour = wb_white(1), .bold = true};
    wb_draw_text(canvas, place.x, place.y, heading_style(0), "%s", heading);
    wb_draw_text(canvas, place.x, place.y + 40, style, "%s", text);
}

/* A level that silence leaves without a value shows as a dash. */
static void draw_level_tile(wb_canvas *canvas, wb_point place, const char *heading, double level,
                            const char *unit) {
    char text[32] = "–";
    if (isfinite(level))
        snprintf(text, sizeof text, "%.1f %s", level, unit);
    draw_tile(canvas, place, heading, text);
}

static void draw_key_tile(wb_canvas *canvas, wb_point place, const wb_musical_key *key) {
    char heading[32] = "KEY";
    if (key->is_found)
        snprintf(heading, sizeof heading, "KEY, %.0f%% SURE", 100 * key->confidence);
    draw_tile(canvas, place, heading, key->is_found ? wb_key_name(key) : "–");
}

static void draw_streaming(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_loudness *loudness) {
    const wb_text_style style = {.size = 20, .colour = wb_white(0.75)};
    wb_buffer text = {0};
    for (size_t i = 0; i < WB_STREAMING_SERVICES; i++) {
        const wb_streaming_service *service = &wb_streaming_services[i];
        double down = wb_turn_down(loudness, service);
        if (down > 0)
            wb_append_format(&text, "%s %.1f dB on %s", text.count ? "," : "Turned down by", down,
                             service->name);
    }
    wb_draw_text(canvas, layout->tiles.x, layout->tiles.y + 84, style, "%s.",
                 text.count ? text.items : "It is not loud enough for a streaming service to turn it down");
    WB_CLEAR(&text);
}

static void draw_meters(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_meters *meters,
                        double time) {
    const wb_loudness *loudness = &meters->loudness;
    double now = wb_sample_at(loudness->short_term.items, loudness->short_term.count,
                              floor(time * WB_SHORT_TERM_RATE));
    draw_level_tile(canvas, tile_place(layout, 0), "LAST 3 S", now > WB_SILENT_LUFS ? now : -INFINITY,
                    "LUFS");
    draw_level_tile(canvas, tile_place(layout, 1), "WHOLE TRACK", loudness->integrated, "LUFS");
    draw_level_tile(canvas, tile_place(layout, 2), "RANGE", loudness->range, "LU");
    draw_level_tile(canvas, tile_place(layout, 3), "TRUE PEAK", loudness->true_peak, "dBTP");
    draw_key_tile(canvas, tile_place(layout, 4), &meters->key);
    if (isfinite(loudness->integrated))
        draw_streaming(canvas, layout, loudness);
}

size_t wb_list_shown_findings(const wb_content *content, wb_mix_finding shown[WB_SHOWN_FINDINGS]) {
    const wb_meters *meters = wb_song_meters_reading(content->song->meters);
    wb_mix_findings all = {0};
    if (meters)
        wb_find_meter_faults(meters, &all);
    wb_find_balance_faults(&content->music.analysis, &all);
    size_t count = all.count;
    for (size_t i = 0; i < WB_MIN(count, (size_t)WB_SHOWN_FINDINGS); i++)
        shown[i] = all.items[i];
    WB_CLEAR(&all);
    return count;
}

wb_rectangle wb_finding_area(const wb_spectrum_layout *layout, size_t index) {
    wb_rectangle area = layout->findings;
    return (wb_rectangle){area.x, area.y + 8 + (double)index * FINDING_PITCH, area.width, FINDING_PITCH - 2};
}

static void draw_findings(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_content *content,
                          bool is_interactive) {
    wb_rectangle area = layout->findings;
    const wb_text_style time_style = {.size = 18, .colour = warning_colour(1), .bold = true};
    const wb_text_style style = {.size = 18, .colour = wb_white(0.9), .max_width = area.width - 84};
    wb_mix_finding findings[WB_SHOWN_FINDINGS];
    size_t count = wb_list_shown_findings(content, findings);
    char heading[48] = "FINDINGS";
    if (count > WB_SHOWN_FINDINGS)
        snprintf(heading, sizeof heading, "%d OF %zu FINDINGS", WB_SHOWN_FINDINGS, count);
    wb_draw_text(canvas, area.x, area.y, heading_style(0), "%s%s", heading,
                 count && is_interactive ? ": CLICK ONE TO HEAR IT" : "");
    if (count == 0 && wb_song_meters_reading(content->song->meters))
        wb_draw_text(canvas, area.x, area.y + 30, style, "No fault was found%s.",
                     content->music.analysis.eq.count ? ", with the EQ" : "");
    for (size_t i = 0; i < WB_MIN(count, (size_t)WB_SHOWN_FINDINGS); i++) {
        wb_rectangle box = wb_finding_area(layout, i);
        int seconds = (int)findings[i].time;
        wb_draw_box(canvas, box, 5, wb_white(0.07));
        wb_draw_text(canvas, box.x + 10, box.y + 19, time_style, "%d:%02d", seconds / 60, seconds % 60);
        wb_draw_text(canvas, box.x + 76, box.y + 19, style, "%s", findings[i].message);
    }
}

void wb_draw_mix_panel(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game,
                       const wb_overlay *overlay) {
    const wb_text_style style = {.size = 20, .colour = wb_white(0.75), .max_width = 900};
    const wb_content *content = game->content;
    const wb_meters *meters = wb_song_meters_reading(content->song->meters);
    const char *problem = wb_song_meters_problem(content->song->meters);
    draw_balance(canvas, layout, &content->music.analysis, meters, fmax(game->time, 0));
    if (meters)
        draw_meters(canvas, layout, meters, game->time);
    else
        wb_draw_text(canvas, layout->tiles.x, layout->tiles.y + 30, style, "%s",
                     problem ? problem : "Measuring loudness, stereo and key…");
    draw_findings(canvas, layout, content, overlay->interactive);
}
