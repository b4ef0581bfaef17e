#include "host/audio/decode/riff.h"

#include "base/numbers.h"

/* Programs that write to a pipe cannot know the size, and put this or more. So does RF64. */
#define UNKNOWN_SIZE 0x7fff0000

enum {
    MOST_CHUNKS = 1000, /* before the sound; it bounds the work on a damaged file */
    PEEKED_BODY_SIZE = 16,
    DS64_DATA_SIZE_OFFSET = 8, /* in the body of RF64's chunk of long sizes */
    CODEC_MPEG = 0x50,
    CODEC_MP3 = 0x55,
};

/* The chunk with the sound, and what the chunks before it said. */
typedef struct {
    int64_t offset;
    int64_t size;
    int64_t long_size; /* its low 32 bits, from an RF64; else 0 */
    unsigned codec;
} sound_chunk;

static bool find_sound_chunk(const wb_file_slice *slice, bool big_endian, sound_chunk *sound) {
    uint8_t header[WB_RIFF_CHUNK_HEADER_SIZE + PEEKED_BODY_SIZE] = {0};
    const uint8_t *size_field = header + WB_RIFF_NAME_SIZE;
    const uint8_t *body = header + WB_RIFF_CHUNK_HEADER_SIZE;
    int64_t offset = WB_RIFF_FILE_HEADER_SIZE;
    for (int chunk = 0; chunk < MOST_CHUNKS; chunk++) {
        size_t got = wb_slice_read_at(slice, offset, header, sizeof header);
        if (got < WB_RIFF_CHUNK_HEADER_SIZE)
            return false;
        int64_t size = big_endian ? wb_big_32(size_field) : wb_little_32(size_field);
        if (wb_riff_chunk_is(header, "data") || wb_riff_chunk_is(header, "SSND")) {
            sound->offset = offset;
            sound->size = size;
            return true;
        }
        if (wb_riff_chunk_is(header, "fmt "))
            sound->codec = wb_little_32(body) & UINT16_MAX;
        if (wb_riff_chunk_is(header, "ds64"))
            sound->long_size = wb_little_32(body + DS64_DATA_SIZE_OFFSET);
        offset += WB_RIFF_CHUNK_HEADER_SIZE + size + size % 2;
    }
    return false;
}

static bool is_like_a_letter(uint8_t byte) {
    return byte >= 'A' && byte <= 'z';
}

/* Whether a chunk's name and a size that fits are at the offset. */
static bool chunk_follows(const wb_file_slice *slice, int64_t offset) {
    uint8_t header[WB_RIFF_CHUNK_HEADER_SIZE];
    size_t got = wb_slice_read_at(slice, offset, header, sizeof header);
    if (got != sizeof header || !is_like_a_letter(header[0]) || !is_like_a_letter(header[1]))
        return false;
    int64_t size = wb_little_32(header + WB_RIFF_NAME_SIZE);
    return offset + WB_RIFF_CHUNK_HEADER_SIZE + size <= slice->length;
}

void wb_inspect_riff(wb_container *container) {
    wb_file_slice *slice = &container->slice;
    bool big_endian =
        wb_slice_has(slice, 0, WB_LITERAL_BYTES("FORM")) || wb_slice_has(slice, 0, WB_LITERAL_BYTES("RIFX"));
    sound_chunk sound = {0};
    if (!find_sound_chunk(slice, big_endian, &sound))
        return;
    int64_t body_offset = sound.offset + WB_RIFF_CHUNK_HEADER_SIZE;
    int64_t bytes_left = slice->length - body_offset;
    int64_t promised = sound.size < UNKNOWN_SIZE ? sound.size : sound.long_size;
    container->cut_short = promised > bytes_left;
    if (sound.codec == CODEC_MP3 || sound.codec == CODEC_MPEG) {
        wb_slice_skip(slice, body_offset);
        container->name = "MP3";
        container->decoder = WB_DECODER_MP3;
    } else if (sound.size == 0 && !big_endian && !chunk_follows(slice, body_offset)) {
        /* A recorder stopped before it wrote the size. */
        slice->patch_offset = sound.offset + WB_RIFF_NAME_SIZE;
        slice->patch = (uint32_t)WB_MIN(bytes_left, UINT32_MAX);
    }
}
