/* A song for another rhythm game: a keys level's chart at each difficulty, with its audio. */
#ifndef WB_HOST_EXPORT_SONG_SONG_H
#define WB_HOST_EXPORT_SONG_SONG_H

#include "host/export/song/timing.h"
#include "host/pipeline/pipeline.h"
#include "rules/keys/chart.h"

/* The name is fixed, so that no title can spoil it and a second export replaces the first. */
#define WB_SONG_AUDIO_FILE "song.ogg"
/* Those games show who made a chart. */
#define WB_SONG_CREATOR "Warpbeat"

/* Bytes. It is far more than those games show. */
enum { WB_SONG_TEXT_SIZE = 256 };

typedef struct {
    int difficulty;
    wb_level *level;
    wb_chart notes; /* at least one */
} wb_song_chart;

typedef struct {
    char title[WB_SONG_TEXT_SIZE]; /* these two are one line of UTF-8, and never empty */
    char artist[WB_SONG_TEXT_SIZE];
    WB_LIST(wb_song_chart) charts; /* at least one, from the easiest */
    wb_song_timing timing;
    double preview_seconds; /* where a menu starts to play it */
    wb_buffer audio;        /* Ogg Vorbis */
    wb_texts warnings;
} wb_song;

/* `source` is a track, or the URL of a level. Always free the song. */
bool wb_load_song(const char *source, const wb_request *request, wb_song *song, wb_error *error);
void wb_song_free(wb_song *song);

#endif
