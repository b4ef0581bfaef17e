/* Stored MIDI files and scripts. Each is a part, named by its own hash, of one owner that stands for them
 * all. */
#include "base/json_write.h"
#include "host/system/file.h"
#include "store/holds.h"

#define FILES_OWNER "files"

static bool add_file_from_path(wb_store *store, const char *path, const char *id, wb_error *error) {
    wb_staged_parts staged;
    bool ok = wb_stage_file(store, id, path, id, &staged, error);
    if (ok) {
        ok = wb_begin_transaction(store->writer, id, error) &&
             wb_attach_parts(store, FILES_OWNER, &staged, error);
        ok = wb_end_transaction(store->writer, ok, error);
    }
    wb_end_staging(store, &staged, ok);
    return ok;
}

bool wb_store_add_file(wb_store *store, const void *bytes, size_t count, char id[WB_HASH_SIZE],
                       wb_error *error) {
    char *folder = wb_store_scratch(store, error);
    if (!folder)
        return false;
    char *path = wb_format("%s/file", folder);
    wb_hash_bytes(bytes, count, id);
    bool ok = wb_write_file(path, bytes, count, error) && add_file_from_path(store, path, id, error);
    free(path);
    wb_store_remove_scratch(folder);
    return ok;
}

bool wb_store_has_file(wb_store *store, const char *id, wb_error *error) {
    json_t *parameters = wb_json_pack("{ss so}", "owner", FILES_OWNER, "part", wb_json_clean_string(id));
    return wb_execute_one(store->reader, "find_part", parameters, "there is no stored file with that id",
                          error);
}
