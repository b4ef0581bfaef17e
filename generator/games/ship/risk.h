/* Keeping formations equally hard: a threat stands no nearer to the line than a player can bear, by the model
 * in rules/ship/player.h. */
#ifndef WB_GENERATOR_GAMES_SHIP_RISK_H
#define WB_GENERATOR_GAMES_SHIP_RISK_H

#include "generator/games/ship/recipe/recipe.h"

/* The chance of a hit that each of a formation's threats may have, if its moments may have `risk` on average.
 */
double wb_risk_per_threat(const wb_ship_recipe *recipe, const wb_formation *formation, wb_curve_input input,
                          double risk);

/* The nearest place to `x`, going toward `side` (-1 or 1), at which the threat has no more than that chance
 * of hitting a player on the line. */
double wb_safe_enough_x(wb_route line, const wb_ship *ship, const wb_spawn *threat, double x, double side,
                        double chance);

#endif
