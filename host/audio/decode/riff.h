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

typedef struct {
    uint8_t name[WB_RIFF_NAME_SIZE];
    int64_t offset;     /* of its header */
    int64_t size;       /* as the header gives it */
    wb_file_slice body; /* as much of that as the file holds */
} wb_riff_chunk;

typedef struct {
    const wb_file_slice *slice;
    int64_t offset; /* of the next chunk */
    bool big_endian;
    int64_t long_data_size; /* its low 32 bits, from an RF64; else 0 */
    int chunks_read;
} wb_riff_walk;

/* Starts before the first chunk of a WAV or an AIFF. */
wb_riff_walk wb_riff_start_walk(const wb_file_slice *slice);
/* False after the last. */
bool wb_riff_next_chunk(wb_riff_walk *walk, wb_riff_chunk *chunk);

/* Walks a WAV or an AIFF to the chunk with the sound. Notes whether that is cut short or holds MP3, and mends
 * its size if that was never written. */
void wb_inspect_riff(wb_container *container);

#endif
