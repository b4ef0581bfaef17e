#include "analyzer/feature_stream.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

/* A duration is rounded to microseconds, which still tells one sample from the next. */
#define DURATION_STEPS_PER_SECOND 1e6

#define APPEND(list, values, value_count) \
    do { \
        WB_RESERVE(list, (list)->count + (value_count)); \
        memcpy((list)->items + (list)->count, values, (value_count) * sizeof *(list)->items); \
        (list)->count += (value_count); \
    } while (0)

/* Writes the samples that the chunk shares with the one before it, or the silence before the track.
 * Returns their number. */
static size_t carry_overlap(const wb_feature_stream *stream, wb_chunk *chunk) {
    if (!stream->last_filled) {
        memset(chunk->samples, 0, WB_CHUNK_MARGIN * sizeof(float));
        return WB_CHUNK_MARGIN;
    }
    size_t overlap = 2 * WB_CHUNK_MARGIN;
    memmove(chunk->samples, stream->last_filled->samples + WB_CHUNK_SAMPLES, overlap * sizeof(float));
    return overlap;
}

bool wb_feature_stream_fill(wb_feature_stream *stream, const wb_sample_reader *reader, wb_chunk *chunk,
                            wb_error *error) {
    assert(wb_feature_stream_has_more(stream));
    size_t carried = carry_overlap(stream, chunk);
    size_t wanted = WB_COUNT(chunk->samples) - carried;
    size_t count = 0;
    if (!reader->read(reader->context, chunk->samples + carried, wanted, &count, error))
        return false;
    assert(count <= wanted);
    memset(chunk->samples + carried + count, 0, (wanted - count) * sizeof(float));
    stream->samples_read += count;

    size_t samples_from_here = stream->samples_read - stream->chunks_filled * WB_CHUNK_SAMPLES;
    size_t own_samples = WB_MIN(samples_from_here, (size_t)WB_CHUNK_SAMPLES);
    size_t slow_frames = (own_samples + WB_SLOW_HOP - 1) / WB_SLOW_HOP;
    chunk->frames = 2 * slow_frames;

    float loudest_here = wb_loudest_power(chunk->samples, WB_COUNT(chunk->samples));
    stream->loudest_power = fmaxf(stream->loudest_power, loudest_here);
    chunk->reference = stream->loudest_power;

    stream->last_filled = chunk;
    stream->chunks_filled++;
    return true;
}

/* Each fill reads a margin past its own chunk, so the samples that are read tell whether one follows. */
bool wb_feature_stream_has_more(const wb_feature_stream *stream) {
    return stream->chunks_filled == 0 || stream->chunks_filled * WB_CHUNK_SAMPLES < stream->samples_read;
}

void wb_feature_stream_collect(wb_feature_stream *stream, const wb_chunk *chunk, wb_features *features) {
    assert(chunk->frames % 2 == 0 && chunk->frames <= WB_CHUNK_FRAMES);
    size_t slow_frames = chunk->frames / 2;
    APPEND(&features->events, chunk->events, chunk->frames);
    APPEND(&features->energy, chunk->energy, chunk->frames);
    APPEND(&features->spectrum, chunk->spectrum, slow_frames);
    APPEND(&features->partials, chunk->partials, slow_frames);
    APPEND(&features->attacks, chunk->attacks, chunk->frames * WB_FRAME_HOP / WB_ATTACK_HOP);
    APPEND(&stream->summaries, chunk->summaries, slow_frames * WB_MODEL_WIDTH);
    for (size_t level = 0; level < WB_SPECTRUM_LEVELS; level++)
        stream->level_counts.cells[level] += chunk->level_counts.cells[level];
}

void wb_feature_stream_finish(const wb_feature_stream *stream, const wb_network *network, int threads,
                              wb_features *features) {
    size_t slow_frames = features->spectrum.count;
    assert(!wb_feature_stream_has_more(stream));
    assert(slow_frames * WB_SLOW_HOP >= stream->samples_read);
    features->track.duration =
        wb_round((double)stream->samples_read / WB_SAMPLE_RATE, DURATION_STEPS_PER_SECOND);
    features->ceiling = wb_ceiling_of_counts(&stream->level_counts);
    WB_RESERVE(&features->pulse, slow_frames);
    features->pulse.count = slow_frames;
    wb_network_back(network, stream->summaries.items, slow_frames, threads, features->pulse.items);
    size_t end_size = WB_MIN(slow_frames, (size_t)WB_SEAM_REACH) * WB_MODEL_WIDTH;
    APPEND(&features->seam, stream->summaries.items, end_size);
    APPEND(&features->seam, stream->summaries.items + stream->summaries.count - end_size, end_size);
}

void wb_feature_stream_free(wb_feature_stream *stream) {
    WB_CLEAR(&stream->summaries);
}

static double share_read(const wb_feature_stream *stream, size_t expected_samples) {
    if (!wb_feature_stream_has_more(stream))
        return 1;
    if (expected_samples == 0)
        return 0;
    return fmin((double)stream->samples_read / (double)expected_samples, 1);
}

static bool extract_chunks(wb_feature_stream *stream, const wb_sample_reader *reader,
                           const wb_extract_options *options, wb_features *features, wb_error *error) {
    wb_extractor *extractor = wb_extractor_create(options->network);
    wb_chunk *chunk = WB_NEW(wb_chunk, 1);
    bool ok = true;
    while (ok && wb_feature_stream_has_more(stream)) {
        ok = wb_feature_stream_fill(stream, reader, chunk, error);
        if (!ok)
            break;
        wb_extract_chunk(extractor, chunk);
        wb_feature_stream_collect(stream, chunk, features);
        ok = wb_report_progress(&options->progress, share_read(stream, options->expected_samples), error);
    }
    wb_free(chunk);
    wb_extractor_destroy(extractor);
    if (ok && stream->samples_read == 0)
        return wb_fail(error, "there are no samples to analyze");
    return ok;
}

bool wb_extract_features(const wb_sample_reader *reader, const wb_extract_options *options,
                         wb_features *features, wb_error *error) {
    *features = (wb_features){0};
    wb_extract_options settled = *options;
    wb_network built_in;
    if (!settled.network) {
        if (!wb_network_built_in(&built_in, error))
            return false;
        settled.network = &built_in;
    }
    wb_feature_stream stream = {0};
    bool extracted = extract_chunks(&stream, reader, &settled, features, error);
    if (extracted)
        wb_feature_stream_finish(&stream, settled.network, 1, features);
    else
        wb_features_free(features);
    wb_feature_stream_free(&stream);
    return extracted;
}
