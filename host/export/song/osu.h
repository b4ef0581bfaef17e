/* One chart as the text of an osu!mania beatmap. */
#ifndef WB_HOST_EXPORT_SONG_OSU_H
#define WB_HOST_EXPORT_SONG_OSU_H

#include "host/export/song/osu_timing.h"

void wb_write_osu_chart(const wb_song *song, const wb_song_chart *chart, const wb_osu_timing *timing,
                        wb_buffer *text);

#endif
