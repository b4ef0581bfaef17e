#include "host/audio/decode/tags/other_tags.h"

#include "host/audio/decode/riff.h"
#include "host/audio/decode/tags/ape.h"
#include "host/audio/decode/tags/id3.h"
#include "host/audio/decode/tags/opus_comments.h"

/* An INFO list has a chunk for each tag. */
static void offer_info_list(wb_file_tags *tags, const wb_file_slice *list) {
    wb_riff_walk walk = {.slice = list, .offset = WB_RIFF_NAME_SIZE};
    wb_riff_chunk chunk;
    while (wb_riff_next_chunk(&walk, &chunk)) {
        char value[WB_TAG_TEXT_SIZE * 2]; /* more than is kept, so that it is cut between characters */
        size_t length = wb_slice_read(&chunk.body, value, sizeof value);
        wb_offer_tag(tags, (wb_bytes){(const char *)chunk.name, WB_RIFF_NAME_SIZE},
                     (wb_bytes){value, length});
    }
}

static void offer_chunks(wb_file_tags *tags, const wb_file_slice *container) {
    wb_riff_walk walk = wb_riff_start_walk(container);
    wb_riff_chunk chunk;
    while (wb_riff_next_chunk(&walk, &chunk)) {
        if (wb_riff_chunk_is(chunk.name, "id3 ") || wb_riff_chunk_is(chunk.name, "ID3 "))
            wb_offer_id3v2(tags, &chunk.body);
        else if (wb_riff_chunk_is(chunk.name, "LIST") &&
                 wb_slice_has(&chunk.body, 0, WB_LITERAL_BYTES("INFO")))
            offer_info_list(tags, &chunk.body);
    }
}

static bool has_chunks(const wb_file_slice *container) {
    const int64_t form_offset = WB_RIFF_CHUNK_HEADER_SIZE;
    return wb_slice_has(container, form_offset, WB_LITERAL_BYTES("WAVE")) ||
           wb_slice_has(container, form_offset, WB_LITERAL_BYTES("AIF"));
}

/* ID3v1 comes last, since it cuts its texts to 30 bytes. */
void wb_offer_other_tags(wb_file_tags *tags, wb_file_slice file) {
    wb_file_slice container = file;
    wb_skip_id3v2_tags(&container);
    if (has_chunks(&container))
        offer_chunks(tags, &container);
    else if (wb_slice_has(&container, 0, WB_LITERAL_BYTES("OggS")))
        wb_offer_opus_comments(tags, &container);
    wb_offer_id3v2(tags, &file);
    wb_file_slice before_id3v1 = file;
    before_id3v1.length -= wb_id3v1_size(&file);
    wb_offer_ape_tag(tags, &before_id3v1);
    wb_offer_id3v1(tags, &file);
}
