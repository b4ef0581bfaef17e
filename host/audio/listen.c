#include "host/audio/listen.h"

#include <pthread.h>
#include <string.h>

#include "analyzer/chunk.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "host/system/threads.h"

enum { MOST_THREADS = 16, SLOTS_PER_THREAD = 2 };

/* Chunks go round a ring of slots: filled in order, worked in any order, collected in order. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t slots, filled, claimed, collected;
    wb_chunk *chunks;
    bool *worked;
    bool closing;
    bool hash_claimed, hashed;
    wb_error hash_error;
    const char *path;
    const wb_network *network;
    wb_features *features;
    WB_LIST(float) summaries;
} pipeline;

wb_listen_options wb_listen_defaults(void) {
    return (wb_listen_options){.audio = wb_audio_defaults(), .threads = wb_core_count()};
}

/* With the lock held: works the next chunk, or waits for news if there is none. */
static void work_or_wait(pipeline *self, wb_extractor *extractor) {
    if (self->claimed == self->filled) {
        pthread_cond_wait(&self->changed, &self->lock);
        return;
    }
    size_t slot = self->claimed++ % self->slots;
    pthread_mutex_unlock(&self->lock);
    wb_extract_chunk(extractor, &self->chunks[slot]);
    pthread_mutex_lock(&self->lock);
    self->worked[slot] = true;
    pthread_cond_broadcast(&self->changed);
}

/* With the lock held. */
static void hash_once(pipeline *self) {
    if (self->hash_claimed)
        return;
    self->hash_claimed = true;
    pthread_mutex_unlock(&self->lock);
    self->hashed = wb_hash_file(self->path, self->features->track.id, &self->hash_error);
    pthread_mutex_lock(&self->lock);
}

static void *help(void *argument) {
    pipeline *self = argument;
    wb_extractor *extractor = wb_extractor_create(self->network);
    pthread_mutex_lock(&self->lock);
    hash_once(self);
    while (!self->closing)
        work_or_wait(self, extractor);
    pthread_mutex_unlock(&self->lock);
    wb_extractor_destroy(extractor);
    return NULL;
}

#define APPEND(list, values, number) \
    (WB_RESERVE(list, (list)->count + (number)), \
     memcpy((list)->items + (list)->count, values, (number) * sizeof *(list)->items), \
     (list)->count += (number))

/* Takes the oldest chunk's results, and works on chunks until they are there. */
static void collect(pipeline *self, wb_extractor *extractor) {
    size_t slot = self->collected++ % self->slots;
    pthread_mutex_lock(&self->lock);
    while (!self->worked[slot])
        work_or_wait(self, extractor);
    self->worked[slot] = false;
    pthread_mutex_unlock(&self->lock);
    const wb_chunk *chunk = &self->chunks[slot];
    APPEND(&self->features->events, chunk->events, chunk->frames);
    APPEND(&self->features->energy, chunk->energy, chunk->frames);
    APPEND(&self->features->spectrum, chunk->spectrum, chunk->frames / 2);
    APPEND(&self->features->partials, chunk->partials, chunk->frames / 2);
    APPEND(&self->features->attacks, chunk->attacks, chunk->frames * WB_FRAME_HOP / WB_ATTACK_HOP);
    APPEND(&self->summaries, chunk->summaries, chunk->frames / 2 * WB_MODEL_WIDTH);
}

static bool stream(pipeline *self, wb_audio *audio, const wb_listen_options *options, wb_error *error) {
    wb_extractor *extractor = wb_extractor_create(self->network);
    const wb_chunk *previous = NULL;
    size_t total = 0;
    float reference = 0;
    bool ok = true;
    do {
        if (self->filled - self->collected == self->slots)
            collect(self, extractor);
        wb_chunk *chunk = &self->chunks[self->filled % self->slots];
        size_t kept = previous ? 2 * WB_CHUNK_MARGIN : WB_CHUNK_MARGIN,
               wanted = WB_COUNT(chunk->samples) - kept, got;
        if (previous)
            memcpy(chunk->samples, previous->samples + WB_CHUNK_SAMPLES, kept * sizeof(float));
        if (!(ok = wb_audio_read(audio, chunk->samples + kept, wanted, &got, error)))
            break;
        memset(chunk->samples + kept + got, 0, (wanted - got) * sizeof(float));
        total += got;
        size_t own = WB_MIN(total - self->filled * WB_CHUNK_SAMPLES, (size_t)WB_CHUNK_SAMPLES);
        chunk->frames = (own + WB_SLOW_HOP - 1) / WB_SLOW_HOP * 2;
        reference = fmaxf(reference, wb_loudest_power(chunk->samples, WB_COUNT(chunk->samples)));
        chunk->reference = reference;
        previous = chunk;
        pthread_mutex_lock(&self->lock);
        self->filled++;
        pthread_cond_broadcast(&self->changed);
        pthread_mutex_unlock(&self->lock);
        if (options->progress)
            options->progress(options->progress_context, wb_audio_progress(audio));
    } while (self->filled * WB_CHUNK_SAMPLES < total);
    while (self->collected < self->filled)
        collect(self, extractor);
    wb_extractor_destroy(extractor);
    self->features->track.duration = wb_round((double)total / WB_SAMPLE_RATE, 1e6);
    return ok;
}

static bool run(pipeline *self, wb_audio *audio, const wb_listen_options *options, wb_error *error) {
    int threads = WB_MAX(1, WB_MIN(options->threads, MOST_THREADS)), started = 0;
    self->slots = (size_t)threads * SLOTS_PER_THREAD + 1;
    self->chunks = WB_NEW(wb_chunk, self->slots);
    self->worked = WB_NEW(bool, self->slots);
    pthread_t helpers[MOST_THREADS];
    while (started + 1 < threads && pthread_create(&helpers[started], NULL, help, self) == 0)
        started++;
    bool ok = stream(self, audio, options, error);
    pthread_mutex_lock(&self->lock);
    hash_once(self);
    self->closing = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    while (started)
        pthread_join(helpers[--started], NULL);
    free(self->chunks);
    free(self->worked);
    if (ok && !self->hashed)
        *error = self->hash_error;
    return ok && self->hashed;
}

bool wb_listen(const char *path, const wb_listen_options *options, wb_features *features, wb_error *error) {
    *features = (wb_features){0};
    wb_network built_in;
    if (!options->network && !wb_network_built_in(&built_in, error))
        return false;
    wb_audio_options mono = options->audio;
    mono.channels = 1;
    wb_audio *audio = wb_audio_open(path, &mono, error);
    if (!audio)
        return false;
    pipeline self = {.lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER,
                     .path = path,
                     .network = options->network ? options->network : &built_in,
                     .features = features};
    bool ok = run(&self, audio, options, error);
    if (ok) {
        wb_clean_text(features->track.title, sizeof features->track.title, wb_audio_title(audio), SIZE_MAX);
        wb_audio_warnings(audio, &features->warnings);
        features->pulse.count = features->spectrum.count;
        WB_RESERVE(&features->pulse, features->pulse.count);
        wb_network_back(self.network, self.summaries.items, features->pulse.count, options->threads,
                        features->pulse.items);
    } else {
        wb_features_free(features);
    }
    WB_CLEAR(&self.summaries);
    wb_audio_close(audio);
    return ok;
}
