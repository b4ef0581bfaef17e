/* Taking files in and letting blobs go, such that no record ever names a blob that is not there. */
#ifndef WB_STORE_HOLDS_H
#define WB_STORE_HOLDS_H

#include "store/inside.h"

/* Files on their way to becoming the parts of a track or a revision. */
typedef struct {
    char holder[WB_HASH_SIZE];
    json_t *parts; /* from each part's name to its blob */
    size_t held;
} wb_intake;

/* The slow half, before the transaction: the blobs are stored, and held. The files stay where they are.
 * Always end an intake, even if this fails. */
bool wb_take_in_file(wb_store *store, const char *part, const char *path, const char *blob, wb_intake *intake,
                     wb_error *error);
/* The same for each file of a folder. With NULL there are none. */
bool wb_take_in_folder(wb_store *store, const char *folder, wb_intake *intake, wb_error *error);

/* Within the transaction. */
bool wb_adopt_parts(wb_store *store, const char *owner, const wb_intake *intake, wb_error *error);
/* After it. What was not adopted is let go. */
void wb_end_intake(wb_store *store, wb_intake *intake, bool adopted);

/* Within a transaction. Call wb_store_collect after it. */
bool wb_drop_parts(wb_store *store, const char *owner, wb_error *error);

#endif
