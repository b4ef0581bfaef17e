/* Reads a shader that was written for Shadertoy, in a file as an editor or a browser saved it. */
#ifndef WB_VIEWER_LOOK_SHADER_FILE_H
#define WB_VIEWER_LOOK_SHADER_FILE_H

#include <jansson.h>

#include "base/error.h"

/* `clean_text` is ASCII GLSL 3.30 with no comments, in which each line has the number that it had in the
 * file. It declares a uniform for each input that a leading JSON comment lists, and `values` has those inputs
 * in the form of a look's "values". The caller frees both, which are NULL after a failure. An error names its
 * line, but not the file. */
bool wb_read_shader_file(const char *text, size_t length, char **clean_text, json_t **values,
                         wb_error *error);

#endif
