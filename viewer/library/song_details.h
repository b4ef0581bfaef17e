/* What the library shows of a song. */
#ifndef WB_VIEWER_LIBRARY_SONG_DETAILS_H
#define WB_VIEWER_LIBRARY_SONG_DETAILS_H

#include <stdint.h>

#include "base/hash.h"
#include "level/warpbeat-level.h"

/* In place of a song's number in the library. */
#define WB_NO_SONG SIZE_MAX

/* How much is known of it. */
typedef enum {
    WB_SONG_LISTED, /* only its file's name */
    WB_SONG_NAMED,  /* its tags too */
    WB_SONG_HEARD,  /* and its summary */
    WB_SONG_BAD,    /* it cannot be played */
} wb_song_stage;

enum { WB_SHAPE_COLUMNS = 48 };

/* How a song rises and falls, in columns of equal length. */
typedef struct {
    uint8_t intensities[WB_SHAPE_COLUMNS];
    char labels[WB_SHAPE_COLUMNS]; /* the first letter of each one's section's */
} wb_song_shape;

typedef struct {
    char id[WB_HASH_SIZE];
    double duration;
    double bpm; /* 0 if it has no pulse */
    wb_song_shape shape;
} wb_song_summary;

/* Each text may be NULL. */
typedef struct {
    wb_song_stage stage;
    char *title;
    char *artist;
    char *problem; /* of a bad one */
    wb_song_summary summary;
} wb_song_details;

/* Leaves it zeroed. */
void wb_song_details_free(wb_song_details *details);
/* Makes it bad. The message may start with the source, which is left out. */
void wb_mark_song_bad(wb_song_details *details, const char *source, const char *message);

wb_song_summary wb_summarise_level(const wb_level *level);

#endif
