/* Whether an audio file has a picture in its tags. It is quick to ask, and starts no program. */
#ifndef WB_HOST_AUDIO_DECODE_COVER_ART_H
#define WB_HOST_AUDIO_DECODE_COVER_ART_H

/* The demuxer with which ffmpeg can get the picture, or NULL if there is none. `descriptor` is the file at
 * `path`, open for reading. */
const char *wb_cover_art_demuxer(const char *path, int descriptor);

#endif
