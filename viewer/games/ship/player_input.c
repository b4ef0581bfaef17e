#include "viewer/games/ship/player_input.h"

#include <assert.h>

#include "base/numbers.h"
#include "rules/ship/steering.h"

/* A steering key asks for this share of the top speed at once, and for all of it when held this long. Between
 * the two it follows a parabola, which stays low for the length of a tap. So 50 ms move the usual ship about
 * half of the 0.03 that expert leaves free, and 100 ms about twice that gap. */
#define KEY_TAP_SHARE 0.1
#define KEY_FULL_SPEED_SECONDS 0.18

/* A stick rests a little off centre, so this share of its travel does nothing. */
#define STICK_DEAD_ZONE 0.12
/* The rest is a blend of a line and a parabola, for fine control near the centre. They add up to 1. */
#define STICK_LINEAR_SHARE 0.35
#define STICK_SQUARED_SHARE 0.65

/* This and the next give a share of the ship's top speed, from -1 to 1. Each reaches all of it at any
 * sensitivity. */
static double key_steering(int held_steps, double sensitivity) {
    double held_share = fmin(sensitivity * abs(held_steps) / (KEY_FULL_SPEED_SECONDS * WB_STEP_RATE), 1);
    return copysign(wb_mix(sensitivity * KEY_TAP_SHARE, 1, held_share * held_share), held_steps);
}

static double stick_steering(double stick, double sensitivity) {
    double push = pow(fmax(fabs(stick) - STICK_DEAD_ZONE, 0) / (1 - STICK_DEAD_ZONE), 1 / sensitivity);
    return copysign(push * (STICK_LINEAR_SHARE + STICK_SQUARED_SHARE * push), stick);
}

static int key_direction_at(const wb_controls *controls, double clock) {
    for (size_t i = 0; i < controls->change_count; i++)
        if (controls->changes[i].clock > clock)
            return controls->changes[i].direction_before;
    return controls->key_direction;
}

wb_input wb_player_input(const wb_controls *controls, const wb_world *world, double clock, int *held_steps) {
    assert(controls && controls->sensitivity > 0);
    int direction = key_direction_at(controls, clock);
    bool is_still_held = direction * *held_steps > 0;
    if (!is_still_held)
        *held_steps = 0;
    *held_steps += direction;

    double steering;
    if (direction != 0)
        steering = key_steering(*held_steps, controls->sensitivity);
    else
        steering = stick_steering(controls->stick, controls->sensitivity);

    wb_input input = {.steer = (int16_t)(steering * WB_FULL_STEER)};
    if (steering == 0 && !isnan(controls->pointer_x))
        input = wb_steer_to(world, controls->pointer_x);
    input.fire = controls->fire;
    return input;
}
