/* The plan's paths: the recipe's, laid out at the track's tempo, and those that are made as spawns need them.
 * A made path's name has a "#", which no name in a recipe can. */
#ifndef WB_GENERATOR_GAMES_SHIP_PATHS_H
#define WB_GENERATOR_GAMES_SHIP_PATHS_H

#include "generator/games/ship/plan.h"

bool wb_lay_out_paths(wb_ship_plan *plan, wb_error *error);

/* The number of a path that is the given one, with its repeating legs flown for about `duration`. */
int wb_path_lasting(wb_ship_plan *plan, int path, double duration);

/* Headings are in degrees to the right of straight at the ship's line. */
wb_point wb_heading_direction(double heading);

/* A ray is the flight of a shot that never reaches the line. Its spawn's time comes this share of the way
 * along. */
#define WB_RAY_ANCHOR 0.1

/* The number of the ray that starts at about that height, or WB_STRAIGHT if the level has room for no more.
 */
int wb_ray_path(wb_ship_plan *plan, double heading, double height);
/* Whether a level's path is a ray, and if so its heading. */
bool wb_is_ray(const wb_path *path, double *heading);

#endif
