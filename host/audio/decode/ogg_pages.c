#include "host/audio/decode/ogg_pages.h"

#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"

/* A page starts with these letters, and then its version, which is 0. */
#define CAPTURE_PATTERN "OggS"

/* The layout of a page, from RFC 3533. After the fixed header comes a byte for each segment's size. */
enum {
    FLAGS_OFFSET = 5,
    SEGMENT_COUNT_OFFSET = 26,
    FIXED_HEADER_SIZE = 27,
    LARGEST_HEADER_SIZE = FIXED_HEADER_SIZE + UINT8_MAX,
    LARGEST_PAGE_SIZE = LARGEST_HEADER_SIZE + UINT8_MAX * UINT8_MAX,
    FLAG_BEGINS_STREAM = 2,
    FLAG_ENDS_STREAM = 4,
};

typedef struct {
    bool found; /* if not, the rest is 0 */
    bool begins_stream;
    bool ends_stream;
    int64_t body_offset;
    int64_t end_offset; /* may lie past the slice's end */
} page_header;

static page_header read_page_header(const wb_file_slice *slice, int64_t offset) {
    uint8_t header[LARGEST_HEADER_SIZE];
    size_t got = wb_slice_read_at(slice, offset, header, sizeof header);
    if (got < FIXED_HEADER_SIZE || memcmp(header, CAPTURE_PATTERN, strlen(CAPTURE_PATTERN)) != 0)
        return (page_header){0};
    size_t header_size = FIXED_HEADER_SIZE + (size_t)header[SEGMENT_COUNT_OFFSET];
    if (got < header_size)
        return (page_header){0};
    int64_t body_size = 0;
    for (size_t i = FIXED_HEADER_SIZE; i < header_size; i++)
        body_size += header[i];
    return (page_header){
        .found = true,
        .begins_stream = header[FLAGS_OFFSET] & FLAG_BEGINS_STREAM,
        .ends_stream = header[FLAGS_OFFSET] & FLAG_ENDS_STREAM,
        .body_offset = offset + (int64_t)header_size,
        .end_offset = offset + (int64_t)header_size + body_size,
    };
}

/* A link's streams all begin before any of them goes on, so a later beginning is another link's. */
int64_t wb_ogg_link_length(const wb_file_slice *slice) {
    bool past_beginnings = false;
    int64_t offset = 0;
    page_header page = read_page_header(slice, offset);
    while (page.found) {
        if (!page.begins_stream)
            past_beginnings = true;
        else if (past_beginnings)
            return offset;
        offset = page.end_offset;
        page = read_page_header(slice, offset);
    }
    return slice->length;
}

/* The offset of the last page, or -1 if none starts within a page's size of the end. */
static int64_t find_last_page(const wb_file_slice *slice) {
    const size_t pattern_size = sizeof CAPTURE_PATTERN; /* its NUL matches the version */
    uint8_t *tail = WB_NEW(uint8_t, LARGEST_PAGE_SIZE);
    int64_t tail_offset = WB_MAX(0, slice->length - LARGEST_PAGE_SIZE);
    size_t end = wb_slice_read_at(slice, tail_offset, tail, LARGEST_PAGE_SIZE);
    while (end >= pattern_size && memcmp(tail + end - pattern_size, CAPTURE_PATTERN, pattern_size) != 0)
        end--;
    wb_free(tail);
    if (end < pattern_size)
        return -1;
    return tail_offset + (int64_t)(end - pattern_size);
}

static bool is_cut_short(const wb_file_slice *slice) {
    int64_t offset = find_last_page(slice);
    if (offset < 0)
        return true;
    page_header page = read_page_header(slice, offset);
    return !page.ends_stream || page.end_offset > slice->length;
}

/* Each stream's first page names its codec. The audio need not be the first stream: a cover
 * picture may be. */
void wb_inspect_ogg(wb_container *container) {
    const wb_file_slice *slice = &container->slice;
    container->is_ogg = true;
    container->cut_short = is_cut_short(slice);
    page_header page = read_page_header(slice, 0);
    bool is_first_stream = true;
    while (page.begins_stream) {
        if (wb_slice_has(slice, page.body_offset, WB_LITERAL_BYTES("\1vorbis"))) {
            container->name = "Ogg Vorbis";
            container->decoder = WB_DECODER_VORBIS;
            return;
        }
        if (wb_slice_has(slice, page.body_offset, WB_LITERAL_BYTES("OpusHead"))) {
            container->name = "Opus";
            container->decoder = WB_DECODER_SNDFILE;
            return;
        }
        if (wb_slice_has(slice, page.body_offset, WB_LITERAL_BYTES("\177FLAC"))) {
            container->name = "FLAC in Ogg";
            /* libFLAC reads only the first stream, which leaves any other to ffmpeg. */
            if (is_first_stream)
                container->decoder = WB_DECODER_FLAC;
        }
        is_first_stream = false;
        page = read_page_header(slice, page.end_offset);
    }
}
