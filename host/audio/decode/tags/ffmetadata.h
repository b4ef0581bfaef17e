/* Tags as ffmpeg lists them, in its format "ffmetadata". */
#ifndef WB_HOST_AUDIO_DECODE_TAGS_FFMETADATA_H
#define WB_HOST_AUDIO_DECODE_TAGS_FFMETADATA_H

#include <stdio.h>

#include "host/audio/decode/tags/tags.h"

/* Reads to the end of the listing. */
void wb_offer_ffmetadata(wb_file_tags *tags, FILE *listing);

#endif
