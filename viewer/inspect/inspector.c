/* The page's calls are taken as a frame begins, so that a change shows in that frame, and answered as it
 * ends. */
#include "viewer/inspect/inspector.h"

#include <assert.h>
#include <stdio.h>

#include "base/json_read.h"
#include "base/json_write.h"
#include "host/system/process.h"
#include "viewer/inspect/moment.h"
#include "viewer/inspect/pass_timer.h"
#include "viewer/inspect/server.h"
#include "viewer/inspect/tuner.h"

#define OPEN_PAGE_SECONDS 1.0 /* a page that is in view calls many times in this long */

/* The longest side of a buffer's picture, in pixels: as the page's tiles are, and as its enlargement is. */
enum { THUMBNAIL_SIDE = 256, ENLARGED_SIDE = 960 };

struct wb_inspector {
    wb_call_queue queue;
    struct MHD_Daemon *server;
    const wb_stage *stage;
    wb_tuner *tuner;
    wb_pass_timer *timer;
    wb_observer observer;
    double observed_until; /* wall time */
    double last_frame_ended;

    /* Of the frame that is being drawn. */
    wb_call *calls;
    json_t *counts; /* by name */
};

static void begin_pass(void *context, const char *name) {
    const wb_inspector *inspector = context;
    wb_pass_timer_begin_pass(inspector->timer, name);
}

static bool has_capture(const wb_call *call, const char *name) {
    WB_EACH (capture, &call->captures)
        if (strcmp(capture->name, name) == 0)
            return true;
    return false;
}

static void show_buffer(void *context, const char *name, GLuint texture, wb_buffer_kind kind) {
    const wb_inspector *inspector = context;
    for (wb_call *call = inspector->calls; call; call = call->next) {
        if (call->kind != WB_CALL_BUFFERS || has_capture(call, name))
            continue;
        const char *enlarged = json_string_value(json_object_get(call->body, "enlarged"));
        bool is_enlarged = enlarged && strcmp(enlarged, name) == 0;
        wb_capture_buffer(&call->captures, name, texture, kind, is_enlarged ? ENLARGED_SIDE : THUMBNAIL_SIDE);
    }
}

static void add_count(void *context, const char *name, size_t count) {
    const wb_inspector *inspector = context;
    json_int_t earlier = json_integer_value(json_object_get(inspector->counts, name));
    json_object_set_new(inspector->counts, name, json_integer(earlier + (json_int_t)count));
}

wb_inspector *wb_inspector_open(wb_stage *stage, int port, wb_error *error) {
    assert(wb_stage_look(stage));
    wb_inspector *inspector = WB_NEW(wb_inspector, 1);
    wb_call_queue_init(&inspector->queue);
    inspector->stage = stage;
    inspector->tuner = wb_tuner_create(stage);
    inspector->timer = wb_pass_timer_create(wb_gl_is_software());
    inspector->counts = wb_must(json_object());
    inspector->observer = (wb_observer){inspector, begin_pass, show_buffer, add_count};
    inspector->last_frame_ended = wb_now();
    inspector->server = wb_inspector_server_start(&inspector->queue, &port, error);
    if (!inspector->server) {
        wb_inspector_close(inspector);
        return NULL;
    }
    fprintf(stderr, "The inspector is at http://127.0.0.1:%d/\n", port);
    return inspector;
}

void wb_inspector_close(wb_inspector *inspector) {
    if (!inspector)
        return;
    assert(!inspector->calls);
    wb_call_queue_close(&inspector->queue);
    if (inspector->server)
        wb_inspector_server_stop(inspector->server);
    wb_call_queue_destroy(&inspector->queue);
    wb_pass_timer_destroy(inspector->timer);
    wb_tuner_destroy(inspector->tuner);
    json_decref(inspector->counts);
    free(inspector);
}

/* Carries out a call that concerns the look. */
static bool tune(wb_tuner *tuner, wb_call *call) {
    wb_json_reader reader = {.error = &call->error};
    wb_json body = wb_json_root(call->body, &reader);
    const char *look = wb_json_text(&body, "look");
    const char *name =
        call->kind == WB_CALL_SET ? wb_json_text(&body, "name") : wb_json_text_or(&body, "name", NULL);
    if (reader.failed || !wb_tuner_check_look(tuner, look, &call->error))
        return false;
    if (call->kind == WB_CALL_SET)
        return wb_tuner_set(tuner, name, json_object_get(call->body, "value"), &call->error);
    if (call->kind == WB_CALL_RESET)
        return wb_tuner_reset(tuner, name, &call->error);
    if (call->kind == WB_CALL_SAVE)
        return wb_tuner_save(tuner, &call->error);
    assert(call->kind == WB_CALL_DOWNLOAD);
    call->answer = wb_tuner_download_json(tuner);
    return true;
}

const wb_observer *wb_inspector_begin_frame(wb_inspector *inspector) {
    if (!inspector)
        return NULL;
    wb_tuner_follow_stage(inspector->tuner);
    inspector->calls = wb_take_calls(&inspector->queue);
    if (inspector->calls)
        inspector->observed_until = wb_now() + OPEN_PAGE_SECONDS;
    else if (wb_now() > inspector->observed_until)
        return NULL;

    bool captures_buffers = false;
    for (wb_call *call = inspector->calls; call; call = call->next) {
        if (call->kind == WB_CALL_BUFFERS)
            captures_buffers = true;
        else if (call->kind != WB_CALL_STATE)
            call->failed = !tune(inspector->tuner, call);
    }
    if (!captures_buffers) /* which would count in the passes' times */
        wb_pass_timer_start(inspector->timer);
    json_object_clear(inspector->counts);
    return &inspector->observer;
}

static json_t *state_json(const wb_inspector *inspector, const wb_inspected_frame *frame, double seconds) {
    json_t *state = wb_must(json_object());
    json_object_set_new(state, "clock", wb_clock_json(frame->music, frame->level, frame->clock));
    json_object_set_new(state, "signals", wb_signals_json(frame->music, frame->clock));
    json_object_set_new(state, "frame_ms", json_real(seconds * 1e3));
    json_object_set_new(state, "passes", wb_pass_timer_json(inspector->timer));
    json_object_set(state, "counts", inspector->counts);
    json_object_set_new(state, "look", wb_tuner_json(inspector->tuner));
    json_object_set_new(state, "in_section",
                        wb_section_entry_json(wb_stage_look(inspector->stage), frame->music, frame->clock));
    if (frame->has_game)
        json_object_set_new(state, "spawns", wb_spawns_json(frame->level, frame->clock));
    if (frame->problem)
        json_object_set_new(state, "problem", wb_json_clean_string(frame->problem));
    return state;
}

void wb_inspector_end_frame(wb_inspector *inspector, const wb_inspected_frame *frame) {
    if (!inspector)
        return;
    wb_pass_timer_stop(inspector->timer);
    double now = wb_now();
    double frame_seconds = now - inspector->last_frame_ended;
    inspector->last_frame_ended = now;
    if (!inspector->calls)
        return;

    json_t *state = state_json(inspector, frame, frame_seconds);
    for (wb_call *call = inspector->calls; call; call = call->next)
        if (!call->failed && !call->answer && call->kind != WB_CALL_BUFFERS)
            call->answer = wb_must(json_deep_copy(state));
    json_decref(state);
    wb_finish_calls(&inspector->queue, inspector->calls);
    inspector->calls = NULL;
}
