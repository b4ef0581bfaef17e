/* Where a look came from, and the ways to put changed values into it: as a look to draw, into its own file,
 * or as a small look that extends it. Changes are an object that gives a value for each name. */
#ifndef WB_VIEWER_INSPECT_LOOK_SOURCE_H
#define WB_VIEWER_INSPECT_LOOK_SOURCE_H

#include "viewer/look/look.h"

typedef struct {
    char *name;     /* a built-in look's, or the path of a file */
    char *key;      /* the same however that path is spelt */
    bool is_file;   /* a look or a plain shader */
    json_t *own;    /* as its author wrote it; NULL for a built-in look or a plain shader */
    json_t *values; /* with those that it inherits */
} wb_look_source;

wb_look_source wb_look_source_of(const wb_look *look);
/* Accepts a zeroed one. */
void wb_look_source_free(wb_look_source *source);

/* The value that it gives a name, without its range; NULL if it has none, or has a graph of nodes there. */
json_t *wb_source_value(const wb_look_source *source, const char *name);

/* Returns NULL on failure. */
wb_look *wb_changed_look(const wb_look_source *source, json_t *changes, wb_error *error);

/* Writes them into the look's own file, and changes nothing else there. Fails if it has none, or if the file
 * is no longer what the look was read from. */
bool wb_save_changes(const wb_look_source *source, json_t *changes, wb_error *error);

/* The text of a look that extends it from the same folder, and a name for that file. The caller frees each.
 */
char *wb_extension_text(const wb_look_source *source, json_t *changes);
char *wb_extension_name(const wb_look_source *source);

#endif
