/* The first step of analysis: samples stream through and become features.
 *
 * wb_extract_features does all of it on the calling thread. A host with threads may drive a
 * wb_feature_stream itself, and run wb_extract_chunk on several chunks at once. The chunks' edges are fixed,
 * so both ways give the same features. */
#ifndef WB_ANALYZER_FEATURE_STREAM_H
#define WB_ANALYZER_FEATURE_STREAM_H

#include "analyzer/chunk.h"
#include "base/progress.h"

/* A source of mono samples at WB_SAMPLE_RATE. They must be finite, and full scale is 1. */
typedef struct {
    /* Writes `wanted` samples and sets `*count`, which is less only at the end. After the end it may be
     * called once more, and then gives 0. */
    bool (*read)(void *context, float *samples, size_t wanted, size_t *count, wb_error *error);
    void *context;
} wb_sample_reader;

/* Zeroed, it uses the built-in network and tells nobody. */
typedef struct {
    const wb_network *network; /* NULL for the built-in one */
    wb_progress progress;      /* called after each chunk */
    size_t expected_samples;   /* only for the progress, which stays at 0 until the end if this is 0 */
} wb_extract_options;

/* Leaves the track's id and title empty, for the caller to fill in. Fails if the reader does, if it has no
 * samples, or if the progress cancels. The caller frees `features` on success. */
bool wb_extract_features(const wb_sample_reader *reader, const wb_extract_options *options,
                         wb_features *features, wb_error *error);

/* Chunks are filled in order, extracted in any order, and collected in order. Zeroed, a stream is at its
 * start. One thread makes all the calls on it. */
typedef struct {
    size_t samples_read;
    size_t chunks_filled;
    const wb_chunk *last_filled;
    float loudest_power; /* so far */
    wb_level_counts level_counts;
    WB_LIST(float) summaries; /* what the network's front hands to its back */
} wb_feature_stream;

/* Reads the next chunk's samples. They start with the end of the chunk filled before, which must still hold
 * its samples, and may be `chunk` itself. */
bool wb_feature_stream_fill(wb_feature_stream *stream, const wb_sample_reader *reader, wb_chunk *chunk,
                            wb_error *error);

/* Whether another chunk is to be filled. */
bool wb_feature_stream_has_more(const wb_feature_stream *stream);

/* Appends an extracted chunk's results to `features`. */
void wb_feature_stream_collect(wb_feature_stream *stream, const wb_chunk *chunk, wb_features *features);

/* Once every chunk is collected: adds the duration, the pulse and the seam, which need the whole track. */
void wb_feature_stream_finish(const wb_feature_stream *stream, const wb_network *network, int threads,
                              wb_features *features);

void wb_feature_stream_free(wb_feature_stream *stream);

#endif
