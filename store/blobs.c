/* Files named by their SHA-256, under blobs/ab/. A blob is in place before any record names it, and
 * leaves only after the last one has gone. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "store/inside.h"

enum { SHARDS = 256 };

char *wb_blob_path(const char *folder, const char *blob) {
    return wb_format("%s/blobs/%.2s/%s", folder, blob, blob);
}

int wb_lock_store(const wb_store *store, const char *name, int operation) {
    char *path = wb_format("%s/%s", store->folder, name);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    free(path);
    if (descriptor >= 0 && flock(descriptor, operation))
        close(descriptor), descriptor = -1;
    return descriptor;
}

char *wb_store_scratch(wb_store *store, wb_error *error) {
    char *path = wb_format("%s/scratch/XXXXXX", store->folder);
    if (mkdtemp(path))
        return path;
    wb_error_set_system(error, "%s: cannot create the folder", path);
    free(path);
    return NULL;
}

int wb_store_open_blob(wb_store *store, const char *blob, wb_error *error) {
    char *path = wb_blob_path(store->folder, blob);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        wb_error_set_system(error, "%s: cannot open it", path);
    free(path);
    return descriptor;
}

bool wb_store_fetch_blob(wb_store *store, const char *blob, const char *path, wb_error *error) {
    char *source = wb_blob_path(store->folder, blob);
    bool ok = !link(source, path) || (errno != ENOENT && !symlink(source, path)) ||
              wb_fail_system(error, "%s: cannot fetch it", source);
    free(source);
    return ok;
}

bool wb_sync_file(const char *path, wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && !fsync(descriptor)) || wb_fail_system(error, "%s: cannot sync it", path);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

json_t *wb_seal_files(const char *folder, wb_error *error) {
    DIR *listing = opendir(folder);
    json_t *sealed = json_object();
    bool ok = listing || wb_fail_system(error, "%s: cannot list it", folder);
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        char hash[WB_HASH_SIZE], *path = wb_format("%s/%s", folder, entry->d_name);
        if (entry->d_name[0] != '.' && (ok = wb_hash_file(path, hash, error) && wb_sync_file(path, error)))
            json_object_set_new(sealed, entry->d_name, json_string(hash));
        free(path);
    }
    if (listing)
        closedir(listing);
    if (!ok)
        json_decref(sealed);
    return ok ? sealed : NULL;
}

bool wb_adopt_file(wb_store *store, const char *owner, const char *part, const char *path, const char *blob,
                   wb_error *error) {
    char *target = wb_blob_path(store->folder, blob), *shard = wb_path_beside(target, "."),
         *all = wb_path_beside(target, "..");
    bool ok = (!access(shard, F_OK) || (wb_make_folders(shard, error) && wb_sync_folder(all, error))) &&
              (!rename(path, target) || wb_fail_system(error, "%s: cannot store it", target)) &&
              wb_sync_folder(shard, error) &&
              wb_execute(store->writer, "add_part",
                         wb_json_pack("{ss ss ss}", "owner", owner, "part", part, "blob", blob), error);
    free(target);
    free(shard);
    free(all);
    return ok;
}

bool wb_adopt_files(wb_store *store, const char *owner, const char *folder, json_t *sealed, wb_error *error) {
    const char *part;
    json_t *blob;
    bool ok = true;
    json_object_foreach (sealed, part, blob) {
        char *path = wb_format("%s/%s", folder, part);
        ok = ok && wb_adopt_file(store, owner, part, path, json_string_value(blob), error);
        free(path);
    }
    return ok;
}

/* A backup holds the lock, and whatever is left for that reason goes at the next start. */
void wb_collect_blobs(wb_store *store, json_t *rows) {
    int lock = json_array_size(rows) ? wb_lock_store(store, "blobs.lock", LOCK_EX | LOCK_NB) : -1;
    if (lock >= 0) {
        wb_error error;
        bool ok = wb_begin(store->writer, &error);
        for (size_t i = 0; ok && i < json_array_size(rows); i++) {
            json_t *row = json_array_get(rows, i);
            char *path = wb_blob_path(store->folder, wb_column_text(row, "blob"));
            if (!wb_execute_one(store->writer, "blob_is_used", json_incref(row), "", &error) &&
                error.kind == WB_ERROR_NOT_FOUND)
                unlink(path);
            free(path);
        }
        wb_end(store->writer, false, &error);
        close(lock);
    }
    json_decref(rows);
}

void wb_collect_all_blobs(wb_store *store) {
    for (int shard = 0; shard < SHARDS; shard++) {
        char *path = wb_format("%s/blobs/%02x", store->folder, shard);
        DIR *listing = opendir(path);
        json_t *rows = json_array();
        for (const struct dirent *entry; listing && (entry = readdir(listing));)
            if (wb_is_hash(entry->d_name))
                json_array_append_new(rows, wb_json_pack("{ss}", "blob", entry->d_name));
        wb_collect_blobs(store, rows);
        if (listing)
            closedir(listing);
        free(path);
    }
}
