#include "viewer/export/video_format.h"

#include <math.h>

#include "base/text.h"

/* So that it can play while it downloads. */
#define INDEX_FIRST "-movflags", "+faststart"
#define PRORES(profile) "-c:v", "prores_ks", "-profile:v", profile, INDEX_FIRST
/* By quality and not by rate. The usual effort is several times slower, for a slightly smaller file. */
#define VP9 "-c:v", "libvpx-vp9", "-crf", "22", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1"
#define PCM "-c:a", "pcm_s24le"
#define OPUS "-c:a", "libopus", "-b:a", "192k"

/* clang-format off */
static const wb_video_format formats[] = {
    /* As YouTube asks: the High profile, and closed groups of pictures with at most two B-frames in a row. */
    {".mp4", false, "mp4", "yuv420p",
     {"-c:v", "libx264", "-profile:v", "high", "-flags", "+cgop", "-bf", "2", "-crf", "18", "-preset", "fast",
      INDEX_FIRST},
     {"-c:a", "aac", "-b:a", "256k"}},
    {".mov", false, "mov", "yuv422p10le", {PRORES("hq")}, {PCM}},
    {".mov", true, "mov", "yuva444p10le", {PRORES("4444")}, {PCM}},
    {".webm", false, "webm", "yuv420p", {VP9}, {OPUS}},
    {".webm", true, "webm", "yuva420p", {VP9}, {OPUS}},
};
/* clang-format on */

const wb_video_format *wb_find_video_format(const char *path, bool has_alpha) {
    for (size_t i = 0; i < WB_COUNT(formats); i++)
        if (formats[i].has_alpha == has_alpha && wb_has_suffix(path, formats[i].suffix))
            return &formats[i];
    return NULL;
}

double wb_exact_frame_rate(double fps) {
    const double slowing = 1.001;  /* that colour television brought */
    const double rounding = 0.005; /* since people write two decimals */
    double slowed = round(fps) / slowing;
    return fps != round(fps) && fabs(fps - slowed) <= rounding ? slowed : fps;
}
