/* Laying a look over the one that it extends. */
#ifndef WB_VIEWER_LOOK_MERGE_H
#define WB_VIEWER_LOOK_MERGE_H

#include "viewer/look/model.h"

/* A new value whose name is nearly that of an inherited one. It is a slip unless a formula uses it. */
typedef struct {
    char *name;
    char *inherited_name;
} wb_suspect_value;

typedef WB_LIST(wb_suspect_value) wb_suspect_values;

/* Changes `target`, even if it fails, and adds to `suspects`. */
bool wb_merge_look(json_t *target, json_t *patch, wb_suspect_values *suspects, wb_error *error);

/* Call it once the merged look has been compiled. */
bool wb_check_suspect_values(const wb_look *look, const wb_suspect_values *suspects, wb_error *error);
void wb_free_suspect_values(wb_suspect_values *suspects);

#endif
