/* Recognises MP3 and the other layers of MPEG audio, which have no signature, by their frames. */
#ifndef WB_HOST_AUDIO_DECODE_MPEG_FRAMES_H
#define WB_HOST_AUDIO_DECODE_MPEG_FRAMES_H

#include "host/audio/decode/file_slice.h"

/* Whether a run of frames starts near the slice's start. libmpg123 makes noise out of any bytes, so it gets
 * only what passes this. */
bool wb_holds_mpeg_frames(const wb_file_slice *slice);

#endif
