/* The calling thread decodes into a ring of chunks, and helper threads extract them. When the ring is full
 * the calling thread extracts too, until the oldest chunk can be collected and its slot filled again. The
 * first thread with nothing else to do hashes the file. */
#include "host/audio/listen.h"

#include <assert.h>
#include <pthread.h>

#include "analyzer/feature_stream.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "host/system/threads.h"

enum {
    MOST_THREADS = 16,    /* one thread decodes for all of them, and each costs two chunks of memory */
    SLOTS_PER_THREAD = 2, /* a chunk in work and one waiting, so that no thread waits for the decoder */
};

typedef struct {
    wb_chunk chunk;
    bool extracted; /* under the lock */
} ring_slot;

typedef struct {
    const char *path;
    const wb_network *network;
    wb_features *features;
    ring_slot *slots; /* chunk i lies in slot i % slot_count */
    size_t slot_count;

    /* The calling thread's alone. */
    wb_feature_stream stream;
    size_t chunks_collected;

    /* Under the lock. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t chunks_offered;
    size_t chunks_claimed;
    bool hash_claimed;
    bool closing;

    /* Written by the thread that claimed the hash, and read once all have ended. */
    bool hashed;
    wb_error hash_error;
} chunk_ring;

wb_listen_options wb_listen_defaults(void) {
    return (wb_listen_options){.audio = wb_audio_defaults(), .threads = wb_core_count()};
}

static ring_slot *slot_of(const chunk_ring *ring, size_t chunk_index) {
    return &ring->slots[chunk_index % ring->slot_count];
}

/* With the lock held: extracts the next chunk, or waits for a change if there is none. */
static void extract_or_wait(chunk_ring *ring, wb_extractor *extractor) {
    if (ring->chunks_claimed == ring->chunks_offered) {
        pthread_cond_wait(&ring->changed, &ring->lock);
        return;
    }
    ring_slot *slot = slot_of(ring, ring->chunks_claimed);
    ring->chunks_claimed++;
    pthread_mutex_unlock(&ring->lock);
    wb_extract_chunk(extractor, &slot->chunk);
    pthread_mutex_lock(&ring->lock);
    slot->extracted = true;
    pthread_cond_broadcast(&ring->changed);
}

/* With the lock held. */
static void hash_file_once(chunk_ring *ring) {
    if (ring->hash_claimed)
        return;
    ring->hash_claimed = true;
    pthread_mutex_unlock(&ring->lock);
    ring->hashed = wb_hash_file(ring->path, ring->features->track.id, &ring->hash_error);
    pthread_mutex_lock(&ring->lock);
}

static void *run_helper(void *argument) {
    chunk_ring *ring = argument;
    wb_extractor *extractor = wb_extractor_create(ring->network);
    pthread_mutex_lock(&ring->lock);
    hash_file_once(ring);
    while (!ring->closing)
        extract_or_wait(ring, extractor);
    pthread_mutex_unlock(&ring->lock);
    wb_extractor_destroy(extractor);
    return NULL;
}

static size_t chunks_in_ring(const chunk_ring *ring) {
    return ring->stream.chunks_filled - ring->chunks_collected;
}

/* Takes the oldest chunk's results, and extracts chunks until they are there. */
static void collect_oldest(chunk_ring *ring, wb_extractor *extractor) {
    assert(chunks_in_ring(ring) > 0);
    ring_slot *slot = slot_of(ring, ring->chunks_collected);
    pthread_mutex_lock(&ring->lock);
    while (!slot->extracted)
        extract_or_wait(ring, extractor);
    slot->extracted = false;
    pthread_mutex_unlock(&ring->lock);
    wb_feature_stream_collect(&ring->stream, &slot->chunk, ring->features);
    ring->chunks_collected++;
}

static bool read_samples(void *audio, float *samples, size_t wanted, size_t *count, wb_error *error) {
    return wb_audio_read(audio, samples, wanted, count, error);
}

static bool fill_chunks(chunk_ring *ring, wb_extractor *extractor, wb_audio *audio,
                        const wb_listen_options *options, wb_error *error) {
    const wb_sample_reader reader = {read_samples, audio};
    while (wb_feature_stream_has_more(&ring->stream)) {
        if (options->is_cancelled && atomic_load(options->is_cancelled))
            return wb_fail_as(error, WB_ERROR_CANCELLED, "the listening was cancelled");
        if (chunks_in_ring(ring) == ring->slot_count)
            collect_oldest(ring, extractor);
        ring_slot *slot = slot_of(ring, ring->stream.chunks_filled);
        if (!wb_feature_stream_fill(&ring->stream, &reader, &slot->chunk, error))
            return false;
        pthread_mutex_lock(&ring->lock);
        ring->chunks_offered++;
        pthread_cond_broadcast(&ring->changed);
        pthread_mutex_unlock(&ring->lock);
        if (options->progress)
            options->progress(options->progress_context, wb_audio_progress(audio));
    }
    return true;
}

/* Returns how many started. A thread that cannot start costs only time. */
static int start_helpers(chunk_ring *ring, pthread_t *helpers, int wanted) {
    for (int i = 0; i < wanted; i++)
        if (pthread_create(&helpers[i], NULL, run_helper, ring) != 0)
            return i;
    return wanted;
}

static void stop_helpers(chunk_ring *ring, const pthread_t *helpers, int count) {
    pthread_mutex_lock(&ring->lock);
    hash_file_once(ring);
    ring->closing = true;
    pthread_cond_broadcast(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
    for (int i = 0; i < count; i++)
        pthread_join(helpers[i], NULL);
}

static bool run_ring(chunk_ring *ring, wb_audio *audio, const wb_listen_options *options, wb_error *error) {
    int threads = WB_MAX(1, WB_MIN(options->threads, MOST_THREADS));
    ring->slot_count = (size_t)threads * SLOTS_PER_THREAD + 1;
    ring->slots = WB_NEW(ring_slot, ring->slot_count);
    pthread_t helpers[MOST_THREADS];
    int helper_count = start_helpers(ring, helpers, threads - 1);

    wb_extractor *extractor = wb_extractor_create(ring->network);
    bool decoded = fill_chunks(ring, extractor, audio, options, error);
    while (chunks_in_ring(ring) > 0)
        collect_oldest(ring, extractor);
    wb_extractor_destroy(extractor);

    stop_helpers(ring, helpers, helper_count);
    wb_free(ring->slots);
    if (!decoded)
        return false;
    if (!ring->hashed)
        *error = ring->hash_error;
    return ring->hashed;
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
    chunk_ring ring = {
        .path = path,
        .network = options->network ? options->network : &built_in,
        .features = features,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    bool listened = run_ring(&ring, audio, options, error);
    if (listened) {
        wb_clean_text(features->track.title, sizeof features->track.title, wb_audio_title(audio), SIZE_MAX);
        features->track.tags = *wb_audio_tags(audio);
        wb_audio_warnings(audio, &features->warnings);
        wb_feature_stream_finish(&ring.stream, ring.network, options->threads, features);
    } else {
        wb_features_free(features);
    }
    wb_feature_stream_free(&ring.stream);
    wb_audio_close(audio);
    return listened;
}
