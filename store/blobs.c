/* A blob's bytes, in the store's folder or in its bucket. A blob never changes, so a cached one is never
 * stale. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/system/file.h"
#include "store/inside.h"

enum { TRIMS_A_CACHEFUL = 10 };

char *wb_store_scratch(wb_store *store, wb_error *error) {
    char *path = store->scratch ? wb_format("%s/XXXXXX", store->scratch) : wb_temporary_name();
    if (mkdtemp(path))
        return path;
    wb_error_set_system(error, "%s: cannot create the folder", path);
    free(path);
    return NULL;
}

static void cache(wb_store *store, const char *blob, const char *path) {
    struct stat status;
    if (!store->files || stat(path, &status) || status.st_size > store->cache_bytes ||
        !wb_folder_put(store->files, blob, path, &(wb_error){0}))
        return;
    if (atomic_fetch_add(&store->newly_cached, status.st_size) + status.st_size <=
        store->cache_bytes / TRIMS_A_CACHEFUL)
        return;
    store->newly_cached = 0;
    wb_folder_trim(store->files, store->cache_bytes);
}

bool wb_store_fetch_blob(wb_store *store, const char *blob, const char *path, wb_error *error) {
    char *source = wb_blob_path(store->files, blob);
    bool ok = wb_link_or_copy(source, path, error);
    if (ok && store->bucket)
        utimensat(AT_FDCWD, source, NULL, 0);
    else if (store->bucket && (ok = wb_bucket_get(store->bucket, blob, path, error)))
        cache(store, blob, path);
    free(source);
    return ok;
}

int wb_store_open_blob(wb_store *store, const char *blob, wb_error *error) {
    char *path = wb_blob_path(store->files, blob), *folder = NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = true;
    if (descriptor >= 0 && store->bucket) {
        futimens(descriptor, NULL);
    } else if (store->bucket && (ok = (folder = wb_store_scratch(store, error)))) {
        free(path), path = wb_format("%s/blob", folder);
        ok = wb_store_fetch_blob(store, blob, path, error);
        descriptor = ok ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    }
    if (ok && descriptor < 0)
        wb_error_set_system(error, "%s: cannot open it", path);
    if (folder)
        wb_remove_tree(folder);
    free(folder);
    free(path);
    return descriptor;
}

bool wb_put_blob(wb_store *store, const char *blob, const char *path, wb_error *error) {
    return store->bucket ? wb_bucket_put(store->bucket, blob, path, error)
                         : wb_folder_put(store->files, blob, path, error);
}

bool wb_has_blob(wb_store *store, const char *blob, wb_error *error) {
    if (store->bucket)
        return wb_bucket_has(store->bucket, blob, error);
    char *path = wb_blob_path(store->files, blob);
    bool ok = !access(path, F_OK) || wb_fail_as(error, WB_ERROR_NOT_FOUND, "%s: is not there", path);
    free(path);
    return ok;
}

bool wb_delete_blob(wb_store *store, const char *blob, wb_error *error) {
    char *path = wb_blob_path(store->files, blob);
    bool ok = (!unlink(path) || errno == ENOENT || wb_fail_system(error, "%s: cannot remove it", path)) &&
              (!store->bucket || wb_bucket_delete(store->bucket, blob, error));
    free(path);
    return ok;
}

bool wb_list_blobs(wb_store *store, wb_blob_visitor *visit, void *context, wb_error *error) {
    return store->bucket ? wb_bucket_list(store->bucket, visit, context, error)
                         : wb_folder_list(store->files, visit, context, error);
}

bool wb_check_blob(wb_store *store, const char *blob, const char *path, wb_error *error) {
    if (store->bucket) {
        char *folder = path ? NULL : wb_store_scratch(store, error),
             *own = folder ? wb_format("%s/blob", folder) : NULL;
        bool ok = (path || own) && wb_bucket_get(store->bucket, blob, path ? path : own, error);
        if (folder)
            wb_remove_tree(folder);
        free(folder);
        free(own);
        return ok;
    }
    char hash[WB_HASH_SIZE], *source = wb_blob_path(store->files, blob);
    bool ok =
        wb_hash_file(source, hash, error) &&
        (!strcmp(hash, blob) || wb_fail_as(error, WB_ERROR_SYSTEM, "%s: its bytes have changed", source)) &&
        (!path || wb_copy_file(source, path, error));
    free(source);
    return ok;
}
