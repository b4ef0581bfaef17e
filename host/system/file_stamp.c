#include "host/system/file_stamp.h"

#include <sys/stat.h>

#include "base/random.h"
#include "host/system/process.h"

#define POLL_SECONDS 0.05 /* soon enough to feel immediate, without a stat() in every frame */
#define QUIET_SECONDS 0.2 /* a file that has not changed for this long is taken to be fully written */

uint64_t wb_stamp_file(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    uint64_t stamp = wb_key(0, status.st_ino);
    stamp = wb_key(stamp, (uint64_t)status.st_size);
    stamp = wb_key(stamp, (uint64_t)status.st_mtim.tv_sec);
    stamp = wb_key(stamp, (uint64_t)status.st_mtim.tv_nsec);
    return wb_key_text(stamp, path);
}

uint64_t wb_stamp_files(const wb_texts *paths) {
    uint64_t stamp = 0;
    WB_EACH (path, paths)
        stamp = wb_key(stamp, wb_stamp_file(*path));
    return stamp;
}

bool wb_is_poll_due(const wb_file_poll *poll) {
    return wb_now() >= poll->polled_at + POLL_SECONDS;
}

bool wb_record_poll(wb_file_poll *poll, uint64_t stamp) {
    poll->polled_at = wb_now();
    if (stamp != poll->stamp)
        poll->changed_at = poll->polled_at;
    poll->stamp = stamp;
    return poll->polled_at >= poll->changed_at + QUIET_SECONDS;
}
