/* A wave has clipped where it runs into full scale and stays there. A file of floats, as MP3 and Ogg decode
 * to, can go over full scale, and then clips in the player. */
#include "analyzer/mix/clipping.h"

#include "base/numbers.h"

#define STEP_OF_16_BITS (1.0F / 32768)
/* Dither that is added after the clipping moves a sample by a step or two. */
#define FULL_SCALE (1 - 3 * STEP_OF_16_BITS)
/* A low note that only touches full scale stays there for a few samples too, but comes to it in smaller
 * steps. */
#define LEAST_CORNER (16 * STEP_OF_16_BITS)
/* Runs that are nearer than this are heard as one distorted passage. */
#define PASSAGE_GAP_SECONDS 1.0

enum { SHORTEST_RUN = 3 }; /* as on most meters; a limiter's peaks touch full scale for one sample or two */

static void end_run(wb_clip_detector *detector, double time, wb_clipping *runs) {
    if (detector->run_length >= SHORTEST_RUN && detector->has_corner) {
        wb_clipped_passage run = {wb_round(detector->run_start, WB_TIME_STEPS), wb_round(time, WB_TIME_STEPS),
                                  detector->run_length};
        WB_PUSH(runs, run);
    }
    detector->run_length = 0;
}

void wb_detect_clipping(wb_clip_detector *detector, const wb_channel_block *block, wb_clipping *runs) {
    for (size_t i = 0; i < block->count; i++) {
        float sample = block->samples[i * block->stride];
        bool is_full = fabsf(sample) >= FULL_SCALE;
        if (detector->run_length > 0 && (!is_full || sample * detector->previous < 0))
            end_run(detector, block->start + (double)i / block->rate, runs);
        if (is_full && detector->run_length == 0) {
            detector->run_start = block->start + (double)i / block->rate;
            detector->has_corner = fabsf(sample - detector->previous) > LEAST_CORNER;
        }
        detector->run_length += is_full;
        detector->previous = sample;
    }
}

static int compare_starts(const void *a, const void *b) {
    return WB_COMPARE(((const wb_clipped_passage *)a)->start, ((const wb_clipped_passage *)b)->start);
}

void wb_join_clipping(wb_clipping *runs) {
    WB_SORT(runs, compare_starts);
    size_t kept = 0;
    WB_EACH (run, runs) {
        wb_clipped_passage *last = kept ? &runs->items[kept - 1] : NULL;
        if (last && run->start - last->end < PASSAGE_GAP_SECONDS) {
            last->end = fmax(last->end, run->end);
            last->samples += run->samples;
        } else {
            runs->items[kept] = *run;
            kept++;
        }
    }
    runs->count = kept;
}
