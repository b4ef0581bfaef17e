/* It reads every page and the size of every packet, and decodes nothing. A page's granule position is the
 * count of samples up to its end. If that differs from what the packets hold, the stream was cut or has a
 * gap, and decoders disagree about where its sound lies. */
#include "host/audio/playable.h"

#include <stdbool.h>
#include <stdio.h>
#include <vorbis/codec.h>

#include "analyzer/signal/rates.h"
#include "base/memory.h"

enum {
    HEADER_PACKETS = 3,
    READ_BYTES = 1 << 16,
    /* Headers that are larger hold a cover picture, which no game should have to download. */
    MOST_HEADER_BYTES = 1 << 16,
};

typedef struct {
    ogg_stream_state stream;
    vorbis_info info;
    vorbis_comment comment;
    long pages;
    int header_packets;
    long last_block_size; /* 0 before the first packet of sound */
    int64_t samples;
    int64_t bytes; /* of the pages */
    bool has_ended;
} ogg_walk;

static bool take_packet(ogg_walk *walk, ogg_packet *packet) {
    if (walk->header_packets < HEADER_PACKETS) {
        walk->header_packets++;
        return walk->bytes <= MOST_HEADER_BYTES &&
               vorbis_synthesis_headerin(&walk->info, &walk->comment, packet) == 0 &&
               walk->info.channels == 2 && walk->info.rate == WB_SAMPLE_RATE;
    }
    long block_size = vorbis_packet_blocksize(&walk->info, packet);
    if (block_size <= 0)
        return false;
    /* Blocks overlap by half, and the first gives no sound by itself. */
    if (walk->last_block_size > 0)
        walk->samples += (walk->last_block_size + block_size) / 4;
    walk->last_block_size = block_size;
    return true;
}

/* The last page may end before its last packet does. */
static bool is_where_it_says(const ogg_walk *walk, const ogg_page *page) {
    int64_t position = ogg_page_granulepos(page);
    if (!walk->has_ended)
        return ogg_page_packets(page) == 0 || position == walk->samples;
    int64_t longest_packet = vorbis_info_blocksize((vorbis_info *)&walk->info, 1);
    return position > 0 && position <= walk->samples && position >= walk->samples - longest_packet;
}

static bool take_page(ogg_walk *walk, ogg_page *page) {
    if (walk->pages == 0)
        ogg_stream_reset_serialno(&walk->stream, ogg_page_serialno(page));
    if (walk->has_ended || ogg_page_pageno(page) != walk->pages ||
        ogg_stream_pagein(&walk->stream, page) != 0)
        return false;
    walk->pages++;
    walk->bytes += page->header_len + page->body_len;
    walk->has_ended = ogg_page_eos(page);
    while (true) {
        ogg_packet packet;
        int result = ogg_stream_packetout(&walk->stream, &packet);
        if (result == 0)
            return is_where_it_says(walk, page);
        if (result < 0 || !take_packet(walk, &packet))
            return false;
    }
}

static bool take_all_pages(ogg_walk *walk, ogg_sync_state *sync, FILE *file) {
    while (true) {
        ogg_page page;
        long result = ogg_sync_pageseek(sync, &page);
        bool skipped_bytes = result < 0;
        if ((skipped_bytes && !walk->has_ended) || (result > 0 && !take_page(walk, &page)))
            return false;
        if (result != 0)
            continue;
        if (feof(file) || ferror(file))
            return walk->has_ended && !ferror(file);
        char *room = wb_must(ogg_sync_buffer(sync, READ_BYTES));
        ogg_sync_wrote(sync, (long)fread(room, 1, READ_BYTES, file));
    }
}

int64_t wb_playable_ogg_length(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return 0;
    ogg_walk walk = {0};
    ogg_sync_state sync;
    ogg_sync_init(&sync);
    ogg_stream_init(&walk.stream, 0);
    vorbis_info_init(&walk.info);
    vorbis_comment_init(&walk.comment);
    bool is_playable = take_all_pages(&walk, &sync, file);
    vorbis_comment_clear(&walk.comment);
    vorbis_info_clear(&walk.info);
    ogg_stream_clear(&walk.stream);
    ogg_sync_clear(&sync);
    fclose(file);
    return is_playable ? walk.bytes : 0;
}
