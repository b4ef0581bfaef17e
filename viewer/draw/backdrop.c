/* Two textures hold the music near the present: one its levels, and one its beats and colours. They are
 * rings, so that a picture uploads only the rows that have come into range.
 *
 * The rows are evenly spaced along the scenery, one to a frame of the spectrum at the level's typical speed.
 * Where the scenery is faster the music is stretched over more of them, so each sound still reaches the ship
 * as it is heard. */
#include "viewer/draw/backdrop.h"

#include <assert.h>
#include <limits.h>

#include "analyzer/signal/rates.h"
#include "base/embed.h"
#include "base/numbers.h"
#include "viewer/content/laps.h"
#include "viewer/draw/palette.h"

WB_EMBED(tunnel_glsl, "viewer/shaders/tunnel.glsl");
WB_EMBED(field_glsl, "viewer/shaders/field.glsl");
WB_EMBED(spectrogram_glsl, "viewer/shaders/spectrogram.glsl");
WB_EMBED(streaks_glsl, "viewer/shaders/streaks.glsl");

/* The scenery shows this many of the spectrum's levels (26 dB) under a band's loud level. */
#define RELIEF_LEVELS 52.0
/* A row is placed to this many parts of a frame, so that one that is on a frame shows it exactly. */
#define FRAME_PARTS 256.0
#define NO_PLACE LONG_MIN

enum {
    PAST_ROWS = 400, /* 8 s, which covers the spectrogram's past; the other rows are the music to come */
    BLUR_BANDS = 4,  /* on each side, so that the walls' relief is no finer than their mesh */
    TIMELINE_TEXELS = 3,
    STREAKS = 140,
    /* The cells of the tunnel's mesh. At low quality its walls have no relief, so few are enough. */
    FINE_COLUMNS = 160,
    FINE_ROWS = 160,
    COARSE_COLUMNS = 40,
    COARSE_ROWS = 24,
    INDICES_PER_CELL = 6,
};

typedef struct {
    uint8_t level;          /* as the EQ has it */
    uint8_t relief;         /* the level against the band's loud level */
    uint8_t blurred_relief; /* across bands */
    uint8_t unused;
} spectrum_texel;

struct wb_backdrop {
    GLuint tunnel_program;
    GLuint field_program;
    GLuint spectrogram_program;
    GLuint streaks_program;
    wb_gl_batch mesh; /* indices alone: the shaders work out each vertex */
    int mesh_columns, mesh_rows;
    const wb_pace *pace;            /* by which the rows are laid out */
    long row_places[WB_MUSIC_ROWS]; /* what each row holds, in rows from the track's start; or NO_PLACE */
    bool has_eq_gains;
    float eq_gains[WB_SPECTRUM_BANDS]; /* in levels */
};

static void build_mesh(wb_backdrop *backdrop) {
    GLuint stride = (GLuint)backdrop->mesh_columns + 1;
    const GLuint cell_corners[INDICES_PER_CELL] = {0, 1, stride, 1, stride + 1, stride};
    WB_LIST(GLuint) indices = {0};
    for (GLuint row = 0; row < (GLuint)backdrop->mesh_rows; row++)
        for (GLuint column = 0; column < (GLuint)backdrop->mesh_columns; column++)
            for (size_t i = 0; i < INDICES_PER_CELL; i++)
                WB_PUSH(&indices, row * stride + column + cell_corners[i]);

    backdrop->mesh = wb_gl_create_batch(0, 0);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices.count * sizeof(GLuint)), indices.items,
                 GL_STATIC_DRAW);
    WB_CLEAR(&indices);
}

static bool create_programs(wb_backdrop *backdrop, bool low_quality, wb_error *error) {
    backdrop->tunnel_program = wb_gl_create_program(tunnel_glsl, low_quality ? "SMOOTH" : "RELIEF", error);
    if (!backdrop->tunnel_program)
        return false;
    backdrop->field_program = wb_gl_create_program(field_glsl, "FIELD", error);
    if (!backdrop->field_program)
        return false;
    backdrop->spectrogram_program = wb_gl_create_program(spectrogram_glsl, "SPECTROGRAM", error);
    if (!backdrop->spectrogram_program)
        return false;
    backdrop->streaks_program = wb_gl_create_program(streaks_glsl, "STREAKS", error);
    return backdrop->streaks_program != 0;
}

wb_backdrop *wb_backdrop_create(bool low_quality, wb_error *error) {
    wb_backdrop *backdrop = WB_NEW(wb_backdrop, 1);
    backdrop->mesh_columns = low_quality ? COARSE_COLUMNS : FINE_COLUMNS;
    backdrop->mesh_rows = low_quality ? COARSE_ROWS : FINE_ROWS;
    /* Each stays bound to its unit for good. */
    wb_gl_create_texture(WB_UNIT_SPECTRUM, GL_RGBA8, WB_SPECTRUM_BANDS, WB_MUSIC_ROWS, GL_REPEAT);
    wb_gl_create_texture(WB_UNIT_TIMELINE, GL_RGBA32F, TIMELINE_TEXELS, WB_MUSIC_ROWS, GL_REPEAT);
    build_mesh(backdrop);
    wb_backdrop_invalidate(backdrop);
    if (!create_programs(backdrop, low_quality, error)) {
        wb_backdrop_destroy(backdrop);
        return NULL;
    }
    return backdrop;
}

void wb_backdrop_destroy(wb_backdrop *backdrop) {
    free(backdrop);
}

void wb_backdrop_invalidate(wb_backdrop *backdrop) {
    backdrop->has_eq_gains = false;
    for (int row = 0; row < WB_MUSIC_ROWS; row++)
        backdrop->row_places[row] = NO_PLACE;
}

/* With a triangular kernel, whose weights add up to the square of its peak. */
static void blur_relief(spectrum_texel texels[WB_SPECTRUM_BANDS]) {
    const int peak_weight = BLUR_BANDS + 1;
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        int sum = 0;
        for (int offset = -BLUR_BANDS; offset <= BLUR_BANDS; offset++) {
            int neighbour = WB_MIN(WB_MAX(band + offset, 0), WB_SPECTRUM_BANDS - 1);
            sum += (peak_weight - abs(offset)) * texels[neighbour].relief;
        }
        texels[band].blurred_relief = (uint8_t)(sum / (peak_weight * peak_weight));
    }
}

static void upload_spectrum_row(const wb_backdrop *backdrop, const wb_content *content, double clock,
                                int row) {
    const wb_song *song = content->song;
    const wb_spectrum *spectrum = wb_song_spectrum(song);
    double frame = wb_round(wb_time_in_lap(content->level, clock) * WB_SLOW_RATE, FRAME_PARTS);
    spectrum_texel texels[WB_SPECTRUM_BANDS] = {0};
    bool is_in_track = frame >= 0 && frame < (double)spectrum->count;
    if (is_in_track) {
        size_t before = (size_t)frame;
        size_t after = WB_MIN(before + 1, spectrum->count - 1);
        for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
            double level = wb_mix(spectrum->items[before].levels[band], spectrum->items[after].levels[band],
                                  frame - (double)before);
            double relief = wb_clamp(1 + (level - song->loud_levels[band]) / RELIEF_LEVELS, 0, 1);
            texels[band].level = (uint8_t)wb_clamp(level + backdrop->eq_gains[band], 0, UINT8_MAX);
            texels[band].relief = (uint8_t)(UINT8_MAX * relief);
        }
        blur_relief(texels);
    }
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_SPECTRUM);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, row, WB_SPECTRUM_BANDS, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static double beats_at_bar(const wb_level *level, int bar) {
    return wb_level_beats(level, wb_level_seconds(level, (wb_position){.bar = bar, .beat = 1}));
}

static double bars_at(const wb_level *level, double time) {
    wb_position position = wb_level_position(level, time);
    double bar_beats = beats_at_bar(level, position.bar + 1) - beats_at_bar(level, position.bar);
    return position.bar + (position.beat - 1) / fmax(bar_beats, 1);
}

/* Beats and bars are counts that never jump, so that filtering between rows is exact. A lap adds a whole
 * number to each, so that every lap has its lines on the music. */
static double count_at(const wb_level *level, double clock, double (*count)(const wb_level *, double)) {
    double whole_lap = round(count(level, wb_level_about(level)->duration) - count(level, 0));
    return wb_lap_number(level, clock) * whole_lap + count(level, wb_time_in_lap(level, clock));
}

static void upload_timeline_row(const wb_level *level, double clock, int row) {
    double time = wb_time_in_lap(level, clock);
    double beats = count_at(level, clock, wb_level_beats);
    double bars = count_at(level, clock, bars_at);
    double intensity = wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time);
    wb_palette palette = wb_palette_at(level, time);
    const wb_colour texels[TIMELINE_TEXELS] = {
        {(float)beats, (float)bars, (float)intensity, 0},
        palette.tint,
        palette.accent,
    };
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_TIMELINE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, row, TIMELINE_TEXELS, 1, GL_RGBA, GL_FLOAT, texels);
}

void wb_backdrop_scroll(wb_backdrop *backdrop, const wb_playthrough *game, wb_view view) {
    const wb_content *content = game->content;
    const wb_pace *pace = wb_pace_of_view(content, view);
    if (pace != backdrop->pace)
        wb_backdrop_invalidate(backdrop);
    backdrop->pace = pace;

    if (!backdrop->has_eq_gains) {
        for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
            double decibels = wb_eq_decibels(&content->music.analysis.eq, wb_band_frequency(band));
            backdrop->eq_gains[band] = (float)decibels / WB_SPECTRUM_STEP_DB;
        }
        backdrop->has_eq_gains = true;
    }

    double travel = wb_pace_travel(pace, wb_playthrough_clock(game));
    long first_place = lround(travel * WB_SLOW_RATE) - PAST_ROWS;
    for (long place = first_place; place < first_place + WB_MUSIC_ROWS; place++) {
        int row = (int)((unsigned long)place % WB_MUSIC_ROWS);
        if (backdrop->row_places[row] == place)
            continue;
        backdrop->row_places[row] = place;
        double clock = wb_pace_clock(pace, (double)place / WB_SLOW_RATE);
        upload_spectrum_row(backdrop, content, clock, row);
        upload_timeline_row(content->level, clock, row);
    }
}

static void draw_tunnel(const wb_backdrop *backdrop) {
    GLuint program = backdrop->tunnel_program;
    glUseProgram(program);
    glUniform2i(glGetUniformLocation(program, "cells"), backdrop->mesh_columns, backdrop->mesh_rows);
    wb_gl_draw_indexed(backdrop->mesh, INDICES_PER_CELL * backdrop->mesh_columns * backdrop->mesh_rows);

    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glUseProgram(backdrop->streaks_program);
    wb_gl_draw_quads(backdrop->mesh, NULL, STREAKS);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

void wb_backdrop_draw_scenery(const wb_backdrop *backdrop, wb_view view) {
    assert(view == WB_VIEW_TUNNEL || view == WB_VIEW_FIELD);
    if (view == WB_VIEW_TUNNEL) {
        draw_tunnel(backdrop);
    } else {
        glUseProgram(backdrop->field_program);
        wb_gl_draw_quads(backdrop->mesh, NULL, 1);
    }
}

void wb_backdrop_draw_spectrogram(const wb_backdrop *backdrop, double before, double after) {
    double rows_before = before * WB_SLOW_RATE;
    double rows_after = after * WB_SLOW_RATE;
    assert(rows_before <= PAST_ROWS && rows_after <= WB_MUSIC_ROWS - PAST_ROWS);
    GLuint program = backdrop->spectrogram_program;
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "span"), (float)-rows_before, (float)rows_after);
    wb_gl_draw_quads(backdrop->mesh, NULL, 1);
}
