#include "viewer/export/movie.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "host/system/file.h"
#include "host/system/process.h"

enum { BLOCK = 4096 };

/* ffmpeg gets the samples that the picture was timed by, so no other decoder can shift them. */
static bool write_sound(wb_movie *movie, const wb_song *song, wb_audio_options options, wb_error *error) {
    options.channels = 2;
    int file = mkostemp(movie->sound = wb_temporary_name(), O_CLOEXEC);
    wb_audio *audio = file >= 0 || wb_fail_system(error, "%s: cannot create it; set TMPDIR", movie->sound)
                          ? wb_audio_open(song->path, &options, error)
                          : NULL;
    int64_t first = llround(movie->start * WB_SAMPLE_RATE),
            end = first + movie->frames * WB_SAMPLE_RATE / movie->fps;
    bool ok = audio != NULL;
    for (int64_t at = 0; ok && at < end;) {
        float block[2 * BLOCK] = {0};
        size_t wanted = (size_t)WB_MIN(BLOCK, (at < first ? first : end) - at), count;
        ok = wb_audio_read(audio, block, wanted, &count, error) &&
             (at < first || wb_write_all(file, block, 2 * wanted * sizeof *block) ||
              wb_fail_system(error, "%s: cannot write it", movie->sound));
        at += (int64_t)wanted;
    }
    if (audio)
        wb_audio_close(audio);
    if (file >= 0)
        close(file);
    return ok;
}

bool wb_movie_begin(wb_movie *movie, const wb_song *song, wb_audio_options options, wb_error *error) {
    char size[32], rate[16], name[48];
    int ends[2];
    snprintf(size, sizeof size, "%dx%d", movie->width, movie->height);
    snprintf(rate, sizeof rate, "%d", movie->fps);
    snprintf(name, sizeof name, ".warpbeat-%d.part", (int)getpid());
    movie->partial = wb_path_beside(movie->path, name);
    if (!wb_write_file(movie->partial, "", 0, error))
        return wb_fail_within(error, "%s", movie->path);
    if (!write_sound(movie, song, options, error) ||
        (pipe2(ends, O_CLOEXEC) && !wb_fail_system(error, "cannot start ffmpeg")))
        return false;
    char *sound = wb_format("file:%s", movie->sound), *target = wb_format("file:%s", movie->partial);
    const char *const words[] = {
        "ffmpeg",      "-v",     "error",    "-y",      "-f",        "rawvideo",
        "-pix_fmt",    "rgb24",  "-s",       size,      "-r",        rate,
        "-i",          "pipe:0", "-f",       "f32le",   "-ar",       "44100",
        "-ac",         "2",      "-i",       sound,     "-vf",       "scale=out_color_matrix=bt709",
        "-colorspace", "bt709",  "-pix_fmt", "yuv420p", "-crf",      "18",
        "-preset",     "fast",   "-b:a",     "256k",    "-movflags", "+faststart",
        "-f",          "mp4",    target,     NULL};
    signal(SIGPIPE, SIG_IGN);
    bool ok = wb_spawn_process(words, (wb_streams){ends[0], -1, STDERR_FILENO}, &movie->child, error) ||
              wb_fail_within(error, "an MP4 needs ffmpeg");
    movie->child = ok ? movie->child : 0;
    close(ends[0]);
    if (ok)
        movie->input = ends[1];
    else
        close(ends[1]);
    free(sound);
    free(target);
    return ok;
}

bool wb_movie_add(wb_movie *movie, const uint8_t *pixels, wb_error *error) {
    return wb_write_all(movie->input, pixels, 3 * (size_t)movie->width * (size_t)movie->height) ||
           wb_fail(error, "%s: ffmpeg stopped early", movie->path);
}

bool wb_movie_end(wb_movie *movie, bool ok, wb_error *error) {
    if (movie->child) {
        close(movie->input);
        int status = wb_wait_process(movie->child);
        ok = ok && (!status || wb_fail(error, "%s: ffmpeg could not write it", movie->path));
    }
    ok = ok &&
         (!rename(movie->partial, movie->path) || wb_fail_system(error, "%s: cannot write it", movie->path));
    unlink(movie->partial);
    if (movie->sound)
        unlink(movie->sound);
    free(movie->partial);
    free(movie->sound);
    return ok;
}
