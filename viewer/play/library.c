#include "viewer/play/library.h"

#include "base/name_map.h"
#include "base/numbers.h"
#include "viewer/content/sample.h"
#include "viewer/menus/library.h"
#include "viewer/play/progress.h"
#include "viewer/play/screens.h"

static bool names_one_song(const wb_arguments *arguments) {
    return arguments->operands.count == 1 && wb_kind_of_source(arguments->operands.items[0]) == WB_ONE_SONG;
}

bool wb_asks_for_library(const wb_arguments *arguments) {
    return wb_argument(arguments, "library") || !names_one_song(arguments);
}

static void refuse_flags_for_one_song(wb_arguments *arguments) {
    static const char *const flags[] = {"level", "replay", "midi",   "title", "artist",
                                        "cover", "bpm",    "offset", "meter", "change",
                                        "loop",  "eq",     "from",   "to",    NULL};
    for (const char *const *flag = flags; *flag; flag++)
        if (wb_argument(arguments, *flag))
            wb_arguments_fail(arguments, "--%s is about one song, so give just that song with it", *flag);
}

static size_t add_found_song(wb_app *app, const wb_found_song *found) {
    wb_scanner_add(app->jukebox.scanner, found->source, found->problem != NULL);
    return wb_catalogue_add(&app->menus.library.catalogue, found);
}

size_t wb_app_add_songs(wb_app *app, const char *source, wb_error *error) {
    wb_catalogue *catalogue = &app->menus.library.catalogue;
    wb_found_songs found = {0};
    if (wb_find_songs(source, &found, error) && found.count == 0)
        wb_error_set(error, WB_ERROR_INPUT, "%s: has no songs in it", source);
    wb_name_map known = {0};
    for (size_t song = 0; song < catalogue->songs.count; song++)
        wb_name_map_set(&known, catalogue->songs.items[song].source, (long long)song);

    size_t first = WB_NO_SONG;
    WB_EACH (song, &found) {
        const long long *known_number = wb_name_map_find(&known, song->source);
        size_t number = known_number ? (size_t)*known_number : add_found_song(app, song);
        if (first == WB_NO_SONG)
            first = number;
    }
    wb_name_map_free(&known);
    wb_found_songs_free(&found);
    wb_catalogue_search(catalogue);
    return first;
}

/* Returns whether it has any songs. */
static bool add_music_folder(wb_app *app) {
    wb_error ignored;
    char *folder = wb_music_folder();
    bool has_songs =
        wb_kind_of_source(folder) == WB_FOLDER && wb_app_add_songs(app, folder, &ignored) != WB_NO_SONG;
    if (!has_songs) {
        free(app->menus.library.advice);
        app->menus.library.advice = wb_format("There are no songs in %s. " WB_DROP_ADVICE, folder);
    }
    free(folder);
    return has_songs;
}

/* A playlist may have a song twice, so none is left out. */
static bool add_operands(wb_app *app, const wb_arguments *arguments) {
    wb_found_songs found = {0};
    bool ok = true;
    app->jukebox.is_playlist = true;
    WB_EACH (operand, &arguments->operands) {
        wb_library_source kind = wb_kind_of_source(*operand);
        if (kind == WB_FOLDER || kind == WB_SERVICE)
            app->jukebox.is_playlist = false;
        ok = ok && wb_find_songs(*operand, &found, arguments->error);
    }
    WB_EACH (song, &found)
        add_found_song(app, song);
    bool is_empty = found.count == 0;
    wb_found_songs_free(&found);
    if (!ok || !is_empty)
        return ok;
    const char *first = arguments->operands.items[0];
    if (wb_kind_of_source(first) == WB_SERVICE)
        return wb_fail(arguments->error, "%s: has published no levels", first);
    return wb_fail(arguments->error, "%s: has no songs in it", first);
}

bool wb_app_open_library(wb_app *app, wb_arguments *arguments) {
    wb_jukebox *jukebox = &app->jukebox;
    bool is_library = wb_asks_for_library(arguments);
    if (is_library)
        refuse_flags_for_one_song(arguments);
    if (arguments->failed)
        return false;
    const char *sample = is_library ? wb_sample_path() : NULL;
    *jukebox = (wb_jukebox){.scanner = wb_scanner_create(app->options.content.flags.listening.audio)};
    app->menus.library.advice = wb_copy_text(WB_DROP_ADVICE);

    bool has_only_sample = arguments->operands.count == 0 && !add_music_folder(app);
    if (has_only_sample)
        add_found_song(app, &(wb_found_song){.source = (char *)sample, .name = "the sample"});
    if (arguments->operands.count > 0 && !add_operands(app, arguments))
        return false;
    wb_catalogue_search(&app->menus.library.catalogue);
    if (names_one_song(arguments)) {
        jukebox->is_playlist = false;
        jukebox->lacks_music_folder = true;
    }
    jukebox->remembers_choices = is_library;
    jukebox->loaded = is_library && !has_only_sample ? WB_NO_SONG : 0;
    jukebox->wanted = jukebox->loaded;
    if (is_library)
        app->options.content.source = sample;
    return true;
}

void wb_app_show_library(wb_app *app) {
    wb_jukebox *jukebox = &app->jukebox;
    wb_catalogue *catalogue = &app->menus.library.catalogue;
    if (jukebox->lacks_music_folder)
        add_music_folder(app);
    jukebox->lacks_music_folder = false;
    jukebox->has_shown_library = true;
    jukebox->then = WB_THEN_STAY;
    size_t row = wb_row_of_song(catalogue, jukebox->wanted);
    if (row != WB_NO_SONG)
        catalogue->selected_row = row;
    app->has_reload_error = false;
    wb_app_load_grades(app);
    wb_app_show(app, WB_SCREEN_LIBRARY);
    if (wb_app_is_show(app))
        app->menus.focus.button = 1; /* Watch */
    wb_app_log(app, "Library: %zu songs", catalogue->songs.count);
}

static void log_song(const wb_app *app, const wb_listed_song *song) {
    const wb_song_details *details = &song->details;
    if (details->stage == WB_SONG_BAD)
        wb_app_log(app, "Bad: %s: %s", song->name, details->problem);
    else if (details->stage == WB_SONG_HEARD)
        wb_app_log(app, "Known: %s, by %s, %s, %.0f BPM", wb_listed_title(song), details->artist,
                   wb_format_clock(details->summary.duration).text, details->summary.bpm);
}

static void take_news(wb_app *app) {
    wb_catalogue *catalogue = &app->menus.library.catalogue;
    wb_news_list list = wb_scanner_take_news(app->jukebox.scanner);
    WB_EACH (news, &list) {
        wb_catalogue_update(catalogue, news->song, news->details);
        log_song(app, &catalogue->songs.items[news->song]);
    }
    if (list.count > 0 && catalogue->query[0] != '\0')
        wb_catalogue_search(catalogue);
    WB_CLEAR(&list);
}

/* Scrolls no further than it must to keep the selected song, and one on each side of it, in view. */
static void follow_selection(wb_app *app) {
    wb_library_view *library = &app->menus.library;
    const wb_catalogue *catalogue = &library->catalogue;
    double rows = (double)wb_count_library_rows(library, app->options.draw.width, app->options.draw.height);
    double selected = (double)catalogue->selected_row;
    double first = wb_clamp((double)library->first_row, selected + 2 - rows, selected - 1);
    library->first_row = (size_t)wb_clamp(first, 0, fmax((double)catalogue->shown.count - rows, 0));

    size_t in_view = WB_MIN((size_t)rows, catalogue->shown.count - library->first_row);
    wb_scanner_set_view(app->jukebox.scanner, in_view ? &catalogue->shown.items[library->first_row] : NULL,
                        in_view);
}

void wb_app_update_library(wb_app *app) {
    const wb_catalogue *catalogue = &app->menus.library.catalogue;
    take_news(app);
    if (app->base_screen == WB_SCREEN_LIBRARY)
        follow_selection(app);
    /* A game gets the whole machine. */
    bool is_needed = app->jukebox.has_shown_library || catalogue->songs.count > 1;
    wb_scanner_pause(app->jukebox.scanner, !is_needed || wb_app_is_played(app));
}
