#include "host/audio/decode/riff.h"

#include "base/numbers.h"

/* Programs that write to a pipe cannot know the size, and put this or more. So does RF64. */
#define UNKNOWN_SIZE 0x7fff0000

enum {
    MOST_CHUNKS = 1000,        /* bounds the work on a damaged file */
    DS64_DATA_SIZE_OFFSET = 8, /* in the body of RF64's chunk of long sizes */
    CODEC_MPEG = 0x50,
    CODEC_MP3 = 0x55,
};

/* 0 if the chunk is too short. */
static uint32_t read_field(const wb_riff_chunk *chunk, int64_t offset) {
    uint8_t field[sizeof(uint32_t)] = {0};
    wb_slice_read_at(&chunk->body, offset, field, sizeof field);
    return wb_little_32(field);
}

wb_riff_walk wb_riff_start_walk(const wb_file_slice *slice) {
    bool big_endian =
        wb_slice_has(slice, 0, WB_LITERAL_BYTES("FORM")) || wb_slice_has(slice, 0, WB_LITERAL_BYTES("RIFX"));
    return (wb_riff_walk){.slice = slice, .offset = WB_RIFF_FILE_HEADER_SIZE, .big_endian = big_endian};
}

bool wb_riff_next_chunk(wb_riff_walk *walk, wb_riff_chunk *chunk) {
    uint8_t header[WB_RIFF_CHUNK_HEADER_SIZE];
    size_t got = wb_slice_read_at(walk->slice, walk->offset, header, sizeof header);
    if (got < sizeof header || walk->chunks_read == MOST_CHUNKS)
        return false;
    const uint8_t *size_field = header + WB_RIFF_NAME_SIZE;
    memcpy(chunk->name, header, WB_RIFF_NAME_SIZE);
    chunk->offset = walk->offset;
    chunk->size = walk->big_endian ? wb_big_32(size_field) : wb_little_32(size_field);
    if (wb_riff_chunk_is(header, "data") && chunk->size >= UNKNOWN_SIZE && walk->long_data_size)
        chunk->size = walk->long_data_size;
    chunk->body = *walk->slice;
    wb_slice_skip(&chunk->body, walk->offset + WB_RIFF_CHUNK_HEADER_SIZE);
    chunk->body.length = WB_MIN(chunk->body.length, chunk->size);
    if (wb_riff_chunk_is(header, "ds64"))
        walk->long_data_size = read_field(chunk, DS64_DATA_SIZE_OFFSET);
    walk->offset += WB_RIFF_CHUNK_HEADER_SIZE + chunk->size + chunk->size % 2;
    walk->chunks_read++;
    return true;
}

/* Also gives the codec, if a chunk before the sound names one. */
static bool find_sound_chunk(wb_riff_walk *walk, wb_riff_chunk *chunk, unsigned *codec) {
    while (wb_riff_next_chunk(walk, chunk)) {
        if (wb_riff_chunk_is(chunk->name, "data") || wb_riff_chunk_is(chunk->name, "SSND"))
            return true;
        if (wb_riff_chunk_is(chunk->name, "fmt "))
            *codec = read_field(chunk, 0) & UINT16_MAX;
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
    wb_riff_walk walk = wb_riff_start_walk(slice);
    wb_riff_chunk sound;
    unsigned codec = 0;
    if (!find_sound_chunk(&walk, &sound, &codec))
        return;
    int64_t body_offset = sound.offset + WB_RIFF_CHUNK_HEADER_SIZE;
    int64_t bytes_left = slice->length - body_offset;
    int64_t promised = sound.size < UNKNOWN_SIZE ? sound.size : walk.long_data_size;
    container->cut_short = promised > bytes_left;
    if (codec == CODEC_MP3 || codec == CODEC_MPEG) {
        wb_slice_skip(slice, body_offset);
        container->name = "MP3";
        container->decoder = WB_DECODER_MP3;
    } else if (sound.size == 0 && !walk.big_endian && !chunk_follows(slice, body_offset)) {
        /* A recorder stopped before it wrote the size. */
        slice->patch_offset = sound.offset + WB_RIFF_NAME_SIZE;
        slice->patch = (uint32_t)WB_MIN(bytes_left, UINT32_MAX);
    }
}
