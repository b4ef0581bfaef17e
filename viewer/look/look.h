/* Loads a look, with all that it extends and all that its sections name. */
#ifndef WB_VIEWER_LOOK_LOOK_H
#define WB_VIEWER_LOOK_LOOK_H

#include "viewer/look/compile.h"

enum { WB_MOST_LOOK_BYTES = 1 << 20 }; /* in one file */

/* Whether a file of this name is read as a plain shader. */
bool wb_is_shader_path(const char *path);

/* Both return NULL on failure, with the file and the place in the message. Either way `files_read`, which may
 * be NULL, gains each file that was needed. */

/* Takes the name of a built-in look, or the path of a look or of a plain shader. */
wb_look *wb_look_load(const char *name_or_path, wb_texts *files_read, wb_error *error);
/* `path` is where the JSON is from, and may be NULL. The look keeps a reference to the JSON. */
wb_look *wb_look_from_json(json_t *json, const char *path, wb_texts *files_read, wb_error *error);

#endif
