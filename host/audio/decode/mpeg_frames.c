#include "host/audio/decode/mpeg_frames.h"

#include "base/memory.h"

enum {
    SEARCHED_BYTES = 1 << 18, /* for a first frame, which junk may come before */
    FRAMES_AS_PROOF = 6,      /* in a row; chance alone never gives that many */
    HEADER_SIZE = 4,
};

/* The values of a header's fields. */
enum { FRAME_SYNC = 0x7ff };
enum { MPEG_2_5, RESERVED_VERSION, MPEG_2, MPEG_1 };
enum { RESERVED_LAYER, LAYER_3, LAYER_2, LAYER_1 };
enum { FREE_BIT_RATE = 0, RESERVED_BIT_RATE = 15 };
enum { RESERVED_SAMPLE_RATE = 3 };

/* By layer, and then by the header's field. */
static const short mpeg_1_kilobits[][RESERVED_BIT_RATE] = {
    [LAYER_3] = {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
    [LAYER_2] = {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
    [LAYER_1] = {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
};
static const short mpeg_2_kilobits[][RESERVED_BIT_RATE] = {
    [LAYER_3] = {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
    [LAYER_2] = {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
    [LAYER_1] = {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
};

/* By version, and then by the header's field. */
static const int sample_rates[][RESERVED_SAMPLE_RATE] = {
    [MPEG_2_5] = {11025, 12000, 8000},
    [MPEG_2] = {22050, 24000, 16000},
    [MPEG_1] = {44100, 48000, 32000},
};

static unsigned bit_field(uint32_t bits, unsigned lowest_bit, unsigned width) {
    return (bits >> lowest_bit) & ((1U << width) - 1);
}

static size_t samples_per_frame(unsigned version, unsigned layer) {
    if (layer == LAYER_1)
        return 384;
    if (layer == LAYER_3 && version != MPEG_1)
        return 576;
    return 1152;
}

/* The size in bytes of the frame with this header, or 0 if it is none. */
static size_t frame_size(const uint8_t *header) {
    uint32_t bits = wb_big_32(header);
    unsigned sync = bit_field(bits, 21, 11);
    unsigned version = bit_field(bits, 19, 2);
    unsigned layer = bit_field(bits, 17, 2);
    unsigned bit_rate_field = bit_field(bits, 12, 4);
    unsigned sample_rate_field = bit_field(bits, 10, 2);
    unsigned padding_slots = bit_field(bits, 9, 1);
    if (sync != FRAME_SYNC || version == RESERVED_VERSION || layer == RESERVED_LAYER)
        return 0;
    if (bit_rate_field == FREE_BIT_RATE || bit_rate_field == RESERVED_BIT_RATE)
        return 0;
    if (sample_rate_field == RESERVED_SAMPLE_RATE)
        return 0;

    const short *kilobits = version == MPEG_1 ? mpeg_1_kilobits[layer] : mpeg_2_kilobits[layer];
    size_t bytes_per_second = (size_t)kilobits[bit_rate_field] * 1000 / 8;
    size_t sample_rate = (size_t)sample_rates[version][sample_rate_field];
    /* A frame is a whole number of slots. */
    size_t slot_size = layer == LAYER_1 ? 4 : 1;
    size_t slots = samples_per_frame(version, layer) * bytes_per_second / sample_rate / slot_size;
    return (slots + padding_slots) * slot_size;
}

/* A file too short for the full proof passes if it is nothing but frames, and has two. */
static bool frames_start_at(const uint8_t *bytes, size_t size, size_t start) {
    size_t offset = start;
    for (int frames = 0; frames < FRAMES_AS_PROOF; frames++) {
        if (offset + HEADER_SIZE > size)
            return start == 0 && frames > 1;
        /* The second byte holds the version and the layer, which never change. */
        if (bytes[offset + 1] != bytes[start + 1])
            return false;
        size_t step = frame_size(bytes + offset);
        if (step == 0)
            return false;
        offset += step;
    }
    return true;
}

bool wb_holds_mpeg_frames(const wb_file_slice *slice) {
    uint8_t *bytes = WB_NEW(uint8_t, SEARCHED_BYTES);
    size_t size = wb_slice_read_at(slice, 0, bytes, SEARCHED_BYTES);
    bool found = false;
    for (size_t start = 0; !found && start + HEADER_SIZE <= size; start++)
        found = frames_start_at(bytes, size, start);
    wb_free(bytes);
    return found;
}
