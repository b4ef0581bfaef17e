/* A bundle's index.json. It is written after each level, so an export that is cut off leaves it true. */
#ifndef WB_HOST_EXPORT_INDEX_H
#define WB_HOST_EXPORT_INDEX_H

#include <dirent.h>
#include <jansson.h>
#include <pthread.h>

#include "base/error.h"

/* For mkdtemp: the hidden folder in which a level's files gather before they join the bundle. */
#define WB_STAGING_PREFIX ".partial-"
#define WB_STAGING_PATTERN WB_STAGING_PREFIX "XXXXXX"

typedef struct {
    char *path;
    json_t *json;
    DIR *folder;          /* held with flock, so that two exports take turns */
    pthread_mutex_t lock; /* over `json` and the file */
} wb_bundle_index;

/* Removes what an earlier export left half staged. Always close it, even if this fails. */
bool wb_bundle_index_open(wb_bundle_index *index, const char *folder, wb_error *error);

/* Any thread may call it. The entry replaces a level of the same name, and gains that level's other
 * difficulties if the audio is the same. */
bool wb_bundle_index_add(wb_bundle_index *index, json_t *entry, wb_error *error);

void wb_bundle_index_close(wb_bundle_index *index);

#endif
