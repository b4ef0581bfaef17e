/* $XDG_CONFIG_HOME/warpbeat/viewer.json, which holds the settings. Each is saved alone, so that a flag's
 * value is never saved along with another, and what a second window or a later version wrote is kept. */
#ifndef WB_VIEWER_SAVED_SETTINGS_FILE_H
#define WB_VIEWER_SAVED_SETTINGS_FILE_H

#include <jansson.h>

#include "base/error.h"

/* The caller frees it. */
char *wb_settings_path(void);

/* An object, which is empty if there is no file. Returns NULL if the file cannot be read. */
json_t *wb_read_settings_file(wb_error *error);
/* Takes the value. A file that cannot be read is left as it is. */
bool wb_save_to_settings_file(const char *key, json_t *value, wb_error *error);

#endif
