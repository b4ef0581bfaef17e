/* From the GLSL that Shadertoy runs in a browser to that of OpenGL 3.3. */
#ifndef WB_VIEWER_LOOK_SHADER_FILE_DIALECT_H
#define WB_VIEWER_LOOK_SHADER_FILE_DIALECT_H

#include <jansson.h>

#include "base/text.h"

/* `code` has no comments. The result has the same lines, and leaves out any declaration of a uniform that is
 * Shadertoy's or a key of `inputs`, since those are declared for it. */
void wb_translate_webgl(const char *code, const json_t *inputs, wb_buffer *result);

#endif
