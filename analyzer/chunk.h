/* The features of one fixed stretch of audio. Chunks overlap by the reach of the windows and of the
 * network's front, so each can be extracted alone and in any order. */
#ifndef WB_ANALYZER_CHUNK_H
#define WB_ANALYZER_CHUNK_H

#include "analyzer/features.h"
#include "analyzer/signal/mel.h"

enum {
    /* Eight seconds. Longer chunks repeat less work in their margins, and take more memory
     * for each thread. */
    WB_CHUNK_FRAMES = 800,
    WB_CHUNK_SAMPLES = WB_CHUNK_FRAMES * WB_FRAME_HOP,
    WB_CHUNK_MARGIN = WB_FRONT_REACH * WB_FRAME_HOP + WB_MEL_WINDOW / 2, /* samples on each side */
};

typedef struct wb_chunk {
    /* In. */
    float samples[WB_CHUNK_MARGIN + WB_CHUNK_SAMPLES + WB_CHUNK_MARGIN];
    size_t frames;   /* even, and under WB_CHUNK_FRAMES only in a track's last chunk */
    float reference; /* the loudest power from the track's start to the end of these samples */
    /* Out. */
    wb_event_frame events[WB_CHUNK_FRAMES];
    wb_energy_frame energy[WB_CHUNK_FRAMES];
    wb_level_counts level_counts; /* of the spectrum */
    float summaries[WB_CHUNK_FRAMES / 2 * WB_MODEL_WIDTH];
    wb_spectrum_frame spectrum[WB_CHUNK_FRAMES / 2];
    wb_partial_frame partials[WB_CHUNK_FRAMES / 2];
    float attacks[WB_CHUNK_SAMPLES / WB_ATTACK_HOP];
} wb_chunk;

/* The transforms and scratch space of one thread. */
typedef struct wb_extractor wb_extractor;

/* The network must outlive the extractor. */
wb_extractor *wb_extractor_create(const wb_network *network);
void wb_extractor_destroy(wb_extractor *extractor);

/* Leaves the samples as they are. */
void wb_extract_chunk(wb_extractor *extractor, wb_chunk *chunk);

#endif
