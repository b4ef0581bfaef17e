#include "viewer/draw/gl.h"

#include <stdio.h>

#include "base/embed.h"

WB_EMBED(common_glsl, "viewer/shaders/common.glsl");

static int draw_count;

static bool attach(GLuint program, GLenum stage, const char *source, const char *variant, wb_error *error) {
    char head[128], log[400];
    snprintf(head, sizeof head, "#version 330 core\n#define %s\n#define %s\n",
             stage == GL_VERTEX_SHADER ? "VERTEX" : "FRAGMENT", variant);
    GLuint shader = glCreateShader(stage);
    GLint compiled;
    glShaderSource(shader, 4, (const char *[]){head, common_glsl, "#line 1\n", source}, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ||
           wb_fail_as(error, WB_ERROR_SYSTEM, "the graphics driver refused the %s shader: %s", variant, log);
}

GLuint wb_gl_program(const char *source, const char *variant, wb_error *error) {
    static const char *const samplers[] = {"source", "bloom", "spectrum", "timeline", "glyphs"};
    GLuint program = glCreateProgram();
    GLint linked;
    char log[400];
    if (!attach(program, GL_VERTEX_SHADER, source, variant, error) ||
        !attach(program, GL_FRAGMENT_SHADER, source, variant, error))
        return 0;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        return wb_fail_as(error, WB_ERROR_SYSTEM, "the graphics driver could not link the %s shader: %s",
                          variant, log);
    glUseProgram(program);
    for (size_t unit = 0; unit < WB_COUNT(samplers); unit++)
        glUniform1i(glGetUniformLocation(program, samplers[unit]), (GLint)unit);
    return program; /* its one uniform block has binding 0 already */
}

GLuint wb_gl_texture(int unit, GLenum format, int width, int height, GLenum wrap) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, (GLint)wrap);
    return texture;
}

static void attach_buffer(const wb_target *target, GLuint *buffer, GLenum format, GLenum attachment,
                          int samples) {
    glGenRenderbuffers(1, buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target->width, target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *buffer);
}

wb_target wb_gl_target(GLenum format, int width, int height, int samples, bool depth) {
    wb_target target = {.width = width > 1 ? width : 1, .height = height > 1 ? height : 1};
    glGenFramebuffers(1, &target.frame);
    glBindFramebuffer(GL_FRAMEBUFFER, target.frame);
    if (samples) {
        attach_buffer(&target, &target.buffers[0], format, GL_COLOR_ATTACHMENT0, samples);
    } else {
        target.texture = wb_gl_texture(WB_UNIT_SOURCE, format, target.width, target.height, GL_CLAMP_TO_EDGE);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.texture, 0);
    }
    if (depth)
        attach_buffer(&target, &target.buffers[1], GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT, samples);
    return target;
}

void wb_gl_free_target(wb_target *target) {
    glDeleteFramebuffers(1, &target->frame);
    glDeleteTextures(1, &target->texture);
    glDeleteRenderbuffers(2, target->buffers);
    *target = (wb_target){0};
}

void wb_gl_aim(const wb_target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->frame);
    glViewport(0, 0, target->width, target->height);
}

wb_instanced wb_gl_instanced(GLuint first, GLuint count) {
    const size_t vector = 4 * sizeof(float);
    wb_instanced batch;
    glGenVertexArrays(1, &batch.array);
    glGenBuffers(1, &batch.buffer);
    glBindVertexArray(batch.array);
    glBindBuffer(GL_ARRAY_BUFFER, batch.buffer);
    for (GLuint i = 0; i < count; i++) {
        glEnableVertexAttribArray(first + i);
        glVertexAttribPointer(first + i, 4, GL_FLOAT, GL_FALSE, (GLsizei)(count * vector),
                              (const void *)(i * vector));
        glVertexAttribDivisor(first + i, 1);
    }
    return batch;
}

void wb_gl_draw(wb_instanced batch, GLenum mode, GLint first_vertex, GLsizei vertices, const void *instances,
                size_t count, size_t size) {
    if (!count)
        return;
    glBindVertexArray(batch.array);
    glBindBuffer(GL_ARRAY_BUFFER, batch.buffer);
    if (size)
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * size), instances, GL_STREAM_DRAW);
    glDrawArraysInstanced(mode, first_vertex, vertices, (GLsizei)count);
    draw_count++;
}

void wb_gl_count_draw(void) {
    draw_count++;
}

int wb_gl_take_draw_count(void) {
    int count = draw_count;
    draw_count = 0;
    return count;
}
