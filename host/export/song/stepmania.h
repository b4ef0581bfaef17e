/* A song's charts as the text of a StepMania simfile. */
#ifndef WB_HOST_EXPORT_SONG_STEPMANIA_H
#define WB_HOST_EXPORT_SONG_STEPMANIA_H

#include "host/export/song/song.h"

/* Appends to `text`. Fails for a number of lanes that the game lacks. */
bool wb_write_simfile(const wb_song *song, wb_buffer *text, wb_error *error);

#endif
