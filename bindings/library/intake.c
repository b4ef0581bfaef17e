#include "bindings/library/intake.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"

#define INT16_FULL_SCALE 32768.0F

enum {
    /* Of Speex's 0 to 10. This one is flat to 16 kHz, which is as high as the analyzer listens. */
    RESAMPLER_QUALITY = 3,
    RESAMPLED_BLOCK_SAMPLES = 8192, /* the room that the resampler gets at a time */
    /* Hashing every sample would add a third to the time, and two sounds that agree on these are one sound.
     */
    HASHED_STRIDE = 64,
};

wb_intake *wb_intake_create(wb_layout layout) {
    wb_intake *intake = WB_NEW(wb_intake, 1);
    intake->layout = layout;
    SHA256Init(&intake->hasher);
    if (layout.rate == WB_SAMPLE_RATE)
        return intake;
    intake->resampler =
        wb_must(speex_resampler_init(1, (unsigned)layout.rate, WB_SAMPLE_RATE, RESAMPLER_QUALITY, NULL));
    speex_resampler_skip_zeros(intake->resampler); /* so that no sound comes out late */
    return intake;
}

void wb_intake_destroy(wb_intake *intake) {
    if (intake->resampler)
        speex_resampler_destroy(intake->resampler);
    WB_CLEAR(&intake->samples);
    wb_free(intake);
}

static float *reserve_samples(wb_intake *intake, size_t count) {
    WB_RESERVE(&intake->samples, intake->samples.count + count);
    return intake->samples.items + intake->samples.count;
}

static void count_samples(wb_intake *intake, size_t count) {
    intake->samples.count += count;
    intake->samples_made += count;
}

/* Runs the resampler once, on silence if `mixed` is NULL. Returns how many samples it used. */
static size_t run_resampler(wb_intake *intake, const float *mixed, size_t count, size_t room) {
    unsigned used = (unsigned)count;
    unsigned made = (unsigned)room;
    speex_resampler_process_float(intake->resampler, 0, mixed, &used, reserve_samples(intake, room), &made);
    count_samples(intake, made);
    return used;
}

static void hash_block(wb_intake *intake) {
    float picked[WB_DOWNMIX_BLOCK_FRAMES / HASHED_STRIDE];
    size_t count = 0;
    for (size_t i = 0; i < intake->block_frames; i += HASHED_STRIDE) {
        picked[count] = intake->mixed[i];
        count++;
    }
    SHA256Update(&intake->hasher, (const uint8_t *)picked, count * sizeof *picked);
}

static void convert_block(wb_intake *intake) {
    size_t count = intake->block_frames;
    wb_downmix_block(&intake->downmix, intake->layout, intake->block, count, 1, intake->mixed);
    hash_block(intake);
    intake->block_frames = 0;
    if (!intake->resampler) {
        memcpy(reserve_samples(intake, count), intake->mixed, count * sizeof(float));
        count_samples(intake, count);
        return;
    }
    for (size_t done = 0; done < count;)
        done += run_resampler(intake, intake->mixed + done, count - done, RESAMPLED_BLOCK_SAMPLES);
}

void wb_intake_take(wb_intake *intake, wb_frames *frames) {
    assert(!frames->floats != !frames->integers);
    size_t channels = (size_t)intake->layout.channels;
    size_t count = WB_MIN(frames->count, WB_DOWNMIX_BLOCK_FRAMES - intake->block_frames);
    size_t sample_count = count * channels;
    float *room = intake->block + intake->block_frames * channels;
    if (frames->floats) {
        memcpy(room, frames->floats, sample_count * sizeof *room);
        frames->floats += sample_count;
    } else {
        for (size_t i = 0; i < sample_count; i++)
            room[i] = (float)frames->integers[i] / INT16_FULL_SCALE;
        frames->integers += sample_count;
    }
    frames->count -= count;
    intake->frames_taken += count;
    intake->block_frames += count;
    if (intake->block_frames == WB_DOWNMIX_BLOCK_FRAMES)
        convert_block(intake);
}

void wb_intake_finish(wb_intake *intake, char id[WB_HASH_SIZE]) {
    if (intake->block_frames > 0)
        convert_block(intake);

    /* The resampler holds the last samples back until it has heard what follows them. */
    double seconds = (double)intake->frames_taken / (double)intake->layout.rate;
    size_t wanted = WB_MAX((size_t)round(seconds * WB_SAMPLE_RATE), 1U);
    while (intake->samples_made < wanted)
        run_resampler(intake, NULL, WB_DOWNMIX_BLOCK_FRAMES, wanted - intake->samples_made);

    unsigned char digest[WB_DIGEST_BYTES];
    SHA256Update(&intake->hasher, (const uint8_t *)&seconds, sizeof seconds);
    SHA256Final(digest, &intake->hasher);
    wb_hash_of_digest(digest, id);
}
