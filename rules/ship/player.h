/* A model of a person who plays: one who means to fly the route, but reacts after a delay, is a little early
 * or late, and steers a little wide. It says how often such a player is hit, which is how hard a level feels.
 */
#ifndef WB_RULES_SHIP_PLAYER_H
#define WB_RULES_SHIP_PLAYER_H

#include "level/route.h"
#include "level/warpbeat-level.h"

typedef struct {
    double reaction_seconds; /* from seeing a threat to starting to move */
    double timing_noise;     /* seconds, as a standard deviation */
    double aim_noise;        /* widths of the field, the same */
} wb_player;

/* Someone who knows the game but not the level. */
extern const wb_player wb_practised_player;

enum { WB_PLAYER_TIMINGS = 9 };

/* Where a player means to be as one threat crosses, at equally likely errors of timing. */
typedef struct {
    double x[WB_PLAYER_TIMINGS];
    double aim_noise;
    double reach; /* the distance at which the ship and the threat touch */
} wb_dodge;

wb_dodge wb_plan_dodge(const wb_player *player, wb_route route, const wb_ship *ship, const wb_spawn *threat);

/* The chance of a hit, if the threat crosses at `x`. */
double wb_hit_chance(const wb_dodge *dodge, double x);

#endif
