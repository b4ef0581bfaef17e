#include "viewer/stage/instances.h"

#include <cglm/cglm.h>

#define LEAST_SIZE 1e-5F    /* a solid's normals are divided by its size */
#define SHRINKING_SHARE 0.3 /* of its life, at the end, in which debris dwindles away */
#define FAINTEST_LIGHT 1e-4F

/* It goes on as it moved in its last step, so that motion is smooth at any frame rate. */
static void find_position(const wb_animation *animation, const wb_particles *particles, size_t index,
                          float position[3]) {
    for (int part = 0; part < 3; part++) {
        float now = particles->columns[WB_COLUMN_POSITION + part][index];
        position[part] = now + (now - particles->earlier[part][index]) * (float)animation->steps_ahead;
    }
}

static wb_colour colour_of(const wb_particles *particles, size_t index) {
    float light[3];
    wb_read_columns(particles, WB_COLUMN_COLOUR, index, light);
    for (int channel = 0; channel < 3; channel++)
        light[channel] = glm_clamp(light[channel], 0, 1000);
    return (wb_colour){light[0], light[1], light[2], 0};
}

static bool is_dark(wb_colour colour) {
    return colour.r + colour.g + colour.b < FAINTEST_LIGHT;
}

void wb_list_sprites(const wb_animation *animation, size_t emitter_index, wb_sprites *sprites) {
    static const wb_sprite_kind kinds[] = {
        [WB_PARTICLE_GLOW] = WB_SPRITE_GLOW,
        [WB_PARTICLE_SPARK] = WB_SPRITE_SHOT,
        [WB_PARTICLE_RIBBON] = WB_SPRITE_GLOW,
        [WB_PARTICLE_RING] = WB_SPRITE_RING,
    };
    int shape = animation->look->emitters.items[emitter_index].shape;
    const wb_particles *particles = &animation->particles[emitter_index];
    for (size_t i = 0; i < particles->count && shape != WB_PARTICLE_DEBRIS; i++) {
        wb_colour colour = colour_of(particles, i);
        float size = particles->columns[WB_COLUMN_SIZE][i];
        if (is_dark(colour) || size <= 0)
            continue;
        colour.a = shape == WB_PARTICLE_RIBBON ? 1 : 0;
        float head[3];
        float streak[3];
        find_position(animation, particles, i, head);
        wb_read_columns(particles, WB_COLUMN_STREAK, i, streak);
        /* A sprite is in a game's terms: x from the field's left, depth, and height. */
        wb_sprite sprite = {
            .x = head[0] + 0.5F,
            .y = head[2],
            .height = head[1],
            .size = size,
            .tail_x = head[0] + 0.5F - streak[0],
            .tail_y = head[2] - streak[2],
            .tail_height = head[1] - streak[1],
            .kind = (float)kinds[shape],
            .colour = colour,
        };
        WB_PUSH(sprites, sprite);
    }
}

static void add_burst(const wb_animation *animation, const wb_emitter *emitter, const wb_particles *bursts,
                      size_t index, wb_debris *debris, wb_solid_instances *instances) {
    float life = bursts->columns[WB_COLUMN_LIFE][index];
    float age = bursts->columns[WB_COLUMN_AGE][index] + (float)animation->steps_ahead / WB_STEPS_A_SECOND;
    wb_burst_shape shape = {
        .key = (uint64_t)bursts->columns[WB_COLUMN_SEED][index],
        .pieces = emitter->pieces,
        .size = bursts->columns[WB_COLUMN_SIZE][index],
        .force = (float)emitter->force,
        .gravity = (float)emitter->gravity,
        .bounce = (float)emitter->bounce,
        .floor_speed = -(float)animation->rows.music->typical_speed,
        .life = (float)emitter->life,
    };
    if (life <= 0 || shape.size <= 0)
        return;
    wb_read_columns(bursts, WB_COLUMN_POSITION, index, shape.origin);
    wb_read_columns(bursts, WB_COLUMN_VELOCITY, index, shape.velocity);
    wb_debris_piece pieces[WB_MOST_PIECES];
    wb_debris_pose(debris, &shape, age, pieces);

    float left = (float)wb_smoothstep(wb_clamp((1 - age / life) / SHRINKING_SHARE, 0, 1));
    wb_colour paint = colour_of(bursts, index);
    for (int i = 0; i < shape.pieces; i++) {
        wb_solid_instance instance = {.index = (float)i, .paint = {paint.r, paint.g, paint.b}};
        memcpy(instance.position, pieces[i].position, sizeof pieces[i].position);
        memcpy(instance.turn, pieces[i].turn, sizeof pieces[i].turn);
        for (int axis = 0; axis < 3; axis++)
            instance.size[axis] = fmaxf(pieces[i].half_size[axis] * left, LEAST_SIZE);
        WB_PUSH(instances, instance);
    }
}

void wb_list_debris(const wb_animation *animation, size_t emitter_index, wb_debris *debris,
                    wb_solid_instances *pieces) {
    const wb_particles *bursts = &animation->particles[emitter_index];
    for (size_t i = 0; i < bursts->count; i++)
        add_burst(animation, &animation->look->emitters.items[emitter_index], bursts, i, debris, pieces);
}

/* About z, then x, then y. */
static void find_turn(const float angles[3], float turn[4]) {
    versor about_x;
    versor about_y;
    versor result;
    glm_quat(result, angles[2], 0, 0, 1);
    glm_quat(about_x, angles[0], 1, 0, 0);
    glm_quat(about_y, angles[1], 0, 1, 0);
    glm_quat_mul(about_x, result, result);
    glm_quat_mul(about_y, result, result);
    memcpy(turn, result, sizeof result);
}

void wb_list_solids(const wb_animation *animation, size_t scenery_index, wb_solid_instances *instances) {
    const wb_particles *solids = &animation->solids[scenery_index];
    for (size_t i = 0; i < solids->count; i++) {
        wb_solid_instance instance = {.index = (float)i};
        wb_read_columns(solids, WB_COLUMN_SIZE, i, instance.size);
        if (glm_vec3_max(instance.size) <= 0)
            continue;
        glm_vec3_maxv(instance.size, (vec3){LEAST_SIZE, LEAST_SIZE, LEAST_SIZE}, instance.size);
        wb_read_columns(solids, WB_COLUMN_POSITION, i, instance.position);
        wb_read_columns(solids, WB_COLUMN_COLOUR, i, instance.paint);
        float angles[3];
        wb_read_columns(solids, WB_COLUMN_TURN, i, angles);
        find_turn(angles, instance.turn);
        WB_PUSH(instances, instance);
    }
}

static void add_lamps(const wb_animation *animation, const wb_particles *particles, bool do_move,
                      wb_lamps *lamps) {
    for (size_t i = 0; i < particles->count; i++) {
        wb_lamp lamp = {.reach = particles->columns[WB_COLUMN_LIGHT][i]};
        if (lamp.reach <= 0)
            continue;
        lamp.colour = colour_of(particles, i);
        if (do_move)
            find_position(animation, particles, i, lamp.position);
        else
            wb_read_columns(particles, WB_COLUMN_POSITION, i, lamp.position);
        if (!is_dark(lamp.colour))
            WB_PUSH(lamps, lamp);
    }
}

void wb_list_lamps(const wb_animation *animation, wb_lamps *lamps) {
    for (size_t i = 0; i < animation->look->scenery.count; i++)
        add_lamps(animation, &animation->solids[i], false, lamps);
    for (size_t i = 0; i < animation->look->emitters.count; i++)
        add_lamps(animation, &animation->particles[i], true, lamps);
}
