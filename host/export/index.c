#include "host/export/index.h"

#include <dirent.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/pipeline/pipeline.h"
#include "host/system/file.h"

#define BUNDLE_FORMAT "warpbeat.bundle"

enum { BUNDLE_VERSION = 1 };

static json_t *read_index(const char *path, wb_error *error) {
    if (access(path, F_OK))
        return wb_json_pack("{ss si s[]}", "format", BUNDLE_FORMAT, "version", BUNDLE_VERSION, "levels");
    json_t *index = wb_read_json_file(path, error);
    wb_json_reader reader = {.error = error};
    wb_json root = wb_json_root(index, &reader), levels = wb_json_member(&root, "levels");
    bool ok = index && wb_json_check_format(&root, BUNDLE_FORMAT, BUNDLE_VERSION) && wb_json_require(&levels);
    for (size_t i = 0, count = ok ? wb_json_length(&levels, SIZE_MAX) : 0; i < count; i++) {
        wb_json level = wb_json_item(&levels, i);
        wb_json_text(&level, "name");
    }
    if (ok && !reader.failed)
        return index;
    if (index)
        wb_error_add_context(error, "%s", path);
    json_decref(index);
    return NULL;
}

bool wb_index_open(wb_index *index, const char *folder, wb_error *error) {
    *index = (wb_index){.path = wb_format("%s/index.json", folder), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!wb_make_folders(folder, error))
        return false;
    if (!(index->folder = opendir(folder)))
        return wb_fail_system(error, "%s: cannot open it", folder);
    flock(dirfd(index->folder), LOCK_EX);
    for (const struct dirent *entry; (entry = readdir(index->folder));) {
        char *path = wb_format("%s/%s", folder, entry->d_name);
        if (!strncmp(entry->d_name, WB_STAGING_PREFIX, strlen(WB_STAGING_PREFIX)) &&
            strlen(entry->d_name) == strlen(WB_STAGING_PREFIX "XXXXXX"))
            wb_remove_tree(path);
        free(path);
    }
    return (index->json = read_index(index->path, error));
}

static const char *name_of(const json_t *entry) {
    return json_string_value(json_object_get(entry, "name"));
}

bool wb_index_add(wb_index *index, json_t *entry, wb_error *error) {
    pthread_mutex_lock(&index->lock);
    json_t *levels = json_object_get(index->json, "levels");
    size_t place = 0;
    int order = 1;
    while (place < json_array_size(levels) &&
           (order = strcmp(name_of(entry), name_of(json_array_get(levels, place)))) > 0)
        place++;
    json_t *old = order ? NULL : json_array_get(levels, place);
    if (old && json_equal(json_object_get(old, "audio"), json_object_get(entry, "audio")))
        json_object_update_missing(json_object_get(entry, "timelines"), json_object_get(old, "timelines"));
    (old ? json_array_set_new : json_array_insert_new)(levels, place, json_deep_copy(entry));
    wb_buffer text = {0};
    wb_json_write(index->json, &text);
    bool ok = wb_write_file(index->path, text.items, text.count, error);
    pthread_mutex_unlock(&index->lock);
    free(text.items);
    return ok;
}

void wb_index_close(wb_index *index) {
    if (index->folder)
        closedir(index->folder);
    json_decref(index->json);
    free(index->path);
}
