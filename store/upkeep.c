/* Backing a store up, and checking one. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/file.h"
#include "store/inside.h"

typedef bool blob_visitor(const char *blob, void *context, wb_error *error);

static bool each_blob(wb_database *database, blob_visitor *visit, void *context, wb_error *error) {
    char after[WB_HASH_SIZE] = "";
    bool ok = true;
    for (size_t count = 1; ok && count;) {
        json_t *rows = wb_query(database, "list_blobs", wb_json_pack("{ss}", "after", after), error);
        ok = rows != NULL, count = json_array_size(rows);
        for (size_t i = 0; ok && i < count; i++) {
            snprintf(after, sizeof after, "%s", wb_column_text(json_array_get(rows, i), "blob"));
            ok = visit(after, context, error);
        }
        json_decref(rows);
    }
    return ok;
}

typedef struct {
    wb_store *store;
    const char *target;
} copying;

static bool copy_blob(const char *blob, void *context, wb_error *error) {
    const copying *self = context;
    char *path = wb_blob_path(self->target, blob), *shard = wb_path_beside(path, ".");
    int source = wb_make_folders(shard, error) ? wb_store_open_blob(self->store, blob, error) : -1;
    int target = source >= 0 ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    ssize_t count = -1;
    while (target >= 0 && (count = sendfile(target, source, NULL, 1 << 30)) > 0)
        continue;
    bool ok = source >= 0 && (!count || wb_fail_system(error, "%s: cannot write it", path));
    close(source);
    close(target);
    free(path);
    free(shard);
    return ok;
}

/* The copy is made under another name, so a folder with the asked name is always whole. */
bool wb_store_backup(wb_store *store, const char *folder, wb_error *error) {
    if (!access(folder, F_OK))
        return wb_fail(error, "%s: is already there; give the backup a new folder", folder);
    int length = (int)strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    char *partial = wb_format("%.*s.partial-XXXXXX", length, folder), *path = NULL;
    int lock = wb_lock_store(store, "blobs.lock", LOCK_SH), handle = -1;
    wb_database *copy = NULL;
    bool made = mkdtemp(partial) || wb_fail_system(error, "%s: cannot create it", folder);
    path = wb_format("%s/warpbeat.sqlite", partial);
    bool ok = made &&
              wb_execute(store->reader, "snapshot", wb_json_pack("{so}", "path", json_string_nocheck(path)),
                         error) &&
              (copy = wb_database_open(path, error)) &&
              each_blob(copy, copy_blob, &(copying){store, partial}, error);
    wb_database_close(copy);
    ok = ok && (((handle = open(partial, O_RDONLY | O_CLOEXEC)) >= 0 && !syncfs(handle) &&
                 !rename(partial, folder) && !syncfs(handle)) ||
                wb_fail_system(error, "%s: cannot finish it", folder));
    if (!ok && made)
        wb_remove_tree(partial);
    close(handle);
    close(lock);
    free(partial);
    free(path);
    return ok;
}

typedef struct {
    wb_store *store;
    wb_texts *problems;
    size_t *count;
} checking;

static bool check_blob(const char *blob, void *context, wb_error *error) {
    const checking *self = context;
    char hash[WB_HASH_SIZE], *path = wb_blob_path(self->store->folder, blob);
    if (!wb_hash_file(path, hash, error))
        WB_PUSH(self->problems, wb_copy_text(error->message));
    else if (strcmp(hash, blob) != 0)
        WB_PUSH(self->problems, wb_format("%s: its bytes have changed", path));
    ++*self->count;
    free(path);
    return true;
}

bool wb_store_verify(wb_store *store, wb_texts *problems, size_t *blob_count, wb_error *error) {
    int lock = wb_lock_store(store, "blobs.lock", LOCK_SH);
    bool ok = true;
    for (const char *const *query = (const char *[]){"check_pages", "check_records", NULL}; ok && *query;
         query++) {
        json_t *rows = wb_query(store->reader, *query, NULL, error);
        for (size_t i = 0; i < json_array_size(rows); i++)
            WB_PUSH(problems, wb_copy_text(wb_column_text(json_array_get(rows, i), "problem")));
        ok = rows != NULL;
        json_decref(rows);
    }
    ok = ok && each_blob(store->reader, check_blob, &(checking){store, problems, blob_count}, error);
    close(lock);
    return ok;
}
