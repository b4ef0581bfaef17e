#include "host/export/install.h"

#include "host/export/staging.h"
#include "host/system/file.h"

/* A group is this fraction of the index, so each entry is written about this many times, however many there
 * are. A smaller group loses less work when an export is cut off. */
enum { GROUPS_PER_INDEX = 16 };

bool wb_installer_open(wb_installer *installer, const char *folder, wb_error *error) {
    *installer = (wb_installer){.folder = folder, .lock = PTHREAD_MUTEX_INITIALIZER};
    return wb_bundle_index_open(&installer->index, folder, error);
}

/* `file` is the index's record of it. */
static bool move_file(const wb_installer *installer, const wb_waiting_level *level, const json_t *file,
                      wb_error *error) {
    const char *path_in_bundle = json_string_value(json_object_get(file, "path"));
    const char *name = strrchr(path_in_bundle, '/') + 1;
    char *target = wb_format("%s/%s", installer->folder, path_in_bundle);
    bool ok = wb_move_staged_file(level->folder, name, target, error);
    free(target);
    return ok;
}

static bool move_level(const wb_installer *installer, const wb_waiting_level *level, wb_error *error) {
    if (!move_file(installer, level, json_object_get(level->entry, "spectrum"), error) ||
        !move_file(installer, level, json_object_get(level->entry, "audio"), error))
        return false;
    const char *difficulty;
    json_t *file;
    json_object_foreach (json_object_get(level->entry, "timelines"), difficulty, file)
        if (!move_file(installer, level, file, error))
            return false;
    return true;
}

/* One level that cannot be moved keeps no other out. */
static bool install_waiting(wb_installer *installer, wb_error *error) {
    bool all_moved = true;
    WB_EACH (level, &installer->waiting) {
        if (move_level(installer, level, error))
            wb_bundle_index_add(&installer->index, level->entry);
        else
            all_moved = false;
        wb_remove_tree(level->folder);
        free(level->folder);
        json_decref(level->entry);
    }
    installer->waiting.count = 0;
    return wb_bundle_index_write(&installer->index, error) && all_moved;
}

bool wb_install_level(wb_installer *installer, char *staging_folder, json_t *entry, wb_error *error) {
    pthread_mutex_lock(&installer->lock);
    WB_PUSH(&installer->waiting, (wb_waiting_level){staging_folder, wb_must(json_deep_copy(entry))});
    bool is_due = installer->waiting.count > wb_bundle_index_count(&installer->index) / GROUPS_PER_INDEX;
    bool ok = !is_due || install_waiting(installer, error);
    pthread_mutex_unlock(&installer->lock);
    return ok;
}

bool wb_installer_close(wb_installer *installer, wb_error *error) {
    bool ok = installer->waiting.count == 0 || install_waiting(installer, error);
    WB_CLEAR(&installer->waiting);
    wb_bundle_index_close(&installer->index);
    return ok;
}
