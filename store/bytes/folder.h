/* Blobs as files named by their SHA-256, under ROOT/ab/: the embedded store's own, or a cache of a bucket's.
 */
#ifndef WB_STORE_BYTES_FOLDER_H
#define WB_STORE_BYTES_FOLDER_H

#include "base/error.h"

typedef bool wb_blob_visitor(const char *blob, void *context, wb_error *error);

/* The caller frees it. */
char *wb_blob_path(const char *root, const char *blob);

/* Gives a file a second name, or else copies it. It appears whole, and one that is there already stays. */
bool wb_link_or_copy(const char *from, const char *to, wb_error *error);
/* A copy that shares nothing with the first. */
bool wb_copy_file(const char *from, const char *to, wb_error *error);

/* It is on the disk before it has its name. The file at `path` stays. */
bool wb_folder_put(const char *root, const char *blob, const char *path, wb_error *error);
bool wb_folder_list(const char *root, wb_blob_visitor *visit, void *context, wb_error *error);

/* Removes the files that were touched longest ago, until the rest fit. */
void wb_folder_trim(const char *root, long long most_bytes);

#endif
