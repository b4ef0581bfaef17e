#include "viewer/games/ship/ship.h"

#include "base/numbers.h"
#include "viewer/games/ship/flight.h"

/* The ship is drawn at this multiple of its radius: its wing tips are beyond what can be hit. The sizes and
 * places below are multiples of that drawn size, and each gain is of the colour of its edges. */
#define SHIP_SCALE 1.45

/* It leans with its speed over this long. The angles are in radians, at top speed. */
#define LEAN_SECONDS 0.07
#define MOST_ROLL 0.95
#define MOST_YAW 0.3
#define PITCH 0.12F

/* The ghost is a little smaller, so that the ship hides it when they fly together. It is grey and too dim to
 * bloom, so that it is not taken for the ship. */
#define GHOST_SCALE 0.92F
static const wb_colour ghost_colour = {0.5F, 0.52F, 0.58F, 1};

#define SHADOW_SIZE 1.5
#define SHADOW_RIM_GAIN 0.06
#define SHADOW_OPACITY 0.9

#define SHIELD_SIZE 2
#define SHIELD_FADE_RATE 3     /* a second, so it fades in its last third of one */
#define SHIELD_FLASH_DIVISOR 3 /* the hull whitens by only this fraction, so that its shape still shows */

#define ENGINE_X 0.34
#define ENGINE_Y (-0.75)
#define ENGINE_SIZE 0.42
#define ENGINE_GAIN 0.8

/* The engines and each missile light what is this near, in widths. */
#define ENGINE_LAMP_REACH 0.35F
#define ENGINE_LAMP_GAIN 0.5
#define MISSILE_LAMP_REACH 0.5F

#define MISSILE_SIZE 0.026           /* widths */
#define MISSILE_STREAK_SECONDS 0.025 /* it is stretched back over this much of its flight */
static const wb_colour missile_colour = {0.3F, 1.4F, 3, 0};

static double drawn_size(const wb_playthrough *game) {
    return wb_level_about(game->content->level)->ship.radius * SHIP_SCALE;
}

/* `side` is -1 or 1. */
static wb_point engine_position(const wb_playthrough *game, int side, double seconds_ago) {
    double size = drawn_size(game);
    return (wb_point){wb_flight_ship_x(game, seconds_ago) + side * size * ENGINE_X, size * ENGINE_Y};
}

void wb_list_engines(const wb_playthrough *game, const wb_solid_shape *shape, wb_interval clocks,
                     wb_birthplaces *events) {
    double now = wb_playthrough_clock(game);
    for (int side = -1; side <= 1; side += 2) {
        wb_point position = engine_position(game, side, now - clocks.high);
        wb_point earlier = engine_position(game, side, now - clocks.low);
        wb_birthplace origin = wb_origin_on_field(WB_TRIGGER_ENGINE, position, shape->edge);
        origin.size = (float)drawn_size(game);
        origin.position[1] = (float)(WB_HOVER_HEIGHT + shape->height * origin.size);
        origin.velocity[0] = (float)((position.x - earlier.x) / (clocks.high - clocks.low));
        WB_PUSH(events, origin);
    }
}

static wb_solid place_hull(const wb_playthrough *game, const wb_solid_shape *shape) {
    double x = wb_flight_ship_x(game, 0);
    double size = drawn_size(game);
    double top_speed = wb_level_about(game->content->level)->ship.max_speed;
    double lean = (x - wb_flight_ship_x(game, LEAN_SECONDS)) / LEAN_SECONDS / top_speed;
    return (wb_solid){
        .x = (float)x,
        .height = (float)(WB_HOVER_HEIGHT + shape->height * size),
        .size = (float)size,
        .roll = (float)(-lean * MOST_ROLL),
        .pitch = PITCH,
        .yaw = (float)(-lean * MOST_YAW),
    };
}

void wb_add_ghost_ship(const wb_playthrough *ghost, wb_solid_shape *shape) {
    wb_solid hull = place_hull(ghost, shape);
    hull.size *= GHOST_SCALE;
    hull.edge = ghost_colour;
    WB_PUSH(&shape->queue, hull);
}

void wb_add_ship(const wb_playthrough *game, wb_solid_shape *shape, wb_sprite_layers *sprites) {
    const wb_world *world = &wb_flight_of(game)->world;
    double shield_seconds = (double)(world->shielded_until - world->step) / WB_STEP_RATE;
    double shield = wb_clamp(shield_seconds * SHIELD_FADE_RATE, 0, 1);
    wb_solid hull = place_hull(game, shape);
    hull.flash = (float)(shield / SHIELD_FLASH_DIVISOR);
    hull.body = shape->body;
    hull.edge = shape->edge;
    WB_PUSH(&shape->queue, hull);

    wb_point position = {hull.x, 0};
    double size = hull.size;
    double height = hull.height;
    wb_add_sprite(&sprites->below, WB_SPRITE_SHADOW, position, 0, size * SHADOW_SIZE,
                  wb_scale_colour(shape->edge, SHADOW_RIM_GAIN, SHADOW_OPACITY));
    if (shield > 0)
        wb_add_sprite(&sprites->above, WB_SPRITE_RING, position, height, size * SHIELD_SIZE,
                      wb_scale_colour(shape->edge, shield, 0));
    for (int side = -1; side <= 1; side += 2)
        wb_add_sprite(&sprites->above, WB_SPRITE_SHOT, engine_position(game, side, 0), height,
                      size * ENGINE_SIZE, wb_scale_colour(shape->edge, ENGINE_GAIN, 0));
}

static wb_point missile_position(const wb_playthrough *game, const wb_missile *missile, double seconds_ago) {
    wb_point position = {
        .x = missile->position.x - missile->velocity.x * seconds_ago,
        .y = missile->position.y - missile->velocity.y * seconds_ago,
    };
    return wb_drawn_position(game->content->level, position);
}

void wb_add_missiles(const wb_playthrough *game, wb_sprite_layers *sprites) {
    const wb_world *world = &wb_flight_of(game)->world;
    double world_lead = wb_world_time(world) - game->time;
    for (size_t i = 0; i < WB_MOST_MISSILES; i++) {
        const wb_missile *missile = &world->missiles[i];
        if (!missile->flying)
            continue;
        wb_point head = missile_position(game, missile, world_lead);
        wb_point tail = missile_position(game, missile, world_lead + MISSILE_STREAK_SECONDS);
        wb_add_stretched_sprite(&sprites->above, WB_SPRITE_SHOT, head, tail, WB_EFFECT_HEIGHT, MISSILE_SIZE,
                                missile_colour);
    }
}

void wb_list_ship_lamps(const wb_playthrough *game, const wb_solid_shape *shape, wb_lamps *lamps) {
    wb_point ship = {wb_flight_ship_x(game, 0), 0};
    wb_colour engine_light = wb_scale_colour(shape->edge, ENGINE_LAMP_GAIN, 0);
    WB_PUSH(lamps, wb_lamp_on_field(ship, ENGINE_LAMP_REACH, engine_light));
    const wb_world *world = &wb_flight_of(game)->world;
    for (size_t i = 0; i < WB_MOST_MISSILES; i++) {
        if (!world->missiles[i].flying)
            continue;
        wb_point head = missile_position(game, &world->missiles[i], wb_world_time(world) - game->time);
        WB_PUSH(lamps, wb_lamp_on_field(head, MISSILE_LAMP_REACH, missile_colour));
    }
}
