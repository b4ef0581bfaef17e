/* A video file, written by ffmpeg from raw frames and raw sound. */
#ifndef WB_VIEWER_EXPORT_MOVIE_H
#define WB_VIEWER_EXPORT_MOVIE_H

#include <sys/types.h>

#include "viewer/export/picture.h"
#include "viewer/export/soundtrack.h"
#include "viewer/export/video_format.h"

typedef struct {
    /* The caller sets these, and zeroes the rest. */
    const char *path;
    const wb_video_format *format;
    int width, height;
    double fps;
    const char *title, *artist; /* either may be empty */

    char *partial_path; /* what ffmpeg writes, until it is whole */
    char *sound_path;   /* a temporary file of raw samples, or NULL */
    pid_t ffmpeg;       /* 0 until it runs */
    int frame_pipe;     /* to its standard input */
} wb_movie;

/* `soundtrack` is NULL for a silent video. Always end it, even if this fails. */
bool wb_movie_begin(wb_movie *movie, const wb_soundtrack *soundtrack, wb_error *error);
bool wb_movie_add_frame(wb_movie *movie, const wb_picture *picture, wb_error *error);
/* Gives the file its name if `is_complete`, and otherwise removes it. Returns whether the file is there. */
bool wb_movie_end(wb_movie *movie, bool is_complete, wb_error *error);

#endif
