#include "viewer/play/browsing.h"

#include <glib.h>

#include "base/numbers.h"
#include "viewer/menus/buttons.h"
#include "viewer/menus/letters.h"
#include "viewer/menus/library.h"
#include "viewer/play/jukebox.h"

/* So that Enter plays the song, and does not do whatever was done last. */
static void focus_on_playing(wb_app *app) {
    wb_buttons buttons = wb_list_buttons(&app->menus, &app->overlay, app->options.draw.view);
    wb_button focused = buttons.items[app->menus.focus.button];
    if (focused != WB_BUTTON_WATCH && focused != WB_BUTTON_QUEUE)
        app->menus.focus.button = 0;
}

static void follow_selection(wb_app *app) {
    const wb_catalogue *catalogue = &app->menus.library.catalogue;
    size_t song = wb_selected_song(catalogue);
    focus_on_playing(app);
    wb_app_schedule_preview(app);
    if (song != WB_NO_SONG)
        wb_app_log(app, "Selected: %s", catalogue->songs.items[song].name);
}

void wb_select_row(wb_app *app, double row) {
    wb_catalogue *catalogue = &app->menus.library.catalogue;
    catalogue->selected_row = (size_t)wb_clamp(row, 0, fmax((double)catalogue->shown.count - 1, 0));
    follow_selection(app);
}

static void search(wb_app *app) {
    wb_catalogue *catalogue = &app->menus.library.catalogue;
    wb_catalogue_search(catalogue);
    wb_app_log(app, "Search \"%s\": %zu songs", catalogue->query, catalogue->shown.count);
    follow_selection(app);
}

void wb_type_in_search(wb_app *app, const char *text) {
    char *query = app->menus.library.catalogue.query;
    bool is_leading_space = query[0] == '\0' && text[0] == ' ';
    if (is_leading_space || strlen(query) + strlen(text) >= WB_QUERY_SIZE)
        return;
    g_strlcat(query, text, WB_QUERY_SIZE);
    search(app);
}

void wb_erase_in_search(wb_app *app) {
    char *query = app->menus.library.catalogue.query;
    char *last_character = g_utf8_find_prev_char(query, query + strlen(query));
    if (!last_character)
        return;
    *last_character = '\0';
    search(app);
}

void wb_press_letter(wb_app *app, int letter) {
    app->menus.library.letter = letter;
    if (letter == WB_LETTER_DONE) {
        app->menus.library.shows_letters = false;
        focus_on_playing(app);
    } else if (letter == WB_LETTER_DELETE) {
        wb_erase_in_search(app);
    } else {
        const char text[] = {WB_LETTERS[letter], '\0'};
        wb_type_in_search(app, text);
    }
}

/* The focus goes round at each edge. */
static void move_among_letters(wb_library_view *library, int columns, int rows) {
    int column = (library->letter % WB_LETTER_COLUMNS + columns + WB_LETTER_COLUMNS) % WB_LETTER_COLUMNS;
    int row = (library->letter / WB_LETTER_COLUMNS + rows + WB_LETTER_ROWS) % WB_LETTER_ROWS;
    library->letter = row * WB_LETTER_COLUMNS + column;
}

static void act_on_letters(wb_app *app, wb_menu_action action) {
    wb_library_view *library = &app->menus.library;
    if (action == WB_MENU_ACCEPT) {
        wb_press_letter(app, library->letter);
    } else if (action == WB_MENU_BACK) {
        library->shows_letters = false;
        focus_on_playing(app);
    } else {
        move_among_letters(library, (action == WB_MENU_RIGHT) - (action == WB_MENU_LEFT),
                           (action == WB_MENU_DOWN) - (action == WB_MENU_UP));
    }
}

/* It clears the search, or else points at the way out. */
static void go_back(wb_app *app) {
    char *query = app->menus.library.catalogue.query;
    if (query[0] == '\0') {
        app->menus.focus.button =
            wb_list_buttons(&app->menus, &app->overlay, app->options.draw.view).count - 1;
        return;
    }
    query[0] = '\0';
    search(app);
}

bool wb_browse(wb_app *app, wb_menu_action action) {
    const wb_library_view *library = &app->menus.library;
    if (library->shows_letters) {
        act_on_letters(app, action);
        return true;
    }
    double page = (double)wb_count_library_rows(library, app->options.draw.width, app->options.draw.height);
    double row = (double)library->catalogue.selected_row;
    if (action == WB_MENU_UP || action == WB_MENU_DOWN)
        wb_select_row(app, row + (action == WB_MENU_UP ? -1 : 1));
    else if (action == WB_MENU_PAGE_UP || action == WB_MENU_PAGE_DOWN)
        wb_select_row(app, row + (action == WB_MENU_PAGE_UP ? -page : page));
    else if (action == WB_MENU_FIRST || action == WB_MENU_LAST)
        wb_select_row(app, action == WB_MENU_FIRST ? 0 : INFINITY);
    else if (action == WB_MENU_BACK)
        go_back(app);
    else
        return false;
    return true;
}

void wb_play_selected(wb_app *app, wb_view view) {
    size_t song = wb_selected_song(&app->menus.library.catalogue);
    if (song == WB_NO_SONG)
        return;
    app->options.draw.view = view;
    wb_app_ask_song(app, song, WB_THEN_TITLE);
}

void wb_toggle_queued(wb_app *app) {
    wb_library_view *library = &app->menus.library;
    size_t song = wb_selected_song(&library->catalogue);
    if (song == WB_NO_SONG)
        return;
    if (wb_place_in_queue(&library->queue, song) > 0)
        wb_unqueue(&library->queue, song);
    else if (wb_is_song_bad(&library->catalogue, song))
        wb_app_notice(app, "That cannot be played, so it is not queued");
    else
        WB_PUSH(&library->queue, song);
    wb_app_log(app, "Queue: %zu songs", library->queue.count);
}

void wb_shuffle(wb_app *app) {
    wb_library_view *library = &app->menus.library;
    wb_shuffle_into_queue(&library->queue, &library->catalogue, SDL_GetPerformanceCounter());
    wb_app_log(app, "Queue: %zu songs", library->queue.count);
    if (library->queue.count > 0)
        wb_select_row(app, (double)wb_row_of_song(&library->catalogue, library->queue.items[0]));
}
