/* An export's files gather in a hidden folder, and replace the old ones only when all are there. */
#ifndef WB_HOST_EXPORT_STAGING_H
#define WB_HOST_EXPORT_STAGING_H

#include <dirent.h>

#include "base/error.h"

/* Creates the folder, waits until no other export has it, and removes what an earlier one left half staged.
 * Returns NULL on failure. The claim lasts until closedir. */
DIR *wb_claim_export_folder(const char *folder, wb_error *error);

/* A new hidden folder within a claimed one, or NULL. The caller removes it, and frees the path. */
char *wb_make_staging_folder(const char *folder, wb_error *error);

/* Moves the file called `name` out of a staging folder, to the path `target`. */
bool wb_move_staged_file(const char *staging, const char *name, const char *target, wb_error *error);

#endif
