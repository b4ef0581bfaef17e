#include "bindings/library/hearing.h"

#include <assert.h>

#include "base/numbers.h"

typedef struct {
    wb_chunk chunk;
    wb_extractor *extractor;
} chunk_slot;

struct wb_hearing {
    wb_hearing_options options;
    wb_network network;
    wb_intake *intake;
    wb_feature_stream stream;
    chunk_slot *slots; /* one for each thread */
    size_t slots_filled;
    wb_features *features;
};

wb_hearing *wb_hearing_create(const wb_hearing_options *options, wb_features *features, wb_error *error) {
    if (!wb_check_layout(options->layout, error)) {
        wb_error_add_context(error, "the track");
        return NULL;
    }
    wb_network network;
    if (!wb_network_built_in(&network, error))
        return NULL;
    wb_hearing *hearing = WB_NEW(wb_hearing, 1);
    *hearing = (wb_hearing){.options = *options, .network = network, .features = features};
    hearing->intake = wb_intake_create(options->layout);
    hearing->slots = WB_NEW(chunk_slot, (size_t)options->threads);
    for (int i = 0; i < options->threads; i++)
        hearing->slots[i].extractor = wb_extractor_create(&hearing->network);
    return hearing;
}

void wb_hearing_destroy(wb_hearing *hearing) {
    for (int i = 0; i < hearing->options.threads; i++)
        wb_extractor_destroy(hearing->slots[i].extractor);
    wb_free(hearing->slots);
    wb_feature_stream_free(&hearing->stream);
    wb_intake_destroy(hearing->intake);
    wb_free(hearing);
}

static void extract_slot(void *context, size_t index) {
    chunk_slot *slots = context;
    wb_extract_chunk(slots[index].extractor, &slots[index].chunk);
}

static bool extract_filled_slots(wb_hearing *hearing, wb_error *error) {
    wb_host_parallel_for(hearing->slots_filled, hearing->options.threads, extract_slot, hearing->slots);
    for (size_t i = 0; i < hearing->slots_filled; i++)
        wb_feature_stream_collect(&hearing->stream, &hearing->slots[i].chunk, hearing->features);
    hearing->slots_filled = 0;

    double heard_seconds = (double)hearing->stream.samples_read / WB_SAMPLE_RATE;
    double expected_seconds = hearing->options.expected_seconds;
    double share = expected_seconds > 0 ? fmin(heard_seconds / expected_seconds, 1) : 0;
    return wb_report_progress(&hearing->options.progress, share, error);
}

static bool read_samples(void *context, float *samples, size_t wanted, size_t *count, wb_error *error) {
    (void)error;
    wb_intake *intake = context;
    *count = WB_MIN(wanted, intake->samples.count);
    intake->samples.count -= *count;
    memcpy(samples, intake->samples.items, *count * sizeof *samples);
    memmove(intake->samples.items, intake->samples.items + *count, intake->samples.count * sizeof *samples);
    return true;
}

static bool fill_slot(wb_hearing *hearing, wb_error *error) {
    const wb_sample_reader reader = {read_samples, hearing->intake};
    wb_chunk *chunk = &hearing->slots[hearing->slots_filled].chunk;
    if (!wb_feature_stream_fill(&hearing->stream, &reader, chunk, error))
        return false;
    hearing->slots_filled++;
    return hearing->slots_filled < (size_t)hearing->options.threads || extract_filled_slots(hearing, error);
}

bool wb_hearing_add(wb_hearing *hearing, wb_frames frames, wb_error *error) {
    wb_intake *intake = hearing->intake;
    double frames_in_all = (double)intake->frames_taken + (double)frames.count;
    if (frames_in_all > WB_DEFAULT_MOST_SECONDS * (double)intake->layout.rate)
        return wb_fail_as(error, WB_ERROR_LIMIT, "the track is longer than the limit of %g minutes; split it",
                          WB_DEFAULT_MOST_SECONDS / 60);
    while (frames.count > 0) {
        wb_intake_take(intake, &frames);
        /* A short read would be taken for the track's end. No fill reads more than this. */
        bool can_fill = intake->samples.count >= WB_CHUNK_SAMPLES + WB_CHUNK_MARGIN;
        if (can_fill && !fill_slot(hearing, error))
            return false;
    }
    return true;
}

bool wb_hearing_finish(wb_hearing *hearing, wb_error *error) {
    assert(hearing->intake->frames_taken > 0);
    wb_features *features = hearing->features;
    char id[WB_HASH_SIZE];
    wb_intake_finish(hearing->intake, id);
    if (!features->track.id[0])
        memcpy(features->track.id, id, sizeof id);

    while (wb_feature_stream_has_more(&hearing->stream))
        if (!fill_slot(hearing, error))
            return false;
    if (!extract_filled_slots(hearing, error))
        return false;
    wb_downmix_warnings(&hearing->intake->downmix, hearing->intake->layout, &features->warnings);
    wb_feature_stream_finish(&hearing->stream, &hearing->network, hearing->options.threads, features);
    return true;
}
