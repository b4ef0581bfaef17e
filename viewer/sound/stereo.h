/* All of the viewer's sound is in frames of two interleaved floats, left first, at WB_SAMPLE_RATE. */
#ifndef WB_VIEWER_SOUND_STEREO_H
#define WB_VIEWER_SOUND_STEREO_H

#include "analyzer/signal/rates.h"

enum { WB_STEREO_CHANNELS = 2 };

#endif
