/* The values that have been changed from the page and not yet saved. They stay laid over their look when it
 * is read again, and wait for it while another is shown. */
#ifndef WB_VIEWER_INSPECT_TUNER_H
#define WB_VIEWER_INSPECT_TUNER_H

#include "viewer/stage/stage.h"

typedef struct wb_tuner wb_tuner;

wb_tuner *wb_tuner_create(wb_stage *stage);
/* Prints the changes that would be lost. */
void wb_tuner_destroy(wb_tuner *tuner);

/* Notices that something else has set the stage's look. Call it before any of the following. */
void wb_tuner_follow_stage(wb_tuner *tuner);

/* Fails unless `id`, as wb_tuner_json gave it, is still that of the look on the stage. */
bool wb_tuner_check_look(const wb_tuner *tuner, const char *id, wb_error *error);

/* When one of these fails, nothing has changed. */
bool wb_tuner_set(wb_tuner *tuner, const char *name, const json_t *value, wb_error *error);
/* A NULL name resets them all. */
bool wb_tuner_reset(wb_tuner *tuner, const char *name, wb_error *error);
bool wb_tuner_save(wb_tuner *tuner, wb_error *error);

/* The look and its values, as page/types.js describes them. The caller releases it. */
json_t *wb_tuner_json(const wb_tuner *tuner);
/* The "name" and "text" of a look that extends it with the changes. The caller releases it. */
json_t *wb_tuner_download_json(const wb_tuner *tuner);

#endif
