/* The little of OpenGL that every pass shares. */
#ifndef WB_VIEWER_DRAW_GL_H
#define WB_VIEWER_DRAW_GL_H

#include <epoxy/gl.h>

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    float r, g, b, a;
} wb_colour;

static inline wb_colour wb_scaled(wb_colour colour, double gain, double alpha) {
    return (wb_colour){(float)(colour.r * gain), (float)(colour.g * gain), (float)(colour.b * gain),
                       (float)alpha};
}

/* Texture units that keep their meaning in every program. */
enum { WB_UNIT_SOURCE, WB_UNIT_BLOOM, WB_UNIT_SPECTRUM, WB_UNIT_TIMELINE, WB_UNIT_GLYPHS };

/* `source` holds both stages, under #ifdef VERTEX and FRAGMENT. `variant` is one more name to define.
 * Returns 0 on failure. */
GLuint wb_gl_program(const char *source, const char *variant, wb_error *error);

GLuint wb_gl_texture(int unit, GLenum format, int width, int height, GLenum wrap);

typedef struct {
    GLuint frame, texture, buffers[2];
    int width, height;
} wb_target;

/* With samples or depth it may need resolving: one with samples has no texture. */
wb_target wb_gl_target(GLenum format, int width, int height, int samples, bool depth);
void wb_gl_free_target(wb_target *target);
void wb_gl_aim(const wb_target *target);

/* A vertex array whose attributes from `first` on are `count` vec4s for each instance. */
typedef struct {
    GLuint array, buffer;
} wb_instanced;

wb_instanced wb_gl_instanced(GLuint first, GLuint count);
/* One draw call, however many instances there are. */
void wb_gl_draw(wb_instanced batch, GLenum mode, GLint first_vertex, GLsizei vertices, const void *instances,
                size_t count, size_t size);

/* Draw calls since this was last asked. */
int wb_gl_take_draw_count(void);
void wb_gl_count_draw(void);

#endif
