/* The kinds of video that can be written, as ffmpeg's options. */
#ifndef WB_VIEWER_EXPORT_VIDEO_FORMAT_H
#define WB_VIEWER_EXPORT_VIDEO_FORMAT_H

#include <stdbool.h>

enum { WB_MOST_ENCODER_OPTIONS = 16 };

/* Each list ends with NULL. */
typedef struct {
    const char *suffix;
    bool has_alpha;
    const char *muxer;
    const char *pixel_format;
    const char *picture_options[WB_MOST_ENCODER_OPTIONS + 1];
    const char *sound_options[WB_MOST_ENCODER_OPTIONS + 1];
} wb_video_format;

/* By the file's suffix. NULL if there is none. */
const wb_video_format *wb_find_video_format(const char *path, bool has_alpha);

/* 23.976, 29.97 and the like are short for a whole rate divided by 1.001. Any other rate is itself. */
double wb_exact_frame_rate(double fps);

#endif
