/* What the pages of an Ogg tell without decoding. A chained Ogg is several whole ones joined end to end, and
 * each is called a link. */
#ifndef WB_HOST_AUDIO_DECODE_OGG_PAGES_H
#define WB_HOST_AUDIO_DECODE_OGG_PAGES_H

#include "host/audio/decode/container.h"

/* Chooses the decoder by the codec inside, and notes whether the file is cut short. */
void wb_inspect_ogg(wb_container *container);

/* The length of the first link, which is the whole slice's if there is no other. */
int64_t wb_ogg_link_length(const wb_file_slice *slice);

#endif
