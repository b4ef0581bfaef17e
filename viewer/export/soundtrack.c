/* A frame here is one sample of each channel. */
#include "viewer/export/soundtrack.h"

#include <assert.h>
#include <unistd.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "viewer/sound/stereo.h"

enum {
    BLOCK_FRAMES = 4096,
    FRAME_BYTES = WB_STEREO_CHANNELS * sizeof(float),
    /* A fifth of a second: long enough to join held notes, and too short to play a drum twice. */
    SEAM_FRAMES = WB_SAMPLE_RATE / 5,
};

typedef struct {
    const wb_soundtrack *soundtrack;
    char *path;
    int file;
    wb_error *error;
} sound_writer;

static bool fail_to_write(const sound_writer *writer) {
    return wb_fail_system(writer->error, "%s: cannot write it", writer->path);
}

/* Decodes from the track's start, and keeps the frames from `first` up to `end`. Outside the track it writes
 * silence. */
static bool copy_frames(const sound_writer *writer, wb_audio *audio, int64_t first, int64_t end) {
    int64_t position = WB_MIN(first, 0);
    while (position < end) {
        bool is_skipping = position < first;
        int64_t stop = is_skipping ? first : end;
        if (position < 0)
            stop = WB_MIN(stop, 0);
        size_t wanted = (size_t)WB_MIN(BLOCK_FRAMES, stop - position);
        float block[WB_STEREO_CHANNELS * BLOCK_FRAMES] = {0};
        size_t count;
        if (position >= 0 && !wb_audio_read(audio, block, wanted, &count, writer->error))
            return false;
        if (!is_skipping && !wb_write_all(writer->file, block, wanted * FRAME_BYTES))
            return fail_to_write(writer);
        position += (int64_t)wanted;
    }
    return true;
}

/* A loop is decoded again for each lap. */
static bool append_frames(const sound_writer *writer, int64_t first, int64_t count) {
    const wb_soundtrack *soundtrack = writer->soundtrack;
    wb_audio_options options = soundtrack->options;
    options.channels = WB_STEREO_CHANNELS;
    int64_t lap_frames = llround(soundtrack->lap_seconds * WB_SAMPLE_RATE);
    if (lap_frames > 0)
        first %= lap_frames;
    while (count > 0) {
        int64_t in_lap = lap_frames > 0 ? WB_MIN(count, lap_frames - first) : count;
        wb_audio *audio = wb_audio_open(soundtrack->audio_path, &options, writer->error);
        bool ok = audio && copy_frames(writer, audio, first, first + in_lap);
        wb_audio_close(audio);
        if (!ok)
            return false;
        count -= in_lap;
        first = 0;
    }
    return true;
}

/* The file has `count` frames from `first`. What came before them is put after them, mixed into their end,
 * and cut off again. */
static bool fade_end_into_lead_in(const sound_writer *writer, int64_t first, int64_t count) {
    int64_t seam_frames = WB_MIN(count, SEAM_FRAMES);
    if (!append_frames(writer, first - seam_frames, seam_frames))
        return false;
    size_t samples = WB_STEREO_CHANNELS * (size_t)seam_frames;
    size_t size = samples * sizeof(float);
    off_t offset = (count - seam_frames) * FRAME_BYTES;
    float *ending = WB_NEW(float, 2 * samples);
    const float *lead_in = ending + samples;
    bool ok = pread(writer->file, ending, 2 * size, offset) == (ssize_t)(2 * size);
    for (size_t i = 0; i < samples; i++)
        ending[i] = (float)wb_mix(ending[i], lead_in[i], wb_smoothstep((double)(i + 1) / (double)samples));
    ok = ok && pwrite(writer->file, ending, size, offset) == (ssize_t)size;
    free(ending);
    if (!ok || ftruncate(writer->file, count * FRAME_BYTES) != 0)
        return fail_to_write(writer);
    return true;
}

char *wb_write_soundtrack(const wb_soundtrack *soundtrack, wb_error *error) {
    assert(soundtrack->start >= 0 && soundtrack->seconds > 0);
    sound_writer writer = {.soundtrack = soundtrack, .error = error};
    writer.file = wb_create_temporary_file(&writer.path, error);
    if (writer.file < 0)
        return NULL;
    int64_t first = llround(soundtrack->start * WB_SAMPLE_RATE);
    int64_t count = llround(soundtrack->seconds * WB_SAMPLE_RATE);
    bool ok = append_frames(&writer, first, count);
    if (ok && soundtrack->is_seamless)
        ok = fade_end_into_lead_in(&writer, first, count);
    close(writer.file);
    if (ok)
        return writer.path;
    unlink(writer.path);
    free(writer.path);
    return NULL;
}
