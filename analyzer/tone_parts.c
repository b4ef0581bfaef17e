/* Each thread tracks one part of the track as if silence came before it, and so is wrong about the tones that
 * sound across the cut. Then the true tracker goes on over each cut, beside one that repeats the part's
 * start. Once those two hold the same tones, all that the part found from there on is right. */
#include "analyzer/tone_parts.h"

#include "analyzer/signal/rates.h"
#include "base/host.h"
#include "base/numbers.h"

enum {
    /* A tone that outlasts this is a drone, and the true tracker then does the whole part again alone. */
    LONGEST_OVERLAP_FRAMES = 30 * WB_SLOW_RATE,
    SHORTEST_PART_FRAMES = 20 * WB_SLOW_RATE, /* about a millisecond of work */
};

typedef struct {
    size_t first_frame, end_frame;
    wb_tone_tracker tracker;
} part;

typedef struct {
    const wb_tone_source *source;
    part *parts;
} tracking_job;

static void track_frame(const wb_tone_source *source, size_t frame, wb_tone_tracker *tracker) {
    wb_tone_tracker_advance(tracker, frame);
    source->add_points(source->context, frame, tracker);
}

/* The tracker is on the stack, so that no two threads write to one line of the cache. */
static void track_part(void *context, size_t index) {
    const tracking_job *job = context;
    part *own = &job->parts[index];
    wb_tone_tracker tracker = {.onsets = job->source->onsets};
    for (size_t frame = own->first_frame; frame < own->end_frame; frame++)
        track_frame(job->source, frame, &tracker);
    own->tracker = tracker;
}

/* Brings `whole` from the start of a part to its end. */
static void join_part(const wb_tone_source *source, const part *next, wb_tone_tracker *whole) {
    wb_tone_tracker repeated = {.onsets = source->onsets};
    for (size_t frame = next->first_frame; frame < next->end_frame; frame++) {
        if (frame - next->first_frame < LONGEST_OVERLAP_FRAMES) {
            if (wb_same_tones_sound(whole, &repeated)) {
                wb_tone_tracker_skip_to(whole, &next->tracker, repeated.peaks.count);
                break;
            }
            track_frame(source, frame, &repeated);
        }
        track_frame(source, frame, whole);
    }
    wb_tone_tracker_free(&repeated);
}

wb_peak_list wb_track_tones(const wb_tone_source *source, int threads) {
    size_t frames = source->frame_count;
    size_t count = WB_MIN(frames / SHORTEST_PART_FRAMES + 1, (size_t)WB_MAX(threads, 1));
    tracking_job job = {source, WB_NEW(part, count)};
    for (size_t i = 0; i < count; i++)
        job.parts[i] = (part){.first_frame = frames * i / count, .end_frame = frames * (i + 1) / count};
    wb_host_parallel_for(count, threads, track_part, &job);
    wb_tone_tracker whole = job.parts[0].tracker;
    for (size_t i = 1; i < count; i++) {
        join_part(source, &job.parts[i], &whole);
        wb_tone_tracker_free(&job.parts[i].tracker);
    }
    wb_free(job.parts);
    return wb_tone_tracker_finish(&whole);
}
