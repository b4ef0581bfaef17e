#include "host/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool wb_read_file(const char *path, size_t limit, wb_buffer *bytes, wb_error *error) {
    *bytes = (wb_buffer){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot open it", path);
    char block[1 << 16];
    ssize_t count = 0;
    do {
        wb_append(bytes, block, count > 0 ? (size_t)count : 0);
        count = read(descriptor, block, sizeof block);
    } while (bytes->count <= limit && (count > 0 || (count < 0 && errno == EINTR)));
    bool ok = count >= 0 || wb_fail_system(error, "%s: cannot read it", path);
    if (bytes->count > limit)
        ok = wb_fail_as(error, WB_ERROR_LIMIT, "%s: is larger than the limit of %zu MiB", path, limit >> 20U);
    close(descriptor);
    if (!ok)
        WB_CLEAR(bytes);
    return ok;
}

bool wb_write_all(int descriptor, const void *bytes, size_t count) {
    for (const char *at = bytes; count;) {
        ssize_t written = write(descriptor, at, count);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            at += written, count -= (size_t)written;
    }
    return true;
}

static bool write_in_place(const char *path, const void *bytes, size_t count, wb_error *error) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && wb_write_all(descriptor, bytes, count)) ||
              wb_fail_system(error, "%s: cannot write it", path);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

bool wb_write_file(const char *path, const void *bytes, size_t count, wb_error *error) {
    static atomic_uint serial;
    struct stat old;
    bool existed = stat(path, &old) == 0;
    if (existed && !S_ISREG(old.st_mode))
        return write_in_place(path, bytes, count, error);
    char *resolved = realpath(path, NULL); /* a link keeps pointing at its file */
    const char *target = resolved ? resolved : path;
    char name[64];
    snprintf(name, sizeof name, ".warpbeat-%d-%u.part", (int)getpid(), serial++);
    char *temporary = wb_path_beside(target, name);
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    bool ok = descriptor >= 0 && (!existed || fchmod(descriptor, old.st_mode & 0777U) == 0) &&
              wb_write_all(descriptor, bytes, count) && fdatasync(descriptor) == 0 &&
              rename(temporary, target) == 0;
    if (!ok) {
        wb_error_set_system(error, "%s: cannot write it", path);
        unlink(temporary);
    }
    if (descriptor >= 0)
        close(descriptor);
    free(temporary);
    free(resolved);
    return ok;
}

bool wb_is_folder(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool wb_is_same_file(const char *path, const char *other) {
    struct stat first, second;
    return other && !stat(path, &first) && !stat(other, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool wb_make_folders(const char *path, wb_error *error) {
    char *partial = wb_format("%s/", path);
    bool ok = true;
    for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = mkdir(partial, 0777) == 0 || errno == EEXIST ||
             wb_fail_system(error, "%s: cannot create the folder", partial);
        *slash = '/';
    }
    free(partial);
    return ok;
}

bool wb_sync_folder(const char *path, wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok =
        (descriptor >= 0 && fsync(descriptor) == 0) || wb_fail_system(error, "%s: cannot sync it", path);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void wb_remove_tree(const char *path) {
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

char *wb_path_from(const char *neighbour, const char *path) {
    char *beside = wb_path_beside(neighbour, "."), *folder = realpath(beside, NULL),
         *target = realpath(path, NULL);
    wb_buffer way = {0};
    if (folder && target) {
        size_t shared = strcmp(folder, "/") ? strlen(folder) : 0;
        while (strncmp(folder, target, shared) != 0 || target[shared] != '/') {
            wb_append(&way, "../", 3);
            while (folder[--shared] != '/')
                continue;
        }
        wb_append_format(&way, "%s", target + shared + 1);
    }
    free(beside);
    free(folder);
    free(target);
    return way.items;
}

char *wb_temporary_name(void) {
    const char *folder = getenv("TMPDIR");
    return wb_format("%s/warpbeat-XXXXXX", folder && *folder ? folder : "/tmp");
}

char *wb_path_beside(const char *neighbour, const char *path) {
    const char *slash = strrchr(neighbour, '/');
    if (path[0] == '/' || !slash)
        return wb_copy_text(path);
    return wb_format("%.*s/%s", (int)(slash - neighbour), neighbour, path);
}

bool wb_hash_file(const char *path, char hash[WB_HASH_SIZE], wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot open it", path);
    wb_hasher hasher;
    wb_hash_begin(&hasher);
    char block[1 << 16];
    ssize_t count;
    while ((count = read(descriptor, block, sizeof block)) > 0)
        wb_hash_add(&hasher, block, (size_t)count);
    bool ok = count == 0 || wb_fail_system(error, "%s: cannot read it", path);
    close(descriptor);
    wb_hash_end(&hasher, hash);
    return ok;
}
