/* Plays an Ogg Vorbis file with SDL, and tells the time by it. */
#ifndef EXAMPLE_AUDIO_H
#define EXAMPLE_AUDIO_H

#include "source.h"

typedef struct audio audio;

/* Returns NULL, and prints why, if it cannot. A loop repeats with no gap. */
audio *start_audio(bytes ogg, bool loops);
/* Accepts NULL. */
void stop_audio(audio *self);

/* The time of what is being heard. It runs on from lap to lap, and past the end. */
double audio_seconds(audio *self);

#endif
