/* A song as osu! imports it: a flat zip of the audio and a beatmap for each chart. */
#ifndef WB_HOST_EXPORT_SONG_OSZ_H
#define WB_HOST_EXPORT_SONG_OSZ_H

#include "host/export/song/song.h"

bool wb_write_osz(const wb_song *song, wb_buffer *bytes, wb_error *error);

/* Fails if the path holds anything but an archive of our own, which a new one would destroy. */
bool wb_check_osz_path(const char *path, wb_error *error);

#endif
