/* The little of OpenGL that every pass shares. */
#ifndef WB_VIEWER_DRAW_GL_H
#define WB_VIEWER_DRAW_GL_H

#include <epoxy/gl.h>

#include "base/error.h"
#include "base/memory.h"
#include "viewer/draw/colour.h"

/* Texture units that keep their meaning in every program. */
enum {
    WB_UNIT_SOURCE,
    WB_UNIT_SECOND,
    WB_UNIT_SPECTRUM,
    WB_UNIT_TIMELINE,
    WB_UNIT_GLYPHS,
    WB_UNIT_COVER,
    WB_UNIT_SKY_MAP,
    WB_UNIT_SKY_HARMONICS,
    WB_UNIT_DEPTHS,
    WB_UNIT_COLOURS,
    WB_UNIT_NORMALS,
    WB_UNIT_SHADOW_MAP,
    WB_TEXTURE_UNITS
};

/* Whether the current context draws on the processor, with no GPU. */
bool wb_gl_is_software(void);

/* `source` holds both stages, under #ifdef VERTEX and FRAGMENT. `variant` is one more name to define.
 * Returns 0 on failure. */
GLuint wb_gl_create_program(const char *source, const char *variant, wb_error *error);

/* A linearly filtered texture, left bound to that unit. */
GLuint wb_gl_create_texture(int unit, GLenum format, int width, int height, GLenum vertical_wrap);

void wb_gl_bind_texture(int unit, GLuint texture);

typedef struct {
    GLuint framebuffer;
    GLuint texture; /* its colours */
    int width, height;
} wb_render_target;

/* A side under 1 is taken as 1. It is left bound. */
wb_render_target wb_gl_create_target(GLenum format, int width, int height);
/* Accepts a zeroed target. */
void wb_gl_free_target(wb_render_target *target);
/* Directs drawing to the whole of the target. */
void wb_gl_bind_target(const wb_render_target *target);
void wb_gl_clear(wb_colour colour, GLbitfield buffers);

/* A vertex array, and a buffer for the instances that are drawn with it. */
typedef struct {
    GLuint vertex_array;
    GLuint instance_buffer;
    size_t instance_size; /* in bytes; 0 if the shader needs no data */
} wb_gl_batch;

/* An instance is a run of vec4s, which become the attributes from `first_attribute` on. It is left bound. */
wb_gl_batch wb_gl_create_batch(GLuint first_attribute, size_t instance_size);
/* Accepts a zeroed one. */
void wb_gl_free_batch(wb_gl_batch *batch);
/* Makes the same of each vertex in the bound array buffer, from attribute 0 on. */
void wb_gl_set_vertex_attributes(size_t vertex_size);

/* Each is one draw call, however many instances there are. */
void wb_gl_draw_triangles(wb_gl_batch batch, GLint first_vertex, GLsizei vertex_count, const void *instances,
                          size_t count);
/* The vertex shader makes each quad's corners from gl_VertexID. */
void wb_gl_draw_quads(wb_gl_batch batch, const void *instances, size_t count);
/* Triangles from the batch's element buffer. */
void wb_gl_draw_indexed(wb_gl_batch batch, GLsizei index_count, const void *instances, size_t count);

/* The draw calls since this was last asked. */
int wb_gl_take_draw_count(void);

#endif
