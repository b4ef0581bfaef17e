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

/* Each engine's trail shows where the ship has been for this long, in pieces that thin and fade. */
#define TRAIL_SECONDS 0.26
#define TRAIL_SPEED_SHARE 0.55 /* of the scenery's speed, at which it falls behind */
#define TRAIL_END_SIZE 0.12
#define TRAIL_TAPER 0.14
#define TRAIL_GAIN 0.7
enum { TRAIL_PIECES = 28 };

#define MISSILE_SIZE 0.026           /* widths */
#define MISSILE_STREAK_SECONDS 0.025 /* it is stretched back over this much of its flight */
static const wb_colour missile_colour = {0.3F, 1.4F, 3, 0};

/* `side` is -1 or 1. */
static void add_engine(const wb_playthrough *game, int side, double size, double height, wb_colour colour,
                       wb_sprites *sprites) {
    double x_offset = side * size * ENGINE_X;
    double engine_y = size * ENGINE_Y;
    wb_point head = {wb_flight_ship_x(game, 0) + x_offset, engine_y};
    wb_add_sprite(sprites, WB_SPRITE_SHOT, head, height, size * ENGINE_SIZE,
                  wb_scale_colour(colour, ENGINE_GAIN, 0));

    double speed = wb_scenery_speed(game);
    for (int piece = 1; piece <= TRAIL_PIECES; piece++) {
        double remaining = 1 - (double)piece / TRAIL_PIECES;
        double seconds_ago = TRAIL_SECONDS * (1 - remaining);
        wb_point tail = {
            .x = wb_flight_ship_x(game, seconds_ago) + x_offset,
            .y = engine_y - seconds_ago * speed * TRAIL_SPEED_SHARE,
        };
        double piece_size = size * (TRAIL_END_SIZE + TRAIL_TAPER * remaining);
        /* A glow with an alpha has no round ends, so the pieces join evenly. */
        wb_colour piece_colour = wb_scale_colour(colour, TRAIL_GAIN * remaining * remaining, 1);
        wb_add_stretched_sprite(sprites, WB_SPRITE_GLOW, head, tail, height, piece_size, piece_colour);
        head = tail;
    }
}

void wb_add_ship(const wb_playthrough *game, wb_solid_shape *shape, wb_sprite_layers *sprites) {
    const wb_ship *ship = &wb_level_about(game->content->level)->ship;
    wb_point position = {wb_flight_ship_x(game, 0), 0};
    double size = ship->radius * SHIP_SCALE;
    double height = WB_HOVER_HEIGHT + shape->height * size;
    double lean = (position.x - wb_flight_ship_x(game, LEAN_SECONDS)) / LEAN_SECONDS / ship->max_speed;
    const wb_world *world = &wb_flight_of(game)->world;
    double shield_seconds = (double)(world->shielded_until - world->step) / WB_STEP_RATE;
    double shield = wb_clamp(shield_seconds * SHIELD_FADE_RATE, 0, 1);

    wb_solid hull = {
        .x = (float)position.x,
        .height = (float)height,
        .size = (float)size,
        .roll = (float)(-lean * MOST_ROLL),
        .pitch = PITCH,
        .yaw = (float)(-lean * MOST_YAW),
        .flash = (float)(shield / SHIELD_FLASH_DIVISOR),
        .body = shape->body,
        .edge = shape->edge,
    };
    WB_PUSH(&shape->queue, hull);
    wb_add_sprite(&sprites->below, WB_SPRITE_SHADOW, position, 0, size * SHADOW_SIZE,
                  wb_scale_colour(shape->edge, SHADOW_RIM_GAIN, SHADOW_OPACITY));
    if (shield > 0)
        wb_add_sprite(&sprites->above, WB_SPRITE_RING, position, height, size * SHIELD_SIZE,
                      wb_scale_colour(shape->edge, shield, 0));
    add_engine(game, -1, size, height, shape->edge, &sprites->above);
    add_engine(game, 1, size, height, shape->edge, &sprites->above);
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
