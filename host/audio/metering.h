/* Reads an audio file through all the meters. */
#ifndef WB_HOST_AUDIO_METERING_H
#define WB_HOST_AUDIO_METERING_H

#include "analyzer/mix/meters.h"
#include "base/progress.h"
#include "host/audio/decode/audio.h"

/* The progress can cancel it. The caller frees `meters` on success. */
bool wb_measure_meters(const char *path, const wb_audio_options *options, const wb_progress *progress,
                       wb_meters *meters, wb_error *error);

#endif
