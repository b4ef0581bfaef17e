#include "viewer/library/sources.h"

#include <fts.h>
#include <glib.h>
#include <unistd.h>

#include "host/net/fetch.h"
#include "host/pipeline/batch.h"
#include "host/system/file.h"
#include "viewer/library/m3u.h"

#define MOST_PLAYLIST_BYTES ((size_t)64 << 20U) /* half a million songs */

/* What follows the host, with no query and no slash at its end. The caller frees it. */
static char *path_of_url(const char *url) {
    const char *host = strstr(url, "//") + 2;
    const char *path = host + strcspn(host, "/?#");
    size_t length = strcspn(path, "?#");
    if (length > 0 && path[length - 1] == '/')
        length--;
    return wb_format("%.*s", (int)length, path);
}

/* Any other path may be a level's, since a proxy can give those any address. */
static bool is_service_url(const char *url) {
    char *path = path_of_url(url);
    bool is_root = path[0] == '\0' || wb_has_suffix(path, "/v1") || wb_has_suffix(path, "/v1/levels");
    bool is_service = is_root && !strstr(path, WB_LEVELS_PATH);
    free(path);
    return is_service;
}

wb_library_source wb_kind_of_source(const char *source) {
    if (wb_is_url(source))
        return is_service_url(source) ? WB_SERVICE : WB_ONE_SONG;
    if (wb_is_folder(source))
        return WB_FOLDER;
    return wb_is_m3u(source) ? WB_PLAYLIST : WB_ONE_SONG;
}

/* `problem` may be NULL. */
static void add_song(wb_found_songs *songs, const char *source, const char *name, const char *problem) {
    WB_PUSH(songs, (wb_found_song){wb_copy_text(source), wb_clean_copy(name),
                                   problem ? wb_copy_text(problem) : NULL});
}

static void add_one_song(wb_found_songs *songs, const char *source) {
    const char *levels = wb_is_url(source) ? strstr(source, WB_LEVELS_PATH) : NULL;
    add_song(songs, source, levels ? levels + strlen(WB_LEVELS_PATH) : basename(source), NULL);
}

/* Track 2 comes before track 10, and case does not count. */
static int compare_names(const FTSENT **a, const FTSENT **b) {
    char *first = g_ascii_strdown((*a)->fts_name, -1);
    char *second = g_ascii_strdown((*b)->fts_name, -1);
    int order = strverscmp(first, second);
    g_free(first);
    g_free(second);
    return order != 0 ? order : strcmp((*a)->fts_name, (*b)->fts_name);
}

static void add_folder_entry(wb_found_songs *songs, const FTSENT *entry, const char *folder) {
    const char *name = entry->fts_path + strlen(folder);
    name = entry->fts_level == FTS_ROOTLEVEL ? folder : name + strspn(name, "/");
    if (entry->fts_info == FTS_DNR) {
        char *problem = wb_format("is a folder that cannot be read: %s", strerror(entry->fts_errno));
        add_song(songs, entry->fts_path, name, problem);
        free(problem);
        return;
    }
    bool is_folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DP || entry->fts_info == FTS_DC;
    if (!is_folder && wb_looks_like_audio(entry->fts_name))
        add_song(songs, entry->fts_path, name, NULL);
}

/* Links are followed, as music folders are often made of them, and fts keeps them from going round. */
static void add_folder(wb_found_songs *songs, const char *folder) {
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = wb_must(fts_open(roots, FTS_LOGICAL, compare_names));
    for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
        bool is_hidden = entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.';
        if (is_hidden)
            fts_set(walk, entry, FTS_SKIP);
        else
            add_folder_entry(songs, entry, folder);
    }
    fts_close(walk);
}

/* A playlist from Windows has backslashes, and may be in Latin-1. The caller frees the result. */
static char *locate_entry(const char *playlist, const char *entry) {
    char *as_written = wb_path_beside(playlist, entry);
    if (access(as_written, F_OK) == 0)
        return as_written;
    char *cleaned = g_strdelimit(wb_clean_copy(entry), "\\", '/');
    char *converted = wb_path_beside(playlist, cleaned);
    free(cleaned);
    free(as_written);
    return converted;
}

/* A playlist may come from anyone, so it cannot send the viewer, with the player's token, to another host. */
static void add_playlist_entry(wb_found_songs *songs, const char *playlist, const char *entry) {
    if (strstr(entry, "://")) {
        add_song(songs, entry, entry, "is an address, and a playlist may name only files");
        return;
    }
    char *path = locate_entry(playlist, entry);
    if (wb_is_folder(path))
        add_folder(songs, path);
    else
        add_one_song(songs, path);
    free(path);
}

static bool add_playlist(wb_found_songs *songs, const char *path, wb_error *error) {
    wb_buffer text;
    if (!wb_read_file(path, MOST_PLAYLIST_BYTES, &text, error))
        return false;
    wb_texts entries = {0};
    bool ok = wb_parse_m3u((wb_bytes){text.items, text.count}, &entries, error);
    WB_EACH (entry, &entries)
        add_playlist_entry(songs, path, *entry);
    wb_texts_free(&entries);
    WB_CLEAR(&text);
    return ok || wb_fail_within(error, "%s", path);
}

static bool add_service(wb_found_songs *songs, const char *url, wb_error *error) {
    wb_texts levels = {0};
    bool ok = wb_fetch_published(url, &levels, error);
    WB_EACH (level, &levels)
        add_one_song(songs, *level);
    wb_texts_free(&levels);
    return ok;
}

bool wb_find_songs(const char *source, wb_found_songs *songs, wb_error *error) {
    switch (wb_kind_of_source(source)) {
    case WB_SERVICE:
        return add_service(songs, source, error);
    case WB_PLAYLIST:
        return add_playlist(songs, source, error);
    case WB_FOLDER:
        add_folder(songs, source);
        break;
    case WB_ONE_SONG:
        add_one_song(songs, source);
        break;
    }
    return true;
}

void wb_found_songs_free(wb_found_songs *songs) {
    WB_EACH (song, songs) {
        free(song->source);
        free(song->name);
        free(song->problem);
    }
    WB_CLEAR(songs);
}

/* A desktop that has no music folder names the home folder in its place, and all of that is not searched. */
char *wb_music_folder(void) {
    const char *folder = g_get_user_special_dir(G_USER_DIRECTORY_MUSIC);
    if (folder && !wb_is_same_file(folder, g_get_home_dir()))
        return wb_copy_text(folder);
    return wb_format("%s/Music", g_get_home_dir());
}
