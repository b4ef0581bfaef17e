/* An MP4, written by ffmpeg from raw frames and the track's own samples. */
#ifndef WB_VIEWER_EXPORT_MOVIE_H
#define WB_VIEWER_EXPORT_MOVIE_H

#include <sys/types.h>

#include "viewer/content/stage.h"

typedef struct {
    const char *path;
    int width, height, fps;
    double start;
    long frames;
    /* Private. */
    char *partial, *sound;
    pid_t child;
    int input;
} wb_movie;

/* Always end it, even if this fails. */
bool wb_movie_begin(wb_movie *movie, const wb_song *song, wb_audio_options options, wb_error *error);
/* Rows of red, green and blue, from the top. */
bool wb_movie_add(wb_movie *movie, const uint8_t *pixels, wb_error *error);
/* Gives the file its name if `ok`, and otherwise removes it. Returns whether all went well. */
bool wb_movie_end(wb_movie *movie, bool ok, wb_error *error);

#endif
