#include "viewer/stage/stage.h"

#include <assert.h>

#include "host/system/process.h"
#include "viewer/look/built_in.h"
#include "viewer/simulation/sections.h"
#include "viewer/stage/flash_guard.h"
#include "viewer/stage/post_pass.h"
#include "viewer/stage/scene.h"
#include "viewer/stage/spectrogram.h"

#define DARKEST_IN_A_GAME 0.5 /* of a fade between two looks, so that the threats stay in sight */

/* A look's own scene, and then one for each of its variants. That of a variant that names no look is NULL. */
typedef struct {
    wb_look *look;
    wb_scene *scenes[1 + WB_MOST_VARIANTS];
} staged_look;

struct wb_stage {
    GLuint uniform_buffer;
    wb_shaders shaders;
    wb_buffers buffers;
    GLuint transition_program;
    wb_flash_guard *flash_guard;
    wb_scrolling_spectrogram *spectrogram;

    staged_look chosen;
    staged_look field; /* the field view's, which no look changes */

    GLuint cover; /* 0 until it is first needed */
    bool has_drawn;
    double last_drawn_at; /* by the wall's time, or in a recording by its clock */
};

static void free_scenes(staged_look *staged) {
    for (size_t i = 0; i < WB_COUNT(staged->scenes); i++) {
        wb_scene_destroy(staged->scenes[i]);
        staged->scenes[i] = NULL;
    }
}

static void free_staged(staged_look *staged) {
    free_scenes(staged);
    wb_look_free(staged->look);
    staged->look = NULL;
}

/* The caller frees the scenes, even if this fails. */
static bool create_scenes(wb_stage *stage, staged_look *staged, wb_error *error) {
    const wb_look *look = staged->look;
    for (size_t i = 0; i <= look->variants.count; i++) {
        const wb_look *shown = i == 0 ? look : look->variants.items[i - 1].look;
        if (!shown)
            continue;
        staged->scenes[i] = wb_scene_create(shown, &stage->shaders, error);
        if (!staged->scenes[i])
            return false;
    }
    return true;
}

/* Takes the look, even if this fails. */
static bool stage_look(wb_stage *stage, wb_look *look, staged_look *staged, wb_error *error) {
    *staged = (staged_look){.look = look};
    if (create_scenes(stage, staged, error))
        return true;
    free_staged(staged);
    return false;
}

/* All of them are in the cache, so none can fail. */
static void sweep_shaders(wb_stage *stage) {
    wb_error unused;
    wb_shaders_begin_sweep(&stage->shaders);
    stage->transition_program = wb_post_shader(&stage->shaders, "TRANSITION", "", &unused);
    for (size_t i = 0; i < WB_COUNT(stage->chosen.scenes); i++)
        if (stage->chosen.scenes[i])
            wb_scene_find_shaders(stage->chosen.scenes[i], &stage->shaders, &unused);
    wb_scene_find_shaders(stage->field.scenes[0], &stage->shaders, &unused);
    wb_shaders_end_sweep(&stage->shaders);
}

static bool create_parts(wb_stage *stage, wb_error *error) {
    stage->transition_program = wb_post_shader(&stage->shaders, "TRANSITION", "", error);
    if (!stage->transition_program)
        return false;
    stage->flash_guard = wb_flash_guard_create(error);
    if (!stage->flash_guard)
        return false;
    stage->spectrogram = wb_scrolling_spectrogram_create(error);
    if (!stage->spectrogram)
        return false;
    wb_look *field = wb_look_load(WB_FIELD_LOOK, NULL, error);
    return field && stage_look(stage, field, &stage->field, error);
}

wb_stage *wb_stage_create(bool low_quality, wb_error *error) {
    wb_stage *stage = WB_NEW(wb_stage, 1);
    stage->shaders.low_quality = low_quality;
    stage->buffers.low_quality = low_quality;
    glGenBuffers(1, &stage->uniform_buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, stage->uniform_buffer);
    /* Colours are premultiplied, so an alpha of 0 adds light. */
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (create_parts(stage, error))
        return stage;
    wb_stage_destroy(stage);
    return NULL;
}

void wb_stage_destroy(wb_stage *stage) {
    if (!stage)
        return;
    free_staged(&stage->chosen);
    free_staged(&stage->field);
    wb_scrolling_spectrogram_destroy(stage->spectrogram);
    wb_flash_guard_destroy(stage->flash_guard);
    wb_buffers_free(&stage->buffers);
    wb_shaders_free(&stage->shaders);
    glDeleteTextures(1, &stage->cover);
    glDeleteBuffers(1, &stage->uniform_buffer);
    free(stage);
}

bool wb_stage_set_look(wb_stage *stage, wb_look *look, wb_error *error) {
    staged_look staged;
    bool ok = stage_look(stage, look, &staged, error);
    if (ok) {
        free_staged(&stage->chosen);
        stage->chosen = staged;
    }
    sweep_shaders(stage);
    return ok;
}

const wb_look *wb_stage_look(const wb_stage *stage) {
    return stage->chosen.look;
}

bool wb_stage_set_quality(wb_stage *stage, bool low_quality, wb_error *error) {
    assert(stage->chosen.look);
    staged_look chosen = {.look = stage->chosen.look};
    staged_look field = {.look = stage->field.look};
    stage->shaders.low_quality = low_quality;
    bool ok = create_scenes(stage, &chosen, error) && create_scenes(stage, &field, error);
    if (ok) {
        free_scenes(&stage->chosen);
        free_scenes(&stage->field);
        stage->chosen = chosen;
        stage->field = field;
        wb_buffers_free(&stage->buffers);
        stage->buffers.low_quality = low_quality;
    } else {
        free_scenes(&chosen);
        free_scenes(&field);
        stage->shaders.low_quality = stage->buffers.low_quality;
    }
    sweep_shaders(stage);
    return ok;
}

void wb_stage_invalidate(wb_stage *stage) {
    for (size_t i = 0; i < WB_COUNT(stage->chosen.scenes); i++)
        if (stage->chosen.scenes[i])
            wb_scene_forget(stage->chosen.scenes[i]);
    wb_scene_forget(stage->field.scenes[0]);
    wb_scrolling_spectrogram_forget(stage->spectrogram);
    glDeleteTextures(1, &stage->cover);
    stage->cover = 0;
}

/* With no cover there is one black texel. */
static void upload_cover(wb_stage *stage, wb_image image) {
    uint8_t black[] = {0, 0, 0, UINT8_MAX};
    if (!image.pixels)
        image = (wb_image){black, 1, 1};
    stage->cover =
        wb_gl_create_texture(WB_UNIT_COVER, GL_RGBA8, image.width, image.height, GL_MIRRORED_REPEAT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static wb_scene *scene_for(const staged_look *staged, const wb_music_section *section) {
    wb_scene *scene = staged->scenes[1 + wb_variant_for(staged->look, section)];
    return scene ? scene : staged->scenes[0];
}

/* Returns the buffer that has the picture. Two looks at once would be too slow for low quality, so there the
 * first fades out and the second fades in. */
static const wb_render_target *draw_look(wb_stage *stage, const staged_look *staged, const wb_shot *shot) {
    const wb_buffers *buffers = &stage->buffers;
    wb_section_blend blend = wb_blend_sections(staged->look, shot->music, shot->clock);
    wb_scene *from = scene_for(staged, &blend.from);
    wb_scene *to = scene_for(staged, &blend.to);
    if (from == to) {
        wb_scene_draw(from, shot, buffers, &buffers->pictures[0]);
        return &buffers->pictures[0];
    }
    if (buffers->low_quality) {
        wb_shot dimmed = *shot;
        double darkness = (shot->cast ? DARKEST_IN_A_GAME : 1) * (1 - fabs(2 * blend.share - 1));
        dimmed.dimming = wb_mix(shot->dimming, 1, darkness);
        wb_scene_draw(blend.share < 0.5 ? from : to, &dimmed, buffers, &buffers->pictures[0]);
        return &buffers->pictures[0];
    }

    wb_scene_draw(from, shot, buffers, &buffers->pictures[0]);
    wb_scene_draw(to, shot, buffers, &buffers->pictures[1]);
    wb_begin_pass(shot->observer, "transition");
    wb_pass_inputs inputs = {buffers->pictures[0].texture, buffers->pictures[1].texture,
                             .extra = {(float)blend.share, (float)staged->look->transition.kind}};
    wb_run_post_pass(stage->transition_program, buffers, &inputs, &buffers->rough);
    return &buffers->rough;
}

void wb_stage_draw(wb_stage *stage, const wb_shot *shot, const wb_render_target *output) {
    assert(stage->chosen.look);
    assert(output->width == shot->options.width && output->height == shot->options.height);
    wb_fit_buffers(&stage->buffers, output->width, output->height);
    if (!stage->cover)
        upload_cover(stage, shot->music->cover);
    bool is_field = shot->options.view == WB_VIEW_FIELD;
    const wb_render_target *picture = draw_look(stage, is_field ? &stage->field : &stage->chosen, shot);
    wb_show_buffer(shot->observer, "picture", picture->texture, WB_BUFFER_COLOUR);

    wb_begin_pass(shot->observer, "flash limit");
    double now = shot->is_recorded ? shot->clock : wb_now();
    wb_flash_guard_draw(stage->flash_guard, picture, stage->has_drawn ? now - stage->last_drawn_at : -1,
                        output);
    stage->has_drawn = true;
    stage->last_drawn_at = now;
    wb_begin_pass(shot->observer, NULL);
}

void wb_stage_draw_spectrogram(wb_stage *stage, const wb_shot *shot, double before, double after) {
    wb_scrolling_spectrogram_draw(stage->spectrogram, shot, before, after);
}
