/* Files, folders and paths. Reads are bounded, and a write leaves either the old bytes or the new. */
#ifndef WB_HOST_SYSTEM_FILE_H
#define WB_HOST_SYSTEM_FILE_H

#include <stdint.h>

#include "base/hash.h"
#include "base/text.h"
#include "host/system/errors.h"

/* Refuses a file of more than `limit` bytes. The caller clears `bytes` on success. */
bool wb_read_file(const char *path, size_t limit, wb_buffer *bytes, wb_error *error);

/* Replaces the file atomically. A device or a pipe is written in place. */
bool wb_write_file(const char *path, const void *bytes, size_t count, wb_error *error);

/* For a file that need not outlast a crash: it is written in place, and nothing waits for the disk. */
bool wb_write_scratch_file(const char *path, const void *bytes, size_t count, wb_error *error);

/* Copies the first `count` bytes of a file into a new one. */
bool wb_copy_file_start(const char *from, int64_t count, const char *to, wb_error *error);

/* Writes through short counts and signals. Leaves errno set on failure. */
bool wb_write_all(int descriptor, const void *bytes, size_t count);

bool wb_write_standard_output(const void *bytes, size_t count, wb_error *error);

bool wb_hash_file(const char *path, char hash[WB_HASH_SIZE], wb_error *error);

bool wb_is_folder(const char *path);
/* False if either is not there. `other` may be NULL. */
bool wb_is_same_file(const char *path, const char *other);

/* Creates a folder and any that lead to it. */
bool wb_make_folders(const char *path, wb_error *error);

/* Makes a folder's entries durable, as is needed after a rename. */
bool wb_sync_folder(const char *path, wb_error *error);

/* Removes a file, or a folder with all that is in it. */
void wb_remove_tree(const char *path);

/* The relative path to an existing file from the folder of `neighbour`, or NULL. The caller frees it. */
char *wb_relative_path(const char *neighbour, const char *path);

/* A pattern for mkstemp, in TMPDIR. The caller frees it. */
char *wb_temporary_name(void);
/* Returns the descriptor of a new file there, or -1. On success the caller removes it and frees `*path`. */
int wb_create_temporary_file(char **path, wb_error *error);

/* `path` if it is absolute, else that name in the folder of `neighbour`. The caller frees it. */
char *wb_path_beside(const char *neighbour, const char *path);

#endif
