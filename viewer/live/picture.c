#include "viewer/live/picture.h"

#include "viewer/hud/caption.h"
#include "viewer/hud/help.h"
#include "viewer/hud/hud.h"
#include "viewer/hud/spectrum_axes.h"
#include "viewer/live/spectrum_view.h"

static void draw_help(wb_canvas *canvas) {
    static const wb_key_hint showing[] = {
        {"3", "the spectrum"}, {"4", "the show"}, {"Tab", "the other view"}, {"N", "the next look"}, {0},
    };
    static const wb_key_hint window[] = {
        {"F11", "full screen"}, {"F", "frame rate"}, {"F1", "this page"}, {"Q", "quit"}, {0},
    };
    wb_rectangle usual_frame = wb_canvas_frame(canvas);
    wb_draw_help_panel(canvas, "Drop a look or a shader on this window. Save its file, and it reloads.");
    wb_draw_help_list(canvas, WB_FIRST_HELP_LIST, "LIVE", showing, wb_gold(1));
    wb_draw_help_list(canvas, WB_SECOND_HELP_LIST, "THE WINDOW", window, wb_gold(1));
    wb_canvas_set_frame(canvas, usual_frame);
}

/* Once a show has begun, silence is a rest between songs, and an audience needs no word of it. */
static bool shows_trouble(const wb_live_session *session) {
    if (session->input_state == WB_INPUT_SILENT && session->draw.view == WB_VIEW_SHOW)
        return !wb_capture_has_had_sound(session->capture);
    return session->input_state != WB_INPUT_SOUNDING;
}

static void draw_notices(const wb_live_session *session) {
    wb_overlay overlay = {
        .problem = wb_look_watcher_problem(session->look_watcher),
        .fps = session->showing_fps ? 1 / session->frame_seconds : 0,
    };
    char *trouble = NULL;
    if (shows_trouble(session))
        trouble = wb_format("The input %s", wb_input_trouble(session->input_state));
    const char *notice = wb_notice_text(&session->notice);
    overlay.notice = notice ? notice : trouble;
    wb_draw_notices(session->canvas, &overlay);
    free(trouble);
}

static void draw_spectrogram(const wb_live_session *session, const wb_shot *shot,
                             const wb_spectrum_layout *layout, const wb_render_target *output) {
    wb_begin_spectrogram(layout, output);
    wb_stage_draw_spectrogram(session->stage, shot, WB_LIVE_SPECTROGRAM_SECONDS, 0);
    wb_gl_bind_target(output);
}

void wb_draw_live_picture(const wb_live_session *session, const wb_observer *observer) {
    const wb_draw_options *draw = &session->draw;
    const wb_shot shot = {
        .music = &session->music, .clock = session->clock, .options = *draw, .observer = observer};
    const wb_render_target output = {.width = draw->width, .height = draw->height};
    wb_spectrum_layout layout = wb_lay_out_live_spectrum(draw->width, draw->height);
    if (draw->view == WB_VIEW_SPECTRUM)
        draw_spectrogram(session, &shot, &layout, &output);
    else
        wb_stage_draw(session->stage, &shot, &output);

    wb_canvas_begin(session->canvas, draw->width, draw->height);
    if (draw->view == WB_VIEW_SPECTRUM)
        wb_draw_live_spectrum(session, &layout);
    else
        wb_draw_caption(session->canvas, session->title, session->artist,
                        wb_caption_opacity(draw->caption, session->clock));
    if (session->showing_help)
        draw_help(session->canvas);
    draw_notices(session);
    wb_canvas_finish(session->canvas);
}
