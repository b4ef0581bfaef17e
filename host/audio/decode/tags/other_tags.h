/* The tags that a file's decoder does not hand on: those around its container, and some within it. */
#ifndef WB_HOST_AUDIO_DECODE_TAGS_OTHER_TAGS_H
#define WB_HOST_AUDIO_DECODE_TAGS_OTHER_TAGS_H

#include "host/audio/decode/file_slice.h"
#include "host/audio/decode/tags/tags.h"

/* `file` spans the whole file. */
void wb_offer_other_tags(wb_file_tags *tags, wb_file_slice file);

#endif
