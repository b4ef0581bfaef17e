/* The meters of a mix: what a musician is told of it that a level does not need, and that only the audio
 * itself can tell. Times are in seconds, and every number is already rounded as a file holds it. */
#ifndef WB_ANALYZER_MIX_METERS_H
#define WB_ANALYZER_MIX_METERS_H

#include "analyzer/mix/history.h"

#define WB_METERS_FORMAT "warpbeat.meters"

enum {
    WB_METERS_VERSION = 1,
    WB_SHORT_TERM_RATE = 4, /* points a second */
    WB_PITCH_CLASSES = 12,
};

/* As EBU R 128 defines them, of the file's own samples. A level that silence leaves without a value is
 * -INFINITY. */
typedef struct {
    double integrated; /* LUFS */
    double range;      /* LU */
    double true_peak;  /* dBTP */
    double true_peak_time;
    wb_doubles short_term; /* LUFS of the three seconds up to each point; never under WB_SILENT_LUFS */
} wb_loudness;

/* A passage in which the samples are flat at full scale again and again. */
typedef struct {
    double start, end;
    size_t samples; /* that are clipped, in all channels */
} wb_clipped_passage;

typedef WB_LIST(wb_clipped_passage) wb_clipping;

typedef struct {
    bool has_sound;
    double correlation; /* of the left and the right: 1 if they are alike, 0 if unrelated, -1 if opposite */
    double width;       /* the share of the power that a mono speaker loses: 0, 0.5 and 1 for those three */
    double worst_time;  /* where the most of it cancels */
} wb_stereo_image;

typedef struct {
    int channels;           /* of the file */
    double left_over_right; /* decibels, up to 63 each way */
    wb_stereo_image whole;
    wb_stereo_image bands[WB_MIX_BANDS];
    bool has_opposite_passage; /* in which the channels mostly cancel, whatever they do in the rest */
    double opposite_start, opposite_end;
} wb_stereo;

typedef struct {
    bool is_found;
    int tonic; /* a pitch class; C is 0 */
    bool is_minor;
    double confidence; /* the chance that both are right */
} wb_musical_key;

typedef struct {
    wb_loudness loudness;
    wb_clipping clipping;
    wb_stereo stereo;
    wb_musical_key key;
    wb_history history;
} wb_meters;

void wb_meters_free(wb_meters *meters);

/* As musicians usually spell it, such as "Ab major". */
const char *wb_key_name(const wb_musical_key *key);

/* A streaming service plays each track no louder than its target. */
typedef struct {
    const char *name;
    double target; /* LUFS */
} wb_streaming_service;

enum { WB_STREAMING_SERVICES = 3 };
extern const wb_streaming_service wb_streaming_services[WB_STREAMING_SERVICES];

/* In decibels, and 0 for a track that is no louder than the target. */
double wb_turn_down(const wb_loudness *loudness, const wb_streaming_service *service);

/* Adds "loudness", "clipping", "stereo" and "key" to an object, and adds to its "findings" and "warnings". */
void wb_add_meters_to_json(const wb_meters *meters, json_t *object);
/* The same from the JSON of an analysis that has meters, whose warnings `object` has already. False if it has
 * none. */
bool wb_carry_meters_in_json(const json_t *saved, json_t *object);

#endif
