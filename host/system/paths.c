/* The half of host/system/file.h that deals with folders and paths, not with what files hold. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/system/file.h"

enum { MOST_OPEN_FOLDERS = 8 }; /* descriptors that a walk may hold; a deeper tree is only slower */

bool wb_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool wb_is_same_file(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    if (!other || stat(path, &first) != 0 || stat(other, &second) != 0)
        return false;
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool make_folder(const char *path, wb_error *error) {
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return wb_fail_system(error, "%s: cannot create the folder", path);
    return true;
}

bool wb_make_folders(const char *path, wb_error *error) {
    char *prefix = wb_format("%s/", path);
    bool ok = true;
    for (size_t i = 1; ok && prefix[i]; i++) {
        if (prefix[i] != '/')
            continue;
        prefix[i] = '\0';
        ok = make_folder(prefix, error);
        prefix[i] = '/';
    }
    free(prefix);
    return ok;
}

bool wb_sync_folder(const char *path, wb_error *error) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return wb_fail_system(error, "%s: cannot sync it", path);
    bool ok = fsync(descriptor) == 0;
    if (!ok)
        wb_error_set_system(error, "%s: cannot sync it", path);
    close(descriptor);
    return ok;
}

/* It goes on after an entry that cannot be removed. */
static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void wb_remove_tree(const char *path) {
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* Whether `path` lies under the folder that the first `length` bytes of `folder` name. */
static bool is_under(const char *path, const char *folder, size_t length) {
    return strncmp(folder, path, length) == 0 && path[length] == '/';
}

/* Climbs from the folder until the target lies under it, and then descends. Both paths are as
 * realpath gives. */
static char *relative_path(const char *folder, const char *target) {
    wb_buffer path = {0};
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    while (!is_under(target, folder, length)) {
        wb_append_format(&path, "../");
        const char *last_slash = memrchr(folder, '/', length);
        length = (size_t)(last_slash - folder);
    }
    wb_append_format(&path, "%s", target + length + 1);
    return path.items;
}

char *wb_relative_path(const char *neighbour, const char *path) {
    char *folder = wb_path_beside(neighbour, ".");
    char *real_folder = realpath(folder, NULL);
    char *real_target = realpath(path, NULL);
    char *relative = NULL;
    if (real_folder && real_target)
        relative = relative_path(real_folder, real_target);
    free(folder);
    free(real_folder);
    free(real_target);
    return relative;
}

char *wb_temporary_name(void) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";
    return wb_format("%s/warpbeat-XXXXXX", folder);
}

int wb_create_temporary_file(char **path, wb_error *error) {
    *path = wb_temporary_name();
    int file = mkostemp(*path, O_CLOEXEC);
    if (file < 0) {
        wb_error_set_system(error, "%s: cannot create it; set TMPDIR", *path);
        free(*path);
        *path = NULL;
    }
    return file;
}

char *wb_path_beside(const char *neighbour, const char *path) {
    const char *last_slash = strrchr(neighbour, '/');
    if (path[0] == '/' || !last_slash)
        return wb_copy_text(path);
    return wb_format("%.*s/%s", (int)(last_slash - neighbour), neighbour, path);
}
