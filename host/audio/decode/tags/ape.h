/* APE tags, which some taggers put at the end of an MP3, before any ID3v1 tag. */
#ifndef WB_HOST_AUDIO_DECODE_TAGS_APE_H
#define WB_HOST_AUDIO_DECODE_TAGS_APE_H

#include "host/audio/decode/file_slice.h"
#include "host/audio/decode/tags/tags.h"

/* The whole size of the APE tag that ends the slice, or 0. A damaged one may claim more than the slice. */
int64_t wb_ape_tag_size(const wb_file_slice *slice);
/* Offers that tag, if there is one. */
void wb_offer_ape_tag(wb_file_tags *tags, const wb_file_slice *slice);

#endif
