/* The audio device: it mixes the track, the metronome's clicks and the game's sounds, and drives the clock.
 * With no device the wall drives the clock. */
#ifndef WB_VIEWER_SOUND_MIXER_H
#define WB_VIEWER_SOUND_MIXER_H

#include "analyzer/eq.h"
#include "viewer/sound/pcm_cache.h"
#include "viewer/sound/voices.h"

typedef struct wb_mixer wb_mixer;

/* Never fails: with no device it is silent. */
wb_mixer *wb_mixer_open(void);
void wb_mixer_close(wb_mixer *mixer);
bool wb_mixer_has_device(const wb_mixer *mixer);
/* Closes a device that has stopped working, and says whether there was one. Seek afterwards. */
bool wb_mixer_drop_dead_device(wb_mixer *mixer);
/* For a mixer that has none: opens the system's default device, if there is one by now. Seek afterwards. */
bool wb_mixer_find_device(wb_mixer *mixer);

/* The track must last until the next is set. NULL plays silence. */
void wb_mixer_set_track(wb_mixer *mixer, const wb_pcm_cache *track, double gain);
/* Plays this many seconds of the track round and round, and the clicks with it. 0 plays it once. */
void wb_mixer_set_loop(wb_mixer *mixer, double seconds);
/* NULL plays the track as it is. */
void wb_mixer_set_eq(wb_mixer *mixer, const wb_eq *eq);
/* Sorted times, which it takes and frees. They sound on their exact sample. */
void wb_mixer_set_clicks(wb_mixer *mixer, wb_doubles times);

void wb_mixer_seek(wb_mixer *mixer, double time, bool playing);
/* The time in the track that is being heard, which in a loop runs on from lap to lap. `latency` is the
 * seconds that the listener's equipment adds. */
double wb_mixer_time(wb_mixer *mixer, double latency);

/* `x` is where on the field it comes from. */
void wb_mixer_play_sound(wb_mixer *mixer, wb_sound_kind kind, double x, double gain);

#endif
