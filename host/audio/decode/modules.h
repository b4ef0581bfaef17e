/* Recognises tracker modules, such as MOD, XM, S3M and IT, which hold a score and its samples. */
#ifndef WB_HOST_AUDIO_DECODE_MODULES_H
#define WB_HOST_AUDIO_DECODE_MODULES_H

#include "host/audio/decode/file_slice.h"

bool wb_is_tracker_module(const wb_file_slice *slice);

#endif
