/* A tag is perhaps a header, then its items, and then a footer. An item is its value's size, flags, a name
 * that ends with a NUL, and the value. */
#include "host/audio/decode/tags/ape.h"

#include "base/numbers.h"

enum {
    FOOTER_SIZE = 32, /* and the header's */
    /* In the footer. */
    SIZE_OFFSET = 12, /* of the items and the footer together */
    TOP_FLAGS_OFFSET = 23,
    HAS_HEADER = 0x80,

    ITEM_NAME_OFFSET = 8,
    PEEKED_ITEM_SIZE = 1024, /* room for the longest name, and for more of a value than is kept */
    MOST_ITEMS = 1000,       /* bounds the work on a damaged file */
};

static bool read_footer(const wb_file_slice *slice, uint8_t footer[FOOTER_SIZE]) {
    size_t got = wb_slice_read_at(slice, slice->length - FOOTER_SIZE, footer, FOOTER_SIZE);
    return got == FOOTER_SIZE && memcmp(footer, "APETAGEX", 8) == 0;
}

int64_t wb_ape_tag_size(const wb_file_slice *slice) {
    uint8_t footer[FOOTER_SIZE];
    if (!read_footer(slice, footer))
        return 0;
    int64_t header_size = footer[TOP_FLAGS_OFFSET] & HAS_HEADER ? FOOTER_SIZE : 0;
    return header_size + wb_little_32(footer + SIZE_OFFSET);
}

void wb_offer_ape_tag(wb_file_tags *tags, const wb_file_slice *slice) {
    uint8_t footer[FOOTER_SIZE];
    if (!read_footer(slice, footer))
        return;
    int64_t offset = slice->length - wb_little_32(footer + SIZE_OFFSET);
    for (int items = 0; items < MOST_ITEMS && offset < slice->length - FOOTER_SIZE; items++) {
        uint8_t item[PEEKED_ITEM_SIZE + 1] = {0};
        size_t got = wb_slice_read_at(slice, offset, item, PEEKED_ITEM_SIZE);
        const char *name = (const char *)item + ITEM_NAME_OFFSET;
        size_t value_offset = ITEM_NAME_OFFSET + strlen(name) + 1;
        if (value_offset > got)
            return;
        size_t value_size = wb_little_32(item);
        wb_bytes value = {(const char *)item + value_offset, WB_MIN(value_size, got - value_offset)};
        wb_offer_tag(tags, (wb_bytes){name, strlen(name)}, value);
        offset += (int64_t)value_offset + (int64_t)value_size;
    }
}
