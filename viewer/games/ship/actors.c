#include "viewer/games/ship/actors.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "viewer/games/ship/flight.h"
#include "viewer/games/ship/ship.h"
#include "viewer/games/ship/trail.h"

/* A spawn grows into view, and shrinks out of it, in GROW_SECONDS / GROW_PACE. */
#define GROW_SECONDS 0.22
#define GROW_PACE 1.5
/* It also shrinks away behind the ship, so that it never hides what comes next. Both are in drawn depth. */
#define SHRINK_START_BEHIND 0.06
#define SHRINK_DISTANCE 0.3

/* Its motion over this long gives a shot its tail, and banks a solid by so many radians to a width. */
#define MOTION_SECONDS 0.06
#define BANK_PER_WIDTH 14
#define TUMBLE_ROLL_SHARE 0.7 /* it rolls slower than it pitches, so that its tumble seldom repeats */
#define MOST_HEAD_START 40    /* seconds of turning, so that spawns do not turn in step */
#define FULL_FLASH_SPEED 2    /* an enemy that is knocked back at this many widths a second is white */

/* Sizes are multiples of the spawn's. */
#define SHADOW_SIZE 1.7
#define SHADOW_RIM_GAIN 0.16
#define SHADOW_OPACITY 0.85
#define SHOT_SIZE 2.4
#define HALO_SIZE 2.8

/* Makes a designer's colour about as bright as the built-in edges, so that it blooms too. */
#define EDGE_GAIN 3

/* A spawn lights what is within so many of its radii, and within this at most. A threat is dark, so it gives
 * only a glimmer. */
#define LAMP_RADII 16
#define LONGEST_LAMP_REACH 0.6
#define LAMP_GAIN 1.0
#define THREAT_LAMP_GAIN 0.2

enum { MOST_DRAWN_SPAWNS = 4000 }; /* bounds the work of a frame, whatever the level holds */

typedef struct {
    const wb_prototype *prototype;
    wb_solid_shape *shape;
    wb_colour body;
    wb_colour edge;
} spawn_appearance;

/* A spawn that is in flight. Near the seam of a loop it may belong to the lap before or after this one. */
typedef struct {
    const wb_spawn *spawn;
    double time;           /* in its own lap */
    const wb_world *world; /* that lap's; NULL if the lap has yet to start */
    bool is_removed;
} flying_spawn;

struct wb_actors {
    wb_shapes *shapes;
    wb_sprite_drawer sprite_drawer;
    wb_sprite_layers sprites;
    WB_LIST(flying_spawn) flying;
    WB_LIST(spawn_appearance) appearances; /* a cache, for the prototypes seen so far */
    bool is_colour_blind;
};

wb_actors *wb_actors_create(wb_error *error) {
    wb_actors *actors = WB_NEW(wb_actors, 1);
    actors->shapes = wb_shapes_create(error);
    if (!actors->shapes || !wb_sprite_drawer_open(&actors->sprite_drawer, error)) {
        wb_actors_destroy(actors);
        return NULL;
    }
    return actors;
}

void wb_actors_destroy(wb_actors *actors) {
    if (!actors)
        return;
    wb_shapes_destroy(actors->shapes);
    wb_sprite_drawer_close(&actors->sprite_drawer);
    WB_CLEAR(&actors->appearances);
    WB_CLEAR(&actors->flying);
    WB_CLEAR(&actors->sprites.below);
    WB_CLEAR(&actors->sprites.above);
    free(actors);
}

void wb_actors_invalidate(wb_actors *actors) {
    actors->appearances.count = 0;
}

void wb_actors_set_palette(wb_actors *actors, bool is_colour_blind) {
    if (is_colour_blind != actors->is_colour_blind)
        wb_actors_invalidate(actors);
    actors->is_colour_blind = is_colour_blind;
}

static wb_solid_shape *built_in_shape(wb_actors *actors, const char *name) {
    wb_solid_shape *shape = wb_shapes_find(actors->shapes, name);
    assert(shape);
    return shape;
}

/* From the lowest byte. Squaring takes it to roughly linear light. */
static float edge_channel(unsigned long bits) {
    float value = (float)(bits & 0xffU) / UINT8_MAX;
    return EDGE_GAIN * value * value;
}

/* The usual gold of a gem and orange of a rock are one colour to most colour-blind eyes. Blue against amber
 * holds for all three kinds of those, and pickups are the brighter as well. */
static void recolour_for_colour_blindness(spawn_appearance *appearance) {
    static const wb_colour ice_body = {0.2F, 0.6F, 1, 1};
    static const wb_colour ice_edge = {0.7F, 2.2F, 3.6F, 1};
    static const wb_colour white_body = {0.8F, 0.9F, 1, 1};
    static const wb_colour white_edge = {2.4F, 2.9F, 3.6F, 1};
    static const wb_colour amber_edge = {3.4F, 0.95F, 0.02F, 1};
    wb_role role = appearance->prototype->role;
    if (role == WB_ROLE_PICKUP) {
        bool is_gem = strcmp(appearance->shape->name, "gem") == 0;
        appearance->body = is_gem ? white_body : ice_body;
        appearance->edge = is_gem ? white_edge : ice_edge;
    } else if (role != WB_ROLE_DECOR) {
        appearance->edge = amber_edge;
    }
}

/* A prototype's properties may name a "shape", and a "colour" as "#rrggbb". Otherwise its role decides. */
static spawn_appearance read_appearance(wb_actors *actors, const wb_prototype *prototype) {
    static const char *const role_shapes[] = {
        [WB_ROLE_PICKUP] = "crystal",
        [WB_ROLE_HAZARD] = "rock",
        [WB_ROLE_ENEMY] = "drone",
        [WB_ROLE_DECOR] = "beacon",
    };
    json_t *properties = json_loads(prototype->properties, 0, NULL);
    const char *shape_name = json_string_value(json_object_get(properties, "shape"));
    const char *colour = json_string_value(json_object_get(properties, "colour"));

    spawn_appearance appearance = {.prototype = prototype};
    if (shape_name)
        appearance.shape = wb_shapes_find(actors->shapes, shape_name);
    if (!appearance.shape)
        appearance.shape = built_in_shape(actors, role_shapes[prototype->role]);

    appearance.body = appearance.shape->body;
    appearance.edge = appearance.shape->edge;
    if (colour && colour[0] == '#' && strlen(colour) == strlen("#rrggbb")) {
        unsigned long bits = strtoul(colour + 1, NULL, 16);
        appearance.edge =
            (wb_colour){edge_channel(bits >> 16U), edge_channel(bits >> 8U), edge_channel(bits), 1};
    }
    json_decref(properties);
    if (actors->is_colour_blind)
        recolour_for_colour_blindness(&appearance);
    return appearance;
}

static spawn_appearance appearance_of(wb_actors *actors, const wb_prototype *prototype) {
    WB_EACH (known, &actors->appearances)
        if (known->prototype == prototype)
            return *known;
    spawn_appearance appearance = read_appearance(actors, prototype);
    WB_PUSH(&actors->appearances, appearance);
    return appearance;
}

static double drawn_size(const wb_spawn *spawn, double time, double drawn_depth) {
    double seconds_from_ends = fmin(time - spawn->appear, spawn->leave - time);
    double grown = seconds_from_ends / GROW_SECONDS * GROW_PACE;
    double unshrunk = 1 + (drawn_depth + SHRINK_START_BEHIND) / SHRINK_DISTANCE;
    return spawn->prototype->radius * wb_smoothstep(wb_clamp(fmin(grown, unshrunk), 0, 1));
}

static void add_spawn(wb_actors *actors, const wb_level *level, flying_spawn flying) {
    const wb_spawn *spawn = flying.spawn;
    spawn_appearance appearance = appearance_of(actors, spawn->prototype);
    wb_solid_shape *shape = appearance.shape;
    double earlier_time = fmax(flying.time - MOTION_SECONDS, spawn->appear);
    wb_point position = wb_drawn_position(level, wb_spawn_position(spawn, flying.time));
    wb_point earlier = wb_drawn_position(level, wb_spawn_position(spawn, earlier_time));
    double size = drawn_size(spawn, flying.time, position.y);
    double height = WB_HOVER_HEIGHT + shape->height * size;
    double bank = (position.x - earlier.x) * BANK_PER_WIDTH;

    double flash = 0;
    const wb_damaged_enemy *damaged = flying.world ? wb_world_damaged_enemy(flying.world, spawn) : NULL;
    if (damaged) {
        position.x += damaged->offset.x;
        position.y += damaged->offset.y;
        flash = fmin(hypot(damaged->velocity.x, damaged->velocity.y) / FULL_FLASH_SPEED, 1);
    }

    wb_sprite_layers *sprites = &actors->sprites;
    wb_add_sprite(&sprites->below, WB_SPRITE_SHADOW, position, 0, size * SHADOW_SIZE,
                  wb_scale_colour(appearance.edge, SHADOW_RIM_GAIN, SHADOW_OPACITY));
    if (shape->vertex_count == 0) {
        wb_add_stretched_sprite(&sprites->above, WB_SPRITE_SHOT, position, earlier, height, size * SHOT_SIZE,
                                wb_scale_colour(appearance.edge, 1, 0));
        return;
    }
    if (shape->halo > 0)
        wb_add_sprite(&sprites->below, WB_SPRITE_GLOW, position, height, size * HALO_SIZE,
                      wb_scale_colour(appearance.edge, shape->halo, 0));

    double head_start = MOST_HEAD_START * wb_random(wb_key_text(0, spawn->id), 0);
    double turning_seconds = flying.time - spawn->appear + head_start;
    wb_solid solid = {
        .x = (float)position.x,
        .y = (float)position.y,
        .height = (float)height,
        .size = (float)size,
        .roll = (float)(shape->tumble * turning_seconds * TUMBLE_ROLL_SHARE - bank),
        .pitch = (float)(shape->tumble * turning_seconds),
        .yaw = (float)(shape->spin * turning_seconds),
        .flash = (float)flash,
        .body = appearance.body,
        .edge = appearance.edge,
    };
    WB_PUSH(&shape->queue, solid);
}

static void add_trail(wb_actors *actors, const wb_level *level, flying_spawn flying) {
    const wb_prototype *prototype = flying.spawn->prototype;
    spawn_appearance appearance = appearance_of(actors, prototype);
    wb_trail trail = {
        .time = flying.time,
        .height = WB_HOVER_HEIGHT + appearance.shape->height * prototype->radius,
        .colour = appearance.edge,
        .is_collected = flying.is_removed,
    };
    wb_add_trail(level, flying.spawn, trail, &actors->sprites.below);
}

/* `lap_start` is from the start of this lap. */
static const wb_world *world_of_lap(const wb_playthrough *game, double lap_start) {
    if (lap_start > 0)
        return NULL;
    const wb_flight *flight = wb_flight_of(game);
    return lap_start < 0 ? &flight->previous_lap : &flight->world;
}

/* A new cursor begins with all that is in flight, whichever lap it belongs to. */
static void find_flying(wb_actors *actors, const wb_playthrough *game) {
    wb_cursor cursor = wb_cursor_at(game->content->level, game->time);
    wb_due due;
    actors->flying.count = 0;
    while (actors->flying.count < MOST_DRAWN_SPAWNS && wb_cursor_next(&cursor, game->time, &due)) {
        double lap_start = wb_cursor_lap_start(&cursor, &due);
        bool was_never_played = lap_start < 0 && game->laps_done == 0;
        if (!due.spawn || was_never_played)
            continue;
        flying_spawn flying = {
            .spawn = due.spawn, .time = game->time - lap_start, .world = world_of_lap(game, lap_start)};
        flying.is_removed = flying.world && wb_world_is_removed(flying.world, due.spawn);
        WB_PUSH(&actors->flying, flying);
    }
}

void wb_actors_draw(wb_actors *actors, const wb_playthrough *game, const wb_sprites *effects) {
    wb_sprite_layers *sprites = &actors->sprites;
    sprites->below.count = 0;
    sprites->above.count = 0;
    find_flying(actors, game);
    WB_EACH (flying, &actors->flying) {
        if (flying->spawn->duration > 0)
            add_trail(actors, game->content->level, *flying);
        if (!flying->is_removed)
            add_spawn(actors, game->content->level, *flying);
    }
    wb_add_ship(game, built_in_shape(actors, "ship"), sprites);
    if (game->ghost)
        wb_add_ghost_ship(game->ghost, built_in_shape(actors, "ship"));
    wb_add_missiles(game, sprites);

    /* The look's particles go under all the rest, so that no effect can hide a threat. */
    wb_draw_sprites(&actors->sprite_drawer, effects);
    wb_draw_sprites(&actors->sprite_drawer, &sprites->below);
    wb_shapes_draw(actors->shapes);
    glDisable(GL_DEPTH_TEST);
    wb_draw_sprites(&actors->sprite_drawer, &sprites->above);
}

static wb_birthplace origin_of_burst(wb_actors *actors, const wb_level *level, const wb_burst *burst) {
    static const wb_trigger triggers[WB_WORLD_EVENT_KINDS] = {
        [WB_WORLD_EVENT_COLLECT] = WB_TRIGGER_COLLECT, [WB_WORLD_EVENT_MISS] = WB_TRIGGER_MISS,
        [WB_WORLD_EVENT_CRASH] = WB_TRIGGER_CRASH,     [WB_WORLD_EVENT_CLOSE_CALL] = WB_TRIGGER_CLOSE_CALL,
        [WB_WORLD_EVENT_FIRE] = WB_TRIGGER_FIRE,       [WB_WORLD_EVENT_DAMAGE] = WB_TRIGGER_DAMAGE,
        [WB_WORLD_EVENT_DESTROY] = WB_TRIGGER_DESTROY,
    };
    const wb_spawn *spawn = burst->event.spawn;
    wb_colour colour =
        spawn ? appearance_of(actors, spawn->prototype).edge : built_in_shape(actors, "ship")->edge;
    wb_birthplace origin = wb_origin_on_field(triggers[burst->event.kind],
                                              wb_drawn_position(level, burst->event.position), colour);
    origin.size = (float)(spawn ? spawn->prototype->radius : wb_level_about(level)->ship.radius);
    return origin;
}

void wb_actors_list_events(wb_actors *actors, const wb_playthrough *game, wb_interval clocks,
                           wb_birthplaces *events) {
    const wb_flight *flight = wb_flight_of(game);
    const wb_level *level = game->content->level;
    for (size_t number = flight->burst_count - wb_flight_kept_bursts(flight); number < flight->burst_count;
         number++) {
        const wb_burst *burst = &flight->bursts[number % WB_MOST_BURSTS];
        if (burst->clock <= clocks.low || burst->clock > clocks.high)
            continue;
        wb_birthplace origin = origin_of_burst(actors, level, burst);
        if (burst->is_exhaust)
            origin.trigger = WB_TRIGGER_EXHAUST;
        WB_PUSH(events, origin);
    }
    wb_list_engines(game, built_in_shape(actors, "ship"), clocks, events);
}

void wb_actors_list_lamps(wb_actors *actors, const wb_playthrough *game, wb_lamps *lamps) {
    const wb_level *level = game->content->level;
    wb_list_ship_lamps(game, built_in_shape(actors, "ship"), lamps);
    find_flying(actors, game);
    WB_EACH (flying, &actors->flying) {
        if (flying->is_removed)
            continue;
        const wb_spawn *spawn = flying->spawn;
        spawn_appearance appearance = appearance_of(actors, spawn->prototype);
        wb_point position = wb_drawn_position(level, wb_spawn_position(spawn, flying->time));
        bool shines = spawn->prototype->role == WB_ROLE_PICKUP || appearance.shape->vertex_count == 0;
        double grown = drawn_size(spawn, flying->time, position.y) / fmax(spawn->prototype->radius, 1e-6);
        double reach = fmin(LAMP_RADII * spawn->prototype->radius, LONGEST_LAMP_REACH);
        wb_colour light =
            wb_scale_colour(appearance.edge, grown * (shines ? LAMP_GAIN : THREAT_LAMP_GAIN), 0);
        WB_PUSH(lamps, wb_lamp_on_field(position, reach, light));
    }
}
