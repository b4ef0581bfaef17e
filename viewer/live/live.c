#include "viewer/live/live.h"

#include <stdio.h>
#include <unistd.h>

#include "base/numbers.h"
#include "host/system/process.h"
#include "viewer/content/cover.h"
#include "viewer/live/events.h"
#include "viewer/live/picture.h"
#include "viewer/options.h"

static const char *const live_flags[] = {
    "live",   "look",  "view",    "size",    "quality", "calm", "title",
    "artist", "cover", "caption", "inspect", "verbose", NULL,
};

static void refuse_what_needs_a_track(wb_arguments *arguments, wb_view view) {
    for (size_t i = 0; wb_flags[i].name; i++)
        if (arguments->values[i] && wb_word_index(wb_flags[i].name, live_flags) < 0)
            wb_arguments_fail(arguments, "--%s needs a track, so it cannot go with --live", wb_flags[i].name);
    if (view != WB_VIEW_SHOW && view != WB_VIEW_SPECTRUM)
        wb_arguments_fail(arguments, "the %s view needs a track; --live has the views show and spectrum",
                          wb_view_names[view]);
}

static char *read_credit(const wb_arguments *arguments, const char *name) {
    const char *text = wb_argument(arguments, name);
    return wb_clean_copy(text ? text : "");
}

static bool read_arguments(wb_live_session *session, wb_arguments *arguments) {
    session->draw = wb_read_draw_options(arguments);
    if (!wb_argument(arguments, "view"))
        session->draw.view = WB_VIEW_SHOW;
    session->title = read_credit(arguments, "title");
    session->artist = read_credit(arguments, "artist");
    session->verbose = wb_argument(arguments, "verbose") != NULL;
    refuse_what_needs_a_track(arguments, session->draw.view);
    if (arguments->operands.count > 1)
        wb_arguments_fail(arguments, "--live takes one input; put a name that has spaces in quotes");
    wb_user_settings settings = wb_load_settings();
    wb_merge_settings(arguments, &settings, &session->draw);
    return !arguments->failed;
}

static bool open_input(wb_live_session *session, const wb_arguments *arguments) {
    wb_error *error = arguments->error;
    session->listener = wb_listener_create(error);
    if (!session->listener)
        return false;
    session->music = wb_live_source(wb_listener_history(session->listener));
    const char *cover_path = wb_argument(arguments, "cover");
    if (cover_path && !wb_read_cover_file(cover_path, &session->music.cover, error))
        return false;

    const char *device = arguments->operands.count > 0 ? arguments->operands.items[0] : NULL;
    session->capture = wb_capture_open(device, error);
    if (!session->capture && device && access(device, F_OK) == 0)
        return wb_fail_within(error, "--live takes an input, not a file");
    return session->capture != NULL;
}

static bool open_window(wb_live_session *session, wb_arguments *arguments) {
    wb_error *error = arguments->error;
    int port = (int)wb_whole_argument(arguments, "inspect", 0, UINT16_MAX, WB_NOT_GIVEN);
    if (arguments->failed ||
        !wb_gl_window_open(&session->window, session->draw.width, session->draw.height, error))
        return false;
    session->stage = wb_stage_create(session->draw.low_quality, error);
    if (!session->stage)
        return false;
    session->look_watcher = wb_look_watcher_open(session->stage, wb_argument(arguments, "look"), error);
    if (!session->look_watcher)
        return false;
    session->canvas = wb_canvas_create(error);
    if (!session->canvas)
        return false;
    if (port == WB_NOT_GIVEN)
        return true;
    session->inspector = wb_inspector_open(session->stage, port, error);
    return session->inspector != NULL;
}

/* The input is read last, so that the picture has the newest sound. */
static void run_frame(wb_live_session *session, double elapsed) {
    SDL_Event event;
    while (SDL_PollEvent(&event))
        wb_handle_live_event(session, &event);
    const char *new_look = wb_look_watcher_poll(session->look_watcher);
    if (new_look)
        wb_live_notice(session, "Look: %s", basename(new_look));
    SDL_ShowCursor(session->draw.view == WB_VIEW_SHOW && !session->showing_help ? SDL_DISABLE : SDL_ENABLE);
    wb_gl_window_size(&session->window, &session->draw.width, &session->draw.height);

    const wb_observer *observer = wb_inspector_begin_frame(session->inspector);
    wb_live_advance(session, elapsed);
    wb_draw_live_picture(session, observer);
    wb_inspected_frame frame = {
        .music = &session->music,
        .clock = session->clock,
        .problem = wb_look_watcher_problem(session->look_watcher),
    };
    wb_inspector_end_frame(session->inspector, &frame);
    SDL_GL_SwapWindow(session->window.handle);
    /* A driver would otherwise keep two or three pictures in hand, and each is that much more delay. */
    glFinish();
}

static void run_until_quit(wb_live_session *session) {
    SDL_StopTextInput(); /* or an input method would take the letters */
    SDL_GL_SetSwapInterval(1);
    fprintf(stderr, "warpbeat: listening to %s\n", wb_capture_name(session->capture));
    session->frame_seconds = WB_FIRST_FRAME_SECONDS;
    double elapsed = 0;
    while (!session->quitting) {
        double began = wb_now();
        run_frame(session, elapsed);
        elapsed = wb_end_frame(began, &session->frame_seconds);
    }
}

bool wb_live_command(wb_arguments *arguments) {
    wb_live_session session = {0};
    bool ok = read_arguments(&session, arguments) && open_input(&session, arguments) &&
              open_window(&session, arguments);
    if (ok)
        run_until_quit(&session);
    wb_capture_close(session.capture);
    wb_inspector_close(session.inspector);
    wb_look_watcher_close(session.look_watcher);
    wb_canvas_destroy(session.canvas);
    wb_stage_destroy(session.stage);
    wb_gl_window_close(&session.window);
    wb_listener_destroy(session.listener);
    free(session.music.cover.pixels);
    free(session.title);
    free(session.artist);
    return ok;
}
