/* Loudness and true peak by EBU R 128, which libebur128 works out. */
#ifndef WB_HOST_AUDIO_LOUDNESS_H
#define WB_HOST_AUDIO_LOUDNESS_H

#include "analyzer/mix/meters.h"
#include "host/audio/decode/audio.h"

typedef struct wb_loudness_meter wb_loudness_meter;

wb_loudness_meter *wb_loudness_meter_create(void);
void wb_loudness_meter_destroy(wb_loudness_meter *meter);

/* Takes the whole track in order, as the file holds it. */
void wb_loudness_meter_add(wb_loudness_meter *meter, const wb_source_block *block);
/* Takes it once more, as interleaved pairs at WB_SAMPLE_RATE, and gives the LUFS of their last 0.4 s. */
double wb_momentary_loudness(wb_loudness_meter *meter, const float *pairs, size_t count);

/* Call it once, at the end. The caller clears the short-term list. */
wb_loudness wb_loudness_meter_read(wb_loudness_meter *meter);

#endif
