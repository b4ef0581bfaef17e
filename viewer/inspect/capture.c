/* A blit shrinks the buffer before it is read back. That needs no shader, and so disturbs very little state.
 */
#include "viewer/inspect/capture.h"

#include "base/numbers.h"

typedef struct {
    GLint texture, renderbuffer, read_framebuffer, draw_framebuffer;
    GLboolean scissors;
} saved_state;

static saved_state save_state(void) {
    saved_state state = {.scissors = glIsEnabled(GL_SCISSOR_TEST)};
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &state.texture);
    glGetIntegerv(GL_RENDERBUFFER_BINDING, &state.renderbuffer);
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state.read_framebuffer);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state.draw_framebuffer);
    return state;
}

static void restore_state(const saved_state *state) {
    glBindTexture(GL_TEXTURE_2D, (GLuint)state->texture);
    glBindRenderbuffer(GL_RENDERBUFFER, (GLuint)state->renderbuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    if (state->scissors)
        glEnable(GL_SCISSOR_TEST);
}

/* Of the bound texture. */
static GLint texture_parameter(GLenum name) {
    GLint value = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
    return value;
}

/* OpenGL 3.3 finds a framebuffer incomplete if it is set to use colours that it lacks. */
static GLuint bind_new_framebuffer(bool has_colours) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDrawBuffer(has_colours ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    glReadBuffer(has_colours ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    return framebuffer;
}

static void read_depths(wb_capture *capture) {
    size_t count = (size_t)capture->width * (size_t)capture->height;
    float *depths = WB_NEW(float, count);
    glReadPixels(0, 0, capture->width, capture->height, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    for (size_t i = 0; i < count; i++)
        capture->values[i * WB_CAPTURE_CHANNELS] = depths[i];
    free(depths);
}

/* The texture is bound. Depths can be blitted only into their own format, and only unfiltered. */
static void shrink_and_read(GLuint texture, wb_capture *capture) {
    bool is_depth = texture_parameter(GL_TEXTURE_DEPTH_SIZE) > 0;
    GLenum format = is_depth ? (GLenum)texture_parameter(GL_TEXTURE_INTERNAL_FORMAT) : GL_RGBA32F;
    GLenum attachment = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    GLuint source = bind_new_framebuffer(!is_depth);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);

    GLuint storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, format, capture->width, capture->height);
    GLuint target = bind_new_framebuffer(!is_depth);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);

    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glBlitFramebuffer(0, 0, capture->full_width, capture->full_height, 0, 0, capture->width, capture->height,
                      is_depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                      is_depth ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
    if (is_depth)
        read_depths(capture);
    else
        glReadPixels(0, 0, capture->width, capture->height, GL_RGB, GL_FLOAT, capture->values);

    glDeleteFramebuffers(1, &source);
    glDeleteFramebuffers(1, &target);
    glDeleteRenderbuffers(1, &storage);
}

void wb_capture_buffer(wb_captures *captures, const char *name, GLuint texture, wb_buffer_kind kind,
                       int longest_side) {
    saved_state state = save_state();
    glBindTexture(GL_TEXTURE_2D, texture);
    wb_capture capture = {
        .name = name,
        .kind = kind,
        .full_width = texture_parameter(GL_TEXTURE_WIDTH),
        .full_height = texture_parameter(GL_TEXTURE_HEIGHT),
        .is_grey = texture_parameter(GL_TEXTURE_GREEN_SIZE) == 0,
    };
    if (capture.full_width > 0 && capture.full_height > 0) {
        double scale = fmin(1, (double)longest_side / WB_MAX(capture.full_width, capture.full_height));
        capture.width = (int)fmax(1, round(capture.full_width * scale));
        capture.height = (int)fmax(1, round(capture.full_height * scale));
        capture.values = WB_NEW(float, (size_t)capture.width *(size_t)capture.height *WB_CAPTURE_CHANNELS);
        shrink_and_read(texture, &capture);
        WB_PUSH(captures, capture);
    }
    restore_state(&state);
}

void wb_captures_free(wb_captures *captures) {
    WB_EACH (capture, captures)
        free(capture->values);
    WB_CLEAR(captures);
}
