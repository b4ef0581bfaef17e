#include "viewer/content/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "host/system/file.h"

/* A file that has less room than this is unlikely to fit, so it is not written only to be removed. */
#define LEAST_ROOM_SHARE 0.02

typedef struct {
    char *path;
    int64_t bytes;
    struct timespec used_at;
} cached_file;

typedef WB_LIST(cached_file) cached_files;

char *wb_cache_path(const char *name) {
    return wb_format("%s/warpbeat/songs/%s", g_get_user_cache_dir(), name);
}

void wb_cache_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

static int compare_last_use(const void *a, const void *b) {
    const struct timespec *first = &((const cached_file *)a)->used_at;
    const struct timespec *second = &((const cached_file *)b)->used_at;
    if (first->tv_sec != second->tv_sec)
        return WB_COMPARE(first->tv_sec, second->tv_sec);
    return WB_COMPARE(first->tv_nsec, second->tv_nsec);
}

/* Returns their bytes. What a crash left half written is listed too, and so goes in its turn. */
static int64_t list_files(const char *folder, cached_files *files) {
    DIR *entries = opendir(folder);
    if (!entries)
        return 0;
    int64_t bytes = 0;
    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        struct stat status;
        if (fstatat(dirfd(entries), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        WB_PUSH(files, (cached_file){wb_cache_path(entry->d_name), status.st_size, status.st_mtim});
        bytes += status.st_size;
    }
    closedir(entries);
    return bytes;
}

/* Returns the bytes that are left. */
static int64_t trim(const char *folder, int64_t most_bytes) {
    cached_files files = {0};
    int64_t bytes = list_files(folder, &files);
    WB_SORT(&files, compare_last_use);
    WB_EACH (file, &files) {
        if (bytes > most_bytes && unlink(file->path) == 0)
            bytes -= file->bytes;
        free(file->path);
    }
    WB_CLEAR(&files);
    return bytes;
}

/* Without this, a power cut could leave a file of the right size with the wrong bytes. */
static bool reach_disk(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_synced = fdatasync(file) == 0;
    close(file);
    return is_synced;
}

static void write_whole(const char *path, wb_cache_writer *write, const void *contents,
                        wb_cache_priority priority) {
    static const struct timespec never_used[2] = {0};
    wb_error ignored;
    char *part = wb_format("%s.%d.part", path, (int)gettid());
    bool is_written = write(contents, part, &ignored) && reach_disk(part);
    if (priority == WB_CACHE_IF_ROOM)
        utimensat(AT_FDCWD, part, never_used, 0);
    if (!is_written || rename(part, path) != 0)
        unlink(part);
    free(part);
}

void wb_cache_add(const char *name, wb_cache_writer *write, const void *contents, wb_cache_priority priority,
                  int64_t most_bytes) {
    wb_error ignored;
    char *folder = wb_cache_path("");
    double room_share = 1 - (double)trim(folder, most_bytes) / (double)most_bytes;
    bool is_welcome = priority == WB_CACHE_WANTED || room_share >= LEAST_ROOM_SHARE;
    if (is_welcome && wb_make_folders(folder, &ignored)) {
        char *path = wb_cache_path(name);
        write_whole(path, write, contents, priority);
        free(path);
        trim(folder, most_bytes);
    }
    free(folder);
}
