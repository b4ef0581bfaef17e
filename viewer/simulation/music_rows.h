/* The music along the track, in rows that both the machine and the shaders read.
 *
 * The rows are evenly spaced in distance, one to a frame of the spectrum at the typical speed. Where the
 * scenery is faster the music is stretched over more of them, so each sound reaches the ship as it is heard.
 * A row's **place** is its number from the track's start, and a ring keeps those that were last asked for. */
#ifndef WB_VIEWER_SIMULATION_MUSIC_ROWS_H
#define WB_VIEWER_SIMULATION_MUSIC_ROWS_H

#include "viewer/look/model.h"
#include "viewer/music/source.h"

/* As in shaders/common.glsl. It reaches 24 ahead at the slowest pace. */
enum { WB_MUSIC_ROWS = 2048 };

typedef struct {
    uint8_t level; /* as the EQ has it */
    uint8_t relief;
    uint8_t smooth_relief; /* across bands */
    uint8_t unused;
} wb_spectrum_texel;

enum { WB_TIMELINE_TEXELS = 3 };

typedef struct {
    long place;
    bool is_filled;
    wb_spectrum_texel spectrum[WB_SPECTRUM_BANDS];
    float timeline[WB_TIMELINE_TEXELS][4]; /* the beat, bar and intensity; the tint; the accent */
} wb_music_row;

typedef struct {
    const wb_look *look; /* for its palette; if NULL the rows have none, and are evenly spaced in time */
    const wb_music_source *music;
    double clock;
    double now; /* the place that is being heard, with a fraction */
    wb_music_row *ring;
} wb_music_rows;

wb_music_rows wb_music_rows_create(const wb_look *look);
void wb_music_rows_free(wb_music_rows *rows);
/* Call it when the music is another. */
void wb_music_rows_forget(wb_music_rows *rows);

/* Call it before reading. */
void wb_music_rows_move(wb_music_rows *rows, const wb_music_source *music, double clock);
double wb_rows_per_distance(const wb_music_source *music);

static inline size_t wb_ring_index(long place) {
    return (size_t)((unsigned long)place % WB_MUSIC_ROWS);
}

/* It lasts until the next is asked for. */
const wb_music_row *wb_music_row_at(wb_music_rows *rows, long place);

/* These two are for a wb_machine whose context is the rows. The distance is from the ship, and from the
 * track's start. A live source has no future, so the first gives its past in a mirror, and the second gives
 * it late. */
float wb_read_music_ahead(void *rows, wb_music_channel channel, float band, float distance);
float wb_read_music_along(void *rows, wb_music_channel channel, float band, float distance);

#endif
