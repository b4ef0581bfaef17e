/* Shadertoy's audio texture, as a function of the clock. No OpenGL. */
#ifndef WB_VIEWER_STAGE_PLAIN_SHADER_AUDIO_H
#define WB_VIEWER_STAGE_PLAIN_SHADER_AUDIO_H

#include "viewer/music/source.h"

enum {
    WB_SHADER_AUDIO_WIDTH = 512,
    WB_SHADER_FRAME_RATE = 60, /* of the browser that a shader takes itself to be in */
};

/* The texture's two rows, from the bottom. */
typedef struct {
    uint8_t spectrum[WB_SHADER_AUDIO_WIDTH];
    uint8_t waveform[WB_SHADER_AUDIO_WIDTH];
} wb_shader_audio_rows;

typedef struct wb_shader_audio wb_shader_audio;

wb_shader_audio *wb_shader_audio_create(void);
/* Accepts NULL. */
void wb_shader_audio_destroy(wb_shader_audio *audio);

/* The number of that browser's frame at a clock. */
int64_t wb_shader_frame_at(double clock);

/* The rows are the same whatever was asked for before. */
void wb_shader_audio_read(wb_shader_audio *audio, const wb_music_source *music, double clock,
                          wb_shader_audio_rows *rows);

#endif
