#include "store/blobs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_write.h"
#include "host/system/file.h"
#include "store/space.h"

/* A trim lists the whole cache, so it waits for this fraction of the cache's size to arrive. The cache can
 * pass its size by as much. */
enum { TRIMS_PER_CACHEFUL = 10 };

static char *make_scratch(wb_store *store, wb_error *error) {
    char *path = store->scratch ? wb_format("%s/XXXXXX", store->scratch) : wb_temporary_name();
    if (mkdtemp(path))
        return path;
    wb_error_set_system(error, "%s: cannot create the folder", path);
    free(path);
    return NULL;
}

char *wb_store_scratch(wb_store *store, wb_error *error) {
    return wb_fill_reserve(store, error) ? make_scratch(store, error) : NULL;
}

void wb_store_remove_scratch(char *folder) {
    if (folder)
        wb_remove_tree(folder);
    free(folder);
}

/* A failure here costs only another download. */
static void add_to_cache(wb_store *store, const char *blob, const char *path) {
    struct stat status;
    if (!store->blob_folder || stat(path, &status) != 0 || status.st_size > store->cache_bytes)
        return;
    wb_error ignored;
    if (!wb_folder_put(store->blob_folder, blob, path, &ignored))
        return;
    long long bytes_before = atomic_fetch_add(&store->bytes_cached_since_trim, status.st_size);
    if (bytes_before + status.st_size > store->cache_bytes / TRIMS_PER_CACHEFUL) {
        store->bytes_cached_since_trim = 0;
        wb_folder_trim(store->blob_folder, store->cache_bytes);
    }
}

bool wb_store_fetch_blob(wb_store *store, const char *blob, const char *path, wb_error *error) {
    char *local_path = wb_blob_path(store->blob_folder, blob);
    bool is_local = wb_link_or_copy(local_path, path, error);
    if (is_local && store->bucket)
        utimensat(AT_FDCWD, local_path, NULL, 0); /* a trim keeps what was touched last */
    free(local_path);
    if (is_local || !store->bucket)
        return is_local;
    if (!wb_bucket_get(store->bucket, blob, path, error))
        return false;
    add_to_cache(store, blob, path);
    return true;
}

static int open_for_reading(const char *path, wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        wb_error_set_system(error, "%s: cannot open it", path);
    return descriptor;
}

/* The descriptor outlives the file's name, so this also serves a blob that is too large to cache. */
static int download_and_open(wb_store *store, const char *blob, wb_error *error) {
    char *folder = make_scratch(store, error);
    if (!folder)
        return -1;
    char *path = wb_format("%s/blob", folder);
    int descriptor = -1;
    if (wb_store_fetch_blob(store, blob, path, error))
        descriptor = open_for_reading(path, error);
    free(path);
    wb_store_remove_scratch(folder);
    return descriptor;
}

int wb_store_open_blob(wb_store *store, const char *blob, wb_error *error) {
    char *path = wb_blob_path(store->blob_folder, blob);
    int descriptor = open_for_reading(path, error);
    free(path);
    if (!store->bucket)
        return descriptor;
    if (descriptor < 0)
        return download_and_open(store, blob, error);
    futimens(descriptor, NULL); /* a trim keeps what was touched last */
    return descriptor;
}

bool wb_put_blob(wb_store *store, const char *blob, const char *path, wb_error *error) {
    if (!store->bucket)
        return wb_folder_put(store->blob_folder, blob, path, error);
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > WB_MOST_BUCKET_FILE_BYTES)
        return wb_fail_as(error, WB_ERROR_LIMIT, "the file %s is larger than the 5 GB that S3 takes at once",
                          blob);
    return wb_bucket_put(store->bucket, blob, path, error);
}

bool wb_overwrite_blob(wb_store *store, const char *blob, const char *path, wb_error *error) {
    char *local_path = wb_blob_path(store->blob_folder, blob);
    unlink(local_path);
    free(local_path);
    return wb_put_blob(store, blob, path, error);
}

bool wb_has_blob(wb_store *store, const char *blob, wb_error *error) {
    if (store->bucket)
        return wb_bucket_has(store->bucket, blob, error);
    char *path = wb_blob_path(store->blob_folder, blob);
    bool exists = access(path, F_OK) == 0;
    if (!exists)
        wb_error_set(error, WB_ERROR_NOT_FOUND, "%s: is not there", path);
    free(path);
    return exists;
}

bool wb_delete_blob(wb_store *store, const char *blob, wb_error *error) {
    char *path = wb_blob_path(store->blob_folder, blob);
    bool is_gone = unlink(path) == 0 || errno == ENOENT;
    if (!is_gone)
        wb_error_set_system(error, "%s: cannot remove it", path);
    free(path);
    if (!is_gone || !store->bucket)
        return is_gone;
    return wb_bucket_delete(store->bucket, blob, error);
}

bool wb_list_blobs(wb_store *store, wb_blob_visitor *visit, void *context, wb_error *error) {
    if (store->bucket)
        return wb_bucket_list(store->bucket, visit, context, error);
    return wb_folder_list(store->blob_folder, visit, context, error);
}

/* Every download is checked against its name. */
static bool check_blob_in_bucket(wb_store *store, const char *blob, const char *path, wb_error *error) {
    if (path)
        return wb_bucket_get(store->bucket, blob, path, error);
    char *folder = wb_store_scratch(store, error);
    if (!folder)
        return false;
    char *download = wb_format("%s/blob", folder);
    bool ok = wb_bucket_get(store->bucket, blob, download, error);
    free(download);
    wb_store_remove_scratch(folder);
    return ok;
}

static bool check_file_hash(const char *path, const char *blob, wb_error *error) {
    char hash[WB_HASH_SIZE];
    if (!wb_hash_file(path, hash, error))
        return false;
    if (strcmp(hash, blob) != 0)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "%s: its bytes have changed", path);
    return true;
}

bool wb_check_blob(wb_store *store, const char *blob, const char *path, wb_error *error) {
    if (store->bucket)
        return check_blob_in_bucket(store, blob, path, error);
    char *source = wb_blob_path(store->blob_folder, blob);
    bool ok = check_file_hash(source, blob, error);
    if (ok && path)
        ok = wb_copy_file(source, path, error);
    free(source);
    return ok;
}

bool wb_blob_is_used(wb_store *store, const char *blob, wb_error *error) {
    return wb_execute_one(store->reader, "blob_is_used", wb_json_pack("{ss}", "blob", blob), "", error);
}

bool wb_each_used_blob(wb_store *store, wb_blob_visitor *visit, void *context, wb_error *error) {
    char blob[WB_HASH_SIZE] = "";
    while (true) {
        json_t *page = wb_query(store->reader, "list_blobs", wb_json_pack("{ss}", "after", blob), error);
        size_t count = json_array_size(page);
        bool ok = page != NULL;
        for (size_t i = 0; ok && i < count; i++) {
            snprintf(blob, sizeof blob, "%s", wb_column_text(json_array_get(page, i), "blob"));
            ok = visit(blob, context, error);
        }
        json_decref(page);
        if (!ok || count == 0)
            return ok;
    }
}
