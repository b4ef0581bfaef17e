#include "viewer/draw/backdrop.h"

#include <limits.h>

#include "analyzer/signal/rates.h"
#include "base/embed.h"
#include "base/numbers.h"

WB_EMBED(tunnel_glsl, "viewer/shaders/tunnel.glsl");
WB_EMBED(field_glsl, "viewer/shaders/field.glsl");
WB_EMBED(spectrogram_glsl, "viewer/shaders/spectrogram.glsl");
WB_EMBED(streaks_glsl, "viewer/shaders/streaks.glsl");

#define RELIEF_RANGE 52.0 /* of the spectrum's half-decibel steps, under a band's top */

enum { ROWS_BEHIND = 400, STREAKS = 140 };

struct wb_backdrop {
    GLuint tunnel, field, spectrogram, streaks, spectrum, timeline;
    wb_instanced grid;
    int columns, rows;
    long loaded[WB_MUSIC_ROWS];
    float gains[WB_SPECTRUM_BANDS]; /* of the EQ, in steps */
};

static void build_grid(wb_backdrop *self) {
    WB_LIST(GLuint) indices = {0};
    GLuint buffer, width = (GLuint)self->columns + 1;
    for (GLuint row = 0; row < (GLuint)self->rows; row++)
        for (GLuint corner = row * width; corner < (row + 1) * width - 1; corner++)
            for (size_t i = 0; i < 6; i++)
                WB_PUSH(&indices, corner + (GLuint[]){0, 1, width, 1, width + 1, width}[i]);
    self->grid = wb_gl_instanced(0, 0);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices.count * sizeof(GLuint)), indices.items,
                 GL_STATIC_DRAW);
    free(indices.items);
}

wb_backdrop *wb_backdrop_create(bool low_quality, wb_error *error) {
    wb_backdrop *self = WB_NEW(wb_backdrop, 1);
    self->columns = low_quality ? 40 : 160, self->rows = low_quality ? 24 : 160;
    self->spectrum = wb_gl_texture(WB_UNIT_SPECTRUM, GL_RGBA8, WB_SPECTRUM_BANDS, WB_MUSIC_ROWS, GL_REPEAT);
    self->timeline = wb_gl_texture(WB_UNIT_TIMELINE, GL_RGBA32F, 3, WB_MUSIC_ROWS, GL_REPEAT);
    build_grid(self);
    wb_backdrop_forget(self);
    if ((self->tunnel = wb_gl_program(tunnel_glsl, low_quality ? "SMOOTH" : "RELIEF", error)) &&
        (self->field = wb_gl_program(field_glsl, "FIELD", error)) &&
        (self->spectrogram = wb_gl_program(spectrogram_glsl, "SPECTROGRAM", error)) &&
        (self->streaks = wb_gl_program(streaks_glsl, "STREAKS", error)))
        return self;
    wb_backdrop_destroy(self);
    return NULL;
}

void wb_backdrop_destroy(wb_backdrop *backdrop) {
    free(backdrop);
}

void wb_backdrop_forget(wb_backdrop *backdrop) {
    for (int row = 0; row < WB_MUSIC_ROWS; row++)
        backdrop->loaded[row] = LONG_MIN;
}

/* Red is the level as the EQ has it, green the level against the band's own top, and blue that blurred. */
static void load_spectrum(const wb_backdrop *self, const wb_song *song, long frame, int row) {
    const wb_spectrum *spectrum = &song->heard.features.spectrum;
    uint8_t texels[WB_SPECTRUM_BANDS][4] = {0};
    for (int band = 0; frame >= 0 && (size_t)frame < spectrum->count && band < WB_SPECTRUM_BANDS; band++) {
        double level = spectrum->items[frame].levels[band];
        texels[band][0] = (uint8_t)wb_clamp(level + self->gains[band], 0, 255);
        texels[band][1] = (uint8_t)(255 * wb_clamp(1 + (level - song->tops[band]) / RELIEF_RANGE, 0, 1));
    }
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        int sum = 0;
        for (int near = band - 4; near <= band + 4; near++)
            sum += (5 - abs(near - band)) * texels[WB_MIN(WB_MAX(near, 0), WB_SPECTRUM_BANDS - 1)][1];
        texels[band][2] = (uint8_t)(sum / 25);
    }
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_SPECTRUM);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, row, WB_SPECTRUM_BANDS, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

/* Beats and bars are counts that never jump, so that filtering between rows is exact. */
static void load_timeline(const wb_level *level, long frame, int row) {
    double time = (double)frame / WB_SLOW_RATE;
    wb_position position = wb_level_position(level, time);
    double length = wb_level_beats(level, wb_level_seconds(level, (wb_position){position.bar + 1, 1})) -
                    wb_level_beats(level, wb_level_seconds(level, (wb_position){position.bar, 1}));
    const wb_colour texels[] = {{(float)wb_level_beats(level, time),
                                 (float)(position.bar + (position.beat - 1) / fmax(length, 1)),
                                 (float)wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time), 0},
                                wb_colour_at(level, time, false),
                                wb_colour_at(level, time, true)};
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_TIMELINE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, row, 3, 1, GL_RGBA, GL_FLOAT, texels);
}

void wb_backdrop_scroll(wb_backdrop *backdrop, const wb_game *game) {
    for (int band = 0; backdrop->loaded[0] == LONG_MIN && band < WB_SPECTRUM_BANDS; band++)
        backdrop->gains[band] =
            (float)wb_eq_decibels(&game->stage->music.analysis.eq, wb_band_frequency(band)) /
            WB_SPECTRUM_STEP_DB;
    long first = lround(game->time * WB_SLOW_RATE) - ROWS_BEHIND;
    for (long frame = first; frame < first + WB_MUSIC_ROWS; frame++) {
        int row = (int)((unsigned long)frame % WB_MUSIC_ROWS);
        if (backdrop->loaded[row] == frame)
            continue;
        backdrop->loaded[row] = frame;
        load_spectrum(backdrop, game->stage->song, frame, row);
        load_timeline(game->stage->level, frame, row);
    }
}

void wb_backdrop_draw_scenery(const wb_backdrop *backdrop, wb_view view) {
    GLuint program = view == WB_VIEW_TUNNEL ? backdrop->tunnel : backdrop->field;
    glUseProgram(program);
    if (view == WB_VIEW_FIELD) {
        wb_gl_draw(backdrop->grid, GL_TRIANGLE_STRIP, 0, 4, NULL, 1, 0);
        return;
    }
    glUniform2i(glGetUniformLocation(program, "cells"), backdrop->columns, backdrop->rows);
    glBindVertexArray(backdrop->grid.array);
    glDrawElements(GL_TRIANGLES, 6 * backdrop->columns * backdrop->rows, GL_UNSIGNED_INT, NULL);
    wb_gl_count_draw();
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glUseProgram(backdrop->streaks);
    wb_gl_draw(backdrop->grid, GL_TRIANGLE_STRIP, 0, 4, NULL, STREAKS, 0);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

void wb_backdrop_draw_spectrogram(const wb_backdrop *backdrop, double before, double after) {
    glUseProgram(backdrop->spectrogram);
    glUniform2f(glGetUniformLocation(backdrop->spectrogram, "span"), (float)(-before * WB_SLOW_RATE),
                (float)(after * WB_SLOW_RATE));
    wb_gl_draw(backdrop->grid, GL_TRIANGLE_STRIP, 0, 4, NULL, 1, 0);
}
