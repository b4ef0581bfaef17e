#include "viewer/draw/gl.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/embed.h"
#include "base/numbers.h"

WB_EMBED(common_glsl, "viewer/shaders/common.glsl");

#define VEC4_SIZE (4 * sizeof(float))

enum {
    LOG_SIZE = 400, /* of the driver's complaint; it fits in a wb_error with the words before it */
    QUAD_VERTICES = 4,
};

/* As shaders/common.glsl names them. */
static const char *const sampler_names[WB_TEXTURE_UNITS] = {
    [WB_UNIT_SOURCE] = "source",     [WB_UNIT_SECOND] = "second",
    [WB_UNIT_SPECTRUM] = "spectrum", [WB_UNIT_TIMELINE] = "timeline",
    [WB_UNIT_GLYPHS] = "glyphs",     [WB_UNIT_COVER] = "cover",
    [WB_UNIT_SKY_MAP] = "sky_map",   [WB_UNIT_SKY_HARMONICS] = "sky_harmonics",
    [WB_UNIT_DEPTHS] = "depths",     [WB_UNIT_COLOURS] = "colours",
    [WB_UNIT_NORMALS] = "normals",   [WB_UNIT_SHADOW_MAP] = "shadow_map",
};

static int draw_count;

static bool attach_shader(GLuint program, GLenum stage, const char *source, const char *variant,
                          wb_error *error) {
    char preamble[128];
    const char *stage_name = stage == GL_VERTEX_SHADER ? "VERTEX" : "FRAGMENT";
    snprintf(preamble, sizeof preamble, "#version 330 core\n#define %s\n#define %s\n", stage_name, variant);
    const char *parts[] = {preamble, common_glsl, "#line 1\n", source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, WB_COUNT(parts), parts, NULL);
    glCompileShader(shader);

    GLint compiled;
    char log[LOG_SIZE];
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (!compiled)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "the graphics driver refused the %s shader: %s", variant,
                          log);
    return true;
}

static bool link_program(GLuint program, const char *variant, wb_error *error) {
    GLint linked;
    char log[LOG_SIZE];
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "the graphics driver could not link the %s shader: %s",
                          variant, log);
    return true;
}

GLuint wb_gl_create_program(const char *source, const char *variant, wb_error *error) {
    GLuint program = glCreateProgram();
    if (!attach_shader(program, GL_VERTEX_SHADER, source, variant, error) ||
        !attach_shader(program, GL_FRAGMENT_SHADER, source, variant, error) ||
        !link_program(program, variant, error)) {
        glDeleteProgram(program);
        return 0;
    }
    /* Only the samplers need setting: its one uniform block has binding 0 already. */
    glUseProgram(program);
    for (int unit = 0; unit < WB_TEXTURE_UNITS; unit++)
        glUniform1i(glGetUniformLocation(program, sampler_names[unit]), unit);
    return program;
}

void wb_gl_bind_texture(int unit, GLuint texture) {
    assert(unit >= 0 && unit < WB_TEXTURE_UNITS);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

GLuint wb_gl_create_texture(int unit, GLenum format, int width, int height, GLenum vertical_wrap) {
    GLuint texture;
    glGenTextures(1, &texture);
    wb_gl_bind_texture(unit, texture);
    bool is_depth = format == GL_DEPTH_COMPONENT16 || format == GL_DEPTH_COMPONENT24;
    GLenum channels = is_depth ? GL_DEPTH_COMPONENT : GL_RGBA;
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, channels, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)vertical_wrap);
    return texture;
}

wb_render_target wb_gl_create_target(GLenum format, int width, int height) {
    wb_render_target target = {.width = WB_MAX(width, 1), .height = WB_MAX(height, 1)};
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    target.texture =
        wb_gl_create_texture(WB_UNIT_SOURCE, format, target.width, target.height, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    return target;
}

void wb_gl_free_target(wb_render_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    *target = (wb_render_target){0};
}

void wb_gl_bind_target(const wb_render_target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}

void wb_gl_clear(wb_colour colour, GLbitfield buffers) {
    glClearColor(colour.r, colour.g, colour.b, colour.a);
    glClear(buffers);
}

/* `divisor` is 0 for a record to each vertex, and 1 for one to each instance. */
static void set_attributes(GLuint first, size_t record_size, GLuint divisor) {
    assert(record_size % VEC4_SIZE == 0);
    for (GLuint i = 0; i < record_size / VEC4_SIZE; i++) {
        glEnableVertexAttribArray(first + i);
        glVertexAttribPointer(first + i, 4, GL_FLOAT, GL_FALSE, (GLsizei)record_size,
                              (const void *)(i * VEC4_SIZE));
        glVertexAttribDivisor(first + i, divisor);
    }
}

void wb_gl_set_vertex_attributes(size_t vertex_size) {
    set_attributes(0, vertex_size, 0);
}

wb_gl_batch wb_gl_create_batch(GLuint first_attribute, size_t instance_size) {
    wb_gl_batch batch = {.instance_size = instance_size};
    glGenVertexArrays(1, &batch.vertex_array);
    glGenBuffers(1, &batch.instance_buffer);
    glBindVertexArray(batch.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch.instance_buffer);
    set_attributes(first_attribute, instance_size, 1);
    return batch;
}

void wb_gl_free_batch(wb_gl_batch *batch) {
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(1, &batch->instance_buffer);
    *batch = (wb_gl_batch){0};
}

static void load_instances(wb_gl_batch batch, const void *instances, size_t count) {
    assert(instances || batch.instance_size == 0);
    glBindVertexArray(batch.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch.instance_buffer);
    if (batch.instance_size > 0)
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * batch.instance_size), instances, GL_STREAM_DRAW);
}

static void draw_instances(wb_gl_batch batch, GLenum mode, GLint first_vertex, GLsizei vertex_count,
                           const void *instances, size_t count) {
    if (count == 0)
        return;
    load_instances(batch, instances, count);
    glDrawArraysInstanced(mode, first_vertex, vertex_count, (GLsizei)count);
    draw_count++;
}

void wb_gl_draw_triangles(wb_gl_batch batch, GLint first_vertex, GLsizei vertex_count, const void *instances,
                          size_t count) {
    draw_instances(batch, GL_TRIANGLES, first_vertex, vertex_count, instances, count);
}

void wb_gl_draw_quads(wb_gl_batch batch, const void *instances, size_t count) {
    draw_instances(batch, GL_TRIANGLE_STRIP, 0, QUAD_VERTICES, instances, count);
}

void wb_gl_draw_indexed(wb_gl_batch batch, GLsizei index_count, const void *instances, size_t count) {
    if (count == 0 || index_count == 0)
        return;
    load_instances(batch, instances, count);
    glDrawElementsInstanced(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, NULL, (GLsizei)count);
    draw_count++;
}

int wb_gl_take_draw_count(void) {
    int count = draw_count;
    draw_count = 0;
    return count;
}

bool wb_gl_is_software(void) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader"};
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    for (size_t i = 0; renderer && i < WB_COUNT(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}
