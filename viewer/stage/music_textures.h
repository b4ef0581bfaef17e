/* The music's rows as two textures: one of its spectrum, and one of its beats and colours. They are rings, so
 * that a picture uploads only the rows that have come into range. */
#ifndef WB_VIEWER_STAGE_MUSIC_TEXTURES_H
#define WB_VIEWER_STAGE_MUSIC_TEXTURES_H

#include "viewer/draw/gl.h"
#include "viewer/simulation/music_rows.h"

enum {
    WB_PAST_MUSIC_ROWS = 400
}; /* 8 s, which covers the spectrogram's past; the rest is the music to come */

typedef struct {
    GLuint spectrum;
    GLuint timeline;
    bool has_rows;
    long first_place; /* of those that it holds */
} wb_music_textures;

wb_music_textures wb_music_textures_create(void);
/* Accepts zeroed ones. */
void wb_music_textures_free(wb_music_textures *textures);

/* Brings them up to where the rows have been moved to, and binds them to their units. */
void wb_show_music_rows(wb_music_textures *textures, wb_music_rows *rows);

#endif
