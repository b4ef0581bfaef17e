#include "host/export/index.h"

#include <assert.h>
#include <dirent.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/export/staging.h"
#include "host/pipeline/pipeline.h"
#include "host/system/file.h"

#define BUNDLE_FORMAT "warpbeat.bundle"

enum { BUNDLE_VERSION = 1 };

/* Only what this file relies on is checked: a list of levels that have names. */
static bool check_index(json_t *json, wb_error *error) {
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(json, &reader);
    wb_json levels = wb_json_member(&root, "levels");
    if (!wb_json_check_format(&root, BUNDLE_FORMAT, BUNDLE_VERSION) || !wb_json_require(&levels))
        return false;
    size_t count = wb_json_length(&levels, SIZE_MAX);
    for (size_t i = 0; i < count; i++) {
        wb_json level = wb_json_item(&levels, i);
        wb_json_text(&level, "name");
    }
    return !reader.failed;
}

/* An empty one if there is no such file. */
static json_t *read_index(const char *path, wb_error *error) {
    if (access(path, F_OK) != 0)
        return wb_json_pack("{ss si s[]}", "format", BUNDLE_FORMAT, "version", BUNDLE_VERSION, "levels");
    json_t *json = wb_read_json_file(path, error);
    if (json && !check_index(json, error)) {
        wb_error_add_context(error, "%s", path);
        json_decref(json);
        return NULL;
    }
    return json;
}

bool wb_bundle_index_open(wb_bundle_index *index, const char *folder, wb_error *error) {
    *index = (wb_bundle_index){.path = wb_format("%s/" WB_INDEX_FILE, folder)};
    index->folder = wb_claim_export_folder(folder, error);
    if (!index->folder)
        return false;
    index->json = read_index(index->path, error);
    return index->json != NULL;
}

static const char *name_of(const json_t *entry) {
    const char *name = json_string_value(json_object_get(entry, "name"));
    assert(name);
    return name;
}

/* The levels are in order of name, so that the file is the same whichever thread ends first. */
static size_t place_for(const json_t *levels, const char *name) {
    size_t low = 0;
    size_t high = json_array_size(levels);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(name, name_of(json_array_get(levels, middle))) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t wb_bundle_index_count(const wb_bundle_index *index) {
    return json_array_size(json_object_get(index->json, "levels"));
}

/* The same spectrogram is the same sound too, though another build may have written its audio otherwise. */
static bool have_same_sound(const json_t *entry, const json_t *other) {
    return json_equal(json_object_get(entry, "audio"), json_object_get(other, "audio")) ||
           json_equal(json_object_get(entry, "spectrum"), json_object_get(other, "spectrum"));
}

/* Release 1 had only the ship, and named no game. */
static const char *game_of(const json_t *entry) {
    const char *game = json_string_value(json_object_get(entry, "game"));
    return game ? game : WB_SHIP_GAME;
}

void wb_bundle_index_add(wb_bundle_index *index, json_t *entry) {
    json_t *levels = json_object_get(index->json, "levels");
    size_t place = place_for(levels, name_of(entry));
    json_t *next = json_array_get(levels, place);
    json_t *existing = next && strcmp(name_of(next), name_of(entry)) == 0 ? next : NULL;
    json_t *file_name = json_object_get(existing, "file_name");
    if (file_name)
        json_object_set(entry, "file_name", file_name);
    if (existing && have_same_sound(entry, existing) && strcmp(game_of(entry), game_of(existing)) == 0)
        json_object_update_missing(json_object_get(entry, "timelines"),
                                   json_object_get(existing, "timelines"));
    if (existing)
        json_array_set(levels, place, entry);
    else
        json_array_insert(levels, place, entry);
}

bool wb_bundle_index_write(const wb_bundle_index *index, wb_error *error) {
    wb_buffer text = {0};
    wb_json_write(index->json, &text);
    bool ok = wb_write_file(index->path, text.items, text.count, error);
    WB_CLEAR(&text);
    return ok;
}

void wb_bundle_index_close(wb_bundle_index *index) {
    if (index->folder)
        closedir(index->folder);
    json_decref(index->json);
    free(index->path);
}
