#include "viewer/export/movie.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/numbers.h"
#include "host/system/file.h"
#include "host/system/process.h"
#include "viewer/sound/stereo.h"

enum { BLOCK_FRAMES = 4096 };

/* Decodes from the track's start, and keeps the frames from `first` up to `end`. Past the track's end it
 * writes silence. */
static bool copy_samples(const wb_movie *movie, wb_audio *audio, int64_t first, int64_t end, int file,
                         wb_error *error) {
    int64_t position = 0;
    while (position < end) {
        bool is_skipping = position < first;
        int64_t stop = is_skipping ? first : end;
        size_t wanted = (size_t)WB_MIN(BLOCK_FRAMES, stop - position);
        float block[WB_STEREO_CHANNELS * BLOCK_FRAMES] = {0};
        size_t count;
        if (!wb_audio_read(audio, block, wanted, &count, error))
            return false;
        if (!is_skipping && !wb_write_all(file, block, WB_STEREO_CHANNELS * wanted * sizeof *block))
            return wb_fail_system(error, "%s: cannot write it", movie->sound_path);
        position += (int64_t)wanted;
    }
    return true;
}

/* ffmpeg gets the samples that the picture was timed by, so no other decoder can shift them. */
static bool write_sound(wb_movie *movie, const wb_song *song, wb_audio_options options, wb_error *error) {
    movie->sound_path = wb_temporary_name();
    int file = mkostemp(movie->sound_path, O_CLOEXEC);
    if (file < 0)
        return wb_fail_system(error, "%s: cannot create it; set TMPDIR", movie->sound_path);

    options.channels = WB_STEREO_CHANNELS;
    int64_t lap_frames = movie->lap_seconds > 0 ? llround(movie->lap_seconds * WB_SAMPLE_RATE) : INT64_MAX;
    int64_t first = llround(movie->start * WB_SAMPLE_RATE) % lap_frames;
    int64_t remaining = movie->frame_count * WB_SAMPLE_RATE / movie->fps;
    bool ok = true;
    /* A loop is decoded again for each lap. */
    while (ok && remaining > 0) {
        int64_t count = WB_MIN(remaining, lap_frames - first);
        wb_audio *audio = wb_audio_open(song->path, &options, error);
        ok = audio && copy_samples(movie, audio, first, first + count, file, error);
        if (audio)
            wb_audio_close(audio);
        remaining -= count;
        first = 0;
    }
    close(file);
    return ok;
}

static bool spawn_ffmpeg(const wb_movie *movie, int frame_input, pid_t *child, wb_error *error) {
    static_assert(WB_SAMPLE_RATE == 44100, "the arguments below give the rate");
    char *size = wb_format("%dx%d", movie->width, movie->height);
    char *fps = wb_format("%d", movie->fps);
    /* "file:" keeps ffmpeg from taking a name for an option or a protocol. */
    char *sound = wb_format("file:%s", movie->sound_path);
    char *output = wb_format("file:%s", movie->partial_path);
    /* clang-format off */
    const char *const words[] = {
        "ffmpeg", "-v", "error", "-y",
        /* The two inputs. */
        "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-r", fps, "-i", "pipe:0",
        "-f", "f32le", "-ar", "44100", "-ac", "2", "-i", sound,
        /* The colours and pixel format that players expect of HD video. */
        "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-pix_fmt", "yuv420p",
        /* High quality, and the index first so that it can play while it downloads. */
        "-crf", "18", "-preset", "fast", "-b:a", "256k", "-movflags", "+faststart",
        "-f", "mp4", output, NULL,
    };
    /* clang-format on */
    wb_streams streams = {.input = frame_input, .output = -1, .errors = STDERR_FILENO};
    bool ok = wb_spawn_process(words, streams, child, error);
    free(size);
    free(fps);
    free(sound);
    free(output);
    return ok;
}

static bool start_ffmpeg(wb_movie *movie, wb_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return wb_fail_system(error, "cannot start ffmpeg");
    signal(SIGPIPE, SIG_IGN); /* if ffmpeg ends early, a write fails instead */

    pid_t child;
    bool started = spawn_ffmpeg(movie, ends[0], &child, error);
    close(ends[0]);
    if (!started) {
        close(ends[1]);
        return wb_fail_within(error, "an MP4 needs ffmpeg");
    }
    movie->ffmpeg = child;
    movie->frame_pipe = ends[1];
    return true;
}

bool wb_movie_begin(wb_movie *movie, const wb_song *song, wb_audio_options options, wb_error *error) {
    assert(movie->fps > 0 && movie->frame_count > 0);
    char *partial_name = wb_format(".warpbeat-%d.part", (int)getpid());
    movie->partial_path = wb_path_beside(movie->path, partial_name);
    free(partial_name);
    /* Creating it now finds a folder that cannot be written before any work is done. */
    if (!wb_write_file(movie->partial_path, "", 0, error))
        return wb_fail_within(error, "%s", movie->path);
    if (!write_sound(movie, song, options, error))
        return false;
    return start_ffmpeg(movie, error);
}

bool wb_movie_add_frame(wb_movie *movie, const uint8_t *pixels, wb_error *error) {
    assert(movie->ffmpeg);
    size_t size = WB_RGB_PIXEL_BYTES * (size_t)movie->width * (size_t)movie->height;
    if (!wb_write_all(movie->frame_pipe, pixels, size))
        return wb_fail(error, "%s: ffmpeg stopped early", movie->path);
    return true;
}

static bool finish_file(const wb_movie *movie, bool is_complete, wb_error *error) {
    int status = 0;
    if (movie->ffmpeg) {
        close(movie->frame_pipe);
        status = wb_wait_process(movie->ffmpeg);
    }
    if (!is_complete)
        return false;
    if (status != 0)
        return wb_fail(error, "%s: ffmpeg could not write it", movie->path);
    if (rename(movie->partial_path, movie->path) != 0)
        return wb_fail_system(error, "%s: cannot write it", movie->path);
    return true;
}

bool wb_movie_end(wb_movie *movie, bool is_complete, wb_error *error) {
    bool ok = finish_file(movie, is_complete, error);
    unlink(movie->partial_path);
    if (movie->sound_path)
        unlink(movie->sound_path);
    free(movie->partial_path);
    free(movie->sound_path);
    return ok;
}
