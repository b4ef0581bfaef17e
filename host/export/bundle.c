#include "host/export/bundle.h"

#include <assert.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/json_write.h"
#include "host/export/bundle_names.h"
#include "host/export/install.h"
#include "host/export/level_files.h"
#include "host/export/staging.h"
#include "host/net/fetch.h"
#include "host/system/file.h"

#define AUDIO_FILE "audio.ogg"
#define SPECTRUM_FILE "spectrum.bin"

enum { FILE_NAME_SIZE = 32 };

/* The level's name becomes a folder's, so it may be neither empty, hidden nor "..". */
static bool add_level_url(wb_batch *batch, const char *url, wb_error *error) {
    const char *path = strstr(url, WB_LEVELS_PATH);
    assert(path);
    const char *name = path + strlen(WB_LEVELS_PATH);
    int length = (int)strcspn(name, "/?#");
    if (length == 0 || name[0] == '.')
        return wb_fail(error, "%s: names no level", url);
    wb_batch_add(batch, url, wb_format("%.*s", length, name));
    return true;
}

static bool add_published_levels(wb_batch *batch, const char *service_url, wb_error *error) {
    wb_texts urls = {0};
    bool ok = wb_fetch_published(service_url, &urls, error);
    for (size_t i = 0; ok && i < urls.count; i++)
        ok = add_level_url(batch, urls.items[i], error);
    wb_texts_free(&urls);
    return ok;
}

bool wb_bundle_add(wb_batch *batch, const char *source, wb_error *error) {
    if (!wb_is_url(source)) {
        wb_batch_add_path(batch, source);
        return true;
    }
    if (strstr(source, WB_LEVELS_PATH))
        return add_level_url(batch, source, error);
    return add_published_levels(batch, source, error);
}

/* A level whose files are gathering in a staging folder. */
typedef struct {
    const wb_batch *batch;
    wb_batch_item *item;
    char *folder;
    char *audio_path;
    char *spectrum_path;
    wb_composed composed;
    json_t *entry; /* the level's, for the index */
} staged_level;

static bool stage_spectrum(const staged_level *staged, wb_error *error) {
    wb_buffer bytes = {0};
    wb_spectrum_encode(&staged->composed.track.features.spectrum, &bytes);
    bool ok = wb_write_file(staged->spectrum_path, bytes.items, bytes.count, error);
    WB_CLEAR(&bytes);
    return ok;
}

static bool stage_from_track(staged_level *staged, wb_error *error) {
    bool composed = wb_compose_item(staged->batch, staged->item, &staged->composed, error);
    if (staged->composed.track.saved)
        return wb_fail(error, "is JSON, and a bundle needs the audio; give the track, or the level's URL");
    if (!composed || !stage_spectrum(staged, error))
        return false;
    return wb_write_level_audio(staged->item->source, &staged->batch->request, staged->audio_path, error);
}

static bool stage_from_url(staged_level *staged, wb_error *error) {
    char *revision_url =
        wb_fetch_timelines(staged->item->source, &staged->batch->request, staged->composed.timelines, error);
    bool ok = revision_url && wb_fetch_part_to_file(revision_url, "audio", staged->audio_path, error) &&
              wb_fetch_part_to_file(revision_url, "spectrum", staged->spectrum_path, error);
    free(revision_url);
    return ok;
}

static void name_timeline_file(int difficulty, char name[FILE_NAME_SIZE]) {
    snprintf(name, FILE_NAME_SIZE, "%s.json", wb_difficulty_names[difficulty]);
}

static void describe_track(json_t *entry, const wb_level_info *info) {
    json_object_update_new(entry, wb_json_pack("{ss sf sf}", "title", info->title, "duration", info->duration,
                                               "bpm", info->bpm));
    json_object_set_new(entry, "game", json_string(info->game));
    if (*info->artist)
        json_object_set_new(entry, "artist", json_string(info->artist));
    if (info->loop_end > 0)
        json_object_set_new(entry, "loop_points",
                            wb_json_pack("{sf sf}", "start", info->loop_start, "end", info->loop_end));
}

/* Loading it as a game would checks what a server sent, and tells the index about the track. */
static bool stage_timeline(const staged_level *staged, int difficulty, wb_error *error) {
    const wb_buffer *text = &staged->composed.timelines[difficulty];
    wb_level *level = wb_level_load(text->items, text->count, error->message, sizeof error->message);
    if (!level) {
        error->kind = WB_ERROR_INPUT;
        return false;
    }
    describe_track(staged->entry, &level->info);
    wb_level_free(level);

    char name[FILE_NAME_SIZE];
    name_timeline_file(difficulty, name);
    char *path = wb_format("%s/%s", staged->folder, name);
    bool ok = wb_write_file(path, text->items, text->count, error);
    free(path);
    return ok;
}

static bool has_timeline(const staged_level *staged, int difficulty) {
    return staged->composed.timelines[difficulty].items != NULL;
}

static bool stage_level(staged_level *staged, wb_error *error) {
    bool ok;
    if (wb_is_url(staged->item->source))
        ok = stage_from_url(staged, error);
    else
        ok = stage_from_track(staged, error);
    for (int difficulty = 0; ok && difficulty < WB_DIFFICULTIES; difficulty++)
        if (has_timeline(staged, difficulty))
            ok = stage_timeline(staged, difficulty, error);
    return ok;
}

/* Describes a staged file as the member `key` of `owner`. */
static bool describe_file(const staged_level *staged, const char *name, json_t *owner, const char *key,
                          wb_error *error) {
    char *source = wb_format("%s/%s", staged->folder, name);
    char hash[WB_HASH_SIZE];
    struct stat status;
    bool ok = wb_hash_file(source, hash, error) &&
              (stat(source, &status) == 0 || wb_fail_system(error, "%s", source));
    if (ok)
        json_object_set_new(owner, key,
                            wb_json_pack("{ss++ sI ss}", "path", staged->item->name, "/", name, "bytes",
                                         (json_int_t)status.st_size, "sha256", hash));
    free(source);
    return ok;
}

static bool describe_files(const staged_level *staged, wb_error *error) {
    if (!describe_file(staged, SPECTRUM_FILE, staged->entry, "spectrum", error))
        return false;
    if (!describe_file(staged, AUDIO_FILE, staged->entry, "audio", error))
        return false;
    json_t *timelines = json_object();
    json_object_set_new(staged->entry, "timelines", timelines);
    for (int difficulty = 0; difficulty < WB_DIFFICULTIES; difficulty++) {
        if (!has_timeline(staged, difficulty))
            continue;
        char name[FILE_NAME_SIZE];
        name_timeline_file(difficulty, name);
        if (!describe_file(staged, name, timelines, wb_difficulty_names[difficulty], error))
            return false;
    }
    return true;
}

/* It is made now, so that a level that has no place fails in its own turn. */
static bool make_level_folder(const staged_level *staged, wb_error *error) {
    char *folder = wb_format("%s/%s", staged->batch->folder, staged->item->name);
    bool ok = wb_make_folders(folder, error);
    free(folder);
    return ok;
}

static bool add_staged_level(const wb_batch *batch, wb_batch_item *item, json_t *entry, wb_error *error) {
    char *folder = wb_make_staging_folder(batch->folder, error);
    if (!folder)
        return false;
    staged_level staged = {.batch = batch,
                           .item = item,
                           .folder = folder,
                           .audio_path = wb_format("%s/" AUDIO_FILE, folder),
                           .spectrum_path = wb_format("%s/" SPECTRUM_FILE, folder),
                           .entry = entry};
    bool ok =
        stage_level(&staged, error) && describe_files(&staged, error) && make_level_folder(&staged, error);
    wb_composed_free(&staged.composed);
    free(staged.audio_path);
    free(staged.spectrum_path);
    if (ok)
        return wb_install_level(batch->context, folder, entry, error);
    wb_remove_tree(folder);
    free(folder);
    return false;
}

/* A track of the user's own may have the very name that the level's audio would take. */
static bool check_no_track_is_replaced(const wb_batch *batch, const wb_batch_item *item, wb_error *error) {
    char *path = wb_format("%s/%s/" AUDIO_FILE, batch->folder, item->name);
    bool is_users_track = access(path, F_OK) == 0 && !wb_is_bundled_audio(path);
    if (is_users_track)
        wb_error_set(error, WB_ERROR_INPUT,
                     "%s: is not a bundle's, and would be lost; give --bundle a folder of its own", path);
    free(path);
    return !is_users_track;
}

static bool check_index_is_not_replaced(const wb_batch_item *item, wb_error *error) {
    size_t length = strcspn(item->name, "/");
    if (length == strlen(WB_INDEX_FILE) && strncasecmp(item->name, WB_INDEX_FILE, length) == 0)
        return wb_fail(error, "its folder would take the place of the bundle's " WB_INDEX_FILE "; rename it");
    return true;
}

static bool bundle_item(const wb_batch *batch, wb_batch_item *item, wb_error *error) {
    if (!check_no_track_is_replaced(batch, item, error) || !check_index_is_not_replaced(item, error))
        return false;
    json_t *entry = json_pack("{ss}", "name", item->name);
    if (!entry)
        return wb_fail(error, "has a name that is not UTF-8; rename it");
    if (item->file_name)
        json_object_set_new(entry, "file_name", wb_json_clean_string(item->file_name));
    bool ok = add_staged_level(batch, item, entry, error);
    json_decref(entry);
    return ok;
}

bool wb_write_bundle(wb_batch *batch, wb_error *error) {
    wb_installer installer;
    bool ok = wb_installer_open(&installer, batch->folder, error);
    if (ok) {
        wb_name_bundled_levels(batch, &installer.index);
        batch->context = &installer;
        ok = wb_batch_run(batch, bundle_item, error);
        batch->context = NULL;
    }
    return wb_installer_close(&installer, error) && ok;
}
