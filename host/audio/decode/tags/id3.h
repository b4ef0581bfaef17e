/* ID3 tags, which were made for MP3 but turn up around and inside every kind of file. */
#ifndef WB_HOST_AUDIO_DECODE_TAGS_ID3_H
#define WB_HOST_AUDIO_DECODE_TAGS_ID3_H

#include <mpg123.h>

#include "host/audio/decode/file_slice.h"
#include "host/audio/decode/tags/tags.h"

/* The whole size of the ID3v2 tag that starts the slice, or 0. */
int64_t wb_id3v2_size(const wb_file_slice *slice);
/* Drops all such tags from the slice's start. */
void wb_skip_id3v2_tags(wb_file_slice *slice);
/* The size of the ID3v1 tag at this offset, or 0. */
int64_t wb_id3v1_size_at(const wb_file_slice *slice, int64_t offset);
/* The same for one that ends the slice. */
int64_t wb_id3v1_size(const wb_file_slice *slice);

/* Offers the ID3v2 tag that libmpg123 has met, if it has met one. */
void wb_offer_parsed_id3v2(wb_file_tags *tags, mpg123_handle *handle);
/* Offers the ID3v2 tag that starts the slice, if there is one. */
void wb_offer_id3v2(wb_file_tags *tags, const wb_file_slice *slice);
/* Offers the ID3v1 tag that ends the slice, if there is one. */
void wb_offer_id3v1(wb_file_tags *tags, const wb_file_slice *slice);

#endif
