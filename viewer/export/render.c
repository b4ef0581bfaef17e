#include "viewer/export/render.h"

#include <signal.h>
#include <stdio.h>

#include "base/statistics.h"
#include "host/options/progress.h"
#include "host/system/file.h"
#include "host/system/png.h"
#include "host/system/process.h"
#include "viewer/export/movie.h"
#include "viewer/painter.h"
#include "viewer/setup.h"
#include "viewer/window.h"

enum { WARM_UP_FRAMES = 10 };

typedef struct {
    wb_setup setup;
    wb_overlay overlay;
    wb_stage *stage;
    wb_game game;
    wb_painter *painter;
    wb_target target;
    uint8_t *pixels, *upside_down;
    double start, end;
    int fps;
} renderer;

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    interrupted = number;
}

/* The game always runs from its start, so that a still and a frame of a movie at that time are the same. */
static void paint(renderer *self, double time) {
    wb_game_advance(&self->game, time, NULL);
    wb_paint(self->painter, &self->game, self->setup.look, &self->overlay, self->target.frame);
}

static const uint8_t *read_pixels(renderer *self) {
    size_t stride = 3 * (size_t)self->target.width, height = (size_t)self->target.height;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, self->target.width, self->target.height, GL_RGB, GL_UNSIGNED_BYTE, self->upside_down);
    for (size_t row = 0; row < height; row++)
        memcpy(self->pixels + row * stride, self->upside_down + (height - 1 - row) * stride, stride);
    return self->pixels;
}

static long frame_count(const renderer *self) {
    return lround(fmax((self->end - self->start) * self->fps, 1));
}

static bool write_still(renderer *self, const char *path, wb_error *error) {
    wb_buffer bytes = {0};
    paint(self, self->start);
    bool ok = wb_encode_png(read_pixels(self), (size_t)self->target.width, (size_t)self->target.height,
                            &bytes, error) &&
              wb_write_file(path, bytes.items, bytes.count, error);
    free(bytes.items);
    return ok;
}

static bool write_movie(renderer *self, const char *path, wb_error *error) {
    wb_movie movie = {.path = path,
                      .width = self->target.width,
                      .height = self->target.height,
                      .fps = self->fps,
                      .start = self->start,
                      .frames = frame_count(self)};
    signal(SIGINT, interrupt), signal(SIGTERM, interrupt);
    bool ok = wb_movie_begin(&movie, self->stage->song, self->setup.order.request.listening.audio, error);
    for (long frame = 0; ok && frame < movie.frames; frame++) {
        paint(self, self->start + (double)frame / self->fps);
        ok = interrupted ? wb_fail(error, "%s: interrupted, so it was not written", path)
                         : wb_movie_add(&movie, read_pixels(self), error);
        wb_show_progress("Rendering", (double)(frame + 1) / (double)movie.frames);
    }
    return wb_movie_end(&movie, ok, error);
}

static bool benchmark(renderer *self) {
    wb_doubles times = {0};
    int most_draws = 0;
    for (long frame = -WARM_UP_FRAMES; frame < frame_count(self); frame++) {
        double began = wb_now();
        paint(self, self->start + fmax((double)frame, 0) / self->fps);
        glFinish();
        int draws = wb_gl_take_draw_count();
        most_draws = draws > most_draws ? draws : most_draws;
        if (frame >= 0)
            WB_PUSH(&times, 1e3 * (wb_now() - began));
    }
    double median = wb_quantile(times.items, times.count, 0.5),
           slowest = wb_quantile(times.items, times.count, 0.99);
    printf("{\"renderer\": \"%s\", \"frames\": %zu, \"median_ms\": %.2f, \"p99_ms\": %.2f, "
           "\"most_draw_calls\": %d}\n",
           glGetString(GL_RENDERER), times.count, median, slowest, most_draws);
    free(times.items);
    return true;
}

static void check_usage(wb_arguments *arguments, const renderer *self, bool still) {
    const char *path = wb_argument(arguments, "output");
    const wb_setup *setup = &self->setup;
    if (wb_argument(arguments, "benchmark"))
        return;
    if (!path || !wb_has_suffix(path, still ? ".png" : ".mp4"))
        wb_arguments_fail(
            arguments, "give --at TIME -o FILE.png for a picture, or -o FILE.mp4 without --at for a video");
    else if (still && (setup->from.unit || setup->to.unit))
        wb_arguments_fail(arguments, "--at is for a picture, and --from and --to are for a video");
    else if (!still && (setup->look.width % 2 || setup->look.height % 2))
        wb_arguments_fail(arguments, "a video's --size needs even sides");
}

static bool choose_span(renderer *self, wb_when at, wb_error *error) {
    double duration = self->stage->music.analysis.track.duration;
    self->start = wb_seconds_in(self->stage, at.unit ? at : self->setup.from, 0);
    self->end = fmin(wb_seconds_in(self->stage, self->setup.to, duration), duration);
    if (self->start < 0 || self->start > duration)
        return wb_fail(error, "%s: lasts %.2f s, so it has no time %.2f s", self->setup.order.source,
                       duration, self->start);
    return at.unit || self->end > self->start ||
           wb_fail_as(error, WB_ERROR_USAGE, "--to must be later than --from");
}

bool wb_render_command(wb_arguments *arguments) {
    wb_error *error = arguments->error;
    renderer *self = WB_NEW(renderer, 1);
    self->setup = wb_read_setup(arguments);
    self->fps = (int)wb_whole_argument(arguments, "fps", 1, 240, 60);
    self->overlay.screen =
        (wb_screen)wb_choice_argument(arguments, "screen", wb_screen_names, WB_SCREEN_PLAY);
    self->game.autopilot = !self->setup.replay;
    wb_when at = wb_time_argument(arguments, "at");
    check_usage(arguments, self, at.unit);
    const wb_look *look = &self->setup.look;
    wb_texts files = {0};
    wb_replay replay = {0};
    wb_window window = {0};
    bool ok = !arguments->failed && (self->stage = wb_stage_load(&self->setup.order, &files, error)) &&
              choose_span(self, at, error) &&
              wb_load_playback(&self->setup, self->stage, &replay, &self->game, error) &&
              wb_window_open(&window, false, 16, 16, error) &&
              (self->painter = wb_painter_create(look->low_quality, error));
    if (ok) {
        const char *path = wb_argument(arguments, "output");
        wb_check_level_fits(&self->setup, self->stage);
        self->target = wb_gl_target(GL_RGBA8, look->width, look->height, 0, false);
        self->pixels = WB_NEW(uint8_t, 3 * (size_t)look->width * (size_t)look->height);
        self->upside_down = WB_NEW(uint8_t, 3 * (size_t)look->width * (size_t)look->height);
        wb_game_start(&self->game, self->stage, 0);
        ok = wb_argument(arguments, "benchmark") ? benchmark(self)
             : at.unit                           ? write_still(self, path, error)
                                                 : write_movie(self, path, error);
        const char *record = wb_argument(arguments, "record");
        ok = ok && (!record || wb_game_save_replay(&self->game, record, error));
    }
    wb_painter_destroy(self->painter);
    wb_window_close(&window);
    wb_stage_free(self->stage, NULL);
    wb_texts_free(&files);
    free(replay.inputs.items);
    free(self->game.recording.inputs.items);
    free(self->pixels);
    free(self->upside_down);
    free(self);
    return ok;
}
