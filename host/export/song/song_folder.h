/* The folder that StepMania loads a song from: a simfile and the audio. Its other files, such as a banner,
 * are the user's, and stay. */
#ifndef WB_HOST_EXPORT_SONG_SONG_FOLDER_H
#define WB_HOST_EXPORT_SONG_SONG_FOLDER_H

#include "host/export/song/song.h"

/* Makes the simfile, and writes nothing. Fails if the song or the folder will not do. */
bool wb_prepare_song_folder(const char *folder, const wb_song *song, wb_buffer *simfile, wb_error *error);

bool wb_write_song_folder(const char *folder, const wb_song *song, const wb_buffer *simfile, wb_error *error);

#endif
