/* A bundle's index.json. It is written after each level, so an export that is cut off leaves it true. */
#ifndef WB_HOST_EXPORT_INDEX_H
#define WB_HOST_EXPORT_INDEX_H

#include <dirent.h>
#include <jansson.h>
#include <pthread.h>

#include "base/error.h"

#define WB_STAGING_PREFIX ".partial-"

typedef struct {
    char *path;
    json_t *json;
    DIR *folder; /* locked, so that two exports take turns */
    pthread_mutex_t lock;
} wb_index;

/* Removes what an earlier export left half staged. Always close it, even if this fails. */
bool wb_index_open(wb_index *index, const char *folder, wb_error *error);
/* From any thread. It replaces a level of that name, keeping its other difficulties if the audio is the same.
 */
bool wb_index_add(wb_index *index, json_t *entry, wb_error *error);
void wb_index_close(wb_index *index);

#endif
