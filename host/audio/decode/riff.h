/* The chunks of a WAV, which an AIFF has too: a name of four letters, a size, and a body padded to an even
 * length. */
#ifndef WB_HOST_AUDIO_DECODE_RIFF_H
#define WB_HOST_AUDIO_DECODE_RIFF_H

#include <string.h>

#include "host/audio/decode/container.h"

enum {
    WB_RIFF_FILE_HEADER_SIZE = 12, /* "RIFF", a size and "WAVE" */
    WB_RIFF_NAME_SIZE = 4,
    WB_RIFF_CHUNK_HEADER_SIZE = 8,
};

static inline bool wb_riff_chunk_is(const uint8_t *header, const char *name) {
    return memcmp(header, name, WB_RIFF_NAME_SIZE) == 0;
}

/* Walks a WAV or an AIFF to the chunk with the sound. Notes whether that is cut short or holds MP3, and mends
 * its size if that was never written. */
void wb_inspect_riff(wb_container *container);

#endif
