/* The comments of an Opus file, of which libsndfile hands on only a few. */
#ifndef WB_HOST_AUDIO_DECODE_TAGS_OPUS_COMMENTS_H
#define WB_HOST_AUDIO_DECODE_TAGS_OPUS_COMMENTS_H

#include "host/audio/decode/file_slice.h"
#include "host/audio/decode/tags/tags.h"

/* Offers the comments of the first Opus stream in an Ogg. */
void wb_offer_opus_comments(wb_file_tags *tags, const wb_file_slice *slice);
/* The same from the packet that holds them, which starts with "OpusTags". */
void wb_offer_opus_packet(wb_file_tags *tags, wb_bytes packet);

#endif
