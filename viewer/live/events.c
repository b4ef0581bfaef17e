#include "viewer/live/events.h"

static void set_view(wb_live_session *session, wb_view view) {
    session->draw.view = view;
    wb_live_notice(session, "View: %s", wb_view_names[view]);
}

/* Each does what it does with a track. */
static void press_key(wb_live_session *session, SDL_Keycode key) {
    if (key == SDLK_1 || key == SDLK_2)
        wb_live_notice(session, "That view needs a track");
    else if (key == SDLK_3)
        set_view(session, WB_VIEW_SPECTRUM);
    else if (key == SDLK_4)
        set_view(session, WB_VIEW_SHOW);
    else if (key == SDLK_TAB)
        set_view(session, session->draw.view == WB_VIEW_SHOW ? WB_VIEW_SPECTRUM : WB_VIEW_SHOW);
    else if (key == SDLK_n)
        wb_look_watcher_choose_next(session->look_watcher);
    else if (key == SDLK_F1 || key == SDLK_h)
        session->showing_help = !session->showing_help;
    else if (key == SDLK_ESCAPE || key == SDLK_RETURN)
        session->showing_help = false;
    else if (key == SDLK_F11)
        wb_gl_window_set_fullscreen(&session->window, !wb_gl_window_is_fullscreen(&session->window));
    else if (key == SDLK_f)
        session->showing_fps = !session->showing_fps;
    else if (key == SDLK_q)
        session->quitting = true;
}

void wb_handle_live_event(wb_live_session *session, const SDL_Event *event) {
    if (event->type == SDL_QUIT) {
        session->quitting = true;
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        press_key(session, event->key.keysym.sym);
    } else if (event->type == SDL_DROPFILE) {
        if (!wb_look_watcher_take_file(session->look_watcher, event->drop.file))
            wb_live_notice(session, "A live input takes only a look or a shader");
        SDL_free(event->drop.file);
    } else if (event->type == SDL_DROPTEXT) {
        SDL_free(event->drop.file);
    }
}
