/* Empty features are saved as a header alone, which names all that makes a file stale. The version is its
 * hash. */
#include "http/jobs/features_version.h"

#include <sys/mman.h>
#include <unistd.h>

#include "host/audio/feature_cache.h"
#include "host/system/file.h"

bool wb_features_version(char version[WB_HASH_SIZE], wb_error *error) {
    int file = memfd_create("features", MFD_CLOEXEC); /* in memory, so that a server starts on a full disk */
    if (file < 0)
        return wb_fail_system(error, "cannot make a file");
    char *path = wb_format("/proc/self/fd/%d", file);
    const wb_features empty = {0};
    bool ok = wb_features_save(&empty, path, error) && wb_hash_file(path, version, error);
    free(path);
    close(file);
    return ok;
}
