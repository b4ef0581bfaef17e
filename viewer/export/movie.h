/* An MP4, written by ffmpeg from raw frames and the track's own samples. */
#ifndef WB_VIEWER_EXPORT_MOVIE_H
#define WB_VIEWER_EXPORT_MOVIE_H

#include <sys/types.h>

#include "viewer/content/song.h"

enum { WB_RGB_PIXEL_BYTES = 3 };

typedef struct {
    /* The caller sets these, and zeroes the rest. */
    const char *path;
    int width, height;
    int fps;
    double start;       /* seconds into the track */
    double lap_seconds; /* of a track that plays round and round, or 0 */
    long frame_count;

    char *partial_path; /* what ffmpeg writes, until it is whole */
    char *sound_path;   /* a temporary file of raw samples */
    pid_t ffmpeg;       /* 0 until it runs */
    int frame_pipe;     /* to its standard input */
} wb_movie;

/* Always end it, even if this fails. */
bool wb_movie_begin(wb_movie *movie, const wb_song *song, wb_audio_options options, wb_error *error);
/* The pixels are rows of red, green and blue, from the top. */
bool wb_movie_add_frame(wb_movie *movie, const uint8_t *pixels, wb_error *error);
/* Gives the file its name if `is_complete`, and otherwise removes it. Returns whether the file is there. */
bool wb_movie_end(wb_movie *movie, bool is_complete, wb_error *error);

#endif
