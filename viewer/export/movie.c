#include "viewer/export/movie.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "analyzer/signal/rates.h"
#include "host/system/file.h"
#include "host/system/process.h"

/* The colours that players expect of HD video. The file says so, or each would make its own guess. */
static const char colour_filters[] = "scale=out_color_matrix=bt709:out_range=tv,"
                                     "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";

enum { KEYFRAME_SECONDS = 2 }; /* so that a player or an editor can seek */

/* A command line, and the words that were made for it. */
typedef struct {
    wb_command_line line;
    wb_texts made_words;
} ffmpeg_command;

/* It takes the word, which is freed with the command. */
static void add_word(ffmpeg_command *command, char *word) {
    WB_PUSH(&command->line, word);
    WB_PUSH(&command->made_words, word);
}

/* The same for the value. */
static void add_option(ffmpeg_command *command, const char *name, char *value) {
    WB_PUSH(&command->line, name);
    add_word(command, value);
}

static void add_inputs(ffmpeg_command *command, const wb_movie *movie) {
    const char *const picture[] = {"-f", "rawvideo", "-pix_fmt", movie->format->has_alpha ? "rgba" : "rgb24",
                                   "-i", "pipe:0",   NULL};
    const char *const sound[] = {"-f", "f32le", "-ac", "2", NULL};
    add_option(command, "-s", wb_format("%dx%d", movie->width, movie->height));
    add_option(command, "-r", wb_format("%.10g", movie->fps));
    wb_add_words(&command->line, picture);
    if (!movie->sound_path)
        return;
    wb_add_words(&command->line, sound);
    add_option(command, "-ar", wb_format("%d", WB_SAMPLE_RATE));
    /* "file:" keeps ffmpeg from taking a name for an option or a protocol. */
    add_option(command, "-i", wb_format("file:%s", movie->sound_path));
}

static void add_output(ffmpeg_command *command, const wb_movie *movie) {
    const wb_video_format *format = movie->format;
    /* clang-format off */
    const char *const colour[] = {
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv",
        "-pix_fmt", format->pixel_format, "-vf", colour_filters, NULL,
    };
    /* clang-format on */
    const char *const sound_rate[] = {"-ar", "48000", NULL};
    wb_add_words(&command->line, colour);
    wb_add_words(&command->line, format->picture_options);
    add_option(command, "-g", wb_format("%.0f", KEYFRAME_SECONDS * movie->fps));
    if (movie->sound_path) {
        wb_add_words(&command->line, format->sound_options);
        wb_add_words(&command->line, sound_rate);
    }
    add_option(command, "-metadata", wb_format("title=%s", movie->title));
    add_option(command, "-metadata", wb_format("artist=%s", movie->artist));
    add_option(command, "-f", wb_copy_text(format->muxer));
    add_word(command, wb_format("file:%s", movie->partial_path));
}

static bool spawn_ffmpeg(const wb_movie *movie, int frame_input, pid_t *child, wb_error *error) {
    const char *const program[] = {"ffmpeg", "-v", "error", "-y", NULL};
    ffmpeg_command command = {0};
    wb_add_words(&command.line, program);
    add_inputs(&command, movie);
    add_output(&command, movie);
    WB_PUSH(&command.line, NULL);
    wb_streams streams = {.input = frame_input, .output = -1, .errors = STDERR_FILENO};
    bool ok = wb_spawn_process(command.line.items, streams, child, error);
    WB_CLEAR(&command.line);
    wb_texts_free(&command.made_words);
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
        return wb_fail_within(error, "a video needs ffmpeg");
    }
    movie->ffmpeg = child;
    movie->frame_pipe = ends[1];
    return true;
}

bool wb_movie_begin(wb_movie *movie, const wb_soundtrack *soundtrack, wb_error *error) {
    assert(movie->format && movie->fps > 0);
    char *partial_name = wb_format(".warpbeat-%d.part", (int)getpid());
    movie->partial_path = wb_path_beside(movie->path, partial_name);
    free(partial_name);
    /* Creating it now finds a folder that cannot be written before any work is done. */
    if (!wb_write_file(movie->partial_path, "", 0, error))
        return wb_fail_within(error, "%s", movie->path);
    if (soundtrack) {
        movie->sound_path = wb_write_soundtrack(soundtrack, error);
        if (!movie->sound_path)
            return false;
    }
    return start_ffmpeg(movie, error);
}

bool wb_movie_add_frame(wb_movie *movie, const wb_picture *picture, wb_error *error) {
    assert(movie->ffmpeg);
    assert(picture->width == movie->width && picture->height == movie->height);
    assert(picture->has_alpha == movie->format->has_alpha);
    if (!wb_write_all(movie->frame_pipe, picture->pixels, wb_picture_bytes(picture)))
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
