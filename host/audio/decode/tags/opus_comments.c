/* The comments are a stream's second packet, which libogg joins from its pages. RFC 7845 lays it out: a
 * signature, the encoder's name, a count, and that many comments. Each text follows its length. */
#include "host/audio/decode/tags/opus_comments.h"

#include <ogg/ogg.h>

enum {
    OPUS_RATE = 48000, /* Opus counts its frames at this rate, whatever the source's was */
    SIGNATURE_SIZE = 8,
    NUMBER_SIZE = 4,
    READ_SIZE = 8192,
    SEARCHED_BYTES = 1 << 25, /* bounds the memory, and leaves room for a large cover picture */
};

/* Moves the first `count` bytes of `rest` to `taken`, if it has that many. */
static bool take_bytes(wb_bytes *rest, size_t count, wb_bytes *taken) {
    if (count > rest->count)
        return false;
    *taken = (wb_bytes){rest->items, count};
    rest->items += count;
    rest->count -= count;
    return true;
}

static bool take_number(wb_bytes *rest, uint32_t *number) {
    wb_bytes bytes;
    if (!take_bytes(rest, NUMBER_SIZE, &bytes))
        return false;
    *number = wb_little_32((const uint8_t *)bytes.items);
    return true;
}

static bool take_text(wb_bytes *rest, wb_bytes *text) {
    uint32_t length;
    return take_number(rest, &length) && take_bytes(rest, length, text);
}

void wb_offer_opus_packet(wb_file_tags *tags, wb_bytes packet) {
    wb_bytes text;
    if (!take_bytes(&packet, SIGNATURE_SIZE, &text) || memcmp(text.items, "OpusTags", SIGNATURE_SIZE) != 0)
        return;
    uint32_t count;
    if (!take_text(&packet, &text) || !take_number(&packet, &count))
        return;
    for (uint32_t i = 0; i < count && take_text(&packet, &text); i++)
        wb_offer_comment(tags, text);
}

typedef struct {
    wb_file_slice slice;
    ogg_sync_state sync;
} page_reader;

static bool read_page(page_reader *reader, ogg_page *page) {
    while (ogg_sync_pageout(&reader->sync, page) != 1) {
        char *room = wb_must(ogg_sync_buffer(&reader->sync, READ_SIZE));
        size_t got = wb_slice_read(&reader->slice, room, READ_SIZE);
        if (got == 0 || reader->slice.position > SEARCHED_BYTES)
            return false;
        ogg_sync_wrote(&reader->sync, (long)got);
    }
    return true;
}

static bool find_opus_stream(page_reader *reader, ogg_page *page) {
    while (read_page(reader, page) && ogg_page_bos(page))
        if (page->body_len >= SIGNATURE_SIZE && memcmp(page->body, "OpusHead", SIGNATURE_SIZE) == 0)
            return true;
    return false;
}

/* The first packet has a page to itself, which has been read. So the next packet is the second. */
static void offer_next_packet(wb_file_tags *tags, page_reader *reader, int serial_number) {
    ogg_stream_state stream;
    if (ogg_stream_init(&stream, serial_number) != 0)
        wb_host_out_of_memory();
    ogg_page page;
    while (read_page(reader, &page)) {
        ogg_stream_pagein(&stream, &page); /* it refuses the pages of other streams */
        ogg_packet packet;
        if (ogg_stream_packetout(&stream, &packet) == 1) {
            wb_offer_opus_packet(tags, (wb_bytes){(const char *)packet.packet, (size_t)packet.bytes});
            break;
        }
    }
    ogg_stream_clear(&stream);
}

void wb_offer_opus_comments(wb_file_tags *tags, const wb_file_slice *slice) {
    page_reader reader = {.slice = *slice};
    reader.slice.position = 0;
    ogg_sync_init(&reader.sync);
    ogg_page first_page;
    if (find_opus_stream(&reader, &first_page)) {
        tags->frame_rate = OPUS_RATE;
        offer_next_packet(tags, &reader, ogg_page_serialno(&first_page));
    }
    ogg_sync_clear(&reader.sync);
}
