/* The inputs that a shader lists in a JSON comment, as in the Interactive Shader Format (ISF). */
#ifndef WB_VIEWER_LOOK_SHADER_FILE_INPUTS_H
#define WB_VIEWER_LOOK_SHADER_FILE_INPUTS_H

#include <jansson.h>

#include "base/text.h"

/* Whether the inside of a comment is meant as such a list, even if it has a mistake. */
bool wb_lists_shader_inputs(wb_bytes comment);

/* Adds each input to `values`, in the form of a look's, and its uniform to `declarations`, all on one line.
 * The comment starts on the file's line `first_line`. */
bool wb_read_shader_inputs(wb_bytes comment, int first_line, json_t *values, wb_buffer *declarations,
                           wb_error *error);

#endif
