#include "viewer/stage/music_textures.h"

wb_music_textures wb_music_textures_create(void) {
    wb_music_textures textures = {0};
    textures.spectrum =
        wb_gl_create_texture(WB_UNIT_SPECTRUM, GL_RGBA8, WB_SPECTRUM_BANDS, WB_MUSIC_ROWS, GL_REPEAT);
    textures.timeline =
        wb_gl_create_texture(WB_UNIT_TIMELINE, GL_RGBA32F, WB_TIMELINE_TEXELS, WB_MUSIC_ROWS, GL_REPEAT);
    return textures;
}

void wb_music_textures_free(wb_music_textures *textures) {
    glDeleteTextures(1, &textures->spectrum);
    glDeleteTextures(1, &textures->timeline);
    *textures = (wb_music_textures){0};
}

static void upload_row(wb_music_rows *rows, long place) {
    const wb_music_row *row = wb_music_row_at(rows, place);
    GLint y = (GLint)wb_ring_index(place);
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_SPECTRUM);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, WB_SPECTRUM_BANDS, 1, GL_RGBA, GL_UNSIGNED_BYTE, row->spectrum);
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_TIMELINE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, WB_TIMELINE_TEXELS, 1, GL_RGBA, GL_FLOAT, row->timeline);
}

void wb_show_music_rows(wb_music_textures *textures, wb_music_rows *rows) {
    wb_gl_bind_texture(WB_UNIT_SPECTRUM, textures->spectrum);
    wb_gl_bind_texture(WB_UNIT_TIMELINE, textures->timeline);
    long past_rows = rows->music->is_live ? WB_MUSIC_ROWS - 1 : WB_PAST_MUSIC_ROWS;
    long first = lround(rows->now) - past_rows;
    for (long place = first; place < first + WB_MUSIC_ROWS; place++) {
        bool is_held = place >= textures->first_place && place < textures->first_place + WB_MUSIC_ROWS;
        if (!textures->has_rows || !is_held)
            upload_row(rows, place);
    }
    textures->has_rows = true;
    textures->first_place = first;
}
