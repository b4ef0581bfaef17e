#include "viewer/stage/buffers.h"

#include "base/numbers.h"

enum {
    /* In a larger picture bloom starts at a quarter of the size, not half, so that it looks about the same,
     * and shadows are finer. It is of the shorter side. */
    LARGE_PICTURE_PIXELS = 800,
    SMALL_PICTURE_PIXELS = 400,
    LARGE_SHADOW_SIDE = 2048,
    SMALL_SHADOW_SIDE = 1024,
    SKY_MAP_SIDE = 128,
    LOW_QUALITY_SKY_MAP_SIDE = 64,
    SKY_HARMONICS = 9,
};

static GLuint create_unfiltered(GLenum format, int width, int height) {
    GLuint texture = wb_gl_create_texture(WB_UNIT_SOURCE, format, width, height, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

/* It owns none of the textures, so its own `texture` is 0. */
static wb_render_target join_textures(const GLuint *colours, GLsizei count, GLuint depths, int width,
                                      int height) {
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
    wb_render_target target = {.width = width, .height = height};
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    for (GLsizei i = 0; i < count; i++)
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, colours[i], 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths, 0);
    glDrawBuffers(count, attachments);
    if (count == 0)
        glReadBuffer(GL_NONE);
    return target;
}

static void create_deferred(wb_buffers *buffers, int shorter_side) {
    int width = buffers->width;
    int height = buffers->height;
    buffers->colours = create_unfiltered(GL_RGBA8, width, height);
    buffers->normals = create_unfiltered(GL_RGBA16F, width, height);
    const GLuint attached[] = {buffers->light[0].texture, buffers->colours, buffers->normals};
    buffers->g_buffer = join_textures(attached, WB_COUNT(attached), buffers->depths, width, height);

    int side = shorter_side > SMALL_PICTURE_PIXELS ? LARGE_SHADOW_SIDE : SMALL_SHADOW_SIDE;
    GLuint map = wb_gl_create_texture(WB_UNIT_SOURCE, GL_DEPTH_COMPONENT16, side, side, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    buffers->shadows = join_textures(NULL, 0, map, side, side);
    buffers->shadows.texture = map;
}

static void create_bloom(wb_buffers *buffers, int shorter_side) {
    int divisor = buffers->low_quality || shorter_side > LARGE_PICTURE_PIXELS ? 4 : 2;
    buffers->glow = wb_gl_create_target(WB_LIGHT_FORMAT, buffers->width / divisor, buffers->height / divisor);
    buffers->bloom_level_count = buffers->low_quality ? WB_LOW_QUALITY_BLOOM_LEVELS : WB_BLOOM_LEVELS;
    for (int level = 0; level < buffers->bloom_level_count; level++) {
        buffers->bloom_levels[level] =
            wb_gl_create_target(WB_LIGHT_FORMAT, buffers->width / divisor, buffers->height / divisor);
        divisor *= 2;
    }
}

void wb_fit_buffers(wb_buffers *buffers, int width, int height) {
    if (buffers->width == width && buffers->height == height)
        return;
    wb_buffers_free(buffers);
    buffers->width = width;
    buffers->height = height;
    buffers->quad = wb_gl_create_batch(0, 0);
    buffers->depths = create_unfiltered(GL_DEPTH_COMPONENT24, width, height);
    for (int i = 0; i < 2; i++) {
        buffers->light[i] = wb_gl_create_target(WB_LIGHT_FORMAT, width, height);
        buffers->light_and_depth[i] =
            join_textures(&buffers->light[i].texture, 1, buffers->depths, width, height);
        buffers->half[i] = wb_gl_create_target(WB_LIGHT_FORMAT, width / 2, height / 2);
        buffers->pictures[i] = wb_gl_create_target(GL_RGBA8, width, height);
    }
    buffers->rough = wb_gl_create_target(GL_RGBA8, width, height);

    int sky_side = buffers->low_quality ? LOW_QUALITY_SKY_MAP_SIDE : SKY_MAP_SIDE;
    buffers->sky_map = wb_gl_create_target(WB_LIGHT_FORMAT, sky_side, sky_side);
    buffers->sky_harmonics = wb_gl_create_target(GL_RGBA32F, SKY_HARMONICS, 1);
    create_bloom(buffers, WB_MIN(width, height));
    if (!buffers->low_quality)
        create_deferred(buffers, WB_MIN(width, height));
}

void wb_buffers_free(wb_buffers *buffers) {
    for (int i = 0; i < 2; i++) {
        wb_gl_free_target(&buffers->light[i]);
        wb_gl_free_target(&buffers->light_and_depth[i]);
        wb_gl_free_target(&buffers->half[i]);
        wb_gl_free_target(&buffers->pictures[i]);
    }
    for (int level = 0; level < WB_BLOOM_LEVELS; level++)
        wb_gl_free_target(&buffers->bloom_levels[level]);
    wb_gl_free_target(&buffers->g_buffer);
    wb_gl_free_target(&buffers->shadows);
    wb_gl_free_target(&buffers->sky_map);
    wb_gl_free_target(&buffers->sky_harmonics);
    wb_gl_free_target(&buffers->glow);
    wb_gl_free_target(&buffers->rough);
    const GLuint textures[] = {buffers->depths, buffers->colours, buffers->normals};
    glDeleteTextures(WB_COUNT(textures), textures);
    wb_gl_free_batch(&buffers->quad);
    *buffers = (wb_buffers){.low_quality = buffers->low_quality};
}
