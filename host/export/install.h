/* Moving staged levels into a bundle. The index is written each time, so an export that is cut off leaves it
 * true. Writing it costs more the longer it is, so levels wait and go in groups that grow with it. */
#ifndef WB_HOST_EXPORT_INSTALL_H
#define WB_HOST_EXPORT_INSTALL_H

#include <pthread.h>

#include "base/memory.h"
#include "host/export/index.h"

typedef struct {
    char *folder;  /* in which it is staged */
    json_t *entry; /* for the index */
} wb_waiting_level;

typedef struct {
    const char *folder;
    pthread_mutex_t lock; /* over the rest */
    wb_bundle_index index;
    WB_LIST(wb_waiting_level) waiting;
} wb_installer;

/* Always close it, even if this fails. */
bool wb_installer_open(wb_installer *installer, const char *folder, wb_error *error);
/* Any thread may call it. It takes the staging folder, whose files `entry` describes, and frees that path. */
bool wb_install_level(wb_installer *installer, char *staging_folder, json_t *entry, wb_error *error);
/* Installs what is still waiting. */
bool wb_installer_close(wb_installer *installer, wb_error *error);

#endif
