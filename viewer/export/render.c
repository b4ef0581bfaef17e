#include "viewer/export/render.h"

#include <signal.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "host/options/progress.h"
#include "host/system/file.h"
#include "host/system/process.h"
#include "viewer/export/headless.h"
#include "viewer/export/loop_passage.h"
#include "viewer/export/movie.h"
#include "viewer/export/seam.h"
#include "viewer/menus/title.h"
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
    wb_menus menus;
    wb_when still_time; /* unset for a video */
    double fps;
    bool is_benchmark;
    bool is_seamless;
    bool is_silent;
    const char *output_path; /* may be NULL for a benchmark */

    wb_content *content;
    double start, end; /* in seconds */
    wb_playthrough game;
    wb_headless_context headless;
    wb_renderer *renderer;
    wb_render_target target;
    wb_picture picture;
    wb_coverage coverage; /* of all that has been written */
} render_job;

static volatile sig_atomic_t interrupting_signal;

static void on_interrupt(int signal_number) {
    interrupting_signal = signal_number;
}

/* The game always runs from its start, so that a still and a frame of a movie at that time are the same. */
static void draw_frame(render_job *job, double time) {
    wb_playthrough_advance(&job->game, time, NULL);
    if (job->overlay.screen == WB_SCREEN_RESULTS) {
        wb_review_free(&job->menus.results.review);
        job->menus.results.review = wb_review_run(&job->game);
    }
    wb_renderer_draw(job->renderer, &job->game, job->options.draw, &job->overlay, &job->menus,
                     job->target.framebuffer);
}

static long count_frames(const render_job *job) {
    return lround(fmax((job->end - job->start) * job->fps, 1));
}

static double frame_time(const render_job *job, long frame) {
    return job->start + (double)frame / job->fps;
}

static void capture_frame(render_job *job, double time) {
    draw_frame(job, time);
    wb_picture_capture(&job->picture);
}

static void finish_picture(render_job *job) {
    wb_picture_unpremultiply(&job->picture);
    wb_add_coverage(&job->coverage, &job->picture);
}

static void warn_of_useless_alpha(const render_job *job) {
    if (job->coverage.shows_itself == job->coverage.shows_beneath)
        return;
    const char *outcome = job->coverage.shows_itself ? "none of this picture, so it is opaque"
                                                     : "all of this picture, so it is empty";
    fprintf(
        stderr,
        "warpbeat: warning: --alpha leaves out the sky, which is %s; without --alpha, an editor can lay it "
        "over footage in Screen mode\n",
        outcome);
}

static bool write_still(render_job *job, wb_error *error) {
    capture_frame(job, job->start);
    finish_picture(job);
    return wb_picture_write_png(&job->picture, job->output_path, error);
}

static bool add_movie_frames(render_job *job, wb_movie *movie, wb_seam *seam, wb_error *error) {
    long frame_count = count_frames(job);
    for (long frame = -seam->lead_in_frames; frame < frame_count; frame++) {
        capture_frame(job, frame_time(job, frame));
        long drawn = seam->lead_in_frames + frame + 1;
        wb_show_progress("Rendering", (double)drawn / (double)(seam->lead_in_frames + frame_count));
        if (interrupting_signal)
            return wb_fail(error, "%s: interrupted, so it was not written", movie->path);
        if (!wb_seam_take_frame(seam, frame, &job->picture, error))
            return false;
        if (frame < 0)
            continue;
        finish_picture(job);
        if (!wb_movie_add_frame(movie, &job->picture, error))
            return false;
    }
    return true;
}

static bool write_movie(render_job *job, wb_error *error) {
    wb_movie movie = {
        .path = job->output_path,
        .format = wb_find_video_format(job->output_path, job->picture.has_alpha),
        .width = job->picture.width,
        .height = job->picture.height,
        .fps = job->fps,
        .title = job->content->title,
        .artist = job->content->artist,
    };
    wb_soundtrack soundtrack = {
        .audio_path = job->content->song->path,
        .options = job->options.content.flags.listening.audio,
        .start = job->start,
        .seconds = (double)count_frames(job) / job->fps,
        .lap_seconds = wb_playthrough_loops(&job->game) ? wb_level_about(job->content->level)->duration : 0,
        .is_seamless = job->is_seamless,
    };
    /* Caught, so that the temporary files are removed. */
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_interrupt);
    wb_seam seam = {0};
    bool ok = wb_movie_begin(&movie, job->is_silent ? NULL : &soundtrack, error);
    if (ok && job->is_seamless)
        ok = wb_seam_open(&seam, &job->picture, count_frames(job), job->fps, error);
    if (ok)
        ok = add_movie_frames(job, &movie, &seam, error);
    wb_seam_close(&seam);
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
    printf("{\"renderer\": \"%s\", \"software\": %s, \"frames\": %zu, \"median_ms\": %.2f, \"p99_ms\": %.2f, "
           "\"most_draw_calls\": %d}\n",
           glGetString(GL_RENDERER), wb_gl_is_software() ? "true" : "false", milliseconds.count, median, p99,
           most_draw_calls);
    WB_CLEAR(&milliseconds);
}

static bool is_still(const render_job *job) {
    return job->still_time.unit != WB_UNSET;
}

static bool has_known_suffix(const render_job *job) {
    if (!job->output_path)
        return false;
    if (is_still(job))
        return wb_has_suffix(job->output_path, ".png");
    return wb_find_video_format(job->output_path, false) != NULL;
}

static void check_still_options(const render_job *job, wb_arguments *arguments) {
    if (job->options.from.unit || job->options.to.unit)
        wb_arguments_fail(arguments, "--at is for a picture, and --from and --to are for a video");
    else if (job->is_seamless || job->is_silent)
        wb_arguments_fail(arguments, "--at is for a picture, and --seamless and --silent are for a video");
}

static void check_video_options(const render_job *job, wb_arguments *arguments) {
    const wb_draw_options *draw = &job->options.draw;
    if (!wb_find_video_format(job->output_path, draw->is_transparent))
        wb_arguments_fail(arguments,
                          "an MP4 cannot hold --alpha; write FILE.mov for ProRes 4444, or FILE.webm for VP9");
    else if (draw->width % 2 != 0 || draw->height % 2 != 0)
        wb_arguments_fail(arguments, "a video's --size needs even sides");
}

/* A cover may be a PNG, and a track may be a video. */
static bool is_output_an_input(const render_job *job, const wb_arguments *arguments) {
    return wb_is_same_file(job->output_path, job->options.content.source) ||
           wb_is_same_file(job->output_path, wb_argument(arguments, "cover"));
}

static void check_output_options(const render_job *job, wb_arguments *arguments) {
    if (!has_known_suffix(job))
        wb_arguments_fail(arguments, "give --at TIME -o FILE.png for a picture, or -o FILE.mp4, .mov or "
                                     ".webm without --at for a video");
    else if (is_output_an_input(job, arguments))
        wb_arguments_fail(arguments, "%s: is an input, and would be lost; give the output another name",
                          job->output_path);
    else if (is_still(job))
        check_still_options(job, arguments);
    else
        check_video_options(job, arguments);
}

static wb_screen read_screen(wb_arguments *arguments) {
    const char *names[WB_SCREEN_LIBRARY + 1] = {0};
    for (int screen = 0; screen < WB_SCREEN_LIBRARY; screen++)
        names[screen] = wb_screen_names[screen];
    return (wb_screen)wb_choice_argument(arguments, "screen", names, WB_SCREEN_PLAY);
}

static bool read_arguments(render_job *job, wb_arguments *arguments) {
    job->options = wb_read_viewer_options(arguments);
    job->fps = wb_exact_frame_rate(wb_number_argument(arguments, "fps", 1, MOST_FPS, DEFAULT_FPS));
    job->overlay.screen = read_screen(arguments);
    job->still_time = wb_time_argument(arguments, "at");
    job->is_benchmark = wb_argument(arguments, "benchmark") != NULL;
    job->is_seamless = wb_argument(arguments, "seamless") != NULL;
    job->is_silent = wb_argument(arguments, "silent") != NULL;
    job->options.draw.is_transparent = wb_argument(arguments, "alpha") != NULL;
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
    if (job->is_seamless && !job->options.to.unit) {
        double from = job->options.from.unit ? job->start : NAN;
        wb_interval passage;
        if (!wb_choose_loop_passage(job->content, from, latest, job->fps, &passage, error))
            return false;
        job->start = passage.low;
        job->end = passage.high;
    }
    if (!is_still(job) && job->end <= job->start)
        return wb_fail_as(error, WB_ERROR_USAGE, "--to must be later than --from");
    /* What comes before a looping track's start is its end, which only a later lap has. */
    if (job->is_seamless && loops && job->start < WB_LONGEST_LEAD_IN_SECONDS) {
        job->start += duration;
        job->end += duration;
    }
    job->overlay.start = is_still(job) ? 0 : job->start;
    return true;
}

static bool load_game(render_job *job, wb_error *error) {
    wb_load_notes notes = {0};
    job->content = wb_content_load(&job->options.content, &notes, error);
    wb_texts_free(&notes.watched_files);
    if (!job->content || !wb_open_game(&job->options, job->content, &job->game, error))
        return false;
    if (!choose_span(job, error))
        return false;
    if (job->options.draw.view == WB_VIEW_SPECTRUM)
        wb_song_meters_finish(job->content->song->meters);
    job->game.autopilot = !job->game.has_playback;
    wb_playthrough_start(&job->game, 0);

    wb_name_controls(&job->overlay, &wb_usual_bindings, job->content->level);
    job->menus.focus = wb_first_focus(job->overlay.screen);
    wb_title_extras extras = {.look = wb_chosen_look(&job->options, job->content)};
    wb_fill_offers(&job->menus, &job->options.content, job->content, extras);
    return true;
}

static bool start_graphics(render_job *job, wb_error *error) {
    const wb_draw_options *draw = &job->options.draw;
    if (!wb_headless_open(&job->headless, error))
        return false;
    job->renderer = wb_renderer_create(draw->low_quality, error);
    if (!job->renderer)
        return false;
    wb_look *look = wb_look_load(wb_chosen_look(&job->options, job->content), NULL, error);
    if (!look || !wb_stage_set_look(wb_renderer_stage(job->renderer), look, error))
        return false;

    job->target = wb_gl_create_target(GL_RGBA8, draw->width, draw->height);
    job->picture = wb_picture_create(draw->width, draw->height, draw->is_transparent);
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
    warn_of_useless_alpha(job);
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
    wb_menus_free(&job->menus);
    free(job->picture.pixels);
    free(job);
    return ok;
}
