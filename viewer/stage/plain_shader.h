/* Draws a look that is one shader, written for Shadertoy. docs/shaders.md says what it is given. */
#ifndef WB_VIEWER_STAGE_PLAIN_SHADER_H
#define WB_VIEWER_STAGE_PLAIN_SHADER_H

#include <jansson.h>

#include "viewer/draw/gl.h"
#include "viewer/music/source.h"

/* One of the look's values, at the picture's moment. */
typedef struct {
    const char *name;
    int width; /* 1 or 3 */
    float value[3];
} wb_shader_value;

typedef struct wb_plain_shader wb_plain_shader;

/* `text` is from wb_read_shader_file, and `name` is the file's, for errors. `values` are the look's, and may
 * be NULL. Returns NULL if the driver refuses the text, or a value is for a uniform that cannot hold it. */
wb_plain_shader *wb_plain_shader_create(const char *name, const char *text, const json_t *values,
                                        wb_error *error);
/* Accepts NULL. */
void wb_plain_shader_destroy(wb_plain_shader *shader);

/* Fills the target, which is left bound, with colours for the display. Each value sets the uniform of its
 * name, if the shader has one. It binds texture units 12 to 15, a program and a vertex array, and leaves the
 * rest of OpenGL's state as it was. */
void wb_plain_shader_draw(wb_plain_shader *shader, const wb_music_source *music, double clock,
                          const wb_signals *signals, const wb_shader_value *values, size_t value_count,
                          bool is_transparent, const wb_render_target *target);

#endif
