#include "store/bytes/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "host/system/file.h"

enum {
    SHARDS = 256,             /* one folder for each first byte of a name, so that none grows huge */
    SENDFILE_BYTES = 1 << 30, /* under the most that one call can send */
};

char *wb_blob_path(const char *root, const char *blob) {
    return wb_format("%s/%.2s/%s", root, blob, blob);
}

/* Leaves errno set on failure. */
static bool send_and_sync(int source, int target) {
    ssize_t count;
    do
        count = sendfile(target, source, NULL, SENDFILE_BYTES);
    while (count > 0);
    return count == 0 && fsync(target) == 0;
}

bool wb_copy_file(const char *from, const char *to, wb_error *error) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return wb_fail_system(error, "%s: cannot copy it to %s", from, to);
    char *partial = wb_format("%s.XXXXXX", to);
    int target = mkostemp(partial, O_CLOEXEC);
    bool ok = target >= 0 && send_and_sync(source, target) && rename(partial, to) == 0;
    if (!ok)
        wb_error_set_system(error, "%s: cannot copy it to %s", from, to);
    if (target >= 0) {
        close(target);
        unlink(partial);
    }
    close(source);
    free(partial);
    return ok;
}

bool wb_link_or_copy(const char *from, const char *to, wb_error *error) {
    if (link(from, to) == 0 || errno == EEXIST)
        return true;
    return wb_copy_file(from, to, error);
}

static bool sync_file(const char *path, wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && fsync(descriptor) == 0;
    if (!ok)
        wb_error_set_system(error, "%s: cannot sync it", path);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

/* The root may be new too, so its own name is made durable as well as the shard's. */
static bool ensure_shard(const char *root, const char *shard, wb_error *error) {
    if (access(shard, F_OK) == 0)
        return true;
    if (!wb_make_folders(shard, error) || !wb_sync_folder(root, error))
        return false;
    char *parent = wb_path_beside(root, ".");
    bool ok = wb_sync_folder(parent, error);
    free(parent);
    return ok;
}

static bool link_durably(const char *path, const char *target, const char *shard, wb_error *error) {
    return sync_file(path, error) && wb_link_or_copy(path, target, error) && wb_sync_folder(shard, error);
}

bool wb_folder_put(const char *root, const char *blob, const char *path, wb_error *error) {
    char *target = wb_blob_path(root, blob);
    char *shard = wb_path_beside(target, ".");
    bool ok = ensure_shard(root, shard, error) && link_durably(path, target, shard, error);
    free(target);
    free(shard);
    return ok;
}

static bool list_shard(const char *root, int shard, wb_blob_visitor *visit, void *context, wb_error *error) {
    char *path = wb_format("%s/%02x", root, shard);
    DIR *listing = opendir(path);
    free(path);
    if (!listing)
        return true;
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing))
        if (wb_is_hash(entry->d_name))
            ok = visit(entry->d_name, context, error);
    closedir(listing);
    return ok;
}

bool wb_folder_list(const char *root, wb_blob_visitor *visit, void *context, wb_error *error) {
    for (int shard = 0; shard < SHARDS; shard++)
        if (!list_shard(root, shard, visit, context, error))
            return false;
    return true;
}

typedef struct {
    char *path;
    double touched_seconds;
    long long bytes;
} cached_file;

typedef struct {
    const char *root;
    WB_LIST(cached_file) files;
} cache_listing;

static bool list_cached_file(const char *blob, void *context, wb_error *error) {
    (void)error;
    cache_listing *listing = context;
    cached_file file = {.path = wb_blob_path(listing->root, blob)};
    struct stat status = {0}; /* a file that has just gone counts as old and empty */
    stat(file.path, &status);
    file.touched_seconds = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
    file.bytes = status.st_size;
    WB_PUSH(&listing->files, file);
    return true;
}

static int compare_newest_first(const void *a, const void *b) {
    const cached_file *first = a;
    const cached_file *second = b;
    return WB_COMPARE(second->touched_seconds, first->touched_seconds);
}

void wb_folder_trim(const char *root, long long most_bytes) {
    cache_listing listing = {.root = root};
    wb_error ignored;
    wb_folder_list(root, list_cached_file, &listing, &ignored);
    WB_SORT(&listing.files, compare_newest_first);
    long long total_bytes = 0;
    WB_EACH (file, &listing.files) {
        total_bytes += file->bytes;
        if (total_bytes > most_bytes)
            unlink(file->path);
        free(file->path);
    }
    WB_CLEAR(&listing.files);
}
