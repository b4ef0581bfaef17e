#include "viewer/stage/spectrogram.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "base/embed.h"
#include "viewer/stage/frame.h"
#include "viewer/stage/music_textures.h"

WB_EMBED(spectrogram_glsl, "viewer/shaders/spectrogram.glsl");

struct wb_scrolling_spectrogram {
    GLuint program;
    wb_gl_batch quad;
    wb_music_rows rows;
    wb_music_textures textures;
};

wb_scrolling_spectrogram *wb_scrolling_spectrogram_create(wb_error *error) {
    GLuint program = wb_gl_create_program(spectrogram_glsl, "SPECTROGRAM", error);
    if (!program)
        return NULL;
    wb_scrolling_spectrogram *spectrogram = WB_NEW(wb_scrolling_spectrogram, 1);
    spectrogram->program = program;
    spectrogram->quad = wb_gl_create_batch(0, 0);
    spectrogram->rows = wb_music_rows_create(NULL);
    spectrogram->textures = wb_music_textures_create();
    return spectrogram;
}

void wb_scrolling_spectrogram_destroy(wb_scrolling_spectrogram *spectrogram) {
    if (!spectrogram)
        return;
    glDeleteProgram(spectrogram->program);
    wb_gl_free_batch(&spectrogram->quad);
    wb_music_rows_free(&spectrogram->rows);
    wb_music_textures_free(&spectrogram->textures);
    free(spectrogram);
}

void wb_scrolling_spectrogram_forget(wb_scrolling_spectrogram *spectrogram) {
    wb_music_rows_forget(&spectrogram->rows);
    spectrogram->textures.has_rows = false;
}

void wb_scrolling_spectrogram_draw(wb_scrolling_spectrogram *spectrogram, const wb_shot *shot, double before,
                                   double after) {
    double rows_before = before * WB_SLOW_RATE;
    double rows_after = after * WB_SLOW_RATE;
    assert(shot->music->is_live || rows_before <= WB_PAST_MUSIC_ROWS);
    assert(rows_before + rows_after <= WB_MUSIC_ROWS - WB_PAST_MUSIC_ROWS);
    wb_music_rows_move(&spectrogram->rows, shot->music, shot->clock);
    wb_show_music_rows(&spectrogram->textures, &spectrogram->rows);
    wb_frame_uniforms uniforms = wb_flat_frame_uniforms(shot, &spectrogram->rows);
    wb_upload_frame_uniforms(&uniforms);

    glUseProgram(spectrogram->program);
    glUniform2f(glGetUniformLocation(spectrogram->program, "span"), (float)-rows_before, (float)rows_after);
    wb_gl_draw_quads(spectrogram->quad, NULL, 1);
}
