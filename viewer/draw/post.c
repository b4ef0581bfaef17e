/* Bloom gathers the scene's bright parts, shrinks them through a chain of levels that each halve the size,
 * and then adds each level into the one above. Grading puts the top level over the scene. */
#include "viewer/draw/post.h"

#include <assert.h>

#include "base/embed.h"

WB_EMBED(post_glsl, "viewer/shaders/post.glsl");

#define HDR_FORMAT GL_RGBA16F

typedef enum { PASS_GATHER, PASS_SHRINK, PASS_GROW, PASS_SHAFTS, PASS_GRADE, PASSES } post_pass;
static const char *const pass_variants[PASSES] = {"GATHER", "SHRINK", "GROW", "SHAFTS", "GRADE"};

enum {
    /* Each level doubles how far the glow spreads, for two more passes. */
    BLOOM_LEVELS = 5,
    LOW_QUALITY_BLOOM_LEVELS = 3,
    /* In a taller picture bloom starts at a quarter of the size, not half, so that it looks about the same.
     */
    TALL_PICTURE_PIXELS = 800,
};

struct wb_post {
    GLuint programs[PASSES];
    wb_gl_batch quad;
    bool low_quality;
    int level_count;
    wb_render_target multisampled; /* the scene is drawn here, unless the quality is low */
    wb_render_target scene;
    wb_render_target levels[BLOOM_LEVELS];
};

wb_post *wb_post_create(bool low_quality, wb_error *error) {
    wb_post *post = WB_NEW(wb_post, 1);
    post->low_quality = low_quality;
    post->level_count = low_quality ? LOW_QUALITY_BLOOM_LEVELS : BLOOM_LEVELS;
    post->quad = wb_gl_create_batch(0, 0);
    for (int pass = 0; pass < PASSES; pass++) {
        post->programs[pass] = wb_gl_create_program(post_glsl, pass_variants[pass], error);
        if (!post->programs[pass]) {
            wb_post_destroy(post);
            return NULL;
        }
    }
    return post;
}

void wb_post_destroy(wb_post *post) {
    free(post);
}

static void resize(wb_post *post, int width, int height) {
    wb_gl_free_target(&post->multisampled);
    wb_gl_free_target(&post->scene);
    if (post->low_quality) {
        post->scene = wb_gl_create_target(HDR_FORMAT, width, height, WB_TARGET_DEPTH);
    } else {
        post->scene = wb_gl_create_target(HDR_FORMAT, width, height, 0);
        post->multisampled =
            wb_gl_create_target(HDR_FORMAT, width, height, WB_TARGET_DEPTH | WB_TARGET_MULTISAMPLED);
    }

    bool starts_at_quarter = post->low_quality || height > TALL_PICTURE_PIXELS;
    int divisor = starts_at_quarter ? 4 : 2;
    for (int level = 0; level < post->level_count; level++) {
        wb_gl_free_target(&post->levels[level]);
        post->levels[level] = wb_gl_create_target(HDR_FORMAT, width / divisor, height / divisor, 0);
        divisor *= 2;
    }
}

void wb_post_begin(wb_post *post, int width, int height, wb_colour background) {
    if (post->scene.width != width || post->scene.height != height)
        resize(post, width, height);
    wb_gl_bind_target(post->low_quality ? &post->scene : &post->multisampled);
    wb_gl_clear(background, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void run_pass(const wb_post *post, post_pass pass, const wb_render_target *source,
                     const wb_render_target *target) {
    assert(source != target);
    GLuint program = post->programs[pass];
    wb_gl_bind_target(target);
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "texel"), 1.0F / (float)target->width,
                1.0F / (float)target->height);
    glActiveTexture(GL_TEXTURE0 + WB_UNIT_SOURCE);
    glBindTexture(GL_TEXTURE_2D, source->texture);
    wb_gl_draw_quads(post->quad, NULL, 1);
}

/* The multisampled target is still bound, so it is the one that is read. */
static void resolve_samples(const wb_render_target *scene) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, scene->framebuffer);
    glBlitFramebuffer(0, 0, scene->width, scene->height, 0, 0, scene->width, scene->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void wb_post_finish(wb_post *post, const wb_render_target *output) {
    const wb_render_target *levels = post->levels;
    glDisable(GL_DEPTH_TEST);
    if (!post->low_quality)
        resolve_samples(&post->scene);

    run_pass(post, PASS_GATHER, &post->scene, &levels[0]);
    for (int level = 1; level < post->level_count; level++)
        run_pass(post, PASS_SHRINK, &levels[level - 1], &levels[level]);

    glEnable(GL_BLEND);
    if (!post->low_quality)
        run_pass(post, PASS_SHAFTS, &levels[1], &levels[0]);
    for (int level = post->level_count - 1; level > 0; level--)
        run_pass(post, PASS_GROW, &levels[level], &levels[level - 1]);
    glDisable(GL_BLEND);

    glActiveTexture(GL_TEXTURE0 + WB_UNIT_BLOOM);
    glBindTexture(GL_TEXTURE_2D, levels[0].texture);
    run_pass(post, PASS_GRADE, &post->scene, output);
}
