/* Compiles a shader that was written for Shadertoy, with all that it expects to be declared. */
#ifndef WB_VIEWER_STAGE_PLAIN_SHADER_PROGRAM_H
#define WB_VIEWER_STAGE_PLAIN_SHADER_PROGRAM_H

#include "viewer/draw/gl.h"

typedef struct {
    char text[64];
} wb_uniform_name;

/* The uniform that holds a signal: "wbBeatPhase" for "beat_phase". */
wb_uniform_name wb_signal_uniform_name(const char *signal);

/* The program draws one triangle, of three vertices with no attributes. Returns 0 on failure, with the
 * driver's first complaint as "NAME:LINE: message". */
GLuint wb_create_plain_program(const char *name, const char *text, wb_error *error);

#endif
