#include "viewer/stage/lighting.h"

#include "viewer/stage/instances.h"

enum { MOST_LAMPS = 1024 }; /* it bounds the work of a frame, whatever the look and the level hold */

bool wb_lighting_find_shaders(wb_lighting *lighting, const wb_look *look, wb_shaders *shaders,
                              wb_error *error) {
    lighting->sky_map = wb_material_shader(shaders, &look->sky, "QUAD", "SKY_MAP", error);
    if (!lighting->sky_map)
        return false;
    lighting->harmonics = wb_lighting_shader(shaders, "HARMONICS", false, error);
    if (!lighting->harmonics)
        return false;
    if (shaders->low_quality)
        return true;
    lighting->daylight = wb_lighting_shader(shaders, "DAYLIGHT", look->sun.shadows, error);
    if (!lighting->daylight)
        return false;
    lighting->lamp = wb_lighting_shader(shaders, "LAMP", false, error);
    return lighting->lamp != 0;
}

void wb_lighting_free(wb_lighting *lighting) {
    wb_gl_free_batch(&lighting->lamp_batch);
    WB_CLEAR(&lighting->lamps);
}

/* The map is for fog and for what is mirrored, and its harmonics are for ambient light. */
static void map_sky(const wb_lighting *lighting, const wb_shot *shot, const wb_animation *animation,
                    const wb_buffers *buffers) {
    wb_begin_pass(shot->observer, "sky light");
    wb_gl_bind_target(&buffers->sky_map);
    wb_use_material(lighting->sky_map, &animation->look->sky, animation->settings);
    wb_gl_draw_quads(buffers->quad, NULL, 1);

    wb_gl_bind_target(&buffers->sky_harmonics);
    wb_gl_bind_texture(WB_UNIT_SKY_MAP, buffers->sky_map.texture);
    glUseProgram(lighting->harmonics);
    wb_gl_draw_quads(buffers->quad, NULL, 1);
    wb_gl_bind_texture(WB_UNIT_SKY_HARMONICS, buffers->sky_harmonics.texture);
    wb_show_buffer(shot->observer, "sky map", buffers->sky_map.texture, WB_BUFFER_LIGHT);
}

static void draw_props(const wb_props *props, const wb_render_target *target, bool is_for_shadows) {
    wb_gl_bind_target(target);
    glEnable(GL_DEPTH_TEST);
    if (is_for_shadows)
        glClear(GL_DEPTH_BUFFER_BIT);
    wb_props_draw(props, is_for_shadows);
    glDisable(GL_DEPTH_TEST);
}

static void draw_lamps(wb_lighting *lighting, const wb_shot *shot, const wb_animation *animation) {
    wb_lamps *lamps = &lighting->lamps;
    lamps->count = 0;
    float gain = animation->settings[animation->look->light.objects];
    if (shot->cast && shot->cast->list_lamps && gain > 0)
        shot->cast->list_lamps(shot->cast->news.context, lamps);
    WB_EACH (lamp, lamps)
        lamp->colour = wb_scale_colour(lamp->colour, gain, 0);
    wb_list_lamps(animation, lamps);
    lamps->count = WB_MIN(lamps->count, MOST_LAMPS);
    wb_show_count(shot->observer, "lights", lamps->count);

    if (!lighting->lamp_batch.vertex_array)
        lighting->lamp_batch = wb_gl_create_batch(0, sizeof(wb_lamp));
    glUseProgram(lighting->lamp);
    wb_gl_draw_quads(lighting->lamp_batch, lamps->items, lamps->count);
}

static void light_g_buffer(wb_lighting *lighting, const wb_shot *shot, const wb_animation *animation,
                           const wb_buffers *buffers) {
    wb_begin_pass(shot->observer, "sun and sky");
    wb_gl_bind_target(&buffers->light[0]);
    wb_gl_bind_texture(WB_UNIT_DEPTHS, buffers->depths);
    wb_gl_bind_texture(WB_UNIT_COLOURS, buffers->colours);
    wb_gl_bind_texture(WB_UNIT_NORMALS, buffers->normals);
    wb_gl_bind_texture(WB_UNIT_SHADOW_MAP, buffers->shadows.texture);
    glEnable(GL_BLEND);
    /* Fog takes away from how much of a pixel is covered, and adds nothing to it. */
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(lighting->daylight);
    wb_gl_draw_quads(buffers->quad, NULL, 1);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

    wb_begin_pass(shot->observer, "lights");
    draw_lamps(lighting, shot, animation);
    glDisable(GL_BLEND);
}

void wb_light_props(wb_lighting *lighting, const wb_shot *shot, const wb_animation *animation,
                    const wb_props *props, const wb_buffers *buffers) {
    const wb_observer *observer = shot->observer;
    if (!buffers->low_quality || animation->look->has_daylight || animation->look->has_fog)
        map_sky(lighting, shot, animation, buffers);
    if (buffers->low_quality) {
        wb_begin_pass(observer, "scenery");
        draw_props(props, &buffers->light_and_depth[0], false);
        return;
    }
    if (animation->look->sun.shadows) {
        wb_begin_pass(observer, "shadows");
        draw_props(props, &buffers->shadows, true);
        wb_show_buffer(observer, "shadow map", buffers->shadows.texture, WB_BUFFER_DEPTH);
    }

    wb_begin_pass(observer, "scenery");
    wb_gl_bind_target(&buffers->g_buffer);
    wb_gl_clear((wb_colour){0}, GL_COLOR_BUFFER_BIT);
    draw_props(props, &buffers->g_buffer, false);
    wb_show_buffer(observer, "emission", buffers->light[0].texture, WB_BUFFER_LIGHT);
    wb_show_buffer(observer, "colours", buffers->colours, WB_BUFFER_COLOUR);
    wb_show_buffer(observer, "normals", buffers->normals, WB_BUFFER_NORMAL);
    light_g_buffer(lighting, shot, animation, buffers);
}
