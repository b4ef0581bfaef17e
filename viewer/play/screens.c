#include "viewer/play/screens.h"

#include <assert.h>

#include "base/numbers.h"
#include "viewer/games/list.h"
#include "viewer/play/feedback.h"

static double duration_of(const wb_app *app) {
    return wb_level_about(app->content->level)->duration;
}

static void restart_game(wb_app *app, double time) {
    app->game.autopilot = wb_app_needs_autopilot(app);
    app->controls.change_count = 0;
    wb_playthrough_start(&app->game, time);
    /* A playback starts at its own first step, and catches up in silence. */
    wb_playthrough_advance(&app->game, time, &app->controls);
    wb_app_skip_events(app);
    if (app->ghost.state)
        wb_playthrough_start(&app->ghost, 0);
}

void wb_app_sync_sound(wb_app *app) {
    wb_app_update_mixer(app);
    if (app->overlay.screen == WB_SCREEN_CALIBRATE)
        wb_mixer_seek(app->mixer, 0, true);
    else
        wb_mixer_seek(app->mixer, wb_playthrough_clock(&app->game), wb_app_is_running(app));
}

/* A preview that `was_previewing` plays on with no seek, which could be heard. */
static void enter_screen(wb_app *app, wb_screen screen, bool was_previewing) {
    if (screen != app->overlay.screen) {
        app->menus.focus = wb_first_focus(screen);
        app->repeat = (wb_menu_repeat){0};
        wb_forget_spots(wb_renderer_canvas(app->renderer));
    }
    app->overlay.screen = screen;
    app->overlay.tap_count = 0;
    app->menus.rebinding.is_waiting = false;
    app->menus.library.shows_letters = false;
    app->countdown_ends_at = 0;
    /* Elsewhere an input method would take the letters. */
    if (screen == WB_SCREEN_LIBRARY)
        SDL_StartTextInput();
    else
        SDL_StopTextInput();
    if (was_previewing && wb_app_is_previewing(app) && wb_app_is_running(app))
        wb_app_update_mixer(app);
    else
        wb_app_sync_sound(app);

    char *state = app->game.kind->describe(&app->game);
    wb_app_log(app, "%s at %.3f, %s", wb_screen_names[screen], wb_playthrough_place(&app->game), state);
    free(state);
}

static bool is_preview_running(const wb_app *app) {
    return wb_app_is_previewing(app) && wb_app_is_running(app);
}

void wb_app_end_practice(wb_app *app) {
    if (!app->finished_run.state)
        return;
    wb_playthrough_close(&app->game);
    app->game = app->finished_run;
    app->finished_run = (wb_playthrough){0};
    app->overlay.loop = (wb_interval){0};
}

void wb_app_show(wb_app *app, wb_screen screen) {
    bool was_previewing = is_preview_running(app);
    if (!wb_is_game_screen(screen)) {
        wb_app_save_replay_or_warn(app);
        wb_app_end_practice(app);
    }
    bool starts_show_again =
        wb_app_is_show(app) && (screen == WB_SCREEN_TITLE || screen == WB_SCREEN_RESULTS);
    app->base_screen = starts_show_again ? WB_SCREEN_PLAY : screen;
    app->covered.count = 0;
    if (starts_show_again)
        restart_game(app, wb_clamp(wb_app_start_time(app), 0, duration_of(app)));
    if (wb_app_is_previewing(app) && !was_previewing)
        restart_game(app, app->content->preview_time);
    if (app->base_screen == WB_SCREEN_PLAY) {
        app->game.autopilot = wb_app_needs_autopilot(app);
        wb_playthrough_lead_in(&app->game);
    }
    enter_screen(app, app->base_screen, was_previewing);
}

/* Takes the top off the covered screens, down to this one. */
static void uncover(wb_app *app, size_t index) {
    wb_covered_screen covered = app->covered.items[index];
    app->covered.count = index;
    enter_screen(app, covered.screen, is_preview_running(app));
    app->menus.focus = covered.focus;
}

void wb_app_open_page(wb_app *app, wb_screen page) {
    for (size_t i = 0; i < app->covered.count; i++) {
        if (app->covered.items[i].screen == page) {
            uncover(app, i);
            return;
        }
    }
    /* Coming back from a page never drops the player into a running game. */
    wb_covered_screen covered = {app->overlay.screen, app->menus.focus};
    if (covered.screen == WB_SCREEN_PLAY) {
        app->base_screen = WB_SCREEN_PAUSE;
        covered = (wb_covered_screen){WB_SCREEN_PAUSE, wb_first_focus(WB_SCREEN_PAUSE)};
    }
    if (page != covered.screen)
        WB_PUSH(&app->covered, covered);
    enter_screen(app, page, is_preview_running(app));
}

void wb_app_close_page(wb_app *app) {
    assert(app->covered.count > 0);
    uncover(app, app->covered.count - 1);
}

static void start_game_on(wb_app *app, wb_screen screen, double time) {
    app->base_screen = screen;
    restart_game(app, wb_clamp(time, 0, duration_of(app)));
    wb_app_show(app, screen);
}

void wb_app_seek(wb_app *app, double time) {
    start_game_on(app, app->overlay.screen == WB_SCREEN_PAUSE ? WB_SCREEN_PAUSE : WB_SCREEN_PLAY, time);
}

void wb_app_play_from(wb_app *app, double time) {
    app->controls.pointer_x = NAN; /* until the mouse moves in the game */
    start_game_on(app, WB_SCREEN_PLAY, time);
}

void wb_app_restart_preview(wb_app *app) {
    assert(wb_app_is_previewing(app));
    restart_game(app, app->content->preview_time);
    if (wb_app_is_running(app))
        wb_app_sync_sound(app);
}

void wb_app_set_view(wb_app *app, wb_view view) {
    app->options.draw.view = view;
    wb_app_notice(app, "View: %s", wb_view_names[view]);
    if (app->base_screen == WB_SCREEN_PAUSE && app->covered.count == 0)
        app->menus.focus = wb_first_focus(WB_SCREEN_PAUSE); /* which has other buttons in each view */
    if (!wb_app_is_show(app)) {
        app->game_view = view;
        return;
    }
    wb_app_save_replay_or_warn(app); /* the show adds nothing to it */
    if (app->base_screen == WB_SCREEN_TITLE || app->base_screen == WB_SCREEN_RESULTS)
        wb_app_show(app, app->base_screen);
}

/* So that new tags, or an edit to a recipe's look, cost a player nothing. Returns whether it could. */
static bool carry_run_over(wb_app *app, const wb_playthrough *earlier) {
    if (wb_app_is_previewing(app))
        return false;
    bool plays_alike = wb_level_key(earlier->content->level) == wb_level_key(app->content->level);
    if (!plays_alike || !wb_playthrough_carry_on(&app->game, earlier))
        return false;
    wb_app_skip_events(app);
    return true;
}

static void restart_in_place(wb_app *app, const wb_playthrough *earlier) {
    app->has_unsaved_replay = false;
    restart_game(app, wb_playthrough_place(earlier));
    app->game.lost_its_start = earlier->started_at == 0 || earlier->lost_its_start;
    /* The new game is in its first lap and has no lead-in, so the clock must go to that. */
    bool is_clock_elsewhere = earlier->laps_done > 0 || wb_playthrough_is_leading_in(earlier);
    if (is_clock_elsewhere && wb_app_is_running(app))
        wb_app_sync_sound(app);
}

static void start_other_track(wb_app *app) {
    /* These were for the track of the command line. */
    app->options.from = (wb_when){0};
    app->overlay.loop = (wb_interval){0};
    restart_game(app, wb_app_is_previewing(app) ? app->content->preview_time : 0);
    if (wb_app_is_running(app))
        wb_app_sync_sound(app);
}

void wb_app_replace_content(wb_app *app, wb_content *content) {
    wb_content *old = app->content;
    assert(content != old);
    bool is_same_track = strcmp(old->song->source, content->song->source) == 0;
    if (!is_same_track)
        wb_app_save_replay_or_warn(app);
    wb_playthrough earlier = app->game;
    app->game = (wb_playthrough){0};
    app->content = content;
    wb_playthrough_close(&app->ghost); /* until the new level's best has been read */
    wb_playthrough_close(&app->finished_run);
    wb_playthrough_open(&app->game, wb_viewer_game_of(content->level), content);
    wb_renderer_invalidate(app->renderer);

    bool is_carried = is_same_track && carry_run_over(app, &earlier);
    if (!is_same_track)
        start_other_track(app);
    else if (!is_carried)
        restart_in_place(app, &earlier);
    /* The audio thread must let go of the old samples before they are freed. */
    wb_app_update_mixer(app);
    wb_playthrough_close(&earlier);
    wb_content_free(old, content->song);

    if (is_carried)
        return;
    wb_review_free(&app->menus.results.review);
    if (is_same_track && app->base_screen == WB_SCREEN_RESULTS) /* which were of another level */
        wb_app_show(app, WB_SCREEN_TITLE);
}
