#include "viewer/draw/particles.h"

#include "base/embed.h"
#include "base/numbers.h"
#include "base/random.h"
#include "viewer/draw/shapes.h"

WB_EMBED(effects_json, "viewer/data/effects.json");

#define HEIGHT 0.035

/* In the order of wb_world_event_kind, and then a missile's exhaust. */
static const char *const effect_names[] = {"collect", "miss",  "crash",   "close_call",
                                           "fire",    "wound", "destroy", "exhaust"};

typedef struct {
    int count;
    bool ring, tinted;
    double life, speed, drag, drift, streak, gain, first_size, last_size;
    wb_colour colour;
} emitter;

struct wb_effects {
    WB_LIST(emitter) emitters[WB_COUNT(effect_names)];
};

static double number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

wb_effects *wb_effects_create(void) {
    wb_effects *effects = WB_NEW(wb_effects, 1);
    json_t *all = wb_must(json_loads(effects_json, 0, NULL)), *json;
    size_t index;
    for (size_t i = 0; i < WB_COUNT(effect_names); i++)
        json_array_foreach (json_object_get(all, effect_names[i]), index, json) {
            const json_t *colour = json_object_get(json, "colour"), *sizes = json_object_get(json, "size");
            WB_PUSH(&effects->emitters[i],
                    (emitter){(int)number(json, "count"), json_is_true(json_object_get(json, "ring")),
                              !colour, number(json, "life"), number(json, "speed"),
                              number(json, "drag") + 1e-3, number(json, "drift"), number(json, "streak"),
                              number(json, "gain"), wb_number_at(sizes, 0), wb_number_at(sizes, 1),
                              wb_colour_of(colour)});
        }
    json_decref(all);
    return effects;
}

void wb_effects_destroy(wb_effects *effects) {
    for (size_t i = 0; i < WB_COUNT(effect_names); i++)
        free(effects->emitters[i].items);
    free(effects);
}

static void fly(const emitter *source, wb_point from, const double direction[3], double age, float place[3]) {
    double distance = source->speed * (1 - exp(-source->drag * age)) / source->drag;
    place[0] = (float)(from.x + direction[0] * distance);
    place[1] = (float)(from.y + direction[1] * distance + source->drift * age);
    place[2] = (float)(HEIGHT + direction[2] * distance);
}

void wb_add_particles(const wb_effects *effects, const wb_game *game, const wb_burst *burst, wb_colour colour,
                      wb_sprites *sprites) {
    double age = fmax(game->time - burst->time, 0);
    wb_point from = wb_drawn(game->stage->level, burst->what.position);
    uint64_t key = wb_key((uint64_t)llround(burst->time * WB_STEP_RATE),
                          (uint64_t)llround(from.x * 1e3)); /* not the rules' stream */
    WB_EACH (source, &effects->emitters[burst->exhaust ? WB_COUNT(effect_names) - 1 : burst->what.kind])
        for (int i = 0; i < source->count && age < source->life; i++) {
            key = wb_key(key, (uint64_t)i);
            double share = age / (source->life * (source->count > 1 ? 0.5 + 0.5 * wb_random(key, 0) : 1));
            double angle = 2 * M_PI * wb_random(key, 1), rise = wb_random(key, 2),
                   pace = 0.3 + 0.7 * wb_random(key, 3), flat = pace * sqrt(1 - rise * rise);
            const double direction[] = {flat * cos(angle), flat * sin(angle), 0.7 * pace * rise};
            if (share >= 1)
                continue;
            float head[3], tail[3];
            fly(source, from, direction, age, head);
            fly(source, from, direction, fmax(age - source->streak, 0), tail);
            WB_PUSH(
                sprites,
                (wb_sprite){head[0], head[1], source->ring ? 0 : head[2],
                            (float)wb_mix(source->last_size, source->first_size, (1 - share) * (1 - share)),
                            tail[0], tail[1], tail[2], source->ring ? WB_SPRITE_RING : WB_SPRITE_GLOW,
                            wb_scaled(source->tinted ? colour : source->colour,
                                      source->gain * (1 - share) * (1 - share), 0)});
        }
}
