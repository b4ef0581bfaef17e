#include "host/export/staging.h"

#include <stdio.h>
#include <sys/file.h>

#include "host/system/file.h"

#define STAGING_PREFIX ".partial-"
#define STAGING_PATTERN STAGING_PREFIX "XXXXXX" /* for mkdtemp */

static bool is_staging_name(const char *name) {
    return strncmp(name, STAGING_PREFIX, strlen(STAGING_PREFIX)) == 0 &&
           strlen(name) == strlen(STAGING_PATTERN);
}

static void remove_staging_folders(DIR *listing, const char *folder) {
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (!is_staging_name(entry->d_name))
            continue;
        char *path = wb_format("%s/%s", folder, entry->d_name);
        wb_remove_tree(path);
        free(path);
    }
}

DIR *wb_claim_export_folder(const char *folder, wb_error *error) {
    if (!wb_make_folders(folder, error))
        return NULL;
    DIR *listing = opendir(folder);
    if (!listing) {
        wb_error_set_system(error, "%s: cannot open it", folder);
        return NULL;
    }
    flock(dirfd(listing), LOCK_EX);
    remove_staging_folders(listing, folder);
    return listing;
}

char *wb_make_staging_folder(const char *folder, wb_error *error) {
    char *path = wb_format("%s/" STAGING_PATTERN, folder);
    if (mkdtemp(path))
        return path;
    wb_error_set_system(error, "%s: cannot write there", folder);
    free(path);
    return NULL;
}

bool wb_move_staged_file(const char *staging, const char *name, const char *target, wb_error *error) {
    char *source = wb_format("%s/%s", staging, name);
    bool ok = rename(source, target) == 0 || wb_fail_system(error, "%s: cannot write it", target);
    free(source);
    return ok;
}
