#include "viewer/draw/post.h"

#include "base/embed.h"

WB_EMBED(post_glsl, "viewer/shaders/post.glsl");

enum { GATHER, SHRINK, GROW, SHAFTS, GRADE, PASSES };
enum { MOST_LEVELS = 5, SAMPLES = 4 };

struct wb_post {
    GLuint programs[PASSES];
    wb_instanced quad;
    bool low_quality;
    int level_count;
    wb_target sampled, scene, levels[MOST_LEVELS];
};

wb_post *wb_post_create(bool low_quality, wb_error *error) {
    static const char *const names[] = {"GATHER", "SHRINK", "GROW", "SHAFTS", "GRADE"};
    wb_post *self = WB_NEW(wb_post, 1);
    self->low_quality = low_quality, self->level_count = low_quality ? 3 : MOST_LEVELS;
    self->quad = wb_gl_instanced(0, 0);
    for (int pass = 0; pass < PASSES; pass++)
        if (!(self->programs[pass] = wb_gl_program(post_glsl, names[pass], error))) {
            free(self);
            return NULL;
        }
    return self;
}

void wb_post_destroy(wb_post *post) {
    free(post);
}

/* The bloom's size follows the picture's height, so that it looks the same at any resolution. */
static void resize(wb_post *self, int width, int height) {
    const GLenum format = GL_RGBA16F;
    int shrink = self->low_quality || height > 800 ? 4 : 2;
    wb_gl_free_target(&self->sampled);
    wb_gl_free_target(&self->scene);
    self->scene = wb_gl_target(format, width, height, 0, self->low_quality);
    if (!self->low_quality)
        self->sampled = wb_gl_target(format, width, height, SAMPLES, true);
    for (int level = 0; level < self->level_count; level++, shrink *= 2) {
        wb_gl_free_target(&self->levels[level]);
        self->levels[level] = wb_gl_target(format, width / shrink, height / shrink, 0, false);
    }
}

void wb_post_begin(wb_post *post, int width, int height, wb_colour background) {
    if (post->scene.width != width || post->scene.height != height)
        resize(post, width, height);
    wb_gl_aim(post->low_quality ? &post->scene : &post->sampled);
    glClearColor(background.r, background.g, background.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void run(const wb_post *self, int pass, const wb_target *source, const wb_target *target) {
    wb_gl_aim(target);
    glUseProgram(self->programs[pass]);
    glUniform2f(glGetUniformLocation(self->programs[pass], "texel"), 1.0F / (float)target->width,
                1.0F / (float)target->height);
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_SOURCE);
    glBindTexture(GL_TEXTURE_2D, source->texture);
    wb_gl_draw(self->quad, GL_TRIANGLE_STRIP, 0, 4, NULL, 1, 0);
}

void wb_post_finish(wb_post *post, const wb_target *output) {
    const wb_target *scene = &post->scene, *levels = post->levels;
    glDisable(GL_DEPTH_TEST);
    if (!post->low_quality) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, scene->frame);
        glBlitFramebuffer(0, 0, scene->width, scene->height, 0, 0, scene->width, scene->height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    for (int level = 0; level < post->level_count; level++)
        run(post, level ? SHRINK : GATHER, level ? &levels[level - 1] : scene, &levels[level]);
    glEnable(GL_BLEND);
    if (!post->low_quality)
        run(post, SHAFTS, &levels[1], &levels[0]);
    for (int level = post->level_count - 1; level > 0; level--)
        run(post, GROW, &levels[level], &levels[level - 1]);
    glDisable(GL_BLEND);
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_BLOOM);
    glBindTexture(GL_TEXTURE_2D, levels->texture);
    run(post, GRADE, scene, output);
}
