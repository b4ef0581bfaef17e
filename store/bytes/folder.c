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

enum { SHARDS = 256 };

char *wb_blob_path(const char *root, const char *blob) {
    return wb_format("%s/%.2s/%s", root, blob, blob);
}

bool wb_copy_file(const char *from, const char *to, wb_error *error) {
    char *partial = wb_format("%s.XXXXXX", to);
    int source = open(from, O_RDONLY | O_CLOEXEC), target = source < 0 ? -1 : mkostemp(partial, O_CLOEXEC);
    ssize_t count = -1;
    while (target >= 0 && (count = sendfile(target, source, NULL, 1 << 30)) > 0)
        continue;
    bool ok = (!count && !fsync(target) && !rename(partial, to)) ||
              wb_fail_system(error, "%s: cannot copy it to %s", from, to);
    if (target >= 0)
        close(target), unlink(partial);
    if (source >= 0)
        close(source);
    free(partial);
    return ok;
}

bool wb_link_or_copy(const char *from, const char *to, wb_error *error) {
    return !link(from, to) || errno == EEXIST || wb_copy_file(from, to, error);
}

static bool sync_file(const char *path, wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && !fsync(descriptor)) || wb_fail_system(error, "%s: cannot sync it", path);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

bool wb_folder_put(const char *root, const char *blob, const char *path, wb_error *error) {
    char *target = wb_blob_path(root, blob), *shard = wb_path_beside(target, "."),
         *above = wb_path_beside(root, ".");
    bool ok = (!access(shard, F_OK) || (wb_make_folders(shard, error) && wb_sync_folder(root, error) &&
                                        wb_sync_folder(above, error))) &&
              sync_file(path, error) && wb_link_or_copy(path, target, error) && wb_sync_folder(shard, error);
    free(target);
    free(shard);
    free(above);
    return ok;
}

bool wb_folder_list(const char *root, wb_blob_visitor *visit, void *context, wb_error *error) {
    bool ok = true;
    for (int shard = 0; ok && shard < SHARDS; shard++) {
        char *path = wb_format("%s/%02x", root, shard);
        DIR *listing = opendir(path);
        for (const struct dirent *entry; ok && listing && (entry = readdir(listing));)
            ok = !wb_is_hash(entry->d_name) || visit(entry->d_name, context, error);
        if (listing)
            closedir(listing);
        free(path);
    }
    return ok;
}

typedef struct {
    char *path;
    double touched;
    long long bytes;
} cached;

typedef struct {
    const char *root;
    WB_LIST(cached) files;
} survey;

static bool note_file(const char *blob, void *context, wb_error *error) {
    (void)error;
    survey *self = context;
    struct stat status = {0};
    cached file = {.path = wb_blob_path(self->root, blob)};
    stat(file.path, &status);
    file.touched = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec,
    file.bytes = status.st_size;
    WB_PUSH(&self->files, file);
    return true;
}

static int newest_first(const void *a, const void *b) {
    return WB_COMPARE(((const cached *)b)->touched, ((const cached *)a)->touched);
}

void wb_folder_trim(const char *root, long long most_bytes) {
    survey self = {.root = root};
    wb_folder_list(root, note_file, &self, &(wb_error){0});
    WB_SORT(&self.files, newest_first);
    WB_EACH (file, &self.files) {
        if ((most_bytes -= file->bytes) < 0)
            unlink(file->path);
        free(file->path);
    }
    free(self.files.items);
}
