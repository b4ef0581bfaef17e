#include "viewer/play/jukebox.h"

#include <stdio.h>

#include "host/net/fetch.h"
#include "host/system/process.h"
#include "viewer/play/control_input.h"
#include "viewer/play/looks.h"
#include "viewer/play/progress.h"
#include "viewer/play/screens.h"

#define PREVIEW_DELAY_SECONDS 0.3 /* longer than the gap between a held key's repeats */
#define COUNTDOWN_SECONDS 10.0    /* long enough to read the results */

static const wb_listed_song *listed_song(const wb_app *app, size_t song) {
    return &app->menus.library.catalogue.songs.items[song];
}

static void tell_of_bad_song(wb_app *app, size_t song, const char *verb) {
    const wb_listed_song *listed = listed_song(app, song);
    wb_app_notice(app, "%s %.60s: %s", verb, wb_listed_title(listed), listed->details.problem);
}

void wb_app_ask_song(wb_app *app, size_t song, wb_after_load then) {
    wb_jukebox *jukebox = &app->jukebox;
    jukebox->preview_at = 0;
    if (listed_song(app, song)->is_refused) {
        tell_of_bad_song(app, song, "Cannot play");
        return;
    }
    jukebox->then = then;
    if (then != WB_THEN_STAY)
        wb_unqueue(&app->menus.library.queue, song);
    if (song != jukebox->wanted)
        wb_reloader_ask_track(app->reloader, listed_song(app, song)->source);
    jukebox->wanted = song;
}

void wb_app_schedule_preview(wb_app *app) {
    app->jukebox.preview_at = wb_now() + PREVIEW_DELAY_SECONDS;
    app->jukebox.then = WB_THEN_STAY;
}

static void start_due_preview(wb_app *app) {
    const wb_catalogue *catalogue = &app->menus.library.catalogue;
    wb_jukebox *jukebox = &app->jukebox;
    if (jukebox->preview_at == 0 || wb_now() < jukebox->preview_at)
        return;
    jukebox->preview_at = 0;
    size_t song = wb_selected_song(catalogue);
    if (app->base_screen == WB_SCREEN_LIBRARY && song != WB_NO_SONG && !wb_is_song_bad(catalogue, song))
        wb_app_ask_song(app, song, WB_THEN_STAY);
}

static void follow_load(wb_app *app) {
    wb_after_load then = app->jukebox.then;
    bool has_page_open = app->covered.count > 0;
    if (then == WB_THEN_STAY || has_page_open || wb_reloader_is_busy(app->reloader))
        return;
    app->jukebox.then = WB_THEN_STAY;
    wb_unqueue(&app->menus.library.queue, app->jukebox.loaded);
    /* The other views have nothing to choose. */
    if (then == WB_THEN_TITLE && wb_is_playable_view(app->options.draw.view))
        wb_app_show(app, WB_SCREEN_TITLE);
    else
        wb_app_play_from(app, wb_app_start_time(app));
}

void wb_app_start_game(wb_app *app) {
    wb_app_end_practice(app);
    app->jukebox.then = WB_THEN_PLAY;
    follow_load(app);
}

/* Only the show goes round the list. */
static size_t song_after(const wb_app *app, size_t song) {
    const wb_library_view *library = &app->menus.library;
    return wb_next_song(&library->queue, &library->catalogue, song, wb_app_is_show(app));
}

static bool play_on(wb_app *app, size_t song) {
    if (song != WB_NO_SONG)
        wb_app_ask_song(app, song, WB_THEN_PLAY_ON);
    return song != WB_NO_SONG;
}

bool wb_app_play_next(wb_app *app) {
    wb_jukebox *jukebox = &app->jukebox;
    size_t next = song_after(app, jukebox->wanted);
    bool gives_way = next != WB_NO_SONG && next != jukebox->wanted && jukebox->wanted == jukebox->loaded;
    if (gives_way && jukebox->loaded != WB_NO_SONG)
        WB_PUSH(&jukebox->history, jukebox->loaded);
    return play_on(app, next);
}

bool wb_app_play_previous(wb_app *app) {
    wb_jukebox *jukebox = &app->jukebox;
    const wb_catalogue *catalogue = &app->menus.library.catalogue;
    if (jukebox->history.count == 0)
        return play_on(app,
                       wb_neighbouring_song(catalogue, jukebox->wanted, WB_EARLIER, wb_app_is_show(app)));
    jukebox->history.count--;
    return play_on(app, jukebox->history.items[jukebox->history.count]);
}

void wb_app_start_countdown(wb_app *app) {
    bool is_lined_up = app->menus.library.queue.count > 0 || app->jukebox.is_playlist || app->autopilot;
    if (is_lined_up && song_after(app, app->jukebox.wanted) != WB_NO_SONG)
        app->countdown_ends_at = wb_now() + COUNTDOWN_SECONDS;
}

static void run_countdown(wb_app *app) {
    double seconds = app->countdown_ends_at - wb_now();
    app->menus.results.countdown = fmax(seconds, 0);
    if (app->countdown_ends_at > 0 && seconds <= 0) {
        app->countdown_ends_at = 0;
        wb_app_play_next(app);
    }
}

static void tell_of_content(wb_app *app, const wb_content *fresh, bool is_same_track) {
    const wb_level_info *info = wb_level_about(fresh->level);
    bool has_only_cues = info->spawn_count == 0 && info->cue_count > 0;
    char *level =
        wb_format("%s, %zu %s", info->difficulty, has_only_cues ? info->cue_count : info->spawn_count,
                  has_only_cues ? "cues" : "spawns");
    if (!is_same_track)
        wb_app_log(app, "Loaded: %s, of %s by %s", level, fresh->title, fresh->recipe);
    else if (app->is_loading_choice || app->base_screen == WB_SCREEN_LIBRARY)
        wb_app_log(app, "Reloaded: %s, by %s", level, fresh->recipe);
    else
        wb_app_notice(app, "Reloaded: %s", level);
    free(level);
    app->is_loading_choice = app->is_loading_choice && wb_reloader_is_busy(app->reloader);
}

static void take_content(wb_app *app, wb_content *fresh) {
    wb_jukebox *jukebox = &app->jukebox;
    const wb_content *old = app->content;
    bool is_same_track = strcmp(old->song->source, fresh->song->source) == 0;
    bool is_new_mix = is_same_track && strcmp(old->song->id, fresh->song->id) != 0;
    if (wb_control_set(fresh->level) != wb_control_set(old->level))
        wb_release_controls(app);
    app->has_reload_error = false;
    jukebox->loaded = jukebox->wanted;
    wb_app_follow_content_look(app, fresh);
    tell_of_content(app, fresh, is_same_track);
    wb_app_replace_content(app, fresh);
    if (is_new_mix && wb_is_url(fresh->song->source))
        wb_app_notice(app, "The song has a new mix");
    wb_app_load_best(app);
    if (app->base_screen == WB_SCREEN_LIBRARY)
        wb_app_load_grades(app);
    if (jukebox->loaded != WB_NO_SONG) {
        const wb_song_details *details = &listed_song(app, jukebox->loaded)->details;
        if (strcmp(details->summary.id, fresh->song->id) != 0 || details->stage == WB_SONG_BAD)
            wb_scanner_recheck(jukebox->scanner, jukebox->loaded);
    }
}

/* A show that has ended must not be left with nothing to play. */
static void give_up_load(wb_app *app) {
    app->jukebox.wanted = app->jukebox.loaded;
    app->jukebox.then = WB_THEN_STAY;
    if (app->overlay.screen == WB_SCREEN_PLAY && wb_app_is_show(app) && wb_app_has_track_ended(app))
        wb_app_play_from(app, wb_app_start_time(app));
}

static void show_failure(wb_app *app, const wb_error *error) {
    app->reload_error = *error;
    app->has_reload_error = true;
}

static void skip_bad_song(wb_app *app, const wb_error *error) {
    size_t song = app->jukebox.wanted;
    wb_after_load then = app->jukebox.then;
    wb_catalogue_mark_bad(&app->menus.library.catalogue, song, error->message);
    if (then == WB_THEN_PLAY_ON) {
        tell_of_bad_song(app, song, "Skipped");
        if (wb_app_play_next(app))
            return;
    } else if (app->base_screen != WB_SCREEN_LIBRARY) {
        show_failure(app, error);
    } else if (then != WB_THEN_STAY) {
        tell_of_bad_song(app, song, "Cannot play");
    }
    give_up_load(app);
}

static void poll_reloader(wb_app *app) {
    wb_reload reload = wb_reloader_poll(app->reloader, app->content);
    if (reload.outcome == WB_RELOAD_BAD_SONG || reload.outcome == WB_RELOAD_FAILED)
        fprintf(stderr, "warpbeat: %s\n", reload.error.message);
    switch (reload.outcome) {
    case WB_RELOAD_NONE:
        break;
    case WB_RELOAD_DONE:
        take_content(app, reload.fresh);
        break;
    case WB_RELOAD_HEARD:
        wb_renderer_invalidate(app->renderer);
        wb_app_log(app, "Heard the level's song");
        break;
    case WB_RELOAD_BAD_SONG:
        skip_bad_song(app, &reload.error);
        break;
    case WB_RELOAD_FAILED:
        show_failure(app, &reload.error);
        if (!wb_reloader_is_busy(app->reloader))
            give_up_load(app);
        break;
    }
}

void wb_app_run_jukebox(wb_app *app) {
    start_due_preview(app);
    run_countdown(app);
    poll_reloader(app);
    follow_load(app);
    size_t next = song_after(app, app->jukebox.loaded);
    bool has_next = next != WB_NO_SONG && next != app->jukebox.loaded;
    app->menus.next_title = has_next ? wb_listed_title(listed_song(app, next)) : NULL;
}
