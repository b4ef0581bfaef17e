#include "viewer/sound/pcm_cache.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/numbers.h"
#include "host/system/file.h"
#include "viewer/sound/stereo.h"

/* Samples are kept in 16 bits, which halves the file. */
#define FULL_SCALE 32767.0

/* How long a reader that must have its samples sleeps before it looks again. Polling leaves the decoding
 * thread and the audio callback free of locks. */
enum { WAIT_MICROSECONDS = 1000 };

enum { BLOCK_FRAMES = 4096 };

struct wb_pcm_cache {
    wb_audio *audio;  /* the decoding thread's own while it runs */
    int16_t *samples; /* the mapping */
    int64_t frame_count;
    /* The thread raises this after it has written the frames, and never writes below it. So readers need no
     * lock. */
    _Atomic int64_t ready_frames;
    atomic_bool closing;
    pthread_t thread;
};

static size_t mapping_size(const wb_pcm_cache *cache) {
    return (size_t)cache->frame_count * WB_STEREO_CHANNELS * sizeof *cache->samples;
}

/* Returns the frames that it decoded, which are none at the end or after an error. */
static size_t decode_block(wb_pcm_cache *cache, int64_t first) {
    float block[WB_STEREO_CHANNELS * BLOCK_FRAMES];
    size_t wanted = (size_t)WB_MIN(BLOCK_FRAMES, cache->frame_count - first);
    size_t count;
    wb_error ignored;
    if (!wb_audio_read(cache->audio, block, wanted, &count, &ignored))
        return 0;
    assert(count <= wanted);

    int16_t *samples = cache->samples + WB_STEREO_CHANNELS * first;
    for (size_t i = 0; i < WB_STEREO_CHANNELS * count; i++)
        samples[i] = (int16_t)lrint(wb_clamp(block[i], -1, 1) * FULL_SCALE);
    return count;
}

static void *decode_track(void *context) {
    wb_pcm_cache *cache = context;
    int64_t decoded = 0;
    while (!atomic_load(&cache->closing)) {
        size_t count = decode_block(cache, decoded);
        if (count == 0)
            break;
        decoded += (int64_t)count;
        atomic_store(&cache->ready_frames, decoded);
    }
    /* Whatever could not be decoded plays as silence. */
    atomic_store(&cache->ready_frames, cache->frame_count);
    return NULL;
}

/* Returns MAP_FAILED, with errno set, on failure. The space is reserved first, because writing through a
 * mapping to a full disk would kill the program. */
static void *map_unlinked(int file, const char *path, size_t size) {
    if (unlink(path) != 0)
        return MAP_FAILED;
    errno = posix_fallocate(file, 0, (off_t)size);
    if (errno != 0)
        return MAP_FAILED;
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

/* `path` is a pattern for mkstemp. */
static bool map_temporary_file(wb_pcm_cache *cache, char *path, wb_error *error) {
    cache->samples = MAP_FAILED;
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0) {
        cache->samples = map_unlinked(file, path, mapping_size(cache));
        int map_errno = errno;
        close(file);
        errno = map_errno;
    }
    if (cache->samples == MAP_FAILED)
        return wb_fail_system(error, "%s: cannot keep the decoded audio there; set TMPDIR", path);
    return true;
}

wb_pcm_cache *wb_pcm_cache_open(const char *path, wb_audio_options options, double seconds, wb_error *error) {
    options.channels = WB_STEREO_CHANNELS;
    wb_audio *audio = wb_audio_open(path, &options, error);
    return audio ? wb_pcm_cache_start(audio, seconds, error) : NULL;
}

wb_pcm_cache *wb_pcm_cache_start(wb_audio *audio, double seconds, wb_error *error) {
    wb_pcm_cache *cache = WB_NEW(wb_pcm_cache, 1);
    cache->audio = audio;
    cache->frame_count = llround(seconds * WB_SAMPLE_RATE) + 1;
    char *temporary_path = wb_temporary_name();
    bool is_mapped = map_temporary_file(cache, temporary_path, error);
    free(temporary_path);
    if (!is_mapped) {
        wb_audio_close(audio);
        free(cache);
        return NULL;
    }

    int status = pthread_create(&cache->thread, NULL, decode_track, cache);
    if (status != 0)
        wb_host_out_of_memory();
    return cache;
}

void wb_pcm_cache_close(wb_pcm_cache *cache) {
    if (!cache)
        return;
    atomic_store(&cache->closing, true);
    pthread_join(cache->thread, NULL);
    wb_audio_close(cache->audio);
    munmap(cache->samples, mapping_size(cache));
    free(cache);
}

bool wb_pcm_cache_read(const wb_pcm_cache *cache, int64_t first, size_t count, float *frames) {
    int64_t needed_frames = WB_MIN(first + (int64_t)count, cache->frame_count);
    if (atomic_load(&cache->ready_frames) < needed_frames)
        return false;

    int64_t sample_count = WB_STEREO_CHANNELS * cache->frame_count;
    for (size_t i = 0; i < WB_STEREO_CHANNELS * count; i++) {
        int64_t index = WB_STEREO_CHANNELS * first + (int64_t)i;
        if (index >= 0 && index < sample_count)
            frames[i] = (float)(cache->samples[index] / FULL_SCALE);
        else
            frames[i] = 0;
    }
    return true;
}

void wb_pcm_cache_read_mono(const wb_pcm_cache *cache, int64_t first, size_t count, float *samples) {
    float block[WB_STEREO_CHANNELS * BLOCK_FRAMES] = {0};
    for (size_t done = 0; done < count; done += BLOCK_FRAMES) {
        size_t length = WB_MIN(count - done, BLOCK_FRAMES);
        while (!wb_pcm_cache_read(cache, first + (int64_t)done, length, block))
            usleep(WAIT_MICROSECONDS);
        for (size_t i = 0; i < length; i++)
            samples[done + i] = (block[WB_STEREO_CHANNELS * i] + block[WB_STEREO_CHANNELS * i + 1]) / 2;
    }
}
