#include "viewer/simulation/music_rows.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "viewer/simulation/sections.h"

/* Further than any terrain is built ahead, so that live terrain is made of what has been heard. */
#define LIVE_TERRAIN_DELAY 30.0
#define FURTHEST_PLACE 1e8 /* some weeks of music */

enum { BLUR_BANDS = 4 }; /* on each side, so that relief is no finer than a mesh */

wb_music_rows wb_music_rows_create(const wb_look *look) {
    return (wb_music_rows){.look = look, .ring = WB_NEW(wb_music_row, WB_MUSIC_ROWS)};
}

void wb_music_rows_free(wb_music_rows *rows) {
    free(rows->ring);
    rows->ring = NULL;
}

void wb_music_rows_forget(wb_music_rows *rows) {
    for (size_t i = 0; i < WB_MUSIC_ROWS; i++)
        rows->ring[i].is_filled = false;
}

void wb_music_rows_move(wb_music_rows *rows, const wb_music_source *music, double clock) {
    rows->music = music;
    rows->clock = clock;
    rows->now = WB_SLOW_RATE * (rows->look ? music->travel_at(music, clock) : clock);
    if (music->is_live)
        rows->now = floor(rows->now);
}

double wb_rows_per_distance(const wb_music_source *music) {
    return WB_SLOW_RATE / music->typical_speed;
}

/* With a triangular kernel, whose weights add up to the square of its peak. */
static void blur_relief(wb_spectrum_texel texels[WB_SPECTRUM_BANDS]) {
    const int peak_weight = BLUR_BANDS + 1;
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        int sum = 0;
        for (int offset = -BLUR_BANDS; offset <= BLUR_BANDS; offset++) {
            int neighbour = WB_MIN(WB_MAX(band + offset, 0), WB_SPECTRUM_BANDS - 1);
            sum += (peak_weight - abs(offset)) * texels[neighbour].relief;
        }
        texels[band].smooth_relief = (uint8_t)(sum / (peak_weight * peak_weight));
    }
}

static void fill_row(const wb_music_rows *rows, long place, wb_music_row *row) {
    const wb_music_source *music = rows->music;
    double seconds = (double)place / WB_SLOW_RATE;
    double clock = rows->look ? music->clock_at(music, seconds) : seconds;
    if (music->is_live)
        clock = fmin(clock, rows->clock);
    wb_music_moment moment;
    music->read_moment(music, clock, &moment);

    *row = (wb_music_row){
        .place = place,
        .is_filled = true,
        .timeline = {{(float)moment.beat, (float)moment.bar, (float)moment.intensity}},
    };
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        row->spectrum[band].level = (uint8_t)wb_clamp(moment.levels[band], 0, UINT8_MAX);
        row->spectrum[band].relief = (uint8_t)(UINT8_MAX * wb_clamp(moment.relief[band], 0, 1));
    }
    if (!rows->look)
        return;
    blur_relief(row->spectrum);
    wb_section_blend blend = wb_blend_sections(rows->look, music, clock);
    wb_look_palette palette = wb_blend_palettes(rows->look, &blend);
    memcpy(row->timeline[1], palette.tint, sizeof palette.tint);
    memcpy(row->timeline[2], palette.accent, sizeof palette.accent);
}

const wb_music_row *wb_music_row_at(wb_music_rows *rows, long place) {
    assert(rows->music);
    if (rows->music->is_live)
        place = WB_MIN(place, (long)rows->now);
    wb_music_row *row = &rows->ring[wb_ring_index(place)];
    if (!row->is_filled || row->place != place)
        fill_row(rows, place, row);
    return row;
}

static double read_row(const wb_music_row *row, wb_music_channel channel, float band) {
    if (channel >= WB_MUSIC_ACCENT)
        return row->timeline[2][channel - WB_MUSIC_ACCENT];
    if (channel >= WB_MUSIC_TINT)
        return row->timeline[1][channel - WB_MUSIC_TINT];
    if (channel >= WB_MUSIC_BEAT)
        return row->timeline[0][channel - WB_MUSIC_BEAT];

    double index = wb_clamp(band * WB_SPECTRUM_BANDS - 0.5, 0, WB_SPECTRUM_BANDS - 1);
    int below = (int)index;
    wb_spectrum_texel low = row->spectrum[below];
    wb_spectrum_texel high = row->spectrum[WB_MIN(below + 1, WB_SPECTRUM_BANDS - 1)];
    if (channel == WB_MUSIC_RELIEF)
        return wb_mix(low.relief, high.relief, index - below) / UINT8_MAX;
    return wb_mix(low.smooth_relief, high.smooth_relief, index - below) / UINT8_MAX;
}

static float read_between_rows(wb_music_rows *rows, wb_music_channel channel, float band, double place) {
    place = wb_clamp(place, -FURTHEST_PLACE, FURTHEST_PLACE);
    double before = floor(place);
    double first = read_row(wb_music_row_at(rows, (long)before), channel, band);
    double second = read_row(wb_music_row_at(rows, (long)before + 1), channel, band);
    return (float)wb_mix(first, second, place - before);
}

float wb_read_music_ahead(void *context, wb_music_channel channel, float band, float distance) {
    wb_music_rows *rows = context;
    double ahead = rows->music->is_live ? -fabsf(distance) : distance;
    return read_between_rows(rows, channel, band, rows->now + ahead * wb_rows_per_distance(rows->music));
}

float wb_read_music_along(void *context, wb_music_channel channel, float band, float distance) {
    wb_music_rows *rows = context;
    double along = rows->music->is_live ? distance - LIVE_TERRAIN_DELAY : distance;
    return read_between_rows(rows, channel, band, along * wb_rows_per_distance(rows->music));
}
