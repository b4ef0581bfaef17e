#include "viewer/games/ship/particles.h"

#include <assert.h>

#include "base/embed.h"
#include "base/numbers.h"
#include "base/random.h"
#include "viewer/draw/data.h"

WB_EMBED(effects_json, "viewer/data/effects.json");

#define LEAST_DRAG 1e-3 /* is added to every emitter's, because the distance flown is divided by it */

/* Each particle gets a random share of its emitter's life and speed, so that a burst is no even shell. */
#define LEAST_LIFE_SHARE 0.5
#define LIFE_SHARE_RANGE 0.5
#define LEAST_SPEED_SHARE 0.3
#define SPEED_SHARE_RANGE 0.7
#define UPWARD_SHARE 0.7 /* flattens the dome that they fly out in */

/* A burst's randomness is keyed by its step, and by its x in this many parts of the field. */
#define KEY_X_STEPS 1e3

enum { DRAW_LIFE, DRAW_ANGLE, DRAW_RISE, DRAW_SPEED };

/* There is an effect for each kind of event, and one for a missile's exhaust. */
enum { EXHAUST_EFFECT = WB_WORLD_EVENT_KINDS, EFFECTS };
static const char *const effect_names[EFFECTS] = {
    [WB_WORLD_EVENT_COLLECT] = "collect", [WB_WORLD_EVENT_MISS] = "miss",
    [WB_WORLD_EVENT_CRASH] = "crash",     [WB_WORLD_EVENT_CLOSE_CALL] = "close_call",
    [WB_WORLD_EVENT_FIRE] = "fire",       [WB_WORLD_EVENT_DAMAGE] = "damage",
    [WB_WORLD_EVENT_DESTROY] = "destroy", [EXHAUST_EFFECT] = "exhaust",
};

typedef struct {
    int count;
    bool is_ring;
    bool has_colour;
    wb_colour colour;
    double gain;
    double life;   /* seconds */
    double speed;  /* widths a second, at first */
    double drag;   /* e-folds of that speed lost in a second */
    double drift;  /* drawn depth a second */
    double streak; /* seconds by which a particle's tail trails it */
    double first_size;
    double last_size;
} particle_emitter;

struct wb_effects {
    WB_LIST(particle_emitter) emitters[EFFECTS];
};

/* In the field's x, drawn depth and height. */
typedef struct {
    double x, y;
    double height;
} scene_vector;

static particle_emitter read_emitter(const json_t *json) {
    const json_t *sizes = json_object_get(json, "size");
    return (particle_emitter){
        .count = (int)wb_data_number(json, "count"),
        .is_ring = json_is_true(json_object_get(json, "ring")),
        .has_colour = json_object_get(json, "colour") != NULL,
        .colour = wb_data_colour(json, "colour"),
        .gain = wb_data_number(json, "gain"),
        .life = wb_data_number(json, "life"),
        .speed = wb_data_number(json, "speed"),
        .drag = wb_data_number(json, "drag") + LEAST_DRAG,
        .drift = wb_data_number(json, "drift"),
        .streak = wb_data_number(json, "streak"),
        .first_size = wb_data_item(sizes, 0),
        .last_size = wb_data_item(sizes, 1),
    };
}

wb_effects *wb_effects_create(void) {
    wb_effects *effects = WB_NEW(wb_effects, 1);
    json_t *file = wb_must(json_loads(effects_json, 0, NULL));
    for (size_t effect = 0; effect < EFFECTS; effect++) {
        const json_t *emitters = json_object_get(file, effect_names[effect]);
        assert(json_is_array(emitters));
        for (size_t i = 0; i < json_array_size(emitters); i++)
            WB_PUSH(&effects->emitters[effect], read_emitter(json_array_get(emitters, i)));
    }
    json_decref(file);
    return effects;
}

void wb_effects_destroy(wb_effects *effects) {
    for (size_t effect = 0; effect < EFFECTS; effect++)
        WB_CLEAR(&effects->emitters[effect]);
    free(effects);
}

/* Its length is the particle's share of the emitter's speed. */
static scene_vector random_direction(uint64_t key) {
    double angle = 2 * M_PI * wb_random(key, DRAW_ANGLE);
    double rise = wb_random(key, DRAW_RISE);
    double speed_share = LEAST_SPEED_SHARE + SPEED_SHARE_RANGE * wb_random(key, DRAW_SPEED);
    double outward = speed_share * sqrt(1 - rise * rise);
    return (scene_vector){outward * cos(angle), outward * sin(angle), UPWARD_SHARE * speed_share * rise};
}

static scene_vector particle_position(const particle_emitter *emitter, wb_point origin,
                                      scene_vector direction, double age) {
    double distance = emitter->speed * (1 - exp(-emitter->drag * age)) / emitter->drag;
    return (scene_vector){
        .x = origin.x + direction.x * distance,
        .y = origin.y + direction.y * distance + emitter->drift * age,
        .height = WB_EFFECT_HEIGHT + direction.height * distance,
    };
}

static void add_particle(const particle_emitter *emitter, uint64_t key, wb_point origin, double age,
                         wb_colour colour, wb_sprites *sprites) {
    double life = emitter->life;
    if (emitter->count > 1)
        life *= LEAST_LIFE_SHARE + LIFE_SHARE_RANGE * wb_random(key, DRAW_LIFE);
    double remaining = 1 - age / life;
    if (remaining <= 0)
        return;

    scene_vector direction = random_direction(key);
    scene_vector head = particle_position(emitter, origin, direction, age);
    scene_vector tail = particle_position(emitter, origin, direction, fmax(age - emitter->streak, 0));
    wb_sprite sprite = {
        .x = (float)head.x,
        .y = (float)head.y,
        .height = emitter->is_ring ? 0 : (float)head.height,
        .size = (float)wb_mix(emitter->last_size, emitter->first_size, remaining * remaining),
        .tail_x = (float)tail.x,
        .tail_y = (float)tail.y,
        .tail_height = (float)tail.height,
        .kind = emitter->is_ring ? WB_SPRITE_RING : WB_SPRITE_GLOW,
        .colour = wb_scale_colour(colour, emitter->gain * remaining * remaining, 0),
    };
    WB_PUSH(sprites, sprite);
}

void wb_add_particles(const wb_effects *effects, const wb_playthrough *game, const wb_burst *burst,
                      wb_colour spawn_colour, wb_sprites *sprites) {
    size_t effect = burst->is_exhaust ? EXHAUST_EFFECT : (size_t)burst->event.kind;
    double age = fmax(wb_playthrough_clock(game) - burst->clock, 0);
    wb_point origin = wb_drawn_position(game->content->level, burst->event.position);
    uint64_t step = (uint64_t)llround(burst->clock * WB_STEP_RATE);
    uint64_t key = wb_key(step, (uint64_t)llround(origin.x * KEY_X_STEPS));

    WB_EACH (emitter, &effects->emitters[effect]) {
        if (age >= emitter->life)
            continue;
        wb_colour colour = emitter->has_colour ? emitter->colour : spawn_colour;
        for (int i = 0; i < emitter->count; i++) {
            key = wb_key(key, (uint64_t)i);
            add_particle(emitter, key, origin, age, colour, sprites);
        }
    }
}
