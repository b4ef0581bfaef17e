/* A bundle's index.json. For one thread at a time. */
#ifndef WB_HOST_EXPORT_INDEX_H
#define WB_HOST_EXPORT_INDEX_H

#include <dirent.h>
#include <jansson.h>

#include "base/error.h"

#define WB_INDEX_FILE "index.json"

typedef struct {
    char *path;
    json_t *json;
    DIR *folder; /* held with flock, so that two exports take turns */
} wb_bundle_index;

/* Removes what an earlier export left half staged. Always close it, even if this fails. */
bool wb_bundle_index_open(wb_bundle_index *index, const char *folder, wb_error *error);

size_t wb_bundle_index_count(const wb_bundle_index *index);

/* The entry replaces a level of the same name. It keeps that level's "file_name", and gains its other
 * difficulties if the sound and the game are the same. */
void wb_bundle_index_add(wb_bundle_index *index, json_t *entry);
bool wb_bundle_index_write(const wb_bundle_index *index, wb_error *error);

void wb_bundle_index_close(wb_bundle_index *index);

#endif
