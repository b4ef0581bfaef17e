/* Noticing that files have changed. They are polled by name, which also sees an editor's rename and works on
 * any file system. A stamp is a hash of what stat() says of some files. */
#ifndef WB_HOST_SYSTEM_FILE_STAMP_H
#define WB_HOST_SYSTEM_FILE_STAMP_H

#include <stdbool.h>

#include "base/memory.h"

/* A missing file has a stamp too. */
uint64_t wb_stamp_file(const char *path);
uint64_t wb_stamp_files(const wb_texts *paths);

/* The pace of the polls, and what the last one saw. Start with it zeroed. */
typedef struct {
    uint64_t stamp;
    double polled_at;
    double changed_at;
} wb_file_poll;

bool wb_is_poll_due(const wb_file_poll *poll);
/* Records a poll. Returns whether the stamp has stopped changing, so that its files are likely to be whole.
 */
bool wb_record_poll(wb_file_poll *poll, uint64_t stamp);

#endif
