#include "host/audio/decode/mpeg_frames.h"

#include <assert.h>

#include "base/memory.h"

enum {
    SEARCHED_BYTES = 1 << 18, /* for a first frame, which junk may come before */
    FRAMES_AS_PROOF = 6,      /* in a row; chance alone never gives that many */
    HEADER_SIZE = 4,
    SMALLEST_FREE_FRAME = 24,  /* bytes, at 8 kbit/s, the lowest rate that encoders offer */
    LARGEST_FREE_FRAME = 3460, /* bytes; libmpg123 decodes none that is larger */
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

typedef struct {
    bool valid;
    unsigned version;
    unsigned layer;
    unsigned bit_rate_field;
    unsigned sample_rate_field;
    unsigned padding_slots;
} frame_header;

static frame_header read_header(const uint8_t *bytes) {
    uint32_t bits = wb_big_32(bytes);
    frame_header header = {
        .version = bit_field(bits, 19, 2),
        .layer = bit_field(bits, 17, 2),
        .bit_rate_field = bit_field(bits, 12, 4),
        .sample_rate_field = bit_field(bits, 10, 2),
        .padding_slots = bit_field(bits, 9, 1),
    };
    header.valid = bit_field(bits, 21, 11) == FRAME_SYNC && header.version != RESERVED_VERSION &&
                   header.layer != RESERVED_LAYER && header.bit_rate_field != RESERVED_BIT_RATE &&
                   header.sample_rate_field != RESERVED_SAMPLE_RATE;
    return header;
}

/* In the free format the encoder picks a constant bit rate of its own, which no header gives. */
static bool is_free_format(frame_header header) {
    return header.bit_rate_field == FREE_BIT_RATE;
}

static bool is_same_stream(frame_header first, frame_header later) {
    return later.valid && later.version == first.version && later.layer == first.layer &&
           is_free_format(later) == is_free_format(first);
}

/* A frame is a whole number of slots. */
static size_t slot_size(frame_header header) {
    return header.layer == LAYER_1 ? 4 : 1;
}

static size_t padding_size(frame_header header) {
    return header.padding_slots * slot_size(header);
}

/* The bytes in a frame, without its padding, by the bit rate in its header. */
static size_t stated_size(frame_header header) {
    assert(header.valid && !is_free_format(header));
    unsigned layer = header.layer;
    const short *kilobits = header.version == MPEG_1 ? mpeg_1_kilobits[layer] : mpeg_2_kilobits[layer];
    size_t bytes_per_second = (size_t)kilobits[header.bit_rate_field] * 1000 / 8;
    size_t sample_rate = (size_t)sample_rates[header.version][header.sample_rate_field];
    size_t bytes = samples_per_frame(header.version, layer) * bytes_per_second / sample_rate;
    return bytes - bytes % slot_size(header);
}

/* The same for a frame in the free format, by the distance to the next header; or 0 if it is no frame. Layer
 * 1 is left out, because quiet raw samples, such as -1 and then 0, look like its header. */
static size_t measured_size(const uint8_t *frame, size_t bytes_left) {
    frame_header first = read_header(frame);
    if (first.layer == LAYER_1)
        return 0;
    for (size_t size = 1; size <= LARGEST_FREE_FRAME && size + HEADER_SIZE <= bytes_left; size++)
        if (is_same_stream(first, read_header(frame + size)))
            return size < SMALLEST_FREE_FRAME ? 0 : size - padding_size(first);
    return 0;
}

/* A file too short for the full proof passes if it is nothing but frames, and has two. */
static bool frames_start_at(const uint8_t *bytes, size_t size, size_t start) {
    frame_header first = read_header(bytes + start);
    if (!first.valid)
        return false;
    size_t free_size = is_free_format(first) ? measured_size(bytes + start, size - start) : 0;
    if (is_free_format(first) && free_size == 0)
        return false;
    size_t offset = start;
    for (int frames = 0; frames < FRAMES_AS_PROOF; frames++) {
        if (offset + HEADER_SIZE > size)
            return start == 0 && frames > 1;
        frame_header header = read_header(bytes + offset);
        if (!is_same_stream(first, header))
            return false;
        offset += is_free_format(header) ? free_size : stated_size(header);
        offset += padding_size(header);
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
