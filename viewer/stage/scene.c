#include "viewer/stage/scene.h"

#include "base/embed.h"
#include "viewer/stage/instances.h"
#include "viewer/stage/lighting.h"
#include "viewer/stage/music_textures.h"
#include "viewer/stage/plain_shader.h"
#include "viewer/stage/post.h"
#include "viewer/stage/post_pass.h"

WB_EMBED(lane_glsl, "viewer/shaders/lane.glsl");

/* A still with feedback is the last of a few pictures, at this rate and over this long at most. */
#define LEAD_IN_RATE 30.0
#define LONGEST_LEAD_IN_SECONDS 1.0

enum {
    LANE_COLUMNS = 12,
    LANE_ROWS = 16
}; /* as in shaders/lane.glsl; enough to follow a tube and its bend */

struct wb_scene {
    const wb_look *look;
    wb_animation *animation;
    wb_music_textures music;
    wb_props *props;
    wb_lighting lighting;
    wb_post *post;
    wb_plain_shader *plain_shader; /* in place of the sky; may be NULL */
    bool has_drawn;

    wb_sprite_drawer sprite_drawer;
    wb_sprites sprites; /* of the music */
    wb_sprites effects; /* of the game */
    wb_mesh lane;
    GLuint lane_program;
    GLuint smooth_program; /* 0 at low quality */
    GLuint sky_program;    /* with a plain shader, it turns that picture back into light */
    GLuint copy_program;   /* only with one */
};

bool wb_scene_find_shaders(wb_scene *scene, wb_shaders *shaders, wb_error *error) {
    if (!wb_props_find_shaders(scene->props, shaders, error) ||
        !wb_lighting_find_shaders(&scene->lighting, scene->look, shaders, error) ||
        !wb_post_find_shaders(scene->post, shaders, error))
        return false;
    if (!shaders->low_quality) {
        scene->smooth_program = wb_post_shader(shaders, "SMOOTH_EDGES", "", error);
        if (!scene->smooth_program)
            return false;
    }
    if (scene->look->shader) {
        scene->copy_program = wb_post_shader(shaders, "COPY", "", error);
        if (!scene->copy_program)
            return false;
        scene->sky_program = wb_post_shader(shaders, "UNDO_TONE", "", error);
    } else {
        scene->sky_program = wb_material_shader(shaders, &scene->look->sky, "QUAD", "SKY", error);
    }
    if (!scene->sky_program)
        return false;
    scene->lane_program = wb_whole_shader(shaders, lane_glsl, "LANE", error);
    return scene->lane_program != 0;
}

static bool create_programs(wb_scene *scene, wb_shaders *shaders, wb_error *error) {
    const wb_look *look = scene->look;
    if (look->shader) {
        const json_t *values = json_object_get(look->flat_json, "values");
        scene->plain_shader = wb_plain_shader_create(look->shader_path, look->shader, values, error);
        if (!scene->plain_shader)
            return false;
    }
    if (!wb_scene_find_shaders(scene, shaders, error))
        return wb_fail_within(error, "%s", look->name);
    return wb_sprite_drawer_open(&scene->sprite_drawer, error);
}

wb_scene *wb_scene_create(const wb_look *look, wb_shaders *shaders, wb_error *error) {
    wb_scene *scene = WB_NEW(wb_scene, 1);
    scene->look = look;
    scene->animation = wb_animation_create(look, shaders->low_quality);
    scene->music = wb_music_textures_create();
    scene->props = wb_props_create(scene->animation);
    scene->post = wb_post_create(look, shaders->low_quality);
    scene->lane = wb_grid_mesh(LANE_COLUMNS, LANE_ROWS);
    if (create_programs(scene, shaders, error))
        return scene;
    wb_scene_destroy(scene);
    return NULL;
}

void wb_scene_destroy(wb_scene *scene) {
    if (!scene)
        return;
    wb_plain_shader_destroy(scene->plain_shader);
    wb_post_destroy(scene->post);
    wb_lighting_free(&scene->lighting);
    wb_props_destroy(scene->props);
    wb_music_textures_free(&scene->music);
    wb_animation_destroy(scene->animation);
    wb_sprite_drawer_close(&scene->sprite_drawer);
    wb_mesh_free(&scene->lane);
    WB_CLEAR(&scene->sprites);
    WB_CLEAR(&scene->effects);
    free(scene);
}

void wb_scene_forget(wb_scene *scene) {
    wb_animation_forget(scene->animation);
    wb_props_forget(scene->props);
    scene->music.has_rows = false;
}

static wb_situation situation_of(const wb_shot *shot) {
    return (wb_situation){
        .music = shot->music,
        .clock = shot->clock,
        .aspect = (double)shot->options.width / shot->options.height,
        .calm = shot->options.calm,
        .game = shot->cast ? &shot->cast->news : NULL,
    };
}

static void list_sprites(wb_scene *scene, const wb_observer *observer) {
    scene->sprites.count = 0;
    scene->effects.count = 0;
    for (size_t i = 0; i < scene->look->emitters.count; i++) {
        bool is_of_music = scene->look->emitters.items[i].triggers & WB_MUSIC_TRIGGERS;
        wb_list_sprites(scene->animation, i, is_of_music ? &scene->sprites : &scene->effects);
    }
    wb_show_count(observer, "particles", scene->sprites.count + scene->effects.count);
}

static void draw_plain_shader(wb_scene *scene, const wb_shot *shot, const wb_render_target *target) {
    WB_LIST(wb_shader_value) values = {0};
    WB_EACH (named, &scene->look->values) {
        if (named->type == WB_SURFACE)
            continue;
        wb_shader_value value = {.name = named->name, .width = (int)named->type};
        memcpy(value.value, scene->animation->settings + named->setting, named->type * sizeof(float));
        WB_PUSH(&values, value);
    }
    wb_begin_pass(shot->observer, "shader");
    wb_plain_shader_draw(scene->plain_shader, shot->music, shot->clock, &scene->animation->shared.music,
                         values.items, values.count, shot->options.is_transparent, target);
    WB_CLEAR(&values);
}

static void draw_background(wb_scene *scene, const wb_shot *shot, const wb_buffers *buffers) {
    if (scene->plain_shader)
        draw_plain_shader(scene, shot, &buffers->rough);
    wb_begin_pass(shot->observer, "sky");
    wb_gl_bind_target(&buffers->light_and_depth[0]);
    if (shot->options.is_transparent && !scene->plain_shader)
        return;
    /* Its quad is at the greatest depth, so it fills only what the props have left. */
    wb_gl_bind_texture(WB_UNIT_SOURCE, buffers->rough.texture);
    wb_use_material(scene->sky_program, &scene->look->sky, scene->animation->settings);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    wb_gl_draw_quads(buffers->quad, NULL, 1);
    glDepthFunc(GL_LESS);
}

/* All that is behind a game's objects. */
static void draw_scenery(wb_scene *scene, wb_post_job *job, bool has_props) {
    const wb_shot *shot = job->shot;
    const wb_buffers *buffers = job->buffers;
    wb_gl_bind_target(&buffers->light_and_depth[0]);
    wb_gl_clear((wb_colour){0}, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (has_props)
        wb_light_props(&scene->lighting, shot, scene->animation, scene->props, buffers);
    draw_background(scene, shot, buffers);

    wb_begin_pass(shot->observer, "particles");
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_FALSE);
    wb_draw_sprites(&scene->sprite_drawer, &scene->sprites);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    wb_show_buffer(shot->observer, "depth", buffers->depths, WB_BUFFER_DEPTH);
    wb_show_buffer(shot->observer, "lit scene", buffers->light[0].texture, WB_BUFFER_LIGHT);
    wb_post_scenery(scene->post, job);
}

/* They are drawn over all the scenery, so that no look can hide a threat. */
static void draw_objects(wb_scene *scene, const wb_post_job *job) {
    const wb_cast *cast = job->shot->cast;
    wb_begin_pass(job->shot->observer, "objects");
    wb_gl_bind_target(&job->buffers->light_and_depth[job->light]);
    glClear(GL_DEPTH_BUFFER_BIT);
    float darkness = job->settings[scene->look->track.lane];
    if (cast->needs_lane && darkness > 0) {
        glUseProgram(scene->lane_program);
        glUniform1f(glGetUniformLocation(scene->lane_program, "darkness"), darkness);
        glEnable(GL_BLEND);
        wb_draw_mesh(&scene->lane);
        glDisable(GL_BLEND);
    }
    if (cast->draw)
        cast->draw(cast->news.context, &scene->effects);
    glDisable(GL_DEPTH_TEST);
}

/* Moves everything to the shot's clock. Returns whether there are props to draw. */
static bool prepare(wb_scene *scene, const wb_shot *shot, const wb_buffers *buffers,
                    wb_frame_uniforms *frame) {
    wb_begin_pass(shot->observer, "simulation");
    wb_situation situation = situation_of(shot);
    wb_animate(scene->animation, &situation);
    list_sprites(scene, shot->observer);
    bool has_props = wb_props_advance(scene->props, shot->observer);
    wb_show_music_rows(&scene->music, &scene->animation->rows);
    *frame =
        wb_look_frame_uniforms(shot, scene->animation, scene->look->sun.shadows ? buffers->shadows.width : 0);
    wb_upload_frame_uniforms(frame);
    return has_props;
}

static void lead_in_feedback(wb_scene *scene, const wb_shot *shot, const wb_buffers *buffers) {
    wb_situation situation = situation_of(shot);
    wb_evaluate_settings(scene->animation, &situation);
    double seconds =
        fmin(wb_feedback_seconds(scene->post, scene->animation->settings), LONGEST_LEAD_IN_SECONDS);
    for (int back = (int)ceil(seconds * LEAD_IN_RATE); back > 0; back--) {
        wb_shot earlier = *shot;
        earlier.clock -= back / LEAD_IN_RATE;
        wb_frame_uniforms frame;
        wb_post_job job = {&earlier, &frame, scene->animation->settings, buffers, 0};
        draw_scenery(scene, &job, prepare(scene, &earlier, buffers, &frame));
    }
}

void wb_scene_draw(wb_scene *scene, const wb_shot *shot, const wb_buffers *buffers,
                   const wb_render_target *target) {
    if (shot->is_recorded && !scene->has_drawn)
        lead_in_feedback(scene, shot, buffers);
    scene->has_drawn = true;
    wb_frame_uniforms frame;
    bool has_props = prepare(scene, shot, buffers, &frame);

    /* A plain shader with nothing over it keeps its colours exactly. */
    bool has_more = shot->cast || has_props || scene->sprites.count > 0 || scene->look->effects.count > 0;
    if (scene->plain_shader && !has_more) {
        draw_plain_shader(scene, shot, &buffers->rough);
        wb_run_post_pass(scene->copy_program, buffers, &(wb_pass_inputs){.source = buffers->rough.texture},
                         target);
        return;
    }

    wb_post_job job = {shot, &frame, scene->animation->settings, buffers, 0};
    draw_scenery(scene, &job, has_props);
    if (shot->cast)
        draw_objects(scene, &job);
    wb_post_finish(scene->post, &job, scene->smooth_program ? &buffers->rough : target);
    if (scene->smooth_program) {
        wb_begin_pass(shot->observer, "smooth edges");
        wb_run_post_pass(scene->smooth_program, buffers, &(wb_pass_inputs){.source = buffers->rough.texture},
                         target);
    }
}
