/* Closing the lanes: seeing that no parking spot is safe for any 60 seconds, by adding threats on moments
 * that the level already plays. In each of these the candidates must be in order of time, and stay so. */
#ifndef WB_GENERATOR_GAMES_SHIP_LANES_H
#define WB_GENERATOR_GAMES_SHIP_LANES_H

#include "generator/games/ship/plan.h"

/* Closes them with time to spare, and notes the hits that the level relies on as its lane duties. */
void wb_close_lanes(wb_ship_plan *plan);

/* After a reroll: makes good the duties that its passage had, with threats inside it. */
void wb_keep_lane_duties(wb_ship_plan *plan, wb_interval span);

/* After all rerolls and locks: closes whatever they have left open for a whole minute, wherever it can. */
void wb_close_open_lanes(wb_ship_plan *plan);

#endif
