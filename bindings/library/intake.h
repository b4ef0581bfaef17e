/* A game's frames become the samples that the analyzer takes: mono, at WB_SAMPLE_RATE. The frames are cut
 * into blocks of a fixed size first, so that how the game cuts them changes nothing. */
#ifndef WB_BINDINGS_LIBRARY_INTAKE_H
#define WB_BINDINGS_LIBRARY_INTAKE_H

#include <sha2.h>
#include <speex_resampler.h>

#include "analyzer/signal/downmix.h"
#include "base/hash.h"

/* Interleaved frames that belong to the game. One of the two pointers is set. */
typedef struct {
    const float *floats;
    const int16_t *integers;
    size_t count;
} wb_frames;

typedef struct {
    wb_layout layout;
    size_t frames_taken;
    float block[WB_DOWNMIX_BLOCK_FRAMES * WB_MOST_CHANNELS];
    size_t block_frames; /* that are in it */
    wb_downmix downmix;
    float mixed[WB_DOWNMIX_BLOCK_FRAMES];
    SHA2_CTX hasher;
    SpeexResamplerState *resampler; /* NULL if the rate is ours */
    size_t samples_made;
    WB_LIST(float) samples; /* the caller takes them from the front */
} wb_intake;

/* The layout has been checked. */
wb_intake *wb_intake_create(wb_layout layout);
void wb_intake_destroy(wb_intake *intake);

/* Takes at most one block from the front of `frames`. */
void wb_intake_take(wb_intake *intake, wb_frames *frames);

/* Adds the last samples, and gives a name for the sound. */
void wb_intake_finish(wb_intake *intake, char id[WB_HASH_SIZE]);

#endif
