#include "rules/ship/player.h"

/* A choice between left and right takes people about a quarter of a second. The noises are round figures for
 * steering to music by sight; they were not fitted to recorded games. */
const wb_player wb_practised_player = {.reaction_seconds = 0.25, .timing_noise = 0.05, .aim_noise = 0.025};

/* The mean of each ninth of a normal distribution. */
static const double normal_ninths[WB_PLAYER_TIMINGS] = {-1.705, -0.976, -0.592, -0.283, 0,
                                                        0.283,  0.592,  0.976,  1.705};

/* A dodge takes this long, so a player who has less time left after reacting is late by the rest. */
#define DODGE_SECONDS 0.35
/* With less time than this to plan in, timing gets worse by the square root of the hurry. */
#define UNHURRIED_SECONDS 0.9
#define LEAST_PLANNING_SECONDS 0.1

/* The chance that a standard normal value is over `z`, to within 0.0003 (Abramowitz and Stegun, 26.2.18). */
static double normal_tail(double z) {
    double size = fabs(z);
    double sum = 1 + size * (0.196854 + size * (0.115194 + size * (0.000344 + size * 0.019527)));
    double tail = 0.5 / (sum * sum * sum * sum);
    return z < 0 ? 1 - tail : tail;
}

wb_dodge wb_plan_dodge(const wb_player *player, wb_route route, const wb_ship *ship, const wb_spawn *threat) {
    double planning_seconds = threat->time - threat->appear - player->reaction_seconds;
    double lateness = fmax(DODGE_SECONDS - planning_seconds, 0);
    double hurry = fmax(UNHURRIED_SECONDS / fmax(planning_seconds, LEAST_PLANNING_SECONDS), 1);
    double noise = player->timing_noise * sqrt(hurry);
    wb_dodge dodge = {.aim_noise = player->aim_noise, .reach = ship->radius + threat->prototype->radius};
    for (int i = 0; i < WB_PLAYER_TIMINGS; i++)
        dodge.x[i] = wb_route_x(route, threat->time - lateness + noise * normal_ninths[i]);
    return dodge;
}

double wb_hit_chance(const wb_dodge *dodge, double x) {
    double sum = 0;
    for (int i = 0; i < WB_PLAYER_TIMINGS; i++) {
        double distance = fabs(x - dodge->x[i]);
        sum += normal_tail((distance - dodge->reach) / dodge->aim_noise);
        sum -= normal_tail((distance + dodge->reach) / dodge->aim_noise);
    }
    return sum / WB_PLAYER_TIMINGS;
}
