#include "viewer/export/render.h"

#include <signal.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "host/options/progress.h"
#include "host/system/file.h"
#include "host/system/png.h"
#include "host/system/process.h"
#include "viewer/export/headless.h"
#include "viewer/export/movie.h"
#include "viewer/options.h"
#include "viewer/renderer.h"

/* A loop is drawn up to here. The game runs from its start, and this bounds that work. */
#define LATEST_LOOP_SECONDS 7200.0

enum {
    DEFAULT_FPS = 60,
    MOST_FPS = 240,
    WARM_UP_FRAMES = 10, /* are left out of a benchmark, because the driver compiles shaders in them */
};

typedef struct {
    /* From the command line. */
    wb_viewer_options options;
    wb_overlay overlay;
    wb_when still_time; /* unset for a video */
    int fps;
    bool is_benchmark;
    const char *output_path; /* may be NULL for a benchmark */

    wb_content *content;
    double start, end; /* in seconds */
    wb_playthrough game;
    wb_headless_context headless;
    wb_renderer *renderer;
    wb_render_target target;
    uint8_t *bottom_up_pixels; /* as OpenGL gives them */
    uint8_t *pixels;
} render_job;

static volatile sig_atomic_t interrupting_signal;

static void on_interrupt(int signal_number) {
    interrupting_signal = signal_number;
}

/* The game always runs from its start, so that a still and a frame of a movie at that time are the same. */
static void draw_frame(render_job *job, double time) {
    wb_playthrough_advance(&job->game, time, NULL);
    wb_renderer_draw(job->renderer, &job->game, job->options.draw, &job->overlay, job->target.framebuffer);
}

/* Fills the job's pixels, from the top row down. */
static void read_pixels(render_job *job) {
    size_t row_size = WB_RGB_PIXEL_BYTES * (size_t)job->target.width;
    size_t rows = (size_t)job->target.height;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, job->target.width, job->target.height, GL_RGB, GL_UNSIGNED_BYTE,
                 job->bottom_up_pixels);
    for (size_t row = 0; row < rows; row++)
        memcpy(job->pixels + row * row_size, job->bottom_up_pixels + (rows - 1 - row) * row_size, row_size);
}

static long count_frames(const render_job *job) {
    return lround(fmax((job->end - job->start) * job->fps, 1));
}

static double frame_time(const render_job *job, long frame) {
    return job->start + (double)frame / job->fps;
}

static bool write_still(render_job *job, wb_error *error) {
    draw_frame(job, job->start);
    read_pixels(job);
    wb_buffer png = {0};
    bool ok = wb_encode_png(job->pixels, (size_t)job->target.width, (size_t)job->target.height, WB_PNG_SMALL,
                            &png, error);
    if (ok)
        ok = wb_write_file(job->output_path, png.items, png.count, error);
    WB_CLEAR(&png);
    return ok;
}

static bool add_movie_frames(render_job *job, wb_movie *movie, wb_error *error) {
    for (long frame = 0; frame < movie->frame_count; frame++) {
        draw_frame(job, frame_time(job, frame));
        wb_show_progress("Rendering", (double)(frame + 1) / (double)movie->frame_count);
        if (interrupting_signal)
            return wb_fail(error, "%s: interrupted, so it was not written", movie->path);
        read_pixels(job);
        if (!wb_movie_add_frame(movie, job->pixels, error))
            return false;
    }
    return true;
}

static bool write_movie(render_job *job, wb_error *error) {
    wb_movie movie = {
        .path = job->output_path,
        .width = job->target.width,
        .height = job->target.height,
        .fps = job->fps,
        .start = job->start,
        .lap_seconds = wb_playthrough_loops(&job->game) ? wb_level_about(job->content->level)->duration : 0,
        .frame_count = count_frames(job),
    };
    /* Caught, so that the temporary files are removed. */
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_interrupt);
    bool ok = wb_movie_begin(&movie, job->content->song, job->options.content.flags.listening.audio, error);
    if (ok)
        ok = add_movie_frames(job, &movie, error);
    return wb_movie_end(&movie, ok, error);
}

static void run_benchmark(render_job *job) {
    wb_doubles milliseconds = {0};
    int most_draw_calls = 0;
    for (long frame = -WARM_UP_FRAMES; frame < count_frames(job); frame++) {
        double began = wb_now();
        draw_frame(job, frame_time(job, WB_MAX(frame, 0)));
        glFinish();
        int draw_calls = wb_gl_take_draw_count();
        most_draw_calls = WB_MAX(most_draw_calls, draw_calls);
        if (frame >= 0)
            WB_PUSH(&milliseconds, 1e3 * (wb_now() - began));
    }
    double median = wb_quantile(milliseconds.items, milliseconds.count, 0.5);
    double p99 = wb_quantile(milliseconds.items, milliseconds.count, 0.99);
    printf("{\"renderer\": \"%s\", \"frames\": %zu, \"median_ms\": %.2f, \"p99_ms\": %.2f, "
           "\"most_draw_calls\": %d}\n",
           glGetString(GL_RENDERER), milliseconds.count, median, p99, most_draw_calls);
    WB_CLEAR(&milliseconds);
}

static bool is_still(const render_job *job) {
    return job->still_time.unit != WB_UNSET;
}

static void check_output_options(const render_job *job, wb_arguments *arguments) {
    const wb_viewer_options *options = &job->options;
    const char *suffix = is_still(job) ? ".png" : ".mp4";
    bool has_span = options->from.unit || options->to.unit;
    bool has_odd_side = options->draw.width % 2 != 0 || options->draw.height % 2 != 0;
    if (!job->output_path || !wb_has_suffix(job->output_path, suffix))
        wb_arguments_fail(
            arguments, "give --at TIME -o FILE.png for a picture, or -o FILE.mp4 without --at for a video");
    else if (is_still(job) && has_span)
        wb_arguments_fail(arguments, "--at is for a picture, and --from and --to are for a video");
    else if (!is_still(job) && has_odd_side)
        wb_arguments_fail(arguments, "a video's --size needs even sides");
}

static bool read_arguments(render_job *job, wb_arguments *arguments) {
    job->options = wb_read_viewer_options(arguments);
    job->fps = (int)wb_whole_argument(arguments, "fps", 1, MOST_FPS, DEFAULT_FPS);
    job->overlay.screen = (wb_screen)wb_choice_argument(arguments, "screen", wb_screen_names, WB_SCREEN_PLAY);
    job->still_time = wb_time_argument(arguments, "at");
    job->is_benchmark = wb_argument(arguments, "benchmark") != NULL;
    job->output_path = wb_argument(arguments, "output");
    if (!job->is_benchmark)
        check_output_options(job, arguments);
    return !arguments->failed;
}

static bool choose_span(render_job *job, wb_error *error) {
    double duration = job->content->music.analysis.track.duration;
    wb_when start = is_still(job) ? job->still_time : job->options.from;
    job->start = wb_seconds_in(job->content, start, 0);
    bool loops = wb_playthrough_loops(&job->game);
    double latest = loops ? fmax(duration, LATEST_LOOP_SECONDS) : duration;
    /* A video of a loop lasts one lap, unless it is told where to end. */
    double usual_end = loops ? job->start + duration : duration;
    job->end = fmin(wb_seconds_in(job->content, job->options.to, usual_end), latest);
    if (job->start < 0 || job->start > latest)
        return wb_fail(error, "%s: lasts %.2f s, so it has no time %.2f s", job->options.content.source,
                       latest, job->start);
    if (!is_still(job) && job->end <= job->start)
        return wb_fail_as(error, WB_ERROR_USAGE, "--to must be later than --from");
    return true;
}

static bool load_game(render_job *job, wb_error *error) {
    wb_texts unwatched_files = {0};
    job->content = wb_content_load(&job->options.content, &unwatched_files, error);
    wb_texts_free(&unwatched_files);
    if (!job->content || !wb_open_game(&job->options, job->content, &job->game, error))
        return false;
    if (!choose_span(job, error))
        return false;
    if (job->options.draw.view == WB_VIEW_SPECTRUM)
        wb_song_meters_finish(job->content->song->meters);
    job->game.autopilot = !job->game.has_playback;
    wb_playthrough_start(&job->game, 0);
    return true;
}

static bool start_graphics(render_job *job, wb_error *error) {
    const wb_draw_options *draw = &job->options.draw;
    if (!wb_headless_open(&job->headless, error))
        return false;
    job->renderer = wb_renderer_create(draw->low_quality, error);
    if (!job->renderer)
        return false;

    size_t size = WB_RGB_PIXEL_BYTES * (size_t)draw->width * (size_t)draw->height;
    job->target = wb_gl_create_target(GL_RGBA8, draw->width, draw->height, 0);
    job->pixels = WB_NEW(uint8_t, size);
    job->bottom_up_pixels = WB_NEW(uint8_t, size);
    return true;
}

static bool write_output(render_job *job, wb_error *error) {
    if (job->is_benchmark) {
        run_benchmark(job);
        return true;
    }
    if (is_still(job))
        return write_still(job, error);
    return write_movie(job, error);
}

static bool run_job(render_job *job, wb_arguments *arguments) {
    wb_error *error = arguments->error;
    if (!read_arguments(job, arguments) || !wb_load_viewer_reference(arguments, &job->options) ||
        !load_game(job, error) || !start_graphics(job, error))
        return false;
    wb_warn_of_times(arguments, job->content);
    wb_warn_of_other_track(&job->options, job->content);
    if (!write_output(job, error))
        return false;
    if (job->options.record_path)
        return wb_playthrough_save_replay(&job->game, job->options.record_path, error);
    return true;
}

bool wb_render_command(wb_arguments *arguments) {
    render_job *job = WB_NEW(render_job, 1);
    bool ok = run_job(job, arguments);
    wb_renderer_destroy(job->renderer);
    wb_headless_close(&job->headless);
    wb_content_free(job->content, NULL);
    wb_playthrough_close(&job->game);
    free(job->pixels);
    free(job->bottom_up_pixels);
    free(job);
    return ok;
}
