/* libmpg123 parses ID3v2, in all its versions and encodings. ID3v1 is a fixed record. */
#include "host/audio/decode/tags/id3.h"

/* The layout of an ID3v2's header. */
enum {
    ID3V2_HEADER_SIZE = 10, /* and its footer's */
    ID3V2_FLAGS_OFFSET = 5,
    ID3V2_SIZE_OFFSET = 6,
    ID3V2_HAS_FOOTER = 0x10,
};

enum { ID3V1_SIZE = 128 };
_Static_assert(sizeof(mpg123_id3v1) == ID3V1_SIZE, "libmpg123's struct is the tag's own layout");

int64_t wb_id3v2_size(const wb_file_slice *slice) {
    uint8_t header[ID3V2_HEADER_SIZE];
    size_t got = wb_slice_read_at(slice, 0, header, sizeof header);
    if (got != sizeof header || memcmp(header, "ID3", 3) != 0)
        return 0;
    /* The size has seven bits in each byte. */
    int64_t body_size = 0;
    for (int i = ID3V2_SIZE_OFFSET; i < ID3V2_HEADER_SIZE; i++)
        body_size = body_size * 128 + header[i] % 128;
    int64_t footer_size = header[ID3V2_FLAGS_OFFSET] & ID3V2_HAS_FOOTER ? ID3V2_HEADER_SIZE : 0;
    return ID3V2_HEADER_SIZE + body_size + footer_size;
}

void wb_skip_id3v2_tags(wb_file_slice *slice) {
    for (int64_t size = wb_id3v2_size(slice); size > 0; size = wb_id3v2_size(slice))
        wb_slice_skip(slice, size);
}

int64_t wb_id3v1_size_at(const wb_file_slice *slice, int64_t offset) {
    return wb_slice_has(slice, offset, WB_LITERAL_BYTES("TAG")) ? ID3V1_SIZE : 0;
}

int64_t wb_id3v1_size(const wb_file_slice *slice) {
    return wb_id3v1_size_at(slice, slice->length - ID3V1_SIZE);
}

static wb_bytes bytes_of(const mpg123_string *string) {
    return string->fill ? (wb_bytes){string->p, string->fill} : (wb_bytes){"", 0};
}

void wb_offer_parsed_id3v2(wb_file_tags *tags, mpg123_handle *handle) {
    mpg123_id3v2 *tag = NULL;
    if (mpg123_id3(handle, NULL, &tag) != MPG123_OK || !tag)
        return;
    if (tag->pictures > 0)
        tags->has_picture = true;
    for (size_t i = 0; i < tag->texts; i++) {
        const mpg123_text *frame = &tag->text[i];
        wb_offer_tag(tags, (wb_bytes){frame->id, sizeof frame->id}, bytes_of(&frame->text));
    }
    /* These are the TXXX frames, which their writer names. */
    for (size_t i = 0; i < tag->extras; i++)
        wb_offer_tag(tags, bytes_of(&tag->extra[i].description), bytes_of(&tag->extra[i].text));
}

static ssize_t read_slice(void *slice, void *bytes, size_t count) {
    return (ssize_t)wb_slice_read(slice, bytes, count);
}

static off_t seek_slice(void *slice, off_t offset, int whence) {
    return wb_slice_seek(slice, offset, whence);
}

void wb_offer_id3v2(wb_file_tags *tags, const wb_file_slice *slice) {
    wb_file_slice tag = *slice;
    tag.position = 0;
    tag.length = wb_id3v2_size(slice);
    if (tag.length == 0 || tag.length > slice->length)
        return;
    mpg123_handle *handle = wb_must(mpg123_new(NULL, NULL));
    mpg123_param(handle, MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_PICTURE, 0);
    mpg123_replace_reader_handle(handle, read_slice, seek_slice, NULL);
    if (mpg123_open_handle(handle, &tag) == MPG123_OK) {
        /* It finds no frame of sound, but parses the tag while it looks for one. */
        mpg123_framebyframe_next(handle);
        wb_offer_parsed_id3v2(tags, handle);
    }
    mpg123_delete(handle);
}

void wb_offer_id3v1(wb_file_tags *tags, const wb_file_slice *slice) {
    if (wb_id3v1_size(slice) == 0)
        return;
    mpg123_id3v1 tag = {0};
    wb_slice_read_at(slice, slice->length - ID3V1_SIZE, &tag, sizeof tag);
    wb_offer_tag(tags, (wb_bytes){WB_LITERAL_BYTES("TITLE")}, (wb_bytes){tag.title, sizeof tag.title});
    wb_offer_tag(tags, (wb_bytes){WB_LITERAL_BYTES("ARTIST")}, (wb_bytes){tag.artist, sizeof tag.artist});
}
